"""The same boxes give the same figures, whatever the format and however the files were saved."""

import os
from itertools import product

import pytest

import lessons_lib as ll
from tests.support.label_files import (
    SIZE,
    WRITERS,
    folder,
    in_memory,
    noticed,
    put,
    refusal,
    scene,
    scored,
)

OBJECTS, FOUND = scene()
EXPECTED = {
    p: ll.evaluate(*in_memory(OBJECTS, FOUND), protocol=p) for p in ("coco", "voc07", "kitti")
}


def write(path, truth_format, detections_format, found=FOUND):
    return WRITERS[truth_format](path / "t", OBJECTS), WRITERS[detections_format](path / "d", found)


def assert_expected(loaded, protocol="coco"):
    result, expected = ll.evaluate(*loaded, protocol=protocol), EXPECTED[protocol]
    assert 0.1 < max(expected.summary.values()) < 1
    assert result.summary == pytest.approx(expected.summary, abs=1e-12, nan_ok=True)
    assert set(result.per_class) == set(expected.per_class)


@pytest.mark.parametrize("formats", list(product(WRITERS, WRITERS)), ids="-".join)
def test_every_mix_of_formats_gives_the_same_figures(tmp_path, formats):
    loaded = ll.load(*write(tmp_path, *formats), image_size=SIZE)
    for protocol in EXPECTED:
        assert_expected(loaded, protocol)


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize(
    "change",
    [
        lambda content: b"\xef\xbb\xbf" + content,
        lambda content: content.replace(b"\n", b"\r\n"),
        lambda content: content.replace(b"\n", b"\r"),
        lambda content: b"\n" + content + b"\n \n\n",
    ],
    ids=["byte-order mark", "CRLF", "CR", "blank lines"],
)
def test_ways_of_saving_text(tmp_path, name, change):
    paths = write(tmp_path, name, name)
    for file in tmp_path.rglob("*.*"):
        file.write_bytes(change(file.read_bytes()))
    assert_expected(ll.load(*paths, image_size=SIZE))


@pytest.mark.parametrize("name", WRITERS)
def test_upper_case_extensions_odd_folders_and_hidden_files(tmp_path, name):
    paths = write(tmp_path / "données [猫] (2)", name, name)
    for file in list(tmp_path.rglob("*.*")):
        file.rename(file.with_suffix(file.suffix.upper()))
        put(file.with_name(f"._{file.name}"), b"\x00\x05\xff")
    paths = [path.with_suffix(path.suffix.upper()) for path in paths]
    assert_expected(ll.load(*map(str, paths), image_size=SIZE))


@pytest.mark.parametrize("name", WRITERS)
def test_scores_may_be_logits(tmp_path, name):
    logits = [row._replace(score=20 * row.score - 10) for row in FOUND]
    assert_expected(ll.load(*write(tmp_path, name, name, logits), image_size=SIZE))


@pytest.mark.parametrize("name", WRITERS)
def test_swapped_sides_are_refused(tmp_path, name):
    truth, detections = write(tmp_path, name, name)
    assert "swapped" in refusal(detections, truth, image_size=SIZE)


@pytest.mark.parametrize("name", WRITERS)
def test_detections_need_scores(tmp_path, name):
    truth, _ = write(tmp_path, name, name)
    message = refusal(truth, truth)
    assert "score is missing" in message and str(truth) in message
    assert ("save_conf" in message) == (name == "yolo")


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("value", [float("nan"), float("inf")])
def test_a_score_that_is_not_finite_is_refused_with_its_place(tmp_path, name, value):
    found = [FOUND[0]._replace(score=value), *FOUND[1:]]
    message = refusal(*write(tmp_path, name, name, found), image_size=SIZE)
    place = {"coco": "$.annotations[0]", "csv": "line 2"}.get(name, "line 1")
    assert "finite" in message and place in message


@pytest.mark.parametrize("name", WRITERS)
def test_inverted_truth_is_refused_with_its_place(tmp_path, name):
    objects = [OBJECTS[0], OBJECTS[1]._replace(box=(50, 10, 20, 40)), *OBJECTS[2:]]
    paths = WRITERS[name](tmp_path / "t", objects), WRITERS[name](tmp_path / "d", FOUND)
    place = {"coco": "$.annotations[1]", "voc": "000001.xml, object 2", "csv": "line 3"}
    assert f"{place.get(name, '000001.txt, line 2')}: the box is inverted" in refusal(*paths)


@pytest.mark.parametrize("name", WRITERS)
def test_detections_on_an_unknown_image(tmp_path, name):
    truth, detections = write(
        tmp_path, name, "csv", [*FOUND, FOUND[0]._replace(image="stray", score=2)]
    )
    if name in ("yolo", "csv"):  # these cannot list images without objects
        result = scored(truth, detections, image_size=SIZE)
        assert noticed(result, "does not name") and noticed(result, "stray")
        assert result.summary["mAP"] < EXPECTED["coco"].summary["mAP"]
    else:
        message = refusal(truth, detections)
        assert "does not list: 'stray.jpg'" in message and f"line {len(FOUND) + 2}" in message


@pytest.mark.parametrize("name", WRITERS)
def test_no_image_names_in_common(tmp_path, name):
    renamed = [row._replace(image=f"frame_{row.image}") for row in FOUND]
    assert "no image names in common" in refusal(*write(tmp_path, name, "csv", renamed))


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("empty", ["list.json", "header.csv", "folder", "files"])
def test_no_detections_score_zero(tmp_path, name, empty):
    put(tmp_path / "list.json", [])
    put(tmp_path / "header.csv", "image,label,x,y,w,h,score\n")
    folder(tmp_path / "folder", {})
    folder(tmp_path / "files", {"000001.txt": ""})
    result = scored(WRITERS[name](tmp_path / "t", OBJECTS), tmp_path / empty)
    assert result.summary["mAP"] == 0 and noticed(result, "no detections")


def test_the_format_can_be_named(tmp_path):
    truth, detections = (
        path.rename(path.with_suffix(".dat")) for path in write(tmp_path, "coco", "csv")
    )
    assert "--truth-format" in refusal(truth, detections)
    assert_expected(ll.load(truth, detections, truth_format="coco", detections_format="CSV"))
    assert "Unknown format" in refusal(truth, detections, truth_format="xlsx")


def test_wrong_paths_are_refused(tmp_path):
    truth, detections = write(tmp_path, "coco", "yolo")
    assert "no such file" in refusal(truth, tmp_path / "typo.json")
    assert "it holds only 'd', 't'" in refusal(truth, tmp_path)
    assert "it holds nothing" in refusal(folder(tmp_path / "empty", {}), detections)
    assert "cannot be read" in refusal(tmp_path, detections, truth_format="coco")
    assert "no known format" in refusal(truth, put(tmp_path / "notes.txt", "to do: label"))
    assert "takes paths" in refusal({"images": []}, detections)


@pytest.mark.parametrize("name", ["coco", "csv", "kitti"])
def test_other_encodings_are_refused(tmp_path, name):
    paths = write(tmp_path, name, name)
    for file in (tmp_path / "t").iterdir():
        file.write_bytes(file.read_text(encoding="utf-8").encode("utf-16"))
    assert "Save it as UTF-8" in refusal(*paths)


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    huge = put(tmp_path / "huge.json", "[")
    os.truncate(huge, 2 * 1024**3 + 1)  # sparse, so it takes no room
    assert "over 2 GiB" in refusal(huge, huge)
    huge.unlink()


def test_too_many_boxes_in_one_image(tmp_path):
    truth = folder(tmp_path / "t", {"a.txt": "0 .5 .5 .2 .2"})
    detections = folder(tmp_path / "d", {"a.txt": "0 .5 .5 .2 .2 .9\n" * 100_001})
    assert "100,001 boxes" in refusal(truth, detections)
