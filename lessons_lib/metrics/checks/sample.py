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
    `rows` chooses the objects; by default they lie on some of the images that have detections.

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
        rows: Ints | None = None,
    ) -> None:
        self.truth, self.detections = truth, detections
        rows = _on_shared_images(truth, detections) if rows is None else rows
        most = 2 * np.bincount(truth.image_index, minlength=1) + 3  # detections for each image
        self.truth_rows = spread(rows, MOST_PAIRS // most.max() + 1)
        self.truth_image = truth.image_index[self.truth_rows]
        images, image = np.unique(self.truth_image, return_inverse=True)
        theirs = find([truth.images[i] for i in images.tolist()], among=detections.images)
        best_scored = [
            here[np.argsort(-detections.scores[here], kind="stable")[:n]]
            for here, n in zip(_rows_by_image(detections, theirs), most[images])
        ]
        counts = np.array([len(here) for here in best_scored], np.int64)
        self.detection_rows = np.concatenate([np.zeros(0, np.int64), *best_scored])
        self.truth_boxes = truth.boxes[self.truth_rows]
        self.detection_boxes = detections.boxes[self.detection_rows]
        self.detection_image = np.repeat(images, counts)  # numbered as in the truth

        partner = (image + wrong_images * (len(images) // 2)) % max(len(images), 1)
        first_pair = np.cumsum(counts[partner]) - counts[partner]
        self.pair_object = np.repeat(np.arange(len(image)), counts[partner])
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


def spread(values: Ints, most: int) -> Ints:
    """At most this many of the values, evenly spaced."""
    return values if len(values) <= most else values[np.arange(most) * len(values) // most]


def _on_shared_images(truth: Truth, detections: Detections) -> Ints:
    """Some ordinary objects, on a few of the images that have detections."""
    plain = ~truth.crowd & (truth.box_area > 0) & ~truth.is_dont_care_class[truth.class_index]
    images = spread(np.flatnonzero(np.bincount(truth.image_index[plain])), 4 * MOST_IMAGES)
    shared = images[find([truth.images[i] for i in images], among=detections.images) >= 0]
    on_those = np.isin(truth.image_index, spread(shared, MOST_IMAGES))
    return spread(np.flatnonzero(plain & on_those), MOST_OBJECTS)


def _rows_by_image(detections: Detections, images: Ints) -> list[Ints]:
    """The rows that lie on each of these images. Image -1 has none."""
    wanted = np.zeros(len(detections.images) + 1, bool)
    wanted[images] = True
    rows = np.flatnonzero(wanted[detections.image_index])
    rows = rows[np.argsort(detections.image_index[rows], kind="stable")]
    starts, ends = detections.image_index[rows].searchsorted([images, images + 1]).tolist()
    return [rows[start:end] for start, end in zip(starts, ends)]
