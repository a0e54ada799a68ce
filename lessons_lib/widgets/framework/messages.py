"""Views, controls and handles as the JSON that the browser reads."""

import json
from collections.abc import Collection
from dataclasses import MISSING, fields
from functools import lru_cache
from hashlib import sha256
from typing import Any

from lessons_lib.drawing.shapes import Shape
from lessons_lib.widgets.chart import Chart
from lessons_lib.widgets.controls import Control
from lessons_lib.widgets.handles import Handle
from lessons_lib.widgets.view import Panel, View

_DEFAULTS = {field.name: field.default for field in fields(Shape) if field.default is not MISSING}


def to_json(value: Any) -> str:
    """Compact JSON, in which arrays become lists.

    >>> import numpy as np
    >>> to_json({"box": np.arange(4)})
    '{"box":[0,1,2,3]}'
    """
    return json.dumps(value, separators=(",", ":"), allow_nan=False, default=lambda a: a.tolist())


def describe(part: Control | Handle) -> dict[str, Any]:
    """A control or handle as the JavaScript reads it."""
    entries = {name: vars(v) if isinstance(v, Chart) else v for name, v in vars(part).items()}
    if isinstance(part, Control):
        entries |= {"values": list(part.values), "words": part.words}
    return {"kind": type(part).__name__, **entries}


def describe_view(view: View, known: Collection[str] = ()) -> dict[str, Any]:
    """A view as the JavaScript reads it, without the backgrounds whose keys are `known`."""
    return {
        "panels": [_panel(panel, known) for panel in view.panels],
        "working": [line.shown for line in view.working],
        "sentence": view.sentence,
        "code": view.code,
        "controls": [describe(control) for control in view.controls],
    }


def _panel(panel: Panel, known: Collection[str]) -> dict[str, Any]:
    key, background = _background(panel.image, tuple(panel.background))
    return {
        "description": panel.description,
        "size": panel.size,
        "key": key,
        "background": None if key in known else background,
        "shapes": [_shape(shape) for shape in panel.shapes],
        "small_shapes": panel.small_shapes and [_shape(shape) for shape in panel.small_shapes],
        "tab": panel.tab,
        "handles": [describe(handle) for handle in panel.handles],
    }


@lru_cache(maxsize=32)
def _background(image: str | None, shapes: tuple[Shape, ...]) -> tuple[str, dict[str, Any]]:
    background = {"image": image, "shapes": [_shape(shape) for shape in shapes]}
    return sha256(to_json(background).encode()).hexdigest()[:16], background


def _shape(shape: Shape) -> dict[str, Any]:
    """The fields that differ from their defaults, with the points as SVG writes them."""
    entries = {name: v for name, v in vars(shape).items() if v != _DEFAULTS.get(name)}
    entries["points"] = " ".join([f"{x:.1f},{y:.1f}" for x, y in shape.points])
    return entries
