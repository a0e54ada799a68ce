"""A simulated detector: it starts from the truth and makes the mistakes that you ask for."""

from typing import NamedTuple

import numpy as np

from lessons_lib.metrics.arrays import checked_number
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.data.ids import Coded
from lessons_lib.scenes.scenery import HEIGHT, WIDTH, lamp_post_boxes, lamp_post_lefts


class _Candidates(NamedTuple):
    """Possible detections of one kind, and which of them are `made`."""

    made: np.ndarray
    boxes: np.ndarray
    confidence: np.ndarray  # the score, before noise and before the sigmoid
    classes: np.ndarray
    images: np.ndarray


def simulate_detector(
    truth: Truth,
    seed: int = 0,
    *,
    miss: float = 0.08,
    miss_small: float = 0.25,
    jitter: float = 0.07,
    wrong_class: float = 0.05,
    duplicates: float = 0.1,
    lamp_posts: float = 0.12,
    background: float = 0.15,
    overconfidence: float = 0.0,
    score_noise: float = 1.1,
) -> Detections:
    """Detections for `truth`, with one setting for each fault. 0 turns a fault off.

    - `miss`: the chance that any object is overlooked.
    - `miss_small`: a further chance for objects under 32 x 32 pixels.
    - `jitter`: how far a box's edges stray, as a share of its size. Small boxes stray more.
    - `wrong_class`: the chance that an object gets another class's name.
    - `duplicates`: the chance that an object gets a second box.
    - `lamp_posts`: the chance that each of a street's two lamp posts is called a pedestrian.
    - `background`: the chance of a box on nothing, at each of four places in an image.
    - `overconfidence`: lifts the scores of mistakes. Near 2.5, they score as well as hits.
    - `score_noise`: how much the scores of good and bad boxes mingle.

    With the same seed, changing one setting leaves the random draws of the others unchanged.

    >>> import lessons_lib as ll
    >>> truth = ll.scenes.streets(50)
    >>> usual = ll.scenes.simulate_detector(truth)
    >>> blind = ll.scenes.simulate_detector(truth, miss=0.5)
    >>> ll.match(truth, blind).fn > ll.match(truth, usual).fn
    True
    """
    chances = {
        "miss": miss,
        "miss_small": miss_small,
        "wrong_class": wrong_class,
        "duplicates": duplicates,
        "lamp_posts": lamp_posts,
        "background": background,
    }
    for name, chance in chances.items():
        checked_number(name, chance, 0.0, 1.0)
    rng = np.random.default_rng(seed)
    n, n_classes = len(truth), len(truth.classes)
    if n == 0:
        return Detections(np.empty((0, 4)), [], [], [])
    areas = truth.box_area
    seen = (rng.random(n) >= miss) & (rng.random(n) >= miss_small * (areas < 32**2))
    confused = (rng.random(n) < wrong_class) & (n_classes > 1)
    classes = (truth.class_index + confused * rng.integers(1, max(n_classes, 2), n)) % n_classes

    spread = jitter * (1 + 12 / np.sqrt(areas + 1))
    boxes, error = _jitter(truth.boxes, spread, rng)
    confidence = 2.6 - 12 * error - 0.5 * (areas < 32**2) + confused * (overconfidence - 1.5)
    first = _Candidates(seen, boxes, confidence, classes, truth.image_index)
    second = first._replace(
        made=seen & (rng.random(n) < duplicates),
        boxes=_jitter(truth.boxes, spread, rng)[0],
        confidence=confidence - 2.2 + overconfidence,
    )
    on_lamps = _on_lamp_posts(truth, lamp_posts, overconfidence - 0.4, rng)
    on_nothing = _on_nothing(truth, background, overconfidence - 1.4, rng)

    detected = _Candidates(*map(np.concatenate, zip(first, second, on_lamps, on_nothing)))
    logits = detected.confidence + score_noise * rng.standard_normal(len(detected.made))
    rows = np.flatnonzero(detected.made)
    rows = rows[np.argsort(detected.images[rows], kind="stable")]
    return Detections(
        detected.boxes[rows],
        1 / (1 + np.exp(-logits[rows])),
        Coded(truth.classes, detected.classes[rows]),
        Coded(truth.images, detected.images[rows]),
    )


def _jitter(
    boxes: np.ndarray, spread: np.ndarray | float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Move each edge by a share of its box's size. Also gives each box's mean share."""
    shares = (rng.standard_normal((4, len(boxes))) * spread).T.clip(-0.45, 0.45)
    sizes = np.tile(boxes[:, 2:] - boxes[:, :2], 2)
    return boxes + shares * sizes, abs(shares).mean(axis=1)


def _on_lamp_posts(
    truth: Truth, chance: float, confidence: float, rng: np.random.Generator
) -> _Candidates:
    """Lamp posts taken for pedestrians, or for the first class where there are none."""
    posts = lamp_post_boxes(np.ravel([lamp_post_lefts(image) for image in truth.images]))
    n = len(posts)
    pedestrian = truth.class_index[np.argmax(truth.names == "pedestrian")]
    return _Candidates(
        rng.random(n) < chance,
        _jitter(posts + [-4, -2, 4, 2], 0.04, rng)[0],
        np.full(n, confidence),
        np.full(n, pedestrian),
        np.arange(n) // 2,
    )


def _on_nothing(
    truth: Truth, chance: float, confidence: float, rng: np.random.Generator
) -> _Candidates:
    """Boxes with the class and size of some real object, at a random place."""
    n = 4 * len(truth.images)
    copied_from = rng.integers(len(truth), size=n)
    sizes = truth.boxes[copied_from, 2:] - truth.boxes[copied_from, :2]
    starts = rng.random((n, 2)) * ((WIDTH, HEIGHT) - sizes).clip(0)
    return _Candidates(
        rng.random(n) < chance,
        np.hstack([starts, starts + sizes]),
        np.full(n, confidence),
        truth.class_index[copied_from],
        np.arange(n) // 4,
    )
