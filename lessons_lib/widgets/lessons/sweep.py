"""The same detections, evaluated at one IoU threshold after another."""

from functools import cache
from typing import Literal

import numpy as np

from lessons_lib.drawing.curves import envelope_at
from lessons_lib.drawing.shapes import Shape, line, rectangle, text
from lessons_lib.language import N_, _
from lessons_lib.metrics.curves import RECALL_LEVELS
from lessons_lib.metrics.evaluation import evaluate
from lessons_lib.metrics.matches import match
from lessons_lib.scenes.detector import simulate_detector
from lessons_lib.scenes.traffic import streets
from lessons_lib.tables import number
from lessons_lib.widgets.chart import Chart
from lessons_lib.widgets.controls import Slider, steps
from lessons_lib.widgets.lessons.parts import cache_by_language
from lessons_lib.widgets.view import Panel, View, Working
from lessons_lib.widgets.widget import State, Widget

_THRESHOLDS = steps(0.1, 0.95, 0.05)
_FIRST_OF_COCO = _THRESHOLDS.index(0.5)
_LEVELS = RECALL_LEVELS["101-point"]
_LOOKS: list[tuple[str, Literal["solid", "dashed", "dotted"]]] = [
    ("blue", "solid"),
    ("vermilion", "dashed"),
    ("green", "dotted"),
]
_CHART, _SIZE, _KEY = Chart((44, 34, 344, 216)), (360, 286), 274


def iou_sweep(iou_threshold: float = 0.5) -> Widget:
    """Move the IoU threshold for a simulated detector on 100 streets. AP is COCO's, 101-point.

    >>> import lessons_lib as ll
    >>> sweep = ll.widgets.iou_sweep()
    >>> sweep.at().values["mAP"] > sweep.at(iou_threshold=0.75).values["mAP"]
    True
    """
    truth = streets(100)
    detections = simulate_detector(truth)
    result = evaluate(truth, detections, iou_threshold=_THRESHOLDS)
    names, means = result.class_names, result.ap.mean(axis=0)
    coco = means[_FIRST_OF_COCO:]
    axes = cache_by_language(lambda: _CHART.axes(_("recall"), _("precision")) + _key(names))
    sweep = cache_by_language(lambda: _sweep(means, coco.mean()))

    @cache
    def curves(threshold: float) -> list[Shape]:
        matches = match(truth, detections, iou_threshold=threshold)
        return [
            _CHART.curve(_LEVELS, envelope_at(matches.curve(name), _LEVELS), ink, dash=dash)
            for name, (ink, dash) in zip(names, _LOOKS)
        ]

    def view(state: State) -> View:
        threshold = state["iou_threshold"]
        column = _THRESHOLDS.index(threshold)
        aps, ring = result.ap[:, column], _CHART.ring(threshold, means[column])
        shapes = curves(threshold)
        panels = [
            Panel(_("Each class's envelope"), _SIZE, shapes, (), axes(), tab=_("Curves")),
            Panel(_("mAP by IoU threshold, ringed here"), _SIZE, [ring], (), sweep(), tab="mAP"),
        ]
        working = [
            *(Working(f"AP {name}", "", ap) for name, ap in zip(names, aps)),
            _mean("mAP", aps),
            _mean("mAP@0.5:0.95", coco),
        ]
        sentence = _("The curves are envelopes. mAP@0.5:0.95 is the mean mAP at ten thresholds.")
        return View(panels, working, sentence)

    controls = [Slider("iou_threshold", N_("IoU threshold"), _THRESHOLDS, "{:.2f}")]
    hint = N_("Slide the threshold, and watch each class's curve give way.")
    return Widget("iou_sweep", {"iou_threshold": iou_threshold}, view, controls, hint)


def _mean(name: str, values: np.ndarray) -> Working:
    total = " + ".join(map(number, values))
    return Working(name, f"({total}) / {len(values)}", values.mean())


def _key(names: list[str]) -> list[Shape]:
    shapes = []
    for left, name, (ink, dash) in zip((44, 130, 236), names, _LOOKS):
        shapes.append(line([(left, _KEY), (left + 26, _KEY)], stroke=ink, dash=dash, width=2))
        shapes.append(text((left + 32, _KEY), name))
    return shapes


def _sweep(means: np.ndarray, overall: float) -> list[Shape]:
    """mAP at every threshold, with COCO's ten as dots and their mean drawn across them."""
    coco = zip(_THRESHOLDS[_FIRST_OF_COCO:], means[_FIRST_OF_COCO:])
    return [
        rectangle(_CHART.box([0.5, 0, 0.95, 1]), fill="purple", opacity=0.1),
        *_CHART.axes(_("IoU threshold"), "mAP"),
        _CHART.curve(_THRESHOLDS, means, "ink"),
        _CHART.curve([0.5, 0.95], [overall, overall], "purple", dash="dashed"),
        *(_CHART.dot(threshold, mean, "purple") for threshold, mean in coco),
        line([(44, _KEY), (70, _KEY)], stroke="purple", dash="dashed", width=2),
        text((76, _KEY), _("mean of the ten dots: {mean}", mean=number(overall))),
    ]
