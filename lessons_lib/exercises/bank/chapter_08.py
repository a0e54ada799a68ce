"""Chapter 8: getting a real detector's output into shape."""

from typing import Any

import numpy as np

from ...metrics.boxes import box_iou, convert_boxes
from .. import parts
from ..base import Mistake
from ..draw import Draw
from ..functions import Bug, Function
from ..pictures import boxes_picture
from ..questions import Construction, Prediction
from ..variants import Generator
from .chapter_02 import random_boxes


def _yolo_row(draw: Draw) -> dict[str, Any]:
    size = draw.one((640, 480), (800, 600), (1280, 720), (1000, 400), (400, 600), (1200, 800))
    row = [n / 20 for n in draw.wholes(5, 15, 2)] + [n / 10 for n in draw.wholes(1, 4, 2)]
    return {"width": size[0], "height": size[1], "row": row}


YOLO_ROW = Generator(
    name="yolo_to_coco",
    title="From YOLO to COCO",
    difficulty="warm-up",
    section="What is in the files",
    book={"width": 640, "height": 480, "row": [0.25, 0.5, 0.1, 0.25]},
    numbers=_yolo_row,
    prompt="""An image is {width} pixels wide and {height} tall. Its YOLO label file holds the row
        `2 {row[0]} {row[1]} {row[2]} {row[3]}`: a class, then the box's centre and size as
        fractions of the image. Write the same box as COCO does: its top left corner and its size,
        in pixels.""",
    code="""
        cx, cy, w, h = [round(share * side) for share, side in zip(row, [width, height] * 2)]
        answer = {"x": cx - w // 2, "y": cy - h // 2, "w": w, "h": h}""",
    hints=[
        "Whatever runs across is a fraction of {width}, and whatever runs down is a fraction of "
        "{height}.",
        "The corner is half a width and half a height before the centre.",
    ],
    working=[
        "In pixels, the box is {w} by {h}, about the centre ({cx}, {cy}).",
        "x = {cx} − {w} / 2 = {answer[x]}, and y = {cy} − {h} / 2 = {answer[y]}.",
    ],
    remark="A YOLO file alone cannot give these numbers: you need each image's size too.",
    mistakes={
        "Your x and y are the centre of the box. Which point does COCO give?": {
            " - w // 2": "",
            " - h // 2": "",
        },
        "You scale everything by the width. What are y and h fractions of?": {
            "[width, height]": "[width, width]"
        },
        "You have swapped the image's width and height. Which way do x and w run?": {
            "[width, height]": "[height, width]"
        },
        "You go back by a whole side. How far is the centre from an edge?": {" // 2": ""},
        "Your w and h are the bottom right corner. COCO gives the size.": {
            '"w": w, "h": h': '"w": cx + w // 2, "h": cy + h // 2'
        },
        "Your y is the bottom edge. In a picture, which way does y run?": {"cy - h": "cy + h"},
    },
    places=None,
)

CARROTS = Prediction(
    name="a_hundred_carrots",
    title="A hundred carrots",
    difficulty="warm-up",
    prompt="""
        The truth of a street data set holds pedestrians, cyclists and cars. After an update, the
        detector draws all its old boxes, and also a hundred boxes of class *carrot*, each with
        score 0.99. What happens to mAP, and to the precision pooled over all classes?
    """,
    options={
        "Both fall.": "Precision does fall. But mAP is a mean of APs: what is the recall of a "
        "class with no objects, and can it have an AP?",
        "mAP stays the same, and precision falls.": None,
        "mAP falls by a quarter, since a fourth class has AP 0.": "A class with objects and no "
        "hits has AP 0. This one has no objects, so its recall is 0 / 0.",
        "Neither changes.": "mAP does not change. But pooled precision is hits over all "
        "detections, and there are now a hundred more of those.",
    },
    hints=[
        "Each class has its own ranking, so a carrot never ranks above a car.",
        "Which classes does the mean of mAP go over?",
    ],
    code="""
        truth = ll.Truth([[0, 0, 9, 9]], "car", 1)
        old = ll.Detections([[0, 0, 9, 9]], [0.8], "car", 1)
        scores, labels = [0.8] + [0.99] * 100, ["car"] + ["carrot"] * 100
        new = ll.Detections([[0, 0, 9, 9]] * 101, scores, labels, 1)
        assert ll.evaluate(truth, new).summary["mAP"] == ll.evaluate(truth, old).summary["mAP"]
        assert ll.match(truth, new).precision < ll.match(truth, old).precision
        answer = "b"
    """,
    explanation="""
        A class without truth has no recall and so no AP, and it stays out of the mean. Its false
        positives are free under mAP, though a user would see every one. The evaluation's notice
        names such classes, and the pooled precision counts them.
    """,
)


def _random_letterbox(rng: np.random.Generator) -> tuple:
    padding = rng.permutation([0, 10 * int(rng.integers(1, 9))]).tolist()
    box = 10 * random_boxes(rng, 1)[0] + padding * 2
    return box, float(rng.choice([0.25, 0.5, 2])), *padding


LETTERBOX = Bug(
    name="undo_letterbox",
    title="Back to the original image",
    difficulty="medium",
    prompt="""
        Many detectors take a square input. The image is first resized by `scale`, and then `pad_x`
        pixels of grey are added on its left and `pad_y` on top. This function should move a corner
        box from that square back onto the original image. Its boxes have the right size, but on
        wide images they all sit too low. Fix it.
    """,
    hints=[
        "Going in, a coordinate becomes `y * scale + pad_y`. Solve that for `y`.",
        "To undo two steps, undo the last one first.",
    ],
    code="""
        def undo_letterbox(box, scale, pad_x, pad_y):
            padding = np.array([pad_x, pad_y, pad_x, pad_y])
            return (np.array(box) - padding) / scale
    """,
    explanation="""
        The padding was added after the resizing, so it is measured in the square's pixels, and must
        come off first. A mistake like this need not send mAP to 0. Large boxes still overlap their
        objects, and the model merely looks bad at small ones. Draw the boxes to catch it.
    """,
    cases=[([100, 180, 200, 280], 0.5, 0, 140), ([100, 20, 200, 60], 0.5, 80, 0)],
    random=_random_letterbox,
    mistakes=[
        Mistake(
            "You take the padding off after scaling back. In whose pixels was it measured?",
            {"(np.array(box) - padding) / scale": "np.array(box) / scale - padding"},
        ),
        Mistake(
            "You multiply by `scale`, which resizes the box a second time. What undoes a product?",
            {") / scale": ") * scale"},
        ),
        Mistake(
            "You add the padding again. It moved the image right and down, so which way is back?",
            {"- padding": "+ padding"},
        ),
        Mistake(
            "Only the first corner moves. The last two numbers are a corner too, not a size.",
            {"pad_x, pad_y, pad_x, pad_y": "pad_x, pad_y, 0, 0"},
        ),
    ],
    picture=lambda box, scale, pad_x, pad_y: boxes_picture(
        {"in the original": (box - [pad_x, pad_y] * 2) / scale}, {"in the square": box}
    ),
)


def _random_classes(rng: np.random.Generator) -> tuple:
    names = rng.permutation(["bus", "car", "cat", "cup", "dog"])[:4].tolist()
    ids = np.sort(rng.permutation(12)[:4]).tolist()
    categories = dict(zip(ids, rng.permutation(names).tolist()))
    return rng.integers(0, 4, rng.integers(2, 6)).tolist(), names, categories


TRANSLATE = Function(
    name="translate_labels",
    title="Eighty classes, ninety ids",
    difficulty="medium",
    prompt="""
        Many models number COCO's 80 classes from 0 to 79. COCO's own ids run from 1 to 90, with
        gaps, so no offset fixes that. Write `translate_labels(labels, model_names, categories)`.
        `labels` is a list of the model's class numbers, `model_names` is the list of its class
        names, and `categories` is a dict from the truth's ids to their names. Return the truth's id
        for each label. Every name of the model's is in `categories`.
    """,
    hints=[
        "The numbers mean different things on the two sides. What do the sides share?",
        "Turn `categories` round, into a dict from name to id.",
    ],
    code="""
        def translate_labels(labels, model_names, categories):
            id_of = {name: number for number, name in categories.items()}
            return [id_of[model_names[label]] for label in labels]
    """,
    explanation="""
        Go from the model's number to the name, and from the name to the truth's id. Adding 1 is
        right for COCO's first eleven classes, person and car among them, so a quick look at a
        street will not show the mistake.
    """,
    arrays=False,
    cases=[
        ([0, 1], ["car", "dog"], {1: "car", 18: "dog"}),
        ([1, 1, 0], ["dog", "car"], {3: "car", 18: "dog"}),
        ([], ["car"], {3: "car"}),
    ],
    random=_random_classes,
    mistakes=[
        Mistake(
            "You add 1 to each label. That holds only until the first gap in the ids.",
            {"id_of[model_names[label]]": "label + 1"},
        ),
        Mistake(
            "You take the ids in their order, but the model may list its classes in another.",
            {"id_of[model_names[label]]": "list(categories)[label]"},
        ),
        Mistake(
            "You return names, which is half way there. What id does the truth give each name?",
            {"id_of[model_names[label]]": "model_names[label]"},
        ),
        Mistake(
            "You look a name up in `categories`, but its keys are the ids. Turn it round first.",
            {"id_of[model_names[label]]": "categories[model_names[label]]"},
        ),
    ],
)


def _misread(box: np.ndarray) -> dict:
    written = convert_boxes(box, "xyxy", "xywh")[0]
    upright = (written[2:] > written[:2]).all()
    return {"iou": box_iou([box], [written]).item() if upright else 0.0, "upright": upright}


SURVIVOR = Construction(
    name="survives_misreading",
    title="The box that got through",
    difficulty="hard",
    prompt="""
        A perfect detector writes each box as `[x, y, w, h]`, and an evaluator reads those numbers
        as corners. The mAP comes out near 0, but seldom exactly 0. Show why: give an object's
        `box`, in corners, that is still found at IoU 0.5. It must lie at least 20 pixels from the
        top and from the left of the image.
    """,
    parts={"box": parts.box},
    hints=[
        "The misread box starts in the right place, but ends at `(w, h)`, not at `(x + w, y + h)`.",
        "So it is too narrow by `x` and too short by `y`. When does that hardly matter?",
    ],
    code="""
        answer = {"box": [20, 20, 220, 220]}
    """,
    explanation=r"""
        The misread box lies inside the true one, so the IoU is $(1 - x/w)(1 - y/h)$, here 0.81.
        Large objects near the top left corner survive. So a small mAP does not prove that the
        format is right and the model is bad.
    """,
    measure=_misread,
    report="The misread box has IoU {iou:.3f} with the object.",
    mistakes=[
        Mistake(
            "The box must start at least 20 pixels from the top and from the left.",
            'answer = {"box": [0, 0, 100, 100]}',
            when=lambda facts: facts["box"][:2].min() < 20,
        ),
        Mistake(
            "Its width or height is no more than its x or y, so the misread box ends before it "
            "starts. That is the fate of most boxes.",
            'answer = {"box": [200, 100, 250, 220]}',
            when=lambda facts: not facts["upright"],
        ),
        Mistake(
            "The misread box is too small. It loses x from its width and y from its height: how "
            "can that be a small share?",
            'answer = {"box": [20, 20, 70, 70]}',
            when=lambda facts: facts["iou"] < 0.5,
        ),
    ],
    picture=lambda box: boxes_picture(
        {"object": box},
        {"misread": convert_boxes(box, "xyxy", "xywh")[0]} if _misread(box)["upright"] else {},
    ),
)

EXERCISES = [YOLO_ROW, CARROTS, LETTERBOX, TRANSLATE, SURVIVOR]
