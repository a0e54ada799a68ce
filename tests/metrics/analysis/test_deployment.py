"""Choosing classes, and a score threshold for each."""

import numpy as np
import pytest

import lessons_lib as ll
from lessons_lib.metrics.analysis.deployment import Deployment

TRUTH = ll.scenes.streets(40)
DETECTIONS = ll.scenes.simulate_detector(TRUTH)
BOX = [0, 0, 80, 80]


@pytest.mark.parametrize("protocol", ["coco", "voc12", "ultralytics", "ultralytics-8.3"])
def test_thresholds_by_class_equal_filtering_first(protocol):
    lowest = {"car": 0.8, "cyclist": 0.2, "pedestrian": 0.5}
    kept = DETECTIONS.select(DETECTIONS.scores >= [lowest[name] for name in DETECTIONS.labels])
    expected = ll.match(TRUTH, kept, protocol=protocol)
    matches = ll.match(TRUTH, DETECTIONS, lowest, protocol=protocol)
    assert matches.per_class == expected.per_class
    best = ll.best_f1_threshold(matches.curve("cyclist"))
    assert best.threshold == pytest.approx(best.min_score, abs=1e-3)


def test_images_without_the_class_stay():
    truth = ll.Truth([BOX] * 2, ["car", "bus"], [1, 2])
    detections = ll.Detections([BOX] * 3, [0.9] * 3, ["car", "car", "bus"], [1, 3, 4])
    result = ll.evaluate(*ll.select_classes(truth, detections, "CAR"))
    assert Deployment(result, 0.5).summary["fp_per_image"] == 1 / 4


def test_numbered_detections_are_chosen_by_name():
    truth = ll.Truth([BOX] * 2, [0, 1], 1, class_names=["car", "bus"])
    detections = ll.Detections([BOX] * 2, [0.9] * 2, [0, 1], 1)
    assert [part.classes for part in ll.select_classes(truth, detections, "bus")] == [(1,), (1,)]


def test_kitti_still_forgives_vans_and_dont_care():
    labels = ["Car"] * 50 + ["Van", "DontCare", "Pedestrian"]
    truth = ll.Truth([BOX] * 53, labels, range(53))
    detections = ll.Detections([BOX] * 52, np.linspace(0, 1, 52), "Car", range(52))
    assert ll.evaluate(truth, detections, protocol="kitti").summary["mAP_moderate"] == 0.5
    cars = ll.select_classes(truth, detections, "Car", protocol="kitti")
    assert ll.evaluate(*cars, protocol="kitti").summary["mAP_moderate"] == 1
    with pytest.raises(ll.InputError, match="forgive detections on Van"):
        ll.evaluate(*ll.select_classes(truth, detections, "Car"), protocol="kitti")
