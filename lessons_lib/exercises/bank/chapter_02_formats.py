"""Chapter 2, continued: boxes in another format, and one box inside another."""

import numpy as np

from ...metrics.boxes import box_area, box_intersection, box_iou
from .. import parts
from ..base import Mistake
from ..functions import Bug
from ..pictures import boxes_picture
from ..questions import Construction
from ..variants import Generator

CENTRE_BY_HAND = Generator(
    name="centre_to_corners",
    title="From the centre to the corners",
    section="Three ways to write one box",
    numbers=lambda draw: dict(
        zip(["cx", "cy"], draw.wholes(20, 90, 2)),
        w=2 * draw.whole(3, 15),
        h=2 * draw.whole(3, 19),
    ),
    prompt="""A detector gives a box as centre x, centre y, width and height:
        `[{cx}, {cy}, {w}, {h}]`. Write it in corners.""",
    code="""
        x1, y1 = cx - w // 2, cy - h // 2
        answer = {"x1": x1, "y1": y1, "x2": x1 + w, "y2": y1 + h}""",
    hints=["Each edge is half a side away from the centre."],
    working=[
        "x1 = {cx} − {w} / 2 = {x1}, and y1 = {cy} − {h} / 2 = {y1}.",
        "x2 = {x1} + {w} = {answer[x2]}, and y2 = {y1} + {h} = {answer[y2]}.",
    ],
    mistakes={
        "You take the centre for the top left corner.": {" - w // 2": "", " - h // 2": ""},
        "You go a whole side each way. How far is the centre from an edge?": {
            " // 2": "",
            "x1 + w": "cx + w",
            "y1 + h": "cy + h",
        },
        "Your x2 and y2 are still the size of the box.": {"x1 + w": "w", "y1 + h": "h"},
    },
    places=None,
)

CENTRE = Bug(
    name="centre_to_corners",
    title="The boxes that slid",
    difficulty="medium",
    prompt="""
        A detector reports each box as `[cx, cy, w, h]`: its centre, width and height. This function
        should turn one such box into corners, `[x1, y1, x2, y2]`. When its boxes are drawn they are
        the right size, but each sits below and to the right of its pedestrian. Fix it.
    """,
    hints=[
        "Try `[10, 10, 4, 6]` on paper. Where is the middle of the box that the function returns?",
        "How far is it from the centre of a box to its left edge?",
    ],
    code="""
        def centre_to_corners(box):
            cx, cy, w, h = box
            x1, y1 = cx - w / 2, cy - h / 2
            return [x1, y1, x1 + w, y1 + h]
    """,
    explanation="""
        The function took the centre for the top left corner, which is how the `xywh` format works.
        The corner lies half a width to the left of the centre, and half a height above it. Both
        formats are four numbers, so nothing raises an error when they are confused.
    """,
    cases=[([10, 10, 4, 6],), ([5, 5, 3, 7],), ([0.5, 0.5, 0.2, 0.4],), ([1, 1, 6, 4],)],
    random=lambda rng: (rng.integers(1, 40, 4),),
    mistakes=[
        Mistake(
            "Your box starts at the centre. Where should its top left corner be?",
            {"cx - w / 2, cy - h / 2": "cx, cy"},
        ),
        Mistake(
            "You step a whole width and height from the centre. How far away is the edge?",
            {" / 2": ""},
        ),
        Mistake(
            "`//` rounds down, and half a width need not be a whole number.", {" / 2": " // 2"}
        ),
        Mistake(
            "You halve with `//` on both sides, which rounds down. A box 3 wide comes out 2 wide.",
            {" / 2": " // 2", "x1 + w, y1 + h": "cx + w // 2, cy + h // 2"},
        ),
        Mistake(
            "Your top and bottom are swapped. In a picture y runs down, so the top is smaller.",
            {"x1, y1, x1 + w, y1 + h": "x1, y1 + h, x1 + w, y1"},
        ),
        Mistake(
            "The first corner is right, but the last two numbers are still a width and a height.",
            {"x1 + w, y1 + h": "w, h"},
        ),
        Mistake(
            "The first corner is right, but your box ends at the centre.",
            {"x1 + w, y1 + h": "cx, cy"},
        ),
    ],
    picture=lambda box: boxes_picture(
        {"expected": np.r_[box[:2] - box[2:] / 2, box[:2] + box[2:] / 2]},
        {"centre": np.tile(box[:2], 2)},
    ),
    generator=CENTRE_BY_HAND,
)

INSIDE = Construction(
    name="inside_but_poor",
    title="All person, and still a poor box",
    difficulty="medium",
    prompt="""
        A colleague says: "If every pixel of the detection lies on the person, and the detection is
        at least 60 % as wide and 60 % as tall as they are, the IoU must reach 0.5."
        Give two corner boxes that meet both conditions and have an IoU below 0.5.
    """,
    parts={"person": parts.box, "box": parts.box},
    hints=[
        "When one box lies inside the other, which is the intersection, and which the union?",
        "Make the person 10 by 10, and the detection as small as the conditions allow.",
    ],
    code="""
        answer = {"person": [0, 0, 10, 20], "box": [2, 4, 8, 16]}
    """,
    explanation=r"""
        For a box inside another, IoU is the ratio of their areas. Areas multiply, so 60 % each way
        gives $0.6 \times 0.6 = 0.36$. To reach 0.5, each side needs about 71 %.
    """,
    measure=lambda person, box: {
        "iou": box_iou([person], [box]).item(),
        "inside": (box_intersection([person], [box]) / box_area([box])).item(),
        "sides": (box[2:] - box[:2]) / (person[2:] - person[:2]),
    },
    report="Your box is {sides[0]:.0%} as wide and {sides[1]:.0%} as tall as the person, with "
    "{inside:.0%} of it on them. The IoU is {iou:.3f}.",
    mistakes=[
        Mistake(
            "Part of your box is off the person. The claim is about a box that is wholly inside.",
            {"[2, 4, 8, 16]": "[6, 4, 12, 16]"},
            when=lambda facts: facts["inside"] < 1 - 1e-9,
        ),
        Mistake(
            "One side is under 60 % of the person's, so the claim does not cover this box.",
            {"[2, 4, 8, 16]": "[2, 4, 5, 16]"},
            when=lambda facts: min(facts["sides"]) < 0.6 - 1e-9,
        ),
        Mistake(
            "This box agrees with the claim. How much area can it give up within the conditions?",
            {"[2, 4, 8, 16]": "[2, 0, 8, 20]"},
            when=lambda facts: facts["iou"] >= 0.5,
        ),
    ],
    picture=lambda person, box: boxes_picture({"person": person}, {"box": box}),
)

EXERCISES = [CENTRE, INSIDE]
