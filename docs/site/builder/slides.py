"""Turn each file of `docs/slides/` into a reveal.js deck. docs/slides.md describes the format."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from string import Template

from click import ClickException

from lessons_lib.language import N_, _
from tools.translation import Translate, markdown

from . import ROOT, SITE, book, editions, markup, write_text
from .notebooks import first_views
from .quotes import KINDS, NotInTheBook, Quote, find_cell, picture, render

SOURCES = ROOT / "docs/slides"
HEADING = re.compile(r"^(##?) (.*?) ?\((\d+) min\)\n", re.MULTILINE)
QUOTE = re.compile(r"^(@\w+ .*)$", re.MULTILINE)
# All that is not a deck's own words. The alt text of a figure is.
FRAME = re.compile(
    r"(^##? | ?\(\d+ min\)$|^(?:Notes|Answer): ?|^@picture figures/\S+ ?|^@\w+ .*$)", re.MULTILINE
)


@dataclass
class Step:
    """One heading of a deck: a slide, and then a second one if it asks a question."""

    title: str
    opens_part: bool
    start: int
    minutes: int
    shown: str = ""
    answer: str = ""
    notes: str = ""
    widgets: list[str] = field(default_factory=list)


def write_decks(source: Path, assets: Path) -> None:
    """Write the decks where Sphinx copies them from, and list them on the page about slides."""
    out = source / "_extra/slides"
    shutil.copytree(assets / "reveal", out)
    for path in [assets / "katex.min.js", SITE / "slides/deck.js", SITE / "slides/deck.css"]:
        shutil.copy(path, out)
    (live,) = source.glob("_static/live-*")
    page = Template((SITE / "slides/deck.html").read_text(encoding="utf-8"))
    decks = {path.stem: read_deck(path) for path in sorted(SOURCES.glob("*.md"))}
    calls = {call for steps in decks.values() for step in steps for call in step.widgets}
    views = first_views(sorted(calls))
    links, language = [], editions.locale().replace("_", "-")
    for name, steps in decks.items():
        slides = "\n".join(slide for step in steps for slide in _slides(step, views))
        title = escape(steps[0].title)
        html = page.substitute(title=title, slides=slides, live=live.name, language=language)
        write_text(out / f"{name}.html", html)
        words = N_('<a href="{address}">{title}</a> (<a href="{address}?print-pdf">to print</a>)')
        links.append(f"<li>{_(words, address=f'../slides/{name}.html', title=title)}</li>")
    guide = source / "docs/slides.md"
    listing = markup.raw(f"<ul>{''.join(links)}</ul>")
    write_text(guide, guide.read_text(encoding="utf-8").replace('<div id="decks"></div>', listing))


def translated_deck(path: Path, translate: Translate) -> str:
    """A deck's source with its own words translated. Its `@kind` lines still name the English."""
    pieces = FRAME.split(path.read_text(encoding="utf-8"))
    pieces[::2] = [markdown.translated(piece, translate) for piece in pieces[::2]]
    return "".join(pieces)


def read_deck(path: Path) -> list[Step]:
    """The steps of a deck, with all that they quote from the book."""
    source = translated_deck(path, book.translator())
    before, *parts = HEADING.split(source)
    if before or len(parts) // 4 != len(re.findall(r"^##? ", source, re.MULTILINE)):
        raise ClickException(f"{path.name}: each slide begins with a line like '## Title (3 min)'.")
    steps, clock = [], 0
    for level, title, minutes, body in zip(*(parts[i::4] for i in range(4))):
        step = Step(title, level == "#", clock, int(minutes))
        body, notes = body.partition("\nNotes:")[::2]
        body, answer = body.partition("\nAnswer:")[::2]
        shown, answered, noted = (list(_quotes(t, path, step)) for t in (body, answer, notes))
        step.title = title or "".join(quote.title for quote in shown)
        step.shown = "".join(quote.shown for quote in shown)
        step.answer = "".join([*(q.answer for q in shown), *(q.shown for q in answered)])
        step.notes = "".join([*(q.shown + _answer(q) for q in noted), *(q.notes for q in shown)])
        steps.append(step)
        clock += step.minutes
    return steps


def _quotes(text: str, path: Path, step: Step) -> Iterator[Quote]:
    """The deck's own Markdown, and what each of its `@kind name` lines stands for."""
    for part in QUOTE.split(text):
        if not QUOTE.fullmatch(part):
            yield Quote(render(part.strip()))
            continue
        kind, name, more = [*part[1:].split(maxsplit=2), ""][:3]
        try:
            if kind == "widget":
                step.widgets.append(find_cell(name).source)
                still = f'<div><div class="cell_output">{picture(name, "").shown}</div></div>'
                yield Quote(f'<div class="widget">{still}<!-- live --></div>')
            elif kind in KINDS:
                yield KINDS[kind](name, more.strip())
            else:
                raise NotInTheBook(f"The kinds are widget, {', '.join(KINDS)}.")
        except NotInTheBook as error:
            raise ClickException(f"{path.name}, '{part}': {error}") from None


def _answer(quote: Quote) -> str:
    return quote.answer and f"<p><b>{_('Answer')}</b></p>{quote.answer}{quote.notes}"


def _slides(step: Step, views: dict[str, str | None]) -> Iterator[str]:
    answering = 60 * step.minutes // 4 if step.answer else 0  # seconds
    slides = [("part" if step.opens_part else "", step.shown, 60 * step.minutes - answering)]
    if step.answer:
        slides.append(("answer", step.answer, answering))
    clock = _("Minute {start} to {end}.", start=step.start, end=step.start + step.minutes)
    calls = iter(step.widgets)

    def live(_found: re.Match[str]) -> str:
        call = next(calls)
        if views[call] is None:
            return ""
        data = f'data-call="{escape(call)}" data-first-view="{escape(views[call])}"'
        return f'<div><div class="web-widget" {data}></div></div>'

    for kind, body, seconds in slides:
        yield (
            f'<section class="{kind}" data-timing="{seconds}">'
            f'<div class="slide"><h2>{escape(step.title)}</h2>'
            f'<div class="body">{re.sub("<!-- live -->", live, body)}</div></div>'
            f'<aside class="notes"><p><b>{clock}</b></p>{step.notes}</aside></section>'
        )
