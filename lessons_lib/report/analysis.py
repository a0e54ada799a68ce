"""Every number that a report shows, computed once."""

import math

import numpy as np

from lessons_lib.metrics.analysis.deployment import Deployment, outcomes_of
from lessons_lib.metrics.analysis.diagnosis import Diagnosis
from lessons_lib.metrics.analysis.sizes import recall_by_size
from lessons_lib.metrics.confusion import ConfusionMatrix
from lessons_lib.metrics.curves import Curve
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.data.ids import Id
from lessons_lib.metrics.evaluation import evaluate
from lessons_lib.metrics.matches import MinScore
from lessons_lib.metrics.protocol import Protocol, Thresholds
from lessons_lib.metrics.thresholds import best_f1_threshold


class Analysis:
    """The `result` under a protocol, and what lies behind it at one IoU threshold.

    `matches` keeps every detection. `best` keeps those from the score with the best F1 up, or all
    of them when none is a hit. `chosen` keeps those from `min_score` up, and is `best` without it.

    >>> import lessons_lib as ll
    >>> analysis = Analysis(*ll.pedestrian_scene(hesitant=True))
    >>> analysis.chosen.min_score, analysis.chosen.tp
    (0.35, 7)
    """

    def __init__(
        self,
        truth: Truth,
        detections: Detections,
        protocol: Protocol | str = "coco",
        iou_threshold: Thresholds | None = None,
        min_score: MinScore = None,
    ) -> None:
        self.truth, self.detections = truth, detections
        self.result = evaluate(truth, detections, protocol=protocol, iou_threshold=iou_threshold)
        self.kitti = not self.result.protocol.has_outcomes
        self.metric = "AP_moderate" if self.kitti else "AP"  # which classes are ranked by
        self.matches = outcomes_of(self.result)
        self.diagnosis = Diagnosis(self.matches)
        self.curve = self.matches.curve()
        self.best = self.matches.at(best_threshold(self.curve))
        self.deployment = None if min_score is None else Deployment(self.result, min_score)
        self.chosen = self.deployment.matches if self.deployment else self.best
        self.kept = f"with {self.chosen.scores_kept}"
        self.matrix = ConfusionMatrix(self.chosen)
        self.upright = self.result.protocol.overlap == "upright"
        self.in_pixels = self.upright and not truth.normalised
        self.sizes = recall_by_size(self.chosen)
        # Ask by label: a class named "1" need not be the class with label 1.
        label = dict(zip(truth.class_names, truth.classes))
        self.curves = {
            name: self.matches.curve(label.get(name, name)) for name in self.result.class_names
        }

    def classes(self) -> list[str]:
        """Class names from the weakest up, and last those without a metric."""
        values = {name: row[self.metric] for name, row in self.result.per_class.items()}
        return sorted(values, key=lambda name: np.nan_to_num(values[name], nan=math.inf))

    def worst_images(self, most: int = 6) -> list[tuple[Id, int, int]]:
        """The id, FP and FN of the images with the most mistakes at the chosen score."""
        matches = self.chosen
        fp = np.bincount(matches.detection_image[matches.is_fp], minlength=len(matches.images))
        fn = np.bincount(matches.truth_image[matches.is_fn], minlength=len(matches.images))
        worst = np.argsort(-(fp + fn), kind="stable")[:most]
        return [(matches.images[i], int(fp[i]), int(fn[i])) for i in worst if fp[i] + fn[i]]


def best_threshold(curve: Curve, beta: float = 1) -> float | None:
    """The printed threshold with the best F-beta; None if there is no hit to keep."""
    return float(best_f1_threshold(curve, beta).threshold) if curve.hits.any() else None
