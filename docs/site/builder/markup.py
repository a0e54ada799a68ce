"""The MyST Markdown that stands for a widget or the progress table on a page."""

from html import escape
from itertools import groupby
from pathlib import Path

import lessons_lib as ll
from lessons_lib.language import _


def block(classes: str, content: str, depth: int = 3) -> str:
    """A `<div>` of Markdown. An outer one needs a greater depth than those inside it."""
    fence = ":" * depth
    return f"{fence}{{container}} {classes}\n{content}\n{fence}\n"


def raw(html: str) -> str:
    """HTML that Markdown leaves alone."""
    return f"~~~~~~~~{{raw}} html\n{html}\n~~~~~~~~\n"


def figure() -> str:
    """The caption of a plot."""
    words = _(
        "A stored Matplotlib picture. "
        "To redraw it, [run this notebook in JupyterLab](../README.md)."
    )
    return block("web-caption no-search", words)


def still() -> str:
    """The caption of a widget that is not live."""
    words = _(
        "This widget needs more than a browser has, so it is only a picture. "
        "To use it, [run this notebook in JupyterLab](../README.md)."
    )
    return block("web-caption web-still no-search", words)


def english_code(source: str) -> str:
    """What follows a cell with translated comments. Edits are kept under the English code."""
    return raw(f'<span data-english="{escape(source)}" hidden></span>')


def widget(call: str, first_view: str) -> str:
    """A live widget. If it follows a cell, `widgets.js` removes that cell's stored picture."""
    data = f'data-call="{escape(call)}" data-first-view="{escape(first_view)}"'
    fallback = _('<p class="web-caption">The live widget needs JavaScript.</p>')
    return block("no-search", raw(f'<div class="web-widget" {data}>{fallback}</div>'))


def practice(call: str) -> str:
    """Where `practice.js` puts the form of `ll.practice()` or `ll.self_test()`."""
    fallback = _("It needs JavaScript.")
    return raw(f'<div class="web-practice" data-sitting="{escape(call)}">{fallback}</div>')


def anchor(name: str) -> str:
    """What goes before an exercise's heading, for the progress table to link to."""
    return raw(f'<span class="web-anchor" id="exercise-{name}"></span>')


def progress(homes: dict[str, Path]) -> str:
    """A link to every exercise, by chapter. `progress.js` marks those that are solved."""
    placed = [each for each in ll.all_exercises() if each.name in homes]
    rows = []
    for chapter, group in groupby(placed, key=lambda each: each.chapter):
        links = " ".join(
            f'<a href="{_page(homes, each.name)}#exercise-{each.name}" data-name="{each.name}" '
            f'title="{escape(each.title)}">{each.number}</a>'
            for each in group
        )
        rows.append(f'<tr><th scope="row">{chapter}</th><td>{links}</td></tr>')
    columns = _("Chapter"), _("Exercises (✓ solved)")
    head = '<tr><th scope="col">{}</th><th scope="col">{}</th></tr>'.format(*columns)
    table = f'<table class="table"><thead>{head}</thead><tbody>{"".join(rows)}</tbody></table>'
    return block("web-progress no-search", raw(f'<p role="status"></p>{table}'))


def _page(homes: dict[str, Path], name: str) -> str:
    return homes[name].with_suffix(".html").name
