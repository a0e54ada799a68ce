"""Class mix-ups: whether the detections' labels would agree with the truth's, if renumbered."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lessons_lib.errors import option
from lessons_lib.metrics.arrays import Ints
from lessons_lib.metrics.checks.sample import Sample, far_better
from lessons_lib.metrics.data.ids import loosely

SHUFFLES = 2000
STEPS = (1, -1, 2, -2, 3, -3)  # that class ids may be shifted by, the likeliest first
MOST_SWAPPED_ON_PURPOSE = 5  # in arrays, somebody may swap a few classes to see what that costs


class Numbering(NamedTuple):
    """What a step added to the detections' class ids would pair them with, and how to add it."""

    shifted: Callable[[int], Ints]
    cure: Callable[[int], str]


class Labels:
    """For each object that a detection covers: its `real` class, and what the detection `said`.

    Each is a position in its own side's classes. `as_given` takes the second to the first.
    """

    def __init__(self, sample: Sample) -> None:
        self.truth, self.detections = sample.truth, sample.detections
        few_hits = len(sample) >= 10 and (sample.best_ious() >= 0.5).mean() < 0.25
        found, by = sample.hits(sample.ious(), 0.3 if few_hits else 0.5)
        self.real = self.truth.class_index[sample.truth_rows[found]]
        self.said = self.detections.class_index[sample.detection_rows[by]]
        self.as_given = self.truth.find_classes(self.detections.classes)
        self.right = found[self.as_given[self.said] == self.real]  # positions in the sample
        self.agreed = len(self.right)

    def __len__(self) -> int:
        return len(self.real)

    def count_agreeing(self, pairing: Ints) -> int:
        """How many detections are right, if their class i stands for the truth's `pairing[i]`."""
        return int((pairing[self.said] == self.real).sum())

    def shifted(self, offset: int) -> Ints:
        """The pairing with `offset` added to the detections' class numbers."""
        labels = [loosely(label) for label in self.detections.classes]
        return self.truth.find_classes([x + offset if isinstance(x, int) else x for x in labels])

    def best_renaming(self) -> Ints:
        """The one-to-one pairing that agrees most. A pair of classes seen once proves nothing."""
        best: dict[int, int] = {}
        for (said, real), n in Counter(zip(self.said.tolist(), self.real.tolist())).most_common():
            # While other classes agree, one that the truth lacks is simply an extra class.
            is_extra = self.as_given[said] < 0 and self.agreed >= len(self) / 10
            if n > 1 and not is_extra and said not in best and real not in best.values():
                best[said] = real
        return np.array([best.get(i, given) for i, given in enumerate(self.as_given.tolist())])


def class_mixup(sample: Sample, min_objects: int, files: Numbering | None) -> str | None:
    """What is wrong with the labels and how to fix it, if renumbering them fits far better."""
    labels = Labels(sample)
    if len(labels) - labels.agreed < len(sample) / 10:
        return None
    numbering = files or Numbering(labels.shifted, _add_to_labels)
    step = max(STEPS, key=lambda step: labels.count_agreeing(numbering.shifted(step)))
    given, shifted, renaming = numbering.shifted(0), numbering.shifted(step), labels.best_renaming()
    after = labels.count_agreeing(shifted)
    # One object will do where files list their classes, and a step of 1 brings every id onto one.
    listed = files and sample.truth.lists_all_classes and abs(step) == 1 and shifted.min() >= 0
    enough = min(min_objects, len(sample) / 2) if listed else min_objects
    if after >= 0.9 * labels.count_agreeing(renaming) and _is_proven(
        labels, given, shifted, enough
    ):
        return (
            f"The class ids look shifted: {labels.agreed} of {len(labels)} objects that a "
            f"detection covers have its class, but {after} do with {step:+d} on the detections' "
            f"ids. {numbering.cure(step)}"
        )
    moved = np.flatnonzero(renaming != labels.as_given)
    on_purpose = not files and len(moved) <= MOST_SWAPPED_ON_PURPOSE
    if not on_purpose and _is_proven(labels, labels.as_given, renaming, 2 * min_objects):
        said, real = sample.detections.classes, sample.truth.class_names
        examples = ", ".join(f"{said[i]!r} on {real[renaming[i]]!r}" for i in moved[:3])
        names = f", or give its list with {option('names', 'FILE')}" if files else ""
        return (
            "The two sides number or name their classes differently: the detections keep putting "
            f"{examples}. Use the truth's labels for the detector's classes{names}."
        )
    return None


def _add_to_labels(step: int) -> str:
    return f"Give the detections labels {'+' if step > 0 else '-'} {abs(step)}."


def _is_proven(labels: Labels, given: Ints, pairing: Ints, min_objects: float) -> bool:
    """Whether the classes that this pairing changes are now mostly right, and not by luck."""
    changed = (pairing != given)[labels.said]
    real, before, after = (
        x[changed] for x in (labels.real, given[labels.said], pairing[labels.said])
    )
    right = int((after == real).sum())
    enough = right >= max(min_objects, 0.6 * len(real), 0.15 * len(labels))
    if not enough or not far_better(1.0 * (after == real), 1.0 * (before == real)):
        return False
    # A detector that always says one class is right just as often with its labels shuffled.
    shuffled = np.random.default_rng(0).permuted(np.tile(after, (SHUFFLES, 1)), axis=1)
    by_luck = (shuffled == real).sum(axis=1)
    if right > by_luck.max() and right - by_luck.mean() >= (len(real) - by_luck.mean()) / 2:
        return True
    # But even that detector says a class that exists. Does the truth show which classes do?
    truth = labels.truth
    all_known = truth.lists_all_classes or len(truth.classes) in (1, len(set(after[after == real])))
    unknown_before = (before < 0).any() and (after >= 0).all() and labels.agreed < len(labels) / 10
    return bool(all_known and unknown_before and right >= 0.8 * len(real))
