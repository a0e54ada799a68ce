"""What must hold of every exercise, in whichever chapter."""

import subprocess
import sys
from collections import Counter
from copy import deepcopy
from xml.etree import ElementTree

import nbformat
import numpy as np
import pytest

import lessons_lib as ll
from lessons_lib.exercises.cells import exercise_cells
from lessons_lib.exercises.functions import Function
from lessons_lib.exercises.questions import Calculation, Construction, Prediction
from tests.support.learners import answer_from, verdict_on

ALL = ll.all_exercises()


def each(kind=object):
    chosen = [exercise for exercise in ALL if isinstance(exercise, kind)]
    return pytest.mark.parametrize("exercise", chosen, ids=[each.name for each in chosen])


def always(value):
    return lambda *arguments: value


def seeds(exercise, count):
    return [None, *range(1, count)] if isinstance(exercise, Function) else [None]


@each()
def test_the_solution_passes_on_every_seed(exercise):
    for seed in seeds(exercise, 8):
        verdict = verdict_on(exercise.name, exercise.code, seed=seed)
        assert verdict.passed, verdict.message


@each()
def test_the_stub_is_not_attempted(exercise):
    for start in ("", "import numpy as np\n# A comment changes nothing.\n"):
        verdict = verdict_on(exercise.name, start + exercise.stub)
        assert (repr(verdict), verdict.passed) == ("Not attempted.", False)


@each()
def test_each_known_mistake_fails_with_its_own_diagnosis(exercise):
    causes = [mistake.cause for mistake in exercise.mistakes]
    assert len(set(causes)) == len(causes) >= 2
    for mistake in exercise.mistakes:
        if isinstance(mistake.change, dict):
            assert [old for old in mistake.change if old not in exercise.code] == []
        wrong = answer_from(mistake.applied_to(exercise.code), exercise.variable)
        if callable(wrong):  # so that the untouched stub of a "find the bug" is judged too
            wrong = (lambda inner: lambda *arguments: inner(*arguments))(wrong)
        for seed in seeds(exercise, 2):
            verdict = exercise.check(wrong, seed=seed)
            assert (verdict.status, verdict.cause) == ("failed", mistake.cause), verdict.message
            assert mistake.cause in verdict.message
            assert bool(verdict.picture) <= bool(exercise.picture)
            ElementTree.fromstring(verdict._repr_html_())


@each()
def test_nonsense_fails_with_a_message(exercise):
    nonsense = [None, float("nan"), "$<b>", [], {}, {1: 2}, np.ones((2, 3)), object(), 10**400, 1j]
    if isinstance(exercise, Function):
        nonsense += [always(value) for value in nonsense[:7]]
    elif names := getattr(exercise, "parts", None):
        nonsense += [dict.fromkeys(names, value) for value in [*nonsense, [[1], [1, 2]], -7]]
    for answer in nonsense:
        verdict = exercise.check(answer)
        assert verdict.status == "failed", answer
        assert "<b>$" not in verdict._repr_html_() and "$<b>" not in verdict._repr_html_()


@each(Function)
def test_remembering_the_cases_does_not_pass_marking(exercise):
    solution = answer_from(exercise.code, exercise.variable)
    # The checker hands over a copy, and a copied set may print in another order.
    seen = {str(deepcopy(case)): solution(*case) for case in exercise.all_cases()}

    def by_heart(*case):
        return seen[str(case)]

    assert exercise.check(by_heart).passed
    assert not exercise.check(by_heart, seed=1).passed


@each(Function)
def test_calling_the_solution_does_not_pass(exercise):
    solution = exercise._run(exercise.code)
    assert "library's own" in exercise.check(lambda *case: solution(*case)).message


@each(Function)
def test_results_may_be_float32(exercise):
    solution = answer_from(exercise.code, exercise.variable)

    def rounded(*case):
        result = solution(*case)
        return np.float32(result) if isinstance(result, float) else result

    assert exercise.check(rounded).passed


@each(Calculation)
def test_numbers_may_be_rounded_as_the_prompt_says(exercise):
    right = answer_from(exercise.code, "answer")
    places = exercise.places or 0
    if exercise.parts:
        assert exercise.check({k: round(v, places) for k, v in right.items()}).passed
        for name in exercise.parts:
            assert not exercise.check(right | {name: right[name] + 2 * 10**-places}).passed
    else:
        assert exercise.check(round(right, places)).passed
        assert not exercise.check(right + 2 * 10**-places).passed


@each(Prediction)
def test_one_option_is_right_in_either_case(exercise):
    assert list(exercise.options.values()).count(None) == 1
    assert exercise.check(answer_from(exercise.code, "answer").upper()).passed


@each(Construction)
def test_every_mistake_of_a_construction_can_be_recognised(exercise):
    assert all(mistake.when for mistake in exercise.mistakes)


@each()
def test_hints_and_solution_are_complete(exercise):
    assert len(exercise.hints) >= 2
    assert f"```python\n{exercise.code}\n```" in exercise.solution()._repr_markdown_()
    for text in [exercise.prompt, exercise.explanation, *exercise.hints]:
        assert text.count("$") % 2 == text.count("`") % 2 == 0
        assert not set(text) & set("\a\b\f\r\t\v"), "LaTeX needs a raw string"
    assert not any("$" in mistake.cause for mistake in exercise.mistakes), "causes are plain text"


def test_the_cells_are_as_ruff_would_have_them(tmp_path):
    for exercise in ALL:
        start = nbformat.v4.new_code_cell(
            "import numpy as np\n\nimport lessons_lib as ll\n\nnp, ll"
        )
        for name, source in ("stub", exercise_cells(exercise)[1]), ("solution", exercise.code):
            notebook = nbformat.v4.new_notebook(cells=[start, nbformat.v4.new_code_cell(source)])
            nbformat.write(notebook, tmp_path / f"{exercise.name}_{name}.ipynb")
    for command in ["format", "--diff"], ["check", "--select", "E,F,B", "--ignore", "B018,B905"]:
        options = ["--isolated", "--no-cache", "--line-length", "100", tmp_path]
        ran = subprocess.run(
            [sys.executable, "-m", "ruff", *command, *options],
            capture_output=True,
            encoding="utf-8",
        )
        assert ran.returncode == 0, ran.stdout + ran.stderr


def test_every_chapter_has_its_share():
    counts = Counter(exercise.chapter for exercise in ALL)
    assert all(counts[chapter] >= 6 for chapter in range(1, 7))
    assert min(counts.values()) >= 4
    assert len({exercise.kind for exercise in ALL if exercise.chapter <= 6}) == 5


@each()
def test_the_code_offered_for_a_hint_runs(exercise):
    note = exercise.check("?").note
    assert eval(note.split("`")[1], {"ll": ll}).startswith("**Hint ")
    still_stuck = exercise.hint(1).split("`")[-2]
    assert eval(still_stuck, {"ll": ll}) == exercise.hint(2)


@pytest.mark.parametrize(
    ("name", "chooser", "source"),
    [
        (
            "recall_at_precision",
            "threshold_for_precision",
            "lambda hits, n_truth, floor: ll.threshold_for_precision(CURVE, 0.5).recall",
        ),
        (
            "passing_thresholds",
            "threshold_for_false_alarms",
            "lambda *case: [ll.threshold_for_false_alarms(CURVE, 1, 1).min_score]",
        ),
    ],
)
def test_the_library_may_not_choose_the_threshold(name, chooser, source):
    curve = ll.pr_curve([True, False], 2, scores=[0.9, 0.5])
    verdict = ll.exercise(name).check(eval(source, {"ll": ll, "CURVE": curve}))
    assert not verdict.passed and chooser in verdict.message
