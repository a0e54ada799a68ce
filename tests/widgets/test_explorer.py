import json
from functools import cache
from pathlib import Path

import pytest

import lessons_lib as ll
from lessons_lib.tables import number

PHOTOS = Path(__file__).parents[2] / "chapters" / "data" / "photos"

explorer = cache(ll.widgets.error_explorer)


def tags(view):
    return [shape.text for shape in view.panels[2].shapes if shape.text]


@pytest.mark.parametrize("name", ["Ash", "Birch", "Cedar"])
def test_every_button_opens_the_librarys_cases(name):
    truth, suspects = ll.scenes.three_suspects()
    counts = ll.diagnose(truth, suspects[name]).counts
    cells = ll.confusion_matrix(truth, suspects[name], 0.5).counts.ravel()[:-1]
    clicks = [click for panel in explorer().at(detector=name).panels for click in panel.handles]
    shown = [explorer().at(detector=name, **click.sets).values["cases"] for click in clicks]
    assert shown == [f"{n:,}" for n in [*counts.values(), *cells]]


def test_a_case_is_drawn_with_its_numbers():
    view = ll.widgets.error_explorer(*ll.scenes.six_errors()).at(pile="localisation")
    assert tags(view) == ["FN car", "FP car 0.65"]
    assert view.values["IoU"] == number(78 * 38 / (110 * 46 + 110 * 56 - 78 * 38))
    assert view.values["object"] == "110 wide, 46 tall"


def test_an_fn_in_the_matrix_says_whether_a_box_came_near():
    widget = ll.widgets.error_explorer(*ll.scenes.six_errors())
    car, pedestrian = (widget.at(pile=[row, 3]).values["best box"] for row in (0, 2))
    assert car == f"IoU {widget.at(pile='localisation').values['IoU']}, score 0.65"
    assert pedestrian == "none touches it"


def test_cases_come_by_falling_score_and_say_when_it_is_night():
    views = [explorer().at(detector="Cedar", pile=[3, 2], case=case) for case in (1, 20, 245)]
    scores = [float(view.values["score"]) for view in views]
    assert scores[0] > scores[1] > scores[2] >= 0.5
    assert views[0].sentence.endswith("at night.")


def test_a_case_beyond_the_pile_shows_the_first_as_the_buttons_do():
    assert explorer().at(pile="both", case=400) == explorer().at(pile="both", case=1)


def test_two_lists_reach_every_cell_of_a_large_matrix():
    paths = PHOTOS / "truth.json", PHOTOS / "detections.json"
    widget, matrix = ll.widgets.error_explorer(*paths), ll.confusion_matrix(*ll.load(*paths), 0.5)
    view, reached = widget.at(), {}
    assert view.panels[2].image.startswith("data:image/jpeg")
    for row in view.controls[0].values[1:]:
        for cell in widget.at(pile=row).controls[1].values:
            shown = widget.at(pile=cell)
            reached[shown.sentence.split(".")[0]] = cases = int(shown.values["cases"])
            assert not cases or cell in [click.sets["pile"] for click in shown.panels[1].handles]
    assert {name: n for name, n in reached.items() if n} == {
        f"Truth {matrix.labels[i]}, predicted {matrix.labels[j]}": n for i, j, n in matrix.cells
    }


def test_the_map_says_how_it_was_measured():
    widget = ll.widgets.error_explorer(*ll.pedestrian_scene(), protocol="voc07", iou_threshold=0.7)
    assert "IoU 0.7, protocol voc07" in str(widget.at().working[0])


def test_detectors_with_different_classes_or_no_boxes():
    truth, detections = ll.scenes.six_errors()
    carrots = detections.replace(labels=["carrot", *detections.labels[1:]])
    named = {"carrots": carrots, "silent": detections.select(min_score=2)}
    widget = ll.widgets.error_explorer(truth, named)
    assert widget.at(detector="silent").panels[2].description == "No cases"
    assert widget.at(detector="silent", pile="missed").values["cases"] == "6"
    state = {"detector": "silent", "pile": [4, 0], "case": 1}  # a row that only "carrots" has
    assert "view" in json.loads(widget.step(json.dumps({"state": state})))


@pytest.mark.parametrize("second", [None, {}, [1, 2]])
def test_truth_without_detections_is_refused(second):
    with pytest.raises(ll.InputError, match="[Dd]etections"):
        ll.widgets.error_explorer(ll.pedestrian_scene()[0], second)
