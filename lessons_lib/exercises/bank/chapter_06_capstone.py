"""Chapter 6, continued: the reader's own functions, chained into mAP."""

from textwrap import dedent
from typing import Any

import numpy as np

from ...metrics.boxes import box_iou
from ..base import Mistake
from ..draw import Draw
from ..functions import Function
from ..pictures import boxes_picture
from ..street_picture import NAMES, STRIP, STRIPS, street_picture
from ..variants import Generator
from .chapter_02 import IOU
from .chapter_03 import MATCH, random_scores
from .chapter_06 import AP, CURVE, HEIGHTS, NO_ENVELOPE

Rows = list[tuple[Any, ...]]
_LEFT, _RIGHT = [0, 0, 4, 8], [10, 0, 14, 8]
_IMAGES, _HERE = (
    "sorted({row[0] for row in guesses})",
    "[row for row in guesses if row[0] == image]",
)

_CHAIN = """
    def mean_average_precision(truth, detections):
        aps = []
        for label in {row[1] for row in truth}:
            objects = [row for row in truth if row[1] == label]
            guesses = [row for row in detections if row[1] == label]
            pairs = []
            for image in sorted({row[0] for row in guesses}):
                boxes = [row[2] for row in objects if row[0] == image]
                here = [row for row in guesses if row[0] == image]
                ious = np.array([[iou(row[2], box) for box in boxes] for row in here])
                scores = [row[3] for row in here]
                pairs += zip(scores, match(ious, scores, 0.5))
            ranked = [hit for score, hit in sorted(pairs, reverse=True)]
            aps.append(average_precision(ranked, len(objects)))
        return sum(aps) / len(aps)
"""

_PER_IMAGE = """
    def mean_average_precision(truth, detections):
        return np.mean([
            pooled(*([row for row in rows if row[0] == image] for rows in (truth, detections)))
            for image in {row[0] for row in truth}
        ])
"""


def _random_streets(rng: np.random.Generator) -> tuple[Rows, Rows]:
    """A few small images, with no tie in score or in a detection's IoUs."""
    labels, images = ["car", "cyclist"], int(rng.integers(1, 4))
    truth: Rows = []
    drawn: Rows = []
    for _ in range(rng.integers(2, 7)):
        image, label = int(rng.integers(images)), labels[rng.integers(2)]
        box = np.tile(rng.integers(2, 14, 2), 2) + [0, 0, *rng.integers(8, 14, 2)]
        truth.append((image, label, box.tolist()))
        for _ in range(rng.choice([0, 1, 1, 2])):
            said = label if rng.random() < 0.8 else labels[rng.integers(2)]
            where = image if rng.random() < 0.8 else int(rng.integers(images + 1))
            drawn.append((where, said, (box + rng.integers(-2, 3, 4)).tolist()))
    for *_, box in drawn:
        ious = box_iou([box], [row[2] for row in truth]).round(4)
        if len(set(ious[ious >= 0.5])) < (ious >= 0.5).sum():
            return _random_streets(rng)
    return truth, [(*row, float(s)) for row, s in zip(drawn, random_scores(rng, len(drawn)))]


def _picture(truth: Rows, detections: Rows) -> str:
    named = [(row[0], f"{row[1]} {letter}", row[2]) for letter, row in zip("ABCDEF", truth)]
    scored = [(image, f"{label} {score:g}", box) for image, label, box, score in detections]
    return "".join(
        boxes_picture(
            {tag: box for where, tag, box in named if where == image},
            {tag: box for where, tag, box in scored if where == image},
            image=image,
        )
        for image in sorted({row[0] for row in truth + detections})
    )


def _street(draw: Draw) -> dict[str, Any]:
    """Four to six people, and six detections with a duplicate, a loose box and a lamp post."""
    lamp_strip, *strips = draw.shuffled(range(STRIPS))
    people = [_person(draw, strip) for strip in sorted(strips[: draw.whole(4, 6)])]
    left = lamp_strip * STRIP + 2
    twice, once, loosely, perhaps = draw.shuffled(people)[:4]
    first = _near(draw, twice, fits=True)
    boxes = [
        first,
        _near(draw, twice, fits=True, unlike=first),
        _near(draw, once, fits=True),
        _near(draw, loosely, fits=False),
        _near(draw, perhaps, fits=draw.whole(1, 10) <= 7),
        [left - draw.whole(0, 1), draw.whole(1, 3), left + draw.whole(2, 3), draw.whole(8, 10)],
    ]
    scores = draw.scores(6)
    # Keeping as many boxes as there are people would make precision and recall the same.
    kept = sorted(draw.shuffled(k for k in range(2, 7) if k != len(people))[:2])
    boxes, shuffled = sorted(boxes), draw.shuffled(scores)
    beside = [*zip(NAMES, people), ("", ""), ("", "")]
    return {
        "rows": [[d + 1, shuffled[d], boxes[d], *beside[d]] for d in range(6)],
        "people": people,
        "objects": len(people),
        "lamp_post": [left, 1, left + 2, 10],
        "boxes": boxes,
        "scores": shuffled,
        "thresholds": [round(scores[k - 1] - 0.05, 2) for k in kept],
    }


def _person(draw: Draw, strip: int) -> list[int]:
    width, left, bottom = draw.whole(3, 4), strip * STRIP + 1, draw.whole(9, 10)
    return [left, max(bottom - draw.whole(width + 3, 8), 2), left + width, bottom]


def _near(draw: Draw, person: list[int], fits: bool, unlike: list[int] | None = None) -> list[int]:
    """A box in the person's strip, with an IoU clearly above 0.5 or clearly below.

    It differs from the box `unlike` in three edges and in IoU, so that the two can be told apart.
    """
    low, high = (0.53, 0.9) if fits else (0.2, 0.47)
    while True:
        moves = [draw.whole(*ends) for ends in [(-1, 1), (-1, 2), (-1, 1), (-2, 1)]]
        box = [edge + move for edge, move in zip(person, moves)]
        if box[2] - box[0] < 2 or box[2] % STRIP == 0 or box[3] <= box[1]:
            continue
        iou = box_iou([box], [person]).item()
        if unlike is None:
            distinct = box[:2] != person[:2]
        else:
            distinct = sum(a != b for a, b in zip(box, unlike)) >= 3 and box[1] != unlike[1]
            distinct = distinct and iou != box_iou([unlike], [person]).item()
        if distinct and low < iou < high:
            return box


CAPSTONE_BY_HAND = Generator(
    name="mean_average_precision",
    title="Evaluate a detector by hand",
    section="From a zigzag to an area",
    numbers=_street,
    prompt="""The table gives the corner boxes of {objects} pedestrians and six detections.
        Match greedily at an IoU threshold of 0.5, and find the all-point AP. Then find F1 at
        the high score threshold {thresholds[0]}, and at the low one, {thresholds[1]}.

        | Detection | Score | Its box | Pedestrian | Their box |
        | {rows:|} |""",
    code=f"""
        ious = ll.box_iou(boxes, people)[np.argsort(scores)[::-1]]
        best, taken, outcomes = ious.max(axis=1).tolist(), set(), []
        for iou, person in zip(best, ious.argmax(axis=1)):
            outcomes.append("TP" if iou >= 0.5 and person not in taken else "FP")
            if outcomes[-1] == "TP":
                taken.add(person){CURVE}
        ap = sum(heights) / objects
        kept = [sum(score >= threshold for score in scores) for threshold in thresholds]
        tps = [sum(hits[:k]) for k in kept]
        f1s = [2 * tp / (k + objects) for tp, k in zip(tps, kept)]
        answer = {{"ap": ap, "f1_at_high": f1s[0], "f1_at_low": f1s[1]}}""",
    suitable=lambda v: v.tps[0] > 0,
    hints=["Find each detection's IoU first. Then take them by falling score."],
    working=[
        "By falling score the IoUs are {best:,}, and the outcomes {outcomes:,}.",
        HEIGHTS,
        "AP = ({heights:+}) / {objects} {ap:=}.",
        "At {thresholds[0]}, F1 = 2 × {tps[0]} / ({kept[0]} + {objects}) {f1s[0]:=}.",
        "At {thresholds[1]}, F1 = 2 × {tps[1]} / ({kept[1]} + {objects}) {f1s[1]:=}.",
    ],
    mistakes=NO_ENVELOPE
    | {
        "You count a second box on one person as a TP.": {" and person not in taken": ""},
        "You let a box under the IoU threshold match.": {"iou >= 0.5": "iou > 0"},
    },
    picture=lambda v: street_picture(v.people, v.boxes, v.lamp_post),
    picture_in_prompt=True,
    picture_width=720,
    long=True,
)

CAPSTONE = Function(
    name="mean_average_precision",
    title="Your own mAP",
    difficulty="hard",
    prompt="""
        Chain your functions into an evaluator. Paste your `iou` from chapter 2 and your `match`
        from chapter 3 into the cell below. Your `average_precision` is already in this notebook. If
        you skipped one, `ll.exercise("match").solution()` shows code that you can copy.
        Paste any function that they call as well, such as `area` and `overlap`.

        Write `mean_average_precision(truth, detections)`. `truth` is a list of
        `(image, label, box)`, and is never empty. `detections` is a list of
        `(image, label, box, score)`, in no particular order and with no ties. Boxes are corners.
        Match at an IoU of at least 0.5, and return the mean all-point AP of the classes that have
        truth.

        For example, `[(0, "car", [0, 0, 4, 8])]` and `[(0, "car", [0, 0, 4, 6], 0.9)]` give 1. An
        image may have detections and no objects, or objects and no detections. If your `match`
        needs arrays, remember to hand it arrays.
    """,
    stub="""
        def iou(a, b):
            # Paste yours from chapter 2.
            ...


        def match(ious, scores, threshold):
            # Paste yours from chapter 3.
            ...


        def mean_average_precision(truth, detections):
            # Your code goes here.
            ...
    """,
    hints=[
        "Use two loops. The outer one is over classes and ends in one AP each. The inner "
        "one is over images and calls `match`.",
        "Match within one image and one class. Collect `(score, hit)` from every image that has "
        "detections of the class, even an image with no objects.",
        "Sort the collected pairs by falling score. `n_truth` counts the class's "
        "objects in all the images, even those with no detections.",
    ],
    code="\n\n\n".join([IOU.code, MATCH.code, AP.code, dedent(_CHAIN).strip()]),
    explanation="""
        Matching is local: it stays within one image and one class. Ranking is global: a class's
        detections from all the images go into one list, because the car will use one score
        threshold everywhere. The mean over classes comes last. `ll.evaluate` gives the same with
        `iou_threshold=0.5` and `protocol=ll.COCO.replace(interpolation="all-point")`.
    """,
    cases=[
        ([(0, "car", _LEFT)], [(0, "car", [0, 0, 4, 6], 0.9)]),
        ([(0, "car", _LEFT)], [(0, "car", [0, 0, 4, 4], 0.9)]),
        ([(0, "car", _LEFT)], [(1, "car", _LEFT, 0.9)]),
        ([(0, "car", _LEFT)], [(0, "car", _LEFT, 0.6), (1, "car", _RIGHT, 0.9)]),
        ([(0, "car", _LEFT)], [(0, "car", _LEFT, 0.6), (0, "car", [0, 1, 4, 9], 0.9)]),
        ([(0, "car", _LEFT)], [(0, "car", _LEFT, 0.6), (0, "bus", _RIGHT, 0.9)]),
        ([(0, "car", _LEFT), (1, "car", _RIGHT)], [(0, "car", _LEFT, 0.9)]),
        ([(0, "car", _LEFT), (0, "cyclist", _RIGHT)], [(0, "car", _LEFT, 0.9)]),
        ([(0, "car", _LEFT), (0, "cyclist", _RIGHT)], [(0, "car", _RIGHT, 0.9)]),
        ([(0, "car", _LEFT)], []),
    ],
    random=_random_streets,
    arrays=False,
    rewrites=[  # The order of the images and of their boxes matters only if they are not ranked.
        {_IMAGES: images, _HERE: here}
        for images in (_IMAGES, "dict.fromkeys(row[0] for row in guesses)")
        for here in (_HERE, f"sorted({_HERE}, key=lambda row: -row[3])")
    ][1:],
    mistakes=[
        Mistake(
            "You rank within each image, or not at all. A class's boxes from all the images belong "
            "in one ranking by score.",
            {"sorted(pairs, reverse=True)": "pairs"},
        ),
        Mistake(
            "Your ranking starts at the lowest score. Which way does sorting go unless told?",
            {", reverse=True": ""},
        ),
        Mistake(
            "You take a mAP for each image and average those. Then a false alarm in one image "
            "never outranks a hit in another.",
            {
                "def mean_average_precision(": "def pooled(",
                "/ len(aps)": f"/ len(aps)\n{dedent(_PER_IMAGE)}",
            },
        ),
        Mistake(
            "A detection is matched to an object in a different image.",
            {" if row[0] == image": "", "sorted({row[0] for row in guesses})": "[0]"},
        ),
        Mistake(
            "A detection is matched to an object of another class.",
            {"in objects if": "in truth if"},
        ),
        Mistake(
            "You skip the images that have no object of the class. What are the boxes drawn there?",
            {"{row[0] for row in guesses}": "{row[0] for row in objects}"},
        ),
        Mistake(
            "A class goes into your mean once for each of its objects. Loop over a set of labels.",
            {"{row[1] for row in truth}": "[row[1] for row in truth]"},
        ),
        Mistake(
            "A class with objects but no detections drops out of your mean. What AP has it earned?",
            {
                "in truth}": "in truth} & {row[1] for row in detections}",
                "/ len(aps)": "/ max(1, len(aps))",
            },
        ),
        Mistake(
            "A class with no objects goes into your mean. Its AP is undefined.",
            {"in truth}": "in truth + detections}", "len(objects)": "max(1, len(objects))"},
        ),
        Mistake(
            "You pool all the classes into one ranking. Each class has an AP of its own.",
            {" if row[1] == label": ""},
        ),
        Mistake(
            "You divide by the objects of all classes. A class's AP counts only its own.",
            {"len(objects)": "len(truth)"},
        ),
        Mistake(
            "You count only the objects that were found, so a miss costs nothing.",
            {"len(objects)": "max(1, sum(ranked))"},
        ),
    ],
    picture=_picture,
    generator=CAPSTONE_BY_HAND,
)

EXERCISES = [CAPSTONE]
