"""Chapter 14: mIoU, NDS, the miss rate, mean Dice and calibration."""

import numpy as np

from .. import parts
from ..base import Mistake
from ..draw import Draw
from ..functions import Bug, Function
from ..questions import Construction, Prediction
from ..variants import Generator


def _pixels(draw: Draw) -> dict[str, list[list[int]]]:
    pixels = [[0 if i == k else draw.whole(0, 4) for k in range(3)] for i in range(3)]
    for i, union in enumerate([draw.one(80, 100), draw.one(25, 40, 50), draw.one(18, 20)]):
        pixels[i][i] = union - sum(pixels[i]) - sum(row[i] for row in pixels)
    return {"pixels": pixels}


MIOU = Generator(
    name="miou_by_hand",
    title="A matrix of pixels",
    difficulty="warm-up",
    section="Drop the matching: mIoU",
    book={"pixels": [[90, 2, 3], [4, 12, 2], [1, 0, 2]]},
    numbers=_pixels,
    prompt="""This confusion matrix counts pixels, pooled over a test set. Rows are the truth.

        | Truth ↓ Called → | road | car | pedestrian |
        | **road** | {pixels[0]:|} |
        | **car** | {pixels[1]:|} |
        | **pedestrian** | {pixels[2]:|} |

        Give the IoU of the class `pedestrian`, and the mIoU.""",
    code="""
        shared, true, called = np.diagonal(pixels), np.sum(pixels, 1), np.sum(pixels, 0)
        unions = true + called - shared
        ious = shared / unions
        answer = {"pedestrian": ious[2].item(), "miou": ious.mean().item()}""",
    hints=["A class's union is every pixel in its row or its column. Count the shared cell once."],
    working=[
        "The intersections are on the diagonal: {shared:and}.",
        "Each union is the row plus the column, minus that cell: {unions:and}.",
        "The pedestrian's IoU = {shared[2]} / {unions[2]} {answer[pedestrian]:=}.",
        "mIoU = ({ious:+}) / 3 {answer[miou]:=}.",
    ],
    remark="""Nine pixels in ten are right, but the three pixels of pedestrian weigh as much as all
        the road.""",
    mistakes={
        "You divide by the row alone, which gives recall. The union also holds the pixels that "
        "were wrongly given this class.": {"true + called - shared": "true"},
        "You divide by the column alone, which gives precision. The union also holds the pixels "
        "that were missed.": {"true + called - shared": "called"},
        "The cell on the diagonal is in both the row and the column. You count it twice.": {
            "called - shared": "called"
        },
        "You pool the classes before you divide. In mIoU each class has an equal vote.": {
            "ious.mean()": "(shared.sum() / unions.sum())"
        },
        "Your mIoU is the share of all pixels that are right. Start from each class's IoU.": {
            "ious.mean()": "(shared.sum() / true.sum())"
        },
    },
)

NDS = Prediction(
    name="raise_the_nds",
    title="One month's work",
    difficulty="warm-up",
    prompt="""
        A detector has nuScenes mAP 0.40. Its five errors are mATE 0.6, mASE 0.3, mAOE 0.5,
        mAVE 1.8 and mAAE 0.2. You have time to improve one number, and the others will stay as
        they are. Which change raises NDS the most?
    """,
    options={
        "mAP rises from 0.40 to 0.44.": "mAP counts five times, so this adds 5 × 0.04 / 10 = "
        "0.02. Can another change add more?",
        "mAVE falls from 1.8 to 1.1.": "That is the largest step. But what does an error of 1 or "
        "more earn?",
        "mAOE falls from 0.5 to 0.2.": None,
        "mAAE falls from 0.2 to 0.": "A perfect attribute adds 0.2 / 10 = 0.02. What counts is "
        "the size of the step.",
    },
    hints=[
        "Work out only the term that changes. The rest of the sum stays the same.",
        r"An error earns $\max(0, 1 - \text{error})$, and mAP earns five times itself.",
    ],
    code="""
        after = {
            "a": ll.nds(0.44, [0.6, 0.3, 0.5, 1.8, 0.2]),
            "b": ll.nds(0.40, [0.6, 0.3, 0.5, 1.1, 0.2]),
            "c": ll.nds(0.40, [0.6, 0.3, 0.2, 1.8, 0.2]),
            "d": ll.nds(0.40, [0.6, 0.3, 0.5, 1.8, 0.0]),
        }
        answer = max(after, key=after.get)
    """,
    explanation="""
        The four changes add 0.02, 0, 0.03 and 0.02. A car would gain much from better velocities,
        yet NDS cannot see that step. Read the columns as well as the summary.
    """,
)


def _random_ranking(rng: np.random.Generator) -> tuple:
    hits = rng.random(rng.integers(2, 10)) < 0.6
    n_truth, n_images = int(hits.sum() + rng.integers(1, 4)), int(rng.choice([2, 4, 8]))
    return hits.tolist(), n_truth, n_images, float(rng.choice([0.125, 0.25, 0.5, 1]))


MISS_RATE = Bug(
    name="miss_rate_at",
    title="A miss rate that stops early",
    difficulty="medium",
    prompt="""
        `hits` is a ranking of detections from `n_images` images, which hold `n_truth` pedestrians.
        This function should give the lowest miss rate that a score threshold can get with an FPPI
        of at most `limit`. Its results are often too high. Fix it.
    """,
    hints=[
        "Try `[True, False, True]` on 4 images, with a limit of 0.25. Where must it stop?",
        "When the FPPI has just reached the limit, what do the next hits cost?",
    ],
    code="""
        def miss_rate_at(hits, n_truth, n_images, limit):
            tp = fp = 0
            for hit in hits:
                if hit:
                    tp += 1
                else:
                    fp += 1
                if fp / n_images > limit:
                    break
            return 1 - tp / n_truth
    """,
    explanation="""
        A hit does not change the FPPI. So the hits that follow the last allowed false positive
        are free, and we stop only when the limit is passed.
    """,
    cases=[
        ([True, False, True], 4, 4, 0.25),
        ([False, True], 2, 2, 0.25),
        ([True, False, True, False, True, False, True], 8, 4, 0.5),
    ],
    random=_random_ranking,
    mistakes=[
        Mistake(
            "You stop as soon as the FPPI equals the limit. The hits that come next cost nothing.",
            {"> limit": ">= limit"},
        ),
        Mistake(
            "You never stop, so the false positives can pass the limit.",
            {"fp / n_images > limit": "False"},
        ),
        Mistake(
            "You divide the false positives by the pedestrians. FPPI is per image.",
            {"fp / n_images": "fp / n_truth"},
        ),
        Mistake(
            "That is the share of pedestrians who are found. The miss rate is the rest.",
            {"1 - tp / n_truth": "tp / n_truth"},
        ),
    ],
)

_IOUS = parts.numbers((2,), "two numbers from 0 to 1", lambda x: (x >= 0) & (x <= 1))


def _means(a: np.ndarray, b: np.ndarray) -> dict:
    dice_a, dice_b = ((2 * ious / (1 + ious)).mean() for ious in (a, b))
    return {"iou_a": a.mean(), "iou_b": b.mean(), "dice_a": dice_a, "dice_b": dice_b}


BOTH_WIN = Construction(
    name="dice_against_iou",
    title="Both papers win",
    difficulty="medium",
    prompt="""
        Two models each draw a mask on the same two images. Give the two IoUs of model `a`, and
        the two of model `b`. Make `a` have the higher mean IoU, and `b` the higher mean Dice.
    """,
    parts={"a": _IOUS, "b": _IOUS},
    hints=[
        "For one mask, Dice is $2J/(1+J)$. Where is it furthest above $J$, and where equal to it?",
        "Let one model be steady, and the other very good on one image and very bad on the other.",
    ],
    code="""
        answer = {"a": [1, 0], "b": [0.4, 0.4]}
    """,
    explanation="""
        Model `a` has 0.5 by both means. Model `b` has a mean IoU of 0.4 and a mean Dice of 0.57.
        The two metrics always agree on one mask, but their means can name different winners.
    """,
    measure=_means,
    report="Mean IoU: a {iou_a:.3f}, b {iou_b:.3f}. Mean Dice: a {dice_a:.3f}, b {dice_b:.3f}.",
    mistakes=[
        Mistake(
            "Model a must have the higher mean IoU.",
            'answer = {"a": [0.2, 0.4], "b": [0.5, 0.5]}',
            when=lambda facts: facts["iou_a"] <= facts["iou_b"] + 1e-9,
        ),
        Mistake(
            "Model b does not lead in mean Dice. Which IoUs gain most when they become Dice?",
            'answer = {"a": [0.6, 0.6], "b": [0.2, 0.8]}',
            when=lambda facts: facts["dice_b"] <= facts["dice_a"] + 1e-9,
        ),
    ],
)


def _random_scores(rng: np.random.Generator) -> tuple:
    n = rng.integers(2, 10)
    scores = (2 * rng.integers(0, 50, n) + 1) / 100  # odd hundredths, so never on an edge
    return (rng.random(n) < 0.55).tolist(), scores.tolist(), int(rng.choice([2, 5, 10]))


ECE = Function(
    name="calibration_error",
    title="Write ECE",
    difficulty="hard",
    prompt="""
        Write `calibration_error(hits, scores, n_bins)`, which returns the ECE. Detection `i` has
        `scores[i]`, and `hits[i]` says whether it is a TP. The bins split the range 0 to 1 into
        `n_bins` equal parts, and some may be empty. There is at least one detection, and no score
        lies on the edge of a bin.
    """,
    hints=[
        "`int(score * n_bins)` is the number of a score's bin.",
        "For each bin that is not empty, find the gap between its mean score and its share of "
        "hits. Weight that gap by the bin's share of all detections.",
    ],
    code="""
        def calibration_error(hits, scores, n_bins):
            hits, scores = np.asarray(hits), np.asarray(scores)
            bins = (scores * n_bins).astype(int)
            error = 0
            for number in set(bins):
                inside = bins == number
                gap = abs(scores[inside].mean() - hits[inside].mean())
                error += gap * inside.mean()
            return error
    """,
    explanation="""
        One detection is either right or wrong, so only a group can be right 70 % of the time.
        That is why we need bins, and why the ECE changes with their number.
    """,
    cases=[
        ([True, False], [0.75, 0.65], 2),
        ([True, True, False, True], [0.95, 0.85, 0.91, 0.15], 5),
    ],
    random=_random_scores,
    mistakes=[
        Mistake(
            "Your gaps have signs, so a bin that scores too high cancels one that scores too low.",
            {"abs(": "("},
        ),
        Mistake(
            "Every bin has an equal vote. A bin with more detections should weigh more.",
            {"* inside.mean()": "/ len(set(bins))"},
        ),
        Mistake(
            "You take each detection's own gap. Average within the bin first, then subtract.",
            {".mean() - hits[inside].mean())": " - hits[inside]).mean()"},
        ),
        Mistake(
            "You use the middle of each bin. Use the mean of the scores that are in it.",
            {"scores[inside].mean()": "(number + 0.5) / n_bins"},
        ),
        Mistake(
            "You weight each gap by a count, and never divide by the number of detections.",
            {"* inside.mean()": "* inside.sum()"},
        ),
        Mistake(
            "You round to the nearest edge, which shifts the bins. Round down.",
            {"(scores * n_bins).astype": "np.round(scores * n_bins).astype"},
        ),
    ],
)

EXERCISES = [MIOU, NDS, MISS_RATE, BOTH_WIN, ECE]
