"""True and detected masks on a grid of pixels."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lessons_lib.drawing.masks import mask_key, mask_shapes
from lessons_lib.errors import InputError
from lessons_lib.metrics.related.masks import mask_iou
from lessons_lib.plots.shapes import draw_shapes

_WIDTH, _LONGEST_SIDE = 640, 64


def masks(truth: ArrayLike, detected: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Two stacks of small masks, pixel by pixel: true ones as squares and detected ones as discs.

    >>> import lessons_lib as ll
    >>> ax = ll.plots.masks(*ll.scenes.mask_scene())
    >>> [words.get_text() for words in ax.texts]
    ['truth', 'detection']
    """
    mask_iou(truth, detected)  # checks that they are masks of one size
    true, found = np.any(truth, axis=0), np.any(detected, axis=0)
    if true.ndim != 2 or found.ndim != 2 or not 0 < max(true.shape) <= _LONGEST_SIDE:
        raise InputError(f"This plot is for masks of up to {_LONGEST_SIDE} pixels a side.")
    side = _WIDTH / max(true.shape)
    height = side * len(true)
    shapes = mask_shapes(true, found, side) + mask_key(height + 8)
    return draw_shapes(shapes, (_WIDTH, height + 32), ax)
