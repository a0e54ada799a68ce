"""One class that does everything wrong is graded once; then the instructor carries on."""

import re
import shutil
from copy import deepcopy
from html import unescape
from types import SimpleNamespace

import nbconvert
import nbformat
import pytest
from click.testing import CliRunner
from nbgrader.api import Gradebook

import lessons_lib as ll
from lessons_lib.classroom.assignment import POINTS
from lessons_lib.classroom.course import Course
from lessons_lib.cli import main
from tests.support.courses import lessons, read_grades
from tests.support.learners import cell_named, hand_in, insert_before, solved

FULL = {e.name: POINTS[e.difficulty] for e in ll.all_exercises() if e.chapter == 2}
IOU = ll.exercise("iou")
MATRIX = ll.exercise("iou_matrix").code
WRONG_IOU = IOU.mistakes[0].applied_to(IOU.code)
ROSTER = "Name,ID\nRight,11\n学生甲,13\nAbsent,20\nUntouched,s77\nBroken,s78\n"
SCRIPT = "<script>alert(1)</script>"
STUBBORN_LOOP = """
while True:
    try:
        while True:
            print("still here")
    except BaseException:
        pass
"""
SHOWS_HTML = f"""
kinds = ["text/html", "image/svg+xml", "text/markdown", "text/latex", "application/javascript"]
for kind in [*kinds, "image/png", "text/plain"]:
    display({{kind: '">{SCRIPT}'}}, raw=True, metadata={{kind: {{"width": '">{SCRIPT}'}}}})
"""
MEMORISED = """
seen = {str([*map(list, case)]): right(*case) for case in ll.exercise("iou").all_cases()}
iou = lambda a, b: seen.get(str([list(np.array(a)), list(np.array(b))]), 0.0)
assert ll.exercise("iou").check(iou, seed=0).passed
"""


def lost(row):
    assert float(row["total"]) == sum(float(row[name]) for name in FULL)
    return {name for name in FULL if float(row[name]) != FULL[name]}


def feedback(course, student):
    return (course / read_grades(course)[student]["feedback"]).read_text(encoding="utf-8")


def awkward_class(release):
    """Each student's file and notebook."""
    yield "right_11_901_chapter-2.ipynb", rearranged(release)
    yield "untouched_12_902_chapter-2.ipynb", nbformat.read(release, as_version=4)
    yield "right_11_903_blank.ipynb", nbformat.read(release, as_version=4)

    partly = solved(release, iou=f"{WRONG_IOU}\n# {SCRIPT}", small_box_shift=f"answer = '{SCRIPT}'")
    partly.cells.append(
        nbformat.v4.new_markdown_cell(f"</pre>\n\n{SCRIPT} [a](javascript:alert(1))")
    )
    insert_before(partly, "prompt-iou", SHOWS_HTML)
    yield "学生甲_13_assignsubmission_file_/我的作业 (1).ipynb", partly

    loops = solved(
        release,
        iou_by_hand=STUBBORN_LOOP,
        centre_to_corners="def centre_to_corners(box):\n    while True:\n        pass",
    )
    insert_before(loops, "prompt-iou", "exit()")
    yield "loops_14_904_chapter-2.ipynb", loops

    broken = solved(
        release, small_box_shift="answer = 'c", inside_but_poor="import os; os._exit(1)"
    )
    yield "Week 2_broken_attempt_2025-03-01-10-00-00_chapter-2.ipynb", broken

    edited = solved(release, iou=WRONG_IOU, iou_by_hand="answer = 0", iou_matrix="")
    cell_named(edited, "iou").source = "pass"
    cell_named(edited, "iou").metadata.nbgrader.points = 100
    cell_named(edited, "iou_matrix").metadata.tags = ["skip-execution"]
    for name in ["iou_by_hand", "small_box_shift", "prompt-iou"]:
        edited.cells.remove(cell_named(edited, name))
    yield "edits_16_906_chapter-2.ipynb", edited

    slips = solved(release, small_box_shift="answer = ...", iou=IOU.code.replace("iou(", "IoU("))
    for name, kept in [("iou_by_hand", 0), ("centre_to_corners", 1)]:  # Two cells are merged.
        pair = [cell_named(slips, f"answer-{name}"), cell_named(slips, name)]
        pair[kept].source = "\n\n".join(cell.source for cell in pair)
        slips.cells.remove(pair[1 - kept])
    for name, old, new in [("small_box_shift", " answer)", ' "c")'), ("iou", " iou)", " IoU)")]:
        cell_named(slips, name).source = cell_named(slips, name).source.replace(old, new)
    insert_before(slips, "inside_but_poor", 'check_answer("inside_but_poor", answer)')
    yield "slips_15_905_chapter-2.ipynb", slips

    borrows = "def centre_to_corners(box):\n    return ll.box_iou([box], [box])"
    memorised = IOU.code.replace("def iou", "def right") + MEMORISED
    yield "=1+1.ipynb", solved(release, iou=memorised, centre_to_corners=borrows)


def rearranged(release):
    """Everything in it passes in the student's own Run All."""
    notebook = solved(release, iou_matrix="iou_matrix = helper")
    insert_before(notebook, "prompt-iou_matrix", MATRIX.replace("def iou_matrix", "def helper"))
    notebook.cells = [*notebook.cells[:2], *notebook.cells[-4:], *notebook.cells[2:-4]]
    cell_named(notebook, "imports").source += "\nimport math, ipywidgets\nipywidgets.Output()"
    cell_named(notebook, "answer-iou").source += "\nmath.pi"
    # A copy of a question's two cells: a draft above it, and an experiment at the end.
    for name, place in [("iou_by_hand", 2), ("small_box_shift", None)]:
        pair = deepcopy([cell_named(notebook, f"answer-{name}"), cell_named(notebook, name)])
        pair[0].source, pair[0].id, pair[1].id = "answer = 0", f"draft-{name}", f"again-{name}"
        place = place or len(notebook.cells)
        notebook.cells[place:place] = pair
    insert_before(notebook, "prompt-small_box_shift", "choice = answer['union'] and 'c'")
    cell_named(notebook, "answer-small_box_shift").source = "answer = choice"
    return notebook


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    course, download = folder / "课程 1", folder / "download"
    lessons("assign", course, "--chapters", "2")
    with (course / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write("c.Execute.timeout = 3\n")
    release = course / "release/chapter-2/chapter-2.ipynb"
    for name, notebook in awkward_class(release):
        hand_in(download / name, notebook)
    hand_in(download / "right_11_99_first try.ipynb", solved(release, iou=WRONG_IOU))
    hand_in(download / "other_18_908_notes.ipynb", nbformat.v4.new_notebook())
    (folder / "roster.csv").write_text(ROSTER, encoding="utf-8")
    (download / "right_11_950_photo.jpg").write_bytes(b"\xff\xd8")
    (download / "pdf_19_909_chapter-2.ipynb").write_bytes(b"%PDF-1.7\xff")
    (download / "Week 2_broken_attempt_2025-03-01-10-00-00.txt").write_bytes(b"Receipt")
    (download / "Week 2_empty_attempt_2025-03-01-11-00-00.txt").write_bytes(b"Receipt")
    output = lessons("grade", course, download, "--roster", folder / "roster.csv")
    return SimpleNamespace(
        course=course, download=download, output=output, rows=read_grades(course)
    )


@pytest.fixture
def course(marked, tmp_path):
    """A copy of the marked course, to go on with."""
    return shutil.copytree(marked.course, tmp_path / "moved")


LOST = {
    "right": set(),
    "slips": set(),
    "untouched": set(FULL),
    "学生甲": {"iou", "small_box_shift"},
    "loops": {"iou_by_hand", "centre_to_corners"},
    "broken": {"small_box_shift", "inside_but_poor"},
    "edits": {"iou", "iou_by_hand", "iou_matrix"},
    "'=1+1": {"iou", "centre_to_corners"},
}


@pytest.mark.parametrize("student", LOST)
def test_each_student_loses_only_what_they_got_wrong(marked, student):
    assert marked.rows[student]["status"] == "marked"
    assert lost(marked.rows[student]) == LOST[student]
    assert float(marked.rows[student]["out of"]) == sum(FULL.values())


def test_nobody_vanishes(marked):
    faults = {"pdf": "not a notebook", "empty": "not a notebook", "other": "not this assignment"}
    assert set(marked.rows) == {*LOST, *faults, "Absent"}
    for student, fault in faults.items():
        assert (marked.rows[student]["status"], marked.rows[student]["total"]) == (
            "not marked",
            "0",
        )
        assert fault in marked.rows[student]["notes"] and fault in feedback(marked.course, student)
        assert f"Not graded: {student}" in marked.output


def test_the_notes_tell_of_other_files_lateness_and_loops(marked):
    assert marked.rows["right"]["file"] == "right_11_901_chapter-2.ipynb"
    assert "blank.ipynb, which has no answers" in marked.rows["right"]["notes"]
    assert "first try.ipynb" in marked.rows["right"]["notes"]
    assert "photo.jpg, which is not a notebook" in marked.rows["right"]["notes"]
    assert "Cells left out" in marked.rows["loops"]["notes"]
    assert [name for name, row in marked.rows.items() if "right file?" in row["notes"]] == [
        "untouched"
    ]
    assert "Also" not in marked.rows["broken"]["notes"]


@pytest.mark.parametrize(
    ("student", "words"),
    [
        ("学生甲", IOU.mistakes[0].cause[:25]),
        ("学生甲", "data:image/svg+xml"),
        ("untouched", "Not attempted"),
        ("loops", "still running after 3 s"),
        ("loops", "endless loop"),
        ("broken", "SyntaxError"),
        ("broken", "stopped Python"),
        ("'=1+1", "calls the library"),
    ],
)
def test_feedback_carries_the_diagnosis(marked, student, words):
    assert words in feedback(marked.course, student)


def test_memorised_cases_pass_in_practice_but_not_in_grading(marked):
    page = feedback(marked.course, "'=1+1")
    assert "Error" not in page and "iou" in lost(marked.rows["'=1+1"])
    assert "iou passes the notebook's check, but fails a new case" in marked.rows["'=1+1"]["notes"]


def test_what_a_student_wrote_stays_text_and_the_seed_stays_secret(marked):
    page = feedback(marked.course, "学生甲")
    assert "<script" not in page and page.count("&lt;script&gt;") >= 2
    seed = str(Course(marked.course).seed("chapter-2")).encode()
    assert not any(seed in p.read_bytes() for p in marked.course.rglob("*") if p.is_file())


def test_formgrader_gets_no_live_html(marked):
    path = marked.course / "autograded/学生甲_13/chapter-2/chapter-2.ipynb"
    page, _ = nbconvert.HTMLExporter(template_name="basic").from_filename(path)
    assert "<script" not in page and 'href="javascript' not in page
    assert page.count("&lt;script&gt;alert") >= 4


def test_a_name_that_the_console_lacks_is_spelled_out(marked):
    assert "\\u5b66\\u751f\\u7532_13" in marked.output


def test_the_roster_gives_a_row_to_a_student_who_handed_in_nothing(marked):
    absent = marked.rows["Absent"]
    assert (absent["id"], absent["total"], absent["status"]) == ("20", "0", "nothing handed in")
    assert "Not on the roster" in marked.rows["edits"]["notes"]
    assert "roster" not in marked.rows["right"]["notes"]


def test_ids_come_from_the_roster_where_it_knows_the_student(marked):
    ids = [marked.rows[student]["id"] for student in ["right", "untouched", "broken", "edits"]]
    assert ids == ["11", "s77", "s78", "16"]


def test_the_class_page_counts_answers_and_misconceptions(marked):
    page = (marked.course / "marks/chapter-2.html").read_text(encoding="utf-8")
    text = " ".join(
        unescape(re.sub(r"</?code>", "`", re.sub(r"<(?!/?code)[^>]*>", " ", page))).split()
    )
    teach, table, causes, notes = re.split("Questions, hardest|Misconceptions|Before you", text)
    assert "8 students graded" in teach and "<script" not in page
    assert f"Teach again Chapter 2. Exercise {IOU.number}: {IOU.title} 4 of 8 got it" in teach
    assert f"{IOU.title} 4 3 0 1" in table
    assert f"2 students {IOU.mistakes[0].cause} edits, 学生甲" in causes
    assert "Absent Nothing was handed in" in notes


def test_a_late_hand_in_shows_beside_the_one_that_was_on_time(marked, course, tmp_path):
    late = solved(course / "release/chapter-2/chapter-2.ipynb")
    hand_in(tmp_path / "later/edits_LATE_16_990_chapter-2.ipynb", late)
    lessons("grade", course, tmp_path / "later")
    row, before = read_grades(course)["edits"], marked.rows["edits"]["total"]
    assert (row["total"], row["on time"]) == (row["out of"], before)
    assert row["notes"].startswith(f"Late. On time they had {before}.")
    assert f"on time gets <b>{before}</b>" in feedback(course, "edits")


def test_of_two_notebooks_with_no_order_the_better_counts_and_both_show(marked, course, tmp_path):
    release = course / "release/chapter-2/chapter-2.ipynb"
    hand_in(tmp_path / "later/2041_a.ipynb", solved(release))
    hand_in(tmp_path / "later/2041_a(1).ipynb", solved(release, iou=WRONG_IOU))
    lessons("grade", course, tmp_path / "later")
    rows = read_grades(course)
    assert rows.keys() - marked.rows.keys() == {"'2041_a"} and lost(rows["'2041_a"]) == set()
    assert "Cannot tell which notebook" in rows["'2041_a"]["notes"]
    other = sum(FULL.values()) - FULL["iou"]
    assert f"2041_a(1).ipynb, which gets {other}." in rows["'2041_a"]["notes"]


def test_running_both_commands_again_changes_nothing(marked, course, tmp_path):
    (tmp_path / "nothing new").mkdir()
    lessons("assign", course, "--chapters", "2")
    lessons("assign", course, "--chapters", "7")
    output = lessons("grade", course, marked.download)
    output += lessons("grade", course, tmp_path / "nothing new", "--assignment", "chapter-2")
    assert "Grading 1" not in output and not (course / "edited").exists()
    assert read_grades(course) == marked.rows


def test_a_new_hand_in_loses_no_file_manual_mark_or_edit(marked, course, tmp_path):
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}", "jaccard-to-map") as gradebook:
        where = "chapter-2", "chapter-2", "学生甲_13"
        gradebook.find_grade("small_box_shift", *where).manual_score = 0.5
        gradebook.find_comment("answer-small_box_shift", *where).manual_comment = "See me."
        gradebook.db.commit()
    edits = ["marks/chapter-2.csv", marked.rows["学生甲"]["feedback"]]
    for name in edits:
        (course / name).write_bytes(b"my own words")
    again = solved(course / "release/chapter-2/chapter-2.ipynb", small_box_shift="answer = 'a'")
    hand_in(tmp_path / "later/学生甲_13_assignsubmission_file_/我的作业 (1).ipynb", again)

    output = lessons("grade", course, tmp_path / "later")
    rows = read_grades(course)
    row = rows.pop("学生甲")
    assert (lost(row), row["small_box_shift"]) == ({"small_box_shift"}, "0.5")
    assert "Manual grade for small_box_shift" in row["notes"]
    assert "See me." in feedback(course, "学生甲")
    assert rows == {name: row for name, row in marked.rows.items() if name != "学生甲"}
    assert len(list(course.glob("handed-in/chapter-2/学生甲_13/*"))) == 2
    kept = [path.read_bytes() for path in course.glob("edited/**/*.*")]
    assert kept == [b"my own words"] * 2 and output.count("had been edited") == 2


def test_an_instructors_repair_is_marked_and_a_failure_stops_nobody(marked, course):
    repaired = solved(course / "release/chapter-2/chapter-2.ipynb")
    (course / "submitted/right_11/chapter-2/chapter-2.ipynb").write_bytes(b"{ oops")
    hand_in(course / "submitted/untouched_12/chapter-2/chapter-2.ipynb", repaired)
    lessons("grade", course, marked.download)
    rows = read_grades(course)
    assert lost(rows["untouched"]) == set()
    assert (rows["right"]["status"], rows["right"]["total"]) == ("not marked", "0")
    assert "could not be run. nbformat" in rows["right"]["notes"]


def test_removing_a_question_after_marking_is_refused_and_harms_nothing(marked, course):
    source, release = (
        course / step / "chapter-2/chapter-2.ipynb" for step in ["source", "release"]
    )
    notebook, before = nbformat.read(source, as_version=4), release.read_bytes()
    del notebook.cells[-3:]
    hand_in(source, notebook)
    result = CliRunner().invoke(main, ["assign", str(course), "--chapters", "2"])
    assert result.exit_code == 2 and "Cannot add or remove cells" in result.output
    assert "set its points to 0" in result.output
    assert release.read_bytes() == before
