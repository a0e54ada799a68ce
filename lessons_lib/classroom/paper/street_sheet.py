"""The street's page, step by step. The library works out every answer of its key."""

from fractions import Fraction
from typing import Any

from ...drawing.chart import Chart
from ...drawing.curves import layer_shapes, staircase, zigzag
from ...drawing.svg import to_svg
from ...exercises.street_picture import NAMES, street_picture
from ...language import _
from ...metrics.boxes import box_area, box_intersection, box_iou, box_union
from ...metrics.curves import Curve
from ...metrics.data import Detections, Truth
from ...metrics.matches import Matches, match

IOU_THRESHOLD = 0.5


def street_sheet(street: Any) -> dict[str, Any]:
    """What the template shows of the numbers that the street's generator drew."""
    truth = Truth(street.people, ["pedestrian"] * street.objects, [0] * street.objects)
    detections = Detections(street.boxes, street.scores, ["pedestrian"] * 6, [0] * 6)
    matches = match(truth, detections, iou_threshold=IOU_THRESHOLD)
    curve, kept = matches.curve(), {score: matches.at(score) for score in street.thresholds}
    overlaps = [_overlap(matches, row) for row in range(len(matches.detections))]
    ranking = [
        {"number": row + 1, "outcome": _outcome(matches, row, overlaps[row]["object"]), "tp": tp}
        for row, tp in zip(matches.order, curve.tp)
    ]
    return {
        "street": street_picture(street.people, street.boxes, street.lamp_post),
        "axes": _curve_picture(None, street.objects),
        "curve_picture": _curve_picture(curve, street.objects),
        "objects": dict(zip(NAMES, matches.truth.boxes.astype(int).tolist())),
        "overlaps": overlaps,
        "ranking": ranking,
        "iou_threshold": IOU_THRESHOLD,
        "thresholds": [(score, counts, _exact(counts.f1)) for score, counts in kept.items()],
        "heights": [_fraction(height) for height in curve.envelope[curve.hits]],
        "ap": _exact(curve.ap("all-point")),
    }


def _curve_picture(curve: Curve | None, objects: int) -> str:
    """Axes of precision against recall, as SVG: empty, or with a curve and its envelope."""
    chart = Chart((32, 28, 228, 178))
    shapes = chart.axes(_("recall"), _("precision"), (), [tenth / 10 for tenth in range(11)])
    for found in range(objects + 1):
        x, words = found / objects, f"{found}/{objects}" if found % objects else found // objects
        shapes.append(chart.curve([x, x], [0, 1], "muted", width=0.3))
        shapes.append(chart.label(x, 0, str(words), (0, 13), size=12, anchor="middle"))
    if curve is None:
        return to_svg(shapes, (236, 218), _("Precision against recall, to fill in"))
    shapes += layer_shapes(staircase(curve, "black", area=True) + zigzag(curve), chart.place)
    return to_svg(shapes, (236, 218), _("Precision against recall"))


def _overlap(matches: Matches, row: int) -> dict[str, Any]:
    """One detection against the one object, if any, that it overlaps."""
    box, objects = matches.detections.boxes[[row]], matches.truth.boxes
    ious = box_iou(box, objects)[0]
    nearest = objects[[ious.argmax()]]
    return {
        "box": box[0].astype(int).tolist(),
        "score": matches.detections.scores[row],
        "object": NAMES[ious.argmax()] if ious.any() else None,
        "areas": [int(box_area(one).item()) for one in (box, nearest)],
        "intersection": int(box_intersection(box, nearest).item()),
        "union": int(box_union(box, nearest).item()),
        "iou": ious.max(),
    }


def _outcome(matches: Matches, row: int, name: str | None) -> str:
    if matches.is_tp[row]:
        return _("TP: finds {name}", name=name)
    if name is None:
        return _("FP: lamp post")
    fits = box_iou(matches.detections.boxes[[row]], matches.truth.boxes).max() >= IOU_THRESHOLD
    return _("FP: {name} is taken", name=name) if fits else _("FP: IoU too low")


def _fraction(value: float) -> Fraction:
    return Fraction(value).limit_denominator(1000)


def _exact(value: float) -> str:
    sign = "=" if (_fraction(value) * 100).denominator == 1 else "≈"
    return f"{_fraction(value)} {sign} {value:.2f}"
