"""Every English text that is translated, by the catalogue that holds it.

The library reads the catalogues in `library/` as it runs. Those in `book/` only make pages.
"""

from collections.abc import Iterator
from functools import cache, partial

from babel.messages.extract import extract_from_file

from tools.translation import ROOT, English, asked_by, exams, exercises, pages, web

# The files in which `_`, `N_` and `ngettext` mark the texts.
MARKED = {
    "library/checker": ["lessons_lib/*.py", "lessons_lib/exercises/**/*.py"],
    "library/widgets": ["lessons_lib/widgets/**/*.py", "lessons_lib/drawing/*.py"],
    "library/workbook": ["lessons_lib/workbook/*.py"],
    "library/project": ["lessons_lib/project/*.py"],
    "library/classroom": ["lessons_lib/classroom/**/*.py", "lessons_lib/classroom/**/*.html"],
    "library/concept_map": ["figures/make.py"],
}


def marked_in(patterns: list[str]) -> Iterator[English]:
    """The marked texts of some Python files and Jinja templates."""
    for path in (path for pattern in patterns for path in sorted(ROOT.glob(pattern))):
        method = "python" if path.suffix == ".py" else "jinja2.ext:babel_extract"
        options = {"trimmed": "true", "silent": "false"}
        for _, text, _, _ in extract_from_file(method, path, options=options):
            yield text if isinstance(text, str) else text[:2]


def _with_repeats() -> Iterator[tuple[str, list[English]]]:
    for name, patterns in MARKED.items():
        yield name, list(marked_in(patterns))
    yield "library/answer_boxes", exercises.labels()
    for chapter, texts in exercises.by_chapter().items():
        yield f"library/exercises_{chapter:02}", texts
    yield "library/claims", exams.claims()
    yield "library/web", list(marked_in(["docs/site/b*/*.py"]))  # the builder and the bridge
    for path in pages.NOTEBOOKS:
        yield f"book/{path.stem}", asked_by(partial(pages.notebook, path))
    yield "book/cheat_sheet", asked_by(pages.cheat_sheet)
    yield "book/glossary", asked_by(partial(pages.glossary_page, chapters=[]))
    yield from web.by_catalogue()


@cache
def by_catalogue() -> dict[str, list[English]]:
    """Each text once, in the first catalogue that uses it."""
    seen: set[English] = {""}
    found = {}
    for name, texts in _with_repeats():
        found[name] = [text for text in dict.fromkeys(texts) if text not in seen]
        seen.update(texts)
    return found
