"""What the pages ask of Python, tried without a browser."""

import json

import numpy as np
import pytest

import lessons_lib as ll
from docs.site import bridge
from docs.site.bridge.fields import fields_of, read
from docs.site.builder.glossary import section_of
from lessons_lib.exercises.functions import Function
from lessons_lib.exercises.values import plain

BY_HAND = [each.name for each in ll.all_exercises() if not isinstance(each, Function)]


def as_typed(value, kind):
    if isinstance(kind, dict):
        return {name: as_typed(value[name], kind[name]) for name in kind}
    if isinstance(kind, list):
        return list(map(as_typed, value, kind))
    return ", ".join(map(str, value)) if kind in ("list", "hits") else str(value)


@pytest.mark.parametrize("name", BY_HAND)
def test_each_solution_passes_when_typed_into_its_fields(name):
    each = ll.exercise(name)
    typed = as_typed(plain(each._run(each.code)), fields_of(each))
    verdict = json.loads(bridge.check(name, f"answer = {json.dumps(typed)}", "[]", "{}"))
    assert verdict["status"] == "passed", verdict


@pytest.mark.parametrize(
    "text", ["1, 0.25, 3", "1 1/4 3", "(1, 25 %, 3)", "[1, 3 / (8 + 4), 1 + 2]", "｛１，1/4、３｝"]
)
def test_a_list_is_read_as_people_type_it(text):
    assert read(text, "list") == [1, 0.25, 3]


def run(source, *above, live=True):
    cells = [[each, each if live else None] for each in above]
    reply = json.loads(bridge.run_cell(source, json.dumps(cells)))
    return reply.get("error") or reply.get("text")


@pytest.mark.parametrize(
    "above, source, shown",
    [
        (["x = [1]", "y = x", "x.append(2)"], "x.append(3)\ny", "[1, 2, 3]"),
        (["def f():\n    return k", "k = 1"], "k += 1\nf()", "2"),
        (["np.set_printoptions(precision=2)"], "np.array([1 / 3])", "array([0.33])"),
        (["x = 1"], "np.array([1 / 3])", "array([0.33333333])"),
        (
            ["dice = np.random.default_rng(0)", "first = dice.random()"],
            "dice.random()",
            repr(float(np.random.default_rng(0).random(2)[1])),
        ),
    ],
)
def test_a_cell_shows_what_it_would_after_those_above_however_often_it_runs(above, source, shown):
    assert [run(source, *above) for _ in range(3)] == [shown] * 3


def test_the_cells_above_run_again_only_when_one_is_edited():
    clock = "import time\nstarted = time.perf_counter_ns()"
    first = run("started", clock)
    assert run("started", clock) == run("started", clock, "x = 1") == first
    assert run("started", clock, "x = 2") != first


def test_an_error_above_is_reported_but_a_plot_is_passed_over():
    above = "import no_such_plots\nx = 1"
    assert run("x", above, live=False) == "1"
    assert 'begins "import no_such_plots"' in run("x", above)


def test_a_term_belongs_to_the_section_that_has_it_in_bold():
    sections = {"a": "## One\nAP comes later.", "b": "## Two\nThat is **AP**.", "c": "", "d": ""}
    assert section_of("average precision (AP)", sections) == "b"
    assert section_of("AP curve", sections) == "b"
    assert section_of("envelope", sections) == "c"
