"""Chapter 9: error types, and what each one costs."""

from typing import Any

import numpy as np

from ..base import Mistake
from ..draw import Draw
from ..functions import Function
from ..pictures import ranking_picture
from ..questions import Prediction
from ..variants import Generator

_CLASSES = ["car", "cyclist", "pedestrian"]
_OBJECTS = ["the car", "the cyclist", "the first pedestrian", "the second pedestrian"]
_KINDS = {"hit": "a hit", "duplicate": "a duplicate", "both": "an error of the type `both`"}
_KINDS |= {kind: f"a {kind} error" for kind in ["localisation", "classification", "background"]}


def _line_up(draw: Draw) -> dict[str, Any]:
    rows = []
    for score in draw.scores(7):
        on, iou = draw.one(*_OBJECTS), draw.one(0.05, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9)
        rows.append([score, draw.one(on.split()[-1], *_CLASSES), on, iou])
    return {"objects": _OBJECTS, "rows": rows}


LINE_UP = Generator(
    name="count_the_errors",
    title="A line-up",
    difficulty="warm-up",
    section="Six types of error",
    book={
        "objects": _OBJECTS,
        "rows": [
            [0.9, "car", "the car", 0.8],
            [0.8, "pedestrian", "the cyclist", 0.7],
            [0.7, "car", "the car", 0.6],
            [0.6, "car", "the car", 0.3],
            [0.5, "pedestrian", "the first pedestrian", 0.4],
            [0.4, "cyclist", "the second pedestrian", 0.3],
            [0.3, "pedestrian", "the second pedestrian", 0.05],
        ],
    },
    numbers=_line_up,
    suitable=lambda v: v.missed and v.found,
    terms={term: term for term in _CLASSES + _OBJECTS} | _KINDS,
    prompt="""A street holds a car, a cyclist and two pedestrians. Here are all the detections.
        None touches any object but the one in its row. Count the errors of each type, at IoU 0.5.
        Under IoU 0.1 a box is on background. The type `both` is a loose box with the wrong class.

        | Score | It says | It lies on | IoU |
        | {rows:|} |""",
    code="""
        kinds, found, excused = [], set(), set()
        for _, says, on, iou in rows:
            if iou < 0.1:
                kind = "background"
            elif not on.endswith(says):
                kind = "classification" if iou >= 0.5 else "both"
            elif iou < 0.5:
                kind = "localisation"
            else:
                kind = "duplicate" if on in found else "hit"
                found.add(on)
            if kind in ("localisation", "classification"):
                excused.add(on)
            kinds.append(kind)
        missed = sorted(set(objects) - found - excused)
        names = ["localisation", "classification", "both", "duplicate", "background"]
        answer = {name: kinds.count(name) for name in names} | {"missed": len(missed)}""",
    hints=[
        "Ask of each box: is the class right, is the IoU enough, and is the object free?",
        "List the FNs. Cross off those with a localisation or a classification error.",
    ],
    working=[
        "By falling score, the boxes are: {kinds:,}.",
        "An object is missed only if it has no hit, and no localisation or classification error. "
        "That leaves {missed:and}.",
    ],
    remark="""The box scored 0.6 is a second box on the car, but it is loose, and that test comes
        first. The box scored 0.3 barely grazes its object, so it counts as background. Neither box
        on the second pedestrian is one fix away from a hit.""",
    mistakes={
        "You count every FN as missed. Which have a box that one fix would make a hit?": {
            " - excused": ""
        },
        "You call a loose second box on an object a duplicate. What IoU does a duplicate need?": {
            "elif iou < 0.5": "elif iou < 0.5 and on not in found"
        },
        "You give a box under IoU 0.1 to an object. Is that enough to say what it was aimed at?": {
            "< 0.1": "< 0"
        },
        "You excuse every object that has some box on it, but only two types of error excuse an "
        "FN. Which?": {'kind in ("localisation", "classification")': "kind"},
        "You have too many missed. A loose box excuses an FN, and so does a wrong name.": {
            '("localisation", "classification")': '["localisation"]'
        },
        "You count a loose box with the wrong class as a classification error.": {
            'else "both"': 'else "classification"'
        },
    },
    fewest=4,
    places=None,
)


def _errors(draw: Draw) -> dict[str, Any]:
    hits = draw.whole(2, 3)
    outcomes = draw.shuffled(["hit"] * hits + ["background"] * draw.whole(1, 2) + ["localisation"])
    return {"outcomes": outcomes, "people": hits + draw.whole(2, 5)}


COSTS = Generator(
    name="costs_by_hand",
    title="Three fixes",
    section="What an error costs",
    book={"outcomes": ["background", "hit", "localisation", "hit"], "people": 4},
    numbers=_errors,
    suitable=lambda v: v.answer["background"] > 0.02,
    terms=_KINDS,
    prompt="""There are {people} pedestrians. By falling score, the detections are: {outcomes:and}.
        So {found} people are found. The loose box is on another, and nobody else has a box. Give
        the all-point AP, and the cost of each of the three types of error: the AP gained by fixing
        it alone.""",
    code="""
        hits = [kind == "hit" for kind in outcomes]
        cleared = [kind == "hit" for kind in outcomes if kind != "background"]
        tightened = [kind != "background" for kind in outcomes]  # the loose box is a hit
        found = sum(hits)
        with_a_box = found + 1
        ap = ll.average_precision(hits, people)
        after = {
            "background": ll.average_precision(cleared, people),
            "localisation": ll.average_precision(tightened, people),
            "missed": ll.average_precision(hits, with_a_box),
        }
        answer = {"ap": ap} | {kind: value - ap for kind, value in after.items()}""",
    hints=[
        "Start each fix afresh from the original ranking.",
        "Delete a background box, make a loose box a hit, or take the missed people away.",
    ],
    working=[
        "Only the hits add strips, each 1/{people} wide: AP = {ap}.",
        "With no background error, AP = {after[background]}. The cost {answer[background]:=}.",
        "With the loose box a hit, AP = {after[localisation]}. The cost {answer[localisation]:=}.",
        "Out of the {with_a_box} with a box, AP = {after[missed]}. The cost {answer[missed]:=}.",
    ],
    remark="""The loose box costs most, since fixing it removes an FP and an FN at once. The costs
        sum to 9/16, though all three fixes together gain 3/4.""",
    mistakes={
        "You give the AP after each fix. A cost is the gain.": {"value - ap": "value"},
        "You delete the loose box. Nothing else found that person: what should it become?": {
            "outcomes]  #": 'outcomes if kind != "localisation"]  #'
        },
        "You turn a background box into a hit, but there is nothing under it to find.": {
            "(cleared,": '([kind != "localisation" for kind in outcomes],'
        },
        "You take every FN away. One has a loose box on it, so how many count as missed?": {
            "found + 1": "found"
        },
        "With the loose box fixed, precision rises along the ranking. Take the envelope.": {
            "ll.average_precision(tightened, people)": "np.dot(tightened, np.cumsum(tightened) "
            "/ np.arange(1, len(tightened) + 1)) / people"
        },
    },
    picture=lambda v: ranking_picture(v.hits, v.people),
)

FOURTH = Prediction(
    name="fourth_suspect",
    title="A fourth suspect",
    difficulty="medium",
    prompt="""
        A detector has a mAP of 0.4 at IoU 0.5. At IoU 0.1 it is still 0.4. But if you rename every
        class "object", in the truth and in the detections, the mAP at 0.5 rises to 0.95. Which type
        of error costs it most?
    """,
    options={
        "Localisation.": "Loose boxes would pass at IoU 0.1, and the mAP there would be higher.",
        "Missed.": "An object with no box has none under any name. Could renaming find it?",
        "Classification.": None,
        "Loose boxes with the wrong class (`both`).": "Would a new name pass a loose box at 0.5?",
        "Background.": "A box on nothing is still on nothing when it is renamed.",
    },
    hints=[
        "Each experiment forgives one kind of fault. Which does a low IoU threshold forgive?",
        "With only one class, which mistake can no longer be made?",
    ],
    code="""
        truth = ll.scenes.streets(30)
        fourth = ll.scenes.simulate_detector(truth, wrong_class=0.45, jitter=0.02, miss_small=0)
        costs = ll.diagnose(truth, fourth).costs
        assert max(costs, key=costs.get) == "classification"
        answer = "c"
    """,
    explanation="""
        Forgiving loose boxes changed nothing, and forgiving wrong names changed nearly everything.
        So the boxes are good and the names are not. The confusion matrix would show which classes
        are mixed up. These two experiments work with any tool that computes mAP.
    """,
)


def _random_people(rng: np.random.Generator) -> tuple:
    n = rng.integers(2, 9)
    heights = rng.choice([20, 30, 40, 60, 80, 120], n).tolist()
    return [*heights, 20, 120], (rng.random(n + 2) < 0.6).tolist(), int(rng.choice([30, 40, 60]))


NEAR_AND_FAR = Function(
    name="recall_far_and_near",
    title="Far and near",
    difficulty="medium",
    prompt="""
        A standing person's height in pixels tells how far away they are. Write
        `recall_far_and_near(heights, found, limit)`. `heights` has each pedestrian's height, and
        `found` is True for those who were found. Return two recalls: first of those under `limit`
        pixels tall, and then of the rest. Neither group is empty.
    """,
    hints=[
        "Make a mask of the far ones. `~mask` gives the rest.",
        "The mean of an array of True and False is the share that is True.",
    ],
    code="""
        def recall_far_and_near(heights, found, limit):
            far = np.array(heights) < limit
            found = np.array(found)
            return found[far].mean(), found[~far].mean()
    """,
    explanation="""
        Each group has its own denominator. The same three lines split recall by anything that you
        know of the objects: how hidden they are, where they stand, or what they wear. Precision
        cannot be split so, because a false alarm belongs to no object.
    """,
    cases=[
        ([20, 25, 90], [False, True, True], 50),
        ([20, 50, 90, 100], [False, True, True, False], 50),
    ],
    random=_random_people,
    mistakes=[
        Mistake(
            "You divide by all the pedestrians. Recall in a group is a share of that group.",
            {
                "[far].mean()": "[far].sum() / len(found)",
                "[~far].mean()": "[~far].sum() / len(far)",
            },
        ),
        Mistake("Someone exactly `limit` tall is not under the limit.", {"< limit": "<= limit"}),
        Mistake("Your groups are swapped. Are far people short or tall?", {"< limit": ">= limit"}),
        Mistake(
            "You give the share of the found who are far. Ask what share of the far are found.",
            {"found[far].mean(), found[~far].mean()": "far[found].mean(), (~far)[found].mean()"},
        ),
    ],
)

EXERCISES = [LINE_UP, FOURTH, COSTS, NEAR_AND_FAR]
