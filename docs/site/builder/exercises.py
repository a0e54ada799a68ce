"""An exercise on a page: radio buttons, fields, boxes to drag or an editor, and its buttons."""

import json
from collections.abc import Iterator
from html import escape
from itertools import count, groupby, islice
from typing import Any

import lessons_lib as ll
from lessons_lib.exercises.base import Exercise
from lessons_lib.exercises.functions import Function
from lessons_lib.exercises.practising.form import label as spelt_out
from lessons_lib.exercises.questions import Prediction
from lessons_lib.language import N_, _
from lessons_lib.widgets.lessons.answers import BOARDS

from ..bridge.fields import fields_of
from .markup import block, raw

Place = tuple[str | int, ...]  # the keys that lead to one value of an answer
CORNERS = ["x1", "y1", "x2", "y2"]
EXAMPLES = {"list": N_("numbers, with commas between"), "hits": "True, False, …"}
PLAIN_TEXT = 'spellcheck="false" autocapitalize="off" autocorrect="off" autocomplete="off"'
HIT_BUTTONS = {"True": N_("+ hit"), "False": N_("+ false positive")}
BUTTONS = """\
<div class="web-buttons">
<button type="button" data-does="check">{}</button>
<button type="button" data-does="hint">{}</button>
<button type="button" data-does="solution" aria-expanded="false">{}</button>
<button type="button" data-does="reset">{}</button>
<button type="button" data-does="restore" hidden></button>
<span class="web-mark"></span>
</div>
<div class="web-verdict" role="status"></div>"""


def exercise(name: str) -> str:
    """The controls, with the hints and the solution hidden below them."""
    each = ll.exercise(name)
    label = _("Your answer to exercise {number}", number=each.number)
    code = f'<div class="web-code" data-name="{name}" data-label="{label}">'
    buttons = BUTTONS.format(_("Check"), _("Hint"), _("Solution"), _("Reset"))
    parts = [raw(f"{code}<pre>{escape(each.stub)}</pre></div>"), raw(buttons)]
    if not isinstance(each, Function):
        shape = escape(json.dumps(fields_of(each)))
        start = raw(f'<fieldset class="web-form" aria-label="{label}" data-shape="{shape}">')
        controls = _options(each) if isinstance(each, Prediction) else raw(_fields(each))
        parts = [start, controls, raw("</fieldset>"), *parts]
    for n, hint in enumerate(each.hints, start=1):
        words = _("**Hint {n} of {last}.** {hint}", n=n, last=len(each.hints), hint=hint)
        parts.append(block("web-hint", words))
    parts.append(block("web-solution", each.solution()))
    return block("web-exercise no-search", "\n".join(parts), depth=4)


def without_options(name: str, text: str) -> str:
    """The prompt of a prediction ends in a list, whose place the radio buttons take."""
    each = ll.exercise(name)
    return text.replace(each.prompt, each.wording) if isinstance(each, Prediction) else text


def board_call(name: str) -> str:
    """The source that makes an exercise's boxes to drag."""
    return f'll.widgets.answer_board("{name}")'


def _options(each: Prediction) -> str:
    """Markdown, so that an option can have maths in it."""
    return "".join(
        f'<label class="web-option"><input type="radio" name="{each.name}" value="{letter}" '
        f'autocomplete="off"><span>**{letter}.** {" ".join(text.split())}</span></label>\n\n'
        for letter, text in zip("abcdefgh", each.options)
    )


def _fields(each: Exercise) -> str:
    on_board = _on_board(each.name) if each.name in BOARDS else {}
    rows = []
    for row, fields in groupby(_places(fields_of(each)), key=lambda field: field[0][:-1]):
        title = " ".join(_label(key) for key in row)
        if row and on_board:  # a box has the tag that it has in the picture
            handles = ll.widgets.answer_board(each.name).at().panels[0].handles
            (tag,) = (box.label for box in handles if box.key == on_board[(*row, 0)][0])
            title = _label(row[0]) if len(row) == 1 else f"{_label(row[0])}: {tag}"
        inputs = "".join(_field(place, kind, title, on_board.get(place)) for place, kind in fields)
        heading = title and f"<b>{escape(title)}</b>"
        rows.append(f'<div class="web-fields">{heading}{inputs}</div>')
    return (_board(each.name) if on_board else "") + "".join(rows)


def _field(place: Place, kind: str, row: str, on_board: tuple[str, int, float] | None) -> str:
    last = place[-1] if place else "answer"
    label = CORNERS[last] if isinstance(last, int) and on_board else _label(last)
    more = f' placeholder="{_(EXAMPLES[kind])}"' if kind in EXAMPLES else ""
    if on_board:
        more += ' data-box="{}" data-index="{}" value="{:g}"'.format(*on_board)
    name = escape(f"{row} {label}".strip())
    field = f'<input data-kind="{kind}" aria-label="{name}" {PLAIN_TEXT}{more}>'
    buttons = "".join(
        f'<button type="button" data-adds="{value}">{_(words)}</button>'
        for value, words in HIT_BUTTONS.items()
    )
    return f"<label>{escape(label)} {field}</label>{buttons if kind == 'hits' else ''}"


def _label(key: str | int) -> str:
    if isinstance(key, int):
        return str(key + 1)
    return spelt_out(key) if len(key) > 1 else key


def _places(value: Any, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    """Each innermost value of some dicts and lists, with its place."""
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _places(part, (*place, key))
    else:
        yield place, value


def _on_board(name: str) -> dict[Place, tuple[str, int, float]]:
    """For each field: its box, which of the box's numbers it is, and that number at first."""
    board, serial = BOARDS[name], count()
    firsts = {key: box[-1] for key, box in board.boxes.items()}
    numbers = [(key, *each) for key, first in firsts.items() for each in enumerate(first)]
    answer = board.answer(*(list(islice(serial, len(first))) for first in firsts.values()))
    return {place: numbers[number] for place, number in _places(answer)}


def _board(name: str) -> str:
    view = json.loads(ll.widgets.answer_board(name).first_view())
    view["hint"] = _("Drag a box, or click it and drag a corner. Or type its numbers below.")
    view["view"]["code"] = ""
    data = f'data-call="{escape(board_call(name))}" data-first-view="{escape(json.dumps(view))}"'
    elsewhere = _("The picture cannot show these numbers. You can still check them.")
    return f'<div class="web-widget" {data}></div><p class="web-elsewhere">{elsewhere}</p>'
