"""The workshop, its guide, the course, the cheat sheet and the glossary agree with the book."""

import json
import re
import runpy
import shlex
import shutil
from collections import Counter
from itertools import accumulate
from pathlib import Path

import nbformat
import pytest
from click.testing import CliRunner

import lessons_lib as ll
from lessons_lib.cli import main
from lessons_lib.exercises.catalogue import read_chapters
from lessons_lib.exercises.cells import exercise_cells
from tests.support.learners import run_with

ROOT = Path(__file__).parents[2]
NOTEBOOK = ROOT / "chapters/workshop.ipynb"
CELLS = nbformat.read(NOTEBOOK, as_version=4).cells
GUIDE, COURSE, CHEAT_SHEET, GLOSSARY = (
    (ROOT / f"docs/{name}.md").read_text(encoding="utf-8")
    for name in ("workshop", "course", "cheat-sheet", "glossary")
)


def prose(path):
    cells = nbformat.read(path, as_version=4).cells
    return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


WORKSHOP = prose(ROOT / "chapters/workshop.ipynb")
CHAPTERS = {int(path.name[:2]): prose(path) for path in ROOT.glob("chapters/[0-9]*.ipynb")}


def table(text, after):
    """The rows of the first table that follows these words, without its header."""
    lines = re.search(r"(^\|.*\n?)+", text[text.index(after) :], re.MULTILINE)[0].splitlines()
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[2:]]


def lessons(line):
    result = CliRunner().invoke(main, shlex.split(line.partition("lessons ")[2]))
    assert result.exit_code == 0, result.output
    return result.stdout


def test_the_workshops_timetable_lists_its_parts_and_adds_up():
    parts, starts, minutes = zip(*table(WORKSHOP, "# Workshop"))
    assert [*map(int, starts), 90] == list(accumulate(map(int, minutes), initial=0))
    assert parts[:-1] == tuple(re.findall(r"^## (.*)", WORKSHOP, re.MULTILINE)[:-1])


def test_half_a_day_is_four_hours():
    assert sum(int(minutes) for minutes, _ in table(GUIDE, "## Half a day")) == 240


def test_the_workshops_exercises_are_the_banks():
    cells = [cell for cell in CELLS if "exercise" in cell.metadata]
    names = dict.fromkeys(cell.metadata.exercise for cell in cells)
    expected = [source for name in names for source in exercise_cells(ll.exercise(name))]
    assert [cell.source for cell in cells] == expected and expected


@pytest.mark.parametrize(
    ("rows", "mean_ap"),
    [("a,boat,2.5,10,10,50,30\nb,boat,-1,100,100,9,9\n", 0.5), ("", 0)],
    ids=["logits", "no detections"],
)
def test_part_7_runs_on_other_files(tmp_path, monkeypatch, rows, mean_ap):
    monkeypatch.chdir(tmp_path)
    files = {
        "truth.csv": "image,label,x1,y1,x2,y2\na,boat,10,10,60,40\nb,浮标,5,5,30,50\n",
        "found.csv": "image,label,score,x,y,w,h\n" + rows,
        ".lessons-book.json": "{}",
    }
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")
    names = run_with(NOTEBOOK, TRUTH="truth.csv", DETECTIONS="found.csv", PROTOCOL="voc12")
    assert names["result"].summary == {"mAP": mean_ap}
    assert "浮标" in names["report"].read_text(encoding="utf-8")


def test_the_workshop_has_the_reports_answers_and_the_source_tree_stays_clean(monkeypatch):
    monkeypatch.chdir(ROOT / "chapters")
    names = run_with(NOTEBOOK)
    assert not names["report"].resolve().is_relative_to(ROOT)
    page = names["report"].read_text(encoding="utf-8")
    shutil.rmtree(names["report"].parent)
    for _, section in table(WORKSHOP, "Answer these from the report"):
        assert f"<h2>{section}</h2>" in page

    truth, detections, result = names["truth"], names["detections"], names["result"]
    diagnosis = ll.diagnose(truth, detections)
    aps = {name: row["AP"] for name, row in result.per_class.items() if name in truth.names}
    weakest = min(aps, key=aps.get)
    costliest, commonest = (max(d, key=d.get) for d in (diagnosis.costs, diagnosis.counts))
    assert f"class is {weakest}, on {sum(truth.names == weakest)} objects" in WORKSHOP
    assert f"type is {costliest}, at {diagnosis.costs[costliest]:.3f}" in WORKSHOP
    assert f"common is {commonest}, with {diagnosis.counts[commonest]} boxes" in WORKSHOP


def test_the_set_up_check_uses_the_readmes_command_and_gives_what_it_promises(monkeypatch):
    monkeypatch.chdir(ROOT)
    install, evaluate = re.findall(r"```sh\n> +(.*)", GUIDE)
    assert install in (ROOT / "README.md").read_text(encoding="utf-8").splitlines()
    promised = re.search(r"should say `(.*?)`", GUIDE)[1].split()
    assert promised in [line.split()[:2] for line in lessons(evaluate).splitlines()]


def test_the_course_covers_its_chapters_in_their_own_minutes():
    weeks, covered = table(COURSE, "# A four-week course"), []
    for _, chapters, minutes, _, _ in weeks[:-1]:
        week = read_chapters(chapters)
        estimates = [int(re.search(r"\*About (\d+) minutes", CHAPTERS[n])[1]) for n in week]
        assert int(minutes) == sum(estimates)
        covered += week
    assert sorted(covered) == [*range(1, 12), 15]
    assert f"about {round(sum(int(week[2]) for week in weeks) / 60)} hours" in COURSE


def test_the_first_two_assignments_set_ten_exercises_of_their_weeks_chapters():
    for names, week in zip(re.findall(r"--exercises (\S+)", COURSE), ["123", "456"], strict=True):
        numbers = [ll.exercise(name).number for name in names.split(",")]
        assert len(numbers) == 10 and {number[0] for number in numbers} == set(week)


def test_the_cheat_sheets_code_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cars = [{"image_id": n, "category_id": 1, "bbox": [10, 10, 50, 30]} for n in range(6)]
    images = [{"id": n} for n in range(6)]
    truth = {"images": images, "categories": [{"id": 1, "name": "car"}], "annotations": cars}
    found = [car | {"score": 0.9 - n / 10} for n, car in enumerate(cars)]
    for name, content in {"truth": truth, "new": found[:5], "old": found[:2]}.items():
        Path(f"{name}.json").write_text(json.dumps(content), encoding="utf-8")
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", CHEAT_SHEET, re.DOTALL))

    names = {}
    exec(blocks["python"], names)
    assert names["ious"].shape == (5, 3) and names["gain"].difference > 0
    for variable, comment in re.findall(r"^(\w+) = .*# (.*)", blocks["python"], re.MULTILINE):
        assert all(hasattr(names[variable], name) for name in re.findall(r"\.(\w+)", comment))

    evaluated, compared = map(lessons, blocks["console"].splitlines())
    assert f"{names['result'].summary['mAP']:.3f}" in evaluated and Path("report.html").exists()
    assert names["gain"].sentence in compared


def test_the_glossary_has_each_chapters_terms_and_no_others():
    expected = [
        [*row, str(number)]
        for number, text in CHAPTERS.items()
        if number
        for row in table(text, "| Term | 中文 |")
    ]
    found = [[*row[:3], re.match(r"\[(\d+)", row[3])[1]] for row in table(GLOSSARY, "## Terms")]
    assert sorted(found) == sorted(expected), "Run python docs/build_glossary.py"
    assert runpy.run_path(ROOT / "docs/build_glossary.py")["glossary"]() == GLOSSARY
    assert {row[0] for row in table(GLOSSARY, "## Other names")} <= {row[0] for row in found}


def test_chapters_translate_a_term_alike():
    translations = Counter(term for term, _ in {(*r[:2],) for r in table(GLOSSARY, "## Terms")})
    two_meanings = {"sweep"}  # of a LiDAR scanner, and along an axis
    assert {term for term, count in translations.items() if count > 1} <= two_meanings
