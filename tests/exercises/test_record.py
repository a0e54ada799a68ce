"""The workbook's record of solved exercises."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import lessons_lib as ll
from lessons_lib.exercises import record
from lessons_lib.exercises.overview import NOTEBOOKS
from lessons_lib.workbook import MANIFEST

FIRST = {"intersection": 3, "union": 8, "jaccard": 3 / 8}


@pytest.fixture
def workbook(tmp_path, monkeypatch):
    """A workbook as the current folder. Call it to stop looking like a test."""
    (tmp_path / Path(MANIFEST).name).write_text("{}", encoding="utf-8")
    monkeypatch.chdir(tmp_path)

    def as_a_learner():
        monkeypatch.delenv("PYTEST_VERSION", raising=False)
        monkeypatch.delenv("PYTEST_CURRENT_TEST")
        return tmp_path / record.FILE

    return as_a_learner


def solve(**options):
    verdict = ll.exercise("jaccard_by_hand").check(FIRST, **options)
    assert verdict.passed
    return verdict


def test_progress_shows_what_is_solved_and_what_is_next(workbook):
    file = workbook()
    assert "Next: exercise 1.1, Camera and radar, in 01_jaccard.ipynb." in repr(ll.progress())
    solve()
    ll.exercise("more_sky").check("a")
    ll.exercise("jaccard_by_hand").check(...)  # running a fresh cell takes nothing away
    assert json.loads(file.read_bytes()) == {"version": 1, "solved": ["jaccard_by_hand"]}
    assert "Exercises solved: 1 of" in repr(ll.progress())
    assert "Next: exercise 1.2" in repr(ll.progress())
    for exercise in ll.all_exercises():
        record.record_solved(exercise.name)
    assert "solved every exercise" in repr(ll.progress())


def test_only_a_learner_outside_a_workbook_is_told_that_nothing_is_kept(workbook, tmp_path):
    (tmp_path / record.WORKBOOK_MANIFEST).unlink()
    assert len(ll.progress().notes) == 1  # as chapter 0 stores it, to be read in a workbook
    workbook()
    assert "only in a workbook" in repr(ll.progress())


def test_tests_marking_and_other_folders_record_nothing(workbook, tmp_path):
    solve()
    workbook()
    solve(seed=0)
    (tmp_path / record.WORKBOOK_MANIFEST).unlink()
    solve()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "content",
    [b"", b"\xff", b"[]", b'{"version": 2, "solved": []}', b'{"version": 1, "solved": [{}]}'],
)
def test_a_file_that_cannot_be_read_is_left_alone(workbook, content):
    file = workbook()
    file.write_bytes(content)
    assert "not saved" in solve().message
    assert "cannot be read" in repr(ll.progress())
    assert file.read_bytes() == content


def test_a_read_only_folder_does_not_break_a_check(workbook, monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError(13, "Permission denied")

    workbook()
    monkeypatch.setattr(Path, "mkdir", refuse)  # permissions do not bind root, or work on Windows
    assert "not saved in `.lessons-progress.json`: Permission denied" in solve().message


def test_a_dead_kernels_lock_is_cleared(workbook):
    lock = workbook().with_suffix(".lock")
    lock.mkdir()
    os.utime(lock, (0, 0))
    assert solve().note == ""
    assert not lock.exists()


def test_two_kernels_lose_nothing(workbook):
    file = workbook()
    code = (
        "import sys; from lessons_lib.exercises.record import record_solved\n"
        "print(flush=True); input()\n"
        "for n in range(100): assert not record_solved(f'{sys.argv[1]}{n}')"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    kernels = [subprocess.Popen([sys.executable, "-c", code, name], **pipes) for name in "ab"]
    for kernel in kernels:
        kernel.stdout.readline()
    for kernel in kernels:
        os.write(kernel.stdin.fileno(), b"\n")
    for kernel in kernels:
        kernel.communicate(timeout=60)
    assert len(record.read_solved(file)) == 200


def test_progress_names_the_notebooks_that_there_are():
    chapters = Path(__file__).parents[2] / "chapters"
    assert sorted(path.stem for path in chapters.glob("[0-9][0-9]_*.ipynb")) == list(NOTEBOOKS)
