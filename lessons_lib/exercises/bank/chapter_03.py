"""Chapter 3: matching detections to objects."""

from typing import Any

import numpy as np

from ...metrics.boxes import box_iou
from .. import parts
from ..base import Mistake
from ..draw import Draw
from ..functions import Function
from ..pictures import boxes_picture, turns_picture
from ..questions import Construction, Prediction
from ..variants import Generator


def random_scores(rng: np.random.Generator, count: int | np.integer) -> np.ndarray:
    """Hundredths between 0 and 1, no two of them equal."""
    return rng.permutation(np.arange(5, 100))[:count] / 100


def _random_matching(rng: np.random.Generator) -> tuple[Any, ...]:
    shape = rng.integers(2, 6), rng.integers(1, 5)
    ious = random_scores(rng, shape[0] * shape[1]).reshape(shape) * (rng.random(shape) < 0.8)
    return ious, random_scores(rng, shape[0]), float(rng.choice([0.25, 0.5, 0.5, 0.75]))


def _greedy_and_best(people: np.ndarray, detections: np.ndarray) -> dict[str, Any]:
    ious = box_iou(detections, people)
    return {
        "ious": ious.round(3).tolist(),
        "tied": ious[0, 0] >= 0.5 and np.isclose(*ious[0]),
        "greedy": sum(MATCH._run(MATCH.code)(ious, [0.9, 0.8], 0.5)),
        "best": max((pairs >= 0.5).sum() for pairs in (ious.diagonal(), ious[::-1].diagonal())),
    }


def _iou_table(draw: Draw) -> dict[str, Any]:
    people, boxes = draw.whole(3, 7), draw.whole(4, 9)
    rows = [[score] + [0] * people for score in draw.scores(boxes)]
    for row, percent in zip(rows, draw.shuffled([*range(55, 96, 3), *range(21, 46, 4)])):
        if draw.whole(1, 8) > 1:
            row[draw.whole(1, people)] = percent / 100
    return {"names": list("ABCDEFG"[:people]), "rows": rows}


BY_HAND = Generator(
    name="match_by_hand",
    title="Match the boxes",
    difficulty="warm-up",
    section="Matching",
    book={
        "names": ["A", "B", "C", "D"],
        "rows": [
            [0.9, 0.62, 0, 0, 0],
            [0.8, 0.85, 0.1, 0, 0],
            [0.7, 0, 0.41, 0, 0],
            [0.6, 0, 0, 0.73, 0.05],
            [0.4, 0, 0, 0, 0],
        ],
    },
    numbers=_iou_table,
    prompt="""Pedestrians {names:and} wait at a kerb. The table gives each detection's score and
        its IoU with each of them. Match greedily at an IoU threshold of 0.5, and count the
        outcomes.

        | Score | {names:|} |
        | {rows:|} |""",
    code="""
        # Here no box fits two people, so a person is found if any box fits them.
        fits = [name for _, *ious in rows for name, iou in zip(names, ious) if iou >= 0.5]
        found = sorted(set(fits))
        boxes, people, tp = len(rows), len(names), len(found)
        answer = {"tp": tp, "fp": boxes - tp, "fn": people - tp}""",
    hints=[
        "Go down the rows. Once a pedestrian is taken, cross out their column.",
        "Every detection ends as a TP or an FP, and every pedestrian as a TP or an FN. So TP + FP "
        "must be {boxes}, and TP + FN must be {people}.",
    ],
    working=[
        "From the top, the boxes with an IoU of 0.5 or more lie on {fits:and}.",
        "Only the first box on each person is a TP. That finds {found:and}, so TP = {tp}.",
        "Every other box is an FP: {boxes} − {tp} = {answer[fp]}.",
        "Everybody else is an FN: {people} − {tp} = {answer[fn]}.",
    ],
    remark="""The box scored 0.8 fits A better than the first, but comes too late: it is a
        duplicate. The box at 0.7 falls short of the threshold, so it is an FP *and* B is an FN.""",
    mistakes={
        "You count a second box on one person as a hit. How many times can one pedestrian be "
        "found?": {'tp, "fp": boxes - tp': 'len(fits), "fp": boxes - len(fits)'},
        "You count too many hits, as if a second box on one person, or a box under the "
        "threshold, had found somebody.": {"len(found)": "len(fits)"},
        "You let a box under the IoU threshold match.": {">= 0.5": "> 0"},
        "A detection has no outcome in your count. A duplicate, or a box that falls short of "
        "the threshold, is still a claim that found nobody.": {"boxes - tp": "boxes - len(fits)"},
        "You count only a box that touches nobody as an FP. What became of the others that "
        "matched no one?": {"boxes - tp": "sum(not any(row[1:]) for row in rows)"},
        "You excuse a person whom a loose box touches. Did that box match?": {
            "people - tp": "sum(max(column) < 0.1 for column in zip(*rows))"
        },
    },
    places=None,
)

WRONG_CLASS_BY_HAND = Generator(
    name="wrong_class",
    title="The right box, the wrong word",
    section="A matrix for many classes",
    numbers=lambda draw: dict(
        zip(["misnamed", "unseen", "posts"], draw.wholes(2, 9, 3)), right=draw.whole(10, 40)
    ),
    prompt="""On a drive, {right} cyclists get a good box that says cyclist, {misnamed} get a
        good box that says pedestrian, and {unseen} get no box. The only other boxes are
        {posts} on lamp posts, and they say pedestrian. Count the FNs of the class cyclist, and
        the FPs of the class pedestrian.""",
    code="""
        fn, fp = unseen + misnamed, posts + misnamed
        answer = {"cyclist_fn": fn, "pedestrian_fp": fp}""",
    hints=["Evaluate each class on its own, as if the other's boxes and objects were not there."],
    working=[
        "A box with the wrong class is an FP of the class it names, and leaves an FN behind.",
        "Cyclist: FN = {unseen} + {misnamed} = {fn}.",
        "Pedestrian: FP = {posts} + {misnamed} = {fp}.",
    ],
    mistakes={
        "You count a cyclist who was called a pedestrian as found.": {
            "unseen + misnamed": "unseen"
        },
        "You excuse the boxes that call a cyclist a pedestrian. Is a pedestrian there?": {
            "posts + misnamed": "posts"
        },
    },
    places=None,
)

WRONG_CLASS = Prediction(
    name="wrong_class",
    title="The right box, the wrong word",
    difficulty="warm-up",
    prompt="""
        An image holds one cyclist and nothing else. The detector draws one box, exactly around
        them, and labels it "pedestrian". Each class is matched on its own. What is counted?
    """,
    options={
        "A TP: the IoU is 1.": "The box is perfect, but a detection is compared only with objects "
        "of the class that it names. How many pedestrians are there for it to match?",
        "An FP for pedestrian, and nothing else.": "The box is an FP. Now take the cyclist's side: "
        "did any detection labelled cyclist find them?",
        "An FN for cyclist, and nothing else.": "The cyclist is an FN. Now take the box's side: "
        "every detection is either a TP or an FP.",
        "An FP for pedestrian, and an FN for cyclist.": None,
    },
    hints=[
        "Score the pedestrians as if cyclists did not exist. Then do the reverse.",
        "Pedestrian has one detection and no object. Cyclist has one object and no detection.",
    ],
    code="""
        box = [10, 10, 50, 70]
        truth = ll.Truth([box], ["cyclist"], [0], class_names=["cyclist", "pedestrian"])
        detections = ll.Detections([box], [0.9], ["pedestrian"], [0])
        matches = ll.match(truth, detections)
        assert (matches.tp, matches.fp, matches.fn) == (0, 1, 1)
        answer = "d"
    """,
    explanation="""
        One mistake costs twice: a pedestrian is reported who is not there, and a cyclist who is
        there is not reported. The confusion matrix shows it once, in the cyclist row and the
        pedestrian column, which is how you can tell it from two unrelated mistakes.
    """,
    generator=WRONG_CLASS_BY_HAND,
)

MATCH = Function(
    name="match",
    title="Write greedy matching",
    difficulty="hard",
    prompt="""
        Write `match(ious, scores, threshold)`. `ious[d][t]` is the IoU of detection `d` with true
        object `t`. Take the detections by falling score. Each takes the *free* object with which it
        has the highest IoU, provided that this IoU is at least `threshold`.

        Return one bool for each detection, **in the order given**: `True` for a TP. There may be no
        detections, or no objects. You will meet no ties. Keep your function for chapter 6.
    """,
    hints=[
        "You need three things: the order in which to visit the detections, a record of which "
        "objects are taken, and a list of results that starts as all `False`.",
        "`np.argsort(-scores)` gives the detections' indices by falling score. Write each result "
        "at the detection's own index.",
        "For each detection, list the objects that are free and reach the threshold. If there are "
        "any, take the one with the highest IoU.",
    ],
    code="""
        def match(ious, scores, threshold):
            hits = [False] * len(scores)
            taken = set()
            order = np.argsort(scores)[::-1]
            for d in order:
                row = enumerate(ious[d])
                free = {t: iou for t, iou in row if t not in taken and iou >= threshold}
                if free:
                    taken.add(max(free, key=free.get))
                    hits[d] = True
            return hits
    """,
    explanation="""
        The score decides who chooses first, and the IoU decides what they choose. A detection whose
        best object is taken may still take its second best. Writing to `hits[d]` keeps the results
        in the order in which the detections came.
    """,
    cases=[
        ([[0.7]], [0.9], 0.5),
        ([[0.3]], [0.9], 0.5),
        ([[0.5]], [0.9], 0.5),
        ([[0.6]], [0.9], 0.75),
        ([[0.6], [0.9]], [0.8, 0.4], 0.5),
        ([[0.9], [0.6]], [0.4, 0.8], 0.5),
        ([[0.3], [0.8]], [0.9, 0.6], 0.5),
        ([[0.9, 0.0], [0.8, 0.6]], [0.9, 0.7], 0.5),
        ([[0.6, 0.9], [0.7, 0.0]], [0.9, 0.7], 0.5),
        ([[0.9, 0.6], [0.0, 0.7]], [0.9, 0.7], 0.5),
        ([[0.6, 0.9], [0.0, 0.7]], [0.9, 0.7], 0.5),
        (np.zeros((2, 0)), [0.9, 0.7], 0.5),
        (np.zeros((0, 2)), [], 0.5),
    ],
    random=_random_matching,
    mistakes=[
        Mistake(
            "You visit the detections in the order of the list. Who should choose first?",
            {"np.argsort(scores)[::-1]": "range(len(scores))"},
        ),
        Mistake(
            "The lowest score chooses first in your code. Sorting goes upwards.", {"[::-1]": ""}
        ),
        Mistake(
            "You let the better IoU win an object. IoU decides what a detection chooses, but "
            "something else decides whose turn it is.",
            {"np.argsort(scores)": "np.argsort(ious.max(axis=1, initial=0))"},
        ),
        Mistake(
            "One object is matched twice. Once it is found, what is a second box on it?",
            {"t not in taken and ": ""},
        ),
        Mistake("This IoU equals the threshold, and you reject it. Read 'at least'.", {">=": ">"}),
        Mistake(
            "A detection's best object is taken, and you give up there. Is another one free, and "
            "close enough?",
            {"if free:": "if free and np.argmax(ious[d]) in free:"},
        ),
        Mistake(
            "A detection takes the first free object that reaches the threshold. Is it the best?",
            {"max(free, key=free.get)": "min(free)"},
        ),
        Mistake(
            "One detection uses up every object that it overlaps. It should take only one.",
            {"add(max(free, key=free.get))": "update(free)"},
        ),
        Mistake(
            "Your results are in order of score. The caller needs them in the order given.",
            {"return hits": "return [hits[d] for d in order]"},
        ),
        Mistake("You compare with 0.5, whatever `threshold` is.", {">= threshold": ">= 0.5"}),
        Mistake(
            "There are no objects here, and an empty row has no best IoU. What must every "
            "detection be then?",
            {"enumerate(ious[d])": "enumerate(ious[d]) if max(ious[d]) >= 0 else []"},
        ),
        Mistake(
            "A detection that falls short of the threshold still uses up its object. Only a TP "
            "should take one.",
            {" and iou >= threshold": "", "= True": "= max(free.values()) >= threshold"},
        ),
    ],
    picture=turns_picture,
)

GREEDY = Construction(
    name="greedy_is_not_best",
    title="When greed loses",
    difficulty="hard",
    prompt="""
        Two people walk close together, and there are two detections. The first is scored 0.9 and
        the second 0.8. Place the four corner boxes so that greedy matching at an IoU threshold of
        0.5 finds only **one** person, although another pairing would find **both**. Do not rely on
        a tie.
    """,
    parts={"people": parts.boxes(2), "detections": parts.boxes(2)},
    stub="""
        answer = {
            "people": ...,  # [[x1, y1, x2, y2], [x1, y1, x2, y2]]
            "detections": ...,  # the same, with the higher score first
        }
    """,
    hints=[
        "The first detection must reach 0.5 with both people, and prefer the one whom the second "
        "detection needs.",
        "Give all four boxes the same size, 12 wide, and only slide them sideways. Two of them "
        "reach an IoU of 0.5 when they are at most 4 apart.",
    ],
    code="""
        answer = {
            "people": [[2, 0, 14, 20], [6, 0, 18, 20]],
            "detections": [[3, 0, 15, 20], [0, 0, 12, 20]],
        }
    """,
    explanation="""
        The first detection has IoU 0.85 with person A and 0.60 with B, so it takes A. The second
        has 0.71 with A and 0.33 with B, and is left with nobody. Had the first taken B, both would
        be hits. Benchmarks stay greedy all the same: that way, a box's outcome never depends on
        boxes with lower scores.
    """,
    measure=_greedy_and_best,
    report="The IoUs, a row for each detection, are {ious}. Greedy matching finds {greedy} of the "
    "people, and the best pairing finds {best}.",
    mistakes=[
        Mistake(
            "No pairing finds both people. Each needs a detection of their own with IoU "
            "0.5 or more.",
            {"[6, 0, 18, 20]": "[16, 0, 28, 20]"},
            when=lambda facts: facts["best"] < 2,
        ),
        Mistake(
            "The first detection fits both people equally, so the outcome rests on a tie. Give it "
            "a favourite.",
            {"[3, 0, 15, 20]": "[4, 0, 16, 20]"},
            when=lambda facts: facts["tied"],
        ),
        Mistake(
            "Greedy matching does as well as any here. The first detection must take the only "
            "person whom the second could match.",
            {"[3, 0, 15, 20]": "[5, 0, 17, 20]"},
            when=lambda facts: facts["greedy"] == 2,
        ),
    ],
    picture=lambda people, detections: boxes_picture(
        dict(zip("AB", people)), dict(zip(["0.9", "0.8"], detections))
    ),
)

EXERCISES = [BY_HAND, WRONG_CLASS, MATCH, GREEDY]
