"""The truth or the detections as read from files, before the two are paired."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from lessons_lib.errors import InputError
from lessons_lib.metrics.arrays import Floats, Ints
from lessons_lib.metrics.data.ids import Coded, Id
from lessons_lib.tables import printable

Sizes = dict[Id, tuple[float, float]]  # each image's width and height

ROW_OF = {"boxes": "box", "scores": "score"}
ROTATED = (
    "Evaluating them as upright boxes would give a wrong number. In Python, pass them to ll.Truth "
    'and ll.Detections with box_format="bev", and evaluate with protocol="bev", as in chapter 12.'
)


@dataclass
class Parsed:
    """Columns with a row for each box, and what the files say about images and classes."""

    path: Path
    where: Callable[[int], str]  # the file and the line or record of a row, for messages
    boxes: Floats
    box_format: str
    labels: Coded
    image_ids: Coded
    layout: str  # the format and the kind of box, in words
    scores: Floats | None = None
    score_may_be_second: bool = False  # lines of six numbers do not say where their score is
    may_be_rotated: bool = False  # nor, in truth, whether their last number is an angle
    as_poses: "Parsed | None" = None  # the other reading of lines that may not be polygons
    score_hint: str = "Give each detection a score."  # advice for when scores are missing
    columns: dict[str, Floats] = field(default_factory=dict)  # crowd, difficult, area...
    ignored: int = 0  # objects with an "ignore" field set
    normalised: bool = False
    may_be_fractions: bool = False  # a table does not say what its unit is
    listed: list[Id] = field(default_factory=list)  # images named, with or without boxes
    lists_all_images: bool = False
    named_by_file: bool = False  # image ids are file stems, not numbers of the format's own
    file_names: dict[Id, str] = field(default_factory=dict)
    image_sizes: Sizes = field(default_factory=dict)
    class_names: dict[Id, str] = field(default_factory=dict)
    labels_are_ids: bool = False  # and not names, even if those are digits
    frames: dict[Id, tuple[dict[str, str], Id]] = field(default_factory=dict)  # video and frame
    keypoints: int = 0  # numbers that follow each box
    skipped: list[str] = field(default_factory=list)  # files in the folder that hold no labels
    images_by: str = ""  # "id" or "name", once they are paired with the truth's
    notices: list[str] = field(default_factory=list)

    @property
    def images(self) -> list[Id]:
        """Every image that these files list, or where they have no list, name."""
        named = [] if self.lists_all_images else self.image_ids.values
        return list(dict.fromkeys([*self.listed, *named]))

    def file_of(self, image: Id) -> Id:
        """The name of an image's file, or else its id."""
        return self.file_names.get(image, image)

    def noting(self, *notices: str) -> "Parsed":
        """A copy with these notices too."""
        return replace(self, notices=[*self.notices, *notices])

    @contextmanager
    def naming_the_line(self) -> Iterator[None]:
        """Let an error about a row of these columns name the file and the line instead."""
        try:
            yield
        except InputError as error:
            where = self.path if error.row is None else self.where(error.row)
            what = f"the {ROW_OF.get(error.column, error.column)} " if error.column else ""
            raise error_at(where, what + error.fault) from None


def error_at(where: object, message: str) -> InputError:
    """An error that starts with its file and line, and is safe to print in a terminal.

    >>> error_at("a.txt, line 3", "the score is missing.")
    InputError('a.txt, line 3: the score is missing.')
    """
    return InputError(printable(f"{where}: {message}"))


def clean_id(value: Id) -> Id:
    """A name without spaces around it, and with its spaces and accents stored in one way.

    >>> clean_id(" car "), clean_id(3)
    ('car', 3)
    """
    if isinstance(value, int):
        return value
    if value.isascii():
        return value.strip()
    return unicodedata.normalize("NFC", value.strip().replace("\N{NO-BREAK SPACE}", " "))


class Coder(dict[Id, int]):
    """Builds a column of ids piece by piece, numbering each id as it first turns up."""

    def __init__(self) -> None:
        self._pieces: list[Ints] = [np.zeros(0, np.int64)]

    def __missing__(self, value: Id) -> int:
        number = self[value] = len(self)
        return number

    def add(self, values: Iterable[Id]) -> None:
        """Append these rows."""
        self._pieces.append(np.fromiter(map(self.__getitem__, values), np.int64))

    def column(self) -> Coded:
        """All the rows so far."""
        return Coded([clean_id(value) for value in self], np.concatenate(self._pieces))


def coded(values: Iterable[Id]) -> Coded:
    """A column of ids as its distinct values and each row's position among them.

    >>> coded(["car", "bus", "car"])
    Coded(values=['car', 'bus'], index=array([0, 1, 0]))
    """
    coder = Coder()
    coder.add(values)
    return coder.column()


def first_row(column: Coded, value: Id) -> int:
    """The first row that holds this value.

    >>> first_row(coded(["car", "car", "bus"]), "bus")
    2
    """
    return int(np.argmax(column.index == column.values.index(value)))
