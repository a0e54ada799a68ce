"""Six types of error, and the mAP that each one costs (after Bolya et al., TIDE, ECCV 2020)."""

from functools import cached_property

import numpy as np

from lessons_lib.errors import check_known
from lessons_lib.metrics.analysis.sizes import RecallBySize, recall_by_size
from lessons_lib.metrics.arrays import Floats, Ints, mean_of_defined
from lessons_lib.metrics.checks.notices import about_ranking
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.engine.areas import average_precisions
from lessons_lib.metrics.engine.pairs import Pairs, find_pairs
from lessons_lib.metrics.engine.ranking import points_of
from lessons_lib.metrics.engine.sorting import run_starts, running_total, sort_order
from lessons_lib.metrics.matches import Matches, match
from lessons_lib.metrics.protocol import Protocol, Thresholds
from lessons_lib.tables import ShownAsTables, Table, as_notes

BACKGROUND_IOU = 0.1
ERROR_TYPES = {
    "localisation": "right class, but the box is too loose",
    "classification": "a good box with the wrong class",
    "both": "a loose box with the wrong class",
    "duplicate": "a second box on an object already found",
    "background": "a box on nothing",
    "missed": "an object with no box that could be fixed",
}
LOCALISATION, CLASSIFICATION, BOTH, DUPLICATE, BACKGROUND, MISSED = range(6)
NO_ERROR = -1


class Diagnosis(ShownAsTables):
    """A detector's errors by type. `diagnose` makes it.

    `counts` and `costs` are keyed by error type. A cost is the mAP gained by fixing that type
    alone, so the costs need not add up to 1 - `mAP`.

    >>> import lessons_lib as ll
    >>> truth_rows, detection_rows = ll.diagnose(*ll.pedestrian_scene()).cases("background")
    >>> truth_rows
    array([-1, -1])
    """

    def __init__(self, matches: Matches) -> None:
        self.matches, self.protocol = matches, matches.protocol
        self.notices = about_ranking(matches._data)
        self._type, self._object = _label_false_positives(matches)
        # Of the loose or misnamed boxes on an object that was not found, the best could find it.
        near = np.flatnonzero((self._type == LOCALISATION) | (self._type == CLASSIFICATION))
        near = near[matches.is_fn[self._object[near]]]
        near = near[sort_order(self._object[near], -matches.detections.scores[near])]
        self._fixable = near[run_starts(self._object[near])]
        self._missed = matches.is_fn.copy()
        self._missed[self._object[self._fixable]] = False
        counts = [*np.bincount(self._type + 1, minlength=6)[1:], self._missed.sum()]
        self.counts = dict(zip(ERROR_TYPES, map(int, counts)))
        self.mAP, *fixed = self._maps_after_each_fix()
        self.costs = {kind: after - self.mAP for kind, after in zip(ERROR_TYPES, fixed)}

    def _maps_after_each_fix(self) -> list[float]:
        matches, data = self.matches, self.matches._data
        maps = []
        for kind in (None, *range(len(ERROR_TYPES))):
            fixed = self._fixable[self._type[self._fixable] == kind]
            hit = matches.is_tp.copy()
            hit[fixed] = True
            order, starts, n_truth = data.order, data.class_starts, data.n_truth
            if kind == CLASSIFICATION and len(fixed):  # these move to their object's class
                classes = data.detection_class.copy()
                classes[fixed] = data.truth_class[self._object[fixed]]
                order = data.by_score(classes)
                starts = running_total(data.per_class(classes))
            if kind == MISSED:
                n_truth = n_truth - data.per_class(data.truth_class[self._missed])
            false = matches.is_fp if kind is None else matches.is_fp & (self._type != kind)
            curves = points_of(hit[order], false[order], starts, n_truth)
            maps.append(mean_of_defined(average_precisions(curves, self.protocol.interpolation)))
        return maps

    @cached_property
    def detection_errors(self) -> np.ndarray:
        """For each detection its error type, or "" if it is no false positive."""
        return np.array([*ERROR_TYPES, ""])[self._type]

    @property
    def recall_by_size(self) -> RecallBySize:
        """The share of small, medium and large objects that were found."""
        return recall_by_size(self.matches)

    def cases(self, kind: str) -> tuple[Ints, Ints]:
        """The truth rows and detection rows behind one type, best score first; -1 for no box."""
        check_known("error type", ERROR_TYPES, kind)
        if kind == "missed":
            return np.flatnonzero(self._missed), np.full(self.counts[kind], -1)
        rows = np.flatnonzero(self._type == list(ERROR_TYPES).index(kind))
        rows = rows[sort_order(-self.matches.detections.scores[rows])]
        return self._object[rows], rows

    def tables(self) -> list[Table]:
        """A row for each error type."""
        rows = [
            [kind, self.counts[kind], self.costs[kind], ERROR_TYPES[kind]] for kind in self.costs
        ]
        title = f"Errors {self.matches.conditions}"
        header = ["error", "count", "mAP cost", "meaning"]
        return [Table(title, header, rows, as_notes(self.notices))]


def _best(pairs: Pairs, n: int) -> tuple[Floats, Ints]:
    """Each detection's best overlap in these pairs, and with which object (the first, if tied)."""
    best, truth = np.zeros(n), np.full(n, np.iinfo(np.int64).max)
    np.maximum.at(best, pairs.detection, pairs.overlap)
    top = np.flatnonzero(pairs.overlap == best[pairs.detection])
    np.minimum.at(truth, pairs.detection[top], pairs.truth[top])
    return best, truth


def _label_false_positives(matches: Matches) -> tuple[np.ndarray, Ints]:
    """Each detection's error type, and the object that it was aimed at or -1."""
    data, n = matches._data, len(matches.detections)
    lowest = data.thresholds.min(initial=BACKGROUND_IOU)
    pairs = find_pairs(data, matches.is_fp, data.counted, lowest, any_class=True)
    same = data.truth_class[pairs.truth] == data.detection_class[pairs.detection]
    own, own_object = _best(pairs.take(np.flatnonzero(same)), n)
    other, other_object = _best(pairs.take(np.flatnonzero(~same)), n)
    threshold = data.thresholds[:, 0][data.detection_class]
    tests = {  # the first that fits gives the label
        NO_ERROR: (~matches.is_fp, -1),
        LOCALISATION: ((own >= BACKGROUND_IOU) & (own <= threshold), own_object),
        CLASSIFICATION: (other >= threshold, other_object),
        DUPLICATE: (own >= threshold, own_object),
        BACKGROUND: (np.maximum(own, other) <= BACKGROUND_IOU, -1),
    }
    fits, objects = zip(*tests.values())
    types = np.select(fits, np.array(list(tests), np.int8), BOTH)
    return types, np.select(fits, objects, other_object)


def diagnose(
    truth: Truth,
    detections: Detections,
    *,
    protocol: Protocol | str = "coco",
    iou_threshold: Thresholds | None = None,
) -> Diagnosis:
    """Sort a detector's errors into six types, and find what each costs in mAP.

    The IoU threshold is as for `match`: 0.5 by default.

    >>> import lessons_lib as ll
    >>> counts = ll.diagnose(*ll.pedestrian_scene()).counts
    >>> counts["background"], counts["missed"]
    (2, 4)
    """
    return Diagnosis(match(truth, detections, protocol=protocol, iou_threshold=iou_threshold))
