"""Chapter 1: the Jaccard index of two sets."""

from typing import Any

import numpy as np

from ..base import Mistake
from ..draw import Draw
from ..functions import Bug, Function
from ..pictures import masks_picture
from ..questions import Prediction
from ..variants import Generator


def _random_set(rng: np.random.Generator) -> set[int]:
    return set(rng.integers(1, 10, rng.integers(2, 8)).tolist())


def _random_masks(rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    return tuple(rng.random((2, *rng.integers(2, 5, size=2))) < 0.5)


BY_HAND = Generator(
    name="jaccard_by_hand",
    title="Camera and radar",
    difficulty="warm-up",
    section="The definition",
    book={"camera": [1, 2, 4, 5, 7, 8], "radar": [2, 3, 5, 8, 9]},
    numbers=lambda draw: {
        sensor: sorted(draw.shuffled(range(1, 19))[: draw.whole(4, 12)])
        for sensor in ("camera", "radar")
    },
    prompt="""Every road user near the car has a number. The camera reports `{camera:set}` and
        the radar reports `{radar:set}`. How many are in the intersection, how many are in the
        union, and what is the Jaccard index?""",
    instruction="Work on paper, then replace each `...` below.",
    code="""
        both = sorted(set(camera) & set(radar))
        shared, total = len(both), len(camera) + len(radar)
        union = total - shared
        answer = {"intersection": shared, "union": union, "jaccard": shared / union}""",
    hints=[
        "Circle the numbers that are in both sets. Then list every number that you can see, once.",
        "Divide how many the sensors share by how many there are in all.",
    ],
    working=[
        "Both sensors report {both:and}, so the intersection holds {shared}.",
        "The two lists have {total} entries, and the shared ones count once. "
        "So the union holds {total} − {shared} = {union}.",
        "Jaccard index = {shared} / {union} {answer[jaccard]:=}.",
    ],
    mistakes={
        "Your union adds up the two sizes. If a number is in both sets, how many road users "
        "is it?": {"total - shared": "total"},
        "Your union leaves out the shared road users. It should hold whatever either reports.": {
            "- shared": "- 2 * shared"
        },
        "You divide by both sizes added up, and not by the union that you found.": {
            "/ union": "/ total"
        },
        "You divide by the size of one set. The index must be the same with the sets swapped.": {
            "/ union": "/ len(camera)"
        },
        "That is the Dice coefficient. What does the Jaccard index divide by?": {
            "/ union": "* 2 / total"
        },
        "Your fraction is upside down. Can the index be more than 1?": {
            "shared / union": "union / shared"
        },
    },
)

SKY = Prediction(
    name="more_sky",
    title="More sky",
    difficulty="warm-up",
    prompt="""
        One set holds the pixels of a pedestrian. Another holds the pixels that a model painted as
        "pedestrian". Their Jaccard index is 0.6. Now the picture is made twice as tall by adding
        empty sky, which the model rightly leaves unpainted. What happens to the index?
    """,
    options={
        "It rises: the model is right about all the new pixels.": "The model is right about them, "
        "but the index gives no credit for that. Which set does a pixel of sky belong to?",
        "It stays at 0.6.": None,
        "It halves: the pedestrian fills half as much of the picture.": "You are dividing by the "
        "whole picture. What does the Jaccard index divide by?",
    },
    hints=[
        r"Write down $\frac{|A \cap B|}{|A \cup B|}$. Where is the size of the picture in it?",
        "A pixel that is in neither set is in neither their intersection nor their union.",
    ],
    code="""
        person, painted = np.array([[1, 1, 1, 1, 0]]), np.array([[0, 1, 1, 1, 1]])
        for rows_of_sky in (0, 1):
            a, b = (np.pad(mask, [(rows_of_sky, 0), (0, 0)]) for mask in (person, painted))
            assert (a & b).sum() / (a | b).sum() == 0.6
        answer = "b"
    """,
    explanation="""
        The new pixels are in neither set, so neither the intersection nor the union changes. That
        is why the index suits a street: nearly every pixel is background, and a model should earn
        nothing for saying so.
    """,
)


def _mask(draw: Draw) -> list[list[int]]:
    """A blob of pixels: one run in each row."""
    runs = [sorted(draw.wholes(0, 4, 2)) for _ in range(5)]
    return [[int(start <= x <= end) for x in range(5)] for start, end in runs]


def _two_masks(draw: Draw) -> dict[str, Any]:
    a, b = _mask(draw), _mask(draw)
    shared = sum(x & y for rows in zip(a, b) for x, y in zip(*rows))
    return {
        "a": a,
        "b": b,
        "size_a": sum(map(sum, a)),
        "size_b": sum(map(sum, b)),
        "shared": shared,
    }


DICE_BY_HAND = Generator(
    name="dice",
    title="Two masks",
    section="A close relative: Dice",
    numbers=_two_masks,
    suitable=lambda v: v.shared >= 3,
    prompt="""The picture shows the dark pixels of a true mask a, of a predicted mask b, and
        those in both. Count them, and find the Jaccard index and the Dice score.""",
    code="""
        jaccard = shared / (size_a + size_b - shared)
        dice = 2 * shared / (size_a + size_b)
        answer = {"jaccard": jaccard, "dice": dice}""",
    hints=["Jaccard divides the shared pixels by the union, and Dice by the masks' mean size."],
    working=[
        "Mask a has {size_a} pixels, mask b has {size_b}, and they share {shared}.",
        "Jaccard index = {shared} / ({size_a} + {size_b} − {shared}) {jaccard:=}.",
        "Dice = 2 × {shared} / ({size_a} + {size_b}) {dice:=}.",
    ],
    mistakes={
        "Your Dice is half its size. What should equal masks get?": {"2 * shared": "shared"},
        "Your union counts the shared pixels twice.": {" - shared": ""},
        "Your Jaccard index divides by mask a alone.": {" + size_b - shared": ""},
    },
    picture=lambda v: masks_picture(v.a, v.b),
    picture_in_prompt=True,
)

DICE = Function(
    name="dice",
    title="Write Dice",
    difficulty="medium",
    prompt="""
        Write `dice(a, b)` for two Python sets. It is the size of their intersection, over the mean
        of their two sizes. Two empty sets agree perfectly, so return 1 for them.
    """,
    hints=[
        "`a & b` is the intersection, and `len` gives the size of a set.",
        r"Dividing by the mean size gives $\frac{2\,|A \cap B|}{|A| + |B|}$. When is the bottom 0?",
    ],
    code="""
        def dice(a, b):
            total = len(a) + len(b)
            return 2 * len(a & b) / total if total else 1.0
    """,
    explanation=r"""
        Dice is $\frac{2\,|A \cap B|}{|A| + |B|}$. The bottom counts each shared member twice, once
        for each set, so the top does too. That makes equal sets score 1.
    """,
    cases=[
        ({1, 2}, {2, 3}),
        ({1, 2}, {1, 2}),
        ({1, 2}, {3, 4}),
        ({"car"}, {"car", "cyclist", "bus"}),
        ({1}, set()),
        (set(), {1}),
        (set(), set()),
    ],
    random=lambda rng: (_random_set(rng), _random_set(rng)),
    mistakes=[
        Mistake(
            "Your result is half what it should be. Do you divide by the mean size, or the sum?",
            {"2 * ": ""},
        ),
        Mistake(
            "That is the Jaccard index. Dice divides by something other than the union.",
            {"2 * len(a & b) / total": "len(a & b) / len(a | b)"},
        ),
        Mistake(
            "You double the intersection, but divide by the union. Equal sets would score 2.",
            {"/ total": "/ len(a | b)"},
        ),
        Mistake("Both sets are empty, so you divide 0 by 0.", {" if total else 1.0": ""}),
        Mistake("You score two empty sets as 0. Do they disagree about anything?", {"1.0": "0.0"}),
        Mistake(
            "You return 1 when either set is empty. Here only one is, and they share nothing.",
            {"if total": "if a and b"},
        ),
        Mistake("`a and b` is just one of the two sets, not what they share.", {"&": "and"}),
        Mistake(
            "You divide by `len(a)` alone, and then add `len(b)`. The sum needs brackets.",
            {"/ total": "/ len(a) + len(b)"},
        ),
    ],
    generator=DICE_BY_HAND,
)

MASKS = Bug(
    name="mask_jaccard",
    title="The model that painted nothing",
    difficulty="medium",
    prompt="""
        A mask is an array of `True` and `False` that stands for a set of pixels. On masks, `==`,
        `&` and `|` work pixel by pixel, and `.sum()` counts the `True` ones.

        This function should give the Jaccard index of two masks of the same shape, and 1 if both
        are blank. Yet a model that paints nothing at all scores 0.99 on a distant pedestrian.
        Fix it.
    """,
    hints=[
        "Take a pixel that is `False` in both masks. Does it add to `shared`? Should it?",
        "On masks, `&` gives the intersection and `|` the union. Both counts need to change.",
    ],
    code="""
        def mask_jaccard(a, b):
            a, b = np.asarray(a), np.asarray(b)
            shared = (a & b).sum()
            total = (a | b).sum()
            return shared / total if total else 1.0
    """,
    explanation="""
        The function measured the share of *all* pixels on which the masks agree, and most pixels
        are background. The Jaccard index looks only at pixels that are in at least one mask.
    """,
    cases=[
        ([[True, True, False, False]], [[False, True, True, False]]),
        ([[True, False], [False, False]], [[False, False], [False, False]]),
        ([[False, False], [False, False]], [[False, False], [False, False]]),
    ],
    random=_random_masks,
    mistakes=[
        Mistake(
            "You give the share of all pixels on which the masks agree, background included.",
            {"a & b": "a == b", "(a | b).sum()": "a.size"},
        ),
        Mistake(
            "The intersection is right now, but you still divide by the whole picture.",
            {"(a | b).sum()": "a.size"},
        ),
        Mistake(
            "The union is right now, but `shared` still counts pixels that are in neither mask.",
            {"a & b": "a == b"},
        ),
        Mistake(
            "You divide by the size of one mask. The union holds the pixels of either.",
            {"(a | b).sum()": "a.sum()"},
        ),
        Mistake(
            "Adding the sizes of the two masks counts their shared pixels twice.",
            {"(a | b).sum()": "a.sum() + b.sum()"},
        ),
        Mistake(
            "`len` counts the members of a set, but only the rows of a mask. "
            "What counts its pixels?",
            {"(a & b).sum()": "len(a & b)", "(a | b).sum()": "len(a | b)"},
        ),
    ],
    picture=masks_picture,
)


EXERCISES = [BY_HAND, SKY, DICE, MASKS]
