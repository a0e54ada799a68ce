import numpy as np
import pytest

import lessons_lib as ll


@pytest.mark.parametrize(
    ("b", "iou", "words"),
    [
        ([3, 2, 5, 4], "0.143", "takes it away once"),
        ([2, 1, 5, 7], "0.222", "covers"),
        ([2, 1, 4, 3], "1.000", "covers"),
        ([4, 1, 6, 3], "0.000", "touch"),
        ([5, 5, 7, 7], "0.000", "−1 wide and −2 tall"),
        ([2, 2, 2, 2], "0.000", "without area"),
    ],
)
def test_two_boxes(b, iou, words):
    view = ll.widgets.two_boxes([2, 1, 4, 3], b).at()
    assert view.values["IoU"] == iou and words in view.sentence
    shaded = [shape for shape in view.panels[0].shapes if shape.opacity < 1]
    assert len(shaded) == (iou != "0.000")


@pytest.mark.parametrize(
    "box", [[4, 2, 9, 1], [0, 0, 1.5, 2], [-1, 0, 2, 2], [0, 0, 2], "0012", [0, 0, np.nan, 1], None]
)
def test_two_boxes_refuses_what_it_cannot_show(box):
    with pytest.raises(ll.InputError, match=r"b must be \[left, top, right, bottom\]"):
        ll.widgets.two_boxes(b=box)
