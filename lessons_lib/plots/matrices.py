"""Tables of numbers, shaded: IoUs and confusion matrices."""

from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from lessons_lib.drawing.confusion import confusion_cells
from lessons_lib.drawing.palette import colour
from lessons_lib.drawing.tags import shorten
from lessons_lib.metrics.confusion import ConfusionMatrix
from lessons_lib.plots.style import label_axes, literal, new_axes


def iou_matrix(
    ious: ArrayLike,
    row_labels: Sequence | None = None,
    column_labels: Sequence | None = None,
    *,
    xlabel: str = "Truth",
    ylabel: str = "Detection",
    marked: Iterable[tuple[int, int]] = (),
    ax: Axes | None = None,
) -> Axes:
    """An N x M table of IoUs, darker where they are higher. `marked` frames (row, column) cells.

    >>> import lessons_lib as ll
    >>> ax = ll.plots.iou_matrix([[0.8, 0.0]], ["1"], ["A", "B"])
    >>> [words.get_text() for words in ax.texts]
    ['0.80', '0']
    """
    values = np.atleast_2d(np.asarray(ious, dtype=float))
    rows = range(values.shape[0]) if row_labels is None else row_labels
    columns = range(values.shape[1]) if column_labels is None else column_labels
    words = [[f"{iou:.2f}" if iou else "0" for iou in row] for row in values]
    ax = _table(ax, words, np.full(values.shape, "blue"), values, rows, columns, (0.66, 0.42))
    for row, column in marked:
        corner = (column - 0.46, row - 0.44)
        ax.add_patch(Rectangle(corner, 0.92, 0.88, fill=False, lw=2, ec=colour("ink"), zorder=3))
    return _name_sides(ax, xlabel, ylabel)


def confusion(matrix: ConfusionMatrix, *, max_classes: int = 20, ax: Axes | None = None) -> Axes:
    """A confusion matrix: hits in blue, misses in amber, and false positives in vermilion.

    Beyond `max_classes`, the classes with the fewest mistakes share one row and one column.
    Their own cell gives their hits, and under those any mix-ups among them.

    >>> import lessons_lib as ll
    >>> ax = ll.plots.confusion(ll.confusion_matrix(*ll.pedestrian_scene()))
    >>> [words.get_text() for words in ax.texts]
    ['6', '4', '2', 'undefined']
    """
    cells = confusion_cells(matrix, max_classes)
    words, roomy = cells.words, len(cells.labels) <= 7
    if roomy:
        words[-1][-1] = "undefined"
    ax = _table(ax, words, cells.colours, cells.strengths, cells.labels, cells.labels, (0.95, 0.6))
    return _name_sides(ax, "Predicted", "Truth")


def _table(
    ax: Axes | None,
    words: list[list[str]],
    colours: np.ndarray,
    strengths: np.ndarray,
    rows: Sequence,
    columns: Sequence,
    cell: tuple[float, float],
) -> Axes:
    """Write `words` in cells of at most `cell` inches, tinted by strengths from 0 to 1."""
    rows, columns = ([shorten(str(label), 18) for label in side] for side in (rows, columns))
    n, m = max(len(rows), 1), max(len(columns), 1)
    row_room, column_room = (0.075 * max(map(len, side), default=0) for side in (rows, columns))
    width, height = min(cell[0], (6.5 - row_room) / m), min(cell[1], 5.4 / n)
    upright = column_room > width
    above = column_room if upright else 0.2
    ax = new_axes(ax, m * width + row_room + 0.6, n * height + above + 0.5)

    longest = max((len(line) for row in words for word in row for line in word.split()), default=1)
    size = min(11, 104 * width / longest, 50 * height)
    tints = np.ones((n, m, 3))
    for (row, column), strength in np.ndenumerate(strengths.clip(0, 1)):
        name, word = str(colours[row, column]), words[row][column]
        tints[row, column] -= np.subtract(1, to_rgb(colour(name))) * strength
        dark = strength > 0.72 and name != "fn"
        ink = colour("paper" if dark else "ink" if strength else "muted")
        ax.text(column, row, word, ha="center", va="center", size=size, color=ink)
    edges = np.arange(m + 1) - 0.5, np.arange(n + 1) - 0.5
    ax.pcolormesh(*edges, tints, edgecolors=colour("grid"), linewidth=0.5, clip_on=False)
    ax.set_ylim(n - 0.5, -0.5)
    ax.set_yticks(range(len(rows)), rows, **literal("".join(rows)))
    ax.set_xticks(range(len(columns)), columns, rotation=90 * upright, **literal("".join(columns)))
    return ax


def _name_sides(ax: Axes, xlabel: str, ylabel: str) -> Axes:
    label_axes(ax, xlabel, ylabel, grid="")
    ax.xaxis.set_label_position("top")
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)
    return ax
