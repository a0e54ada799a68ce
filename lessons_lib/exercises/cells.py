"""An exercise as the two cells that stand for it in a notebook."""

from ..language import _
from .base import Exercise
from .functions import Function
from .questions import Construction

IMPORT = "import lessons_lib as ll"


def exercise_cells(exercise: Exercise) -> tuple[str, str]:
    """The Markdown cell that sets the exercise, and the code cell in which it is answered.

    The code cell has its own imports, so that it can be the first to run on a new kernel.

    >>> import lessons_lib as ll
    >>> markdown, code = exercise_cells(ll.exercise("iou"))
    >>> code.splitlines()[-1]
    'll.exercise("iou").check(iou)'
    """
    kind, difficulty = _(exercise.kind).capitalize(), _(exercise.difficulty)
    label = _("*{kind} · {difficulty}*", kind=kind, difficulty=difficulty)
    gap = "\n\n\n" if "def " in exercise.stub else "\n\n"
    check = f'll.exercise("{exercise.name}").check({exercise.variable})'
    code = gap.join([imports_for(exercise), exercise.stub, check])
    return f"### {exercise.heading}\n\n{label}\n\n{exercise.prompt}", code


def imports_for(exercise: Exercise) -> str:
    """The library's import, after NumPy's if an answer is likely to use that."""
    uses_numpy = isinstance(exercise, Function | Construction) and "np." in exercise.code
    if isinstance(exercise, Function) and exercise.arrays:
        uses_numpy |= any(isinstance(each, list) for each in exercise.cases[0])
    return f"import numpy as np\n\n{IMPORT}" if uses_numpy else IMPORT
