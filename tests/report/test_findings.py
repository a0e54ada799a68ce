import numpy as np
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


def test_the_findings_name_missed_small_pedestrians():
    kept = ~((TRUTH.names == "pedestrian") & (TRUTH.area < 32**2))
    detections = ll.Detections(
        TRUTH.boxes[kept], np.linspace(0, 1, kept.sum()), TRUTH.labels[kept], TRUTH.image_ids[kept]
    )
    words = said(TRUTH, detections)
    assert "small objects (recall 0." in words
    assert "The weakest class is “pedestrian”" in words and "level with 1 other" in words
