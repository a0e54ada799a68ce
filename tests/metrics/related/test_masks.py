"""Masks against pycocotools, and class maps against scikit-learn."""

from pathlib import Path

import nbformat
import numpy as np
import pytest
from pycocotools import mask as coco_mask
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from sklearn.metrics import jaccard_score

import lessons_lib as ll


def encoded(masks):
    return coco_mask.encode(np.asfortranarray(masks.transpose(1, 2, 0), dtype=np.uint8))


@pytest.mark.parametrize("size", [(1, 1), (8, 8), (7, 19), (64, 33)])
@pytest.mark.parametrize("dtype", [bool, np.uint8, np.float32])
def test_iou_and_boxes_equal_pycocotools(size, dtype):
    rng = np.random.default_rng(0)
    masks = rng.random((9, *size)) < np.array([0, 1, 0.02, 0.5, 0, 1, 0.1, 0.5, 0.9])[:, None, None]
    a, b = masks[:4], masks[4:]
    expected = coco_mask.iou(encoded(a), encoded(b), [0] * 5)
    assert ll.mask_iou(a.astype(dtype), np.asfortranarray(b, dtype)) == pytest.approx(expected)
    boxes = ll.convert_boxes(ll.mask_boxes(masks.astype(dtype)), "xyxy", "xywh")
    assert np.array_equal(boxes, coco_mask.toBbox(encoded(masks)))


def test_the_chapters_mask_ap_equals_pycocotools():
    chapter = nbformat.read(Path(__file__).parents[3] / "chapters/14_other_metrics.ipynb", 4)
    names = {"np": np}
    exec(next(cell.source for cell in chapter.cells if "def find_hits" in cell.source), names)
    rng, (y, x) = np.random.default_rng(0), np.ogrid[:60, :60]
    discs = rng.uniform([10, 10, 6], [50, 50, 14], (12, 3))
    moved = discs[rng.integers(0, 12, 30)] + rng.normal(0, 1.5, (30, 3))
    true, found = (np.array([np.hypot(x - a, y - b) < r for a, b, r in d]) for d in (discs, moved))

    truth, same = COCO(), {"image_id": 1, "category_id": 1, "iscrowd": 0, "area": 1}
    objects = [same | {"id": i + 1, "segmentation": m} for i, m in enumerate(encoded(true))]
    images = [{"id": 1, "width": 60, "height": 60}]
    truth.dataset = {
        "info": {},
        "images": images,
        "categories": [{"id": 1}],
        "annotations": objects,
    }
    truth.createIndex()
    results = [same | {"score": -i, "segmentation": m} for i, m in enumerate(encoded(found))]
    reference = COCOeval(truth, truth.loadRes(results), "segm")
    reference.evaluate(), reference.accumulate(), reference.summarize()

    ious = ll.mask_iou(found, true)
    rankings = [names["find_hits"](ious, ious >= t) for t in np.linspace(0.5, 0.95, 10)]
    ours = np.mean([ll.average_precision(hits, 12, "101-point") for hits in rankings])
    assert 0.1 < ours == pytest.approx(reference.stats[0])


def test_no_masks():
    one = np.ones((1, 2, 2), bool)
    assert (ll.mask_iou([], one).shape, ll.mask_iou(one, one[:0]).shape) == ((0, 1), (1, 0))
    assert ll.mask_boxes([]).shape == (0, 4)


@pytest.mark.parametrize(
    ("masks", "message"),
    [
        (np.ones((2, 3)), "single mask"),
        (np.ones((1, 1, 2, 3)), "count, height, width"),
        (np.ones((1, 3, 2)), r"a is \(1, 3, 2\)"),
        (np.full((1, 2, 3), 0.7), "not 0.7. Choose a threshold"),
        (np.full((1, 2, 3), np.nan), "not nan"),
        ([{"size": [2, 3], "counts": "6"}], "encoded"),
        ([[[1]], [[1, 0]]], "array of pixels"),
    ],
)
def test_bad_masks(masks, message):
    with pytest.raises(ll.InputError, match=message):
        ll.mask_iou(masks, np.ones((1, 2, 3)))


@pytest.mark.parametrize("ignore", [None, 255, -100, 0])
def test_mean_iou_equals_scikit_learn_on_pooled_pixels(ignore):
    rng, sizes = np.random.default_rng(1), [(5, 7), (20, 11), (1, 1)]
    truth = [rng.choice([0, 0, 1, 4, 7, ignore or 0], size) for size in sizes]
    found = [np.where(rng.random(t.shape) < 0.6, t, rng.choice([0, 1, 9], t.shape)) for t in truth]
    true, called = (np.concatenate([each.ravel() for each in maps]) for maps in (truth, found))
    true, called = true[true != ignore], called[true != ignore]
    labels = sorted({*true, *called} - {ignore})
    expected = jaccard_score(true, called, labels=labels, average=None)
    assert ll.class_iou(truth, found, ignore) == pytest.approx(dict(zip(labels, expected)))
    assert ll.mean_iou(truth, found, ignore) == pytest.approx(expected.mean())


def test_a_stack_a_list_and_one_large_map_agree():
    truth, found = np.random.default_rng(2).integers(250, 256, (2, 3, 6, 5), dtype=np.uint8)
    one = ll.mean_iou(np.vstack(truth), np.vstack(found))
    assert one == ll.mean_iou(truth, list(found)) == ll.mean_iou(truth.tolist(), found)
    assert ll.class_iou([[True, False]], [[True, True]]) == {0: 0, 1: 0.5}
    assert np.isnan(ll.mean_iou([], [])) and np.isnan(ll.mean_iou([[255]], [[1]], ignore=255))


@pytest.mark.parametrize(
    ("truth", "found", "message"),
    [
        ([[0, 1]], [[0], [1]], "Map 0"),
        ([[[0]], [[0]]], [[0]], "2 true maps but 1"),
        ([[0, 1]], [[0.2, 0.9]], "argmax"),
        ([[0, -1]], [[0, 1]], "ignore=-1"),
        ([[0, 1]], [[0, 10**9]], "65,535"),
        (np.zeros((32, 32, 3), int), np.zeros((32, 32, 3), int), "colour"),
        ("truth.png", "found.png", "paths"),
    ],
)
def test_bad_maps(truth, found, message):
    with pytest.raises(ll.InputError, match=message):
        ll.mean_iou(truth, found)


def test_255_in_the_truth_alone_may_be_unlabelled_or_a_class():
    truth, found = np.array([[0, 1, 255]], np.uint8), [[0, 1, 1]]
    with pytest.raises(ll.InputError, match="ignore=255.*ignore=-1"):
        ll.mean_iou(truth, found)
    assert (ll.mean_iou(truth, found, 255), ll.mean_iou(truth, found, -1)) == (1, 0.5)
    assert ll.mean_iou(truth, truth) == 1


WHITE = np.array([[0, 0, 255, 255, 255]], np.uint8)
ONES = np.array([[0, 1, 1, 1, 1]], np.uint8)


@pytest.mark.parametrize(
    ("truth", "found", "ignore"),
    [(ONES, WHITE, None), (ONES, WHITE, 255), (WHITE, ONES, None), (WHITE, ONES, -1)],
)
def test_a_black_and_white_mask_against_ones_is_refused_with_a_cure_that_works(
    truth, found, ignore
):
    with pytest.raises(ll.InputError, match="mask > 0") as refusal:
        ll.mean_iou(truth, found, ignore)
    assert "ignore=" not in str(refusal.value)
    assert ll.mean_iou(truth > 0, found > 0, ignore) == (1 / 2 + 3 / 4) / 2


@pytest.mark.parametrize("kind", [set, list, tuple, np.array])
def test_several_classes_can_be_ignored(kind):
    truth, found = [[0, 1, 1, 254, 255]], [[0, 1, 0, 1, 1]]
    assert ll.class_iou(truth, found, kind([254, 255])) == {0: 0.5, 1: 0.5}
    assert ll.class_iou(truth, found, kind([255])) == ll.class_iou(truth, found, 255)


def test_ignore_must_be_class_numbers():
    with pytest.raises(ll.InputError, match="class number"):
        ll.mean_iou([[0, 1]], [[0, 1]], ignore="255")
