"""An object to drag over a grid of anchors, with the anchors that would be trained on it."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from lessons_lib.detector.anchors import anchor_grid, assign_anchors
from lessons_lib.drawing.boxes import Mark, mark_shapes
from lessons_lib.drawing.grids import anchor_outlines, cell_lines
from lessons_lib.drawing.shapes import Shape
from lessons_lib.drawing.sprites import backdrop, sprite
from lessons_lib.errors import InputError
from lessons_lib.metrics.boxes import as_corners, box_intersection, box_iou, box_union
from lessons_lib.tables import number
from lessons_lib.widgets.controls import Menu, Slider, steps
from lessons_lib.widgets.handles import DragBox
from lessons_lib.widgets.view import Panel, View, Working
from lessons_lib.widgets.widget import State, Widget

_SIZE = (640, 360)
_SCALES = (32, 64, 128)
_RATIOS = {"square": (1,), "tall, square and wide": (0.5, 1, 2)}


def anchor_drag(box: Sequence[float] = (286, 170, 350, 320)) -> Widget:
    """Drag and resize a pedestrian over anchors of scales 32, 64 and 128 on a 640 x 360 street.

    >>> import lessons_lib as ll
    >>> ll.widgets.anchor_drag([16, 16, 80, 80]).at().values["best IoU"]
    '1.000'
    """
    corners = as_corners(box, "box")
    if len(corners) != 1 or corners.min() < 0 or (corners[0, 2:] > _SIZE).any():
        raise InputError(f"box must be one corner box inside the 640 x 360 street, not {box!r}.")
    state = {"box": corners[0].tolist(), "shapes": "tall, square and wide", "stride": 32}
    controls = [
        Menu("shapes", "Anchor shapes", list(_RATIOS)),
        Menu("stride", "Stride", [16, 32, 64], "{} pixels"),
        Slider("threshold", "Assignment threshold", steps(0.3, 0.9, 0.05), "{:.2f}"),
    ]
    hint = "Drag the pedestrian to move them, or a corner to resize them."
    return Widget("anchor_drag", state | {"threshold": 0.5}, _view, controls, hint)


@cache
def _grid(stride: int, shapes: str) -> tuple[np.ndarray, list[Shape]]:
    anchors = anchor_grid(_SIZE, stride, _SCALES, _RATIOS[shapes])
    return anchors, backdrop(*_SIZE) + cell_lines(_SIZE, stride)


def _view(state: State) -> View:
    box, threshold = state["box"], state["threshold"]
    anchors, background = _grid(state["stride"], state["shapes"])
    ious = box_iou(box, anchors)[0]
    best = anchors[[ious.argmax()]] if ious.any() else anchors[:0]
    positive = anchors[assign_anchors(anchors, box, threshold) >= 0]
    above = int((ious > threshold).sum())

    shapes = sprite("pedestrian", box) + anchor_outlines(positive) + anchor_outlines(best, 3.2)
    shapes += mark_shapes([Mark(box, "truth")])
    description = "A pedestrian on a grid, with the anchors assigned to them outlined"
    panel = Panel(description, _SIZE, shapes, [DragBox("box", "Pedestrian", "truth")], background)
    shared, union = (measure(box, best).sum() for measure in (box_intersection, box_union))
    working = [
        Working("object", "", f"{box[2] - box[0]:g} × {box[3] - box[1]:g} pixels"),
        Working("best IoU", f"{number(shared, 0)} / {number(union, 0)}" * len(best), ious.max()),
        Working("positive anchors", "", f"{len(positive)}"),
        Working(
            "background anchors",
            f"{len(anchors):,} − {len(positive)}",
            f"{len(anchors) - len(positive):,}",
        ),
    ]
    return View([panel], working, _sentence(above, len(positive), threshold))


def _sentence(above: int, positive: int, threshold: float) -> str:
    if not positive:
        return "No anchor even touches this object, so none is trained on it."
    if not above:
        return f"No anchor is above {threshold:g}. The object keeps its best one all the same."
    if above == 1:
        return f"Only the best anchor, drawn thick, is above {threshold:g}."
    return f"{above} anchors are above {threshold:g}. The best one is drawn thick."
