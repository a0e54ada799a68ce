"""Chapters that were handed in, with the exercises solved in them, as an assignment's cells."""

import re

import nbformat
from nbformat import NotebookNode

from .assignment import CHECK_CALL
from .notebooks import BACKGROUND, Cell, read_cells

_EXERCISE = re.compile(r"""\bexercise\(\s*["'](\w+)["']\s*\)""")


def checked_in(cell: Cell) -> list[str]:
    """The exercises that a cell names, if it checks an answer.

    >>> checked_in(Cell("", True, "ex = ll.exercise('iou'); ex.check(iou)"))
    ['iou']
    """
    return _EXERCISE.findall(cell.source) if cell.is_code and ".check(" in cell.source else []


def join_chapters(
    released: NotebookNode, chapters: list[list[Cell]], assignment: list[Cell]
) -> list[Cell]:
    """The chapters' code, then the assignment without the untouched questions that they hold."""
    given = {each.name: each for each in read_cells(nbformat.v4.writes(released).encode()) or []}
    cells = [cell for chapter in chapters for cell in _as_questions(chapter, given)]
    rest = assignment or list(given.values())
    for name in {cell.name for cell in cells}:
        untouched = [given.get(part + name) for part in ["prompt-", "answer-", ""]]
        for start in range(len(rest)):
            if rest[start : start + 3] == untouched:
                rest = rest[:start] + rest[start + 3 :]
    return cells + rest


def _as_questions(chapter: list[Cell], given: dict[str, Cell]) -> list[Cell]:
    """A chapter's code as far as its last question. Each begins after the text above its check."""
    cells: list[Cell] = []
    start = end = 0
    for cell in chapter:
        names = [name for name in checked_in(cell) if {name, f"prompt-{name}"} <= given.keys()]
        call = CHECK_CALL.search(given[names[0]].source) if names else None
        shown = [each._replace(name="") for each in cells[start:]]
        if call and given[names[0]] not in cells:
            # Neither the chapter's own function of that name nor an earlier `answer` is an answer.
            forget = Cell(BACKGROUND, True, f"globals().pop({call['variable']!r}, None)")
            answer, check = cell._replace(name=f"answer-{names[0]}"), given[names[0]]
            cells[start:] = [given[f"prompt-{names[0]}"], forget, *shown, answer, check]
        elif call:
            cells[start:] = [*shown, cell._replace(name="")]
        elif cell.is_code:
            cells.append(cell._replace(name=BACKGROUND))
        start = len(cells) if checked_in(cell) or not cell.is_code else start
        end = len(cells) if call else end
    return cells[:end]
