"""A mix-up is refused with its cure; a detector that is merely bad never is."""

import ast
import re
from itertools import permutations

import numpy as np
import pytest

import lessons_lib as ll
from lessons_lib.metrics.checks import mixups
from lessons_lib.metrics.checks.labels import Numbering
from lessons_lib.metrics.checks.layouts import IN_WORDS

SEEDS = range(12)


def random_boxes(rng, n, sides=(20, 150), span=400):
    corner = rng.uniform(0, span, (n, 2))
    return np.hstack([corner, corner + rng.uniform(*sides, (n, 2))])


def sizes(boxes):
    return np.tile(boxes[:, 2:] - boxes[:, :2], 2)


def fair_detector(seed, n=80, n_classes=8):
    """It finds four objects in five, a little off, and adds as many boxes of background."""
    rng = np.random.default_rng(seed)
    boxes, labels, images = random_boxes(rng, n), rng.integers(n_classes, size=n), np.arange(n) // 4
    found = boxes + rng.normal(0, 0.05, (n, 4)) * sizes(boxes)
    found[::5] = random_boxes(rng, len(found[::5]))
    detections = ll.Detections(
        np.vstack([found, random_boxes(rng, n)]),
        np.r_[rng.uniform(0.3, 1, n), rng.uniform(0, 0.6, n)],
        np.r_[labels, rng.integers(n_classes, size=n)],
        np.r_[images, images],
    )
    return ll.Truth(boxes, labels, images), detections


def as_files(truth, detections):
    return Numbering(lambda step: truth.find_classes([c + step for c in detections.classes]), str)


def mean_ap(truth, detections, **options):
    return ll.evaluate(truth, detections, **options).summary["mAP"]


def refusal(truth, detections, **options):
    """The message. It names as_declared, and that lets the input through."""
    with pytest.raises(ll.InputError, match="as_declared=True") as error:
        ll.evaluate(truth, detections, **options)
    ll.evaluate(truth, detections.replace(as_declared=True), **options)
    return str(error.value)


@pytest.mark.parametrize("meant, taken", list(permutations(IN_WORDS, 2)))
def test_detections_in_another_box_format(meant, taken):
    for truth, found in map(fair_detector, SEEDS):
        numbers = ll.convert_boxes(found.boxes, "xyxy", meant)
        wrong = found.replace(boxes=numbers, box_format=taken)
        message = refusal(truth, wrong)
        assert f"detections were read as {IN_WORDS[taken]}" in message
        fixed = wrong.replace(box_format=re.search(r"declare them as (\w+)", message)[1])
        assert mean_ap(truth, fixed) == pytest.approx(mean_ap(truth, found))


@pytest.mark.parametrize("offset", [-1, 1, 3])
def test_shifted_labels(offset):
    for truth, found in map(fair_detector, SEEDS):
        wrong = found.replace(labels=found.labels + offset)
        sign, step = re.search(r"labels ([+-]) (\d)", refusal(truth, wrong)).groups()
        assert int(sign + step) == -offset


def test_the_only_class_has_another_number():
    truth, found = fair_detector(0, n_classes=1)
    assert "labels + 1" in refusal(truth.replace(labels=1), found)


@pytest.mark.parametrize(
    "mangle, words",
    [
        (lambda t, d: (t.replace(box_format="xywh"), d), "truth boxes were read as a corner"),
        (lambda t, d: (t, d.replace(boxes=d.boxes[:, [1, 0, 3, 2]])), "x and y swapped"),
        (lambda t, d: (t, d.replace(boxes=d.boxes / 550)), "detections look normalised"),
        (lambda t, d: (t.replace(boxes=t.boxes / 550), d), "truth boxes look normalised"),
        (lambda t, d: (t, d.replace(boxes=d.boxes * [2, 3, 2, 3])), "different scales"),
        (lambda t, d: (t.replace(labels=t.labels * 2 + 1), d), "number or name their classes"),
        (
            lambda t, d: (t, d.replace(boxes=ll.convert_boxes(d.boxes, "xywh", "xyxy"))),
            "convert from xyxy, not from xywh",
        ),
    ],
)
def test_other_mix_ups(mangle, words):
    for seed in SEEDS:
        assert words in refusal(*mangle(*fair_detector(seed)))


def test_normalised_detections_on_images_of_unknown_and_unlike_sizes():
    truth, found = fair_detector(0)
    zoom = np.geomspace(0.3, 10, 20)[truth.image_ids, None]
    wrong = truth.replace(boxes=truth.boxes * zoom), found.replace(boxes=found.boxes / 550)
    assert "detections look normalised" in refusal(*wrong)


def test_detections_on_images_resized_to_a_square():
    truth, found = fair_detector(0)
    image_sizes = np.random.default_rng(0).uniform(550, 2000, (20, 2))
    truth = truth.replace(image_sizes=dict(enumerate(map(tuple, image_sizes))))
    squeezed = found.boxes * 416 / np.tile(image_sizes[found.image_ids], 2)
    with pytest.raises(ll.InputError, match=r"resized to about 41\d × 41\d"):
        ll.match(truth, found.replace(boxes=squeezed))


BAD_BOXES = {
    "random": lambda rng, boxes: random_boxes(rng, len(boxes)),
    "random and small": lambda rng, boxes: random_boxes(rng, len(boxes), (2, 20), 100),
    "noisy": lambda rng, boxes: boxes + rng.normal(0, 0.4, boxes.shape) * sizes(boxes),
    "off by pixels": lambda rng, boxes: boxes + rng.uniform(10, 80),
    "off by its size": lambda rng, boxes: boxes + rng.choice([-0.4, 0.35, 0.6, 1]) * sizes(boxes),
    "too large": lambda rng, boxes: boxes + rng.uniform(0.2, 1) * sizes(boxes) * [-1, -1, 1, 1],
    "too long": lambda rng, boxes: boxes + rng.uniform(0.3, 1) * sizes(boxes) * [0, 0, 1, 1],
    "whole image": lambda rng, boxes: boxes * 0 + [0, 0, 550, 550],
    "anchors": lambda rng, boxes: (
        48 * rng.integers(10, size=(len(boxes), 2))[:, [0, 1, 0, 1]] + [0, 0, 96, 96]
    ),
    "tiny": lambda rng, boxes: random_boxes(rng, len(boxes), (0.1, 3)),
    "from 0 to 1": lambda rng, boxes: rng.random(boxes.shape),
    "unbounded": lambda rng, boxes: rng.normal(0, 1000, boxes.shape),
}


@pytest.mark.parametrize("kind", [*BAD_BOXES, "random classes", "one class"])
def test_a_bad_detector_is_no_mix_up(kind):
    refused = []
    for seed in range(24):
        rng = np.random.default_rng(seed)
        n, n_images = rng.choice([15, 40, 150]), rng.choice([1, 5, 40])
        boxes = random_boxes(
            rng, n, [(10, 60), (30, 200), (150, 400)][seed % 3], rng.choice([60, 400])
        )
        balance = [[0.6, 0.3, 0.1], [0.98, 0.01, 0.01]][seed % 2]
        labels, images = rng.choice(3, n, p=balance), rng.integers(n_images, size=n)
        said = {"random classes": rng.integers(3, size=n), "one class": 1}.get(kind, labels)
        found = BAD_BOXES[kind](rng, boxes) if kind in BAD_BOXES else boxes
        detections = ll.Detections(found, rng.random(n), said, images)
        truth = ll.Truth(boxes, labels, images, class_names=["a", "b", "c"])
        try:
            mixups.check_files_for_mixups(truth, detections, as_files(truth, detections))
        except ll.InputError as error:
            refused.append((seed, str(error)))
    assert refused == []


@pytest.mark.parametrize(
    "box, label", [([10, 10, 20, 20], 0), ([10, 10, 30, 30], 1), ([0, 0, 0.5, 1], 0)]
)
def test_a_scene_made_by_hand_may_be_wrong_on_purpose(box, label):
    truth = ll.Truth([[10, 10, 30, 30]] * 5, 0, range(5))
    assert ll.match(truth, ll.Detections([box] * 5, range(5), label, range(5))).tp == 0


def test_a_part_of_input_that_passed_is_not_asked_again(tmp_path):
    truth, found = fair_detector(0, n=400)
    night = list(range(20))
    wrong = found.replace(labels=found.labels + np.isin(found.image_ids, night))

    def parts():
        return truth.select(image_ids=night), wrong.select(image_ids=night, min_score=0.1)

    assert "look shifted" in refusal(*parts())
    assert ll.evaluate(truth, wrong).subset(night).at(0.5).recall < 0.1
    assert ll.diagnose(*parts()).counts["classification"] > 30
    ll.write_report(tmp_path / "report.html", *parts())
    assert "x and y swapped" in refusal(truth, wrong.replace(boxes=wrong.boxes[:, [1, 0, 3, 2]]))


def test_a_part_that_passed_says_nothing_of_the_whole():
    truth, found = fair_detector(0)
    wrong = found.replace(labels=found.labels + 1)
    ll.match(truth.select(image_ids=0), wrong.select(image_ids=0))
    assert "look shifted" in refusal(truth, wrong)


def test_kitti_needs_the_classes_that_it_forgives():
    boxes = [[0, 0, 50, 50], [100, 0, 150, 50], [200, 0, 250, 50], [300, 0, 350, 50]] * 50
    images, names = np.arange(200) // 4, ["Car", "Van", "DontCare", "Pedestrian"] * 50
    truth = ll.Truth(boxes, names, images)
    found = ll.Detections(boxes, np.arange(200), "Car", images).select(np.arange(200) % 4 < 3)
    for cars in (truth.select(labels="Car"), truth.select(truth.names == "Car")):
        message = refusal(cars, found, protocol="kitti")
        labels = ast.literal_eval(re.search(r"labels=(.*])", message)[1])
        result = ll.evaluate(truth.select(labels=labels), found, protocol="kitti")
        assert result.summary["mAP_moderate"] == 1
        assert "left out the DontCare" in " ".join(ll.match(cars, found).notices)
