"""COCO's rules, against pycocotools."""

import copy

import numpy as np
import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

import lessons_lib as ll
from tests.support.random_scenes import awkward_scene, from_records


def reference(truth, detections, **parameters):
    coco = COCO()
    coco.dataset = copy.deepcopy(truth)
    coco.createIndex()
    run = COCOeval(coco, coco.loadRes(copy.deepcopy(detections)), "bbox")
    vars(run.params).update(parameters)
    run.evaluate()
    run.accumulate()
    return run


def undefined_as_nan(values):
    return np.where(values == -1, np.nan, values)


def assert_same(ours, theirs):
    np.testing.assert_allclose(ours, undefined_as_nan(theirs), rtol=0, atol=1e-12)


SHAPES = [{}] * 60 + [{"n_images": 2, "most_objects": 150, "most_copies": 8}] * 4
SHAPES += [{"n_images": 150}, {"n_images": 150, "ties": False}]


@pytest.mark.parametrize("seed", range(len(SHAPES)))
def test_all_twelve_figures_and_each_class(seed):
    records = awkward_scene(seed, **SHAPES[seed])
    run = reference(*records)
    run.summarize()
    result = ll.evaluate(*from_records(*records))
    assert_same(list(result.summary.values()), run.stats)
    assert_same(result.ap, run.eval["precision"][:, :, :, 0, 2].mean(axis=1).T)


@pytest.mark.parametrize("seed", range(4))
def test_more_thresholds_than_fit_in_one_integer(seed):
    records, thresholds = awkward_scene(seed, n_images=12), np.linspace(0.05, 1, 39)
    run = reference(*records, iouThrs=thresholds)
    run.summarize()
    result = ll.evaluate(*from_records(*records), iou_threshold=thresholds)
    assert_same(result.ap, run.eval["precision"][:, :, :, 0, 2].mean(axis=1).T)
    assert_same(list(result.summary.values())[3:], run.stats[3:])


@pytest.mark.parametrize("cap", [3, 130])
def test_the_headline_follows_the_cap_and_mar100_does_not(cap):
    records = awkward_scene(61, n_images=2, most_objects=150, most_copies=8)
    run = reference(*records, maxDets=sorted([100, cap]))
    protocol = ll.COCO.replace(max_detections=cap)
    result = ll.evaluate(*from_records(*records), protocol=protocol)
    at_cap, at_100 = run.params.maxDets.index(cap), run.params.maxDets.index(100)
    assert_same(result.ap, run.eval["precision"][:, :, :, 0, at_cap].mean(axis=1).T)
    recalls = [row["AR100"] for row in result.per_class.values()]
    assert_same(recalls, run.eval["recall"][:, :, 0, at_100].mean(axis=0))
    assert any("replace(max_detections=None)" in notice for notice in result.notices)


@pytest.mark.parametrize("seed", range(15))
def test_each_boxs_outcome(seed):
    records = awkward_scene(seed)
    found, outcomes = np.full(len(records[1]), -1), np.full(len(records[1]), "ignored")
    for group in reference(*records).evalImgs:
        if group and group["aRng"] == [0, 1e10]:
            for row, object_id, ignored in zip(
                np.array(group["dtIds"], int) - 1, group["dtMatches"][0], group["dtIgnore"][0]
            ):
                if not ignored:
                    found[row], outcomes[row] = object_id - 1, "TP" if object_id else "FP"
    matches = ll.match(*from_records(*records))
    assert matches.matched_truth.tolist() == found.tolist()
    assert matches.detection_outcomes.tolist() == outcomes.tolist()


def test_boxes_stacked_like_lines_of_text():
    tops = np.arange(400.0)[:, None] * [0, 10, 0, 10]
    truth = ll.Truth(tops + [0, 0, 500, 9], "line", 1)
    detections = ll.Detections(tops + [0, 1, 500, 10], np.arange(400), "line", 1)
    matches = ll.match(truth, detections, protocol=ll.COCO.replace(max_detections=None))
    assert matches.matched_truth.tolist() == list(range(400))


@pytest.mark.parametrize("seed", range(3))
def test_a_heap_where_every_detection_overlaps_most_objects(seed):
    rng = np.random.default_rng(seed)
    truth, _ = awkward_scene(seed)
    image, category = truth["images"][0]["id"], truth["categories"][0]["id"]

    def heap(n):
        boxes = rng.integers([0, 0, 27, 27], [4, 4, 38, 38], (n, 4)).tolist()
        return [{"image_id": image, "category_id": category, "bbox": box} for box in boxes]

    truth["annotations"] = [
        row | {"id": i + 1, "area": row["bbox"][2] * row["bbox"][3], "iscrowd": int(i == 5)}
        for i, row in enumerate(heap(70))
    ]
    detections = [row | {"score": rng.random()} for row in heap(90)]
    run = reference(truth, detections)
    run.summarize()
    assert_same(list(ll.evaluate(*from_records(truth, detections)).summary.values()), run.stats)
