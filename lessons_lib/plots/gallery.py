"""A close-up of each type of error."""

import numpy as np
from matplotlib.axes import Axes

from lessons_lib.drawing.boxes import mark_shapes
from lessons_lib.drawing.cases import case_image, case_marks
from lessons_lib.drawing.shapes import rectangle, text
from lessons_lib.metrics.analysis.diagnosis import ERROR_TYPES, Diagnosis
from lessons_lib.plots.shapes import draw_shapes
from lessons_lib.plots.style import new_axes
from lessons_lib.scenes.scenery import HEIGHT, WIDTH, street_shapes

_TILE = (240, 200)


def error_gallery(diagnosis: Diagnosis, *, ax: Axes | None = None) -> Axes:
    """The first case of each of the six error types, on its simulated street.

    >>> import lessons_lib as ll
    >>> ax = ll.plots.error_gallery(ll.diagnose(*ll.pedestrian_scene()))
    >>> [tile.get_title() for tile in ax.child_axes][:2]
    ['localisation', 'classification']
    """
    ax = new_axes(ax, 7.5, 4.8)
    ax.set_axis_off()
    for index, kind in enumerate(ERROR_TYPES):
        row, column = divmod(index, 3)
        tile = ax.inset_axes((0.338 * column, 0.5 - 0.5 * row, 0.324, 0.44))
        _draw_close_up(diagnosis, kind, tile)
        tile.set_title(kind, fontsize=11, fontweight="bold", pad=4)
    return ax


def _draw_close_up(diagnosis: Diagnosis, kind: str, ax: Axes) -> Axes:
    """The part of the street that has the case in its middle, and over that the case's boxes."""
    matches, tile = diagnosis.matches, np.array(_TILE)
    if not diagnosis.counts[kind]:
        blank = rectangle((0, 0, *tile), fill="panel")
        return draw_shapes([blank, text(tile / 2, "no cases", "muted", anchor="middle")], _TILE, ax)
    case = [int(rows[0]) for rows in diagnosis.cases(kind)]
    marks = case_marks(matches, *case)
    corners = np.reshape([list(mark.box) for mark in marks], (-1, 2))
    zoom = min(1, *(0.85 * tile / np.ptp(corners, axis=0).clip(1)))
    middle, seen = (corners.min(axis=0) + corners.max(axis=0)) / 2, tile / zoom
    left, top = (middle - seen / 2).clip(0, ([WIDTH, HEIGHT] - seen).clip(0))

    street = street_shapes(matches.truth, case_image(matches, *case))
    behind = ax.inset_axes((0, 0, 1, 1), zorder=0)
    draw_shapes(street, _TILE, behind).set(xlim=(left, left + seen[0]), ylim=(top + seen[1], top))
    marks = [mark._replace(box=zoom * np.subtract([*mark.box], [left, top] * 2)) for mark in marks]
    return draw_shapes(mark_shapes(marks, _TILE, scale=1), _TILE, ax)
