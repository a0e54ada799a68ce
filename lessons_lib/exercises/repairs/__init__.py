"""Mistakes that any function can have, recognised by repairing a copy of the learner's code.

A mistake is named only if the repaired copy is right on every case, and its control is not.
`statements.py`, `expressions.py`, `containers.py` and `ranking.py` list the repairs.
"""

import ast
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, combinations
from typing import Any

from ...language import N_
from ..verdict import Cause
from . import containers, expressions, ranking, statements
from .own_code import Change, Definition, OwnCode, Repair

_REPAIRS = [
    statements.returns,
    expressions.python_traps,
    expressions.truth_tests,
    statements.lost_results,
    statements.starting_values,
    statements.indentation,
    statements.loops,
    ranking.directions,
    ranking.positions,
    expressions.formulas,
    expressions.comparisons,
    containers.own_lists,
    expressions.ends,
    expressions.outside_names,
]
_IN_A_HELPER = N_(
    "The mistake is in your `{name}`, or in what you pass to it. With the book's `{name}` in its "
    "place, your answer is right."
)


def find_repair(
    answer: Any,
    is_right: Callable[[Callable[..., Any]], bool],
    helpers: Mapping[str, Callable[[], Any]],
    deadline: float,
) -> tuple[list[Cause], str]:
    """The cause that a repair proves, if any, and where to look.

    `helpers` makes the book's versions of earlier answers. The search ends at `deadline`, by
    `time.process_time`.
    """
    try:
        code = OwnCode(answer)
    except Exception:  # There is no source, or it is of a kind that we do not edit.
        return [], ""
    if is_right(code.names[code.name]):  # The copy is not what ran, so it proves nothing.
        return [], ""

    suspects, fallback = list(code.definitions.values()), []
    for name in [name for name in code.definitions if name in helpers and name != code.name]:
        own, code.names[name] = code.names[name], helpers[name]()
        if is_right(code.names[code.name]):
            suspects = [code.definitions[name]]
            fallback = [Cause(_IN_A_HELPER, name=name)]
        code.names[name] = own

    def works(where: Definition, changes: list[Change]) -> bool:
        try:
            with code.repaired(where, changes) as function:
                return is_right(function)
        except (SyntaxError, ValueError, IndexError):  # such as a `break` moved out of its loop
            return False

    # A right helper and its caller may disagree about lists and arrays. Then look at the caller.
    handovers = (
        (where, [repair])
        for where in code.definitions.values()
        for repair in containers.between_functions(where, code.definitions)
    )
    attempts = ((where, repairs) for where in suspects for repairs in _attempts(where))
    for where, repairs in chain(handovers, attempts):
        if time.process_time() > deadline:
            break
        changes = [change for each in repairs for change in each.changes]
        control = [change for each in repairs for change in each.control or each.changes]
        if works(where, changes) and (control == changes or not works(where, control)):
            lines = dict.fromkeys(where.line_of(each.at) for each in repairs)
            return [Cause(each.cause, **each.names) for each in repairs], "; ".join(lines)
    return fallback, ""


def _attempts(where: Definition) -> Iterator[Sequence[Repair]]:
    """One repair; then repairs of one kind, in all their places at once and in any two."""
    groups = defaultdict(list)
    for repair in (each for find in _REPAIRS for each in find(where)):
        groups[repair.cause].append(repair)
        yield [repair]
    for group in sorted(groups.values(), key=len):
        if len(group) > 2 and len({each.at for each in group}) == len(group):
            yield group
        yield from (pair for pair in combinations(group, 2) if _apart(pair[0].at, pair[1].at))


def _apart(a: ast.AST, b: ast.AST) -> bool:
    """Two edits of one expression could rewrite it, and then neither names a mistake."""
    return a not in ast.walk(b) and b not in ast.walk(a)
