import math

import pytest

import lessons_lib as ll
from tests.support.label_files import noticed, put, refusal, scored

HEADER = "image,label,x,y,w,h\n"
FOUND = "image,label,score,x,y,w,h\na,red car,0.9,10.5,20,40,30\n"


@pytest.fixture
def pair(tmp_path):
    return lambda t, d=FOUND: (put(tmp_path / "t.csv", t), put(tmp_path / "d.csv", d))


@pytest.mark.parametrize(
    "table",
    [
        "image,label,xmin,ymin,xmax,ymax\na,red car,10.5,20,50.5,50",
        "Y2,X2,Y1,X1,Class,FileName\n50,50.5,20,10.5,red car,C:\\photos\\a.JPG",
        "image_id,category,cx,cy,w,h\na,red car,30.5,35,40,30",
        "file,class name,x_center,y_center,width,height\na.png,red car,30.5,35,40,30",
        "image,label,bbox_x,bbox_y,bbox_width,bbox_height\na,red car,10.5,20,40,30",
        "image,label,left (px),top (px),width (px),height (px)\na,red car,10.5,20,40,30",
        "image;label;x;y;w;h\na;red car;10,5;20;40;30",
        "image\tlabel\tx\ty\tw\th\na\tred car\t10.5\t20\t40\t30",
        "sep=;\nimage;label;x;y;w;h\na;red car;10,5;20;40;30;\n;;;;;",
        'Labels, "final"\n\nimage,label,note,x,y,w,h\n,,,,,,\na,red car,"1,\n2",10.5,20,40,30\n \n',
        'image , label , x , y , w , h\na , "red car", 1.05e1 , 20 , 40 , 30',
        "filename,width,height,class,xmin,ymin,xmax,ymax\na.jpg,640,480,red car,10.5,20,50.5,50",
        "image,label,width,height,x,y,w,h\na,red car,640,480,10.5,20,40,30",
        "image,class,name,x,y,w,h\na,7,red car,10.5,20,40,30",
        "image,label,x,y,w,h\na,red\u00a0car,10.5,20,40,30",
        "name,class,x,y,w,h\na.jpg,red car,10.5,20,40,30",
    ],
)
def test_layouts(pair, table):
    truth, detections = ll.load(*pair(table))
    assert truth.boxes.tolist() == [[10.5, 20, 50.5, 50]] and truth.class_names == ("red car",)
    assert list(truth.image_sizes.values()) == ([(640, 480)] if "640" in table else [])
    assert ll.evaluate(truth, detections).summary["mAP"] == 1


def test_a_row_with_only_an_image_names_an_image_without_objects(pair):
    paths = pair(f"{HEADER}a,red car,10.5,20,40,30\nb,,,,,", f"{FOUND}b,red car,1,5,5,20,20")
    result = scored(*paths)
    assert result.summary["mAP"] == 0.5 and not result.notices


def test_flags(pair):
    table = "image,label,x,y,w,h,difficult,iscrowd\na,b,1,1,9,9,TRUE,\na,b,1,1,9,9,0,1"
    truth, _ = ll.load(*pair(table))
    assert truth.difficult.tolist() == [True, False] and truth.crowd.tolist() == [False, True]


def test_one_class_however_it_is_typed(pair):
    rows = [f"a,{name},1,1,9,9\n" for name in ("café", "cafe\u0301", " café ")]
    assert ll.load(*pair(HEADER + "".join(rows)))[0].class_names == ("café",)


@pytest.mark.parametrize("twin", ["Red car", "red car.", "ｒｅｄ car"])
def test_names_that_look_like_one_class_stay_apart_with_a_notice(pair, twin):
    result = scored(*pair(f"{HEADER}a,red car,10.5,20,40,30\na,{twin},90,90,9,9"))
    assert result.summary["mAP"] == 0.5 and noticed(result, f"no detections of {twin!r}")


def test_ids_that_a_data_frame_wrote_as_floats(pair):
    paths = pair(f"{HEADER}3.0,1.0,1,1,9,9", "image,label,x,y,w,h,conf\n3,1,1,1,9,9,0.5")
    assert scored(*paths).summary["mAP"] == 1


def test_fractions_on_both_sides_are_not_small_objects(pair):
    paths = pair(f"{HEADER}a,b,.1,.1,.5,.5", "image,label,x,y,w,h,score\na,b,.1,.1,.5,.5,1")
    result = scored(*paths)
    assert result.summary["mAP"] == 1 and math.isnan(result.summary["mAP_small"])
    result = scored(*paths, image_size=(400, 400))
    assert result.summary["mAP_large"] == 1 and noticed(result, "look normalised")


@pytest.mark.parametrize(
    "table, words",
    [
        ("", "the file is empty"),
        ("a,car,1,2,3,4", "line 1: the header lacks an image column"),
        ("image,x,y,w,h\na,1,2,3,4", "lacks a label column"),
        ("image,label,width,height,xmin,ymin,xmax\na,b,64,48,1,2,3", "lacks box columns"),
        ("image,label,x,y,w,h,X\na,b,1,2,3,4,5", "two columns are called 'x'"),
        (f"{HEADER}a,b,1,2,3,4\n\na,b,1,n/a,3,4", "line 4: y is 'n/a'"),
        (f"{HEADER}a,b,1,2,3", "line 2: h is missing"),
        (f"{HEADER}a,b,,2,3,4", "line 2: x is missing"),
        (f"{HEADER}a,b,1,2,3,NaN", "line 2: the box is [1.0, 2.0, 3.0, nan]"),
        (f"{HEADER}a,,1,2,3,4", "line 2: label is empty"),
        (f"{HEADER}a,b,1,5,2,3,4", "line 2: the row has 7 cells"),
        (f'{HEADER}a,b,"1,234",2,3,4', "line 2: x is '1,234'"),
        ("image;label;x;y;w;h\na;b;1.234;2,5;3;4", "both points and commas"),
        ('image,label,x,y,w,h,note\na,b,1,2,3,4,"oops\na,b,5,6,7,8,', "line 2: broken CSV"),
        (HEADER + "a,b,1,2,3,4\n" * 700 + "a,b,1,2,3,?", "line 702: h is '?'"),
    ],
    ids=lambda value: value[-30:],
)
def test_bad_tables(pair, table, words):
    message = refusal(*pair(table))
    assert "t.csv" in message and words in message
