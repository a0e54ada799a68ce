"""A protocol is a value: nothing that is done with one changes it."""

import copy
import json
import pickle

import pytest

import lessons_lib as ll


@pytest.mark.parametrize(
    "change",
    [
        lambda thresholds: thresholds.__setitem__("Pedestrian", 0.9),
        lambda thresholds: thresholds.update(Pedestrian=0.9),
        lambda thresholds: thresholds.__ior__({"Pedestrian": 0.9}),
        lambda thresholds: thresholds.pop("Car"),
        lambda thresholds: thresholds.clear(),
    ],
)
def test_a_results_thresholds_cannot_change_the_protocol(change):
    result = ll.evaluate(*ll.pedestrian_scene(), protocol="kitti")
    with pytest.raises(TypeError, match="protocol.replace"):
        change(result.iou_thresholds)
    assert ll.KITTI.iou_thresholds == {"Car": 0.7, "Pedestrian": 0.5, "Cyclist": 0.5}


def test_thresholds_by_class_are_copied_in_and_out():
    given = {"car": 0.7}
    protocol = ll.COCO.replace(iou_thresholds=given)
    given["car"] = protocol.to_dict()["iou_thresholds"]["car"] = 0.1
    assert json.dumps(protocol.iou_thresholds) == '{"car": 0.7}'
    assert {protocol, copy.deepcopy(protocol), pickle.loads(pickle.dumps(protocol))} == {protocol}


def test_replace_takes_the_spelling_of_evaluate_and_names_an_unknown_rule():
    assert ll.COCO.replace(iou_threshold=0.5) == ll.COCO.replace(iou_thresholds=0.5)
    with pytest.raises(ll.InputError, match="Unknown rule 'max_dets'.*max_detections"):
        ll.COCO.replace(max_dets=10)
