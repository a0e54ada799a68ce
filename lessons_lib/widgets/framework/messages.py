"""Views, controls and handles as the JSON that the browser reads."""

import json
from collections.abc import Collection
from dataclasses import MISSING, fields
from functools import lru_cache
from hashlib import sha256
from typing import Any

from lessons_lib.drawing.shapes import Shape
from lessons_lib.language import N_, _
from lessons_lib.widgets.chart import Chart
from lessons_lib.widgets.controls import Control
from lessons_lib.widgets.handles import Handle
from lessons_lib.widgets.view import Panel, View

_DEFAULTS = {field.name: field.default for field in fields(Shape) if field.default is not MISSING}
# What the JavaScript says by itself. The last five are the keys that work each kind of handle.
WORDS = {
    "first": N_("First"),
    "back": N_("Back"),
    "next": N_("Next"),
    "last": N_("Last"),
    "reset": N_("Reset"),
    "copy": N_("Copy"),
    "copied": N_("Copied"),
    "tabs": N_("Picture"),
    "painted": N_("{label}: column {column}, row {row}, painted"),
    "empty": N_("{label}: column {column}, row {row}, empty"),
    "silent": N_(
        "Python has not answered, so the grey numbers are out of date. It may be busy or "
        "starting. If its kernel was restarted, choose Run All Cells in the Run menu."
    ),
    "failed": N_("Python could not work this out, so the grey numbers are out of date."),
    "DragPoint": N_("Keyboard: Tab to the point, and arrows move it."),
    "DragBox": N_("Keyboard: Tab to a box. Arrows move it, and Shift + arrows resize it."),
    "TurnBox": N_("Keyboard: arrows move a box, R and Shift + R turn it, Shift + arrows size it."),
    "PaintCells": N_("Keyboard: Tab to the grid. Arrows choose a cell; Space paints or clears it."),
    "Click": N_("Tab to a button, and Enter clicks it."),
}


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
        entries |= {"values": list(part.values), "words": part.words, "wording": None}
    return {"kind": type(part).__name__, **entries, "label": _(part.label)}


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
