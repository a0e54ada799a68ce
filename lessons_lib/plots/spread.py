"""How a metric varies from one test set to the next."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from lessons_lib.drawing.palette import colour
from lessons_lib.metrics.analysis.comparison import Interval
from lessons_lib.plots.style import label_axes, legend, new_axes, series


def histograms(
    values: Mapping[str, ArrayLike], xlabel: str, ylabel: str, *, ax: Axes | None = None
) -> Axes:
    """One outlined histogram for each entry, all with the same bins.

    >>> import lessons_lib as ll
    >>> ax = ll.plots.histograms({"A": [0.1, 0.2, 0.2], "B": [0.3]}, "mAP", "Test sets")
    >>> [int(outline.get_data().values.sum()) for outline in ax.patches[1::2]]
    [3, 1]
    """
    ax, entries = new_axes(ax, height=3.2), []
    columns = {label: np.asarray(column, dtype=float) for label, column in values.items()}
    pooled = np.concatenate(list(columns.values()))
    edges = np.histogram_bin_edges(pooled[np.isfinite(pooled)], bins=12)
    for index, (label, column) in enumerate(columns.items()):
        counts, look = np.histogram(column, edges)[0], series(index)
        ax.stairs(counts, edges, fill=True, color=look["color"], alpha=0.15)
        entries.append((ax.stairs(counts, edges, linewidth=1.8, **look), str(label)))
    ax.yaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    legend(ax, entries)
    return label_axes(ax, xlabel, ylabel, grid="")


def intervals(
    results: Sequence[Interval], real: float, xlabel: str = "Test set", *, ax: Axes | None = None
) -> Axes:
    """Differences and their intervals, side by side. Those that miss the `real` one are marked.

    >>> from lessons_lib.metrics.analysis.comparison import Interval
    >>> import lessons_lib as ll
    >>> interval = Interval(a=0.5, b=0.6, difference=0.1, low=0.05, high=0.15)
    >>> ax = ll.plots.intervals([interval], real=0)
    >>> [words.get_text() for words in ax.get_legend().get_texts()]
    ['the real difference', 'misses it']
    """
    ax, entries = new_axes(ax, height=3.4), []
    low, middle, high = np.reshape([(r.low, r.difference, r.high) for r in results], (-1, 3)).T
    place, holds = np.arange(1, len(results) + 1), (low <= real) & (real <= high)
    for index, (rows, marker, words) in enumerate([(holds, "o", "holds"), (~holds, "X", "misses")]):
        if rows.any():
            look = series(index)
            ax.vlines(place[rows], low[rows], high[rows], linewidth=1.5, **look)
            size = 4 + 3 * index
            (dots,) = ax.plot(place[rows], middle[rows], marker, color=look["color"], ms=size)
            entries.append((dots, f"{words} it"))
    ax.axhline(0, color=colour("muted"), linewidth=0.8, linestyle="dotted")
    rule = ax.axhline(real, color=colour("ink"), linewidth=1.2)
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    legend(ax, [(rule, "the real difference"), *entries])
    return label_axes(ax, xlabel, "mAP of B minus mAP of A", grid="")
