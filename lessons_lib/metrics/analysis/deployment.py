"""What a detector does at the score threshold at which it will run."""

import math
from typing import Any

import numpy as np

from lessons_lib.errors import InputError
from lessons_lib.metrics.arrays import divide
from lessons_lib.metrics.evaluation import Evaluation, for_json
from lessons_lib.metrics.matches import Matches, MinScore, match
from lessons_lib.metrics.protocol import COCO
from lessons_lib.metrics.rates import Counts
from lessons_lib.metrics.selection import select_classes
from lessons_lib.tables import ShownAsTables, Table, Threshold

KITTI_COUNTS = (
    "KITTI's rules define only AP. These counts use its classes and IoU thresholds with plain "
    "matching: every object counts, however hard to see, and a Car detection on a Van is a false "
    "positive."
)


class Deployment(ShownAsTables):
    """Precision, recall, F1 and false positives per image from `min_score` up, by class and pooled.

    >>> import lessons_lib as ll
    >>> Deployment(ll.evaluate(*ll.pedestrian_scene()), 0.5).summary["fp_per_image"]
    2.0
    """

    def __init__(self, result: Evaluation, min_score: MinScore) -> None:
        self.matches = outcomes_of(result).at(min_score)
        _refuse_percent(self.matches)
        images = f"Images counted: {len(self.matches.images):,}."
        self.notes = [f"{images} The score threshold does not change AP or mAP."]
        self.notes += [] if result.protocol.has_outcomes else [KITTI_COUNTS]
        self.summary = self._rates(Counts(self.matches.tp, self.matches.fp, self.matches.fn))
        self.per_class = {
            name: {"min_score": float(score), **self._rates(counts)}
            for (name, counts), score in zip(
                self.matches.per_class.items(), self.matches.min_scores
            )
            if counts.tp + counts.fp + counts.fn
        }

    def _rates(self, counts: Counts) -> dict[str, float]:
        names = ("tp", "fp", "fn", "precision", "recall", "f1")
        per_image = float(divide(counts.fp, len(self.matches.images)))
        return {name: getattr(counts, name) for name in names} | {"fp_per_image": per_image}

    def to_dict(self) -> dict[str, Any]:
        """The counts and rates, ready to be written as JSON."""
        return {
            "conditions": self.matches.conditions,
            "images": len(self.matches.images),
            "summary": for_json(self.summary),
            "per_class": {name: for_json(row) for name, row in self.per_class.items()},
            "notes": self.notes,
        }

    def tables(self) -> list[Table]:
        """A row for all classes pooled, and one for each."""
        rows: list[list[object]] = []
        for name, row in self.per_class.items():
            score, *values = row.values()
            rows.append([name, "any" if math.isnan(score) else Threshold(score), *values])
        if len(rows) != 1:
            rows.insert(0, ["all classes", "", *self.summary.values()])
        header = [
            "class",
            "min score",
            "TP",
            "FP",
            "FN",
            "precision",
            "recall",
            "F1",
            "FP per image",
        ]
        return [Table(f"Counts {self.matches.conditions}", header, rows, self.notes)]


def _refuse_percent(matches: Matches) -> None:
    """A threshold of 40 among scores from 0 to 1 would report a detector that finds nothing."""
    scores, too_high = matches.detections.scores, matches.min_scores[matches.min_scores > 1]
    too_high = too_high[np.isfinite(too_high)]  # `best_f1_threshold` can give infinity
    if len(too_high) and len(scores) and scores.max() <= 1:
        raise InputError(
            f"The score threshold is {too_high[0]:g}, but no score is above 1. "
            f"For {too_high[0]:g} %, write {too_high[0] / 100:g}."
        )


def outcomes_of(result: Evaluation) -> Matches:
    """Each box's outcome. KITTI's rules give none, so match its classes as usual, at its IoUs."""
    if result.protocol.has_outcomes:
        return result.matches
    truth, detections = select_classes(*result._inputs(), result.class_names)
    plain = COCO.replace(name="kitti (plain matching)", iou_thresholds=result.iou_thresholds)
    return match(truth, detections, protocol=plain)
