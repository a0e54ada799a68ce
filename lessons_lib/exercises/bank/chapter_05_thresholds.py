"""Chapter 5, continued: choosing a score threshold."""

from typing import Any

import numpy as np

from ...metrics.curves import pr_curve
from ..base import Mistake
from ..functions import Bug, Function
from ..pictures import ranking_picture
from ..variants import Generator
from .chapter_03 import random_scores
from .chapter_04 import random_ranking


def _random_with_one_best(rng: np.random.Generator) -> tuple[Any, ...]:
    while True:
        hits, n_truth = random_ranking(rng)
        second, best = np.sort(pr_curve(hits, n_truth).f1)[-2:]
        if best - second > 0.001:
            scores, shuffled = np.sort(random_scores(rng, len(hits))), rng.permutation(len(hits))
            return scores[::-1][shuffled], hits[shuffled], n_truth


COST_BY_HAND = Generator(
    name="lowest_cost",
    title="The cheapest threshold",
    section="Choosing the score threshold",
    numbers=lambda draw: {
        "people": draw.whole(20, 30),
        "price": draw.whole(2, 9),
        "thresholds": draw.scores(3),
        "tps": sorted(draw.shuffled(range(5, 20))[:3]),
        "fps": sorted(draw.shuffled(range(1, 45))[:3]),
    },
    # The best of the three also beats drawing no box at all.
    suitable=lambda v: len(set(v.costs)) == 3 and min(v.costs) < v.price * v.people,
    prompt="""A test set has {people} pedestrians. A miss costs {price}, and a false alarm
        costs 1. Which of these score thresholds is the cheapest, and what does it cost?

        | Score threshold | {thresholds:|} |
        | TP | {tps:|} |
        | FP | {fps:|} |""",
    code="""
        fns = [people - tp for tp in tps]
        costs = [price * fn + fp for fn, fp in zip(fns, fps)]
        answer = {"threshold": thresholds[costs.index(min(costs))], "cost": min(costs)}""",
    hints=["Every pedestrian who is not a TP is a miss."],
    working=[
        "From left to right, FN = {people} − TP gives {fns:,}.",
        "The costs, {price} × FN + FP, are {costs:,}.",
        "The lowest is {answer[cost]}, at the threshold {answer[threshold]}.",
    ],
    mistakes={
        "You swap the two prices.": {"price * fn + fp": "fn + price * fp"},
        "You count the mistakes, and forget that a miss costs more.": {"price * ": ""},
        "You forget the people whom no threshold finds.": {"people - tp": "max(tps) - tp"},
    },
    places=None,
)

COST = Bug(
    name="lowest_cost",
    title="The bill that was too small",
    difficulty="medium",
    prompt="""
        A false alarm costs 1, and a missed pedestrian costs `miss_cost`. `hits` is ranked by
        falling score. This function should try keeping the first 0, 1, 2, ... boxes, and return the
        lowest total cost. It says that a detector which finds 1 pedestrian of 50, with its only
        box, costs nothing. Fix it.
    """,
    hints=[
        "Which argument does the function never use?",
        "TP + FN is the number of real pedestrians, wherever the threshold is.",
    ],
    code="""
        def lowest_cost(hits, n_truth, miss_cost):
            costs = []
            for kept in range(len(hits) + 1):
                tp = sum(hits[:kept])
                fp = kept - tp
                fn = n_truth - tp
                costs.append(fp + miss_cost * fn)
            return min(costs)
    """,
    explanation="""
        The function counted as missed only the hits that the threshold removed. People on whom the
        detector never put a box are not in its list at all. Only the truth knows about them.
    """,
    cases=[([True], 3, 10), ([False, False, False, True], 1, 2), ([True, False, True], 2, 5)],
    random=lambda rng: (*random_ranking(rng), int(rng.integers(2, 11))),
    mistakes=[
        Mistake(
            "You count as missed only the hits that were filtered out. Who else was not found?",
            {"n_truth - tp": "sum(hits[kept:])"},
        ),
        Mistake(
            "You take every kept box off the number of pedestrians, but a false alarm "
            "finds nobody.",
            {"n_truth - tp": "n_truth - kept"},
        ),
        Mistake(
            "Keeping a hit never lowers your FN, so keeping no boxes always wins. Who is missed?",
            {"n_truth - tp": "n_truth - sum(hits)"},
        ),
        Mistake(
            "You charge the price of a miss for each false alarm, and 1 for each miss.",
            {"fp + miss_cost * fn": "miss_cost * fp + fn"},
        ),
        Mistake(
            "You never try keeping no boxes at all, which is the cheapest choice here.",
            {"range(len": "range(1, len"},
        ),
    ],
    generator=COST_BY_HAND,
)

BEST = Function(
    name="best_threshold",
    title="Find the best threshold",
    difficulty="hard",
    prompt="""
        Write `best_threshold(scores, hits, n_truth)`. The detections come in no particular order. A
        threshold keeps those scored at least as high as itself. Try each of the `scores` as the
        threshold, and return the one that gives the highest F1. You will meet no ties.
        Take care when only false alarms are kept: precision and recall are both 0, and so is F1.
    """,
    hints=[
        "Write the F1 for one threshold first. Then take the best over all the scores.",
        r"$2\,TP + FP + FN$ is the number of boxes kept, plus the number of objects.",
        "If you rank the detections, reorder `scores` and `hits` together, and return a score "
        "rather than a position.",
    ],
    code="""
        def best_threshold(scores, hits, n_truth):
            order = np.argsort(scores)[::-1]
            scores, hits = np.asarray(scores)[order], np.asarray(hits)[order]
            tp, kept = np.cumsum(hits), np.arange(1, len(hits) + 1)
            f1 = 2 * tp / (kept + n_truth)
            return scores[f1.argmax()]
    """,
    explanation=r"""
        Once the boxes are ranked, each threshold keeps one more than the last, so a running sum
        gives every TP at once. Then $F_1 = \frac{2\,TP}{\text{kept} + \text{objects}}$, which needs
        no guard against dividing by zero.
    """,
    cases=[
        ([0.9, 0.6, 0.3], [True, True, False], 2),
        ([0.3, 0.9, 0.6], [False, True, True], 2),
        ([0.9, 0.8, 0.7, 0.6], [True, False, True, True], 3),
        ([0.9, 0.8, 0.7, 0.6, 0.5], [True, False, False, False, True], 8),
    ],
    random=_random_with_one_best,
    allowed=["precision", "recall", "f1"],
    mistakes=[
        Mistake(
            "You add up the hits in the order of the list, which is not the order of the scores.",
            {"np.argsort(scores)[::-1]": "np.arange(len(scores))"},
        ),
        Mistake(
            "That is the best F1 itself. The exercise asks for the threshold that gives it.",
            {"scores[f1.argmax()]": "f1.max()"},
        ),
        Mistake(
            "That is a position in the ranking. The exercise asks for the score found there.",
            {"scores[f1.argmax()]": "f1.argmax()"},
        ),
        Mistake(
            "That is a position in the list. The exercise asks for the score found there.",
            {"scores[f1.argmax()]": "order[f1.argmax()]"},
        ),
        Mistake(
            "Your threshold is one box too low, as if it dropped the box whose score equals it.",
            {"scores[f1.argmax()]": "scores[min(f1.argmax() + 1, len(f1) - 1)]"},
        ),
        Mistake(
            "Your F1 counts only the objects that some box found. The others are misses too.",
            {"+ n_truth": "+ sum(hits)"},
        ),
        Mistake(
            "The surest box is a false alarm, so precision and recall are both 0 there. Does your "
            "F1 divide 0 by 0? That gives `nan`, which spoils the search for the highest.",
            {"f1.argmax()": "np.where(tp > 0, f1, np.nan).argmax()"},
        ),
        Mistake(
            "You stop when F1 first falls. It zigzags, and a later peak may be higher.",
            {"f1.argmax()": "(np.diff(f1, append=-1) < 0).argmax()"},
        ),
    ],
    picture=lambda scores, hits, n_truth: ranking_picture(
        hits[np.argsort(-scores)], n_truth, envelope=False
    ),
)

EXERCISES = [COST, BEST]
