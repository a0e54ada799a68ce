"""Giving the detections the truth's labels for classes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lessons_lib.errors import InputError, option
from lessons_lib.metrics.arrays import Floats, Ints
from lessons_lib.metrics.checks.labels import Labels
from lessons_lib.metrics.checks.sample import far_better
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.data.ids import Coded, Id, find, is_number, some
from lessons_lib.readers.evidence import sample_of
from lessons_lib.readers.parsed import Parsed, Sizes, error_at


def apply_names(names: dict[Id, str], truth: Parsed, detections: list[Parsed]) -> list[Parsed]:
    """Name the numbered classes of the detections, and of a truth that has no names of its own."""
    labels = truth.labels.values
    digit_names = not truth.labels_are_ids and set(map(str, labels)) <= set(names.values())
    if _numbered(labels) and not truth.class_names and not digit_names:
        truth = replace(truth, class_names=names)
    named = (replace(d, class_names=names) if _numbered(d.labels.values) else d for d in detections)
    return [truth, *named]


def without_empty_namesakes(names: dict[Id, str], sides: list[Parsed]) -> dict[Id, str]:
    """Roboflow lists a first class without boxes, which often has the name of a real one."""
    labels = [label for side in sides for label in side.labels.values]
    used = dict(zip(names, find(list(names), among=labels) >= 0))
    in_use = {name for label, name in names.items() if used[label]}
    return {i: name for i, name in names.items() if used[i] or name not in in_use}


class ClassPairing:
    """The ways to find the detections' classes among the truth's.

    `paired` is the detections with the truth's labels, and `by` says how: by "id" or by "name".
    """

    def __init__(
        self,
        truth: Parsed,
        detections: Parsed,
        sizes: Sizes,
        offset: int,
        by: str | None,
        names_given: bool,
    ) -> None:
        self.truth, self.detections, self.sizes = truth, detections, sizes
        self.offset, self.asked_by, self.names_given = offset, by, names_given
        self.classes = list(dict.fromkeys([*truth.class_names, *truth.labels.values]))
        self.names = [truth.class_names.get(label, str(label)) for label in self.classes]
        self.used = set(find(truth.labels.values, among=self.classes).tolist())
        self.same_list = detections.class_names == truth.class_names
        self.by, labels = self._labels(offset)
        self._check_in_common(labels)
        self.paired = replace(detections, labels=Coded(labels, detections.labels.index))

    def shifted(self, truth: Truth, detections: Detections, step: int) -> Ints:
        """Where each class of the loaded detections would stand with `step` more as the offset."""
        try:
            places = truth.find_classes(self._labels(self.offset + step)[1])
        except InputError:  # such as for classes that are names
            return np.full(len(detections.classes), -1)
        # Roboflow's COCO files list an empty class 0, so that their ids are one above YOLO's.
        if not self.truth.named_by_file and find([0], among=self.truth.labels.values)[0] < 0:
            places[places == find([0], among=truth.classes)[0]] = -1
        return places[find(detections.classes, among=self.paired.labels.values)]

    def check_names(self) -> None:
        """Refuse ids that the list of names which was given does not have."""
        ids = self._plus(self.offset)
        if self.names_given and self.asked_by != "id" and not self.same_list and _numbered(ids):
            unlisted = [i for i, name in zip(ids, self._own_names(ids)) if name is None]
            if unlisted:
                raise error_at(
                    self.detections.path,
                    f"the list of names has none for class {some(unlisted)}. Give the detector's "
                    "whole list, in the order of its ids.",
                )

    def _labels(self, offset: int) -> tuple[str, list[Id]]:
        """How the classes pair once this offset is added, and the labels that they get."""
        labels, by, own_names = self._plus(offset), self.asked_by, self.detections.class_names
        if not labels or by == "id":
            return by or "id", labels
        truth_has_names = bool(self.truth.class_names) or not self.truth.labels_are_ids
        # An offset asks for pairing by id, so a names file that was only found nearby is ignored.
        wanted = self.names_given or not offset or not _numbered(self.classes) or by == "name"
        if own_names and truth_has_names and wanted and not self.same_list:
            return self._by_own_names(labels)
        bare = not offset and not own_names  # nothing says what the numbers mean
        if by == "name" or not _numbered(labels) or (bare and self._digits_are_names(labels)):
            return "name", self._by_name(labels)
        return "id", labels

    def _check_in_common(self, labels: list[Id]) -> None:
        in_common = (find(labels, self.classes) >= 0) | (find(labels, self.names) >= 0)
        unnamed = not _numbered(self.classes) if _numbered(labels) else _numbered(self.names)
        if labels and self.classes and not in_common.any() and unnamed:
            raise error_at(
                self.detections.path,
                f"no classes in common with {self.truth.path}. The truth has {some(self.names)}, "
                f"and the detections have {some(labels)}. Give the names of the numbered classes "
                f"with {option('names', 'FILE')}.",
            )

    def _plus(self, offset: int) -> list[Id]:
        labels = list(self.detections.labels.values)
        if not offset:
            return labels
        if text := [label for label in labels if not is_number(label)]:
            message = f"{text[0]!r} is a name, so {option('class_offset', offset)} cannot be added."
            raise error_at(self.detections.path, f"{message} Leave it out.")
        return [int(label) + offset for label in labels]

    def _own_names(self, labels: list[Id]) -> list[Id | None]:
        """The detector's name for each of these ids, or None."""
        names = self.detections.class_names
        listed = [*names.values(), None]
        return [listed[i] for i in find(labels, among=list(names)).tolist()]

    def _by_own_names(self, labels: list[Id]) -> tuple[str, list[Id]]:
        """Pair by name, where both sides have a list of names."""
        theirs = list(self.detections.class_names.values())
        if _numbered(self.classes) and find(theirs, among=self.names).max() < 0:
            if _numbered(theirs) or _numbered(self.names):  # one list only repeats its ids
                return "id", labels
            raise error_at(
                self.detections.path,
                f"the classes here are {some(theirs)}, and those of {self.truth.path} are "
                f"{some(self.names)}. Name them alike, or if their ids mean the same, add "
                f"{option('pair_classes', 'id')}.",
            )
        # An id without a name must not pass for the truth's class with that id.
        names = [name or f"unnamed {i}" for i, name in zip(labels, self._own_names(labels))]
        return "name", self._by_name(names)

    def _places(self, names: Sequence[Id]) -> Ints:
        """Where each name stands among the truth's. Of two alike, the one with objects counts."""
        in_use = Counter(self.names[i] for i in self.used)
        if twice := [name for name in names if in_use[str(name)] > 1]:
            raise error_at(
                self.truth.path,
                f"two classes are called {twice[0]!r}, so that name does not say which is meant. "
                f"Give them one id, or number the detections as here and add "
                f"{option('pair_classes', 'id')}.",
            )
        kept = [i for i, name in enumerate(self.names) if i in self.used or not in_use[name]]
        return np.array([*kept, -1])[find(names, among=[self.names[i] for i in kept])]

    def _by_name(self, names: Sequence[Id]) -> list[Id]:
        taken = find(names, among=self.classes) >= 0
        return [
            self.classes[i] if i >= 0 else f"class {name}" if is_id and is_number(name) else name
            for name, i, is_id in zip(names, self._places(names).tolist(), taken)
        ]

    def _digits_are_names(self, labels: list[Id]) -> bool:
        """Whether numbered detections mean the truth's names, where those are digits too."""
        by_id, by_name = find(labels, among=self.classes), find(labels, among=self.names)
        if not ((by_name >= 0) & (by_name != by_id)).any():
            return False
        first, second = self._agreement(self._by_name(labels)), self._agreement(labels)
        if far_better(first, second) or far_better(second, first):
            return far_better(first, second)
        if (by_id.min() >= 0) != (by_name.min() >= 0):
            return bool(by_name.min() >= 0)
        label = labels[int(np.argmax((by_name >= 0) & (by_name != by_id)))]
        raise error_at(
            self.detections.path,
            f"class {label} may be an id of {self.truth.path} or a name there, and the boxes do "
            f"not settle it. Say which with {option('pair_classes', 'id')} or "
            f"{option('pair_classes', 'name')}.",
        )

    def _agreement(self, labels: list[Id]) -> Floats:
        """For some objects, 1 if a detection with these labels covers it and has its class."""
        found = replace(self.detections, labels=Coded(labels, self.detections.labels.index))
        sample = sample_of(self.truth, found, self.sizes)
        return np.isin(np.arange(len(sample)), Labels(sample).right).astype(np.float64)


def _numbered(labels: Sequence[Id]) -> bool:
    return all(map(is_number, labels))
