"""Comparing and showing values, whether they came as lists, tuples or arrays."""

import math
import reprlib
from collections import deque
from collections.abc import Collection, Mapping, ValuesView
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from ..language import _, ngettext
from ..tables import text_columns

_MOST_SHOWN = 60  # items of one list


def plain(value: Any, depth: int = 6) -> Any:
    """The same value in Python's own numbers, lists, sets and dicts.

    >>> plain((np.float32(0.5), np.arange(2)))
    [0.5, [0, 1]]
    """
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    elif isinstance(value, deque | ValuesView):
        value = list(value)
    elif hasattr(type(value), "__array__"):  # such as a pandas table or a tensor
        value = np.asarray(value).tolist()
    if isinstance(value, list | tuple | range | Mapping) and (depth == 0 or len(value) > 10_000):
        return _TooLarge()
    if isinstance(value, list | tuple | range):
        return [plain(item, depth - 1) for item in value]
    if isinstance(value, Mapping):
        return {key: plain(item, depth - 1) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return set(value)
    if isinstance(value, Real | Decimal):
        try:
            number = float(value)
        except OverflowError:
            return math.inf
        return value if isinstance(value, int) else number
    return value


def same(a: Any, b: Any, tolerance: float = 1e-5) -> bool:
    """Whether two plain values agree, give or take the rounding of float32. nan equals nan.

    >>> same([0.1 + 0.2, math.nan], [0.3, math.nan]), same([1], 1)
    (True, False)
    """
    if isinstance(a, int | float) and isinstance(b, int | float):
        return math.isclose(a, b, rel_tol=1e-5, abs_tol=tolerance) or (a != a and b != b)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(same(x, y, tolerance) for x, y in zip(a, b))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key], tolerance) for key in a)
    return type(a) is type(b) and isinstance(a, str | set | None) and a == b


def leaves(value: Any) -> list[Any]:
    """Everything inside a plain value, however deeply nested.

    >>> leaves([[1, 2], {"a": 3}])
    [1, 2, 3]
    """
    if isinstance(value, list | set | dict):
        items = value.values() if isinstance(value, dict) else value
        return [leaf for item in items for leaf in leaves(item)]
    return [value]


def is_undefined(value: Any) -> bool:
    """Whether a plain value holds nan or inf."""
    return any(isinstance(leaf, float) and not math.isfinite(leaf) for leaf in leaves(value))


def describe(value: Any) -> str:
    """The type and shape of a plain value, in words.

    >>> describe([[1, 2, 3], [4, 5, 6]]), describe(0.5)
    ('2 rows of 3 values', 'a number')
    """
    if isinstance(value, int | float):
        return _("a number")
    if isinstance(value, list):
        rows = {describe(item) if isinstance(item, list) else "" for item in value}
        if rows <= {""}:
            return ngettext("{n} value", "{n} values", len(value))
        if len(rows) > 1:
            return _("{n} rows of unequal length", n=len(value))
        return ngettext("{n} row of {size}", "{n} rows of {size}", len(value), size=rows.pop())
    names = {type(None): "None", str: _("text"), set: _("a set"), dict: _("a dict")}
    return names.get(type(value), _("an object of type {name}", name=type(value).__name__))


def show(value: Any) -> str:
    """A plain value as short text.

    >>> show([1 / 3, 2.0, True])
    '[0.33333, 2, True]'
    """
    if isinstance(value, float):
        return f"{value:.5g}"
    if isinstance(value, list):
        items, brackets = [show(item) for item in value], "[]"
    elif isinstance(value, dict):
        items, brackets = [f"{show(key)}: {show(item)}" for key, item in value.items()], "{}"
    elif isinstance(value, set) and value:
        items, brackets = sorted(show(plain(item)) for item in value), "{}"
    else:
        return reprlib.repr(value)
    text = ", ".join(items[:_MOST_SHOWN] + ["..."] * (len(items) > _MOST_SHOWN))
    return brackets[0] + (text if len(text) < 900 else text[:900] + " ...") + brackets[1]


def lay_out(rows: Mapping[str, Any], exactly: Collection[str] = ()) -> str:
    """Named values one under another. Those shown `exactly` can be pasted into a cell.

    >>> print(lay_out({"boxes": np.array([[0, 1], [2, 3]]), "n": 2.0}, exactly=["boxes"]))
    boxes = np.array([[0, 1],
                      [2, 3]])
    n = 2
    """
    width = max(map(len, rows.keys() - exactly), default=0)
    lines = []
    for name, value in rows.items():
        label, write = (name, repr) if name in exactly else (name.ljust(width), show)
        start, end = f"{label} = ", ""
        if isinstance(value, np.ndarray) and not value.size:
            start, end, value = f"{start}np.zeros(", f", dtype={value.dtype.name!r})", value.shape
        elif isinstance(value, np.ndarray):
            start, end, value = f"{start}np.array(", ")", value.tolist()
        text = write(value)
        if isinstance(value, list) and 1 < len(value) <= 20 and isinstance(value[0], list | tuple):
            text = "[" + f",\n {' ' * text_columns(start)}".join(map(write, value)) + "]"
        lines.append(start + text + end)
    return "\n".join(lines)


class _TooLarge:
    def __repr__(self) -> str:
        return _("<too large to show>")
