"""Chapter 15: a brief, hard negatives, and results that can be trusted."""

import numpy as np

from ...metrics.curves import average_precision
from .. import parts
from ..base import Mistake
from ..draw import Draw
from ..functions import Bug, Function
from ..questions import Construction, Prediction
from ..variants import Generator


def _anchors(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, int]:
    count = rng.integers(3, 9)
    scores = rng.choice(np.arange(1, 100), count, replace=False) / 100
    return scores, rng.choice([0, 0, 0.1, 0.2, 0.4, 0.7], count), int(rng.integers(1, 4))


def _ranking(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, int, int]:
    count = rng.integers(3, 10)
    scores = np.sort(rng.choice(np.arange(1, 100), count, replace=False))[::-1] / 100
    hits = (rng.random(count) < 0.65).astype(int)
    return hits, scores, int(rng.integers(1, 4)), int(rng.integers(0, 4))


def _two_rankings(a: np.ndarray, b: np.ndarray) -> dict[str, float]:
    facts = {"most_hits": int(max(np.sum(a), np.sum(b)))}
    for name, hits in {"a": np.asarray(a, bool), "b": np.asarray(b, bool)}.items():
        facts[f"found_{name}"] = int(hits[np.cumsum(~hits) <= 1].sum())
    n_truth = max(5, facts["most_hits"])
    return facts | {"ap_a": average_precision(a, n_truth), "ap_b": average_precision(b, n_truth)}


def _day_and_night(draw: Draw) -> dict[str, list[int]]:
    day, night = 20 * draw.whole(6, 12), 10 * draw.whole(3, 8)
    return {
        "streets": [10 * draw.whole(8, 15), 10 * draw.whole(2, 6)],
        "people": [day, night],
        "tp": [day * draw.whole(15, 19) // 20, night * draw.whole(2, 6) // 10],
        "fp": [draw.whole(8, 30), draw.whole(15, 40)],
    }


BRIEF = Generator(
    name="brief_by_hand",
    title="A brief on paper",
    difficulty="warm-up",
    section="The brief",
    book={"streets": [100, 50], "people": [180, 60], "tp": [153, 27], "fp": [12, 18]},
    numbers=_day_and_night,
    prompt="""A detector gives these counts at its score threshold.

        | When | Streets | Pedestrians | TP | FP |
        | by day | {streets[0]} | {people[0]} | {tp[0]} | {fp[0]} |
        | at night | {streets[1]} | {people[1]} | {tp[1]} | {fp[1]} |

        Give its `recall` over all streets, its recall at `night`, and its false `alarms` a
        street.""",
    code="""
        recall, night = sum(tp) / sum(people), tp[1] / people[1]
        answer = {"recall": recall, "night": night, "alarms": sum(fp) / sum(streets)}""",
    hints=[
        "For a number over all streets, add up the counts first and divide afterwards.",
        "Recall divides by pedestrians. False alarms a street divides by streets.",
    ],
    working=[
        "Recall = ({tp:+}) / ({people:+}) {recall:=}.",
        "Recall at night = {tp[1]} / {people[1]} {night:=}.",
        "False alarms a street = ({fp:+}) / ({streets:+}) {answer[alarms]:=}.",
    ],
    remark="""More than half of the people at night are missed. They are only a quarter of all the
        pedestrians, so the total hides them. That is why the brief has a part for the night.""",
    mistakes={
        "You average the two recalls. Do the day and the night have equally many pedestrians?": {
            "sum(tp) / sum(people)": "(tp[0] / people[0] + tp[1] / people[1]) / 2"
        },
        "That is the precision at night. What does recall divide by?": {
            ", tp[1] / people[1]": ", tp[1] / (tp[1] + fp[1])"
        },
        "You divide the night's hits by all pedestrians.": {
            ", tp[1] / people[1]": ", tp[1] / sum(people)"
        },
        "You divide the false alarms by the detections. The brief counts them for each street.": {
            "sum(streets)": "sum(tp + fp)"
        },
        "You divide the false alarms by the pedestrians.": {"sum(streets)": "sum(people)"},
        "You average the two rates of false alarms, but the day has more streets.": {
            "sum(fp) / sum(streets)": "(fp[0] / streets[0] + fp[1] / streets[1]) / 2"
        },
    },
)

LUCKY = Prediction(
    name="one_pass_in_eight",
    title="It passed in the end",
    difficulty="warm-up",
    prompt="""
        Your settings just miss the brief. You change `min_score` by 0.0001 and run the check again,
        and again. The eighth run passes. Your instructor now checks those last settings on other
        test streets. What should you expect?
    """,
    options={
        "A pass, because the eighth run used streets that the detector had never seen.": "So did "
        "the other seven. Why is it the eighth that you are looking at?",
        "A pass, because the eighth threshold is better than the other seven.": "How many "
        "detections have a score within 0.0001 of the threshold? What else changed between runs?",
        "Probably a failure, because nearly the same detector failed seven times in eight.": None,
        "Certainly a failure, because the detector has now learned the test streets.": "The check "
        "trains on the training streets alone. And could the luck of the eighth run come again?",
    },
    hints=[
        "The eight detectors are almost the same. The eight test sets are not.",
        "Chapter 10 picked the best of twenty equal models. What became of its lead?",
    ],
    code="""
        rng = np.random.default_rng(0)
        passes = rng.binomial(600, 0.63, size=(2, 10_000)) / 600 >= 0.65  # real recall: 0.63
        assert passes[1][passes[0]].mean() < 0.25  # after one pass, the next is still unlikely
        answer = "c"
    """,
    explanation="""
        You chose a test set, not a detector. Fresh streets protect you only if you report every
        run. Make the real margin larger on the validation streets, and then check once.
    """,
)

MINING = Bug(
    name="hard_negatives",
    title="Mining that makes it worse",
    difficulty="medium",
    prompt="""
        Each anchor of a training street has a score in `scores`, and its best IoU with any
        pedestrian in `ious`. An anchor is background if that IoU is under 0.25. This function
        should return the rows of the `count` background anchors that score highest, best first, or
        all of them if there are fewer. With each round of mining, the detector finds fewer people.
        Fix it. No two scores are equal.
    """,
    hints=[
        "If the detector is any good, where are its highest-scored anchors?",
        "Leave out the anchors that are not background, and only then take `count` of them.",
    ],
    code="""
        def hard_negatives(scores, ious, count):
            order = np.argsort(scores)[::-1]
            order = order[np.asarray(ious)[order] < 0.25]
            return order[:count]
    """,
    explanation="""
        The highest scores are mostly on pedestrians, so the function taught the detector that its
        best hits were background. A pedestrian whom nobody labelled does the same harm, which is
        why mining needs complete labels.
    """,
    cases=[
        ([0.9, 0.6], [0.8, 0.0], 1),
        ([0.2, 0.9, 0.6, 0.7], [0.0, 0.8, 0.1, 0.25], 2),
        ([0.3, 0.8, 0.5], [0.0, 0.1, 0.6], 3),
    ],
    random=_anchors,
    mistakes=[
        Mistake(
            "One of these anchors is on a pedestrian. What would training learn from it?",
            {"    order = order[np.asarray(ious)[order] < 0.25]\n": ""},
        ),
        Mistake(
            "You take the best anchors first and drop some afterwards, so too few are left.",
            {"[::-1]": "[::-1][:count]"},
        ),
        Mistake("An IoU of exactly 0.25 is not under 0.25.", {"< 0.25": "<= 0.25"}),
        Mistake(
            "Your IoUs are in the order given, but your rows are in order of score.",
            {"(ious)[order]": "(ious)"},
        ),
        Mistake(
            "These are places among the background anchors. Return rows of `scores` as given.",
            {"return order[:count]": "return np.searchsorted(np.sort(order), order[:count])"},
        ),
    ],
)

ROOM = Function(
    name="passing_thresholds",
    title="How much room is there?",
    difficulty="medium",
    prompt="""
        On some streets, a brief comes to at least `min_tp` hits and at most `max_fp` false alarms.
        Write `passing_thresholds(hits, scores, min_tp, max_fp)`. `hits` is a ranking, with 1 for a
        TP and 0 for an FP, and `scores` holds its scores, highest first. No two are equal. Return
        every score that meets the brief when it is used as `min_score`, highest first. There may
        be none.
    """,
    hints=[
        "A threshold keeps the detection with that very score, and all those above it.",
        "`np.cumsum` gives the TP and the FP at every threshold. Both conditions must hold.",
    ],
    code="""
        def passing_thresholds(hits, scores, min_tp, max_fp):
            hits = np.asarray(hits)
            tp, fp = np.cumsum(hits), np.cumsum(1 - hits)
            return np.asarray(scores)[(tp >= min_tp) & (fp <= max_fp)]
    """,
    explanation="""
        Recall sets the top of the range, and false alarms set the bottom. A threshold at either
        end only just passes here, so it fails on about half of all test sets. Choose one near the
        middle. If the range is short, improve the detector first.
    """,
    cases=[
        ([1, 1, 0, 1, 0], [0.9, 0.8, 0.6, 0.5, 0.2], 2, 1),
        ([1, 0], [0.9, 0.4], 1, 0),
        ([0, 1], [0.9, 0.4], 1, 0),
    ],
    random=_ranking,
    mistakes=[
        Mistake("Exactly `max_fp` false alarms are allowed.", {"fp <= max_fp": "fp < max_fp"}),
        Mistake("Exactly `min_tp` hits are enough.", {"tp >= min_tp": "tp > min_tp"}),
        Mistake(
            "One of these thresholds meets only one part. The brief asks for both.", {"&": "|"}
        ),
        Mistake(
            "You count every detection against the limit. Only the false alarms count.",
            {"np.cumsum(1 - hits)": "np.arange(1, len(hits) + 1)"},
        ),
    ],
)

WORSE = Construction(
    name="higher_ap_fewer_found",
    title="A higher AP, and a worse detector",
    difficulty="hard",
    prompt="""
        There are five pedestrians, and a brief allows one false alarm in all. Give two rankings,
        `a` and `b`, as lists of 1 for a TP and 0 for an FP. A must have the higher all-point AP.
        But within the limit, each at its best threshold, B must find at least two more people.
    """,
    parts={"a": parts.hits, "b": parts.hits},
    hints=[
        "The brief sees nothing after the second false alarm. AP sees the whole ranking.",
        "Let A meet two false alarms early and find everyone in the end. Let B stop short.",
    ],
    code="""
        answer = {"a": [1, 0, 0, 1, 1, 1, 1], "b": [1, 1, 1]}
    """,
    explanation="""
        A has AP 0.77 and B has 0.6. With one false alarm, A finds one person and B finds three.
        AP is a good guide while you are far from the brief. At the end, measure what the brief
        asks for.
    """,
    measure=_two_rankings,
    report="A has AP {ap_a:.3f} and finds {found_a} within the limit. B has AP {ap_b:.3f} and "
    "finds {found_b}.",
    mistakes=[
        Mistake(
            "There are only five pedestrians, so a ranking has at most five hits.",
            {"[1, 1, 1]}": "[1, 1, 1, 1, 1, 1]}"},
            when=lambda facts: facts["most_hits"] > 5,
        ),
        Mistake(
            "B does not find two more than A within the limit. Where is A's second false alarm?",
            {"[1, 0, 0, 1,": "[1, 0, 1, 0,"},
            when=lambda facts: facts["found_b"] < facts["found_a"] + 2,
        ),
        Mistake(
            "A's AP is not the higher one. Where can A gain hits that the brief does not see?",
            {"0, 1, 1, 1, 1]": "0, 1]"},
            when=lambda facts: facts["ap_a"] <= facts["ap_b"] + 1e-9,
        ),
    ],
)

EXERCISES = [BRIEF, LUCKY, MINING, ROOM, WORSE]
