"""Courses that earlier editions set and graded, the first with a manual grade and a comment.

Each archive holds a folder and download as they were, but for the paths taken out.
"""

import re
import shutil
from pathlib import Path

import nbformat

from tests.support.courses import answered, lessons, read_grades
from tests.support.learners import hand_in, solved


def test_it_keeps_its_grades_and_takes_a_late_hand_in(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("first_edition_course.zip"), tmp_path)
    course, download = tmp_path / "course", tmp_path / "download"
    before = read_grades(course)
    assert [row["total"] for row in before.values()] == ["0", "11", "8.5"]

    assert "Grading" not in lessons("grade", course, download)
    for name, row in read_grades(course).items():
        notes = before[name]["notes"].replace("Manual mark", "Manual grade")
        assert row == before[name] | {"notes": notes, "on time": row["total"]}
    assert "See me." in (course / before["wrong"]["feedback"]).read_text(encoding="utf-8")
    assert "boxes do not touch" in (course / "marks/chapter-2.html").read_text(encoding="utf-8")
    cells = nbformat.read(course / "autograded/wrong_12/chapter-2/chapter-2.ipynb", 4).cells
    assert "<script" not in cells[-2].source + str(cells[-1].outputs)
    assert not (course / "edited").exists()

    late = solved(course / "release/chapter-2/chapter-2.ipynb")
    hand_in(download / "wrong_LATE_12_950_work.ipynb", late)
    lessons("grade", course, download)
    row = read_grades(course)["wrong"]
    assert (row["total"], row["on time"], row["small_box_shift"]) == ("10.5", "8.5", "0.5")


def test_the_second_editions_verdicts_are_counted_together_with_new_ones(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("second_edition_course.zip"), tmp_path)
    course, download = tmp_path / "course", tmp_path / "download"
    before = read_grades(course, "quiz")
    assert [row["total"] for row in before.values()] == ["5", "0", "0"]
    assert "Grading" not in lessons("grade", course, download)
    assert read_grades(course, "quiz") == before

    same_mistake = answered(course / "release/quiz/quiz.ipynb", street_recall="answer = 0.65")
    hand_in(download / "studentc_13_901_quiz.ipynb", same_mistake)
    lessons("grade", course, download)
    page = " ".join(re.sub("<.*?>", " ", (course / "marks/quiz.html").read_text("utf-8")).split())
    assert "2 students You divided by the detections. That is precision. studentb, studentc" in page
    assert "1 student These boxes do not touch" in page
    assert "1 of 3 got it right, and 2 did not try" in page
