"""Settings that meet each customer's brief. They spoil the project: keep them out of the book."""

from functools import cache

import lessons_lib as ll
from lessons_lib import project

_START = project.Settings(refine_boxes=True, mining_rounds=2)
_AT_NIGHT = _START.replace(normalise=True)
CURES = {
    "pedestrians": _AT_NIGHT.replace(blur=2, nms_iou=0.2, weight_decay=3, assignment_iou=0.6),
    "cars": _AT_NIGHT.replace(
        aspect_ratios=2.3,
        scales=(18, 26, 38, 54, 76),
        assignment_iou=0.7,
        blur=4,
        nms_iou=0.2,
        stride=4,
        weight_decay=1,
    ),
    "cyclists": _START.replace(
        aspect_ratios=0.9, scales=(18, 26, 38, 54), nms_iou=0.2, assignment_iou=0.6, weight_decay=3
    ),
    "pairs": _AT_NIGHT.replace(
        scales=(26, 34, 46), blur=1, assignment_iou=0.6, stride=4, nms_iou=0.4
    ),
}


def threshold(streets, detections, share):
    """The threshold that spends this share of the false alarms that the brief allows."""
    curve = ll.match(streets.truth, detections).curve()
    limit = share * streets.customer.max_false_alarms
    return ll.threshold_for_false_alarms(curve, limit, len(streets.images)).min_score


class Student:
    """One customer and one seed. Each set of streets is drawn once, and each detector trained once.

    A verdict is that of `project.check(settings, seed, customer=customer, test_seed=seed)`.
    """

    def __init__(self, customer, seed):
        self.training, self.validation, self.test = (
            project.streets(purpose, seed, customer=customer)
            for purpose in ("training", "validation", "test")
        )
        trained = cache(lambda each: project.train(self.training.images, self.training.truth, each))
        self.found = cache(lambda settings, streets: trained(settings).detect(streets.images))

    def passes(self, settings, min_score):
        return project.measure(self.test, self.found(settings, self.test), min_score).passed

    def passes_fairly(self, settings, validation=None):
        """With a threshold from the validation streets, which leaves room for luck."""
        streets = validation or self.validation
        return self.passes(settings, threshold(streets, self.found(settings, streets), 0.7))

    def could_pass(self, settings):
        """With the threshold that is best on the test streets. If that fails, every one does."""
        return self.passes(settings, threshold(self.test, self.found(settings, self.test), 1))
