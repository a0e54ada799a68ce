"""Chapter 2, continued: many boxes at once."""

from ..base import Mistake
from ..functions import Function
from ..pictures import boxes_picture
from ..variants import Generator
from .chapter_02 import random_boxes

MATRIX_BY_HAND = Generator(
    name="iou_matrix",
    title="One detection, two objects",
    section="A common mistake: no clamp",
    numbers=lambda draw: {"d": draw.box(5, 6), "a": draw.box(6, 6), "b": draw.box(12, 4)},
    suitable=lambda v: v.answer["iou_with_a"] > 0.1 and max(v.sides[1]) < 0,
    prompt="""Two objects have the corner boxes A = `{a}` and B = `{b}`. Find the IoU of the
        detection `{d}` with each.""",
    code="""
        sides = [[min(d[i + 2], t[i + 2]) - max(d[i], t[i]) for i in (0, 1)] for t in (a, b)]
        shared = [max(w, 0) * max(h, 0) for w, h in sides]
        area_d, *areas = [(x2 - x1) * (y2 - y1) for x1, y1, x2, y2 in (d, a, b)]
        ious = [both / (area_d + area - both) for both, area in zip(shared, areas)]
        answer = {"iou_with_a": ious[0], "iou_with_b": ious[1]}""",
    hints=["Find the width and height of each overlap. What does a negative one mean?"],
    working=[
        "With A, the overlap is {sides[0][0]} wide and {sides[0][1]} high.",
        "IoU with A = {shared[0]} / ({area_d} + {areas[0]} − {shared[0]}) {ious[0]:=}.",
        "With B the sides are {sides[1]:,}. A negative side becomes 0, so the IoU is 0.",
    ],
    mistakes={
        "For B you multiply two negative sides. Do those boxes touch?": {
            "max(w, 0) * max(h, 0)": "w * h"
        },
        "Your union counts the overlap twice.": {" - both)": ")"},
    },
    picture=lambda v: boxes_picture({"A": v.a, "B": v.b}, {"detection": v.d}),
)

MATRIX = Function(
    name="iou_matrix",
    title="Every box against every box",
    difficulty="hard",
    prompt="""
        Write `iou_matrix(a, b)`. `a` holds $N$ corner boxes and `b` holds $M$, with shapes `(N, 4)`
        and `(M, 4)`. Return the $N \\times M$ table whose entry `[i, j]` is the IoU of `a[i]` and
        `b[j]`. Every box has some area. Two loops will pass, but try it with none.
    """,
    hints=[
        "The chapter made the table of widths from columns 0 and 2. Make the table of heights in "
        "the same way, from columns 1 and 3.",
        "Widths times heights is the table of intersections. `ll.box_area(a)` gives $N$ areas, and "
        "`ll.box_area(b)` gives $M$.",
        "To add every area to every other, stand one list up as a column: "
        "`areas_a[:, None] + areas_b[None, :]`.",
    ],
    code="""
        def iou_matrix(a, b):
            a, b = np.asarray(a)[:, None], np.asarray(b)[None, :]
            sides = np.minimum(a[..., 2:], b[..., 2:]) - np.maximum(a[..., :2], b[..., :2])
            intersection = sides.clip(0).prod(axis=-1)
            area_a = (a[..., 2:] - a[..., :2]).prod(axis=-1)
            area_b = (b[..., 2:] - b[..., :2]).prod(axis=-1)
            return intersection / (area_a + area_b - intersection)
    """,
    explanation="""
        These are the steps for one pair. With shapes `(N, 1, 4)` and `(1, M, 4)`, NumPy repeats
        each array along the other's axis, so every line works on all the pairs at once.

        This version does $x$ and $y$ together. `a[..., :2]` is the first two numbers of every box,
        `.clip(0)` is the clamp, and `.prod(axis=-1)` multiplies each width by its height. A table
        of widths and a table of heights, as in the chapter, are just as good.
    """,
    cases=[
        ([[0, 0, 4, 4]], [[2, 2, 6, 6], [5, 5, 7, 8]]),
        ([[0, 0, 4, 4], [3, 0, 9, 3]], [[2, 2, 6, 6], [5, 1, 9, 3]]),
    ],
    random=lambda rng: (
        random_boxes(rng, rng.integers(2, 5)),
        random_boxes(rng, rng.integers(1, 5)),
    ),
    allowed=["box_area"],
    mistakes=[
        Mistake(
            "Your table is transposed. Which argument should the rows belong to?",
            {"(a)[:, None]": "(a)[None, :]", "(b)[None, :]": "(b)[:, None]"},
        ),
        Mistake(
            "You pair the first box with the first, the second with the second, and so on. Every "
            "box of `a` must meet every box of `b`: one of them needs a new axis.",
            {"[:, None]": "", "[None, :]": ""},
        ),
        Mistake(
            "Boxes that do not touch give negative side lengths, which go into your areas "
            "as they are.",
            {".clip(0)": ""},
        ),
        Mistake(
            "Two negative sides make a positive area, so a clamp after the product comes too late.",
            {".clip(0).prod(axis=-1)": ".prod(axis=-1).clip(0)"},
        ),
        Mistake(
            "Your union is the sum of the two areas, which counts the intersection twice.",
            {" - intersection": ""},
        ),
        Mistake(
            "You add the two lists of areas as they are. The unions are a table too, so the areas "
            "of `a` must stand up as a column.",
            {"area_a + area_b": "area_a[:, 0] + area_b"},
        ),
    ],
    picture=lambda a, b: boxes_picture(
        {f"a[{i}]": box for i, box in enumerate(a)}, {f"b[{j}]": box for j, box in enumerate(b)}
    ),
    generator=MATRIX_BY_HAND,
)

EXERCISES = [MATRIX]
