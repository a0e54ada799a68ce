"""The error that bad input raises, and the words for its cure in the place where it is read."""

import re
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from typing import Literal, Self

# Where a message will be read. The `lessons` command and `YourFiles` say so while they run.
PLACE: ContextVar[Literal["terminal", "script", "cell"]] = ContextVar("place", default="script")


class InputError(ValueError):
    """Input that cannot be evaluated. The message names the cause and the cure.

    Where a single box is at fault, `row` is its position, counted from 0.

    >>> import lessons_lib as ll
    >>> error = ll.InputError.in_row(3, "boxes", "is inverted.")
    >>> str(error), error.row
    ('Row 3 of boxes is inverted.', 3)
    """

    def __init__(self, message: str, row: int | None = None) -> None:
        super().__init__(message)
        self.row, self.column, self.fault = row, "", message

    @classmethod
    def in_row(cls, row: int, column: str, fault: str) -> Self:
        """An error about one row. It keeps its parts, for a caller that knows the file and line."""
        error = cls(f"Row {row} of {column} {fault}", row)
        error.column, error.fault = column, fault
        return error

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows: the message alone, since the cause is in the input."""
        return [f"{type(self).__name__}: {self}"]


def check_known(kind: str, known: Iterable[str], *names: object) -> None:
    """Raise InputError for the first of the names that is none of the `known` ones."""
    choices = list(known)
    if unknown := [name for name in names if name not in choices]:
        raise InputError(f"Unknown {kind} {unknown[0]!r}. Choose from {', '.join(choices)}.")


def worded(terminal: str, script: str, cell: str = "") -> str:
    """A cure in the words that work where it is read. A chapter's cell may have its own."""
    return {"terminal": terminal, "script": script, "cell": cell or script}[PLACE.get()]


def option(name: str, value: object) -> str:
    """An option of `load` as it is typed here: in a terminal, that is --class-offset -1.

    >>> option("class_offset", -1)
    'class_offset=-1'
    """
    flag = f"--{name.replace('_', '-')}"
    return worded(flag if value is True else f"{flag} {value}", f"{name}={value!r}")


def choose_classes(names: Sequence[str] = (), kitti: bool = False) -> str:
    """How to evaluate only these classes. Many names, or odd ones, are left for the user to type.

    >>> choose_classes(["car"])
    "ll.select_classes(truth, detections, ['car'])"
    """
    plain = 0 < len(names) <= 5 and all(re.fullmatch(r"\w[\w -]*", name) for name in names)
    names, protocol = list(names) if plain else ["NAME", "..."], ", protocol='kitti'" * kitti
    return worded(
        f'--classes "{",".join(names)}"',
        f"ll.select_classes(truth, detections, {names}{protocol})",
        f"files.load(classes={names}, protocol=PROTOCOL)",
    )
