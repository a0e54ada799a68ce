"""Things about the input that change what a metric means, said in words."""

from collections import Counter

import numpy as np

from lessons_lib.errors import choose_classes, option, worded
from lessons_lib.metrics.arrays import Flags, Ints
from lessons_lib.metrics.checks.mixups import ENOUGH_IN_ARRAYS
from lessons_lib.metrics.checks.poor_fit import about_fit
from lessons_lib.metrics.checks.sample import MOST_OBJECTS, Sample, spread
from lessons_lib.metrics.data.ids import Id, some
from lessons_lib.metrics.engine.dataset import Dataset
from lessons_lib.metrics.engine.kitti import NEIGHBOURS

HIGH_SCORE = 0.2  # scores that all lie above this look filtered, once there are enough of them
ENOUGH_SCORES = 20
FEWEST = 4  # images or objects that make a pattern


def images_without_detections(data: Dataset) -> tuple[Id, ...]:
    """The images that have objects, and no detection at any score."""
    detected = np.bincount(data.detection_image, minlength=len(data.images)) > 0
    return tuple(data.images[i] for i in images_with_objects(data) if not detected[i])


def images_with_objects(data: Dataset) -> list[int]:
    """Where the images with objects that count stand in `data.images`."""
    return np.flatnonzero(np.bincount(data.truth_image[data.counted])).tolist()


def about_coverage(data: Dataset) -> str:
    """How many images with objects have no detection, in a line."""
    without, of = len(images_without_detections(data)), len(images_with_objects(data))
    return f"Images with objects and no detection: {without:,} of {of:,}."


def about_boxes(data: Dataset) -> list[str]:
    """The notices that bear on any count of hits and misses."""
    truth, detections, protocol = data.truth, data.detections, data.protocol
    kitti = not protocol.has_outcomes
    plain = ~truth.crowd & ~data.dont_care
    flat = truth.box_area == 0 if not protocol.inclusive_pixels else np.zeros(len(truth), bool)
    unscored = kitti & ~np.isin(data.truth_class, data.find_classes([*NEIGHBOURS]))
    oversized = plain & (truth.area > 4 * truth.box_area + 16) & protocol.size_ranges
    uncapped = "ll.COCO" if protocol.name == "coco" else worded("", "protocol", "PROTOCOL")
    uncapped += ".replace(max_detections=None)"
    lift = worded("--max-detections none", f"protocol={uncapped}", f"PROTOCOL = {uncapped}")
    counted_notices = [
        (
            ~data.within_cap,
            f"Detections left out by the cap of {protocol.max_detections} per image and class: "
            f"{{}}. Lift it with {lift}.",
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
            truth.difficult & (protocol.difficult == "absorb-one") & ~unscored,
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
    missed, of = images_without_detections(data), len(images_with_objects(data))
    if len(detections) and len(missed) >= max(FEWEST, of / 10):
        notices.append(
            f"{len(missed):,} of the {of:,} images with objects have no detection, so their "
            f"objects count as missed. Check that the detector was run on {some(missed)}, and "
            "that its output was saved whole, with the low scores."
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
    evaluated = [data.protocol.has_outcomes or n.casefold() in NEIGHBOURS for n in data.class_names]
    in_mean = (data.n_truth > 0) & np.array(evaluated, bool)
    notices += [*_about_undetected_classes(data, in_mean), *_about_covered_classes(data, in_mean)]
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


def _about_undetected_classes(data: Dataset, in_mean: Flags) -> list[str]:
    kitti, names = not data.protocol.has_outcomes, np.array(data.class_names, object)
    detected = np.diff(data.class_starts) > 0
    if not len(data.detections) or detected[in_mean].all():
        return []
    return [
        f"There are no detections of {some(list(names[in_mean & ~detected]))}, so each has AP 0 in "
        "the mean. If the detector is not meant to find them, keep the others with "
        f"{choose_classes(list(names[in_mean & detected]), kitti)}."
    ]


def _about_covered_classes(data: Dataset, in_mean: Flags) -> list[str]:
    """Look at a few objects of every class, and then at more of those that another class covers."""
    if len(data.class_names) < 2 or data.truth.solids is not None:
        return []
    suspects = _covered(data, np.flatnonzero(in_mean & (data.n_truth >= FEWEST)), at_least=5)
    facts = [
        f"{data.class_names[said]!r} on {n} of {tried} objects of {data.class_names[real]!r}"
        for real, (said, n, tried) in _covered(data, np.array([*suspects], int), 20).items()
        if n >= FEWEST
    ]
    more = f", and likewise for {len(facts) - 4} more classes" * (len(facts) > 4)
    return [
        f"Among the objects tried, the best-scored detection says {'; '.join(facts[:4])}{more}. "
        "If that is no fault of the detector, make both sides name and number their classes alike."
    ] * bool(facts)


def _covered(data: Dataset, classes: Ints, at_least: int) -> dict[int, tuple[int, int, int]]:
    """For those classes that one other class mostly covers: which, how often, and out of what."""
    if not len(classes):
        return {}
    each = max(at_least, MOST_OBJECTS // len(classes))
    rows = np.flatnonzero(data.counted & np.isin(data.truth_class, classes))
    of = data.truth_class[rows]
    sample = Sample(
        data.truth,
        data.detections,
        rows=np.concatenate([spread(rows[of == i], each) for i in classes]),
    )
    found, by = sample.hits(sample.ious(), 0.5)
    real, said = data.truth_class[sample.truth_rows], data.detection_class[sample.detection_rows]
    tried, pairs = (
        data.per_class(real).tolist(),
        Counter(zip(real[found].tolist(), said[by].tolist())),
    )
    return {a: (b, n, tried[a]) for (a, b), n in pairs.items() if a != b and 2 * n > tried[a]}


def about_subset(whole: Dataset, part: Dataset, evaluated: list[str]) -> list[str]:
    """A notice if some `evaluated` classes have objects in the whole set, but none in this part."""
    had, has = ({*np.array(d.class_names, object)[d.n_truth > 0]} for d in (whole, part))
    if not (gone := sorted((had - has).intersection(evaluated))):
        return []
    return [
        f"Classes with no objects in these images: {some(gone)}. They leave the mean, so compare "
        "this with the whole set class by class, not by mAP."
    ]
