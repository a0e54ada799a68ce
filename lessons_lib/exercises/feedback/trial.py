"""One run of a learner's function over all the cases, as arrays or as lists."""

from collections.abc import Callable, Collection, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from ..guard import Outcome, traced_call
from ..values import plain, same

Case = tuple[Any, ...]  # the arguments of one call
_MAX_LINES_OF_A_REPAIR = 10_000  # Many repairs make endless loops, which must be cheap to stop.


@dataclass(eq=False)
class Trial:
    """What an answer did on each case so far. `failing` and `changed` hold indices of cases."""

    call: Callable[[list[Any]], Outcome]
    cases: list[Case] = field(default_factory=list)
    expected: list[Any] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    failing: list[int] = field(default_factory=list)
    changed: dict[int, Case] = field(default_factory=dict)  # the arguments after the call
    stopped: bool = False  # by the last case, which broke a rule or took too long

    def run(self, cases: Sequence[Case], expected: Sequence[Any]) -> None:
        """Try the answer on these cases too."""
        for case, right in zip(cases, expected):
            index, arguments = len(self.cases), list(deepcopy(case))
            outcome = self.call(arguments)
            self.cases.append(case)
            self.expected.append(right)
            self.outcomes.append(outcome)
            if not _is_right(outcome, right):
                self.failing.append(index)
            if not same(plain(case), plain(arguments), tolerance=0):
                self.changed[index] = tuple(arguments)
            too_slow = outcome.endless or isinstance(outcome.error, RecursionError)
            if too_slow or outcome.forbidden_call:
                self.stopped = True
                return

    @property
    def distance(self) -> tuple[int, int]:
        """How far it is from passing. An error counts twice, since the wrong form often raises."""
        errors = sum(each.error is not None for each in self.outcomes)
        return len(self.failing) + errors, len(self.changed)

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
