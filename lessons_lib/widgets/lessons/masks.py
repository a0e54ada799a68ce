"""A mask to paint over a pedestrian, judged once by its pixels and once by its box."""

import numpy as np

from lessons_lib.drawing.masks import mask_shapes
from lessons_lib.drawing.shapes import rectangle
from lessons_lib.language import N_, _
from lessons_lib.metrics.boxes import box_intersection, box_iou, box_union
from lessons_lib.metrics.related.masks import mask_boxes, mask_iou
from lessons_lib.scenes.silhouettes import WALKER, filled_box
from lessons_lib.widgets.handles import PaintCells
from lessons_lib.widgets.lessons.parts import PAINT, as_mask, painting_panel
from lessons_lib.widgets.view import View, Working
from lessons_lib.widgets.widget import State, Widget

ROWS, COLUMNS = WALKER.shape
_SIDE = 25
_GRID = (0, 0, COLUMNS * _SIDE, ROWS * _SIDE)


def mask_painter() -> Widget:
    """Paint a detection's mask over a simulated pedestrian. It starts as their filled box.

    >>> import lessons_lib as ll
    >>> values = ll.widgets.mask_painter().at().values
    >>> values["box IoU"], values["mask IoU"]
    ('1.000', '0.374')
    """
    true_box = mask_boxes([WALKER])
    brush = PaintCells("mask", N_("Your mask"), _GRID, COLUMNS, ROWS)

    def view(state: State) -> View:
        mask = as_mask(state["mask"], WALKER.shape)
        box, shapes = mask_boxes([mask]), mask_shapes(WALKER, mask, _SIDE)
        shapes.append(rectangle(true_box[0] * _SIDE, stroke="blue", width=3))
        if mask.any():
            shapes.append(rectangle(box[0] * _SIDE, stroke="amber", width=3, dash="dashed"))
        by_mask, by_box = mask_iou([mask], [WALKER]).item(), box_iou(box, true_box).item()
        shared, union = box_intersection(box, true_box).item(), box_union(box, true_box).item()
        pixels = f"{(mask & WALKER).sum()} / {(mask | WALKER).sum()}"
        working = [
            Working(N_("mask IoU"), pixels, by_mask),
            Working(N_("box IoU"), f"{shared:g} / {union:g}", by_box),
        ]
        description = _("A pedestrian made of squares, your mask as discs, and a box around each")
        panel = painting_panel(description, brush, shapes, (_("truth"), _("predicted")), _("Clear"))
        a, b = ("TP" if iou >= 0.5 else "FP" for iou in (by_mask, by_box))
        sentence = _("At an IoU threshold of 0.5: {mask} as a mask, {box} as a box.", mask=a, box=b)
        return View([panel], working, sentence if mask.any() else _("No mask."))

    state = {"mask": np.flatnonzero(filled_box(WALKER)).tolist()}
    return Widget("mask_painter", state, view, hint=PAINT)
