"""The notebooks and pages as the web words them, in English and then in the current language."""

import tomllib
from copy import deepcopy
from functools import cache
from pathlib import Path

import nbformat
from click import ClickException
from nbformat import NotebookNode

from lessons_lib.language import ENGLISH, current_language
from tools.refresh import write_exercises
from tools.translation import Translate, catalogues, markdown, pages

from . import ROOT, SITE

WORDING = tomllib.loads((SITE / "wording.toml").read_text(encoding="utf-8"))

_translator = cache(catalogues.translator)


def translator() -> Translate:
    """What translates a text of the book, such as a paragraph, into the current language."""
    return _translator(current_language())


def own_file(name: str) -> Path:
    """The current language's version of one of the book's files, if there is one."""
    own = pages.edition_folder(current_language()) / name
    return own if own.is_file() else ROOT / name


def reworded(path: Path) -> NotebookNode:
    """An English notebook, without the sentences that hold only in JupyterLab."""
    notebook = nbformat.read(path, as_version=4)
    for change in WORDING.get(path.stem, []):
        cells = [cell for cell in notebook.cells if change["jupyter"] in cell.source]
        if not cells:
            raise ClickException(
                f"{path.name} no longer says {change['jupyter']!r}. Update docs/site/wording.toml."
            )
        for cell in cells:
            cell.source = cell.source.replace(change["jupyter"], change["web"])
            cell.metadata.reworded = True
    return notebook


def translated_text(english: NotebookNode, translate: Translate) -> NotebookNode:
    """A translated copy. The bank writes the exercises, but for those that the web rewords."""
    notebook = pages.translate_cells(deepcopy(english), translate)
    write_exercises(notebook)
    for cell, original in zip(notebook.cells, english.cells):
        if {"exercise", "reworded"} <= cell.metadata.keys():
            cell.source = markdown.translated(original.source, translate)
    return notebook


def translated(english: NotebookNode, name: str) -> NotebookNode:
    """A copy in the current language, with the outputs of that language's notebook `name`.

    A cell that has not been run in that language keeps its English output.
    """
    notebook = translated_text(english, translator())
    if current_language() != ENGLISH:
        stored = nbformat.read(own_file(f"chapters/{name}"), as_version=4).cells
        outputs = {(cell.id, cell.source): cell.outputs for cell in stored if "outputs" in cell}
        for cell in notebook.cells:
            if (cell.id, cell.source) in outputs:
                cell.outputs = outputs[cell.id, cell.source]
    return notebook


def own_pages() -> dict[str, str]:
    """The English of the pages that every language has, but for the glossary and the README."""
    guide = (ROOT / "docs/slides.md").read_text("utf-8")
    return {
        "index.md": (SITE / "pages/index.md").read_text("utf-8"),
        "practice.md": (SITE / "pages/practice.md").read_text("utf-8"),
        "docs/cheat-sheet.md": (ROOT / "docs/cheat-sheet.md").read_text("utf-8"),
        "docs/slides.md": guide.partition("\n## ")[0],  # how to show a deck, not how to change it
    }
