"""One class, taught in English and in Chinese."""

import re
import subprocess
import sys
from types import SimpleNamespace

import nbformat
import pytest

import lessons_lib as ll
from lessons_lib.classroom.paper.worksheets import CLAIMS
from lessons_lib.exercises.cells import exercise_cells
from lessons_lib.language import _, in_language
from tests.support.courses import answered, lessons, read_grades
from tests.support.learners import cell_named, hand_in

CHINESE = re.compile("[\u4e00-\u9fff]")
OWN = """
from lessons_lib.exercises.base import Mistake
from lessons_lib.exercises.questions import Calculation

EXERCISES = [
    Calculation(
        name="half", title="Half", difficulty="medium", prompt="What is half of 5?",
        code="answer = 5 / 2", mistakes=[Mistake("You doubled it.", {"/": "*"})],
    )
]
"""
DICE = ll.exercise("dice")
WRONG_DICE = DICE.mistakes[0].applied_to(DICE.code)


def assign(course, language):
    names = ["--name", "quiz", "--exercises", "more_sky,dice,half"]
    return lessons("assign", course, *names, "--lang", language)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """Set in Chinese, and handed out in English too. Everybody makes the same mistake in `dice`."""
    course, download = (tmp_path_factory.mktemp(name) for name in ["course", "download"])
    (course / "exercises.py").write_text(OWN, encoding="utf-8")
    assert "quiz.ipynb\nYour version" in assign(course, "zh")
    assert "quiz-en.ipynb" in assign(course, "en")
    files = {"zh": course / "release/quiz/quiz.ipynb", "en": course / "release/quiz-en.ipynb"}
    for language, path in files.items():
        notebook = answered(path, more_sky="answer = 'b'", dice=WRONG_DICE, half="answer = 2.5")
        hand_in(download / f"{language}.ipynb", notebook)
    chapter = nbformat.v4.new_notebook()
    for each, answer in [(ll.exercise("more_sky"), "answer = 'b'"), (DICE, WRONG_DICE)]:
        with in_language("zh"):
            prompt, code = exercise_cells(each)
            chapter.cells.append(nbformat.v4.new_markdown_cell(prompt))
            chapter.cells.append(nbformat.v4.new_code_cell(code.replace(each.stub, answer)))
    hand_in(download / "chapter/01_jaccard.ipynb", chapter)
    (download / "essay.ipynb").write_text("An essay.", encoding="utf-8")
    lessons("grade", course, download)
    return SimpleNamespace(course=course, files=files, rows=read_grades(course, "quiz"))


def test_the_same_work_gets_the_same_points_and_its_mistake_is_counted_once(graded):
    totals = {name: row["total"] for name, row in graded.rows.items()}
    assert totals == {"en": "3", "zh": "3", "chapter": "1", "essay": "0"}
    page = (graded.course / "marks/quiz.html").read_text("utf-8")
    assert "The commonest mistake, by 3 students" in page and "Exercise 1.3" in page
    assert not CHINESE.search(page + str(graded.rows))


def test_feedback_is_in_the_language_of_the_hand_in(graded):
    pages = {
        name: (graded.course / row["feedback"]).read_text("utf-8")
        for name, row in graded.rows.items()
    }
    assert not CHINESE.search(pages["en"]) and 'lang="en-GB"' in pages["en"]
    for name in ["zh", "chapter"]:
        assert all(words in pages[name] for words in ['lang="zh-CN"', "练习 1.3", "可能的原因"])
        assert not re.search("Exercise|Correct|Not yet|points", pages[name])
    assert "不是笔记本" in pages["essay"]


@pytest.mark.parametrize("name", ["more_sky", "half"])
def test_a_check_answers_in_chinese_in_any_folder(graded, tmp_path, name):
    code = "answer = ...\n" + cell_named(nbformat.read(graded.files["zh"], 4), name).source
    code = (
        code.replace("\ncheck_answer", "\nverdict = check_answer")
        + "\nprint(vars().get('verdict'))"
    )
    command = [sys.executable, "-X", "utf8", "-c", code]
    assert "尚未作答" in subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")


def test_an_edit_of_the_source_reaches_the_other_language(graded):
    source = graded.course / "source/quiz/quiz.ipynb"
    notebook = nbformat.read(source, 4)
    cell_named(notebook, "prompt-dice").source += "\n\nSee the blackboard."
    nbformat.write(notebook, source)
    assign(graded.course, "zh")
    english = nbformat.read(graded.files["en"], 4)
    prompt = f"{exercise_cells(DICE)[0]}\n\n*2 points*\n\nSee the blackboard."
    assert cell_named(english, "prompt-dice").source == prompt
    assert not CHINESE.search(str(english.cells))


def test_a_seed_gives_the_same_exam_in_both_languages(tmp_path):
    options = ["--chapters", "1-15", "--exercises", "mean_average_precision,claim_loose_box"]
    for language in ["en", "zh"]:
        lessons("worksheet", tmp_path, *options, "--copies", 2, "--seed", 7, "--lang", language)
    assert len(list(tmp_path.iterdir())) == 6
    for path in tmp_path.glob("*-zh.html"):
        chinese = path.read_text("utf-8")
        english = path.with_name(path.name.replace("-zh", "")).read_text("utf-8")
        cells = [
            re.findall(r"<(?:td|span|span class=.answer.)>([^<a-zA-Z\u4e00-\u9fff]+)<", page)
            for page in (english, chinese)
        ]
        assert cells[0] == cells[1] != [] and 'lang="zh-CN"' in chinese
        with in_language("zh"):
            assert (
                CHINESE.search(claim := _(CLAIMS["claim_loose_box"]["claim"])) and claim in chinese
            )
