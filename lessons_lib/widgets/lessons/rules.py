"""One set of detections, and a switch for each rule of the protocol."""

from functools import lru_cache

import numpy as np

from lessons_lib.drawing.curves import Layer, layer_shapes, samples, staircase
from lessons_lib.drawing.shapes import Shape, line, rectangle, text
from lessons_lib.drawing.tags import shorten
from lessons_lib.errors import InputError
from lessons_lib.language import N_, _, sentences
from lessons_lib.metrics.curves import RECALL_LEVELS, TRAPEZOIDS_101, Curve
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.evaluation import Evaluation, evaluate
from lessons_lib.metrics.matches import match
from lessons_lib.metrics.protocol import CHOICES, COCO, VOC07, VOC12, Protocol, checked_thresholds
from lessons_lib.scenes.busy import busy_streets
from lessons_lib.tables import number
from lessons_lib.widgets.chart import Chart
from lessons_lib.widgets.controls import Menu, Slider, steps
from lessons_lib.widgets.lessons.parts import cache_by_language
from lessons_lib.widgets.view import Panel, View, Working
from lessons_lib.widgets.widget import State, Widget

# For each rule, its label and what the reader can choose. COCO's choice comes first.
_IOUS = {N_("0.5 to 0.95"): COCO.iou_thresholds, "0.5": (0.5,), "0.7": (0.7,)}
_INTERPOLATIONS = [name for name in CHOICES["interpolation"] if name not in TRAPEZOIDS_101]
_SWITCHES: dict[str, tuple[str, dict]] = {
    "iou_thresholds": ("IoU", _IOUS),
    "inclusive_pixels": (N_("Width"), {"x2 − x1": False, "x2 − x1 + 1": True}),
    "matching": (N_("Matching"), {name: name for name in ("best-free", "best-only")}),
    "crowds": (N_("Crowds"), {name: name for name in CHOICES["crowds"]}),
    "difficult": (N_("Difficult"), {name: name for name in CHOICES["difficult"]}),
    "max_detections": (N_("Cap"), {"100": 100, N_("none"): None, "10": 10, "1": 1}),
    "interpolation": (N_("Interpolation"), {name: name for name in _INTERPOLATIONS}),
}
_SIZE = (350, 216)
_CURVES, _BARS = Chart((44, 30, 338, 174)), Chart((60, 30, 338, 174), y=(4, 0))
_MOST_CLASSES = 4  # with more, the mean is not written out


def rule_switch(truth: Truth | None = None, detections: Detections | None = None) -> Widget:
    """Start from COCO's rules and change one at a time. The boxes never change.

    The default data is `scenes.busy_streets()`.

    >>> import lessons_lib as ll
    >>> switch = ll.widgets.rule_switch()
    >>> switch.at().values["mAP"], switch.at(iou_thresholds="0.5").values["mAP"]
    ('0.424', '0.814')
    """
    if truth is None and detections is None:
        truth, detections = busy_streets()
    if truth is None or detections is None:
        raise InputError("Give both the truth and the detections, or neither.")
    first = evaluate(truth, detections)
    classes = [name for name, n in zip(first.class_names, first.n_truth) if n]
    if not classes:
        raise InputError("The truth has no objects that count, so no rule changes anything.")
    known = [COCO] if truth.normalised else [COCO, VOC07, VOC12]
    named_maps = {p.name: evaluate(truth, detections, protocol=p).summary["mAP"] for p in known}
    curve_axes = cache_by_language(lambda: _CURVES.axes(_("recall"), _("precision")))
    bar_axes = cache_by_language(lambda: _BARS.axes("mAP", _("The same boxes"), y_ticks=()))

    @lru_cache(maxsize=256)
    def evaluate_and_draw(
        protocol: Protocol, min_score: float, label: str
    ) -> tuple[Evaluation, list[Shape]]:
        kept = detections.select(min_score=min_score or None)
        thresholds = checked_thresholds(protocol.iou_thresholds)
        matches = [match(truth, kept, protocol=protocol, iou_threshold=t) for t in thresholds]
        shapes = _curve_shapes([each.curve(label) for each in matches], protocol.interpolation)
        return evaluate(truth, kept, protocol=protocol), shapes

    def view(state: State) -> View:
        rules = {rule: values[state[rule]] for rule, (_label, values) in _SWITCHES.items()}
        protocol = COCO.replace(**rules)
        result, curves = evaluate_and_draw(protocol, state["cut"], state["label"])
        bars = _bar_shapes({_("yours"): result.summary["mAP"], **named_maps})
        title = _CURVES.label(1, 1, shorten(state["label"]), (0, -20), anchor="end", bold=True)
        shapes = [*curves, title]
        panels = [
            Panel(_("One class's envelope"), _SIZE, shapes, (), curve_axes(), tab=_("Curve")),
            Panel(_("mAP by your rules and by named ones"), _SIZE, bars, (), bar_axes(), tab="mAP"),
        ]
        cut = _("Scores under {cut:g} are filtered out.", cut=state["cut"]) if state["cut"] else ""
        sentence = sentences(_sentence(protocol), cut)
        return View(panels, _working(result, named_maps["coco"]), sentence)

    choices = [
        Menu(rule, label, list(values), str if rule in CHOICES else _)  # names to type stay English
        for rule, (label, values) in _SWITCHES.items()
    ]
    controls = [
        *choices,
        Menu("label", N_("Curve of"), classes),
        Slider("cut", N_("Score threshold"), steps(0, 0.9, 0.05), "{:.2f}"),
    ]
    state = {control.key: control.values[0] for control in controls}
    state["label"] = "pedestrian" if "pedestrian" in classes else classes[0]
    return Widget("rule_switch", state, view, controls, N_("Change one rule at a time."))


def _working(result: Evaluation, coco: float) -> list[Working]:
    aps = {name: row["AP"] for name, row in result.per_class.items() if not np.isnan(row["AP"])}
    shown = aps if len(aps) <= _MOST_CLASSES else {}
    total = " + ".join(map(number, shown.values())) or _("sum of the APs")
    mean, named = result.summary["mAP"], zip(map(shorten, shown), shown.values())
    return [
        *(Working(f"AP of {name}", "", ap, _("AP of {name}", name=name)) for name, ap in named),
        Working("mAP", f"({total}) / {len(aps)}", mean),
        Working(N_("change from coco"), "", f"{mean - coco:+.3f}"),
    ]


def _sentence(protocol: Protocol) -> str:
    """Which named protocol these rules are, if any."""
    for named in (COCO, VOC07, VOC12):
        if all(getattr(protocol, rule) == getattr(named, rule) for rule in _SWITCHES):
            return _("These are exactly the rules of {name}.", name=named.name)
    return _("These are not the rules of coco, voc07 or voc12.")


def _curve_shapes(curves: list[Curve], interpolation: str) -> list[Shape]:
    """An envelope for each IoU threshold. A lone one also shows how its area is measured."""
    curves, place = [curve for curve in curves if curve.hits.any()], _CURVES.place
    if len(curves) != 1:
        return layer_shapes([layer for c in curves for layer in staircase(c, "blue", 1.2)], place)
    [curve] = curves
    shapes = layer_shapes(staircase(curve, "blue", area=True), place)
    if interpolation == "trapezoid":
        closing = np.array([[curve.recall[-1], 1], [curve.precision[-1], 0]])
        shapes += layer_shapes([Layer("area", closing[0], closing[1], "vermilion")], place)
        shapes.append(_CURVES.curve(closing[0], closing[1], "vermilion", dash="dashed"))
    if interpolation in RECALL_LEVELS:
        dots = samples(curve, RECALL_LEVELS[interpolation])._replace(kind="dots", colour="ink")
        shapes += layer_shapes([dots._replace(size=min(dots.size, 3.5))], place)
    return shapes


def _bar_shapes(values: dict[str, float]) -> list[Shape]:
    """A bar for each mAP, and a line down from the end of the first."""
    shapes = []
    for row, (name, value) in enumerate(values.items()):
        bar = _BARS.box([0, row + 0.5, value, row + 0.9])
        shapes.append(rectangle(bar, fill="muted" if row else "blue"))
        shapes.append(_BARS.label(0, row + 0.7, name, (-7, 0), anchor="end", bold=not row))
        shapes.append(text((bar[0] + 4, bar[1] - 9), number(value), bold=not row))
    yours = next(iter(values.values()))
    return [*shapes, line(_BARS.place([(yours, 0.9), (yours, 4)]), stroke="blue", dash="dotted")]
