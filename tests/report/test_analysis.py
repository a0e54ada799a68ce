import pytest

import lessons_lib as ll
from lessons_lib.report.analysis import Analysis, best_threshold
from lessons_lib.report.findings import findings

pytestmark = pytest.mark.filterwarnings("error")


TRUTH = ll.scenes.streets(150)

DETECTIONS = ll.scenes.simulate_detector(TRUTH)

NOTHING = DETECTIONS.select(min_score=2)

BOX = [0, 0, 50, 50]


def said(*sides, **options):
    return " ".join(findings(Analysis(*sides, **options)))


@pytest.mark.parametrize(
    ("scores", "expected"), [([-1.2345, -3], -1.235), ([0.29, 0.28], 0.29), ([2e-15, 1e-15], 2e-15)]
)
def test_a_shortened_threshold_keeps_the_same_detections(scores, expected):
    assert best_threshold(ll.pr_curve([True, False], 1, scores)) == expected


def test_a_class_without_a_hit_is_named():
    truth = ll.Truth([BOX] * 3, ["bus", "bus", "car"], [1, 2, 3])
    detections = ll.Detections([BOX] * 3, [0.9, 0.8, 0.7], "car", [1, 2, 3])
    words = said(truth, detections)
    assert "no object is found in 1 class: 'bus'." in words


def test_classes_named_like_other_classes_labels_keep_their_own_curves():
    truth = ll.Truth([BOX] * 3, [0, 0, 1], [1, 2, 3], class_names=["1", "0"])
    assert Analysis(truth, NOTHING).curves["1"].n_truth == 2


def test_the_worst_images_have_the_most_mistakes():
    analysis = Analysis(TRUTH, DETECTIONS)
    mistakes = {}
    for image in TRUTH.images:
        sides = TRUTH.select(image_ids=image), DETECTIONS.select(image_ids=image)
        matches = ll.match(*sides, analysis.chosen.min_score)
        mistakes[image] = matches.fp, matches.fn
    worst = analysis.worst_images()
    assert all(mistakes[image] == (fp, fn) for image, fp, fn in worst)
    assert [fp + fn for _, fp, fn in worst] == sorted(map(sum, mistakes.values()))[:-7:-1]
