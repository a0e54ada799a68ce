"""Candidate pairs: the detections and objects that overlap enough to match."""

from typing import NamedTuple

import numpy as np

from lessons_lib.errors import InputError
from lessons_lib.metrics.arrays import Flags, Floats, Ints
from lessons_lib.metrics.boxes import TINY, areas_of, intersections_of, iou_of
from lessons_lib.metrics.engine.dataset import Dataset
from lessons_lib.metrics.engine.neighbours import Neighbours, centres, search_radius
from lessons_lib.metrics.engine.sorting import run_starts, sort_order
from lessons_lib.metrics.engine.threads import batches, each, meanwhile
from lessons_lib.metrics.rotated import paired_iou

ALMOST_ONE = 1 - 1e-10  # so that rounding cannot fail identical boxes at threshold 1
MOST_PAIRS_IN_AN_IMAGE = 3_000_000


class Pairs(NamedTuple):
    """Three columns: a detection's row, an object's row, and how much the two overlap."""

    detection: Ints
    truth: Ints
    overlap: Floats

    def take(self, rows: Ints | Flags) -> "Pairs":
        """Some of the pairs."""
        return Pairs(self.detection[rows], self.truth[rows], self.overlap[rows])


def join(parts: list[Pairs]) -> Pairs:
    """Several lists of pairs as one."""
    nothing = Pairs(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))
    return parts[0] if len(parts) == 1 else Pairs(*map(np.concatenate, zip(nothing, *parts)))


def find_candidates(data: Dataset) -> Pairs:
    """Each detection and object, of one image and class, whose IoU passes the lowest threshold."""
    kept, lowest = data.within_cap, data.thresholds.min(initial=ALMOST_ONE)

    def find() -> Pairs:
        if data.protocol.matching == "best-only":
            pairs = find_pairs(data, kept, ~data.region, lowest)
            pairs = pairs.take(sort_order(pairs.detection, -pairs.overlap, pairs.truth))
            parts = [pairs.take(run_starts(pairs.detection))]
            parts.append(find_pairs(data, kept, data.region & ~data.dont_care, lowest))
        else:
            parts = [find_pairs(data, kept, ~data.dont_care, lowest)]
        if data.dont_care.any():
            parts.append(find_pairs(data, kept, data.dont_care, lowest, any_class=True))
        return join(parts)

    return meanwhile(find, lambda: data.rank, len(kept))  # matching will need the ranking next


def find_pairs(
    data: Dataset, detections: Flags, objects: Flags, lowest: float, *, any_class: bool = False
) -> Pairs:
    """The chosen detections and objects, of one image and class, that overlap `lowest` or more."""
    group = data.detection_image if any_class else data.detection_group
    truth_group = data.truth_image if any_class else data.truth_group
    truth_rows = np.flatnonzero(objects)
    rows = np.flatnonzero(detections & _may_be_among(group, truth_group[truth_rows]))
    if not len(rows) or not len(truth_rows):
        return join([])
    rows, images = _by_image(rows, data.detection_image)
    truth_rows, truth_images = _by_image(truth_rows, data.truth_image)

    def in_some_images(batch: slice) -> Pairs:
        first, last = truth_images.searchsorted([images[batch][0], images[batch][-1] + 1])
        found, real = rows[batch], truth_rows[first:last]
        if not len(real):
            return join([])
        a, b = data.truth.boxes.T.take(real, axis=1), data.detections.boxes.T.take(found, axis=1)
        radius = _radius(data, a, b, data.region[real], lowest)
        near = Neighbours(centres(a), radius, truth_group[real], centres(b), group[found])
        return _overlapping(data, near, real, found, lowest)

    return join(each(in_some_images, batches(images), len(rows)))


def _may_be_among(values: Ints, others: Ints) -> Flags:
    """True for the values that are among the others, and for a few more: only last bits count."""
    last_bits = 2 ** (8 * len(others)).bit_length() - 1
    present = np.zeros(last_bits + 1, bool)
    present[others & last_bits] = True
    return present.take(values & last_bits)


def _by_image(rows: Ints, image: Ints) -> tuple[Ints, Ints]:
    """The rows sorted by image, and their images."""
    images = image.take(rows)
    if (images[1:] >= images[:-1]).all():
        return rows, images
    order = sort_order(images)
    return rows[order], images[order]


def _radius(data: Dataset, objects: Floats, found: Floats, region: Flags, lowest: float) -> Floats:
    """How far from each object's centre a candidate's centre can lie, across and down."""
    sides = objects[2:] - objects[:2] + data.protocol.inclusive_pixels
    if data.protocol.overlap != "upright":
        # The upright bounds must touch, and a turned box over 2 / IoU sides long cannot pass.
        longest = (found[2:] - found[:2]).max(axis=1, keepdims=True)
        return (sides + np.minimum(longest, 2 * sides / lowest)) / 2
    radius = search_radius(sides, lowest)
    # A small box may lie anywhere inside a region.
    return np.where(region, sides / 2, radius) if lowest > 0.5 else radius


def _overlapping(data: Dataset, near: Neighbours, real: Ints, found: Ints, lowest: float) -> Pairs:
    """Those neighbours that do overlap. They are measured a block at a time, to spare memory."""
    parts, per_image = [], np.zeros(len(data.images), np.int64)
    # Where IoU goes by these areas, a box far smaller than the object need not be measured.
    by_area = data.protocol.overlap == "upright" and not data.protocol.inclusive_pixels
    least = data.truth.box_area.take(real) * ~data.region.take(real) * (0.99 * lowest * by_area)
    area = data.detections.box_area.take(found)
    for first, second in map(near.pairs, near.blocks()):
        large = np.flatnonzero(area.take(second) >= least.take(first))
        truth, detection = real.take(first.take(large)), found.take(second.take(large))
        pairs = Pairs(detection, truth, _overlap(data, detection, truth))
        parts.append(pairs.take(np.flatnonzero(pairs.overlap >= lowest)))
        np.add.at(per_image, data.truth_image.take(parts[-1].truth), 1)
        if per_image.max() > MOST_PAIRS_IN_AN_IMAGE:
            raise InputError(
                f"Image {data.images[int(per_image.argmax())]!r} has over "
                f"{MOST_PAIRS_IN_AN_IMAGE:,} pairs of a detection and an object that overlap, "
                "which is the limit. Check the image ids: boxes of many images may share one."
            )
    return join(parts)


def _overlap(data: Dataset, detection: Ints, truth: Ints) -> Floats:
    """For each pair its IoU, or for a region the share of the detection that lies inside it."""
    inclusive = data.protocol.inclusive_pixels
    a = [column.take(detection) for column in data.detections.boxes.T]
    b = [column.take(truth) for column in data.truth.boxes.T]
    shared = intersections_of(a, b, inclusive)
    if inclusive:
        shared[data.detections.inverted[detection]] = 0
        area_a, area_b = areas_of(a, inclusive), areas_of(b, inclusive)
    else:
        area_a, area_b = data.detections.box_area.take(detection), data.truth.box_area.take(truth)
    if data.protocol.overlap == "upright":
        overlap = iou_of(shared, area_a, area_b)
    else:
        overlap, shared, area_a = _rotated(data, detection, truth, near=shared > 0)
    inside = np.flatnonzero(data.region.take(truth))
    overlap[inside] = shared[inside] / np.maximum(area_a[inside], TINY)
    return overlap


def _rotated(
    data: Dataset, detection: Ints, truth: Ints, near: Flags
) -> tuple[Floats, Floats, Floats]:
    """IoU, shared size and the detection's size, measured only where the upright bounds meet."""
    assert data.detections.solids is not None and data.truth.solids is not None
    a, b = data.detections.solids[detection], data.truth.solids[truth]
    near &= ~data.detections.inverted[detection]
    iou = np.zeros(len(a))
    iou[near] = paired_iou(a[near], b[near])
    sides = slice(a.shape[1] // 2, -1)
    size_a, size_b = a[:, sides].prod(axis=1), b[:, sides].prod(axis=1)
    return iou, iou * (size_a + size_b) / (1 + iou), size_a
