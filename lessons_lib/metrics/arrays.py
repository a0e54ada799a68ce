"""Names for the kinds of array, and the checks that turn what users pass into them."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lessons_lib.errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Bits = NDArray[np.uint64]

LARGEST = 1e100  # products of larger numbers could overflow


def plain(values: Any) -> Any:
    """A tensor or a pandas column as lists, whatever its type; anything else as it is."""
    is_series = hasattr(values, "iloc") and values.ndim == 1
    return values.tolist() if is_series or hasattr(values, "detach") else values


def as_floats(values: ArrayLike, what: str, width: int | None = None) -> Floats:
    """A fresh float64 column, or a table of `width` columns, of finite numbers.

    A table is stored column by column, so that `table.T` gives each column in one piece.

    >>> as_floats([1, 2, 3, 4], "boxes", width=4)
    array([[1., 2., 3., 4.]])
    """
    need = f"rows of {width} numbers" if width else "one number per box"
    try:
        array = np.array(plain(values), dtype=np.float64, order="F", ndmin=1)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{what} must be {need}: {error}") from None
    if width and (array.shape == (width,) or len(array) == 0):
        array = array.reshape(-1, width)
    if array.shape[1:] != ((width,) if width else ()):
        raise InputError(f"{what} must be {need}, but its shape is {array.shape}.")
    if array.size and not -LARGEST < array.min() <= array.max() < LARGEST:
        row = int(np.nonzero(~(abs(array) < LARGEST))[0][0])
        fault = f"is {array[row].tolist()}. Every value must be a finite number."
        raise InputError.in_row(row, what, fault)
    return array


def checked_number(name: str, value: Any, low: float, high: float = math.inf) -> Any:
    """A plain number from `low` to `high`. Where `low` is an int, it has to be a whole one."""
    whole = isinstance(low, int)
    is_number = isinstance(value, Integral if whole else Real)
    if not (is_number and low <= value <= high):
        kind = "a whole number" if whole else "a number"
        limits = f"from {low:g} to {high:g}" if high < math.inf else f"of {low:g} or more"
        raise InputError(f"{name} must be {kind} {limits}, not {value!r}.")
    return int(value) if whole else float(value)


def divide(part: ArrayLike, whole: ArrayLike) -> Floats:
    """part / whole for arrays of counts, with nan for 0 / 0.

    >>> divide([1, 0], [2, 0])
    array([0.5, nan])
    """
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.divide(part, whole)


def mean_of_defined(values: Floats) -> float:
    """The mean of the values that are not nan; nan when none is.

    >>> mean_of_defined(np.array([0.25, np.nan, 0.75]))
    0.5
    """
    defined = values[~np.isnan(values)]
    return float(defined.mean()) if defined.size else float("nan")
