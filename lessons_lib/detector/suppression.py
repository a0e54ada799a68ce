"""Non-maximum suppression: of several boxes on one object, keep the one with the highest score."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.errors import InputError
from lessons_lib.metrics.arrays import Floats, Ints, as_floats, checked_number
from lessons_lib.metrics.boxes import areas_of, as_corners, intersections_of, iou_of
from lessons_lib.metrics.data import Detections
from lessons_lib.metrics.data.ids import encode
from lessons_lib.metrics.engine.neighbours import Neighbours, centres, search_radius
from lessons_lib.metrics.engine.sorting import sort_order


def nms(
    boxes: ArrayLike, scores: ArrayLike, iou_threshold: float = 0.5, labels: Any = None
) -> Ints:
    """The rows of one image's corner boxes that survive suppression, by falling score.

    The best-scored box is kept, and removes each box whose IoU with it is above `iou_threshold`;
    then the best one left does the same. Equal scores go in the order given. With `labels`, a box
    removes only boxes of its own class.

    >>> import lessons_lib as ll
    >>> boxes = [[0, 0, 10, 10], [1, 0, 11, 10], [30, 0, 40, 10]]
    >>> ll.nms(boxes, [0.6, 0.9, 0.7])
    array([1, 2])
    >>> ll.nms(boxes, [0.6, 0.9, 0.7], labels=["cyclist", "pedestrian", "pedestrian"])
    array([1, 2, 0])
    """
    corners, scores = as_corners(boxes), as_floats(scores, "scores")
    if len(scores) != len(corners):
        raise InputError(
            f"There are {len(corners)} boxes but {len(scores)} scores. Give one for each box."
        )
    threshold = checked_threshold(iou_threshold)
    _, classes = encode(0 if labels is None else labels, len(corners), "labels")
    return _survivors(corners, scores, classes, threshold)


def suppress(detections: Detections, iou_threshold: float = 0.5) -> Detections:
    """The detections that survive `nms` within each image and class, in their original order.

    >>> import lessons_lib as ll
    >>> ll.suppress(ll.Detections([[0, 0, 4, 4]] * 3, [0.9, 0.8, 0.7], "car", image_ids=[1, 1, 2]))
    Detections(2 boxes, 1 class, 2 images)
    """
    if detections.solids is not None:
        raise InputError(f"Suppression takes upright boxes, not {detections.box_format!r} ones.")
    groups = detections.image_index * len(detections.classes) + detections.class_index
    boxes = np.where(detections.inverted[:, None], 0.0, detections.boxes)  # these overlap nothing
    kept = _survivors(boxes, detections.scores, groups, checked_threshold(iou_threshold))
    return detections.select(np.sort(kept))


def checked_threshold(iou_threshold: float) -> float:
    """One IoU threshold from 0 to 1. Inside a detector, unlike in evaluation, 0 is allowed."""
    return checked_number("iou_threshold", iou_threshold, 0.0, 1.0)


def _survivors(corners: Floats, scores: Floats, groups: Ints, threshold: float) -> Ints:
    """The rows that are kept, by falling score. Each box is compared with its neighbours only."""
    ranked = sort_order(-scores)
    if not len(ranked):
        return ranked
    boxes, groups = corners.T.take(ranked, axis=1), groups[ranked]
    areas, sides, middle = areas_of(boxes), boxes[2:] - boxes[:2], centres(boxes)
    touching = (sides + sides.max(axis=1, keepdims=True)) / 2
    radius = np.minimum(search_radius(sides, threshold), touching) if threshold else touching
    near = Neighbours(middle, radius, groups, middle, groups)
    removed = np.zeros(len(ranked), bool)
    for block in near.blocks():  # the best-scored boxes come first
        if removed[block].all():
            continue
        best, other = near.pairs(block[~removed[block]])
        lower = np.flatnonzero((other > best) & ~removed[other])
        best, other = best[lower], other[lower]
        shared = intersections_of(boxes.take(best, axis=1), boxes.take(other, axis=1))
        close = np.flatnonzero(iou_of(shared, areas[best], areas[other]) > threshold)
        gone: set[int] = set()
        for winner, loser in zip(best[close].tolist(), other[close].tolist()):
            if winner not in gone:  # a box that was removed removes nothing
                gone.add(loser)
        removed[list(gone)] = True
    return ranked[~removed]
