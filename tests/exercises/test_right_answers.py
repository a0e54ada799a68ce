"""No right answer fails, however it is written or typed."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import lessons_lib as ll
from lessons_lib.exercises.functions import Function
from lessons_lib.exercises.questions import Calculation, Construction, Prediction
from lessons_lib.exercises.values import plain
from tests.support.learners import answer_from, answers_in, verdict_on

RIGHT = answers_in("right_answers.txt")
CAPSTONE = ll.exercise("mean_average_precision")
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


def each(kind):
    chosen = [exercise for exercise in ll.all_exercises() if isinstance(exercise, kind)]
    return pytest.mark.parametrize("exercise", chosen, ids=[each.name for each in chosen])


@each(Function)
def test_a_function_passes_in_other_styles(exercise):
    sources = [source for name, source in RIGHT if name == exercise.name]
    assert sources or exercise is CAPSTONE
    for source, seed in product(sources, range(3)):
        verdict = verdict_on(exercise.name, source, seed=seed)
        assert verdict.passed, source + verdict.message


@pytest.mark.parametrize("helper", ["iou", "match", "average_precision"])
def test_the_capstone_accepts_what_earlier_exercises_accepted(helper):
    with_lists = CAPSTONE.code.replace(
        "match(ious, scores, 0.5)", "match(ious.tolist(), scores, 0.5)"
    )
    for source in (source for name, source in RIGHT if name == helper):
        verdict = verdict_on(CAPSTONE.name, f"{with_lists}\n{source}")
        assert verdict.passed, source + verdict.message


@each(Function)
def test_no_exercise_allows_the_librarys_version_of_its_answer(exercise):
    assert exercise.variable not in exercise.allowed


def test_a_slice_that_is_a_view_is_explained_when_lists_do_not_work():
    source = "def envelope(precision):\n    out = precision[::-1]\n"
    source += "    out[:] = np.maximum.accumulate(out + 0)\n    return out[::-1]"
    assert "A slice of an array is not one" in verdict_on("envelope", source).message


def as_fraction(value):
    return Fraction(value).limit_denominator(100_000)


SPELLINGS = [
    float,
    np.float32,
    as_fraction,
    lambda x: np.array([[x]]),
    lambda x: f" {x:.5f} ",
    lambda x: f"{x:.5f}".replace(".", ",").replace("-", "−"),
    lambda x: f"{100 * x:.3f} %",
    lambda x: f"{100 * x:.3f}%".translate(FULL_WIDTH),
    lambda x: str(as_fraction(x)).translate(FULL_WIDTH),
    lambda x: str(as_fraction(x)).replace("/", " ÷ "),
]


@each(Calculation)
def test_a_number_passes_however_it_is_typed(exercise):
    right = answer_from(exercise.code, "answer")
    for spell in SPELLINGS:
        if exercise.parts:
            values = tuple(spell(right[name]) for name in exercise.parts)
            keys = [f" {name.upper().replace('_', ' ')}" for name in exercise.parts]
            answers = [values, dict(zip(keys, values))]
        else:
            answers = [spell(right)]
        for answer in answers:
            assert exercise.check(answer).passed, answer


@each(Prediction)
def test_a_letter_passes_however_it_is_typed(exercise):
    letter = answer_from(exercise.code, "answer")
    [text] = [text for text, cause in exercise.options.items() if cause is None]
    typed = [letter, f"({letter})", f"{letter.upper()}.", f"Option {letter}", f"{letter}. {text}"]
    typed += [each.translate(FULL_WIDTH) for each in typed] + [f"{letter}。", [letter], text]
    assert [answer for answer in typed if not exercise.check(answer).passed] == []


def with_leaves(value, spell, container):
    if isinstance(value, list | set):
        return container([with_leaves(item, spell, container) for item in value])
    return value.lower().translate(FULL_WIDTH) if isinstance(value, str) else spell(value)


@each(Construction)
def test_a_construction_passes_in_any_container(exercise):
    right = plain(answer_from(exercise.code, "answer"))
    styles = [(Fraction, tuple), (float, np.array), (lambda x: str(x + 0), list)]
    for spell, container in styles:
        parts = {name: with_leaves(right[name], spell, container) for name in exercise.parts}
        values = list(parts.values())
        assert exercise.check(parts).passed, parts
        assert exercise.check(values if len(values) > 1 else values[0]).passed
