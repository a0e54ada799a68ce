"""KITTI's rules for 2D boxes, where objects choose among detections and not the other way round."""

import numpy as np

from lessons_lib.errors import InputError
from lessons_lib.metrics.arrays import Bits, Flags, Floats, Ints
from lessons_lib.metrics.curves import envelope
from lessons_lib.metrics.data.ids import some
from lessons_lib.metrics.engine.dataset import Dataset
from lessons_lib.metrics.engine.greedy import settle
from lessons_lib.metrics.engine.pairs import Pairs, find_pairs
from lessons_lib.metrics.engine.sorting import run_starts, running_total, sort_order
from lessons_lib.metrics.engine.summary import ClassMetrics
from lessons_lib.metrics.protocol import KITTI

# The least height in pixels, the most occlusion and the most truncation of an object that counts.
LEVELS = {"easy": (40, 0, 0.15), "moderate": (25, 1, 0.3), "hard": (25, 2, 0.5)}
# The classes that are evaluated, each with the class that it may be mistaken for at no cost.
NEIGHBOURS = {"car": "van", "pedestrian": "person_sitting", "cyclist": None}
SLOTS = 40


class KittiCurves:
    """KITTI's curves of a data set: one for each of its classes and levels of difficulty."""

    def __init__(self, data: Dataset) -> None:
        self.data, self.thresholds = data, _thresholds(data)
        lowest, objects = min(self.thresholds.values()), np.ones(len(data.truth), bool)
        self.candidates = find_pairs(data, data.within_cap, objects, lowest, any_class=True)

    def average_precisions(self, weights: Ints | None = None) -> ClassMetrics:
        """Each class's AP at each level, on the images that have weight; on all by default."""
        data, truth, boxes = self.data, self.data.truth, self.data.detections.boxes
        chosen = np.ones(len(data.images), bool) if weights is None else weights > 0
        pairs = self.candidates.take(chosen[data.truth_image[self.candidates.truth]])
        names = np.array([name.casefold() for name in data.class_names])
        truth_names = np.where(data.dont_care, "", names[data.truth_class])
        ap = np.full((len(self.thresholds), len(LEVELS)), np.nan)
        few = []
        for row, (i, threshold) in enumerate(self.thresholds.items()):
            own = (truth_names == names[i]) & chosen[data.truth_image]
            detected = (names == names[i])[data.detection_class] & chosen[data.detection_image]
            near = pairs.take(pairs.overlap > threshold)
            ignored = np.zeros(len(boxes), bool)
            ignored[near.detection[(data.dont_care | (data.region & own))[near.truth]]] = True
            related = (own | (truth_names == NEIGHBOURS[names[i]])) & ~data.region
            for column, (level, (height, occlusion, truncation)) in enumerate(LEVELS.items()):
                counted = own & data.counted & (truth.boxes[:, 3] - truth.boxes[:, 1] > height)
                counted &= (truth.occlusion <= occlusion) & (truth.truncation <= truncation)
                short = abs(boxes[:, 3] - boxes[:, 1]) < height
                tried = near.take(related[near.truth] & (detected | short)[near.detection])
                if counted.any():
                    tall = detected & ~short & data.within_cap
                    ap[row, column] = _ap(data, tried, counted, tall, ignored)
                if 0 < counted.sum() <= SLOTS:
                    few.append(f"{data.class_names[i]} {level}")
        named = {f"AP_{level}": column for level, column in zip(LEVELS, ap.T)}
        notice = (
            f"Fewer than {SLOTS + 1} objects count for {some(few, 9)}. Under KITTI's rules even a "
            "perfect detector then scores under 1."
        )
        return ClassMetrics(list(self.thresholds), ap, named, (notice,) if few else ())


def _thresholds(data: Dataset) -> dict[int, float]:
    """The IoU threshold of each class that KITTI evaluates, by the class's number."""
    first: dict[str, int] = {}
    for i, name in enumerate(data.class_names):
        if name.casefold() in NEIGHBOURS:
            first.setdefault(name.casefold(), i)
    table = data.thresholds_of(list(first.values()))
    fixed = ("overlap", "interpolation", "size_ranges", "precision_recall")
    if table.shape[1] > 1 or any(getattr(data.protocol, r) != getattr(KITTI, r) for r in fixed):
        raise InputError(
            "KITTI's matching takes upright boxes, one IoU threshold for each class, 40-point "
            "interpolation, and neither size_ranges nor precision_recall."
        )
    known = {i: value for i, [value] in zip(first.values(), table) if not np.isnan(value)}
    if not known:
        raise InputError(
            f"KITTI's rules evaluate Car, Pedestrian and Cyclist, but the classes are "
            f"{some(data.class_names) or 'none'}. Rename them, or choose another protocol."
        )
    return known


def _ap(data: Dataset, pairs: Pairs, counted: Flags, tall: Flags, ignored: Flags) -> float:
    """One class at one level. Only a `tall` detection on a `counted` object is a hit."""
    scores = data.detections.scores
    score, is_tall = scores[pairs.detection], tall[pairs.detection]
    is_hit = counted[pairs.truth] & is_tall

    # Pass 1: each object takes its best-scored free detection. The hits give the score thresholds.
    won = _choose(data, pairs, np.ones(len(score), np.uint64), -score)
    steps = _score_thresholds(np.sort(score[is_hit & (won > 0)])[::-1], int(counted.sum()))

    # Pass 2: match afresh at each of those, a lane for each, now by overlap and tall boxes first.
    lane = np.uint64(1) << np.arange(len(steps), dtype=np.uint64)
    lanes = ((score[:, None] >= steps) * lane).sum(axis=1, dtype=np.uint64)
    won = _choose(data, pairs, lanes, np.where(is_tall, -pairs.overlap, 1.0))

    def count(flags: Flags) -> Ints:
        return np.count_nonzero(won[flags, None] & lane, axis=0)

    eligible = np.sort(scores[tall & ~ignored])  # these are false positives, unless matched
    fp = len(eligible) - eligible.searchsorted(steps) - count(is_tall & ~ignored[pairs.detection])
    tp = count(is_hit)
    return float(envelope(tp / np.maximum(tp + fp, 1))[1:].sum() / SLOTS)


def _choose(data: Dataset, pairs: Pairs, lanes: Bits, preference: Floats) -> Bits:
    """Let the objects of each image, in file order, take the free detection that they prefer."""
    image = data.truth_image[pairs.truth]
    order = sort_order(image, pairs.truth, preference, pairs.detection)
    detection, truth, _ = pairs.take(order)
    # Number the turns: one for each object, or for each pair if the object is reusable.
    turn = running_total(run_starts(truth) | data.reusable[truth])[1:]
    won, never = np.empty_like(lanes), np.zeros(len(data.detections), bool)
    won[order] = settle(image[order], turn, detection, lanes[order], reusable=never)
    return won


def _score_thresholds(scores: Floats, n_truth: int) -> Floats:
    """The falling scores of the hits that come nearest to recall 0, 1/40, 2/40 and so on."""
    chosen, target = [], 0.0
    for i, score in enumerate(scores.tolist()):
        if i == len(scores) - 1 or (i + 2) / n_truth - target >= target - (i + 1) / n_truth:
            chosen.append(score)
            target += 1 / SLOTS
    return np.array(chosen[: SLOTS + 1])
