"""Pictures of what `evaluate`, `diagnose` and `compare` give."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from lessons_lib.drawing.palette import colour
from lessons_lib.errors import InputError, check_known
from lessons_lib.metrics.analysis import sizes
from lessons_lib.metrics.analysis.comparison import Comparison
from lessons_lib.metrics.analysis.diagnosis import Diagnosis
from lessons_lib.metrics.arrays import mean_of_defined
from lessons_lib.metrics.evaluation import Evaluation
from lessons_lib.metrics.matches import Matches
from lessons_lib.plots.charts import bars, lines
from lessons_lib.plots.style import label_axes, legend, new_axes


def per_class(result: Evaluation, figure: str | None = None, *, ax: Axes | None = None) -> Axes:
    """One metric for each class, best first, with their mean. `figure` names it: AP by default.

    >>> import lessons_lib as ll
    >>> ax = ll.plots.per_class(ll.evaluate(*ll.pedestrian_scene()), "AP50")
    >>> ax.texts[0].get_text()
    '0.546'
    """
    known = [name.removeprefix("m") for name in result.summary]
    figure = figure or ("AP" if "AP" in known else "AP_moderate")
    check_known("metric", known, figure)
    values = {name: row[figure] for name, row in result.per_class.items()}
    ranked = dict(sorted(values.items(), key=lambda item: -np.nan_to_num(item[1], nan=-1)))
    ax = bars(ranked, f"{figure} {result.protocol.summary}", xmax=1.09, ax=ax)
    mean_name = list(result.summary)[known.index(figure)]
    mean = result.summary[mean_name]
    if not np.isnan(mean):
        rule = ax.axvline(mean, color=colour("ink"), linewidth=1, linestyle="dashed", zorder=2)
        legend(ax, [(rule, f"{mean_name} {mean:.3f}")])
    return ax


def iou_sweep(result: Evaluation | Mapping[str, Evaluation], *, ax: Axes | None = None) -> Axes:
    """mAP at each IoU threshold: for one result, with up to six classes, or for `{label: result}`.

    >>> import lessons_lib as ll
    >>> ax = ll.plots.iou_sweep(ll.evaluate(*ll.pedestrian_scene(), iou_threshold=[0.5, 0.95]))
    >>> ax.lines[0].get_ydata().round(3).tolist()
    [0.546, 0.0]
    """
    results = result if isinstance(result, Mapping) else {"mAP": result}
    thresholds = next(iter(results.values())).iou_thresholds
    if isinstance(thresholds, Mapping) or any(
        one.iou_thresholds != thresholds or one.protocol.matching == "kitti"
        for one in results.values()
    ):
        raise InputError("A sweep needs one list of thresholds, such as iou_threshold=[0.5, 0.7].")
    ys: dict[str, Any] = {
        label: [mean_of_defined(column) for column in one.ap.T] for label, one in results.items()
    }
    if isinstance(result, Evaluation) and 1 < len(result.class_names) <= 6:
        ys |= {f"AP, {name}": row for name, row in zip(result.class_names, result.ap)}
    ylabel = "AP" if len(ys) > len(results) else "mAP"
    ax = lines(np.array(thresholds), ys, "IoU threshold", ylabel, ylim=(-0.03, 1.03), ax=ax)
    if len(ys) > len(results):
        ax.lines[-len(ys)].set_linewidth(3)
    return ax


def errors(diagnosis: Diagnosis, *, xmax: float | None = None, ax: Axes | None = None) -> Axes:
    """What each type of error costs in mAP, and how often it occurs.

    Give several detectors the same `xmax` to put them on one scale.

    >>> import lessons_lib as ll
    >>> ax = ll.plots.errors(ll.diagnose(*ll.pedestrian_scene()))
    >>> ax.texts[-1].get_text()
    '0.357  (4 cases)'
    """
    notes = {kind: f"{n:,} case{'s' * (n != 1)}" for kind, n in diagnosis.counts.items()}
    xmax = xmax or 1.4 * np.nan_to_num(list(diagnosis.costs.values())).max()
    xlabel = "mAP gained by fixing this type alone"
    return bars(diagnosis.costs, xlabel, ylabel="Error type", notes=notes, xmax=xmax, ax=ax)


def recall_by_size(
    found: sizes.RecallBySize | Matches | Diagnosis, *, ax: Axes | None = None
) -> Axes:
    """The share of objects found in each range of size.

    >>> import lessons_lib as ll
    >>> ll.plots.recall_by_size(ll.match(*ll.pedestrian_scene())).texts[0].get_text()
    '0.00  (0 of 4)'
    """
    if isinstance(found, Diagnosis):
        found = found.matches
    if isinstance(found, Matches):
        found = sizes.recall_by_size(found)
    notes = {size: f"{found.found[size]:,} of {n:,}" for size, n in found.objects.items()}
    ax = bars(found.recall, "Recall", ylabel="Size", digits=2, notes=notes, xmax=1.35, ax=ax)
    ax.set_xticks(np.linspace(0, 1, 6))
    ax.spines["bottom"].set_bounds(0, 1)
    return ax


def comparison(result: Comparison, *, ax: Axes | None = None) -> Axes:
    """The difference in mAP over all resamples, with its 95 % interval and a line at 0.

    >>> import lessons_lib as ll
    >>> truth = ll.scenes.streets(30)
    >>> a, b = (ll.scenes.simulate_detector(truth, seed) for seed in (1, 2))
    >>> ax = ll.plots.comparison(ll.compare(truth, a, b, resamples=50))
    >>> int(sum(bar.get_height() for bar in ax.containers[0]))
    50
    """
    ax = new_axes(ax, height=3.4)
    samples = result.samples[~np.isnan(result.samples)]
    ax.hist(samples, bins=30, color=colour("blue"), edgecolor="white", linewidth=0.5, zorder=2)
    band = ax.axvspan(result.low, result.high, color=colour("blue"), alpha=0.13, linewidth=0)
    measured = ax.axvline(result.difference, color=colour("ink"), zorder=3)
    zero = ax.axvline(0, color=colour("vermilion"), linestyle="dashed", zorder=3)
    entries = [
        (band, f"95 % interval\n{result.low:+.4f} to {result.high:+.4f}"),
        (measured, f"measured\n{result.difference:+.4f}"),
        (zero, "no difference"),
    ]
    legend(ax, entries)
    ax.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    return label_axes(ax, "mAP of B minus mAP of A", "Resamples", grid="")
