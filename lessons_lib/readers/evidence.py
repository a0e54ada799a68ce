"""Choosing between two readings of the files, by how well each fits the truth."""

from dataclasses import replace
from itertools import product

import numpy as np

from lessons_lib.metrics.arrays import Floats
from lessons_lib.metrics.boxes import convert_boxes, look_like_fractions
from lessons_lib.metrics.checks.mixups import unless_as_declared
from lessons_lib.metrics.checks.sample import MOST_OBJECTS, Sample, far_better, spread
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.data.ids import Coded, Id, find, is_number, loosely
from lessons_lib.readers.images import image_stem
from lessons_lib.readers.parsed import Parsed, Sizes, error_at
from lessons_lib.readers.shapes import polygon_or_pose


def sample_of(truth: Parsed, found: Parsed, sizes: Sizes) -> Sample:
    """The same objects for every reading of the detections, with the detections near them."""
    scores = np.zeros(len(found.boxes)) if found.scores is None else _finite(found.scores)
    with truth.naming_the_line():
        real = Truth(_corners(truth, sizes), truth.labels, truth.image_ids)
    with found.naming_the_line():
        detections = Detections(_corners(found, sizes), scores, found.labels, found.image_ids)
    return Sample(real, detections, rows=spread(np.arange(len(real)), MOST_OBJECTS))


def fit(truth: Parsed, found: Parsed, sizes: Sizes, images: list[Id] | None = None) -> Floats:
    """The best IoU of some objects. `images` are other names for `found.image_ids.values`."""
    if images is not None:
        found = replace(found, image_ids=Coded(images, found.image_ids.index))
    return sample_of(truth, found, sizes).best_ious()


def _corners(side: Parsed, sizes: Sizes) -> Floats:
    """Corners in pixels. A box that makes no sense in this reading is left without area."""
    boxes, (images, index) = _finite(side.boxes), side.image_ids
    if side.normalised or look_like_fractions(boxes):
        boxes *= np.reshape([sizes.get(image, (1, 1)) * 2 for image in images], (-1, 4))[index]
    corners = convert_boxes(boxes, side.box_format, "xyxy")
    return np.maximum(corners, np.tile(corners[:, :2], 2))


def _finite(numbers: Floats) -> Floats:
    return np.where(abs(numbers) < 1e15, numbers, 0)


def settle_shapes(truth: Parsed, found: Parsed, sizes: Sizes) -> tuple[Parsed, Parsed]:
    """Lines that may be polygons or poses, read in the way that fits the other side far better."""
    if not (truth.as_poses or found.as_poses):
        return truth, found
    by_stem = {loosely(image_stem(truth.file_of(image))): image for image in truth.images}
    images = [by_stem.get(loosely(image_stem(found.file_of(i))), i) for i in found.image_ids.values]
    pairs = list(product(*(filter(None, [side, side.as_poses]) for side in (truth, found))))
    fits = [fit(a, b, sizes, images) for a, b in pairs]
    means = [(ious * (ious >= 0.5)).sum() / max(len(ious), 1) for ious in fits]
    close = [pair for pair, mean in zip(pairs, means) if mean > max(means) - 0.1]
    settled = []
    for role, side, (best, *others) in zip(("truth", "detections"), (truth, found), zip(*close)):
        if any(reading is not best for reading in others):
            raise error_at(side.path, polygon_or_pose(role))
        settled.append(
            replace(side, boxes=best.boxes, scores=best.scores, layout=best.layout, as_poses=None)
        )
    return settled[0], settled[1]


def check_frame_numbers(truth: Parsed, found: Parsed, sizes: Sizes) -> None:
    """Refuse frames that one side counts from 0 and the other from 1, as MOT's files do."""
    images = found.image_ids.values
    if truth.lists_all_images or not all(map(is_number, images)):
        return
    unknown = (find(images, among=truth.images) < 0).sum()
    for step in (1, -1) if unknown else ():
        shifted: list[Id] = [int(image) + step for image in images]
        fewer_unknown = (find(shifted, among=truth.images) < 0).sum() < unknown
        if fewer_unknown and far_better(*(fit(truth, found, sizes, i) for i in (shifted, None))):
            raise error_at(
                found.path,
                "the two sides seem to count their images from different numbers. Add "
                f"{step} to the image numbers here. {unless_as_declared()}",
            )


def settle_score(truth: Parsed, found: Parsed, sizes: Sizes) -> Parsed:
    """Some programs write a YOLO line's score after its class. Only the truth can show that."""
    if not found.score_may_be_second or found.scores is None:
        return found
    ious = fit(truth, found, sizes)
    if 2 * (ious >= 0.75).sum() > len(ious):
        return found
    boxes, scores = np.column_stack([found.boxes[:, 1:], found.scores]), found.boxes[:, 0]
    for box_format, words in [("cxcywh", "cx cy w h"), ("xyxy", "corners")]:
        layout = f"YOLO, the score and then {words}"
        other = replace(found, boxes=boxes, scores=scores, box_format=box_format, layout=layout)
        if far_better(other_ious := fit(truth, other, sizes), ious):
            found, ious = other, other_ious
    return found
