"""The walk between two protocols, and the search for a reported number."""

import json
from itertools import product

import numpy as np
import pytest

import lessons_lib as ll
from lessons_lib.metrics.analysis.reported_number import read_reported
from tests.support.random_scenes import as_arrays, grid_scene

PROTOCOLS = ["coco", "voc07", "voc12", "kitti", "ultralytics", "ultralytics-8.3"]
STREETS = ll.scenes.busy_streets()


def headline(truth, detections, protocol, metric="mAP"):
    summary = ll.evaluate(truth, detections, protocol=protocol).summary
    return summary["mAP_moderate" if protocol == "kitti" else metric]


def test_the_walk_joins_any_two_protocols():
    both = as_arrays(*grid_scene(1, ["Car", "Car", "pedestrian", "Van", "Tram"], images=30))
    for start, end in product(PROTOCOLS, repeat=2):
        result = ll.explain(*both, start, end)
        assert result.steps[0] == (start, headline(*both, start))
        assert result.steps[-1][1] == headline(*both, end)
        assert ("classes" in dict(result.steps)) == ([start, end].count("kitti") == 1)
        assert f"From {start} to {end}" in repr(result)


def test_each_step_changes_one_rule_and_keeps_the_earlier_changes():
    result, protocol = ll.explain(*STREETS, "coco", "voc07"), ll.COCO
    assert len(result.steps) == 8
    for rule, value in result.steps[1:]:
        protocol = protocol.replace(**{rule: getattr(ll.VOC07, rule)})
        assert value == headline(*STREETS, protocol)
    moves, idle = result.sentences
    assert "What matters is the IoU threshold (+0.389" in moves and "cap" not in moves
    assert "change nothing here" in idle and "the cap" in idle


def test_thresholds_by_class_can_be_walked_to_and_from():
    own = ll.COCO.replace(iou_thresholds={"car": 0.7, "pedestrian": 0.5, "cyclist": 0.6})
    for other in ("voc12", "kitti"):
        assert ll.explain(*STREETS, other, own).steps[-1][1] == headline(*STREETS, own)
        assert ll.explain(*STREETS, own, other).steps[-1][1] == headline(*STREETS, other)


def test_kitti_is_refused_on_other_classes_but_does_not_stop_the_search():
    both = as_arrays(*grid_scene(2, ["dog"]))
    with pytest.raises(ll.InputError, match="Car, Pedestrian and Cyclist"):
        ll.explain(*both, "kitti", "coco")
    assert ll.explain(*both, reported=headline(*both, "voc07")).start == ll.VOC07


@pytest.mark.parametrize(
    ("typed", "value", "digits"),
    [
        ("0.8004", 0.8004, 4),
        ("0.800", 0.8, 3),
        (0.8, 0.8, 1),
        (np.float32(0.785), 0.785, 3),
        ("80.04", 0.8004, 4),
        (" 80,0 % ", 0.8, 3),
        (80, 0.8, 2),
        ("0.5%", 0.005, 3),
        ("1", 1, 1),
    ],
)
def test_the_last_digit_says_how_exact_a_number_is(typed, value, digits):
    assert read_reported(typed)[1:] == pytest.approx((value, digits))


@pytest.mark.parametrize("typed", ["", "high", "-1", "101", float("nan"), "inf", True, [0.5]])
def test_what_is_no_fraction_or_percentage_is_refused(typed):
    with pytest.raises(ll.InputError, match="fraction from 0 to 1"):
        ll.explain(*STREETS, reported=typed)


def test_three_accidents_at_once_are_found():
    truth, detections = STREETS
    kept = detections.select(min_score=0.9)
    plain = truth.select(~truth.crowd & ~truth.difficult, image_ids=kept.image_ids)
    number = headline(plain, kept, "ultralytics-8.3", "mAP50")
    result = ll.explain(truth, detections, reported=f"{100 * number:.4f}%")
    [lead] = result.leads
    assert (lead.metric, lead.protocol, result.start.name) == (
        "mAP50",
        result.start,
        "ultralytics-8.3",
    )
    by_filter, by_converter, left_out = lead.accidents
    assert "from 0.9 up" in by_filter and "crowd or difficult" in by_converter
    assert f"the {200 - len(set(kept.image_ids))} images with no detections" in left_out
    assert "no proof" in repr(result)


def test_few_digits_give_a_lead_only_once_the_search_is_narrowed():
    wide = ll.explain(*STREETS, reported="0.42")
    assert not wide.leads and "Narrow it with more digits" in repr(wide)
    assert "under coco" not in repr(wide)
    assert [*map(str, ll.explain(*STREETS, "coco", reported="0.42").leads)] == ["mAP under coco"]


@pytest.mark.parametrize("start", [None, "ultralytics"])
def test_under_5_percent_of_numbers_get_a_lead(start):
    truth = ll.scenes.streets(10)
    both = truth, ll.scenes.simulate_detector(truth)
    for digits in (2, 3, 4):
        far_off = ll.explain(*both, start, reported=f"{0:.{digits}f}")  # so that all is tried
        steps = [len(lead.accidents) for lead in far_off.tried]
        safe = [x for x, n in zip(far_off.tried, steps) if far_off.luck < 0.05 or n < max(steps)]
        assert len({f"{lead.value:.{digits}f}" for lead in safe}) < 0.05 * 10**digits
        for lead in far_off.tried[:: len(steps) // 2 + 1]:
            found = ll.explain(*both, start, reported=f"{lead.value:.{digits}f}")
            assert bool(found.leads) == any(found.reported.fits(x.value) for x in safe)


def test_other_metrics_are_tried_only_when_named():
    recall = f"{headline(*STREETS, 'coco', 'mAR100'):.6f}"
    assert not ll.explain(*STREETS, "coco", reported=recall).leads
    assert ll.explain(*STREETS, reported=recall, metric="mAR100").leads[0].metric == "mAR100"
    by_voc = ll.explain(*STREETS, reported="0.737", metric="mAP50")
    assert str(by_voc.leads[0]) == "mAP under voc07"
    with pytest.raises(ll.InputError, match="Choose from mAP, mAP50"):
        ll.explain(*STREETS, reported=recall, metric="accuracy")


def test_classes_and_iou_apply_under_every_protocol():
    both = as_arrays(*grid_scene(1, ["Car", "Car", "pedestrian", "Van"], images=30))

    def of_cars(protocol, metric):
        cars = ll.select_classes(*both, "Car", protocol=protocol)
        return ll.evaluate(*cars, protocol=protocol, iou_threshold=0.6).summary[metric]

    number = of_cars("kitti", "mAP_moderate")
    result = ll.explain(*both, reported=f"{number:.6f}", classes="Car", iou_threshold=0.6)
    assert result.steps[0] == ("kitti", number) and result.steps[-1][1] == of_cars("coco", "mAP")


def test_a_small_gap_to_ultralytics_is_put_down_to_clipping_too():
    number = headline(*STREETS, "ultralytics", "mAP50")
    for gap in (0, 0.003, 0.03):
        result = ll.explain(*STREETS, "ultralytics", reported=f"{number + gap:.3f}")
        assert ("clips" in repr(result)) == (gap == 0.003)


def test_a_number_that_fits_as_it_is_is_not_put_down_to_clipping():
    truth = ll.scenes.streets(100)
    scene = truth, ll.scenes.simulate_detector(truth)
    number = headline(*scene, "coco", "mAP50")
    assert 0.0001 < abs(number - headline(*scene, "ultralytics", "mAP50")) < 0.0045
    result = ll.explain(*scene, reported=f"{number:.5f}")
    assert result.leads and "clips" not in repr(result)


def test_it_says_so_when_nothing_fits():
    result = ll.explain(*ll.pedestrian_scene(), reported="0.987654")
    assert not result.leads and "Nothing fits" in repr(result)


def test_no_detections_and_no_objects():
    truth, detections = ll.pedestrian_scene()
    nothing = ll.explain(truth, detections.select(min_score=2), reported="0.500")
    assert nothing.steps == [("coco", 0)] and not nothing.leads
    empty = ll.explain(truth.select(np.zeros(len(truth), bool)), detections, "voc07", reported=0.5)
    assert "no gap to explain" in repr(empty)
    assert json.loads(json.dumps(empty.to_dict(), allow_nan=False))["steps"][-1]["mAP"] is None
