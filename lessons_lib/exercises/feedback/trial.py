"""One run of a learner's function over all the cases, as arrays or as lists."""

from collections.abc import Callable, Collection, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from ..guard import Outcome, traced_call
from ..values import plain, same

Case = tuple[Any, ...]  # the arguments of one call
_MAX_LINES_OF_A_REPAIR = 10_000  # Many repairs make endless loops, which must be cheap to stop.


@dataclass(eq=False)
class Trial:
    """What an answer did on each case so far. `failing` holds indices of cases."""

    call: Callable[[list[Any]], Outcome]
    as_lists: bool
    cases: list[Case] = field(default_factory=list)
    expected: list[Any] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    failing: list[int] = field(default_factory=list)
    changed: set[int] = field(default_factory=set)  # the places of the arguments that it changed
    stopped: bool = False  # by the last case, which broke a rule or took too long

    def run(self, cases: Sequence[Case], expected: Sequence[Any]) -> None:
        """Try the answer on these cases too."""
        for case, right in zip(map(self.in_its_form, cases), expected):
            index, arguments = len(self.cases), list(deepcopy(case))
            outcome = self.call(arguments)
            self.cases.append(case)
            self.expected.append(right)
            self.outcomes.append(outcome)
            if not _is_right(outcome, right):
                self.failing.append(index)
            kept = map(partial(same, tolerance=0), plain(case), plain(arguments))
            self.changed |= {place for place, is_kept in enumerate(kept) if not is_kept}
            too_slow = outcome.endless or isinstance(outcome.error, RecursionError)
            if too_slow or outcome.forbidden_call:
                self.stopped = True
                return

    def in_its_form(self, case: Case) -> Case:
        """The arguments, with lists for arrays if this is the trial with lists."""
        return tuple(x.tolist() if self.as_lists and isinstance(x, np.ndarray) else x for x in case)

    @property
    def is_right(self) -> bool:
        """Whether every result was right, and no rule was broken."""
        return not self.failing and not self.stopped

    @property
    def distance(self) -> tuple[int, ...]:
        """Lowest for the form that the answer suits. The other raises more, and sooner."""
        errors = sum(each.error is not None for each in self.outcomes)
        lines = sum(each.lines for each in self.outcomes)
        faults = len(self.failing) + errors
        return not self.is_right, not self.stopped, faults, -lines, len(self.changed)

    @property
    def failing_first(self) -> list[int]:
        """Every index, in the order that rules out a wrong explanation soonest."""
        return list(dict.fromkeys([*self.failing, *range(len(self.cases))]))

    def passes(self, repaired: Callable[..., Any], allowed: Collection[str]) -> bool:
        """Whether another function is right on every case. The caller silences its output."""
        for index in self.failing_first:
            arguments = deepcopy(self.cases[index])
            outcome = traced_call(repaired, arguments, allowed, _MAX_LINES_OF_A_REPAIR)
            if not _is_right(outcome, self.expected[index]):
                return False
        return True


def _is_right(outcome: Outcome, expected: Any) -> bool:
    return outcome.error is None and not outcome.endless and same(outcome.value, expected)
