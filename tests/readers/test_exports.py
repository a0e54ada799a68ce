"""Files as labelling tools, data sets and spreadsheets save them."""

import pytest
from click.testing import CliRunner

import lessons_lib as ll
from lessons_lib.cli import main
from lessons_lib.readers import load_several
from tests.support.label_files import (
    WRITERS,
    instances,
    put,
    record,
    refusal,
    scene,
    scored,
    write_yolo,
)
from tests.support.small_inputs import COCO, CSV, HEAD, HIT, LINE, ROWS, SIZED, A, load, table


def mean_ap(path, files):
    return ll.evaluate(*load(path, files)).summary["mAP"]


@pytest.mark.parametrize("n_images", [1, 30])
@pytest.mark.parametrize("first", [[], ["cars"], ["car"]])
def test_yolo_detections_against_a_single_class_numbered_1(tmp_path, n_images, first):
    images = [SIZED[0] | {"id": i, "file_name": f"{i}_jpg.rf.5e.jpg"} for i in range(n_images)]
    truth = instances(*(record(A, i) for i in range(n_images)), images=images)
    truth["categories"] += [{"id": 0, "name": name} for name in first]
    files = {"t.json": truth} | {f"d/{i}_jpg.rf.5e.txt": f"{LINE} .9" for i in range(n_images)}
    with pytest.raises(ll.InputError, match=r"class_offset=1\."):
        load(tmp_path, files)
    assert mean_ap(tmp_path, files | {"--class_offset": 1}) == 1
    assert mean_ap(tmp_path, files | {"--as_declared": True}) == 0


def test_a_wrong_class_of_the_list_is_only_a_mistake(tmp_path):
    truth = instances(record(A), names=["car", "bus"])
    assert mean_ap(tmp_path, COCO | {"t.json": truth, "d.json": [HIT | {"category_id": 2}]}) == 0


def in_folders(ours, theirs):
    found = table(HEAD, f"{theirs},car,{ROWS[0]}")["d.csv"]
    return table(HEAD, f"{ours},car,{ROWS[0]}") | {"d.csv": found}


@pytest.mark.parametrize(
    "names",
    [
        ("left/0.jpg", "right/0.jpg"),
        ("left/0.jpg", "C:\\data\\right\\0.png"),
        ("valid/images/a.jpg", "test/images/a.jpg"),
    ],
)
def test_one_file_name_in_two_folders_may_be_two_images(tmp_path, names):
    with pytest.raises(ll.InputError, match="pair_images='name'"):
        load(tmp_path, in_folders(*names))
    assert mean_ap(tmp_path, in_folders(*names) | {"--pair_images": "name"}) == 1


@pytest.mark.parametrize("ours", ["0.jpg", "left/0.jpg", "images/0.jpg", "/home/left/0.jpg"])
def test_one_folder_written_in_two_ways(tmp_path, ours):
    assert mean_ap(tmp_path, in_folders(ours, "/data/left/images/0.jpg")) == 1


def test_open_images_fractions_against_pixels(tmp_path):
    files = CSV | {"t.csv": "ImageID,LabelName,XMin,XMax,YMin,YMax\na,car,.1,.5,.1,.4"}
    with pytest.raises(ll.InputError, match="image_size="):
        load(tmp_path, files)
    assert mean_ap(tmp_path, files | {"--image_size": "100x100"}) == 1


def test_mot_rows_that_do_not_count(tmp_path):
    truth = f"{HEAD},conf\na,car,{ROWS[0]},1"
    with pytest.raises(ll.InputError, match="line 3.*Remove those rows"):
        load(tmp_path, CSV | {"t.csv": f"{truth}\na,car,{ROWS[1]},0"})
    assert mean_ap(tmp_path, CSV | {"t.csv": truth}) == 1


@pytest.mark.parametrize("first", [0, 2])
def test_frames_counted_from_another_number(tmp_path, first):
    def frames(start):
        rows = [f"{start + i},car,{10 + 5 * i},10,40,30,1" for i in range(30)]
        return "\n".join(["frame,label,x,y,w,h,conf", *rows])

    with pytest.raises(ll.InputError, match=f"Add {1 - first} to the image numbers"):
        load(tmp_path, {"t.csv": frames(1), "d.csv": frames(first)})
    assert mean_ap(tmp_path, {"t.csv": frames(1).rsplit("\n", 1)[0], "d.csv": frames(1)}) == 1


def test_image_numbers_that_a_spreadsheet_has_rounded(tmp_path):
    with pytest.raises(ll.InputError, match="rounded"):
        load(tmp_path, in_folders("1.70123E+12", "1.70123E+12"))


def test_a_table_with_tabs_saved_as_txt(tmp_path):
    assert mean_ap(tmp_path, CSV | {"t.csv": None, "t.txt": CSV["t.csv"].replace(",", "\t")}) == 1


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("role", ["truth", "detections"])
def test_an_encoding_is_named_and_never_detected(tmp_path, name, role, encoding):
    paths = [WRITERS[name](tmp_path / side, rows) for side, rows in zip("td", scene())]
    expected = scored(*paths).summary["mAP"]
    for file in list(tmp_path.glob("*/*")):
        text = (
            file.read_text(encoding="utf-8").replace("Pedestrian", "行人").replace("000002", "图像")
        )
        file.unlink()
        renamed = file.with_name(file.name.replace("Pedestrian", "行人").replace("000002", "图像"))
        put(renamed, text.encode(encoding if file.parent.name == role[0] else "utf-8"))
    if (name, role, encoding) != ("voc", "truth", "utf-16"):  # XML's byte-order mark declares it
        assert f"--{role}-encoding" in refusal(*paths)
    result = scored(*paths, **{f"{role}_encoding": encoding})
    assert result.summary["mAP"] == pytest.approx(expected) and "行人" in result.per_class


def test_a_table_in_fractions_is_scaled_by_sizes_that_are_known(tmp_path):
    files = {"t.json": instances(record(A), images=SIZED)}
    files["d.csv"] = f"{HEAD},score\na,car,.1,.1,.4,.3,.9"
    assert mean_ap(tmp_path, files) == 1
    assert mean_ap(tmp_path, files | {"--as_declared": True}) == 0


@pytest.mark.parametrize("second", ["", "1"])
def test_a_truth_may_leave_its_confidence_blank(tmp_path, second):
    truth = f"{HEAD},Confidence\na,car,{ROWS[0]},\na,car,{ROWS[1]},{second}"
    result = ll.evaluate(*load(tmp_path, CSV | {"t.csv": truth}))
    assert result.summary["mAP"] == pytest.approx(51 / 101) and not result.notices


def test_inverted_truth_is_left_out_only_on_request(tmp_path):
    files = COCO | {"t.json": instances(record([9, 9, -2, 5], iscrowd=1), record(A))}
    with pytest.raises(ll.InputError, match=r"annotations\[0\].*1 of 2.*as_declared=True"):
        load(tmp_path, files)
    result = ll.evaluate(*load(tmp_path, files | {"--as_declared": True}))
    assert result.summary["mAP"] == 1 and "left out as inverted: 1" in result.notices[0]


def test_an_infinite_corner_is_not_left_out_as_inverted(tmp_path):
    truth = "image,label,x1,y1,x2,y2\na,car,inf,1,5,5"
    with pytest.raises(ll.InputError, match="line 2.*finite"):
        load(tmp_path, CSV | {"t.csv": truth, "--as_declared": True})


def test_data_yaml_points_to_its_labels(tmp_path):
    labels = put(tmp_path / "valid/labels/a.txt", LINE).parent
    assert repr(str(labels)) in refusal(put(tmp_path / "data.yaml", "names: [car]"), labels)


def test_an_unknown_option_lists_the_known_ones():
    with pytest.raises(ll.InputError, match="Unknown option 'size'.*image_size"):
        ll.load("t.csv", "d.csv", size=3)


def test_ultralytics_text_files_against_its_own_json(tmp_path):
    objects, found = scene()
    records = [
        record(ll.convert_boxes(r.box, "xyxy", "xywh")[0], r.image, r.label + 1, score=r.score)
        for r in found
    ]
    paths = write_yolo(tmp_path / "t", objects), write_yolo(tmp_path / "a", found)
    paths += (put(tmp_path / "predictions.json", records),)
    command = ["compare", *map(str, paths), "--image-size=512x256", "--resamples=20", "--json"]
    refused = CliRunner().invoke(main, command)
    assert refused.exit_code == 2 and "--class-offset 0,-1, or" in refused.stderr
    cured = CliRunner().invoke(main, [*command, "--class-offset", "0,-1"])
    assert cured.exit_code == 0
    truth, both = load_several(paths[0], paths[1:], image_size=(512, 256), class_offset=[0, -1])
    assert ll.compare(truth, *both, resamples=20).difference == 0
