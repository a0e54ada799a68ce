"""Two ideas of the fast evaluator, drawn for chapter 13."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle
from numpy.typing import ArrayLike

from lessons_lib.drawing.palette import colour
from lessons_lib.errors import InputError
from lessons_lib.metrics.boxes import as_corners, convert_boxes
from lessons_lib.plots.style import label_axes, legend, new_axes


def rounds(
    groups: ArrayLike,
    turns: ArrayLike,
    ious: ArrayLike,
    accepted: ArrayLike,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Candidate pairs with their IoUs: a row for each group, and a column for each round.

    >>> import lessons_lib as ll
    >>> ax = ll.plots.rounds([4, 4, 9], [0, 1, 0], [0.8, 0.6, 0.7], [True, False, True])
    >>> [(words.get_position(), words.get_text()) for words in ax.texts]
    [((0, 0), '0.80 ✓'), ((1, 0), '0.60 ✗'), ((0, 1), '0.70 ✓')]
    """
    columns = [np.ravel(column).tolist() for column in (groups, turns, ious, accepted)]
    if len({len(column) for column in columns}) > 1:
        raise InputError("groups, turns, ious and accepted must each have one value for each pair.")
    names, n_rounds = sorted(set(columns[0])), max(columns[1], default=0) + 1
    ax = new_axes(ax, height=1.2 + 0.36 * len(names))
    looks: dict[bool, dict] = {
        True: {"facecolor": colour("green") + "33", "edgecolor": colour("green")},
        False: {"facecolor": "white", "edgecolor": colour("vermilion"), "linestyle": "dashed"},
    }
    for group, turn, iou, is_accepted in zip(*columns):
        row, sign = names.index(group), "✓" if is_accepted else "✗"
        ax.add_patch(Rectangle((turn - 0.4, row - 0.38), 0.8, 0.76)).set(**looks[bool(is_accepted)])
        ax.text(turn, row, f"{iou:.2f} {sign}", ha="center", va="center", size=9)
    ax.set_xticks(range(n_rounds))
    ax.set_yticks(range(len(names)), map(str, names), parse_math=False)
    ax.set(xlim=(-0.5, n_rounds - 0.5), ylim=(len(names) - 0.4, -0.6))
    legend(ax, [(Patch(**looks[True]), "accepted"), (Patch(**looks[False]), "refused")])
    return label_axes(ax, "Round", "Group", grid="")


def line_sweep(box: ArrayLike, others: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """The centres of `others`, and the band in which they must lie to have IoU 0.5 with `box`.

    >>> import lessons_lib as ll
    >>> ax = ll.plots.line_sweep([0, 0, 20, 50], [[2, 0, 22, 50], [40, 0, 60, 50]])
    >>> [words.get_text() for words in ax.get_legend().get_texts()]
    ['the object', 'centre in its band: 1', 'skipped: 1']
    """
    corners, boxes = as_corners(box, "box"), as_corners(others, "others")
    if len(corners) != 1:
        raise InputError(f"box must be one corner box, not {len(corners)}.")
    left, top, right, bottom = corners[0]
    x, y = convert_boxes(boxes, "xyxy", "cxcywh")[:, :2].T
    near = (left <= x) & (x <= right)
    ax = new_axes(ax, height=3)
    ax.axvspan(left, right, color=colour("blue"), alpha=0.12, linewidth=0)
    for x1, y1, x2, y2 in boxes:
        ax.add_patch(Rectangle((x1, y1), x2 - x1, y2 - y1, fill=False, color=colour("grid")))
    outline = Rectangle((left, top), right - left, bottom - top, fill=False, linewidth=2)
    entries = [
        (ax.add_patch(outline), "the object"),
        (
            ax.scatter(x[near], y[near], 18, colour("blue"), zorder=3),
            f"centre in its band: {near.sum()}",
        ),
        (
            ax.scatter(x[~near], y[~near], 18, colour("muted"), marker="x", zorder=3),
            f"skipped: {np.sum(~near)}",
        ),
    ]
    ax.invert_yaxis()
    legend(ax, entries)
    return label_axes(ax, "x (pixels)", "y (pixels)", grid="")
