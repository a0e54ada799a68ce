"""An assignment's notebook, made from the exercise bank in the form that nbgrader reads."""

import re
from copy import copy
from itertools import groupby
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ..exercises.base import Exercise
from ..exercises.cells import exercise_cells
from ..exercises.functions import Function
from ..exercises.questions import Calculation, Prediction

POINTS = {"warm-up": 1, "medium": 2, "hard": 3}
CHECK_CALL = re.compile(
    r'^(check|submit)_answer\("(?P<name>\w+)", (?P<variable>\w+)(, kind=.*)?\)$', re.M
)
_KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
_INSTRUCTIONS = """\
# From Jaccard to mAP: {title}

Write each answer in the cell that follows its question, and run the cell after that to check it.
You may add cells of your own. A question earns its points when its check passes.

Grading runs the notebook from top to bottom, and tries your functions on new random cases too.
So before you hand this file in, choose *Kernel > Restart Kernel and Run All Cells*, and save."""


def assignment_notebook(title: str, book: list[Exercise], own: list[Exercise]) -> NotebookNode:
    """The instructor's version, which holds the book's solutions between nbgrader's markers."""
    instructions = new_markdown_cell(_INSTRUCTIONS.format(title=title))
    cells = [
        _tagged(instructions, "instructions", locked=True),
        new_code_cell("import numpy as np\n\nimport lessons_lib as ll", id="imports"),
    ]
    for each in book:
        cells += _question(each, each.code, "check_answer")
    for number, each in enumerate(map(copy, own), 1):
        each.number = f"X.{number}"
        each.prompt += "\n\nThis question is checked only when your notebook is graded."
        cells += _question(
            each, "# The solution is in exercises.py.", "submit_answer", _shape(each)
        )
    return new_notebook(cells=cells, metadata={"kernelspec": _KERNEL})


def _question(each: Exercise, solution: str, function: str, shape: str = "") -> list[NotebookNode]:
    points = POINTS[each.difficulty]
    prompt = f"{exercise_cells(each)[0]}\n\n*{points} point{'s' * (points > 1)}*"
    answer = f"{each.stub}\n### BEGIN SOLUTION\n{solution}\n### END SOLUTION"
    call = f'{function}("{each.name}", {each.variable}{shape})'
    check = f"from {__package__}.marking import {function}\n\n{call}"
    return [
        _tagged(new_markdown_cell(prompt), f"prompt-{each.name}", locked=True),
        _tagged(new_code_cell(answer), f"answer-{each.name}", solution=True),
        _tagged(new_code_cell(check), each.name, grade=True, locked=True, points=points),
    ]


def _shape(each: Exercise) -> str:
    """The arguments by which a student's kernel can tell an answer of the wrong shape."""
    if isinstance(each, Prediction):
        return f', kind="letter", parts={[*"abcdefgh"[: len(each.options)]]}'
    kinds = {Function: "function", Calculation: "numbers", Exercise: "example"}
    kind, parts = (
        next(kinds[k] for k in kinds if isinstance(each, k)),
        [*getattr(each, "parts", ())],
    )
    return f', kind="{kind}"' + f", parts={parts}" * bool(parts)


def _tagged(cell: NotebookNode, name: str, **role: Any) -> NotebookNode:
    plain = {"grade": False, "solution": False, "locked": False, "task": False}
    cell.id = name
    cell.metadata["nbgrader"] = plain | role | {"grade_id": name, "schema_version": 3}
    return cell


def chapters_title(chapters: list[int]) -> str:
    """The chapters in words.

    >>> chapters_title([2]), chapters_title([1, 2, 3, 6])
    ('chapter 2', 'chapters 1-3, 6')
    """
    runs = [list(run) for _, run in groupby(chapters, lambda n: n - chapters.index(n))]
    spans = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return f"chapter{'s' * (len(chapters) > 1)} {', '.join(spans)}"
