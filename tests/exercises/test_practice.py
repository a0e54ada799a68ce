import json
import subprocess
import sys
from collections import Counter
from html import escape

import pytest

import lessons_lib as ll
from lessons_lib.exercises import record
from lessons_lib.exercises.catalogue import read_chapters
from lessons_lib.exercises.practising import history


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setattr(history, "progress_file", lambda: tmp_path / record.FILE)
    return tmp_path / history.FILE


def answer(sitting, right):
    question = sitting.question
    sitting.check(question.answers if right else [-7] * len(question.by_part))
    sitting.next()
    return question


def press(sitting, action, **typed):
    return json.loads(sitting.step(json.dumps({"action": action, "typed": typed})))["html"]


def test_right_answers_visit_every_topic_before_any_returns():
    sitting = ll.practice(seed=1)
    asked = [answer(sitting, True) for _ in sitting.topics]
    assert sorted(question.name for question in asked) == sorted(sitting.topics)
    assert {question.chapter for question in asked[:6]} == {1, 2, 3, 4, 5, 6}


def test_a_wrong_topic_returns_after_two_others_with_new_numbers():
    sitting = ll.practice(seed=2)
    asked = [answer(sitting, right) for right in [False] + [True] * 12]
    assert [i for i, question in enumerate(asked) if question.name == asked[0].name] == [0, 3]
    assert asked[0].prompt != asked[3].prompt


def test_a_learner_who_gets_everything_wrong_still_meets_every_topic():
    sitting = ll.practice(seed=3)
    asked = [answer(sitting, False).name for _ in range(2 * len(sitting.topics))]
    assert set(asked) == set(sitting.topics)


@pytest.mark.parametrize("chapters", ["1-6", "9", "13"])
def test_skipping_moves_on_and_records_nothing(chapters):
    sitting = ll.practice(chapters, seed=4)
    for _ in range(3):
        answer(sitting, False)
    for _ in sitting.topics * 2:
        answer(sitting, True)
    before = sitting.history
    skipped = {sitting.next().name for _ in sitting.topics}
    assert skipped == set(sitting.topics) and sitting.history == before


def test_the_workbook_remembers_in_a_file_of_its_own(file):
    one, other = ll.practice(seed=5), ll.practice("13")
    wrong = [answer(one, right) for right in (True, False, True)][1]
    answer(other, True)
    assert len(history.read(file)["answers"]) == 4 and list(file.parent.iterdir()) == [file]
    assert ll.practice().question.name == wrong.name


def test_a_history_can_be_passed_in_and_out_instead(file):
    sitting = ll.self_test(history={"version": 1, "answers": []})
    wrong = answer(sitting, False)
    saved = json.loads(sitting.step("{}"))["history"]
    assert ll.practice(history=saved).question.name == wrong.name and not file.exists()
    with pytest.raises(ll.InputError, match="version 1"):
        ll.practice(history={"version": 2, "answers": []})


@pytest.mark.parametrize("content", ["{", '{"version": 2}', '{"version": 1, "answers": [1]}'])
def test_an_unreadable_file_is_left_alone(file, content):
    file.write_text(content, encoding="utf-8")
    sitting = ll.practice()
    answer(sitting, True)
    assert "not being saved" in press(sitting, "") and file.read_text(encoding="utf-8") == content


def test_only_the_first_readable_try_counts():
    sitting = ll.practice("13", seed=1)
    html = press(sitting, "check", first="<b>", second="1", third="")
    assert "Type one number or a sum for first and third" in html and 'value="&lt;b&gt;"' in html
    assert "Not yet" in press(sitting, "check", first="0", second="0", third="0")
    typed = {part: str(value) for part, value in sitting.question.by_part.items()}
    assert "Correct" in press(sitting, "check", **typed)
    assert sitting.history["answers"] == [["bits_by_hand", False]]


def test_the_self_test_names_the_sections_that_went_wrong():
    test = ll.self_test(seed=1)
    asked = [answer(test, test.question.chapter != 3) for _ in range(test.length)]
    assert test.finished and set(Counter(each.chapter for each in asked).values()) == {2}
    html = press(test, "")
    assert "10 of 12 right" in html and 'll.practice("3")' in html
    assert all((each.generator.section in html) == (each.chapter == 3) for each in asked)


def test_a_self_test_goes_on_where_it_was_left_and_its_result_is_kept(file):
    file.write_text('{"version": 1, "answers": [["dice", false]]}', encoding="utf-8")
    test = ll.self_test("4-5")
    cause, wrong = next(iter(test.question.wrong_answers.items()))
    test.check(list(wrong.values()))
    answer(ll.practice(), True), answer(ll.self_test("1"), True)  # These leave it alone.
    later = ll.self_test([5, 4])
    assert (later.number, later.question.prompt) == (2, test.next().prompt)
    for _ in range(3):
        answer(later, True)
    result = press(ll.self_test("4-5"), "")
    assert result == press(later, "") and "3 of 4 right" in result and escape(cause) in result
    assert len(history.read(file)["answers"]) == 7 and ll.self_test("4-5", seed=1).number == 1

    assert "question 1 of 4" in press(later, "again")
    assert ll.self_test("4-5").finished  # until the new test has an answer
    answer(later, True)
    assert ll.self_test("4-5").question.prompt == later.question.prompt != test.question.prompt


@pytest.mark.parametrize("results", [None, [1], [["no_such_topic", True, ""]]])
def test_a_kept_test_that_makes_no_sense_gives_way_to_a_new_one(results):
    kept = {"version": 1, "answers": [], "tests": {"4": {"seed": "1", "results": results}}}
    assert ll.self_test(4, history=kept).number == 1


def test_it_needs_only_numpy_and_shows_the_same_text_on_every_run():
    program = """
import sys
for name in "anywidget ipywidgets traitlets jinja2 matplotlib shapely PIL".split():
    sys.modules[name] = None
import lessons_lib as ll
one, other = ll.practice("1-13"), ll.practice("1-13")
assert one._repr_mimebundle_() == other._repr_mimebundle_() and one._seed != other._seed
for _ in one.topics:
    one.step('{"action": "solution"}'), one.step('{"action": "next"}')
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_chapters_as_people_type_them():
    for typed in "1-3", "1 – 3", "3, 1,2", "1 2 3", "１－３", [1, 2, 3]:
        assert read_chapters(typed) == [1, 2, 3]
    for typed in "", "3-1", "one", "1-", 2.5, None, "1-9999999999":
        with pytest.raises(ll.InputError, match="Name the chapters"):
            read_chapters(typed)
