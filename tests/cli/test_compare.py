import json
import re

import pytest
from click.testing import CliRunner

import lessons_lib as ll
from lessons_lib.cli import main
from lessons_lib.metrics.engine.summary import Curves
from tests.support.label_files import in_memory, scene, write_coco, write_csv, write_voc, write_yolo

OBJECTS, FOUND = scene()
WORSE = FOUND[1::2]


def run(*arguments):
    return CliRunner().invoke(main, ["compare", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def paths(tmp_path):
    return (
        write_coco(tmp_path, OBJECTS),
        write_csv(tmp_path, WORSE),
        write_voc(tmp_path / "b", FOUND),
    )


def test_json_is_what_the_library_gives(paths):
    (truth, a), (_, b) = in_memory(OBJECTS, WORSE), in_memory(OBJECTS, FOUND)
    expected = ll.compare(truth, a, b, 150, 3, protocol="voc12", iou_threshold=0.75)
    options = ["--resamples", 150, "--seed", 3, "--protocol", "voc12", "--iou", 0.75]
    printed = json.loads(run(*paths, "--json", *options).stdout)
    assert "B: Read truth as COCO JSON, x y w h; detections as Pascal VOC" in printed.pop("reading")
    assert printed == json.loads(json.dumps(expected.to_dict()))
    assert expected.low > 0


def test_the_table_gives_a_verdict_and_the_protocol(paths):
    result = run(*paths, "--resamples", 100, "--iou", 0.8)
    assert "protocol coco" in result.stdout and "B is better" in result.stdout
    assert "Notice" in result.stderr and "Notice" not in result.stdout


def test_one_detector_in_fractions_and_one_in_pixels(tmp_path):
    truth, a = write_yolo(tmp_path / "t", OBJECTS), write_yolo(tmp_path / "a", FOUND)
    arguments = [truth, a, write_csv(tmp_path, FOUND), "--json", "--resamples", 20]
    assert "--image-size" in run(*arguments).stderr
    summary = json.loads(run(*arguments, "--image-size", "512x256").stdout)["summary"]
    assert summary["a"] > 0 and summary["low"] == summary["high"] == 0


@pytest.mark.parametrize(
    "options",
    [
        ["--protocol", "kitti"],
        ["--resamples", 0],
        ["--seed", -1],
        ["--no-worse-than", -1],
        ["--min-score-b", 0.5],
        ["--no-worse-than", 0.1, "--no-worse-than", 0.2],
        ["--groups", "a", "--groups", "^."],
    ],
)
def test_what_cannot_be_compared_gets_status_2(paths, options):
    result = run(*paths, *options)
    assert (result.exit_code, result.stdout) == (2, "")


def test_groups_and_classes(paths):
    truth, a = ll.load(*paths[:2])
    name, groups = truth.class_names[0], {image: str(image)[-1] for image in truth.images}
    whole = ll.compare(truth, a, ll.load(paths[0], paths[2])[1], 50, groups=groups).to_dict()
    options = ["--json", "--resamples", 50, "--classes", name, "--groups"]
    found = json.loads(run(*paths, *options, "^.*(.)$").stdout)
    assert found["groups"] == len({*groups.values()})
    assert found["summary"] == pytest.approx(whole["per_class"][name])
    assert "finds no group" in run(*paths, *options, "drive").stderr
    assert "no regular expression" in run(*paths, *options, "(").stderr


def drives(folder, name):
    """40 frames of four drives, with numbers for ids."""
    images = [{"id": i, "file_name": name.format(i // 10, i)} for i in range(40)]
    cars = [{"image_id": i, "category_id": 1, "bbox": [10, 10, 50, 30]} for i in range(40)]
    truth = {"images": images, "categories": [{"id": 1, "name": "car"}], "annotations": cars}
    found = [car | {"score": 0.9 - i / 50} for i, car in enumerate(cars)]
    files = {"truth": truth, "old": found[:20], "new": found, "empty": []}
    for file, content in files.items():
        (folder / f"{file}.json").write_text(json.dumps(content), encoding="utf-8")
    return [folder / f"{file}.json" for file in files]


@pytest.mark.parametrize(
    ("name", "pattern"),
    [("drive{}_{:04}.jpg", "^[^_]+"), ("drive{}_{:04}.jpg", r"drive\d"), ("d{}/{}.jpg", "^[^/]+")],
)
def test_groups_are_found_in_file_names(tmp_path, name, pattern):
    truth, old, new, _ = drives(tmp_path, name)
    found = json.loads(run(truth, old, new, "--groups", pattern, "--json").stdout)
    assert (found["groups"], found["verdict"]) == (4, "unclear")


def test_groups_of_one_image_are_refused(tmp_path):
    result = run(*drives(tmp_path, "drive{}-{}.jpg")[:3], "--groups", "^[^_]+")
    assert result.exit_code == 2 and "one image" in result.stderr and "drive0-0" in result.stderr


def test_the_gate_sets_the_exit_status_and_has_the_last_line(tmp_path):
    truth, old, new, empty = drives(tmp_path, "{}_{}.jpg")
    for a, b, status in [(old, new, 0), (new, new, 0), (new, old, 1), (new, empty, 1)]:
        for options, judged in [([], "mAP"), (["--min-score", 0.2], "recall and precision")]:
            result = run(truth, a, b, "--resamples", 100, "--no-worse-than", 0.1, *options)
            last = result.output.splitlines()[-1]
            assert result.exit_code == status and last.startswith(["PASS", "FAIL"][status])
            assert f"Judged: {judged} of 'car'" in last
    assert run(truth, new, old).exit_code == 0
    fine = ["--min-score", 0.2, "--no-worse-than", 0.01]  # finer than 40 objects can show
    assert "precision may be 0.0750 lower" in run(truth, old, new, *fine).stdout
    assert run(truth, new, new, *fine).exit_code == 0
    options = ["--min-score", 0.2, "--min-score-b", 0.71, "--no-worse-than", 0, "--json"]
    result = run(truth, new, new, *options)
    recall = json.loads(result.stdout)["at_min_score"]["per_class"]["car"]["recall"]
    assert result.exit_code == 1 and recall["b"] == 10 / 40


def test_the_help_offers_no_protocol_that_is_refused():
    [offered] = re.findall(r"--protocol \[(.*)\]", run("--help").stdout)
    assert "coco" in offered and "kitti" not in offered


def test_ctrl_c_is_heard_between_short_stretches_of_work(monkeypatch):
    """Threads cannot be interrupted, so none may be given all the draws."""
    stretches = []

    def interrupted(curves, draws):
        stretches.append(len(list(draws)))
        raise KeyboardInterrupt

    monkeypatch.setattr(Curves, "resampled", interrupted)
    with pytest.raises(KeyboardInterrupt):
        ll.compare(*ll.scenes.two_models(50), resamples=100_000)
    assert max(stretches) < 1000
