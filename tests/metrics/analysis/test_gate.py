"""Comparing at the deployed score threshold, and the decision that follows."""

import json

import numpy as np
import pytest

import lessons_lib as ll
from lessons_lib.metrics.analysis.deployment import Deployment
from tests.metrics.analysis.test_comparison import copies_of
from tests.support.random_scenes import scene

RATES = ("recall", "precision", "fp_per_image")
TRUTH = ll.scenes.streets(120)
GOOD = ll.scenes.simulate_detector(TRUTH)
BLIND = ll.scenes.simulate_detector(TRUTH, miss=0.4)
NOISY = ll.scenes.simulate_detector(TRUTH, background=0.9, overconfidence=2)


def compare(a, b, truth=TRUTH, **options):
    return ll.compare(truth, a, b, 200, **options)


def rates(truth, detections, min_score):
    return Deployment(ll.evaluate(truth, detections), min_score)


@pytest.mark.parametrize(
    "scores", [(0.4, 0.4), (0.3, 0.6), ({"car": 0.2, "cyclist": 0.9, "pedestrian": 0.5}, 0.5)]
)
def test_the_rates_are_those_of_evaluate(scores):
    result = compare(GOOD, NOISY, min_score=scores).at_min_score
    for side, detections, score in zip("ab", (GOOD, NOISY), scores):
        expected = rates(TRUTH, detections, score)
        for ours, theirs in zip(
            [result["summary"], *result["per_class"].values()],
            [expected.summary, *expected.per_class.values()],
            strict=True,
        ):
            assert [getattr(ours[rate], side) for rate in RATES] == [theirs[r] for r in RATES]


def test_a_class_that_only_one_detector_names_counts_against_it():
    buses = GOOD.replace(labels=np.where(np.arange(len(GOOD)) % 9, GOOD.labels, "bus"))
    result = compare(GOOD, buses, min_score=0)
    alarms = result.at_min_score["per_class"]["bus"]["fp_per_image"]
    assert (alarms.a, alarms.b) == (0, rates(TRUTH, buses, 0).per_class["bus"]["fp_per_image"])
    assert "bus" not in result.per_class
    shown = [row[0] for row in result.tables()[1].rows[::3]]
    assert shown == ["all classes", "car", "cyclist", "pedestrian"]
    json.dumps(result.to_dict(), allow_nan=False)


@pytest.mark.parametrize("seed", range(3))
def test_the_rates_come_from_the_same_draw_of_groups_as_map(seed):
    truth, a = scene(seed, n_images=12, ties=False)
    members = np.split(np.array(truth.images), [1, 5, 7])
    groups = {image: i for i, images in enumerate(members) for image in images}
    result = ll.compare(truth, a, a, 1, seed, groups=groups, min_score=(0.2, 0.6))
    images = np.concatenate([members[i] for i in np.random.default_rng(seed).integers(4, size=4)])
    first, second = (rates(copies_of(truth, images), copies_of(a, images), s) for s in (0.2, 0.6))
    for rate, row in result.at_min_score["summary"].items():
        assert row.low == row.high == pytest.approx(second.summary[rate] - first.summary[rate])


@pytest.mark.parametrize(
    ("a", "b", "min_score", "verdict", "passed", "words"),
    [
        (GOOD, GOOD, None, "unclear", True, "PASS: B is no worse"),
        (BLIND, GOOD, None, "better", True, "Judged: mAP of 'car', 'cyclist', 'pedestrian'"),
        (GOOD, BLIND, None, "worse", False, "B's mAP is lower"),
        (GOOD, BLIND, 0.5, "worse", False, "B's recall is lower"),
        (GOOD, NOISY, 0.5, "worse", False, "B's precision is lower"),
        (
            GOOD,
            GOOD,
            (0.3, 0.8),
            "worse",
            False,
            "coco, scores from 0.3 for A and scores from 0.8 for B",
        ),
        (ll.scenes.simulate_detector(TRUTH, 1), GOOD, None, "unclear", False, "too few images"),
        (GOOD, GOOD.select([]), None, "unclear", False, "no detections from B"),
        (GOOD.select([]), GOOD, None, "unclear", False, "no detections from A"),
        (GOOD, GOOD, 1, "unclear", False, "no detections from A or B"),
    ],
)
def test_the_verdict_and_the_gate(a, b, min_score, verdict, passed, words):
    result = compare(a, b, min_score=min_score, no_worse_than=0.01)
    assert (result.verdict, result.passed) == (verdict, passed) and words in result.gate
    printed = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert (printed["verdict"], printed["no_worse_than"]["passed"]) == (verdict, passed)


def test_the_whole_interval_must_clear_the_margin():
    low = compare(GOOD, BLIND).low
    assert compare(GOOD, BLIND, no_worse_than=-low + 1e-9).passed
    assert not compare(GOOD, BLIND, no_worse_than=-low).passed


def test_empty_images_are_no_evidence():
    truth = TRUTH.select(np.isin(TRUTH.image_ids, TRUTH.images[:4]))
    result = compare(GOOD, GOOD, truth, no_worse_than=0.5)
    assert result.n_images == 120 and not result.passed and "too few images" in result.gate


def test_an_export_that_was_cut_short_is_named_and_lets_nothing_pass():
    cut = GOOD.select(GOOD.image_ids < 84)
    missing = len(set(GOOD.images) - set(cut.images))
    result = compare(GOOD, cut)
    assert result.to_dict()["coverage"] == {"only_a": missing, "only_b": 0, "without": {"mAP": 0}}
    bare = len(set(TRUTH.image_ids) - set(cut.images))
    assert result.to_dict()["images_without_detections"]["b"] == bare and f"B {bare}." in repr(
        result
    )
    assert f"only A has detections: {missing}. Only B: 0. Without" in repr(result)
    assert "only A has detections: 1." in repr(compare(GOOD, GOOD.select(GOOD.image_ids != 0)))
    weaker = ll.scenes.simulate_detector(TRUTH, miss=0.2)
    result = compare(GOOD.select(GOOD.image_ids < 60), weaker, no_worse_than=0.01)
    assert result.low > 0 and not result.passed and "where both have detections" in result.gate


def first(n, detections):
    return detections.select(detections.image_ids < n)


@pytest.mark.parametrize("min_score", [None, 0.5])
@pytest.mark.parametrize("other", [GOOD, ll.scenes.simulate_detector(TRUTH, 1)])
def test_an_export_that_was_cut_short_makes_no_winner(other, min_score):
    for a, b in [(first(60, GOOD), other), (other, first(60, GOOD))]:
        result = compare(a, b, min_score=min_score)
        assert not result.low <= 0 <= result.high
        assert result.verdict == "unclear" and "is better on" not in result.sentence
    assert "where both have detections" in result.sentence


def test_a_gain_that_the_rest_bears_out_still_wins():
    result = compare(first(100, BLIND), GOOD, no_worse_than=0.01)
    assert result.verdict == "better" and result.passed


@pytest.mark.parametrize(("in_a", "in_b"), [(2, 120), (8, 8)])
def test_missing_images_do_not_hide_a_loss_from_the_gate(in_a, in_b):
    assert compare(GOOD, BLIND).high < -0.03
    result = compare(first(in_a, GOOD), first(in_b, BLIND), no_worse_than=0.03)
    assert result.low > -0.03 and not result.passed and "where both have" in result.gate


@pytest.mark.parametrize(("n", "passed"), [(30, False), (290, False), (310, True)])
def test_seeing_no_loss_on_few_objects_does_not_rule_one_out(n, passed):
    columns = {"boxes": [[10, 10, 60, 110]] * n, "labels": "pedestrian", "image_ids": range(n)}
    a, b = (ll.Detections(scores=[score] * n, **columns) for score in (0.8, 0.9))
    result = compare(a, b, ll.Truth(**columns), min_score=0.5, no_worse_than=0.01)
    assert result.judged["recall"].low == 0 and result.passed == passed


@pytest.mark.parametrize(
    "options",
    [
        *({"no_worse_than": margin} for margin in (-0.01, 1, np.nan, "0.01")),
        *({"min_score": score} for score in (40, np.nan, (0.4,), (0.4, None), {"car": 0.5})),
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(ll.InputError):
        compare(GOOD, GOOD, **options)


def test_the_gate_refuses_too_few_resamples_for_an_interval():
    with pytest.raises(ll.InputError, match="from 100"):
        ll.compare(TRUTH, GOOD, BLIND, 99, no_worse_than=0.01)


@pytest.mark.parametrize("encoding", ["cp1252", "cp936"])
def test_results_print_in_a_windows_code_page(encoding):
    result = compare(GOOD, BLIND, min_score=0.5, no_worse_than=0.01)
    explained = ll.explain(TRUTH, GOOD, "voc07", reported="0.5")
    shown = [result, result.gate, explained, ll.diagnose(TRUTH, GOOD), rates(TRUTH, GOOD, 0.5)]
    text = "".join(map(str, shown))
    assert text.encode(encoding, "replace").decode(encoding) == text
