"""The form in a notebook. Only a kernel imports this."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from anywidget import AnyWidget
from ipywidgets import Output, VBox
from traitlets import Dict

from ...language import N_, _

SILENT = N_(
    "Python has not answered. It may be busy. If its kernel was restarted, run this cell again."
)


class Form(AnyWidget):
    """Shows Python's HTML, and sends back each press of a button."""

    _esm = Path(__file__).with_name("form.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("form.css").read_text(encoding="utf-8")
    shown = Dict().tag(sync=True)


def live_view(step: Callable[[str], str], links: str) -> dict[str, Any]:
    """The part of a cell's output that shows a live form for a sitting's `step`.

    JupyterLab follows links between notebooks only in output that it renders itself. So the
    form's `links` also stand in a hidden output, and the form passes each click on to its twin.
    """
    form, twins = Form(), Output(layout={"display": "none"})
    twins.outputs = ({"output_type": "display_data", "data": {"text/html": links}, "metadata": {}},)

    def answer(request: str) -> None:
        # The count makes each answer a change, for which the browser waits.
        count = form.shown.get("count", 0) + 1
        html = json.loads(step(request))["html"]
        form.shown = {"html": html, "count": count, "silent": _(SILENT), "ask": _("End this test?")}

    answer("{}")
    form.on_msg(lambda _form, request, _buffers: answer(request))
    view = {"version_major": 2, "version_minor": 0, "model_id": VBox([form, twins]).model_id}
    return {"application/vnd.jupyter.widget-view+json": view}
