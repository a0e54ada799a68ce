"""Scores raised to a power: the calibration changes, and the ranking does not."""

from functools import cache

import numpy as np

from lessons_lib.drawing.curves import layer_shapes, staircase
from lessons_lib.language import N_, _
from lessons_lib.metrics.curves import pr_curve
from lessons_lib.metrics.matches import match
from lessons_lib.metrics.related.calibration import Calibration, calibration
from lessons_lib.scenes import simulate_detector, streets
from lessons_lib.tables import number
from lessons_lib.widgets.chart import Chart
from lessons_lib.widgets.controls import Slider
from lessons_lib.widgets.view import Panel, View, Working
from lessons_lib.widgets.widget import State, Widget

POWERS = [0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1, 1.5, 2, 3, 4, 6]
_SIZE, _TICKS = (320, 214), (0, 0.5, 1)


def score_bender(power: float = 1) -> Widget:
    """Raise every score of a simulated pedestrian detector to a power, on 500 streets.

    >>> import lessons_lib as ll
    >>> widget = ll.widgets.score_bender()
    >>> widget.at(power=0.1).values["AP"] == widget.at(power=6).values["AP"]
    True
    """
    truth = streets(500).select(labels="pedestrian")
    detections = simulate_detector(truth)
    hits, chart = match(truth, detections).is_tp, Chart((44, 30, 304, 172))
    diagonal = chart.curve([0, 1], [0, 1], "muted", width=1.2, dash="dashed")
    axes = cache(lambda x_label, y_label: chart.axes(x_label, y_label, _TICKS, _TICKS))

    def view(state: State) -> View:
        scores = detections.scores ** state["power"]
        bins, curve = calibration(hits, scores), pr_curve(hits, len(truth), scores)
        dots = [diagonal, chart.curve(bins.mean_score, bins.precision)]
        radii = 2 + 14 * np.sqrt(bins.counts / len(scores))
        dots += [
            chart.dot(x, y, radius=r) for x, y, r in zip(bins.mean_score, bins.precision, radii)
        ]
        steps = layer_shapes(staircase(curve, "green", area=True), chart.place)
        found = hits[scores >= 0.5].sum()
        bin_axes = axes(_("mean score in the bin"), _("precision in the bin"))
        curve_axes = axes(_("recall"), _("precision"))
        panels = [
            Panel(_("Precision against score, a dot for each bin"), _SIZE, dots, (), bin_axes),
            Panel(_("The envelope of the precision-recall curve"), _SIZE, steps, (), curve_axes),
        ]
        working = [
            Working("AP", "", curve.ap()),
            Working("ECE", "", bins.error),
            Working(N_("recall at score 0.5"), f"{found} / {len(truth)}", found / len(truth)),
        ]
        return View(panels, working, _sentence(bins))

    return Widget(
        "score_bender",
        {"power": power},
        view,
        [Slider("power", N_("Power"), POWERS, "{:g}")],
        hint=N_("Slide to raise every score to a power. A larger dot holds more detections."),
    )


def _sentence(bins: Calibration) -> str:
    claimed, right = (np.average(x, weights=bins.counts) for x in (bins.mean_score, bins.precision))
    words = N_("The mean score is {score}, and the share of hits is {share}.")
    return _(words, score=number(claimed, 2), share=number(right, 2))
