"""What a validation loop yields, one item for each image, as `Truth` and `Detections`."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from lessons_lib.errors import InputError
from lessons_lib.metrics.checks.mixups import ENOUGH_IN_ARRAYS, check_files_for_mixups
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.data.ids import Coded, Id, find, id_list, is_number, some
from lessons_lib.metrics.data.items import Item, is_item, read_item
from lessons_lib.metrics.data.names import ClassNames, names_by_label

NAME_THEM = "Give class_names={label: name, ...}, with the targets' labels and the model's names."


def from_images(
    targets: Iterable[Any],
    predictions: Iterable[Any],
    *,
    box_format: str | tuple[str, str] = "xyxy",
    class_names: ClassNames = None,
    image_ids: Any = None,
    as_declared: bool = False,
) -> tuple[Truth, Detections]:
    """Truth and detections from two lists that have one item for each image, in the same order.

    An item is a dict as torchvision, torchmetrics and Hugging Face have it, a list of COCO's
    annotations, a `supervision.Detections`, or Ultralytics' `Results` or `Boxes`. Tensors may be on
    any device. Where both sides name their classes, they pair by name.

    `box_format` is that of the dicts, or a pair for (targets, predictions). The images are
    numbered from 0, unless you give `image_ids`. The rest is as for `Truth` and `Detections`.

    >>> import lessons_lib as ll
    >>> targets = [{"boxes": [[0, 0, 40, 40]], "labels": [1]}, {"boxes": [], "labels": []}]
    >>> predictions = [{"boxes": [[0, 0, 40, 30]], "labels": [1], "scores": [0.9]}] * 2
    >>> ll.match(*ll.from_images(targets, predictions)).precision
    0.5
    """
    formats = (box_format, box_format) if isinstance(box_format, str) else box_format
    real, found = _read(targets, "targets"), _read(predictions, "predictions")
    _check_pairs(real, found)
    ids = _image_ids(image_ids, len(real))
    if 0 < max(item.reach for item in real) <= 1.01 and not as_declared:
        raise InputError(
            "The targets seem to be fractions of padded images, and the padding is unknown. "
            "Give each image's list of COCO annotations instead, or process one image at a time "
            "with do_pad=False. If the images were only stretched, pass as_declared=True."
        )
    names = (_own_names(real) or None) if class_names is None else class_names
    with _naming_the_image(real, "targets"):
        truth = Truth(
            **_columns(real, ids, formats[0]),
            all_image_ids=ids,
            class_names=found[0].model_names if names is None else names,
            crowd=_joined(real, "iscrowd"),
        )
        area = _joined(real, "area")
        if area.any():  # as in torchmetrics, a box without an area of its own has the box's
            truth = truth.replace(area=np.where(area == 0, truth.box_area, area))
    with _naming_the_image(found, "predictions"):
        detections = Detections(
            **_columns(found, ids, formats[1]),
            scores=_joined(found, "scores"),
            as_declared=as_declared,
        )
    if names is not None or not all(map(is_number, truth.classes)):
        detections = _by_name(
            truth, detections, names_by_label(names, truth.classes), _own_names(found)
        )
    elif (known := found[0].model_names) and len(truth.classes) > len(known) and not as_declared:
        raise InputError(f"The targets have labels that the model lacks. {NAME_THEM}")
    if len(truth) < ENOUGH_IN_ARRAYS:  # `evaluate` would take so few for a scene made by hand
        check_files_for_mixups(truth, detections)
    return truth, detections


def _own_names(items: list[Item]) -> dict[Id, str]:
    return {label: name for item in items for label, name in item.class_names.items()}


def _by_name(
    truth: Truth, detections: Detections, given: dict[Id, str], names: dict[Id, str]
) -> Detections:
    """The detections with the truth's labels for the names that the detector gives its classes."""
    theirs, ours = list(names.values()), truth.class_names
    if all(name in (str(label), given.get(label)) for label, name in names.items()):
        return detections  # the two lists agree, or the detector's only repeats its ids
    if find(theirs, among=ours).max() < 0:
        raise InputError(
            f"The detector's classes are {some(theirs)}, and the truth's {some(ours)}. {NAME_THEM}"
        )
    named = [names.get(label, f"unnamed {label}") for label in detections.classes]
    labels = [
        truth.classes[i] if i >= 0 else f"class {name}" if is_number(name) else name
        for name, i in zip(named, find(named, among=ours).tolist())
    ]
    return detections.replace(labels=Coded(labels, detections.class_index))


def _read(items: Any, side: str) -> list[Item]:
    if is_item(items) or isinstance(items, str) or not isinstance(items, Iterable):
        raise InputError(
            f"{side} must be a list with one item for each image, but it is one "
            f"{type(items).__name__}. Put a single image in a list, and split a batch."
        )
    read = []
    for i, item in enumerate(items):
        try:
            read.append(read_item(item, scored=side == "predictions"))
        except InputError as error:
            raise InputError(f"{side}[{i}]: {error}") from None
    return read


def _check_pairs(real: list[Item], found: list[Item]) -> None:
    if len(real) != len(found):
        raise InputError(
            f"There are {len(real):,} targets but {len(found):,} predictions. Give one of each "
            "for every image, those without boxes too."
        )
    if not real:
        raise InputError("There are no images. If you gave generators, they may be used up.")
    for i, (target, prediction) in enumerate(zip(real, found)):
        if target.image_id is not None and prediction.image_id is not None:
            a, b = (id_list(item.image_id, "image_id") for item in (target, prediction))
            if [*map(str, a)] != [*map(str, b)]:
                raise InputError(
                    f"targets[{i}] has image_id {a}, but predictions[{i}] has {b}. Give both "
                    "lists in the same order."
                )


def _image_ids(given: Any, n: int) -> list[Id]:
    ids = id_list(range(n) if given is None else given, "image_ids")
    if not len(ids) == len(set(map(str, ids))) == n:
        raise InputError(f"image_ids must be {n:,} different ids, one for each image.")
    return ids


def _columns(items: list[Item], ids: list[Id], box_format: str) -> dict[str, Any]:
    """The arguments that `Truth` and `Detections` share."""
    formats = {item.box_format or box_format for item in items if len(item)} or {box_format}
    if len(formats) > 1:
        raise InputError(f"The boxes come as {' and '.join(sorted(formats))}. Use one format.")
    image = np.repeat(np.arange(len(items)), [len(item) for item in items])
    return {
        "boxes": _joined(items, "boxes"),
        "labels": _joined(items, "labels"),
        "image_ids": Coded(ids, image),
        "box_format": formats.pop(),
    }


def _joined(items: list[Item], name: str) -> np.ndarray:
    """One column for all images, with 0 for the boxes of those that lack it."""
    parts = [
        item.columns[name] if name in item.columns else np.zeros(len(item))
        for item in items
        if len(item)
    ]
    return np.concatenate(parts) if parts else np.zeros(0)


@contextmanager
def _naming_the_image(items: list[Item], side: str) -> Iterator[None]:
    """An error names a row of the joined columns. Say which item that row came from."""
    try:
        yield
    except InputError as error:
        if error.row is None:
            raise InputError(f"{side}: {error}") from None
        ends = np.cumsum([len(item) for item in items])
        i = int(ends.searchsorted(error.row, "right"))
        box = error.row - (ends[i] - len(items[i]))
        in_image = InputError.in_row(box, error.column, error.fault)
        raise InputError(f"{side}[{i}]: {in_image}") from None
