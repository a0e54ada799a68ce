"""A workbook changes its language as it takes a new edition."""

import itertools
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from nbformat.v4 import new_markdown_cell

from lessons_lib.cli.open import _settings_for_menus
from lessons_lib.errors import InputError
from lessons_lib.language import language_of
from lessons_lib.workbook import MANIFEST, Changes, copy_book
from lessons_lib.workbook.chapter import NOTE
from tests.support.learners import contents
from tests.workbook.test_update import FIRST, PROGRESS, SIX, answer, passed, read, write

SHEET, FIGURE = "docs/cheat-sheet.md", "figures/map.png"


@pytest.fixture
def book(tmp_path):
    """The first edition's chapter 6, and a copy in which every heading and cell differs."""
    folder = tmp_path / "book"
    for name, content in {SIX: FIRST[SIX], SHEET: b"Recall", FIGURE: b"picture"}.items():
        write(folder / name, content)
    notebook = read(folder / SIX)
    for cell in notebook.cells:
        cell.source = cell.source.replace("## ", "## 中文") + "\n# 中文"
    write(folder / "translations/zh" / SIX, notebook)
    write(folder / "translations/zh" / SHEET, "召回率".encode())
    return folder


@pytest.fixture
def mine(tmp_path):
    """A workbook of manifest 1, with an answer, a note and progress."""
    folder = tmp_path / "mine"
    for name, content in FIRST.items():
        write(folder / name, content)
    answer(folder / SIX, "ap_by_hand", "answer = 0.44", below=[new_markdown_cell("我的笔记")])
    return folder


def test_a_new_workbook_has_its_language_and_keeps_it(book, tmp_path):
    copy_book(tmp_path / "new", book, "zh")
    assert copy_book(tmp_path / "new", book) == Changes()
    files = contents(tmp_path / "new")
    assert (files[SHEET].decode(), files[FIGURE]) == ("召回率", b"picture")
    assert read(tmp_path / "new" / SIX).cells == read(book / "translations/zh" / SIX).cells
    code = "import lessons_lib as ll; print(ascii(ll.exercise('iou').check(...).message))"
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path / "new/chapters")
    assert said.decode().strip() == ascii("尚未作答。")


def test_answers_notes_and_progress_follow_each_change_of_language(book, mine):
    progress = contents(mine)[PROGRESS]
    for language, edition, note in [
        ("zh", book / "translations/zh", "新副本"),
        ("en", book, "a new copy"),
    ] * 2:
        assert not copy_book(mine, book, language).not_carried
        assert language_of(mine / "chapters") == language
        title, told, *cells = read(mine / SIX).cells
        assert note in told.source
        yours = [i for i, cell in enumerate(cells) if cell.id.startswith("yours-")]
        assert yours == [yours[0], yours[0] + 1] and cells[yours[1]].source == "我的笔记"
        assert passed(mine / SIX) == {"ap_by_hand"}
        rest = [cell for cell in [title, *cells] if not cell.id.startswith("yours-")]
        assert len(rest) == len(read(edition / SIX).cells) - 1
        assert all(cell in read(edition / SIX).cells for cell in rest)
        assert contents(mine)[SHEET] == (edition / SHEET).read_bytes()
        assert contents(mine)[PROGRESS] == progress


def test_a_note_under_every_cell_of_the_real_book_stays_there(tmp_path):
    copy_book(tmp_path)
    paths, places = sorted(tmp_path.glob("chapters/*.ipynb")), {}
    for path in paths:
        notebook = read(path)
        pairs = ((cell, new_markdown_cell(f"On {cell.id}")) for cell in notebook.cells)
        notebook.cells = [cell for pair in pairs for cell in pair]
        places[path] = [cell.source for cell in notebook.cells[1::2]]
        write(path, notebook)
    for language in "zh", "en":
        copy_book(tmp_path, language=language)
        for path in paths:
            cells = [cell for cell in read(path).cells if cell.id != NOTE]
            assert [cell.source for cell in cells[1::2]] == places[path]


@pytest.mark.parametrize("then", ["zh", "en"])
def test_a_change_stopped_at_any_write_can_be_finished_or_undone(book, mine, monkeypatch, then):
    copy_book(mine, book)
    edition, replace = book / "translations/zh" if then == "zh" else book, Path.replace
    for stop in itertools.count():
        copy, countdown = shutil.copytree(mine, f"{mine}-{stop}"), itertools.count(stop, -1)

        def stopping(*arguments, countdown=countdown):
            if next(countdown) == 0:
                raise KeyboardInterrupt
            return replace(*arguments)

        try:
            with monkeypatch.context() as patch:
                patch.setattr(Path, "replace", stopping)
                copy_book(copy := Path(copy), book, "zh")
            break
        except KeyboardInterrupt:
            copy_book(copy, book, then)
        sources = [cell.source for cell in read(copy / SIX).cells]
        assert sources[0] == read(edition / SIX).cells[0].source
        assert sources.count("我的笔记") == "".join(sources).count("answer = 0.44") == 1
        assert contents(copy)[SHEET] == (edition / SHEET).read_bytes()
    assert stop >= 5


def test_a_newer_workbook_keeps_its_language_and_a_translation_is_no_workbook(book, mine):
    write(mine / MANIFEST, {"version": 2})
    before = contents(mine), contents(book)
    for folder in mine, book / "translations/zh":
        with pytest.raises(InputError):
            copy_book(folder, book, "zh")
    assert (contents(mine), contents(book)) == before


@pytest.mark.parametrize(("language", "said"), [("zh", "language-pack-zh-CN.\n"), ("en", "")])
def test_a_missing_language_pack_is_named(book, mine, monkeypatch, capsys, language, said):
    monkeypatch.setattr("lessons_lib.cli.open.entry_points", lambda **which: [])
    copy_book(mine, book, "zh")
    copy_book(mine, book, language)
    _settings_for_menus(mine)
    assert capsys.readouterr().out.rpartition("jupyterlab-")[2] == said


def test_a_notebook_at_the_top_of_a_workbook_has_its_language(book, tmp_path):
    copy_book(tmp_path / "new", book, language="zh")
    assert language_of(tmp_path / "new") == "zh"
