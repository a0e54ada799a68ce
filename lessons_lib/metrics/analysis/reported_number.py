"""Where could a reported number come from? Try a few, and count the chance of a lucky fit."""

import math
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal, InvalidOperation
from itertools import product
from typing import NamedTuple

from lessons_lib.errors import InputError, check_known
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.data.ids import counted, find
from lessons_lib.metrics.evaluation import MEANINGS, Evaluation, evaluate
from lessons_lib.metrics.protocol import Protocol

USUAL_MIN_SCORES = (0.001, 0.01, 0.05, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.9)
HEADLINES = ("mAP", "mAP50", "mAP_moderate")
FLOAT32_ERROR = 1e-6  # many tools compute in float32
MOST_LUCK = 0.05  # the share of numbers that may get a lead by chance

Inputs = Callable[[Protocol], tuple[Truth, Detections]]  # the boxes to evaluate under a protocol


class Reported(NamedTuple):
    """A number as it was typed. It stands for every fraction that rounds to `value`."""

    text: str
    value: float
    digits: int  # after the point, as a fraction

    def fits(self, value: float) -> bool:
        """Whether a value could have been printed as this number."""
        return abs(value - self.value) <= 10.0**-self.digits / 2 + FLOAT32_ERROR

    def beside(self, value: float) -> str:
        """A value to compare with this number, so with a digit more."""
        return f"{value:.{max(self.digits + 1, 4)}f}"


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


def search(
    inputs: Inputs, protocols: Sequence[Protocol], metrics: Sequence[str], reported: Reported
) -> tuple[list[Lead], list[Lead], float]:
    """The leads, all that was tried, and the share of numbers that would fit one of those by luck.

    It tries the files as they are, then with one accident more, until one fits or luck could.
    """
    check_known("metric", MEANINGS, *metrics)
    tried: list[Lead] = []
    digits = min(reported.digits, 6)  # any more are lost in float32
    for n_accidents in range(4):
        for protocol in protocols:
            try:
                for result, accidents in _evaluations(*inputs(protocol), protocol, n_accidents):
                    tried += _metrics(result, metrics or HEADLINES, accidents)
            except InputError:  # such as KITTI's rules, on other classes than KITTI's
                continue
        luck = len({round(lead.value, digits) for lead in tried}) / 10**digits
        leads = [lead for lead in tried if reported.fits(lead.value) and luck < MOST_LUCK]
        if leads or luck >= MOST_LUCK:
            break
    return leads, tried, luck


def _evaluations(
    truth: Truth, detections: Detections, protocol: Protocol, n_accidents: int
) -> Iterator[tuple[Evaluation, tuple[str, ...]]]:
    """The results after so many accidents: a score filter, a converter, or images left out."""
    truths, filtered, kept = {"": truth}, {"": detections}, detections
    if (flagged := truth.crowd | truth.difficult).any():
        deleted = f"without the {counted(flagged.sum(), 'object')} flagged crowd or difficult"
        truths[deleted] = truth.select(~flagged)
    for min_score in USUAL_MIN_SCORES if n_accidents else ():
        if 0 < kept.at_least(min_score).sum() < len(kept):
            kept = kept.select(min_score=min_score)
            filtered[f"with only the scores from {min_score:g} up"] = kept
    for (by_filter, found), (by_converter, objects) in product(filtered.items(), truths.items()):
        accidents = tuple(filter(None, [by_filter, by_converter]))
        n = int((find(objects.images, among=found.images) < 0).sum())
        if len(accidents) == n_accidents:
            yield evaluate(objects, found, protocol=protocol), accidents
        elif len(accidents) == n_accidents - 1 and n:
            left_out = f"without the {counted(n, 'image')} with no detections"
            part = evaluate(objects, found, protocol=protocol).subset(found.images)
            yield part, (*accidents, left_out)


def _metrics(result: Evaluation, wanted: Sequence[str], accidents: tuple[str, ...]) -> list[Lead]:
    if "mAP50" in wanted and "mAP50" not in result.summary and result.iou_thresholds == (0.5,):
        wanted = [*wanted, "mAP"]  # as VOC calls it
    return [
        Lead(value, name, result.protocol, accidents)
        for name, value in result.summary.items()
        if name in wanted and not math.isnan(value)
    ]
