"""What the detector has to do, and the check that it does."""

import math
from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

import numpy as np

from lessons_lib.detector.limits import checked_number
from lessons_lib.detector.model import train
from lessons_lib.detector.settings import Settings
from lessons_lib.errors import InputError
from lessons_lib.metrics.analysis.diagnosis import diagnose
from lessons_lib.metrics.data import Detections
from lessons_lib.metrics.matches import Matches, match
from lessons_lib.metrics.rates import ratio
from lessons_lib.project.camera import Streets, streets
from lessons_lib.tables import ShownAsTables, Table, number

MIN_RECALL, MIN_NIGHT_RECALL, MAX_FALSE_ALARMS = 0.65, 0.55, 0.5

_BY_ERROR = {
    "localisation": "boxes that are too loose. Chapter 9 shows how to look at them, and chapter 11 "
    "how anchors fit objects and which anchors learn them.",
    "duplicate": "second boxes on one pedestrian. Chapter 11 shows how NMS removes them.",
    "background": "boxes on nothing. Chapter 9 shows how to see what they have in common, and "
    "chapter 12 what hard negatives do.",
    "missed": "pedestrians with no box near them. Chapter 9 splits recall by size, and chapter 11 "
    "measures how well the anchors cover each size.",
}


class Part(NamedTuple):
    """One part of the brief: what it asks for, what was measured, and whether that is enough."""

    wanted: str
    value: float
    met: bool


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
            [name, part.wanted, part.value, "met" if part.met else "NOT MET"]
            for name, part in self.parts.items()
        ]
        verdict = f"The brief is {'met' if self.passed else 'not met'} on these streets."
        return [Table(self.title, ["", "brief", "result", ""], rows, [verdict, *self.advice])]


def measure(streets: Streets, detections: Detections, min_score: float | None = None) -> Result:
    """Hold the detections from `min_score` up against the brief, on the streets that they are from.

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
    title = f"The brief, on {len(streets.images)} streets"
    return Result(title, parts, _advice(streets, every_box, parts))


def check(settings: Settings, seed: int = 0, *, test_seed: int | None = None) -> Result:
    """Train on the training streets of `seed`, and hold the detector against the brief.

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
    training = streets("training", seed)
    # Low scores are kept, so that the advice can tell a poor threshold from a poor detector.
    every_score = settings.replace(min_score=Settings().min_score)
    detector = train(training.images, training.truth, every_score)
    test = streets("test", test_seed)
    result = measure(test, detector.detect(test.images), settings.min_score)
    title = f"The check: seed {seed}, {len(test.images)} test streets, test_seed {test_seed}"
    return Result(title, result.parts, result.advice)


def _parts(streets: Streets, matches: Matches) -> dict[str, Part]:
    found_at_night = ~matches.is_fn[np.isin(streets.truth.image_ids, streets.night)]
    night = ratio(int(found_at_night.sum()), len(found_at_night))
    recall, alarms = matches.recall, matches.fp / len(streets.images)
    return {
        "recall": Part(f"at least {MIN_RECALL}", recall, recall >= MIN_RECALL),
        "recall at night": Part(f"at least {MIN_NIGHT_RECALL}", night, night >= MIN_NIGHT_RECALL),
        "false alarms a street": Part(
            f"at most {MAX_FALSE_ALARMS}", alarms, alarms <= MAX_FALSE_ALARMS
        ),
    }


def _advice(streets: Streets, every_box: Matches, parts: dict[str, Part]) -> list[str]:
    """Where to look next, judged at the lowest threshold that keeps to the false alarms."""
    if all(part.met for part in parts.values()):
        return []
    if math.isnan(parts["recall at night"].value):
        return ["These streets have no pedestrian at night. Use more streets."]
    scores = every_box.detections.scores
    alarms = np.sort(scores[every_box.is_fp])[::-1]
    too_many = alarms[int(MAX_FALSE_ALARMS * len(streets.images)) :]
    lowest = np.nextafter(too_many[0], np.inf) if len(too_many) else None
    best = _parts(streets, every_box.at(lowest))
    if all(part.met for part in best.values()):
        way = "lower" if parts["false alarms a street"].met else "higher"
        return [
            f"A {way} min_score would meet it. Chapter 5 shows how to choose a threshold, and "
            "chapter 10 how much room to leave for luck."
        ]
    recall, night = best["recall"], best["recall at night"]
    reached = f"recall reaches {number(recall.value)}, and {number(night.value)} at night"
    advice = [f"No min_score would meet it. Within the limit on false alarms, {reached}."]
    if lowest is None:  # the detections may have been filtered before they came here
        advice = [
            f"With all these detections, {reached}. There are false alarms to spare: if the "
            "detector's own min_score has removed boxes, lower it first."
        ]
    if not recall.met:
        costs = diagnose(streets.truth, every_box.detections).costs
        costliest = max(_BY_ERROR, key=lambda kind: costs[kind])
        costliest = costliest if every_box.tp else "missed"  # without a hit, no fix gains anything
        advice.append(f"The costliest errors are {_BY_ERROR[costliest]}")
    if not night.met and (recall.met or night.value < recall.value / 2):
        advice.append(
            "The night holds it back. Chapter 9 shows how to evaluate one kind of image apart: "
            "compare the scores of hits by day and at night."
        )
    return advice
