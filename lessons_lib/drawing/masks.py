"""Masks as shapes: squares for true pixels and discs for detected ones."""

import numpy as np

from lessons_lib.drawing.shapes import Shape, ellipse, rectangle, text


def mask_shapes(true: np.ndarray, detected: np.ndarray, side: float) -> list[Shape]:
    """A grid of pixels that are `side` wide: the true ones filled, and a disc on those detected."""
    squares = [_square(x * side, y * side, side, inside) for (y, x), inside in np.ndenumerate(true)]
    return squares + [_disc(x * side, y * side, side) for y, x in np.argwhere(detected)]


def mask_key(top: float, names: tuple[str, str] = ("truth", "detection")) -> list[Shape]:
    """What squares and discs stand for, in a strip that is 170 wide and 20 tall."""
    words = [text((left, top + 10), name, size=14) for left, name in zip((25, 97), names)]
    return [_square(0, top, 20, True), _disc(74, top, 20), *words]


def _square(left: float, top: float, side: float, inside: bool) -> Shape:
    box = (left, top, left + side, top + side)
    return rectangle(box, fill="blue" if inside else "panel", stroke="grid")


def _disc(left: float, top: float, side: float) -> Shape:
    box = np.array([left, top, left, top]) + side * np.array([0.22, 0.22, 0.78, 0.78])
    return ellipse(box, fill="amber", stroke="black")
