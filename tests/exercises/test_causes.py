"""A cause is named when it explains every case, and only then, in the time that learners get."""

import math

import pytest

import lessons_lib as ll
from lessons_lib.exercises.guard import guarded_call
from lessons_lib.exercises.repairs import find_repair
from lessons_lib.exercises.typed import advice_on
from tests.support.learners import answer_from, answers_in, verdict_on

WRONG = answers_in("wrong_answers.txt")  # Each heading has the cause's first words, if it has one.
EARLY_RETURN = """
    def envelope(precision):
        out = []
        for i in range(len(precision)):
            out.append(max(precision[i:]))
            {}
            return out
"""


@pytest.mark.parametrize(("heading", "source"), WRONG, ids=[heading for heading, _ in WRONG])
def test_a_beginners_answer_gets_its_cause_or_none(heading, source):
    name, words = (part.strip() for part in heading.split("|", 1))
    verdict = verdict_on(name, source)
    assert verdict.status == "failed"
    assert verdict.cause.startswith(words) and bool(verdict.cause) == bool(words), verdict.message


def test_a_known_mistake_is_not_named_if_one_case_speaks_against_it():
    exercise = ll.exercise("envelope")
    known = answer_from(exercise.mistakes[0].applied_to(exercise.code), "envelope")
    odd = list(exercise.all_cases()[-1][0])
    assert exercise.check(lambda p: known(p)).cause == exercise.mistakes[0].cause
    assert exercise.check(lambda p: known(p) + (list(p) == odd)).cause == ""


@pytest.mark.parametrize(
    ("name", "numbers", "words"),
    [
        ("iou_by_hand", (12, 60, 12 / 72), "not by the union that you found"),
        ("iou_by_hand", (12, 72, 12 / 72), "Your union is the sum"),
        ("iou_by_hand", (12, 60, 12 / 84), ""),
        ("read_the_matrix", (17, 4, 13), "Your FP is only the background"),
        ("read_the_matrix", (17, 8, 17 + 13), ""),
    ],
)
def test_a_cause_never_blames_a_number_that_is_right(name, numbers, words):
    cause = ll.exercise(name).check(numbers).cause
    assert words in cause and bool(cause) == bool(words)


def test_a_repair_shows_the_line():
    verdict = verdict_on("envelope", EARLY_RETURN.format("pass"))
    assert "Look at line 6, in `envelope`: `return out`" in verdict.message


def test_a_line_that_should_go_is_not_said_to_be_wrongly_indented():
    source = """
        def envelope(precision):
            out, best = [], 0
            for p in precision[::-1]:
                best = max(best, p)
                out.append(best)
                best = best / 2
            return out[::-1]
    """
    assert verdict_on("envelope", source).cause == ""


def test_a_mistake_has_one_id_whatever_the_learner_calls_things():
    source = "def envelope(precision): return [{0}(precision)]"
    one, other = (verdict_on("envelope", source.format(name)) for name in ("best", "top"))
    assert one.cause != other.cause and one.mistakes == other.mistakes
    assert one.error == "NameError"
    assert one.mistakes[0].format(name="best") == one.cause

    repaired = verdict_on("envelope", EARLY_RETURN.format("pass"))
    assert repaired.mistakes == (repaired.cause,) and repaired.error == ""
    iou = ll.exercise("iou")
    known = verdict_on("iou", iou.mistakes[0].applied_to(iou.code))
    assert known.mistakes == (iou.mistakes[0].cause,)


def test_a_wrong_helper_is_named():
    capstone = ll.exercise("mean_average_precision")
    source = capstone.code + "\ndef iou(a, b): return float(list(a) == list(b))"
    assert "The mistake is in your `iou`" in verdict_on(capstone.name, source).cause


def test_code_that_uses_files_is_not_run_with_edits(tmp_path):
    line = f"open({str(tmp_path / 'log')!r}, 'w').close()"
    assert verdict_on("envelope", EARLY_RETURN.format(line)).cause == ""


def test_repairs_leave_the_learners_variables_alone():
    source = "seen = []\ndef envelope(precision):\n    seen.append(1)\n    return [0.123]"
    answer = answer_from(source, "envelope")
    find_repair(answer, lambda copy: guarded_call(copy, [[1]]).value == "never", {}, math.inf)
    assert answer.__globals__["seen"] == [] and answer.__globals__["envelope"] is answer


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_every_repair_can_be_tried_on_code_in_any_style():
    for name, source in answers_in("right_answers.txt"):
        answer = answer_from(source, ll.exercise(name).variable)
        assert find_repair(answer, lambda copy: False, {}, math.inf) == ([], "")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ('answer = c  # a letter in quotes, such as "a"', 'answer = "c"'),
        ("answer = ｃ", 'answer = "c"'),
        ("answer = (C)", 'answer = "C"'),
        ("answer = c.", 'answer = "c"'),
        ("answer = “c”", 'type `"`'),
        ('answer = {\n    "iou": 20%,\n}', "no percentages"),
        ("answer = count", "Run the cell above that sets"),
        ("answer = area([0, 0, 1, 1])", "holds `def area`"),
        ("x = (1，2)", "type `,`"),
        ("x = 1\u200b", "invisible space (U+200B)"),
        ("x = 1 ≥ 0", "cannot read `≥`"),
        ("x = c", ""),
        ("answer = 1 / 0", ""),
    ],
)
def test_a_cell_that_stops_before_its_check_gets_advice(source, words):
    with pytest.raises((NameError, SyntaxError, ZeroDivisionError)) as raised:
        exec(source, {})
    advice = advice_on(source, raised.value)
    assert words in advice and bool(advice) == bool(words)


def test_a_wide_comma_gets_advice_where_python_blames_the_number_before_it():
    error = SyntaxError("invalid decimal literal", ("", 1, 11, '    "tp": 240，'))
    assert "type `,`" in advice_on(error.text, error)


def test_a_letter_that_is_a_variable_of_the_chapter_gets_advice():
    assert "in quotes" in ll.exercise("small_box_shift").check([2, 1, 5, 7]).message
