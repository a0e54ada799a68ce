"""Recognising a mistake by behaviour: which known wrong answer returns what the learner's does?"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from itertools import combinations

from ..base import Mistake
from ..guard import Outcome
from ..values import is_undefined, plain, same
from ..verdict import Cause
from .trial import Case, Trial


def recognise(
    trial: Trial,
    cases: Sequence[Case],
    solution_with: Callable[[Sequence[Mistake]], Callable],
    candidates: Iterable[Sequence[Mistake]],
) -> tuple[int, list[Cause]]:
    """A failing case and its causes, if a candidate behaves like the answer on every case."""
    outcomes, failing = trial.outcomes, trial.failing
    # Very different mistakes raise the same type of error on most cases. Their messages differ.
    by_message = sum(each.error is not None for each in outcomes) > len(outcomes) / 2

    def alike(wrong: Callable, index: int) -> bool:
        try:
            outcome = Outcome(plain(wrong(*deepcopy(cases[index]))))
        except Exception as error:
            outcome = Outcome(error=error)
        return _alike(outcomes[index], outcome, by_message)

    for made in candidates:
        wrong = solution_with(made)
        if not all(alike(wrong, index) for index in trial.failing_first):
            continue
        named = [each for each in made if each.cause]
        for mistake in named if len(named) > 1 else []:  # One at a time, if a case shows it alone.
            alone = solution_with([mistake])
            for index in failing:
                if alike(alone, index):
                    return index, [Cause(mistake.cause)]
        return failing[0], [Cause(each.cause) for each in named]
    return failing[0], []


def made_together(
    mistakes: Sequence[Mistake], count: int, rewrites: Sequence[dict[str, str]] = ()
) -> Iterator[Sequence[Mistake]]:
    """Each choice of that many mistakes; then the same, in each rewriting of the solution."""
    edits = [each for each in mistakes if isinstance(each.change, dict)]
    yield from combinations(mistakes if count == 1 else edits, count)
    for rewrite in rewrites:
        yield from ([*made, Mistake("", rewrite)] for made in combinations(edits, count))


def _alike(a: Outcome, b: Outcome, by_message: bool) -> bool:
    if a.error is None and b.error is None:
        return same(a.value, b.value)
    if type(a.error) is type(b.error):
        return not by_message or str(a.error) == str(b.error)
    return divided_by_zero(a) and divided_by_zero(b)


def divided_by_zero(outcome: Outcome) -> bool:
    """Python raises where NumPy gives nan or inf."""
    return isinstance(outcome.error, ZeroDivisionError) or is_undefined(outcome.value)
