"""A question to work by hand: one piece of data, set with the book's numbers or with new ones."""

import re
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial
from html import escape
from itertools import combinations
from string import Formatter
from textwrap import dedent
from types import SimpleNamespace
from typing import Any, Literal

from ..language import _, closed_up, listed, sentences, unwrapped, with_comments
from .base import Exercise, Mistake, run
from .cells import IMPORT
from .draw import Draw
from .questions import Calculation, stub_for
from .verdict import Markdown, inline_html

MOST_DRAWS = 10_000


@dataclass(kw_only=True, eq=False)
class Generator:
    """A question, for any numbers. docs/exercises.md describes the fields.

    `book` and `numbers(draw)` are dicts of values, from which `code` works out `answer`. The texts
    are templates. They and the other functions may use any name from the values or the code.
    """

    name: str
    title: str
    difficulty: Literal["warm-up", "medium", "hard"] = "medium"
    section: str  # the heading in the chapter under which this is taught
    book: dict[str, Any] = field(default_factory=dict)  # if the book prints this question
    numbers: Callable[[Draw], dict[str, Any]]
    suitable: Callable[[Any], Any] = lambda values: True
    terms: Mapping[str, str] = field(default_factory=dict)  # the words for values that are text
    prompt: str
    instruction: str = ""  # after the prompt, in the book only
    code: str
    hints: Sequence[str]  # The first step of the working follows them, as the last hint.
    working: Sequence[str]
    remark: str = ""  # after the working, in the book only
    mistakes: dict[str, dict[str, str]]  # {cause: {old: new}}
    fewest: int | None = None  # how many mistakes must change a drawn answer, if not all
    picture: Callable[[Any], str] | None = None
    picture_in_prompt: bool = False  # of a variant
    picture_width: int = 340  # in pixels
    places: int | None = 2
    long: bool = False  # too long for mixed questions

    def drawn(self, seed: int | str) -> dict[str, Any]:
        """The first numbers from this seed that are suitable, and tell the mistakes apart."""
        draw = Draw(f"{self.name}/{seed}")
        for _n in range(MOST_DRAWS):
            numbers = self.numbers(draw)
            with suppress(ZeroDivisionError):
                question = ByHand(self, numbers)
                if self.suitable(question.values) and question._tells_mistakes_apart():
                    return numbers
        raise RuntimeError(f"The generator of {self.name} finds no suitable numbers.")

    def code_for(self, numbers: dict[str, Any]) -> str:
        """The solution's source: a line for each of the values that it needs, and then `code`."""
        used = re.findall(r"\w+", f"{self.code} {list(self.mistakes.values())}")
        lines = [_assignment(name, value) for name, value in numbers.items() if name in used]
        return "\n".join([*lines, dedent(self.code).strip()])


class ByHand(Calculation):
    """A generator's question with these numbers. Its texts are filled in when they are read.

    >>> import lessons_lib as ll
    >>> print(ll.exercise("f1_by_hand").wording[:49])
    On a night drive, a detector finds 18 pedestrians
    """

    generator: Generator

    def __init__(self, generator: Generator, numbers: dict[str, Any]) -> None:
        self.generator, self.name, self.title = generator, generator.name, generator.title
        self.difficulty, self.places = generator.difficulty, generator.places
        self.code = generator.code_for(numbers)
        self.values = SimpleNamespace(**numbers | run(self.code))  # and all that the code works out
        self.answers = self.values.answer  # as `check` takes them
        self.by_part = _by_part(self.answers)
        self.parts = tuple(self.answers) if isinstance(self.answers, dict) else ()
        self.stub = stub_for(self.parts)
        self.picture = generator.picture and partial(generator.picture, self.values)

    @property
    def wording(self) -> str:
        """The prompt, without the advice on typing."""
        return sentences(self._fill(self.generator.prompt), self._fill(self.generator.instruction))

    @property
    def working(self) -> list[str]:
        """The steps of the solution."""
        return [self._fill(step) for step in self.generator.working]

    @property
    def hints(self) -> list[str]:
        """The generator's hints, and then the first step."""
        return [*map(self._fill, self.generator.hints), self.working[0]]

    @property
    def explanation(self) -> str:
        """The working as a list, and what to learn from the book's numbers."""
        steps = "\n".join(f"- {step}" for step in self.working)
        return f"{steps}\n\n{self._fill(self.generator.remark)}".strip()

    @cached_property
    def wrong_answers(self) -> dict[str, dict[str, float]]:
        """The answer that each usual mistake gives, by its cause, if these numbers show it."""
        answers = {
            cause: _by_part(self._run(Mistake(cause, edits).applied_to(self.code)))
            for cause, edits in self.generator.mistakes.items()
        }
        return {cause: each for cause, each in answers.items() if _gap(each, self.by_part) > 1e-6}

    @property
    def mistakes(self) -> list[Mistake]:  # type: ignore[override]
        """The mistakes that these numbers show."""
        return [Mistake(cause, self.generator.mistakes[cause]) for cause in self.wrong_answers]

    def solution(self) -> Markdown:
        """The working, step by step, and code that can be pasted into a cell."""
        heading, code = _("**Solution {number}.**", number=self.number), with_comments(self.code)
        return Markdown(f"{heading}\n\n{self.explanation}\n\n```python\n{code}\n```")

    def _fill(self, template: str) -> str:
        return _OnPaper(self.generator.terms).fill(_(unwrapped(template)), vars(self.values))

    def _tells_mistakes_apart(self) -> bool:
        """Whether enough mistakes show, each with an answer of its own even after rounding."""
        if len(self.wrong_answers) < (self.generator.fewest or len(self.generator.mistakes)):
            return False
        pairs = combinations([self.by_part, *self.wrong_answers.values()], 2)
        if any(_gap(a, b) <= 1.2 * 10 ** -(self.places or 2) for a, b in pairs):
            return False
        for pair in combinations(self.mistakes, 2):  # A check tries pairs, so they must run.
            self._run(self._with(pair))
        return True


class Variant(ByHand):
    """An exercise with numbers of its own. Solving it records no progress.

    >>> import lessons_lib as ll
    >>> variant = ll.exercise("iou_by_hand").variant(7)
    >>> variant.parts, variant.check(variant.answers).passed
    (('intersection', 'union', 'iou'), True)
    """

    def __init__(self, of: Exercise, seed: int | str) -> None:
        super().__init__(replace(of.generator, instruction="", remark=""), of.generator.drawn(seed))
        self.chapter, self.number, self.find_variant = of.chapter, of.number, of.find_variant
        self.seed = seed

    @property
    def prompt_picture(self) -> str:
        """The SVG that belongs to the question itself, or nothing."""
        return self.picture() if self.picture and self.generator.picture_in_prompt else ""

    def prompt_html(self) -> str:
        """The words and the table as HTML, which needs no script to be read or printed."""
        words = re.sub(f"（`({'|'.join(self.parts)})`）", "", self.wording)  # a box needs no key
        html = "".join(map(_paragraph_html, words.split("\n\n")))
        return re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", html)

    def working_html(self) -> str:
        """The worked solution as an HTML list."""
        return f"<ul>{''.join(f'<li>{inline_html(step)}</li>' for step in self.working)}</ul>"

    def __repr__(self) -> str:
        return f"{self.title}\n\n{self.prompt}\n\n{self.stub}"

    def _repr_markdown_(self) -> str:
        top = _("**{title}** (exercise {n}, with new numbers)", title=self.title, n=self.number)
        parts = [top, self.prompt]
        if svg := self.prompt_picture:
            svg = svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
            source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
            width = self.generator.picture_width
            parts.append(f'<img src="{source}" alt="{escape(self.title)}" width="{width}">')
        parts += [f"```python\n{IMPORT}", self.stub, f"{self._call}.check(answer)\n```"]
        return "\n\n".join(parts)

    @property
    def _call(self) -> str:
        return f"{super()._call}.variant({self.seed!r})"

    def _record(self) -> str:
        return ""


def written(value: Any, style: str = "") -> str:
    """A value as one writes it on paper. Style "=" gives a result, and "+" or "," joins a list.

    >>> written(0.25), written(3 / 7), written(3 / 7, "="), written([1, 2 / 3], "+")
    ('0.25', '3/7', '≈ 0.429', '1 + 2/3')
    """
    if style in ("+", ","):
        return (" + " if style == "+" else ", ").join(map(written, value))
    if not isinstance(value, int | float):
        return str(value)
    sign, size = "−" if value < -1e-9 else "", abs(value)
    if abs(size - round(size, 4)) < 1e-9:
        return f"{'= ' if style else ''}{sign}{round(size, 4):.10g}"
    return f"≈ {sign}{size:.3f}" if style else f"{sign}{Fraction(size).limit_denominator(10**6)}"


@dataclass
class _OnPaper(Formatter):
    """Fills templates. Beyond `written`, "and" makes a list, "set" a set and "|" cells."""

    terms: Mapping[str, str]

    def fill(self, template: str, values: dict[str, Any]) -> str:
        """Markdown, from an `unwrapped` template. A paragraph that starts with "|" is a table."""
        paragraphs = []
        for each in template.split("\n\n"):
            text = closed_up(self.vformat(each, (), values))
            if text.startswith("|"):
                columns = text.partition("\n")[0].count("|") - 1
                text = text.replace("\n", f"\n|{'---|' * columns}\n", 1)
            paragraphs.append(text)
        return "\n\n".join(paragraphs)

    def format_field(self, value: Any, style: str) -> str:
        if style == "|" and isinstance(value[0], list):
            return " |\n| ".join(self.format_field(row, style) for row in value)
        if style == "set":
            return f"{{{written(value, ',')}}}"
        if style in ("and", ",", "|"):
            items = [self.format_field(item, "") for item in value]
            between = " | " if style == "|" else _(", ")
            return listed(items) if style == "and" else between.join(items)
        is_term = isinstance(value, str) and value in self.terms
        return _(self.terms[value]) if is_term else written(value, style)


def _paragraph_html(text: str) -> str:
    if not text.startswith("|"):
        return f"<p>{inline_html(text)}</p>"
    headings, _rule, *rows = (line[2:-2].split(" | ") for line in escape(text).splitlines())
    lines = ["".join(f"<th>{cell}</th>" for cell in headings)]
    lines += ["".join(f"<td>{cell}</td>" for cell in row) for row in rows]
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


def _assignment(name: str, value: Any) -> str:
    """That line of code, with a long list laid out row by row."""
    line = f"{name} = {value!r}"
    if len(line) > 100:
        line = "\n".join([f"{name} = [", *(f"    {row!r}," for row in value), "]"])
    return line.replace("'", '"')


def _gap(a: dict[str, float], b: dict[str, float]) -> float:
    return max(abs(a[part] - b[part]) for part in a)


def _by_part(answer: Any) -> dict[str, float]:
    return answer if isinstance(answer, dict) else {"answer": answer}
