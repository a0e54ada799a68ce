"""Chapter 12: rotated and 3D boxes. Checking needs no Shapely, so that it runs in a browser."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ...drawing.shapes import line, polygon, rectangle, text
from ...metrics.boxes import box_iou
from ...metrics.rotated import footprints, upright_bounds
from .. import parts
from ..base import Mistake
from ..draw import Draw
from ..functions import Bug, Function
from ..pictures import WIDTH, card
from ..questions import Construction, Prediction
from ..variants import Generator


def _from_above(*boxes: ArrayLike) -> str:
    """A truth box, and perhaps a detection, each with a line from its centre to its front."""
    corners = footprints(np.array(boxes))
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    scale = 160 / (high - low).max()
    placed = (corners - (low + high) / 2) * [scale, -scale] + [WIDTH / 2, 100]
    shapes = [text((8, 14), "y ↑", "muted"), text((WIDTH - 8, 186), "x →", "muted", anchor="end")]
    for outline, ink, width in zip(placed, ["truth", "detection"], [1.2, 2.2]):
        shapes.append(polygon(outline, stroke=ink, width=width))
        shapes.append(line([outline.mean(axis=0), outline[[0, 3]].mean(axis=0)], stroke=ink))
    return card(shapes, (WIDTH, 200), "Rotated boxes from above, each with a line to its front")


def _from_the_side(a: np.ndarray, b: np.ndarray) -> str:
    """Two cuboids given as [z, height], each with its centre marked."""
    spans = np.array([z + np.array([0.5, 0, -0.5]) * height for z, height in (a, b)])
    placed = 20 + 140 * (spans.max() - spans) / np.ptp(spans)
    shapes = [text((8, 14), "z ↑", "muted")]
    for left, name, (z, _), (roof, middle, floor) in zip([45, 165], "ab", (a, b), placed):
        shapes.append(rectangle([left, roof, left + 100, floor], stroke="truth", fill="panel"))
        shapes.append(text((left + 50, middle), f"{name}: z = {z:g}", anchor="middle"))
    return card(shapes, (WIDTH, 180), "Cuboids a and b from the side")


def _crossed(length: float, width: float, yaw: float) -> list[list[float]]:
    return [[0, 0, length, width, yaw], [0, 0, length, width, yaw + math.pi / 2]]


def _crossed_ious(length: float, width: float, yaw: float) -> dict[str, float]:
    """Two equal boxes that cross at right angles share a square."""
    square = min(length, width) ** 2
    bounds = box_iou(*upright_bounds(_crossed(length, width, yaw))).item()
    return {"iou": square / (2 * length * width - square), "bounds": bounds}


def _spans(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    a, b = rng.integers([-4, 1], 9, (2, 2)) / 4
    return a, b


BY_HAND = Generator(
    name="cuboid_iou_by_hand",
    title="Crossed and lifted",
    difficulty="warm-up",
    section="Adding height",
    book={"length": 4, "width": 2, "height": 1.5, "lift": 0.5},
    numbers=lambda draw: {
        "length": draw.whole(4, 8),
        "width": draw.one(1.5, 2, 2.5, 3),
        "height": draw.one(1.5, 2, 2.5, 3, 4),
        "lift": draw.one(0.5, 0.75, 1),
    },
    prompt="""A vehicle's cuboid is {length} m long, {width} m wide and {height} m tall. A detection
        has the same sides and the same centre x and y, but it is turned by 90° and floats {lift} m
        too high. Find their bird's-eye (BEV) IoU, and the 3D IoU of the cuboids.""",
    code="""
        footprint, area, overlap = length * width, width * width, height - lift
        volume, shared = footprint * height, area * overlap
        bev = area / (2 * footprint - area)
        cuboid = shared / (2 * volume - shared)
        answer = {"bev": bev, "cuboid": cuboid}""",
    hints=[
        "From above, the two make a cross. What is the shape in its middle?",
        "The shared volume is the shared area times the shared height. Each volume is {volume}.",
    ],
    working=[
        "From above they share a square: {width} × {width} = {area} m².",
        "BEV IoU = {area} / (2 × {footprint} − {area}) {bev:=}.",
        "They share {overlap} m of height, and so {shared} m³.",
        "3D IoU = {shared} / (2 × {volume} − {shared}) {cuboid:=}.",
    ],
    mistakes={
        "You use the whole height. How much of it do they share?": {"height - lift": "height"},
        "You use the height that they do not share.": {"height - lift": "lift"},
        "You multiply the areas' IoU by the heights' IoU. Intersections multiply in that way, but "
        "unions do not: work in volumes.": {
            "shared / (2 * volume - shared)": "bev * overlap / (2 * height - overlap)"
        },
        "Your unions count the shared part twice.": {" - area)": ")", " - shared)": ")"},
        "You scale the bird's-eye IoU by the share of the height. The union changes too: work in "
        "volumes.": {"shared / (2 * volume - shared)": "bev * overlap / height"},
        "You divide by one box, not by the union of the two.": {
            "(2 * footprint - area)": "footprint",
            "(2 * volume - shared)": "volume",
        },
    },
    picture=lambda v: _from_above(*_crossed(v.length, v.width, 0)),
)


def _claim(draw: Draw) -> dict[str, float]:
    half, gap, f1 = 50 * draw.whole(2, 10), 10 * draw.one(-2, -1, 1, 2), draw.whole(25, 42)
    claim = f1 + draw.whole(1, 3)
    return {"objects": half - gap, "boxes": half + gap, "f1": f1 / 50, "claim": claim / 50}


AUDIT = Generator(
    name="stricter_iou_audit",
    title="Audit a claim",
    difficulty="warm-up",
    section="Proposal A: a stricter IoU",
    book={"objects": 190, "boxes": 210, "f1": 0.82, "claim": 0.86},
    numbers=_claim,
    suitable=lambda v: v.needed < min(v.objects, v.boxes),
    prompt="""A test set has {objects} objects and no ignored regions. A detector draws {boxes}
        boxes, and at IoU 0.5 its F1 is {f1}. A report says that the same boxes reach an F1 of
        {claim} at IoU 0.7.

        How many true positives are there at 0.5? How many would the report need at 0.7? What is
        the highest F1 that is possible at 0.7?""",
    code="""
        total = boxes + objects
        tp, needed = [round(value * total / 2) for value in (f1, claim)]
        answer = {"tp": tp, "tp_needed": needed, "highest_f1": f1}""",
    hints=["Every pair that passes 0.7 passes 0.5 too. Can the stricter test find more hits?"],
    working=[
        "F1 = 2 TP / (boxes + objects), and that denominator is {total} at either threshold.",
        "TP = {f1} × {total} / 2 = {tp}. The report needs {claim} × {total} / 2 = {needed}.",
        "A stricter test cannot add a hit. At best every hit survives, and F1 stays at {f1}.",
    ],
    remark="If the report's number is real, then the detections or the test set changed too.",
    mistakes={
        "Each true positive counts twice in the numerator of F1.": {"total / 2": "total"},
        "You treat F1 as recall. What is its denominator?": {"total / 2": "objects"},
        "You treat F1 as precision. What is its denominator?": {"total / 2": "boxes"},
        "That needs more hits at 0.7 than at 0.5. Where would they come from?": {
            ": f1}": ": claim}"
        },
        "That is the limit if every object or every box had a match. How many had one at 0.5?": {
            ": f1}": ": 2 * min(objects, boxes) / total}"
        },
    },
)

SIGN = Prediction(
    name="clockwise_yaw",
    title="The angle with the wrong sign",
    difficulty="medium",
    prompt="""
        A perfect detector writes its yaw clockwise, and you read it as anticlockwise. Its centres
        and sides are read correctly. The test set has 4 m by 2 m cars driving along the road (yaw
        0° or 180°), crossing it (90°) and parked at an angle (45°). Which fail at IoU 0.5?
    """,
    options={
        "All of them.": "Draw a car at 0°, and another at −0°.",
        "The crossing cars, which now face the wrong way.": "They do face the wrong way. But draw "
        "the rectangles for 90° and −90°: can IoU tell them apart?",
        "The crossing cars and the parked ones.": "Draw the rectangles for 90° and −90°. IoU sees "
        "only the ground that a box covers.",
        "Only the parked cars.": None,
        "None of them.": "How far apart are 45° and −45°?",
    },
    hints=[
        "Each box is off by twice its yaw.",
        "A half turn leaves a rectangle where it was. What does a quarter turn do?",
    ],
    code="""
        yaws = np.array([0, 180, 90, 45])
        errors = (yaws - (-yaws)) % 180  # half a turn leaves a rectangle as it was
        assert errors.tolist() == [0, 0, 0, 90]
        answer = "d"
    """,
    explanation=r"""
        The errors are 0°, 360°, 180° and 90°, and only the last moves the rectangle: its IoU is
        $\frac{1}{3}$. Most cars drive along or across the road, so this bug leaves a believable
        mAP. Draw your boxes before you score them.
    """,
)

CORNERS = Function(
    name="rotated_corners",
    title="From a row to four corners",
    difficulty="medium",
    prompt="""
        Write `corners(box)` for a bird's-eye row `[x, y, length, width, yaw]`. Return its four
        corners, each as `[x, y]`, in the order front left, rear left, rear right, front right.
        At yaw 0 the front points along x, and the left along y. The yaw is in radians.
    """,
    hints=[
        "At the origin and at yaw 0, the front left corner is `(length / 2, width / 2)`.",
        r"Turning $(u, v)$ anticlockwise by $\theta$ gives "
        r"$(u\cos\theta - v\sin\theta,\ u\sin\theta + v\cos\theta)$. Turn first, then move.",
    ],
    code="""
        def corners(box):
            x, y, length, width, yaw = box
            cos, sin = np.cos(yaw), np.sin(yaw)
            u = np.array([1, -1, -1, 1]) * length / 2
            v = np.array([1, 1, -1, -1]) * width / 2
            return np.column_stack([x + u * cos - v * sin, y + u * sin + v * cos])
    """,
    explanation="""
        `u` and `v` place the corners in the box's own frame: along it and across it. Turning
        them by the yaw and adding the centre undoes the steps of the chapter's `inside`.
    """,
    cases=[([0, 0, 4, 2, 0],), ([10, 5, 4, 2, 0],), ([0, 0, 4, 2, 0.5],), ([10, 5, 4, 2, -2],)],
    random=lambda rng: (rng.uniform([-9, -9, 3, 1, -3], [9, 9, 6, 2.5, 3]).round(1),),
    mistakes=[
        Mistake(
            "Your box turns clockwise. Which way is a positive yaw?", {"sin(yaw)": "sin(-yaw)"}
        ),
        Mistake("You read the yaw as degrees. It is in radians.", {"(yaw)": "(np.radians(yaw))"}),
        Mistake("Your box is twice the size. How far is a corner from the centre?", {" / 2": ""}),
        Mistake(
            "Your length runs across the heading. At yaw 0 it should lie along x.",
            {"length, width, yaw": "width, length, yaw"},
        ),
        Mistake(
            "You move the box and then turn it, so it swings round the origin. Turn it first.",
            {
                "u = ": "u = x + ",
                "v = ": "v = y + ",
                "x + u * cos": "u * cos",
                "y + u * sin": "u * sin",
            },
        ),
        Mistake(
            "The corners are right, but you go round from the front right, not the left.",
            {"[1, 1, -1, -1]": "[-1, -1, 1, 1]"},
        ),
        Mistake(
            "Your box is skewed, not turned. One of the two sine terms needs a minus sign.",
            {"- v * sin": "+ v * sin"},
        ),
    ],
    picture=_from_above,
)

HEIGHTS = Bug(
    name="shared_height",
    title="A child in an adult's box",
    difficulty="medium",
    prompt="""
        3D IoU needs the height that two cuboids share. Here `a` and `b` are each `[z, height]`,
        where z is the height of the centre. The function passed its tests, which used cuboids of
        equal height. It fails when a child gets an adult's box. Fix it.
    """,
    hints=[
        "A child of `[0.5, 1]` and an adult of `[1, 2]` stand on the road. What should they share?",
        "Work out each cuboid's floor and roof first.",
    ],
    code="""
        def shared_height(a, b):
            floors = [z - height / 2 for z, height in (a, b)]
            roofs = [z + height / 2 for z, height in (a, b)]
            return max(0, min(roofs) - max(floors))
    """,
    explanation="""
        The function took z for the floor, which lifts each cuboid by half its height. Equal
        cuboids are lifted equally, so the tests could not see it.
        Data sets differ on this very point.
    """,
    cases=[([0.5, 1], [1, 2]), ([1, 2], [1.5, 2]), ([1, 1], [4, 1]), ([1, 1], [2, 1])],
    random=_spans,
    mistakes=[
        Mistake(
            "Your cuboids stand on z. It is their centre, so where is the floor?",
            {"z - height / 2": "z", "z + height / 2": "z + height"},
        ),
        Mistake(
            "The floor is right. How far is the roof above the centre?",
            {"+ height / 2": "+ height"},
        ),
        Mistake(
            "The roof is right. How far is the floor below the centre?", {"z - height / 2": "z"}
        ),
        Mistake(
            "One cuboid is above the other, and you return the gap as a negative height.",
            {"max(0, ": "("},
        ),
    ],
    picture=_from_the_side,
)

BOUNDS = Construction(
    name="bounds_agree_boxes_do_not",
    title="Fool the upright bounds",
    difficulty="hard",
    prompt="""
        A colleague judges rotated boxes by the IoU of their upright bounds. Choose a vehicle's
        length, width and yaw (in radians). The detector will draw the same box turned by 90°.
        Make the bounds' IoU at least 0.95, while the true IoU is under 0.1.
    """,
    parts={
        "length": parts.numbers((), "a number from 0.1 to 100", lambda x: (x >= 0.1) & (x <= 100)),
        "width": parts.numbers((), "a number from 0.1 to 100", lambda x: (x >= 0.1) & (x <= 100)),
        "yaw": parts.numbers((), "an angle in radians, from -7 to 7", lambda x: abs(x) <= 7),
    },
    hints=[
        "A quarter turn swaps the width and height of the bounds. When does that change nothing?",
        r"The two boxes share a square, so their IoU is $\frac{w^2}{2lw - w^2}$.",
    ],
    code="""
        answer = {"length": 18, "width": 2.5, "yaw": np.pi / 4}
    """,
    explanation=r"""
        At 45° the bounds are square, so they are the same for both boxes. The true IoU is
        $\frac{w}{2l - w}$, which is under 0.1 once the vehicle is more than 5.5 times as long as
        it is wide. An articulated bus will do.
    """,
    measure=_crossed_ious,
    report="The bounds have IoU {bounds:.3f}, and the boxes themselves {iou:.3f}.",
    mistakes=[
        Mistake(
            "The bounds can tell these two apart. At what yaw are a long box's bounds square?",
            {"np.pi / 4": "0"},
            when=lambda facts: facts["bounds"] < 0.95,
        ),
        Mistake(
            "The bounds are fooled, but the boxes still share too much. What shape shares less?",
            {"18": "4.4"},
            when=lambda facts: facts["iou"] >= 0.1,
        ),
    ],
    picture=lambda **vehicle: _from_above(*_crossed(**vehicle)),
)

EXERCISES = [BY_HAND, AUDIT, SIGN, CORNERS, HEIGHTS, BOUNDS]
