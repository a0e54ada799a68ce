import pytest
from matplotlib.figure import Figure

import lessons_lib as ll
from lessons_lib.metrics.analysis.comparison import Interval


def test_intervals_mark_those_that_miss_on_either_side():
    results = [Interval(0, middle, middle, middle - 1, middle + 1) for middle in (-2, 0.5, 2)]
    holding, missing, *_ = ll.plots.intervals(results, real=0, ax=Figure().add_subplot()).lines
    assert holding.get_ydata() == pytest.approx([0.5])
    assert missing.get_xdata().tolist() == [1, 3]
