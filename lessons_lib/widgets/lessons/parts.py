"""What widgets share: a street's boxes, a list, a grid to paint, and a user's own images."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lessons_lib.drawing.boxes import MOST_TAGS, STYLES, Mark, mark_shapes, tag_size
from lessons_lib.drawing.masks import mask_key
from lessons_lib.drawing.matches import framed
from lessons_lib.drawing.shapes import Shape, Size, rectangle, text
from lessons_lib.errors import InputError
from lessons_lib.language import N_, _, current_language
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.data.ids import Id
from lessons_lib.scenes import simulate_detector, streets
from lessons_lib.scenes.scenery import HEIGHT, WIDTH
from lessons_lib.widgets.handles import Click, PaintCells
from lessons_lib.widgets.view import Panel

STREET_SIZE = (WIDTH, HEIGHT)
ROW = 20  # the height of a row in a list
_TALLEST = 420  # so that the picture and its controls fit on a laptop's screen together
_TAGGED_SHARE = 0.25  # of a picture, that tags may cover
_FIRST = {"FN": 0, "FP": 1, "TP": 2}  # who gets a tag or a box when not all can
_MOST_BOXES = 500
PAINT = N_("Click or drag over pixels to paint them. Start on a painted one to rub out.")

Verdict = tuple[str, str]  # in a list: its words, and a key of `STYLES` for its colour


def cache_by_language(draw: Callable) -> Callable:
    """As `functools.cache`, for a function whose result has translated words in it."""
    cached = cache(lambda _language, *arguments: draw(*arguments))
    return lambda *arguments: cached(current_language(), *arguments)


def marks_panel(
    description: str,
    marks: Sequence[Mark],
    background: Sequence[Shape],
    size: Size = STREET_SIZE,
    halo: bool = False,
    under: Sequence[Shape] = (),
    **rest: Any,
) -> Panel:
    """Boxes with tags for a laptop, and with larger ones for a phone. `rest` goes to `Panel`."""
    shapes, small = (
        [*under, *mark_shapes(_with_tags_that_fit(marks, size, scale), size, scale, halo)]
        for scale in (1.3, 2.1 * max(size[0] / WIDTH, 1))
    )
    return Panel(description, size, shapes, background=background, small_shapes=small, **rest)


def _with_tags_that_fit(marks: Sequence[Mark], size: Size, scale: float) -> list[Mark]:
    """Tags that would hide too much of the picture lose all but their first word, such as FN."""
    short = [mark._replace(tag=mark.tag.partition(" ")[0]) for mark in marks]
    height = tag_size("", scale)[1]
    widths = [tag_size(mark.tag, scale)[0] * bool(mark.tag) for mark in short]
    room = _TAGGED_SHARE * size[0] * size[1] / height - sum(widths)  # as a width
    fitting = []
    for mark, cut_short, least in zip(marks, short, widths):
        width = tag_size(mark.tag, scale)[0]
        is_whole = bool(mark.tag) and width <= size[0] and width - least <= room
        fitting.append(mark if is_whole else cut_short)
        room -= (width - least) * is_whole
    return fitting


def listing(
    columns: dict[str, float], rows: Sequence[Sequence[str | Verdict]], current: int, width: float
) -> list[Shape]:
    """A table whose `columns` map each heading to its left edge. Row `current` is highlighted.

    A row that stops short is grey.
    """
    shapes = [text((x, ROW / 2), _(heading), "muted", size=12) for heading, x in columns.items()]
    for index, row in enumerate(rows):
        top = ROW * (index + 1)
        if index == current:
            shapes.append(rectangle((1, top, width - 1, top + ROW), fill="panel", stroke="muted"))
        for x, cell in zip(columns.values(), row):
            words, style = (cell, "") if isinstance(cell, str) else cell
            ink = STYLES[style].colour if style else "ink" if len(row) == len(columns) else "muted"
            shapes.append(text((x, top + ROW / 2), words, ink, bold=bool(style)))
    return shapes


def as_mask(cells: Sequence[int], shape: tuple[int, ...]) -> np.ndarray:
    """The cells that `PaintCells` lists, as an array of booleans."""
    return np.isin(np.arange(np.prod(shape)), cells).reshape(shape)


def painting_panel(
    description: str, brush: PaintCells, shapes: list[Shape], names: tuple[str, str], clear: str
) -> Panel:
    """A grid to paint on, above the key to its two masks and a button that says `clear`."""
    right, bottom = brush.box[2:]
    button = (right - 90, bottom + 6, right - 1, bottom + 52)
    strip = [*mask_key(bottom + 19, names), rectangle(button, fill="panel", stroke="muted")]
    strip.append(text((right - 45, bottom + 29), clear, size=14, anchor="middle"))
    handles = brush, Click({brush.key: []}, clear, button)
    return Panel(description, (right, bottom + 54), shapes, handles, strip)


def truth_and_detections(truth: object, detections: object) -> tuple[Truth, Detections]:
    if truth is None and detections is None:
        simulated = streets(20)
        return simulated, simulate_detector(simulated)
    if isinstance(truth, Truth) and isinstance(detections, Detections):
        return truth, detections
    if isinstance(truth, str | Path) and isinstance(detections, str | Path):
        from lessons_lib.readers import load

        return load(truth, detections)
    raise InputError("Give a Truth and then Detections, or the paths of both, or nothing.")


class Photograph(NamedTuple):
    """A small copy as a `data:` URI and the original's size, or else why there is none."""

    uri: str | None = None
    size: Size | None = None
    remark: str = ""  # in English, since photographs are cached


def encoded_photograph(path: Path | None) -> Photograph:
    if path is None:
        return Photograph(remark=N_("There is no image file, so the canvas is blank."))
    from lessons_lib.plots.images import read_photograph

    if (picture := read_photograph(path)) is None:
        return Photograph(remark=N_("The image file cannot be read, so the canvas is blank."))
    size, jpeg = picture.size, BytesIO()
    picture.thumbnail((960, 960))
    picture.save(jpeg, "JPEG", quality=85)
    return Photograph("data:image/jpeg;base64," + b64encode(jpeg.getvalue()).decode(), size)


def image_panel(
    description: str, truth: Truth, image: Id, marks: list[Mark], photo: Photograph
) -> tuple[Panel, str]:
    """Boxes over a photograph or a blank canvas, and a sentence on any that are left out."""
    marks, size = framed(marks, truth.image_sizes.get(image) or photo.size, truth.normalised)
    zoom = 1.4 if size[0] > 2.2 * size[1] else min(1, _TALLEST / size[1])  # enlarge a strip
    size = size[0] * zoom, size[1] * zoom
    marks.sort(key=lambda mark: _FIRST.get(mark.style, len(_FIRST)))
    drawn = [mark._replace(box=zoom * np.array(mark.box)) for mark in marks[:_MOST_BOXES]]
    words = ""
    if len(marks) > _MOST_BOXES:
        words = _(
            "Only {n} of {all:,} boxes are drawn, mistakes first.", n=len(drawn), all=len(marks)
        )
    elif sum(bool(mark.tag) for mark in marks) > MOST_TAGS:
        words = _("Only {n} boxes have tags, mistakes first.", n=MOST_TAGS)
    blank = [] if photo.uri else [rectangle((0, 0, *size), fill="panel", stroke="grid")]
    return marks_panel(description, drawn, blank, size, bool(photo.uri), image=photo.uri), words
