"""`lessons evaluate`: evaluate a detector from files."""

from pathlib import Path
from typing import Any

import click

import lessons_lib as ll
from lessons_lib.cli import options
from lessons_lib.metrics.analysis.deployment import Deployment
from lessons_lib.metrics.protocol import resolve
from lessons_lib.readers.parsed import error_at
from lessons_lib.tables import printable


@click.command("evaluate")
@click.argument("truth")
@click.argument("detections")
@options.protocol_option
@options.iou_option
@options.cap_option
@options.classes_option
@options.reading_options
@options.min_score_option
@click.option(
    "--report",
    metavar="FILE.html",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write a report, as one self-contained page.",
)
def command(
    truth: str,
    detections: str,
    protocol: str,
    iou: Any,
    cap: dict[str, int | None],
    classes: list[str] | None,
    min_score: Any,
    as_json: bool,
    report: Path | None,
    **reading: Any,
) -> None:
    """Evaluate DETECTIONS against TRUTH.

    Each is a file or a folder in COCO JSON, Pascal VOC, YOLO, KITTI or CSV format, and the two may
    differ. Notices go to stderr. Input that cannot be evaluated gives exit status 2.
    """
    rules = resolve(protocol, iou).replace(**cap)
    if report:
        _check_report_path(report, [truth, detections, reading["names"]])
    loaded = ll.load(truth, detections, **reading)
    if classes is not None:
        loaded = ll.select_classes(*loaded, classes, protocol=rules)
    result = ll.evaluate(*loaded, protocol=rules)
    deployed = None if min_score is None else Deployment(result, min_score)
    options.show(result, as_json, deployed)  # first, in case the report cannot be written
    if report:
        ll.write_report(report, *loaded, protocol=rules, min_score=min_score)
        click.echo(printable(f"Wrote {report}"), err=True)


def _check_report_path(report: Path, inputs: list[str | None]) -> None:
    """A report replaces only a web page, so that a typing mistake cannot destroy labels."""
    from lessons_lib.report.page import check_path  # only now: Matplotlib is slow to import

    existing = [path for path in inputs if path and Path(path).exists()]
    if report.exists() and any(report.samefile(path) for path in existing):
        raise error_at(report, "the report would overwrite an input. Give it another name.")
    if report.exists() and report.resolve().suffix.lower() not in (".html", ".htm"):
        raise error_at(report, "this file exists and is no web page. Give a name ending in .html.")
    check_path(report)
