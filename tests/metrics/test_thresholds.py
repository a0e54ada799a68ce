"""A printed score threshold, typed back, gives the printed counts."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pytest

import lessons_lib as ll

TRUTH = ll.scenes.streets(30)
FOUND = ll.scenes.simulate_detector(TRUTH)
SCORES = {
    "as given": FOUND.scores,
    "float32": FOUND.scores.round(2).astype(np.float32),
    "logits": np.log(FOUND.scores / (1 - FOUND.scores)) - 3,
    "near 1": 1 - (1 - FOUND.scores) * 1e-7,
    "near 0": FOUND.scores * 1e-7,
}


def counts(result):
    return result.tp, result.fp, result.fn


@pytest.fixture(params=SCORES)
def matches(request):
    return ll.match(TRUTH, FOUND.replace(scores=SCORES[request.param]))


def test_operating_points_and_titles(matches):
    for recall in np.linspace(0.05, matches.recall, 15):
        point = ll.threshold_for_recall(matches.curve(), recall)
        printed = float(repr(point).splitlines()[1].split()[0])
        in_title = float(re.search(r"scores from (\S+)", repr(matches.at(point.min_score)))[1])
        assert counts(matches.at(printed)) == counts(matches.at(in_title)) == counts(point)


def test_the_table_of_a_curve(matches):
    scores = matches.curve().scores
    for curve in (matches.curve(), matches.at(scores[9]).curve()):
        for rank, line in enumerate(repr(curve).splitlines()[2:27]):
            assert counts(matches.at(float(line.split()[1]))) == counts(matches.at(scores[rank]))


def test_the_legend_of_a_plot(matches):
    best = ll.best_f1_threshold(matches.curve())
    for mark in (best, best.min_score):
        words = ll.plots.against_score(matches.curve(), mark=mark).get_legend().texts[-1].get_text()
        assert counts(matches.at(float(words.split()[1]))) == counts(best)
    plt.close("all")


def test_the_recall_that_a_refusal_names_can_be_reached():
    curve = ll.pr_curve([True, True], 3, scores=[0.9, 0.8])
    with pytest.raises(ll.InputError, match=r"highest is 0\.666\.$"):
        ll.threshold_for_recall(curve, 0.9)
    assert ll.threshold_for_recall(curve, 0.666).tp == 2


@pytest.mark.parametrize("scores", ["as given", "float32"])  # the second has many ties
def test_a_requirement_gets_the_highest_threshold_that_finds_the_most(scores):
    matches = ll.match(TRUTH, FOUND.replace(scores=SCORES[scores]))
    curve = matches.curve()
    every = [matches.at(score) for score in [np.inf, *np.unique(curve.scores)[::-1]]]

    def best(allowed):
        return max(filter(allowed, every), key=lambda at: at.tp).min_score

    for floor in (0, 0.6, 0.75, 0.9, 1):
        point = ll.threshold_for_precision(curve, floor)
        assert point.min_score == best(lambda at, floor=floor: at.precision >= floor)
    for budget in (0, 0.1, 0.5, 100):
        point = ll.threshold_for_false_alarms(curve, budget, 30)
        assert point.min_score == best(lambda at, budget=budget: at.fp / 30 <= budget)


def test_requirements_at_their_edges():
    curve = ll.pr_curve([False] * 29 + [True], 1, np.linspace(1, 0.1, 30))
    assert ll.threshold_for_false_alarms(curve, 0.29, 100).tp == 1  # 0.29 * 100 is under 29
    assert ll.threshold_for_false_alarms(curve, 0.28, 100).min_score == np.inf
    for floor in (0.5, 90, np.nan):
        with pytest.raises(ll.InputError, match="the highest is 0.033"):
            ll.threshold_for_precision(curve, floor)
    for budget, n_images in [(-1, 10), (np.nan, 10), (1, 0)]:
        with pytest.raises(ll.InputError, match="per_image must be"):
            ll.threshold_for_false_alarms(curve, budget, n_images)
