"""One score threshold, and the street, the counts and the point on the curve that it gives."""

from lessons_lib.drawing.curves import layer_shapes, zigzag
from lessons_lib.drawing.matches import match_marks
from lessons_lib.language import N_, _
from lessons_lib.metrics.matches import Matches, match
from lessons_lib.scenes.examples import pedestrian_scene
from lessons_lib.scenes.scenery import street_shapes
from lessons_lib.widgets.chart import Chart
from lessons_lib.widgets.controls import Slider, steps
from lessons_lib.widgets.lessons.parts import cache_by_language, marks_panel
from lessons_lib.widgets.view import Panel, View, Working
from lessons_lib.widgets.widget import State, Widget


def score_slider(min_score: float = 0.5) -> Widget:
    """Move the score threshold over ten simulated pedestrians and fourteen detections.

    >>> import lessons_lib as ll
    >>> values = ll.widgets.score_slider().at().values
    >>> values["precision"], values["recall"]
    ('0.750', '0.600')
    """
    truth, detections = pedestrian_scene(hesitant=True)
    everything, scenery, chart = match(truth, detections), street_shapes(truth), Chart()
    faint = layer_shapes(zigzag(everything.curve()), chart.place, opacity=0.3)
    axes = cache_by_language(lambda: chart.axes(_("recall"), _("precision")) + faint)

    def view(state: State) -> View:
        kept = everything.at(state["min_score"])
        tp, fp, fn = kept.tp, kept.fp, kept.fn
        marks = match_marks(kept, scores=True)
        points = layer_shapes(zigzag(kept.curve()), chart.place)
        if tp + fp:
            points.append(chart.ring(kept.recall, kept.precision))
        panels = [
            marks_panel(_("The street, with the detections that are kept"), marks, scenery),
            Panel(_("Precision against recall, ringed here"), (320, 300), points, (), axes()),
        ]
        working = [
            Working("TP", _("boxes that found a pedestrian"), str(tp)),
            Working("FP", _("the other boxes"), str(fp)),
            Working("FN", _("pedestrians not found"), str(fn)),
            Working(N_("precision"), f"TP / (TP + FP) = {tp} / {tp + fp}", kept.precision),
            Working(N_("recall"), f"TP / (TP + FN) = {tp} / {tp + fn}", kept.recall),
        ]
        return View(panels, working, _sentence(kept))

    controls = [Slider("min_score", N_("Score threshold"), steps(0, 1, 0.05), "{:.2f}")]
    hint = N_("Slide the threshold. The ring shows where it puts the detector on its curve.")
    return Widget("score_slider", {"min_score": min_score}, view, controls, hint)


def _sentence(kept: Matches) -> str:
    curve = kept.curve()
    if not len(curve.hits):
        return _("No detection scores this high. With no boxes, precision is 0 / 0: undefined.")
    words = N_("{n} of {all} detections are kept. The last, an FP, lowered precision.")
    if curve.hits[-1]:
        words = N_("{n} of {all} detections are kept. The last, a hit, raised recall.")
    return _(words, n=len(curve.hits), all=len(kept.detections))
