"""`lessons explain`: why does another tool print another number?"""

from typing import Any

import click

import lessons_lib as ll
from lessons_lib.cli import options
from lessons_lib.metrics.protocol import resolve


@click.command("explain")
@click.argument("truth")
@click.argument("detections")
@click.option(
    "--from",
    "start",
    type=options.PROTOCOL,
    help="The other tool's rules. By default those that fit --reported, or else ultralytics.",
)
@click.option("--to", "end", type=options.PROTOCOL, default="coco", help="Ours; coco by default.")
@click.option(
    "--reported",
    metavar="NUMBER",
    help="What the other tool printed, with all its digits: 0.785 or 78.5%.",
)
@click.option("--metric", multiple=True, metavar="NAME", help="What that number is, such as mAP50.")
@options.iou_option
@options.cap_option
@options.classes_option
@options.reading_options
def command(
    truth: str,
    detections: str,
    start: str | None,
    end: str,
    reported: str | None,
    metric: tuple[str, ...],
    iou: Any,
    cap: dict[str, int | None],
    classes: list[str] | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Explain why another tool prints another mAP.

    Walks from one protocol to another, one rule at a time, and says which rules matter on TRUTH
    and DETECTIONS. With --reported, it also looks for what gives that number.
    """
    ours, loaded = resolve(end).replace(**cap), ll.load(truth, detections, **reading)
    chosen = {"metric": metric, "classes": classes, "iou_threshold": iou}
    options.show(ll.explain(*loaded, start, ours, reported=reported, **chosen), as_json)
