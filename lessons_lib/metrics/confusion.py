"""The confusion matrix of a detector: what each object was taken for."""

from functools import cached_property

import numpy as np

from lessons_lib.errors import InputError
from lessons_lib.metrics.arrays import Ints
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.engine.greedy import settle
from lessons_lib.metrics.engine.pairs import ALMOST_ONE, Pairs, find_pairs
from lessons_lib.metrics.engine.sorting import sort_order
from lessons_lib.metrics.matches import Matches, match
from lessons_lib.metrics.protocol import Protocol, Thresholds
from lessons_lib.tables import ShownAsTables, Table, as_notes

MOST_CLASSES_SHOWN = 150
MOST_CLASSES_IN_FULL = 10_000  # a table of that many takes 800 MB
LARGEST_CELLS_SHOWN = 25


class ConfusionMatrix(ShownAsTables):
    """`counts[row, column]`: rows are truth, columns are predictions, and background is last.

    The diagonal is exactly the TP of `matches`. The last corner would hold the true negatives,
    which nobody can count: it is 0 in `counts`, so that sums work, and shown as undefined.

    >>> import lessons_lib as ll
    >>> ll.ConfusionMatrix(ll.match(*ll.pedestrian_scene())).labels
    ['pedestrian', 'background']
    """

    def __init__(self, matches: Matches) -> None:
        data = matches._data
        self.matches, self.protocol = matches, matches.protocol
        named_so = "background" in data.class_names
        self.labels = [*data.class_names, "(background)" if named_so else "background"]
        confused = _confused(matches)
        found = matches.matched_truth.copy()
        found[confused.detection] = confused.truth
        missed = matches.is_fn.copy()
        missed[confused.truth] = False
        # One case for each counted detection, then one for each object that nothing found.
        detections = np.flatnonzero(matches.is_tp | matches.is_fp)
        self._truth = np.append(found[detections], np.flatnonzero(missed))
        self._detection = np.append(detections, np.full(missed.sum(), -1))
        n = len(self.labels)
        row = np.append(data.truth_class, n - 1)[self._truth]  # so that row -1 is background
        column = np.append(data.detection_class, n - 1)[self._detection]
        self._cell = row * n + column

    @cached_property
    def counts(self) -> Ints:
        """The whole matrix."""
        n = len(self.labels)
        if n - 1 > MOST_CLASSES_IN_FULL:
            raise InputError(
                f"There are {n - 1:,} classes, and the limit for a whole matrix is "
                f"{MOST_CLASSES_IN_FULL:,}. Use .cells, which lists the cells that are not 0."
            )
        return np.bincount(self._cell, minlength=n * n).reshape(n, n)

    @cached_property
    def cells(self) -> Ints:
        """The row, column and count of each cell that is not 0, the largest first."""
        cell, count = np.unique(self._cell, return_counts=True)
        table = np.column_stack([*np.divmod(cell, len(self.labels)), count])
        return table[np.argsort(-count, kind="stable")]

    @property
    def notices(self) -> list[str]:
        """What you should know about the input before you trust these counts."""
        return self.matches.notices

    def cases(self, truth_label: int | str, predicted_label: int | str) -> tuple[Ints, Ints]:
        """The truth rows and detection rows behind one cell, with -1 where there is no box."""
        n = len(self.labels)
        row, column = (
            n - 1 if label == self.labels[-1] else self.matches._data.find_class(label)
            for label in (truth_label, predicted_label)
        )
        here = self._cell == row * n + column
        return self._truth[here], self._detection[here]

    def tables(self) -> list[Table]:
        """The matrix, with its labels; only its largest cells if there are very many classes."""
        title, notes = f"Confusion matrix {self.matches.conditions}", as_notes(self.notices)
        n = len(self.labels)
        if n - 1 > MOST_CLASSES_SHOWN:
            largest = self.cells[:LARGEST_CELLS_SHOWN].tolist()
            cells = [[self.labels[row], self.labels[column], k] for row, column, k in largest]
            notes = [f"The largest cells of {n - 1:,} classes. All are in .cells.", *notes]
            return [Table(title, ["truth", "predicted", "count"], cells, notes)]
        rows = [[label, *row] for label, row in zip(self.labels, self.counts.tolist())]
        rows[-1][-1] = float("nan")
        return [Table(title, ["truth \\ predicted", *self.labels], rows, notes)]


def _confused(matches: Matches) -> Pairs:
    """Leftover detections matched, by score, to leftover objects of other classes."""
    data = matches._data
    lowest = data.thresholds.min(initial=ALMOST_ONE)
    pairs = find_pairs(data, matches.is_fp, matches.is_fn, lowest, any_class=True)
    truth_class = data.truth_class[pairs.truth]
    close = pairs.overlap >= np.minimum(data.thresholds[truth_class, 0], ALMOST_ONE)
    pairs = pairs.take(close & (truth_class != data.detection_class[pairs.detection]))
    image, score = (
        data.detection_image[pairs.detection],
        data.detections.scores[pairs.detection],
    )
    last_first = len(data.truth) - pairs.truth
    order = sort_order(image, -score, pairs.detection, -pairs.overlap, last_first)
    pairs, one_lane = pairs.take(order), np.ones(len(order), np.uint64)
    won = settle(image[order], pairs.detection, pairs.truth, one_lane, data.reusable)
    return pairs.take(won > 0)


def confusion_matrix(
    truth: Truth,
    detections: Detections,
    min_score: float | None = None,
    *,
    protocol: Protocol | str = "coco",
    iou_threshold: Thresholds | None = None,
) -> ConfusionMatrix:
    """Count what each class of object was taken for. The arguments are those of `match`.

    >>> import lessons_lib as ll
    >>> ll.confusion_matrix(*ll.pedestrian_scene()).counts
    array([[6, 4],
           [2, 0]])
    """
    matches = match(truth, detections, min_score, protocol=protocol, iou_threshold=iou_threshold)
    return ConfusionMatrix(matches)
