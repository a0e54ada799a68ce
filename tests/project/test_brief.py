"""The brief is judged part by part, and the check is fresh but can be repeated."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import lessons_lib as ll
from lessons_lib import project
from lessons_lib.language import in_language
from lessons_lib.project import camera
from tests.support.customers import CURES, Student

SEEN = project.streets("validation", n_images=30)
TRUTH = SEEN.truth
BY_DAY = ~np.isin(TRUTH.image_ids, SEEN.night)
EVERYONE = np.ones(len(TRUTH), bool)
EVERY_THIRD = np.arange(len(TRUTH)) % 3 == 0
GUIDE = (Path(__file__).parents[2] / "docs/project.md").read_text(encoding="utf-8")


def boxes(found=EVERYONE, alarms=0, alarm_score=0.3):
    """Perfect boxes that score 0.6, and false alarms in the sky."""
    return ll.Detections(
        [*TRUTH.boxes[found], *[[0, 0, 8, 20]] * alarms],
        [0.6] * found.sum() + [alarm_score] * alarms,
        "pedestrian",
        [*TRUTH.image_ids[found], *[0] * alarms],
    )


@pytest.mark.parametrize(
    ("detections", "min_score", "unmet", "advice"),
    [
        (boxes(alarms=15), None, [], "is met"),
        (boxes(alarms=16), None, ["false alarms a street"], "A higher min_score"),
        (boxes(), 0.7, ["recall", "recall at night"], "A lower min_score"),
        (boxes(alarms=16, alarm_score=0.6), None, ["false alarms a street"], "No min_score"),
        (boxes(alarms=16, alarm_score=0.9), None, ["false alarms a street"], "boxes on nothing"),
        (boxes(BY_DAY | EVERY_THIRD), None, ["recall at night"], "The night holds it back"),
        (boxes(~BY_DAY), None, ["recall"], "no box near them"),
        (boxes(~EVERYONE), None, ["recall", "recall at night"], "lower it first"),
    ],
)
def test_each_unmet_part_is_named_with_advice(detections, min_score, unmet, advice):
    result = project.measure(SEEN, detections, min_score)
    assert [name for name, part in result.parts.items() if not part.met] == unmet
    assert result.passed == (not unmet) and advice in repr(result)


def test_in_chinese_the_parts_keep_their_names():
    with in_language("zh"):
        result = project.measure(SEEN, boxes(alarms=16))
        assert "未达标" in repr(result) and "调高 min_score" in repr(result)
    assert list(result.parts) == list(project.measure(SEEN, boxes()).parts)


def test_streets_without_a_night_cannot_pass():
    two = project.streets("training", n_images=2)
    one_box = ll.Detections([[0, 0, 8, 20]], [0.9], "pedestrian", [0])
    assert "Use more streets" in repr(project.measure(two, one_box))


def test_a_check_repeats_and_any_change_brings_fresh_streets(monkeypatch):
    monkeypatch.setattr(camera, "USUAL_SIZES", dict.fromkeys(camera.USUAL_SIZES, 15))
    settings = project.Settings(min_score=0.5)
    first, nudged = project.check(settings), project.check(settings.replace(min_score=0.5000001))
    assert first == project.check(settings) and first.parts != nudged.parts
    assert first == project.check(settings, test_seed=int(first.title.split()[-1]))

    training = project.streets("training", 4, customer="pairs")
    test = project.streets("test", 9, customer="pairs")
    detections = project.train(training.images, training.truth, settings).detect(test.images)
    result = project.check(settings, 4, customer="pairs", test_seed=9)
    assert result.parts == project.measure(test, detections).parts and "pairs" in result.title


@pytest.mark.parametrize("min_score", [0.7, None])
def test_test_streets_give_no_advice_to_tune_by(min_score):
    """On the validation streets, one of these is told "lower" and the other "higher"."""
    result = project.measure(replace(SEEN, purpose="test"), boxes(alarms=16), min_score)
    [advice] = result.advice
    assert "back to the validation streets" in advice and "min_score" not in advice


def test_a_customer_without_nights_has_two_parts_and_no_advice_on_the_night():
    seen = project.streets("validation", n_images=12, customer="cyclists")
    result = project.measure(seen, ll.Detections([[0, 0, 8, 8]] * 4, [0.9] * 4, "cyclist", 0))
    assert list(result.parts) == ["recall", "false alarms a street"]
    assert "recall reaches 0.000." in repr(result) and "night" not in repr(result)


@pytest.mark.parametrize("customer", list(project.CUSTOMERS)[1:])
def test_a_new_brief_is_met_by_its_own_settings_and_not_by_the_worked_example(customer):
    student = Student(customer, seed=1)
    assert student.passes_fairly(CURES[customer])
    assert not student.could_pass(CURES["pedestrians"])


def test_the_check_takes_settings_and_not_boxes():
    with pytest.raises(ll.InputError, match="Settings"):
        project.check(boxes())


def test_the_worked_example_meets_the_brief_with_the_numbers_in_the_guide():
    names = {}
    exec(re.search(r"```python\n(.*?)```", GUIDE, re.DOTALL)[1], names)
    assert names["result"].passed and repr(names["result"]) in GUIDE


def test_pictures_show_the_pixels_and_page_through_the_cases():
    detections = boxes(BY_DAY, alarms=12)
    ax = project.mistakes(SEEN, detections, "background", start=10)
    assert len(ax.child_axes) == 2
    assert np.array_equal(ax.child_axes[0].images[0].get_array(), SEEN.images[0])
    missed = project.mistakes(SEEN, detections, "missed").child_axes
    assert {int(tile.get_title().split()[1]) for tile in missed} <= set(SEEN.night) and missed
    assert "No cases" in project.mistakes(SEEN, detections, "duplicate").texts[0].get_text()
    tags = [words.get_text() for words in project.show(SEEN, 0, boxes(alarms=1)).texts]
    assert "FP 0.30" in tags
