"""Where could a reported number come from? Try the protocols, metrics and usual accidents."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from lessons_lib.errors import InputError
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.data.ids import find
from lessons_lib.metrics.evaluation import Evaluation, evaluate
from lessons_lib.metrics.protocol import Protocol

USUAL_MIN_SCORES = (0.001, 0.01, 0.05, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.9)
HEADLINES = ("mAP", "mAP50", "mAP_moderate")
FLOAT32_ERROR = 1e-6  # many tools compute in float32


class Reported(NamedTuple):
    """A number as it was typed. It stands for every fraction that rounds to `value`."""

    text: str
    value: float
    digits: int  # after the point, as a fraction

    def fits(self, value: float) -> bool:
        """Whether a value could have been printed as this number."""
        return abs(value - self.value) <= 10.0**-self.digits / 2 + FLOAT32_ERROR


def read_reported(number: str | float) -> Reported:
    """Read a fraction or a percentage. Its last digit says how exact it is.

    >>> read_reported("0.80")
    Reported(text='0.80', value=0.8, digits=2)
    >>> read_reported(78.5)
    Reported(text='78.5', value=0.785, digits=3)
    """
    text = str(number).strip()
    try:
        typed = Decimal(text.removesuffix("%").replace(",", "."))
        in_range = 0 <= typed <= 100
    except InvalidOperation:
        in_range = False
    if not in_range:
        raise InputError(
            f"The reported number is {text!r}. Give a fraction from 0 to 1, such as 0.785, or a "
            "percentage, such as 78.5%, with all the digits that were printed."
        )
    fraction = typed.scaleb(-2) if text.endswith("%") or typed > 1 else typed
    return Reported(text, float(fraction), max(-int(fraction.as_tuple().exponent), 1))


class Lead(NamedTuple):
    """One way to get a number: a metric, under a protocol, after some accidents or none."""

    value: float
    metric: str
    protocol: Protocol
    accidents: tuple[str, ...]

    def __str__(self) -> str:
        after = f", {' and '.join(self.accidents)}" if self.accidents else ""
        return f"{self.metric} under {self.protocol.name}{after}"


def every_number(truth: Truth, detections: Detections, protocols: Sequence[Protocol]) -> list[Lead]:
    """Each metric under each protocol that suits the input, with and without each accident."""
    numbers = []
    for objects, found, accidents in _inputs(truth, detections):
        for protocol in protocols:
            try:
                result = evaluate(objects, found, protocol=protocol)
            except InputError:  # such as KITTI's rules, on other classes than KITTI's
                continue
            numbers += _metrics(result, accidents)
            if n := int((find(objects.images, among=found.images) < 0).sum()):
                left_out = f"without the {_count(n, 'image')} with no detections"
                numbers += _metrics(result.subset(found.images), (*accidents, left_out))
    return [lead for lead in numbers if not math.isnan(lead.value)]


def simplest_fits(numbers: list[Lead], reported: Reported) -> list[Lead]:
    """The numbers that fit, the simplest first. One that adds a needless accident is left out."""
    fits = [lead for lead in numbers if reported.fits(lead.value)]
    fits.sort(key=lambda lead: (len(lead.accidents), lead.metric not in HEADLINES))
    leads: list[Lead] = []
    for lead in fits:
        alike = (x for x in leads if (x.metric, x.protocol) == (lead.metric, lead.protocol))
        if not any({*simpler.accidents} <= {*lead.accidents} for simpler in alike):
            leads.append(lead)
    return leads


def _inputs(
    truth: Truth, detections: Detections
) -> Iterator[tuple[Truth, Detections, tuple[str, ...]]]:
    """The input as it is, and as it would be after a score filter or a converter."""
    truths: list[tuple[Truth, tuple[str, ...]]] = [(truth, ())]
    if (flagged := truth.crowd | truth.difficult).any():
        deleted = f"without the {_count(int(flagged.sum()), 'object')} flagged crowd or difficult"
        truths.append((truth.select(~flagged), (deleted,)))
    kept, filtered = detections, [(detections, tuple[str, ...]())]
    for min_score in USUAL_MIN_SCORES:
        if 0 < kept.at_least(min_score).sum() < len(kept):
            kept = kept.select(min_score=min_score)
            filtered.append((kept, (f"with only the scores from {min_score:g} up",)))
    for found, by_filter in filtered:
        for objects, by_converter in truths:
            yield objects, found, by_filter + by_converter


def _metrics(result: Evaluation, accidents: tuple[str, ...]) -> list[Lead]:
    metrics = dict(result.summary)
    if not result.protocol.has_outcomes:  # KITTI's results are published class by class
        for name, row in result.per_class.items():
            metrics |= {f"{metric} of {name}": value for metric, value in row.items()}
    return [Lead(value, name, result.protocol, accidents) for name, value in metrics.items()]


def _count(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"
