"""What holds for every widget in the book."""

import json
import re
import subprocess
import sys
from base64 import b64decode
from copy import deepcopy
from functools import cache
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

import lessons_lib as ll
from lessons_lib.drawing.palette import PALETTE
from lessons_lib.language import in_language
from tests.support.widget_states import NAMES, extremes


@cache
def made(name):
    return getattr(ll.widgets, name)()


@pytest.mark.parametrize("name", NAMES)
def test_every_extreme_has_a_sound_view(name):
    widget, seen = made(name), set()
    for state in extremes(widget):
        answer = json.loads(widget.step(json.dumps({"state": state})))
        assert "error" not in answer, state
        view = answer["view"]
        seen.add(json.dumps(view))
        words = [view["sentence"], *(part for line in view["working"] for part in line)]
        for panel in view["panels"]:
            assert panel["description"]
            for shape in panel["background"]["shapes"] + panel["shapes"]:
                assert {shape.get("fill"), shape.get("stroke")} <= {None, *PALETTE}
                words += [shape.get("text", ""), shape["points"]]
        assert not re.search(r"\b(nan|inf|np\.\w+)\b", " ".join(words)), state
    assert len(seen) > 1


@pytest.mark.parametrize("name", NAMES)
def test_a_view_depends_on_its_state_alone(name):
    widget = made(name)
    before, state = widget.first_view(), deepcopy(widget.state)
    widget.view(list(extremes(widget))[-1])
    assert widget.state == state
    assert widget.first_view() == before


@pytest.mark.parametrize("name", NAMES)
def test_a_stored_notebook_gets_a_picture_and_stable_text(name):
    data, _ = made(name)._repr_mimebundle_()
    assert data["text/plain"] == f"<widget {name}: run this cell in JupyterLab to use it>"
    pixels = np.asarray(Image.open(BytesIO(b64decode(data["image/png"]))).convert("L"))
    assert pixels[: len(pixels) // 2].std() > 5  # the panels
    assert pixels[-23:].min() < 128  # the last line of words


# What stays English in Chinese: symbols, keys, names of classes and data, and values to type.
KEPT = """IoU AP mAP TP FP FN NMS ECE Jaccard Dice COCO coco voc beta min max Python Tab Shift Enter
Run All Cells car pedestrian cyclist crowd best free only all point trapezoid arange
region one absorb count difficult Ash Birch Cedar PR"""


def words_in(message):
    """All that a reader sees or hears of a first view."""
    view = message["view"]
    yield from [message["hint"], *message["words"].values(), view["sentence"]]
    yield from (part for line in view["working"] for part in line)
    for control in message["controls"] + view["controls"]:
        yield from [control["label"], *control["words"]]
    for panel in view["panels"]:
        yield from [panel["description"], panel["tab"], *(it["label"] for it in panel["handles"])]
        yield from (it.get("text", "") for it in panel["background"]["shapes"] + panel["shapes"])


@pytest.mark.parametrize("name", NAMES)
def test_in_chinese_the_numbers_are_the_same_and_no_english_is_left(name):
    widget, left = made(name), set()
    with in_language("zh"):
        first = json.loads(widget.first_view())
    stops = [{c.key: value} for c in widget.controls if len(c.values) < 10 for value in c.values]
    for state in [*extremes(widget), *(widget.state | stop for stop in stops)]:
        english = widget.view(state)  # first, so that a cache would hold English
        with in_language("zh"):
            chinese = widget.view(state)
            message = first | json.loads(widget.step(json.dumps({"state": state})))
        assert (chinese.values, chinese.code) == (english.values, english.code)
        left |= set(re.findall(r"(?<![{A-Za-z])[A-Za-z]{2,}", " ".join(words_in(message))))
    assert left <= set(KEPT.split())


def test_views_need_only_numpy():
    names = ["pixel_sets", "two_boxes", "matching", "score_slider", "f1_point", "curve_builder"]
    script = f"""
import json, sys, threading
threading.Thread.start = None
before = set(sys.modules)
import lessons_lib as ll
from lessons_lib.widgets.wire import javascript, stylesheet
for name in {[*names, "iou_sweep", "mask_painter", "score_bender"]}:
    widget = getattr(ll.widgets, name)()
    assert "view" in json.loads(widget.step(widget.first_view()))
assert javascript() and stylesheet()
new = {{name.split(".")[0] for name, module in sys.modules.items()
       if name not in before and getattr(module, "__file__", None)}}
print(*sorted(new - sys.stdlib_module_names))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert done.stdout.split() == ["lessons_lib", "numpy"], done.stderr


WITH_SUMS = ["pixel_sets", "two_boxes", "score_slider", "f1_point", "curve_builder", "iou_sweep"]
WITH_SUMS += ["score_bender"]


@pytest.mark.parametrize("name", WITH_SUMS)
def test_each_written_sum_gives_its_result(name):
    widget, checked = getattr(ll.widgets, name)(), 0
    every_stop = [widget.state | {c.key: value} for c in widget.controls for value in c.values]
    for state in [*extremes(widget), *every_stop]:
        for line in widget.view(state).working:
            written, value = line.steps.split(" = ")[-1], line.shown[-1]
            if re.fullmatch(r"([\d\s.,+−×/²()]|min|max)+", written) and value != "undefined":
                python = written.translate(str.maketrans({"−": "-", "×": "*", "²": "**2"}))
                assert eval(python) == pytest.approx(float(value), abs=0.001), line
                checked += 1
    assert checked >= 12


@pytest.mark.parametrize(
    ("name", "box"),
    [
        ("anchor_drag", [600, 0, 700, 50]),
        ("anchor_drag", [50, 0, 10, 50]),
        ("rotated_boxes", [0, 0, 4, 2]),
        ("rotated_boxes", [30, 0, 4, 2, 0]),
        ("rotated_boxes", [0, 0, -4, 2, 0]),
    ],
)
def test_bad_boxes(name, box):
    with pytest.raises(ll.InputError):
        getattr(ll.widgets, name)(box)
