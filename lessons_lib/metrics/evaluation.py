"""mAP and its kin, for a whole data set."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from lessons_lib.errors import InputError
from lessons_lib.metrics.arrays import Floats, Ints, mean_of_defined
from lessons_lib.metrics.checks.mixups import check_for_mixups
from lessons_lib.metrics.checks.notices import (
    about_coverage,
    about_ranking,
    about_subset,
    images_with_objects,
    images_without_detections,
)
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.data.ids import Id, find, id_list, some
from lessons_lib.metrics.engine.dataset import Dataset
from lessons_lib.metrics.engine.greedy import match_greedily
from lessons_lib.metrics.engine.kitti import KittiCurves
from lessons_lib.metrics.engine.pairs import find_candidates
from lessons_lib.metrics.engine.summary import ClassMetrics, Curves
from lessons_lib.metrics.matches import ByClass, Matches, MinScore, match
from lessons_lib.metrics.mean_f1 import MeanF1
from lessons_lib.metrics.protocol import Protocol, Thresholds, resolve
from lessons_lib.tables import ShownAsTables, Table, as_notes

MEANINGS = {
    "mAP": "mean AP over classes and the IoU thresholds in use",
    "mAP50": "at IoU 0.5 alone",
    "mAP75": "at IoU 0.75 alone",
    "mAP_small": "objects up to 32 × 32 pixels in area",
    "mAP_medium": "objects from 32 × 32 to 96 × 96",
    "mAP_large": "objects from 96 × 96",
    "mAR1": "mean recall with 1 detection per image and class",
    "mAR10": "with 10",
    "mAR100": "with 100",
    "mAR_small": "mean recall of small objects",
    "mAR_medium": "of medium objects",
    "mAR_large": "of large objects",
    "mAP_easy": "mean AP over objects that are tall and in full view",
    "mAP_moderate": "adding smaller and partly hidden ones",
    "mAP_hard": "adding those that are hard to see",
    "precision": "mean over classes, at IoU 0.5 and the score with the best mean F1",
    "recall": "at that same score",
}
SHOWN_BY_CLASS = ("AP", "AP50", "AP75", "AR100", "AP_easy", "AP_moderate", "AP_hard")


class Evaluation(ShownAsTables):
    """A detector's metrics under one protocol. `evaluate` makes it.

    - `summary`: the headline metrics by name, each a fraction from 0 to 1, or nan if undefined.
    - `per_class`: for each class name, the same metrics without the leading m.
    - `ap`: AP for each of `class_names` and `iou_thresholds` (under KITTI's rules, each level).
    - `mean_f1`: under Ultralytics' rules, the curve on which precision and recall were read.
    - `images_without_detections`: the images that have objects and no detection.
    - `notices`: what you should know about the input before you trust the numbers.
    - `reading`: how `load` read the files, in one line; empty for arrays.

    >>> import lessons_lib as ll
    >>> result = ll.evaluate(*ll.pedestrian_scene())
    >>> round(result.per_class["pedestrian"]["AP50"], 3)
    0.546
    """

    def __init__(
        self, curves: Curves | KittiCurves, by_class: ClassMetrics, weights: Ints | None = None
    ) -> None:
        data, metrics = curves.data, by_class.by_name
        self._curves, self._weights = curves, weights
        self.protocol, self.iou_thresholds = data.protocol, data.protocol.iou_thresholds
        self.class_names = [data.class_names[i] for i in by_class.classes]
        self.n_truth: Ints = data.objects_in(weights)[by_class.classes]
        self.ap: Floats = by_class.ap
        # The m of mAP: the mean over the classes that have objects.
        self.summary = {f"m{name}": mean_of_defined(values) for name, values in metrics.items()}
        self.mean_f1: MeanF1 | None = None
        if isinstance(curves, Curves) and self.protocol.precision_recall:
            self.mean_f1 = MeanF1(curves.by_class(0.5, weights))
            rates = {"precision": self.mean_f1.precision, "recall": self.mean_f1.recall}
            self.summary |= {name: mean_of_defined(values) for name, values in rates.items()}
            metrics = metrics | rates
        rows = np.column_stack(list(metrics.values())).tolist()
        self.per_class: dict[str, dict[str, float]] = ByClass(
            {name: dict(zip(metrics, row)) for name, row in zip(self.class_names, rows)}
        )
        self._own_notices, self.reading = by_class.notices, data.detections.reading

    @cached_property
    def _data(self) -> Dataset:
        """The images that were evaluated, as a data set."""
        whole = self._weights is None
        return self._curves.data if whole else Dataset(*self._inputs(), self.protocol)

    @property
    def images_without_detections(self) -> tuple[Id, ...]:
        """The images that have objects, and no detection at any score."""
        return images_without_detections(self._data)

    @cached_property
    def notices(self) -> list[str]:
        """What you should know about these images and detections before you trust the numbers."""
        gone = about_subset(self._curves.data, self._data, self.class_names)
        return [*about_ranking(self._data), *gone, *self._own_notices]

    def subset(self, image_ids: Any) -> "Evaluation":
        """The metrics of some images, such as those taken at night, with no new matching."""
        images, wanted = self._curves.data.images, id_list(image_ids, "image_ids")
        position = find(wanted, among=images)
        if unknown := [image for image, i in zip(wanted, position) if i < 0]:
            raise InputError(f"There are no such images: {some(unknown)}.")
        weights = np.zeros(len(images), np.int64)
        weights[position] = 1 if self._weights is None else self._weights[position]
        return Evaluation(self._curves, self._curves.average_precisions(weights), weights)

    def _inputs(self) -> tuple[Truth, Detections]:
        """The truth and the detections of the images that were evaluated."""
        data, weights = self._curves.data, self._weights
        if weights is None:
            return data.truth, data.detections
        images = [data.images[i] for i in np.flatnonzero(weights).tolist()]
        truth = data.truth.replace(all_image_ids=data.images).select(image_ids=images)
        return truth, data.detections.select(weights[data.detection_image] > 0)

    @cached_property
    def matches(self) -> Matches:
        """Each box's outcome, at the one IoU threshold in use, or at 0.5 if there are several."""
        return match(*self._inputs(), protocol=self.protocol)

    def at(self, min_score: MinScore) -> Matches:
        """The counts at a score threshold. Only the first call has to match."""
        return self.matches.at(min_score)

    def to_dict(self) -> dict[str, Any]:
        """The protocol's name, `summary`, `per_class` and `notices`, ready to write as JSON."""
        return {
            **self.protocol.to_dict(),
            "summary": for_json(self.summary),
            "per_class": {name: for_json(row) for name, row in self.per_class.items()},
            "images_with_objects": len(images_with_objects(self._data)),
            "images_without_detections": len(self.images_without_detections),
            "notices": list(self.notices),
            **({"reading": self.reading} if self.reading else {}),
        }

    def tables(self) -> list[Table]:
        """The summary, and the main metrics of each class that has objects."""
        rows = [[name, value, MEANINGS[name]] for name, value in self.summary.items()]
        if self.mean_f1 and self.mean_f1.best_score >= 0:
            rows[-1][-1] = f"{MEANINGS['recall']}, {self.mean_f1.best_score:.3f}"
        summary = Table(f"Evaluation {self.protocol.summary}", ["metric", "value", "meaning"], rows)
        shown = [name for name in SHOWN_BY_CLASS if f"m{name}" in self.summary]
        shown += ["precision", "recall"] if self.mean_f1 else []
        by_class = [
            [name, n, *(row[metric] for metric in shown)]
            for (name, row), n in zip(self.per_class.items(), self.n_truth.tolist())
            if n
        ]
        notes = [about_coverage(self._data), *filter(None, [self.reading]), *as_notes(self.notices)]
        return [summary, Table("By class", ["class", "objects", *shown], by_class, notes)]


def for_json(values: dict[str, float]) -> dict[str, float | None]:
    """The values with None for nan, which JSON cannot hold.

    >>> for_json({"mAP": 0.5, "mAP75": math.nan})
    {'mAP': 0.5, 'mAP75': None}
    """
    return {name: None if math.isnan(value) else value for name, value in values.items()}


def evaluate(
    truth: Truth,
    detections: Detections,
    *,
    protocol: Protocol | str = "coco",
    iou_threshold: Thresholds | None = None,
) -> Evaluation:
    """Evaluate a detector: mAP, and under COCO's rules all 12 metrics, overall and by class.

    `protocol` is "coco", "voc07", "voc12", "kitti", "ultralytics", "ultralytics-8.3" or a
    `Protocol`. `iou_threshold` is a number, a list to average over, or a map by class.

    Its mAP is what this loop from chapter 6 gives:

    >>> import lessons_lib as ll
    >>> truth = ll.scenes.streets(20)
    >>> detections = ll.scenes.simulate_detector(truth)
    >>> aps = []
    >>> for threshold in ll.COCO.iou_thresholds:  # 0.5, 0.55, ... 0.95
    ...     matches = ll.match(truth, detections, iou_threshold=threshold)
    ...     for name in truth.class_names:
    ...         curve = matches.curve(name)  # this class's detections in all images, by score
    ...         aps.append(ll.average_precision(curve.hits, curve.n_truth, "101-point"))
    >>> abs(sum(aps) / len(aps) - ll.evaluate(truth, detections).summary["mAP"]) < 1e-12
    True
    """
    rules = resolve(protocol, iou_threshold)  # the protocol, with any threshold that you gave
    data = Dataset(truth, detections, rules)  # group both sides by image and class
    if rules.matching == "kitti":  # KITTI has steps of its own: see chapter 7
        return _evaluate_kitti(data)
    candidates = find_candidates(data)  # the pairs in a group whose IoU is high enough
    check_for_mixups(data, candidates)  # such as corners that were read as sizes
    matching = match_greedily(data, candidates, by_size=rules.size_ranges)  # at each threshold
    curves = Curves(data, matching)  # rank by score: a curve for each class and threshold
    ap_by_class = curves.average_precisions()  # the area under each curve's envelope
    return Evaluation(curves, ap_by_class)  # mAP is their mean


def _evaluate_kitti(data: Dataset) -> Evaluation:
    curves = KittiCurves(data)
    check_for_mixups(data, curves.candidates)
    return Evaluation(curves, curves.average_precisions())
