"""A quick look at how well detections fit some of the objects, whatever their classes."""

import numpy as np

from lessons_lib.metrics.arrays import Floats, Ints
from lessons_lib.metrics.boxes import areas_of, intersections_of, iou_of
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.data.ids import find

MOST_IMAGES = 50
MOST_OBJECTS = 250
MOST_PAIRS = 200_000


class Sample:
    """Some objects, each paired with the best-scored detections of its image.

    `truth_rows` and `detection_rows` say which boxes were taken. `pair_object` and `pair_detection`
    list the pairs, as positions in those: object by object, and for each by falling score. With
    `wrong_images`, each object gets another image's detections, to show what luck alone finds.
    Images without detections are passed over, unless `every_image` is set.

    >>> import lessons_lib as ll
    >>> sample = Sample(*ll.pedestrian_scene())
    >>> int((sample.best_ious() >= 0.5).sum())
    6
    """

    def __init__(
        self,
        truth: Truth,
        detections: Detections,
        wrong_images: bool = False,
        every_image: bool = False,
    ) -> None:
        self.truth, self.detections = truth, detections
        plain = ~truth.crowd & (truth.box_area > 0) & ~truth.is_dont_care_class[truth.class_index]
        images = _spread(np.flatnonzero(np.bincount(truth.image_index[plain])), 4 * MOST_IMAGES)
        theirs = find([truth.images[i] for i in images], among=detections.images)
        shared = _spread(np.flatnonzero(theirs >= 0), MOST_IMAGES)
        if every_image:
            shared = np.arange(len(images))
        objects = [rows[plain[rows]] for rows in _rows_by_image(truth.image_index, images[shared])]
        best_scored = [
            rows[np.argsort(-detections.scores[rows], kind="stable")[: 2 * len(here) + 3]]
            for rows, here in zip(_rows_by_image(detections.image_index, theirs[shared]), objects)
        ]
        counts = np.array([len(rows) for rows in best_scored], np.int64)
        image = np.repeat(np.arange(len(shared)), [len(rows) for rows in objects])
        most = min(MOST_OBJECTS, MOST_PAIRS // (2 * max(map(len, objects), default=0) + 3) + 1)
        kept = _spread(np.arange(len(image)), most)
        self.truth_rows, self.detection_rows = _joined(objects)[kept], _joined(best_scored)
        self.truth_boxes = truth.boxes[self.truth_rows]
        self.detection_boxes = detections.boxes[self.detection_rows]
        self.truth_image = truth.image_index[self.truth_rows]
        self.detection_image = np.repeat(images[shared], counts)  # numbered as in the truth

        partner = (image[kept] + wrong_images * (len(shared) // 2)) % max(len(shared), 1)
        first_pair = np.cumsum(counts[partner]) - counts[partner]
        self.pair_object = np.repeat(np.arange(len(kept)), counts[partner])
        jump = (np.cumsum(counts) - counts)[partner] - first_pair
        self.pair_detection = np.arange(len(self.pair_object)) + jump[self.pair_object]

    def __len__(self) -> int:
        return len(self.truth_rows)

    def ious(self, truth: Floats | None = None, detections: Floats | None = None) -> Floats:
        """Each pair's IoU, with the sample's own boxes or with others in their place."""
        a = (self.truth_boxes if truth is None else truth).T
        b = (self.detection_boxes if detections is None else detections).T
        first, second = self.pair_object, self.pair_detection
        shared = intersections_of([x.take(first) for x in a], [x.take(second) for x in b])
        return iou_of(shared, areas_of(a).take(first), areas_of(b).take(second))

    def best_ious(self, truth: Floats | None = None, detections: Floats | None = None) -> Floats:
        """Each object's highest IoU."""
        return self._highest(self.ious(truth, detections))

    def _highest(self, ious: Floats) -> Floats:
        highest = np.zeros(len(self))
        np.maximum.at(highest, self.pair_object, ious)
        return highest

    def hits(self, ious: Floats, threshold: float) -> tuple[Ints, Ints]:
        """The objects that a detection covers this well, and the best-scored one that does."""
        passed = np.flatnonzero(ious >= threshold)
        objects, first = np.unique(self.pair_object[passed], return_index=True)
        return objects, self.pair_detection[passed[first]]

    def closest(self, ious: Floats, threshold: float) -> tuple[Ints, Ints]:
        """As `hits`, with the detection that covers each object best."""
        return self.hits(ious * (ious == self._highest(ious)[self.pair_object]), threshold)


def far_better(first: Floats, second: Floats) -> bool:
    """Whether one reading beats another by more than chance. Each gives objects a fit from 0 to 1.

    >>> far_better(np.array([0.9, 0.8]), np.zeros(2))
    True
    >>> far_better(np.array([0.9, 0]), np.array([0, 0.8]))
    False
    """
    gain = np.where(np.maximum(first, second) >= 0.5, first - second, 0)  # less is easy by luck
    wins, losses = int((gain > 0.02).sum()), int((gain < -0.02).sum())
    if wins and not losses and gain.mean() >= 0.5:
        return True
    return wins >= max(3 * losses, len(gain) / 10) and wins - losses > 3 * (wins + losses) ** 0.5


def _spread(values: Ints, most: int) -> Ints:
    """At most this many of the values, evenly spaced."""
    return values if len(values) <= most else values[np.arange(most) * len(values) // most]


def _rows_by_image(image_index: Ints, images: Ints) -> list[Ints]:
    """The rows that lie on each of these images."""
    wanted = np.zeros(image_index.max(initial=0) + 1, bool)
    wanted[images] = True
    rows = np.flatnonzero(wanted[image_index])
    on = image_index[rows]
    return [rows[on == image] for image in images]


def _joined(parts: list[Ints]) -> Ints:
    return np.concatenate([np.zeros(0, np.int64), *parts])
