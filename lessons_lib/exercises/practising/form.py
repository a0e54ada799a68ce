"""A sitting as an HTML form. `form.js` makes its buttons work, in a notebook or on a web page."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Any

from ...language import _, closed_up, sentences
from ..base import Exercise
from ..catalogue import all_generators, exercise
from ..overview import NOTEBOOKS
from ..variants import Variant
from ..verdict import inline_html

AFTER_A_LABEL = " ="  # in a catalogue, which may have the bare word in another sense
_SHORT = {"tp", "fp", "fn", "ap", "f1", "bev", "a", "b"}
_SPELLING = {"iou": "IoU", "giou": "GIoU", "jaccard": "Jaccard", "dice": "Dice", "map": "mAP"}


def label(part: str) -> str:
    """The name of a part of an answer, as a reader sees it.

    >>> label("cyclist_fn"), label("best_iou")
    ('cyclist FN', 'best IoU')
    """
    words = " ".join(w.upper() if w in _SHORT else _SPELLING.get(w, w) for w in part.split("_"))
    return _(words + AFTER_A_LABEL).removesuffix(AFTER_A_LABEL)


def where_taught(question: Exercise) -> str:
    """The chapter and the section to read again."""
    return _("chapter {n}, “{section}”", n=question.chapter, section=_(question.generator.section))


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
    firsts = [first.passed for _question, first in sitting.results]
    status = [_(sitting.title), _("question {n}", n=sitting.number)]
    if is_test:
        status[1] = _("question {n} of {total}", n=sitting.number, total=sitting.length)
    elif firsts:
        status.append(_("{n} of {total} right at the first try", n=sum(firsts), total=len(firsts)))
    picture = question.prompt_picture
    parts = [
        f'<p class="ll-quiet">{" · ".join(status)}</p><p><b>{escape(question.title)}</b></p>',
        question.prompt_html(),
        picture and _picture(question, picture),
        _boxes(question, sitting.typed, over),
    ]
    if over:
        is_last = sitting.number == sitting.length
        buttons = {"next": _("See the result") if is_last else _("Next question")}
    elif is_test:
        buttons = {"check": _("Check"), "solution": _("I do not know")}
        buttons |= {"again": _("Start a new test")} if sitting.results else {}
    else:
        buttons = {"check": _("Check"), "hint": _("Hint"), "solution": _("Show the solution")}
        buttons["next"] = _("Next question") if sitting.tried else _("Skip")
    parts += [f'<button value="{action}">{words}</button>' for action, words in buttons.items()]

    said = []
    if verdict is not None and (verdict.passed or not sitting.solution_shown):
        summary = closed_up(re.sub(r"`(\w+)`", lambda part: label(part[1]), verdict.summary))
        said.append(replace(verdict, summary=summary, evidence="", picture="")._repr_html_())
    if over:
        said.append(question.working_html())
        if question.picture and not picture:
            said.append(_picture(question, question.picture()))
        if not sitting.results[-1][1].passed:
            said.append(_("<p>This is taught in {place}.</p>", place=_link(question, sitting.site)))
    else:
        hints = question.hints[: sitting.hints]
        said += [_("<p><b>Hint.</b> {hint}</p>", hint=inline_html(hint)) for hint in hints]
    return f'{"".join(parts)}<div role="status">{"".join(said)}</div>'


def _link(question: Exercise, site: str = "") -> str:
    """A link to the section on the site, or in a notebook here. With neither, just its name."""
    words, section = escape(where_taught(question)), question.generator.section
    name = NOTEBOOKS[question.chapter]
    if site:  # Its sections have their English ids in every language.
        anchor = re.sub(r"[^a-z0-9]+", "-", section.lower()).lstrip("-0123456789").rstrip("-")
        return f'<a href="{escape(site)}chapters/{name}.html#{anchor}" target="_blank">{words}</a>'
    for path in f"{name}.ipynb", f"chapters/{name}.ipynb":
        if Path(path).exists():
            return f'<a href="{path}#{escape(_anchor(path, _(section)))}">{words}</a>'
    return words


def _anchor(notebook: str, heading: str) -> str:
    """JupyterLab follows a link only to a heading in ASCII. Any other is reached by its cell."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        for cell in [] if heading.isascii() else json.loads(Path(notebook).read_bytes())["cells"]:
            if f"## {heading}\n" in "".join(cell["source"]) + "\n":
                return f"cell-id={cell['id']}"
    return heading.replace(" ", "-")


def _picture(question: Variant, svg: str) -> str:
    return f'<div style="max-width:{question.generator.picture_width}px">{svg}</div>'


def _boxes(question: Variant, typed: dict[str, str], over: bool) -> str:
    boxes = "".join(
        f'<label>{label(part)} <input name="{part}" value="{escape(typed.get(part, ""))}"'
        f"{' disabled' if over else ''}></label>"
        for part in question.by_part
    )
    advice = _("Give a fraction such as 3/7, or {n} or more decimal places.", n=question.places)
    return f"<div>{boxes}</div>" + (f'<p class="ll-quiet">{advice}</p>' if question.places else "")


def _result(test: Any) -> str:
    right = test.length - len(test.to_reread)
    score = _("Self-test: {n} of {total} right.", n=right, total=test.length)
    heading, again = f'<p role="status"><b>{score}</b></p>', _("Start a new test")
    again = f'<button value="again">{again}</button>'
    if not test.to_reread:
        return heading + _("<p>There is nothing to reread.</p>") + again
    sections: dict[str, list[str]] = {}
    for question, verdict in test.to_reread:
        sections.setdefault(_link(question, test.site), []).append(inline_html(verdict.cause))
    items = "".join(
        _("<li><b>Reread {place}.</b> {causes}</li>", place=place, causes=sentences(*causes))
        for place, causes in sections.items()
    )
    chapters = ",".join(dict.fromkeys(str(result[0].chapter) for result in test.to_reread))
    then = _('Then practise with <code>ll.practice("{chapters}")</code>.', chapters=chapters)
    if test.site:
        url = f"{escape(test.site)}practice.html?chapters={chapters}"
        then = _('Then practise with <a href="{to}">more questions on those chapters</a>.', to=url)
    return f"{heading}<ul>{items}</ul><p>{then}</p>{again}"
