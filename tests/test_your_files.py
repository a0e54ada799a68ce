"""The last part of chapter 8 and of the workshop, run cell by cell as a reader would."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import lessons_lib as ll

CHAPTERS = Path(__file__).parents[1] / "chapters"
TRUTH = "image,label,x1,y1,x2,y2\na,boat,10,10,60,40\n"
FOUND = "image,label,score,x,y,w,h\na,boat,0.9,10,10,50,{height}\n"


@pytest.fixture(autouse=True)
def workbook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path(".lessons-book.json").write_text("{}", encoding="utf-8")
    Path("truth.csv").write_text(TRUTH, encoding="utf-8")
    Path("found.csv").write_text(FOUND.format(height=30), encoding="utf-8")


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    with shell.builtin_trap:
        yield shell
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()


@pytest.mark.parametrize("name", ["08_your_detector", "workshop"])
def test_after_a_failed_load_every_later_cell_stops(shell, name):
    cells = nbformat.read(CHAPTERS / f"{name}.ipynb", as_version=4).cells
    cells = [cell for cell in cells if cell.cell_type == "code" and "exercise" not in cell.metadata]
    cells = [cell for cell in cells if "answer_board" not in cell.source]  # part of an exercise
    start = next(i for i, cell in enumerate(cells) if cell.source.startswith("TRUTH ="))
    paths, *later = [c.source for c in cells[start:] if "check" not in c.metadata.get("tags", [])]
    shutil.copytree(CHAPTERS / "data", "data")
    assert len(later) >= 3 and shell.run_cell(cells[0].source).success

    for mistake in ['"missing.json"', r'"C:\Users\me\found.json"', "runs/found.json"]:
        assert shell.run_cell(paths).success
        assert not shell.run_cell(paths.replace('"data/photos/detections.json"', mistake)).success
        for source in later:
            assert "No files are loaded" in str(shell.run_cell(source).error_in_exec)
    assert list(Path().glob("*.html")) == []


@pytest.mark.parametrize("name", ["08_your_detector", "workshop"])
def test_cures_work_in_the_cell_with_the_two_paths(shell, name, capsys):
    cells = [c.source for c in nbformat.read(CHAPTERS / f"{name}.ipynb", as_version=4).cells]
    paths = next(source for source in cells if source.startswith("TRUTH ="))
    paths = paths.replace("data/photos/truth.json", "t.csv").replace(
        "data/photos/detections.json", "d.csv"
    )
    evaluate = next(
        source for source in cells if "result = ll.evaluate(truth, detections, p" in source
    )
    rows = [
        f"a,{label},{60 * i},0,50,50" for i, label in enumerate(["Car"] * 110 + ["Van", "Cyclist"])
    ]
    Path("t.csv").write_text("\n".join(["image,label,x,y,w,h", *rows]), encoding="utf-8")
    found = [f"{row.replace('Van', 'Car')},{i / 200}" for i, row in enumerate(rows[:-1])]
    Path("d.csv").write_text("\n".join(["image,label,x,y,w,h,score", *found]), encoding="utf-8")

    def printed(cell):
        for source in ("import lessons_lib as ll", cell, evaluate):
            assert shell.run_cell(source).success
        return capsys.readouterr().out

    kitti = paths.replace('= "coco"', '= "kitti"')
    printed(kitti.replace("files.load()", re.search(r"files.load\(.*\)", printed(kitti))[0]))
    assert shell.user_ns["result"].summary["mAP_moderate"] == 1  # the van is still forgiven
    assert not any("Difficult" in notice for notice in shell.user_ns["result"].notices)
    counts = ll.match(*shell.user_ns["files"].boxes()).per_class
    assert not any(counts[name].fn for name in counts if name != "Car")  # nor is it a miss
    lifted = re.search(r"PROTOCOL = .*\)", printed(paths))[0]
    assert "cap of" not in printed(paths.replace('PROTOCOL = "coco"', lifted))
    assert "ll.select_classes" in repr(ll.evaluate(*ll.load("t.csv", "d.csv")))  # after the cell


def test_each_path_is_named_as_yours_or_the_books(capsys):
    shutil.copytree(CHAPTERS / "data", "data")
    shutil.copy("data/photos/detections.json", "mine.json")
    ll.YourFiles("data/photos/truth.json", "mine.json").load()
    assert capsys.readouterr().out.splitlines() == [
        "Truth:      data/photos/truth.json  (the book's photographs, NOT your file)",
        "Detections: mine.json  (yours)",
    ]


def test_a_new_model_at_the_same_path_gets_a_new_report():
    files = ll.YourFiles("truth.csv", "found.csv")
    files.load()
    first = files.write_report()
    page = first.read_bytes()
    assert files.write_report() == first

    Path("found.csv").write_text(FOUND.format(height=20), encoding="utf-8")
    files.load()
    second = files.write_report()
    assert first.name.startswith("report-1-") and second.name.startswith("report-2-")
    assert first.read_bytes() == page != second.read_bytes()
