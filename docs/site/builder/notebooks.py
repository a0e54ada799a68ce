"""Adapt copies of the notebooks for the web: alt text, live widgets and cells, and exercises."""

import json
import re
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from click import ClickException
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from lessons_lib.widgets.lessons.answers import BOARDS

from . import SITE, exercises, markup

Try = tuple[str, str, list[str]]  # "widget" or "text", a cell's source, and the sources above it


def adapt_notebooks(folder: Path) -> None:
    """Rewrite the notebooks of a folder in place."""
    notebooks = {path: nbformat.read(path, as_version=4) for path in sorted(folder.glob("*.ipynb"))}
    cells = [(path, cell) for path, notebook in notebooks.items() for cell in notebook.cells]
    homes = {  # in reverse, so that a chapter wins over the workshop that repeats its exercise
        cell.metadata.exercise: path for path, cell in cells[::-1] if "exercise" in cell.metadata
    }
    wording = tomllib.loads((SITE / "wording.toml").read_text(encoding="utf-8"))
    for path, notebook in notebooks.items():
        notebook.cells = [cell for cell in notebook.cells if not _is_left_out(cell)]
        for change in wording.get(path.stem, []):
            _reword(notebook, path.name, **change)
    tries = {id(cell): each for notebook in notebooks.values() for cell, each in _tries(notebook)}
    halves = [list(tries)[: len(tries) // 2], list(tries)[len(tries) // 2 :]]
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(_rehearse, ([tries[key] for key in half] for half in halves))
    results = dict(zip(halves[0] + halves[1], first + second))
    for path, notebook in notebooks.items():
        adapted = (_adapt(cell, results.get(id(cell)), homes) for cell in notebook.cells)
        notebook.cells = [cell for several in adapted for cell in several]
        nbformat.write(notebook, path)


def first_views(calls: list[str]) -> dict[str, str | None]:
    """The first view of each widget call that stands alone, or None if it cannot be live."""
    return dict(zip(calls, _rehearse([("widget", call, []) for call in calls])))


def _rehearse(tries: list[Try]) -> list[Any]:
    """Try each cell with no more than the browser will have: NumPy, and none of the files."""
    with TemporaryDirectory() as empty:
        done = subprocess.run(
            [sys.executable, "-m", "builder.rehearse", empty],
            cwd=SITE,
            input=json.dumps(tries).encode(),
            stdout=subprocess.PIPE,
        )
    if done.returncode:
        raise ClickException("A widget cell failed with the error above.")
    return json.loads(done.stdout)


def _is_left_out(cell: NotebookNode) -> bool:
    """Checks of the text's numbers, and the boards, which stand inside their exercises here."""
    boards = tuple(exercises.board_call(name) for name in BOARDS)
    return "check" in cell.metadata.get("tags", []) or cell.source.endswith(boards)


def _tries(notebook: NotebookNode) -> Iterator[tuple[NotebookNode, Try]]:
    above: list[str] = []
    for cell in notebook.cells:
        if cell.cell_type == "code" and "exercise" not in cell.metadata and not _call(cell):
            if _is_widget(cell):
                yield cell, ("widget", cell.source, [*above])
            elif not _shows(cell, "image/png") and "ll.plots." not in cell.source:
                yield cell, ("text", cell.source, [*above])
            above.append(cell.source)


def _adapt(cell: NotebookNode, rehearsed: Any, homes: dict[str, Path]) -> Iterator[NotebookNode]:
    name = cell.metadata.get("exercise")
    if cell.cell_type != "code":
        if name:
            yield new_markdown_cell(markup.anchor(name))
            cell.source = exercises.without_options(name, cell.source)
        yield cell
    elif name:
        yield new_markdown_cell(exercises.exercise(name))
    elif call := _call(cell):
        is_progress = call == "ll.progress()"
        yield new_markdown_cell(markup.progress(homes) if is_progress else markup.practice(call))
    else:
        yield cell
        if "ipywidgets" in cell.source:  # a slider is stored as a line of advice for JupyterLab
            cell.outputs = [it for it in cell.outputs if set(it.get("data", ())) != {"text/plain"}]
        if "alt" in cell.metadata:
            cell.metadata.mystnb = {"image": {"alt": cell.metadata.alt}}
        if _is_widget(cell):
            live = rehearsed and markup.widget(cell.source, rehearsed)
            yield new_markdown_cell(live or markup.STILL)
        elif _shows(cell, "image/png"):
            yield new_markdown_cell(markup.FIGURE)
        elif rehearsed is not None and _words(rehearsed) == _words(_stored_text(cell)):
            cell.metadata.tags = [*cell.metadata.get("tags", []), "live"]


def _call(cell: NotebookNode) -> str | None:
    """The last line of a cell, if it asks for something that a page has in a form of its own."""
    found = re.search(r"^ll\.(progress|practice|self_test)\(.*\)\Z", cell.source.strip(), re.M)
    return found and found[0]


def _shows(cell: NotebookNode, kind: str) -> list[str]:
    outputs = [output.get("data", {}) for output in cell.get("outputs", [])]
    return [data[kind] for data in outputs if kind in data]


def _stored_text(cell: NotebookNode) -> str:
    return "".join([*(each.get("text", "") for each in cell.outputs), *_shows(cell, "text/plain")])


def _words(text: str) -> list[str]:
    """Sorted, because a notebook lays out long values and orders sets in its own way."""
    return sorted(re.findall(r"[\w.-]+", text))


def _is_widget(cell: NotebookNode) -> bool:
    return "ll.widgets." in cell.source and bool(_shows(cell, "image/png"))


def _reword(notebook: NotebookNode, name: str, jupyter: str, web: str) -> None:
    cells = [cell for cell in notebook.cells if jupyter in cell.source]
    if not cells:
        raise ClickException(f"{name} no longer says {jupyter!r}. Update docs/site/wording.toml.")
    for cell in cells:
        cell.source = cell.source.replace(jupyter, web)
