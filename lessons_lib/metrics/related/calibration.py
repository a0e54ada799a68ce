"""Calibration: whether nine in ten of the detections that score 0.9 are right."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.errors import InputError
from lessons_lib.metrics.arrays import Floats, Ints, as_floats, checked_number, divide
from lessons_lib.metrics.curves import pr_curve
from lessons_lib.tables import ShownAsTables, Table, number

MOST_BINS = 1000


@dataclass(frozen=True, repr=False, eq=False)
class Calibration(ShownAsTables):
    """A value for each bin of scores that holds a detection. `calibration` makes it.

    >>> import lessons_lib as ll
    >>> ll.calibration([True, False, False], [0.95, 0.95, 0.15]).precision
    array([0. , 0.5])
    """

    counts: Ints
    mean_score: Floats
    precision: Floats

    @property
    def error(self) -> float:
        """The expected calibration error (ECE): the bins' mean gap, weighted by their counts."""
        gaps = abs(self.mean_score - self.precision)
        return float(divide((self.counts * gaps).sum(), self.counts.sum()))

    def tables(self) -> list[Table]:
        """A row for each bin."""
        rows = list(zip(self.counts.tolist(), self.mean_score.tolist(), self.precision.tolist()))
        title = f"Expected calibration error {number(self.error)}"
        return [Table(title, ["detections", "mean score", "precision"], rows)]


def calibration(hits: ArrayLike, scores: ArrayLike, n_bins: int = 10) -> Calibration:
    """Sort detections into equal bins of score, and set each bin's precision beside its score.

    A score on the edge between two bins goes into the lower one.

    >>> import lessons_lib as ll
    >>> ll.calibration([True, False, False, False], [0.75, 0.75, 0.25, 0.25]).error
    0.25
    """
    hits, scores = as_floats(hits, "hits"), as_floats(scores, "scores")
    pr_curve(hits, len(hits), scores)  # checks that there is one flag for each score
    if ((scores < 0) | (scores > 1)).any():
        raise InputError("Only scores from 0 to 1 can be read as chances. Give logits a sigmoid.")
    n_bins = checked_number("n_bins", n_bins, 1, MOST_BINS)

    bins = np.searchsorted(np.arange(1, n_bins) / n_bins, scores)
    counts = np.bincount(bins)
    used = counts > 0
    mean_score = np.bincount(bins, weights=scores)[used] / counts[used]
    precision = np.bincount(bins, weights=hits)[used] / counts[used]
    return Calibration(counts[used], mean_score, precision)
