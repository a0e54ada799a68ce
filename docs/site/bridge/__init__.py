"""What a page can ask of Python. It runs in `worker.js`; text goes in, and text comes out.

`cells` is always a JSON list of the `[source, original]` of the cells above on the page.
"""

import json
import sys
from dataclasses import replace
from functools import cache

import lessons_lib as ll
from lessons_lib.exercises import functions, guard
from lessons_lib.language import N_, _
from lessons_lib.widgets.widget import Widget

from .answers import judge, own_error, stopped
from .running import Cell, Page, Printed
from .sittings import practise

__all__ = ["check", "first_view", "practise", "prepare", "run_cell", "step"]

if sys.platform == "emscripten":  # Python is slower in a browser, and slower still on a phone
    guard.MAX_BUSY_SECONDS *= 4
    functions.MAX_CHECK_SECONDS *= 2

_AS_IT_IS, _UNEDITED = Page(), Page()


def first_view(call: str) -> str:
    """The first view of the widget that some source makes."""
    return widget(call).first_view()


def step(call: str, request: str) -> str:
    """That widget's answer to a request from its JavaScript."""
    return widget(call).step(request)


@cache
def widget(call: str) -> Widget:
    """A live widget's cell stands alone, so no edit above can break it."""
    page = Page()
    page.go_past([])
    return page.run("<widget>", call)


def prepare(cells: str, for_an_answer: bool) -> str:
    """Do the slow imports and run the cells above, which do not count towards a time limit."""
    above = _cells(cells)
    if for_an_answer:
        ll.all_exercises()
        if any(cell.edited for cell in above):
            _UNEDITED.go_past(_unedited(above))
    _AS_IT_IS.go_past(above)
    return ""


def run_cell(source: str, cells: str) -> str:
    """What a cell `printed`, and its value as `text` and perhaps `html`, or else its `error`."""
    printed, shown, problem = Printed(), {}, None
    _AS_IT_IS.go_past(_cells(cells))
    if _AS_IT_IS.stopped:
        cell, error = _AS_IT_IS.stopped[0]
        words = N_("The cell above that begins `{line}` has to run first, and it has an error.")
        problem = stopped(_(words, line=cell.first_line), error)
    else:
        try:
            if (last := _AS_IT_IS.run("this cell", source, printed)) is not None:
                shown["text"] = repr(last)
                if type(last).__module__.startswith("lessons_lib") and hasattr(last, "_repr_html_"):
                    shown["html"] = last._repr_html_()
        except BaseException as error:
            problem = own_error(source, error)
    if problem is not None:
        lines = [problem.summary.replace("`", '"'), problem.evidence, problem.note]
        shown = {"error": "\n".join(filter(None, lines))}
    return json.dumps(shown | {"printed": printed.getvalue()})


def check(name: str, source: str, cells: str, answers: str) -> str:
    """Judge an answer. Returns its `status`, the verdict's `html`, and what it `printed`.

    `answers` is a JSON object: the answers in code above it, by the names of their exercises.
    """
    above, earlier, printed = _cells(cells), json.loads(answers), Printed()
    _AS_IT_IS.go_past(above)
    verdict = judge(_AS_IT_IS, name, source, earlier, printed)
    edited = _(", ").join(f"`{cell.first_line}`" for cell in above if cell.edited)
    if verdict.status == "failed" and edited:
        _UNEDITED.go_past(_unedited(above))
        otherwise = judge(_UNEDITED, name, source, earlier, Printed())
        if otherwise.passed:
            words = N_(
                "Your answer uses a cell that you have edited, and is right with the book's own. "
                "Press Reset under the cells that begin: {lines}"
            )
            verdict = replace(otherwise, status="failed", summary=_(words, lines=edited))
        elif otherwise.message != verdict.message:
            words = N_(
                "Your answer uses a cell that you have edited. The edited cells begin: {lines}"
            )
            verdict = replace(verdict, note=_(words, lines=edited))
    html = verdict._repr_html_()
    return json.dumps({"status": verdict.status, "html": html, "printed": printed.getvalue()})


def _cells(cells: str) -> list[Cell]:
    return [Cell(*each) for each in json.loads(cells)]


def _unedited(cells: list[Cell]) -> list[Cell]:
    return [Cell(cell.original or cell.source, cell.original) for cell in cells]
