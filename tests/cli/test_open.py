import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from click.testing import CliRunner

from lessons_lib.cli import main
from lessons_lib.workbook import MANIFEST, copy_book
from lessons_lib.workbook.folder import book_folder
from tests.support.learners import contents

START = "chapters/00_start.ipynb"
CHECKOUT = Path(__file__).parents[2]


def lessons_open(*arguments):
    return CliRunner().invoke(main, ["open", *map(str, arguments), "--copy-only"])


@pytest.mark.parametrize("inside", [".", "chapters", "chapters/data/photos"])
@pytest.mark.parametrize("arguments", [[], ["."]])
def test_inside_a_workbook_it_opens_that_one(tmp_path, monkeypatch, inside, arguments):
    copy_book(tmp_path)
    before = contents(tmp_path)
    monkeypatch.chdir(tmp_path / inside)
    assert lessons_open(*arguments).output == f"Your workbook is {tmp_path.resolve()}\n"
    assert contents(tmp_path) == before


def test_it_says_what_it_kept_and_what_it_could_not_do(tmp_path):
    copy_book(tmp_path)
    (tmp_path / START).write_bytes(b"{")
    (tmp_path / START).chmod(0o444)
    result = lessons_open(tmp_path)
    assert result.exit_code == 2 and f"Could not update {START}: It is read-only" in result.output

    (tmp_path / START).chmod(0o644)
    said = lessons_open(tmp_path).output
    assert "in earlier-editions/00_start.yours-1.ipynb\n  It cannot be read" in said

    result = lessons_open(tmp_path / START / "below")
    assert result.exit_code == 2 and "Cannot copy the book" in result.output


def test_every_link_in_a_workbook_leads_to_a_file_in_it(tmp_path):
    copy_book(tmp_path)
    pages = {path: path.read_text(encoding="utf-8") for path in tmp_path.glob("docs/*.md")}
    for path in tmp_path.glob("chapters/*.ipynb"):
        cells = nbformat.read(path, as_version=4).cells
        pages[path] = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    links = [
        (path.parent / target).resolve()
        for path, text in pages.items()
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", text)
    ]
    assert {"cheat-sheet.md", "glossary.md"} <= {link.name for link in links}
    assert [link for link in links if not link.exists()] == []


def test_the_progress_cell_runs_alone(tmp_path):
    cells = nbformat.read(CHECKOUT / START, as_version=4).cells
    [source] = [c.source for c in cells if c.cell_type == "code" and "progress()" in c.source]
    subprocess.run([sys.executable, "-c", source], check=True)


def test_what_follows_two_dashes_goes_to_jupyterlab(tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr("lessons_lib.cli.open._start_lab", lambda *given: started.append(given))
    monkeypatch.chdir(tmp_path)
    CliRunner().invoke(main, ["open", "--", "--port", "9000"])
    assert started == [(tmp_path.resolve() / "workbook", ["--port", "9000"])]


UV = os.environ.get("UV") or shutil.which("uv")


@pytest.mark.skipif(not UV, reason="uv, which builds the wheel, is not on PATH")
def test_a_wheel_carries_the_book_and_the_templates(tmp_path):
    build = [UV, "build", "--quiet", "--wheel", "--out-dir", tmp_path, CHECKOUT]
    subprocess.run(build, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")

    def python(*arguments):
        env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=env)

    where = "from lessons_lib.workbook.folder import book_folder as b; print(b().parts[-3:])"
    assert python("-c", where).strip() == b"('site', 'lessons_lib', 'book')"
    for name in ["cli/labconfig/page_config.json", "workbook/first_edition.json"]:
        assert (tmp_path / "site/lessons_lib" / name).is_file()
    python("-m", "lessons_lib", "open", "--copy-only")
    python("-m", "lessons_lib", "worksheet", "paper", "--copies", "1")
    expected = copy_book(tmp_path / "from the checkout", book_folder()).added
    assert set(contents(tmp_path / "workbook")) == {MANIFEST, *expected}
    assert START in expected and any(name.startswith("figures/") for name in expected)
