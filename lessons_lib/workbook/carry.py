"""Writing a chapter of the book with a learner's cells in it.

An answer takes the place of its exercise's starter code. A cell that the learner added stays under
its heading or exercise, in the same place. If that section has gained or lost cells, one that
stood further down goes to its end. No cell is run, read for its meaning, or cut up.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import quote

from ..language import _
from .chapter import IMPORTS, NOTE, STAMP, Cell, Chapter, cell_digest, digest, sections


def with_own_cells(
    content: bytes, own: list[Chapter], answered_in: dict[str, Chapter], kept: list[str]
) -> bytes:
    """The book's chapter, stamped, with the learner's cells in it.

    `own` are the learner's copies of it. `answered_in` gives the copy that has each answer, which
    may be of another chapter. `kept` are the files for a note to link to.
    """
    notebook = json.loads(content)
    book = [Cell.read(cell) for cell in notebook["cells"]]
    after: dict[Cell, list[Cell]] = defaultdict(list)
    for old in dict.fromkeys([*own, *answered_in.values()]):
        so_far = {cell.source for cells in after.values() for cell in cells}
        for cell, place, exercise in _places(old, book):
            if cell.exercise:
                is_wanted = answered_in.get(cell.exercise) is old
            else:  # Two copies of a chapter may hold the same cell.
                is_wanted = old in own or answered_in.get(exercise) is old
                is_wanted &= cell.source not in so_far
            if is_wanted:
                after[place].append(cell)

    if kept:
        book.insert(1, Cell.read(_note(kept)))
    digests = " ".join(cell_digest(cell.source) for cell in book if cell.source.strip())
    notebook["metadata"][STAMP] = {"file": digest(content), "cells": digests}
    notebook["cells"] = cells = []
    for cell in book:
        if cell.exercise not in answered_in or not cell.is_code:
            cells.append(cell.stored)
        for yours in after[cell]:
            stored = yours.stored | {"source": _with_imports(yours, cell)}
            not_run: dict = {"execution_count": None, "outputs": []} if yours.is_code else {}
            cells.append(stored | not_run | {"id": f"yours-{len(cells)}"})
    text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
    return text.encode(errors="backslashreplace")


def _places(old: Chapter, book: list[Cell]) -> Iterator[tuple[Cell, Cell, str]]:
    """Each of the learner's cells, the book's cell that it is to follow, and the exercise above."""
    before, now = sections(old.cells, old.added), sections(book)
    titles, at = list(now), -1
    for title, cells in before.items():
        # A heading that is gone has been reworded or translated, if a new one stands in its place.
        is_reworded = at + 1 < len(titles) and titles[at + 1] not in before
        at = titles.index(title) if title in now else at + is_reworded
        was, new = [cell for cell in cells if cell not in old.added], now[titles[at]]
        if title not in now and not is_reworded:
            new = new[-1:]
        if len(was) != len(new):
            new = [new[0] if cell.exercise or cell is was[0] else new[-1] for cell in was] or new
        place = new[0]
        for cell in cells:
            place = new[was.index(cell)] if cell in was else place
            if cell in old.added or cell in old.answers.get(cell.exercise, []):
                yield cell, place, cells[0].exercise


def _with_imports(yours: Cell, starter: Cell) -> str:
    """An answer from before the starter code had imports is given them."""
    imports = IMPORTS.match(starter.source)
    lacks = yours.exercise and not re.search("^import lessons_lib|^%%", yours.source, re.MULTILINE)
    return imports[0] + yours.source if imports and lacks else yours.source


def _note(kept: list[str]) -> dict:
    links = _(", ").join(f"[{name}](../{quote(name)})" for name in kept)
    source = _(
        "> **This is a new copy of the chapter.** Your answers and the cells that you added are in "
        "it: run them again, as the chapter has changed. Your edits to the book's other cells are "
        "only in the old copy, which is kept in {links}.",
        links=links,
    )
    return {"cell_type": "markdown", "id": NOTE, "metadata": {}, "source": source}
