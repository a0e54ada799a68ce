import json
import os
import re
import shlex
import subprocess
import sys

import pytest
from click.testing import CliRunner

import lessons_lib as ll
from lessons_lib.cli import main
from lessons_lib.metrics.analysis.deployment import Deployment
from tests.support.label_files import (
    in_a_terminal,
    in_memory,
    instances,
    put,
    record,
    scene,
    write_coco,
    write_csv,
    write_yolo,
)

OBJECTS, FOUND = scene()
BOX = [10, 10, 40, 30]
READING = (
    "Read truth as COCO JSON, x y w h; detections as CSV, columns xmin ymin xmax ymax; images "
    "paired by name, classes by name."
)


def run(*arguments):
    return CliRunner().invoke(main, ["evaluate", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def paths(tmp_path):
    return write_coco(tmp_path, OBJECTS), write_csv(tmp_path, FOUND)


@pytest.mark.parametrize(
    "options, arguments",
    [
        ([], {}),
        (["--protocol", "voc07"], {"protocol": "voc07"}),
        (["--protocol", "KITTI"], {"protocol": "kitti"}),
        (["--iou", "0.8"], {"iou_threshold": 0.8}),
        (["--iou", "0.5,0.75"], {"iou_threshold": [0.5, 0.75]}),
        (
            ["--iou", "car=0.8,pedestrian=0.5, traffic light=0.6"],
            {"iou_threshold": {"car": 0.8, "pedestrian": 0.5, "traffic light": 0.6}},
        ),
        (["--max-detections", "1"], {"protocol": ll.COCO.replace(max_detections=1)}),
    ],
)
def test_json_is_what_the_library_gives(paths, options, arguments):
    with in_a_terminal():
        expected = ll.evaluate(*in_memory(OBJECTS, FOUND), **arguments).to_dict()
    expected["reading"] = READING
    assert json.loads(run(*paths, "--json", *options).stdout) == json.loads(json.dumps(expected))


def test_each_result_says_how_the_files_were_read(paths, tmp_path):
    result = run(*paths, "--report", tmp_path / "report.html")
    assert READING in result.stdout.splitlines()
    assert READING in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert ll.evaluate(*ll.load(*paths)).subset([101, 102]).reading == READING


def test_a_report_that_cannot_be_written_costs_no_scores(paths, tmp_path):
    result = run(*paths, "--json", "--report", paths[0] / "report.html")
    assert result.exit_code == 2 and "Choose another place" in result.stderr
    assert result.stdout == run(*paths, "--json", "--report", tmp_path / "report.html").stdout


def test_the_table_names_its_protocol(paths):
    result = run(*paths, "--protocol", "voc12")
    mean_ap = ll.evaluate(*in_memory(OBJECTS, FOUND), protocol="voc12").summary["mAP"]
    assert "protocol voc12" in result.stdout and f"{mean_ap:.3f}" in result.stdout
    assert "traffic light" in result.stdout and result.stderr == ""


def test_reading_options_reach_the_readers(tmp_path):
    found = write_yolo(tmp_path / "d", [row._replace(label=row.label + 1) for row in FOUND])
    (found / "classes.txt").unlink()
    options = ["--image-size", "512x256", "--detections-format", "yolo", "--class-offset", "-1"]
    result = run(write_yolo(tmp_path / "t", OBJECTS), found, "--json", *options)
    printed = json.loads(result.stdout)
    assert printed.pop("reading").endswith("classes by id after adding -1 to the ids.")
    assert printed == ll.evaluate(*in_memory(OBJECTS, FOUND)).to_dict()


def test_the_cap_has_a_notice_on_stderr_and_can_be_lifted(tmp_path):
    truth = put(tmp_path / "t.json", instances(record(BOX)))
    found = [record([90, 90, 9, 9], score=i) for i in range(100)] + [record(BOX, score=-1)]
    found = put(tmp_path / "d.json", found)
    table, capped = run(truth, found), json.loads(run(truth, found, "--json").stdout)
    assert "--max-detections" in table.stderr and "Notice" not in table.stdout
    assert capped["summary"]["mAP"] == 0 and "--max-detections" in capped["notices"][0]
    lifted = json.loads(run(truth, found, "--json", "--max-detections", "none").stdout)
    assert lifted["summary"]["mAP"] == pytest.approx(1 / 101) and not lifted["notices"]


@pytest.mark.parametrize("content", [None, "[{", [record(BOX)]])
def test_a_bad_file_gets_one_message_and_status_2(paths, tmp_path, content):
    bad = tmp_path / "bad.json" if content is None else put(tmp_path / "bad.json", content)
    result = run(paths[0], bad, "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.count("\n") == 1 and "bad.json" in result.stderr


@pytest.mark.parametrize(
    "option, value, words, fixed",
    [
        ("--iou", "half", "Write 0.5", "0.5"),
        ("--iou", "50", "at most 1", "1"),
        ("--iou", "car=0.5,car=0.7", "a class twice", "car=0.5,pedestrian=0.5,traffic light=0.5"),
        ("--iou", "car=0.7", "no IoU threshold for", "car=0.7,pedestrian=0.5,traffic light=0.5"),
        ("--max-detections", "0", "or none", "none"),
        ("--image-size", "640", "640x480", "640x480"),
        ("--pair-images", "stem", "'name'", "name"),
    ],
)
def test_bad_options_and_their_fixes(paths, option, value, words, fixed):
    result = run(*paths, option, value)
    assert result.exit_code == 2 and words in result.stderr
    assert run(*paths, option, fixed).exit_code == 0


def test_names_stay_text_in_any_terminal(tmp_path):
    names = ["[bold]猫\x1b]0;title\x07"]
    truth = put(tmp_path / "t.json", instances(record(BOX), names=names))
    command = [sys.executable, "-c", "from lessons_lib.cli import main; main()", "evaluate"]
    done = subprocess.run(
        [*command, truth, put(tmp_path / "d.json", [record(BOX, score=1)])],
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert done.returncode == 0 and rb"[bold]\u732b\x1b]0;title\x07" in done.stdout
    assert "\x1b" not in run(truth, tmp_path / "\x1b]0;title").stderr


def test_report(paths, tmp_path):
    report = put(tmp_path / "report.html", "old")
    result = run(*paths, "--protocol", "voc12", "--json", "--report", report)
    mean_ap = json.loads(result.stdout)["summary"]["mAP"]
    page = report.read_text(encoding="utf-8")
    assert "voc12" in page and f"{mean_ap:.3f}" in page and str(report) in result.stderr


def test_a_report_never_replaces_an_input(tmp_path):
    truth, labels = write_coco(tmp_path, OBJECTS), write_yolo(tmp_path / "d", FOUND)
    odd_name = truth.rename(tmp_path / "truth.html")
    for victim in (odd_name, labels / "000002.txt"):
        before = victim.read_bytes()
        result = run(odd_name, labels, "--truth-format", "coco", "--report", victim)
        assert result.exit_code == 2 and victim.read_bytes() == before
    other = tmp_path / "other.html"
    assert run(odd_name, labels, "--truth-format", "coco", "--report", other).exit_code == 0


def test_min_score_adds_counts_and_leaves_map_alone(paths, tmp_path):
    truth, detections = ll.load(*paths)
    kept = ll.match(truth, detections.select(min_score=0.6))
    assert 0 < kept.tp < ll.match(truth, detections).tp
    report = tmp_path / "report.html"
    found = json.loads(run(*paths, "--min-score", 0.6, "--json", "--report", report).stdout)
    assert found.pop("at_min_score")["summary"] == {
        **{name: getattr(kept, name) for name in ("tp", "fp", "fn", "precision", "recall", "f1")},
        "fp_per_image": kept.fp / len(truth.images),
    }
    assert found == json.loads(run(*paths, "--json").stdout)
    for text in (run(*paths, "--min-score", 0.6).stdout, report.read_text(encoding="utf-8")):
        assert "FP per image" in text and f"{kept.recall:.3f}" in text


def test_a_min_score_above_1_is_kept_where_the_scores_go_above_1():
    truth, detections = ll.pedestrian_scene()
    result = ll.evaluate(truth, detections.replace(scores=100 * detections.scores))
    assert Deployment(result, 50).summary["tp"] == 6


def test_classes_and_a_min_score_for_each(paths):
    whole = json.loads(run(*paths, "--json", "--min-score", 0.6).stdout)
    name = next(iter(whole["per_class"]))
    options = ["--json", "--min-score", f"{name}=0.6"]
    one = json.loads(run(*paths, *options, "--classes", name).stdout)
    assert one["per_class"] == {name: pytest.approx(whole["per_class"][name])}
    assert one["at_min_score"]["per_class"] == {name: whole["at_min_score"]["per_class"][name]}
    assert "no score threshold for" in run(*paths, *options).stderr


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--min-score", "0,5"], "Write 0.5, or car"),
        (["--min-score", "40"], "For 40 %, write 0.4."),
        (["--min-score", "nan"], "Give a number"),
        (["--min-score", "unicorn=0.5"], "no class 'unicorn'"),
        (["--classes", "unicorn"], "no class 'unicorn'"),
        (["--classes", ","], "No class is chosen"),
        (["--report", "report.pdf"], "print that page"),
    ],
)
def test_unusable_choices_give_no_result(paths, tmp_path, monkeypatch, options, words):
    monkeypatch.chdir(tmp_path)
    result = run(*paths, *options)
    assert (result.exit_code, result.stdout) == (2, "") and words in result.stderr
    assert not list(tmp_path.glob("report*"))


def test_classes_may_be_repeated_and_no_other_option_loses_a_value(paths):
    twice = run(*paths, "--json", "--classes", "Car", "--classes", "traffic light")
    assert list(json.loads(twice.stdout)["per_class"]) == ["Car", "traffic light"]
    refused = run(*paths, "--iou", "Car=0.7", "--iou=Pedestrian=0.5")
    assert refused.exit_code == 2 and "--iou is given twice" in refused.stderr


def test_the_cure_for_a_class_without_detections_can_be_pasted(tmp_path):
    paths = write_coco(tmp_path, OBJECTS), write_csv(tmp_path, [r for r in FOUND if r.label])
    cure = re.search(r"no detections of 'Car'.*(--classes .*)\.", run(*paths).stderr)[1]
    cured = json.loads(run(*paths, "--json", *shlex.split(cure)).stdout)
    assert list(cured["per_class"]) == ["Pedestrian", "traffic light"] and not cured["notices"]
    assert (cured["images_with_objects"], cured["images_without_detections"]) == (19, 1)


@pytest.mark.parametrize("encoding", ["cp1252", "cp936"])
@pytest.mark.parametrize("found", ["图,🐕,1,1,9,9,1", "圖ß,🐕,1,1,9,9,1"])
def test_any_name_prints_on_a_redirected_windows_stream(tmp_path, encoding, found):
    truth = put(tmp_path / "真ß.csv", "image,label,x,y,w,h\n图,猫ß,1,1,9,9")
    detections = put(tmp_path / "d.csv", f"image,label,x,y,w,h,score\n{found}")
    command = [sys.executable, "-m", "lessons_lib", "evaluate", truth, detections]
    done = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": encoding}
    )
    assert done.returncode == (0 if found[0] == "图" else 2) and b"Traceback" not in done.stderr
    assert b"\\" in done.stderr
