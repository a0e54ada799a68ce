"""Error types, by hand and against the authors' own tidecv."""

import numpy as np
import pytest
import tidecv

import lessons_lib as ll
from tests.support.random_scenes import scene

NAMES = {
    "Loc": "localisation",
    "Cls": "classification",
    "Both": "both",
    "Dupe": "duplicate",
    "Bkg": "background",
    "Miss": "missed",
}


def tide(truth, detections):
    theirs, predictions = tidecv.Data("truth"), tidecv.Data("detections")
    for row, box in enumerate(ll.convert_boxes(truth.boxes, "xyxy", "xywh").tolist()):
        theirs.add_ground_truth(truth.image_ids[row], truth.labels[row], box)
    for row, box in enumerate(ll.convert_boxes(detections.boxes, "xyxy", "xywh").tolist()):
        predictions.add_detection(
            detections.image_ids[row], detections.labels[row], detections.scores[row], box
        )
    return tidecv.TIDE().evaluate(theirs, predictions)


@pytest.mark.parametrize("seed", range(5))
def test_labels_and_costs_against_tidecv(seed):
    truth, detections = scene(seed, n_images=120, ties=False, crowds=False)
    # tidecv skips images without objects, and gives AP 0 to a class without any.
    detections = detections.select(labels=[1, 2, 3], image_ids=np.unique(truth.image_ids))
    detections = detections.replace(scores=np.exp(detections.scores))  # it needs them above 0
    run, diagnosis = tide(truth, detections), ll.diagnose(truth, detections)
    for error_type, cost in run.fix_main_errors().items():
        kind, errors = NAMES[error_type.short_name], run.error_dict[error_type]
        truth_rows, detection_rows = diagnosis.cases(kind)
        if kind == "missed":
            assert sorted(truth_rows) == sorted(error.gt["_id"] for error in errors)
        else:
            assert sorted(detection_rows) == sorted(error.pred["_id"] for error in errors)
        assert diagnosis.counts[kind] == len(errors) > 0
        # tidecv's recall levels are exactly k/100, where COCO's floats lie just above ten of them.
        assert diagnosis.costs[kind] == pytest.approx(cost / 100, abs=0.002)


def test_one_of_each():
    def at(x, height=10):
        return [x, 0, x + 10, height]

    truth = ll.Truth([at(0), at(20), at(40), at(60)], ["car", "car", "car", "bus"], 1)
    detections = ll.Detections(
        [at(0), at(0, 9), at(20, 3), at(40), at(60, 3), at(90)],
        [0.9, 0.8, 0.7, 0.6, 0.5, 0.4],
        ["car", "car", "car", "bus", "car", "car"],
        1,
    )
    diagnosis = ll.diagnose(truth, detections, protocol=ll.COCO.replace(interpolation="all-point"))
    errors = ["", "duplicate", "localisation", "classification", "both", "background"]
    assert diagnosis.detection_errors.tolist() == errors
    assert diagnosis.cases("missed")[0].tolist() == [3]
    assert diagnosis.mAP == pytest.approx(1 / 6)
    assert diagnosis.costs["localisation"] == pytest.approx(2 / 3 / 3 / 2)
    assert diagnosis.costs["classification"] == pytest.approx(2 / 4 / 3 / 2)


def test_a_class_that_was_missed_whole_does_not_cost_less_than_nothing():
    truth = ll.Truth([[0, 0, 9, 9]], "car", 1)
    diagnosis = ll.diagnose(truth, ll.Detections([], [], [], []))
    assert diagnosis.counts["missed"] == 1 and not diagnosis.costs["missed"] < 0
