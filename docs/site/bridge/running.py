"""Running a page's code: the cells above in order, and then one cell or answer."""

import ast
import io
import linecache
import traceback
from contextlib import redirect_stderr, redirect_stdout, suppress
from copy import deepcopy
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

import lessons_lib as ll

MOST_PRINTED = 10_000  # characters
PRINT_OPTIONS = np.get_printoptions()
_FILES: set[str] = set()  # the names under which a page's code has run


class Cell(NamedTuple):
    """A cell as it is now, and as the book has it. One that is not live has no `original`."""

    source: str
    original: str | None = None

    @property
    def edited(self) -> bool:
        """Whether the reader has changed it."""
        return self.original not in (None, self.source)

    @property
    def first_line(self) -> str:
        """By which the reader can find it."""
        return self.source.strip().partition("\n")[0]


class Page:
    """The names that some cells leave behind. They are worked out once, and kept."""

    def __init__(self) -> None:
        self.names: dict[str, Any] = {}  # always this dict, which is the globals of its functions
        self._start_afresh()

    def go_past(self, cells: list[Cell]) -> None:
        """Be as if just these cells had run, in order. Whatever ran after them is undone."""
        if cells[: len(self._ran)] != self._ran:
            self._start_afresh()
        self.names.clear()
        self.names |= _copy(self._kept)
        np.set_printoptions(**self._print_options)
        for cell in cells[len(self._ran) :]:
            self._run_above(cell)
        self._kept, self._print_options = _copy(self.names), np.get_printoptions()

    def run(self, file: str, source: str, printed: io.StringIO | None = None) -> Any:
        """Run some code. As in a notebook, the value of a last expression is returned."""
        tree = _parse(file, source)
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        printed = printed or Printed()
        with redirect_stdout(printed), redirect_stderr(printed):
            exec(compile(tree, file, "exec"), self.names)
            if isinstance(last, ast.Expr):
                return eval(compile(ast.Expression(last.value), file, "eval"), self.names)
        return None

    def _start_afresh(self) -> None:
        self._ran: list[Cell] = []
        self._kept: dict[str, Any] = {"__name__": "__main__", "np": np, "ll": ll}
        self._print_options = PRINT_OPTIONS
        self.stopped: list[tuple[Cell, BaseException]] = []  # live cells that ended in an error

    def _run_above(self, cell: Cell) -> None:
        self._ran.append(cell)
        file = f"cell {len(self._ran)}"
        if cell.original is not None:
            try:
                self.run(file, cell.source)
            except BaseException as error:
                self.stopped.append((cell, error))
            return
        # Such a cell often makes some boxes and then plots them. A browser can do only the first.
        for statement in _parse(file, cell.source).body:
            with suppress(Exception), redirect_stdout(Printed()), redirect_stderr(Printed()):
                exec(compile(ast.Module([statement], []), file, "exec"), self.names)


class Printed(io.StringIO):
    """Keeps the beginning of what is printed, so that a runaway loop cannot fill the memory."""

    def write(self, text: str) -> int:
        room = MOST_PRINTED - self.tell()
        if room >= 0:
            super().write(text if len(text) <= room else f"{text[:room]}\n...")
        return len(text)


def last_lines(error: BaseException) -> str:
    """An error, with the last lines of the page's own code that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [each for each in frames if each.filename in _FILES][-3:]
    return "".join(traceback.format_list(own) + traceback.format_exception_only(error)).rstrip()


def _parse(file: str, source: str) -> ast.Module:
    """Also lets tracebacks and the checker find the source, which is in no real file."""
    _FILES.add(file)
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    return ast.parse(source, file)


def _copy(names: dict[str, Any]) -> dict[str, Any]:
    """A deep copy. What cannot be copied, such as a module or a generator, is shared."""
    copies: dict[int, Any] = {id(v): v for v in names.values() if isinstance(v, ModuleType)}
    copied = dict(names)
    for name in names.keys() - {"__builtins__"}:
        with suppress(Exception):
            copied[name] = deepcopy(names[name], copies)
    return copied
