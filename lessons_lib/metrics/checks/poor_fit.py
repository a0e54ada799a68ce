"""Notices for detections that fit badly, where the evidence is too weak to call it a mix-up."""

import numpy as np

from lessons_lib.metrics.checks.drift import scale_and_shift
from lessons_lib.metrics.checks.layouts import different_units
from lessons_lib.metrics.checks.sample import Sample, far_better
from lessons_lib.metrics.data import Detections, Truth

COSTLY = 0.04  # a steady error is worth a notice if it lowers the mean IoU by this much


def about_fit(truth: Truth, detections: Detections, min_objects: int) -> list[str]:
    """What to check, if the boxes are steadily off, or few of them fit."""
    if truth.solids is not None or min(len(truth), len(detections)) < min_objects:
        return []
    if len(sample := Sample(truth, detections)) < min_objects:
        return []
    return _steady_error(sample) or _few_found(sample)


def _steady_error(sample: Sample) -> list[str]:
    scale, shift = scale_and_shift(sample)
    fixed = sample.detection_boxes * scale + shift
    before, after = sample.best_ious(), sample.best_ious(detections=fixed)
    if after.mean() < before.mean() + COSTLY or not far_better(after, before):
        return []
    luck = Sample(sample.truth, sample.detections, wrong_images=True).best_ious(detections=fixed)
    if not far_better(after, luck) and not np.array_equal(after, luck):  # equal: one image
        return []
    digits = 3 if sample.truth.normalised else 0
    x, y = (f"{scale[i]:.2f} {axis} {shift[i]:+.{digits}f}" for i, axis in enumerate("xy"))
    return [
        f"The detections are steadily off: moving (x, y) to ({x}, {y}) lifts the mean IoU of "
        f"{len(sample)} objects tried from {before.mean():.2f} to {after.mean():.2f}. Check that "
        "any resizing and letterbox padding was undone."
    ]


def _few_found(sample: Sample) -> list[str]:
    best = sample.best_ious()
    near, found = int((best >= 0.3).sum()), int((best >= 0.5).sum())
    if near > len(sample) / 4 and found > len(sample) / 20:
        return []
    units = different_units(sample.truth_boxes, sample.detection_boxes)
    return [
        f"Only {found} of {len(sample)} objects tried have a well-scored detection at IoU 0.5. "
        "Unless the detector is that poor, check that both sides mean the same images, units and "
        "box format." + (f" {units[0]}." if units else "")
    ]
