"""The widgets of chapters 9 and 10, in JupyterLab."""

from io import BytesIO

import pytest
from PIL import Image

import lessons_lib as ll
from lessons_lib.tables import number


def test_questioning_a_suspect(show):
    truth, suspects = ll.scenes.three_suspects()
    diagnosis = ll.diagnose(truth, suspects["Birch"])
    widget = show("ll.widgets.error_explorer()")
    widget.option("Birch").check()
    widget.button("localisation").click()
    assert widget.values["cases"] == str(diagnosis.counts["localisation"])

    widget.button("Last").click()
    objects, boxes = diagnosis.cases("localisation")
    iou = ll.box_iou(truth.boxes[objects[-1:]], suspects["Birch"].boxes[boxes[-1:]]).item()
    assert widget.values["IoU"] == number(iou)

    widget.button("Truth pedestrian, predicted background.").press("Enter")
    missed = ll.confusion_matrix(truth, suspects["Birch"], 0.5).counts[2, 3]
    assert "FN pedestrian" in widget.texts
    assert widget.root.locator(".ll-Stepper b").text_content() == f"1 / {missed}"

    widget.button("Next").click()
    widget.option("Ash").check()
    widget.settle()
    assert widget.root.locator(".ll-Stepper b").text_content().startswith("1 / ")


def test_day_and_night_have_different_skies_in_both_themes(show, notebook):
    widget = show("ll.widgets.error_explorer()")
    for theme in ("Dark", "Light"):
        notebook.set_theme(theme)
        skies = []
        for suspect, when in [("Ash", "by day"), ("Cedar", "at night")]:
            widget.option(suspect).check()
            assert when in widget.sentence
            street = Image.open(BytesIO(widget.root.locator(".ll-panel").last.screenshot()))
            skies.append(street.convert("L").getpixel((street.width // 2, 5)))
        assert skies[0] > 100 and skies[1] < 40, theme


def test_the_explorer_has_whole_names_and_says_what_its_lists_count(show):
    widget = show("""
names = ["pottedplant", "diningtable", "baseball glove", "traffic light", "cat", "dog", "bus"]
labels = names + names[:4] * 2
truth = ll.Truth([[0, 0, 9, 9]] * 15, labels, range(15))
ll.widgets.error_explorer(truth, ll.Detections([[0, 0, 9, 9]], [0.9], "diningtable", [0]))""")
    assert all(name in str(widget.texts) for name in ("pottedplant", "baseball glove"))
    assert "…" not in str(widget.texts)
    truth, predicted = (widget.root.get_by_label(it, exact=True) for it in ("Truth", "Predicted"))
    truth.select_option(label="pottedplant: 2 predicted as background")
    assert widget.values["cases"] == "2"
    predicted.select_option(label="diningtable: 1 with truth pottedplant")
    assert widget.values["cases"] == "1"


def test_more_images_settle_the_comparison(show):
    widget = show("ll.widgets.sample_size()")
    assert widget.sentence.startswith("These 200 images do not show")
    before = float(widget.values["width"])
    widget.slider("n_images").press("End")
    assert widget.sentence.startswith("B is better")
    assert float(widget.values["width"]) == pytest.approx(before / 4, rel=0.1)  # 16 times as many
