"""Chapter 10: the paired bootstrap, and what its interval means."""

from typing import Any

import numpy as np

from .. import parts
from ..base import Mistake
from ..draw import Draw
from ..functions import Bug, Function
from ..questions import Construction, Prediction
from ..variants import Generator

ONE_DRAW = Generator(
    name="one_resample",
    title="One resample",
    difficulty="warm-up",
    section="The bootstrap",
    book={"images": [[1, 1, 0], [4, 2, 4], [2, 1, 1], [6, 3, 6]], "drawn": [0, 3, 0, 2]},
    numbers=lambda draw: {
        "images": [[n, draw.whole(0, n), draw.whole(1, n)] for n in draw.wholes(2, 8, 4)],
        "drawn": draw.wholes(0, 3, 4),
    },
    prompt="""The bootstrap works for any metric, and recall is the easiest by hand. A test set has
        four images.

        | Image | Objects | Found by A | Found by B |
        | 0 | {images[0]:|} |
        | 1 | {images[1]:|} |
        | 2 | {images[2]:|} |
        | 3 | {images[3]:|} |

        A resample draws the images {drawn:and}. Give its number of `objects`, the recall `a` of A,
        and the recall `b` of B.""",
    code="""
        sizes, by_a, by_b = zip(*[images[i] for i in drawn])
        objects = sum(sizes)
        a, b = [sum(found) / objects for found in (by_a, by_b)]
        answer = {"objects": objects, "a": a, "b": b}""",
    hints=[
        "Write out four rows, one for each draw. An image that is drawn twice gets two of them.",
        "Add up each column first, and divide afterwards.",
    ],
    working=[
        "The resample holds {sizes:+} = {objects} objects.",
        "A's recall = ({by_a:+}) / {objects} {a:=}.",
        "B's recall = ({by_b:+}) / {objects} {b:=}.",
    ],
    remark="""On the test set itself the difference B − A is 4/13. Here it is 1/10, because B's
        worst image came up twice.""",
    mistakes={
        "You count each image once, however often it was drawn.": {"in drawn": "in set(drawn)"},
        "That is the test set itself. Which images are in this resample, and how often?": {
            "in drawn": "in range(4)"
        },
        "You average the images' recalls. Recall pools the objects of all the images.": {
            "sum(found) / objects": "sum(f / n for f, n in zip(found, sizes)) / len(sizes)"
        },
        "You divide by the test set's number of objects. A resample has a number of its own.": {
            "/ objects": "/ sum(image[0] for image in images)"
        },
        "Those are the numbers found. Recall is their share of the objects.": {" / objects": ""},
    },
)

READING = Prediction(
    name="read_the_interval",
    title="What may you write?",
    difficulty="warm-up",
    prompt="""
        On 300 independent images, B − A is +0.012 mAP, with a 95 % confidence interval from −0.004
        to +0.028. Which sentence may go into your report?
    """,
    options={
        "B is better than A.": "The interval holds 0 and some values below it. Have those been "
        "ruled out?",
        "A and B are equally good.": "0 is in the interval, but so is +0.025. Failing to show a "
        "difference does not show that there is none.",
        "B beats A on 95 % of the images.": "The interval is about the mAP of whole test sets. It "
        "says nothing of single images.",
        "On images like these, B is unlikely to be as much as 0.01 worse than A.": None,
        "If we train B again, it will land in this interval.": "Every resample used the same "
        "trained model. What is the only thing that varied?",
    },
    hints=[
        "A confidence interval shows what the real difference could plausibly be.",
        "It cannot choose among the values inside it. What does it say of those outside?",
    ],
    code="""
        low, high = -0.004, 0.028
        assert low < 0 < high  # so neither model is shown to be better
        assert -0.01 < low  # but a loss of 0.01 does not fit
        answer = "d"
    """,
    explanation="""
        An interval that holds 0 still rules things out. If B runs twice as fast, then "at worst
        a little behind" may be all that you need to know.
    """,
)


def _interval(draw: Draw) -> dict[str, Any]:
    wanted, times, middle = draw.whole(2, 6), draw.whole(3, 6), draw.whole(2, 9)
    images = 100 * draw.whole(2, 9)
    low, high = (middle - wanted * times) / 1000, (middle + wanted * times) / 1000
    affordable = images * draw.one(4, 16, 25)
    return {"now": images, "low": low, "high": high, "wanted": wanted / 1000, "most": affordable}


BUDGET = Generator(
    name="labelling_budget",
    title="The labelling budget",
    section="How many images?",
    book={"now": 500, "low": -0.006, "high": 0.018, "wanted": 0.003, "most": 2000},
    numbers=_interval,
    suitable=lambda v: v.answer["images"] != v.most and round(v.answer["reach"] * 1e6) % 100 == 0,
    prompt="""On {now} images, the confidence interval for B − A runs from {low} to +{high}. By the
        square-root rule, how many `images` in all would bring its margin of error, from middle to
        end, to {wanted}? And if you can afford just {most} in all, what will that margin (`reach`)
        be?""",
    code="""
        margin = (high - low) / 2
        shrink, growth = margin / wanted, most / now
        answer = {"images": round(now * shrink**2), "reach": margin / growth**0.5}""",
    hints=["To divide the margin of error by k, multiply the images by k²."],
    working=[
        "The margin of error is half the interval's width: {margin}.",
        "It must be divided by {shrink}, which takes {now} × {shrink}² = {answer[images]} images.",
        "With {growth} times the images it is {margin} / √{growth} {answer[reach]:=}.",
    ],
    remark="Do this sum before anyone starts to label.",
    mistakes={
        "You take the margin to shrink in step with the images. It follows their square root.": {
            "**2": "",
            "**0.5": "",
        },
        "You start from the whole width. The margin of error is only one side of it.": {
            ") / 2": ")"
        },
        "You measure from 0 to the upper end. Where is the middle of the interval?": {
            "(high - low) / 2": "high"
        },
        "You swap the square and the square root. Half the margin takes four times the images.": {
            "shrink**2": "shrink**0.5",
            "growth**0.5": "growth**2",
        },
        "That is how many images to add. Count the first ones too.": {"**2)": "**2) - now"},
    },
    places=4,
)


def _random_counts(rng: np.random.Generator) -> tuple:
    n = rng.integers(3, 7)
    objects = rng.integers(1, 7, n)
    found = (rng.integers(0, objects + 1).tolist() for _ in "ab")
    return *found, objects.tolist(), rng.integers(0, n, (rng.integers(2, 4), n)).tolist()


PAIRED = Bug(
    name="recall_differences",
    title="An interval that is too wide",
    difficulty="medium",
    prompt="""
        `found_a`, `found_b` and `objects` hold one count for each image. Each row of `draws` lists
        the images of one resample. This function should give B's recall minus A's, for each row in
        turn. Its results are far too scattered, even when B is a copy of A. Fix it.
    """,
    hints=[
        "If B is a copy of A, every difference should be 0. Why is it not?",
        "Look at which images A is scored on, and which B is.",
    ],
    code="""
        def recall_differences(found_a, found_b, objects, draws):
            def recall(found, draw):
                return sum(found[i] for i in draw) / sum(objects[i] for i in draw)

            recalls_a = [recall(found_a, draw) for draw in draws]
            recalls_b = [recall(found_b, draw) for draw in draws]
            return np.array(recalls_b) - np.array(recalls_a)
    """,
    explanation="""
        Both models must sit the same exam. Then an easy resample lifts both recalls, and drops out
        of their difference. Comparing a model with itself is a good test of any such code.
    """,
    cases=[
        ([1, 0], [1, 0], [1, 1], [[0, 0], [1, 1]]),
        ([1, 0, 2], [1, 2, 1], [1, 2, 4], [[0, 0, 1], [2, 1, 2]]),
    ],
    random=_random_counts,
    mistakes=[
        Mistake(
            "A and B are scored on different resamples, so the bootstrap is not paired.",
            {"(found_b, draw) for draw in draws": "(found_b, draw) for draw in draws[::-1]"},
        ),
        Mistake(
            "The resamples are paired now, but the results come out last row first.",
            {"for draw in draws]": "for draw in draws[::-1]]"},
        ),
        Mistake(
            "You count each drawn image once. An image that is drawn twice must count twice.",
            {"for i in draw)": "for i in set(draw))"},
        ),
        Mistake(
            "You divide by the objects of the whole test set. Each resample has its own number.",
            {"sum(objects[i] for i in draw)": "sum(objects)"},
        ),
        Mistake(
            "That is A minus B. A gain for B should come out positive.",
            {"(recalls_b) - np.array(recalls_a)": "(recalls_a) - np.array(recalls_b)"},
        ),
    ],
)

_SCORES = parts.numbers((5,), "five numbers from 0 to 1", lambda x: (x >= 0) & (x <= 1))


def _spreads(a: np.ndarray, b: np.ndarray) -> dict:
    return {
        "wins": int((b > a).sum()),
        "crossings": int((a[:, None] > b).sum()),
    }


OVERLAP = Construction(
    name="overlap_yet_certain",
    title="Overlapping, yet no contest",
    difficulty="medium",
    prompt="""
        Make up two lists, `a` and `b`, of five numbers from 0 to 1. They are the mAPs of two models
        on the same five resamples, and B must win on every one.
        Now forget the pairing, and set each of A's five values against each of B's. A must win at
        least 10 of those 25 contests, so that the two models look much alike.
    """,
    parts={"a": _SCORES, "b": _SCORES},
    hints=[
        "Let the resamples differ a lot in how hard they are.",
        "Keep the difference B − A smaller than any gap between two of A's values.",
    ],
    code="""
        a = np.array([0.30, 0.35, 0.40, 0.45, 0.50])
        answer = {"a": a, "b": a + 0.01}
    """,
    explanation="""
        Unpaired, A wins whenever it gets the easier resample, which is 10 times in 25. Paired, it
        never wins. So two separate confidence intervals can overlap almost wholly while the
        difference is sure.
    """,
    measure=_spreads,
    report="Paired, B wins {wins} of 5. Unpaired, A wins {crossings} of 25.",
    mistakes=[
        Mistake(
            "B must be ahead on each resample: compare the two lists place by place.",
            'answer = {"a": [0.1, 0.2, 0.3, 0.4, 0.5], "b": [0.5, 0.4, 0.3, 0.2, 0.1]}',
            when=lambda facts: facts["wins"] < 5,
        ),
        Mistake(
            "B comes out better even without pairing. Which should be larger: the difference "
            "B − A, or the gaps between the resamples?",
            'answer = {"a": [0.1, 0.2, 0.3, 0.4, 0.5], "b": [0.4, 0.5, 0.6, 0.7, 0.8]}',
            when=lambda facts: facts["crossings"] < 10,
        ),
    ],
)


def _random_test_set(rng: np.random.Generator) -> tuple:
    n, n_boxes = rng.integers(2, 5), rng.integers(3, 8)
    hits, images = rng.random(n_boxes) < 0.6, rng.integers(0, n, n_boxes)
    objects = np.bincount(images[hits], minlength=n) + rng.integers(1, 3, n)
    draw = [int(images[0]), *rng.integers(0, n, n - 1).tolist()]
    return hits.tolist(), images.tolist(), objects.tolist(), draw


REWEIGHT = Function(
    name="resampled_ap",
    title="Match once",
    difficulty="hard",
    prompt="""
        Do what `ll.compare` does: evaluate a resample without matching again. Write
        `resampled_ap(hits, images, objects, draw)`. `hits` is one class's ranking over the whole
        test set, and `images` gives the image of each of those detections. `objects[i]` is the
        number of objects in image `i`, and `draw` lists the images of the resample. Return its
        all-point AP. The copies of a detection stand side by side in the ranking.
    """,
    allowed=["average_precision"],
    hints=[
        "`np.bincount(draw, minlength=len(objects))` says how often each image was drawn.",
        "Each detection appears as often as its image: see `np.repeat`. So does each object.",
    ],
    code="""
        def resampled_ap(hits, images, objects, draw):
            times = np.bincount(draw, minlength=len(objects))
            ranking = np.repeat(hits, times[images])
            return ll.average_precision(ranking, np.sum(times * objects))
    """,
    explanation="""
        A copy of an image is matched exactly as the original was, and its scores keep their places
        in the ranking. So a resample needs no IoU, no matching and no sorting, only a count for
        each image. That is why a thousand resamples are affordable.
    """,
    cases=[
        ([True, False, True], [0, 1, 1], [1, 2], [1, 1]),
        ([True, False, True, True], [0, 1, 2, 1], [2, 1, 3], [1, 0, 1]),
    ],
    random=_random_test_set,
    mistakes=[
        Mistake(
            "Each drawn image counts once, however often it was drawn.",
            {"minlength=len(objects))": "minlength=len(objects)).clip(0, 1)"},
        ),
        Mistake(
            "An image that is drawn twice brings its objects twice, but its detections only once.",
            {"times[images]": "times[images].clip(0, 1)"},
        ),
        Mistake(
            "You divide by the test set's objects. How many does this resample hold?",
            {"np.sum(times * objects)": "max(sum(objects), sum(ranking))"},
        ),
        Mistake(
            "You line the detections up image by image, which loses the order of their scores.",
            {
                "np.repeat(hits, times[images])": (
                    "np.concatenate([hits[images == image] for image in draw])"
                )
            },
        ),
        Mistake(
            "You divide by the hits. Objects that were never found are drawn with their image too.",
            {"np.sum(times * objects)": "max(int(ranking.sum()), 1)"},
        ),
    ],
)

EXERCISES = [ONE_DRAW, READING, BUDGET, PAIRED, OVERLAP, REWEIGHT]
