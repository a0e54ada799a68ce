"""A widget's first view as a PNG, which is what a stored notebook shows."""

import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from io import BytesIO

from matplotlib.figure import Figure
from PIL import Image

from lessons_lib.drawing.shapes import Shape, text
from lessons_lib.drawing.tags import text_width
from lessons_lib.language import ENGLISH, WIDE, _, current_language, in_language
from lessons_lib.plots.shapes import draw_shapes
from lessons_lib.plots.style import fonts
from lessons_lib.widgets.controls import Control
from lessons_lib.widgets.view import Panel, View

_WIDEST, _GAP, _LINE = 1000, 12, 23
_LETTER = 7.6  # the width of an average letter; a Chinese character takes two
# What a line may not break: a word or a Chinese character, with the punctuation around it.
_PIECE = re.compile(rf"[（“]*(?:{WIDE}|(?:(?!{WIDE}|“)\S){{1,40}})[，。、；：？！）”]*\s*")


def still_png(draw: Callable[..., View], controls: Sequence[Control], state: Mapping) -> str:
    """A picture of the panels, the controls' settings and the arithmetic, in base64.

    Without a Chinese font it is in English, with "?" for any Chinese in the reader's own names.
    """
    has_font = fonts("字") != fonts("a")
    with in_language(current_language() if has_font else ENGLISH):
        view = draw(state)
        placed, width, height = _lay_out(view)
        settings = [f"{_(c.label)}: {c.words_for(state)}" for c in (*controls, *view.controls)]
        words = _text_panel(settings, view, width)
    placed.append((0, height, words))
    height += words.size[1]

    figure = Figure(figsize=(width / 100, height / 100), facecolor="white")
    for left, top, panel in placed:
        w, h = panel.size
        ax = figure.add_axes((left / width, 1 - (top + h) / height, w / width, h / height))
        if panel.image:
            photograph = Image.open(BytesIO(b64decode(panel.image.partition(",")[2])))
            ax.imshow(photograph.convert("RGB"), extent=(0, w, h, 0))
        shapes = [*panel.background, *panel.shapes]
        if not has_font:
            shapes = [replace(shape, text=re.sub(WIDE, "?", shape.text)) for shape in shapes]
        draw_shapes(shapes, panel.size, ax)
    png = BytesIO()
    figure.savefig(png, format="png", dpi=100, metadata={"Software": None})
    return b64encode(png.getvalue()).decode()


def _lay_out(view: View) -> tuple[list[tuple[float, float, Panel]], float, float]:
    """Each panel's top left corner, in rows, and the width and height that they take."""
    placed: list[tuple[float, float, Panel]] = []
    left, top, width, height = 0.0, 0.0, 640.0, 0.0
    for panel in view.panels:
        if left and left + panel.size[0] > _WIDEST:
            left, top = 0, height
        placed.append((left, top, panel))
        width, height = max(width, left + panel.size[0]), max(height, top + panel.size[1] + _GAP)
        left += panel.size[0] + _GAP
    return placed, width, height


def _text_panel(settings: list[str], view: View, width: float) -> Panel:
    """The controls' settings, the sentence and the arithmetic, as one more panel."""
    shapes: list[Shape] = []
    y = _LINE / 2

    def write(words: str, left: float, fill: str = "ink") -> None:
        nonlocal y
        for row in wrapped(words, max(int((width - left) / _LETTER), 20)):
            shapes.append(text((left, y), row, fill, size=14))
            y += _LINE

    write("  ·  ".join(settings), 4, "muted")
    write(view.sentence, 4)
    write(view.code, 4)
    lines = [line.shown for line in view.working]
    column = 4 + max((text_width(line[0], 14) for line in lines), default=0)
    for label, steps, value in lines:
        shapes.append(text((column, y), label, size=14, anchor="end", bold=True))
        write(f"= {steps} = {value}" if steps else f"= {value}", column + 6)
    return Panel("", (width, y), shapes)


def wrapped(words: str, letters: int) -> list[str]:
    """Rows of at most so many letters, which break at spaces or beside Chinese characters."""
    rows: list[str] = []
    for piece in _PIECE.findall(words):
        if rows and len(re.sub(WIDE, "..", rows[-1] + piece.rstrip())) <= letters:
            rows[-1] += piece
        else:
            rows.append(piece)
    return [row.rstrip() for row in rows]
