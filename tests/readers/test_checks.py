"""Mix-ups, as they reach `load` in files."""

import numpy as np
import pytest
from click.testing import CliRunner

import lessons_lib as ll
from lessons_lib.cli import main
from tests.support.label_files import (
    NAMES,
    SIZE,
    in_memory,
    noticed,
    put,
    record,
    refusal,
    scene,
    scored,
    write_coco,
    write_csv,
    write_yolo,
)

OBJECTS, FOUND = scene()
RIGHT = ll.evaluate(*in_memory(OBJECTS, FOUND)).summary["mAP"]


def results(path, labels=(1, 2, 3), box_format="xywh", scale=1, rows=FOUND):
    """Detections as Ultralytics writes them: by file stem, and with classes counted from 1."""
    boxes = ll.convert_boxes([row.box for row in rows], "xyxy", box_format) * scale
    records = [record(b, r.image, labels[r.label], score=r.score) for r, b in zip(rows, boxes)]
    return put(path / "predictions.json", records)


def with_boxes(rows, change):
    return [row._replace(box=tuple(np.ravel(change(row.box)).tolist())) for row in rows]


@pytest.mark.parametrize("in_use", [-1, 0, 1, 2])
@pytest.mark.parametrize(
    "write, labels, offset",
    [(write_yolo, (1, 2, 3), -1), (write_coco, (0, 1, 2), 1), (write_yolo, (0, 1, 2), 0)],
)
def test_shifted_classes_name_the_offset_that_fixes_them(tmp_path, write, labels, offset, in_use):
    paths = write(tmp_path / "t", OBJECTS), results(tmp_path, labels)
    if in_use == offset:
        assert scored(*paths, image_size=SIZE, class_offset=offset).summary["mAP"] == RIGHT
    else:
        assert f"--class-offset {offset}." in refusal(*paths, image_size=SIZE, class_offset=in_use)


def test_as_declared_turns_the_check_off(tmp_path):
    paths = write_coco(tmp_path, OBJECTS), results(tmp_path, box_format="xyxy")
    refused, passed = (
        CliRunner().invoke(main, ["evaluate", *map(str, paths), *more])
        for more in ([], ["--as-declared"])
    )
    assert refused.exit_code == 2 and "--as-declared" in refused.output
    assert passed.exit_code == 0 and scored(*paths, as_declared=True).summary["mAP"] < RIGHT


def test_classes_in_another_order_ask_for_their_names(tmp_path):
    paths = write_coco(tmp_path, OBJECTS), results(tmp_path, labels=(3, 2, 1))
    assert "--names" in refusal(*paths)
    assert scored(*paths, names=dict(zip((3, 2, 1), NAMES))).summary["mAP"] == RIGHT


def test_an_offset_comes_before_names_that_were_given(tmp_path):
    paths = write_coco(tmp_path, OBJECTS), results(tmp_path, labels=(3, 2, 1))
    assert scored(*paths, names=NAMES[::-1], class_offset=-1).summary["mAP"] == RIGHT


def test_a_truth_that_holds_other_splits_too(tmp_path):
    training = [row._replace(image=f"train{i}") for i, row in enumerate(OBJECTS)]
    result = scored(write_csv(tmp_path, OBJECTS + training), write_csv(tmp_path / "d", FOUND))
    assert result.summary["mAP"] < RIGHT and noticed(result, "77 of the 95 images")


def test_sizes_may_come_with_the_detections(tmp_path):
    paths = write_yolo(tmp_path / "t", OBJECTS), write_coco(tmp_path, FOUND)
    assert scored(*paths).summary["mAP"] == RIGHT


def test_classes_that_seldom_agree_earn_a_notice(tmp_path):
    objects = [row._replace(label=0 if i % 2 else 2) for i, row in enumerate(OBJECTS)]
    result = scored(write_coco(tmp_path, objects), results(tmp_path, (2, 2, 2)))
    assert result.summary["mAP"] == 0 and noticed(result, "number their classes alike")


def test_an_offset_cannot_be_added_to_names(tmp_path):
    paths = write_coco(tmp_path, OBJECTS), write_csv(tmp_path, FOUND)
    assert "is a name" in refusal(*paths, class_offset=1)


@pytest.mark.parametrize("n_images", [2, 20])
@pytest.mark.parametrize(
    "mistake, words",
    [
        ({"box_format": "xyxy"}, "look like corners"),
        ({"box_format": "cxcywh"}, "look like a centre"),
        ({"scale": 1 / np.array(SIZE * 2)}, "look normalised"),
    ],
)
def test_mangled_results(tmp_path, mistake, words, n_images):
    objects, found = ([r for r in rows if int(r.image) <= n_images] for rows in (OBJECTS, FOUND))
    message = refusal(write_coco(tmp_path, objects), results(tmp_path, rows=found, **mistake))
    assert words in message and "predictions.json" in message


def test_sizes_in_columns_named_as_corners(tmp_path):
    found = with_boxes(FOUND, lambda box: ll.convert_boxes(box, "xyxy", "xywh"))
    message = refusal(write_coco(tmp_path, OBJECTS), write_csv(tmp_path, found))
    assert "detections were read as corners" in message and "(x, y, w, h)" in message


def test_a_wrong_image_size(tmp_path):
    paths = write_yolo(tmp_path / "t", OBJECTS), results(tmp_path, labels=(0, 1, 2))
    assert "--image-size" in refusal(*paths, image_size=SIZE[::-1])


def test_the_same_mistake_on_both_sides_shows_against_the_images(tmp_path):
    objects = with_boxes(OBJECTS, lambda box: ll.convert_boxes(box, "xywh", "xyxy"))
    paths = write_coco(tmp_path, objects), results(tmp_path, box_format="xyxy")
    assert "far outside their images" in refusal(*paths)
    assert noticed(scored(*paths, as_declared=True), "far outside their images")
    rows = "".join(f"{r.image},{r.label + 1},{str(r.box)[1:-1]}\n" for r in OBJECTS)
    without_sizes = put(tmp_path / "t.csv", f"image,label,x,y,w,h\n{rows}")
    assert noticed(scored(without_sizes, paths[1]), "corners are read as xywh")


def test_a_detector_that_is_merely_bad_gets_its_low_score(tmp_path):
    found = [row._replace(box=other.box) for row, other in zip(FOUND, scene(seed=1)[1])]
    result = scored(write_coco(tmp_path, OBJECTS), results(tmp_path, rows=found))
    assert result.summary["mAP"] == ll.evaluate(*in_memory(OBJECTS, found)).summary["mAP"] < 0.02
    assert noticed(result, "Unless the detector is that poor")
