"""What can be dragged, painted or clicked in a panel, by mouse, touch or keyboard.

A handle changes the state and draws only its grips: the view draws the thing itself. A dragged
value is in the panel's units, or in those of the chart that it is `on`. It moves by multiples of
`step`, and stays inside the panel or chart. `label` is read to those who cannot see.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from lessons_lib.widgets.chart import Chart


@dataclass(frozen=True)
class _Dragged:
    key: str
    label: str
    colour: str = "ink"
    step: float = 1
    on: Chart | None = None


class DragPoint(_Dragged):
    """`state[key]` is [x, y]."""


class DragBox(_Dragged):
    """`state[key]` is [left, top, right, bottom]. Each side stays at least `step` long."""


class TurnBox(_Dragged):
    """`state[key]` is [centre x, centre y, length, width, yaw]. Its centre stays inside.

    Yaw is in radians from the x axis towards the y axis, within ±π, and turns by whole degrees.
    Give the chart the same scale along both axes.
    """


@dataclass(frozen=True)
class PaintCells:
    """A grid that fills `box`. `state[key]` lists the painted cells, as row × columns + column.

    A stroke that starts on a painted cell rubs out.
    """

    key: str
    label: str
    box: Sequence[float]
    columns: int
    rows: int


@dataclass(frozen=True)
class Click:
    """A button over `box`, in the panel's units, that puts the entries of `sets` into the state."""

    sets: Mapping[str, Any]
    label: str
    box: Sequence[float]


Handle = DragPoint | DragBox | TurnBox | PaintCells | Click
