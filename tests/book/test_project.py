"""Promises about the project as a whole."""

import inspect
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import nbformat
import pytest
import yaml

import lessons_lib as ll
from lessons_lib.metrics.engine.threads import WORTH_A_THREAD

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted([*ROOT.glob("chapters/*.ipynb"), *ROOT.glob("translations/*/chapters/*.ipynb")])


def test_conda_and_pip_ask_for_the_same_packages():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    conda = yaml.safe_load((ROOT / "environment.yml").read_text("utf-8"))["dependencies"]
    python = f"python{project['requires-python']}"
    assert conda == [python, *project["dependencies"], "pip", {"pip": ["-e ."]}]


def test_ci_runs_the_readmes_test_command():
    [line] = re.findall(r"^python3 .* pytest.*$", (ROOT / "README.md").read_text("utf-8"), re.M)
    assert set(line.split(" && ")) <= set((ROOT / ".ci/run").read_text("utf-8").splitlines())


def test_every_public_function_and_class_has_an_example():
    public = {name: getattr(ll, name) for name in dir(ll)}
    for package in (ll.plots, ll.project, ll.scenes, ll.widgets):
        public |= {f"{package.__name__}.{n}": getattr(package, n) for n in package.__all__}
    callables = {name: value for name, value in public.items() if callable(value)}
    assert len(callables) > 60
    assert [name for name, value in callables.items() if ">>>" not in inspect.getdoc(value)] == []


def test_the_core_needs_only_numpy_and_no_threads():
    program = """
import sys, threading

class OnlyNumPy:
    def find_spec(self, name, path=None, target=None):
        if name.split(".")[0] not in {*sys.stdlib_module_names, "numpy", "lessons_lib"}:
            raise ModuleNotFoundError(name)

def refuse(self):
    raise RuntimeError("can't start new thread")

sys.meta_path.insert(0, OnlyNumPy())
threading.Thread.start = refuse

import lessons_lib as ll

truth = ll.scenes.streets(40_000)
detections = ll.scenes.simulate_detector(truth)
ll.diagnose(truth, detections), ll.compare(truth, detections, detections, 2)
assert ll.exercise("iou").check(lambda a, b: 0.5).status == "failed"
print(ll.evaluate(truth, detections).summary)
"""
    alone = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    truth = ll.scenes.streets(40_000)
    detections = ll.scenes.simulate_detector(truth)
    assert len(detections) >= WORTH_A_THREAD
    assert alone.stdout.strip() == str(ll.evaluate(truth, detections).summary), alone.stderr


def test_chapter_4_fails_when_the_librarys_recall_is_wrong():
    notebook = nbformat.read(ROOT / "chapters/04_precision_recall.ipynb", as_version=4)
    cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    sabotage = """
import matplotlib, lessons_lib
matplotlib.use("agg")
lessons_lib.metrics.rates.recall = lambda tp, fn: tp / (tp + fn + 1)
"""
    program = "\n".join([sabotage, *cells])
    run = subprocess.run([sys.executable, "-"], input=program.encode(), capture_output=True)
    line = int(re.findall(rb'"<stdin>", line (\d+)', run.stderr)[-1])
    assert b"AssertionError" in run.stderr and "== 6 / 10" in program.splitlines()[line - 1]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_a_stored_notebook_is_fit_to_read(path):
    for cell in nbformat.read(path, as_version=4).cells:
        assert "nbval" not in (cell.source + str(cell.metadata)).lower()
        for output in cell.get("outputs", []):
            assert output.output_type != "error" and output.get("name") != "stderr"
            if "image/png" in output.get("data", {}):
                assert cell.metadata.get("alt"), f"No alt text for: {cell.source}"
        is_check = "check" in cell.metadata.get("tags", [])  # it reads a widget, and shows none
        if "ll.widgets." in cell.source and cell.cell_type == "code" and not is_check:
            assert any("image/png" in output.get("data", {}) for output in cell.outputs)
        if cell.cell_type == "markdown":
            for target in re.findall(r"\]\((?!https?:)([^)#]+)", cell.source):
                assert (path.parent / target).exists()


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_the_examples_of_a_page_run(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)
    assert "assert" in "".join(blocks)
    exec("\n".join(blocks), {})
