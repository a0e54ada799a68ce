"""Every widget, and the states at the far ends of its controls and handles."""

from math import pi

import lessons_lib as ll
from lessons_lib.widgets.handles import Click, DragBox, DragPoint, PaintCells, TurnBox

NAMES = ll.widgets.__all__


def extremes(widget):
    """Each control at both ends and each handle at its limits: one at a time, then all at once."""
    view = widget.at()
    groups = [
        [{control.key: control.values[end]} for end in (0, -1)]
        for control in [*widget.controls, *view.controls]
    ]
    for panel in view.panels:
        groups += [_limits(handle, panel.size, widget.state) for handle in panel.handles]
    for group in groups:
        yield from (widget.state | change for change in group)
    for end in (0, -1):
        yield widget.state | {key: value for group in groups for key, value in group[end].items()}


def _limits(handle, size, state):
    if isinstance(handle, Click):
        return [handle.sets]
    if isinstance(handle, PaintCells):
        return [{handle.key: []}, {handle.key: list(range(handle.columns * handle.rows))}]
    (x1, x2), (y1, y2) = map(sorted, (handle.on.x, handle.on.y) if handle.on else zip((0, 0), size))
    step, value = handle.step, state[handle.key]
    if isinstance(handle, DragPoint):
        values = [[x1, y1], [x1, y2], [x2, y1], [x2, y2]]
    elif isinstance(handle, TurnBox):
        small, large = [step] * 2, [x2 - x1] * 2
        values = [[x1, y1, *small, pi], [x2, y2, *large, -pi / 2]]
    else:
        assert isinstance(handle, DragBox)
        width, height = value[2] - value[0], value[3] - value[1]
        values = [[x1, y1, x1 + width, y1 + height], [x2 - width, y2 - height, x2, y2]]
        values += [[x1, y1, x1 + step, y1 + step], [x1, y1, x2, y2]]
    return [{handle.key: value} for value in values]
