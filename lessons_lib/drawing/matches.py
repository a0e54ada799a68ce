"""One image's matches as shapes: what every widget, plot and report shows of an image."""

from collections.abc import Sequence

import numpy as np

from lessons_lib.drawing.boxes import Mark
from lessons_lib.drawing.shapes import Size
from lessons_lib.drawing.tags import shorten
from lessons_lib.errors import InputError
from lessons_lib.language import N_
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.data.ids import Id, as_id, find, some
from lessons_lib.metrics.matches import Matches
from lessons_lib.tables import number


def rows_in(boxes: Truth | Detections, image_id: Id) -> np.ndarray:
    """The rows that lie in one image.

    >>> rows_in(Truth([[0, 0, 1, 1]] * 3, ["car"] * 3, [7, 8, 7]), 7)
    array([0, 2])
    """
    return np.flatnonzero(boxes.image_index == find([as_id(image_id)], among=boxes.images)[0])


def chosen_image(images: Sequence[Id], image_id: Id | None) -> Id:
    """The id as `images` spells it, or the first of them for None.

    >>> chosen_image(["001", "002"], 2)
    '002'
    """
    if not images:
        raise InputError("There are no images to draw.")
    [position] = [0] if image_id is None else find([as_id(image_id)], among=images)
    if position < 0:
        raise InputError(f"There is no image {image_id!r}, only {some(images)}.")
    return images[position]


def why_ignored(truth: Truth, row: int) -> str:
    """The tag for an object that does not count."""
    reason = N_("difficult") if truth.difficult[row] else N_("ignored")
    return "crowd" if truth.crowd[row] else reason


def match_marks(
    matches: Matches, image_id: Id | None = None, *, scores: bool = False, names: bool = False
) -> list[Mark]:
    """The boxes of one image, each with the style and tag of its outcome.

    >>> import lessons_lib as ll
    >>> marks = match_marks(ll.match(*ll.pedestrian_scene()), scores=True)
    >>> [mark.tag for mark in marks if mark.style == "FP"]
    ['FP 0.80', 'FP 0.55']
    """
    truth, detections = matches.truth, matches.detections
    image = matches.images.index(chosen_image(matches.images, image_id))
    found, missed, detected = [], [], []
    for row in np.flatnonzero(matches.truth_image == image).tolist():
        outcome, box = str(matches.truth_outcomes[row]), truth.boxes[row]
        if outcome == "TP":
            found.append(Mark(box, "truth"))
        else:
            name = shorten(truth.class_names[truth.class_index[row]])
            tag = why_ignored(truth, row) if outcome == "ignored" else outcome
            missed.append(Mark(box, outcome, f"{tag} {name}" if names else tag))
    rows = np.flatnonzero(matches.detection_image == image)
    for row in rows[np.argsort(-detections.scores[rows], kind="stable")]:
        outcome = str(matches.detection_outcomes[row])
        if outcome != "cut":
            words = [outcome]
            words += [shorten(matches.class_names[matches.detection_class[row]])] if names else []
            words += [number(detections.scores[row], 2)] if scores else []
            detected.append(Mark(detections.boxes[row], outcome, " ".join(words)))
    return found + detected + missed


def framed(
    marks: Sequence[Mark], image_size: Size | None, normalised: bool = False
) -> tuple[list[Mark], Size]:
    """Marks moved onto a picture whose longer side is 640, and that picture's size.

    The picture is the whole image if `image_size` is given. Otherwise it just holds every box.

    >>> marks, size = framed([Mark([0, 0, 8, 4], "FN")], image_size=(32, 18))
    >>> marks[0].box, size
    ([0.0, 0.0, 160.0, 80.0], (640.0, 360.0))
    """
    corners = np.reshape([list(mark.box) for mark in marks], (-1, 2))
    start = np.zeros(2)
    if image_size or normalised:
        shape = np.array(image_size or (1, 1), dtype=float)
        extent = np.ones(2) if normalised else shape
    else:
        start = 1.05 * corners.min(axis=0, initial=0)
        reach = 1.05 * corners.max(axis=0, initial=1) - start
        shape = extent = np.maximum(reach, reach.max() / 4)
    size = 640 * shape / shape.max()
    boxes = ((corners - start) * size / extent).reshape(-1, 4).tolist()
    width, height = size.tolist()
    return [mark._replace(box=box) for mark, box in zip(marks, boxes)], (width, height)
