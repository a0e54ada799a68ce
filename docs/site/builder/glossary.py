"""Point the glossary's links, and a search for a term, at the section that introduces it."""

import re
from copy import deepcopy
from functools import cache
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from . import write_text

ROW = re.compile(r"^(\| (.+?) \| (.+?) \|.*\[\d+\])\(\.\./chapters/(\w+)\.ipynb\)", re.MULTILINE)
HEADING = re.compile(r"^#{2,3} .*", re.MULTILINE)


def link_glossary(source: Path, english: dict[str, NotebookNode]) -> None:
    """Give every section of every chapter a label, and use those in the glossary.

    A term is looked for in the English. Every language has the same sections, so the same labels.
    """
    names: dict[str, list[tuple[str, str]]] = {}  # each name's chapters and labels

    @cache
    def sections(chapter: str) -> dict[str, str]:
        path = source / "chapters" / f"{chapter}.ipynb"
        _label_sections(notebook := nbformat.read(path, as_version=4), chapter)
        nbformat.write(notebook, path)
        return _label_sections(deepcopy(english[path.name]), chapter)

    def link(row: re.Match[str]) -> str:
        start, term, chinese, chapter = row.groups()
        label = section_of(term, sections(chapter))
        for name in filter(None, map(str.strip, re.split(r"[(),（），、；]", f"{term},{chinese}"))):
            names.setdefault(name, []).append((chapter, label))
        return f"{start}(#{label})"

    page = source / "docs/glossary.md"
    write_text(page, ROW.sub(link, page.read_text(encoding="utf-8")))
    firsts = {name: min(places) for name, places in names.items()}
    for chapter in {chapter for chapter, _ in firsts.values()}:
        here = {name: label for name, (other, label) in firsts.items() if other == chapter}
        _index_sections(source / "chapters" / f"{chapter}.ipynb", here)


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


def _index_sections(path: Path, labels: dict[str, str]) -> None:
    """Give each name's section a main entry in Sphinx's index, which its search puts first."""
    notebook = nbformat.read(path, as_version=4)
    for label in set(labels.values()):
        names = [name for name in labels if labels[name] == label]
        names += [f"{name}s" for name in names if name.isascii()]  # entries are not stemmed
        entries = "".join(f"   ! single: {name}\n" for name in names)
        index = f"\n```{{eval-rst}}\n.. index::\n{entries}```\n\n"
        for cell in notebook.cells:
            cell.source = cell.source.replace(f"({label})=", f"{index}({label})=")
    nbformat.write(notebook, path)


def _label_sections(notebook: NotebookNode, chapter: str) -> dict[str, str]:
    """Put a label before each heading of a notebook. Returns the text under each label.

    The opening questions, and all from the first exercise on, only use terms. They have no text.
    """
    labels, prose, taught = [], "", False

    def labelled(heading: re.Match[str]) -> str:
        labels.append(f"section-{chapter[:2]}-{len(labels) + 1}")
        return f"({labels[-1]})=\n{heading[0]}"

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            taught = taught or "exercise" in cell.metadata
            asks = taught or cell.metadata.get("name") == "recall"
            prose += "## \n\n" * len(HEADING.findall(cell.source)) if asks else f"{cell.source}\n\n"
            cell.source = HEADING.sub(labelled, cell.source)
    return dict(zip(labels, re.split(r"^(?=#{2,3} )", prose, flags=re.MULTILINE)[1:]))
