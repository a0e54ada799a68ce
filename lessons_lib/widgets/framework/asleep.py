"""What a notebook shows of a widget whose kernel has gone: its picture, and how to wake it.

A live output holds only the id of an object in the kernel. Saved like that, it opens the next day
as "Error displaying widget: model not found".
"""

from html import escape
from typing import Any

from lessons_lib.language import N_, _

LIVE = "application/vnd.jupyter.widget-view+json"
INSIDE = "lessons_lib/inside"  # in a layout's metadata, where nbval does not compare it: its HTML
# Running its own cell is not enough: a new kernel has not imported anything yet.
WAKE = N_("This widget is asleep. To wake it, open the Run menu and choose Run All Cells.")
# After a restart the old widgets stay on the page, and ipywidgets gives them this class.
STYLE = """
.jp-OutputArea-output:has(> .jupyter-widgets-disconnected)::before {
  content: "%s"; display: block; padding: 8px 0; font-weight: bold;
}
.jp-OutputArea-output .jupyter-widgets-disconnected::before { display: none; }"""


def as_html(data: dict[str, Any], alt: str = "") -> str:
    """An output's HTML, or else its picture, or else nothing.

    >>> as_html({"image/png": "AAAA"}, "Two boxes")
    '<img src="data:image/png;base64,AAAA" alt="Two boxes">'
    """
    if "image/png" in data and "text/html" not in data:
        picture = escape("".join(data["image/png"]))
        alt = alt or _("A picture of the widget")
        return f'<img src="data:image/png;base64,{picture}" alt="{escape(alt)}">'
    return "".join(data.get("text/html", ""))


def put_widgets_to_sleep(notebook: dict[str, Any]) -> None:
    """Change each live output into its picture, under the line on how to wake it.

    A notebook that does not use this library, or that stores its widgets' state, is left alone.
    """
    cells = [cell for cell in notebook.get("cells", []) if cell.get("cell_type") == "code"]
    ours = any("lessons_lib" in "".join(cell.get("source", "")) for cell in cells)
    if not ours or "widgets" in notebook.get("metadata", {}):
        return
    for cell in cells:
        for output in cell.get("outputs", []):
            if LIVE in (data := output.get("data", {})):
                alt = cell.get("metadata", {}).get("alt", "")
                picture = output.get("metadata", {}).pop(INSIDE, "") or as_html(data, str(alt))
                output["data"] = {
                    "text/html": f"<p><b>{_(WAKE)}</b></p>{picture}",
                    "text/plain": data.get("text/plain", WAKE),
                }
