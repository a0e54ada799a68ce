"""Box mix-ups: other ways to read the same numbers, and whether one of them fits far better."""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

import numpy as np

from lessons_lib.errors import option, worded
from lessons_lib.metrics.arrays import Floats, Ints
from lessons_lib.metrics.boxes import FORMATS, convert_boxes, is_inverted, look_like_fractions
from lessons_lib.metrics.checks.drift import scale_to_truth, without_edge_error
from lessons_lib.metrics.checks.sample import Sample, far_better

IN_WORDS = {
    "xyxy": "corners (x1, y1, x2, y2)",
    "xywh": "a corner and a size (x, y, w, h)",
    "cxcywh": "a centre and a size (cx, cy, w, h)",
}
TIGHT = 0.75  # an IoU that luck seldom gives
ENOUGH_TO_FIT = 6  # a scale fitted to fewer objects than this fits anything


class Reading(NamedTuple):
    """A sample's boxes with one mistake undone, and what to say if they then fit."""

    truth: Floats
    detections: Floats
    cause: str
    fix: str
    rarity: int = 0  # of two readings that both fit, the more common mistake is named


def box_mixup(sample: Sample, min_objects: int) -> str | None:
    """What is wrong with the boxes and how to fix it, if another reading fits far better."""
    given = sample.best_ious()
    if (given >= TIGHT).mean() > 0.8:  # nothing could fit far better
        return None
    readings = [*_other_formats(sample), *_other_scales(sample)]
    tried = [(each, sample.best_ious(each.truth, each.detections)) for each in readings]
    for reading, ious in sorted(tried, key=lambda pair: (pair[0].rarity, -pair[1].sum())):
        better = int(((ious >= 0.5) & (ious > given + 0.1)).sum())
        proven = better >= max(min_objects, len(sample) / 4) and far_better(ious, given)
        if proven and _beats_luck(sample, reading, ious) and not _is_steady_error(sample, reading):
            evidence = f"{better} of {len(sample)} objects tried fit better"
            return f"{reading.cause}: with that undone, {evidence}. {reading.fix}"
    return None


def _beats_luck(sample: Sample, reading: Reading, ious: Floats) -> bool:
    """Whether most objects get a tight detection of their own, or fit their own image's best.

    An untrained detector draws much the same boxes on every image, so it fails this test.
    """
    _, tight = sample.closest(sample.ious(reading.truth, reading.detections), TIGHT)
    if len(np.unique(tight)) >= max(len(sample) / 2, 4 * (sample.best_ious() >= TIGHT).sum()):
        return True
    wrong_images = Sample(sample.truth, sample.detections, wrong_images=True)
    return far_better(ious, wrong_images.best_ious(reading.truth, reading.detections))


def _is_steady_error(sample: Sample, reading: Reading) -> bool:
    """Whether a detector that always aims off, and so is merely bad, explains the boxes as well."""
    ious = sample.ious(reading.truth, reading.detections)
    to_beat = sample.best_ious(reading.truth, reading.detections).mean() + 0.02 + 0.3 / len(sample)
    fixed = (without_edge_error(sample, ious, by_size) for by_size in (False, True))
    return any(sample.best_ious(detections=boxes).mean() >= to_beat for boxes in fixed)


def _other_formats(sample: Sample) -> Iterator[Reading]:
    """One side in another box format, or with x and y swapped."""
    a, b = sample.truth_boxes, sample.detection_boxes
    sides = [("detections", sample.detections, b), ("truth boxes", sample.truth, a)]
    how = worded("by a CSV's column names", "with box_format=, or by a CSV's column names")
    for name, side, boxes in sides:
        for taken, meant in permutations(FORMATS, 2):
            numbers = convert_boxes(boxes, "xyxy", taken)
            fixed = convert_boxes(numbers, meant, "xyxy")
            # Only corners always have their last two numbers above their first two.
            like_corners = not is_inverted(numbers).any()
            declared = taken == side.box_format
            yield Reading(
                a if boxes is b else fixed,
                fixed if boxes is b else b,
                f"The {name} were read as {IN_WORDS[taken]}, but look like {IN_WORDS[meant]}",
                f"Write them as {taken}, or declare them as {meant} ({how})."
                if declared
                else f"Where they are converted, convert from {meant}, not from {taken}.",
                rarity=4 * (taken == "xyxy" and like_corners) + 2 * (not declared) + (boxes is a),
            )
    cause = "One side seems to have x and y swapped, as in TensorFlow's (y1, x1, y2, x2)"
    yield Reading(a, b[:, [1, 0, 3, 2]], cause, "Put x first.")


def _other_scales(sample: Sample) -> Iterator[Reading]:
    """One side as fractions of the image, or detections in pixels of a resized image."""
    if len(sample) < ENOUGH_TO_FIT:
        return
    a, b = sample.truth_boxes, sample.detection_boxes
    known = sample.truth.image_sizes
    images = [sample.truth.images[i] for i in sample.detection_image.tolist()]
    sizes = np.tile([known.get(image, (0, 0)) for image in images], 2)
    scale = scale_to_truth(sample, a, b)
    if units := different_units(a, b):
        yield Reading(a, b * scale, *units, rarity=-1)
        yield Reading(a, b * sizes, *units, rarity=-1)
        if len(sample) >= 2 * ENOUGH_TO_FIT:  # the images' sizes may differ, and be unknown
            stretched = _stretched(a, sample.truth_image), _stretched(b, sample.detection_image)
            yield Reading(*stretched, *units, rarity=-1)
        return
    fix = (
        f"Give both sides in the original image's pixels. Check any {option('image_size', 'WxH')}."
    )
    if abs(scale - 1).max() > 0.1:
        cause = f"The two sides seem to be on different scales, by {_x_by_y(scale, 2)}"
        yield Reading(a, b * scale, cause, fix)
    if sizes.min() > 0 and np.ptp(sizes, axis=0).any():
        scale = scale_to_truth(sample, a, b * sizes)
        cause = f"The detections seem to be on images resized to about {_x_by_y(1 / scale, 0)}"
        yield Reading(a, b * sizes * scale, cause, fix)


def different_units(truth: Floats, detections: Floats) -> tuple[str, str] | None:
    """The cause and the fix, if one side looks like fractions and the other like pixels."""
    sides = [("detections", detections), ("truth boxes", truth)]
    for (name, boxes), (other_name, others) in permutations(sides):
        if look_like_fractions(boxes) and (others[:, 2:] > 8).mean() > 0.5:
            return (
                f"The {name} look normalised (fractions of the image, from 0 to 1), but the "
                f"{other_name} are in pixels",
                f"Multiply the {name} by each image's width and height.",
            )
    return None


def _stretched(boxes: Floats, image: Ints) -> Floats:
    """The boxes as fractions of how far right and down the boxes of their image reach."""
    reach = np.full((image.max() + 1, 2), 1e-12)
    np.maximum.at(reach, image, boxes[:, 2:])
    return boxes / np.tile(reach[image], 2)


def _x_by_y(values: Floats, digits: int) -> str:
    return f"{values[0]:.{digits}f} × {values[1]:.{digits}f}"
