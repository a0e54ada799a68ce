import csv
import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from click.testing import CliRunner

import lessons_lib as ll
from lessons_lib.classroom.course import Course
from lessons_lib.classroom.downloads import HandIn, find_hand_ins
from lessons_lib.classroom.notebooks import merge_answers, read_cells
from lessons_lib.classroom.pages import render
from lessons_lib.classroom.register import Register
from lessons_lib.cli import main
from tests.support.learners import cell_named, hand_in, insert_before, solved

NAME = "chapters-1-3"


def lessons(*arguments):
    return CliRunner().invoke(main, [str(a) for a in arguments], catch_exceptions=False)


def read(path):
    return nbformat.read(path, as_version=4)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    result = lessons("assign", root, "--chapters", "1-3")
    assert result.exit_code == 0 and "solutions are public" in result.output
    return Course(root)


def test_the_student_copy_has_each_exercise_with_its_stub_and_no_solution(course):
    released = read(course.release(NAME))
    exercises = [each for each in ll.all_exercises() if each.chapter <= 3]
    graded = [cell.id for cell in released.cells if cell.metadata.get("nbgrader", {}).get("grade")]
    assert graded == [each.name for each in exercises]
    for each in exercises:
        assert cell_named(released, f"answer-{each.name}").source.strip() == each.stub
        assert each.prompt in cell_named(released, f"prompt-{each.name}").source
    assert "SOLUTION" not in nbformat.writes(released)
    assert list(course.release(NAME).parent.iterdir()) == [course.release(NAME)]


def test_each_course_and_assignment_has_its_own_lasting_seed(course, tmp_path):
    assert course.seed(NAME) == Course(course.root).seed(NAME)
    assert len({course.seed(NAME), course.seed("chapter-2"), Course(tmp_path).seed(NAME)}) == 3


def test_assigning_again_keeps_the_instructors_edits(tmp_path):
    course = Course(tmp_path)
    lessons("assign", tmp_path, "--chapters", "2")
    notebook = read(course.source("chapter-2"))
    notebook.cells[0].source += "\n\nDue on Friday."
    hand_in(course.source("chapter-2"), notebook)
    course.release("chapter-2").write_bytes(b"edited by hand")
    extra = course.release("chapter-2").with_name("notes.txt")
    extra.write_bytes(b"notes")

    assert "had been edited" in lessons("assign", tmp_path, "--chapters", "2").output
    assert read(course.source("chapter-2")) == notebook and extra.exists()
    assert "Due on Friday." in read(course.release("chapter-2")).cells[0].source
    assert [path.read_bytes() for path in tmp_path.glob("edited/**/*.ipynb")] == [b"edited by hand"]


@pytest.mark.parametrize("chapters", ["", "3-1", "one", "1-", "0", "2-40"])
def test_bad_chapters_write_nothing(tmp_path, chapters):
    result = lessons("assign", tmp_path / "course", "--chapters", chapters)
    assert result.exit_code == 2 and "hapter" in result.output
    assert not (tmp_path / "course").exists()


def test_bad_folders_get_one_message(course, tmp_path):
    for arguments, words in [
        ([tmp_path, course.root], "no assignments"),
        ([course.root, tmp_path], "no files"),
        ([course.root, course.root], "holds the course"),
        ([course.root, tmp_path, "--assignment", "week-1"], NAME),
    ]:
        result = lessons("grade", *arguments)
        assert result.exit_code == 2 and words in result.output


def test_a_download_that_is_still_zipped_becomes_no_student(course, tmp_path):
    (tmp_path / "submissions.zip").touch()
    result = lessons("grade", course.root, tmp_path)
    assert result.exit_code == 2 and "Unzip it" in result.output
    assert not Register(course, NAME).students


def test_without_nbgrader_both_commands_name_the_extra(tmp_path):
    """In a new Python, since this one has already imported all that needs nbgrader."""
    code = "import sys; sys.modules['nbgrader'] = None; from lessons_lib.cli import main; main()"
    for arguments in [["assign", tmp_path, "--chapters", "2"], ["grade", tmp_path, tmp_path]]:
        result = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True)
        assert result.returncode == 2 and b"`instructor` extra" in result.stderr
    assert not list(tmp_path.iterdir())


def code_after_grafting(course, notebook):
    cells = read_cells(nbformat.v4.writes(notebook).encode("utf-8-sig"))
    merged = merge_answers(read(course.release(NAME)), cells)
    return [cell.source for cell in merged.cells if cell.cell_type == "code" and cell.source]


def test_work_survives_a_split_cell_and_an_editor_that_drops_metadata(course):
    notebook = solved(course.release(NAME))
    insert_before(notebook, "iou", "second_half = 1")
    expected = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    half = next(cell for cell in notebook.cells if cell.source == "second_half = 1")
    half.metadata = cell_named(notebook, "answer-iou").metadata
    assert code_after_grafting(course, notebook) == expected
    for cell in notebook.cells:
        cell.metadata = {}
        del cell["id"]
    assert code_after_grafting(course, notebook) == expected


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b'{"cells": [1]}', b'{"cells": [{}]}'])
def test_other_json_is_no_notebook(content):
    assert read_cells(content) is None


def test_names_that_a_file_system_would_confuse_get_folders_of_their_own(course, tmp_path):
    for name in ["a b", "a-b", "A+B", "[!]", "x" * 200, "+Con", "राम"]:
        hand_in(tmp_path / "download" / f"{name}.ipynb", read(course.release(NAME)))
    other = Course(tmp_path / "course")
    hand_in(other.release(NAME), read(course.release(NAME)))
    Register(other, NAME).collect(find_hand_ins(tmp_path / "download"))
    folders = {path.name.casefold() for path in (other.root / "submitted").iterdir()}
    assert folders == {"a-b", "a-b-2", "a-b-3", "unnamed", "x" * 50, "con_", "राम"}


@pytest.fixture
def collect(course, tmp_path):
    """Hand in {file: (answer, time)} as one download. Gives each student's candidate answers."""
    other = Course(tmp_path / "course")
    hand_in(other.release(NAME), read(course.release(NAME)))

    def run(folder, files):
        for name, (answer, time) in files.items():
            notebook = read(other.release(NAME))
            if answer:
                cell_named(notebook, "answer-iou").source = answer
            hand_in(tmp_path / folder / name, notebook)
            os.utime(tmp_path / folder / name, (time, time))
        register = Register(other, NAME)
        register.collect(find_hand_ins(tmp_path / folder, NAME))
        return {
            student.name: "".join(
                sorted("".join(register.work_in(student, f)) for f in register.candidates(student))
            )
            for student in register.students.values()
        }

    return run


@pytest.mark.parametrize("name", ["a.ipynb", "a_7_assignsubmission_file_/work.ipynb"])
@pytest.mark.parametrize(
    ("folder", "time", "counts"),
    [("third", 30, "A"), ("second", 30, "A"), ("first", 10, "B"), ("third", 10, "AB")],
    ids=["handed in again", "in the same folder", "the old download", "cannot tell"],
)
def test_a_then_b_then_a(collect, name, folder, time, counts):
    collect("first", {name: ("A", 10)})
    assert collect("second", {name: ("B", 20)}) == {"a": "B"}
    assert collect(folder, {name: ("A", time)}) == {"a": counts}
    assert collect("last", {name: ("C", 40)}) == {"a": "C"}


def test_a_copy_of_a_download_that_holds_both_changes_nothing(collect):
    collect("first", {"a/old.ipynb": ("A", 10)})
    collect("first", {"a/new.ipynb": ("B", 20), "b/new.ipynb": ("C", 20)})
    both = {"a/old.ipynb": ("A", 31), "a/new.ipynb": ("B", 30), "b/new.ipynb": ("C", 30)}
    assert collect("copy", both)["a"] == "B"


def test_an_untouched_notebook_never_replaces_work(collect):
    files = {"a_1_10_done.ipynb": ("A", 10), "a_1_11_blank.ipynb": ("", 20)}
    assert collect("first", files) == {"a": "A"}
    assert collect("second", {"a_1_12_blank.ipynb": ("", 30)}) == {"a": "A"}


@pytest.mark.parametrize("suffix", ["(1)", " (2)", "（1）", " - Copy", "-Copy1", " - 副本"])
def test_a_copy_is_the_same_student_only_if_an_id_shows_it(collect, suffix):
    files = {f"{name}{end}.ipynb": ("A", 10) for name in ["2041_a", "b"] for end in ["", suffix]}
    assert collect("first", files) == {"2041_a": "A", "b": "A", f"b{suffix}": "A"}


def test_a_question_that_awaits_a_manual_mark_says_so_to_the_student():
    grade = {"score": 0, "max_score": 2, "manual_score": None}
    for auto_score, awaits in [(None, True), (0, False)]:
        cells = [{"grade": grade | {"auto_score": auto_score}, "messages": []}]
        cells[0] |= dict.fromkeys(["heading", "source", "picture", "comment"], "")
        values = {"name": "a", "problem": "", "total": 0, "out_of": 2, "penalty": 0}
        values["on_time"] = None
        page = render("feedback.html", assignment=NAME, cells=cells, **values)
        assert ("yet to grade" in page) == awaits


def test_all_right_on_three_chapters_gets_full_marks(course, tmp_path):
    """Exercise 3.4 runs the solution of 3.3, so solutions must stay within the checker's reach."""
    shutil.copytree(course.root, tmp_path / "course")
    hand_in(tmp_path / "download/right.ipynb", solved(course.release(NAME)))
    lessons("grade", tmp_path / "course", tmp_path / "download")
    [marks] = tmp_path.glob("course/marks/*.csv")
    [row] = csv.DictReader(marks.read_text(encoding="utf-8-sig").splitlines())
    assert [name for name, mark in row.items() if mark == "0"] == []
    assert row["total"] == row["out of"]


def test_a_name_that_an_earlier_edition_misread_keeps_its_one_row(course, tmp_path):
    other, name = Course(tmp_path / "course"), "team_2_4021_88310_work.ipynb"
    for path in [other.release(NAME), tmp_path / "download" / name]:
        hand_in(path, read(course.release(NAME)))
    Register(other, NAME).collect([HandIn(path, "Canvas 2", "team", "2", order=4021)])
    register = Register(other, NAME)
    register.collect(find_hand_ins(tmp_path / "download"))
    [student] = register.students.values()
    assert (student.folder, student.name, student.lms_id) == ("team_2", "team_2", "4021")
