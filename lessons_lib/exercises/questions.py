"""Exercises whose answer is a value: numbers worked by hand, a choice, or a construction."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from math import isfinite
from typing import Any

from ..errors import InputError
from .base import Exercise, Mistake
from .feedback.known import made_together
from .typed import as_number, ordinary
from .values import describe, lay_out, leaves, plain, show
from .verdict import Cause, Verdict


@dataclass(kw_only=True, eq=False, repr=False)
class Calculation(Exercise):
    """Work out a number, or a dict of the numbers named in `parts`.

    A whole number must be exact. Any other may be rounded to `places` decimal places.
    The verdict never gives the right value away.

    >>> import lessons_lib as ll
    >>> ll.exercise("iou_by_hand").check({"intersection": 12, "union": 60, "iou": "1/5"}).passed
    True
    """

    parts: tuple[str, ...] = ()
    places: int | None = 2  # None: all the numbers are counts
    kind: str = "compute by hand"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.stub = self.stub or stub_for(self.parts)

    def _advice(self) -> str:
        if self.places is None:
            return ""
        return (
            "Where a number is not whole, give a fraction such as `3 / 7`, "
            f"or round to {self.places} or more decimal places."
        )

    def _judge(self, answer: Any, seed: int) -> Verdict:
        try:
            given = self._named(answer)
            if _is_blank(given):
                return Verdict("not attempted")
            numbers = {name: _number(name, value) for name, value in given.items()}
        except InputError as error:
            return Verdict("failed", str(error))

        wrong = self._differing(numbers, self.code)
        if not wrong:
            return Verdict("passed")
        right = [name for name in numbers if name not in wrong]
        summary = f"Look again at {_listed(wrong)}." if self.parts else "That is not the value."
        if right:
            summary += f" You have {_listed(right)} right."
        causes = self._causes(numbers, wrong)
        if not causes and not self._differing(numbers, self.code, slack=1.5):
            summary += f" You are very close. If you round, keep {self.places} or more places."
        picture = self.picture() if self.picture else ""
        return Verdict("failed", summary, lay_out(numbers), picture=picture).because(causes)

    def _named(self, answer: Any) -> dict[str, Any]:
        return _parts(answer, self.parts) if self.parts else {"answer": answer}

    def _differing(self, numbers: dict[str, float], source: str, slack: float = 0.5) -> list[str]:
        """The names whose numbers are not what `source` works out."""
        tolerance = 0 if self.places is None else slack * 10**-self.places
        return [
            name
            for name, value in plain(self._named(self._run(source))).items()
            if not abs(numbers[name] - value) <= 1e-6 + (0 if isinstance(value, int) else tolerance)
        ]

    def _causes(self, numbers: dict[str, float], wrong: list[str]) -> list[Cause]:
        """The mistake, or pair of mistakes, that gives every one of these numbers."""
        for count in 1, 2:
            candidates = made_together(self.mistakes, count)
            fitting = [
                made for made in candidates if not self._differing(numbers, self._with(made))
            ]
            if len(fitting) == 1:
                return [Cause(each.cause) for each in fitting[0]]
            if fitting:  # The numbers cannot tell us which it was.
                return []
        if len(wrong) == 2:
            swapped = {name: numbers[other] for name, other in zip(wrong, wrong[::-1])}
            if not self._differing(numbers | swapped, self.code):
                return [Cause("Your `{a}` and `{b}` have changed places.", a=wrong[0], b=wrong[1])]
        shares = numbers | {name: numbers[name] / 100 for name in wrong}
        not_zero = self._differing(dict.fromkeys(numbers, 0), self.code)  # A hundredth is near 0.
        if set(wrong) <= set(not_zero) and not self._differing(shares, self.code):
            return [Cause("That looks like a percentage. Give a share between 0 and 1.")]
        return []


@dataclass(kw_only=True, eq=False, repr=False)
class Prediction(Exercise):
    """Choose one of the `options`: each is its text, and why it is wrong (None for the right one).

    `code` shows by experiment what happens, and ends by setting `answer` to the right letter.

    >>> import lessons_lib as ll
    >>> ll.exercise("small_box_shift").check("C").passed
    True
    """

    options: Mapping[str, str | None]
    kind: str = "predict"

    def __post_init__(self) -> None:
        super().__post_init__()
        self._causes = dict(zip("abcdefgh", self.options.values()))
        self.stub = self.stub or 'answer = ...  # a letter in quotes, such as "a"'
        self.mistakes = [
            Mistake(cause, f'answer = "{letter}"')
            for letter, cause in self._causes.items()
            if cause
        ]

    def _advice(self) -> str:
        return "\n".join(f"- **{a}.** {text}" for a, text in zip(self._causes, self.options))

    def _judge(self, answer: Any, seed: int) -> Verdict:
        letter = self._letter(plain(answer))
        if letter not in self._causes:
            letters = ", ".join(f'"{each}"' for each in self._causes)
            summary = f"Answer with one of {letters}, not {show(plain(answer))}."
            if not isinstance(answer, str):
                summary += " Put the letter in quotes: without them, Python reads it as a variable."
            elif not letter.isascii():
                summary += " Type a Latin letter: one from another alphabet may look the same."
            return Verdict("failed", summary)
        if cause := self._causes[letter]:
            picture = self.picture() if self.picture else ""
            verdict = Verdict("failed", f"It is not option {letter}.", picture=picture)
            return verdict.because([Cause(cause)])
        return Verdict("passed", f'`ll.exercise("{self.name}").solution()` shows why.')

    def _letter(self, answer: Any) -> str:
        """The letter, out of "C", "(c)", "option c", ["c"] or the option's own words."""
        match leaves(answer):
            case [str(text)]:
                typed = _words(text).removeprefix("option ")
            case _:
                return ""
        for letter, option in zip(self._causes, self.options):
            if typed not in self._causes and typed in (
                _words(option),
                _words(f"{letter} {option}"),
            ):
                return letter
        return typed


@dataclass(kw_only=True, eq=False, repr=False)
class Construction(Exercise):
    """Build an example. It passes when no mistake's `when` holds of its measured facts.

    `parts` gives each part's reader (see `parts.py`), `measure(**parts)` returns the facts, and
    `report` puts them into words, by `str.format`.

    >>> import lessons_lib as ll
    >>> ll.exercise("inside_but_poor").check({"person": [0, 0, 4, 4], "box": [1, 1, 2, 2]}).passed
    False
    """

    parts: Mapping[str, Callable[[Any], Any]]
    measure: Callable[..., dict[str, Any]]
    report: str
    kind: str = "construct an example"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.stub = self.stub or stub_for(self.parts)

    def _judge(self, answer: Any, seed: int) -> Verdict:
        try:
            given = _parts(answer, self.parts)
            if _is_blank(given):
                return Verdict("not attempted")
            parts = {name: self._read(name, value) for name, value in given.items()}
            facts = self.measure(**parts)
        except InputError as error:
            return Verdict("failed", str(error))

        report = self.report.format_map(facts)
        picture = self.picture(**parts) if self.picture else ""
        for mistake in self.mistakes:
            if mistake.when and mistake.when(parts | facts):
                verdict = Verdict("failed", report, lay_out(plain(parts)), picture=picture)
                return verdict.because([Cause(mistake.cause)])
        return Verdict("passed", report, picture=picture)

    def _read(self, name: str, value: Any) -> Any:
        try:
            return self.parts[name](plain(value))
        except InputError as error:
            raise InputError(f"`{name}` should be {error}, and is {show(plain(value))}.") from None


def stub_for(parts: Iterable[str]) -> str:
    """The code that a learner fills in."""
    lines = "".join(f'    "{name}": ...,\n' for name in parts)
    return f"answer = {{\n{lines}}}" if lines else "answer = ..."


def _words(text: str) -> str:
    """Text in lower case, without the punctuation round its words."""
    words = (word.strip(".,:()[]*`'\"“”‘’「」、") for word in re.split(r"[\s_]", ordinary(text)))
    return " ".join(filter(None, words)).lower()


def _parts(answer: Any, names: Collection[str]) -> dict[str, Any]:
    """The parts of an answer: a dict with these keys, or the values in the order of the stub."""
    if hasattr(answer, "_asdict"):  # a named tuple, such as `ll.Counts`
        answer = answer._asdict()
    if isinstance(answer, Mapping):
        given = {_words(str(key)): value for key, value in answer.items()}
        if len(given) == len(answer) and given.keys() == set(map(_words, names)):
            return {name: given[_words(name)] for name in names}
    elif len(names) == 1:
        return dict.fromkeys(names, answer)
    elif isinstance(values := plain(answer), list) and len(values) == len(names):
        return dict(zip(names, values))
    raise InputError(
        f"The answer should be a dict with the keys {_listed(names)}, and is {show(plain(answer))}."
    )


def _is_blank(parts: dict[str, Any]) -> bool:
    blank = [name for name, value in parts.items() if value is ...]
    if 0 < len(blank) < len(parts):
        raise InputError(f"Fill in {_listed(blank)} too: replace each `...` with a value.")
    return bool(blank)


def _number(name: str, value: Any) -> float:
    value = plain(value)
    if isinstance(value, list) and len(leaves(value)) == 1:  # such as a table of one IoU
        value = leaves(value)[0]
    value = as_number(value)
    if isinstance(value, list) and len(value) == 2 and all(type(x) is int for x in value):
        raise InputError(
            f"`{name}` should be one number, and is two. "
            "Write a decimal with a point, as in `0.25`, and not with a comma."
        )
    if not isinstance(value, int | float):
        raise InputError(f"`{name}` should be one number, and is {describe(value)}.")
    if not isfinite(value):
        raise InputError(f"`{name}` is {value}. That usually comes from dividing by zero.")
    return value


def _listed(names: Iterable[str]) -> str:
    *others, last = (f"`{name}`" for name in names)
    return f"{', '.join(others)} and {last}" if others else last
