"""The widgets of chapter 14, in JupyterLab."""

import lessons_lib as ll


def test_painting_a_mask(show):
    widget = show("ll.widgets.mask_painter()")
    assert "FP as a mask, TP as a box" in widget.sentence
    widget.button("Clear").click()
    assert widget.values == {"mask IoU": "0.000", "box IoU": "0.000"}
    grid = widget.handle("mask")
    pixel = grid.bounding_box()["height"] / 13
    widget.drag(grid, 0, 6 * pixel, at=(0.5, 1.5 / 13), steps=12)  # from the head to the hips
    assert widget.values == {"mask IoU": f"{7 / 37:.3f}", "box IoU": f"{7 / 99:.3f}"}


def test_bending_the_scores_leaves_ap_alone(show):
    widget = show("ll.widgets.score_bender()")
    before = widget.values
    widget.slider("power").press("End")
    assert widget.values == ll.widgets.score_bender(6).at().values
    assert widget.values["AP"] == before["AP"] and widget.values["ECE"] > before["ECE"]
