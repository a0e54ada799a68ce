"""Two boxes to drag, with every step of their IoU written out."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from lessons_lib.drawing.boxes import Mark, mark_shapes
from lessons_lib.drawing.shapes import rectangle
from lessons_lib.drawing.sprites import sprite
from lessons_lib.errors import InputError
from lessons_lib.language import N_, _
from lessons_lib.metrics.boxes import box_area, box_intersection, box_iou, box_union
from lessons_lib.widgets.chart import Chart
from lessons_lib.widgets.handles import DragBox
from lessons_lib.widgets.lessons.parts import cache_by_language
from lessons_lib.widgets.view import Panel, View, Working
from lessons_lib.widgets.widget import State, Widget

_SIZE = (460, 378)
_AREA = (44, 34, 444, 334)


def two_boxes(a: Sequence[int] = (10, 4, 18, 24), b: Sequence[int] = (13, 8, 21, 26)) -> Widget:
    """Drag and resize a truth box `a` and a detection `b`, each given by whole-number corners.

    >>> import lessons_lib as ll
    >>> ll.widgets.two_boxes([2, 1, 4, 3], [3, 2, 5, 4]).at().working[-1].steps
    '1 / 7'
    """
    state = {"a": _corners("a", a), "b": _corners("b", b)}
    tick = _tick(*np.maximum(state["a"], state["b"])[2:])
    chart = Chart(_AREA, x=(0, 8 * tick), y=(6 * tick, 0))
    ticks = np.arange(0, 9, 1 if tick < 200 else 2) * tick, np.arange(7) * tick
    person = sprite("pedestrian", chart.box(state["a"]))
    axes = cache_by_language(lambda: chart.axes(_("x (pixels)"), _("y (pixels)"), *ticks) + person)
    handles = [
        DragBox("a", N_("Truth box A"), "truth", on=chart),
        DragBox("b", N_("Detection B"), "detection", on=chart),
    ]

    def view(state: State) -> View:
        a, b = state["a"], state["b"]
        overlap = np.array([*np.maximum(a, b)[:2], *np.minimum(a, b)[2:]])
        sides = overlap[2:] - overlap[:2]
        shading = [rectangle(chart.box(overlap), fill="blue", opacity=0.35)]
        marks = [Mark(chart.box(a), "truth", "A"), Mark(chart.box(b), "detection", "B")]
        shapes = shading if sides.min() > 0 else []
        shapes += mark_shapes(marks, _SIZE, scale=1.5, inset=10)
        description = _("A truth box and a detection over a pedestrian, with their overlap shaded")
        panel = Panel(description, _SIZE, shapes, handles, axes())
        return View([panel], _working(a, b, *sides), _sentence(a, b, *sides))

    return Widget(
        "two_boxes", state, view, hint=N_("Drag a box to move it, or a corner to resize it.")
    )


def _working(a: list[int], b: list[int], width: int, height: int) -> list[Working]:
    def side(axis: int) -> str:
        return f"max(0, min({a[axis + 2]}, {b[axis + 2]}) − max({a[axis]}, {b[axis]}))"

    def area(box: list[int]) -> str:
        return f"({box[2]} − {box[0]}) × ({box[3]} − {box[1]})"

    area_a, area_b = (f"{area:.0f}" for area in box_area([a, b]))
    intersection = f"{box_intersection([a], [b]).item():.0f}"
    union = f"{box_union([a], [b]).item():.0f}"
    return [
        Working(N_("truth A"), "", str(a)),
        Working(N_("detection B"), "", str(b)),
        Working(N_("overlap width"), side(0), f"{max(0, width)}"),
        Working(N_("overlap height"), side(1), f"{max(0, height)}"),
        Working(N_("intersection"), f"{max(0, width)} × {max(0, height)}", intersection),
        Working(N_("area of A"), area(a), area_a),
        Working(N_("area of B"), area(b), area_b),
        Working(N_("union"), f"{area_a} + {area_b} − {intersection}", union),
        Working("IoU", f"{intersection} / {union}", box_iou([a], [b]).item()),
    ]


def _sentence(a: list[int], b: list[int], width: int, height: int) -> str:
    if not box_area([a, b]).all():
        return _("A box without area has IoU 0 with everything.")
    if min(width, height) < 0:
        words = N_("The boxes are apart. Without the clamp, the overlap is {w} wide and {h} tall.")
        return _(words, w=width, h=height).replace("-", "−")
    if width * height == 0:
        return _("The boxes touch, but they share no area.")
    if width * height in box_area([a, b]):
        return _("One box covers the other, so the IoU is the inner area over the outer one.")
    return _("The shaded intersection is part of both areas, so the union takes it away once.")


def _corners(name: str, box: Sequence[int]) -> list[int]:
    corners = np.asarray(box)
    if corners.shape == (4,) and corners.dtype.kind in "iuf":
        left, top, right, bottom = corners
        if 0 <= left <= right <= 1e5 and 0 <= top <= bottom <= 1e5 and not (corners % 1).any():
            return corners.astype(int).tolist()
    raise InputError(
        f"{name} must be [left, top, right, bottom]: whole numbers from 0 to 100,000, "
        f"with left <= right and top <= bottom. It is {box!r}."
    )


def _tick(right: int, bottom: int) -> int:
    """The smallest round number of pixels such that 8 by 6 of them hold both boxes, with room."""
    rounds = (first * 10**power for power in count() for first in (1, 2, 5))
    return next(tick for tick in rounds if 8 * tick > right and 6 * tick > bottom)
