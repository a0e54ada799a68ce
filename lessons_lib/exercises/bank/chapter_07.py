"""Chapter 7: the rules of a protocol."""

import numpy as np

from ...metrics.curves import average_precision
from .. import parts
from ..base import Mistake
from ..functions import Bug, Function
from ..pictures import pair_picture, ranking_picture
from ..questions import Construction, Prediction
from ..variants import Generator
from .chapter_02 import random_boxes
from .chapter_06 import CURVE, HEIGHTS, short_ranking
from .chapter_06_areas import ELEVEN_POINT, LEVEL_MISTAKES, LEVELS

THREE_AREAS = Generator(
    name="one_curve_three_aps",
    title="One curve, three APs",
    difficulty="warm-up",
    section="Four teams, one file",
    book={"outcomes": ["TP", "FP", "TP", "FP"], "objects": 4},
    numbers=short_ranking,
    suitable=lambda v: not v.hits[-1] and len(v.hits) <= 7,
    prompt="""There are {objects} cyclists. By falling score, the detections are {outcomes:,}.
        Sketch the envelope. Find the all-point AP, the 11-point AP (levels of exactly 0, 0.1,
        ..., 1), and the trapezoid AP: the all-point area, plus the triangle under a line from the
        curve's last point down to precision 0 at recall 1.""",
    code=f"""{CURVE}{LEVELS}
        all_point = sum(heights) / objects
        base, last = 1 - sum(hits) / objects, precision[-1]
        trapezoid = all_point + base * last / 2
        answer = dict(all_point=all_point, eleven_point=eleven_point, trapezoid=trapezoid)""",
    hints=[
        "The envelope is a staircase. Each hit adds a step that is 1/{objects} wide.",
        "Count how many of the eleven levels lie on each step. The triangle starts at the curve's "
        "last point, where the precision is {last}.",
    ],
    working=[
        HEIGHTS,
        "All-point AP = ({heights:+}) / {objects} {all_point:=}.",
        *ELEVEN_POINT,
        "Trapezoid AP = all-point AP + {base} × {last} / 2 {trapezoid:=}.",
    ],
    remark="The triangle is for two cyclists that were never found. All three are called AP.",
    mistakes=LEVEL_MISTAKES
    | {
        "Where recall meets a level exactly, you read the step after it. Is a recall of 2/4 at "
        "least 0.5?": {"recall >= k": "recall > k"},
        "Your triangle starts at the last hit. The curve goes on: what is the precision after "
        "the last box?": {"precision[-1]": "at_hits[-1]"},
        "You add a rectangle. A triangle is half of that.": {"last / 2": "last"},
        "You average over the hits. How many cyclists are there?": {
            "sum(heights) / objects": "sum(heights) / sum(hits)"
        },
        "You join the hits with a slope. The envelope is a staircase, and only the closing line "
        "slopes.": {
            "all_point +": "np.dot(hits, np.add([1, *precision[:-1]], precision)) / 2 / objects +"
        },
    },
    fewest=6,
    picture=lambda v: ranking_picture(v.hits, v.objects),
)

LOST_CROWDS = Prediction(
    name="lost_crowds",
    title="The converter that dropped the crowds",
    difficulty="warm-up",
    prompt="""
        A colleague converts a COCO truth file to a format that has no crowd flag, and the converter
        leaves the crowd boxes out. The detections stay the same, and many of the confident ones are
        on people in those crowds. What happens to the counts for pedestrians?
    """,
    options={
        "Nothing: crowds were ignored anyway.": "The crowd box was not counted, but it had a job "
        "to do. What did it do to the detections inside it?",
        "TP falls, so recall falls.": "A detection inside a crowd was never a TP. What was it?",
        "FN falls, so recall rises.": "A crowd is not in recall's denominator, so it was never "
        "an FN. Think of the detections, not the objects.",
        "FP rises, so precision falls.": None,
    },
    hints=[
        "Under COCO's rules, a detection inside a crowd is neither a TP nor an FP.",
        "Without the crowd box, what is there for such a detection to match?",
    ],
    code="""
        truth, detections = ll.scenes.busy_streets()
        before = ll.match(truth, detections)
        after = ll.match(truth.select(~truth.crowd), detections)
        assert (after.tp, after.fn) == (before.tp, before.fn) and after.fp > before.fp
        answer = "d"
    """,
    explanation="""
        A crowd box excuses the detections inside it. Without it they match nothing, and become
        false positives. They are confident, so they rank high, and AP falls too. A conversion
        between formats can change the protocol without anyone choosing to.
    """,
)

HALF_INCLUSIVE = Bug(
    name="inclusive_iou",
    title="Half a +1",
    difficulty="medium",
    prompt="""
        This function should give IoU by Pascal VOC's rules, where `[x1, y1, x2, y2]` names the
        first and last pixels, so that a box from 1 to 4 is 4 wide. Yet a box does not get IoU 1
        with itself, and small objects score badly. Fix it.
    """,
    hints=[
        "Try `[1, 1, 4, 4]` against itself. What are the two areas, and what is the intersection?",
        "The intersection is a box of pixels too.",
        "Boxes with a gap must still share nothing, so the order of the +1 and the clamp matters.",
    ],
    code="""
        def inclusive_iou(a, b):
            width = max(0, min(a[2], b[2]) - max(a[0], b[0]) + 1)
            height = max(0, min(a[3], b[3]) - max(a[1], b[1]) + 1)
            area_a = (a[2] - a[0] + 1) * (a[3] - a[1] + 1)
            area_b = (b[2] - b[0] + 1) * (b[3] - b[1] + 1)
            return width * height / (area_a + area_b - width * height)
    """,
    explanation="""
        Every width must be measured in one way, the intersection's too. The +1 goes inside the
        clamp: boxes that end and start at the same pixel share it, and boxes further apart do not.
    """,
    cases=[
        ([1, 1, 4, 4], [1, 1, 4, 4]),
        ([1, 1, 4, 4], [4, 1, 7, 4]),
        ([1, 1, 4, 4], [6, 1, 9, 4]),
        ([3, 3, 3, 3], [3, 3, 3, 3]),
    ],
    random=lambda rng: tuple(random_boxes(rng, 2)),
    mistakes=[
        Mistake(
            "The areas count both end pixels, but the intersection does not.",
            {"]) + 1)": "]))"},
        ),
        Mistake(
            "You add 1 after the clamp, so boxes with a gap between them share a row of pixels.",
            {"]) + 1)": "])) + 1"},
        ),
        Mistake(
            "With no +1, this is COCO's IoU. Under VOC's rules, how wide is a box from 1 to 4?",
            {" + 1": ""},
        ),
        Mistake(
            "The clamp has gone, so boxes with a gap between them share a negative length.",
            {"max(0, ": "("},
        ),
    ],
    picture=pair_picture,
)


def _random_table(rng: np.random.Generator) -> tuple:
    detections, objects = rng.integers(2, 6), rng.integers(1, 4)
    ious = rng.choice([0, 0.2, 0.5, 0.6, 0.7, 0.9], (detections, objects))
    scores = (rng.permutation(9)[:detections] + 1) / 10
    return ious, scores, rng.random(objects) < 0.3, float(rng.choice([0.5, 0.7]))


VOC_MATCH = Function(
    name="voc_match",
    title="Match as Pascal VOC does",
    difficulty="hard",
    prompt="""
        Write `voc_match(ious, scores, difficult, threshold)`. `ious` has a row for each detection
        and a column for each object, and `difficult` has a flag for each object. Return a list with
        `"TP"`, `"FP"` or `"ignored"` for each detection, in the order given.

        By falling score, each detection looks only at the object with which its IoU is highest,
        the first if several tie. It needs an IoU of at least `threshold`. A difficult object
        absorbs any number of detections. There is at least one object, and no two scores are equal.
    """,
    hints=[
        "Start with every outcome as `'FP'`, and loop over `np.argsort(scores)[::-1]`.",
        "`np.argmax(ious[row])` is the one object that the detection may look at, taken or not.",
        "Ask three things in this order: is the IoU enough, is the object difficult, is it free?",
    ],
    code="""
        def voc_match(ious, scores, difficult, threshold):
            outcomes, taken = ["FP"] * len(scores), set()
            for row in np.argsort(scores)[::-1]:
                best = np.argmax(ious[row])
                if ious[row][best] < threshold:
                    continue
                if difficult[best]:
                    outcomes[row] = "ignored"
                elif best not in taken:
                    outcomes[row] = "TP"
                    taken.add(best)
            return outcomes
    """,
    explanation="""
        COCO's rule looks for the best object among the free ones. VOC's finds the best object
        first, and only then asks whether it is free. A difficult object never counts as taken,
        so it absorbs every detection that chooses it.
    """,
    cases=[
        ([[0.9, 0.0], [0.7, 0.6]], [0.9, 0.8], [False, False], 0.5),
        ([[0.9], [0.6]], [0.3, 0.8], [False], 0.5),
        ([[0.9], [0.6]], [0.9, 0.8], [True], 0.5),
        ([[0.5]], [0.9], [False], 0.5),
        ([[0.2]], [0.9], [True], 0.5),
        ([[0.6, 0.6]], [0.9], [False, True], 0.5),
    ],
    random=_random_table,
    mistakes=[
        Mistake(
            "When its best object is taken, your detection tries another. That is COCO's rule.",
            {
                "argmax(ious[row])": "argmax([x * (j not in taken) "
                "for j, x in enumerate(ious[row])])"
            },
        ),
        Mistake(
            "You go through the detections in the order given. Which should choose first?",
            {"np.argsort(scores)[::-1]": "range(len(scores))"},
        ),
        Mistake("The lowest score chooses first. Which way does `argsort` go?", {"[::-1]": ""}),
        Mistake("An IoU equal to the threshold is enough.", {"< threshold": "<= threshold"}),
        Mistake(
            "Your difficult object absorbs one detection and is then taken. Under VOC's rules it "
            "absorbs any number.",
            {
                "if difficult[best]:": "if difficult[best] and best not in taken:\n"
                "            taken.add(best)"
            },
        ),
        Mistake(
            "A detection is ignored although it barely touches the difficult object. It needs the "
            "same IoU as for a hit.",
            {"< threshold:": "< threshold and not difficult[best]:"},
        ),
        Mistake(
            "Two detections find the same object. Remember who is taken.",
            {"taken.add(best)": "pass"},
        ),
        Mistake(
            "A detection whose IoU is too low has used up its object. Only a hit takes one.",
            {"continue": "taken.add(best); continue"},
        ),
        Mistake(
            "Your outcomes are in order of score. Return them in the order given.",
            {"return outcomes": "return [outcomes[row] for row in np.argsort(scores)[::-1]]"},
        ),
        Mistake(
            "A NumPy array made from `'FP'` has room for two letters in each place. Use a list.",
            {'["FP"] * len(scores)': 'np.array(["FP"] * len(scores))'},
        ),
    ],
)


def _before_and_after(hits: np.ndarray, keep: float) -> dict:
    n_truth, kept = max(10, hits.sum()), hits[: int(keep)]
    return {
        "before": average_precision(hits, n_truth, "trapezoid"),
        "after": average_precision(kept, n_truth, "trapezoid"),
        "found": int(hits.sum()),
        "still_found": int(kept.sum()),
    }


WORSE_BUT_HIGHER = Construction(
    name="worse_but_higher",
    title="Find fewer, score more",
    difficulty="hard",
    prompt="""
        There are ten pedestrians. Give a ranking, `hits`, as a list of `True` and `False`, and the
        number of detections to `keep` from its top. Your filter must throw away at least one hit,
        so that fewer pedestrians are found. Yet it must *raise* the trapezoid AP.
    """,
    parts={
        "hits": parts.hits,
        "keep": parts.numbers((), "a whole number above 0", lambda x: (x >= 1) & (x % 1 == 0)),
    },
    hints=[
        "The triangle's height is the precision of the last detection that you keep.",
        "Bury a hit under several false positives. It then adds little area, and the triangle "
        "after it is low.",
    ],
    code="""
        answer = {"hits": [True, False, False, True], "keep": 1}
    """,
    explanation=r"""
        The whole ranking has 0.15 under its envelope and a triangle of $0.5 \times 0.8 / 2$, so
        0.35. Its first detection alone has 0.1 and a triangle of $1 \times 0.9 / 2$, so 0.55. A
        detector that finds one pedestrian in ten is credited with more than half of the area.
    """,
    measure=_before_and_after,
    report="Filtering takes the pedestrians found from {found} to {still_found}, and the trapezoid "
    "AP from {before:.3f} to {after:.3f}.",
    mistakes=[
        Mistake(
            "There are only ten pedestrians to find.",
            'answer = {"hits": [True] * 11, "keep": 1}',
            when=lambda facts: facts["found"] > 10,
        ),
        Mistake(
            "Your filter throws away no hit. Put one below it.",
            'answer = {"hits": [True, False], "keep": 1}',
            when=lambda facts: facts["still_found"] == facts["found"],
        ),
        Mistake(
            "The AP did not rise. Filtering must make the triangle taller: what should lie between "
            "the last kept box and the end of the ranking?",
            'answer = {"hits": [True, True], "keep": 1}',
            when=lambda facts: facts["after"] <= facts["before"] + 1e-9,
        ),
    ],
    picture=lambda hits, keep: ranking_picture(hits, max(10, hits.sum())),
)

EXERCISES = [THREE_AREAS, LOST_CROWDS, HALF_INCLUSIVE, VOC_MATCH, WORSE_BUT_HIGHER]
