"""The axes on which a student draws a curve. Nothing in them depends on colour."""

from ...drawing.shapes import Shape, ellipse, line, rectangle, text
from ...drawing.svg import to_svg
from ...language import _
from ...metrics.curves import Curve


def curve_picture(curve: Curve | None, objects: int) -> str:
    """Axes of precision against recall, as SVG: empty, or with a curve and its envelope."""

    def at(recall: float, precision: float) -> tuple[float, float]:
        return 28 + 200 * recall, 186 - 165 * precision

    shapes: list[Shape] = []
    drawn: list[Shape] = []
    if curve is not None:
        recalls = [0, *curve.recall[curve.hits]]
        steps = []
        for start, end, height in zip(recalls, recalls[1:], curve.envelope[curve.hits]):
            shapes.append(rectangle((*at(start, height), *at(end, 0)), fill="grid"))
            steps += [at(start, height), at(end, height)]
        points = [at(*point) for point in zip(curve.recall, curve.precision)]
        drawn = [
            line([*steps, at(recalls[-1], 0)], stroke="black", width=2),
            line(points, stroke="black", width=1, dash="dashed"),
            *(ellipse((x - 3, y - 3, x + 3, y + 3), fill="black") for x, y in points),
        ]
    for tenth in range(11):
        value = tenth / 10
        look = {"stroke": "muted", "width": 0.3 if tenth % 10 else 1}
        shapes += [line([at(0, value), at(1, value)], **look)]
        if tenth % 2 == 0:
            shapes.append(text(at(-0.03, value), f"{value:g}", size=10, anchor="end"))
    for found in range(objects + 1):
        value, width = found / objects, 0.3 if found % objects else 1
        shapes.append(line([at(value, 0), at(value, 1)], stroke="muted", width=width))
        words = f"{found}/{objects}" if found % objects else f"{value:g}"
        shapes.append(text(at(value, -0.06), words, size=10, anchor="middle"))
    shapes.append(text(at(0.5, -0.14), _("recall"), size=11, anchor="middle"))
    shapes.append(text(at(-0.13, 1.085), _("precision"), size=11))
    empty, filled = _("Precision against recall, to fill in"), _("Precision against recall")
    return to_svg(shapes + drawn, (236, 218), empty if curve is None else filled)
