"""Each language is a Sphinx project of its own. These steps make one site of them all."""

import filecmp
import json
import os
import re
import shutil
from html import escape
from pathlib import Path
from urllib.parse import unquote

import sphinx
from babel import Locale
from babel.core import get_global
from babel.messages import Catalog
from docutils.nodes import make_id
from nbformat import NotebookNode

from lessons_lib.language import ENGLISH, _, current_language, languages
from tools.translation import catalogues, markdown, pages

from . import ROOT, book, write_text
from .contents import SITE_ROOT, pages_in
from .words import THEME_WORDS

MARKDOWN_LINK = re.compile(r"(?<=\]\()([\w./-]+)\.(?:md|ipynb)(#[\w-]+)?(?=\))")
ADDRESS = re.compile(r'\b((?:href|src|data-live)=")([^"?#:]+)(?=["?#])')
BUTTONS = '<div class="article-header-buttons">'


def folder_of(language: str) -> str:
    """Where a language's pages are, from the top of the site."""
    return "" if language == ENGLISH else f"{language}/"


def locale() -> str:
    """Sphinx's name for the current language, such as "zh_CN"."""
    language = current_language()
    if language == ENGLISH or Path(sphinx.package_dir, "locale", language).is_dir():
        return language
    return f"{language}_{get_global('likely_subtags')[language].rpartition('_')[2]}"


def translate_pages(source: Path) -> None:
    """Leave only the pages that the current language has. Its chapters are there already."""
    language, translate = current_language(), book.translator()
    for page in pages_in(source):
        if page.suffix == ".md":
            (source / page).unlink()
    for name, english in book.own_pages().items():
        write_text(source / name, markdown.translated(english, translate))
    chapters = sorted(source.glob("chapters/[0-9]*.ipynb"))
    write_text(source / "docs/glossary.md", pages.glossary_page(translate, chapters))
    own = ROOT / f"README.{language}.md"
    readme = (own if own.is_file() else ROOT / "README.md").read_text("utf-8")
    write_text(source / "README.md", readme.replace("](README.md", f"](README.{ENGLISH}.md"))
    for figure in source.glob("figures/*.png"):
        shutil.copy(book.own_file(f"figures/{figure.name}"), figure)


def link_out(source: Path) -> None:
    """Point the links to pages that this project does not have at the language that has them."""
    for page in pages_in(source):

        def link(found: re.Match[str], folder: Path = page.parent) -> str:
            name = Path(os.path.normpath(folder / found[1])).as_posix()
            if other := re.fullmatch(r"README\.(\w+)", name):
                name = f"{folder_of(other[1])}README"
            elif (source / folder / found[0].partition("#")[0]).exists():
                return found[0]
            return f"{SITE_ROOT}{name.removeprefix('translations/')}.html{found[2] or ''}"

        write_text(source / page, MARKDOWN_LINK.sub(link, (source / page).read_text("utf-8")))


def write_settings(source: Path, notebooks: dict[str, NotebookNode]) -> None:
    """What `conf.py` has to know of the current language. The notebooks are the English ones."""
    english = book.own_pages() | {
        "docs/glossary.md": (ROOT / "docs/glossary.md").read_text("utf-8")
    }
    for name, notebook in notebooks.items():
        prose = (cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        english[f"chapters/{name}"] = "\n\n".join(prose)
    ids = {name.rpartition(".")[0]: _section_ids(text) for name, text in english.items()}
    settings = {"title": _("From Jaccard to mAP"), "locale": locale(), "section_ids": ids}
    write_text(source / "edition.json", json.dumps(settings))

    theme = Catalog()
    for words in THEME_WORDS:
        theme.add(words, _(words))
    folder = source / "locales" / locale() / "LC_MESSAGES"
    folder.mkdir(parents=True)
    (folder / "sphinx.mo").write_bytes(catalogues.compiled(theme))


def _section_ids(page: str) -> list[str]:
    ids: list[str] = []
    for heading in re.findall(r"^#+ (.*)", markdown.FENCED.sub("", page), re.MULTILINE):
        ids.append(make_id(heading) + f"-{len(ids)}" * (make_id(heading) in ids))
    return ids


def join(site: Path, others: dict[str, Path]) -> None:
    """Move the other languages into the English site, without the files that it has already."""
    english = sorted(site.rglob("*.html"))
    own: dict[str, list[Path]] = {}
    for language, built in others.items():
        own[language] = []
        for path in sorted(path for path in built.rglob("*") if path.is_file()):
            name = path.relative_to(built)
            is_page = name.suffix == ".html" and name.parts[0] != "_static"
            if is_page or not (site / name).is_file() or not filecmp.cmp(path, site / name, False):
                (site / language / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, site / language / name)
                own[language] += [site / language / name] * is_page
    for language, paths in {ENGLISH: english, **own}.items():
        for page in paths:
            _finish(page, site, language)


def _finish(page: Path, site: Path, language: str) -> None:
    """Give a page its switch, and its links to all that lies outside its language's folder."""
    top = site / folder_of(language)

    def way_to(path: Path) -> str:
        return Path(os.path.relpath(path, page.parent)).as_posix()

    def shared(found: re.Match[str]) -> str:
        if top == site or (page.parent / unquote(found[2])).exists():
            return found[0]
        return found[1] + way_to(site / os.path.relpath(page.parent / found[2], top))

    switch = ""
    for other in (other for other in languages() if other != language):
        same = site / folder_of(other) / page.relative_to(top)
        target = same if same.exists() else site / folder_of(other) / "index.html"
        switch += (
            f'<a class="web-switch" href="{way_to(target)}" lang="{other}" hreflang="{other}"'
            f"{' data-same-page' * same.exists()}>{escape(Locale(other).display_name)}</a>"
        )
    html = ADDRESS.sub(shared, page.read_text("utf-8")).replace(BUTTONS, BUTTONS + switch)
    write_text(page, html.replace(f'href="{SITE_ROOT}', f'href="{way_to(site)}/'))
