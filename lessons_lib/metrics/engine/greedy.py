"""Greedy matching for every image, class, IoU threshold and size range at once.

In the plain loop each detection in turn, by falling score, takes its best free object. Boxes of
different images or classes never affect each other. So round r can give the r-th detection of
every image and class its turn, all in one step.

Each IoU threshold and size range is a separate matching. Call it a *lane*, and give it one bit
of an integer: then `&` and `|` settle all lanes together.
"""

from functools import reduce
from typing import NamedTuple

import numpy as np

from lessons_lib.metrics.arrays import Bits, Flags, Floats, Ints
from lessons_lib.metrics.engine.dataset import Dataset
from lessons_lib.metrics.engine.pairs import ALMOST_ONE, Pairs
from lessons_lib.metrics.engine.sorting import place_in_run, run_starts, running_total, sort_order
from lessons_lib.metrics.engine.threads import meanwhile

AT_ONCE = 16  # thresholds: with four size ranges, they fill the 64 bits of an integer


class Matching(NamedTuple):
    """The `pairs` that match in some lane, by rank, and in which lanes they do."""

    pairs: Pairs
    rank: Ints  # of each pair's detection
    matched: dict[str, Flags]  # for each size range: a row for each threshold, a flag for each pair


def match_greedily(data: Dataset, candidates: Pairs, *, by_size: bool = False) -> Matching:
    """By falling score, each detection takes its best free candidate, at each IoU threshold.

    With `by_size`, the same is done again for each of COCO's size ranges.
    """
    counted = data.counted_by_size if by_size else {"all": data.counted}
    groups = np.hsplit(data.thresholds, range(AT_ONCE, data.thresholds.shape[1], AT_ONCE))
    won = meanwhile(
        lambda: [_lanes_won(data, candidates, some, list(counted.values())) for some in groups],
        lambda: by_size and data.rank_in_group,  # COCO's recalls will need it next
        len(data.detections) * by_size,
    )
    rows = np.flatnonzero(reduce(np.bitwise_or, won) != 0)
    rank = data.rank[candidates.detection[rows]]
    order = sort_order(rank)
    rows = rows[order]
    matched = np.empty((len(counted), data.thresholds.shape[1], len(rows)), bool)
    for i, (lanes, thresholds) in enumerate(zip(won, groups)):
        n = thresholds.shape[1]
        shifts = n * np.arange(len(counted), dtype=np.uint64)
        by_range = (lanes.take(rows) >> shifts[:, None]).astype(np.uint16)
        for bit in range(n):
            np.not_equal(by_range & (1 << bit), 0, out=matched[:, i * AT_ONCE + bit])
    return Matching(candidates.take(rows), rank[order], dict(zip(counted, matched)))


def _lanes_won(data: Dataset, pairs: Pairs, thresholds: Floats, counted: list[Flags]) -> Bits:
    """The lanes in which each pair matches. Lane `size_range * n + threshold` is one matching."""
    n = thresholds.shape[1]
    passes = np.zeros(len(pairs.overlap), np.uint16)
    classes = data.detection_class[pairs.detection] if (thresholds != thresholds[:1]).any() else 0
    for bit, threshold in enumerate(np.minimum(thresholds, ALMOST_ONE).T if len(passes) else []):
        passes |= (pairs.overlap >= threshold[classes]) * np.uint16(1 << bit)
    lanes = passes * np.uint64(sum(1 << (n * i) for i in range(len(counted))))  # a copy per range
    counted_lanes = np.zeros(len(data.truth), np.uint64)
    for i, flags in enumerate(counted):
        counted_lanes |= flags * np.uint64((2**n - 1) << (n * i))

    # A detection near several objects tries those that count before ignored ones, and among those
    # the best overlap first. So each of its pairs is listed twice, once for each kind of lane.
    is_one_of_several = (np.bincount(pairs.detection) > 1)[pairs.detection]
    single, several = np.flatnonzero(~is_one_of_several), np.flatnonzero(is_one_of_several)
    tie_break = pairs.truth[several]
    if data.protocol.matching != "best-free-first":  # by COCO's rule the last object wins a tie
        tie_break = len(data.truth) - tie_break
    several = several[sort_order(-pairs.overlap[several], tie_break)]
    first_try = lanes[several] & counted_lanes[pairs.truth[several]]
    rows = np.concatenate([single, several, several])
    lanes = np.concatenate([lanes[single], first_try, lanes[several] ^ first_try])
    tried = np.flatnonzero(lanes != 0)
    detection = pairs.detection[rows[tried]]
    tried = tried[sort_order(data.detection_image[detection], data.rank[detection])]
    rows, lanes = rows[tried], lanes[tried]

    detection, won = pairs.detection[rows], np.zeros(len(pairs.overlap), np.uint64)
    group = data.detection_group[detection]
    np.add.at(won, rows, settle(group, detection, pairs.truth[rows], lanes, data.reusable))
    return won


def settle(group: Ints, chooser: Ints, wanted: Ints, lanes: Bits, reusable: Flags) -> Bits:
    """Of the `lanes` in which each candidate pair passes, those in which it is matched.

    Pairs come sorted by group. In a group each chooser has its turn, with its favourite first,
    and takes the first `wanted` box that is still free. A `reusable` box always stays free.

    Here two detections want one object, and only the second passes the stricter threshold:

    >>> group, chooser, wanted = np.array([[0, 0], [0, 1], [0, 0]])
    >>> settle(group, chooser, wanted, np.array([0b01, 0b11], np.uint64), np.array([False]))
    array([1, 2], dtype=uint64)
    """
    if not len(group):
        return lanes
    is_favourite = run_starts(chooser)
    turn = place_in_run(group[is_favourite])[np.cumsum(is_favourite) - 1]
    order = sort_order(turn)
    box, won = wanted.take(order), lanes.take(order)
    choice = place_in_run(chooser).take(order)  # 0 for a favourite, 1 for a second choice...
    taken = np.zeros(len(reusable) + 1, np.uint64)
    slot = np.where(reusable.take(box), len(reusable), box)  # nobody looks at the last slot
    edges = running_total(np.bincount(turn)).tolist()
    last_choices = np.maximum.reduceat(choice, edges[:-1]).tolist()
    for start, stop, last_choice in zip(edges, edges[1:], last_choices):
        now = won[start:stop]
        now &= ~taken.take(box[start:stop])
        if last_choice:
            now &= ~_free_earlier(now, choice[start:stop], last_choice)
        np.add.at(taken, slot[start:stop], now)
    result = np.empty_like(won)
    result[order] = won
    return result


def _free_earlier(free: Bits, choice: Ints, last_choice: int) -> Bits:
    """For each pair, the lanes in which one of the same chooser's earlier choices is free."""
    earlier = np.zeros_like(free)
    np.multiply(free[:-1], choice[1:] > 0, out=earlier[1:])
    back = 1
    while back < last_choice:  # each step looks twice as far back
        earlier[back:] |= earlier[:-back] * (choice[back:] > back)
        back *= 2
    return earlier
