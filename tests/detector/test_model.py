"""The small detector learns from pixels, and each setting does what its comment says."""

from dataclasses import FrozenInstanceError

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import lessons_lib as ll
from lessons_lib.detector.features import Windows, edges
from lessons_lib.detector.learning import fit_scores
from lessons_lib.project import Settings, streets, train

TRAINING, OTHERS = streets("training", 1, 30), streets("validation", 1, 30)


def found(truth=TRAINING.truth, **changes):
    return train(TRAINING.images, truth, Settings(**changes)).detect(OTHERS.images)


def ap(detections):
    return ll.evaluate(OTHERS.truth, detections, iou_threshold=0.5).summary["mAP"]


def test_features_are_the_mean_edges_in_each_part_of_the_window():
    image = np.random.default_rng(0).integers(0, 256, (40, 30), dtype=np.uint8)
    window = edges(image.astype(int))[:, 8:32, 7:23]
    expected = window.reshape(4, 6, 4, 4, 4).mean(axis=(2, 4)).ravel()
    windows = Windows(np.array([[10.0, 10, 20, 30]]), image.shape)
    assert np.allclose(windows.features(image, 0, False), expected / 20)
    assert np.allclose(windows.features(image, 0, True), expected / (expected.mean() + 1))


def test_the_fit_is_scikit_learns_logistic_regression():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(300, 5))
    positive = x[:, 0] + rng.normal(size=300) > 1
    theirs = LogisticRegression(C=1 / 4, fit_intercept=False, tol=1e-10)
    theirs.fit(np.column_stack([x, np.ones(300)]), positive)
    assert np.allclose(fit_scores(x, positive, 4), theirs.coef_[0], atol=1e-5)


def test_it_learns_from_the_labels_and_gains_from_mining_and_regression():
    plain, refined = ap(found()), ap(found(refine_boxes=True))
    wrong_labels = ap(found(streets("training", 2, 30).truth))
    assert 4 * wrong_labels < plain < refined
    assert refined < ap(found(refine_boxes=True, mining_rounds=1))


def test_the_order_of_the_examples_changes_no_detection(monkeypatch):
    """Another order of adding stands in for another processor."""
    usual = found(mining_rounds=1, refine_boxes=True)

    def backwards(features, positive, decay):
        return fit_scores(features[::-1], positive[::-1], decay)

    monkeypatch.setattr("lessons_lib.detector.model.fit_scores", backwards)
    other = found(mining_rounds=1, refine_boxes=True)
    assert np.array_equal(usual.scores, other.scores) and np.array_equal(usual.boxes, other.boxes)


def test_the_two_thresholds_filter_the_output():
    every, some = found(nms_iou=0.2), found(nms_iou=0.2, min_score=0.9)
    assert 0 < len(some) < len(every) == len(ll.suppress(every, 0.2))
    assert np.array_equal(some.boxes, every.boxes[every.scores >= 0.9])


def test_settings_are_one_frozen_value_however_they_are_typed():
    typed = Settings().replace(scales=np.array([36, 16, 24]), aspect_ratios=0.4, stride=np.int8(6))
    assert repr(typed) == repr(Settings()) and hash(typed) == hash(Settings())
    assert eval(repr(typed)) == typed
    with pytest.raises(FrozenInstanceError):
        typed.stride = 4


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"strid": 4}, "Unknown setting 'strid'"),
        ({"stride": 4.5}, "whole number from 2 to 32"),
        ({"scales": []}, "at least one"),
        ({"scales": "16"}, "not '16'"),
        ({"min_score": float("nan")}, "min_score must be"),
        ({"normalise": "no"}, "True or False"),
        ({"mining_rounds": 1000}, "from 0 to 4"),
        ({"scales": range(8, 40)}, "32 anchors in a cell"),
        ({"stride": 2}, "43,200 anchors"),
    ],
)
def test_bad_or_slow_settings_are_refused(changes, words):
    with pytest.raises(ll.InputError, match=words):
        found(**vars(Settings().replace(**changes)))


@pytest.mark.parametrize("images", [TRAINING, TRAINING.images[0], TRAINING.images / 255])
def test_what_is_not_a_stack_of_images_is_refused(images):
    with pytest.raises(ll.InputError, match="array of images|uint8"):
        train(images, TRAINING.truth, Settings())


def test_truth_of_several_classes_is_refused():
    with pytest.raises(ll.InputError, match="one class"):
        train(TRAINING.images, ll.scenes.streets(30), Settings())


def test_truth_of_other_images_is_refused():
    with pytest.raises(ll.InputError, match="numbered 0 to 4"):
        train(TRAINING.images[:5], TRAINING.truth, Settings())
