"""The navigation. Every notebook and page is found by its place, and grouped by its name."""

from fnmatch import fnmatch
from pathlib import Path

import lessons_lib as ll
from lessons_lib.language import ENGLISH, N_, _, current_language

from . import markup, write_text

# A page joins the first pattern that it fits, and pages stand in the order of their patterns.
PARTS = {
    N_("The book"): ["chapters/[0-9]*", "practice"],
    N_("Using the library"): [
        "docs/library",
        "README",
        "docs/workbook",
        "docs/command",
        "docs/formats",
        "docs/protocols",
        "docs/report",
        "docs/rotated*",
        "docs/speed",
        "CHANGELOG",
    ],
    N_("Teaching"): [
        "chapters/workshop",
        "docs/teach*",
        "docs/workshop*",
        "docs/course*",
        "docs/slides",
        "docs/project",
        "docs/assignments",
        "docs/worksheets",
        "docs/jupyterhub",
    ],
    N_("Reference"): [
        "docs/*cheat*",
        "docs/*glossary*",
        "reference/index",
        "source-*",
        "credits",
        "*/README",
    ],
    "Contributing": [
        "*CONTRIBUTING",
        "docs/*contribut*",
        "docs/exercises",
        "docs/widgets",
        "docs/web-edition",
    ],
}
OTHERWISE = "Using the library"
PAGES = ["*.md", "chapters/*.ipynb", "chapters/data/*/*.md", "docs/*.md", "reference/index.md"]
TITLES = {"README": N_("Install and run")}
SITE_ROOT = "site://"  # begins a link that leaves its language, until the languages are joined
ONLY_IN_ENGLISH = {
    "docs/library": N_("The library's manual"),
    "reference/index": N_("Every function and class"),
    "docs/course": N_("A course"),
    "credits": N_("Licences"),
}


def pages_in(source: Path) -> list[Path]:
    """The pages of a Sphinx project, relative to its folder."""
    return [path.relative_to(source) for pattern in PAGES for path in source.glob(pattern)]


def write_front_page(source: Path) -> None:
    """Add the live widget and the tables of contents to the front page."""
    left = sorted({path.with_suffix("").as_posix() for path in pages_in(source)} - {"index"})
    parts: dict[str, list[str]] = {}
    for caption, patterns in PARTS.items():
        for pattern in patterns:
            parts.setdefault(caption, []).extend(page for page in left if fnmatch(page, pattern))
            left = [page for page in left if page not in parts[caption]]
    parts[OTHERWISE] += left
    if current_language() != ENGLISH:
        links = [f"{_(title)} <{SITE_ROOT}{page}.html>" for page, title in ONLY_IN_ENGLISH.items()]
        parts[N_("In English")] = links

    text = (source / "index.md").read_text(encoding="utf-8")
    widget = markup.widget("ll.widgets.two_boxes()", ll.widgets.two_boxes().first_view())
    text = text.replace('<div id="widget"></div>', widget)
    for caption, pages in parts.items():
        if entries := "\n".join(f"{_(TITLES[p])} <{p}>" if p in TITLES else p for p in pages):
            text += f"\n```{{toctree}}\n:caption: {_(caption)}\n:hidden:\n\n{entries}\n```\n"
    write_text(source / "index.md", text)
