"""Chapter 1, continued: from Dice to Jaccard, and a chain of likeness."""

from typing import Any

from ...errors import InputError
from ...metrics.sets import jaccard
from ..base import Mistake
from ..functions import Function
from ..questions import Construction
from ..variants import Generator


def _members(value: Any) -> set[Any]:
    member = int | float | str | tuple  # the chapter's pixels are pairs
    if isinstance(value, set | list) and all(isinstance(x, member) for x in value):
        return set(value)
    raise InputError("a set of numbers or names, such as {1, 2}")


FROM_DICE_BY_HAND = Generator(
    name="jaccard_from_dice",
    title="Dice against Jaccard",
    section="A close relative: Dice",
    numbers=lambda draw: {
        "dice_a": draw.whole(6, 19) / 20,
        "jaccard_b": draw.whole(4, 18) / 20,
    },
    prompt="""On one image, model A has a Dice score of {dice_a}, and model B has a Jaccard
        index of {jaccard_b}. To compare them, find A's Jaccard index and B's Dice score.""",
    code="""
        jaccard_a = dice_a / (2 - dice_a)
        dice_b = 2 * jaccard_b / (1 + jaccard_b)
        answer = {"jaccard_of_a": jaccard_a, "dice_of_b": dice_b}""",
    hints=["Dice = 2J / (1 + J). Solve that for J to go the other way."],
    working=[
        "D = 2J / (1 + J), and so J = D / (2 − D).",
        "A's Jaccard index = {dice_a} / (2 − {dice_a}) {jaccard_a:=}.",
        "B's Dice score = 2 × {jaccard_b} / (1 + {jaccard_b}) {dice_b:=}.",
    ],
    mistakes={
        "You halve A's Dice score. What would a score of 1 become?": {"(2 - dice_a)": "2"},
        "For A you use the formula that leads to Dice. Which way must you go?": {
            "dice_a / (2 - dice_a)": "2 * dice_a / (1 + dice_a)"
        },
        "B's Dice score lacks its factor of 2.": {"2 * jaccard_b": "jaccard_b"},
    },
)

FROM_DICE = Function(
    name="jaccard_from_dice",
    title="From Dice back to Jaccard",
    difficulty="medium",
    prompt="""
        A tool compares one painted mask with one true mask, and gives only their Dice coefficient,
        `d`. Write `jaccard_from_dice(d)`, which returns the Jaccard index of the same two masks.
    """,
    hints=[
        r"Start from $D = \frac{2J}{1 + J}$, and multiply both sides by $1 + J$.",
        "That gives $D + DJ = 2J$. Gather the terms with $J$ on one side.",
    ],
    code="""
        def jaccard_from_dice(d):
            return d / (2 - d)
    """,
    explanation=r"""
        $D(1 + J) = 2J$ gives $J = \frac{D}{2 - D}$. The two agree at 0 and at 1, and everywhere
        between Dice is the higher: Dice 0.8 is a Jaccard index of only 0.67. This holds for one
        pair of sets. It does not convert a mean over many pairs, which is what papers report.
    """,
    cases=[(0.8,), (0.5,), (0.0,), (1.0,)],
    random=lambda rng: (int(rng.integers(1, 1000)) / 1000,),
    mistakes=[
        Mistake(
            "That formula goes the other way, from Jaccard to Dice. Solve it for J.",
            {"d / (2 - d)": "2 * d / (1 + d)"},
        ),
        Mistake(
            "Halving undoes the 2 on top, but not the different bottom. What should Dice 1 give?",
            {"(2 - d)": "2"},
        ),
        Mistake(
            "A sign went wrong as a term crossed the equals sign. Dice 1 must give Jaccard 1.",
            {"2 - d": "2 + d"},
        ),
        Mistake(
            "Python divides before it subtracts. The bottom needs brackets.", {"(2 - d)": "2 - d"}
        ),
    ],
    generator=FROM_DICE_BY_HAND,
)

CHAIN = Construction(
    name="alike_in_a_chain",
    title="Alike, alike, and nothing in common",
    difficulty="hard",
    prompt="""
        A program follows people through a video. It says that two sets of pixels show the same
        pedestrian when their Jaccard index is at least 0.5. Give three sets, from three frames in a
        row, such that `a` and `b` are "the same", `b` and `c` are "the same", and yet `a` and `c`
        share nothing.
        Use numbers for pixels, as in `{1, 2, 3}`.
    """,
    parts={"a": _members, "b": _members, "c": _members},
    hints=[
        "`a` must hold at least half of `b`. So must `c`, and it may not use the same members.",
        "Any member of `a` or `c` that is not in `b` only makes a union larger.",
    ],
    code="""
        answer = {"a": {1, 2}, "b": {1, 2, 3, 4}, "c": {3, 4}}
    """,
    explanation="""
        Split `b` into two halves. Each has index 0.5 with the whole, and 0 with the other half.
        This is the only way: with any threshold above 0.5, `a` and `c` would each hold more than
        half of `b`, and would have to share a member.
    """,
    measure=lambda a, b, c: {"ab": jaccard(a, b), "bc": jaccard(b, c), "ac": jaccard(a, c)},
    report="J(a, b) is {ab:.3f}, J(b, c) is {bc:.3f} and J(a, c) is {ac:.3f}.",
    mistakes=[
        Mistake(
            "Empty sets are equal to each other, which is no surprise. Give each set a pixel.",
            'answer = {"a": set(), "b": set(), "c": set()}',
            when=lambda facts: not (facts["a"] and facts["b"] and facts["c"]),
        ),
        Mistake(
            "Two neighbouring frames are not alike enough. Which members enlarge their union "
            "without adding to their intersection?",
            {"{1, 2},": "{0, 1, 2},"},
            when=lambda facts: min(facts["ab"], facts["bc"]) < 0.5,
        ),
        Mistake(
            "The first and last sets still share a member. How little of `b` can each "
            "make do with?",
            {"{1, 2},": "{1, 2, 3},"},
            when=lambda facts: facts["ac"] > 0,
        ),
    ],
)

EXERCISES = [FROM_DICE, CHAIN]
