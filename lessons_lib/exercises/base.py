"""What every exercise has: a prompt, hints, a solution and its known mistakes."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import MISSING, dataclass, field, replace
from functools import reduce
from textwrap import dedent
from typing import Any, Literal

import numpy as np

from ..errors import InputError
from ..language import N_, _, unwrapped, with_comments
from .record import record_solved
from .verdict import Markdown, Verdict

SOLUTION_FILE = "<the book's solution>"
DIFFICULTIES = N_("warm-up"), N_("medium"), N_("hard")


@dataclass(frozen=True)
class Mistake:
    """A usual wrong answer: its cause, and its source or {old: new} edits of the solution.

    `when` is for constructions: it tells from the measured facts that this is what went wrong.
    The cause stays English, as the mistake's id, until a verdict shows it.

    >>> Mistake("The sides are added.", {"*": "+"}).applied_to("answer = 2 * 3")
    'answer = 2 + 3'
    """

    cause: str
    change: dict[str, str] | str
    when: Callable[[dict[str, Any]], Any] | None = None

    def applied_to(self, source: str) -> str:
        """The source with this mistake made in it."""
        if isinstance(self.change, str):
            return _tidy(self.change)
        for old, new in self.change.items():
            source = source.replace(old, new)
        return source


class Translated:
    """A field that is given in English, and read in the reader's language."""

    def __init__(self, default: Any = MISSING) -> None:
        self.default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __set__(self, exercise: "Exercise", english: Any) -> None:
        vars(exercise)[self.name] = _tidy(english) if isinstance(english, str) else english

    def __get__(self, exercise: "Exercise | None", owner: type) -> Any:
        if exercise is None:
            return self.default  # `dataclass` asks
        english = vars(exercise)[self.name]
        if isinstance(english, str):
            return with_comments(english) if self.name == "stub" else exercise.translated(english)
        texts = [exercise.translated(text) for text in english]
        return dict(zip(texts, english.values())) if isinstance(english, Mapping) else texts


class _WholePrompt:
    """`exercise.prompt`: its own wording, and then the advice that its kind of exercise adds."""

    def __get__(self, exercise: "Exercise | None", owner: type) -> str:
        if exercise is None:
            raise AttributeError("prompt")  # This tells `dataclass` that there is no default.
        return f"{exercise.wording}\n\n{exercise._advice()}".strip()


@dataclass(kw_only=True, eq=False, repr=False)
class Exercise(ABC):
    """One exercise. `code` is the solution's source, which defines the name in `variable`."""

    name: str
    title: Translated = Translated()
    difficulty: Literal["warm-up", "medium", "hard"]
    prompt: str = _WholePrompt()  # type: ignore[assignment]
    hints: Translated = Translated(())
    code: str
    explanation: Translated = Translated("")
    mistakes: Sequence[Mistake] = ()
    stub: Translated = Translated("")  # each kind of exercise writes its own, unless one is given
    picture: Callable[..., str] | None = None
    generator: Any = None  # a `variants.Generator` of questions on the same topic
    kind: str = ""
    variable: str = "answer"
    chapter: int = field(init=False, default=0)
    number: str = field(init=False, default="")
    find_variant: Callable[[str, int | str], Any] | None = field(init=False, default=None)
    _hints_given: int = field(init=False, default=0)
    wording = Translated()

    def __post_init__(self) -> None:
        self.wording, self.code = self.prompt, _tidy(self.code)
        del self.prompt  # From here on it is put together whenever it is read.

    @property
    def heading(self) -> str:
        """Its number and its title."""
        return _("Exercise {number}: {title}", number=self.number, title=self.title)

    def translated(self, text: str) -> str:
        """One of its texts in the reader's language. Only the book's exercises are translated."""
        english = unwrapped(text)
        return _(english) if self.find_variant and _(english) != english else text

    def check(self, answer: Any, *, seed: int | None = None) -> Verdict:
        """Judge an answer. A `seed` draws other random cases, for grading, and records nothing.

        >>> import lessons_lib as ll
        >>> ll.exercise("iou").check(...)
        Not attempted.
        """
        verdict = Verdict("not attempted") if answer is ... else self._judge(answer, seed or 0)
        if not verdict.passed and "NBGRADER_EXECUTION" in os.environ:
            # nbgrader gives a test cell all its points unless it raises or writes to stderr.
            print(f"No points for {self.name}: {verdict.status}.", file=sys.stderr, flush=True)
        if seed is not None:
            return verdict
        if verdict.passed:
            return replace(verdict, note=self._record())
        if verdict.status == "failed":
            return replace(verdict, note=_("For a hint, run `{call}.hint()`.", call=self._call))
        return verdict

    def hint(self, number: int | None = None) -> Markdown:
        """The next hint, or the one with that number. Each gives away more than the last.

        >>> import lessons_lib as ll
        >>> ll.exercise("iou").hint(2).startswith("**Hint 2 of 3.**")
        True
        """
        last = len(self.hints)
        if number is None:
            number = self._hints_given = self._hints_given % last + 1
        if number not in range(1, last + 1):
            raise InputError(f"This exercise has hints 1 to {last}, and no hint {number!r}.")
        call = f"{self._call}.hint({number + 1})" if number < last else f"{self._call}.solution()"
        hint = _("**Hint {n} of {last}.** {hint}", n=number, last=last, hint=self.hints[number - 1])
        then = _("Still stuck? Run `{call}`.", call=call)
        return Markdown(f"{hint}\n\n{then}")

    def solution(self) -> Markdown:
        """The solution, explained, with code that can be pasted into a cell.

        >>> import lessons_lib as ll
        >>> "def iou(a, b):" in ll.exercise("iou").solution()
        True
        """
        words = _("**Solution {number}.** {text}", number=self.number, text=self.explanation)
        return Markdown(f"{words}\n\n```python\n{with_comments(self.code)}\n```")

    def variant(self, seed: int | str) -> Any:
        """A question on the same topic to work by hand, with numbers drawn from the seed.

        >>> import lessons_lib as ll
        >>> ll.exercise("iou_by_hand").variant(7).check([1, 2, 3]).passed
        False
        """
        if isinstance(seed, bool) or not isinstance(seed, int | np.integer | str):
            raise InputError(f"A seed is a whole number or a text, such as 7, and not {seed!r}.")
        if self.find_variant is None:
            raise InputError("Only exercises of the book have variants.")
        return self.find_variant(self.name, seed if isinstance(seed, str) else int(seed))

    def __repr__(self) -> str:
        return _("Exercise {n} ({name}): {title}", n=self.number, name=self.name, title=self.title)

    def _repr_markdown_(self) -> str:
        return f"**{self.heading}**\n\n{self.prompt}"

    @property
    def _call(self) -> str:
        """The code by which a learner gets this exercise."""
        return f'll.exercise("{self.name}")'

    def _fall_back_on(self, stub: str) -> None:
        if not self.stub:
            self.stub = stub

    def _advice(self) -> str:
        return ""

    def _record(self) -> str:
        return record_solved(self.name)

    def _with(self, mistakes: Sequence[Mistake]) -> str:
        """The solution's source with these mistakes made in it."""
        return reduce(lambda code, each: each.applied_to(code), mistakes, self.code)

    def _run(self, source: str) -> Any:
        """Run a solution or a known mistake as a notebook would, and return its answer."""
        return run(source)[self.variable]

    @abstractmethod
    def _judge(self, answer: Any, seed: int) -> Verdict: ...


def run(source: str) -> dict[str, Any]:
    """Run some of the book's own code, and return the names that it defines."""
    names: dict[str, Any] = {"np": np, "ll": sys.modules["lessons_lib"]}
    exec(compile(source, SOLUTION_FILE, "exec"), names)
    return names


def _tidy(text: str) -> str:
    return dedent(text).strip()
