"""The one confusion grid: what each cell says, how it is shaded, and its shapes."""

from collections.abc import Collection
from string import ascii_uppercase as LETTERS
from typing import NamedTuple

import numpy as np

from lessons_lib.drawing.shapes import Box, Shape, rectangle, text
from lessons_lib.drawing.tags import shorten
from lessons_lib.language import N_, _
from lessons_lib.metrics.confusion import ConfusionMatrix

N_("background"), N_("(background)")  # the last label of a matrix, which widgets translate


class Cells(NamedTuple):
    """A square table: each cell's words, palette colour, and strength of tint from 0 to 1."""

    labels: list[str]
    words: list[list[str]]
    colours: np.ndarray
    strengths: np.ndarray
    n_pooled: int

    @property
    def translated(self) -> list[str]:
        """The labels as a widget shows them. The names of classes stay as they are."""
        pool = [_("{n} others", n=self.n_pooled)] * (self.n_pooled > 1)
        return [*self.labels[: -1 - len(pool)], *pool, _(self.labels[-1])]


def confusion_cells(
    matrix: ConfusionMatrix, max_classes: int = 20, keep: Collection[str] = ()
) -> Cells:
    """The cells to show. Beyond `max_classes`, those with the fewest mistakes are pooled.

    The classes in `keep` are never pooled.

    >>> import lessons_lib as ll
    >>> confusion_cells(ll.confusion_matrix(*ll.pedestrian_scene())).words
    [['6', '4'], ['2', '–']]
    """
    row, column, count = matrix.cells.T
    background, mistake = len(matrix.labels) - 1, count * (row != column)
    shown = np.setdiff1d([row, column], background)  # the classes with a box
    n_pooled = len(shown) - max_classes
    if n_pooled > 1:
        mistakes = sum(np.bincount(side, mistake, background + 1) for side in (row, column))
        mistakes = np.where(np.isin(matrix.labels, list(keep)), np.inf, mistakes)
        shown = np.sort(shown[np.argsort(-np.take(mistakes, shown), kind="stable")[:max_classes]])
    labels = [matrix.labels[i] for i in shown]
    labels += [f"{n_pooled} others"] * (n_pooled > 1) + [matrix.labels[-1]]
    place = np.full(background + 1, len(shown))
    place[shown], place[-1] = np.arange(len(shown)), len(labels) - 1
    counts = np.zeros((len(labels), len(labels)), dtype=int)
    np.add.at(counts, (place[row], place[column]), count)

    n = len(labels)
    colours = np.where(np.eye(n, dtype=bool), "tp", "fp")
    colours[:, -1] = "fn"
    # Each row is shaded by its own total, so that rare classes show as clearly as common ones.
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    shares[-1] = counts[-1] / np.maximum(counts.sum(axis=0), 1)  # background has no total
    strengths = np.where(counts > 0, 0.1 + 0.8 * shares, 0)
    words = [[str(count) if count or n <= 8 else "" for count in row] for row in counts]
    words[-1][-1] = "–"
    if n_pooled > 1:  # the pool's own cell holds its hits, and any mix-ups within it
        hits = count[(row == column) & (place[row] == n - 2)].sum()
        mixed = counts[-2, -2] - hits
        words[-2][-2], strengths[-2, -2] = f"{hits}\n+{mixed}" if mixed else str(hits), 0
    return Cells(labels, words, colours, strengths, n_pooled)


def cell_boxes(n: int, area: Box) -> np.ndarray:
    """The corners of each cell in an n × n grid that fills `area`, with shape (n, n, 4)."""
    left, top, right, bottom = area
    x, y = np.meshgrid(np.linspace(left, right, n + 1), np.linspace(top, bottom, n + 1))
    return np.stack([x[:-1, :-1], y[:-1, :-1], x[1:, 1:], y[1:, 1:]], axis=-1)


def grid_shapes(cells: Cells, area: Box, big: bool = False) -> list[Shape]:
    """A widget's cells in `area`, with the classes above and to the left.

    `big` enlarges the counts. Names too long to stand above their columns are lettered instead.
    """
    labels, boxes = cells.translated, cell_boxes(len(cells.words), area)
    centres, (left, top, right) = (boxes[..., :2] + boxes[..., 2:]) / 2, boxes[0, 0, :3]
    letters = (right - left) / (0.62 * 13)  # that fit above one column
    lettered = any(shorten(label, int(2 * letters)) != label for label in labels)
    is_tight = not lettered and any(len(label) > letters for label in labels)  # two lines
    shapes = [text((left - 6, top - 10), _("truth"), "muted", size=12, anchor="end")]
    for i, (label, (x, y)) in enumerate(zip(labels, centres.diagonal().T)):
        name = f"{shorten(label, 14)} {LETTERS[i]}" if lettered else shorten(label, 14)
        above = 26 if is_tight and i % 2 == 0 else 10
        shapes.append(text((x, top - above), LETTERS[i] if lettered else name, anchor="middle"))
        shapes.append(text((left - 6, y), name, anchor="end"))
    for (i, j), strength in np.ndenumerate(cells.strengths):
        size, bold = (16, bool(strength)) if big else (13, False)
        size = min(size, int(1.55 * (right - left) / max(len(cells.words[i][j]), 1)))
        shapes += [
            rectangle(boxes[i, j], fill=str(cells.colours[i, j]), opacity=0.6 * float(strength)),
            rectangle(boxes[i, j], stroke="grid"),
            text(centres[i, j], cells.words[i][j], size=size, anchor="middle", bold=bold),
        ]
    return shapes
