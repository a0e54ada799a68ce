"""Keeping the answer to a prediction out of sight until the reader asks for it."""

import html
from base64 import b64encode
from dataclasses import dataclass
from io import BytesIO
from typing import Any

from .language import _


@dataclass(frozen=True, repr=False)
class Answer:
    """What `reveal` gives: a notebook shows it folded, and a terminal prints it."""

    text: str
    content: str
    label: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        # The chapters' text hides its answers in this same element, and the slides look for it.
        return f"<details><summary>{self.label}</summary>{self.content}</details>"


def reveal(*results: Any) -> Answer:
    """Lines of text, tables or plots, folded away until you click on "Show the answer".

    >>> import lessons_lib as ll
    >>> ll.reveal(f"precision {6 / 8}", f"recall {6 / 10}")
    precision 0.75
    recall 0.6
    """
    lines = [str(getattr(result, "figure", result)) for result in results]
    return Answer("\n".join(lines), "".join(map(_as_html, results)), _("Show the answer"))


def _as_html(result: Any) -> str:
    if hasattr(result, "figure"):  # the axes of a plot
        import matplotlib.pyplot as plt

        png = BytesIO()
        result.figure.savefig(png, format="png", bbox_inches="tight")
        plt.close(result.figure)  # or the notebook would also show it unfolded
        source = f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
        return f'<div><img src="{source}" alt="A plot" style="max-width:100%"></div>'
    if hasattr(result, "_repr_html_"):
        return result._repr_html_()
    return f'<pre style="margin:0">{html.escape(str(result))}</pre>'
