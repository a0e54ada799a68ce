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

from ..language import N_, _, sentences
from .base import Exercise
from .feedback.differences import explain
from .feedback.known import made_together, recognise
from .feedback.symptoms import common_symptom
from .feedback.trial import Case, Trial
from .guard import Outcome, guarded_call, is_empty, silenced
from .repairs import find_repair
from .values import describe, lay_out, leaves, plain
from .verdict import Cause, Verdict

RANDOM_CASES = 30
MAX_CHECK_SECONDS = 0.35  # of the processor's time, after which the search for a cause ends


@dataclass(kw_only=True, eq=False, repr=False)
class Function(Exercise):
    """Write the last function that `code` defines. It is tried on `cases` and on `random` ones.

    Lists among the arguments are passed as arrays and, failing that, as lists: either will do.
    `arrays=False` passes them as they are. `allowed` names library functions that it may call.
    `rewrites` are {old: new} edits that keep `code` right, but change what a mistake in it does.
    Unless it `may_change_arguments`, as the book's may, the prompt and the check forbid that.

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
    may_change_arguments: bool = False
    kind: str = N_("write the function")
    earlier: Sequence["Function"] = field(init=False, default=())  # in the book

    def __post_init__(self) -> None:
        super().__post_init__()
        self.variable, parameters = re.findall(r"^def (\w+)\((.*)\):", self.code, re.MULTILINE)[-1]
        self.parameters = re.findall(r"(?:^|, )(\w+)", parameters)
        self._fall_back_on(self._default_stub(f"def {self.variable}({parameters}):"))
        self._offered = [f"`ll.{name}`" for name in self.allowed]  # The book adds more.

    def _advice(self) -> str:
        names = _(", ").join(self._offered)
        calls = names and _("From the library you may call {names}.", names=names)
        keep = "" if self.may_change_arguments else _("Do not change the arguments.")
        return sentences(calls, keep)

    def all_cases(self, seed: int = 0) -> list[Case]:
        """The chosen cases and the random ones, smallest first; those with nothing in them last."""
        rng = np.random.default_rng(seed)
        cases = [*self.cases, *(self.random(rng) for _n in range(RANDOM_CASES))]
        return sorted(map(self._with_arrays, cases), key=_size)

    def call(self, answer: Callable[..., Any], *arguments: Any) -> Any:
        """Call an answer as `check` does: on copies, as arrays or as lists, whichever suits it.

        >>> import lessons_lib as ll
        >>> ll.exercise("iou").call(lambda a, b: (a + b).max(), [0, 0, 1, 1], [0, 0, 2, 2])
        3
        """
        trial = self._trial(partial(guarded_call, answer, allowed=self.allowed), self.all_cases())
        return plain(answer(*deepcopy(trial.in_its_form(self._with_arrays(arguments)))))

    def _with_arrays(self, case: Case) -> Case:
        return tuple(np.array(x) if self.arrays and isinstance(x, list) else x for x in case)

    def _default_stub(self, first_line: str) -> str:
        return f"{first_line}\n    # Your code goes here.\n    ..."

    def _judge(self, answer: Any, seed: int) -> Verdict:
        if not callable(answer):
            words = N_(
                "This exercise asks for a function, and got {kind}. Hand over the function "
                "itself, without calling it: `.check({name})`."
            )
            return Verdict("failed", _(words, kind=describe(plain(answer)), name=self.variable))
        if self._is_stub(answer):
            return Verdict("not attempted")
        return self.judge_calls(partial(guarded_call, answer, allowed=self.allowed), seed, answer)

    def judge_calls(
        self, call: Callable[[list[Any]], Outcome], seed: int, answer: Any = None
    ) -> Verdict:
        """Judge a function by what `call(arguments)` reports. It may be in another process.

        Repairs are tried only if the function itself is given too, as `answer`.
        """
        deadline = time.process_time() + MAX_CHECK_SECONDS
        cases = self.all_cases(seed)
        trial = self._trial(call, cases)
        if trial.is_right:
            return self._right(trial)
        if not trial.stopped:
            # A cause must hold on more cases than a verdict needs, so that chance suggests none.
            more = self.all_cases(seed + 1_000_003)
            trial.run(more, self._expected(more))
            cases += more
        if trial.stopped:
            return self._stopped(trial)
        with silenced():
            index, causes, where = self._causes(answer, trial, cases, deadline)
        outcome, right = trial.outcomes[index], trial.expected[index]
        summary, details = explain(outcome, right, self._signature)
        got = {_("got"): outcome.value} if outcome.error is None else {}
        verdict = self._failure(trial.cases[index], summary, {_("expected"): right} | got, details)
        error = "" if outcome.error is None else type(outcome.error).__name__
        return replace(verdict, error=error).because(causes, where)

    def _trial(self, call: Callable[[list[Any]], Outcome], cases: list[Case]) -> Trial:
        """A run with arrays or, if that does not settle it and lists do as well, one with lists."""
        expected, arrays, lists = self._expected(cases), Trial(call, False), Trial(call, True)
        arrays.run(cases, expected)
        has_arrays = any(isinstance(x, np.ndarray) for case in cases for x in case)
        if arrays.stopped or (arrays.is_right and not arrays.changed) or not has_arrays:
            return arrays
        lists.run(cases, expected)
        return min(lists, arrays, key=lambda each: each.distance)

    def _expected(self, cases: list[Case]) -> list[Any]:
        solution = self._run(self.code)
        return [plain(solution(*deepcopy(case))) for case in cases]

    def _causes(
        self, answer: Any, trial: Trial, cases: list[Case], deadline: float
    ) -> tuple[int, list[Cause], str]:
        """The case to show, the causes if they explain every case, and the line at fault."""
        among = partial(recognise, trial, cases, lambda made: self._run(self._with(made)))
        known = [*made_together(self.mistakes, 1, self.rewrites), *made_together(self.mistakes, 2)]
        index, causes = among(known)
        if causes:
            return index, causes, ""

        helpers = {each.variable: partial(each._run, each.code) for each in self.earlier}
        is_right = partial(trial.passes, allowed={*self.allowed, *helpers})
        if any(isinstance(each.error, NameError) for each in trial.outcomes):
            helpers = {}  # A right helper may have been pasted without the functions that it calls.
        causes, where = find_repair(answer, is_right, helpers, deadline)
        if not causes:
            threes = made_together(self.mistakes, 3)
            index, causes = among(takewhile(lambda _made: time.process_time() < deadline, threes))
        if not causes and (symptom := common_symptom(trial, self.parameters)):
            causes = [symptom]
        return index, causes, where

    @property
    def _signature(self) -> str:
        return f"{self.variable}({', '.join(self.parameters)})"

    def _is_stub(self, answer: Any) -> bool:
        code = getattr(answer, "__code__", None)
        if not isinstance(code, CodeType):
            return False
        # Python compiles `np.f(x)` differently when the import stands in the same source.
        stubs = (self._run(start + self.stub) for start in ("", "import numpy as np\n"))
        return is_empty(code) or any(_bytecode(code) == _bytecode(stub.__code__) for stub in stubs)

    def _stopped(self, trial: Trial) -> Verdict:
        """The verdict for a forbidden call, an endless loop or an endless recursion."""
        case, outcome = trial.cases[-1], trial.outcomes[-1]
        if outcome.forbidden_call:
            words = N_(
                "Your answer calls the library's own `{name}`. That is the thing to use at work, "
                "but here the point is to build it, in plain Python or NumPy."
            )
            return Verdict("failed", _(words, name=outcome.forbidden_call))
        if outcome.endless:
            summary = _(
                "Your function was still running long after it should have finished, so the "
                "checker stopped it. Is there an endless loop? Look at what should end it."
            )
            place = outcome.where and _("Stopped at {place}", place=outcome.where)
            return self._failure(case, summary, {}, place)
        summary, details = explain(outcome, None, self._signature)
        return self._failure(case, sentences(summary, _("It keeps calling itself.")), {}, details)

    def _right(self, trial: Trial) -> Verdict:
        """The verdict on right results, with a word on any argument that was changed."""
        summary = _("Your function is right on all {n} cases.", n=len(trial.cases))
        if not trial.changed:
            return Verdict("passed", summary)
        but = _(
            "But it changes its argument `{name}`, which whoever called it may still need. "
            "Work on a copy. A slice of an array is not one.",
            name=self.parameters[min(trial.changed)],
        )
        return Verdict("passed" if self.may_change_arguments else "failed", sentences(summary, but))

    def _failure(
        self, case: Case, summary: str, results: dict[str, Any], details: str = ""
    ) -> Verdict:
        arguments = dict(zip(self.parameters, case))
        evidence = lay_out(arguments | results, exactly=arguments)
        picture = self.picture(*self._with_arrays(case)) if self.picture else ""
        return Verdict("failed", summary, f"{evidence}\n\n{details}".rstrip(), picture=picture)


@dataclass(kw_only=True, eq=False, repr=False)
class Bug(Function):
    """Fix a function. The stub is the solution with the first of the `mistakes` made in it."""

    kind: str = N_("find the bug")

    def _default_stub(self, first_line: str) -> str:
        return self.mistakes[0].applied_to(self.code)


def _size(case: Case) -> tuple[bool, int]:
    counts = [len(leaves(plain(argument))) for argument in case]
    return 0 in counts, sum(counts)


def _bytecode(code: CodeType) -> tuple[Any, ...]:
    """What a function does, without its comments, its layout or its place in a file."""
    constants = [_bytecode(c) if isinstance(c, CodeType) else repr(c) for c in code.co_consts]
    return code.co_code, code.co_names, constants
