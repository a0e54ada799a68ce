"""A mask to paint over a pedestrian, judged once by its pixels and once by its box."""

import numpy as np

from lessons_lib.drawing.masks import detected_pixels, mask_key, true_pixels
from lessons_lib.drawing.shapes import rectangle, text
from lessons_lib.metrics.boxes import box_intersection, box_iou, box_union
from lessons_lib.metrics.related.masks import mask_boxes, mask_iou
from lessons_lib.scenes.silhouettes import WALKER, filled_box
from lessons_lib.tables import number
from lessons_lib.widgets.handles import Click, PaintCells
from lessons_lib.widgets.view import Panel, View, Working
from lessons_lib.widgets.widget import State, Widget

ROWS, COLUMNS = WALKER.shape
_SIDE = 25
_GRID = (0, 0, COLUMNS * _SIDE, ROWS * _SIDE)
_CLEAR = (_GRID[2] - 90, _GRID[3] + 6, _GRID[2] - 1, _GRID[3] + 52)
_SIZE = (_GRID[2], _CLEAR[3] + 2)


def mask_painter() -> Widget:
    """Paint a detection's mask over a simulated pedestrian. It starts as their filled box.

    >>> import lessons_lib as ll
    >>> values = ll.widgets.mask_painter().at().values
    >>> values["box IoU"], values["mask IoU"]
    ('1.000', '0.374')
    """
    true_box, middle = mask_boxes([WALKER]), np.reshape(_CLEAR, (2, 2)).mean(axis=0)
    background = [
        *true_pixels(WALKER, _SIDE),
        *mask_key(middle[1] - 10),
        rectangle(true_box[0] * _SIDE, stroke="blue", width=3),
        rectangle(_CLEAR, fill="panel", stroke="muted"),
        text(middle, "Clear", size=14, anchor="middle"),
    ]
    handles: list[PaintCells | Click] = [
        PaintCells("mask", "Your mask", _GRID, COLUMNS, ROWS),
        Click({"mask": []}, "Clear", _CLEAR),
    ]

    def view(state: State) -> View:
        mask = np.isin(np.arange(WALKER.size), state["mask"]).reshape(WALKER.shape)
        box, shapes = mask_boxes([mask]), detected_pixels(mask, _SIDE)
        if mask.any():
            shapes.append(rectangle(box[0] * _SIDE, stroke="amber", width=3, dash="dashed"))
        by_mask, by_box = mask_iou([mask], [WALKER]).item(), box_iou(box, true_box).item()
        shared, union = box_intersection(box, true_box).item(), box_union(box, true_box).item()
        pixels = f"{(mask & WALKER).sum()} / {(mask | WALKER).sum()}"
        working = [
            Working("mask IoU", pixels, number(by_mask)),
            Working("box IoU", f"{shared:g} / {union:g}", number(by_box)),
        ]
        description = "A pedestrian made of squares, your mask as discs, and a box around each"
        panel = Panel(description, _SIZE, shapes, handles, background)
        return View([panel], working, _sentence(by_mask, by_box) if mask.any() else "No mask yet.")

    return Widget(
        "mask_painter",
        {"mask": np.flatnonzero(filled_box(WALKER)).tolist()},
        view,
        hint="Click or drag over pixels to paint them. Start on a painted one to rub out.",
    )


def _sentence(by_mask: float, by_box: float) -> str:
    mask, box = ("a hit" if iou >= 0.5 else "a false positive" for iou in (by_mask, by_box))
    return f"At an IoU threshold of 0.5, this is {mask} as a mask, and {box} as a box."
