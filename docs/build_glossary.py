"""Rewrite the glossary's table of terms from the chapters: `python docs/build_glossary.py`."""

import re
from pathlib import Path

import nbformat

GLOSSARY = Path(__file__).resolve().with_name("glossary.md")
CHAPTERS = GLOSSARY.parents[1] / "chapters"
# A table's header and rule, and then its rows.
TERMS = re.compile(r"^(\| \S+ \| 中文 \|.*\n.*\n)((?:\|.*\n?)*)", re.MULTILINE)


def rows_of(chapter: Path) -> list[str]:
    """The rows of a chapter's table of terms, each with a link to the chapter."""
    cells = nbformat.read(chapter, as_version=4).cells
    tables = TERMS.findall("\n\n".join(cell.source for cell in cells))
    link = f"[{int(chapter.name[:2])}](../chapters/{chapter.name})"
    return [f"{row} {link} |\n" for _, rows in tables for row in rows.splitlines()]


def glossary(page: str | None = None, chapters: list[Path] | None = None) -> str:
    """The page as it should be, with the chapters' terms in alphabetical order."""
    if chapters is None:
        chapters = sorted(CHAPTERS.glob("[0-9]*.ipynb"))
    rows = [row for path in chapters for row in rows_of(path)]
    rows.sort(key=lambda row: row.split("|")[1].casefold())
    return TERMS.sub(lambda table: table[1] + "".join(rows), page or GLOSSARY.read_text("utf-8"))


if __name__ == "__main__":
    GLOSSARY.write_text(glossary(), encoding="utf-8", newline="\n")
