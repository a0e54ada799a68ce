"""Axes for a widget's panel or a small picture, drawn as shapes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.drawing.shapes import Shape, ellipse, line, rectangle, text

QUARTERS = (0, 0.25, 0.5, 0.75, 1)


@dataclass(frozen=True)
class Chart:
    """The `area` of a panel in which `x` runs from left to right and `y` from bottom to top.

    Leave about 44 units to the left and below, and 30 above, for the labels.
    For an image, whose y axis points down, give `y` as (height, 0).

    >>> Chart((0, 0, 200, 100), x=(0, 1), y=(0, 1)).place([0.5, 1])
    array([100.,   0.])
    """

    area: tuple[float, float, float, float] = (44, 34, 304, 256)
    x: tuple[float, float] = (0, 1)
    y: tuple[float, float] = (0, 1)

    def place(self, points: ArrayLike) -> np.ndarray:
        """Where points of shape (..., 2), in the chart's units, lie in the panel."""
        left, top, right, bottom = self.area
        start, end = np.array([self.x, self.y], dtype=float).T
        return (points - start) / (end - start) * [right - left, top - bottom] + [left, bottom]

    def box(self, corners: ArrayLike) -> np.ndarray:
        """Where a corner box lies in the panel, as left, top, right, bottom."""
        return np.sort(self.place(np.reshape(corners, (2, 2))), axis=0).ravel()

    def axes(
        self,
        x_label: str,
        y_label: str,
        x_ticks: Iterable[float] = QUARTERS,
        y_ticks: Iterable[float] = QUARTERS,
        grid: bool = True,
    ) -> list[Shape]:
        """A grid, a frame, the ticks' numbers and both labels: a panel's background."""
        left, top, right, bottom = self.area
        shapes, ink = [], "grid" if grid else "muted"
        for tick in x_ticks:
            x, _ = self.place([tick, 0])
            shapes.append(line([(x, top if grid else bottom - 5), (x, bottom)], stroke=ink))
            shapes.append(text((x, bottom + 13), f"{tick:g}", "muted", size=12, anchor="middle"))
        for tick in y_ticks:
            _, y = self.place([0, tick])
            shapes.append(line([(left, y), (right if grid else left + 5, y)], stroke=ink))
            shapes.append(text((left - 7, y), f"{tick:g}", "muted", size=12, anchor="end"))
        return [
            *shapes,
            rectangle(self.area, stroke="muted"),
            text(((left + right) / 2, bottom + 32), x_label, anchor="middle"),
            text((max(left - 38, 2), top - 20), y_label),
        ]

    def curve(self, xs: ArrayLike, ys: ArrayLike, stroke: str = "blue", **style: Any) -> Shape:
        """A line through the points (xs, ys). `style` sets other fields of `Shape`."""
        return line(self.place(np.column_stack([xs, ys])), stroke=stroke, **{"width": 2} | style)

    def dot(self, x: float, y: float, fill: str = "blue", radius: float = 4, **style: Any) -> Shape:
        """A round marker. Its radius is in the panel's units."""
        centre = self.place([x, y])
        return ellipse([*(centre - radius), *(centre + radius)], fill=fill, **style)

    def ring(self, x: float, y: float) -> Shape:
        """A ring that says "you are here"."""
        centre = self.place([x, y])
        return ellipse([*(centre - 9), *(centre + 9)], stroke="ink", width=2)

    def label(
        self, x: float, y: float, words: str, shift: tuple[float, float] = (0, 0), **style: Any
    ) -> Shape:
        """Text at a point, shifted right and down by some of the panel's units."""
        return text(self.place([x, y]) + shift, words, **style)
