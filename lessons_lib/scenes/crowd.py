"""Simulated crowds, with a simulated detector's raw output: the boxes before any suppression."""

import numpy as np

from lessons_lib.metrics.arrays import checked_number
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.scenes.scenery import HEIGHT, WIDTH

_GROUPS = (1, 2, 1, 2, 2)  # how many people walk together, in each fifth of the street
_BOXES_EACH = 5


def crowd_scene(n_images: int = 1, seed: int = 0) -> tuple[Truth, Detections]:
    """Eight pedestrians in each image, six of them in close pairs, with five boxes on each.

    Images are numbered from 0. Tighter boxes tend to score higher.

    >>> import lessons_lib as ll
    >>> truth, raw = ll.scenes.crowd_scene()
    >>> len(truth), len(raw)
    (8, 40)
    """
    n_images = checked_number("n_images", n_images, 1)
    rng = np.random.default_rng(seed)
    people, boxes, scores = map(np.concatenate, zip(*(_one_image(rng) for _ in range(n_images))))
    images = np.arange(n_images).repeat(sum(_GROUPS))
    sizes = dict.fromkeys(range(n_images), (WIDTH, HEIGHT))
    return (
        Truth(people, "pedestrian", images, image_sizes=sizes),
        Detections(boxes, scores, "pedestrian", images.repeat(_BOXES_EACH)),
    )


def _one_image(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The people, the boxes on them, and those boxes' scores."""
    rows = []
    for place, count in enumerate(_GROUPS):
        left, feet = 20 + 122 * place + rng.uniform(0, 16), rng.uniform(285, 335)
        for _ in range(count):
            height = (feet - 120) * rng.uniform(0.7, 0.78)
            rows.append([left, feet - height, left + 0.4 * height, feet])
            left, feet = left + 0.4 * height * rng.uniform(0.2, 0.65), feet + rng.uniform(2, 8)
    people = np.round(rows)

    targets = people.repeat(_BOXES_EACH, axis=0)
    looseness = np.tile(np.linspace(0.025, 0.11, _BOXES_EACH), len(people))
    offsets = (
        looseness[:, None] * rng.standard_normal(targets.shape).clip(-2, 2) * [1.3, 0.7, 1.3, 0.7]
    )
    boxes = targets + offsets * np.tile(targets[:, 2:] - targets[:, :2], 2)
    clarity = rng.normal(2.4, 0.9, len(people)).repeat(_BOXES_EACH)
    logits = clarity - 22 * looseness + rng.normal(0, 0.3, len(targets))
    return people, boxes.round().clip(0, [WIDTH, HEIGHT] * 2), 1 / (1 + np.exp(-logits))
