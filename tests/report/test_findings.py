import pytest

import lessons_lib as ll
from lessons_lib.report.analysis import Analysis
from lessons_lib.report.findings import findings

pytestmark = pytest.mark.filterwarnings("error")


TRUTH = ll.scenes.streets(150)


def said(*sides, **options):
    return " ".join(findings(Analysis(*sides, **options)))


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"miss": 0.5}, "missed objects"),
        ({"jitter": 0.2}, "loose boxes"),
        ({"wrong_class": 0.4}, "good boxes with the wrong class"),
        ({"background": 1, "overconfidence": 4}, "boxes on the background"),
    ],
)
def test_the_findings_name_the_fault_that_was_put_in(fault, words):
    detections = ll.scenes.simulate_detector(TRUTH, **fault)
    assert f"The costliest errors are {words}:" in said(TRUTH, detections)
