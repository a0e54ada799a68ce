"""Every language follows the English. `python tools/translate.py LANGUAGE` lists what to do."""

import ast
import gettext
import io

import pytest

from lessons_lib.language import LOCALES, languages
from tools.translate import problems
from tools.translation import ROOT, catalogues, english

OTHERS = languages()[1:]


def entries(catalogue):
    return [catalogues.forms(entry.id) for entry in catalogue if entry.id]


@pytest.mark.parametrize("language", OTHERS)
def test_no_entry_is_missing_or_outdated(language):
    stored = catalogues.stored(language)
    assert {name: entries(catalogue) for name, catalogue in stored.items()} == {
        name: list(map(catalogues.forms, texts)) for name, texts in english.by_catalogue().items()
    }
    assert [text for catalogue in stored.values() for text in catalogue.obsolete] == []


@pytest.mark.parametrize("language", OTHERS)
def test_every_entry_is_translated_faithfully(language):
    stored = catalogues.stored(language).values()
    assert [problem for catalogue in stored for problem in problems(catalogue)] == []


@pytest.mark.parametrize("language", OTHERS)
def test_the_compiled_catalogues_are_current(language):
    def texts(content):
        return gettext.GNUTranslations(io.BytesIO(content))._catalog | {"": ""}

    stored = catalogues.stored(language)
    assert {
        f"library/{path.stem}": texts(path.read_bytes())
        for path in LOCALES.glob(f"{language}/library/*.mo")
    } == {
        name: texts(catalogues.compiled(catalogue))
        for name, catalogue in stored.items()
        if name.startswith("library/")
    }


def modules_that_translate():
    for path in ROOT.glob("lessons_lib/**/*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        if any(isinstance(node, ast.alias) and node.name in ("_", "ngettext") for node in nodes):
            yield path.relative_to(ROOT / "lessons_lib"), nodes


def test_the_code_that_learners_read_stays_english():
    folders = {path.parts[0] for path, _ in modules_that_translate()}
    assert "exercises" in folders
    assert not folders & {"metrics", "readers", "plots", "report"}
    assert not [path for path, _ in modules_that_translate() if "bank" in path.parts]


def test_no_unused_value_hides_the_function_that_translates():
    assert not [
        f"{path}:{node.lineno}"
        for path, nodes in modules_that_translate()
        for node in nodes
        if (isinstance(node, ast.Name) and node.id == "_" and isinstance(node.ctx, ast.Store))
        or (isinstance(node, ast.arg) and node.arg == "_")
    ]
