"""One sitting of practice, or one self-test: a question at a time, and what became of each."""

import json
import sys
from collections.abc import Iterable
from secrets import token_hex
from typing import Any

from ...errors import InputError
from ...language import N_, _, listed
from ..catalogue import all_generators, exercise, mixed_topics, read_chapters
from ..draw import Draw
from ..typed import as_number
from ..variants import Variant
from ..verdict import Cause, Verdict
from . import history as stored
from .form import form_html, links_html

Chapters = str | int | Iterable[int]


class Practice:
    """Questions without end. In a notebook it shows as a form, and elsewhere you call it.

    >>> import lessons_lib as ll
    >>> sitting = ll.practice("4", seed=1)
    >>> sitting.check(sitting.question.answers).passed
    True
    >>> sitting.next().chapter
    4
    """

    title = N_("Practice")
    length: int | None = None  # how many questions there are, if they end
    site = ""  # the web edition's address, if the form is shown there

    def __init__(self, chapters: Chapters, seed: int | str | None, history: Any) -> None:
        self.chapters, self.warning = read_chapters(chapters), ""
        self.listed = ",".join(map(str, self.chapters))
        self._file = stored.history_file() if history is None else None
        self.history = stored.read(None)  # as JSON values: pass it as `history=` to go on from here
        try:
            self.history = stored.read(self._file) if history is None else stored.checked(history)
        except (OSError, ValueError) as error:
            if history is not None:
                raise InputError(f"The history cannot be used: {error}.") from None
            self._cannot_save()
        self._begin(seed)

    @property
    def number(self) -> int:
        """How many questions have been shown, this one included."""
        return len(self._asked)

    @property
    def tried(self) -> bool:
        """Whether this question has had its first try."""
        return bool(self.results) and self.results[-1][0] is self.question

    def next(self) -> Variant:
        """Go on to another question, and return it."""
        self.question: Variant = self._ask(self._next_topic())
        self.typed: dict[str, str] = {}
        self.verdict: Verdict | None = None
        self.hints, self.solution_shown, self.finished = 0, False, False
        return self.question

    def check(self, answer: Any) -> Verdict:
        """Judge an answer. Only the first try counts, and one that is no number is not a try."""
        self.verdict = self.question.check(answer, seed=0)
        if self.verdict.passed or self.verdict.evidence:
            self._count(self.verdict)
        return self.verdict

    def give_up(self) -> None:
        """Show the worked solution. Before a first try, that counts as a wrong answer."""
        self._count(Verdict("not attempted"))
        self.solution_shown = True

    def step(self, request: str) -> str:
        """Answer a button's JSON `{"action", "typed"}` with `{"html", "history"}`."""
        asked = json.loads(request)
        self.typed = asked.get("typed", self.typed)
        match asked.get("action"):
            case "check":
                self._check_typed()
            case "hint":
                self.hints = min(self.hints + 1, len(self.question.hints))
            case "solution":
                self.give_up()
            case "next":
                self.next()
            case "again":
                self._begin(Draw(self._seed).whole(0, 10**9))
        return json.dumps({"html": form_html(self), "history": self.history})

    def __repr__(self) -> str:
        words = N_("{title} on chapters {chapters}. Run this cell in JupyterLab to begin.")
        return _(words, title=_(self.title), chapters=_(", ").join(map(str, self.chapters)))

    def _repr_mimebundle_(self, **_options: Any) -> dict[str, Any]:
        """The form. What a notebook stores beside it is the same on every run."""
        shown = {"text/plain": repr(self), "text/html": f"<p>{self!r}</p>"}
        if "ipykernel" not in sys.modules:
            return shown
        from .host import live_view

        return shown | live_view(self.step, links_html(self))

    def _begin(self, seed: int | str | None) -> None:
        self._seed = token_hex(4) if seed is None else str(seed)
        self.topics = self._choose_topics()
        self.results: list[tuple[Variant, Verdict]] = []  # the first try at each question
        self._asked: list[Variant] = []
        self.next()

    def _choose_topics(self) -> list[str]:
        return mixed_topics(self.chapters, Draw(self._seed))

    def _ask(self, topic: str) -> Variant:
        self._asked.append(exercise(topic).variant(f"{self._seed}-{self.number + 1}"))
        return self._asked[-1]

    def _tests_to_keep(self) -> dict[str, Any]:
        return {}

    def _next_topic(self) -> str:
        """The history's choice, among the topics that were not skipped lately."""
        tried = [question for question, _first in self.results]
        lately = self._asked[::-1][: len(self.topics) - 1]
        skipped = {question.name for question in lately if question not in tried}
        topics = [name for name in self.topics if name not in skipped]
        asked = [each.name for each in self._asked]
        return stored.next_topic(topics, self.history["answers"], asked)

    def _check_typed(self) -> None:
        texts = {part: self.typed.get(part, "").strip() for part in self.question.by_part}
        if unread := [part for part, text in texts.items() if isinstance(as_number(text), str)]:
            boxes = listed(f"`{part}`" for part in unread)
            advice = N_("Type one number or a sum for {boxes}, such as 0.43 or 3 / (5 + 2).")
            self.verdict = Verdict("not attempted", _(advice, boxes=boxes))
        else:
            self.check(texts if self.question.parts else texts["answer"])

    def _count(self, verdict: Verdict) -> None:
        if self.tried:
            return
        self.results.append((self.question, verdict))
        answer, tests = (self.question.name, verdict.passed), self._tests_to_keep()
        self.history = stored.extended(self.history, answer, tests)
        try:
            if self._file:
                stored.add(self._file, answer, tests)
        except (OSError, ValueError):
            self._cannot_save()

    def _cannot_save(self) -> None:
        self._file = None
        self.warning = _(
            "Your answers are not being saved: `{file}` cannot be read or written. "
            "It is left as it is. Rename it to start a new one.",
            file=stored.FILE,
        )


class SelfTest(Practice):
    """Two questions on each chapter, one try at each, and then a list of what to reread."""

    title = N_("Self-test")

    @property
    def to_reread(self) -> list[tuple[Variant, Verdict]]:
        """The questions that went wrong, in the order of the book."""
        wrong = [result for result in self.results if not result[1].passed]
        return sorted(wrong, key=lambda result: result[0].chapter)

    def next(self) -> Variant:
        """Go on to the next question, or to the result. A question left out counts as wrong."""
        if self._asked:
            self._count(Verdict("not attempted"))
        if self.number < len(self.topics):
            return super().next()
        self.finished = True
        return self.question

    def _begin(self, seed: int | str | None) -> None:
        """With no seed, take up the latest test on these chapters where it was left."""
        kept_seed, results = stored.kept_test(self.history, self.listed)
        if seed is not None or any(topic not in all_generators() for topic, *_rest in results):
            kept_seed, results = seed, []
        super()._begin(kept_seed)
        self.length = len(self.topics)
        if results:
            self._asked.clear()
            for topic, right, mistakes in results[: self.length]:
                self.question = self._ask(topic)
                causes = [Cause(each) for each in mistakes.splitlines()]
                verdict = Verdict("passed" if right else "failed").because(causes)
                self.results.append((self.question, verdict))
            self.next()

    def _choose_topics(self) -> list[str]:
        topics = super()._choose_topics()
        by_chapter = (
            [name for name in topics if exercise(name).chapter == n] for n in self.chapters
        )
        return [name for names in by_chapter for name in names[:2]]

    def _next_topic(self) -> str:
        return self.topics[self.number]

    def _tests_to_keep(self) -> dict[str, Any]:
        results = [[each.name, got.passed, "\n".join(got.mistakes)] for each, got in self.results]
        return {self.listed: {"seed": self._seed, "results": results}}


def practice(
    chapters: Chapters = "1-6", *, seed: int | str | None = None, history: Any = None
) -> Practice:
    """Mixed questions with fresh numbers. What you get wrong comes back sooner, on later days too.

    `chapters` is like 4, "1-6" or "2,5-7". The workbook keeps the history, unless you pass one.

    >>> import lessons_lib as ll
    >>> ll.practice("1-3")
    Practice on chapters 1, 2, 3. Run this cell in JupyterLab to begin.
    """
    return Practice(chapters, seed, history)


def self_test(
    chapters: Chapters = "1-6", *, seed: int | str | None = None, history: Any = None
) -> SelfTest:
    """Two fresh questions on each chapter, and then the sections that you should read again.

    Unless you give a seed, it goes on with the last test in the history, or shows its result.

    >>> import lessons_lib as ll
    >>> ll.self_test().length
    12
    """
    return SelfTest(chapters, seed, history)
