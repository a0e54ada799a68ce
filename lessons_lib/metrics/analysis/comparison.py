"""Is one detector really better than another, and should it ship?"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, replace
from functools import partial
from typing import Any, cast

from lessons_lib.errors import InputError
from lessons_lib.metrics.analysis.bootstrap import METRICS, RESAMPLES, SHARED, Bootstrap, Interval
from lessons_lib.metrics.analysis.deployment import Deployment
from lessons_lib.metrics.arrays import checked_number
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.data.ids import some
from lessons_lib.metrics.engine.summary import Curves
from lessons_lib.metrics.evaluation import Evaluation, evaluate, for_json
from lessons_lib.metrics.matches import ByClass, MinScore
from lessons_lib.metrics.protocol import Protocol, Thresholds, resolve
from lessons_lib.tables import ShownAsTables, Table, as_notes

FEW = 30  # images, or groups of them
TOO_FEW = 5  # by luck alone, all five favour the same detector one time in 16
MOST_RESAMPLES = 100_000


class Comparison(ShownAsTables, Interval):
    """The `Interval` of mAP, with one `per_class`, and each resample's difference in `samples`.

    `judged` has the interval of mAP or, with a score threshold, those of recall and precision.
    With a margin, `passed` says if B may ship, and `gate` says why.

    >>> import lessons_lib as ll
    >>> truth, detections = ll.pedestrian_scene()
    >>> ll.compare(truth, detections, detections).difference
    0.0
    """

    def __init__(
        self,
        protocol: Protocol,
        results: list[Evaluation],
        draw: Callable[..., Bootstrap],
        grouped: bool,
        margin: float | None,
    ) -> None:
        drawn = draw()
        super().__init__(*astuple(drawn.interval("mAP")))
        self.protocol, self.margin, self._drawn = protocol, margin, drawn
        self.samples = drawn.b[RESAMPLES, 0, 0] - drawn.a[RESAMPLES, 0, 0]
        self.n_images, self.n_groups = len(drawn.images), drawn.n_drawn if grouped else None
        self._unit, classes = "group" if grouped else "image", enumerate(drawn.with_objects, 1)
        self.per_class = ByClass({name: drawn.interval("mAP", i) for i, name in classes})
        self.at_min_score = self._rates() if drawn.deployed else {}
        judged = ["recall", "precision"] if drawn.deployed else ["mAP"]
        self.judged = {name: drawn.interval(name) for name in judged}
        self._without = {name: drawn.interval(name, draw=SHARED).difference for name in judged}
        self._undetected = {x: len(r.images_without_detections) for x, r in zip("ab", results)}
        # A win or a pass must also hold where both have detections: an export may be cut short.
        at_stake = margin is not None or self._verdict(drawn) != "unclear"
        self._both = draw(both=True) if at_stake and not drawn.whole else drawn
        self.passed = None if margin is None else not self._objection(-margin)
        self.notices = self._notices(*(result.notices for result in results))
        of_a, of_b = (result.reading for result in results)
        self.reading = of_a if of_a == of_b else f"A: {of_a} B: {of_b}"

    def _rates(self) -> dict[str, Any]:
        drawn, columns = self._drawn, range(len(self._drawn.names) + 1)
        pooled, *rows = ({rate: drawn.interval(rate, i) for rate in METRICS[1:]} for i in columns)
        of_a, of_b = (one.matches.scores_kept for one in drawn.deployed)
        kept = of_a if of_a == of_b else f"{of_a} for A and {of_b} for B"
        at = f"{resolve(self.protocol, single=True).summary}, {kept}"
        return {"conditions": at, "summary": pooled, "per_class": ByClass(zip(drawn.names, rows))}

    @property
    def verdict(self) -> str:
        """B is "worse" if clearly so in one metric, "better" if so at no cost; or "unclear"."""
        found = self._verdict(self._drawn)
        return found if found == self._verdict(self._both) else "unclear"

    def _verdict(self, drawn: Bootstrap) -> str:
        judged = [*map(drawn.interval, self.judged)] if drawn.n_with_objects > TOO_FEW else []
        if any(row.high < 0 for row in judged):
            return "worse"
        better = any(row.low > 0 for row in judged) and all(row.low >= 0 for row in judged)
        return "better" if better else "unclear"

    @property
    def sentence(self) -> str:
        """What the intervals allow one to say."""
        n, few, unit = self._drawn.n_drawn, self._drawn.n_with_objects, self._unit
        if not few:
            return "There are no objects to find, so the detectors cannot be compared."
        if n < 2:
            return f"One {unit} cannot show which detector is better: there is no interval."
        opening = f"These {n:,} {unit}s do not show which is better"
        if few <= TOO_FEW:
            opening = f"{n:,} {unit}s are too few to tell, with objects in only {few}"
        elif self.verdict != "unclear":
            worse = "B is worse" if self.at_min_score else "A is better"
            opening = f"{worse if self.verdict == 'worse' else 'B is better'} on {unit}s like these"
        elif self._verdict(self._drawn) != "unclear":
            opening = "No winner, as the images where both have detections do not bear out this gap"
        differences = " and ".join(
            f"{_signed(x.difference)} {name} (95 % interval {_signed(x.low)} to {_signed(x.high)})"
            for name, x in self.judged.items()
        )
        return f"{opening}: B - A is {differences}."

    @property
    def gate(self) -> str:
        """What was judged against the margin, and how that came out."""
        if self.margin is None:
            return ""
        at = self.at_min_score.get("conditions", self.protocol.summary)
        what = f"{' and '.join(self.judged)} of {some([*self.per_class]) or 'no class'} {at}"
        why = "PASS: B is no worse" if self.passed else f"FAIL: {self._objection(-self.margin)}"
        return f"{why}. Judged: {what}, with a margin of {self.margin:g}."

    def _objection(self, floor: float) -> str:
        """Why B does not pass; empty if it does."""
        kept = [one.matches.tp + one.matches.fp for one in self._drawn.deployed]
        if empty := [name for name, n in zip("AB", kept or self._drawn.n_detections) if not n]:
            return f"there are no detections from {' or '.join(empty)}"
        for drawn, where in [(self._drawn, ""), (self._both, " where both have detections")]:
            too_few = f"too few {self._unit}s to tell{where}"
            if drawn.n_with_objects <= TOO_FEW:
                return f"{too_few}, with objects in only {drawn.n_with_objects}"
            for name in sorted(self.judged, key=lambda name: drawn.interval(name).high):
                if (row := drawn.interval(name)).high < floor:
                    return f"B's {name} is lower by at least {-row.high:.4f}{where}"
                if not (low := min(row.low, row.difference - drawn.unseen)) > floor:
                    return f"{too_few}, as B's {name} may be {-low:z.4f} lower"
        return ""

    def _coverage(self) -> str:
        a, b = self._drawn.unshared.values()
        only = f"Images on which only A has detections: {a}. Only B: {b}."
        rest = " and ".join(f"{_signed(value)} {name}" for name, value in self._without.items())
        return f"{only} Without those, B - A is {rest}." if a or b else ""

    def _notices(self, of_a: list[str], of_b: list[str]) -> list[str]:
        notices = [notice if notice in of_b else f"A: {notice}" for notice in of_a]
        notices += [f"B: {notice}" for notice in of_b if notice not in of_a]
        if self._drawn.n_with_objects < FEW:
            notices.append(f"With objects in under {FEW} {self._unit}s the interval is rough.")
        if len(self.samples) < 100:
            notices.append("With under 100 resamples the ends of the interval are unreliable.")
        return notices

    def to_dict(self) -> dict[str, Any]:
        """The comparison, ready to be written as JSON."""
        gate = {"margin": self.margin, "passed": self.passed, "sentence": self.gate}
        return {
            **self.protocol.to_dict(),
            **_for_json({"summary": Interval(*astuple(self)), "per_class": self.per_class}),
            **({"at_min_score": _for_json(self.at_min_score)} if self.at_min_score else {}),
            **({"groups": self.n_groups} if self.n_groups else {}),
            "images_without_detections": self._undetected,
            "coverage": {**self._drawn.unshared, "without": for_json(self._without)},
            "verdict": self.verdict,
            "sentence": self.sentence,
            **({"no_worse_than": gate} if self.gate else {}),
            "notices": list(self.notices),
            **({"reading": self.reading} if self.reading else {}),
        }

    def tables(self) -> list[Table]:
        """mAP and each class's AP, then any rates at the score threshold."""
        header = ["A", "B", "B - A", "low", "high"]
        rows = [[name, *astuple(row)] for name, row in [("mAP", self), *self.per_class.items()]]
        title = f"B against A {self.protocol.summary}, {len(self.samples):,} resamples"
        title += f" of {self.n_groups:,} group{'s' * (self.n_groups > 1)}" if self.n_groups else ""
        tables = [Table(title, ["", *header], rows)]
        if at := self.at_min_score:
            named = [("all classes", at["summary"])] if len(at["per_class"]) != 1 else []
            named += [(name, at["per_class"][name]) for name in self.per_class]
            rows = [[name, rate, *astuple(row[rate])] for name, row in named for rate in row]
            tables.append(Table(f"Rates {at['conditions']}", ["class", "rate", *header], rows))
        bare = "Images with objects and no detection: A {a}, B {b}.".format(**self._undetected)
        notes = filter(None, [self.sentence, bare, self._coverage(), self.reading])
        return [*tables[:-1], replace(tables[-1], notes=[*notes, *as_notes(self.notices)])]


def _signed(value: float) -> str:
    return "undefined" if math.isnan(value) else f"{value:+.4f}"


def _for_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _for_json(inner) for name, inner in value.items()}
    return for_json(vars(value)) if isinstance(value, Interval) else value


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
    min_score: MinScore | tuple[MinScore, MinScore] = None,
    no_worse_than: float | None = None,
) -> Comparison:
    """The mAP of `b` less that of `a`, with a 95 % interval for other images like these.

    Each resample draws as many images as there are, with replacement, and evaluates both detectors
    on that same draw. Matching never crosses images, so it is done once, and a draw only says how
    often each image counts.

    - `groups` maps each image id to its video or drive, since frames are not independent. Whole
      groups are then drawn in place of images.
    - `min_score` is the score threshold that you deploy, or a pair with one for each detector.
      Recall and precision at it are then judged in place of mAP.
    - `no_worse_than` is a margin: B has `.passed` if each judged interval lies above minus that.

    >>> import lessons_lib as ll
    >>> truth = ll.scenes.streets(50)
    >>> a = ll.scenes.simulate_detector(truth)
    >>> ll.compare(truth, a, a.select(min_score=0.8), resamples=200).verdict
    'worse'
    """
    if (margin := no_worse_than) is not None:
        margin = checked_number("The margin, in which a point is 0.01,", margin, 0.0, 0.99)
    resamples = checked_number("resamples", resamples, 1 if margin is None else 100, MOST_RESAMPLES)
    seed = checked_number("seed", seed, 0)
    scores = min_score if isinstance(min_score, Sequence) else [min_score] * 2
    if len(scores) != 2 or (None in scores and min_score is not None):
        raise InputError(f"Give one min_score, or one for each detector, not {min_score!r}.")
    protocol = resolve(protocol, iou_threshold)
    protocol.require_outcomes()
    plain = replace(protocol, size_ranges=False, precision_recall=False)  # only mAP is needed
    results = [evaluate(truth, detections, protocol=plain) for detections in (a, b)]
    deployed = [] if min_score is None else list(map(Deployment, results, scores))
    curves = [cast(Curves, result._curves) for result in results]
    draw = partial(Bootstrap, curves, deployed, groups, resamples, seed)
    return Comparison(protocol, results, draw, groups is not None, margin)
