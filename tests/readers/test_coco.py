import json
import math

import pytest
from PIL import Image

import lessons_lib as ll
from lessons_lib.readers import coco
from tests.support.label_files import folder, instances, noticed, put, record, refusal, scored

A, B, FAR = [10, 10, 40, 30], [100, 60, 50, 50], [300, 300, 20, 20]
HIT = record(A, score=0.9)


@pytest.fixture
def pair(tmp_path):
    return lambda truth, found: (put(tmp_path / "t.json", truth), put(tmp_path / "d.json", found))


@pytest.mark.parametrize("ids", [[{"id": 0}, {"id": 1}], [{"id": 7}, {"id": 7}], [{}, {}]])
def test_annotation_ids_do_not_matter(pair, ids):
    truth = instances(record(A, **ids[0]), record(B, **ids[1]))
    assert scored(*pair(truth, [HIT, record(B, score=0.1)])).summary["mAP"] == 1


@pytest.mark.parametrize(
    "ours, theirs",
    [(1, "1"), ("1", 1), ("a.b.1", "a.b.1"), (12, 12.0), ("007", 7), ("猫", "猫.jpg")],
)
def test_image_ids_of_any_kind(pair, ours, theirs):
    truth = instances(record(A, ours), images=[ours, "a.b.2"])
    assert scored(*pair(truth, [record(A, theirs, "1", score=1)])).summary["mAP"] == 1


def test_an_image_without_detections_counts_its_misses_and_one_without_objects_its_fps(pair):
    truth = instances(record(A, 1), record(A, "2"), images=[1, 2, 3])
    matches = ll.match(*ll.load(*pair(truth, [HIT, record(A, 3, score=0.5)])))
    assert (matches.tp, matches.fp, matches.fn) == (1, 1, 1)


def test_optional_fields(pair):
    polygon = record(A, segmentation=[[1, 2, 3, 4, 5, 6]], area=900, iscrowd=False)
    crowd = record(B, segmentation={"counts": "a}, {b", "size": [9, 9]}, iscrowd=1, area=None)
    truth, _ = ll.load(*pair({"annotations": [polygon, crowd, record(FAR)]}, [HIT]))
    assert truth.area.tolist() == [900, 2500, 400]
    assert truth.crowd.tolist() == [False, True, False]


def test_numbers_written_as_text(pair):
    found = [record(map(str, A), score="0.5")]
    _, detections = ll.load(*pair(instances(record(A)), found))
    assert detections.boxes.tolist() == [[10, 10, 50, 40]] and detections.scores[0] == 0.5


def test_detections_as_an_object_pair_classes_by_name(pair):
    truth = instances(record(A, label=1), record(B, label=2), names=["car", "bus"])
    found = instances(
        record(A, label=2, score=1), record(B, label=1, score=1), names=["bus", "car"]
    )
    assert scored(*pair(truth, found)).summary["mAP"] == 1


def test_a_file_name_wins_over_an_id_that_means_another_image(pair):
    images = [{"id": 1, "file_name": "2.jpg"}, {"id": 2, "file_name": "1.jpg"}]
    found = [record(A, 2, score=0.9, file_name="2.jpg")]  # as Ultralytics writes it
    assert scored(*pair(instances(record(A, 1), images=images), found)).summary["mAP"] == 1


def test_file_names_that_repeat_in_different_folders(pair, tmp_path):
    images = [{"id": 1, "file_name": "day/a.jpg"}, {"id": 2, "file_name": "night/a.jpg"}]
    truth = instances(record(A, 2), images=images)
    assert scored(*pair(truth, [record(A, "night/a.jpg", score=1)])).summary["mAP"] == 1
    assert "no two share" in refusal(*pair(truth, [record(A, "a", score=1)]))


@pytest.mark.parametrize("extra", [{}, {"note": "}, {"}, {"parts": [{"a": 1}, {"b": 2}]}])
def test_slices_lose_and_repeat_nothing(pair, monkeypatch, extra):
    monkeypatch.setattr(coco, "SLICE", 150)
    found = [record(A, score=i, **(extra if i > 20 else {})) for i in range(60)]
    _, detections = ll.load(*pair(instances(record(A)), found))
    assert detections.scores.tolist() == list(range(60))
    found[41]["bbox"] = [1, 2, 3]
    assert "$[41].bbox" in refusal(*pair(instances(record(A)), found))


@pytest.mark.parametrize("odd", [[30, 20, 0, 0], [50, 40, -40, -30]], ids=["flat", "inverted"])
def test_a_detection_without_area_is_a_false_positive(pair, odd):
    result = scored(*pair(instances(record(A)), [record(odd, score=1), HIT]))
    assert result.summary["mAP"] == 0.5
    assert noticed(result, "Inverted detections: 1") == (odd[2] < 0)


def test_a_box_slightly_off_the_image_is_kept_as_it_is(pair):
    truth = instances(record([-2, -1, 60, 52]), images=[{"id": 1, "width": 55, "height": 50}])
    result = scored(*pair(truth, [record([-2, -1, 60, 52], score=0.5)]))
    assert result.summary["mAP"] == 1 and not result.notices


@pytest.mark.parametrize(
    "objects, found, mean_ap, words",
    [
        ([record(A)], [HIT, record(B, label=2, score=1)], 1, "cost nothing"),
        ([record(A), record([5, 5, 0, 9])], [HIT], 51 / 101, "without area"),
        ([record(A, area=99_000)], [HIT], 1, "area field"),
        ([record(A), record(B, ignore=1)], [HIT], 51 / 101, '"ignore"'),
        ([record(A)], [HIT, record(B, score=0.9)], 1, "scores are equal"),
        ([record(A)], [record(A, score=0.9 - i / 100) for i in range(30)], 1, "look filtered"),
        ([record(A)], [record(A, score=-i) for i in range(101)], 1, "max_detections=None"),
        ([record(A), record(B, label=9)], [HIT], 0.5, "no detections of '9'"),
        ([record(A, score=0.7)], [HIT], 1, "truth has scores"),
    ],
)
def test_notices(pair, objects, found, mean_ap, words):
    result = scored(*pair(instances(*objects), found))
    assert result.summary["mAP"] == pytest.approx(mean_ap) and noticed(result, words)


@pytest.mark.parametrize(
    "found, words",
    [
        ([HIT, record([1, 2, 3], score=1)], ["$[1].bbox", "length 4"]),
        ([HIT, record([1, 2, 3, 4, 5], score=1)], ["$[1].bbox", "length 4"]),
        ([HIT, record([1, None, 3, 4], score=1)], ["$[1].bbox[1]", "null"]),
        ([HIT, record([1, math.nan, 3, 4], score=1)], ["$[1].bbox[1]", "NaN"]),
        ([HIT, record(A, score=-math.inf)], ["$[1].score", "Infinity"]),
        ([HIT, record([1, "nan", 3, 4], score=1)], ["$[1]", "finite"]),
        ([HIT, record(A)], ["$[1]", "score is missing"]),
        ([HIT, {"image_id": 1, "category_id": 1}], ["$[1]", "bbox"]),
        ([HIT, record(A, 5, score=1)], ["$[1]", "does not list: 5"]),
        (json.dumps([HIT, HIT], indent=1)[:-9], ["broken JSON", "line 22"]),
        (json.dumps([HIT])[:-1] + ",]", ["broken JSON", "line 1, column"]),
        ("", ["empty", "[]"]),
        ({"predictions": []}, ["not COCO JSON"]),
        ("[" * 5000, ["record $[0]"]),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_bad_detections_are_refused_with_their_place(pair, found, words):
    message = refusal(*pair(instances(record(A)), found))
    assert all(word in message for word in ["d.json", *words]), message


def test_an_object_on_an_unlisted_image_is_refused(pair):
    message = refusal(*pair(instances(record(A), record(A, 4)), [HIT]))
    assert "$.annotations[1]: The truth has objects on images that it does not list: 4" in message


@pytest.mark.parametrize(
    "labels, name, picture",
    [
        ("t.json", "a.png", "a.png"),
        ("t.json", "a.png", "images/a.png"),
        ("t.json", "night/a.png", "night/a.png"),
        ("annotations/instances_val.json", "a.png", "val/a.png"),
    ],
)
def test_images_are_found_in_the_usual_places(tmp_path, labels, name, picture):
    truth = put(tmp_path / labels, instances(record(A), images=[{"id": 1, "file_name": name}]))
    Image.new("L", (64, 48)).save(put(tmp_path / picture, b""))
    loaded, _ = ll.load(truth, put(tmp_path / "d.json", [HIT]))
    assert loaded.image_paths == {1: tmp_path / picture} and loaded.image_sizes == {1: (64, 48)}


def test_a_file_name_cannot_lead_out_of_the_folder(tmp_path):
    Image.new("L", (8, 8)).save(put(tmp_path / "private" / "a.png", b""))
    truth = instances(record(A), images=[{"id": 1, "file_name": "../private/a.png"}])
    data = folder(tmp_path / "data", {"t.json": truth, "d.json": [HIT]})
    assert not ll.load(data / "t.json", data / "d.json")[0].image_paths


@pytest.mark.parametrize("note", ["", "x" * 5000, "}, {" * 500])
def test_results_in_many_slices_after_a_byte_order_mark(tmp_path, monkeypatch, note):
    monkeypatch.setattr("lessons_lib.readers.coco.SLICE", 300)
    found = [HIT | {"score": i} | ({"note": note} if note else {}) for i in range(50)]
    path = put(tmp_path / "d.json", "\N{BYTE ORDER MARK}\n" + json.dumps(found))
    _, detections = ll.load(put(tmp_path / "t.json", instances(record(HIT["bbox"]))), path)
    assert detections.scores.tolist() == list(range(50))
