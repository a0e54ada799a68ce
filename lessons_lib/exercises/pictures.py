"""The pictures in verdicts, as SVG. Each lies on its own white card, to suit any page."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..drawing.boxes import Mark, mark_shapes
from ..drawing.chart import Chart
from ..drawing.curves import layer_shapes, staircase, zigzag
from ..drawing.shapes import Shape, Size, rectangle, text
from ..drawing.svg import to_svg
from ..language import _
from ..metrics.curves import pr_curve

WIDTH = 300  # so that letters of size 12 can still be read on a phone


def card(shapes: Sequence[Shape], size: Size, description: str) -> str:
    """Any shapes as a picture for a verdict."""
    return to_svg([rectangle([0, 0, *size], fill="paper"), *shapes], size, _(description))


def boxes_picture(
    truth: Mapping[str, ArrayLike], detections: Mapping[str, ArrayLike], image: object = None
) -> str:
    """Tagged corner boxes, scaled to fit, with each overlap of truth and detection shaded."""
    corners = np.array([*truth.values(), *detections.values()], dtype=float).reshape(-1, 2, 2)
    if not len(corners):
        return ""
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    low, high = low - (low == high), high + (low == high)  # room around a point or a line
    span, middle = high - low, (low + high) / 2
    scale = min((WIDTH - 100) / span[0], 150 / span[1])
    width, height = WIDTH - 52, span[1] * scale + 48  # of the grid, which has room for the tags
    start, end = (middle + side * np.array([width, height]) / scale / 2 for side in (-1, 1))
    chart = Chart((44, 30, 44 + width, 30 + height), x=(start[0], end[0]), y=(end[1], start[1]))
    size, boxes = (WIDTH, height + 72), chart.place(corners).reshape(-1, 4)

    xs, ys = (_ticks(first, last, 36 / scale) for first, last in zip(start, end))
    shapes = chart.axes("x →", "y ↓", xs, ys)
    title = "" if image is None else _("image {name}", name=image)
    shapes.append(text((WIDTH - 8, 12), title, anchor="end", bold=True))
    for a in boxes[: len(truth)]:
        for b in boxes[len(truth) :]:
            start, end = np.maximum(a[:2], b[:2]), np.minimum(a[2:], b[2:])
            if (end > start).all():
                shapes.append(rectangle([*start, *end], fill="cyan", opacity=0.35))
    styles = ["truth"] * len(truth) + ["detection"] * len(detections)
    tags = [_(tag) for tag in (*truth, *detections)]
    marks = [Mark(*mark) for mark in zip(boxes, styles, tags)]
    for box, style in zip(boxes, styles):
        if (box[:2] == box[2:]).all():  # a point has no outline to draw
            shapes.append(rectangle(box + [-2, -2, 2, 2], fill=style))
    description = _("The boxes {tags}, with their overlaps shaded", tags=_(", ").join(tags))
    return card(shapes + mark_shapes(marks, size, scale=1.05), size, description)


def pair_picture(a: ArrayLike, b: ArrayLike) -> str:
    """Two boxes, tagged a and b."""
    return boxes_picture({"a": a}, {"b": b})


def masks_picture(a: ArrayLike, b: ArrayLike) -> str:
    """Two masks of one shape, side by side, and the pixels that they share."""
    first, second = np.asarray(a, dtype=bool), np.asarray(b, dtype=bool)
    cell = min(88 / first.shape[1], 120 / first.shape[0], 30)
    panels = [("a", first, "truth"), ("b", second, "detection")]
    panels.append((_("in both"), first & second, "blue"))
    shapes = []
    for panel, (name, mask, colour) in enumerate(panels):
        left = 52 + 98 * panel - cell * mask.shape[1] / 2
        shapes.append(text((52 + 98 * panel, 16), name, anchor="middle"))
        for (row, column), on in np.ndenumerate(mask):
            x, y = left + column * cell, 30 + row * cell
            pixel = [x, y, x + cell, y + cell]
            shapes.append(rectangle(pixel, fill=colour if on else "panel", stroke="grid"))
    description = _("Masks a and b, and their shared pixels")
    return card(shapes, (WIDTH, 42 + cell * len(first)), description)


def turns_picture(ious: np.ndarray, scores: np.ndarray, threshold: float) -> str:
    """Greedy matching, a row for each turn: what is taken, what is chosen, and the outcome."""
    if not len(scores):
        return ""
    free = np.ones(ious.shape[1], dtype=bool)
    right = 76 + 44 * len(free)
    shapes = [
        text((8, 14), _("The right matching, turn by turn."), size=12),
        text((8, 30), _("Brackets mean already taken."), size=12),
    ]
    headings = {12: "d", 44: _("score")} | {92 + 44 * t: f"t = {t}" for t in range(len(free))}
    shapes += [
        text((x, 54), name, "muted", size=12, anchor="middle") for x, name in headings.items()
    ]
    for turn, d in enumerate(np.argsort(-scores)):
        y = 78 + 26 * turn
        choices = np.where(free, ious[d], -1)
        best = choices.argmax() if choices.max(initial=-1) >= threshold else None
        shapes.append(text((12, y), str(d), size=12, anchor="middle"))
        shapes.append(text((44, y), f"{scores[d]:g}", size=12, anchor="middle"))
        for t, iou in enumerate(ious[d]):
            x = 92 + 44 * t
            cell = [x - 21, y - 12, x + 21, y + 12]
            shapes.append(rectangle(cell, fill="panel", stroke="tp" if t == best else "grid"))
            words, colour = (f"{iou:g}", "ink") if free[t] else (f"({iou:g})", "muted")
            shapes.append(
                text((x, y), words, colour, size=12, anchor="middle", bold=bool(t == best))
            )
        if best is None:
            shapes.append(text((right, y), _("FP: none ≥ {iou:g}", iou=threshold), "fp", size=12))
        else:
            shapes.append(text((right, y), f"TP: t = {best}", "tp", size=12))
            free[best] = False
    size = max(WIDTH, right + 104), 72 + 26 * len(scores)
    return card(shapes, size, _("Each detection's turn, by falling score"))


def ranking_picture(hits: ArrayLike, n_truth: int, envelope: bool = True, title: str = "") -> str:
    """The precision-recall curve of ranked hits, with the area under its envelope if asked."""
    curve = pr_curve(np.asarray(hits, dtype=bool), n_truth)
    if not len(curve.hits):
        return ""
    chart, note = Chart((44, 34, 286, 178)), _("shaded: under the envelope")
    label = _("precision of {name}", name=title) if title else _("precision")
    layers = staircase(curve, "green", area=True) if envelope and curve.hits.any() else []
    shapes = chart.axes(_("recall"), label) + layer_shapes(layers + zigzag(curve), chart.place)
    key = " \u2003 ".join([_("● hit"), _("× false positive")])
    shapes.append(text((WIDTH - 6, 14), key, "muted", size=12, anchor="end"))
    shapes += [text((165, 228), note, "muted", size=12, anchor="middle")] if envelope else []
    description = _("Precision against recall, after each detection in turn")
    return card(shapes, (WIDTH, 240 if envelope else 222), description)


def envelope_picture(precision: np.ndarray) -> str:
    """A dot for the precision after each box, in front of a bar as tall as the envelope."""
    step = min(60, (WIDTH - 20) / len(precision))
    shapes = [
        text((8, 12), _("● precision after each box"), size=12),
        text((8, 27), _("shaded: under the envelope"), size=12),
    ]
    for box, value in enumerate(precision):
        left = WIDTH / 2 + (box - len(precision) / 2) * step
        bar = [left, 160 - 120 * precision[box:].max(), left + step, 160]
        shapes.append(rectangle(bar, fill="cyan", opacity=0.35))
        shapes.append(text((left + step / 2, 160 - 120 * value), "●", size=15, anchor="middle"))
        shapes.append(text((left + step / 2, 176), f"{value:g}", "muted", size=12, anchor="middle"))
    return card(shapes, (WIDTH, 190), _("The precision after each box, and its envelope"))


def _ticks(low: float, high: float, rough: float) -> np.ndarray:
    """Round numbers from `low` to `high`, at least `rough` apart."""
    power = 10 ** np.floor(np.log10(rough))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
    return np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step + 0.0
