"""Anchors over a simulated street."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lessons_lib.drawing.grids import anchor_outlines, cell_lines
from lessons_lib.drawing.shapes import ellipse
from lessons_lib.metrics.arrays import checked_number
from lessons_lib.metrics.boxes import as_corners, convert_boxes
from lessons_lib.metrics.data import Truth
from lessons_lib.plots.shapes import draw_shapes
from lessons_lib.scenes.scenery import HEIGHT, WIDTH, street_shapes


def anchors(truth: Truth, boxes: ArrayLike, stride: float, *, ax: Axes | None = None) -> Axes:
    """The first street of `truth` under a grid of cells, with some anchors and their centres.

    >>> import lessons_lib as ll
    >>> truth, _ = ll.pedestrian_scene()
    >>> few, more = (ll.plots.anchors(truth, [[0, 0, 32, 32]] * n, stride=32) for n in (1, 2))
    >>> len(more.patches) - len(few.patches)
    2
    """
    stride = checked_number("stride", stride, 1.0)
    corners, size = as_corners(boxes), (WIDTH, HEIGHT)
    centres = convert_boxes(corners, "xyxy", "cxcywh")[:, :2]
    dots = [ellipse(np.r_[centre - 3, centre + 3], fill="green") for centre in centres]
    shapes = street_shapes(truth) + cell_lines(size, stride) + anchor_outlines(corners, 1.5)
    return draw_shapes(shapes + dots, size, ax)
