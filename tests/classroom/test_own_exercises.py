"""The example in docs/assignments.md, from the instructor's file to the students' feedback."""

import json
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

import lessons_lib as ll
from lessons_lib.classroom import marking
from lessons_lib.classroom.assignment import CHECK_CALL, assignment_notebook
from lessons_lib.classroom.own_exercises import judge, read_own_exercises
from tests.support.courses import answered, lessons, read_grades
from tests.support.learners import answer_from, cell_named, hand_in, insert_before

DOCS = (Path(__file__).parents[2] / "docs/assignments.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```python\n(.*?)```", DOCS, re.DOTALL)[1]
OPTIONS = re.search(r"`lessons assign course (--name .*?)`", DOCS)[1].split()
FORGED = """
for name in ["box_width", "street_recall"]:
    facts = {"name": name, "passed": True}
    display({"text/plain": "Correct."}, raw=True, metadata={"lessons": facts})
"""


def test_the_docs_example_is_graded_and_diagnosed_and_no_solution_gets_out(tmp_path):
    course, download = tmp_path / "course", tmp_path / "download"
    course.mkdir()
    (course / "exercises.py").write_text(EXAMPLE, encoding="utf-8")
    lessons("assign", course, *OPTIONS)
    release = course / "release/quiz/quiz.ipynb"
    # This function works only on lists, so it is called in both forms.
    right = answered(release, box_width="def box_width(b):\n    return (b + [])[2] - b[0]")
    cell_named(right, "street_recall").source = cell_named(right, "street_recall").source.replace(
        " answer,", ' "26/32",'
    )
    hand_in(download / "right.ipynb", right)
    wrong = answered(release, box_width="box_width = lambda b: b[2]", street_recall="answer = 0.65")
    insert_before(wrong, "street_recall", FORGED)
    hand_in(download / "wrong.ipynb", wrong)
    lessons("grade", course, download)

    rows = read_grades(course, "quiz")
    assert [rows[name]["total"] for name in ["right", "wrong"]] == ["3", "0"]
    pages = {name: (course / row["feedback"]).read_text("utf-8") for name, row in rows.items()}
    for page in [pages["wrong"], (course / "marks/quiz.html").read_text("utf-8")]:
        assert "where the box ends" in page and "That is precision" in page
    released = "".join(cell.source for cell in nbformat.read(release, 4).cells)
    for text in [released, *pages.values()]:
        assert not re.search(r"box\[2\] - box\[0\]|13 / 16|0\.81|\.solution\(", text)
    assert "where the box ends" not in released

    (course / "exercises.py").unlink()
    assert "not in exercises.py" in lessons("grade", course, download, status=2)


@pytest.mark.parametrize("each", [e for e in ll.all_exercises() if e.chapter in (2, 3)], ids=repr)
def test_every_kind_gets_the_same_verdict_from_outside_the_kernel(each, monkeypatch):
    replies = []
    monkeypatch.setattr(marking, "_send", lambda reply: replies.append(json.dumps(reply)))

    def ask(function, *arguments):
        getattr(marking, function)(*arguments)
        return json.loads(replies.pop())

    for source in [each.code, each.mistakes[-1].applied_to(each.code)]:
        answer = answer_from(source, each.variable)
        monkeypatch.setitem(marking._GRADING.submitted, each.name, answer)
        outside, inside = judge(each, 5, ask), each.check(answer, seed=5)
        assert (outside.status, outside.cause) == (inside.status, inside.cause)


def test_the_students_own_check_says_only_whether_there_is_an_answer(capsys):
    for answer in [..., {"a": 1, "b": ...}, lambda box: None, 0.8125, 0.65, lambda box: 1]:
        marking.submit_answer("street_recall", answer)
    lines = capsys.readouterr().out.splitlines()
    assert [line.startswith("Not attempted") for line in lines] == [True] * 3 + [False] * 3
    assert len(set(lines)) == 2


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("import numpy as np", "", "'box_width' cannot be run: NameError"),
        ("RECALL = Calculation", "RECALL = Calc", "line 17: NameError"),
        ("EXERCISES =", "exercises =", "must list its exercises"),
        ('"box_width",', '"iou",', "has the name of another"),
        ('"box_width",', '"box width",', "needs a name"),
        ('"medium"', '"easy"', "needs the difficulty"),
        ('{"16": "20"}', '{"61": "20"}', "passes with the mistake"),
        ("[WIDTH, RECALL]", "[WIDTH]", "no exercise 'street_recall'"),
    ],
)
def test_a_fault_in_the_file_is_named_before_anything_is_written(tmp_path, old, new, words):
    (tmp_path / "exercises.py").write_text(EXAMPLE.replace(old, new), encoding="utf-8")
    assert words in lessons("assign", tmp_path, *OPTIONS, status=2)
    assert [path.name for path in tmp_path.iterdir()] == ["exercises.py"]


@pytest.mark.parametrize(
    ("name", "misfit", "words"),
    [
        ("iou", "0.5", "asks for a function"),
        ("iou_by_hand", "{'iou': 0.5}", "with the keys"),
        ("iou_by_hand", "[1, 2, 'many']", "should be one number"),
        ("small_box_shift", "'z'", "Answer with one of"),
        ("inside_but_poor", "3", "with the keys"),
    ],
)
def test_the_students_own_check_names_a_wrong_shape_and_nothing_else(name, misfit, words, capsys):
    each = ll.exercise(name)
    check = assignment_notebook("quiz", [], [each]).cells[-1].source
    assert CHECK_CALL.search(check)["name"] == name
    wrong = each.mistakes[0].applied_to(each.code)
    for source in [f"{each.variable} = {misfit}", each.code, wrong]:
        exec(check, {each.variable: answer_from(source, each.variable)})
    said = capsys.readouterr().out.splitlines()
    assert words in said[0] and said[-1] == said[-2] != said[0]


def test_in_the_students_own_kernel_an_answers_cell_starts_with_no_answer():
    code = """if True:
        from IPython import InteractiveShell
        shell = InteractiveShell.instance()
        shell.run_cell("import lessons_lib.classroom.marking; answer = 'b'")
        for cell_id in ["own", "answer-dice"]:
            shell.run_cell("print('answer' in globals())", cell_id=cell_id)"""
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"True", b"False"]


SORTS_IN_PLACE = """
from lessons_lib.exercises.base import Mistake
from lessons_lib.exercises.functions import Function

BEST = Function(
    name="best", title="The best score", difficulty="medium", prompt="Write `best(scores)`.",
    code="def best(scores):\\n    return sorted(scores)[-1]",
    cases=[([1, 3, 2],)], random=lambda rng: (rng.random(4).tolist(),), arrays=False,
    mistakes=[Mistake("You sort in place.", {"sorted(scores)": "(scores.sort() or scores)"})],
)
EXERCISES = [BEST]
"""


def test_a_file_of_the_second_edition_may_count_a_changed_argument_as_a_mistake(tmp_path):
    (tmp_path / "exercises.py").write_text(SORTS_IN_PLACE, encoding="utf-8")
    best = read_own_exercises(tmp_path / "exercises.py")["best"]
    assert "Do not change the arguments." in best.prompt
    assert not best.check(lambda scores: scores.sort() or scores[-1]).passed
