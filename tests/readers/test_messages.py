"""Each refusal gives a fix, and the input loads once that fix is applied."""

import json
import re

import numpy as np
import pytest

import lessons_lib as ll
from tests.support.label_files import in_a_terminal, instances, record, xml
from tests.support.small_inputs import (
    COCO,
    CORNERS,
    CSV,
    CVAT,
    DIGITS,
    HEAD,
    HIT,
    KITTI,
    LINE,
    ROWS,
    SAME_PLACE,
    VOC,
    YOLO,
    A,
    B,
    classes,
    load,
    named,
    table,
)


def edited(files, name, old, new):
    """A mistake in one file, and the fix that undoes it."""
    text = files[name] if isinstance(files[name], str) else json.dumps(files[name])
    assert old in text
    return files | {name: text.replace(old, new, 1)}, {name: files[name]}


VIDEOS = table("video,frame,label,x,y,w,h", f"a,0,car,{ROWS[0]}", f"b,0,car,{ROWS[1]}")
FOLDERS = table(HEAD, f"day/a.jpg,car,{ROWS[0]}", f"night/a.jpg,car,{ROWS[1]}", f"b,car,{ROWS[1]}")
TWO_CARS = table(HEAD, f"a,car,{ROWS[0]}", f"a,car,{ROWS[1]}")
TIE = {"t.json": SAME_PLACE, "d.json": [HIT, record([11, 10, 40, 30], 2, score=0.5)]}
UNCLEAR = {"t.json": DIGITS, "d.json": [HIT, record(B, score=0.5)]}
TWINS = {
    "t.json": classes(["car", "car"], (A, 1), (B, 2)),
    "d.json": [record(A, 1, "car", score=1)],
}
NUMBERED = VOC | {"d/car.txt": None, "d.json": [record(A, "a", 0, score=1)]}
RENAMED = {
    "t.json": instances(record(A), images=named("a")),
    "d.json": [HIT | {"file_name": "b.jpg"}],
}
AS_CSV = {"d/a.txt": None, "d.csv": CSV["d.csv"]}
ODD_SIZE = f"a,car,640,480,{ROWS[0]}", f"a,car,640,480,{ROWS[1]}"
# Words of each message, the input that gets it, and the changes that the message asks for.
FIXES = [
    # Paths and options
    ("Check the path", CSV | {"d.csv": None}, CSV),
    ("no such folder of images", CSV | {"--images": "p"}, {"p/a.png": b""}),
    ("none of the images", CSV | {"--images": "p", "p/b.png": b""}, {"p/a.png": b""}),
    ("cannot be read", CSV | {"--names": "n.txt"}, {"n.txt": "car"}),
    ("no class names here", CSV | {"--names": "n.txt", "n.txt": ""}, {"n.txt": "car"}),
    ("names: [cat, dog]", YOLO | {"t/data.yaml": "names: 3"}, {"t/data.yaml": "names: [cat, dog]"}),
    ("broken YAML", YOLO | {"t/data.yaml": "names: [a"}, {"t/data.yaml": "names: [a]"}),
    ("--truth-format", CSV | {"t.csv": None, "t.dat": CSV["t.csv"]}, {"--truth_format": "csv"}),
    ("Choose from", CSV | {"--truth_format": "xlsx"}, {"--truth_format": "csv"}),
    ("such as 640x480", YOLO | {"--image_size": "640"}, {"--image_size": "640x480"}),
    ("whole number", YOLO | {"--class_offset": 0.5}, {"--class_offset": 0}),
    ('"id" or "name"', CSV | {"--pair_images": "stem"}, {"--pair_images": "name"}),
    ("no label files", {"t/val/a.txt": LINE, "d/a.txt": f"{LINE} 1"}, {"t/val/a.txt": None} | YOLO),
    ("no line here is a label", YOLO | {"t/a.txt": "x", "t/b.txt": "y"}, {"t/b.txt": None} | YOLO),
    ("Save it as UTF-8", CSV | {"t.csv": CSV["t.csv"].encode("utf-16")}, CSV),
    (
        "--truth-encoding",
        CSV | {"t.csv": CSV["t.csv"].encode("utf-16")},
        {"--truth_encoding": "utf-16"},
    ),
    ("no known encoding", CSV | {"--truth_encoding": "chinese?!x"}, {"--truth_encoding": "gbk"}),
    (
        "--detections-encoding",
        YOLO | {"--names": "n.txt", "n.txt": "汽车".encode("gbk")},
        {"--detections_encoding": "gbk"},
    ),
    (
        "names: {1: cat, 2: dog}",
        NUMBERED | {"--names": "m.pbtxt", "m.pbtxt": "item {\n id: 0\n name: 'car'\n}"},
        {"--names": "m.yaml", "m.yaml": "names: {0: car}"},
    ),
    ("no commas", YOLO | {"t/a.txt": LINE.replace(" ", ",")}, YOLO),
    ("--image-size WxH", YOLO | AS_CSV | {"--names": ["car"]}, {"--image_size": "100x100"}),
    ("image's name", YOLO | {"t/b.txt": "lost", "d/b.txt": ""}, {"t/b.txt": None}),
    ("truth first", {"t.csv": CSV["d.csv"], "d.csv": CSV["t.csv"]}, CSV),
    ("a column called score", CSV | {"d.csv": CSV["t.csv"]}, CSV),
    ("as the 16th field", KITTI | {"d/a.txt": KITTI["t/a.txt"]}, KITTI),
    ("as its score", COCO | {"d.json": [HIT, record(B)]}, {"d.json": [HIT, record(B, score=0)]}),
    # Images
    ("same columns", VIDEOS | {"d.csv": f"{HEAD},score\n0,car,{ROWS[0]},1"}, VIDEOS),
    ("--pair-images id or --pair-images name", TIE, {"--pair_images": "id"}),
    ("--pair-images id or --pair-images name", TIE, {"--pair_images": "name"}),
    ("add --pair-images id", RENAMED, {"--pair_images": "id"}),
    ("Name the images alike", *edited(CSV, "d.csv", "\na,", "\nz,")),
    (
        "(5e1f-a.jpg)",
        {"t.json": instances(record(A), images=named("5e1f-a")), "d.csv": CSV["d.csv"]},
        {"t.json": instances(record(A), images=named("a"))},
    ),
    ("whole name", *edited(FOLDERS, "d.csv", "day/a", "a")),
    ("leave those images out", COCO | {"d.json": [HIT, record(A, 2, score=1)]}, COCO),
    (
        "Add them to the list",
        COCO | {"t.json": instances(record(A), record(A, 2))},
        {"t.json": instances(record(A), record(A, 2), images=[1, 2])},
    ),
    (
        "its own id",
        *edited(
            COCO | {"t.json": instances(record(A), images=named("a", "b"))},
            "t.json",
            '"id": 2',
            '"id": 1',
        ),
    ),
    (
        "Call that column frame",
        table("file,time,label,x,y,w,h", f"a.mp4,0.5,car,{ROWS[0]}"),
        table("file,frame,label,x,y,w,h", f"a.mp4,0.5,car,{ROWS[0]}"),
    ),
    ("call it video", *edited(VIDEOS, "t.csv", "video", "subject")),
    # Classes
    (
        "its own id",
        *edited(COCO | {"t.json": classes(["a", "b"], (A, 1))}, "t.json", '"id": 2', '"id": 1'),
    ),
    ("--names FILE", NUMBERED, {"--names": ["car"]}),
    ("Leave it out", CSV | {"--class_offset": 1}, {"--class_offset": 0}),
    ("--pair-classes id or --pair-classes name", UNCLEAR, {"--pair_classes": "id"}),
    ("--pair-classes id or --pair-classes name", UNCLEAR, {"--pair_classes": "name"}),
    ("add --pair-classes id", COCO | {"--names": {1: "Auto"}}, {"--pair_classes": "id"}),
    ("two classes are called 'car'", TWINS, {"d.json": [HIT], "--pair_classes": "id"}),
    ("whole list", NUMBERED | {"--names": {7: "bus"}}, {"--names": {0: "car", 7: "bus"}}),
    # COCO
    ("write []", COCO | {"d.json": ""}, {"d.json": "[]"}),
    ("or a results list", COCO | {"d.json": {"predictions": [HIT]}}, COCO),
    ("broken JSON", *edited(COCO, "d.json", "}]", "},]")),
    ("Fix or drop", *edited(COCO, "d.json", "40", "NaN")),
    ("A COCO record looks like", *edited(COCO, "d.json", "bbox", "box")),
    ("remove that field", *edited(COCO, "d.json", "{", '{"bbox_mode": 0, ')),
    ("crowd flag is 2", *edited(COCO, "t.json", '"bbox"', '"iscrowd": 2, "bbox"')),
    ("is inverted", *edited(COCO, "t.json", "40", "-40")),
    # CSV
    ("needs its header", CSV | {"d.csv": ""}, {"d.csv": f"{HEAD},score"}),
    ("Name the columns so", *edited(CSV, "t.csv", "label", "kind")),
    ("Rename or remove one", *edited(CSV, "t.csv", ",h", ",h,H")),
    (
        "Put quotes",
        CSV | {"t.csv": f"{HEAD}\na,car,red,{ROWS[0]}"},
        {"t.csv": f'{HEAD}\na,"car,red",{ROWS[0]}'},
    ),
    ("Check the quotes", *edited(CSV, "t.csv", "car", '"car')),
    ("one decimal mark", CSV | {"t.csv": "image;label;x;y;w;h\na;car;10,0;10.0;40;30"}, CSV),
    ("plain number", *edited(CSV, "t.csv", "40", "40px")),
    ("Fill it in", *edited(CSV, "t.csv", "car", "")),
    (
        "'label' or 'class'",
        CSV | {"t.csv": f"{HEAD},class\na,val,{ROWS[0]},car\na,val,{ROWS[1]},bus"},
        {"t.csv": f"image,part,x,y,w,h,class\na,val,{ROWS[0]},car\na,val,{ROWS[1]},bus"},
    ),
    (
        "'class_id' or 'label'",
        CSV | {"t.csv": f"{HEAD},class_id\na,car,{ROWS[0]},0\na,bus,{ROWS[1]},0"},
        CSV,
    ),
    (
        "'score' or 'conf'",
        TWO_CARS | {"d.csv": f"{HEAD},score,conf\na,car,{ROWS[0]},1,0\na,car,{ROWS[1]},0,1"},
        TWO_CARS,
    ),
    ("not the box's angle, remove it", CSV | {"t.csv": f"{HEAD},angle\na,car,{ROWS[0]},30"}, CSV),
    (
        "percent",
        CSV | {"t.csv": f"{HEAD},original_width,original_height\na,car,5,5,20,15,200,200"},
        {"t.csv": f"{HEAD},image_width,image_height\na,car,{ROWS[0]},200,200"},
    ),
    (
        "box_width and box_height",
        table("image,label,width,height,x,y,dx,dy", *ODD_SIZE),
        table("image,label,width,height,x,y,box_width,box_height", *ODD_SIZE),
    ),
    (
        "'w' or 'width'",
        table("image,label,w,h,x,y,width,height", *ODD_SIZE),
        table("image,label,w,h,x,y,box_width,box_height", *ODD_SIZE),
    ),
    (
        "another size",
        *edited(table("image,label,width,height,x,y,w,h", *ODD_SIZE), "t.csv", "640", "320"),
    ),
    # Text files and XML
    ("one CSV file", CSV | {"d.csv": None, "d/a.txt": "car 10 10 50 40"}, AS_CSV),
    ("one CSV file", CSV | {"d.csv": None, "d/a.txt": "car .9 10 10 50 40"}, AS_CSV),
    ("one CSV file", CSV | {"d.csv": None, "d/a.txt": "0 .9 10 10 50 40"}, AS_CSV),
    (
        "comp4_det_test_<class>.txt",
        {"t/a.xml": xml(("a", CORNERS)), "d/a.txt": VOC["d/car.txt"]},
        {"d/a.txt": None, "d/comp4_det_test_a.txt": VOC["d/car.txt"]},
    ),
    ("Divide x and w", YOLO | {"t/a.txt": "0 30 25 40 30"}, YOLO),
    ("only 4 fields", *edited(YOLO, "t/a.txt", " .25", "")),
    ("not a number", *edited(YOLO, "t/a.txt", ".25", "0,25")),
    ("whole number from 0 up", *edited(YOLO, "t/a.txt", "0", "-1")),
    ("has no score", YOLO | {"d/b.txt": LINE}, {"d/b.txt": f"{LINE} .1"}),
    ("divide them by 100", YOLO | {"d/a.txt": f"{LINE} 90"}, YOLO),
    ("Remove that column", *edited(YOLO, "t/a.txt", "0", "0 2")),
    ("14 numbers", *edited(KITTI, "t/a.txt", "Car", "Car 1 2")),
    ("image score xmin", VOC | {"d/car.txt": VOC["d/car.txt"] + "\na 1 2 3 4"}, VOC),
    (
        "Save it as UTF-8",
        VOC | {"t/a.xml": xml(("café", CORNERS)).encode("cp1252")},
        {"t/a.xml": xml(("café", CORNERS))},
    ),
    ("as Pascal VOC", VOC | {"t/a.xml": "<annotations/>"}, VOC),
    ("needs a <name>", *edited(VOC, "t/a.xml", "car", "")),
    ("Give a number", *edited(VOC, "t/a.xml", "50", "fifty")),
    ("Give 0 or 1", *edited(VOC, "t/a.xml", "<name>", "<difficult>x</difficult><name>")),
    ("of its own", *edited(VOC, "t/a.xml", "<name>", "<bndbox/><name>")),
]


@pytest.mark.parametrize("words, files, fix", FIXES, ids=[words for words, *_ in FIXES])
def test_the_fix_that_a_message_gives_works(tmp_path, words, files, fix):
    with in_a_terminal(), pytest.raises(ll.InputError, match=re.escape(words)):
        load(tmp_path / "before", files)
    with pytest.raises(ll.InputError) as in_python:
        load(tmp_path / "before", files)
    assert " --" not in str(in_python.value).replace("--save-conf", "YOLOv5's option")
    truth, detections = load(tmp_path / "after", files | fix)
    assert len(truth) and ll.evaluate(truth, detections).summary["mAP"] >= 0


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("wrong", [-2, -1, 1])
@pytest.mark.parametrize("names", [["a", "b", "c"], ["a", "b", "c", "d", "e"]])
def test_with_names_the_message_gives_the_offset_that_works(tmp_path, first, wrong, names):
    boxes = [(50 * i, 0, 50 * i + 40, 30) for i in range(6)]
    found = [
        record([box[0], 0, 40, 30], "a", first + i % 3, score=i) for i, box in enumerate(boxes)
    ]
    truth = xml(*((names[i % 3], box) for i, box in enumerate(boxes)))
    files = {"t/a.xml": truth, "d.json": found, "--names": names}
    with pytest.raises(ll.InputError, match=rf"class_offset={-first}\."):
        load(tmp_path, files | {"--class_offset": wrong - first})
    assert ll.evaluate(*load(tmp_path, files | {"--class_offset": -first})).summary["mAP"] == 1


@pytest.mark.parametrize(
    "files",
    [
        COCO | {"t.json": instances(record(A, attributes={"rotation": 30}))},
        COCO | {"t.json": instances(record(A, rotation=90))},
        COCO | {"t.json": instances(record([*A, 0.5]))},
        COCO | {"d.json": [HIT, HIT | {"angle": 0.5}]},
        COCO | {"d.json": [{"image_id": 1, "category_id": 1, "score": 1, "rbox": [*A, 0.5]}]},
        VOC | {"t/a.xml": xml(("car", CORNERS, CVAT.format(30)))},
        VOC | {"t/a.xml": xml(("car", CORNERS, "<robndbox/>"))},
        VOC | {"t/a.xml": xml(("car", CORNERS, "<angle>1</angle>"))},
        YOLO | {"t/a.txt": f"{LINE} -0.5"},
        CSV | {"t.csv": "image,label,x1,y1,x2,y2,x3,y3,x4,y4\na,car,1,0,2,1,1,2,0,1"},
        CSV | {"t.csv": f"{HEAD},Rotation (deg)\na,car,{ROWS[0]},30"},
    ],
)
def test_rotated_boxes_are_sent_to_the_call_that_evaluates_them(tmp_path, files):
    with pytest.raises(ll.InputError, match='rotated.*box_format="bev".*protocol="bev"'):
        load(tmp_path, files)
    box, rotated = [[30, 25, 40, 30, np.radians(30)]], {"box_format": "bev"}
    truth, found = ll.Truth(box, "car", 1, **rotated), ll.Detections(box, [1], "car", 1, **rotated)
    assert ll.evaluate(truth, found, protocol="bev").summary["mAP"] == 1
