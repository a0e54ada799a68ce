"""Page through a data set's images, with each TP, FP and FN drawn."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from lessons_lib.drawing.boxes import Mark
from lessons_lib.drawing.matches import chosen_image, match_marks
from lessons_lib.drawing.tags import shorten
from lessons_lib.language import N_, _, sentences
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.data.ids import Id
from lessons_lib.metrics.matches import Matches, match
from lessons_lib.metrics.protocol import Protocol
from lessons_lib.scenes import street_shapes
from lessons_lib.widgets.controls import Menu, Slider, Stepper, steps
from lessons_lib.widgets.lessons.parts import encoded_photograph, image_panel, truth_and_detections
from lessons_lib.widgets.view import View, Working
from lessons_lib.widgets.widget import State, Widget


def image_browser(
    truth: Truth | str | Path | None = None,
    detections: Detections | str | Path | None = None,
    image_id: Id | None = None,
    *,
    min_score: float = 0.5,
    protocol: Protocol | str = "coco",
) -> Widget:
    """Browse the images, those with the most mistakes at the chosen thresholds first.

    Give a `Truth` and `Detections`, or two paths for `load`, or nothing for simulated streets.
    Boxes are drawn over the photograph where the truth has a path to one, and else on a blank.

    >>> import lessons_lib as ll
    >>> ll.widgets.image_browser(*ll.pedestrian_scene()).at(min_score=0.85).values["this image"]
    '3 TP, 0 FP, 7 FN'
    """
    simulated = truth is None and detections is None
    pair = truth_and_detections(truth, detections)

    @lru_cache(maxsize=4)
    def matches_at(iou_threshold: float) -> Matches:
        return match(*pair, protocol=protocol, iou_threshold=iou_threshold)

    @lru_cache(maxsize=4)
    def sorted_at(iou_threshold: float, min_score: float) -> tuple[Matches, np.ndarray]:
        """The matches, and the images' positions from the most mistakes to the fewest."""
        matches = matches_at(iou_threshold).at(min_score)
        fp, fn = _counts_by_image(matches)[1:]
        return matches, np.argsort(-(fp + fn), kind="stable")

    first, order = sorted_at(0.5, min_score)
    images = first.images
    start = chosen_image(images, image_id)
    names = [str(image) for image in images]
    position = {name: i for i, name in enumerate(names)}
    photograph = lru_cache(maxsize=32)(encoded_photograph)

    def view(state: State) -> View:
        matches, order = sorted_at(state["iou_threshold"], state["min_score"])
        here, truth = position[state["image"]], matches.truth
        image = images[here]
        marks = [_translated(it) for it in match_marks(matches, image, scores=True, names=True)]
        photo = photograph(truth.image_paths.get(image))
        description = _("Image {image} and its boxes", image=image)
        panel, left_out = image_panel(description, truth, image, marks, photo)
        source = _("A simulated street.") if simulated else _(photo.remark)
        if simulated:
            panel = replace(panel, background=street_shapes(truth, image))
        rank = int(np.argmax(order == here))
        place = _("Rank {rank:,} of {n:,}, most mistakes first.", rank=rank + 1, n=len(names))
        sentence = sentences(place, source, left_out)
        return View([panel], _working(matches, here), sentence, [_stepper(names, order, rank)])

    controls = [
        Slider("min_score", N_("Score threshold"), _score_stops(pair[1], min_score), "{:.3g}"),
        Slider("iou_threshold", N_("IoU threshold"), steps(0.1, 0.95, 0.05), "{:.2f}"),
        Menu("image", N_("Go to"), names, [shorten(name, 30) for name in names]),
    ]
    name = names[order[0]] if image_id is None else str(start)
    state = {"image": name, "min_score": min_score, "iou_threshold": 0.5}
    return Widget("image_browser", state, view, controls, N_("Press Next to see another image."))


def _translated(mark: Mark) -> Mark:
    """A tag starts with its outcome. The class name after that stays as it is."""
    outcome, space, rest = mark.tag.partition(" ")
    return mark._replace(tag=_(outcome) + space + rest)


def _stepper(names: list[str], order: np.ndarray, rank: int) -> Stepper:
    """Steps through the images in `order`. It needs only both ends and those near `rank`."""
    near = range(max(rank - 50, 0), min(rank + 50, len(order)))
    ranks = sorted({0, *near, len(order) - 1})
    values = [names[order[i]] for i in ranks]
    return Stepper("image", N_("Rank"), values, [f"{i + 1:,}" for i in ranks])


def _score_stops(detections: Detections, start: float) -> list[float]:
    """Stops from 0 to 1, or across the scores' own range where they are not probabilities."""
    low = float(np.floor(detections.scores.min(initial=0)))
    high = float(np.ceil(detections.scores.max(initial=1)))
    return sorted({*steps(low, high, (high - low) / 20), start})


def _counts_by_image(matches: Matches) -> list[np.ndarray]:
    """Each image's TP, FP and FN."""
    found = matches.detection_image
    boxes = found[matches.is_tp], found[matches.is_fp], matches.truth_image[matches.is_fn]
    return [np.bincount(images, minlength=len(matches.images)) for images in boxes]


def _working(matches: Matches, image: int) -> list[Working]:
    counts = "{:,} TP, {:,} FP, {:,} FN".format
    tp, fp, fn = matches.tp, matches.fp, matches.fn
    return [
        Working(N_("this image"), "", counts(*(n[image] for n in _counts_by_image(matches)))),
        Working(N_("all images"), "", counts(tp, fp, fn)),
        Working(N_("precision"), f"{tp:,} / ({tp:,} + {fp:,})", matches.precision),
        Working(N_("recall"), f"{tp:,} / ({tp:,} + {fn:,})", matches.recall),
    ]
