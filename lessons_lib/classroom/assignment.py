"""An assignment's notebook, made from the exercise bank in the form that nbgrader reads."""

import re
from copy import copy
from itertools import groupby
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ..exercises.base import Exercise
from ..exercises.cells import IMPORT, exercise_cells
from ..exercises.functions import Function
from ..exercises.questions import Calculation, Prediction
from ..language import ENGLISH, N_, _, current_language, ngettext

POINTS = {"warm-up": 1, "medium": 2, "hard": 3}
CHECK_CALL = re.compile(
    r'^(check|submit)_answer\("(?P<name>\w+)", (?P<variable>\w+)(, (kind|language)=.*)?\)$', re.M
)
_KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
_INSTRUCTIONS = N_("""\
Write each answer in the cell that follows its question, and run the cell after that to check it.
You may add cells of your own. A question earns its points when its check passes.

Grading runs the notebook from top to bottom, and tries your functions on new random cases too.
So before you hand this file in, choose *Kernel > Restart Kernel and Run All Cells*, and save.""")


def assignment_notebook(name: str, book: list[Exercise], own: list[Exercise]) -> NotebookNode:
    """The instructor's version, which holds the book's solutions between nbgrader's markers."""
    text = {cell: "\n\n".join(parts) for cell, parts in passages(name, book, own).items()}
    cells = [
        _tagged(new_markdown_cell(text["instructions"]), "instructions", locked=True),
        new_code_cell(text["imports"], id="imports"),
    ]
    for each in book + own:
        prompt, answer, check = f"prompt-{each.name}", f"answer-{each.name}", each.name
        solution = each.code if each in book else "# The solution is in exercises.py."
        text[answer] += f"\n### BEGIN SOLUTION\n{solution}\n### END SOLUTION"
        points = POINTS[each.difficulty]
        cells += [
            _tagged(new_markdown_cell(text[prompt]), prompt, locked=True),
            _tagged(new_code_cell(text[answer]), answer, solution=True),
            _tagged(new_code_cell(text[check]), check, grade=True, locked=True, points=points),
        ]
    metadata = {"kernelspec": _KERNEL, "lessons_language": current_language()}
    return new_notebook(cells=cells, metadata=metadata)


def passages(name: str, book: list[Exercise], own: list[Exercise]) -> dict[str, list[str]]:
    """What each cell says, in the current language. Every language has the same passages."""
    language = current_language()
    setting = f'\n\nll.set_language("{language}")' * (language != ENGLISH)
    argument = f', language="{language}"' * (language != ENGLISH)
    found = {
        "instructions": ["# " + _("From Jaccard to mAP: {name}", name=name), _(_INSTRUCTIONS)],
        "imports": ["import numpy as np", IMPORT + setting],
    }
    for each in book:
        found |= _question(each, "check_answer", argument)
    for number, each in enumerate(map(copy, own), 1):
        each.number = f"X.{number}"
        later = _("This question is checked only when your notebook is graded.")
        found |= _question(each, "submit_answer", _shape(each) + argument, later)
    return found


def _question(each: Exercise, function: str, arguments: str, *notes: str) -> dict[str, list[str]]:
    points = ngettext("{n} point", "{n} points", POINTS[each.difficulty])
    call = f'{function}("{each.name}", {each.variable}{arguments})'
    return {
        f"prompt-{each.name}": [*exercise_cells(each)[0].split("\n\n", 2), *notes, f"*{points}*"],
        f"answer-{each.name}": [each.stub],
        each.name: [f"from {__package__}.marking import {function}", call],
    }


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
    runs = [list(run) for _gap, run in groupby(chapters, lambda n: n - chapters.index(n))]
    spans = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return f"chapter{'s' * (len(chapters) > 1)} {', '.join(spans)}"
