"""Saying in words how a function's result differs from the right one."""

from traceback import format_exception_only
from typing import Any

from ..guard import Outcome
from ..values import describe, is_undefined, leaves, same

_MOST_PRINTED = 6  # lines
_ARRAY_ADVICE = (
    " Python's `and`, `or`, `if`, `max` and `min` work on single values, and one of them met a "
    "whole array. Arrays have `&`, `|`, `np.where`, `np.maximum` and `np.minimum`."
)


def explain(outcome: Outcome, expected: Any, call: str) -> tuple[str, str]:
    """A sentence on what went wrong, and the lines that back it up: the error, and any printing.

    >>> explain(Outcome([0.5]), 0.5, "iou(a, b)")[0]
    'The result has the wrong type or shape: it should be a number, and is a list of 1 value.'
    """
    details = []
    if outcome.error is None:
        summary = _difference(outcome.value, expected)
    else:
        summary = f"Your function raised `{type(outcome.error).__name__}` on this case."
        if isinstance(outcome.error, TypeError) and not outcome.where:
            summary = f"The checker could not call your function as `{call}`."
        details += [f"At {outcome.where}"] if outcome.where else []
        details.append("".join(format_exception_only(outcome.error)).strip()[:400])
        if "truth value of an array with more than one" in details[-1]:
            summary += _ARRAY_ADVICE
    if outcome.empty_function:
        summary += f" It calls `{outcome.empty_function}`, whose body is still empty."
    if lines := outcome.printed.splitlines():
        details += ["It printed:", *(f"  {line[:200]}" for line in lines[:_MOST_PRINTED])]
        if len(lines) > _MOST_PRINTED:
            details.append(f"  ... ({len(lines)} lines in all)")
    return summary, "\n".join(details)


def _difference(got: Any, expected: Any) -> str:
    if got is None:
        return "Your function returned None. Does every path through it end in a `return`?"
    if _is_flat(got) and _is_flat(expected) and len(got) != len(expected):
        return f"Your result has {describe(got)} on this case, and should have {len(expected)}."
    if describe(got) != describe(expected):
        wanted, found = (
            f"a list of {describe(x)}" if isinstance(x, list) else describe(x)
            for x in (expected, got)
        )
        return f"The result has the wrong type or shape: it should be {wanted}, and is {found}."
    if _has_text(got) and not _has_text(expected):
        return "Your result holds text. It should hold numbers, or True and False, without quotes."
    if is_undefined(got) and not is_undefined(expected):
        return "Your function gave nan or inf. That usually comes from dividing by zero."
    if same(got, expected, tolerance=0.005) and all(
        leaf == round(leaf, 4) for leaf in leaves(got) if isinstance(leaf, float)
    ):
        return "Your result is close, but seems to be rounded. Return it with all its digits."
    return "Your function gives the wrong result on this case."


def _is_flat(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(item, list) for item in value)


def _has_text(value: Any) -> bool:
    return any(isinstance(leaf, str) for leaf in leaves(value))
