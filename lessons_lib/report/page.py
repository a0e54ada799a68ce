"""Filling in the report's template, and writing it."""

from os.path import normpath
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from lessons_lib.drawing.confusion import confusion_cells
from lessons_lib.drawing.palette import PALETTE
from lessons_lib.errors import InputError
from lessons_lib.files import write_whole
from lessons_lib.metrics.analysis.diagnosis import ERROR_TYPES
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.data.ids import counted
from lessons_lib.metrics.evaluation import SHOWN_BY_CLASS
from lessons_lib.metrics.matches import MinScore
from lessons_lib.metrics.protocol import Protocol, Thresholds
from lessons_lib.report import pictures
from lessons_lib.report.analysis import Analysis, best_threshold
from lessons_lib.report.findings import findings
from lessons_lib.tables import Table, _text

MOST_IN_FULL_MATRIX = 150  # classes
_AIMS = {
    "few false positives (best F0.5)": 0.5,
    "balance (best F1)": 1,
    "few misses (best F2)": 2,
}


def write_report(
    path: Path | str,
    truth: Truth,
    detections: Detections,
    *,
    protocol: Protocol | str = "coco",
    iou_threshold: Thresholds | None = None,
    min_score: MinScore = None,
) -> None:
    """Write one self-contained HTML page on a detector. The options are those of `evaluate`.

    `min_score` is the score threshold that you deploy, as a number or a map by class. Without it,
    the counts are those at the best F1.

    If anything fails, a file that is already at `path` stays whole.

    >>> from pathlib import Path
    >>> import lessons_lib as ll
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "report.html")
    ...     ll.write_report(path, *ll.pedestrian_scene())
    ...     "The costliest errors are missed objects" in path.read_text(encoding="utf-8")
    True
    """
    check_path(Path(path))
    page = _render(Analysis(truth, detections, protocol, iou_threshold, min_score))
    try:
        write_whole(Path(path), page.encode("utf-8", "backslashreplace"))
    except OSError as error:
        raise InputError(
            f"Cannot write the report to {path}: {error.strerror or error}. Choose another place."
        ) from error


def check_path(path: Path) -> None:
    """Refuse a folder, and a name that promises another kind of file."""
    if path.is_dir():
        raise InputError(f"Cannot write the report to {path}: it is a folder. Name a file.")
    if path.suffix.lower() not in ("", ".html", ".htm"):
        raise InputError(
            f"Cannot write the report to {path}: it is a web page. Give a name ending in .html. "
            "For a PDF, print that page from your browser."
        )


def _name_of(source: str) -> str:
    """The end of a path: enough to tell runs apart, without showing all of someone's folders."""
    if not source:
        return "given in Python"
    parts = Path(normpath(source)).parts
    return "/".join(["…", *parts[-3:]]) if len(parts) > 4 else Path(*parts).as_posix()


def _render(analysis: Analysis) -> str:
    templates = Environment(
        loader=PackageLoader("lessons_lib.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["shown"] = _shown
    chosen, curves = analysis.chosen, [(name, analysis.curves[name]) for name in analysis.classes()]
    marked = chosen if np.isscalar(chosen.min_score) else analysis.best  # a map has no one place
    n = len(analysis.matrix.labels) - 1
    worst = analysis.worst_images() if analysis.upright else []
    return templates.get_template("report.html").render(
        vars(analysis),
        truth_name=_name_of(analysis.truth.source),
        detections_name=_name_of(analysis.detections.source),
        counted=counted,
        palette=PALETTE,
        meanings=ERROR_TYPES,
        findings=findings(analysis),
        summary=analysis.result.tables()[0],
        cells=confusion_cells(analysis.matrix),
        all_cells=confusion_cells(analysis.matrix, n) if n <= MOST_IN_FULL_MATRIX else None,
        by_class=_by_class(analysis),
        small_curves={name: pictures.small_curve(c, name) for name, c in curves if c.n_truth},
        thresholds=_thresholds(analysis),
        chart=pictures.threshold_chart(analysis.curve, marked.min_score)
        if analysis.best.tp
        else "",
        marks_deployed=marked is not analysis.best,
        worst=[(image, fp, fn, pictures.draw_image(chosen, image)) for image, fp, fn in worst],
    )


def _shown(value: Any) -> str:
    """A metric, count or name as the page prints it."""
    return f"{value:,}" if isinstance(value, int) else _text(value)


def _by_class(analysis: Analysis) -> Table:
    result = analysis.result
    shown = [metric for metric in SHOWN_BY_CLASS if f"m{metric}" in result.summary]
    objects = dict(zip(result.class_names, result.n_truth.tolist()))
    rows = []
    for name in analysis.classes():
        counts, own = analysis.chosen.per_class[name], best_threshold(analysis.curves[name])
        threshold = "none" if own is None else str(own)
        values = [result.per_class[name][metric] for metric in shown]
        rows.append([name, objects[name], *values, counts.precision, counts.recall, threshold])
    return Table("", ["class", "objects", *shown, "precision", "recall", "own threshold"], rows)


def _thresholds(analysis: Analysis) -> Table:
    choices = {aim: best_threshold(analysis.curve, beta) for aim, beta in _AIMS.items()}
    rows = []
    for aim, score in {**choices, "keep everything": None}.items():
        at, keep = analysis.matches.at(score), "any" if score is None else str(score)
        rows.append([aim, keep, at.tp, at.fp, at.fn, at.precision, at.recall, at.f1])
    return Table("", ["aim", "lowest score", "TP", "FP", "FN", "precision", "recall", "F1"], rows)
