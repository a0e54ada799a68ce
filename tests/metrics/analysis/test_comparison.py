"""The paired bootstrap."""

import numpy as np
import pytest

import lessons_lib as ll
from lessons_lib.metrics.engine.dataset import Dataset
from lessons_lib.metrics.engine.greedy import match_greedily
from lessons_lib.metrics.engine.pairs import find_candidates
from lessons_lib.metrics.engine.summary import Curves
from tests.support.random_scenes import scene


def copies_of(boxes, images):
    """The boxes of each drawn image, with each draw as an image of its own."""
    rows = [np.flatnonzero(boxes.image_ids == image) for image in images]
    draw = np.repeat(np.arange(len(images)), [len(r) for r in rows])
    changes = {"all_image_ids": range(len(images))} if isinstance(boxes, ll.Truth) else {}
    return boxes.select(np.concatenate(rows)).replace(image_ids=draw, **changes)


@pytest.mark.parametrize("protocol", ["coco", "voc07", "voc12"])
@pytest.mark.parametrize("seed", range(3))
def test_a_resample_equals_evaluating_the_resampled_images(seed, protocol):
    truth, a = scene(seed, n_images=12, ties=False)
    b = a.replace(scores=np.random.default_rng(seed).random(len(a))).select(min_score=0.2)
    comparison = ll.compare(truth, a, b, resamples=5, seed=seed, protocol=protocol)
    rng = np.random.default_rng(seed)
    for sample in comparison.samples:
        images = np.array(truth.images)[rng.integers(12, size=12)]
        drawn = copies_of(truth, images)
        first, second = (
            ll.evaluate(drawn, copies_of(d, images), protocol=protocol) for d in (a, b)
        )
        assert sample == pytest.approx(second.summary["mAP"] - first.summary["mAP"], abs=1e-12)


def simulated_test_set(n_images, seed):
    """Three objects an image. Images differ in difficulty, for both detectors alike."""
    rng = np.random.default_rng(seed)
    images, boxes = np.repeat(np.arange(n_images), 3), np.tile([0.0, 0, 10, 10], (3 * n_images, 1))
    boxes += (np.arange(len(boxes)) % 3 * 30)[:, None]
    difficulty = rng.uniform(0.5, 1.5, n_images)[images]

    def detector(jitter):
        error = rng.normal(size=len(boxes)) * jitter * difficulty
        scores = rng.normal(size=len(boxes)) - abs(error) / 3
        return ll.Detections(boxes + error[:, None] * [1, 0, 1, 0], scores, "car", images)

    return ll.Truth(boxes, "car", images), detector(3.0), detector(2.6)


def test_the_95_percent_intervals_cover_about_95_percent():
    def intervals(n_images, seed, resamples):
        sides = simulated_test_set(n_images, seed)
        result = ll.compare(*sides, resamples, seed, iou_threshold=0.5, min_score=(-1, -0.8))
        return {"mAP": result, **result.at_min_score["summary"]}

    trials = [intervals(80, seed, 200) for seed in range(1, 201)]
    for metric, real in intervals(60_000, 0, 1).items():
        covered = [row[metric].low <= real.difference <= row[metric].high for row in trials]
        assert 0.91 <= np.mean(covered) <= 0.985  # 0.95, give or take 2.5 standard errors


def test_the_figures_are_evaluates_and_the_seed_fixes_the_interval():
    truth, a, b = simulated_test_set(40, seed=1)
    first, again, other = (ll.compare(truth, a, b, 50, seed) for seed in (0, 0, 1))
    assert (first.a, first.b) == tuple(ll.evaluate(truth, d).summary["mAP"] for d in (a, b))
    assert first.difference == first.b - first.a == first.per_class["car"].difference
    assert first.low == again.low != other.low


def test_the_sentence_says_no_more_than_the_interval():
    truth, a, _ = simulated_test_set(40, seed=1)
    worse = a.select(min_score=0)
    assert ll.compare(truth, a, worse, 100).sentence.startswith("A is better")
    assert ll.compare(truth, worse, a, 100).sentence.startswith("B is better")
    assert "do not show" in ll.compare(truth, a, a, 100).sentence
    truth, a = ll.pedestrian_scene()
    assert "no interval" in ll.compare(truth, a, a.select(min_score=0.8)).sentence


def test_images_that_only_one_detector_names():
    truth, a, _ = simulated_test_set(5, seed=2)
    b = a.replace(image_ids=np.where(a.image_ids == 0, 99, a.image_ids))
    comparison = ll.compare(truth, a, b, 10)
    assert comparison.n_images == 6 and comparison.b == ll.evaluate(truth, b).summary["mAP"]
    assert comparison.notices[0].startswith("B: ")


def two_detectors(n_images):
    truth, a = scene(0, n_images=n_images, ties=False)
    return truth, a, a.select(min_score=0.4)


def test_a_resample_of_groups_equals_evaluating_their_images():
    truth, a, b = two_detectors(12)
    members = np.split(np.array(truth.images), [1, 5, 7])  # groups of unequal size
    groups = {image: f"drive {9 - i}" for i, images in enumerate(members) for image in images}
    comparison = ll.compare(truth, a, b, resamples=5, groups=groups)
    rng = np.random.default_rng(0)
    for sample in comparison.samples:
        images = np.concatenate([members[i] for i in rng.integers(4, size=4)])
        first, second = (
            ll.evaluate(copies_of(truth, images), copies_of(d, images)).summary["mAP"]
            for d in (a, b)
        )
        assert sample == pytest.approx(second - first)


def test_groups_of_one_image_are_refused():
    truth, a, b = two_detectors(12)
    with pytest.raises(ll.InputError, match="Every group holds one image"):
        ll.compare(truth, a, b, 50, groups={str(image): image for image in truth.images})


def test_the_number_of_groups_governs_the_warnings():
    truth, a, b = two_detectors(40)
    assert "A is better" in ll.compare(truth, a, b, 100).sentence
    few = ll.compare(truth, a, b, 100, groups={x: i % 4 for i, x in enumerate(truth.images)})
    assert (few.n_images, few.n_groups, few.to_dict()["groups"]) == (40, 4, 4)
    assert "4 groups are too few" in few.sentence
    assert any("under 30 groups" in notice for notice in few.notices)
    one = ll.compare(truth, a, b, 100, groups=dict.fromkeys(truth.images, "only"))
    assert np.isnan(one.low) and one.sentence.startswith("One group")


def test_every_image_needs_a_group():
    truth, a, b = two_detectors(12)
    with pytest.raises(ll.InputError, match="no entry for the images"):
        ll.compare(truth, a, b, groups=dict.fromkeys(truth.images[1:], 0))
    with pytest.raises(ll.InputError, match="must be a dict"):
        ll.compare(truth, a, b, groups=[0] * 12)
    with pytest.raises(ll.InputError, match="whole numbers or text"):
        ll.compare(truth, a, b, groups=dict.fromkeys(truth.images, np.nan))


@pytest.mark.parametrize("weight", [1, 2**10, 2**15])
def test_draws_that_share_an_integer_do_not_spill_into_each_other(weight):
    truth, found = scene(3, n_images=12)
    data = Dataset(truth, found, ll.COCO)
    curves = Curves(data, match_greedily(data, find_candidates(data)))
    draws = list(np.random.default_rng(weight).integers(3, size=(8, 12)) * weight)
    alone = [ap for draw in draws for ap in curves.resampled([draw])]
    np.testing.assert_array_equal(list(curves.resampled(draws)), alone)


def test_draws_of_32_bits_as_in_a_browser_give_the_same_interval(monkeypatch):
    models, bincount = ll.scenes.two_models(50), np.bincount
    expected = ll.compare(*models, resamples=20, min_score=0.5)

    def narrow(values, weights=None, minlength=0):
        counts = bincount(values, weights, minlength)
        return counts.astype(np.int32) if weights is None else counts

    monkeypatch.setattr(np, "bincount", narrow)
    assert ll.compare(*models, resamples=20, min_score=0.5).to_dict() == expected.to_dict()
