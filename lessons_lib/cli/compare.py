"""`lessons compare`: is one detector really better than another?"""

import re
from typing import Any

import click

import lessons_lib as ll
from lessons_lib.cli import options
from lessons_lib.metrics.data.ids import Id, some
from lessons_lib.metrics.protocol import resolve
from lessons_lib.readers import load_several

PROTOCOL = click.Choice([p for p in options.PROTOCOL.choices if p != "kitti"], case_sensitive=False)
GATE = "Exit with status 1 unless B is shown to lose less than this, such as 0.01."


@click.command("compare")
@click.argument("truth")
@click.argument("a")
@click.argument("b")
@click.option("--protocol", type=PROTOCOL, default="coco", help="The rules; coco by default.")
@options.iou_option
@options.cap_option
@options.classes_option
@options.reading_options
@click.option("--resamples", default=1000, help="Bootstrap draws of the images; 1000 by default.")
@click.option("--seed", default=0, help="Seed of the draws; 0 by default.")
@click.option(
    "--groups",
    metavar="REGEX",
    help="For video: resample whole groups, named by the part of an id or file name that matches.",
)
@options.min_score_option
@click.option("--min-score-b", metavar="S", callback=options._thresholds, help="If not A's.")
@click.option("--no-worse-than", "margin", type=float, metavar="MARGIN", help=GATE)
def command(
    truth: str,
    a: str,
    b: str,
    protocol: str,
    iou: Any,
    cap: dict[str, int | None],
    classes: list[str] | None,
    as_json: bool,
    resamples: int,
    seed: int,
    groups: str | None,
    min_score: Any,
    min_score_b: Any,
    margin: float | None,
    **reading: Any,
) -> None:
    """Compare detectors A and B on one TRUTH.

    Prints the mAP of B less that of A, overall and by class, with a 95 % interval from a paired
    bootstrap over images. With --min-score, recall and precision at that score are judged in place
    of mAP. The options for detections apply to both A and B.
    """
    rules = resolve(protocol, iou).replace(**cap)
    if min_score is None and min_score_b is not None:
        raise ll.InputError("--min-score-b sets B's threshold. Give A's too, with --min-score.")
    loaded, (first, second) = load_several(truth, [a, b], **reading)
    if classes is not None:
        _, second = ll.select_classes(loaded, second, classes, protocol=rules)
        loaded, first = ll.select_classes(loaded, first, classes, protocol=rules)
    result = ll.compare(
        *(loaded, first, second, resamples, seed),
        protocol=rules,
        groups=None if groups is None else _groups(loaded, groups),
        min_score=min_score if min_score_b is None else (min_score, min_score_b),
        no_worse_than=margin,
    )
    options.show(result, as_json)
    if result.gate:
        click.echo(result.gate, err=as_json)
        raise SystemExit(0 if result.passed else 1)


def _groups(truth: ll.Truth, pattern: str) -> dict[Id, str]:
    """Each image's group: what matches, or what the first brackets catch.

    The ids are tried first and then the file names, until some images share a group.
    """
    try:
        expression = re.compile(pattern)
    except re.error as error:
        raise ll.InputError(f"--groups {pattern!r} is no regular expression: {error}.") from None
    ids = {image: str(image) for image in truth.images}
    files = {image: truth.file_names.get(image, name) for image, name in ids.items()}
    for names in (ids, files):
        found = {image: expression.search(name) for image, name in names.items()}
        groups = {image: hit[min(hit.re.groups, 1)] for image, hit in found.items() if hit}
        missing = [name for image, name in names.items() if not groups.get(image)]
        if not missing and len({*groups.values()}) < max(len(groups), 2):
            return groups
    problem = "finds no group in" if missing else "gives one image to each group, from"
    raise ll.InputError(
        f"--groups {pattern!r} {problem} the names {some(missing or [*files.values()])}. "
        "For names like drive3_0017, write '^[^_]+'."
    )
