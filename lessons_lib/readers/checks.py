"""Checks on what was read. Each raises for a mistake, and yields notices for weaker signs."""

import os
from collections.abc import Iterator

import numpy as np

from lessons_lib.errors import InputError, option
from lessons_lib.metrics.checks.labels import Numbering
from lessons_lib.metrics.checks.layouts import IN_WORDS
from lessons_lib.metrics.checks.mixups import (
    ENOUGH_IN_ARRAYS,
    ENOUGH_IN_FILES,
    check_files_for_mixups,
    unless_as_declared,
)
from lessons_lib.metrics.checks.poor_fit import about_fit
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.data.ids import find, some
from lessons_lib.readers.files import stem
from lessons_lib.readers.images import image_stem
from lessons_lib.readers.parsed import ROTATED, Parsed, error_at

MIN_BOXES = 10  # with fewer boxes than this, a percentage of them is no evidence
MOST_ROWS = 20_000  # that are searched for repeats


def check_skipped(side: Parsed, sides: list[Parsed]) -> Iterator[str]:
    """A file without labels is skipped, unless it has the name of another side's image."""
    if not side.skipped:
        return
    images = {image_stem(o.file_of(i)) for o in sides if o is not side for i in o.images}
    for file, place in zip(side.skipped, find([stem(f) for f in side.skipped], list(images))):
        if place >= 0:
            message = "this file has an image's name, but holds no labels in the folder's format."
            raise error_at(file, f"{message} Export it again, or move it out of the folder.")
    names = some([os.path.basename(file) for file in side.skipped])
    yield f"Files in {side.path.name!r} that hold no labels were skipped: {names}."


def check_flags(side: Parsed) -> Iterator[str]:
    """A flag is 0 or 1. Open Images writes -1 where it is not known, which counts as not set."""
    if side.ignored:
        yield (
            f'Objects with "ignore" set: {side.ignored:,}. COCO\'s rule disregards that field, so '
            'they count. Give them "iscrowd": 1 to leave them out.'
        )
    for name, words in [("crowd", "crowds"), ("difficult", "difficult")]:
        flags = side.columns.get(name, np.zeros(0))
        if (odd := ~np.isin(flags, (-1, 0, 1))).any():
            message = f"the {name} flag is {flags[odd][0]:g}. Give 0 or 1."
            raise error_at(side.where(int(odd.argmax())), message)
        if (flagged := (flags == 1).sum()) >= max(len(flags) / 2, 2):
            yield (
                f"{flagged:,} of {len(flags):,} objects are flagged as {words}, so missing "
                "them costs nothing. If they are ordinary objects, set the flag to 0."
            )


def check_repeats(side: Parsed) -> Iterator[str]:
    """A notice if many rows are there twice, as when a second run adds to the same files."""
    images = side.image_ids.index
    some_images = len(side.image_ids.values) * MOST_ROWS // max(len(images), 1)
    rows = np.flatnonzero(images <= some_images)
    columns = [*side.boxes.T.take(rows, axis=1), side.labels.index[rows], images[rows]]
    if side.scores is not None:
        columns.append(side.scores[rows])
    with np.errstate(all="ignore"):  # equal rows give equal sums, and other rows all but never do
        sums = np.sort(sum(column * np.pi ** (i / 3) for i, column in enumerate(columns)))
    repeats = int((sums[1:] == sums[:-1]).sum())
    if repeats and repeats >= 0.02 * len(rows):
        yield (
            f"{repeats / len(rows):.0%} of the boxes in {side.path.name!r} repeat an earlier one "
            "exactly, and each copy counts. If a second run added to the files, write them anew."
        )


def check_roles(truth: Parsed, detections: Parsed, as_declared: bool) -> Iterator[str]:
    """Detections have scores, and truth has none."""
    # Some tools write a score of 1 beside every true object.
    scored, found_scored = (
        parsed.scores is not None and bool((np.nan_to_num(parsed.scores, nan=1) != 1).any())
        for parsed in (truth, detections)
    )
    if len(detections.boxes) and scored and not found_scored:
        raise error_at(
            f"{truth.path} and {detections.path}",
            "truth and detections look swapped: only the first has a detector's scores. Give the "
            "truth first.",
        )
    if len(detections.boxes) and detections.scores is None:
        raise error_at(detections.where(0), f"the score is missing. {detections.score_hint}")
    if detections.scores is not None and (missing := np.isnan(detections.scores)).any():
        message = "the score is missing or NaN. Give each detection a finite number as its score."
        raise error_at(detections.where(int(missing.argmax())), message)
    if truth.may_be_rotated and not as_declared:
        raise error_at(
            truth.where(0),
            f"the last number may be an id, a score, or the angle of a rotated box. {ROTATED} If "
            f"it is no angle, remove that column, or add {option('as_declared', True)}.",
        )
    if truth.scores is not None and set(truth.scores.tolist()) == {0, 1} and not as_declared:
        raise error_at(
            truth.where(int(truth.scores.argmin())),
            "the truth's scores are 0 or 1, and in MOT's files a 0 means that the box does not "
            "count. Remove those rows, or if they are ordinary objects, remove the scores.",
        )
    if scored:
        yield (
            "The truth has scores, as detections do. They are disregarded; check that the two "
            "sides are not swapped."
        )


def check_pair(
    truth: Truth, detections: Detections, where: str, files: Numbering | None = None
) -> list[str]:
    """Raise if the two clearly do not belong together. Return notices for weaker signs of that."""
    try:
        check_files_for_mixups(truth, detections, files)
    except InputError as error:
        raise error_at(where, str(error)) from None
    notices = _check_bounds(truth, where, detections.as_declared)
    if min(len(truth), len(detections)) < ENOUGH_IN_ARRAYS:  # others get these with the result
        notices += about_fit(truth, detections, ENOUGH_IN_FILES)
    return notices


def _check_bounds(truth: Truth, where: str, as_declared: bool) -> list[str]:
    """Look for truth far outside its images: the only sign of a mistake made on both sides."""
    unknown = (1.0, 1.0) if truth.normalised else (np.inf, np.inf)
    known = {} if truth.normalised else truth.image_sizes
    sizes = np.array([known.get(image, unknown) for image in truth.images]).reshape(-1, 2)
    limit = 1.1 * sizes[truth.image_index]
    start, end = truth.boxes[:, :2], truth.boxes[:, 2:]
    outside = int(((end > limit) | (start < -0.1 * limit)).any(axis=1).sum())
    # Reading xyxy as xywh makes every box wider than its x and taller than its y.
    as_corners = truth.box_format == "xywh" and bool((end - start > start).all())
    if outside > max(len(truth) / 10, 2):
        message = f"{outside:,} of {len(truth):,} truth boxes lie far outside their images"
        if as_corners and (end - start <= limit).all() and not as_declared:
            raise error_at(
                where,
                f"{message} when read as {IN_WORDS['xywh']}, and none as {IN_WORDS['xyxy']}. Write "
                f"them as xywh. {unless_as_declared()}",
            )
        return [f"{message}. Check the box format and the images' sizes."]
    away_from_origin = start[(start > 0.25 * (end - start)).any(axis=1)][:1000]
    if as_corners and len(set(map(tuple, away_from_origin.tolist()))) >= MIN_BOXES:
        return [
            "Every truth box is wider than its x and taller than its y, as happens when corners "
            "are read as xywh. Check the box format."
        ]
    return []
