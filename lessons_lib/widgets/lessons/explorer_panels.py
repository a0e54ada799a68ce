"""The error explorer's two panels to click, and the cases behind each button.

A pile of cases is named by an error type, or by the [row, column] of a cell. Rows and columns
count the classes that have a box, and then the background.
"""

from numbers import Real
from typing import NamedTuple

import numpy as np

from lessons_lib.drawing.confusion import cell_boxes, confusion_cells, grid_shapes
from lessons_lib.drawing.shapes import Shape, rectangle, text
from lessons_lib.drawing.tags import shorten
from lessons_lib.language import N_, _, sentences
from lessons_lib.metrics.analysis.diagnosis import Diagnosis
from lessons_lib.metrics.confusion import ConfusionMatrix
from lessons_lib.metrics.matches import Matches
from lessons_lib.tables import number
from lessons_lib.widgets.controls import Menu
from lessons_lib.widgets.handles import Click
from lessons_lib.widgets.view import Panel

_SIZE = (350, 198)
_TOP, _ROW = 53, 24  # where the rows start, and the height of one
_MOST_CLASSES = 4
# The capitals keep the error type apart from the matrix's "background" in the catalogues.
_ERROR_TYPES = {
    "localisation": (N_("Localisation"), N_("The class is right, but the box is too loose.")),
    "classification": (N_("Classification"), N_("The box is good, but the class is wrong.")),
    "both": (N_("Both"), N_("The box is too loose, and the class is wrong.")),
    "duplicate": (N_("Duplicate"), N_("It is a second box on an object already found.")),
    "background": (N_("Background"), N_("The box is on nothing.")),
    "missed": (N_("Missed"), N_("The object has no box that could be fixed.")),
}


class Cases(NamedTuple):
    """Each case is a truth row and a detection row of `matches`. Row -1 means no box."""

    title: str
    matches: Matches
    truth_rows: np.ndarray
    detection_rows: np.ndarray


class ErrorPanels:
    """The error types of all the detections, and the matrix of those from `min_score` up.

    >>> import lessons_lib as ll
    >>> errors = ErrorPanels(ll.match(*ll.pedestrian_scene()), min_score=0.7)
    >>> len(errors.pile("background").truth_rows), len(errors.pile([1, 0]).truth_rows)
    (2, 1)
    """

    def __init__(self, matches: Matches, min_score: float | None) -> None:
        self.diagnosis = Diagnosis(matches)
        self.matrix = ConfusionMatrix(matches.at(min_score))
        labels, cells = self.matrix.labels, self.matrix.cells.tolist()
        used = sorted({len(labels) - 1, *(index for cell in cells for index in cell[:2])})
        self.labels = [labels[index] for index in used]
        self.is_pooled = len(used) > _MOST_CLASSES + 2  # the background, and one that needs no pool
        place = {index: i for i, index in enumerate(used)}
        self.counts = {(place[row], place[column]): count for row, column, count in cells}

    def _names(self) -> list[str]:
        return [*map(shorten, self.labels[:-1]), _(self.labels[-1])]

    def _cell(self, name: list[int]) -> list[int]:
        """The cell may have been chosen in another detector's matrix, which was larger."""
        return [min(index, len(self.labels) - 1) for index in name]

    def pile(self, name: str | list[int]) -> Cases:
        """The cases of an error type or a cell, best score first."""
        if isinstance(name, str):
            title = sentences(
                _("Error type “{name}”.", name=_type_name(name)), _(_ERROR_TYPES[name][1])
            )
            return Cases(title, self.diagnosis.matches, *self.diagnosis.cases(name))
        row, column = self._cell(name)
        rows = np.empty((2, 0), int)
        if (row, column) in self.counts:
            rows = np.array(self.matrix.cases(self.labels[row], self.labels[column]))
        scores = np.append(self.matrix.matches.detections.scores, 0)[rows[1]]
        rows = rows[:, np.argsort(-scores, kind="stable")]
        return Cases(_cell_name(self._names(), row, column), self.matrix.matches, *rows)

    def cell_menus(self, chosen: str | list[int]) -> list[Menu]:
        """Lists that reach any row and any column, if the matrix is too large to show whole."""
        n = len(self.labels)
        if not self.is_pooled:
            return []
        row, column = (n - 1, n - 1) if isinstance(chosen, str) else self._cell(chosen)
        menus, names = [], self._names()
        for label, wording, cells in [
            (_("Truth"), _("{truth}: {n:,} predicted as {said}"), [[i, column] for i in range(n)]),
            (_("Predicted"), _("{said}: {n:,} with truth {truth}"), [[row, j] for j in range(n)]),
        ]:
            words = [
                wording.format(truth=names[i], said=names[j], n=self.counts.get((i, j), 0))
                for i, j in cells
            ]
            unset = [] if chosen in cells else [chosen]
            values = [*unset, *cells]
            menus.append(Menu("pile", label, values, ["–"] * len(unset) + words, {"case": 1}))
        return menus

    def errors_panel(self, chosen: str | list[int], longest: float) -> Panel:
        """A row for each error type, with its count and a bar that is full at cost `longest`."""
        shapes = [
            text((6, 10), _("Error types, all scores"), bold=True),
            text((156, 42), _("count"), "muted", size=12, anchor="end"),
            text((168, 42), _("mAP cost"), "muted", size=12),
        ]
        clicks = []
        for index, (kind, cost) in enumerate(self.diagnosis.costs.items()):
            top = _TOP + _ROW * index
            box, middle = (2, top, _SIZE[0] - 2, top + _ROW), top + _ROW / 2
            end = 168 + 120 * max(np.nan_to_num(cost), 0) / longest
            shapes += [
                rectangle((2, top + 1, _SIZE[0] - 2, top + _ROW - 1), fill="panel"),
                text((10, middle), _type_name(kind), bold=kind == chosen),
                text((156, middle), f"{self.diagnosis.counts[kind]:,}", anchor="end"),
                rectangle((168, top + 6, end, top + _ROW - 6), fill="blue"),
                text((end + 5, middle), _(number(cost))),
                *_ring(box, kind == chosen),
            ]
            clicks.append(Click({"pile": kind, "case": 1}, _type_name(kind), box))
        description = _("The six error types, with their counts and costs")
        return Panel(description, _SIZE, shapes, clicks, tab=_("Error types"))

    def matrix_panel(self, chosen: str | list[int]) -> Panel:
        """The chosen cell's classes and those with most mistakes. Each count is a button."""
        cell = [] if isinstance(chosen, str) else self._cell(chosen)
        cells = confusion_cells(self.matrix, _MOST_CLASSES, [self.labels[i] for i in cell])
        labels, names, lowest = cells.labels, cells.translated, self.matrix.matches.min_score
        title = _("Matrix, all scores") if lowest is None else _("Matrix, scores by class")
        if isinstance(lowest, Real):
            title = _("Matrix, scores from {score:g}", score=lowest)
        area = (134, _TOP, _SIZE[0] - 20, _TOP + 6 * _ROW)
        if self.is_pooled:  # no room here for its two counts; the lists reach the cells inside it
            cells.words[-2][-2] = "–"
        shapes = [
            text((6, 10), title, bold=True),
            text((_SIZE[0] - 2, 10), _("predicted"), "muted", size=12, anchor="end"),
            *grid_shapes(cells, area),
        ]
        # A class with no row of its own is among the others. Their cells open the fullest one.
        place = [labels.index(it) if it in labels else len(labels) - 2 for it in self.labels]
        opens = {
            (place[i], place[j]): [i, j]
            for i, j in sorted(self.counts, key=self.counts.__getitem__)
        }
        clicks, boxes = [], cell_boxes(len(labels), area).tolist()
        for row, column in np.ndindex(len(labels), len(labels)):
            shapes += _ring(boxes[row][column], [row, column] == [place[i] for i in cell])
            if cells.words[row][column].isdigit():
                pile = opens.get((row, column), [place.index(row), place.index(column)])
                name = _cell_name(names, row, column)
                clicks.append(Click({"pile": pile, "case": 1}, name, boxes[row][column]))
        return Panel(_("The confusion matrix"), _SIZE, shapes, clicks, tab=_("Matrix"))


def _type_name(kind: str) -> str:
    return _(_ERROR_TYPES[kind][0]).lower()


def _cell_name(names: list[str], i: int, j: int) -> str:
    return _("Truth {truth}, predicted {said}.", truth=shorten(names[i]), said=shorten(names[j]))


def _ring(box: tuple[float, ...], chosen: bool) -> list[Shape]:
    return [rectangle(np.add(box, [1, 1, -1, -1]), stroke="ink", width=2)] if chosen else []
