import math

import pytest
from PIL import Image

import lessons_lib as ll
from tests.support.label_files import folder, instances, noticed, put, record, refusal, scored, xml

LINE = "0 0.5 0.5 0.5 0.25"  # [50, 37.5, 150, 62.5] in an image of 200 × 100


@pytest.fixture
def pair(tmp_path):
    def write(labels=LINE, found=f"{LINE} 0.9", place="set/labels"):
        return folder(tmp_path / place, {"a.txt": labels}), folder(
            tmp_path / "run", {"a.txt": found}
        )

    return write


def test_polygons_and_class_index_with_a_point(pair):
    triangle = "1.0 0.1 0.2 0.5 0.1 0.3 0.6"
    truth, found = ll.load(*pair(f"{LINE}\n\n{triangle}", f"{triangle} 0.8"), image_size=(200, 100))
    assert truth.boxes.round(9).tolist() == [[50, 37.5, 150, 62.5], [20, 10, 100, 60]]
    assert truth.labels.tolist() == [0, 1]
    assert found.boxes.round(9).tolist() == [[20, 10, 100, 60]] and found.scores.tolist() == [0.8]


def test_keypoints_are_not_taken_for_a_polygon(pair, tmp_path):
    put(tmp_path / "set" / "data.yaml", "names: [person]\nkpt_shape: [2, 3]")
    truth, _ = ll.load(*pair(f"{LINE} .4 .4 2 .6 .6 2"), image_size="200x100")
    assert truth.boxes.tolist() == [[50, 37.5, 150, 62.5]]


@pytest.mark.parametrize(
    "labels, file, content",
    [
        ("set/labels", "set/data.yaml", "names: [no, traffic light]"),
        ("set/val/labels", "set/data.yaml", "names:\n  1: traffic light\n  0: no"),
        ("set/labels/val", "set/data.yaml", "names:\n- no\n- traffic light"),
        ("set/labels", "set/labels/classes.txt", "no\r\ntraffic light\r\n\r\n"),
        ("set/labels", "set/obj.names", "no\ntraffic light"),
    ],
)
def test_class_names(pair, tmp_path, labels, file, content):
    put(tmp_path / file, content)
    assert ll.load(*pair(place=labels))[0].class_names == ("no", "traffic light")


def test_broken_yaml(pair, tmp_path):
    put(tmp_path / "set" / "data.yaml", "names: [a, b")
    assert "data.yaml: broken YAML" in refusal(*pair())


def test_without_sizes_only_what_needs_pixels_is_undefined(pair):
    paths = pair()
    result = scored(*paths)
    assert result.summary["mAP"] == 1 and list(result.per_class) == ["0"]
    assert math.isnan(result.summary["mAP_small"]) and noticed(result, "image_size=")
    for protocol in ("voc07", "kitti"):
        with pytest.raises(ll.InputError, match="image_size="):
            scored(*paths, protocol=protocol)


@pytest.mark.parametrize(
    "labels, images", [("val/labels", "val/images"), ("labels/val", "images/val")]
)
@pytest.mark.parametrize("name", ["a.JPG", "a.png"])
def test_sizes_come_from_the_images_as_they_are_shown(pair, tmp_path, labels, images, name):
    exif = Image.Exif()
    exif[274] = 6  # stored on its side
    Image.new("RGB", (100, 200)).save(put(tmp_path / images / name, b""), exif=exif)
    truth, _ = ll.load(*pair(place=labels))
    assert truth.image_sizes == {"a": (200, 100)}
    assert truth.boxes.tolist() == [[50, 37.5, 150, 62.5]]


def test_an_image_without_a_label_file_is_background(pair, tmp_path):
    labels, found = pair()
    put(found / "b.txt", f"{LINE} 1")
    for name in "ab":
        Image.new("L", (200, 100)).save(put(tmp_path / "photos" / f"{name}.png", b""))
    result = scored(labels, found, images=tmp_path / "photos")
    assert result.summary["mAP_medium"] == 0.5 and not noticed(result, "does not name")
    result = scored(labels, found)
    assert result.summary["mAP"] == 0.5 and noticed(result, "does not name: 'b'")
    assert "no such folder" in refusal(labels, found, images=tmp_path / "typo")
    assert "none of the images" in refusal(labels, found, images=found)


def test_against_pixels_the_sizes_are_needed(pair, tmp_path):
    found = put(tmp_path / "predictions.json", [record([50, 37.5, 100, 25], "a", 0, score=1)])
    assert "--image-size WxH" in refusal(pair()[0], found)
    assert "such as 640x480" in refusal(pair()[0], found, image_size="200")
    assert scored(pair()[0], found, image_size=(200, 100)).summary["mAP"] == 1


def test_numbered_classes_against_named_ones_need_the_names(pair, tmp_path):
    truth = folder(tmp_path / "voc", {"a.xml": xml(("bus", (50, 37.5, 150, 62.5)))})
    found, size = pair()[1], {"image_size": (200, 100)}
    assert "--names" in refusal(truth, found, **size)
    for names in (["bus"], {0: "bus"}, put(tmp_path / "x" / "model.txt", "bus\n")):
        assert scored(truth, found, names=names, **size).summary["mAP"] == 1


def test_a_stem_of_digits_is_a_file_name_before_it_is_an_id(tmp_path):
    images = [{"id": i, "file_name": f"{3 - i}.jpg", "width": 200, "height": 100} for i in (1, 2)]
    truth = put(tmp_path / "t.json", instances(record([50, 37.5, 100, 25], 1), images=images))
    found = folder(tmp_path / "run", {"2.txt": f"{LINE} 0.9"})
    assert scored(truth, found, class_offset=1).summary["mAP"] == 1


@pytest.mark.parametrize(
    "line, words",
    [
        ("0 100 50 100 25 0.9", "looks like pixels"),
        ("0 0.5 0.5 0.5", "only 4 fields"),
        (LINE, "has no score"),
        ("0.5 0.5 0.5 0.5 0.25 0.9", "not a whole number"),
        ("0 0,5 0.5 0.5 0.25 0.9", "'0,5' is not a number"),
        ("0 nan 0.5 0.5 0.25 0.9", "finite"),
        ("0 .1 .1 .2 inf .3 .3 0.9", "finite"),
    ],
)
def test_bad_lines(pair, line, words):
    message = refusal(*pair(found=f"{LINE} 0.9\n\n{line}"))
    assert "a.txt, line 3" in message and words in message


@pytest.mark.parametrize("side", ["labels", "found"])
def test_a_whole_file_in_pixels(pair, side):
    line = "0 100 50 100 25" + " 0.9" * (side == "found")
    assert "looks like pixels" in refusal(*pair(**{side: line}))
