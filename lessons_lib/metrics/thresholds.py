"""Choosing a score threshold: by F1, by the cost of mistakes, or from a requirement."""

import math
from dataclasses import dataclass, field

import numpy as np

from lessons_lib.errors import InputError
from lessons_lib.metrics.arrays import Floats, Ints
from lessons_lib.metrics.curves import Curve
from lessons_lib.metrics.rates import Counts, check_beta
from lessons_lib.tables import ShownAsTables, Table, Threshold, short_threshold


@dataclass(frozen=True, repr=False)
class OperatingPoint(ShownAsTables, Counts):
    """A score threshold and what it gives. An infinite `min_score` keeps no detection.

    >>> import lessons_lib as ll
    >>> ll.OperatingPoint(tp=6, fp=2, fn=4, min_score=0.5).recall
    0.6
    """

    min_score: float
    next_score: float = field(default=math.inf, compare=False)  # the best score that is dropped

    @property
    def threshold(self) -> Threshold:
        """`min_score` as it is printed: a short number that keeps the same detections."""
        return short_threshold(self.min_score, self.next_score)

    def tables(self) -> list[Table]:
        """The threshold, the counts and the rates in one row."""
        header = ["min_score", "TP", "FP", "FN", "precision", "recall", "F1"]
        row = [self.threshold, self.tp, self.fp, self.fn, self.precision, self.recall, self.f1]
        return [Table("", header, [row])]


class _Choices:
    """Every outcome that a threshold can give, strictest first. Tied scores go in together."""

    def __init__(self, curve: Curve) -> None:
        if not isinstance(curve, Curve):
            raise InputError("Choosing a threshold needs a curve, such as ll.match(...).curve().")
        if curve.scores is None:
            raise InputError("Choosing a threshold needs scores: pr_curve(hits, n_truth, scores).")
        self.curve = curve
        last_of_tie = np.diff(curve.scores, append=-np.inf) != 0
        self.scores: Floats = np.append(np.inf, curve.scores[last_of_tie])
        self.tp: Ints = np.append(0, curve.tp[last_of_tie])
        self.fp: Ints = np.append(0, curve.fp[last_of_tie])
        self.fn: Ints = curve.n_truth - self.tp
        self.precision: Floats = self.tp / np.maximum(self.tp + self.fp, 1)

    def best(self, quality: np.ndarray) -> OperatingPoint:
        i = np.argmax(quality)
        counts = int(self.tp[i]), int(self.fp[i]), int(self.fn[i])
        score = float(self.scores[i])
        return OperatingPoint(*counts, score, next_score=self.curve.score_below(score))


def best_f1_threshold(curve: Curve, beta: float = 1) -> OperatingPoint:
    """The threshold with the best F1, or F-beta; the highest one, if several tie.

    >>> import lessons_lib as ll
    >>> curve = ll.pr_curve([True, True, False], n_truth=3, scores=[0.9, 0.6, 0.2])
    >>> ll.best_f1_threshold(curve).min_score
    0.6
    """
    check_beta(beta)
    choices = _Choices(curve)
    # F-beta is (1 + beta²) TP / (detections + beta² objects); the first factor changes no choice.
    return choices.best(choices.tp / (choices.tp + choices.fp + beta**2 * max(curve.n_truth, 1)))


def cheapest_threshold(curve: Curve, fp_cost: float, fn_cost: float) -> OperatingPoint:
    """The threshold at which false alarms and misses cost least; the highest, if several tie.

    >>> import lessons_lib as ll
    >>> curve = ll.pr_curve([True, False, True], n_truth=2, scores=[0.9, 0.6, 0.2])
    >>> ll.cheapest_threshold(curve, fp_cost=1, fn_cost=10).min_score
    0.2
    """
    if not (0 <= fp_cost < math.inf and 0 <= fn_cost < math.inf):
        raise InputError(f"Costs must be numbers of 0 or more, not {fp_cost} and {fn_cost}.")
    choices = _Choices(curve)
    return choices.best(-(fp_cost * choices.fp + fn_cost * choices.fn))


def threshold_for_recall(curve: Curve, min_recall: float) -> OperatingPoint:
    """Of the thresholds with `min_recall` or more, the one with the highest precision.

    It is an error if there is none.

    >>> import lessons_lib as ll
    >>> curve = ll.pr_curve([True, False, True], n_truth=2, scores=[0.9, 0.6, 0.2])
    >>> ll.threshold_for_recall(curve, min_recall=0.5).min_score
    0.9
    """
    choices = _Choices(curve)
    recall = choices.tp / max(curve.n_truth, 1)
    return choices.best(np.where(_reach("recall", recall, min_recall), choices.precision, -1))


def threshold_for_precision(curve: Curve, min_precision: float) -> OperatingPoint:
    """Of the thresholds with `min_precision` or more, the highest that finds the most objects.

    It is an error if there is none.

    >>> import lessons_lib as ll
    >>> curve = ll.pr_curve([True, False, True], n_truth=2, scores=[0.9, 0.6, 0.2])
    >>> ll.threshold_for_precision(curve, min_precision=0.6).min_score
    0.2
    """
    choices = _Choices(curve)
    enough = _reach("precision", choices.precision, min_precision)
    return choices.best(np.where(enough, choices.tp, -1))


def _reach(name: str, rates: Floats, floor: float) -> np.ndarray:
    if not rates.max() >= floor:
        highest = math.floor(rates.max() * 1000) / 1000  # rounded down, so that it can be reached
        raise InputError(f"No threshold reaches {name} {floor:g}: the highest is {highest:g}.")
    return rates >= floor


def threshold_for_false_alarms(curve: Curve, per_image: float, n_images: int) -> OperatingPoint:
    """The highest threshold that finds the most objects within a budget of false alarms.

    `n_images` counts the images without objects too. If no hit is within the budget, it keeps
    no detection.

    >>> import lessons_lib as ll
    >>> curve = ll.pr_curve([True, False, True], n_truth=2, scores=[0.9, 0.6, 0.2])
    >>> ll.threshold_for_false_alarms(curve, per_image=0.1, n_images=5).min_score
    0.9
    """
    if not (per_image >= 0 and n_images >= 1):
        raise InputError("per_image must be 0 or more, and n_images 1 or more.")
    choices = _Choices(curve)
    return choices.best(np.where(choices.fp / n_images <= per_image, choices.tp, -1))
