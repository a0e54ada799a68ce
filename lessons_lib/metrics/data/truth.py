"""Truth: the objects that are really there."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.errors import InputError
from lessons_lib.metrics.arrays import Ints
from lessons_lib.metrics.boxes import look_like_fractions
from lessons_lib.metrics.data.columns import Boxes
from lessons_lib.metrics.data.ids import Id, find, id_list, in_order, is_number, some
from lessons_lib.metrics.data.names import ClassNames, names_by_label, told_apart


class Truth(Boxes):
    """The objects that are really there: boxes, each with a class label and an image id.

    Arguments are as for `Detections`. By keyword:

    - `all_image_ids`: every image, those without objects too.
    - `class_names`: a name for each label, as a map, or as a list for the labels 0, 1, 2...
    - `crowd`, `difficult`: a flag per box. A class named DontCare marks regions to disregard.
    - `area`: what COCO's size ranges go by, where it is not the box's own area.
    - `truncation`, `occlusion`: KITTI's attributes.
    - `image_sizes`, `image_paths`, `file_names`: maps from image id to (width, height), to a file,
      and to the name that the labels give it.
    - `normalised`: boxes are fractions of the image, so their size in pixels is unknown. By
      default they are if they all lie between about 0 and 1.

    >>> import lessons_lib as ll
    >>> ll.Truth([[0, 0, 4, 4], [5, 5, 9, 9]], ["car", "bus"], 1, all_image_ids=[1, 2, 3])
    Truth(2 boxes, 2 classes, 3 images)
    """

    def __init__(
        self,
        boxes: ArrayLike,
        labels: Any,
        image_ids: Any,
        *,
        box_format: str = "xyxy",
        all_image_ids: Any = None,
        class_names: ClassNames = None,
        crowd: ArrayLike | None = None,
        difficult: ArrayLike | None = None,
        area: ArrayLike | None = None,
        truncation: ArrayLike | None = None,
        occlusion: ArrayLike | None = None,
        image_sizes: Mapping[Any, tuple[float, float]] | None = None,
        image_paths: Mapping[Any, Path | str] | None = None,
        file_names: Mapping[Any, str] | None = None,
        normalised: bool | None = None,
        left_out: Iterable[str] = (),
        notices: Iterable[str] = (),
        source: str = "",
    ) -> None:
        super().__init__(boxes, labels, image_ids, box_format, notices)
        if self.inverted.any():
            row = int(self.inverted.argmax())
            box = f"{self._columns['boxes'][row].tolist()}, read as {box_format},"
            fault = f"is inverted: {box} has a negative side. Fix it, or check the box format."
            raise InputError.in_row(row, "the truth", fault)
        zeros = np.zeros(len(self))
        self.crowd = self._column("crowd", crowd, zeros) != 0
        self.difficult = self._column("difficult", difficult, zeros) != 0
        self.area = self._column("area", area, self.box_area)
        self.truncation = self._column("truncation", truncation, zeros)
        self.occlusion = self._column("occlusion", occlusion, zeros)
        for name, given in [("image_sizes", image_sizes), ("image_paths", image_paths)]:
            if not isinstance(given, Mapping | None):
                raise InputError(f"{name} must be a dict, with an entry for each image id.")
        self.image_sizes, self.file_names = dict(image_sizes or {}), dict(file_names or {})
        self.image_paths = {image: Path(path) for image, path in (image_paths or {}).items()}
        as_fractions = self.solids is None and look_like_fractions(self.boxes)
        self.normalised = as_fractions if normalised is None else normalised
        self.left_out = tuple(left_out)  # the names of classes that `select` took away
        self.source = source  # the file or folder that `load` read
        self.lists_all_images = all_image_ids is not None
        if self.lists_all_images:
            self._list_images(in_order(id_list(all_image_ids, "all_image_ids")))
        named = self._name_classes(class_names)
        self._options |= {
            "all_image_ids": self.images if self.lists_all_images else None,
            "class_names": named,
            "image_sizes": self.image_sizes,
            "image_paths": self.image_paths,
            "file_names": self.file_names,
            "normalised": normalised,
            "left_out": self.left_out,
            "source": source,
        }
        self._freeze()

    def _list_images(self, images: tuple[Id, ...]) -> None:
        position = find(self.images, among=images)
        if unlisted := [self.images[i] for i in np.flatnonzero(position < 0).tolist()]:
            raise InputError(
                f"The truth has objects on images that it does not list: {some(unlisted)}. "
                "Add them to the list of images, or remove those objects.",
                int(np.argmax(position[self.image_index] < 0)),
            )
        self.images, self.image_index = images, position[self.image_index]

    def _name_classes(self, class_names: ClassNames) -> dict[Id, str]:
        """Set `class_names`, one for each of `classes`. A named class needs no objects."""
        named = names_by_label(class_names, self.classes)
        self.lists_all_classes = bool(named)
        by_name = {name: label for label, name in named.items() if not is_number(name)}
        labels = [c if c in named else by_name.get(str(c), c) for c in self.classes]
        unnamed = np.flatnonzero(find(labels, among=list(named)) < 0).tolist()
        classes = in_order([*named, *(labels[i] for i in unnamed)])
        self.classes, self.class_index = classes, find(labels, classes)[self.class_index]
        self.class_names = told_apart([named.get(label, str(label)) for label in classes], classes)
        return named

    @property
    def names(self) -> np.ndarray:
        """Each box's class name."""
        return np.array(self.class_names, dtype=str)[self.class_index]

    @property
    def is_dont_care_class(self) -> np.ndarray:
        """Which of `classes` is DontCare: no class of object, but regions to disregard."""
        return np.array([name.casefold() == "dontcare" for name in self.class_names], bool)

    def find_classes(self, labels: Sequence[Id]) -> Ints:
        """Where each label or class name stands in `classes`, or -1."""
        found = super().find_classes(labels)
        if (found < 0).any():
            return np.where(found >= 0, found, find(labels, among=self.class_names))
        return found

    def select(self, rows: Any = None, *, labels: Any = None, image_ids: Any = None) -> Self:
        """The objects in these rows (a mask or numbers), classes and images."""
        changes: dict[str, Any] = {}
        if labels is not None:
            labels = id_list(labels, "labels")
            kept = self.find_classes(labels)
            if unknown := [label for label, i in zip(labels, kept) if i < 0]:
                raise InputError(
                    f"The truth has no class {some(unknown)}, only {some(self.class_names, 10)}."
                )
            changes["class_names"] = {self.classes[i]: self.class_names[i] for i in kept}
        if image_ids is not None:
            image_ids = id_list(image_ids, "image_ids")
            kept = find(image_ids, among=self.images)
            if unknown := [image for image, i in zip(image_ids, kept) if i < 0]:
                raise InputError(
                    f"The truth has no image {some(unknown)}. Its ids are like {some(self.images)}."
                    " List images without objects in all_image_ids."
                )
            if self.lists_all_images:
                changes["all_image_ids"] = [self.images[i] for i in kept]
        chosen = self._rows(rows, labels, image_ids)
        on_images = chosen if labels is None else self._rows(rows, None, image_ids)
        same_images = np.isin(self.image_index, self.image_index[on_images])
        lost = np.setdiff1d(self.class_index[same_images], self.class_index[chosen])
        changes["left_out"] = [*self.left_out, *(self.class_names[i] for i in lost)]
        return self._part(chosen, changes)
