"""The same two models, compared on larger and larger test sets."""

from functools import cache

import numpy as np

from lessons_lib.drawing.shapes import Shape, line, rectangle, text
from lessons_lib.language import N_, _
from lessons_lib.metrics.analysis.comparison import Comparison, compare
from lessons_lib.scenes.models import two_models
from lessons_lib.widgets.chart import Chart
from lessons_lib.widgets.controls import Slider
from lessons_lib.widgets.lessons.parts import cache_by_language
from lessons_lib.widgets.view import Panel, View, Working
from lessons_lib.widgets.widget import State, Widget

_SIZES = [50, 100, 200, 400, 800, 1600, 3200]
_PILOT = 200  # the size from which the square-root rule predicts the other widths
_RESAMPLES = 200
_PANEL, _AREA = (400, 300), (54, 34, 384, 256)
_RANGE, _TICKS = (-0.02, 0.05), (-0.02, 0, 0.02, 0.04)
_DIFFERENCE = N_("mAP of B minus mAP of A")
_SENTENCES = {
    "better": N_("B is better on images like these {n:,}: the whole interval is above 0."),
    "worse": N_("B is worse on images like these {n:,}: the whole interval is below 0."),
    "unclear": N_("These {n:,} images do not show which is better: the interval includes 0."),
}


def sample_size(n_images: int = 200) -> Widget:
    """Compare the two simulated models of chapter 10 on 50 to 3,200 images, with 200 resamples.

    >>> import lessons_lib as ll
    >>> widget = ll.widgets.sample_size()
    >>> float(widget.at(n_images=3200).values["width"]) < float(widget.at().values["width"]) / 3
    True
    """
    results = _comparisons()
    chart = Chart(_AREA, x=(-0.5, len(_SIZES) - 0.5), y=_RANGE)
    intervals = cache_by_language(lambda: _intervals(chart, results))
    histograms = cache_by_language(lambda: {n: _histogram(results[n]) for n in _SIZES})
    pilot = round(results[_PILOT].high, 4) - round(results[_PILOT].low, 4)

    def view(state: State) -> View:
        n = state["n_images"]
        result, place = results[n], _SIZES.index(n)
        column = chart.box([place - 0.5, _RANGE[0], place + 0.5, _RANGE[1]])
        here = [rectangle(column, fill="blue", opacity=0.13), chart.ring(place, result.difference)]
        panels = [
            Panel(_("The intervals by size"), _PANEL, here, (), intervals(), tab=_("Intervals")),
            Panel(_("The resampled differences"), _PANEL, histograms()[n], tab=_("Resamples")),
        ]
        low, high = round(result.low, 4), round(result.high, 4)
        expected = pilot * (_PILOT / n) ** 0.5
        working = [
            Working("B − A", "", f"{result.difference:+.4f}"),
            Working.in_words(N_("95 % interval"), N_("{a:+.4f} to {b:+.4f}"), a=low, b=high),
            Working(N_("width"), "", f"{high - low:.4f}"),
            Working(N_("square-root rule"), f"{pilot:.4f} × √({_PILOT} / {n})", f"{expected:.4f}"),
        ]
        return View(panels, working, _(_SENTENCES[result.verdict], n=n))

    controls = [Slider("n_images", N_("Images in the test set"), _SIZES, "{:,}")]
    hint = N_("Each stop doubles the test set. The two models never change.")
    return Widget("sample_size", {"n_images": n_images}, view, controls, hint)


@cache
def _comparisons() -> dict[int, Comparison]:
    """All the slow work, done before the slider can move."""
    return {n: compare(*two_models(n), resamples=_RESAMPLES) for n in _SIZES}


def _intervals(chart: Chart, results: dict[int, Comparison]) -> list[Shape]:
    shapes = chart.axes(_("images in the test set"), _(_DIFFERENCE), (), _TICKS)
    shapes.append(chart.curve(chart.x, [0, 0], "vermilion", dash="dashed", width=1.5))
    for place, (n, result) in enumerate(results.items()):
        shapes += [
            chart.curve([place, place], np.clip([result.low, result.high], *_RANGE), width=2.5),
            chart.dot(place, result.difference, radius=3),
            chart.label(place, _RANGE[0], str(n), (0, 13), fill="muted", size=11, anchor="middle"),
        ]
    return shapes


def _histogram(result: Comparison) -> list[Shape]:
    """The resamples on a fixed scale, so that one sees their spread shrink."""
    counts, edges = np.histogram(result.samples, bins=70, range=_RANGE)
    top = 20 * (counts.max() // 20 + 1)
    chart = Chart(_AREA, x=_RANGE, y=(0, 1.2 * top))
    shapes = chart.axes(_(_DIFFERENCE), _("resamples"), _TICKS, (top / 2, top), grid=False)
    shapes.append(
        rectangle(chart.box([result.low, 0, result.high, top]), fill="blue", opacity=0.13)
    )
    shapes += [
        rectangle(chart.box([left, 0, right, count]), fill="blue")
        for left, right, count in zip(edges, edges[1:], counts)
        if count
    ]
    ends = chart.place([[result.low, top], [result.high, top]])
    return [
        *shapes,
        chart.curve([0, 0], [0, top], "vermilion", dash="dashed", width=1.5),
        line(ends, stroke="blue", width=2.5),
        text(ends.mean(axis=0) - [0, 13], _("95 % interval"), size=12, anchor="middle"),
    ]
