"""The simulated streets as a cheap camera sees them: small, grey, noisy and sometimes dark."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from lessons_lib.drawing.sprites import backdrop, sprite
from lessons_lib.errors import InputError, check_known
from lessons_lib.metrics.arrays import checked_number
from lessons_lib.metrics.data import Truth
from lessons_lib.project.customers import CUSTOMERS, Customer
from lessons_lib.project.painting import paint
from lessons_lib.scenes import scenery, traffic

WIDTH, HEIGHT = scenery.WIDTH // 2, scenery.HEIGHT // 2
USUAL_SIZES = {"training": 80, "validation": 200, "test": 400}
MOST_STREETS = 2000
_NOISE = 8  # grey levels, up or down


@dataclass(frozen=True, eq=False, repr=False)
class Streets:
    """Grey `images`, shape (N, 180, 320); the `truth` of what to find; the `night` ids."""

    images: np.ndarray
    truth: Truth
    night: list[int]
    purpose: str
    customer: Customer

    def __repr__(self) -> str:
        counts = len(self.images), len(self.night), len(self.truth), self.customer.label
        return "Streets({} images, {} at night, {} {}s)".format(*counts)


def streets(
    purpose: str, seed: int = 0, n_images: int | None = None, *, customer: str = "pedestrians"
) -> Streets:
    """The "training", "validation" or "test" streets of one seed, for one of the `CUSTOMERS`.

    Each purpose and each seed has streets of its own. Asking for more keeps the first ones.
    Every third is seen at night, if the customer's camera runs then.

    >>> import lessons_lib as ll
    >>> ll.project.streets("training", n_images=6).images.shape
    (6, 180, 320)
    """
    if purpose not in list(USUAL_SIZES):
        raise InputError(f"Streets are for 'training', 'validation' or 'test', not {purpose!r}.")
    n_images = USUAL_SIZES[purpose] if n_images is None else n_images
    n_images = checked_number("n_images", n_images, 1, MOST_STREETS)
    own_seed = len(USUAL_SIZES) * checked_number("seed", seed, 0) + list(USUAL_SIZES).index(purpose)
    check_known("customer", CUSTOMERS, customer)
    wanted = CUSTOMERS[customer]
    boxes, names, ids = _road_users(traffic.streets(n_images, own_seed), wanted)
    night = [] if wanted.min_night_recall is None else list(range(2, n_images, 3))
    images = np.empty((n_images, HEIGHT, WIDTH), np.uint8)
    for i in range(n_images):
        posts = [("lamp post", box / 2) for box in scenery.lamp_posts(f"{own_seed} {i}")]
        things = [*posts, *zip(names[ids == i], boxes[ids == i])]
        images[i] = _photograph(things, i in night, np.random.default_rng([own_seed, i, 1]))
    labelled = names == wanted.label
    truth = Truth(
        boxes[labelled],
        wanted.label,
        ids[labelled],
        all_image_ids=np.arange(n_images),
        image_sizes=dict.fromkeys(range(n_images), (WIDTH, HEIGHT)),
    )
    return Streets(images, truth, night, purpose, wanted)


def _road_users(objects: Truth, customer: Customer) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The boxes, names and image ids of everything that passes this customer's camera."""
    boxes, names, ids = objects.boxes / 2, objects.names, objects.image_ids
    near = (names != customer.label) | (boxes[:, 3] - boxes[:, 1] >= customer.min_height)
    boxes, names, ids = boxes[near], names[near], ids[near]
    joined = (names == customer.label) & customer.in_pairs
    left, _, right, _ = boxes[joined].T
    step = (right - left) / 2 * np.where(left < WIDTH / 2, 1, -1)  # towards the middle
    companions = boxes[joined] + np.outer(step, [1, 0, 1, 0])
    return np.vstack([boxes, companions]), np.r_[names, names[joined]], np.r_[ids, ids[joined]]


def _photograph(things: list[tuple[str, Any]], night: bool, rng: np.random.Generator) -> np.ndarray:
    image = np.roll(_empty_street(), rng.integers(WIDTH), axis=1)
    for name, box in sorted(things, key=lambda thing: thing[1][3]):  # the far ones first
        paint(image, sprite(name, box, variant=int(rng.integers(12))))
    light = int(rng.integers(25, 45) if night else rng.integers(80, 100))  # per cent
    noise = rng.integers(-_NOISE, _NOISE + 1, image.shape, dtype=np.int16)
    return (image * light // 100 + noise).clip(0, 255)


@cache
def _empty_street() -> np.ndarray:
    image = np.zeros((HEIGHT, WIDTH), np.int16)
    paint(image, backdrop(WIDTH, HEIGHT))
    return image
