"""Adapt copies of the notebooks for the web: alt text, live widgets and cells, and exercises."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from click import ClickException
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from lessons_lib.language import current_language
from lessons_lib.widgets.lessons.answers import BOARDS
from tools.translation.pages import NOTEBOOKS

from . import SITE, book, exercises, markup

Try = tuple[str, str, list[str]]  # "widget" or "text", a cell's source, and the sources above it


def english_notebooks() -> dict[str, NotebookNode]:
    """The web's English notebooks by file name. Cells that a browser can run are tagged "live"."""
    notebooks = {path.name: book.reworded(path) for path in NOTEBOOKS}
    for notebook in notebooks.values():
        notebook.cells = [cell for cell in notebook.cells if not _is_left_out(cell)]
    cells, tries = zip(*(each for notebook in notebooks.values() for each in _tries(notebook)))
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(_rehearse, [tries[: len(tries) // 2], tries[len(tries) // 2 :]])
    for cell, shown in zip(cells, first + second):
        if shown is not None and _words(shown) == _words(_stored_text(cell)):
            cell.metadata.tags = [*cell.metadata.get("tags", []), "live"]
            cell.metadata.english = cell.source
    return notebooks


def write_notebooks(folder: Path, english: dict[str, NotebookNode]) -> None:
    """Write those notebooks in the current language."""
    for name, notebook in english.items():
        nbformat.write(book.translated(notebook, name), folder / name)


def adapt_notebooks(folder: Path) -> None:
    """Rewrite the notebooks of a folder in place."""
    notebooks = {path: nbformat.read(path, as_version=4) for path in sorted(folder.glob("*.ipynb"))}
    cells = [(path, cell) for path, notebook in notebooks.items() for cell in notebook.cells]
    homes = {  # in reverse, so that a chapter wins over the workshop that repeats its exercise
        cell.metadata.exercise: path for path, cell in cells[::-1] if "exercise" in cell.metadata
    }
    views = first_views(sorted({cell.source for _, cell in cells if _is_widget(cell)}))
    for path, notebook in notebooks.items():
        notebook.cells = [new for cell in notebook.cells for new in _adapt(cell, views, homes)]
        nbformat.write(notebook, path)


def first_views(calls: list[str]) -> dict[str, str | None]:
    """The first view of each widget call that stands alone, or None if it cannot be live."""
    return dict(zip(calls, _rehearse([("widget", call, []) for call in calls])))


def _rehearse(tries: Sequence[Try]) -> list[Any]:
    """Try each cell with no more than the browser will have: NumPy, and none of the files."""
    with TemporaryDirectory() as empty:
        done = subprocess.run(
            [sys.executable, "-m", "builder.rehearse", empty, current_language()],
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
            if not _shows(cell, "image/png") and "ll.plots." not in cell.source:
                yield cell, ("text", cell.source, [*above])
            above.append(cell.source)


def _adapt(
    cell: NotebookNode, views: dict[str, str | None], homes: dict[str, Path]
) -> Iterator[NotebookNode]:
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
            view = views[cell.source]
            yield new_markdown_cell(markup.widget(cell.source, view) if view else markup.still())
        elif _shows(cell, "image/png"):
            yield new_markdown_cell(markup.figure())
        elif cell.metadata.get("english", cell.source) != cell.source:
            yield new_markdown_cell(markup.english_code(cell.metadata.english))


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
