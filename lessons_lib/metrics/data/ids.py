"""Image ids and class labels: turning them into small numbers, and pairing two lists of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from lessons_lib.errors import InputError
from lessons_lib.metrics.arrays import Ints, plain

Id = int | str


class Coded(NamedTuple):
    """A column of ids, kept as its distinct `values` and each row's `index` into them."""

    values: Sequence[Id]
    index: Ints  # type: ignore[assignment]


def as_id(value: Any, what: str = "ids") -> Id:
    """A plain int or str. Whole floats, as detectors give for classes, count as ints.

    >>> as_id(np.float32(3)), as_id("car")
    (3, 'car')
    """
    if type(value) in (int, str):
        return value
    value = value.item() if hasattr(value, "item") else value
    if isinstance(value, str):
        return value
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        return int(value)
    raise InputError(f"{what} must be whole numbers or text, but one is {value!r}.")


def loosely(value: Id) -> Id:
    """What is left of an id without its leading zeros or its letter case.

    >>> loosely("007"), loosely("Car")
    (7, 'car')
    """
    if isinstance(value, int):
        return value
    return int(value) if value.isdecimal() and len(value) < 100 else value.casefold()


def is_number(value: Id) -> bool:
    """Whether an id is a whole number, or text made of digits.

    >>> is_number("007"), is_number("car")
    (True, False)
    """
    return isinstance(loosely(value), int)


def in_order(values: Iterable[Id]) -> tuple[Id, ...]:
    """Distinct ids, sorted: those made of digits as numbers, then the others as text.

    >>> in_order(["b", "10", 9, "9"])
    (9, '10', 'b')
    """
    values = list(values)
    if {*map(type, values)} == {int}:
        return tuple(sorted(set(values)))
    distinct: dict[str, Id] = {}
    for value in values:
        distinct.setdefault(str(value), value)

    def key(text: str) -> tuple[bool, Id, str]:
        loose = loosely(distinct[text])
        return (False, loose, text) if isinstance(loose, int) else (True, 0, text)

    return tuple(distinct[text] for text in sorted(distinct, key=key))


def find(values: Sequence[Id], among: Sequence[Id]) -> Ints:
    """Where each value stands among the others, or -1.

    1 is "1". Failing that it is "001", and "car" is "Car", unless that could mean two things.

    >>> find(["1", 2, "CAR", "bus"], among=[1, "002", "car"])
    array([ 0,  1,  2, -1])
    """
    if tuple(values) == tuple(among) and len(set(among)) == len(among):
        return np.arange(len(values), dtype=np.int64)
    same = dict(zip(among, range(len(among))))
    found = list(map(same.get, values, repeat(-1)))
    if -1 in found and {*map(type, values), *map(type, among)} != {int}:
        keys = [loosely(value) for value in among]
        seen = Counter(keys)
        loose = {key: i for i, key in enumerate(keys) if seen[key] == 1}
        text = {str(value): i for i, value in enumerate(among)}
        found = [text.get(str(value), loose.get(loosely(value), -1)) for value in values]
    return np.array(found, dtype=np.int64)


def encode(column: Any, n: int, what: str) -> Coded:
    """A column of n ids, or one id for all rows, as sorted distinct values and an index.

    >>> encode(["car", "bus", "car"], 3, "labels")
    Coded(values=('bus', 'car'), index=array([1, 0, 1]))
    """
    values, index = column if isinstance(column, Coded) else _distinct(plain(column), n, what)
    if len(index) != n:
        raise InputError(f"There are {n} boxes but {len(index)} {what}. Give one for each box.")
    used = np.flatnonzero(np.bincount(index, minlength=len(values)))
    ids = [as_id(values[i], what) for i in used.tolist()]
    ordered = in_order(ids)
    position = np.zeros(len(values), np.int64)
    position[used] = find(ids, among=ordered)
    return Coded(ordered, position[index])


def _is_single(ids: Any) -> bool:
    is_scalar = isinstance(ids, str | bytes) or getattr(ids, "ndim", 1) == 0
    return is_scalar or not isinstance(ids, Iterable)


def _distinct(column: Any, n: int, what: str) -> tuple[Sequence[Any], Ints]:
    if _is_single(column):
        return [column], np.zeros(n, np.int64)
    if getattr(column, "ndim", 1) != 1:
        raise InputError(f"{what} must be one per box, but its shape is {column.shape}.")
    if isinstance(column, np.ndarray):
        if column.dtype.kind in "iuf":
            values, index = np.unique(column, return_inverse=True)
            return values.tolist(), index
        column = column.tolist()
    column = list(column)
    try:
        codes = {value: code for code, value in enumerate(dict.fromkeys(column))}
    except TypeError:
        raise InputError(f"{what} must be whole numbers or text, one for each box.") from None
    return list(codes), np.fromiter(map(codes.__getitem__, column), np.int64, len(column))


def id_list(values: Any, what: str) -> list[Id]:
    """One id, or many, as a list.

    >>> id_list("car", "labels"), id_list(range(2), "labels")
    (['car'], [0, 1])
    """
    values = plain(values)
    values = [values] if _is_single(values) else list(values)
    if len(values) > 1 and isinstance(values[0], bool | np.bool_) and what.endswith("image_ids"):
        raise InputError(f"{what} takes ids, not a mask of True and False. Give ids[mask].")
    return [as_id(value, what) for value in values]


def counted(n: int, one: str, many: str = "") -> str:
    """A number with its noun.

    >>> counted(1, "class", "classes"), counted(1200, "image")
    ('1 class', '1,200 images')
    """
    return f"{n:,} {one if n == 1 else many or one + 's'}"


def some(values: Sequence[object], most: int = 3) -> str:
    """The first few values, for a message.

    >>> some(["a", "b", "c", "d", "e"])
    "'a', 'b', 'c' and 2 more"
    """
    more = f" and {len(values) - most:,} more" if len(values) > most else ""
    return ", ".join(map(repr, values[:most])) + more
