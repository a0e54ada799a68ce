"""The outcome of every box at one IoU threshold."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from lessons_lib.errors import InputError, choose_classes
from lessons_lib.metrics import rates
from lessons_lib.metrics.arrays import Flags, Floats, Ints
from lessons_lib.metrics.checks.mixups import check_for_mixups
from lessons_lib.metrics.checks.notices import (
    about_boxes,
    about_coverage,
    images_without_detections,
)
from lessons_lib.metrics.curves import Curve
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.data.detections import lowest_score
from lessons_lib.metrics.data.ids import Id, some
from lessons_lib.metrics.engine.dataset import Dataset
from lessons_lib.metrics.engine.greedy import match_greedily
from lessons_lib.metrics.engine.pairs import Pairs, find_candidates
from lessons_lib.metrics.protocol import Protocol, Thresholds, resolve
from lessons_lib.metrics.rates import Counts
from lessons_lib.tables import ShownAsTables, Table, as_notes, short_threshold

MinScore = float | Mapping[Any, float] | None  # one for all classes, or one for each


class Matches(ShownAsTables):
    """Which detection found which object. `match` makes it.

    `tp`, `fp`, `fn`, `precision`, `recall` and `f1` pool all classes. `is_tp` and `is_fp` have a
    flag per detection and `is_fn` one per object, in the order that they were given.

    >>> import lessons_lib as ll
    >>> matches = ll.match(*ll.pedestrian_scene())
    >>> matches.tp, matches.at(min_score=0.85).tp
    (6, 3)
    """

    def __init__(self, data: Dataset, pairs: Pairs, min_score: MinScore) -> None:
        self._data, self.min_score, self._pairs = data, min_score, pairs
        self.truth, self.detections, self.protocol = (
            data.truth,
            data.detections,
            data.protocol,
        )
        self.images, self.class_names = data.images, data.class_names
        self.truth_image, self.detection_image = data.truth_image, data.detection_image
        self.truth_class, self.detection_class = data.truth_class, data.detection_class
        self.n_truth = data.n_truth
        # High scores choose first, so dropping low ones never changes a match that remains.
        self._kept = self._at_least(min_score)
        self._hits = pairs.take(self._kept[pairs.detection] & data.counted[pairs.truth])
        self.is_tp: Flags = np.zeros(len(self.detections), bool)
        self.is_tp[self._hits.detection] = True
        self.is_fp: Flags = self._kept & data.within_cap
        self.is_fp[pairs.detection] = False
        self.is_fn: Flags = data.counted.copy()
        self.is_fn[self._hits.truth] = False
        self.tp = len(self._hits.truth)
        self.fp, self.fn = int(np.count_nonzero(self.is_fp)), int(np.count_nonzero(self.is_fn))
        self.precision = rates.precision(self.tp, self.fp)
        self.recall = rates.recall(self.tp, self.fn)
        self.f1 = Counts(self.tp, self.fp, self.fn).f1

    def _at_least(self, min_score: MinScore) -> Flags:
        if not isinstance(min_score, Mapping):
            return self.detections.at_least(min_score)
        lowest = self.min_scores[self.detection_class]
        if lacking := [
            self.class_names[i] for i in np.unique(self.detection_class[np.isnan(lowest)])
        ]:
            raise InputError(
                f"There is no score threshold for {some(lacking)}. Give one for every class that "
                f"has detections, or keep fewer classes with {choose_classes()}."
            )
        return self.detections.scores >= lowest

    @cached_property
    def min_scores(self) -> Floats:
        """The score threshold of each of `class_names`; nan where there is none."""
        scores = np.full(len(self.class_names), np.nan)
        if isinstance(self.min_score, Mapping):
            for label, score in self.min_score.items():
                if not np.isnan(scores[i := self._data.find_class(label)]):
                    raise InputError(f"min_score names the class {self.class_names[i]!r} twice.")
                scores[i] = lowest_score(score)
        elif self.min_score is not None:
            scores[:] = lowest_score(self.min_score)
        return scores

    def at(self, min_score: MinScore) -> "Matches":
        """The outcome at another score threshold, without matching again."""
        return Matches(self._data, self._pairs, min_score)

    @property
    def images_without_detections(self) -> tuple[Id, ...]:
        """The images that have objects, and no detection at any score."""
        return images_without_detections(self._data)

    @cached_property
    def notices(self) -> list[str]:
        """What you should know about the input before you trust these counts."""
        return about_boxes(self._data)

    @cached_property
    def detection_outcomes(self) -> np.ndarray:
        """For each detection "TP", "FP", "ignored", or "cut" if it scores under `min_score`."""
        return np.select([self.is_tp, self.is_fp, self._kept], ["TP", "FP", "ignored"], "cut")

    @cached_property
    def truth_outcomes(self) -> np.ndarray:
        """For each object "TP", "FN" or "ignored"."""
        return np.select([self.is_fn, self._data.counted], ["FN", "TP"], "ignored")

    @cached_property
    def matched_truth(self) -> Ints:
        """For each detection, the row of the object that it found, or -1."""
        return _spread(self._hits.truth, self._hits.detection, len(self.detections), -1)

    @cached_property
    def matched_detection(self) -> Ints:
        """For each object, the row of the detection that found it, or -1."""
        return _spread(self._hits.detection, self._hits.truth, len(self.truth), -1)

    @cached_property
    def ious(self) -> Floats:
        """For each detection, its IoU with the object that it found, or 0."""
        return _spread(self._hits.overlap, self._hits.detection, len(self.detections), 0)

    @cached_property
    def order(self) -> Ints:
        """The rows of all detections, by falling score."""
        return self._data.by_score()

    @cached_property
    def per_class(self) -> dict[str, Counts]:
        """The counts of each class, by name."""
        data = self._data
        tp = data.per_class(data.truth_class[self._hits.truth])
        fp = data.per_class(data.detection_class[self.is_fp])
        rows = np.column_stack([tp, fp, data.n_truth - tp]).tolist()
        return ByClass({name: Counts(*row) for name, row in zip(data.class_names, rows)})

    def curve(self, label: int | str | None = None) -> Curve:
        """The precision-recall curve of one class, or of all classes pooled."""
        data = self._data
        if label is None:
            rows, n_truth = self.order, data.n_truth.sum()
        else:
            i = data.find_class(label)
            rows = data.order[data.class_starts[i] : data.class_starts[i + 1]]
            n_truth = data.n_truth[i]
        rows = rows[self.is_tp[rows] | self.is_fp[rows]]
        scores = self.detections.scores[rows]
        next_score = self._next_score
        if isinstance(self.min_score, Mapping) and len(scores):  # another class's may be higher
            below = self.detections.scores[~self._kept & (self.detections.scores < scores[-1])]
            next_score = float(below.max(initial=-np.inf))
        return Curve(self.is_tp[rows], int(n_truth), scores, next_score)

    @cached_property
    def _next_score(self) -> float:
        """The best score under `min_score`."""
        return float(self.detections.scores[~self._kept].max(initial=-np.inf))

    def tables(self) -> list[Table]:
        """Counts and rates by class."""
        named: list[tuple[str, Counts | Matches]] = [
            (name, c) for name, c in self.per_class.items() if c.tp + c.fp + c.fn
        ]
        if len(named) != 1:
            named.append(("all classes", self))
        rows = [[name, c.tp, c.fp, c.fn, c.precision, c.recall, c.f1] for name, c in named]
        header = ["class", "TP", "FP", "FN", "precision", "recall", "F1"]
        coverage = [about_coverage(self._data)] if self.images_without_detections else []
        return [
            Table(f"Matches {self.conditions}", header, rows, coverage + as_notes(self.notices))
        ]

    @property
    def conditions(self) -> str:
        """The rules and thresholds behind these matches, in words."""
        return self.protocol.summary + ("" if self.min_score is None else f", {self.scores_kept}")

    @property
    def scores_kept(self) -> str:
        """The score threshold in words, with enough digits to give these counts again."""
        if self.min_score is None:
            return "all scores"
        if isinstance(self.min_score, Mapping):
            return "scores from each class's threshold"
        short = short_threshold(lowest_score(self.min_score), self._next_score, digits=6)
        return f"scores from {short!r}".removesuffix(".0")


class ByClass(dict):
    """A dict by class name, in which a class without a name answers to its number too."""

    def __missing__(self, label: object) -> object:
        if isinstance(label, str) or str(label) not in self:
            raise KeyError(label)
        return self[str(label)]


def _spread(values: np.ndarray, rows: Ints, n: int, elsewhere: int) -> np.ndarray:
    column = np.full(n, elsewhere, values.dtype)
    column[rows] = values
    return column


def match(
    truth: Truth,
    detections: Detections,
    min_score: MinScore = None,
    *,
    protocol: Protocol | str = "coco",
    iou_threshold: Thresholds | None = None,
) -> Matches:
    """Pair detections with objects, and count the hits (TP), false alarms (FP) and misses (FN).

    `min_score` keeps the detections that score at least that. It and `iou_threshold` are a number
    or a map by class. By default the IoU threshold is the protocol's, or 0.5 if it has several.

    In each image and class, it does what this loop from chapter 3 does:

    >>> import lessons_lib as ll
    >>> truth, detections = ll.pedestrian_scene()
    >>> ious = ll.box_iou(detections.boxes, truth.boxes)  # a row for each detection
    >>> free, hits = set(range(len(truth))), []
    >>> for row in sorted(range(len(detections)), key=lambda row: -detections.scores[row]):
    ...     best = max(free, key=lambda column: ious[row, column], default=None)
    ...     if best is not None and ious[row, best] >= 0.5:
    ...         free.remove(best)
    ...         hits.append(row)
    >>> matches = ll.match(truth, detections)
    >>> (len(hits), len(free)) == (matches.tp, matches.fn) == (6, 4)
    True
    """
    rules = resolve(protocol, iou_threshold, single=True)  # the protocol, with one threshold
    rules.require_outcomes()  # refuses KITTI's rules, which define only AP
    data = Dataset(truth, detections, rules)  # group both sides by image and class
    candidates = find_candidates(data)  # the pairs in a group whose IoU passes the threshold
    check_for_mixups(data, candidates)  # such as corners that were read as sizes
    matching = match_greedily(data, candidates)  # by score, each takes its best free object
    return Matches(data, matching.pairs, min_score)  # a pair is a TP; leftovers are FP and FN
