"""Windows gives redirected output its own code page, which lacks most symbols."""

import io
from contextlib import redirect_stdout

import pytest

import lessons_lib as ll


@pytest.fixture(scope="module")
def results():
    truth = ll.scenes.streets(30)
    a, b = (ll.scenes.simulate_detector(truth, seed=seed) for seed in (1, 2))
    matches = ll.match(truth, a)
    protocols = [
        value for name in ll.__all__ if isinstance(value := getattr(ll, name), ll.Protocol)
    ]
    return [
        *(truth, a, matches, matches.curve(), ll.Counts(6, 2, 4), *protocols),
        *(ll.evaluate(truth, a, protocol=name) for name in ("coco", "kitti", "ultralytics")),
        *(analyse(truth, a) for analyse in (ll.confusion_matrix, ll.diagnose, ll.explain)),
        ll.compare(truth, a, b, resamples=100),
        ll.recall_by_size(matches),
        ll.best_f1_threshold(matches.curve()),
        ll.calibration(matches.curve().hits, matches.curve().scores),
    ]


@pytest.mark.parametrize("code_page", ["cp1252", "cp936"])
def test_every_result_can_be_printed(results, code_page):
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), code_page)):
        progress = ll.progress()  # which chooses its marks by the stream
    for result in [*results, progress]:
        text = str(result)
        assert text.encode(code_page, "replace").decode(code_page) == text
