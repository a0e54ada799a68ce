"""Chapter 2: the IoU of two boxes."""

import numpy as np

from ..base import Mistake
from ..functions import Function
from ..pictures import boxes_picture, pair_picture
from ..questions import Prediction
from ..variants import Generator


def random_boxes(rng: np.random.Generator, count: int | np.integer) -> np.ndarray:
    """Corner boxes with whole coordinates, close enough together that many overlap."""
    starts = rng.integers(0, 9, (count, 2))
    return np.hstack([starts, starts + rng.integers(1, 10, (count, 2))])


BY_HAND = Generator(
    name="iou_by_hand",
    title="A cyclist, by hand",
    difficulty="warm-up",
    section="The union",
    book={"a": [1, 2, 7, 8], "b": [3, 5, 15, 8]},
    numbers=lambda draw: {"a": draw.box(8, 9), "b": draw.box(8, 9)},
    suitable=lambda v: (
        min(v.width, v.height) >= 2
        and v.shared < min(v.area_a, v.area_b)
        and not set(enumerate(v.a)) & set(enumerate(v.b))  # no edge in common
    ),
    prompt="""A cyclist's true box is a = `{a}`, in corners. The detector draws b = `{b}`. With
        the help of a sketch, find the area of their intersection, the area of their union, and
        their IoU.""",
    code="""
        width = min(a[2], b[2]) - max(a[0], b[0])
        height = min(a[3], b[3]) - max(a[1], b[1])
        shared = width * height
        area_a, area_b = [(x2 - x1) * (y2 - y1) for x1, y1, x2, y2 in (a, b)]
        union = area_a + area_b - shared
        answer = {"intersection": shared, "union": union, "iou": shared / union}""",
    hints=[
        "The intersection starts at the larger of the left edges and ends at the smaller of the "
        "right edges. The same goes for top and bottom.",
        "The union is the sum of the two areas, minus the intersection.",
    ],
    working=[
        "The boxes share a rectangle {width} wide and {height} tall: the intersection is {shared}.",
        "The sum of the areas counts that twice. Union = {area_a} + {area_b} − {shared} = {union}.",
        "IoU = {shared} / {union} {answer[iou]:=}.",
    ],
    mistakes={
        "Your union is the sum of the two areas. How many times does that count the overlap?": {
            " - shared": ""
        },
        "Each of your sides is 1 too long. These are coordinates on a ruler: how far is it "
        "from 3 to 7?": {
            "width * height": "(width + 1) * (height + 1)",
            "x1) * (y2 - y1)": "x1 + 1) * (y2 - y1 + 1)",
        },
        "You divide by the sum of the two areas, and not by the union that you found.": {
            "/ union": "/ (area_a + area_b)"
        },
        "Your union leaves out the overlap altogether. It should count once.": {
            "- shared": "- 2 * shared"
        },
        "Your union is the rectangle around both boxes. Part of that lies in neither.": {
            "area_a + area_b - shared": "int(np.ptp(np.reshape(a + b, (4, 2)), axis=0).prod())"
        },
    },
    picture=lambda v: pair_picture(v.a, v.b),
    picture_in_prompt=True,
)

SHIFT_BY_HAND = Generator(
    name="small_box_shift",
    title="Near and far",
    section="Back to the two pedestrians",
    numbers=lambda draw: {
        "near": 5 * draw.whole(6, 16),
        "far": draw.whole(7, 16),
        "shift": draw.whole(2, 6),
    },
    prompt="""A near pedestrian's box is {near} pixels wide, and a far one's is {far}. Each
        detection has the right size, but lies {shift} pixels too far to the right.
        Find the IoU of the near pair and of the far pair.""",
    code="""
        ious = [(width - shift) / (width + shift) for width in (near, far)]
        answer = {"near": ious[0], "far": ious[1]}""",
    hints=["Sketch one pair. How wide is the overlap, and how wide are both boxes together?"],
    working=[
        "The height cancels. The overlap is {shift} narrower than a box, and the union is "
        "{shift} wider.",
        "Near: ({near} − {shift}) / ({near} + {shift}) {ious[0]:=}.",
        "Far: ({far} − {shift}) / ({far} + {shift}) {ious[1]:=}.",
    ],
    mistakes={
        "You divide by one box. The union grows too.": {"(width + shift)": "width"},
        "Your overlap is a whole box. The shift narrows it.": {"(width - shift)": "width"},
        "Your union counts the overlap twice.": {"(width + shift)": "(2 * width)"},
    },
)

SHIFT = Prediction(
    name="small_box_shift",
    title="Wide and narrow",
    difficulty="warm-up",
    prompt="""
        A distant car's box is 48 pixels wide and 20 tall. A lamp post's box has more area: it is 8
        wide and 150 tall. The detector gets both sizes right, but puts each box 4 pixels too far to
        the right. Without computing, predict which boxes keep an IoU of at least 0.5.
    """,
    options={
        "Both: the error is the same 4 pixels.": "IoU does not measure an error in pixels. It "
        "measures it against the size of the box. What share of each width is 4 pixels?",
        "Both, the post only just: half of it is still covered.": "Half of the narrow box is "
        "covered, but IoU divides by the union. What does the shift do to the union?",
        "Only the car.": None,
        "Only the post: it has more area.": "IoU is a share, not a count of pixels. What share of "
        "each box's width does a sideways shift take away?",
    },
    hints=[
        "Each detection has the right height, so only the widths matter.",
        "A box of width $w$ that moves by 4 shares a width of $w - 4$, and together they "
        "span $w + 4$.",
    ],
    code="""
        wide = ll.box_iou([[0, 0, 48, 20]], [[4, 0, 52, 20]]).item()
        narrow = ll.box_iou([[0, 0, 8, 150]], [[4, 0, 12, 150]]).item()
        assert np.allclose([wide, narrow], [44 / 52, 4 / 12])
        answer = "c"
    """,
    explanation=r"""
        A shift of $d$ gives $\frac{w - d}{w + d}$: the intersection shrinks *and* the union grows.
        The wide box keeps 0.85. The narrow one falls to $\frac{1}{3}$, though half is covered.
        What counts is not the area, but the length of the box in the direction of the error.
    """,
    picture=lambda: boxes_picture(
        {"car": [0, 100, 48, 120], "post": [130, 0, 138, 150]},
        {"shifted": [4, 100, 52, 120], "also shifted": [134, 0, 142, 150]},
    ),
    generator=SHIFT_BY_HAND,
)

IOU = Function(
    name="iou",
    title="Write IoU",
    difficulty="medium",
    prompt="""
        Write `iou(a, b)` for two corner boxes `[x1, y1, x2, y2]`, and return one number.
        Coordinates are continuous, so a box from 2 to 5 is 3 wide. No box is inverted, but one
        may have no area. Return 0 when the union is empty.

        Keep your function: chapter 6 builds mAP on it.
    """,
    hints=[
        "Find the width of the overlap, then its height. Each is an overlap of two intervals.",
        "The overlap's width is the smaller right edge minus the larger left edge, but at least 0.",
        r"The union is $|A| + |B| - |A \cap B|$. Look at it before you divide by it.",
    ],
    code="""
        def iou(a, b):
            width = min(a[2], b[2]) - max(a[0], b[0])
            height = min(a[3], b[3]) - max(a[1], b[1])
            intersection = max(0, width) * max(0, height)
            area_a = (a[2] - a[0]) * (a[3] - a[1])
            area_b = (b[2] - b[0]) * (b[3] - b[1])
            union = area_a + area_b - intersection
            return intersection / union if union > 0 else 0.0
    """,
    explanation=r"""
        $\text{IoU} = \frac{|A \cap B|}{|A \cup B|}$. Each side of the intersection is clamped at 0
        *before* the two are multiplied, since two negative sides would make a positive area. The
        sum of the areas counts the intersection twice, so it is taken off once.
    """,
    cases=[
        ([0, 0, 4, 4], [2, 2, 6, 6]),
        ([0, 0, 2, 2], [3, 3, 5, 5]),  # apart both ways
        ([0, 0, 2, 2], [3, 0, 5, 2]),  # side by side
        ([0, 0, 2, 2], [2, 0, 4, 2]),  # touching
        ([0, 0, 6, 4], [1, 1, 3, 2]),  # one inside the other
        ([1, 1, 3, 2], [0, 0, 6, 4]),
        ([1, 2, 4, 7], [1, 2, 4, 7]),
        ([0.1, 0.1, 0.4, 0.5], [0.2, 0.3, 0.6, 0.7]),
        ([-4, -3, -1, 2], [-2, -1, 3, 1]),
        ([0, 0, 4, 4], [2, 2, 2, 2]),
        ([2, 2, 2, 2], [2, 2, 2, 2]),
    ],
    random=lambda rng: tuple(random_boxes(rng, 2) / rng.choice([1, 2])),
    allowed=["box_area"],
    rewrites=[{"union > 0": "union != 0"}],
    mistakes=[
        Mistake(
            "These boxes do not touch, so a side of their overlap comes out negative, and it goes "
            "into your area as it is. What should a negative length become?",
            {"max(0, width) * max(0, height)": "width * height"},
        ),
        Mistake(
            "These boxes do not touch. Both side lengths came out negative, and their product is "
            "positive, so a clamp on the area comes too late. Where does it belong?",
            {"max(0, width) * max(0, height)": "max(0, width * height)"},
        ),
        Mistake(
            "You take the absolute value of each side, so the gap between two boxes counts as "
            "overlap. How much do boxes with a gap share?",
            {"max(0, width) * max(0, height)": "abs(width) * abs(height)"},
        ),
        Mistake(
            "Your union is the sum of the two areas, which counts the intersection twice.",
            {" - intersection": ""},
        ),
        Mistake(
            "You add 1 to each side. That counts inclusive pixel indices, but these coordinates "
            "are continuous: a box from 2 to 5 is 3 wide.",
            {
                "width = ": "width = 1 + ",
                "height = ": "height = 1 + ",
                "[2] - ": "[2] + 1 - ",
                "[3] - ": "[3] + 1 - ",
            },
        ),
        Mistake(
            "Neither box has any area, so the union is 0 and you divide by it. What does the "
            "exercise ask for then?",
            {" if union > 0 else 0.0": ""},
        ),
        Mistake(
            "Your union is the rectangle around both boxes. Part of that lies in neither.",
            {
                "area_a + area_b - intersection": "np.ptp([a[0], a[2], b[0], b[2]])"
                " * np.ptp([a[1], a[3], b[1], b[3]])"
            },
        ),
        Mistake(
            "Your intersection is the rectangle around both boxes. Where does the overlap start: "
            "at the smaller left edge, or the larger?",
            {"min(a[": "max(a[", "- max(a[": "- min(a["},
        ),
        Mistake(
            "Your areas multiply the far corner's coordinates. How long is a side?",
            {
                "(a[2] - a[0]) * (a[3] - a[1])": "a[2] * a[3]",
                "(b[2] - b[0]) * (b[3] - b[1])": "b[2] * b[3]",
            },
        ),
        Mistake(
            "You read the last two numbers as width and height. Here they are the far corner.",
            {"b):\n": "b):\n    a, b = ([x, y, x + w, y + h] for x, y, w, h in (a, b))\n"},
        ),
        Mistake(
            "You take two neighbouring numbers of a box for the ends of one side. In "
            "`[x1, y1, x2, y2]`, which two run along x?",
            {"min(a[2], b[2])": "min(a[1], b[1])", "max(a[1], b[1])": "max(a[2], b[2])"},
        ),
        Mistake(
            "Your result is inside an array. `ll.box_area` gives one area for each box of a list, "
            "so take `[0]` of it.",
            {"intersection / union": "np.array([intersection / union])"},
        ),
    ],
    picture=pair_picture,
)


EXERCISES = [BY_HAND, SHIFT, IOU]
