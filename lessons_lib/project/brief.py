"""What the detector has to do, and the check that it does."""

from dataclasses import dataclass, replace
from typing import NamedTuple
from zlib import crc32

import numpy as np

from lessons_lib.detector.model import train
from lessons_lib.detector.settings import Settings
from lessons_lib.errors import InputError
from lessons_lib.language import N_, _
from lessons_lib.metrics.analysis.diagnosis import diagnose
from lessons_lib.metrics.arrays import checked_number
from lessons_lib.metrics.data import Detections
from lessons_lib.metrics.matches import Matches, match
from lessons_lib.metrics.rates import ratio
from lessons_lib.metrics.thresholds import threshold_for_false_alarms
from lessons_lib.project.camera import Streets, streets
from lessons_lib.tables import ShownAsTables, Table, number

_REACH = N_(
    "No min_score would meet it. Within the limit on false alarms, recall reaches {recall}."
)
_REACH_AT_NIGHT = N_(
    "No min_score would meet it. Within the limit on false alarms, recall reaches {recall}, "
    "and {night} at night."
)
_BY_ERROR = {
    "localisation": N_(
        "The costliest errors are boxes that are too loose. Chapter 9 shows how to "
        "look at them, and chapter 11 how anchors fit objects and which anchors learn them."
    ),
    "duplicate": N_(
        "The costliest errors are second boxes on one object. Chapter 11 shows how NMS "
        "removes them."
    ),
    "background": N_(
        "The costliest errors are boxes on nothing. Chapter 9 shows how to see what they "
        "have in common, and chapter 12 what hard negatives do."
    ),
    "missed": N_(
        "The costliest errors are objects with no box near them. Chapter 9 splits recall by "
        "size, and chapter 11 measures how well the anchors cover each size."
    ),
}


class Part(NamedTuple):
    """One part of the brief: what it asks for, what was measured, and whether that is enough."""

    wanted: str
    value: float
    met: bool
    label: str


@dataclass(frozen=True, repr=False)
class Result(ShownAsTables):
    """The brief's `parts` by name, and `advice` on those that are not met."""

    title: str
    parts: dict[str, Part]
    advice: list[str]

    @property
    def passed(self) -> bool:
        """Whether every part is met."""
        return all(part.met for part in self.parts.values())

    def tables(self) -> list[Table]:
        """A row for each part."""
        rows = [
            [part.label, part.wanted, part.value, _("met") if part.met else _("NOT MET")]
            for part in self.parts.values()
        ]
        verdict = (
            _("The brief is met on these streets.")
            if self.passed
            else _("The brief is not met on these streets.")
        )
        return [Table(self.title, ["", _("brief"), _("result"), ""], rows, [verdict, *self.advice])]


def measure(streets: Streets, detections: Detections, min_score: float | None = None) -> Result:
    """Hold the detections from `min_score` up against the brief of these streets' customer.

    >>> import lessons_lib as ll
    >>> seen = ll.project.streets("validation", n_images=12)
    >>> truth = seen.truth
    >>> perfect = ll.Detections(truth.boxes, [1] * len(truth), "pedestrian", truth.image_ids)
    >>> ll.project.measure(seen, perfect).passed
    True
    """
    if not isinstance(streets, Streets):
        raise InputError("Give the streets themselves, as ll.project.streets(...) made them.")
    every_box = match(streets.truth, detections)
    parts = _parts(streets, every_box.at(min_score))
    title = _("The brief, on {count} streets", count=len(streets.images))
    return Result(title, parts, _advice(streets, every_box, parts))


def check(
    settings: Settings,
    seed: int = 0,
    *,
    customer: str = "pedestrians",
    test_seed: int | None = None,
) -> Result:
    """Train on the training streets of `seed`, and hold the detector against the customer's brief.

    The 400 test streets are drawn from the seed and the settings together. So any change brings
    fresh streets, and anyone can repeat a check. `test_seed` chooses other streets.

    >>> import lessons_lib as ll
    >>> ll.project.check(ll.project.Settings(stride=32)).passed
    False
    """
    if not isinstance(settings, Settings):
        raise InputError("The check trains a detector itself: give it your Settings(...).")
    seed = checked_number("seed", seed, 0)
    if test_seed is None:
        test_seed = crc32(f"{seed} {settings}".encode())
    test_seed = checked_number("test_seed", test_seed, 0)
    training = streets("training", seed, customer=customer)
    detector = train(training.images, training.truth, settings)
    test = streets("test", test_seed, customer=customer)
    title = N_("The check for {customer}: seed {seed}, {count} test streets, test_seed {test_seed}")
    title = _(title, customer=customer, seed=seed, count=len(test.images), test_seed=test_seed)
    return replace(measure(test, detector.detect(test.images)), title=title)


def _parts(streets: Streets, matches: Matches) -> dict[str, Part]:
    def at_least(limit: float, value: float, label: str) -> Part:
        return Part(_("at least {limit}", limit=limit), value, value >= limit, label)

    customer = streets.customer
    parts = {"recall": at_least(customer.min_recall, matches.recall, _("recall"))}
    if customer.min_night_recall is not None:
        found = ~matches.is_fn[np.isin(streets.truth.image_ids, streets.night)]
        night = ratio(int(found.sum()), len(found))
        parts["recall at night"] = at_least(customer.min_night_recall, night, _("recall at night"))
    alarms, limit = matches.fp / len(streets.images), customer.max_false_alarms
    wanted, label = _("at most {limit}", limit=limit), _("false alarms a street")
    parts["false alarms a street"] = Part(wanted, alarms, alarms <= limit, label)
    return parts


def _advice(streets: Streets, every_box: Matches, parts: dict[str, Part]) -> list[str]:
    """Where to look next, judged at the threshold that finds most within the false alarms."""
    if all(part.met for part in parts.values()):
        return []
    if streets.purpose == "test":  # advice from these streets would be tuning on them
        return [
            _(
                "Go back to the validation streets, and make every change there. Check again "
                "when they meet each part with more room to spare. Chapter 10 shows how much luck "
                "to expect."
            )
        ]
    if any(np.isnan(part.value) for part in parts.values()):
        return [
            _("These streets have nothing to find for one part of the brief. Use more streets.")
        ]
    limit, count = streets.customer.max_false_alarms, len(streets.images)
    point = threshold_for_false_alarms(every_box.curve(), limit, count)
    best = _parts(streets, every_box.at(point.min_score))
    if all(part.met for part in best.values()):
        return [
            _("A lower min_score would meet it.")
            if parts["false alarms a street"].met
            else _("A higher min_score would meet it."),
            _(
                "Chapter 5 shows how to choose a threshold, and chapter 10 how much room to "
                "leave for luck."
            ),
        ]
    recall, night = best["recall"], best.get("recall at night")
    reach = _REACH_AT_NIGHT if night else _REACH
    advice = [_(reach, recall=number(recall.value), night=night and number(night.value))]
    if every_box.fp / count <= limit:  # the detections may have been filtered before they came here
        advice = [
            _(
                "Even all these detections together find too few, and there are false alarms to "
                "spare. If the detector's own min_score has removed boxes, lower it first."
            )
        ]
    if not recall.met:
        costs = diagnose(streets.truth, every_box.detections).costs
        costliest = max(_BY_ERROR, key=lambda kind: costs[kind])
        costliest = costliest if every_box.tp else "missed"  # without a hit, no fix gains anything
        advice.append(_(_BY_ERROR[costliest]))
    if night and not night.met and (recall.met or night.value < recall.value / 2):
        advice.append(
            _(
                "The night holds it back. Chapter 9 shows how to evaluate one kind of image apart: "
                "compare the scores of hits by day and at night."
            )
        )
    return advice
