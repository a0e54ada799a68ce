import pytest

import lessons_lib as ll

STREETS = ll.scenes.streets(400)


FAULTS = ("miss", "miss_small", "jitter", "wrong_class", "duplicates", "lamp_posts", "background")


def detector(**faults):
    return ll.scenes.simulate_detector(STREETS, **dict.fromkeys(FAULTS, 0) | faults)


def test_a_crowd_is_drawn_as_several_people():
    truth = ll.Truth([[0, 200, 160, 300]], "pedestrian", 0, crowd=[True])
    assert sum(shape.fill == "hair" for shape in ll.scenes.street_shapes(truth)) == 4


def test_bad_settings_are_named():
    with pytest.raises(ll.InputError, match="duplicates must be a number from 0 to 1"):
        detector(duplicates=20)
    with pytest.raises(ll.InputError, match="n_images"):
        ll.scenes.streets(0)


@pytest.mark.parametrize(
    ("scene", "arguments"),
    [
        ("lidar_drive", {"n_sweeps": 0}),
        ("lidar_drive", {"lying": 2}),
        ("crowd_scene", {"n_images": 0}),
    ],
)
def test_bad_settings(scene, arguments):
    with pytest.raises(ll.InputError, match=next(iter(arguments))):
        getattr(ll.scenes, scene)(**arguments)
