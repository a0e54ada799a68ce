"""The report's pictures. Names are SVG text, so the reader's browser finds a font for them."""

from base64 import b64encode
from io import BytesIO
from typing import NamedTuple

from matplotlib import rc_context
from matplotlib.figure import Figure

from lessons_lib.drawing.boxes import mark_shapes
from lessons_lib.drawing.curves import layer_shapes, staircase
from lessons_lib.drawing.matches import framed, match_marks
from lessons_lib.drawing.shapes import rectangle, text
from lessons_lib.drawing.svg import to_svg
from lessons_lib.metrics.curves import Curve
from lessons_lib.metrics.data.ids import Id
from lessons_lib.metrics.matches import Matches
from lessons_lib.plots.curves import against_score
from lessons_lib.plots.images import UNREADABLE, read_photograph

MOST_BOXES = 300  # drawn in one image
MOST_LONG_TAGS = 12  # with more boxes than this, tags lose their class and score


class ImageWithBoxes(NamedTuple):
    """An image's boxes as SVG, any photograph to lay under them, and whether it is very wide."""

    svg: str
    photograph: str
    remark: str
    wide: bool


def small_curve(curve: Curve, name: str) -> str:
    """One class's precision-recall envelope as a small SVG."""
    shapes = [rectangle((16, 16, 136, 96), fill="panel", stroke="grid")]
    layers = staircase(curve, "blue", 1.5, area=True, most_steps=80) if curve.hits.any() else []
    shapes += layer_shapes(layers, lambda points: (points * [120, -80] + [16, 96]).round(1))
    for x, y, words in [(9, 19, "1"), (9, 103, "0"), (133, 104, "1"), (76, 104, "recall")]:
        shapes.append(text((x, y), words, "muted", size=10, anchor="middle"))
    shapes.append(text((16, 8), "precision", "muted", size=10))
    return to_svg(shapes, (140, 112), f"Precision against recall for {name}")


def threshold_chart(curve: Curve, chosen: object) -> str:
    """Precision, recall and F1 against the score threshold, as the address of an embedded image."""
    figure, file = Figure(figsize=(7, 3.3)), BytesIO()
    against_score(curve, mark=chosen, ax=figure.add_axes((0.085, 0.14, 0.89, 0.75)))
    with rc_context({"svg.hashsalt": "report"}):  # so that the same input gives the same bytes
        figure.savefig(file, format="svg", metadata={"Date": None})
    return _embedded("image/svg+xml", file)


def draw_image(matches: Matches, image_id: Id) -> ImageWithBoxes:
    """One image's TP, FP and FN, with its photograph if the truth has a path for it."""
    truth, remarks, file = matches.truth, [], BytesIO()
    marks = match_marks(matches, image_id, scores=True, names=True)
    if sum(mark.style != "truth" for mark in marks) > MOST_LONG_TAGS:
        marks = match_marks(matches, image_id)
    marks = [mark._replace(tag="") if mark.style == "ignored" else mark for mark in marks]
    if len(marks) > MOST_BOXES:
        remarks.append(f"Only {MOST_BOXES} of its {len(marks):,} boxes are drawn.")
        marks = sorted(marks, key=lambda mark: mark.style not in ("FP", "FN"))[:MOST_BOXES]

    known = truth.image_sizes.get(image_id)
    path = truth.image_paths.get(image_id)
    if path and (photograph := read_photograph(path)):
        known = known or photograph.size
        photograph.thumbnail((800, 800))
        photograph.save(file, "JPEG", quality=75, comment=b"")
    elif path:
        remarks.append(UNREADABLE)
    marks, size = framed(marks, known, truth.normalised)
    wide = size[0] > 2 * size[1]
    scale = size[0] / 640 * (0.6 if wide else 1.2)  # so that tags come out alike on the page
    shapes = mark_shapes(marks, size, scale, halo=file.tell() > 0)
    svg = to_svg(shapes, size, f"The boxes of image {image_id}")
    return ImageWithBoxes(
        svg, _embedded("image/jpeg", file) if file.tell() else "", " ".join(remarks), wide
    )


def _embedded(kind: str, file: BytesIO) -> str:
    return f"data:{kind};base64,{b64encode(file.getvalue()).decode('ascii')}"
