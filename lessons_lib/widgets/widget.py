"""A widget is a state, some controls, and a pure function that draws a state.

The state is a dictionary of JSON values. A control or a handle changes one entry, and Python
answers with the view of the new state. So the browser moves things, and Python computes every
number. In a notebook a widget is also an ipywidget: see `framework/host.py`.
"""

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from lessons_lib.errors import InputError
from lessons_lib.language import _, current_language
from lessons_lib.widgets.controls import Control
from lessons_lib.widgets.framework.messages import WORDS, describe, describe_view, to_json
from lessons_lib.widgets.view import View

State = dict[str, Any]


@dataclass(eq=False, repr=False)
class Widget:
    """Something to drag, slide or click. As the last line of a notebook cell, it shows itself.

    `name` is that of the function which made it. `view` must depend on nothing but its state, and
    be quick: do slow work once, before making the widget. A Reset button is always there.

    >>> from lessons_lib.drawing.shapes import rectangle
    >>> from lessons_lib.widgets.controls import Slider
    >>> from lessons_lib.widgets.view import Panel, Working
    >>> def view(state):
    ...     side = state["side"]
    ...     panel = Panel("A square", (100, 100), [rectangle([0, 0, side, side], fill="blue")])
    ...     return View([panel], [Working("area", f"{side} × {side}", f"{side * side}")])
    >>> square = Widget("square", {"side": 20}, view, [Slider("side", "Side", range(101))])
    >>> square.at(side=30).values
    {'area': '900'}
    """

    name: str
    state: State
    view: Callable[[State], View]
    controls: Sequence[Control] = ()
    hint: str = ""  # one sentence on what to do, which is translated when it is shown

    def __new__(cls, *_args: Any, **_kwargs: Any) -> "Widget":
        # Not by trying the import: scripts would wait for it, and the web edition has neither.
        if cls is Widget and sys.modules.keys() & {"ipykernel", "ipywidgets"}:
            live = _as_ipywidget()
            return live.__new__(live)
        return super().__new__(cls)

    def __post_init__(self) -> None:
        for control in self.controls:
            if self.state[control.key] not in control.values:
                raise InputError(
                    f"{control.key} cannot start at {self.state[control.key]!r}. "
                    f"Choose from {', '.join(map(repr, control.values))}."
                )

    def at(self, **changes: Any) -> View:
        """The view of the state, with some of its entries changed."""
        return self.view(self.state | changes)

    def first_view(self) -> str:
        """The JSON that the JavaScript function `mount(element, firstView, send)` starts from."""
        return to_json(
            {
                "name": self.name,
                "hint": _(self.hint),
                "language": current_language(),
                "words": {key: _(words) for key, words in WORDS.items()},
                "state": self.state,
                "controls": [describe(control) for control in self.controls],
                "view": describe_view(self.at()),
            }
        )

    def step(self, request: str) -> str:
        """Answer the JSON `{"state", "known"}` with `{"view"}`, or `{"error"}` if that fails.

        `known` lists the backgrounds that the browser has already, which are not sent again.
        """
        try:
            asked = json.loads(request)
            view = self.view(asked["state"])
            return to_json({"view": describe_view(view, asked.get("known", ()))})
        except Exception as error:  # raised inside a callback, it would never reach the reader
            return to_json({"error": f"{type(error).__name__}: {error}"})

    def __repr__(self) -> str:
        return f"<widget {self.name}: run this cell in JupyterLab to use it>"

    def _repr_mimebundle_(self, **_options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """A picture of the widget, for wherever no Python is running."""
        from lessons_lib.widgets.framework.still import still_png

        return {
            "image/png": still_png(self.view, self.controls, self.state),
            "text/plain": repr(self),
        }, {}


@cache
def _as_ipywidget() -> type[Widget]:
    from lessons_lib.widgets.framework.host import Host

    class Methods(Widget):
        def __init__(self) -> None:
            """Traitlets calls each base class's `__init__`, and without the arguments."""

    class LiveWidget(Host, Methods):
        __doc__ = Host.__doc__
        __repr__ = Widget.__repr__

        def __init__(self, *args: Any, **kwargs: Any) -> None:
            plain = object.__new__(Widget)
            Widget.__init__(plain, *args, **kwargs)
            Host.__init__(self, plain)

    return LiveWidget
