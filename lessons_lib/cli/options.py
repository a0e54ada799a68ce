"""The options and the printing that `lessons evaluate` and `lessons compare` share."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import click

from lessons_lib import Comparison, Evaluation, Explanation
from lessons_lib.metrics.analysis.deployment import Deployment
from lessons_lib.readers.formats import FORMATS
from lessons_lib.tables import as_notes, printable

F = TypeVar("F", bound=Callable[..., Any])

FORMAT = click.Choice(FORMATS, case_sensitive=False)
BY = click.Choice(["id", "name"], case_sensitive=False)
PROTOCOL = click.Choice(
    ["coco", "voc07", "voc12", "kitti", "ultralytics", "ultralytics-8.3"], case_sensitive=False
)


def _thresholds(_: click.Context, option: click.Parameter, text: str | None) -> Any:
    """0.5 as a number, car=0.7,bus=0.5 as a map, and for --iou also 0.5,0.75 as a list."""
    if text is None:
        return None
    takes_a_list = option.name == "iou"
    try:
        if "=" not in text:
            numbers = [float(part) for part in (text.split(",") if takes_a_list else [text])]
            return numbers[0] if len(numbers) == 1 else numbers
        pairs = (part.rsplit("=", 1) for part in text.split(","))
        by_class = {name.strip(): float(value) for name, value in pairs}
    except ValueError:
        numbers_like = "0.5, or 0.5,0.75" if takes_a_list else "0.5"
        raise click.BadParameter(
            f"{text!r}. Write {numbers_like}, or car=0.7,pedestrian=0.5."
        ) from None
    if len(by_class) <= text.count(","):
        raise click.BadParameter(f"{text!r} names a class twice. Give each one threshold.")
    return by_class


def _names(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> list[str] | None:
    return [name.strip() for name in ",".join(texts).split(",") if name.strip()] if texts else None


def _offsets(_: click.Context, __: click.Parameter, text: str) -> list[int]:
    return [click.INT(part) for part in text.split(",")]


def _cap(_: click.Context, __: click.Parameter, text: str | None) -> dict[str, int | None]:
    """The change to the protocol that --max-detections asks for."""
    if text is None:
        return {}
    if text.lower() != "none" and not (text.isdecimal() and int(text) > 0):
        raise click.BadParameter(f"{text!r}. Write a whole number above 0, or none.")
    return {"max_detections": None if text.lower() == "none" else int(text)}


protocol_option = click.option(
    "--protocol", type=PROTOCOL, default="coco", help="The rules; coco by default."
)
iou_option = click.option(
    "--iou",
    metavar="T",
    callback=_thresholds,
    help="IoU threshold: 0.5, a list to average (0.5,0.75), or by class (car=0.7,bus=0.5).",
)
cap_option = click.option(
    "--max-detections",
    "cap",
    metavar="N|none",
    callback=_cap,
    help="Detections kept per image and class; 100 under coco.",
)
classes_option = click.option(
    "--classes",
    metavar="A,B",
    multiple=True,
    callback=_names,
    help="Evaluate only these, by name or id.",
)
min_score_option = click.option(
    "--min-score",
    metavar="S",
    callback=_thresholds,
    help="Also count at the score that you deploy: 0.4, or by class (car=0.5,bus=0.3).",
)
READING_OPTIONS = [
    click.option("--truth-format", type=FORMAT, help="If the files do not tell."),
    click.option("--detections-format", type=FORMAT, help="If the files do not tell."),
    click.option("--truth-encoding", metavar="NAME", help="If not UTF-8: gbk, cp1252, utf-16..."),
    click.option("--detections-encoding", metavar="NAME", help="The same, and for --names."),
    click.option("--image-size", metavar="WxH", help="The size of all images, for YOLO boxes."),
    click.option("--images", metavar="FOLDER", help="The images, if not in the usual place."),
    click.option(
        "--class-offset",
        metavar="N",
        default="0",
        callback=_offsets,
        help="Add N to the detections' class ids; N,M for two detectors.",
    ),
    click.option(
        "--names", metavar="FILE", help="The detector's class names: data.yaml, or one a line."
    ),
    click.option("--as-declared", is_flag=True, help="The input is right: look for no mix-ups."),
    click.option("--pair-images", type=BY, help="Pair images by id or file name, if both fit."),
    click.option("--pair-classes", type=BY, help="Pair classes by id or name, if both fit."),
    click.option("--json", "as_json", is_flag=True, help="Print JSON in place of tables."),
]


def reading_options(command: F) -> F:
    """Give a command the options for input and output."""
    for option in reversed(READING_OPTIONS):
        command = option(command)
    return command


def show(
    result: Evaluation | Comparison | Explanation, as_json: bool, deployed: Deployment | None = None
) -> None:
    """Print the result on stdout, and its notices on stderr."""
    notices = as_notes(result.notices)
    if as_json:
        more = {"at_min_score": deployed.to_dict()} if deployed else {}
        click.echo(json.dumps(result.to_dict() | more, indent=2, allow_nan=False))
    else:
        tables = [
            replace(table, notes=[note for note in table.notes if note not in notices])
            for table in [*result.tables(), *(deployed.tables() if deployed else [])]
        ]
        click.echo("\n\n".join(map(repr, tables)))
    for notice in notices:
        click.echo(printable(notice), err=True)
