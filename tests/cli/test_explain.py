"""`lessons explain`, on files."""

import json

import pytest
from click.testing import CliRunner

from lessons_lib.cli import main


@pytest.fixture
def run(tmp_path):
    """One of two cars is found. The other's image has no detection."""
    truth, found = tmp_path / "truth.csv", tmp_path / "found.csv"
    truth.write_text("image,label,x1,y1,x2,y2\na,car,0,0,50,50\nb,car,0,0,50,50\n")
    found.write_text("image,label,x1,y1,x2,y2,score\na,car,0,0,50,50,0.9\n")
    return lambda *options: CliRunner().invoke(main, ["explain", str(truth), str(found), *options])


def test_the_walk_in_words(run):
    assert "From ultralytics to coco" in run().stdout
    said = run("--from", "ultralytics-8.3", "--to", "voc12").stdout
    assert "mAP goes from 0.7500 to 0.5000. What matters is the way to measure the area" in said


def test_a_reported_percentage_as_json(run):
    result = json.loads(run("--reported", "99.5%", "--json").stdout)
    assert result["reported"] == 0.995 and result["from"] == result["leads"][0]["protocol"]
    assert "On the files as they are, mAP under ultralytics is 0.4950." in result["sentences"]
    assert result["leads"][0]["accidents"] == ["without the 1 image with no detections"]
    assert [step["mAP"] for step in result["steps"]][::5] == pytest.approx([0.495, 51 / 101])


def test_a_last_digit_of_0_counts(run):
    assert "mAP under voc07" in run("--reported", "0.55", "--from", "voc07").stdout
    assert "Nothing fits" in run("--reported", "0.550", "--from", "voc07").stdout


def test_metric_classes_and_iou(run):
    options = ["--metric", "mAR1", "--metric", "mAR10", "--classes", "car", "--iou", "0.7"]
    result = json.loads(run("--reported", "0.500", "--json", *options).stdout)
    assert [lead["metric"] for lead in result["leads"]] == ["mAR1", "mAR10"]
    assert run("--classes", "bus").exit_code == run("--metric", "mAP50").exit_code == 2
    assert run("--reported", "0.5", "--reported", "0.6").exit_code == 2


def test_the_cap_can_be_lifted_as_its_notice_advises(run):
    result = json.loads(run("--max-detections", "none", "--json").stdout)
    assert result["to"] == "coco (max_detections=None)"


def test_a_mistyped_number_is_refused(run):
    result = run("--reported", "mAP")
    assert result.exit_code == 2 and "percentage" in result.stderr
