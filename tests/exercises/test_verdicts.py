"""What a verdict on a function shows is true, and can be printed anywhere."""

import io
from contextlib import redirect_stdout
from dataclasses import replace

import numpy as np
import pytest

import lessons_lib as ll
from lessons_lib.exercises.functions import Function
from lessons_lib.exercises.guard import guarded_call
from lessons_lib.exercises.values import show
from tests.support.learners import answer_from, answers_in, verdict_on


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("result = []\n    d = scores.index(max(scores))\n    result[d] = True", "["),
        ("order = (-scores).argsort()\n    return order[99]", "np.array("),
    ],
)
def test_if_both_forms_raise_the_one_that_got_further_is_shown(body, shown):
    verdict = verdict_on("match", f"def match(ious, scores, threshold):\n    {body}")
    assert verdict.error == "IndexError" and f"scores = {shown}" in verdict.evidence


def test_what_a_verdict_shows_happens_when_it_is_pasted():
    for heading, source in answers_in("wrong_answers.txt"):
        exercise = ll.exercise(heading.split()[0])
        if not isinstance(exercise, Function) or "is made outside" in heading:
            continue
        answer, names = answer_from(source, exercise.variable), {"np": np}
        verdict = exercise.check(answer)
        arguments, results = verdict.evidence.split("expected = ")
        exec(arguments, names)
        outcome = guarded_call(answer, [names[name] for name in exercise.parameters])
        if outcome.error:
            assert verdict.error == type(outcome.error).__name__, heading
        else:
            got = " ".join(results.split("got      = ")[1].split())
            assert got.startswith(show(outcome.value)), heading


def test_a_changed_argument_gets_a_note_unless_the_prompt_forbids_it():
    capstone = ll.exercise("mean_average_precision")
    source = capstone.code.replace("    aps = []", "    detections.sort()\n    aps = []")
    verdict = verdict_on(capstone.name, source)
    assert verdict.passed and "changes its argument `detections`" in verdict.summary
    strict = replace(capstone, may_change_arguments=False)
    assert "Do not change the arguments." in strict.prompt
    assert not strict.check(answer_from(source, capstone.variable)).passed


@pytest.mark.parametrize("first_line", ["a, b = a + 0, b + 0", "a, b = (a + b)[:4], (a + b)[4:]"])
def test_an_answer_that_passed_can_be_called_whichever_form_it_needs(first_line):
    exercise = ll.exercise("iou")
    answer = answer_from(exercise.code.replace("\n", f"\n    {first_line}\n", 1), "iou")
    assert exercise.check(answer).passed
    assert exercise.call(answer, [0, 0, 4, 4], [2, 2, 6, 6]) == pytest.approx(1 / 7)


@pytest.mark.parametrize(("encoding", "marks"), [("cp1252", "- - -"), ("cp936", "○ ○ ○")])
def test_progress_and_verdicts_print_on_a_redirected_windows_stream(encoding, marks):
    verdict = verdict_on("iou", "def iou(a, b): print('交并比 ✓ ß')")
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)) as stream:
        print(ll.progress(), verdict)
    printed = stream.buffer.getvalue().decode(encoding)
    assert "returned None" in printed and marks in printed


def test_chinese_prints_on_a_stream_that_lacks_its_characters():
    ll.set_language("zh")
    iou, table = ll.exercise("iou"), ll.Table("AP", ["class"], [["行人"], ["汽车"]])
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)) as stream:
        print(ll.progress(), iou.check(...), table, repr(iou.hint(1)))
    printed = stream.buffer.getvalue().decode("unicode-escape")
    assert all(words in printed for words in ["下一题", "尚未作答", "行人\n汽车", "提示"])
