"""The notebooks and pages of an edition. They stand as the English ones do, so links hold."""

from pathlib import Path

import nbformat

from docs.build_glossary import glossary
from lessons_lib.language import LANGUAGE_FILE, with_comments
from tools.translation import ROOT, Translate, markdown
from tools.translation.catalogues import translator

CHAPTERS = ROOT / "chapters"
NOTEBOOKS = sorted(CHAPTERS.glob("*.ipynb"))


def edition_folder(language: str) -> Path:
    """Where a language's chapters/, docs/ and figures/ are."""
    return ROOT / "translations" / language


def notebook(path: Path, translate: Translate) -> nbformat.NotebookNode:
    """An English notebook, translated but for its outputs and the cells that the bank writes."""
    return translate_cells(nbformat.read(path, as_version=4), translate)


def translate_cells(content: nbformat.NotebookNode, translate: Translate) -> nbformat.NotebookNode:
    """The same for a notebook that has been read, which is changed in place."""
    for cell in content.cells:
        if "exercise" not in cell.metadata:
            translated = with_comments if cell.cell_type == "code" else markdown.translated
            cell.source = translated(cell.source, translate)
        if "alt" in cell.metadata:
            cell.metadata.alt = translate(cell.metadata.alt)
    return content


def cheat_sheet(translate: Translate) -> str:
    """The cheat sheet's Markdown."""
    return markdown.translated((ROOT / "docs/cheat-sheet.md").read_text("utf-8"), translate)


def glossary_page(translate: Translate, chapters: list[Path]) -> str:
    """The glossary's Markdown, with the terms of those chapters."""
    return glossary(markdown.translated(glossary(chapters=[]), translate), chapters)


def edition_glossary(language: str) -> str:
    """The glossary of the terms in a language's own notebooks."""
    chapters = sorted(edition_folder(language).glob("chapters/[0-9]*.ipynb"))
    return glossary_page(translator(language), chapters)


def beside_the_notebooks(language: str) -> dict[str, bytes]:
    """An edition's other files. The data is copied, since Windows may not keep a link."""
    data = [path for path in CHAPTERS.glob("data/**/*") if path.is_file()]
    return {
        f"chapters/{LANGUAGE_FILE}": f"{language}\n".encode(),
        "docs/cheat-sheet.md": cheat_sheet(translator(language)).encode(),
        **{path.relative_to(ROOT).as_posix(): path.read_bytes() for path in data},
    }
