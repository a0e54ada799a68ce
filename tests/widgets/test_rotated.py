import math

import lessons_lib as ll


def test_crossed_boxes_have_equal_bounds():
    view = ll.widgets.rotated_boxes([0, 0, 4, 2, math.pi / 4], [0, 0, 4, 2, -math.pi / 4]).at()
    assert view.values["detection B"] == "4 × 2 m at (0, 0), yaw -45°"
    assert view.working[-2].shown == ("IoU", "4.00 / 12.00", "0.333")
    assert view.values["IoU of bounds"] == "1.000"


def test_boxes_that_touch_are_not_shaded():
    view = ll.widgets.rotated_boxes([-1, 0, 2, 2, 0], [1, 0, 2, 2, 0]).at()
    assert view.values["IoU"] == "0.000"
    assert not any(shape.fill == "blue" for shape in view.panels[0].shapes)
