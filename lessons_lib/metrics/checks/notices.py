"""Things about the input that change what a metric means, said in words."""

import numpy as np

from lessons_lib.errors import option
from lessons_lib.metrics.checks.mixups import ENOUGH_IN_ARRAYS
from lessons_lib.metrics.checks.poor_fit import about_fit
from lessons_lib.metrics.data.ids import Id, some
from lessons_lib.metrics.engine.dataset import Dataset

HIGH_SCORE = 0.2  # scores that all lie above this look filtered, once there are enough of them
ENOUGH_SCORES = 20


def about_boxes(data: Dataset) -> list[str]:
    """The notices that bear on any count of hits and misses."""
    truth, detections, protocol = data.truth, data.detections, data.protocol
    kitti = not protocol.has_outcomes
    plain = ~truth.crowd & ~data.dont_care
    flat = truth.box_area == 0 if not protocol.inclusive_pixels else np.zeros(len(truth), bool)
    oversized = plain & (truth.area > 4 * truth.box_area + 16) & protocol.size_ranges
    counted_notices = [
        (
            ~data.within_cap,
            f"Detections left out by the cap of {protocol.max_detections} per image and class: "
            "{}. Lift it with --max-detections, or protocol.replace(max_detections=...) in Python.",
        ),
        (
            detections.inverted,
            "Inverted detections: {}. They overlap nothing, and count as false positives.",
        ),
        (flat & data.counted, "Truth boxes without area: {}. Nothing can match them."),
        (
            oversized,
            "Objects whose area field is far larger than their box: {}. The size ranges go by "
            "the field, so check its unit.",
        ),
        (
            plain & (truth.area <= 0) & ~flat & protocol.size_ranges,
            "Objects whose area field is 0 or less: {}. The size ranges go by the field, so fill "
            "it in or leave it out.",
        ),
        (
            truth.difficult & (protocol.difficult == "absorb-one"),
            "Difficult objects, a Pascal VOC flag: {}. Each is ignored, with one detection.",
        ),
        (
            truth.crowd & (protocol.crowds == "difficult"),
            "Crowds, a COCO flag: {}. They are treated as difficult objects.",
        ),
        (
            truth.crowd & (protocol.crowds == "region" and kitti),
            "Crowds, a COCO flag: {}. They are treated as DontCare regions for their class.",
        ),
        (
            (truth.crowd | truth.difficult)
            & data.counted
            & protocol.name.startswith("ultralytics"),
            "Crowds and difficult objects: {}. Ultralytics has no flags, so they count as ordinary "
            "objects. Its converters delete such boxes: if yours did, delete them here too.",
        ),
        (
            data.dont_care & (not kitti),
            "DontCare regions, a KITTI flag: {}. Detections of any class inside them are ignored.",
        ),
    ]
    notices = [*truth.notices, *detections.notices]
    notices += [text.format(f"{flags.sum():,}") for flags, text in counted_notices if flags.any()]
    notices += about_fit(truth, detections, ENOUGH_IN_ARRAYS)
    if not kitti and any(name.casefold() == "dontcare" for name in truth.left_out):
        notices.append(
            "select left out the DontCare regions, so detections inside them count as false "
            "positives. Add 'DontCare' to its labels."
        )
    if data.unnamed_images:
        notices.append(about_unnamed_images(data.unnamed_images))
    return list(dict.fromkeys(notices))


def about_unnamed_images(images: list[Id]) -> str:
    """The notice for detections on images that the truth does not name."""
    return (
        f"Some detections are on images that the truth does not name: {some(images)}. Those count "
        "as images without objects."
    )


def about_ranking(data: Dataset) -> list[str]:
    """The notices that bear on AP: those of `about_boxes`, and those on classes and scores.

    >>> import lessons_lib as ll
    >>> truth, detections = ll.pedestrian_scene()
    >>> about_ranking(Dataset(truth, detections.replace(scores=[1] * 8), ll.COCO))
    ['All scores are equal, so the order of the input decides the ranking, and with it AP.']
    """
    notices, scores = about_boxes(data), data.detections.scores
    no_truth = np.flatnonzero((data.n_truth == 0) & (np.diff(data.class_starts) > 0))
    if not data.n_truth.any():
        notices.append("The truth has no objects that count, so every metric is undefined.")
    elif len(no_truth):
        names = some([data.class_names[i] for i in no_truth])
        notices.append(
            f"Predicted classes without truth: {names}. They have no AP, so their false positives "
            "cost nothing."
        )
    if data.truth.normalised and data.protocol.size_ranges:
        notices.append(
            "The boxes are fractions of the image, so the metrics by size are undefined. Give the "
            f"images or their size ({option('image_size', 'WxH')}), or the boxes in pixels."
        )
    low, high = (scores.min(), scores.max()) if len(scores) else (0, 0)
    if data.protocol.precision_recall and (low < 0 or high > 1):
        notices.append(
            f"The scores run from {low:.3g} to {high:.3g}, but precision and recall are read only "
            "at scores from 0 to 1. Rescale the scores before you trust those two."
        )
    if len(scores) > 1 and low == high:
        notices.append(
            "All scores are equal, so the order of the input decides the ranking, and with it AP."
        )
    elif len(scores) >= ENOUGH_SCORES and low >= HIGH_SCORE and high <= 1:
        notices.append(
            f"The lowest score is {low:.3g}, so the detections look filtered by score. AP needs "
            "the low scores too: export down to about 0.001."
        )
    return notices


def about_subset(whole: Dataset, part: Dataset, evaluated: list[str]) -> list[str]:
    """A notice if some `evaluated` classes have objects in the whole set, but none in this part."""
    had, has = ({*np.array(d.class_names, object)[d.n_truth > 0]} for d in (whole, part))
    if not (gone := sorted((had - has).intersection(evaluated))):
        return []
    return [
        f"Classes with no objects in these images: {some(gone)}. They leave the mean, so compare "
        "this with the whole set class by class, not by mAP."
    ]
