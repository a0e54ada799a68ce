"""Mix-ups that would give an mAP near 0 in silence: wrong units, box format or class numbers.

A bad detector and a mix-up both fit the truth badly. The difference is that a mix-up can be undone.
So the input is read in each of the other ways, and only a far better fit is an error.
"""

import numpy as np

from lessons_lib.errors import InputError, choose_classes, worded
from lessons_lib.metrics.checks.labels import Numbering, class_mixup
from lessons_lib.metrics.checks.layouts import TIGHT, box_mixup, different_units
from lessons_lib.metrics.checks.sample import Sample
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.engine.dataset import Dataset
from lessons_lib.metrics.engine.kitti import NEIGHBOURS
from lessons_lib.metrics.engine.pairs import Pairs

# The fewest objects that can prove a mix-up. Scenes made by hand are often wrong on purpose.
ENOUGH_IN_ARRAYS = 12
ENOUGH_IN_FILES = 3


def unless_as_declared() -> str:
    """The sentence that ends each refusal of a mix-up."""
    python = "pass as_declared=True to Detections, load or from_images"
    return f"If the input is right as it is, {worded('add --as-declared', python)}."


def check_for_mixups(data: Dataset, candidates: Pairs) -> None:
    """Raise InputError for a mix-up in arrays. Input that has passed, or a part of it, passes.

    >>> import lessons_lib as ll
    >>> boxes = [[30 * i, 10, 30 * i + 20, 50] for i in range(20)]
    >>> ll.match(ll.Truth(boxes, 0, "a"), ll.Detections(boxes, range(20), 1, "a"))
    Traceback (most recent call last):
    lessons_lib.errors.InputError: The class ids look shifted: 0 of 20 objects ...
    """
    truth, detections = data.truth, data.detections
    if detections.as_declared:
        return
    _check_selection(data)
    if detections.has_passed_with(truth):
        return
    enough = min(len(truth), len(detections)) >= ENOUGH_IN_ARRAYS
    if enough and not _mostly_found(data, candidates):
        _refuse(find_mixup(truth, detections, ENOUGH_IN_ARRAYS))
    detections.note_passed_with(truth)


def check_files_for_mixups(
    truth: Truth, detections: Detections, files: Numbering | None = None
) -> None:
    """The same for files, which are nobody's experiment, so that less evidence will do."""
    if len(truth) and len(detections) and not detections.as_declared:
        _refuse(find_mixup(truth, detections, ENOUGH_IN_FILES, files))
        # So few boxes cannot show how well they fit. Their size is all there is to go by.
        if len(truth) < ENOUGH_IN_ARRAYS and truth.solids is None:
            _refuse(". ".join(different_units(truth.boxes, detections.boxes) or []))
    detections.note_passed_with(truth)


def find_mixup(
    truth: Truth, detections: Detections, min_objects: int, files: Numbering | None = None
) -> str | None:
    """The cause and the fix, given strong evidence that the two sides are written differently."""
    if truth.solids is not None or not len(sample := Sample(truth, detections)):
        return None
    return box_mixup(sample, min_objects) or class_mixup(sample, min_objects, files)


def _refuse(mixup: str | None) -> None:
    if mixup:
        raise InputError(f"{mixup} {unless_as_declared()}")


def _mostly_found(data: Dataset, candidates: Pairs) -> bool:
    """Whether half of the objects have a tight detection of their class, so that all is well."""
    tight = candidates.take(np.flatnonzero(candidates.overlap >= TIGHT))
    found = np.zeros(len(data.truth), bool)
    found[tight.truth[data.truth_class[tight.truth] == data.detection_class[tight.detection]]] = 1
    return bool(2 * np.count_nonzero(found & data.counted) >= data.n_truth.sum())


def _check_selection(data: Dataset) -> None:
    """KITTI forgives a car detection on a van or in DontCare, so `select` must keep those."""
    if data.protocol.matching != "kitti":
        return
    kept = [name for name, n in zip(data.class_names, data.n_truth) if n]
    needed = {"dontcare", *(NEIGHBOURS.get(name.casefold()) for name in kept)}
    if lost := [name for name in data.truth.left_out if name.casefold() in needed]:
        cure = worded("", f"Select labels={[*kept, *lost]}", f"Use {choose_classes(kept)}")
        _refuse(
            f"KITTI's rules forgive detections on {' and '.join(lost)}, which select left out of "
            f"the truth, so AP would be too low. {cure}."
        )
