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
from lessons_lib.language import N_, _
from lessons_lib.metrics.boxes import as_corners, box_intersection, box_iou, box_union
from lessons_lib.tables import number
from lessons_lib.widgets.controls import Menu, Slider, steps
from lessons_lib.widgets.handles import DragBox
from lessons_lib.widgets.view import Panel, View, Working
from lessons_lib.widgets.widget import State, Widget

_SIZE = (640, 360)
_SCALES = (32, 64, 128)
_RATIOS = {N_("square"): (1,), N_("tall, square and wide"): (0.5, 1, 2)}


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
        Menu("shapes", N_("Anchor shapes"), list(_RATIOS), _),
        Menu("stride", N_("Stride"), [16, 32, 64], N_("{} pixels")),
        Slider("threshold", N_("Assignment threshold"), steps(0.3, 0.9, 0.05), "{:.2f}"),
    ]
    hint = N_("Drag the pedestrian to move them, or a corner to resize them.")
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
    above, rest = int((ious > threshold).sum()), len(anchors) - len(positive)

    shapes = sprite("pedestrian", box) + anchor_outlines(positive) + anchor_outlines(best, 3.2)
    shapes += mark_shapes([Mark(box, "truth")])
    description = _("A pedestrian on a grid, with the anchors assigned to them outlined")
    panel = Panel(
        description, _SIZE, shapes, [DragBox("box", N_("Pedestrian"), "truth")], background
    )
    shared, union = (measure(box, best).sum() for measure in (box_intersection, box_union))
    width, height = np.subtract(box[2:], box[:2])
    working = [
        Working.in_words(N_("object"), N_("{w:g} × {h:g} pixels"), w=width, h=height),
        Working(
            N_("best IoU"), f"{number(shared, 0)} / {number(union, 0)}" * len(best), ious.max()
        ),
        Working(N_("positive anchors"), "", f"{len(positive)}"),
        Working(N_("background anchors"), f"{len(anchors):,} − {len(positive)}", f"{rest:,}"),
    ]
    return View([panel], working, _(_sentence(above, len(positive)), n=above, iou=threshold))


def _sentence(above: int, positive: int) -> str:
    if not positive:
        return N_("No anchor even touches this object, so none is trained on it.")
    if not above:
        return N_("No anchor is above {iou:g}. The object keeps its best one all the same.")
    return N_("Anchors above {iou:g}: {n}. The best one is drawn thick.")
