"""Point each link of the glossary at the section of its chapter that introduces the term."""

import re
from functools import cache
from pathlib import Path

import nbformat

from . import write_text

ROW = re.compile(r"^(\| (.+?) \|.*\[\d+\])\(\.\./chapters/(\w+)\.ipynb\)", re.MULTILINE)
HEADING = re.compile(r"^#{2,3} .*", re.MULTILINE)


def link_glossary(source: Path) -> None:
    """Give every section of every chapter a label, and use those in the glossary."""

    @cache
    def sections(chapter: str) -> dict[str, str]:
        return _label_sections(source / "chapters" / f"{chapter}.ipynb")

    def link(row: re.Match[str]) -> str:
        return f"{row[1]}(#{section_of(row[2], sections(row[3]))})"

    page = source / "docs/glossary.md"
    write_text(page, ROW.sub(link, page.read_text(encoding="utf-8")))


def section_of(term: str, sections: dict[str, str]) -> str:
    """The first section with the term in bold, or else in its heading, or else anywhere.

    "average precision (AP)" goes by either name. Failing those, "macro average" is a bold "macro".
    """
    whole = _any_of(re.split(r"[(),]", term))
    first, longest = _any_of(term.split()[:1]), _any_of([max(term.split(), key=len)])
    bold = r"\*\*{}\W?\*\*".format
    patterns = [bold(whole), rf"\A#.*{whole}", bold(rf"\w+ {whole}"), whole, bold(first), longest]
    for pattern in patterns:
        for label, text in sections.items():
            if re.search(pattern, text, re.IGNORECASE):
                return label
    return list(sections)[-2]  # the summary, which has every term


def _any_of(names: list[str]) -> str:
    choices = "|".join(re.escape(name.strip()) for name in names if name.strip())
    return rf"(?<!\w)({choices})(e?s)?(?!\w)"


def _label_sections(path: Path) -> dict[str, str]:
    """Rewrite a notebook with a label before each heading. Returns the text under each label.

    The opening questions, and all from the first exercise on, only use terms. They have no text.
    """
    notebook, labels, prose = nbformat.read(path, as_version=4), [], ""
    taught = False

    def labelled(heading: re.Match[str]) -> str:
        labels.append(f"section-{path.stem[:2]}-{len(labels) + 1}")
        return f"({labels[-1]})=\n{heading[0]}"

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            taught = taught or "exercise" in cell.metadata
            asks = taught or cell.metadata.get("name") == "recall"
            prose += "## \n\n" * len(HEADING.findall(cell.source)) if asks else f"{cell.source}\n\n"
            cell.source = HEADING.sub(labelled, cell.source)
    nbformat.write(notebook, path)
    return dict(zip(labels, re.split(r"^(?=#{2,3} )", prose, flags=re.MULTILINE)[1:]))
