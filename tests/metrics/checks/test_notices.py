"""A notice is about the boxes that were scored, and never stands in for the right number."""

import re

import numpy as np
import pytest

import lessons_lib as ll

TRUTH = ll.scenes.streets(60)
FOUND = ll.scenes.simulate_detector(TRUTH)


def notices(truth, detections):
    return " ".join(ll.evaluate(truth, detections).notices)


@pytest.mark.parametrize(
    "scale, shift", [(1, [0, 12]), (1, [0, 140]), (1, [-9, 9]), (1.04, [0, 0]), (0.95, [0, 30])]
)
def test_a_steady_shift_or_scale(scale, shift):
    moved = FOUND.replace(boxes=FOUND.boxes * scale + shift * 2)
    assert "steadily off" in notices(TRUTH, moved)


@pytest.mark.parametrize("jitter", [0, 0.07, 0.2, 0.4])
def test_noise_is_not_steady(jitter):
    for seed in range(5):
        found = ll.scenes.simulate_detector(TRUTH, seed, jitter=jitter)
        assert "steadily" not in notices(TRUTH, found)


def test_a_detector_that_always_says_one_class():
    found = FOUND.replace(labels=TRUTH.classes[np.bincount(TRUTH.class_index).argmin()])
    assert "number their classes alike" in notices(TRUTH, found)


def test_arrays_of_fractions_are_not_taken_for_pixels():
    truth, found = (side.replace(boxes=side.boxes / 1024) for side in (TRUTH, FOUND))
    summary = ll.evaluate(truth, found).summary
    assert summary["mAP"] == ll.evaluate(TRUTH, FOUND).summary["mAP"]
    assert np.isnan([summary[f"mAP_{size}"] for size in ("small", "medium", "large")]).all()
    for protocol in ("voc07", "voc12", "kitti"):
        with pytest.raises(ll.InputError, match="Multiply arrays"):
            ll.evaluate(truth, found, protocol=protocol)
        fixed = (side.replace(boxes=side.boxes * 1024) for side in (truth, found))
        right = ll.evaluate(TRUTH, FOUND, protocol=protocol).summary
        assert ll.evaluate(*fixed, protocol=protocol).summary == right
    assert ll.match(truth.replace(normalised=False), found, protocol="voc12").tp


def test_a_subset_has_its_own_notices():
    truth = ll.Truth([[0, 0, 9, 9]] * 2, ["car", "bus"], [1, 2], notices=["Read badly."])
    found = ll.Detections([[0, 0, 9, 9]] * 151, np.arange(151), "car", [1] * 150 + [2])
    result = ll.evaluate(truth, found)
    whole, part = (" ".join(each.notices) for each in (result, result.subset([2])))
    assert "cap of 100" in whole and "cap of 100" not in part
    assert "leave the mean" not in whole and "'car'. They leave the mean" in part
    assert result.subset([2]).subset([2]).notices[0] == "In the whole input: Read badly."


@pytest.mark.parametrize("choice", [{"labels": ["car", "cra"]}, {"image_ids": [0, 999]}])
def test_select_refuses_what_a_truth_does_not_have(choice):
    with pytest.raises(ll.InputError, match="The truth has no (class 'cra'|image 999)"):
        TRUTH.select(**choice)


@pytest.mark.parametrize("cut, noticed", [(0, False), (2, False), (18, True)])
def test_every_result_counts_the_images_without_detections(cut, noticed):
    truth = ll.Truth([[0, 0, 9, 9]] * 60, "car", range(60), all_image_ids=range(70))
    found = ll.Detections(truth.boxes, np.arange(60), "car", range(60)).select(slice(cut, None))
    result = ll.evaluate(truth, found)
    assert result.images_without_detections == tuple(range(cut))
    assert result.at(100).images_without_detections == tuple(range(cut))
    assert result.subset([1, 40]).images_without_detections == (1,) * (cut > 0)
    assert result.to_dict()["images_without_detections"] == cut
    assert f"no detection: {cut} of 60." in repr(result)
    assert any(f"{cut} of the 60 images" in notice for notice in result.notices) == noticed


def rare_classes(n_classes):
    """A perfect detector, where classes 1 and 2 hold a twentieth of the objects between them."""
    labels = np.where(
        np.arange(2000) % 40 < 2, np.arange(2000) % 40 + 1, 3 + np.arange(2000) % n_classes
    )
    boxes = np.array([0, 0, 30, 30]) + 40 * (np.arange(2000) % 5)[:, None]
    images = np.arange(2000) // 5
    return ll.Truth(boxes, labels, images), ll.Detections(boxes, np.arange(2000), labels, images)


@pytest.mark.parametrize("n_classes", [1, 77])
def test_two_rare_classes_that_are_swapped(n_classes):
    truth, found = rare_classes(n_classes)
    assert not notices(truth, found)
    swapped = found.replace(labels=np.where(found.labels < 3, 3 - found.labels, found.labels))
    assert "'2' on 50 of 50 objects of '1'; '1' on 50 of 50 objects of '2'" in notices(
        truth, swapped
    )


def test_one_class_under_two_names():
    renamed = FOUND.replace(labels=np.char.replace(FOUND.labels, "pedestrian", "person"))
    assert re.search(r"'person' on \d+ of \d+ objects of 'pedestrian'", notices(TRUTH, renamed))
    assert not notices(TRUTH, FOUND).count("best-scored")


@pytest.mark.parametrize("protocol", ["coco", "voc07", "voc12", "kitti", "ultralytics"])
def test_a_class_without_detections_under_every_protocol(protocol):
    truth, detections = TRUTH, FOUND.select(labels="car")
    [notice] = [n for n in ll.evaluate(truth, detections, protocol=protocol).notices if "AP 0" in n]
    assert "'cyclist', 'pedestrian'" in notice
    cured = eval(re.search(r"ll.select_classes\(.*\)", notice)[0])
    assert ll.evaluate(*cured, protocol=protocol).class_names == ["car"]


def test_kitti_says_nothing_of_the_vans_that_it_forgives():
    truth = ll.Truth([[0, 0, 50, 50]] * 60, ["Car"] * 50 + ["Van"] * 10, range(60))
    found = ll.Detections(truth.boxes, np.arange(60), "Car", range(60))
    assert "10 of 10 objects of 'Van'" in notices(truth, found)
    assert ll.evaluate(truth, found, protocol="kitti").notices == []
