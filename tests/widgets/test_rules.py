"""The rule switch shows the library's own numbers, whatever is switched."""

import numpy as np
import pytest

import lessons_lib as ll
from lessons_lib.language import in_language
from lessons_lib.tables import number
from lessons_lib.widgets.lessons.rules import _CURVES

AS_VOC = {
    "iou_thresholds": "0.5",
    "inclusive_pixels": "x2 − x1 + 1",
    "matching": "best-only",
    "crowds": "difficult",
    "difficult": "absorb-all",
    "max_detections": "none",
}


@pytest.fixture(scope="module")
def switch():
    return ll.widgets.rule_switch()


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("coco", {}),
        ("voc07", AS_VOC | {"interpolation": "11-point-arange"}),
        ("voc12", AS_VOC | {"interpolation": "all-point"}),
    ],
)
def test_the_switches_reach_each_named_protocol(switch, name, changes):
    view, result = switch.at(**changes), ll.evaluate(*ll.scenes.busy_streets(), protocol=name)
    assert view.sentence == f"These are exactly the rules of {name}."
    assert view.values["mAP"] == number(result.summary["mAP"])
    assert view.values["AP of car"] == number(result.per_class["car"]["AP"])


@pytest.mark.parametrize(
    "change",
    [
        {"inclusive_pixels": "x2 − x1 + 1"},
        {"matching": "best-only"},
        {"crowds": "difficult"},
        {"difficult": "count"},
        {"max_detections": "1"},
        {"interpolation": "trapezoid"},
        {"cut": 0.5},
    ],
)
def test_each_rule_moves_the_number(switch, change):
    before, after = switch.at(iou_thresholds="0.5"), switch.at(iou_thresholds="0.5", **change)
    assert after.values["mAP"] != before.values["mAP"]


@pytest.mark.parametrize("interpolation", ["all-point", "trapezoid"])
def test_the_shaded_area_is_the_ap(switch, interpolation):
    view = switch.at(iou_thresholds="0.5", interpolation=interpolation, cut=0.5)
    left, top, right, bottom = _CURVES.area
    corners = [np.array(s.points).T for s in view.panels[0].shapes if s.kind == "polygon"]
    shaded = sum(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 for x, y in corners)
    assert number(shaded / (right - left) / (bottom - top)) == view.values["AP of pedestrian"]


def test_the_dots_average_to_the_ap(switch):
    view = switch.at(iou_thresholds="0.5", interpolation="11-point", label="car")
    _, top, _, bottom = _CURVES.area
    ys = [np.mean(s.points, axis=0)[1] for s in view.panels[0].shapes if s.kind == "ellipse"]
    assert len(ys) == 11
    assert number((bottom - np.mean(ys)) / (bottom - top)) == view.values["AP of car"]


def test_a_cut_that_leaves_nothing_scores_nought_and_no_cut_keeps_logits():
    truth, detections = ll.pedestrian_scene()
    switch = ll.widgets.rule_switch(truth, detections.replace(scores=detections.scores - 5))
    assert switch.at(iou_thresholds="0.5").values["mAP"] == "0.546"
    assert switch.at(cut=0.5).values["mAP"] == "0.000"


def test_one_side_alone_is_refused():
    with pytest.raises(ll.InputError, match="both"):
        ll.widgets.rule_switch(ll.pedestrian_scene()[0])


def test_in_chinese_a_rule_keeps_the_names_that_one_types():
    crowds = next(it for it in ll.widgets.rule_switch().controls if it.key == "crowds")
    with in_language("zh"):
        assert "count" in crowds.words and crowds.words == crowds.values
