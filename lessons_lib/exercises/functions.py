"""Exercises whose answer is a function: write it, or find the bug in it."""

import re
import time
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile
from types import CodeType
from typing import Any

import numpy as np

from .base import Exercise
from .feedback.differences import explain
from .feedback.known import made_together, recognise
from .feedback.symptoms import common_symptom
from .feedback.trial import Case, Trial
from .guard import Outcome, guarded_call, is_empty, silenced
from .repairs import find_repair
from .values import describe, lay_out, leaves, plain, same
from .verdict import Cause, Verdict

RANDOM_CASES = 30
MAX_CHECK_SECONDS = 0.35  # of the processor's time, after which the search for a cause ends


@dataclass(kw_only=True, eq=False, repr=False)
class Function(Exercise):
    """Write the last function that `code` defines. It is tried on `cases` and on `random` ones.

    Lists among the arguments are passed as arrays and, failing that, as lists: either will do.
    `arrays=False` passes them as they are. `allowed` names library functions that it may call.
    `rewrites` are {old: new} edits that keep `code` right, but change what a mistake in it does.

    >>> import lessons_lib as ll
    >>> print(ll.exercise("iou").stub)
    def iou(a, b):
        # Your code goes here.
        ...
    """

    cases: Sequence[Case]
    random: Callable[[np.random.Generator], Case]
    allowed: Sequence[str] = ()
    arrays: bool = True
    rewrites: Sequence[dict[str, str]] = ()
    kind: str = "write the function"
    earlier: Sequence["Function"] = field(init=False, default=())  # in the book

    def __post_init__(self) -> None:
        super().__post_init__()
        self.variable, parameters = re.findall(r"^def (\w+)\((.*)\):", self.code, re.MULTILINE)[-1]
        self.parameters = re.findall(r"(?:^|, )(\w+)", parameters)
        self.stub = self.stub or self._default_stub(f"def {self.variable}({parameters}):")
        if self.allowed:
            names = ", ".join(f"`ll.{name}`" for name in self.allowed)
            self.prompt += f"\n\nFrom the library you may call {names}."

    def all_cases(self, seed: int = 0) -> list[Case]:
        """The chosen cases and the random ones, smallest first; those with nothing in them last."""
        rng = np.random.default_rng(seed)
        cases = [*self.cases, *(self.random(rng) for _ in range(RANDOM_CASES))]
        if self.arrays:
            cases = [tuple(np.array(x) if isinstance(x, list) else x for x in c) for c in cases]
        return sorted(cases, key=_size)

    def _default_stub(self, first_line: str) -> str:
        return f"{first_line}\n    # Your code goes here.\n    ..."

    def _judge(self, answer: Any, seed: int) -> Verdict:
        if not callable(answer):
            return Verdict(
                "failed",
                f"This exercise asks for a function, and got {describe(plain(answer))}. Hand over "
                f"the function itself, without calling it: `.check({self.variable})`.",
            )
        if self._is_stub(answer):
            return Verdict("not attempted")
        return self.judge_calls(
            lambda given: guarded_call(answer, given, self.allowed), seed, answer
        )

    def judge_calls(
        self, call: Callable[[list[Any]], Outcome], seed: int, answer: Any = None
    ) -> Verdict:
        """Judge a function by what `call(arguments)` reports. It may be in another process.

        Repairs are tried only if the function itself is given too, as `answer`.
        """
        deadline = time.process_time() + MAX_CHECK_SECONDS
        cases = self.all_cases(seed)
        expected, trials = self._expected(cases), []
        for form in self._as_arrays_and_lists(cases):
            trials.append(trial := Trial(call))
            trial.run(form, expected)
            if trial.stopped:
                return self._stopped(trial, cases)
            if not trial.failing and not trial.changed:
                return Verdict("passed", f"Your function is right on all {len(cases)} cases.")

        # Report on the form of arguments that the learner seems to have had in mind.
        trial = min(trials, key=lambda each: each.distance)
        if trial.changed:
            return self._changed(trial, cases)

        # A cause must hold on more cases than a verdict needs, so that chance cannot suggest one.
        more = self.all_cases(seed + 1_000_003)
        trial.run(self._as_arrays_and_lists(more)[trials.index(trial)], self._expected(more))
        if trial.stopped:
            return self._stopped(trial, cases + more)
        with silenced():
            index, causes, where = self._causes(answer, trial, trials, cases + more, deadline)
        outcome, right = trial.outcomes[index], trial.expected[index]
        summary, details = explain(outcome, right, self._signature)
        results = {"expected": right} | ({"got": outcome.value} if outcome.error is None else {})
        verdict = self._failure((cases + more)[index], summary, results, details)
        error = "" if outcome.error is None else type(outcome.error).__name__
        return replace(verdict, error=error).because(causes, where)

    def _expected(self, cases: list[Case]) -> list[Any]:
        solution = self._run(self.code)
        return [plain(solution(*deepcopy(case))) for case in cases]

    def _causes(
        self, answer: Any, trial: Trial, trials: list[Trial], cases: list[Case], deadline: float
    ) -> tuple[int, list[Cause], str]:
        """The case to show, the causes if they explain every case, and the line at fault."""
        among = partial(recognise, trial, cases, lambda made: self._run(self._with(made)))
        known = [*made_together(self.mistakes, 1, self.rewrites), *made_together(self.mistakes, 2)]
        index, causes = among(known)
        if causes:
            return index, causes, ""

        helpers = {each.variable: partial(each._run, each.code) for each in self.earlier}
        allowed = {*self.allowed, *helpers}
        if any(isinstance(each.error, NameError) for each in trial.outcomes):
            helpers = {}  # A right helper may have been pasted without the functions that it calls.
        # An answer that always raises gives no sign of the form that it was written for.
        forms = trials if all(each.error is not None for each in trial.outcomes) else [trial]
        causes, where = find_repair(
            answer, lambda new: any(each.passes(new, allowed) for each in forms), helpers, deadline
        )
        if not causes:
            threes = made_together(self.mistakes, 3)
            index, causes = among(takewhile(lambda _: time.process_time() < deadline, threes))
        if not causes and (symptom := common_symptom(trial, self.parameters)):
            causes = [symptom]
        return index, causes, where

    @property
    def _signature(self) -> str:
        return f"{self.variable}({', '.join(self.parameters)})"

    def _as_arrays_and_lists(self, cases: list[Case]) -> list[list[Case]]:
        if not any(isinstance(x, np.ndarray) for case in cases for x in case):
            return [cases]
        lists = [tuple(x.tolist() if isinstance(x, np.ndarray) else x for x in c) for c in cases]
        return [cases, lists]

    def _is_stub(self, answer: Any) -> bool:
        code = getattr(answer, "__code__", None)
        if not isinstance(code, CodeType):
            return False
        # Python compiles `np.f(x)` differently when the import stands in the same source.
        stubs = (self._run(start + self.stub) for start in ("", "import numpy as np\n"))
        return is_empty(code) or any(_bytecode(code) == _bytecode(stub.__code__) for stub in stubs)

    def _stopped(self, trial: Trial, cases: list[Case]) -> Verdict:
        """The verdict for a forbidden call, an endless loop or an endless recursion."""
        case, outcome = cases[len(trial.outcomes) - 1], trial.outcomes[-1]
        if outcome.forbidden_call:
            return Verdict(
                "failed",
                f"Your answer calls the library's own `{outcome.forbidden_call}`. That is the "
                "thing to use at work, but here the point is to build it, in plain Python or "
                "NumPy.",
            )
        if outcome.endless:
            summary = (
                "Your function was still running long after it should have finished, so the "
                "checker stopped it. Is there an endless loop? Look at what should end it."
            )
            return self._failure(case, summary, {}, outcome.where and f"Stopped at {outcome.where}")
        summary, details = explain(outcome, None, self._signature)
        return self._failure(case, f"{summary} It keeps calling itself.", {}, details)

    def _changed(self, trial: Trial, cases: list[Case]) -> Verdict:
        """The verdict for a function that changed an argument."""
        index, arguments = next(iter(trial.changed.items()))
        name, before, after = next(
            (name, before, after)
            for name, before, after in zip(self.parameters, trial.cases[index], arguments)
            if not same(plain(before), plain(after), tolerance=0)
        )
        summary = (
            f"Your function changed its argument `{name}`. Whoever called it still needs that as "
            "it was. Work on a copy, or build a new value."
        )
        if isinstance(before, np.ndarray):
            summary += f" Here `{name}` is a NumPy array, and a slice of an array is not a copy."
        elif isinstance(before, list) and any(isinstance(row, list) for row in before):
            summary += " A copy of a list of rows still holds the same rows."
        return self._failure(cases[index], summary, {f"{name} afterwards": plain(after)})

    def _failure(
        self, case: Case, summary: str, results: dict[str, Any], details: str = ""
    ) -> Verdict:
        evidence = lay_out(dict(zip(self.parameters, plain(case))) | results)
        picture = self.picture(*case) if self.picture else ""
        return Verdict("failed", summary, f"{evidence}\n\n{details}".rstrip(), picture=picture)


@dataclass(kw_only=True, eq=False, repr=False)
class Bug(Function):
    """Fix a function. The stub is the solution with the first of the `mistakes` made in it."""

    kind: str = "find the bug"

    def _default_stub(self, first_line: str) -> str:
        return self.mistakes[0].applied_to(self.code)


def _size(case: Case) -> tuple[bool, int]:
    counts = [len(leaves(plain(argument))) for argument in case]
    return 0 in counts, sum(counts)


def _bytecode(code: CodeType) -> tuple[Any, ...]:
    """What a function does, without its comments, its layout or its place in a file."""
    constants = [_bytecode(c) if isinstance(c, CodeType) else repr(c) for c in code.co_consts]
    return code.co_code, code.co_names, constants
