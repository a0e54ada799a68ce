"""Causes that show in an answer's results alone, because all its failures are of one kind."""

import re
from collections.abc import Sequence
from math import inf
from typing import Any

from ...language import N_
from ..typed import UNKNOWN_FUNCTION, UNKNOWN_NAME
from ..values import leaves, plain, same
from ..verdict import Cause
from .known import divided_by_zero
from .trial import Trial

_ERRORS = {  # Python's words, with the line at fault below them, and ours
    r"local variable '(?P<name>\w+)'.*\n.*: .*(?<![\w.])\1\(": N_(
        "You give a variable the name of the function `{name}`, so Python can no longer find that "
        "function here. Choose another name."
    ),
    r"local variable '(?P<name>\w+)'": N_(
        "`{name}` is used before it has a value. Does every path give it one?"
    ),
    r"name '(?P<name>\w+)' is not defined.*\n.*: .*(?<![\w.])\1\(": UNKNOWN_FUNCTION,
    r"name '(?P<name>\w+)' is not defined": UNKNOWN_NAME,
    r"'[\w.]*(?:int|float)\d*' object is not callable": N_(
        "You call a number as if it were a function. Is a `*` missing before a bracket, or has a "
        "variable taken a function's name?"
    ),
    r"for \+: 'set' and 'set'": N_("Sets cannot be added with `+`. Do you mean their sizes?"),
    r"for [*/]: .*'set'": N_("You calculate with a set itself, where you need its size."),
    r"only integers, slices|indices must be integers.*float": N_(
        "You use a value, such as a score, where Python needs a position in a list."
    ),
    r"assignment index out of range": N_(
        "You store at a position that the list does not have yet."
    ),
}


def common_symptom(trial: Trial, parameters: Sequence[str]) -> Cause | None:
    """The cause that all the failing cases share, if there is one."""
    outcomes = [trial.outcomes[case] for case in trial.failing]
    for pattern, cause in _ERRORS.items():
        found = [re.search(pattern, f"{each.error}\n{each.where}") for each in outcomes]
        if found[0] and all(found):
            return Cause(cause, **found[0].groupdict())

    if len(trial.failing) < len(trial.cases) / 2:
        for place, name in enumerate(parameters):
            empty = [i for i, case in enumerate(trial.cases) if not leaves(plain(case[place]))]
            if empty == trial.failing:
                cause = N_(
                    "Your function is right except when `{name}` is empty. What is due then?"
                )
                return Cause(cause, name=name)
        # Not inf, which is also the usual starting value of a search.
        if all(divided_by_zero(each) and each.value not in (inf, -inf) for each in outcomes):
            return Cause(
                N_("Your function is right except where it divides by 0. When is that divisor 0?")
            )

    pairs = [
        (_numbers(trial.outcomes[i].value), _numbers(trial.expected[i])) for i in trial.failing
    ]
    if all(right and same(got, right) for got, right in pairs):
        return Cause(N_("Your numbers are right, but they are not nested as the exercise asks."))
    if len({x for _, right in pairs for x in right}) <= 2:  # True and False agree by chance
        return None
    if all(same(sorted(got), sorted(right)) for got, right in pairs):
        return Cause(N_("Your result holds the right numbers, but in the wrong places."))
    if all(same([1 - x for x in got], right) for got, right in pairs):
        return Cause(N_("Your result is 1 minus the right one: it measures the opposite."))
    if all(same([x / 100 for x in got], right) for got, right in pairs):
        return Cause(N_("Your result is a percentage. Return a share, from 0 to 1."))
    return None


def _numbers(value: Any) -> list[Any]:
    found = leaves(value)
    return found if all(isinstance(leaf, int | float) for leaf in found) else []
