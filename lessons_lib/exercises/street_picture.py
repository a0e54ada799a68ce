"""A street on squared paper. Nothing in it depends on colour."""

import numpy as np

from ..drawing.shapes import ellipse, line, rectangle, text
from ..drawing.sprites import lamp_post, pedestrian
from ..drawing.svg import to_svg
from ..language import _

NAMES = "ABCDEF"
STRIPS, STRIP = 7, 6  # Each pedestrian, and the lamp post, has a strip that is 6 squares wide.
GRID = (STRIPS * STRIP, 11)
_CELL = 17
_ORIGIN = np.array([28, 20])


def street_picture(people: list[list[int]], boxes: list[list[int]], post: list[int]) -> str:
    """The street on squared paper, as SVG: shaded objects, and numbered detections."""
    columns, rows = GRID
    objects = [_on_page(box) for box in people]
    detections = [_on_page(box) for box in boxes]
    left, top, right, bottom = _on_page([0, 0, columns, rows])

    shapes = [rectangle(box, fill="grid") for box in objects]
    for variant, box in enumerate(objects):
        shapes += pedestrian(box, variant)
    shapes += lamp_post(_on_page(post))
    faint = {"stroke": "metal", "width": 0.3}
    for i, x in enumerate(np.linspace(left, right, columns + 1)):
        shapes.append(line([(x, top), (x, bottom)], **faint))
        shapes += [text((x, top - 11), str(i), size=11.5, anchor="middle")] * (i % 2 == 0)
    for i, y in enumerate(np.linspace(top, bottom, rows + 1)):
        shapes.append(line([(left, y), (right, y)], **faint))
        shapes += [text((left - 11, y), str(i), size=11.5, anchor="end")] * (i % 2 == 0)
    shapes.append(text((right + 12, top - 11), "x", size=11, bold=True))
    shapes.append(text((left - 11, bottom + 6), "y", size=11, anchor="end", bold=True))

    for name, box in zip(NAMES, objects):
        shapes.append(rectangle(box, stroke="truth", width=0.8))
        shapes.append(text(((box[0] + box[2]) / 2, bottom + 11), name, anchor="middle", bold=True))
    for i, box in enumerate(detections):  # Neighbours alternate, so that a duplicate stands out.
        shapes.append(rectangle(box, stroke="black", width=2, dash="dashed" if i % 2 else "solid"))
    for i, box in enumerate(detections):
        x, y = box[:2]
        shapes.append(ellipse((x - 8, y - 8, x + 8, y + 8), fill="black"))
        shapes.append(text((x, y), str(i + 1), "paper", size=12, anchor="middle", bold=True))
    size = (right + 22, bottom + 21)
    return to_svg(shapes, size, _("Pedestrians, a lamp post and six detections on a grid"))


def _on_page(box: np.ndarray | list[int]) -> np.ndarray:
    return np.asarray(box) * _CELL + np.tile(_ORIGIN, 2)
