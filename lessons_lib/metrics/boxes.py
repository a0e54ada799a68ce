"""Upright boxes: their formats, areas and overlaps."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.errors import InputError, check_known
from lessons_lib.metrics.arrays import Floats, as_floats

Columns = Any  # boxes as four arrays: x1, y1, x2 and y2

FORMATS = ("xyxy", "xywh", "cxcywh")
BLOCK = 48_000  # this many pairs at a time stay in the processor's cache
TINY = np.finfo(np.float64).tiny


def convert_boxes(boxes: ArrayLike, source: str, target: str) -> Floats:
    """Boxes rewritten from one format to another, as an (N, 4) array.

    "xyxy" is two corners, "xywh" the top-left corner and the size, "cxcywh" the centre and size.

    >>> import lessons_lib as ll
    >>> ll.convert_boxes([[2, 1, 4, 6]], "xywh", "xyxy")
    array([[2., 1., 6., 7.]])
    """
    check_known("box format", FORMATS, source, target)
    result = as_floats(boxes, "boxes", width=4)
    if source == target:
        return result
    first, second = result[:, :2], result[:, 2:]
    if source == "xyxy":
        second -= first
    elif source == "cxcywh":
        first -= second / 2
    # Now `first` is the top-left corner and `second` the size.
    if target == "xyxy":
        second += first
    elif target == "cxcywh":
        first += second / 2
    return result


def as_corners(boxes: ArrayLike, what: str = "boxes") -> Floats:
    """Corner boxes as a checked (N, 4) array: finite, and none inverted."""
    corners = as_floats(boxes, what, width=4)
    inverted = is_inverted(corners)
    if inverted.any():
        row = int(inverted.argmax())
        rule = "Corners are (x1, y1, x2, y2), with x1 <= x2 and y1 <= y2."
        raise InputError.in_row(row, what, f"is inverted: {corners[row].tolist()}. {rule}")
    return corners


def is_inverted(corners: Floats) -> np.ndarray:
    """Which boxes end before they begin.

    >>> is_inverted(np.array([[2, 1, 4, 3], [4, 2, 9, 1]]))
    array([False,  True])
    """
    x1, y1, x2, y2 = corners.T
    return (x2 < x1) | (y2 < y1)


def look_like_fractions(boxes: Floats) -> bool:
    """Whether these boxes seem to be normalised: none goes far past 1, and not all are whole.

    >>> look_like_fractions(np.array([[0.1, 0.2, 0.5, 1.02]]))
    True
    """
    some = abs(boxes[:: len(boxes) // 1000 + 1])
    return bool(len(some) and (some <= 2).mean() > 0.99 and some.mean() < 1 and (some % 1).any())


def side(low: Floats, high: Floats, inclusive: bool = False) -> Floats:
    """The length from low to high, never below 0. Inclusive pixels count both ends.

    >>> side(np.array([2.0, 5.0]), np.array([4.0, 1.0]))
    array([2., 0.])
    """
    length = high - low
    if inclusive:
        length += 1
    return length.clip(0, np.inf, out=length)


def areas_of(boxes: Columns, inclusive: bool = False) -> Floats:
    """Width times height."""
    x1, y1, x2, y2 = boxes
    return side(x1, x2, inclusive) * side(y1, y2, inclusive)


def intersections_of(a: Columns, b: Columns, inclusive: bool = False) -> Floats:
    """The area that two boxes share: from the later start to the earlier end, across and down."""
    area = side(np.maximum(a[0], b[0]), np.minimum(a[2], b[2]), inclusive)
    area *= side(np.maximum(a[1], b[1]), np.minimum(a[3], b[3]), inclusive)
    return area


def iou_of(intersection: Floats, area_a: Floats, area_b: Floats) -> Floats:
    """IoU where the areas are known already, as they are for rotated boxes and in the engine."""
    union = area_a + np.maximum(area_b, TINY)
    union -= intersection
    return np.divide(intersection, union, out=union)


def box_area(boxes: ArrayLike, *, inclusive: bool = False) -> Floats:
    """The area of each corner box: (N, 4) gives (N,).

    With `inclusive`, corners are pixel indices and both ends count, so each side is 1 longer.

    >>> import lessons_lib as ll
    >>> ll.box_area([[2, 1, 4, 3], [2, 2, 2, 2]])
    array([4., 0.])
    """
    return areas_of(as_corners(boxes).T, inclusive)


def box_intersection(a: ArrayLike, b: ArrayLike, *, inclusive: bool = False) -> Floats:
    """The area that each box of `a` shares with each of `b`: (N, 4) and (M, 4) give (N, M).

    >>> import lessons_lib as ll
    >>> ll.box_intersection([[2, 1, 4, 3]], [[3, 2, 5, 4], [8, 8, 9, 9]])
    array([[1., 0.]])
    """
    return intersections_of(as_corners(a, "a").T[:, :, None], as_corners(b, "b").T, inclusive)


def box_union(a: ArrayLike, b: ArrayLike, *, inclusive: bool = False) -> Floats:
    """The area that each box of `a` covers together with each of `b`, as an (N, M) array.

    >>> import lessons_lib as ll
    >>> ll.box_union([[2, 1, 4, 3]], [[3, 2, 5, 4], [8, 8, 9, 9]])
    array([[7., 5.]])
    """
    intersection = box_intersection(a, b, inclusive=inclusive)
    area_a, area_b = box_area(a, inclusive=inclusive), box_area(b, inclusive=inclusive)
    return area_a[:, None] + area_b - intersection


def box_iou(a: ArrayLike, b: ArrayLike, *, inclusive: bool = False) -> Floats:
    """Intersection over union of each box of `a` with each of `b`, as an (N, M) array.

    Boxes are corners (x1, y1, x2, y2). A box without area has IoU 0 with everything, and an
    inverted or non-finite one raises ValueError. `inclusive` is Pascal VOC's "+1".

    >>> import lessons_lib as ll
    >>> ll.box_iou([[2, 1, 4, 3]], [[3, 2, 5, 4], [2, 1, 5, 7]]).round(3)
    array([[0.143, 0.222]])
    """
    a, b = as_corners(a, "a"), as_corners(b, "b")
    ious = np.empty((len(a), len(b)))
    step = BLOCK // max(len(b), 1) + 1
    for start in range(0, len(a), step):  # a few rows at a time, which is quicker
        rows = slice(start, start + step)
        down, across = a[rows].T[:, :, None], b.T  # each corner as a column, and as a row
        intersection = intersections_of(down, across, inclusive)  # shared width × shared height
        union = areas_of(down, inclusive) + areas_of(across, inclusive)
        union -= intersection  # the shared part was counted twice
        ious[rows] = intersection / union.clip(TINY, np.inf, out=union)  # TINY > 0: no 0 / 0
    return ious
