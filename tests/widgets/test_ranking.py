import pytest

import lessons_lib as ll
from lessons_lib.tables import number


@pytest.mark.parametrize("rule", ["all-point", "11-point", "101-point"])
def test_curve_builder_sums_to_the_librarys_ap_at_every_rank(rule):
    widget = ll.widgets.curve_builder()
    hits = ll.match(*ll.pedestrian_scene(hesitant=True)).curve().hits
    for taken in range(1, 15):
        line = widget.at(taken=taken, interpolation=rule).working[-1]
        expected = ll.average_precision(hits[:taken], 10, rule)
        assert line.shown[-1] == number(expected)
        assert eval(line.steps.replace("×", "*")) == pytest.approx(expected)
