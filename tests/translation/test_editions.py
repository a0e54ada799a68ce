"""Each language's pages are what the English and the catalogues give today."""

import ast
import re

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager

from lessons_lib.language import languages
from tools import refresh
from tools.translation import ROOT, pages

pytestmark = pytest.mark.parametrize("language", languages()[1:])


def stored(language, path):
    return nbformat.read(pages.edition_folder(language) / "chapters" / path.name, as_version=4)


def test_the_notebooks_are_current(language):
    def written(notebook):
        return [(cell.source, cell.metadata) for cell in notebook.cells]

    found = sorted(pages.edition_folder(language).glob("chapters/*.ipynb"))
    assert [path.name for path in found] == [path.name for path in pages.NOTEBOOKS]
    for path in pages.NOTEBOOKS:
        assert written(stored(language, path)) == written(refresh.translated(path, language)), path


def test_the_code_is_the_english_code(language):
    def code(notebook):
        cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
        return [ast.dump(ast.parse(TransformerManager().transform_cell(cell))) for cell in cells]

    for path in pages.NOTEBOOKS:
        assert code(stored(language, path)) == code(nbformat.read(path, as_version=4)), path


def test_the_other_files_are_current(language):
    expected = pages.beside_the_notebooks(language)
    expected["docs/glossary.md"] = pages.edition_glossary(language).encode()
    for name, content in expected.items():
        found = (pages.edition_folder(language) / name).read_bytes()
        assert found.splitlines() == content.splitlines(), name


def test_the_readme_follows_the_english_one(language):
    english, own = (
        (ROOT / name).read_text("utf-8") for name in ("README.md", f"README.{language}.md")
    )
    assert f"(README.{language}.md)" in english[:100]
    in_english = own.replace(f" --extra {language}", "").replace(f" --lang {language}", "")
    commands = re.findall(r"^(?:test -x|if not exist|\.uv|lessons) ?.*", english, re.MULTILINE)
    assert len(commands) >= 5 and set(commands) <= set(in_english.splitlines())
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", own):
        assert (ROOT / target).exists(), target
    for path in pages.NOTEBOOKS[:-1]:
        title = stored(language, path).cells[0].source.splitlines()[0].partition(". ")[2]
        assert f"[{title}](translations/{language}/chapters/{path.name})" in own
