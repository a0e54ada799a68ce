"""Saying in words how a function's result differs from the right one."""

from traceback import format_exception_only
from typing import Any

from ...language import N_, _, sentences
from ..guard import Outcome
from ..values import describe, is_undefined, leaves, same

_MOST_PRINTED = 6  # lines
_ARRAY_ADVICE = N_(
    "Python's `and`, `or`, `if`, `max` and `min` work on single values, and one of them met a "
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
        summary = _(
            "Your function raised `{name}` on this case.", name=type(outcome.error).__name__
        )
        if isinstance(outcome.error, TypeError) and not outcome.where:
            summary = _("The checker could not call your function as `{call}`.", call=call)
        details += [_("At {place}", place=outcome.where)] if outcome.where else []
        details.append("".join(format_exception_only(outcome.error)).strip()[:400])
        if "truth value of an array with more than one" in details[-1]:
            summary = sentences(summary, _(_ARRAY_ADVICE))
    if outcome.empty_function:
        empty = _("It calls `{name}`, whose body is still empty.", name=outcome.empty_function)
        summary = sentences(summary, empty)
    if lines := outcome.printed.splitlines():
        details += [_("It printed:"), *(f"  {line[:200]}" for line in lines[:_MOST_PRINTED])]
        if len(lines) > _MOST_PRINTED:
            details.append("  " + _("... ({n} lines in all)", n=len(lines)))
    return summary, "\n".join(details)


def _difference(got: Any, expected: Any) -> str:
    if got is None:
        return _("Your function returned None. Does every path through it end in a `return`?")
    if _is_flat(got) and _is_flat(expected) and len(got) != len(expected):
        words = N_("Your result has {size} on this case, and should have {n}.")
        return _(words, size=describe(got), n=len(expected))
    if describe(got) != describe(expected):
        wanted, found = (
            _("a list of {size}", size=describe(x)) if isinstance(x, list) else describe(x)
            for x in (expected, got)
        )
        words = N_("The result has the wrong type or shape: it should be {wanted}, and is {found}.")
        return _(words, wanted=wanted, found=found)
    if _has_text(got) and not _has_text(expected):
        return _(
            "Your result holds text. It should hold numbers, or True and False, without quotes."
        )
    if is_undefined(got) and not is_undefined(expected):
        return _("Your function gave nan or inf. That usually comes from dividing by zero.")
    if same(got, expected, tolerance=0.005) and all(
        leaf == round(leaf, 4) for leaf in leaves(got) if isinstance(leaf, float)
    ):
        return _("Your result is close, but seems to be rounded. Return it with all its digits.")
    return _("Your function gives the wrong result on this case.")


def _is_flat(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(item, list) for item in value)


def _has_text(value: Any) -> bool:
    return any(isinstance(leaf, str) for leaf in leaves(value))
