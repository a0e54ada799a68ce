"""The pictures in verdicts, as SVG. Each lies on its own white card, to suit any page."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..drawing.boxes import Mark, mark_shapes
from ..drawing.shapes import Shape, Size, line, polygon, rectangle, text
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
    span = high - low
    scale = min((WIDTH - 90) / span[0], 150 / span[1])
    size = (WIDTH, float(span[1] * scale + 76))
    origin = np.array([(WIDTH - span[0] * scale) / 2 + 4, 48])
    boxes = ((corners - low) * scale + origin).reshape(-1, 4)

    shapes = []
    for x in _ticks(low[0], high[0], most=max(2, int(span[0] * scale / 40))):
        at = origin[0] + (x - low[0]) * scale
        shapes.append(line([(at, 22), (at, size[1] - 6)], stroke="grid", width=0.6))
        shapes.append(text((at, 13), f"{x:g}", "muted", size=12, anchor="middle"))
    for y in _ticks(low[1], high[1], most=max(2, int(span[1] * scale / 25))):
        at = origin[1] + (y - low[1]) * scale
        shapes.append(line([(36, at), (WIDTH - 8, at)], stroke="grid", width=0.6))
        shapes.append(text((32, at), f"{y:g}", "muted", size=12, anchor="end"))
    shapes += [text((WIDTH - 8, 13), "x →", "muted", size=12, anchor="end")]
    title = "" if image is None else _("image {name}", name=image)
    shapes += [text((WIDTH - 8, size[1] - 10), title, anchor="end", bold=True)]
    shapes += [text((8, size[1] - 10), "y ↓", "muted", size=12)]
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

    def at(recall: float, precision: float) -> tuple[float, float]:
        return 44 + 242 * recall, 176 - 144 * precision

    shapes = []
    if envelope:
        starts = [0, *curve.recall[:-1]]
        steps = zip(starts, curve.recall, curve.envelope)
        top = [at(recall, height) for *ends, height in steps for recall in ends]
        area = [at(0, 0), *top, at(curve.recall[-1], 0)]
        shapes.append(polygon(area, fill="cyan", opacity=0.35))
    for tick in np.linspace(0, 1, 5):
        shapes.append(line([at(tick, 0), at(tick, 1)], stroke="grid", width=0.6))
        shapes.append(line([at(0, tick), at(1, tick)], stroke="grid", width=0.6))
        shapes.append(text((at(tick, 0)[0], 189), f"{tick:g}", "muted", size=12, anchor="middle"))
        shapes.append(text((36, at(0, tick)[1]), f"{tick:g}", "muted", size=12, anchor="end"))
    points = [at(*point) for point in zip(curve.recall, curve.precision)]
    shapes.append(line(points, stroke="ink", width=1.2))
    for point, hit in zip(points, curve.hits):
        shapes.append(
            text(
                point,
                "●" if hit else "×",
                "tp" if hit else "fp",
                size=17,
                anchor="middle",
                bold=True,
            )
        )
    key = " \u2003 ".join([_("● hit"), _("× false positive")])
    shapes += [
        text((8, 14), _("precision of {name}", name=title) if title else _("precision"), size=12),
        text((165, 205), _("recall"), size=12, anchor="middle"),
        text((WIDTH - 6, 14), key, "muted", size=12, anchor="end"),
    ]
    if envelope:
        shapes.append(
            text((165, 223), _("shaded: under the envelope"), "muted", size=12, anchor="middle")
        )
    return card(
        shapes,
        (WIDTH, 234 if envelope else 216),
        _("Precision against recall, after each detection in turn"),
    )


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


def _ticks(low: float, high: float, most: int = 6) -> np.ndarray:
    """Round numbers from `low` to `high`."""
    rough = (high - low) / most
    power = 10 ** np.floor(np.log10(rough))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
    return np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step + 0.0
