import base64
import html
import re
from pathlib import Path

import pytest
from PIL import Image

import lessons_lib as ll
from lessons_lib.report.analysis import Analysis
from lessons_lib.report.findings import findings

pytestmark = pytest.mark.filterwarnings("error")


TRUTH = ll.scenes.streets(150)

DETECTIONS = ll.scenes.simulate_detector(TRUTH)

NOTHING = DETECTIONS.select(min_score=2)

BOX = [0, 0, 50, 50]


@pytest.fixture
def report(tmp_path):
    def write(*sides, **options):
        ll.write_report(tmp_path / "report.html", *sides, **options)
        return (tmp_path / "report.html").read_text(encoding="utf-8")

    return write


def said(*sides, **options):
    return " ".join(findings(Analysis(*sides, **options)))


def test_the_threshold_as_printed_gives_the_counts_as_printed():
    pattern = r"best F1, with scores from (\S+), it finds (\d+) of (\d+) objects .*? It gives (\d+)"
    score, *counts = map(float, re.search(pattern, said(TRUTH, DETECTIONS)).groups())
    matches = ll.match(TRUTH, DETECTIONS, score)
    assert counts == [matches.tp, len(TRUTH), matches.fp]
    assert matches.f1 == pytest.approx(ll.match(TRUTH, DETECTIONS).curve().f1.max())


@pytest.mark.parametrize(
    ("truth", "detections", "words"),
    [
        (TRUTH, NOTHING, "There are no detections"),
        (TRUTH.select([]), DETECTIONS, "nothing to evaluate"),
        (ll.Truth([], [], []), NOTHING, "nothing to evaluate"),
        (ll.Truth([BOX], "a", 1), ll.Detections([BOX], [-2], "a", 1), "There is no error"),
        (ll.Truth([BOX], "a", 1), ll.Detections([[60, 0, 70, 9]], [1], "a", 1), "can help"),
        (ll.Truth([[0, 0, 1, 1]], "a", 1, normalised=True), NOTHING, "not measured in pixels"),
    ],
)
def test_extreme_input_gets_a_page_that_says_so(report, truth, detections, words):
    page = report(truth, detections)
    assert words in page and not re.search(r"\b(nan|inf|None)\b", page.split("base64")[0])


def test_rotated_boxes_are_scored_but_not_drawn_upright(report):
    truth = ll.Truth([[0, 0, 4, 2, 0.5], [9, 9, 4, 2, 0]], "car", 1, box_format="bev")
    detections = ll.Detections([[0, 0, 4, 2, 0.5]], [0.9], "car", 1, box_format="bev")
    page = report(truth, detections, protocol="bev")
    assert "mAP is 0.505" in page and "does not draw rotated boxes" in page


def test_kitti_takes_other_numbers_from_plain_matching_at_its_thresholds(report):
    truth = ll.Truth([BOX] * 4, ["Car", "Pedestrian", "Tram", "DontCare"], [1, 2, 3, 4])
    loose = [[0, 0, 30, 50]] * 4  # IoU 0.6
    labels = ["car", "pedestrian", "tram", "car"]
    detections = ll.Detections(loose, [0.9, 0.8, 0.7, 0.6], labels, [1, 2, 3, 4])
    outcomes = Analysis(truth, detections, "kitti").matches.detection_outcomes
    assert outcomes.tolist() == ["FP", "TP", "ignored"]
    assert "plain matching, as in chapter 3" in report(truth, detections, protocol="kitti")
    assert Analysis(truth, detections, "kitti", iou_threshold=0.5).matches.tp == 2


def test_photographs_are_embedded_and_a_lost_one_is_no_obstacle(report, tmp_path):
    Image.new("RGBA", (80, 60)).save(tmp_path / "a.png")
    paths = {name: tmp_path / f"{name}.png" for name in "ab"}
    page = report(ll.Truth([BOX] * 2, "car", ["a", "b"], image_paths=paths), NOTHING)
    assert page.count("data:image/jpeg") == page.count("could not be read") == 1
    assert str(tmp_path) not in page


def test_a_crowded_image_is_drawn_in_part(report):
    page = report(ll.Truth([BOX] * 5000, "car", 1), NOTHING)
    assert "Only 300 of its 5,000 boxes are drawn" in page and len(page) < 200_000


def test_the_same_input_gives_the_same_page(report):
    assert report(TRUTH, DETECTIONS) == report(TRUTH, DETECTIONS)


def test_a_failed_write_leaves_the_old_report_whole(report, tmp_path, monkeypatch):
    old = report(TRUTH, NOTHING)

    def fill_the_disk(path, content):
        with path.open("wb") as file:
            file.write(content[:100])
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(ll.InputError, match="report.html: No space left"):
        report(TRUTH, DETECTIONS)
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == [old]


def test_a_folder_is_not_overwritten(tmp_path):
    with pytest.raises(ll.InputError, match="is a folder"):
        ll.write_report(tmp_path, TRUTH, NOTHING)


def test_the_report_names_its_inputs_but_not_their_whole_paths(report, tmp_path):
    (run := tmp_path / "runs" / "second").mkdir(parents=True)
    (run / "labels.csv").write_text("image,label,x1,y1,x2,y2\na,car,0,0,50,50")
    (run / "found.csv").write_text("image,label,score,x1,y1,x2,y2\na,car,0.9,0,0,50,50")
    page = report(*ll.select_classes(*ll.load(run / "labels.csv", run / "found.csv"), "car"))
    assert "runs/second/labels.csv" in page and "runs/second/found.csv" in page
    assert str(tmp_path) not in page


def test_images_with_objects_and_no_detections_are_counted():
    truth = ll.Truth([BOX] * 4, "car", ["a", "b", "b", "c"], all_image_ids=[*"abcd"])
    detections = ll.Detections([BOX] * 2, [0.9, 0.1], ["car", "bus"], ["a", "c"])
    assert "Images with objects and no detection: 1 of 3." in said(truth, detections)
    assert "no detection: 0 of 2." in said(truth.select(image_ids=[*"acd"]), detections)


def test_a_gain_from_dropping_classes_is_called_that():
    detections = ll.Detections([BOX], [0.9], "car", 1)
    words = said(ll.Truth([BOX] * 2, ["car", "bus"], [1, 2]), detections)
    assert "from 0.500 to 1.000" in words and "all missed leaves the mean" in words
    assert "no object is found in 1 class: 'bus'" in words


@pytest.mark.parametrize(
    "protocol", [ll.KITTI, ll.VOC07, ll.ULTRALYTICS, ll.COCO.replace(max_detections=300)]
)
def test_captions_name_no_protocol_but_the_headings(report, protocol):
    truth = TRUTH.select(image_ids=TRUTH.images[:5])
    detections = DETECTIONS.select(image_ids=truth.images)
    page = html.unescape(report(truth, detections, protocol=protocol, min_score=0.5))
    plain = {"kitti (plain matching)"} if protocol == ll.KITTI else set()
    assert set(re.findall(r"[Pp]rotocol (\w.*?)(?:\. |\.?<)", page)) == {protocol.name} | plain


def test_the_deployed_counts_come_first_and_are_marked(report):
    page = report(TRUTH, DETECTIONS, min_score=0.4)
    at = ll.match(TRUTH, DETECTIONS, 0.4)
    order = ["intersection over union", f"finds {at.tp} of", "mAP is", "FP per image", "mAR100"]
    assert [*map(page.index, order)] == sorted(map(page.index, order))
    chart = base64.b64decode(re.search(r'svg\+xml;base64,([^"]+)', page)[1]).decode()
    assert "threshold 0.4 " in chart and "marks the threshold that you deploy" in page
    assert "precision recall" not in page.replace("_", " ")
    by_class = dict.fromkeys(TRUTH.class_names, 0.4)
    assert "marks the best F1" in report(TRUTH, DETECTIONS, min_score=by_class)


def test_classes_without_a_hit_are_those_of_the_deployed_table():
    truth = ll.Truth([BOX] * 3, ["car", "bus", "van"], [1, 2, 3])
    detections = ll.Detections([BOX] * 2, [0.9, 0.1], ["car", "bus"], [1, 2])
    assert "from 0.4, no object is found in 2 classes" in said(truth, detections, min_score=0.4)


def test_a_pdf_is_not_written(tmp_path):
    with pytest.raises(ll.InputError, match="it is a web page"):
        ll.write_report(tmp_path / "report.pdf", TRUTH, NOTHING)
    assert list(tmp_path.iterdir()) == []
