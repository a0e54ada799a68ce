"""The streets as pixels: the same for everyone with one seed, and for nobody else."""

import numpy as np
import pytest
from matplotlib.path import Path

import lessons_lib as ll
from lessons_lib.drawing.shapes import ellipse, line
from lessons_lib.drawing.sprites import pedestrian
from lessons_lib.project import CUSTOMERS, streets
from lessons_lib.project.painting import paint


def painted(shape):
    image = np.full((60, 40), -1)
    paint(image, [shape])
    return image >= 0


def test_polygons_cover_the_pixels_that_matplotlib_says_even_over_the_edge():
    centres = np.indices((60, 40))[::-1].reshape(2, -1).T + 0.5
    for shape in pedestrian([-5.13, 3.07, 43.21, 70.19]):
        if shape.kind == "polygon":
            inside = Path(shape.points).contains_points(centres)
            assert np.array_equal(painted(shape).ravel(), inside)


@pytest.mark.parametrize(
    ("shape", "area"),
    [
        (ellipse((5, 5, 35, 55), fill="tyre"), np.pi * 15 * 25),
        (ellipse((5, 5, 35, 35), stroke="tyre", width=4), np.pi * 30 * 4),
        (line([(5, 5), (35, 45)], stroke="tyre", width=4), 50 * 4 + np.pi * 4),
    ],
)
def test_round_shapes_have_their_area(shape, area):
    assert painted(shape).sum() == pytest.approx(area, rel=0.05)


def test_no_two_sets_share_a_street_and_more_streets_keep_the_first():
    sets = [streets(use, seed, 4) for use in ("training", "validation", "test") for seed in (0, 1)]
    boxes = [tuple(box) for each in sets for box in each.truth.boxes]
    assert len(set(boxes)) == len(boxes) > 12
    assert np.array_equal(streets("training", 0, 6).images[:4], sets[0].images)


def test_the_night_is_dark_and_the_truth_is_on_the_people():
    seen = streets("training", n_images=12)
    assert np.flatnonzero(seen.images.mean(axis=(1, 2)) < 128).tolist() == seen.night
    for (left, top, right, bottom), i in zip(seen.truth.boxes, seen.truth.image_ids):
        patch = seen.images[i, int(top) : int(bottom), int(left) : int(right)]
        assert patch.min() < 0.6 * np.median(seen.images[i])  # dark trousers


def test_each_customer_has_its_own_class_and_the_first_is_the_default():
    seen = {name: streets("training", 0, 12, customer=name) for name in CUSTOMERS}
    assert [each.truth.class_names[0] for each in seen.values()] == [
        "pedestrian", "car", "cyclist", "pedestrian",
    ]  # fmt: skip
    assert np.array_equal(seen["pedestrians"].images, streets("training", 0, 12).images)
    assert seen["cyclists"].images.mean(axis=(1, 2)).min() > 128 and not seen["cyclists"].night
    with pytest.raises(ll.InputError, match="Choose from pedestrians, cars, cyclists, pairs"):
        streets("training", customer="car")


def test_each_of_a_pair_has_a_companion_at_an_iou_of_a_third_within_the_image():
    truth = streets("training", customer="pairs").truth
    together = truth.image_ids[:, None] == truth.image_ids
    assert (np.isclose(ll.box_iou(truth.boxes, truth.boxes), 1 / 3) & together).any(axis=1).all()
    assert len(truth) > 40 and truth.boxes.min() >= 0 and truth.boxes.max() <= 320


@pytest.mark.parametrize(
    "arguments", [("train",), ("test", -1), ("test", "Ada"), ("test", 0, 0), ("test", 0, 10**6)]
)
def test_bad_requests_are_refused(arguments):
    with pytest.raises(ll.InputError):
        streets(*arguments)
