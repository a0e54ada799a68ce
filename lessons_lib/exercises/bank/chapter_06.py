"""Chapter 6: average precision."""

from typing import Any

import numpy as np

from ..base import Mistake
from ..draw import Draw
from ..functions import Function
from ..pictures import envelope_picture, ranking_picture
from ..questions import Prediction
from ..variants import Generator
from .chapter_04 import random_ranking

_ENVELOPE = "np.maximum.accumulate(precision[::-1])[::-1]"


def _random_precisions(rng: np.random.Generator) -> tuple[np.ndarray]:
    hits, _ = random_ranking(rng)
    return ((hits.cumsum() / np.arange(1, len(hits) + 1)).round(2),)


# The other questions on AP, here and in chapter 7, start in the same way.
CURVE = """
        hits = [outcome == "TP" for outcome in outcomes]
        precision = [sum(hits[:k]) / k for k in range(1, len(hits) + 1)]
        at_hits = [p for p, hit in zip(precision, hits) if hit]
        heights = [max(at_hits[k:]) for k in range(len(at_hits))]  # the envelope"""
HEIGHTS = "The precision at each hit is {at_hits:,}. The envelope there is {heights:,}."
NO_ENVELOPE = {
    "You use the precision at each hit as it stands. Is there a better one further right?": {
        "max(at_hits[k:])": "at_hits[k]"
    }
}


def short_ranking(draw: Draw) -> dict[str, Any]:
    """A few outcomes by falling score, and more objects than they find."""
    found = draw.whole(2, 5)
    outcomes = draw.shuffled(["TP"] * found + ["FP"] * draw.whole(2, 4))
    return {"outcomes": outcomes, "objects": found + draw.whole(1, 4)}


BY_HAND = Generator(
    name="ap_by_hand",
    title="AP on paper",
    difficulty="warm-up",
    section="From a zigzag to an area",
    book={"outcomes": ["TP", "FP", "FP", "TP", "TP", "FP"], "objects": 5},
    numbers=short_ranking,
    terms={"TP": "hit", "FP": "false positive"},
    prompt="""There are {objects} cars parked along a street. By falling score, the detections are:
        {outcomes:,}. What is the all-point AP?""",
    code=f"""{CURVE}
        answer = sum(heights) / objects""",
    hints=[
        "Write down the precision after each box. Then replace each by the highest at or after it.",
        "Each hit adds a strip of width 1/{objects}, as tall as the envelope there.",
    ],
    working=[
        HEIGHTS,
        "Each strip is 1/{objects} wide, so AP = ({heights:+}) / {objects} {answer:=}.",
        "A car that is never found adds a strip of height 0.",
    ],
    mistakes=NO_ENVELOPE
    | {
        "You average over the hits. How many cars are there, and what do the others add?": {
            "/ objects": "/ sum(hits)"
        },
        "You average the plain precision over the hits. That forgets both the envelope and the "
        "cars that were never found.": {"sum(heights) / objects": "sum(at_hits) / sum(hits)"},
        "You divide by the number of detections. A strip's width is a step in recall.": {
            "/ objects": "/ len(hits)"
        },
    },
    picture=lambda v: ranking_picture(v.hits, v.objects),
)


def _ap_table(draw: Draw) -> dict[str, Any]:
    strict = draw.wholes(2, 12, 3)
    aps = [[(low + draw.whole(2, 7)) / 20, low / 20] for low in strict]
    return {"aps": aps, "sizes": [10 * draw.whole(6, 20), *draw.wholes(5, 30, 2)]}


MEAN_BY_HAND = Generator(
    name="mean_of_what",
    title="The mean of what?",
    section="Many classes: the m",
    numbers=_ap_table,
    prompt="""The table gives a simulated detector's AP at two IoU thresholds. Find its mAP at
        the loose threshold, 0.5, and its mAP averaged over both thresholds.

        | Class | Objects | AP at 0.5 | AP at 0.75 |
        | car | {sizes[0]} | {aps[0]:|} |
        | cyclist | {sizes[1]} | {aps[1]:|} |
        | pedestrian | {sizes[2]} | {aps[2]:|} |""",
    code="""
        loose, strict = zip(*aps)
        map50, map75 = [sum(column) / 3 for column in (loose, strict)]
        answer = {"loose_map": map50, "averaged_map": (map50 + map75) / 2}""",
    hints=["The m is a plain mean over the classes, however many objects each has."],
    working=[
        "At IoU 0.5, mAP = ({loose:+}) / 3 {map50:=}.",
        "At IoU 0.75, mAP = ({strict:+}) / 3 {map75:=}.",
        "Over both, mAP = ({map50} + {map75}) / 2 {answer[averaged_map]:=}.",
    ],
    mistakes={
        "You weight each class by its objects. In mAP a rare class counts as much.": {
            "sum(column) / 3": "sum(n * ap for n, ap in zip(sizes, column)) / sum(sizes)"
        },
        "Your second number uses only the stricter threshold.": {"(map50 + map75) / 2": "map75"},
    },
)

MEAN = Prediction(
    name="mean_of_what",
    title="The mean of what?",
    difficulty="warm-up",
    prompt="""
        A test set has 90 cars, 10 cyclists and no buses. At IoU 0.5, a detector's AP is 0.9 for
        cars and 0.3 for cyclists. It also reports a few buses, all of them wrongly. What will the
        evaluator give as the mAP?
    """,
    options={
        "0.84": "That weights each class by its number of objects. In mAP, how many votes does a "
        "rare class get?",
        "0.60": None,
        "0.40": "That counts buses as AP 0. With no buses to find, what would their recall be?",
        "There is no telling without the AP at other IoU thresholds.": "COCO's headline number "
        "does average over thresholds too, but the m stands for a different mean.",
    },
    hints=[
        "The m is a plain mean. Over what?",
        "Recall divides by the number of objects, so a class without objects has no curve.",
    ],
    code="""
        cars = ll.average_precision([True] * 81, n_truth=90)
        cyclists = ll.average_precision([True] * 3, n_truth=10)
        buses = ll.average_precision([False] * 4, n_truth=0)
        assert np.isnan(buses) and np.isclose(np.nanmean([cars, cyclists, buses]), 0.6)
        answer = "b"
    """,
    explanation="""
        Each class with any truth gets one vote: (0.9 + 0.3) / 2 = 0.6. AP for buses is undefined
        and stays out of the mean. So the phantom buses cost nothing in mAP, though a car would
        still brake for them.
    """,
    generator=MEAN_BY_HAND,
)

ENVELOPE = Function(
    name="envelope",
    title="Iron out the zigzag",
    difficulty="medium",
    prompt="""
        Write `envelope(precision)`. It is given the precision after each box of a ranking. Return
        as many values, each the highest precision at that position or any later one.
    """,
    hints=[
        "The last value stays as it is. What is the one before it, in terms of its neighbour?",
        "Walk from right to left, carrying the highest value so far. `np.maximum.accumulate` does "
        "that, but from left to right.",
    ],
    code="""
        def envelope(precision):
            return np.maximum.accumulate(precision[::-1])[::-1]
    """,
    explanation="""
        Reverse, take the running maximum, and reverse back. The envelope is fair because nobody
        would stop at a threshold when a lower one gives more recall *and* more precision.
    """,
    cases=[([1.0, 0.5, 0.67],), ([0.0, 0.5, 0.33],), ([1.0, 0.5, 0.33, 0.5, 0.6],)],
    random=_random_precisions,
    mistakes=[
        Mistake(
            "You carry the maximum from left to right. Which side should each point look to?",
            {"[::-1]": ""},
        ),
        Mistake("The values are right, but back to front.", {")[::-1]": ")"}),
        Mistake(
            "Each point looks only at its neighbour. A peak must carry all the way to the left.",
            {_ENVELOPE: "np.maximum(precision, np.append(precision[1:], 0))"},
        ),
        Mistake(
            "You lower the peaks. The envelope fills the dips in.",
            {_ENVELOPE: "np.minimum.accumulate(precision)"},
        ),
    ],
    picture=envelope_picture,
)

AP = Function(
    name="average_precision",
    title="Write AP",
    difficulty="hard",
    prompt="""
        Write `average_precision(hits, n_truth)`. `hits` holds one bool for each detection, already
        ranked by falling score, and may be empty. There are `n_truth` objects, at least 1. Return
        the all-point AP: the exact area under the envelope. You may call your own `envelope`.
    """,
    hints=[
        "There are three steps: precision after each box, its envelope, and the area under that.",
        "Recall moves only at a hit, and always by `1 / n_truth`. The first strip starts "
        "at recall 0.",
        "So add up the envelope's values at the hits, and divide by `n_truth`.",
    ],
    code="""
        def average_precision(hits, n_truth):
            hits = np.asarray(hits, dtype=bool)
            precision = np.cumsum(hits) / np.arange(1, len(hits) + 1)
            heights = np.maximum.accumulate(precision[::-1])[::-1]
            return heights[hits].sum() / n_truth
    """,
    explanation=r"""
        Each object owns a strip of width $1 / n$. If it was found, the strip is as tall as the
        envelope at that hit. If not, its height is 0. AP is the mean height over all the objects.
    """,
    cases=[
        ([True, False], 2),
        ([True, True], 2),
        ([False, True], 1),
        ([False, False], 2),
        ([False, True, True], 2),
        ([True, False, True], 4),
        (np.array([], dtype=bool), 3),
    ],
    random=random_ranking,
    allowed=["precision", "recall"],
    mistakes=[
        Mistake(
            "That is the area under the zigzag itself. Where a later precision is higher, the "
            "envelope lifts the earlier one.",
            {_ENVELOPE: "precision"},
        ),
        Mistake(
            "Your recall is a share of the hits found, so it always reaches 1. What about the "
            "objects that no box found?",
            {"/ n_truth": "/ max(1, hits.sum())"},
        ),
        Mistake(
            "Your envelope carries the maximum from left to right. Each point should look ahead.",
            {"[::-1]": ""},
        ),
        Mistake(
            "The first strip is missing. The area starts at recall 0, not at the first point.",
            {"heights[hits]": "heights[1:][hits[1:]]"},
        ),
        Mistake(
            "You average over every detection. A false positive does not move recall, so how wide "
            "is its strip?",
            {"heights[hits].sum() / n_truth": "heights.sum() / max(1, len(hits))"},
        ),
        Mistake(
            "You add a strip for every detection. Only a hit moves recall, so only a hit has one.",
            {"heights[hits]": "heights"},
        ),
        Mistake(
            "You join the points with sloping lines. All-point AP adds up flat steps.",
            {
                "heights[hits].sum() / n_truth": "np.trapezoid(np.r_[1, precision], "
                "np.r_[0, hits.cumsum()]) / n_truth"
            },
        ),
        Mistake(
            "You read the envelope at 11 levels of recall. All-point AP takes its exact area.",
            {
                "heights[hits].sum() / n_truth": "np.mean([heights[10 * hits.cumsum() >= "
                "k * n_truth].max(initial=0) for k in range(11)])"
            },
        ),
        Mistake(
            "There are no detections here, and you look for the first or the last. How much area "
            "has a detector that finds nothing?",
            {"return ": "return 0 * precision[-1] + "},
        ),
    ],
    picture=ranking_picture,
)


EXERCISES = [BY_HAND, MEAN, ENVELOPE, AP]
