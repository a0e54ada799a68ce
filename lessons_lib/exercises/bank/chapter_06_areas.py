"""Chapter 6, continued: the 11-point area, and what the area rewards."""

from typing import Any

import numpy as np

from ...errors import InputError
from ...metrics.curves import average_precision
from .. import parts
from ..base import Mistake
from ..functions import Bug
from ..pictures import ranking_picture
from ..questions import Construction
from ..variants import Generator
from .chapter_04 import random_ranking
from .chapter_06 import CURVE, HEIGHTS, NO_ENVELOPE, short_ranking


def _two_rankings(a: np.ndarray, b: np.ndarray) -> dict[str, Any]:
    if max(a.sum(), b.sum()) > 4:
        raise InputError("There are only 4 cyclists, so a ranking can hold at most 4 hits.")
    return {
        "found": [a.sum(), b.sum()],
        "false": [(~a).sum(), (~b).sum()],
        "ap": [average_precision(a, 4), average_precision(b, 4)],
    }


LEVELS = """
        steps = [(height, (n + 1) / objects) for n, height in enumerate(heights)]
        levels = [next((h for h, recall in steps if recall >= k / 10), 0) for k in range(11)]
        eleven_point = sum(levels) / len(levels)"""
ELEVEN_POINT = [
    "At recall 0, 0.1, ..., 1 the envelope is {levels:,}.",
    "11-point AP = the mean of these eleven {eleven_point:=}.",
]
LEVEL_MISTAKES = {
    "You leave out the level at recall 0. There are eleven levels: where do they start?": {
        "range(11)": "range(1, 11)"
    },
    "You average only the levels that are reached. What do the others count as?": {
        "/ len(levels)": "/ sum(level > 0 for level in levels)"
    },
}

ELEVEN_BY_HAND = Generator(
    name="eleven_point_ap",
    title="Eleven points",
    section="Three ways to measure the area",
    numbers=short_ranking,
    prompt="""There are {objects} cyclists. By falling score, the detections are {outcomes:,}.
        What is the 11-point AP, with levels of recall at exactly 0, 0.1, ..., 1?""",
    code=f"""{CURVE}{LEVELS}
        answer = eleven_point""",
    hints=["At each level, take the best precision at that recall or more; 0 if there is none."],
    working=[HEIGHTS, *ELEVEN_POINT],
    mistakes=NO_ENVELOPE | LEVEL_MISTAKES,
    picture=lambda v: ranking_picture(v.hits, v.objects),
)

ELEVEN = Bug(
    name="eleven_point_ap",
    title="Eleven points, too kind",
    difficulty="medium",
    prompt="""
        11-point AP is the mean, over the recall levels 0, 0.1, ..., 1, of the best precision at
        that recall or beyond. This function should compute it from a ranking. Yet it gives a
        perfect 1 to a detector that draws a single box and finds 1 pedestrian of 10. Fix it.
    """,
    hints=[
        "For that detector, how many numbers end up in `heights`?",
        "What precision does a detector deserve at a recall that it never reaches?",
    ],
    code="""
        def eleven_point_ap(hits, n_truth):
            tp = np.cumsum(hits)
            precision = tp / np.arange(1, len(hits) + 1)
            heights = []
            for k in range(11):
                reached = 10 * tp >= k * n_truth  # recall >= k / 10, in whole numbers
                if reached.any():
                    heights.append(precision[reached].max())
            return sum(heights) / 11
    """,
    explanation=r"""
        Levels that were never reached dropped out of the mean, so missing people cost nothing. They
        must count as 0. The one-box detector reaches the levels 0 and 0.1, and scores
        $\frac{2}{11}$.
    """,
    cases=[([True], 10), ([True, True], 2), ([False, True, True], 4)],
    random=random_ranking,
    mistakes=[
        Mistake(
            "You average only over the levels that were reached. What should the others count as?",
            {") / 11": ") / len(heights)"},
        ),
        Mistake("From 0 to 1 in tenths there are not 10 levels. Count them.", {") / 11": ") / 10"}),
        Mistake("You divide by the objects. What is this a mean over?", {") / 11": ") / n_truth"}),
        Mistake(
            "A recall that equals a level has reached it, and you leave it out.",
            {"tp >= k": "tp > k"},
        ),
        Mistake(
            "Your levels are a hair too high: in floats, `6 * 0.1` is more than 0.6, and "
            "`np.linspace` errs in the same way. Use `k / 10`, or compare whole numbers.",
            {"10 * tp >= k * n_truth": "tp / n_truth >= k * 0.1"},
        ),
        Mistake(
            "You take the first precision at each level, where the definition takes the best.",
            {"[reached].max()": "[reached][0]"},
        ),
    ],
    picture=ranking_picture,
    generator=ELEVEN_BY_HAND,
)

ORDER = Construction(
    name="worse_counts_better_ap",
    title="Worse on every count, and still ahead",
    difficulty="hard",
    prompt="""
        Four cyclists are on the road. Give two detectors' rankings, with `True` for a hit and
        `False` for a false positive. `a` must find **fewer** cyclists than `b`, raise **more**
        false alarms, and still have the **higher** all-point AP.
    """,
    parts={"a": parts.hits, "b": parts.hits},
    hints=[
        "Counts ignore the order, and AP does not. Where does a false positive cost nothing?",
        "Put all of `a`'s false positives last, and all of `b`'s first.",
    ],
    code="""
        answer = {
            "a": [True, True, True, False, False, False],
            "b": [False, False, True, True, True, True],
        }
    """,
    explanation=r"""
        `a` has three strips of height 1, so its AP is 0.75, and whatever follows its last hit is
        free. `b` finds all four, but its envelope never gets above $\frac{4}{6}$. AP rewards scores
        that put the right boxes first.
    """,
    measure=_two_rankings,
    report="`a` has TP {found[0]}, FP {false[0]} and AP {ap[0]:.3f}. `b` has TP {found[1]}, "
    "FP {false[1]} and AP {ap[1]:.3f}.",
    mistakes=[
        Mistake(
            "`a` finds at least as many cyclists as `b`. It has to win with fewer.",
            {"True, True, True, True": "True, True, True"},
            when=lambda facts: facts["found"][0] >= facts["found"][1],
        ),
        Mistake(
            "`a` needs more false positives than `b`. Where could it take one without losing area?",
            {"False, False, False": "False"},
            when=lambda facts: facts["false"][0] <= facts["false"][1],
        ),
        Mistake(
            "The counts are right, but `a` is not ahead. A false positive lowers only the hits "
            "that are ranked after it.",
            {"[False, False, True": "[False, True"},
            when=lambda facts: facts["ap"][0] <= facts["ap"][1] + 1e-9,
        ),
    ],
    picture=lambda a, b: ranking_picture(a, 4, title="a") + ranking_picture(b, 4, title="b"),
)

EXERCISES = [ELEVEN, ORDER]
