"""Why another tool prints another number for the same boxes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from lessons_lib.errors import InputError, worded
from lessons_lib.metrics.analysis.between_protocols import RULES, Stop, walk
from lessons_lib.metrics.analysis.reported_number import (
    MOST_LUCK,
    Lead,
    Reported,
    read_reported,
    search,
)
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.data.ids import id_list
from lessons_lib.metrics.evaluation import Evaluation, evaluate, for_json
from lessons_lib.metrics.protocol import NAMED, ULTRALYTICS, Protocol, Thresholds, resolve
from lessons_lib.metrics.selection import select_classes
from lessons_lib.tables import ShownAsTables, Table, as_notes, number

DIGITS = 4
MATTERS = 0.001  # a smaller move hardly shows in three decimals
CLIPPING = 0.0045  # Ultralytics' files have been this far from what it printed, with its rounding


@dataclass(frozen=True, repr=False, eq=False)
class Explanation(ShownAsTables):
    """The walk from one protocol to another, and the leads on a number. `explain` makes it.

    - `steps`: (rule, mAP) pairs. The first holds the name and the mAP of `start`; each later one a
      rule that was changed, and the mAP after that. The last mAP is that of `end`.
    - `leads`: the ways to get the `reported` number, out of all those `tried`. There are none if
      `luck`, the share of such numbers that would fit one by chance, is 5 % or more.

    >>> import lessons_lib as ll
    >>> print(ll.explain(*ll.scenes.busy_streets(), reported="73.7%").leads[0])
    mAP under voc07
    """

    start: Protocol
    end: Protocol
    stops: list[Stop]
    reported: Reported | None
    leads: list[Lead]
    tried: list[Lead]
    luck: float
    notices: list[str]
    reading: str  # how `load` read the files; empty for arrays

    @property
    def steps(self) -> list[tuple[str, float]]:
        """Each rule that was changed, with the mAP after it."""
        return [(stop.rule, stop.mAP) for stop in self.stops]

    @property
    def sentences(self) -> list[str]:
        """What the leads mean and what the walk shows, in words."""
        first_lead = [f"The first lead is {lead}." for lead in self.leads[:1]]
        return [*first_lead, *self._about_leads(), *self._about_walk()]

    def _about_leads(self) -> list[str]:
        if self.reported is None:
            return []
        (text, value, _), tried = self.reported, f"the {len(self.tried):,} values tried"
        narrow = worded("the other tool's rules (--from) and --metric", "start= and metric=")
        luck = f"{100 * self.luck:.2g} % of numbers like {text} would fit one of {tried} by luck"
        plain, beside = [x for x in self.tried if not x.accidents], self.reported.beside
        if self.leads:
            ways = {(lead.metric, lead.protocol) for lead in self.leads[:1] if lead.accidents}
            as_given = (x for x in plain if (x.metric, x.protocol) in ways)
            said = [f"On the files as they are, {x} is {beside(x.value)}." for x in as_given]
            said.append(f"This is no proof: {luck}. Check the other tool's version and settings.")
        elif self.luck >= MOST_LUCK:
            said = ["Nothing fits the files as they are."] * (plain != self.tried)
            said.append(f"No lead would be safe: {luck}. Narrow it with more digits, {narrow}.")
        else:
            said = [f"Nothing fits: none of {tried} rounds to {text}. Check {narrow}."]
            said.append("Check too that both had the same images, labels, classes and detections.")
        gaps = (abs(x.value - value) for x in plain if x.protocol.precision_recall)  # Ultralytics'
        if not any(self.reported.fits(x.value) for x in plain) and any(x < CLIPPING for x in gaps):
            said.append("Ultralytics clips the boxes that it saves, which can make so small a gap.")
        return said

    def _about_walk(self) -> list[str]:
        if math.isnan(self.stops[0].mAP + self.stops[-1].mAP):
            return ["No object counts under one of the protocols, so there is no gap to explain."]
        if len(self.stops) == 1:
            return ["The two agree on every rule that can move mAP."]
        said = [self._what_moves(metric) for metric in self._metrics()]
        if idle := [RULES[stop.rule] for stop in self.stops[1:] if stop not in self._moving()]:
            said.append(f"These differ too, but change nothing here: {', '.join(idle)}.")
        if not (self.start.has_outcomes and self.end.has_outcomes):
            said.append("KITTI's mAP is the moderate one, and its matching includes that level.")
        return said

    def _what_moves(self, metric: str) -> str:
        values = [getattr(stop, metric) for stop in self.stops]
        moves = {stop.rule: b - a for stop, (a, b) in zip(self.stops[1:], pairwise(values))}
        large = [rule for rule in moves if abs(moves[rule]) >= MATTERS]
        large.sort(key=lambda rule: -abs(moves[rule]))
        causes = ", then ".join(f"{RULES[rule]} ({moves[rule]:+.{DIGITS}f})" for rule in large)
        why = f"What matters is {causes}" if large else f"No rule moves it by as much as {MATTERS}"
        return f"{metric} goes from {values[0]:.{DIGITS}f} to {values[-1]:.{DIGITS}f}. {why}."

    def _metrics(self) -> list[str]:
        """mAP, and mAP50 too if both protocols average over IoU 0.5 and other thresholds."""
        both = [self.start.iou_thresholds, self.end.iou_thresholds]
        averaged = all(isinstance(each, tuple) and len(each) > 1 and 0.5 in each for each in both)
        return ["mAP", "mAP50"] if averaged else ["mAP"]

    def _moving(self) -> dict[Stop, str]:
        """The first stop and those that change a result, each with its change of mAP."""
        moving = {self.stops[0]: ""}
        for a, b in pairwise(self.stops):
            if not all(abs(getattr(b, m) - getattr(a, m)) < 1e-12 for m in self._metrics()):
                moving[b] = "" if math.isnan(b.mAP - a.mAP) else f"{b.mAP - a.mAP:+z.{DIGITS}f}"
        return moving

    def to_dict(self) -> dict[str, Any]:
        """The steps, the leads and the sentences, ready to write as JSON."""
        return {
            "from": self.start.name,
            "to": self.end.name,
            "steps": [{"rule": rule, **for_json({"mAP": value})} for rule, value in self.steps],
            "reported": self.reported and self.reported.value,
            "leads": [lead._asdict() | {"protocol": lead.protocol.name} for lead in self.leads],
            "luck": self.luck,
            "sentences": self.sentences,
            "notices": list(self.notices),
            **({"reading": self.reading} if self.reading else {}),
        }

    def tables(self) -> list[Table]:
        """The leads, if a number was reported, and the walk."""
        tables = []
        if self.reported:
            rows = [[self.reported.beside(lead.value), str(lead)] for lead in self.leads]
            title, header = f"What gives {self.reported.text}?", ["value", "how"] if rows else []
            tables.append(Table(title, header, rows, self._about_leads()))
        if len(self.stops) > 1 or not self.reported:
            tables.append(self._walk_table())
        *others, last = tables
        notes = [*last.notes, *filter(None, [self.reading]), *as_notes(self.notices)]
        return [*others, Table(last.title, last.header, last.rows, notes)]

    def _walk_table(self) -> Table:
        rows = []
        for stop, change in self._moving().items():
            values = [number(getattr(stop, metric), DIGITS) for metric in self._metrics()]
            rule = f"{stop.rule}: {stop.becomes}" if stop.becomes else f"under {stop.rule}"
            rows.append([values[0], change, *values[1:], rule])
        title = f"From {self.start.name} to {self.end.name}, one rule at a time"
        header = ["mAP", "change", *self._metrics()[1:], "rule"]
        return Table(title, header, rows, self._about_walk())


def explain(
    truth: Truth,
    detections: Detections,
    start: Protocol | str | None = None,
    end: Protocol | str = "coco",
    *,
    reported: str | float | None = None,
    metric: str | Sequence[str] = (),
    classes: Any = None,
    iou_threshold: Thresholds | None = None,
) -> Explanation:
    """Walk from one protocol's mAP to another's, one rule at a time, and say which rules matter.

    `reported` is a number that another tool printed, as a fraction or a percentage. The protocols
    and usual accidents that give it are listed as leads. Give it as text, such as "0.80", to keep
    a last digit of 0. It is taken for a headline mAP, unless `metric` names others.

    With `start`, only that protocol is searched. Without it, the walk starts from the first lead's
    protocol, or from "ultralytics" if no number was reported. `classes` and `iou_threshold` apply
    under every protocol.

    >>> import lessons_lib as ll
    >>> steps = ll.explain(*ll.scenes.busy_streets(), "voc12", "voc07").steps
    >>> [(rule, round(value, 3)) for rule, value in steps]
    [('voc12', 0.779), ('interpolation', 0.737)]
    """
    wanted = None if reported is None else read_reported(reported)
    metrics = [str(name) for name in id_list(metric or (), "metric")]
    if metrics and not wanted:
        raise InputError("The metric says what the reported number is. Give that number too.")

    def inputs(rules: Protocol) -> tuple[Truth, Detections]:
        if classes is None:
            return truth, detections
        return select_classes(truth, detections, classes, protocol=rules)

    def under(protocol: Protocol | str) -> Evaluation:
        rules = resolve(protocol, iou_threshold)
        return evaluate(*inputs(rules), protocol=rules)

    last, leads, tried, luck = under(end), list[Lead](), list[Lead](), 0.0
    if wanted:
        searched = [last.protocol, *NAMED.values()] if start is None else [start]
        protocols = dict.fromkeys(resolve(protocol, iou_threshold) for protocol in searched)
        leads, tried, luck = search(inputs, list(protocols), metrics, wanted)
    if start is None:
        start = leads[0].protocol if leads else end if wanted else ULTRALYTICS
    first = under(start)
    stops = walk(inputs, first, last)
    notices = [notice for notice in first.notices if notice in last.notices]
    for result in (first, last):
        own = [notice for notice in result.notices if notice not in notices]
        notices += [f"Under {result.protocol.name}: {notice}" for notice in own]
    return Explanation(
        first.protocol, last.protocol, stops, wanted, leads, tried, luck, notices, last.reading
    )
