"""Input that could be read in two ways gets the right result, or a notice."""

import pydoc

import pytest
from PIL import Image

import lessons_lib as ll
from tests.support.label_files import instances, put, record, xml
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
    SIZED,
    STEMS,
    VOC,
    YOLO,
    A,
    B,
    classes,
    exchanged,
    load,
    table,
)

RESULTS = {
    # Which image
    **{
        header: (exchanged(f"{header},x,y,w,h", f"{first},car", f"{second},car"), 0)
        for header, first, second in [
            ("filename,frame,label", "left.mp4,0", "right.mp4,0"),
            ("file,frame_id,label", "left,0", "right,0"),
            ("file,Frame Number,label", "left.avi,0", "left.avi,1"),
            ("video_id,frame,label", "1,0", "2,0"),
            ("source,frame,label", "a,0", "b,0"),
            ("sequence,camera,frame,label", "1,front,0", "1,back,0"),
            ("video,image,label", "a,0.jpg", "b,0.jpg"),
            ("folder,filename,label", "day,0.jpg", "night,0.jpg"),
            ("filename,path,label", "0.jpg,day/0.jpg", "0.jpg,night/0.jpg"),
            ("image_id,filename,label", "1,day.jpg", "1,night.jpg"),
            ("image_id,frame,label", "7,0", "7,1"),
            ("image,frame,label", "scan.tif,0", "scan.tif,1"),
        ]
    },
    "videos, found": (
        table("video,frame,label,x,y,w,h", *(f"{v},0,car,{ROWS[0]}" for v in "ab")),
        1,
    ),
    "one video": (
        COCO
        | {
            "d.json": None,
            **table("video,frame,label,x,y,w,h", f"v,1,car,{ROWS[0]}"),
            "t.csv": None,
        },
        1,
    ),
    "a folder column": (CSV | {"t.csv": f"folder,{HEAD}\nval,a.jpg,car,{ROWS[0]}\nval,b,,,,,"}, 1),
    "ids fit": ({"t.json": STEMS, "d.json": [HIT, record(B, 2, score=0.5)]}, 1),
    "stems fit": ({"t.json": STEMS, "d.json": [record(A, 2, score=1), record(B, 1, score=0)]}, 1),
    "a file is no id": (
        {"t.json": SAME_PLACE, "d.json": [record(A, "x/2.png", score=1)]},
        51 / 101,
    ),
    # Which column
    **{
        box: (CSV | {"t.csv": f"image,label,width,height,{box}\na,car,640,480,{ROWS[0]}"}, 1)
        for box in ["x,y,box_w,box_h", "x,y,bw,bh", "bbox_x,bbox_y,bbox_width,bbox_height"]
    },
    "the box's size beside corners": (
        {
            "t.csv": "image,label,x1,y1,x2,y2,width,height\na,0,10,10,50,40,40,30",
            "d/a.txt": f"{LINE} .9",
            "--image_size": "100x100",
        },
        1,
    ),
    "a number and a name": (CSV | {"t.csv": f"image,label,class,x,y,w,h\na,0,car,{ROWS[0]}"}, 1),
    "a coarser class": (CSV | {"t.csv": f"{HEAD},category\na,car,{ROWS[0]},vehicle"}, 1),
    # Which class
    "digits as ids": ({"t.json": DIGITS, "d.json": [HIT, record(B, label=2, score=0)]}, 1),
    "digits as names": (
        {"t.json": DIGITS, "d.json": [record(A, label=2, score=1), record(B, score=0)]},
        1,
    ),
    "digits in VOC": (
        {
            "t/a.xml": xml(("10", CORNERS)),
            "d.json": [record(A, "a", 1, score=1)],
            "--names": ["1", "10"],
        },
        1,
    ),
    "an empty namesake": (
        CSV | {"t.csv": None, "t.json": classes(["car", "car"], (A, 2), images=SIZED)},
        1,
    ),
    "an empty namesake last": (
        CSV | {"t.csv": None, "t.json": classes(["car", "car"], (A, 1), images=SIZED)},
        1,
    ),
    # Flags and rotation
    "unknown flag": (
        CSV | {"t.csv": f"{HEAD},IsGroupOf\na,car,{ROWS[0]},0\na,car,{ROWS[1]},-1"},
        51 / 101,
    ),
    "unknown iscrowd": (COCO | {"t.json": instances(record(A), record(B, iscrowd=-1))}, 51 / 101),
    "no rotation": (
        COCO | {"t.json": instances(record(A, attributes={"rotation": 0.0}, angle=0))},
        1,
    ),
    "half a turn": (COCO | {"t.json": instances(record(A, attributes={"rotation": 180}))}, 1),
    "a turned detection": (
        COCO | {"d.json": [record([15, 5, 30, 40], score=1, attributes={"rotation": 270})]},
        1,
    ),
    "a quarter turn in VOC": (
        VOC | {"t/a.xml": xml(("car", (15, 5, 45, 45), CVAT.format(90.0)))},
        1,
    ),
    # Stray files and encodings
    **{
        f"{name} in {side}": (files | {f"{side}/{name}": text}, 1)
        for files, side in [(YOLO, "t"), (YOLO, "d"), (KITTI, "t"), (VOC, "d")]
        for name, text in [
            ("00-names.txt", "0 car\n1 traffic light"),
            ("train.txt", "data/1.jpg\ndata/2.jpg"),
            ("notes.txt", "Exported in 2024, with 12 images"),
        ]
    },
    "other XML": (VOC | {"t/project.xml": "<project/>"}, 1),
    "XML among YOLO": (YOLO | {"t/project.xml": "<project/>"}, 1),
    "a namespace": (VOC | {"t/a.xml": VOC["t/a.xml"].replace(">", ' xmlns="urn:x">', 1)}, 1),
    **{
        code: (
            {
                "t/a.xml": f'<?xml version="1.0" encoding="{code}"?>{xml((name, CORNERS))}'.encode(
                    code
                ),
                f"d/{name}.txt": VOC["d/car.txt"],
            },
            1,
        )
        for code, name in [
            ("gb2312", "汽车"),
            ("GBK", "汽车"),
            ("Shift_JIS", "車"),
            ("EUC-KR", "차"),
            ("Big5", "車"),
            ("windows-1251", "авто"),
            ("UTF-16", "車"),
        ]
    },
}


@pytest.mark.parametrize("name", RESULTS)
def test_the_right_result(tmp_path, name):
    files, expected = RESULTS[name]
    assert ll.evaluate(*load(tmp_path, files)).summary["mAP50"] == pytest.approx(expected)


LVIS = [{"id": 1, "neg_category_ids": []}]
SOLID = "Car 0 0 0 10 10 50 40 1.5 1.6 3.9 1 1 30 0 .9"


@pytest.mark.parametrize(
    "files, words",
    [
        (
            COCO
            | {
                "t.json": instances(record(A), *(record([i, 0, 5, 5], iscrowd=1) for i in range(3)))
            },
            "3 of 4 objects are flagged as crowds",
        ),
        (COCO | {"t.json": instances(record(A), images=LVIS)}, "LVIS"),
        (COCO | {"d.json": [HIT, HIT]}, "50% of the boxes in 'd.json' repeat"),
        (YOLO | {"t/a.txt": f"{LINE}\n{LINE}"}, "50% of the boxes in 't' repeat"),
        (YOLO | {"t/labels.txt": "car"}, "skipped: 'labels.txt'"),
        (CSV | {"t.csv": f"{HEAD},ignore\na,car,{ROWS[0]},1"}, '"ignore" set: 1'),
        (CSV | {"t.csv": f"{HEAD},IsGroupOf\na,car,{ROWS[0]},0"}, "Open Images"),
        (KITTI | {"d/a.txt": SOLID}, "only their 2D boxes"),
    ],
)
def test_notices(tmp_path, files, words):
    assert words in " ".join(ll.evaluate(*load(tmp_path, files)).notices)


def test_an_empty_class_does_not_take_the_name_of_a_real_one(tmp_path):
    assert load(tmp_path, RESULTS["an empty namesake"][0])[0].class_names == ("car",)


def test_kitti_always_says_2d(tmp_path):
    assert "KITTI, 2D" in repr(ll.evaluate(*load(tmp_path, KITTI), protocol="kitti"))


@pytest.mark.parametrize("kind", ["jpg", "png", "tif", "webp"])
@pytest.mark.parametrize("orientation", [1, 3, 5, 6, 8])
def test_an_images_size_is_that_after_exif_rotation(tmp_path, kind, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    Image.new("RGB", (100, 200)).save(put(tmp_path / "images" / f"a.{kind}", b""), exif=exif)
    size = (200, 100) if orientation > 4 else (100, 200)
    assert load(tmp_path, YOLO)[0].image_sizes == {"a": size}


def test_help_shows_each_option_of_load():
    shown = pydoc.plain(pydoc.render_doc(ll.load))
    assert "*, truth_format: str | None = None" in shown and "as_declared: bool = False" in shown
