"""`lessons explain`: why does another tool print another number?"""

from typing import Any

import click

import lessons_lib as ll
from lessons_lib.cli.options import PROTOCOL, reading_options, show
from lessons_lib.metrics.analysis.reported_number import read_reported


@click.command("explain")
@click.argument("truth")
@click.argument("detections")
@click.option(
    "--from",
    "start",
    type=PROTOCOL,
    help="The other tool's rules. By default those that fit --reported, or else ultralytics.",
)
@click.option("--to", "end", type=PROTOCOL, default="coco", help="Our rules; coco by default.")
@click.option(
    "--reported",
    metavar="NUMBER",
    help="What the other tool printed, with all its digits: 0.785 or 78.5%.",
)
@reading_options
def command(
    truth: str,
    detections: str,
    start: str | None,
    end: str,
    reported: str | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Explain why another tool prints another mAP.

    Walks from one protocol to another, one rule at a time, and says which rules matter on TRUTH
    and DETECTIONS. With --reported, it also lists the protocols, metrics and usual accidents that
    give that number.
    """
    if reported is not None:
        read_reported(reported)  # refuse a mistyped number before the files are read
    loaded = ll.load(truth, detections, **reading)
    show(ll.explain(*loaded, start, end, reported=reported), as_json)
