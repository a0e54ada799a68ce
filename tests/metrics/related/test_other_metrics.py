"""ROC, miss rate, nuScenes' formulas and calibration, against scikit-learn or a loop."""

import math
from statistics import geometric_mean

import numpy as np
import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import roc_auc_score, roc_curve

import lessons_lib as ll

SEEDS = pytest.mark.parametrize("seed", range(8))


def scored(seed, n=120):
    """Flags, and scores with many ties, among them 0, 1 and the edges of bins."""
    rng = np.random.default_rng(seed)
    scores = rng.integers(0, 17, n) / 16
    return rng.random(n) < 0.15 + 0.7 * scores, scores


@SEEDS
def test_roc_equals_scikit_learn(seed):
    flags, scores = scored(seed)
    expected = roc_curve(flags, scores, drop_intermediate=False)[:2]
    assert np.array_equal(ll.roc_curve(flags, scores), expected)
    assert ll.roc_auc(flags, scores) == pytest.approx(roc_auc_score(flags, scores))


@SEEDS
@pytest.mark.parametrize("n_images", [7, 100])
def test_miss_rates_equal_a_loop(seed, n_images):
    flags, scores = scored(seed)
    curve, expected = ll.pr_curve(flags, 100, scores), []
    for k in range(9):
        rate, tp, fp = 1, 0, 0
        for hit in curve.hits.tolist():
            tp, fp = tp + hit, fp + (not hit)
            if fp**4 * 10 ** (8 - k) <= n_images**4:  # FPPI <= 10 ** (k / 4 - 2), in whole numbers
                rate = 1 - tp / 100
        expected.append(rate)
    assert ll.miss_rates(curve, n_images) == pytest.approx(expected)
    assert ll.log_average_miss_rate(curve, n_images) == pytest.approx(geometric_mean(expected))


@SEEDS
def test_nuscenes_ap_equals_a_loop(seed):
    hits = np.random.default_rng(seed).random(60) < np.linspace(0.9, 0, 60) ** (1 + seed)
    points = [(hits[:k].sum() / 37, hits[:k].mean()) for k in range(1, 61)]
    total = 0
    for level in (k / 100 for k in range(11, 101)):
        before, after = [p for p in points if p[0] <= level], [p for p in points if p[0] > level]
        if after:
            (r0, p0), (r1, p1) = before[-1], after[0]
            total += max(p0 + (p1 - p0) * (level - r0) / (r1 - r0) - 0.1, 0)
    assert ll.nuscenes_ap(hits, 37) == pytest.approx(total / 90 / 0.9)


def test_nuscenes_by_hand():
    assert ll.nuscenes_ap([True] * 6, 10) == pytest.approx(5 / 9)
    assert (ll.nuscenes_ap([True] * 10, 10), ll.nuscenes_ap([True], 10)) == (1, 0)
    assert (ll.nds(1, [0] * 5), ll.nds(0, [1, 2, 3, 4, 5])) == (1, 0)
    assert ll.nds(0.45, [0.7, 0.27, 0.45, 1.2, 0.18]) == pytest.approx(0.465)
    a, b = np.random.default_rng(0).normal(size=(2, 4, 2))
    expected = np.array([[math.dist(p, q) for q in b[:3]] for p in a])
    assert ll.centre_distance(a, b[:3]) == pytest.approx(expected)


@SEEDS
@pytest.mark.parametrize("n_bins", [1, 8, 10, 64])
def test_calibration_equals_scikit_learn(seed, n_bins):
    flags, scores = scored(seed)
    bins = ll.calibration(flags, scores, n_bins)
    precision, mean_score = calibration_curve(flags, scores, n_bins=n_bins)
    assert bins.precision == pytest.approx(precision)
    assert bins.mean_score == pytest.approx(mean_score)
    which = np.ceil(scores * n_bins).clip(1)
    gaps = [abs((scores - flags)[which == k].sum()) for k in set(which)]
    assert bins.error == pytest.approx(sum(gaps) / len(scores))


@pytest.mark.filterwarnings("error")
def test_nothing_to_count():
    undefined = [
        ll.roc_auc([], []),
        ll.roc_auc([1, 1], [0.1, 0.2]),
        ll.roc_auc([0], [0.1]),
        ll.log_average_miss_rate(ll.pr_curve([0], 0), 5),
        ll.nuscenes_ap([0], 0),
        ll.calibration([], []).error,
    ]
    assert np.isnan(undefined).all() and "undefined" in repr(ll.calibration([], []))
    assert ll.log_average_miss_rate(ll.pr_curve([], 3), 5) == 1
    assert ll.log_average_miss_rate(ll.pr_curve([1], 1), 5) == ll.nuscenes_ap([], 3) == 0
    assert ll.centre_distance([], [[0, 0]]).shape == (0, 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ll.roc_auc([0.9, 0.2], [1, 0]), "True or False"),
        (lambda: ll.roc_auc([1, 0], [0.5]), "1 scores"),
        (lambda: ll.miss_rates([1, 0], 5), "Give a curve"),
        (lambda: ll.miss_rates(ll.pr_curve([1], 2), 0), "n_images"),
        (lambda: ll.miss_rates(ll.pr_curve([1], 2), 5, [-2]), "negative"),
        (lambda: ll.centre_distance([[0, 0, 1]], [[0, 0]]), "rows of 2"),
        (lambda: ll.nuscenes_ap([1, 1], 1), "n_truth"),
        (lambda: ll.nds(45, [0] * 5), "percentage"),
        (lambda: ll.nds(0.4, [0] * 4), "five numbers"),
        (lambda: ll.calibration([1], [2.5]), "sigmoid"),
        (lambda: ll.calibration([0.9], [1]), "True or False"),
        (lambda: ll.calibration([1], [0.5], 0), "n_bins"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ll.InputError, match=message):
        call()
