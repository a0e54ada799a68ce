"""Two boxes seen from above, to drag and turn. Its view needs Shapely."""

import math
from collections.abc import Sequence

import numpy as np

from lessons_lib.drawing.shapes import Shape, line, polygon, rectangle, text
from lessons_lib.errors import InputError
from lessons_lib.language import N_, _
from lessons_lib.metrics.arrays import as_floats
from lessons_lib.metrics.boxes import box_iou
from lessons_lib.metrics.rotated import bev_iou, footprints, turn, upright_bounds
from lessons_lib.tables import number
from lessons_lib.widgets.chart import Chart
from lessons_lib.widgets.controls import Choice
from lessons_lib.widgets.handles import TurnBox
from lessons_lib.widgets.lessons.parts import cache_by_language
from lessons_lib.widgets.view import Panel, View, Working
from lessons_lib.widgets.widget import State, Widget

_SIZE = (460, 378)
_ROAD = Chart((44, 34, 444, 334), x=(-4, 4), y=(-3, 3))
_COLOURS = {"a": "truth", "b": "detection"}
# A car from above, in shares of its length and width.
_CAR = [
    ("slate", [(0.48, 0.3), (0.4, 0.45), (-0.44, 0.45), (-0.48, 0.33)]),
    ("window", [(0.24, 0.38), (0.1, 0.32)]),
    ("window", [(-0.26, 0.32), (-0.36, 0.36)]),
]


def rotated_boxes(
    a: Sequence[float] = (0, 0, 4, 2, 0), b: Sequence[float] = (0.6, 0.3, 4, 2, math.pi / 6)
) -> Widget:
    """Drag, turn and resize a truth box `a` and a detection `b`, each a bird's-eye row in metres.

    >>> import math
    >>> import lessons_lib as ll
    >>> ll.widgets.rotated_boxes([0, 0, 2, 2, 0], [0, 0, 2, 2, math.pi / 4]).at().values["IoU"]
    '0.707'
    """
    state = {"a": _checked_box("a", a), "b": _checked_box("b", b), "bounds": "hidden"}
    ticks = range(-4, 5), range(-3, 4)
    axes = cache_by_language(lambda: _ROAD.axes(_("x, forward (m)"), _("y, left (m)"), *ticks))
    handles = [
        TurnBox("a", N_("Truth box A"), _COLOURS["a"], step=0.1, on=_ROAD),
        TurnBox("b", N_("Detection B"), _COLOURS["b"], step=0.1, on=_ROAD),
    ]

    def view(state: State) -> View:
        import shapely

        a, b = state["a"], state["b"]
        first, second = map(shapely.Polygon, footprints([a, b]))
        overlap = first.intersection(second)
        outline = shapely.get_coordinates(overlap) if overlap.area > 1e-9 else np.empty((0, 2))
        shapes = _car(a)
        if len(outline):
            shapes.append(polygon(_ROAD.place(outline), fill="blue", opacity=0.35))
        for key in _COLOURS:
            shapes += _box_shapes(key, state[key], with_bounds=state["bounds"] == "shown")
        description = _("A car from above, with a truth box, a detection and their overlap shaded")
        panel = Panel(description, _SIZE, shapes, handles, axes())
        sentence = _("The intersection, if there is one, is shaded. Arrows show the headings.")
        return View([panel], _working(a, b, overlap.area), sentence)

    controls = [Choice("bounds", N_("Upright bounds"), [N_("hidden"), N_("shown")], _)]
    hint = N_("Drag a box to move it, its round grip to turn it, or a corner to resize it.")
    return Widget("rotated_boxes", state, view, controls, hint)


def _checked_box(name: str, box: Sequence[float]) -> list[float]:
    rows = as_floats(box, name, width=5)
    if len(rows) != 1 or (abs(rows[0, :2]) > (4, 3)).any() or rows[0, 2:4].min() <= 0:
        raise InputError(
            f"{name} must be [x, y, length, width, yaw], with x within 4 of 0, y within 3, and "
            f"both sides above 0. It is {box!r}."
        )
    return rows[0].tolist()


def _place_on_box(box: list[float], shares: Sequence[tuple[float, float]]) -> np.ndarray:
    """Where points, given in shares of a box's length and width, lie in the panel."""
    return _ROAD.place(box[:2] + turn(np.multiply(shares, box[2:4]), box[4]))


def _car(box: list[float]) -> list[Shape]:
    return [
        polygon(
            _place_on_box(box, [*left, *((u, -v) for u, v in left[::-1])]), fill=fill, opacity=0.55
        )
        for fill, left in _CAR
    ]


def _box_shapes(key: str, box: list[float], with_bounds: bool) -> list[Shape]:
    """Its outline, an arrow along its heading, and its letter in a rear corner."""
    ink, width = _COLOURS[key], 1.4 if key == "a" else 2.6
    letter = _place_on_box(box, [(-0.43, 0.33 if key == "a" else -0.33)])[0]
    shapes = [
        polygon(_ROAD.place(footprints(box)[0]), stroke=ink, width=width),
        line(_place_on_box(box, [(0, 0), (0.42, 0)]), stroke=ink, width=1.4),
        polygon(_place_on_box(box, [(0.38, 0.06), (0.46, 0), (0.38, -0.06)]), fill=ink),
        text(letter, key.upper(), ink, size=15, anchor="middle", bold=True),
    ]
    if with_bounds:
        shapes.append(rectangle(_ROAD.box(upright_bounds(box)), stroke=ink, dash="dashed"))
    return shapes


def _working(a: list[float], b: list[float], shared: float) -> list[Working]:
    def in_words(name: str, box: list[float]) -> Working:
        x, y, length, width, yaw = np.round([*box[:4], math.degrees(box[4])], 2) + 0.0
        words = N_("{length:g} × {width:g} m at ({x:g}, {y:g}), yaw {yaw:g}°")
        return Working.in_words(name, words, x=x, y=y, length=length, width=width, yaw=yaw)

    area_a, area_b = a[2] * a[3], b[2] * b[3]
    union = area_a + area_b - shared
    total = f"{number(area_a, 2)} + {number(area_b, 2)} − {number(shared, 2)}"
    return [
        in_words(N_("truth A"), a),
        in_words(N_("detection B"), b),
        Working(N_("intersection"), "", number(shared, 2)),
        Working(N_("union"), total, number(union, 2)),
        Working("IoU", f"{number(shared, 2)} / {number(union, 2)}", bev_iou(a, b).item()),
        Working(N_("IoU of bounds"), "", box_iou(*upright_bounds([a, b])).item()),
    ]
