"""A widget as an ipywidget: its traits, and the messages between them and the browser.

Python holds the state. The browser sends the entries that the reader changed, and gets back the
whole state with its view. The same message goes out unasked when Python changes the state.
"""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any

from anywidget import AnyWidget
from IPython import get_ipython
from traitlets import Bunch, Dict, TraitType, Unicode, observe

from lessons_lib.language import _
from lessons_lib.widgets.controls import Choice, Slider, Stepper
from lessons_lib.widgets.framework import allowed, asleep
from lessons_lib.widgets.framework.allowed import StateError
from lessons_lib.widgets.framework.layouts import picture_layouts
from lessons_lib.widgets.framework.messages import describe_view, to_json
from lessons_lib.widgets.handles import Click, PaintCells
from lessons_lib.widgets.view import View, Working
from lessons_lib.widgets.wire import javascript, static, stylesheet

State = dict[str, Any]
# A widget takes the width that it is given, and a row would give it none.
IN_A_ROW = ".widget-box > :has(.ll-widget) { width: 100%; min-width: 0; margin-inline: 0; }"


class WholeState(TraitType):
    """The trait `state`. Entries that a new value leaves out stay as they are."""

    def validate(self, host: "Host", value: Any) -> State:
        return value if value is host._drawn[0] else host._checked(value)


class Entry(TraitType):
    """One entry of the state, as a trait of its own. It stores nothing itself."""

    def __init__(self, key: str) -> None:
        super().__init__()
        self.key = key

    def get(self, host: Any, cls: Any = None) -> Any:
        return deepcopy(host.state[self.key])

    def set(self, host: Any, value: Any) -> None:
        host.state = {self.key: value}


class Host(AnyWidget):
    """An ipywidget. `state`, and each of its entries, is a trait to read, set, observe and link.

    `results` holds each line of arithmetic by name, as a number where it is one.
    """

    _esm = javascript() + static("host.js")
    _first_view = Unicode().tag(sync=True)
    state = WholeState()
    results = Dict(read_only=True)

    def __init__(self, plain: Any) -> None:
        self.__dict__.update({name: v for name, v in vars(plain).items() if name != "state"})
        self._plain, self._answering = plain, False
        self._shown_by: dict[str | None, str | None] = {}  # the latest run of each cell
        # A name that is taken, such as the method `step`, gets an underscore after it.
        self._names = {key: key + "_" * (key in dir(self)) for key in plain.state}
        self.state = self._draw(deepcopy(plain.state))
        self._css = stylesheet() + asleep.STYLE % _(asleep.WAKE) + IN_A_ROW
        super().__init__(_first_view=plain.first_view())
        self.add_traits(**{name: Entry(key) for key, name in self._names.items()})
        self.on_msg(self._answer)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "step":
            raise StateError(
                "`step` is a method. The entry of the state with that name is `step_`."
            )
        super().__setattr__(name, value)

    def _draw(self, state: State) -> State:
        self._drawn: tuple[State, View] = (state, self.view(state))
        return state

    def _checked(self, changes: Any) -> State:
        if not isinstance(changes, Mapping) or not changes.keys() <= self.state.keys():
            raise StateError(f"state must be a dict with keys from {list(self.state)}: {changes!r}")
        entries = {key: self._allowed(key, value) for key, value in changes.items()}
        entries = {key: value for key, value in entries.items() if value != self.state[key]}
        used = [control for control in self.controls if control.key in entries]
        resets = {k: v for control in used for k, v in control.resets.items() if k not in changes}
        state = self.state | resets | entries
        try:
            view = self.view(state)
        except Exception as error:
            raise StateError(f"{self.name} cannot show {changes!r}: {error}") from error
        for control in view.controls:  # their ranges depend on the rest of the state
            if isinstance(control, Slider | Stepper) and control.key in entries:
                state[control.key] = allowed.control_value(control, state[control.key])
        self._drawn = (state, view)
        return state

    def _allowed(self, key: str, value: Any) -> Any:
        if isinstance(value, type(self.state[key])) and repr(value) == repr(self.state[key]):
            return self.state[key]
        for control in self.controls:
            if control.key == key:
                return allowed.control_value(control, value)
        if isinstance(self.state[key], list):
            for panel in (panel for view in self._views() for panel in view.panels):
                for handle in panel.handles:
                    if isinstance(handle, Click) or handle.key != key:
                        continue
                    if isinstance(handle, PaintCells):
                        return allowed.painted_cells(handle, value)
                    return allowed.dragged_value(handle, panel.size, self._plain.state[key], value)
        return json.loads(to_json(value))

    def _views(self) -> Iterator[View]:
        """This view, and then those of the other choices, which may have other handles."""
        yield self._drawn[1]
        for choice in (control for control in self.controls if isinstance(control, Choice)):
            yield from (self.at(**{choice.key: value}) for value in choice.values)

    @observe("state")
    def _state_changed(self, change: Bunch) -> None:
        if self._drawn[0] != self.state:  # `hold_trait_notifications` took a change back
            self._draw(self.state)
        if not self._answering and self.comm is not None:
            self._tell()
        self.set_trait("results", {line.name: _result(line) for line in self._drawn[1].working})
        for key, name in self._names.items() if isinstance(change.old, dict) else ():
            old, new = change.old[key], change.new[key]
            if old != new == self.state[key]:  # an observer may have changed it again
                self.notify_change(Bunch(change, name=name, old=old, new=deepcopy(new)))

    def _tell(self, request: str | None = None, known: Collection[str] = ()) -> None:
        answer = to_json({"view": describe_view(self._drawn[1], known)})
        self.send({"id": request, "state": to_json(self.state), "answer": answer})

    def _answer(self, _host: "Host", message: dict[str, Any], _buffers: list) -> None:
        if "changes" not in message:  # a new display, which has only the first view
            if self.state != self._plain.state:
                self._tell()
            return
        self._answering = True
        try:
            if message["changes"]:
                self.state = self._draw(self.state | message["changes"])
            self._tell(message["id"], message["known"])
        except Exception as error:  # from the view or an observer; the reader would never see it
            answer = to_json({"error": f"{type(error).__name__}: {error}"})
            self.send({"id": message["id"], "answer": answer})
        finally:
            self._answering = False

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict, dict]:
        """The live widget, and a picture of it for wherever no Python is running."""
        data = type(self._plain)._repr_mimebundle_(self)[0]
        kernel = getattr(get_ipython(), "kernel", None)
        if kernel is None:
            return data, {}
        request = kernel.get_parent()
        cell, run = request.get("metadata", {}).get("cellId"), request.get("msg_id")
        self._shown_by[None if options.get("in_layout") else cell] = run  # it may be shown again
        for host in list(_shown):
            if cell and host._shown_by.keys() == {cell} and host._shown_by[cell] != run:
                host._release()
        _shown.add(self)
        live, metadata = super()._repr_mimebundle_()  # type: ignore[misc]
        return live | data, metadata

    def _release(self) -> None:
        """Let go of a widget whose only display has been replaced, so that its data is freed."""
        _shown.remove(self)
        for part in (self, self.layout):
            part.close()
            part._model_id = None
            part.__dict__.pop("_repr_mimebundle_", None)

    @property
    def model_id(self) -> str:
        """The name by which the browser knows it. A released widget gets a new one."""
        if self.comm is None:
            self.layout.open()
            self.open()
        return self.comm.comm_id


def _result(line: Working) -> Any:
    """A line's result as it is shown, and as a number where it is one.

    >>> [_result(Working("x", "", value)) for value in (5 / 14, "1,200", float("nan"), "3 TP")]
    [0.357, 1200, nan, '3 TP']
    """
    for kind in (int, float):
        with suppress(ValueError):
            return kind(line.result.replace(",", ""))
    return line.value


_shown: set[Host] = set()
picture_layouts(get_ipython(), Host)
