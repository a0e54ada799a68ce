"""The instructor's page: which questions were hard, why, and what to teach again."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from statistics import median
from typing import Any

from nbformat import NotebookNode

from ..exercises.catalogue import by_name
from ..language import ENGLISH
from .feedback import heading_of, role_of, verdicts_of
from .pages import render
from .register import Register

ENOUGH = 0.7  # A question is worth teaching again if a smaller share of the class got it right.
_MOST_TO_TEACH = 3


@dataclass
class Result:
    """How one student did."""

    name: str
    total: float
    scores: dict[str, float]
    waiting: set[str]  # questions that still need a manual grade
    cells: list[NotebookNode]


@dataclass
class Question:
    """How the class did on one question."""

    name: str
    heading: str
    right: int = 0
    wrong: int = 0
    blank: int = 0
    not_run: int = 0  # code with a SyntaxError or NameError, which shows no misconception
    unexplained: int = 0  # wrong answers that fit no known mistake
    causes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    @property
    def graded(self) -> int:
        return self.right + self.wrong + self.blank + self.not_run

    @property
    def commonest(self) -> list[tuple[str, list[str]]]:
        """Each misconception with the students who hold it, the most widely held first."""
        return sorted(self.causes.items(), key=lambda pair: -len(pair[1]))

    def count(self, result: Result, points: float) -> None:
        """Add one student's answer."""
        cells = [cell for cell in result.cells if role_of(cell).get("grade_id") == self.name]
        verdicts = [each.metadata.lessons for cell in cells for each in verdicts_of(cell)]
        if result.scores[self.name] >= points:
            self.right += 1
        elif any(cell.metadata.get("not_run") for cell in cells):
            self.not_run += 1
        elif verdicts and verdicts[-1].status == "not attempted":
            self.blank += 1
        else:
            self.wrong += 1
            mistakes = [mistake for verdict in verdicts for mistake in verdict.mistakes]
            self.unexplained += not mistakes
            for mistake in mistakes:  # An id is the English text, before its gaps are filled.
                self.causes[re.sub(r"{\w+}", "…", mistake)].append(result.name)


def class_page(
    register: Register, points: dict[str, float], results: list[Result], rows: list[dict[str, Any]]
) -> str:
    """The page for the graded `results`. The `rows` of the CSV hold the other students too."""
    questions, heading = [], ""
    for cell in register.hand_outs[ENGLISH].cells:
        heading, name = heading_of(cell) or heading, role_of(cell).get("grade_id", "")
        if name not in points:
            continue
        question, heading = Question(name, heading or name), ""
        for result in results:
            if points[name] and name not in result.waiting:
                question.count(result, points[name])
        questions += [question] if question.graded else []
    questions.sort(key=lambda each: each.right / each.graded)
    hard = [each for each in questions if each.right < ENOUGH * (each.graded - each.not_run)]
    hard.sort(key=lambda each: -each.wrong)  # a question that nobody tried may only have come last
    totals = [result.total for result in results]
    return render(
        "class.html",
        assignment=register.assignment,
        totals=totals,
        median=median(totals or [0]),
        out_of=sum(points.values()),
        questions=questions,
        teach_again=hard[:_MOST_TO_TEACH],
        enough=ENOUGH,
        exercises=by_name() | register.course.own_exercises(),
        attention=[row for row in rows if row["notes"] or row["status"] != "marked"],
    )
