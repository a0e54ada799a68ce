"""A precision-recall curve and its AP, built one ranked detection at a time."""

from fractions import Fraction
from itertools import groupby

import numpy as np

from lessons_lib.drawing.curves import envelope_at, layer_shapes, samples, staircase, zigzag
from lessons_lib.language import N_, _, sentences
from lessons_lib.metrics.curves import RECALL_LEVELS, Curve, pr_curve
from lessons_lib.metrics.matches import match
from lessons_lib.scenes.examples import pedestrian_scene
from lessons_lib.tables import number
from lessons_lib.widgets.chart import Chart
from lessons_lib.widgets.controls import Choice, Stepper, steps
from lessons_lib.widgets.lessons.parts import ROW, Verdict, cache_by_language, listing
from lessons_lib.widgets.view import Panel, View, Working
from lessons_lib.widgets.widget import State, Widget

_LEVELS = {rule: RECALL_LEVELS[rule] for rule in ("11-point", "101-point")}
_HEADINGS = N_("rank"), N_("score"), N_("verdict"), N_("precision"), N_("recall")
_COLUMNS = dict(zip(_HEADINGS, (6.0, 48.0, 100.0, 164.0, 242.0)))
_CHART, _SIZE = Chart((44, 34, 404, 262)), (420, 304)


def curve_builder(taken: int = 5, interpolation: str = "all-point") -> Widget:
    """Add the simulated street's fourteen detections to the curve, starting with `taken` of them.

    >>> import lessons_lib as ll
    >>> print(ll.widgets.curve_builder(5).at().working[-1])
    AP so far = 0.3 × 1 + 0.1 × 4/5 = 0.380
    """
    whole = match(*pedestrian_scene(hesitant=True)).curve()
    assert whole.scores is not None
    n, n_truth = len(whole.hits), whole.n_truth
    axes = cache_by_language(lambda: _CHART.axes(_("recall"), _("precision"), steps(0, 1, 0.2)))
    verdicts = [("TP", "TP") if hit else ("FP", "FP") for hit in whole.hits]
    rows: list[list[str | Verdict]] = [
        [str(rank), number(score, 2), verdict, f"{tp}/{rank}", f"{tp}/{n_truth}"]
        for rank, score, verdict, tp in zip(range(1, n + 1), whole.scores, verdicts, whole.tp)
    ]

    def view(state: State) -> View:
        taken, rule = state["taken"], state["interpolation"]
        curve = pr_curve(whole.hits[:taken], n_truth)
        tp = int(curve.hits.sum())
        table = listing(_COLUMNS, rows[:taken] + [row[:2] for row in rows[taken:]], taken - 1, 300)
        layers = staircase(curve, "green", 2.5, area=rule == "all-point") if tp else []
        layers += [samples(curve, _LEVELS[rule])] if rule in _LEVELS else []
        shapes = layer_shapes(layers + zigzag(curve), _CHART.place)
        if taken:
            shapes.append(_CHART.ring(curve.recall[-1], curve.precision[-1]))
        about, size = _("The curve so far, under its green envelope"), (300, ROW * (n + 1) + 2)
        panels = [
            Panel(about, _SIZE, shapes, (), axes(), tab=_("Curve")),
            Panel(_("The detections by falling score"), size, table, tab=_("List")),
        ]
        name = "AP" if taken == n else N_("AP so far")
        working = [
            Working(N_("precision"), f"{tp} / {taken}", curve.precision[-1] if taken else np.nan),
            Working(N_("recall"), f"{tp} / {n_truth}", tp / n_truth),
            Working(name, _ap_written_out(curve, rule), curve.ap(rule)),
        ]
        last = _last_step_in_words(curve) if taken else ""
        return View(panels, working, sentences(last, _rule_in_words(rule)))

    return Widget(
        "curve_builder",
        {"taken": taken, "interpolation": interpolation},
        view,
        [
            Stepper("taken", N_("Detections"), range(n + 1), f"{{}} / {n}"),
            Choice("interpolation", "AP", ["all-point", *_LEVELS]),
        ],
        hint=N_("Press Next to add the detection with the next highest score."),
    )


def _ap_written_out(curve: Curve, rule: str) -> str:
    """AP written out, with the envelope's equal heights gathered into one term."""
    sampled = rule in _LEVELS
    heights = envelope_at(curve, _LEVELS[rule]) if sampled else curve.envelope[curve.hits]
    terms = []
    for height, run in groupby(heights):
        count = len(list(run))
        fraction = Fraction(height).limit_denominator(len(curve.hits) or 1)
        terms.append(f"{count if sampled else count / curve.n_truth:g} × {fraction}")
    return f"({' + '.join(terms)}) / {len(heights)}" if sampled else " + ".join(terms)


def _last_step_in_words(curve: Curve) -> str:
    if curve.hits[-1]:
        return _("Detection {n} is a hit: the curve steps right, and AP grows.", n=len(curve.hits))
    return _("Detection {n} is an FP: the curve drops, and AP stays as it was.", n=len(curve.hits))


def _rule_in_words(rule: str) -> str:
    if rule in _LEVELS:
        note = _("COCO's level 0.7 lies a hair above 7/10, so it reads the next step (chapter 7).")
        mean = N_("AP is the mean height of the green envelope at {n} recall levels.")
        return sentences(_(mean, n=len(_LEVELS[rule])), note if rule == "101-point" else "")
    return _("AP is the area under the green envelope: width × height for each step.")
