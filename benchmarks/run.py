"""Time every feature beside its peers: `uv run --group peers python benchmarks/run.py`.

Prints Markdown tables, and stops if a peer's answer differs from ours. Each job runs in a fresh
process. This one stays small, because a child's peak memory starts from its parent's.
"""

import json
import os
import platform
import subprocess
import sys
import time
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import click

HERE = Path(__file__).parent
OURS = "lessons_lib"
QUICK_PEERS = ["ultrafast_pycocotools", "hotcoco"]
SLOW_PEERS = ["faster_coco_eval", "pycocotools"]
WORKLOADS = [
    "100 images",
    "sparse",
    "crowded",
    "uneven crowds",
    "COCO-sized",
    "many classes",
    "few classes",
]
LESSONS = [str(Path(sys.executable).with_name("lessons"))]
SCRATCH = TemporaryDirectory()
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every import would time the compiler


def python(*arguments: Any) -> list[Any]:
    return [sys.executable, *arguments]


def process(command: list[Any], cwd: Path | None = None) -> tuple[float, float, str]:
    """A command's wall time, peak memory in MB, and output."""
    start = time.perf_counter()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, text=True, cwd=cwd, **pipes) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{command} failed:\n{output}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return time.perf_counter() - start, megabytes, output


@cache
def workload(name: str, source: Any) -> Path:
    folder = Path(SCRATCH.name, name)
    process(python(HERE / "workloads.py", name, folder, str(source)))
    return folder


def job(name: str, tools: list[str], folder: Path, repeats: int = 3) -> dict[str, dict[str, Any]]:
    """Each tool's median results. The tools take turns, so that they meet the same conditions."""
    runs: dict[str, list[dict]] = {tool: [] for tool in tools}
    for turn in range(repeats):
        for tool in tools:
            if turn == 0 or tool not in SLOW_PEERS or name != "evaluate":
                output = process(python(HERE / "jobs.py", name, tool, folder))[2]
                runs[tool].append(json.loads(output.splitlines()[-1]))
    for tool in tools[1:]:
        gaps = [abs(a - b) for a, b in zip(runs[OURS][0]["answer"], runs[tool][0]["answer"])]
        if max(gaps) > 1e-9:
            sys.exit(f"{tool} disagrees on {name}, {folder.name}, by {max(gaps)}.")
    return {
        tool: {
            key: median(run[key] for run in done) if isinstance(value, float) else value
            for key, value in done[0].items()
        }
        for tool, done in runs.items()
    }


def show(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def table(title: str, header: list[str], rows: Iterable[list[Any]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|:--|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def real_data() -> dict[str, Path]:
    archive = Path(os.environ.get("LESSONS_REFERENCE_DATA", ""), "voc2007-yolov2", "files.tar.gz")
    return {"VOC2007, real": workload("real", archive)} if archive.exists() else {}


def evaluators(seed: int, slow: bool) -> None:
    tools = [OURS, *QUICK_PEERS, *(SLOW_PEERS if slow else [])]
    folders = {name: workload(name, seed) for name in WORKLOADS} | real_data()
    found = {name: job("evaluate", tools, folder) for name, folder in folders.items()}
    found["ten times"] = job("evaluate", [OURS, *QUICK_PEERS], workload("ten times", seed))
    for key, title in [
        ("in memory", "All 12 metrics, data in memory"),
        ("with reading", "Reading two JSON files, and all 12 metrics"),
        ("MB", "Peak memory for that, in MB"),
    ]:
        rows = []
        for name, by_tool in found.items():
            ours, *peers = (run[key] for run in by_tool.values())
            cells = [f"{x:.0f}" if key == "MB" else show(x) for x in (ours, *peers)]
            cells += ["not run"] * (len(tools) - len(cells))
            rows.append([name, *cells, f"{min(peers) / ours:.2f}"])
        table(title, ["Workload", *tools, "best peer ÷ ours"], rows)


def features(seed: int, slow: bool) -> None:
    folder, rows = workload("COCO-sized", seed), []
    for name, label, peer in [
        ("compare", "`ll.compare`, per resample", "hotcoco"),
        ("diagnose", "`ll.diagnose`", "hotcoco"),
        ("box_iou", "`ll.box_iou`, 2,000 × 2,000", "pycocotools"),
    ]:
        ours, theirs = job(name, [OURS, peer], folder).values()
        cells = [f"{show(run['seconds'])}, {run['MB']:.0f} MB" for run in (ours, theirs)]
        rows.append(
            [label, cells[0], f"{peer} {cells[1]}", f"{theirs['seconds'] / ours['seconds']:.1f}"]
        )
    table("Other features with a peer, COCO-sized", ["Work", "Ours", "Peer", "peer ÷ ours"], rows)


def corners(seed: int, slow: bool) -> None:
    report = json.loads(process(python(HERE / "corners.py", str(seed)))[2])
    unit = next(iter(report["extremes"].values()))
    rows = [[name, show(t), f"{t / unit:.1f}"] for name, t in report["extremes"].items()]
    title = f"Extreme inputs, in one process that peaks at {report['MB']:,.0f} MB"
    table(title, ["Work", "Time", "÷ evaluate"], rows)
    usual, tenfold = report["scaled"]
    rows = [[name, show(seconds), show(tenfold[name])] for name, seconds in usual.items()]
    title = "Other functions, on 500 images and 50,000 detections unless stated"
    table(title, ["Function", "Time", "Ten times the size"], rows)


def commands(seed: int, slow: bool) -> None:
    small, large = workload("100 images", seed), workload("COCO-sized", seed)
    truth, a, b = (large / f"{name}.json" for name in ("truth", "a", "b"))
    named = {
        "`import numpy`": python("-c", "import numpy"),
        "`import lessons_lib`": python("-c", "import lessons_lib"),
        "`lessons --help`": [*LESSONS, "--help"],
    }
    for label, folder in [("100 images", small), ("COCO-sized", large)]:
        files = folder / "truth.json", folder / "a.json"
        named[f"`lessons evaluate`, {label}"] = [*LESSONS, "evaluate", *files]
        for peer in QUICK_PEERS:
            named[f"a script with {peer}, {label}"] = python(HERE / "jobs.py", "once", peer, folder)
    named["`lessons evaluate --report`, COCO-sized"] = [
        *LESSONS,
        "evaluate",
        truth,
        a,
        "--report",
        large / "report.html",
    ]
    named["`lessons compare`, COCO-sized"] = [*LESSONS, "compare", truth, a, b]
    for folder in real_data().values():
        files = folder / "Annotations", folder / "results"
        named["`lessons evaluate`, VOC2007's own files"] = [
            *LESSONS,
            "evaluate",
            *files,
            "--protocol",
            "voc07",
        ]
    named["`lessons worksheet`, 30 copies"] = [
        *LESSONS,
        "worksheet",
        small / "sheets",
        "--copies",
        "30",
    ]
    rows = []
    for label, command in named.items():
        runs = [process(command)]
        runs += [process(command) for _ in range(min(10, int(3 / runs[0][0])))]
        rows.append([label, show(median(run[0] for run in runs)), f"{runs[0][1]:.0f}"])
    table("Whole commands, start-up included", ["Command", "Time", "MB"], rows)


def chapters(seed: int, slow: bool) -> None:
    book = Path(SCRATCH.name, "workbook")
    process([*LESSONS, "open", book, "--copy-only"])
    rows = []
    for path in sorted(book.glob("chapters/*.ipynb")):
        seconds, megabytes, _ = process(python("-m", "jupyter", "execute", path))
        rows.append([path.stem, show(seconds), f"{megabytes:.0f}"])
    table("Chapters, top to bottom, kernel start included", ["Notebook", "Time", "MB"], rows)


def _measured(module: str) -> Any:
    program = f"import json, {module}; print(json.dumps({module}.measure()))"
    return json.loads(process(python("-c", program), cwd=HERE)[2].splitlines()[-1])


def widgets(seed: int, slow: bool) -> None:
    kinds, by_widget = ["drag", "slider", "click"], {}
    for key, milliseconds in _measured("widgets").items():
        name, kind = key.split()
        by_widget.setdefault(name, {})[kind] = f"{milliseconds:.0f}"
    rows = [[name, *(times.get(kind, "") for kind in kinds)] for name, times in by_widget.items()]
    table("Widgets in JupyterLab, median ms from input to updated view", ["Widget", *kinds], rows)


def teaching(seed: int, slow: bool) -> None:
    rows = [
        [
            "The slowest exercise check, an endless loop included",
            show(max(_measured("exercises").values())),
        ],
        ["`lessons grade`, per submission of 30", show(_measured("grading"))],
    ]
    table("Exercises and grading", ["Work", "Time"], rows)


PARTS = {
    part.__name__: part
    for part in (evaluators, features, corners, commands, chapters, widgets, teaching)
}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--seed", default=0, help="The seed of the simulated workloads.")
@click.option("--slow/--quick", default=True, help="Whether to time the two slow peers.")
def main(parts: tuple[str, ...], seed: int, slow: bool) -> None:
    packages = ", ".join(f"{name} {version(name)}" for name in ["numpy", *QUICK_PEERS, *SLOW_PEERS])
    print(f"Seed {seed}, {os.cpu_count()} cores, Python {platform.python_version()}, {packages}.")
    for name in parts or PARTS:
        PARTS[name](seed, slow)


if __name__ == "__main__":
    main()
