"""What two things share: two sets, two boxes, and two boxes as sets of pixels."""

from collections.abc import Collection, Iterable
from textwrap import wrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Ellipse, Patch, Rectangle
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from lessons_lib.drawing.palette import colour
from lessons_lib.drawing.tags import shorten
from lessons_lib.errors import InputError
from lessons_lib.plots.style import BACKING, label_axes, legend, literal, new_axes, series

_SHARED: dict[str, Any] = {
    "facecolor": to_rgba(colour("green"), 0.35),
    "edgecolor": colour("green"),
    "hatch": "///",
    "linewidth": 0,
}


def sets(
    a: Iterable, b: Iterable, *, names: tuple[str, str] = ("A", "B"), ax: Axes | None = None
) -> Axes:
    """Two small sets as a Venn diagram, with their members written in it.

    >>> import lessons_lib as ll
    >>> ax = ll.plots.sets({1, 2, 3}, {2, 3, 4})
    >>> [words.get_text().split() for words in ax.texts[:3]]
    [['1'], ['2', '3'], ['4']]
    """
    a, b = set(a), set(b)
    ax = new_axes(ax, 6, 3.3)
    for index in range(2):
        ax.add_patch(Ellipse((3.2 + 3.6 * index, 0), 6.2, 4.4, **_look(index)))
    regions = [(1.9, a - b, "only in " + names[0]), (5, a & b, "in both")]
    regions.append((8.1, b - a, "only in " + names[1]))
    for x, members, _ in regions:
        words = _listed(members)
        ax.text(x, 0, words, ha="center", va="center", size=10, linespacing=1.35, **literal(words))
    for x, members, where in regions:
        words = f"{len(members)} {where}"
        ax.text(x, -2.6, words, ha="center", size=9, color=colour("muted"), **literal(words))
    for index, name in enumerate(names):
        style = {"color": series(index)["color"], "weight": "bold", **literal(name)}
        ax.text(3.2 + 3.6 * index, 2.35, name, ha="center", **style)
    ax.set(xlim=(0, 10), ylim=(-2.8, 2.8), aspect="equal")
    ax.set_axis_off()
    return ax


def boxes(
    a: ArrayLike,
    b: ArrayLike,
    *,
    names: tuple[str, str] = ("A", "B"),
    corners: bool = True,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Two corner boxes on a grid with y pointing down, and their intersection shaded.

    `corners=False` leaves out the coordinates of the corners.

    >>> import lessons_lib as ll
    >>> ax = ll.plots.boxes([2, 1, 4, 3], [3, 2, 5, 4])
    >>> [words.get_text() for words in ax.texts]
    ['(2, 1)', '(4, 3)', '(3, 2)', '(5, 4)']
    """
    pair = _pair(a, b)
    ax = _grid(ax, pair, "x", "y")
    entries = [(_block(ax, box, **_look(index)), names[index]) for index, box in enumerate(pair)]
    start, end = pair[:, :2].max(axis=0), pair[:, 2:].min(axis=0)
    if (end > start).all():
        entries.append((_block(ax, [*start, *end], **_SHARED), "intersection"))
    if corners:
        _label_corners(ax, pair)
    legend(ax, entries)
    ax.set_title(title, fontsize=11, pad=26, **literal(title))
    return ax


def pixels(
    a: ArrayLike, b: ArrayLike, *, names: tuple[str, str] = ("A", "B"), ax: Axes | None = None
) -> Axes:
    """Two boxes with whole-number corners as the pixels that they cover, counted in the key.

    >>> import lessons_lib as ll
    >>> ax = ll.plots.pixels([2, 1, 4, 3], [3, 2, 5, 4])
    >>> [words.get_text() for words in ax.get_legend().get_texts()]
    ['only A: 3', 'both: 1', 'only B: 3']
    """
    pair = _pair(a, b)
    if (pair % 1).any() or np.ptp(pair.reshape(4, 2), axis=0).max() > 60:
        raise InputError("Pixels are drawn for whole-number corners at most 60 apart.")
    first, second = (
        {(x, y) for x in range(left, right) for y in range(top, bottom)}
        for left, top, right, bottom in pair.astype(int)
    )
    ax = _grid(ax, pair, "x (pixels)", "y (pixels)")
    entries = []
    for label, cells, look in [
        (f"only {names[0]}", first - second, {"facecolor": to_rgba(colour("blue"), 0.65)}),
        ("both", first & second, _SHARED),
        (f"only {names[1]}", second - first, {"facecolor": to_rgba(colour("vermilion"), 0.35)}),
    ]:
        for x, y in cells:
            _block(ax, [x + 0.07, y + 0.07, x + 0.93, y + 0.93], **look)
        entries.append((Patch(**look), f"{label}: {len(cells)}"))
    for index, box in enumerate(pair):
        _block(ax, box, fill=False, linewidth=1.8, **series(index))
    legend(ax, entries)
    return ax


def _pair(a: ArrayLike, b: ArrayLike) -> np.ndarray:
    pair = [np.asarray(box, dtype=float).ravel() for box in (a, b)]
    if any(len(box) != 4 or not np.isfinite(box).all() for box in pair):
        raise InputError("Give two boxes of four numbers each: left, top, right, bottom.")
    return np.array(pair)


def _look(index: int) -> dict[str, Any]:
    edge, dash = series(index).values()
    return {"facecolor": to_rgba(edge, 0.12), "edgecolor": edge, "linestyle": dash, "lw": 1.8}


def _block(ax: Axes, box: Iterable[float], **look: Any) -> Patch:
    left, top, right, bottom = box
    return ax.add_patch(Rectangle((left, top), right - left, bottom - top, **look))


def _grid(ax: Axes | None, pair: np.ndarray, xlabel: str, ylabel: str) -> Axes:
    """Axes with square cells and a margin round both boxes."""
    points = pair.reshape(4, 2)
    across, down = np.ptp(points, axis=0)
    margin = np.ceil([max(1, 0.2 * across, (1.3 * down - across) / 2), max(1, 0.12 * down)])
    low, high = np.floor(points.min(axis=0)) - margin, np.ceil(points.max(axis=0)) + margin
    nearest = points.min(axis=0)
    low = np.where((nearest > 0) & (nearest <= 3), 0, low)  # start at the origin when it is near
    width, height = high - low
    inches = min(5.6 / width, 3.2 / height)
    ax = new_axes(ax, max(width * inches + 0.9, 5), height * inches + 1)
    ax.set(xlim=(low[0], high[0]), ylim=(high[1], low[1]), aspect="equal")
    for axis, cells in ((ax.xaxis, width), (ax.yaxis, height)):
        ticks = max(2, int(cells * inches / 0.2 if high.max() < 100 else cells * inches / 0.4))
        axis.set_major_locator(MaxNLocator(ticks, integer=True, steps=[1, 2, 5, 10]))
    return label_axes(ax, xlabel, ylabel)


def _label_corners(ax: Axes, pair: np.ndarray) -> None:
    """Write each corner's coordinates beside it. Two that lie close go to opposite sides."""
    crowded = abs(pair[0] - pair[1]).reshape(2, 2) < np.ptp(ax.get_ylim()) * np.array([0.25, 0.08])
    for index, box in enumerate(pair):
        ink = series(index)["color"]
        for corner, (x, y) in enumerate(box.reshape(2, 2)):
            inner = index == (pair[:, 3].argmin() if corner else pair[:, 1].argmax())
            right = corner == 1
            below = right != (inner and crowded[corner].all())
            ax.plot(x, y, "o", color=ink, markersize=5)
            ax.annotate(
                f"({x:g}, {y:g})",
                (x, y),
                (4 if right else -4, -4 if below else 4),
                textcoords="offset points",
                ha="left" if right else "right",
                va="top" if below else "bottom",
                color=ink,
                size=9,
                bbox=BACKING,
            )


def _listed(members: Collection) -> str:
    """Members in a steady order, on at most seven lines."""
    ordered = sorted(members, key=lambda m: (0, m) if isinstance(m, int | float) else (1, str(m)))
    words = [shorten(str(member), 14) for member in ordered]
    rows = words if len(words) <= 7 else wrap(", ".join(words), 16, max_lines=7, placeholder=" …")
    return "\n".join(rows)
