"""An answer counts for its own question and its own student, wherever it was written."""

import re
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest

import lessons_lib as ll
from tests.support.courses import answered, lessons, read_grades
from tests.support.learners import hand_in, insert_before

CHAPTERS = Path(__file__).parents[2] / "chapters"
NAMES = ["more_sky", "dice", "iou", "mean_of_what"]
RIGHT = {name: ll.exercise(name).code for name in ["dice", "iou"]}
RIGHT |= {"more_sky": "answer = 'b'", "mean_of_what": "answer = 'b'"}


def chapter(file, **cells):
    """A chapter in which these exercises' cells were rewritten."""
    notebook = nbformat.read(CHAPTERS / f"{file}.ipynb", as_version=4)
    for cell in notebook.cells:
        if (
            cell.cell_type == "code"
            and f'exercise("{cell.metadata.get("exercise")}")' in cell.source
        ):
            cell.source = cells.get(cell.metadata.exercise, cell.source)
        cell.metadata = {}
    return notebook


def checked(name, source=None):
    return f'{source or RIGHT[name]}\nll.exercise("{name}").check({ll.exercise(name).variable})'


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("answers")
    course, download = folder / "course", folder / "download"
    lessons("assign", course, "--name", "quiz", "--exercises", ",".join(NAMES))
    release = course / "release/quiz/quiz.ipynb"

    comment = answered(release, **RIGHT | {"mean_of_what": "# I do not know."})
    hand_in(download / "Comment_12_assignsubmission_file_/quiz.ipynb", comment)
    errors = {"mean_of_what": "answer = “c”", "dice": "def dice(a, b):\n    return later(a, b)"}
    notebook = answered(release, **RIGHT | errors)
    insert_before(notebook, "prompt-iou", RIGHT["dice"].replace("def dice", "def later"))
    hand_in(download / "Errors_13_assignsubmission_file_/quiz.ipynb", notebook)

    by_name = f"{RIGHT['dice']}\nmine = dice\nex = ll.exercise('dice')\nex.check(mine)"
    first = chapter("01_jaccard", more_sky=checked("more_sky"), dice=by_name)
    hand_in(download / "chapters_21_901_01_jaccard.ipynb", first)
    hand_in(download / "chapters_21_902_quiz.ipynb", answered(release, mean_of_what="answer = 'b'"))
    second = chapter("02_box_iou", iou=checked("iou"))
    hand_in(download / "chapters_LATE_21_903_02_box_iou.ipynb", second)
    left_over = chapter(
        "01_jaccard",
        jaccard_by_hand="answer = 'b'",
        more_sky=checked("more_sky", "# I do not know."),
    )
    hand_in(download / "leftover/01_jaccard.ipynb", left_over)

    (folder / "class.csv").write_text("name,id\nComment,11\nAbsent,12\n", encoding="utf-8")
    lessons("grade", course, download, "--roster", folder / "class.csv")
    return SimpleNamespace(course=course, download=download, rows=read_grades(course, "quiz"))


@pytest.mark.parametrize(
    ("student", "lost"),
    [
        ("Comment", {"mean_of_what"}),
        ("Errors", {"dice", "mean_of_what"}),
        ("chapters", set()),
        ("leftover", set(NAMES)),
    ],
)
def test_no_answer_is_inherited_and_chapters_count(graded, student, lost):
    row = graded.rows[student]
    assert row["status"] == "marked" and {name for name in NAMES if row[name] == "0"} == lost


def test_moodles_number_is_nobodys_id(graded):
    ids = [graded.rows[name]["id"] for name in ["Comment", "Absent", "Errors"]]
    assert ids == ["11", "12", "Participant 13"]
    assert graded.rows["Absent"]["status"] == "nothing handed in"


def test_a_0_from_an_error_is_listed_and_not_taught_again(graded):
    page = re.sub("<.*?>", " ", (graded.course / "marks/quiz.html").read_text("utf-8"))
    teach, _, notes = re.split("Questions, hardest|Before you sign", page)
    assert "dice gets 0, and its code raised NameError" in notes
    assert "mean_of_what gets 0, and its code raised SyntaxError" in notes
    assert "Misconceptions" not in page and ll.exercise("more_sky").title not in teach


def test_a_late_chapter_is_late_and_the_feedback_holds_only_the_students_work(graded):
    row = graded.rows["chapters"]
    assert int(row["total"]) - int(row["on time"]) == int(row["iou"]) > 0
    assert row["file"].count(".ipynb") == 3
    page = (graded.course / row["feedback"]).read_text("utf-8")
    assert "ex.check(mine)" in page and "ll.plots" not in page and page.count("<h2>") == 4


def test_the_same_chapters_are_not_graded_twice(graded):
    output = lessons("grade", graded.course, graded.download)
    assert "Grading" not in output and "Trying" not in output
    assert read_grades(graded.course, "quiz") == graded.rows
