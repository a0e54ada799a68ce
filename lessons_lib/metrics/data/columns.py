"""What truth and detections share: columns of boxes, class labels and image ids."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.errors import InputError, check_known
from lessons_lib.metrics.arrays import Floats, Ints, as_floats, plain
from lessons_lib.metrics.boxes import FORMATS, areas_of, convert_boxes, is_inverted
from lessons_lib.metrics.data.ids import Coded, Id, counted, encode, find, id_list
from lessons_lib.metrics.rotated import upright_bounds

MOST_BOXES_IN_AN_IMAGE = 100_000
SOLID_FORMATS = {"bev": (5, slice(2, 4)), "cuboid": (7, slice(3, 6))}  # width, size columns

OF_THE_WHOLE = "In the whole input: "
# To change one of these makes new input, which has to be checked for mix-ups again.
WHAT_IS_CHECKED = {"boxes", "box_format", "labels", "image_ids", "class_names", "as_declared"}


class Origin:
    """Stands for one input, and remembers the truths with which it has passed the checks."""

    def __init__(self) -> None:
        self.passed_with: set[Origin] = set()


class Boxes:
    """Read-only columns of boxes, each with a class label and an image id.

    `boxes` holds corners, whatever format came in. Rotated boxes keep their own rows in `solids`,
    and `boxes` holds their upright bounds.
    """

    def __init__(
        self, boxes: ArrayLike, labels: Any, image_ids: Any, box_format: str, notices: Iterable[str]
    ) -> None:
        self.box_format, self.notices = box_format, tuple(notices)
        self.origins = [Origin()]  # this input, then each that it is a part of
        self.solids: Floats | None = None
        check_known("box format", [*FORMATS, *SOLID_FORMATS], box_format)
        if box_format in SOLID_FORMATS:
            width, sizes = SOLID_FORMATS[box_format]
            given = self.solids = as_floats(boxes, "boxes", width)
            self.inverted = np.min(given[:, sizes], axis=1) < 0
            self.boxes = np.asfortranarray(upright_bounds(given))
            self.box_area = given[:, sizes][:, :2].clip(0).prod(axis=1)
        else:
            given = as_floats(boxes, "boxes", width=4)
            corners = box_format == "xyxy"
            self.boxes = given if corners else convert_boxes(given, box_format, "xyxy")
            self.inverted = is_inverted(self.boxes)
            # A given width and height are kept: x + w - x is not always w in floating point.
            self.box_area = areas_of(given.T) if corners else given[:, 2] * given[:, 3]
            self.box_area[self.inverted] = 0
        self.classes, self.class_index = encode(labels, len(given), "labels")
        self.images, self.image_index = encode(image_ids, len(given), "image_ids")
        per_image = np.bincount(self.image_index, minlength=1)
        if per_image.max() > MOST_BOXES_IN_AN_IMAGE:
            raise InputError(
                f"Image {self.images[int(per_image.argmax())]!r} has {per_image.max():,} boxes. "
                f"The limit is {MOST_BOXES_IN_AN_IMAGE:,}. Check the image ids, or split the image."
            )
        self._columns: dict[str, np.ndarray] = {"boxes": given}
        self._options: dict[str, Any] = {"box_format": box_format, "notices": self.notices}

    def _column(self, name: str, values: ArrayLike | None, default: Floats) -> Floats:
        """One checked number for each box, remembered for `select` and `replace`."""
        if values is None:
            return default
        column = self._columns[name] = as_floats(values, name)
        if len(column) != len(self):
            raise InputError(
                f"There are {len(self)} boxes but {len(column)} values of {name}. "
                "Give one for each box."
            )
        return column

    def _freeze(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False
        self._frozen = True

    def __setattr__(self, name: str, value: object) -> None:
        if "_frozen" in vars(self):
            raise AttributeError(f"{type(self).__name__} is read-only. Use .replace({name}=...).")
        super().__setattr__(name, value)

    def __len__(self) -> int:
        return len(self.boxes)

    def __repr__(self) -> str:
        boxes = counted(len(self), "box", "boxes")
        classes = counted(len(self.classes), "class", "classes")
        return f"{type(self).__name__}({boxes}, {classes}, {counted(len(self.images), 'image')})"

    @property
    def labels(self) -> np.ndarray:
        """Each box's class label."""
        return _spell_out(self.classes, self.class_index)

    @property
    def image_ids(self) -> np.ndarray:
        """Each box's image id."""
        return _spell_out(self.images, self.image_index)

    def find_classes(self, labels: Sequence[Id]) -> Ints:
        """Where each label stands in `classes`, or -1."""
        return find(labels, among=self.classes)

    def replace(self, **changes: Any) -> Self:
        """A copy with some of the constructor's arguments changed.

        New upright `boxes` are corners, as `.boxes` is, unless a `box_format` comes with them.
        """
        if "boxes" in changes and self.solids is None:
            changes = {"box_format": "xyxy", **changes}
        copy = self._rebuild(slice(None), changes)
        if not WHAT_IS_CHECKED & changes.keys():
            copy.origins.extend(self.origins)
        return copy

    def _part(self, rows: Ints, changes: dict[str, Any]) -> Self:
        """These rows. A notice from reading the files may not hold for them, so it says so."""
        notices = [OF_THE_WHOLE + notice.removeprefix(OF_THE_WHOLE) for notice in self.notices]
        part = self._rebuild(rows, {"notices": notices, **changes})
        part.origins.extend(self.origins)
        return part

    def _rebuild(self, rows: Any, changes: dict[str, Any]) -> Self:
        columns: dict[str, Any] = {name: column[rows] for name, column in self._columns.items()}
        columns["labels"] = Coded(self.classes, self.class_index[rows])
        columns["image_ids"] = Coded(self.images, self.image_index[rows])
        return type(self)(**{**columns, **self._options, **changes})

    def _rows(self, rows: Any, labels: Any, image_ids: Any) -> Ints:
        """Those of the rows, all by default, that have one of the labels and image ids."""
        chosen = np.arange(len(self))
        if rows is not None:
            try:
                chosen = np.atleast_1d(chosen[plain(rows), ...])
            except IndexError:
                raise InputError(
                    f"rows must be row numbers under {len(self)}, or a flag for each box. To "
                    "choose by class or image, write labels= or image_ids=."
                ) from None
        if labels is not None:
            wanted = self.find_classes(id_list(labels, "labels"))
            chosen = chosen[np.isin(self.class_index[chosen], wanted)]
        if image_ids is not None:
            wanted = find(id_list(image_ids, "image_ids"), among=self.images)
            chosen = chosen[np.isin(self.image_index[chosen], wanted)]
        return chosen


def _spell_out(values: Sequence[Id], index: Ints) -> np.ndarray:
    column = np.array(values)
    exact = len({*map(type, values)}) == 1 and column.dtype.kind != "f"  # huge ints turn to floats
    return (column if exact else np.array(values, object))[index]
