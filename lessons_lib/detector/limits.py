"""The check of a single number that the caller chooses: a setting, a seed, a count or a chance."""

import math
from numbers import Integral, Real
from typing import Any

from lessons_lib.errors import InputError


def checked_number(name: str, value: Any, low: float, high: float = math.inf) -> Any:
    """A plain number from `low` to `high`. Where `low` is an int, it has to be a whole one."""
    whole = isinstance(low, int)
    is_number = isinstance(value, Integral if whole else Real)
    if not (is_number and low <= value <= high):
        kind = "a whole number" if whole else "a number"
        limits = f"from {low:g} to {high:g}" if high < math.inf else f"of {low:g} or more"
        raise InputError(f"{name} must be {kind} {limits}, not {value!r}.")
    return int(value) if whole else float(value)
