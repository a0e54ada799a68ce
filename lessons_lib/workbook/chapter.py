"""Telling a learner's work from the book's own cells.

Each chapter in a workbook has a stamp in its metadata: a digest of every cell that the book wrote.
The first edition had no stamps, so its digests are in first_edition.json.
"""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

STAMP = "lessons_edition"
NOTE = "new-edition"  # the id of the cell that tells of a new edition
IMPORTS = re.compile(r"\A(import .*\n+)+")  # which starter code lacked before the third edition
_ASKS_FOR_HELP = re.compile(r"^ll\.exercise\(.*\)\.(hint|solution)\(\d*\) *$\n?", re.MULTILINE)


def digest(content: bytes) -> str:
    """A fingerprint of a file."""
    return sha256(content).hexdigest()


def cell_digest(source: str) -> str:
    """A short fingerprint of a cell's text."""
    return digest(source.encode(errors="replace"))[:10]


@dataclass(frozen=True, eq=False)
class Cell:
    """What matters of a cell here. Outputs do not: running a chapter changes nothing in it."""

    stored: dict  # as the notebook file has it
    source: str
    is_code: bool
    exercise: str  # the name of the one that it sets or answers, if any
    has_books_id: bool  # such as "cell-7", which an edit leaves as it is

    @classmethod
    def read(cls, cell: dict) -> "Cell":
        """From a cell of a notebook file."""
        exercise = str(cell.setdefault("metadata", {}).get("exercise", ""))
        has_books_id = bool(re.fullmatch(r"cell-\d+", cell.get("id", "")))
        source = "".join(cell["source"])
        return cls(cell, source, cell["cell_type"] == "code", exercise, has_books_id)


def sections(cells: list[Cell], added: Collection[Cell] = ()) -> dict[str, list[Cell]]:
    """The cells from each of the book's headings and starter cells to the next, by a title."""
    found: dict[str, list[Cell]] = {}
    title = "the top"
    for cell in (cell for cell in cells if cell.stored.get("id") != NOTE):
        headings = [] if cell.is_code else re.findall("^##+ .*", cell.source, re.MULTILINE)
        if cell.exercise:  # Its name is the same in any language.
            title = f"{cell.exercise} {cell.stored['cell_type']}"
        elif headings and cell not in added:
            title = headings[-1]
            while title in found:
                title += " again"
        found.setdefault(title, []).append(cell)
    return found


class Chapter:
    """A notebook file, beside the edition that it began as. `book` is the book's present one."""

    def __init__(self, name: str, content: bytes, book: "Chapter | None" = None) -> None:
        self.name = name
        try:
            notebook = json.loads(content)
            cells = [Cell.read(cell) for cell in notebook["cells"]]
            stamp = notebook.get("metadata", {}).get(STAMP)
            stamped = [stamp["cells"].split()] if stamp else []
            self.book_digest = stamp["file"] if stamp else None
            self.is_readable = True
        except (ValueError, TypeError, KeyError, AttributeError):
            cells, stamped, self.book_digest, self.is_readable = [], [], None, False
        # Running the last cell of a notebook adds an empty one.
        self.cells = [cell for cell in cells if cell.source.strip()]
        self.digests = [cell_digest(cell.source) for cell in self.cells]
        editions = stamped or [_first_edition().get(name, "").split(), book.digests if book else []]
        self.edition = min(editions, key=lambda edition: len({*edition} ^ {*self.digests}))
        self._books_cells = {each for edition in editions for each in edition}
        starters = [cell.source for cell in book.cells if cell.exercise] if book else []
        self._books_cells |= {cell_digest(IMPORTS.sub("", source)) for source in starters}
        # The text decides only where an editor has dropped the ids.
        in_place = {cell.source for cell in self.cells if cell.has_books_id}
        others = [cell for cell in self.cells if not cell.has_books_id and not cell.exercise]
        self.added = [c for c in others if c.source in in_place or not self.is_the_books(c)]

    @property
    def is_changed(self) -> bool:
        """Whether the file may hold something of the learner's."""
        return not self.is_readable or self.digests != self.edition

    def is_the_books(self, cell: Cell) -> bool:
        """Whether a cell is as the book wrote it, apart from asking for a hint or the solution."""
        sources = [cell.source, _ASKS_FOR_HELP.sub("", cell.source).strip()]
        return any(cell_digest(source) in self._books_cells for source in sources)

    @property
    def exercises(self) -> set[str]:
        """The names of its exercises, answered or not."""
        return {cell.exercise for cell in self.cells if cell.exercise}

    @property
    def answers(self) -> dict[str, list[Cell]]:
        """For each exercise that the learner worked on, the cells in which they did."""
        found: dict[str, list[Cell]] = {}
        for cell in self.cells:
            if cell.is_code and cell.exercise and not self.is_the_books(cell):
                found.setdefault(cell.exercise, []).append(cell)
        return found


@cache
def _first_edition() -> dict[str, str]:
    return json.loads(Path(__file__).with_name("first_edition.json").read_bytes())
