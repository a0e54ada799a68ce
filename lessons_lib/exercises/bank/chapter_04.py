"""Chapter 4: precision, recall and the score threshold."""

from typing import Any

import numpy as np

from ...errors import InputError
from ...metrics.curves import pr_curve
from .. import parts
from ..base import Mistake
from ..draw import Draw
from ..functions import Bug, Function
from ..pictures import ranking_picture
from ..questions import Construction, Prediction
from ..variants import Generator
from .chapter_03 import random_scores


def random_ranking(rng: np.random.Generator) -> tuple[np.ndarray, int]:
    """Some hits and false positives, and a number of objects that is at least the hits."""
    hits = rng.random(rng.integers(3, 11)) < 0.6
    return hits, max(1, int(hits.sum() + rng.integers(0, 4)))


def _random_threshold_case(rng: np.random.Generator) -> tuple[Any, ...]:
    hits, n_truth = random_ranking(rng)
    scores = random_scores(rng, len(hits))
    return scores, hits, n_truth, round(float(rng.choice(scores)) - 0.005, 3)


def _random_top(rng: np.random.Generator) -> tuple[Any, ...]:
    hits, _ = random_ranking(rng)
    return random_scores(rng, len(hits)), hits, int(rng.integers(1, len(hits)))


def _after_two_and_after_all(hits: np.ndarray) -> dict[str, Any]:
    if len(hits) < 3 or hits.sum() > 9:
        raise InputError("Give at least 3 detections, and no more hits than the 9 pedestrians.")
    curve = pr_curve(hits, 9)
    return {"precision": curve.precision[[1, -1]], "recall": curve.recall[[1, -1]]}


BY_HAND = Generator(
    name="rates_by_hand",
    title="Outside the school",
    difficulty="warm-up",
    section="Two questions",
    book={"children": 12, "tp": 9, "duplicates": 2, "signs": 4},
    numbers=lambda draw: {
        "children": draw.whole(8, 25),
        "tp": draw.whole(5, 20),
        "duplicates": draw.whole(2, 4),
        "signs": draw.whole(2, 8),
    },
    suitable=lambda v: v.tp + v.duplicates <= v.children,
    prompt="""Outside a school, {children} children are crossing. The detector draws {boxes} boxes.
        It puts a good box on {tp} of the children, and a second good box on {duplicates} of those.
        The other {signs} boxes are on road signs. What are the precision and the recall?""",
    code="""
        boxes = tp + duplicates + signs
        precision, recall = tp / boxes, tp / children
        answer = {"precision": precision, "recall": recall}""",
    hints=[
        "Count TP first. Can a child be found twice?",
        "Precision divides TP by the number of boxes. Recall divides it by the number of children.",
    ],
    working=[
        "There are {tp} hits. The {duplicates} duplicates and the {signs} road signs are FPs.",
        "Precision = {tp} / {boxes} {precision:=}.",
        "Recall = {tp} / {children} {recall:=}.",
    ],
    mistakes={
        "Precision and recall are swapped. Which one asks how far the boxes can be trusted?": {
            "precision, recall =": "recall, precision ="
        },
        "You count the second boxes as hits. Each child can be found only once.": {
            "tp /": "(tp + duplicates) /"
        },
        "Your precision counts the second boxes as hits. What is a duplicate?": {
            "tp / boxes": "(tp + duplicates) / boxes"
        },
        "Your recall is a share of the boxes. What should it be a share of?": {
            "/ children": "/ boxes"
        },
        "You leave the second boxes out altogether. Every box is either a TP or an FP.": {
            "+ duplicates +": "+"
        },
    },
)

BACKWARDS = Generator(
    name="rates_to_counts",
    title="From rates back to people",
    section="Two questions",
    book={"people": 400, "precision": 0.8, "recall": 0.6},
    numbers=lambda draw: {
        "people": 20 * draw.whole(3, 30),
        "precision": draw.one(0.4, 0.5, 0.6, 0.75, 0.8, 0.9),
        "recall": draw.whole(6, 19) / 20,
    },
    suitable=lambda v: abs(v.boxes * v.precision - v.tp) < 1e-6,
    prompt="""A supplier reports precision {precision} and recall {recall}, on a test drive past
        {people} pedestrians. How many were found (TP), how many false alarms were there (FP), and
        how many people were missed (FN)?""",
    code="""
        tp = round(recall * people)
        boxes = round(tp / precision)
        answer = {"tp": tp, "fp": boxes - tp, "fn": people - tp}""",
    hints=[
        "Only one of the two rates is a share of the {people} pedestrians. Start with that one.",
        "Once you have TP, it is {precision} of all the boxes. How many boxes is that?",
    ],
    working=[
        "Recall gives {recall} × {people} = {tp} found, and so {answer[fn]} missed.",
        "Those hits are {precision} of the boxes, so there were {tp} / {precision} = {boxes} "
        "boxes, and {answer[fp]} of them were false alarms.",
    ],
    mistakes={
        "Your false alarms are a share of the pedestrians. What is precision a share of?": {
            "boxes - tp": "round((1 - precision) * people)"
        },
        "Your false alarms are a share of the hits. They should be a share of all the boxes, "
        "themselves included.": {"boxes - tp": "round((1 - precision) * tp)"},
        "You use precision as the share of people found. That is the other rate's job.": {
            "recall * people": "precision * people",
            "tp / precision": "tp / recall",
        },
        "You take both rates as shares of the pedestrians. What is precision a share of?": {
            '"tp": tp': '"tp": round(precision * people)',
            "boxes - tp": "round((1 - precision) * people)",
        },
        "Your FP is the number of all the boxes, hits included.": {"boxes - tp": "boxes"},
    },
    places=None,
)

ONE_MORE = Prediction(
    name="one_more_box",
    title="One more box",
    difficulty="warm-up",
    prompt="""
        A detector has precision 0.7 and recall 0.5. You lower its score threshold just enough to
        let in one more box. It is a second box on a pedestrian who was already found. What changes?
    """,
    options={
        "Precision falls, and recall stays the same.": None,
        "Precision falls, and recall rises.": "That is the usual trade over many boxes, but not "
        "for each one. Has anybody new been found?",
        "Both rise: the box is on a real pedestrian.": "The pedestrian is real, but already taken "
        "by a box with a higher score. What does matching call the second box?",
        "Neither changes: duplicates are ignored.": "Matching ignores no box here. The car would "
        "believe in two people where there is one.",
    },
    hints=[
        "Decide first whether the new box is a TP or an FP.",
        "Which of the two formulas has FP in it?",
    ],
    code="""
        tp, fp, fn = 7, 3, 7
        before, after = ll.Counts(tp, fp, fn), ll.Counts(tp, fp + 1, fn)
        assert after.precision < before.precision
        assert after.recall == before.recall
        answer = "a"
    """,
    explanation="""
        A duplicate is an FP. It adds to the bottom of precision, and appears nowhere in recall. On
        the curve, this is a step straight down.
    """,
)


def _scored_hits(draw: Draw) -> dict[str, Any]:
    scores, outcomes = draw.scores(8), [draw.one("FP", "TP") for _ in range(8)]
    people, threshold = outcomes.count("TP") + draw.whole(1, 6), scores[draw.whole(2, 6)]
    return {"scores": scores, "outcomes": outcomes, "people": people, "threshold": threshold}


RATES_AT_BY_HAND = Generator(
    name="rates_at",
    title="Turn the score threshold",
    section="The score threshold",
    numbers=_scored_hits,
    prompt="""A street has {people} pedestrians, and the table lists all the detections. Keep
        those that score {threshold} or more. What are the precision and the recall?

        | Score | {scores:|} |
        | Outcome | {outcomes:|} |""",
    code="""
        kept = [each for score, each in zip(scores, outcomes) if score >= threshold]
        tp, boxes = kept.count("TP"), len(kept)
        answer = {"precision": tp / boxes, "recall": tp / people}""",
    hints=["The threshold removes boxes. It does not remove pedestrians."],
    working=[
        "The threshold keeps {boxes} boxes, and TP = {tp}.",
        "Precision = {tp} / {boxes} {answer[precision]:=}.",
        "Recall = {tp} / {people} {answer[recall]:=}.",
    ],
    mistakes={
        "You drop the box whose score equals the threshold.": {">=": ">"},
        "Your precision divides by all the boxes, even those removed.": {"/ boxes": "/ 8"},
        "Your recall forgets the people whom no box found.": {"/ people": '/ outcomes.count("TP")'},
        "Precision and recall are swapped. Which is a share of the boxes?": {
            'boxes, "recall": tp / people': 'people, "recall": tp / boxes'
        },
    },
)

RATES_AT = Function(
    name="rates_at",
    title="Turn the score threshold",
    difficulty="medium",
    prompt="""
        Write `rates_at(scores, hits, n_truth, min_score)`. Detection `i` has `scores[i]`, and
        `hits[i]` says whether it is a TP. They come in no particular order. There are `n_truth`
        real objects. Keep the detections scored at least `min_score`, and return
        `(precision, recall)`. At least one detection will be kept.
    """,
    hints=[
        "Pick out the entries of `hits` whose score is high enough. TP is how many of "
        "them are true.",
        "One rate divides by the boxes that you kept. The other's bottom does not move with the "
        "threshold.",
    ],
    code="""
        def rates_at(scores, hits, n_truth, min_score):
            kept = [hit for score, hit in zip(scores, hits) if score >= min_score]
            tp = sum(kept)
            return tp / len(kept), tp / n_truth
    """,
    explanation="""
        The threshold changes which boxes count, and so both the top and the bottom of precision. It
        cannot change how many objects there are, so recall always divides by `n_truth`.
    """,
    cases=[
        ([0.9, 0.8, 0.3], [True, False, True], 4, 0.6),
        ([0.9, 0.5, 0.2], [True, False, True], 4, 0.5),
        ([0.2, 0.9, 0.7], [True, False, False], 2, 0.6),
    ],
    random=_random_threshold_case,
    allowed=["precision", "recall"],
    mistakes=[
        Mistake(
            "Precision and recall are swapped. Which of them is a share of the boxes?",
            {"tp / len(kept), tp / n_truth": "tp / n_truth, tp / len(kept)"},
        ),
        Mistake(
            "A score equals the threshold here, and you drop it. Read 'at least'.", {">=": ">"}
        ),
        Mistake(
            "Your recall is a share of the hits in the list. Objects that no box ever "
            "found are not in that list.",
            {"/ n_truth": "/ sum(hits)"},
        ),
        Mistake(
            "Your precision divides by all the boxes, even those that the threshold threw away.",
            {"len(kept)": "len(hits)"},
        ),
        Mistake(
            "Your recall divides by TP + `n_truth`. `ll.recall` takes TP and FN, and FN is only "
            "the objects that were not found.",
            {"/ n_truth": "/ (tp + n_truth)"},
        ),
        Mistake(
            "Your TP counts all the hits, even those whose score is under the threshold.",
            {"sum(kept)": "sum(hits)"},
        ),
        Mistake(
            "Every box counts in your result, whatever its score.", {" if score >= min_score": ""}
        ),
    ],
    generator=RATES_AT_BY_HAND,
)

TOP = Bug(
    name="precision_of_top",
    title="The surest boxes are the worst",
    difficulty="medium",
    prompt="""
        This function should give the precision of the `k` detections with the highest scores, of
        which no two are equal. It says that a good detector's ten surest boxes are nearly all
        wrong, and that precision improves as more are let in. Fix it.
    """,
    hints=[
        "Print `np.argsort([0.2, 0.9, 0.5])`. Which score does its first index point at?",
        "Reverse the order, or sort the negated scores, before you take the first `k`.",
    ],
    code="""
        def precision_of_top(scores, hits, k):
            order = np.argsort(scores)[::-1]
            return np.asarray(hits)[order[:k]].mean()
    """,
    explanation="""
        `np.argsort` sorts upwards, so the function was scoring the *least* sure boxes. A curve that
        climbs steadily from left to right is the usual sign of this mistake.
    """,
    cases=[([0.2, 0.9, 0.5], [False, True, False], 1), ([0.6, 0.9, 0.3], [False, True, True], 3)],
    random=_random_top,
    allowed=["precision"],
    mistakes=[
        Mistake("You take the lowest scores. Which way does `argsort` sort?", {"[::-1]": ""}),
        Mistake(
            "You take the first boxes in the list, but the list is not in order of score.",
            {"np.argsort(scores)[::-1]": "np.arange(len(scores))"},
        ),
        Mistake(
            "You reverse the scores and then sort, so the indices point at the wrong boxes.",
            {"(scores)[::-1]": "(scores[::-1])"},
        ),
        Mistake(
            "You count the right hits, but divide by all the boxes. How many were kept?",
            {".mean()": ".sum() / len(hits)"},
        ),
    ],
)

BOTH_RISE = Construction(
    name="both_rise",
    title="No trade at all",
    difficulty="medium",
    prompt="""
        Nine pedestrians are on a street. List a detector's boxes by falling score, with `True` for
        a hit and `False` for a false positive. A high threshold keeps only the first two, and a low
        one keeps them all. Make **both** precision and recall at least 0.25 higher at the low one.
    """,
    parts={"hits": parts.hits},
    hints=[
        "If the first two boxes are both hits, precision has nowhere to rise to.",
        "Each further hit adds 1/9 to recall. How many of them make 0.25?",
    ],
    code="""
        answer = {"hits": [True, False, True, True, True]}
    """,
    explanation=r"""
        Precision goes from $\frac{1}{2}$ to $\frac{4}{5}$, and recall from $\frac{1}{9}$ to
        $\frac{4}{9}$. Precision rises whenever the boxes let in are right more often than those
        already kept. One confident lamp post is enough to set that up.
    """,
    measure=_after_two_and_after_all,
    report="Precision goes from {precision[0]:.3f} to {precision[1]:.3f}, and recall from "
    "{recall[0]:.3f} to {recall[1]:.3f}.",
    mistakes=[
        Mistake(
            "Precision starts at 1, so it cannot rise. What must be among the first two boxes?",
            {"False": "True"},
            when=lambda facts: facts["precision"][0] == 1,
        ),
        Mistake(
            "Recall rises too little. Only one kind of box moves it.",
            {"True, True, True": "True, True"},
            when=lambda facts: np.diff(facts["recall"]) < 0.25,
        ),
        Mistake(
            "Precision does not rise enough. Too many of the later boxes are false positives.",
            {"True]": "True, False]"},
            when=lambda facts: np.diff(facts["precision"]) < 0.25 - 1e-9,
        ),
    ],
    picture=lambda hits: ranking_picture(hits, 9, envelope=False),
)

EXERCISES = [BY_HAND, ONE_MORE, BACKWARDS, RATES_AT, TOP, BOTH_RISE]
