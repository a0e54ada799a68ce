"""One image's boxes as other libraries hold them. None of those libraries is imported."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lessons_lib.errors import InputError
from lessons_lib.metrics.data.ids import Id, id_list, some

# The keys of COCO's annotations, of which torchvision's CocoDetection gives a list for each image.
IN_COCO = {"bbox": "boxes", "category_id": "labels", "score": "scores"}
ORIENTED = (
    "The boxes are oriented, and their upright bounds would give another mAP. Give their rows "
    "to ll.Truth and ll.Detections with box_format='bev'."
)


@dataclass
class Item:
    """One image's `columns` as arrays, and what it says about itself."""

    columns: dict[str, np.ndarray]
    box_format: str  # empty, unless the item says it
    model_names: dict[Id, str] | None  # all that the model knows
    class_names: dict[Id, str]  # those, or else the names of this image's classes
    image_id: Any
    reach: float = 0  # see `_from_hugging_face`

    def __len__(self) -> int:
        return len(self.columns["boxes"])


def is_item(value: Any) -> bool:
    """Whether this looks like one image's boxes."""
    return isinstance(value, Mapping) or hasattr(value, "xyxy") or hasattr(value, "boxes")


def read_item(value: Any, scored: bool) -> Item:
    """A checked copy of one image's prediction if `scored`, or else of its target."""
    fields = _fields(value)
    if fields.keys() == {"image_id"}:  # torchvision's target for an image without objects
        fields = {**fields, "boxes": []}
    if fields.get("boxes") is None:
        raise InputError(f"It has no 'boxes'. Its keys are {some(list(fields), 8) or 'none'}.")
    boxes = _boxes(fields["boxes"])
    columns = {"boxes": boxes}
    for name in ("labels", "scores") if scored else ("labels", "iscrowd", "area"):
        if fields.get(name) is not None:
            columns[name] = _column(fields[name], name, len(boxes))
        elif len(boxes) and name in ("labels", "scores"):
            advice = "Give the targets first." if name == "scores" else "Give each box a class."
            raise InputError(f"It has boxes but no {name!r}. {advice}")
    own_format = getattr(getattr(fields["boxes"], "format", None), "name", "")  # BoundingBoxes'
    box_format = (
        own_format.lower() if isinstance(value, Mapping) else fields.get("box_format", "xyxy")
    )
    names = model_names = getattr(value, "names", None)  # Ultralytics' Results has them
    if fields.get("class_name") is not None and len(boxes):  # supervision has one for each box
        each = _column(fields["class_name"], "labels", len(boxes))
        names = dict(zip(id_list(columns["labels"], "labels"), map(str, each)))
    item = Item(columns, box_format, model_names, names or {}, fields.get("image_id"))
    return _from_hugging_face(item, fields) if "class_labels" in fields else item


def _from_hugging_face(item: Item, fields: Mapping[str, Any]) -> Item:
    """A target of an image processor, back in pixels of the original image."""
    boxes = item.columns["boxes"]
    if "orig_size" not in fields or boxes.max(initial=0) > 2:
        raise InputError(
            "With 'class_labels' go 'orig_size' and boxes as fractions, as Hugging Face's image "
            "processors give them. For any other target, call that key 'labels'."
        )
    original = _array(fields["orig_size"], "orig_size").ravel()[::-1]
    scale = _array(fields.get("size", fields["orig_size"]), "size").ravel()[::-1] / original
    columns = item.columns | {"boxes": boxes * np.tile(original, 2)}
    if "area" in columns:  # that of the resized image; 0 stands for the box's own
        columns["area"] = columns["area"] / scale.prod() * ("size" in fields)
    # An image of another shape than the original was stretched, or else padded to the right and
    # below. Padding starts where this reach is 1, so a box beyond that rules it out.
    reach = (boxes[:, :2] + boxes[:, 2:] / 2) * scale / scale.min()
    reshaped = scale > 1.01 * scale.min()
    return replace(
        item, columns=columns, box_format="cxcywh", reach=reach[:, reshaped].max(initial=0)
    )


def _fields(value: Any) -> Mapping[str, Any]:
    """Any kind of item as torchvision's dict."""
    if isinstance(value, Mapping):
        return {"labels": value["class_labels"], **value} if "class_labels" in value else value
    if isinstance(value, list | tuple) and all(
        isinstance(a, Mapping) and "bbox" in a for a in value
    ):
        keys = {key for annotation in value for key in annotation}
        columns = {IN_COCO.get(key, key): [a[key] for a in value if key in a] for key in keys}
        return {"boxes": [], **columns, "image_id": None, "box_format": "xywh"}
    if getattr(value, "obb", None) is not None or hasattr(value, "xywhr"):
        raise InputError(ORIENTED)
    boxes = getattr(value, "boxes", value)  # Ultralytics' Results holds its Boxes
    if all(hasattr(boxes, name) for name in ("cls", "conf", "xyxy")):
        return {"boxes": boxes.xyxy, "labels": boxes.cls, "scores": boxes.conf}
    if all(hasattr(value, name) for name in ("class_id", "confidence", "xyxy")):  # supervision
        data = getattr(value, "data", {})
        if "xyxyxyxy" in data:
            raise InputError(ORIENTED)
        return {**data, "boxes": value.xyxy, "labels": value.class_id, "scores": value.confidence}
    if isinstance(value, list | tuple) and any(map(_is_image, value)):
        raise InputError("It is a whole batch, not one image. Collect with extend, not append.")
    raise InputError(
        f"It is of type {type(value).__name__}. Give a dict with 'boxes', 'labels' and, for a "
        "prediction, 'scores'; or supervision's Detections; or Ultralytics' Results with boxes. "
        "An image with nothing in it has empty lists there."
    )


def _is_image(value: Any) -> bool:
    return is_item(value) or (isinstance(value, list) and all(map(is_item, value)))


def _boxes(values: Any) -> np.ndarray:
    boxes = _array(values, "boxes")
    if boxes.ndim > 2:
        raise InputError(
            f"Its boxes have shape {boxes.shape}, like a whole batch. Give one item for each "
            "image, with boxes of shape (N, 4)."
        )
    if boxes.size and boxes.shape[-1:] != (4,):
        raise InputError(
            f"Its boxes have shape {boxes.shape}, not (N, 4). Scores and labels have keys of "
            "their own. For oriented boxes, use ll.Truth and ll.Detections with box_format='bev'."
        )
    return boxes.reshape(-1, 4)


def _column(values: Any, name: str, n: int) -> np.ndarray:
    column = _array(values, name)
    if column.size != n or (n and column.shape not in ((), (n,), (n, 1))):
        raise InputError(
            f"It has {n} boxes, but {name!r} has shape {column.shape}. Give one for each box."
        )
    return column.ravel()


def _array(values: Any, name: str) -> np.ndarray:
    """A copy in NumPy, since a loop may write the next image into the same memory."""
    if hasattr(values, "detach"):  # a tensor: it may have gradients, or be on a GPU
        values = values.detach().cpu()
        values = (values.double() if values.is_floating_point() else values).numpy()
    elif isinstance(values, list | tuple):  # perhaps of tensors
        values = [each.tolist() if hasattr(each, "tolist") else each for each in values]
    try:
        return np.array(values, None if name == "labels" else np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name!r} is no array of numbers: {error}") from None
