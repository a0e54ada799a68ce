"""Two detectors' metrics on the same draws of the images."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np

from lessons_lib.errors import InputError
from lessons_lib.metrics.analysis.deployment import Deployment
from lessons_lib.metrics.arrays import Floats, Ints, divide, mean_of_defined
from lessons_lib.metrics.data.ids import Id, find, id_list, in_order, some
from lessons_lib.metrics.engine.summary import Curves
from lessons_lib.metrics.engine.threads import each
from lessons_lib.metrics.matches import Matches

METRICS = ("mAP", "recall", "precision", "fp_per_image")
BOXES_AT_A_TIME = 30_000_000  # a fraction of a second's work, after which Ctrl-C is heard
UNSEEN = 3  # a loss of 3 / n strikes none of n objects one time in 20, and then no resample has it
AS_GIVEN, SHARED, RESAMPLES = 0, 1, slice(2, None)  # the draws; SHARED leaves out `unshared`


@dataclass(frozen=True)
class Interval:
    """The values `a` and `b`, their `difference` b - a, and its 95 % interval, `low` to `high`.

    >>> Interval(a=0.5, b=0.75, difference=0.25, low=0.1, high=0.4).low > 0
    True
    """

    a: float
    b: float
    difference: float
    low: float
    high: float


class Bootstrap:
    """Tables `a` and `b`, by draw, metric and class. A draw says how often each image counts.

    The classes are all of them together, then each of `names`. Rates need `deployed` thresholds.
    With `both`, only images where both have detections count, and only what is judged is measured.
    """

    def __init__(
        self,
        curves: list[Curves],
        deployed: list[Deployment],
        groups: Any,
        resamples: int,
        seed: int,
        both: bool = False,
    ) -> None:
        self.deployed, data = deployed, curves[0].data
        self.images = images = in_order([*data.images, *curves[1].data.images])
        group = np.arange(len(images)) if groups is None else _group_numbers(images, groups)
        places = [find(own.data.images, among=images) for own in curves]
        self.n_drawn = n = len(np.unique(group))
        self.with_objects = [data.class_names[i] for i in np.flatnonzero(data.n_truth)]
        self.names = [*dict.fromkeys(chain(self.with_objects, *(d.per_class for d in deployed)))]
        in_a, in_b = (find(images, among=own.data.detections.images) >= 0 for own in curves)
        self.unshared = {"only_a": int((in_a > in_b).sum()), "only_b": int((in_b > in_a).sum())}
        counts, objects = in_a & in_b | (not both), places[0][data.truth_image[data.counted]]
        self.whole = (in_a == in_b).all() and in_a[objects].all()  # `both` would change nothing
        self.n_with_objects = len(np.unique(group[objects[counts[objects]]]))
        tallies = [_Tally(one.matches) for one in deployed]

        def measure(draws: list[Ints], i: int) -> Floats:
            weights = [(times * counts)[places[i]] for times in draws]
            unneeded = np.full((len(draws), len(curves[i].data.class_names)), np.nan)
            by_draw = unneeded if both and deployed else curves[i].resampled(weights)
            ap = [[mean_of_defined(ap), *ap, np.nan] for ap in by_draw]
            table = np.stack([np.array(ap), *(tallies[i].rates(weights) if tallies else [])], 1)
            column = {name: j + 1 for j, name in enumerate(curves[i].data.class_names)}
            return table[..., [0, *(column.get(name, -1) for name in self.names)]]

        rng, fixed = np.random.default_rng(seed), np.array([np.ones(len(images)), in_a == in_b])
        drawn = (np.bincount(rng.integers(max(n, 1), size=n), None, n) for _ in range(resamples))
        draws, parts = chain(fixed.astype(np.int64), (times[group] for times in drawn)), []
        self.n_detections = boxes = [len(own.data.detections) for own in curves]
        at_a_time = BOXES_AT_A_TIME // (sum(boxes) + 100 * len(images) + 100_000) + 1
        while some_draws := list(islice(draws, at_a_time)):
            parts.append(each(partial(measure, some_draws), [0, 1], sum(boxes)))
        self.a, self.b = np.concatenate(parts, axis=1)
        itself = np.array_equal(data.detections.scores, curves[1].data.detections.scores)
        itself &= np.array_equal(self.a, self.b, equal_nan=True)  # then nothing can be lost
        self.unseen = 0 if itself or both else UNSEEN / max(len(objects), 1)

    def interval(self, metric: str, column: int = 0, draw: int = AS_GIVEN) -> Interval:
        """The middle 95 % of the resamples in which the metric is defined."""
        a, b = (table[:, METRICS.index(metric), column] for table in (self.a, self.b))
        defined, ends = (b - a)[RESAMPLES][~np.isnan(b - a)[RESAMPLES]], [math.nan] * 2
        if len(defined) and self.n_drawn > 1:
            # NumPy's default method pulls both ends inwards, which shows with few resamples.
            ends = np.percentile(defined, [2.5, 97.5], method="weibull").tolist()
        return Interval(float(a[draw]), float(b[draw]), float(b[draw] - a[draw]), *ends)


def _group_numbers(images: Sequence[Id], groups: Mapping[Any, Any]) -> Ints:
    """Each image's group, numbered from 0."""
    if not hasattr(groups, "items"):
        raise InputError("groups must be a dict from image id to group, as in {17: 'drive 2'}.")
    pairs = list(groups.items())
    keys = id_list([image for image, _ in pairs], "The image ids in groups")
    position = find(images, among=keys).tolist()
    if missing := [image for image, i in zip(images, position) if i < 0]:
        raise InputError(
            f"groups has no entry for the images {some(missing)}. It maps every image id to its "
            "group, those without objects too."
        )
    numbers: dict[Id, int] = {}
    names = id_list([pairs[i][1] for i in position], "The groups' names")
    if len(set(names)) == len(names) > 1:
        raise InputError(
            f"Every group holds one image: {some(names)}. Give the frames of a video the same "
            "group or, if the images are independent, give no groups."
        )
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int64)


class _Tally:
    """The TP, FP and FN of each class in each image, wherever there are any."""

    def __init__(self, matches: Matches) -> None:
        n, self.n_columns = max(len(matches.images), 1), len(matches.class_names) + 2
        detections = (matches.detection_class + 1) * n + matches.detection_image
        objects = (matches.truth_class + 1) * n + matches.truth_image
        kinds = detections[matches.is_tp], detections[matches.is_fp], objects[matches.is_fn]
        cells = np.concatenate([kind + i * self.n_columns * n for i, kind in enumerate(kinds)])
        cells, self.counts = np.unique(cells, return_counts=True)
        self.totals, self.starts = np.unique(cells // n, return_index=True)
        self.images = cells % n

    def rates(self, weights: list[Ints]) -> list[Floats]:
        """The three rates of each draw: pooled, by class, and last for a class without boxes."""
        counts = np.zeros((len(weights), 3, self.n_columns))
        for row, times in zip(counts, weights):
            row.flat[self.totals] = np.add.reduceat(times[self.images] * self.counts, self.starts)
        counts[..., 0] = counts.sum(axis=2)
        tp, fp, fn = counts.swapaxes(0, 1)
        return [divide(tp, tp + fn), divide(tp, tp + fp), divide(fp, np.sum(weights, 1)[:, None])]
