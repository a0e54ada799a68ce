"""Every widget is an ipywidget, whose state is a set of traits."""

import json

import ipywidgets
import numpy as np
import pytest
from traitlets import TraitError

import lessons_lib as ll
from lessons_lib.widgets.view import View, Working
from lessons_lib.widgets.widget import Widget
from tests.support.widget_states import NAMES, extremes


@pytest.mark.parametrize("name", NAMES)
def test_each_fits_a_layout_and_takes_what_its_controls_can_give(name):
    widget = getattr(ll.widgets, name)()
    assert ipywidgets.HBox([widget]).children == (widget,)
    first = widget.state
    for key, value in first.items():
        assert getattr(widget, "step_" if key == "step" else key) == value
    states = list(extremes(widget))
    for state in states[:2] + states[-4:-2]:
        widget.state = state
        assert widget.state == state
        assert list(widget.results) == list(widget.view(state).values)
        widget.state = first


def test_observers_see_the_whole_change_and_its_results():
    pair, seen = ll.widgets.two_boxes(), []
    pair.observe(lambda change: seen.append((change.new, pair.b, pair.results["IoU"])), "a")
    pair.state = {"a": np.array([0, 0, 2, 2]), "b": (0, 0, 2, 4)}
    pair.b = [0, 0, 2, 2]
    assert seen == [([0, 0, 2, 2], [0, 0, 2, 4], 0.5)]
    assert pair.results["IoU"] == 1


def test_a_link_to_an_ordinary_slider_works_both_ways():
    widget, slider = ll.widgets.score_slider(), ipywidgets.FloatSlider(max=1)
    ipywidgets.link((widget, "min_score"), (slider, "value"))
    slider.value = 0.1 + 0.2
    assert widget.min_score == 0.3
    widget.min_score = 0.85
    assert (slider.value, widget.results["TP"]) == (0.85, 3)


@pytest.mark.parametrize(
    ("name", "trait", "value", "message"),
    [
        ("score_slider", "min_score", 0.52, "Choose from 0.0, 0.05"),
        ("score_slider", "min_score", "0.5", "cannot be '0.5'"),
        ("score_slider", "state", {"score": 0.5}, "keys from"),
        ("score_slider", "results", {}, "read-only"),
        ("two_boxes", "b", [9, 0, 4, 4], "left < right"),
        ("two_boxes", "b", [0, 0, 4.5, 4], "whole numbers"),
        ("two_boxes", "b", [0, 0, 400, 4], "x runs from 0 to 40"),
        ("two_boxes", "b", None, "It is None"),
        ("f1_point", "point", [0.5, np.nan], r"\[x, y\]"),
        ("rotated_boxes", "a", [0, 0, -1, 2, 0], "sides above 0"),
        ("pixel_sets", "A", [48], "from 0 to 47"),
        ("matching", "step", 3, "step_"),
    ],
)
def test_a_bad_value_is_refused_and_changes_nothing(name, trait, value, message):
    widget = getattr(ll.widgets, name)()
    before = widget.first_view()
    with pytest.raises(TraitError, match=message):
        setattr(widget, trait, value)
    assert widget.first_view() == before


def test_setting_a_control_resets_what_using_it_would():
    explorer = ll.widgets.error_explorer()
    explorer.case = 2
    explorer.detector = explorer.controls[0].values[1]
    assert explorer.case == 1
    with pytest.raises(TraitError, match="case cannot be 0"):
        explorer.case = 0


def test_results_keep_their_keys_and_numbers_whatever_is_shown():
    lines = [Working("recall", "0 / 0", np.nan, label="召回率"), Working("word", "", "undefined")]
    widget = Widget("labels", {}, lambda _: View([], lines))
    assert np.isnan(widget.results["recall"]) and widget.results["word"] == "undefined"
    assert list(widget.at().values) == ["recall", "word"]
    assert json.loads(widget.first_view())["view"]["working"][0][0] == "召回率"
