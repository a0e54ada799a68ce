"""YOLO: a text file for each image, with boxes as fractions of its width and height.

A line is a class, then a box, a polygon or a box with keypoints, then a score if it is a
detection, and last an id if a tracker wrote it.
"""

from itertools import product
from pathlib import Path

import numpy as np

from lessons_lib.errors import InputError, option
from lessons_lib.metrics.arrays import Floats, Ints
from lessons_lib.metrics.boxes import convert_boxes
from lessons_lib.metrics.data.ids import Coded
from lessons_lib.readers import shapes
from lessons_lib.readers.files import Encoding
from lessons_lib.readers.lines import Lines
from lessons_lib.readers.names import keypoint_numbers, names_file_near, read_names
from lessons_lib.readers.parsed import ROTATED, Parsed, error_at

LAYOUT = (
    "A YOLO line is: class cx cy w h, or a class and the points of a polygon, and then a score "
    "if it is a detection."
)
SAVE_CONF = "Predict again with save_conf=True (or --save-conf), which puts the score last."
FAR_OUTSIDE = 3  # a box may stick out of its image, but a value above this is no fraction
SAMPLE = 500  # lines that are looked at to tell poses from polygons


def read(path: Path, encoding: Encoding, name: str = "yolo", keypoints: int = 0) -> Parsed:
    """The boxes of a folder of labels. A polygon gives the box around it.

    `name` is the format's. `keypoints` is how many numbers follow a box, if that is known.
    """
    role, lines, names_file = encoding.role, Lines(path, encoding), names_file_near(path, encoding)
    counts = lines.field_counts()
    tables = {n: lines.numbers(np.flatnonzero(counts == n), n, LAYOUT) for n in _distinct(counts)}
    declared = [keypoint_numbers(names_file, encoding), keypoints]
    possible = [0] if name == "yolo-segment" else _keypoints(tables, role, name, declared)
    try:
        parsed, *rivals = [_parsed(lines, counts, tables, role, name, n) for n in possible]
    except InputError:
        if len(possible) == 1:
            raise
        raise error_at(path, shapes.polygon_or_pose(role)) from None
    parsed.class_names = read_names(names_file, encoding) if names_file else {}
    parsed.as_poses = rivals[0] if rivals else None
    return parsed


def _parsed(
    lines: Lines, counts: Ints, tables: dict[int, Floats], role: str, name: str, keypoints: int
) -> Parsed:
    """The lines as boxes or polygons, or with `keypoints` as poses."""
    coordinates, extra = _split(lines, counts, tables, role, keypoints)
    boxes, labels, scores = np.zeros((len(counts), 4)), np.zeros(len(counts)), np.zeros(len(counts))
    masks = role == "detections" and 2 * (coordinates > 4).sum() > len(counts)
    for count, table in tables.items():
        rows = np.flatnonzero(counts == count)
        labels[rows], scores[rows] = table[:, 0], table[:, -max(extra[rows[0]], 1)]
        boxes[rows] = _boxes(table[:, 1 : 1 + coordinates[rows[0]]], masks)
    or_angle = f" If the sixth number is an angle, the boxes are rotated. {ROTATED}"
    or_angle *= list(tables) == [7]
    _check_values(lines, labels, boxes, or_angle)
    if name == "yolo" and _distinct(coordinates[coordinates > 4]) == [8]:
        corners = np.vstack([tables[n][:, 1:9] for n in _distinct(counts[coordinates == 8])])
        _refuse_rotated(lines, np.flatnonzero(coordinates == 8)[0], corners, role)
    scored = _has_scores(lines, scores, extra, role)
    classes, class_index = np.unique(labels.astype(np.int64), return_inverse=True)
    layout = "polygons, as the boxes around them" if (coordinates > 4).any() else "cx cy w h"
    parsed = Parsed(
        lines.path,
        lines.where,
        boxes,
        "cxcywh",
        labels=Coded(classes.tolist(), class_index),
        image_ids=lines.per_file(lines.stems),
        layout=f"YOLO, {layout}" + ", keypoints skipped" * bool(keypoints),
        scores=scores if scored else None,
        score_hint=SAVE_CONF + or_angle,
        normalised=True,
        listed=lines.stems,
        named_by_file=True,
        labels_are_ids=True,
        keypoints=keypoints,
        skipped=lines.skipped,
    )
    if (extra == 2).any():
        parsed.layout += ", tracker's ids skipped"
    if list(tables) == [6]:
        parsed.score_may_be_second = scored
        parsed.may_be_rotated = role == "truth" and _may_end_in_angles(lines, tables[6])
    if (empty := coordinates < 4).any():
        parsed.notices.append(
            f"Detections whose mask is empty: {empty.sum():,} (first at "
            f"{lines.where(int(empty.argmax()))}). They have no box, and count as false positives."
        )
    return parsed


def _distinct(counts: Ints) -> list[int]:
    return np.flatnonzero(np.bincount(counts)).tolist()


def _are_ids(values: Floats) -> bool:
    return bool((np.isfinite(values) & (values == values.round()) & (values >= 0)).all())


def _keypoints(tables: dict[int, Floats], role: str, name: str, declared: list[int]) -> list[int]:
    """How many numbers follow each box: 0 unless the lines are poses. Both, if they do not show."""
    scored = role == "detections"
    long = {count: len(table) for count, table in tables.items() if count >= 7 + scored}
    if not long:
        return [0]
    for n in filter(None, declared):
        if 2 * sum(long.get(5 + n + extra, 0) for extra in range(3)) > sum(long.values()):
            return [n]
    count = max(long, key=long.__getitem__)
    alike = sum(long.get(count + more, 0) for more in (-1, 0, 1)) >= 0.8 * sum(long.values())
    numbers = tables[count][:: long[count] // SAMPLE + 1, 1:]
    if not (alike or name == "yolo-pose") or not np.isfinite(numbers).all():
        return [0]  # poses all have the same length
    last = numbers[:, -1]
    # How many numbers may end the line (none, a score, a score and an id), the likeliest first.
    extras = [1, 0] if scored else [0, 1]
    if _are_ids(last) and last.min() >= 1:
        extras.insert(0 if scored and last.max() > 1 else 2, 2)
    shares: dict[int, float] = {}
    for extra, per_point in product(extras, (3, 2)):
        if (n := count - 5 - extra) > 0 and n % per_point == 0:
            share = shapes.share_of_poses(numbers[:, : 4 + n], per_point, scored or extra > 0)
            shares[n] = max(share, shares.get(n, 0))
    n, poses = max(shares.items(), key=lambda each: each[1])
    if name == "yolo-pose":
        return [n if poses >= 0.5 else count - 5 - scored]
    tracked = count % 2 and _are_ids(last) and last.min() >= (1 if scored else 2)
    points = numbers[:, : count - 3 if tracked else (count - 1) // 2 * 2]
    if points.shape[1] < 6 or abs(points).mean() > FAR_OUTSIDE:  # a tracker's box, or pixels
        return [0]
    if points.shape[1] == 8 and shapes.is_parallelogram(points).mean() >= 0.8:
        return [0]
    polygons = shapes.share_of_polygons(points)
    if polygons >= 0.5 > poses or (len(points) >= 10 and polygons >= 0.9 > poses):
        return [0]
    return (
        [n] if poses >= 0.8 and polygons < 0.5 else [0, n if poses >= 0.5 else count - 5 - scored]
    )


def _split(
    lines: Lines, counts: Ints, tables: dict[int, Floats], role: str, keypoints: int
) -> tuple[Ints, Ints]:
    """For each line: the numbers in its box or polygon, and those at its end (a score, an id)."""
    if keypoints:
        coordinates = np.full(len(counts), 4)
        extra = counts - 5 - np.where(counts >= 5 + keypoints, keypoints, 0)
        wrong = (extra < 0) | (extra > 2)
    else:
        # Coordinates come in pairs. So a line of odd length has no score, or a score and an id.
        extra = (counts - 1) % 2
        odd = [n for n in tables if n % 2 and n not in (1, 5)]
        last = np.concatenate([np.zeros(0), *(tables[n][:, -1] for n in odd)])
        if odd and _are_ids(last) and last.max() >= (1 if role == "detections" else 2):
            extra[np.isin(counts, odd)] = 2
        coordinates = counts - 1 - extra
        # A segmentation model writes fewer than two points where its mask is empty or tiny.
        masks = role == "detections" and ((coordinates > 4).any() or not coordinates.any())
        wrong = (coordinates < 4) & ((extra == 0) | (not masks))
    if wrong.any():
        row = int(wrong.argmax())
        only = "only " * int(counts[row] < 5 + keypoints)
        pose = f" Here, {keypoints} numbers for keypoints follow each box." * bool(keypoints)
        raise error_at(lines.where(row), f"the line has {only}{counts[row]} fields. {LAYOUT}{pose}")
    return coordinates, extra


def _has_scores(lines: Lines, scores: Floats, extra: Ints, role: str) -> bool:
    """Whether the lines have scores. A tracker without save_conf writes its id in their place."""
    alone = scores[extra == 1]
    ids = len(alone) > 0 and _are_ids(alone) and not (extra == 2).any()
    if ids and role == "truth":
        return False
    if ids and alone.max() > 1:
        raise error_at(
            lines.where(int(np.argmax(extra == 1))),
            "the last number of each line is whole, so it may be a tracker's id and no score. "
            f"{SAVE_CONF} If these are scores in percent, divide them by 100.",
        )
    return lines.all_or_no_scores(extra > 0, LAYOUT)


def _boxes(coordinates: Floats, among_masks: bool) -> Floats:
    """Boxes as they are, and for polygons the boxes around them."""
    if coordinates.shape[1] < 4:
        return np.zeros((len(coordinates), 4))
    if coordinates.shape[1] == 4 and not among_masks:
        return coordinates
    points = coordinates.reshape(len(coordinates), -1, 2)
    boxes = np.hstack([points.min(axis=1), points.max(axis=1)])
    finite = np.isfinite(boxes).all(axis=1)  # the others are refused later, with their line
    boxes[finite] = convert_boxes(boxes[finite], "xyxy", "cxcywh")
    if coordinates.shape[1] == 4:  # a mask that is one pixel wide has two points
        return np.where((boxes[:, 2:].min(axis=1) < 0.005)[:, None], boxes, coordinates)
    return boxes


def _check_values(lines: Lines, labels: Floats, boxes: Floats, advice: str) -> None:
    if not (is_class := (labels >= 0) & (labels < 1e15) & (labels == labels.round())).all():
        row = int(is_class.argmin())
        message = f"the class is {labels[row]:g}, not a whole number from 0 up. {LAYOUT}"
        raise error_at(lines.where(row), message)
    if (in_pixels := (np.isfinite(boxes) & (abs(boxes) > FAR_OUTSIDE)).any(axis=1)).any():
        row = int(in_pixels.argmax())
        raise error_at(
            lines.where(row),
            f"the box {boxes[row].tolist()} looks like pixels, but YOLO boxes are normalised. "
            f"Divide x and w by the image's width, and y and h by its height. {LAYOUT}{advice}",
        )


def _may_end_in_angles(lines: Lines, table: Floats) -> bool:
    """Whether truth has a sixth number that shows no sign of being a tracker's id or a score."""
    second, last = table[:, 1], table[:, 5]
    if _are_ids(second) and last.max() < 1:
        message = f"the second number looks like a tracker's id. Remove that column. {LAYOUT}"
        raise error_at(lines.where(0), message)
    if set(last.tolist()) in ({0}, {1}):
        return False
    if _are_ids(last):  # ids count up, and come once in an image; degrees stop at a right angle
        once = len(set(zip(lines.file_index.tolist(), last.tolist()))) == len(last)
        counted = last.max() <= 2 * len(np.unique(last))
        return not (once and counted) or last.max() in (89, 90, 179, 180, 359, 360)
    steps = np.diff(last)[np.diff(lines.file_index) == 0]  # a detector sorts each file by score
    in_order = max((steps < 0).sum(), (steps > 0).sum()) == np.count_nonzero(steps) >= 10
    return not (in_order and last.min() >= 0 and last.max() <= 1)


def _refuse_rotated(lines: Lines, row: int, corners: Floats, role: str) -> None:
    boxes = shapes.is_parallelogram(corners)
    if boxes.mean() >= 0.5 and (boxes & shapes.is_tilted(corners)).any():
        raise error_at(
            lines.where(row),
            f"these lines of four corners look like rotated boxes (OBB). {ROTATED} If they are "
            f"polygons, and you want the upright boxes around them, add "
            f"{option(f'{role}_format', 'yolo-segment')}.",
        )
