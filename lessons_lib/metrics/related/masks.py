"""The IoU of masks, which hold one object each, and of class maps, which label every pixel."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.errors import InputError
from lessons_lib.metrics.arrays import Bits, Flags, Floats, mean_of_defined

LARGEST_CLASS = 65_535
Maps = ArrayLike | Sequence[ArrayLike]
Ignored = int | Collection[int] | None


def mask_iou(a: ArrayLike, b: ArrayLike) -> Floats:
    """Shared pixels over pixels in either mask: (N, H, W) and (M, H, W) flags give (N, M).

    An empty mask has IoU 0 with everything, like a box without area.

    >>> import lessons_lib as ll
    >>> ll.mask_iou([[[1, 1], [1, 0]]], [[[0, 1], [1, 1]], [[0, 0], [0, 1]]])
    array([[0.5, 0. ]])
    """
    a, b = _as_masks(a, "a"), _as_masks(b, "b")
    if not len(a) or not len(b):
        return np.zeros((len(a), len(b)))
    if a.shape[1:] != b.shape[1:]:
        raise InputError(
            f"Masks must all be (count, height, width) of one image, but a is {a.shape} and b is "
            f"{b.shape}."
        )
    a, b = _as_bits(a), _as_bits(b)
    intersection = np.array([_area(mask & b) for mask in a])
    union = _area(a)[:, None] + _area(b) - intersection
    return intersection / np.maximum(union, 1)


def mask_boxes(masks: ArrayLike) -> Floats:
    """The smallest corner box around each mask: (N, H, W) gives (N, 4). An empty one gives zeros.

    >>> import lessons_lib as ll
    >>> ll.mask_boxes([[[0, 1, 0], [0, 1, 1]]])
    array([[1., 0., 3., 2.]])
    """
    masks = _as_masks(masks, "masks")
    boxes = np.zeros((len(masks), 4))
    for box, mask in zip(boxes, masks):
        xs, ys = np.flatnonzero(mask.any(axis=0)), np.flatnonzero(mask.any(axis=1))
        if len(xs):
            box[:] = xs[0], ys[0], xs[-1] + 1, ys[-1] + 1
    return boxes


def class_iou(truth_map: Maps, predicted_map: Maps, ignore: Ignored = None) -> dict[int, float]:
    """The IoU of each class that either side has, with its pixels pooled over all images.

    A map is an (H, W) array of class numbers. Give one map on each side, or a list or stack of
    them. Pixels whose true class is `ignore`, often 255, or is among them, are left out.

    >>> import lessons_lib as ll
    >>> ll.class_iou([[0, 0, 0, 0, 1]], [[0, 0, 0, 1, 1]])
    {0: 0.75, 1: 0.5}
    """
    ignored = _as_classes(ignore)
    true: Counter[int] = Counter()
    called: Counter[int] = Counter()
    shared: Counter[int] = Counter()
    for truth, predicted in _paired_maps(truth_map, predicted_map):
        for label in ignored:
            truth, predicted = truth[truth != label], predicted[truth != label]
        true += _pixels_by_class(truth, ignored)
        called += _pixels_by_class(predicted, ignored)
        shared += _pixels_by_class(truth[truth == predicted], ignored)
    _check_255(set(true), set(called), asked=ignore is not None)
    union = true + called - shared
    return {label: shared[label] / union[label] for label in sorted(union) if label not in ignored}


def mean_iou(truth_map: Maps, predicted_map: Maps, ignore: Ignored = None) -> float:
    """mIoU: the mean over classes of `class_iou`, which takes the same maps; nan without pixels.

    >>> import lessons_lib as ll
    >>> ll.mean_iou([[0, 0, 0, 0, 1]], [[0, 0, 0, 1, 1]])
    0.625
    """
    ious = class_iou(truth_map, predicted_map, ignore)
    return mean_of_defined(np.array(list(ious.values())))


def _as_bits(masks: Flags) -> Bits:
    """Each mask as a row of integers that hold 64 pixels each, so that one `&` compares 64."""
    packed = np.packbits(masks.reshape(len(masks), -1), axis=1)
    padded = np.pad(packed, [(0, 0), (0, -packed.shape[1] % 8)])
    return np.ascontiguousarray(padded).view(np.uint64)


def _area(masks: Bits) -> np.ndarray:
    return np.bitwise_count(masks).sum(axis=1, dtype=np.int64)


def _as_classes(ignore: Ignored) -> list[int]:
    labels = [] if ignore is None else list(ignore) if np.iterable(ignore) else [ignore]
    if not all(isinstance(label, int | np.integer) for label in labels):
        raise InputError(f"ignore must be a class number, or several, and not {ignore!r}.")
    return [int(label) for label in labels]


def _pixels_by_class(pixels: np.ndarray, ignored: list[int]) -> Counter[int]:
    for label in ignored:
        if not 0 <= label <= LARGEST_CLASS:
            pixels = pixels[pixels != label]
    for label in (pixels.min(initial=0), pixels.max(initial=0)):
        if not 0 <= int(label) <= LARGEST_CLASS:
            raise InputError(
                f"Class numbers run from 0 to {LARGEST_CLASS:,}, but a map holds {label}. If that "
                f"stands for unlabelled pixels, pass ignore={label}."
            )
    counts = np.bincount(pixels.ravel().astype(np.intp, copy=False))
    return Counter({int(label): int(counts[label]) for label in np.flatnonzero(counts)})


def _check_255(true: set[int], called: set[int], asked: bool) -> None:
    """On one side alone, 255 may be a class, unlabelled pixels, or white in a picture of a mask."""
    for name, side, other in ("truth_map", true, called), ("predicted_map", called, true):
        if side - {0} == {255} and 255 not in other and other - {0}:
            raise InputError(
                f"{name} holds no class but 0 and 255, and the other side has {max(other)} and no "
                "255. If 255 is the white of a black-and-white mask, pass `mask > 0` for each map."
            )
    if 255 in true - called and not asked:
        raise InputError(
            "The truth holds 255, which is never predicted. If it stands for unlabelled pixels, "
            "pass ignore=255. If it is a class, pass ignore=-1, which leaves nothing out."
        )


def _as_array(values: object, what: str) -> np.ndarray:
    try:
        array = np.asarray(values)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{what} must be an array of pixels: {error}") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{what} must be an array of pixels, not paths or encoded masks.")
    return array


def _as_masks(masks: ArrayLike, what: str) -> Flags:
    array = _as_array(masks, what)
    if array.ndim != 3 and array.shape != (0,):
        raise InputError(
            f"{what} must have the shape (count, height, width), not {array.shape}. "
            "Put a single mask in a list."
        )
    flags = array.astype(bool, copy=False)
    if array.dtype != bool and (array != flags).any():
        raise InputError(
            f"{what} must hold only True and False, or 1 and 0, not {array[array != flags][0]:g}. "
            f"Choose a threshold, as in {what} > 0.5."
        )
    return flags


def _as_maps(maps: Maps, what: str) -> list[np.ndarray]:
    """One array for each image. Those of a list may differ in size."""
    if isinstance(maps, list | tuple) and all(_as_array(each, what).ndim == 2 for each in maps):
        images = [_as_array(each, what) for each in maps]
    else:
        stack = _as_array(maps, what)
        is_colour = stack.ndim == 3 and stack.shape[2] in (3, 4) and stack.shape[1] > 16
        if stack.ndim not in (2, 3) or is_colour:
            raise InputError(
                f"{what} must have the shape (height, width) or (images, height, width), not "
                f"{stack.shape}. A pixel holds one class number, not a colour or several scores."
            )
        images = [stack] if stack.ndim == 2 else list(stack)
    if any(image.dtype.kind == "f" for image in images):
        raise InputError(
            f"{what} must hold class numbers as integers. Use argmax on scores, or astype(int) "
            "on whole numbers."
        )
    return images


def _paired_maps(truth_map: Maps, predicted_map: Maps) -> list[tuple[np.ndarray, np.ndarray]]:
    truths, predictions = _as_maps(truth_map, "truth_map"), _as_maps(predicted_map, "predicted_map")
    if len(truths) != len(predictions):
        raise InputError(f"There are {len(truths)} true maps but {len(predictions)} predicted.")
    for i, (truth, predicted) in enumerate(zip(truths, predictions)):
        if truth.shape != predicted.shape:
            raise InputError(f"Map {i} is {truth.shape} in truth but {predicted.shape} predicted.")
    return list(zip(truths, predictions))
