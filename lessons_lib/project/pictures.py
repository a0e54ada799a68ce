"""The streets and the detector's mistakes, on the pixels that it saw."""

import numpy as np
from matplotlib.axes import Axes

from lessons_lib.drawing.boxes import Mark, mark_shapes
from lessons_lib.drawing.cases import case_image, case_marks
from lessons_lib.drawing.matches import chosen_image, match_marks, rows_in
from lessons_lib.drawing.shapes import text
from lessons_lib.metrics.analysis.diagnosis import diagnose
from lessons_lib.metrics.arrays import checked_number
from lessons_lib.metrics.data import Detections
from lessons_lib.metrics.matches import match
from lessons_lib.plots.shapes import draw_shapes
from lessons_lib.plots.style import new_axes
from lessons_lib.project.camera import HEIGHT, WIDTH, Streets

_ACROSS, _TILES = 5, 10


def show(
    streets: Streets,
    image_id: int = 0,
    detections: Detections | None = None,
    *,
    min_score: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """One street with its truth outlined or, given detections, with its TP, FP and FN.

    >>> import lessons_lib as ll
    >>> ax = ll.project.show(ll.project.streets("training", n_images=3), 2)
    >>> ax.images[0].get_size()
    (180, 320)
    """
    truth = streets.truth
    image = chosen_image(truth.images, image_id)
    if detections is None:
        marks = [Mark(truth.boxes[row], "truth") for row in rows_in(truth, image)]
    else:
        marks = match_marks(match(truth, detections, min_score), image, scores=True, names=False)
    return _draw(streets.images[int(image)], marks, 0.5, new_axes(ax, 6.4, 3.6))


def mistakes(
    streets: Streets, detections: Detections, kind: str, *, start: int = 0, ax: Axes | None = None
) -> Axes:
    """Close-ups of ten errors of one of chapter 9's types, highest score first, from `start` on.

    >>> import lessons_lib as ll
    >>> seen = ll.project.streets("training", n_images=3)
    >>> sky = ll.Detections([[0, 0, 10, 20]], [0.9], "pedestrian", [2])
    >>> ll.project.mistakes(seen, sky, "background").child_axes[0].get_title()
    'street 2, score 0.900'
    """
    start = checked_number("start", start, 0)
    diagnosis = diagnose(streets.truth, detections)
    cases = np.transpose(diagnosis.cases(kind))[start : start + _TILES]
    rows = max(1, -(-len(cases) // _ACROSS))
    ax = new_axes(ax, 7.5, 1.75 * rows)
    if not len(cases):
        words = f"No cases to show: there are {diagnosis.counts[kind]} of this type."
        return draw_shapes([text((200, 20), words, "muted", anchor="middle")], (400, 40), ax)
    ax.set_axis_off()
    for place, (truth_row, row) in enumerate(cases):
        down, across = divmod(place, _ACROSS)
        tile = ax.inset_axes((across / _ACROSS, 1 - (down + 1) / rows, 0.19, 0.87 / rows))
        image = int(case_image(diagnosis.matches, truth_row, row))
        marks = [mark._replace(tag="") for mark in case_marks(diagnosis.matches, truth_row, row)]
        _close_up(streets.images[image], marks, tile)
        score = f", score {detections.scores[row]:.3f}" if row >= 0 else ""
        tile.set_title(f"street {image}{score}", fontsize=8, pad=3)
    return ax


def _close_up(image: np.ndarray, marks: list[Mark], ax: Axes) -> None:
    corners = np.reshape([list(mark.box) for mark in marks], (-1, 2))
    side = np.clip(1.4 * np.ptp(corners, axis=0).max(), 40, HEIGHT)
    middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
    left, top = (middle - side / 2).clip(0, [WIDTH - side, HEIGHT - side])
    _draw(image, marks, side / 150, ax).set(xlim=(left, left + side), ylim=(top + side, top))


def _draw(image: np.ndarray, marks: list[Mark], scale: float, ax: Axes) -> Axes:
    ax.imshow(
        image, "gray", vmin=0, vmax=255, extent=(0, WIDTH, HEIGHT, 0), interpolation="nearest"
    )
    return draw_shapes(mark_shapes(marks, (WIDTH, HEIGHT), scale, halo=True), (WIDTH, HEIGHT), ax)
