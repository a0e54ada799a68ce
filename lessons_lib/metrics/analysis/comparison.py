"""Is one detector really better than another? A paired bootstrap over images."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain
from numbers import Integral
from typing import Any

import numpy as np

from lessons_lib.errors import InputError
from lessons_lib.metrics.arrays import Floats, Ints, mean_of_defined
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.data.ids import Id, find, id_list, in_order, some
from lessons_lib.metrics.engine.threads import each
from lessons_lib.metrics.evaluation import Evaluation, evaluate, for_json
from lessons_lib.metrics.matches import ByClass
from lessons_lib.metrics.protocol import Protocol, Thresholds, resolve
from lessons_lib.tables import ShownAsTables, Table, as_notes

FEW = 30  # images, or groups of them
TOO_FEW = 5  # by luck alone, all five favour the same detector one time in 16
MOST_RESAMPLES = 100_000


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


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(ShownAsTables, Interval):
    """The `Interval` of mAP, with one `per_class`, and each resample's difference in `samples`.

    >>> import lessons_lib as ll
    >>> truth, detections = ll.pedestrian_scene()
    >>> ll.compare(truth, detections, detections).difference
    0.0
    """

    per_class: dict[str, Interval]
    samples: Floats
    n_images: int
    n_groups: int | None  # None if each image was drawn by itself
    protocol: Protocol
    notices: list[str]
    reading: str  # how `load` read the files; empty for arrays

    @property
    def sentence(self) -> str:
        """What the interval allows one to say."""
        if math.isnan(self.difference):
            return "There are no objects to find, so the detectors cannot be compared."
        n, unit = self.n_groups or self.n_images, "group" if self.n_groups else "image"
        if n < 2:
            return (
                f"One {unit} cannot show whether either detector is better: there is no interval."
            )
        interval = f"95 % interval {self.low:+.4f} to {self.high:+.4f}"
        if self.low > 0 or self.high < 0:
            if n <= TOO_FEW:
                return (
                    f"B - A is {self.difference:+.4f} mAP, but {n} {unit}s are too few "
                    "to show which is better: they could all favour one detector by luck."
                )
            winner = "B" if self.low > 0 else "A"
            return (
                f"{winner} is better on {unit}s like these: B - A is {self.difference:+.4f} mAP "
                f"({interval}), more than the choice of test {unit}s readily explains."
            )
        return (
            f"These {n:,} {unit}s do not show which is better: B - A is "
            f"{self.difference:+.4f} mAP, and the {interval} includes 0."
        )

    def to_dict(self) -> dict[str, Any]:
        """The comparison, ready to be written as JSON."""
        overall = Interval(self.a, self.b, self.difference, self.low, self.high)
        return {
            **self.protocol.to_dict(),
            "summary": for_json(asdict(overall)),
            "per_class": {name: for_json(asdict(row)) for name, row in self.per_class.items()},
            **({"groups": self.n_groups} if self.n_groups else {}),
            "sentence": self.sentence,
            "notices": list(self.notices),
            **({"reading": self.reading} if self.reading else {}),
        }

    def tables(self) -> list[Table]:
        """mAP first, then each class's AP."""
        named = [("mAP", self), *self.per_class.items()]
        rows = [[name, row.a, row.b, row.difference, row.low, row.high] for name, row in named]
        title = f"B against A {self.protocol.summary}, {len(self.samples):,} resamples"
        title += f" of {self.n_groups:,} group{'s' * (self.n_groups > 1)}" if self.n_groups else ""
        notes = [self.sentence, *filter(None, [self.reading]), *as_notes(self.notices)]
        return [Table(title, ["", "A", "B", "B - A", "low", "high"], rows, notes)]


def compare(
    truth: Truth,
    a: Detections,
    b: Detections,
    resamples: int = 1000,
    seed: int = 0,
    *,
    protocol: Protocol | str = "coco",
    iou_threshold: Thresholds | None = None,
    groups: Mapping[Any, Any] | None = None,
) -> Comparison:
    """The mAP of `b` less that of `a`, with a 95 % interval for other images like these.

    Each resample draws as many images as there are, with replacement, and evaluates both detectors
    on that same draw. Matching never crosses images, so it is done once, and a draw only says how
    often each image counts.

    Frames of one video are not independent. `groups` maps each image id to its video or drive,
    and whole groups are then drawn in place of images.

    >>> import lessons_lib as ll
    >>> truth = ll.scenes.streets(50)
    >>> a = ll.scenes.simulate_detector(truth)
    >>> ll.compare(truth, a, a.select(min_score=0.8), resamples=200).high < 0
    True
    """
    if not isinstance(resamples, Integral) or not 1 <= resamples <= MOST_RESAMPLES:
        raise InputError(f"resamples must be from 1 to {MOST_RESAMPLES:,}, not {resamples!r}.")
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed must be a whole number of 0 or more, not {seed!r}.")
    protocol = resolve(protocol, iou_threshold)
    protocol.require_outcomes()
    plain = replace(protocol, size_ranges=False, precision_recall=False)  # only mAP is needed
    results = [evaluate(truth, detections, protocol=plain) for detections in (a, b)]
    images = in_order(image for result in results for image in result._curves.data.images)
    classes = np.flatnonzero(results[0].n_truth)  # these are numbered alike for both detectors
    group = np.arange(len(images)) if groups is None else _group_numbers(images, groups)
    n = len(np.unique(group))
    n_groups = None if groups is None else n

    def resampled(curves: Any) -> Floats:
        """One detector's mAP and each class's AP: a row for all images, then one for each draw."""
        position = group[find(curves.data.images, among=images)]
        rng = np.random.default_rng(seed)  # the same seed gives both detectors the same draws
        drawn = (rng.integers(max(n, 1), size=n) for _ in range(resamples))
        draws = (np.bincount(numbers, minlength=n) for numbers in drawn)
        weights = (times[position].astype(np.int64) for times in chain([np.ones(n, int)], draws))
        by_class = (ap[classes] for ap in curves.resampled(weights))
        return np.array([np.append(mean_of_defined(ap), ap) for ap in by_class])

    of_a, of_b = each(resampled, [result._curves for result in results], len(a) + len(b))
    samples = of_b[1:] - of_a[1:]
    overall, *by_class = (
        _interval(score_a, score_b, column if n > 1 else column[:0])
        for score_a, score_b, column in zip(of_a[0].tolist(), of_b[0].tolist(), samples.T)
    )
    names = [results[0].class_names[i] for i in classes]
    return Comparison(
        **asdict(overall),
        per_class=ByClass(zip(names, by_class)),
        samples=samples[:, 0],
        n_images=len(images),
        n_groups=n_groups,
        protocol=protocol,
        notices=_notices(results, n, "group" if n_groups else "image", resamples),
        reading=a.reading if a.reading == b.reading else f"A: {a.reading} B: {b.reading}",
    )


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
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int64)


def _interval(a: float, b: float, samples: Floats) -> Interval:
    """The middle 95 % of the resamples in which the metric is defined."""
    defined = samples[~np.isnan(samples)]
    if not len(defined):
        return Interval(a, b, b - a, math.nan, math.nan)
    # NumPy's default method pulls both ends inwards, which shows when there are few resamples.
    low, high = np.percentile(defined, [2.5, 97.5], method="weibull").tolist()
    return Interval(a, b, b - a, low, high)


def _notices(results: list[Evaluation], n: int, unit: str, resamples: int) -> list[str]:
    of_a, of_b = (result.notices for result in results)
    notices = [notice if notice in of_b else f"A: {notice}" for notice in of_a]
    notices += [f"B: {notice}" for notice in of_b if notice not in of_a]
    if n < FEW:
        notices.append(f"With under {FEW} {unit}s the interval is rough, and often too narrow.")
    if resamples < 100:
        notices.append("With under 100 resamples the ends of the interval are unreliable.")
    return notices
