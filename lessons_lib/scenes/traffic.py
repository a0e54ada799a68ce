"""Any number of simulated streets."""

import numpy as np

from lessons_lib.metrics.arrays import checked_number
from lessons_lib.metrics.boxes import areas_of, intersections_of
from lessons_lib.metrics.data import Truth
from lessons_lib.scenes.scenery import HEIGHT, HORIZON, WIDTH

_CLASSES = np.array(["car", "cyclist", "pedestrian"])
_SHARES = [0.52, 0.12, 0.36]
_HEIGHTS = np.array([0.52, 0.64, 0.68])  # over the distance from the horizon down to the feet
_ASPECTS = np.array([2.3, 0.9, 0.4])  # width over height
_MAX_OBJECTS = 9  # objects in one image


def streets(n_images: int = 100, seed: int = 0) -> Truth:
    """Simulated 640 x 360 streets, numbered from 0, with cars, cyclists and pedestrians.

    Far objects are small and near ones large. Cyclists are rare, and some streets are empty.

    >>> import lessons_lib as ll
    >>> truth = ll.scenes.streets(20)
    >>> len(truth.image_sizes), sorted(set(truth.names.tolist()))
    (20, ['car', 'cyclist', 'pedestrian'])
    """
    n_images = checked_number("n_images", n_images, 1)
    # One row for each image, so that asking for more images leaves the first ones as they were.
    draws = np.random.default_rng(seed).random((n_images, 5, _MAX_OBJECTS))
    kind, distance, build, position, presence = draws.transpose(1, 0, 2)

    classes = np.searchsorted(np.cumsum(_SHARES)[:-1], kind)
    depth = 32 * 7.3**distance  # pixels from the horizon down to the feet
    heights = depth * _HEIGHTS[classes] * (0.92 + 0.16 * build)
    widths = heights * _ASPECTS[classes]
    lefts, feet = position * (WIDTH - widths), HORIZON + depth
    boxes = np.stack([lefts, feet - heights, lefts + widths, feet], axis=-1).round()

    wanted = np.arange(_MAX_OBJECTS) < np.floor(presence[:, :1] * (_MAX_OBJECTS + 1))
    images, slots = np.nonzero(wanted & ~_overlaps_earlier(boxes))
    return Truth(
        boxes[images, slots],
        _CLASSES[classes[images, slots]],
        images,
        class_names=_CLASSES.tolist(),
        all_image_ids=np.arange(n_images),
        image_sizes=dict.fromkeys(range(n_images), (WIDTH, HEIGHT)),
    )


def _overlaps_earlier(boxes: np.ndarray) -> np.ndarray:
    """Which boxes would hide, or hide behind, an earlier box of their image."""
    columns = np.moveaxis(boxes, -1, 0)
    each, other = columns[..., None], columns[..., None, :]
    hidden = intersections_of(each, other) > 0.3 * np.minimum(areas_of(each), areas_of(other))
    return np.tril(hidden, k=-1).max(axis=-1)
