"""A small detector of one class that learns from pixels: `train` it, then `detect`."""

from dataclasses import dataclass

import numpy as np

from lessons_lib.detector.anchors import anchor_grid, assign_anchors
from lessons_lib.detector.features import Windows
from lessons_lib.detector.learning import fit_offsets, fit_scores, sigmoid, weighted_sum
from lessons_lib.detector.settings import Settings
from lessons_lib.detector.suppression import nms
from lessons_lib.errors import InputError
from lessons_lib.metrics.arrays import Floats
from lessons_lib.metrics.boxes import box_iou
from lessons_lib.metrics.data import Detections, Truth

MOST_ANCHORS = 40_000  # in one image
CANDIDATES = 100  # the best-scored anchors of an image, which go on to NMS
BACKGROUND_IOU = 0.3  # an anchor that overlaps an object more is never taught as background


@dataclass(frozen=True, eq=False, repr=False)
class Detector:
    """What `train` gives: the settings, the weights that it learned, and the class's name.

    >>> import lessons_lib as ll
    >>> seen = ll.project.streets("training", n_images=6)
    >>> ll.project.train(seen.images, seen.truth, ll.project.Settings()).score_weights.shape
    (97,)
    """

    settings: Settings
    score_weights: Floats
    box_weights: Floats
    label: str

    def detect(self, images: np.ndarray) -> Detections:
        """The objects in grey images of shape (N, height, width). Image ids count from 0."""
        settings, anchors = self.settings, anchors_for(images, self.settings)
        windows = Windows(anchors, images.shape[1:])
        found = []
        for image_id, image in enumerate(images):
            features = windows.features(image, settings.blur, settings.normalise)
            sums = weighted_sum(features, self.score_weights)
            best = _highest(sums, CANDIDATES)
            scores, boxes = sigmoid(sums[best]).round(10), anchors[best]
            if settings.refine_boxes:
                offsets = weighted_sum(features[best], self.box_weights).clip(-0.45, 0.45)
                boxes = boxes + offsets * _sides(boxes)
            kept = nms(boxes, scores, settings.nms_iou)
            kept = kept[scores[kept] >= settings.min_score]
            found.append((boxes[kept], scores[kept], np.full(len(kept), image_id)))
        boxes, scores, image_ids = map(np.concatenate, zip(*found))
        return Detections(boxes, scores, self.label, image_ids)


def train(images: np.ndarray, truth: Truth, settings: Settings) -> Detector:
    """Learn from grey images, and the boxes of one class in them. Image ids count from 0.

    >>> import lessons_lib as ll
    >>> seen = ll.project.streets("training", n_images=6)
    >>> detector = ll.project.train(seen.images, seen.truth, ll.project.Settings())
    >>> ll.match(seen.truth, detector.detect(seen.images)).tp > 0
    True
    """
    anchors = anchors_for(images, settings)
    windows, rng = Windows(anchors, images.shape[1:]), np.random.default_rng(0)
    if len(set(truth.names)) != 1 or list(truth.images) != list(range(len(images))):
        raise InputError(
            f"Training needs objects of one class, in images numbered 0 to {len(images) - 1}."
        )
    positives, offsets, negatives, unused = [], [], [], []

    # First, the examples: every positive anchor, and some background chosen at random.
    for image_id, image in enumerate(images):
        features = windows.features(image, settings.blur, settings.normalise)
        objects = truth.boxes[truth.image_ids == image_id]
        assigned = assign_anchors(anchors, objects, settings.assignment_iou)
        positive = assigned >= 0
        positives.append(features[positive])
        offsets.append(
            (objects[assigned[positive]] - anchors[positive]) / _sides(anchors[positive])
        )
        background = ~positive & (box_iou(objects, anchors) < BACKGROUND_IOU).all(axis=0)
        chosen = rng.permutation(np.flatnonzero(background))[: settings.negatives]
        negatives.append(features[chosen])
        background[chosen] = False
        unused.append(background)
    weights = _fit(positives, negatives, settings)

    # Hard negative mining: add the background that scores highest, and learn again.
    for _ in range(settings.mining_rounds):
        for image, background in zip(images, unused):
            features = windows.features(image, settings.blur, settings.normalise)
            sums = weighted_sum(features, weights)[background]
            chosen = np.flatnonzero(background)[_highest(sums, settings.negatives)]
            negatives.append(features[chosen])
            background[chosen] = False
        weights = _fit(positives, negatives, settings)

    box_weights = fit_offsets(np.vstack(positives), np.vstack(offsets), settings.weight_decay)
    return Detector(settings, weights, box_weights, truth.labels[0])


def anchors_for(images: np.ndarray, settings: Settings) -> Floats:
    """The anchors that these settings put on each of these images."""
    if not isinstance(settings, Settings):
        raise InputError(f"The detector needs Settings(...), not a {type(settings).__name__}.")
    if not (isinstance(images, np.ndarray) and images.ndim == 3 and images.size):
        raise InputError("The detector needs an array of images, such as streets.images[:5].")
    if images.dtype != np.uint8:
        raise InputError(f"Pixels must be uint8, from 0 to 255, not {images.dtype}.")
    size = images.shape[:0:-1]  # width, height
    anchors = anchor_grid(size, settings.stride, settings.scales, settings.aspect_ratios)
    if len(anchors) > MOST_ANCHORS:
        raise InputError(
            f"{len(anchors):,} anchors in each image would be too slow: the limit is "
            f"{MOST_ANCHORS:,}. Use a longer stride, or fewer scales or aspect ratios."
        )
    return anchors


def _fit(positives: list[np.ndarray], negatives: list[np.ndarray], settings: Settings) -> Floats:
    features = np.vstack(positives + negatives)
    positive = np.arange(len(features)) < sum(map(len, positives))
    return fit_scores(features, positive, settings.weight_decay)


def _highest(values: Floats, count: int) -> np.ndarray:
    """The rows of the highest values, best first. Earlier rows win ties."""
    rows = np.arange(len(values))
    if len(values) > count:  # most need no sorting
        rows = rows[values >= np.partition(values, -count)[-count]]
    return rows[np.argsort(-values[rows], kind="stable")[:count]]


def _sides(boxes: Floats) -> Floats:
    """Width, height, width, height: the units in which a box's four sides are moved."""
    return np.tile(boxes[:, 2:] - boxes[:, :2], 2)
