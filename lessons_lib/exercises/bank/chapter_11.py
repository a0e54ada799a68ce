"""Chapter 11: anchors, non-maximum suppression and GIoU."""

from typing import Any

import numpy as np

from ...detector.suppression import nms
from .. import parts
from ..base import Mistake
from ..draw import Draw
from ..functions import Bug, Function
from ..pictures import boxes_picture, pair_picture
from ..questions import Construction
from ..variants import Generator
from .chapter_02 import random_boxes


def _numbered(boxes: np.ndarray, *_: object) -> str:
    return boxes_picture({}, {f"#{row}": box for row, box in enumerate(boxes)})


def _anchor_ious(rng: np.random.Generator) -> tuple[np.ndarray, float]:
    """Distinct IoUs, in which no two objects have the same best anchor."""
    while True:
        shape = rng.integers(3, 7), rng.integers(1, 4)
        ious = rng.choice(np.arange(1, 80), shape, replace=False) / 100
        if len(set(ious.argmax(axis=0))) == shape[1]:
            return ious, float(rng.choice([0.4, 0.5, 0.7]))


def _raw_output(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, float]:
    count = rng.integers(3, 8)
    scores = rng.choice(np.arange(5, 100), count, replace=False) / 100
    return random_boxes(rng, count) + [0, 0, 4, 4], scores, float(rng.choice([0.25, 0.5]))


def _grid(draw: Draw) -> dict[str, Any]:
    stride, small = draw.one(16, 32, 64), 10 * draw.whole(3, 8)
    return {
        "width": stride * draw.whole(10, 20),
        "height": stride * draw.whole(6, 10),
        "stride": stride,
        "scales": [small * 2**k for k in range(draw.whole(2, 3))],
        "person": [draw.whole(8, small // 2 - 1), 10 * draw.whole(2, small // 10 + 2)],
    }


GRID = Generator(
    name="anchors_by_hand",
    title="A grid on paper",
    difficulty="warm-up",
    section="The grid",
    book={"width": 320, "height": 160, "stride": 32, "scales": [60, 120], "person": [10, 36]},
    numbers=_grid,
    prompt="""An image is {width} pixels wide and {height} tall. A detector uses a stride of
        {stride}, the scales {scales:and}, and the aspect ratios 1/4, 1 and 4. How many anchors has
        it? How wide is its narrowest anchor? A far pedestrian is {person[0]} wide and {person[1]}
        tall: what is the best IoU that they can have with any anchor, wherever they stand?""",
    code="""
        columns, rows, kinds = width // stride, height // stride, len(scales) * 3
        anchors = columns * rows * kinds
        narrowest = scales[0] * 0.25**0.5
        area, anchor = person[0] * person[1], scales[0] ** 2
        answer = {"anchors": anchors, "narrowest": narrowest, "best_iou": area / anchor}""",
    hints=[
        "Every cell has one anchor for each pair of a scale and a ratio.",
        "An anchor of scale s and ratio r is s × √r wide and s / √r tall, so its area is s².",
        "At best the pedestrian lies wholly inside one of the smallest anchors.",
    ],
    working=[
        "There are {columns} × {rows} cells with {kinds} anchors each: {anchors}.",
        "The narrowest is {scales[0]} × √(1/4) = {narrowest} wide.",
        "For a box inside another, IoU is the ratio of the areas: {area} / {anchor} "
        "{answer[best_iou]:=}. No aspect ratio can raise that; only a smaller scale can.",
    ],
    mistakes={
        "You add the scales to the ratios, but each scale comes in each ratio.": {") * 3": ") + 3"},
        "You count the cells. How many anchors does each cell have?": {" * kinds": ""},
        "You multiply the scale by the whole ratio. Width over height would then be 1/16.": {
            "0.25**0.5": "0.25"
        },
        "That is the IoU with a larger scale. Which scale wastes less area?": {
            "[0] ** 2": "[1] ** 2"
        },
        "Your union counts the pedestrian twice. They lie inside the anchor.": {
            "/ anchor": "/ (area + anchor)"
        },
    },
)

GIOU = Generator(
    name="giou_by_hand",
    title="Two boxes that do not meet",
    difficulty="warm-up",
    section="GIoU, in brief",
    book={"a": [0, 0, 4, 2], "b": [6, 1, 8, 5]},
    numbers=lambda draw: {"a": draw.box(3, 5), "b": draw.box(9, 5)},
    suitable=lambda v: v.b[0] > v.a[2] or v.b[1] > v.a[3],
    prompt="""An object is at a = `{a}`, and a box in training at b = `{b}`, both in corners. Find
        the area of their hull, and their GIoU.""",
    code="""
        w, h = [max(a[i + 2], b[i + 2]) - min(a[i], b[i]) for i in (0, 1)]
        areas = [(x2 - x1) * (y2 - y1) for x1, y1, x2, y2 in (a, b)]
        hull, union = w * h, sum(areas)
        answer = {"hull": hull, "giou": 0 - (hull - union) / hull}""",
    hints=[
        "The hull runs from the smallest left edge to the largest right edge, and so for y.",
        "Their IoU is 0. Take away the share of the hull that is outside the union.",
    ],
    working=[
        "The hull is {w} × {h} = {hull}. The boxes cover {areas:+} = {union} of it.",
        "GIoU = 0 − ({hull} − {union}) / {hull} {answer[giou]:=}.",
    ],
    mistakes={
        "The empty share is a penalty. Is it added, or taken away?": {"0 - (": "0 + ("},
        "You divide the empty area by the union. It is a share of what?": {"/ hull": "/ union"},
        "You take away the covered share of the hull, not the empty one.": {
            "(hull - union)": "union"
        },
    },
    picture=lambda v: pair_picture(v.a, v.b),
    picture_in_prompt=True,
)

ASSIGN = Bug(
    name="assign_anchors",
    title="The objects that were never taught",
    difficulty="medium",
    prompt="""
        `ious` has a row for each anchor and a column for each object. `assign` should return, for
        each anchor, the object that it is trained on, or -1 for background, by the two rules of
        this chapter. A detector trained with it never learns far pedestrians. Fix it.

        Here no two IoUs are equal, and no two objects have the same best anchor.
    """,
    hints=[
        "Try `[[0.1], [0.3]]` with a threshold of 0.5. Which anchor learns the object?",
        "`ious.argmax(axis=0)` gives each object's best anchor. That rule overrides the other.",
    ],
    code="""
        def assign(ious, threshold):
            ious = np.asarray(ious)
            assigned = np.where(ious.max(axis=1) > threshold, ious.argmax(axis=1), -1)
            assigned[ious.argmax(axis=0)] = np.arange(ious.shape[1])
            return assigned
    """,
    explanation="""
        The function had the threshold rule alone, so an object with no anchor above the threshold
        was taught as background. Each object's best anchor must go to it, even where that anchor
        overlaps another object more: the other has a best anchor of its own.
    """,
    cases=[
        ([[0.1], [0.3]], 0.5),
        ([[0.6], [0.8], [0.5]], 0.5),
        ([[0.9, 0.05], [0.6, 0.3], [0.2, 0.1]], 0.5),
        ([[0.9, 0.05], [0.8, 0.7], [0.1, 0.6]], 0.5),  # rule 1 holds for a covered object too
    ],
    random=_anchor_ious,
    mistakes=[
        Mistake(
            "An object here has no anchor assigned to it. Which one should it keep, however poor?",
            {"    assigned[ious.argmax(axis=0)] = np.arange(ious.shape[1])\n": ""},
        ),
        Mistake(
            "Each object has its best anchor now, but other anchors above the threshold have gone.",
            {"> threshold": "> 1"},
        ),
        Mistake(
            "An anchor exactly at the threshold is not above it.", {"> threshold": ">= threshold"}
        ),
        Mistake(
            "An object's best anchor went to a neighbour that overlaps it more. Which rule wins?",
            {
                "assigned[ious.argmax(axis=0)] = np.arange(ious.shape[1])": "best = ious.argmax(0)"
                "; free = assigned[best] < 0; assigned[best[free]] = np.flatnonzero(free)"
            },
        ),
        Mistake(
            "You rescue only the objects that have no anchor. Rule 1 is for every object.",
            {
                "assigned[ious.argmax(axis=0)] = np.arange(ious.shape[1])": "for j, best in "
                "enumerate(ious.argmax(0)): assigned[best] = assigned[best] if j in assigned else j"
            },
        ),
        Mistake(
            "No anchor is background now. Rule 2 needs its threshold: what is missing is rule 1.",
            {
                "> threshold": ">= 0",
                "    assigned[ious.argmax(axis=0)] = np.arange(ious.shape[1])\n": "",
            },
        ),
    ],
)

NMS = Function(
    name="nms",
    title="Write NMS",
    difficulty="medium",
    prompt="""
        Write `nms(boxes, scores, threshold)` for corner boxes of one class. Return the row numbers
        of the boxes that are kept, highest score first. A kept box removes each lower-scored box
        whose IoU with it is above `threshold`. No two scores are equal.
    """,
    hints=[
        "Go through the rows in the order `np.argsort(scores)[::-1]`, listing those you keep.",
        "A box is kept unless one of the boxes kept so far overlaps it too much.",
    ],
    code="""
        def nms(boxes, scores, threshold):
            ious = ll.box_iou(boxes, boxes)
            order, kept = np.argsort(scores)[::-1].tolist(), []
            for row in order:
                if all(ious[row, other] <= threshold for other in kept):
                    kept.append(row)
            return kept
    """,
    explanation="""
        "Keep the best and remove its neighbours" is the same as "keep a box unless a kept one is
        too close". Only kept boxes count: a box that has been removed removes nothing.
    """,
    cases=[
        ([[0, 0, 10, 10], [2, 0, 12, 10]], [0.6, 0.9], 0.5),
        ([[0, 0, 10, 10], [20, 0, 30, 10]], [0.6, 0.9], 0.5),
        ([[0, 0, 10, 10], [0, 0, 20, 10]], [0.9, 0.6], 0.5),  # exactly at the threshold
        ([[0, 0, 10, 10], [3, 1, 13, 10], [6, 0, 16, 10]], [0.9, 0.8, 0.7], 0.4),  # a chain
        ([[0, 0, 10, 10], [20, 0, 30, 10], [1, 1, 11, 11]], [0.9, 0.8, 0.7], 0.5),
    ],
    random=_raw_output,
    allowed=["box_iou"],
    mistakes=[
        Mistake(
            "You take the boxes in the order given. Which should have the first chance to stay?",
            {"np.argsort(scores)[::-1].tolist()": "range(len(scores))"},
        ),
        Mistake("You start from the lowest score: `argsort` sorts upwards.", {"[::-1]": ""}),
        Mistake(
            "A box that was removed has removed another. Which boxes have that right?",
            {"other in kept": "other in order[: order.index(row)]"},
        ),
        Mistake(
            "You compare each box with the last one kept. What of those kept before it?",
            {"other in kept": "other in kept[-1:]"},
        ),
        Mistake(
            "An IoU exactly at the threshold is not above it, so both boxes stay.", {"<=": "<"}
        ),
        Mistake(
            "These are the right boxes in the wrong order. The highest score comes first.",
            {"return kept": "return sorted(kept)"},
        ),
        Mistake(
            "You return places in the ranking. The caller needs rows of `boxes` as it was given.",
            {"return kept": "return [*map(order.index, kept)]"},
        ),
        Mistake(
            "You return the boxes themselves. Return their row numbers.",
            {"return kept": "return [boxes[row] for row in kept]"},
        ),
    ],
    picture=_numbered,
)

FEWER = Construction(
    name="looser_nms_keeps_fewer",
    title="A higher threshold, and fewer boxes",
    difficulty="hard",
    prompt="""
        "A higher NMS threshold removes less, so it can never leave fewer boxes." That is nearly
        always so. Give four corner boxes, in order of falling score, of which NMS keeps fewer at a
        threshold of 0.5 than at 0.3.
    """,
    parts={"boxes": parts.boxes(4)},
    hints=[
        "A box that is removed removes nothing. What if the higher threshold spares it?",
        "Let box 0 remove box 1 at 0.3, but not at 0.5. Let box 1 remove both of the others.",
        "Make box 1 a square, and boxes 2 and 3 its left and right 60 %. Box 0 can be a strip.",
    ],
    code="""
        answer = {"boxes": [[0, 0, 20, 7], [0, 0, 20, 20], [0, 0, 12, 20], [8, 0, 20, 20]]}
    """,
    explanation="""
        Box 0 has IoU 0.35 with box 1. At 0.3 it removes box 1, and boxes 2 and 3 survive: three are
        kept. At 0.5 box 1 is spared, and removes both, with IoU 0.6: two are kept. Each greedy
        choice changes the later ones, so measure a new threshold before you rely on it.
    """,
    measure=lambda boxes: {
        "low": nms(boxes, [4, 3, 2, 1], 0.3).tolist(),
        "high": nms(boxes, [4, 3, 2, 1], 0.5).tolist(),
    },
    report="At 0.3 NMS keeps the rows {low}, and at 0.5 the rows {high}.",
    mistakes=[
        Mistake(
            "Both thresholds keep the same boxes. Some IoU has to lie between 0.3 and 0.5.",
            {"[0, 0, 20, 7]": "[0, 0, 20, 2]"},
            when=lambda facts: facts["low"] == facts["high"],
        ),
        Mistake(
            "The higher threshold spares a box. To lower the count, how many must that box remove?",
            {"[8, 0, 20, 20]": "[30, 0, 40, 20]"},
            when=lambda facts: len(facts["high"]) >= len(facts["low"]),
        ),
    ],
    picture=_numbered,
)

EXERCISES = [GRID, GIOU, ASSIGN, NMS, FEWER]
