"""Every exercise says everything in the reader's language, and judges as it does in English."""

import html
import re

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

import lessons_lib as ll
from lessons_lib.exercises.cells import exercise_cells
from lessons_lib.exercises.practising.form import form_html, links_html
from lessons_lib.exercises.questions import Construction, Prediction
from lessons_lib.exercises.values import lay_out
from lessons_lib.exercises.variants import Variant
from lessons_lib.language import COMMENT, WIDE, in_language
from lessons_lib.language import _ as gettext
from tests.support.learners import answer_from, answers_in, verdict_on

ALL = ll.all_exercises()
NOT_PROSE = r"```.*?```|`[^`]*`|\$[^$]+\$|<code>.*?</code>|（[^（）]*）|ll\.\S+"
each_exercise = pytest.mark.parametrize("exercise", ALL, ids=lambda each: each.name)


def assert_chinese(*texts):
    for text in texts:
        prose = re.sub(NOT_PROSE, "·", text, flags=re.DOTALL)
        assert not re.search(r"\b[A-Za-z][a-z]* [a-z]+ [a-z]{2,}|[a-z]{2}[.?]( |$)", prose), text
        assert not re.search(f"{WIDE} {WIDE}|[。，：？、] [^ |]", prose), text


def comments(code):
    return [found[0] for found in COMMENT.finditer(code)]


def words_of(page):
    """The text of some HTML or SVG, a piece for each element that is not within a sentence."""
    labels = re.findall(r'aria-label="([^"]*)"', page)
    pieces = re.split(r"<(?!/?code)[^>]*>", re.sub(r"</?[ab]\b[^>]*>", "", page))
    return [html.unescape(text).strip() for text in [*labels, *pieces]]


def judged_alike(judge):
    """The Chinese verdict, which must be the English one in all but its words."""
    english = judge()
    with in_language("zh"):
        verdict = judge()
        assert (verdict.status, verdict.mistakes) == (english.status, english.mistakes)
        assert_chinese(verdict.summary, verdict.cause, verdict.note, *words_of(verdict.picture))
    return verdict


def assert_texts_are_chinese(question):
    with in_language("zh"):
        hints = [question.hint(number + 1) for number in range(len(question.hints))]
        solution, (prompt, cell) = question.solution(), exercise_cells(question)
        assert_chinese(prompt, *hints, solution, *comments(cell), *comments(solution))
        assert re.search(WIDE, question.title)


def assert_mistakes_are_judged_alike(question):
    for source in [question.code, *(each.applied_to(question.code) for each in question.mistakes)]:
        answer = answer_from(source, question.variable)
        judged_alike(lambda answer=answer: question.check(answer))


@each_exercise
def test_an_exercise_speaks_chinese(exercise):
    assert_texts_are_chinese(exercise)
    assert_mistakes_are_judged_alike(exercise)
    for part in exercise.parts if isinstance(exercise, Construction) else []:
        answer = answer_from(exercise.code, "answer") | {part: None}
        assert not judged_alike(lambda answer=answer: exercise.check(answer)).passed


@pytest.mark.parametrize("exercise", [x for x in ALL if x.generator], ids=lambda each: each.name)
def test_a_variant_speaks_chinese_with_the_same_numbers(exercise):
    variant = exercise.variant("in English")
    with in_language("zh"):
        assert Variant(exercise, "in English").code == variant.code
    assert_texts_are_chinese(variant)
    assert_mistakes_are_judged_alike(variant)


def test_beginners_slips_are_named_in_chinese():
    for heading, source in answers_in("wrong_answers.txt")[::8]:
        name = heading.partition("|")[0].strip()
        judged_alike(lambda name=name, source=source: verdict_on(name, source))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_an_option_can_be_given_by_its_words_in_either_language(language):
    for exercise in (each for each in ALL if isinstance(each, Prediction)):
        with in_language("en"):
            english = list(exercise.options)
        with in_language("zh"):
            chinese = [
                re.sub(f" (?={WIDE})|(?<={WIDE}) |。$", "", text) for text in exercise.options
            ]
        ll.set_language(language)
        for letter, *words in zip("abcdefgh"[: len(english)], english, chinese, strict=True):
            for answer in [*words, f"选项{letter}"]:
                assert exercise.check(answer) == exercise.check(letter), answer


def test_an_instructors_own_words_are_not_translated():
    options = {"precision": None, "recall": "No."}
    own = Prediction(
        name="own", title="recall", difficulty="hard", prompt="score", options=options, code=""
    )
    ll.set_language("zh")
    assert exercise_cells(own)[0].splitlines() == [
        *("### 练习：recall", "", "猜一猜 · 较难", "", "score", ""),
        *("- **a.** precision", "- **b.** recall"),
    ]


def test_practice_and_a_self_test_speak_chinese():
    ll.set_language("zh")
    for sitting in ll.practice("1-15", seed=1), ll.self_test("1-15", seed=1):
        sitting.site = "/"
        for _ in sitting.topics:
            for action in "check", "hint", "solution", "next":
                sitting.step(f'{{"action": "{action}"}}')
                assert_chinese(repr(sitting), *words_of(form_html(sitting)))
    assert sitting.finished


def test_a_self_tests_result_is_read_in_the_language_of_the_day():
    test = ll.self_test("4", seed=1)
    for _ in range(test.length):
        test.check(next(iter(test.question.wrong_answers.values())))
        test.next()
    assert all(verdict.cause for _, verdict in test.to_reread)
    ll.set_language("zh")
    kept = ll.self_test("4", history=test.history)
    assert kept.finished and all(verdict.cause for _, verdict in kept.to_reread)
    assert_chinese(*words_of(form_html(kept)))


def test_a_link_to_a_chinese_heading_names_its_cell(tmp_path, monkeypatch):
    ll.set_language("zh")
    heading = gettext("Two questions")
    cells = [new_markdown_cell(f"## {heading}{more}", id=f"n{len(more)}") for more in ("之前", "")]
    nbformat.write(new_notebook(cells=cells), tmp_path / "04_precision_recall.ipynb")
    monkeypatch.chdir(tmp_path)
    link = f'<a href="04_precision_recall.ipynb#cell-id=n0">第 4 章“{heading}”</a>'
    assert link in links_html(ll.self_test("4"))


def test_the_rows_of_a_table_line_up_under_a_chinese_label():
    assert lay_out({"结果": [[1], [2]]}).splitlines() == ["结果 = [[1],", "        [2]]"]


def test_a_question_with_boxes_to_fill_in_names_no_keys():
    ll.set_language("zh")
    variant = ll.exercise("rates_by_hand").variant(1)
    assert "`precision`" in variant.prompt and "precision" not in variant.prompt_html()
