"""Plain line and bar charts, so that a chapter needs no Matplotlib code of its own."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from lessons_lib.drawing.palette import colour
from lessons_lib.drawing.tags import shorten
from lessons_lib.plots.style import BACKING, label_axes, legend, literal, new_axes, series


def lines(
    x: ArrayLike,
    ys: Mapping[str, ArrayLike],
    xlabel: str,
    ylabel: str,
    *,
    log_x: bool = False,
    log_y: bool = False,
    ylim: tuple[float, float] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """One labelled line for each entry of `ys`. Short series show their points too.

    >>> import lessons_lib as ll
    >>> ax = ll.plots.lines([1, 2, 3], {"squares": [1, 4, 9]}, "Side", "Area")
    >>> ax.lines[0].get_ydata().tolist()
    [1, 4, 9]
    """
    ax, x = new_axes(ax), np.asarray(x)
    entries = []
    for index, (label, y) in enumerate(ys.items()):
        marker = "os^Dv"[index % 5] if len(x) <= 20 else ""
        (drawn,) = ax.plot(x, np.asarray(y), marker=marker, markersize=4.5, **series(index))
        entries.append((drawn, str(label)))
    if log_x:
        ax.set_xscale("log")
    elif x.dtype.kind in "iu":
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    if log_y:
        ax.set_yscale("log")
    if ylim:
        ax.set_ylim(ylim)
    legend(ax, entries)
    return label_axes(ax, xlabel, ylabel)


def bars(
    values: Mapping[Any, float],
    xlabel: str,
    *,
    ylabel: str = "",
    digits: int = 3,
    notes: Mapping[Any, str] | None = None,
    xmax: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """One bar for each entry, from the top down, with its value and any note written beside it.

    >>> import lessons_lib as ll
    >>> ax = ll.plots.bars({"car": 0.8, "cyclist": float("nan")}, "AP")
    >>> [words.get_text() for words in ax.texts]
    ['0.800', 'undefined']
    """
    n, notes = len(values), notes or {}
    ax = new_axes(ax, height=0.9 + n * (0.36 if n <= 10 else 0.19))
    lengths = np.nan_to_num(np.array(list(values.values()), dtype=float))
    ax.barh(range(n), lengths, height=0.68, color=colour("blue"))
    for row, (key, value) in enumerate(values.items()):
        whole = isinstance(value, int | np.integer)
        words = "undefined" if np.isnan(value) else f"{value:,.{0 if whole else digits}f}"
        words += f"  ({notes[key]})" if key in notes else ""
        end = (max(lengths[row], 0), row)
        look = {"va": "center", "size": 9, "bbox": BACKING, **literal(words)}
        ax.annotate(words, end, (4, 0), textcoords="offset points", **look)
    names = [shorten(str(key), 40) for key in values]
    ax.set_yticks(range(n), names, **literal("".join(names)))
    longest = xmax or 1.12 * lengths.max(initial=0) or 1
    ax.set(xlim=(1.1 * lengths.min(initial=0), longest), ylim=(n - 0.4, -0.6))
    return label_axes(ax, xlabel, ylabel, grid="")
