"""Curves for a subset or a resample of the images, with no new matching or sorting.

A *draw* says how often each image counts. Every count on a curve is then a running total of the
boxes' weights. Totals only add and subtract, so several draws can share one integer, each in its
own bits, and be counted in one pass.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from lessons_lib.metrics.arrays import Ints
from lessons_lib.metrics.engine.areas import Points
from lessons_lib.metrics.engine.ranking import Ranking
from lessons_lib.metrics.engine.sorting import running_total

DRAWS_IN_HAND = 6


class Resampler:
    """The points of one `Ranking`, for any draws.

    It goes through three lists of boxes. The hits give TP. The eligible detections give TP + FP,
    with a short list of extras: add the hits that are not eligible, and take away the detections
    that matched an ignored object.
    """

    def __init__(self, ranking: Ranking) -> None:
        data, rank, n = ranking.data, ranking.rank, len(ranking.rank)
        self.data, self.objects, self.curves = data, ranking.objects, ranking.curves
        self.most_in_a_class = int(np.max([*np.diff(data.class_starts), *data.n_truth], initial=1))
        image = data.detection_image[data.order]
        hits = np.flatnonzero(ranking.is_hit)
        extras = np.flatnonzero(ranking.is_hit != ranking.is_matched)
        points, eligible = hits[ranking.tp - 1], running_total(ranking.is_eligible)
        edges = np.arange(len(ranking.is_hit))[:, None] * n + ranking.class_edges
        negative = ranking.is_matched.take(extras) * len(data.images)  # see `signed`, below
        # For each list: the boxes' images, and how many boxes come up to each point and each edge.
        self.hits = image[rank[hits % n]], ranking.tp, hits.searchsorted(edges)
        at_points = eligible[rank[points % n] + 1]
        self.eligible = image[ranking.is_eligible], at_points, eligible[data.class_starts]
        at_points = extras.searchsorted(points, "right")
        self.extras = image[rank[extras % n]] + negative, at_points, extras.searchsorted(edges)

    def points(self, draws: Iterable[Ints]) -> Iterator[Points]:
        """The points of each draw."""
        draws = (draw.astype(np.int64) for draw in draws)  # a browser counts in 32 bits
        while in_hand := list(islice(draws, DRAWS_IN_HAND)):
            bits = (self.most_in_a_class * int(np.max(in_hand, initial=1))).bit_length()
            for start in range(0, len(in_hand), 63 // bits):
                together = in_hand[start : start + 63 // bits]
                shifts = range(0, bits * len(together), bits)
                counts = self._count(np.sum([w << s for w, s in zip(together, shifts)], axis=0))
                for shift in shifts:
                    tp, seen, *totals = (_unpack(count, shift, bits) for count in counts)
                    yield Points(tp, seen.clip(1, 2**bits, out=seen), self.curves, *totals)

    def _count(self, weights: Ints) -> list[Ints]:
        """TP and TP + FP at each point, TP and FP of each curve, and each class's objects."""
        signed, n_points = np.concatenate([weights, -weights]), np.diff(self.curves)
        tp, tp_edges = _read_totals(weights, *self.hits)
        seen, seen_edges = _read_totals(weights, *self.eligible)
        extra, extra_edges = _read_totals(signed, *self.extras)
        seen += extra
        seen_edges = seen_edges + extra_edges
        tp -= np.repeat(tp_edges[:, :-1], n_points)  # each curve counts from its own start
        seen -= np.repeat(seen_edges[:, :-1], n_points)
        data, n_truth = self.data, np.zeros(len(self.data.class_names), np.int64)
        np.add.at(n_truth, data.truth_class[self.objects], weights[data.truth_image[self.objects]])
        return [tp, seen, np.diff(tp_edges), np.diff(seen_edges - tp_edges), n_truth]


def _read_totals(weights: Ints, images: Ints, at_points: Ints, at_edges: Ints) -> tuple[Ints, Ints]:
    total = running_total(weights.take(images))
    return total.take(at_points), total.take(at_edges)


def _unpack(packed: Ints, shift: int, bits: int) -> Ints:
    count = packed >> shift
    count &= 2**bits - 1
    return count
