"""Exercises whose answer is a value: numbers worked by hand, a choice, or a construction."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from math import isfinite
from typing import Any

from ..errors import InputError
from ..language import N_, WIDE, _, in_language, languages, listed, sentences
from .base import Exercise, Mistake, Translated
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
    kind: str = N_("compute by hand")

    def __post_init__(self) -> None:
        super().__post_init__()
        self._fall_back_on(stub_for(self.parts))

    def _advice(self) -> str:
        if self.places is None:
            return ""
        return _(
            "Where a number is not whole, give a fraction such as `3 / 7`, "
            "or round to {places} or more decimal places.",
            places=self.places,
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
        again = _("Look again at {parts}.", parts=_listed(wrong))
        summary = again if self.parts else _("That is not the value.")
        if right:
            summary = sentences(summary, _("You have {parts} right.", parts=_listed(right)))
        causes = self._causes(numbers, wrong)
        if not causes and not self._differing(numbers, self.code, slack=1.5):
            close = _("You are very close. If you round, keep {n} or more places.", n=self.places)
            summary = sentences(summary, close)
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
                return [Cause(N_("Two of your numbers have changed places."))]
        shares = numbers | {name: numbers[name] / 100 for name in wrong}
        not_zero = self._differing(dict.fromkeys(numbers, 0), self.code)  # A hundredth is near 0.
        if set(wrong) <= set(not_zero) and not self._differing(shares, self.code):
            return [Cause(N_("That looks like a percentage. Give a share between 0 and 1."))]
        return []


@dataclass(kw_only=True, eq=False, repr=False)
class Prediction(Exercise):
    """Choose one of the `options`: each is its text, and why it is wrong (None for the right one).

    `code` shows by experiment what happens, and ends by setting `answer` to the right letter.

    >>> import lessons_lib as ll
    >>> ll.exercise("small_box_shift").check("C").passed
    True
    """

    options: Translated = Translated()
    kind: str = N_("predict")

    def __post_init__(self) -> None:
        super().__post_init__()
        self._causes = dict(zip("abcdefgh", self.options.values()))
        self._fall_back_on('answer = ...  # a letter in quotes, such as "a"')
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
            letters = _(", ").join(f'"{each}"' for each in self._causes)
            given, advice = show(plain(answer)), ""
            summary = _("Answer with one of {letters}, not {given}.", letters=letters, given=given)
            if not isinstance(answer, str):
                advice = _("Put the letter in quotes: without them, Python reads it as a variable.")
            elif not letter.isascii():
                advice = _("Type a Latin letter: one from another alphabet may look the same.")
            return Verdict("failed", sentences(summary, advice))
        if cause := self._causes[letter]:
            picture = self.picture() if self.picture else ""
            summary = _("It is not option {letter}.", letter=letter)
            return Verdict("failed", summary, picture=picture).because([Cause(cause)])
        return Verdict("passed", _("`{call}.solution()` shows why.", call=self._call))

    def _letter(self, answer: Any) -> str:
        """The letter, out of "C", "(c)", "option c", ["c"] or its own words in any language."""
        match leaves(answer):
            case [str(text)]:
                typed = _words(text).removeprefix("option ")
            case _:
                return ""
        for language in languages() if typed not in self._causes else []:
            with in_language(language):
                for letter, option in zip(self._causes, self.options):
                    ways = option, f"{letter} {option}", _("option {letter}", letter=letter)
                    if typed in map(_words, ways):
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
    report: Translated = Translated()
    kind: str = N_("construct an example")

    def __post_init__(self) -> None:
        super().__post_init__()
        self._fall_back_on(stub_for(self.parts))

    def _judge(self, answer: Any, seed: int) -> Verdict:
        try:
            given = _parts(answer, self.parts)
            if _is_blank(given):
                return Verdict("not attempted")
            parts = {name: self._read(name, value) for name, value in given.items()}
            facts = self.measure(**parts)
        except InputError as error:
            return Verdict("failed", self.translated(str(error)))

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
            words = N_("`{name}` should be {wanted}, and is {given}.")
            wanted, given = self.translated(str(error)), show(plain(value))
            raise InputError(_(words, name=name, wanted=wanted, given=given)) from None


def stub_for(parts: Iterable[str]) -> str:
    """The code that a learner fills in."""
    lines = "".join(f'    "{name}": ...,\n' for name in parts)
    return f"answer = {{\n{lines}}}" if lines else "answer = ..."


def _words(text: str) -> str:
    """Text in lower case, without the punctuation round its words or Chinese characters."""
    pieces = re.split(rf"[\s_]|(?={WIDE})|(?<={WIDE})", ordinary(text))
    words = (word.strip(".,:()[]*`'\"“”‘’「」、") for word in pieces)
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
    words = N_("The answer should be a dict with the keys {keys}, and is {given}.")
    raise InputError(_(words, keys=_listed(names), given=show(plain(answer))))


def _is_blank(parts: dict[str, Any]) -> bool:
    blank = [name for name, value in parts.items() if value is ...]
    if 0 < len(blank) < len(parts):
        words = _("Fill in {parts} too: replace each `...` with a value.", parts=_listed(blank))
        raise InputError(words)
    return bool(blank)


def _number(name: str, value: Any) -> float:
    value = plain(value)
    if isinstance(value, list) and len(leaves(value)) == 1:  # such as a table of one IoU
        value = leaves(value)[0]
    value = as_number(value)
    if isinstance(value, list) and len(value) == 2 and all(type(x) is int for x in value):
        words = N_(
            "`{name}` should be one number, and is two. "
            "Write a decimal with a point, as in `0.25`, and not with a comma."
        )
    elif not isinstance(value, int | float):
        words = N_("`{name}` should be one number, and is {kind}.")
    elif not isfinite(value):
        words = N_("`{name}` is {value}. That usually comes from dividing by zero.")
    else:
        return value
    raise InputError(_(words, name=name, kind=describe(value), value=value))


def _listed(names: Iterable[str]) -> str:
    return listed(f"`{name}`" for name in names)
