"""Boxes to drag for the exercises that ask for an example. The answer is written out as code."""

import json
import math
from collections.abc import Callable
from typing import Any, NamedTuple

from lessons_lib.drawing.boxes import Mark, mark_shapes, outline
from lessons_lib.drawing.shapes import Shape, polygon, rectangle, text
from lessons_lib.errors import InputError
from lessons_lib.language import N_, _
from lessons_lib.metrics.rotated import footprints, upright_bounds
from lessons_lib.widgets.chart import Chart
from lessons_lib.widgets.handles import DragBox, TurnBox
from lessons_lib.widgets.lessons.parts import cache_by_language
from lessons_lib.widgets.view import Panel, View
from lessons_lib.widgets.widget import State, Widget

_SIZE, _AREA = (460, 378), (44, 34, 444, 334)
_SMALL = Chart(_AREA, x=(0, 40), y=(30, 0))
_IMAGE = Chart(_AREA, x=(0, 400), y=(300, 0))
_ROAD = Chart(_AREA, x=(-12, 12), y=(-9, 9))
_ROW = N_("row {i}")  # a tag may name its box's place on the board
_PIXELS = (N_("x (pixels)"), N_("y (pixels)"))
_AXES = {
    _SMALL: (*_PIXELS, range(0, 41, 5), range(0, 31, 5)),
    _IMAGE: (*_PIXELS, range(0, 401, 50), range(0, 301, 50)),
    _ROAD: (N_("x, forward (m)"), N_("y, left (m)"), range(-12, 13, 3), range(-9, 10, 3)),
}


class Board(NamedTuple):
    """One exercise's boxes. `answer` and `more_shapes` take their values, in order."""

    chart: Chart
    boxes: dict[str, tuple[str, str, list[float]]]  # by key: tag, style and first value
    answer: Callable[..., dict[str, Any]]
    more_shapes: Callable[..., list[Shape]] = lambda *_boxes: []
    step: float = 1


def _misread(box: list[float]) -> list[Shape]:
    left, top, right, bottom = box
    width, height = right - left, bottom - top
    if width <= left or height <= top:
        return []
    shape = _IMAGE.box([left, top, width, height])
    label = text((shape[0] + 4, shape[3] + 10), _("misread"), "detection", bold=True)
    return [outline(shape, "detection"), label]


def _crossed(vehicle: list[float]) -> list[Shape]:
    shapes = []
    for ink, turned in ("truth", 0), ("detection", math.pi / 2):
        box = [*vehicle[:4], vehicle[4] + turned]
        shapes.append(polygon(_ROAD.place(footprints(box)[0]), stroke=ink, width=2))
        shapes.append(rectangle(_ROAD.box(upright_bounds(box)), stroke=ink, dash="dashed"))
    return shapes


BOARDS = {
    "inside_but_poor": Board(
        _SMALL,
        {
            "person": (N_("person"), "truth", [10, 5, 20, 25]),
            "box": (N_("box"), "detection", [16, 9, 28, 27]),
        },
        lambda person, box: {"person": person, "box": box},
    ),
    "greedy_is_not_best": Board(
        _SMALL,
        {
            "a": ("A", "truth", [3, 4, 15, 24]),
            "b": ("B", "truth", [23, 4, 35, 24]),
            "first": ("0.9", "detection", [5, 7, 17, 27]),
            "second": ("0.8", "detection", [25, 7, 37, 27]),
        },
        lambda a, b, first, second: {"people": [a, b], "detections": [first, second]},
    ),
    "survives_misreading": Board(
        _IMAGE,
        {"box": (N_("object"), "truth", [60, 50, 180, 160])},
        lambda box: {"box": box},
        _misread,
        step=5,
    ),
    "looser_nms_keeps_fewer": Board(
        _SMALL,
        {f"box{i}": (_ROW, "detection", [2 + 9 * i, 8, 9 + 9 * i, 22]) for i in range(4)},
        lambda *boxes: {"boxes": list(boxes)},
    ),
    "bounds_agree_boxes_do_not": Board(
        _ROAD,
        {"vehicle": (N_("vehicle"), "truth", [0, 0, 8, 4, 0])},
        lambda box: {"length": box[2], "width": box[3], "yaw": round(box[4], 3)},
        _crossed,
        step=0.5,
    ),
}


def answer_board(name: str = "inside_but_poor") -> Widget:
    """Build an exercise's example by dragging. Pasted into its cell, the answer is saved.

    >>> import lessons_lib as ll
    >>> ll.widgets.answer_board("inside_but_poor").at(box=[10, 5, 20, 15]).code
    'answer = {"person": [10, 5, 20, 25], "box": [10, 5, 20, 15]}'
    """
    from lessons_lib.exercises import exercise  # the other widgets need not wait for the checker

    if name not in BOARDS:
        raise InputError(f"There is no board for {name!r}. Choose from {', '.join(BOARDS)}.")
    board, chart = BOARDS[name], BOARDS[name].chart
    question: Any = exercise(name)
    x, y, x_ticks, y_ticks = _AXES[chart]
    axes = cache_by_language(lambda: chart.axes(_(x), _(y), x_ticks, y_ticks))
    kind = TurnBox if chart is _ROAD else DragBox

    def view(state: State) -> View:
        boxes = [state[key] for key in board.boxes]
        answer = board.answer(*boxes)
        facts = question.measure(**{part: question.parts[part](v) for part, v in answer.items()})
        handles = [
            kind(key, _(box[0], i=i), box[1], board.step, chart)
            for i, (key, box) in enumerate(board.boxes.items())
        ]
        upright = handles if kind is DragBox else []
        marks = [Mark(chart.box(state[it.key]), it.colour, it.label) for it in upright]
        shapes = board.more_shapes(*boxes) + mark_shapes(marks, _SIZE, scale=1.5, inset=10)
        panel = Panel(_("The boxes of your example"), _SIZE, shapes, handles, axes())
        sentence = question.report.format_map(facts)
        return View([panel], sentence=sentence, code=f"answer = {json.dumps(answer)}")

    state = {key: box[2] for key, box in board.boxes.items()}
    hint = N_(
        "Drag a box, or click it and drag a corner. Then copy the code over the answer below."
    )
    return Widget("answer_board", state, view, hint=hint)
