"""A sitting as an HTML form. `form.js` makes its buttons work, in a notebook or on a web page."""

import re
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Any

from ..base import Exercise
from ..catalogue import all_generators, exercise
from ..overview import NOTEBOOKS
from ..variants import Variant
from ..verdict import inline_html

_SHORT = {"tp", "fp", "fn", "ap", "f1", "bev", "a", "b"}
_SPELLING = {"iou": "IoU", "giou": "GIoU", "jaccard": "Jaccard", "dice": "Dice", "map": "mAP"}


def label(part: str) -> str:
    """The name of a part of an answer, as a reader sees it.

    >>> label("cyclist_fn"), label("best_iou")
    ('cyclist FN', 'best IoU')
    """
    return " ".join(w.upper() if w in _SHORT else _SPELLING.get(w, w) for w in part.split("_"))


def where_taught(question: Exercise) -> str:
    """The chapter and the section to read again."""
    return f"chapter {question.chapter}, “{question.generator.section}”"


def links_html(sitting: Any) -> str:
    """Every link that a sitting's form may come to show."""
    questions = map(exercise, all_generators())
    return "".join(_link(each) for each in questions if each.chapter in sitting.chapters)


def form_html(sitting: Any) -> str:
    """What a `Practice` or a `SelfTest` shows now."""
    body = _result(sitting) if sitting.finished else _question(sitting)
    warning = sitting.warning and f"<p>{inline_html(sitting.warning)}</p>"
    return f'<form class="ll-practice mathjax_ignore" autocomplete="off">{body}{warning}</form>'


def _question(sitting: Any) -> str:
    question, verdict, is_test = sitting.question, sitting.verdict, bool(sitting.length)
    over = sitting.solution_shown or bool(verdict) or (is_test and sitting.tried)
    right = sum(first.passed for _, first in sitting.results)
    status = f"{sitting.title} · question {sitting.number}"
    if is_test:
        status += f" of {sitting.length}"
    elif sitting.results:
        status += f" · {right} of {len(sitting.results)} right at the first try"
    picture = question.prompt_picture
    parts = [
        f'<p class="ll-quiet">{status}</p><p><b>{escape(question.title)}</b></p>',
        question.prompt_html(),
        picture and _picture(question, picture),
        _boxes(question, sitting.typed, over),
    ]
    if over:
        buttons = {
            "next": "See the result" if sitting.number == sitting.length else "Next question"
        }
    elif is_test:
        buttons = {"check": "Check", "solution": "I do not know"}
        buttons |= {"again": "Start a new test"} if sitting.results else {}
    else:
        buttons = {"check": "Check", "hint": "Hint", "solution": "Show the solution"}
        buttons["next"] = "Next question" if sitting.tried else "Skip"
    parts += [f'<button value="{action}">{words}</button>' for action, words in buttons.items()]

    said = []
    if verdict is not None and (verdict.passed or not sitting.solution_shown):
        summary = re.sub(r"`(\w+)`", lambda part: label(part[1]), verdict.summary)
        said.append(replace(verdict, summary=summary, evidence="", picture="")._repr_html_())
    if over:
        said.append(question.working_html())
        if question.picture and not picture:
            said.append(_picture(question, question.picture()))
        if not sitting.results[-1][1].passed:
            said.append(f"<p>This is taught in {_link(question, sitting.site)}.</p>")
    else:
        hints = question.hints[: sitting.hints]
        said += [f"<p><b>Hint.</b> {inline_html(hint)}</p>" for hint in hints]
    return f'{"".join(parts)}<div role="status">{"".join(said)}</div>'


def _link(question: Exercise, site: str = "") -> str:
    """A link to the section on the site, or in a notebook here. With neither, just its name."""
    words, section = escape(where_taught(question)), question.generator.section
    name = NOTEBOOKS[question.chapter]
    if site:
        anchor = re.sub(r"[^a-z0-9]+", "-", section.lower()).lstrip("-0123456789").rstrip("-")
        return f'<a href="{escape(site)}chapters/{name}.html#{anchor}" target="_blank">{words}</a>'
    for path in f"{name}.ipynb", f"chapters/{name}.ipynb":
        if Path(path).exists():
            return f'<a href="{path}#{escape(section.replace(" ", "-"))}">{words}</a>'
    return words


def _picture(question: Variant, svg: str) -> str:
    return f'<div style="max-width:{question.generator.picture_width}px">{svg}</div>'


def _boxes(question: Variant, typed: dict[str, str], over: bool) -> str:
    boxes = "".join(
        f'<label>{label(part)} <input name="{part}" value="{escape(typed.get(part, ""))}"'
        f"{' disabled' if over else ''}></label>"
        for part in question.by_part
    )
    advice = f"Give a fraction such as 3/7, or {question.places} or more decimal places."
    return f"<div>{boxes}</div>" + (f'<p class="ll-quiet">{advice}</p>' if question.places else "")


def _result(test: Any) -> str:
    right = test.length - len(test.to_reread)
    heading = f'<p role="status"><b>Self-test: {right} of {test.length} right.</b></p>'
    again = '<button value="again">Start a new test</button>'
    if not test.to_reread:
        return f"{heading}<p>There is nothing to reread.</p>{again}"
    sections: dict[str, list[str]] = {}
    for question, verdict in test.to_reread:
        sections.setdefault(_link(question, test.site), []).append(verdict.cause)
    items = "".join(
        f"<li><b>Reread {place}.</b> {inline_html(' '.join(causes))}</li>"
        for place, causes in sections.items()
    )
    chapters = ",".join(dict.fromkeys(str(question.chapter) for question, _ in test.to_reread))
    then = f'Then practise with <code>ll.practice("{chapters}")</code>.'
    if test.site:
        address = f"{escape(test.site)}practice.html?chapters={chapters}"
        then = f'Then practise with <a href="{address}">more questions on those chapters</a>.'
    return f"{heading}<ul>{items}</ul><p>{then}</p>{again}"
