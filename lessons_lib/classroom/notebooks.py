"""Reading what a student handed in, and putting the questions and checks back into it."""

import json
from copy import deepcopy
from typing import NamedTuple

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.utils import is_grade, is_locked, is_solution

from .assignment import CHECK_CALL

BACKGROUND = "from a chapter"  # the name of a cell that runs, but is left out of the feedback


class Cell(NamedTuple):
    """All that is taken from a handed-in cell. Its outputs, tags and points are not trusted."""

    name: str
    is_code: bool
    source: str


def read_cells(content: bytes) -> list[Cell] | None:
    """The cells of a notebook file, or None if it is not one.

    >>> read_cells(b'{"cells": [{"cell_type": "code", "id": "a", "source": ["x = ", "1"]}]}')
    [Cell(name='a', is_code=True, source='x = 1')]
    >>> read_cells(b"%PDF-1.7") is None
    True
    """
    try:
        return [
            Cell(
                str(cell.get("metadata", {}).get("nbgrader", {}).get("grade_id", cell.get("id"))),
                cell["cell_type"] == "code",
                "".join(cell["source"]).encode(errors="replace").decode(),
            )
            for cell in json.loads(content)["cells"]
        ]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None


def places_in(released: NotebookNode, cells: list[Cell]) -> list[int | None]:
    """Where each cell stands in the released notebook; None for a cell of the student's own.

    Some editors drop a cell's metadata, so fixed cells are also known by their text.

    >>> from nbformat.v4 import new_notebook
    >>> released = new_notebook(cells=[new_code_cell("x = 1")])
    >>> places_in(released, [Cell("?", True, "y = 2"), Cell("?", True, "x = 1")])
    [None, 0]
    """
    by_name, by_text = {}, {}
    for place, cell in enumerate(released.cells):
        by_name[cell.metadata.get("nbgrader", {}).get("grade_id", cell.get("id"))] = place
        if not is_solution(cell):
            by_text[cell.source.strip()] = place
    return [by_name.get(cell.name, by_text.get(cell.source.strip())) for cell in cells]


def worked_in(hand_outs: dict[str, NotebookNode], cells: list[Cell]) -> NotebookNode:
    """The one with most of the headings that a hand-in has, be that a chapter. Else the first."""
    headings = {cell.source.partition("\n")[0] for cell in cells if not cell.is_code}
    return max(
        hand_outs.values(),
        key=lambda each: sum(cell.source.partition("\n")[0] in headings for cell in each.cells),
    )


def work_in(released: NotebookNode, cells: list[Cell]) -> set[str]:
    """The text of each cell that the student wrote or changed."""
    given = {cell.source.strip() for cell in released.cells} | {""}
    return {
        cell.source.strip()
        for cell, place in zip(cells, places_in(released, cells))
        if cell.is_code or place is None or is_solution(released.cells[place])
    } - given


def merge_answers(released: NotebookNode, cells: list[Cell]) -> NotebookNode:
    """The student's cells in their order, with each released cell in it exactly once.

    A locked cell that they edited runs in their version, and then as it was released.

    >>> from nbformat.v4 import new_notebook
    >>> released = new_notebook(cells=[new_code_cell("x = 1"), new_code_cell("y = 2")])
    >>> cells = [Cell("?", True, source) for source in ["y = 2", "z = 3", "x = 1"]]
    >>> [cell.source for cell in merge_answers(released, cells).cells]
    ['y = 2', 'z = 3', 'x = 1']
    """
    notebook = deepcopy(released)
    fixed, places = notebook.cells, places_in(released, cells)
    _note_questions(fixed)
    # A copied or split cell is several cells of one name. The last stands for the released one.
    stands_at = {
        place: index
        for index, (cell, place) in enumerate(zip(cells, places))
        if place is not None and cell.is_code == (fixed[place].cell_type == "code")
    }
    # Each block is a released cell and the student's own cells after it.
    blocks: dict[int, list[NotebookNode]] = {-1: []}
    order = [-1]
    for index, (cell, place) in enumerate(zip(cells, places)):
        own = (new_code_cell if cell.is_code else new_markdown_cell)(cell.source)
        own.metadata["question"] = "" if place is None else fixed[place].metadata["question"]
        is_given = place is not None and cell.source == fixed[place].source
        own.metadata["background"] = is_given or cell.name == BACKGROUND
        if place is None or stands_at.get(place) != index:
            blocks[order[-1]].append(own)
            continue
        original = fixed[place]
        if not is_locked(original):
            original.source = cell.source
        elif cell.is_code and cell.source.strip() != original.source.strip():
            blocks[order[-1]].append(own)
            original.metadata["edited"] = True
        blocks[place] = [original]
        order.append(place)

    for place, original in enumerate(fixed):
        if place in stands_at:
            continue
        if is_solution(original):
            original.source = original.source if original.cell_type == "markdown" else ""
        blocks[place] = [original]
        is_setup = original.cell_type == "code" and "nbgrader" not in original.metadata
        is_replaced = place + 1 not in stands_at and place + 2 in stands_at  # only a check is left
        if is_setup or is_replaced and original.cell_type == "markdown":  # Own cells stay below it.
            blocks[place] += blocks[place - 1][1:]
            del blocks[place - 1][1:]
        order.insert(order.index(place - 1) + 1, place)
    notebook.cells = [cell for place in order for cell in blocks[place]]
    return notebook


def _note_questions(released: list[NotebookNode]) -> None:
    """A question's cells are its check, and those between it and the check before."""
    question = ""
    for cell in reversed(released):
        call = CHECK_CALL.search(cell.source) if is_grade(cell) else None
        question = call["name"] if call else question
        cell.metadata["question"] = "" if is_grade(cell) and not call else question


def is_plain_check(source: str) -> bool:
    """Whether a cell holds one check and nothing else, as `lessons assign` writes it."""
    lines = [line for line in source.splitlines() if line and not line.startswith(("from ", "#"))]
    return len(lines) == 1 and bool(CHECK_CALL.match(lines[0]))
