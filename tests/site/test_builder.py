"""The parts of the site's build that need no browser."""

import os
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest
from click import ClickException

from docs.site.builder.download import LISTING, NAME, write_zip
from docs.site.builder.publish import MANIFEST, publish
from tests.support.web_edition import ROOT


def make(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST]
    return {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in files}


def test_rebuilding_removes_only_the_builds_own_files(tmp_path):
    out = make(tmp_path / "out", {"CNAME": "mine", "a/notes.txt": "mine"})
    publish(make(tmp_path / "1", {"index.html": "1", "a/old.html": "1", "b/c/old.js": "1"}), out)
    publish(make(tmp_path / "2", {"index.html": "2"}), out)
    assert contents(out) == {"CNAME": "mine", "a/notes.txt": "mine", "index.html": "2"}
    assert not (out / "b").exists()


@pytest.mark.parametrize("name, words", [("index.html", "in the way"), (MANIFEST, "damaged")])
def test_nothing_changes_when_a_file_is_not_known_to_be_the_builds(tmp_path, name, words):
    out = make(tmp_path / "out", {name: "mine"})
    with pytest.raises(ClickException, match=words):
        publish(make(tmp_path / "site", {"a.html": "new", "index.html": "new"}), out)
    assert [(p.name, p.read_text(encoding="utf-8")) for p in out.iterdir()] == [(name, "mine")]


@pytest.mark.skipif(shutil.which("git") is None, reason="There is no Git on PATH")
def test_the_download_holds_only_the_books_tracked_files_with_git_or_without(tmp_path):
    book = {"README.md": "read me", "chapters/第一.ipynb": "one"}
    private = {"course/secret": "private", "chapters/exam.ipynb": "private"}
    clone = make(tmp_path / "clone", book | {"autumn/secret": "private", "tools/gone.py": ""})
    (clone / "chapters/link").symlink_to(clone / "autumn/secret")
    assert not write_zip(clone, tmp_path / "none.zip") and not (tmp_path / "none.zip").exists()
    for command in (["init", "-q"], ["add", "."]):
        subprocess.run(["git", *command], cwd=clone, check=True)
    (clone / "tools/gone.py").unlink()

    for generation in ("first", "second"):  # the second is built from the first
        assert write_zip(make(clone, private), tmp_path / "book.zip")
        with ZipFile(tmp_path / "book.zip") as archive:
            archive.extractall(tmp_path / generation)
        clone = tmp_path / generation / NAME
        assert contents(clone) == book | {LISTING: "\n".join(book)}


def test_a_missing_npm_gets_one_message(tmp_path):
    command = [sys.executable, ROOT / "docs/build_site.py", tmp_path / "out"]
    done = subprocess.run(command, env=os.environ | {"PATH": ""}, capture_output=True, text=True)
    assert done.returncode == 1 and not (tmp_path / "out").exists()
    (message,) = done.stderr.splitlines()
    assert "Install Node.js" in message
