"""A line sweep: finding the boxes that lie near each other, without trying every pair."""

from collections.abc import Iterator

import numpy as np

from lessons_lib.metrics.arrays import Floats, Ints
from lessons_lib.metrics.boxes import BLOCK
from lessons_lib.metrics.engine.sorting import running_total, sort_order

STRIPS = 2**16  # rounded to one of this many strips, positions sort as quickly as integers


def search_radius(sides: Floats, iou: float) -> Floats:
    """How far from a box's centre another's can lie, along each side, if they have this IoU.

    >>> search_radius(np.array([40.0, 100.0]), iou=0.5)
    array([20., 50.])
    """
    return sides * ((1 - iou) / (2 * iou))


def centres(boxes: Floats) -> Floats:
    """Two rows, x and y, from four: x1, y1, x2 and y2."""
    middle = boxes[:2] + boxes[2:]
    middle /= 2
    return middle


class Neighbours:
    """For each centre, the `others` of its group that lie within its radius, across and down.

    Centres, radii and others each come as two rows, x and y. With the others sorted by group and
    from left to right, those near enough in x are one stretch: `counts` of them, from `first` on.
    """

    def __init__(
        self, centre: Floats, radius: Floats, group: Ints, others: Floats, other_group: Ints
    ) -> None:
        radius = radius + 1e-9 * (abs(centre) + radius)  # room for rounding
        groups, n = np.concatenate([group, other_group, group]), len(group)

        def points(axis: int) -> Floats:
            ends = centre[axis] - radius[axis], centre[axis] + radius[axis]
            return np.concatenate([ends[0], others[axis], ends[1]])

        axis, sweep = 0, _sweep(n, groups, _strips(points(0), centre[0]))
        # Boxes stacked like lines of text share a few strips. So do all, if one lies far away.
        if sweep[2].sum() > 50 * len(groups):
            exact = [(axis, _sweep(n, groups, points(axis))) for axis in (0, 1)]
            axis, sweep = min(exact, key=lambda way: way[1][2].sum())
        self.order, self.first, self.counts = sweep
        self._centre, self._radius = centre[1 - axis], radius[1 - axis]
        self._others = others[1 - axis][self.order]

    def blocks(self) -> Iterator[Ints]:
        """The rows of the centres in order, in blocks that have about BLOCK neighbours each."""
        before = running_total(self.counts)[:-1]
        starts = np.unique(before.searchsorted(np.arange(0, before[-1] + 1, BLOCK))).tolist()
        return map(np.arange, starts, [*starts[1:], len(before)])

    def pairs(self, rows: Ints) -> tuple[Ints, Ints]:
        """Each of these rows beside each of its neighbours, as two columns."""
        counts = self.counts.take(rows)
        owner = np.repeat(rows, counts)
        place = np.repeat(self.first.take(rows) + counts - np.cumsum(counts), counts)
        place += np.arange(len(place))
        gap = self._others.take(place)  # the sweep saw to one axis, and this is the other
        gap -= self._centre.take(owner)
        near = np.flatnonzero(np.abs(gap, out=gap) <= self._radius.take(owner))
        return owner.take(near), self.order.take(place.take(near))


def _strips(points: Floats, centre: Floats) -> Ints:
    """The strip in which each point lies, of STRIPS from the first centre to the last."""
    low, span = centre.min(), np.ptp(centre)
    points -= low - 0.1 * span
    points *= STRIPS / max(1.2 * span, 1e-100)
    return points.clip(0, STRIPS - 1, out=points).astype(np.int64)


def _sweep(n: int, groups: Ints, points: np.ndarray) -> tuple[Ints, Ints, Ints]:
    """The others in order, and for each stretch its first one and their count.

    The points are the starts of n stretches, then the others, then the ends of the stretches.
    Sort them all together, and count how many of the others come before each start and end.
    """
    order = sort_order(groups, points)
    is_other = (order >= n) & (order < len(order) - n)
    before = np.empty_like(order)
    before[order] = running_total(is_other)[1:]
    return order[np.flatnonzero(is_other)] - n, before[:n], before[-n:] - before[:n]
