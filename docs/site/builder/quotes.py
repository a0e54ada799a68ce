"""What a slide can take from the book: parts of a named cell, or an exercise of the bank.

Each function of `KINDS` answers one `@kind` line of a deck. See docs/slides.md. A line names
what it wants in English, and gets it in the current language.
"""

import re
from base64 import b64encode
from dataclasses import dataclass
from functools import cache
from html import escape

import lxml.html
import nbformat
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode

import lessons_lib as ll
from lessons_lib.exercises.questions import Calculation, Prediction
from lessons_lib.language import ENGLISH, _, current_language, in_language
from tools.translation import markdown

from . import ROOT, book

MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, double_inline=True)
# A link of a chapter would lead nowhere from a slide, so only its words are kept.
MARKDOWN.add_render_rule("link_open", lambda *_token: "")
MARKDOWN.add_render_rule("link_close", lambda *_token: "")
LABEL = r"\*\*[^*]+\*\*[\s：。]*"  # in bold, at the start of a question or a claim
FOLDED = re.compile(r"<details><summary>.*?</summary>(.*?)</details>", re.DOTALL)


class NotInTheBook(LookupError):
    """A deck asks for something that the book does not have."""


@dataclass(frozen=True)
class Quote:
    """HTML for a slide, for the slide after it if there is an answer, and for the notes."""

    shown: str
    answer: str = ""
    notes: str = ""
    title: str = ""


def picture(name: str, alt: str) -> Quote:
    """A cell's plot, folded or not, or a file of `figures/`, whose alt text follows its name."""
    if name.startswith("figures/"):
        if not (ROOT / name).is_file():
            raise NotInTheBook(f"There is no {name}.")
        png = b64encode(book.own_file(name).read_bytes()).decode()
    else:
        cell = find_cell(name)
        folded = re.findall(r'png;base64,([^"]+)', "".join(_outputs(cell, "text/html")))
        png, alt = _first(_outputs(cell, "image/png") + folded, "picture"), cell.metadata.alt
    return Quote(f'<figure><img src="data:image/png;base64,{png}" alt="{escape(alt)}"></figure>')


def table(name: str, rows: str) -> Quote:
    """A cell's first table, or only the rows that begin with these comma-separated names."""
    with in_language(ENGLISH):
        in_english = _tables(find_cell(name))
    wanted = {row.strip() for row in rows.split(",") if row}
    for english, each in zip(in_english, _tables(find_cell(name))):
        firsts = [row[0].text_content() for row in english.findall("tbody/tr")]
        if wanted <= set(firsts):
            for first, row in zip(firsts, each.findall("tbody/tr")):
                if wanted and first not in wanted:
                    row.drop_tree()
            each.attrib.clear()
            return Quote(lxml.html.tostring(each, encoding="unicode", with_tail=False))
    raise NotInTheBook(f"The cell has no table{' with those rows' if wanted else ''}.")


def output(name: str, _more: str) -> Quote:
    """What a cell prints, or else its value as text."""
    cell = find_cell(name)
    printed = [each.text for each in cell.get("outputs", []) if "text" in each]
    text = _first(printed + _outputs(cell, "text/plain"), "output")
    return Quote(f"<pre>{escape(text.rstrip())}</pre>")


def text(name: str, words: str) -> Quote:
    """The paragraph, list, formula or claim that has these words, in a cell or a whole chapter."""
    with in_language(ENGLISH):
        cells = [find_cell(name)] if "/" in name else _notebook(name, ENGLISH).cells
    sources = [cell.source for cell in cells if cell.cell_type == "markdown"]
    found = [block for source in sources for block in source.split("\n\n") if words in block]
    if len(found) != 1:
        raise NotInTheBook(f"{len(found)} paragraphs have the words {words!r}, and one should.")
    block = markdown.translated(found[0], book.translator())
    return Quote(_with_choices(re.sub(f"^> {LABEL}", "> ", block)))  # it could give the vote away


def question(name: str, number: str) -> Quote:
    """A cell's question and its folded answer. A number picks one from a numbered list."""
    folded = FOLDED.search(source := find_cell(name).source)
    if not folded:
        raise NotInTheBook("The cell has no folded answer.")
    asked, answer = source[: folded.start()].strip(), folded[1].strip()
    if number:
        asked, answer = _item(asked, number), _item(answer, number)
    else:  # the last paragraph and any list under it, without the label in bold that opens it
        blocks = asked.split("\n\n")
        asked = "\n\n".join(blocks[-2:] if re.match(r"- |1\. ", blocks[-1]) else blocks[-1:])
        asked = re.sub(f"^{LABEL}", "", asked)
    answer, more = answer.partition("\n\n")[::2]  # a slide has room for one paragraph
    choices = dict(re.findall(r"^- (\*\*[a-h]\.\*\*) (.*)", asked, re.M))
    opening = re.match(r"(?:选 )?\*\*([a-h])(?:\.\*\*|\*\*。)\s*", answer)
    if opening and (letter := f"**{opening[1]}.**") in choices:
        answer = f"> {letter} {choices[letter]}\n\n{answer[opening.end() :]}"
    elif named := [it for it in choices if it.replace(".", "") in answer]:  # none is simply right
        answer = "> " + " &emsp; ".join(f"{it} {choices[it]}" for it in named) + f"\n\n{answer}"
    return Quote(_with_choices(asked), render(answer), render(more))


def exercise(name: str, _more: str) -> Quote:
    """An exercise, its explanation, and in the notes each wrong answer that the checker knows."""
    try:
        each = ll.exercise(name)
    except ll.InputError as error:
        raise NotInTheBook(str(error)) from None
    prompt = each.wording if isinstance(each, Calculation) else each.prompt
    answer, wrong = each.explanation, [_(mistake.cause) for mistake in each.mistakes]
    if isinstance(each, Calculation | Prediction):
        right, *values = (
            _in_words(each._run(source))
            for source in [each.code, *(mistake.applied_to(each.code) for mistake in each.mistakes)]
        )
        choice = re.search(rf"^- (\*\*{re.escape(right)}\.\*\* .*)", prompt, re.M)
        answer = f"> {choice[1] if choice else right}\n\n{answer}"
        wrong = [
            _("**{value}**: {cause}", value=value, cause=cause)
            for value, cause in zip(values, wrong)
        ]
    notes = _("Wrong answers to expect, and what the checker says:") + "\n\n"
    notes += "\n".join(f"- {line}" for line in wrong if line)
    return Quote(_with_choices(prompt), render(answer), render(notes), each.heading)


KINDS = {kind.__name__: kind for kind in (picture, table, output, text, question, exercise)}


def render(source: str) -> str:
    """Markdown as HTML. `deck.js` sets the formulas."""
    return MARKDOWN.render(source)


def find_cell(name: str) -> NotebookNode:
    """The cell that "04/score-slider" names: chapter 4's, with that `name` in its metadata."""
    chapter, wanted = name.partition("/")[::2]
    notebook = _notebook(chapter, current_language())
    cells = {cell.metadata.name: cell for cell in notebook.cells if "name" in cell.metadata}
    if wanted not in cells:
        raise NotInTheBook(f"No cell has that name. The chapter has: {', '.join(cells)}.")
    return cells[wanted]


@cache
def _notebook(chapter: str, language: str) -> NotebookNode:
    for path in ROOT.glob("chapters/*.ipynb"):
        if path.stem.partition("_")[0] == chapter:
            with in_language(language):
                return book.translated(nbformat.read(path, as_version=4), path.name)
    raise NotInTheBook(f"There is no chapter {chapter!r}.")


def _tables(cell: NotebookNode) -> list[lxml.html.HtmlElement]:
    page = "".join(_outputs(cell, "text/html")) if "outputs" in cell else render(cell.source)
    return lxml.html.fromstring(f"<div>{page}</div>").findall(".//table")


def _outputs(cell: NotebookNode, kind: str) -> list[str]:
    return [each.data[kind] for each in cell.get("outputs", []) if kind in each.get("data", {})]


def _first(found: list[str], what: str) -> str:
    if not found:
        raise NotInTheBook(f"The cell has no {what}.")
    return found[0]


def _item(numbered: str, number: str) -> str:
    items = re.findall(rf"^{re.escape(number)}\. (.*(?:\n +\S.*)*)", numbered, re.M)
    return _first(items[::-1], f"question and answer {number}")


def _with_choices(asked: str) -> str:
    return re.sub(r"<ul>(?=\s*<li><strong>a\.)", '<ul class="choices">', render(asked))


def _in_words(answer: object) -> str:
    if isinstance(answer, dict):
        return ", ".join(f"{part} = {_in_words(value)}" for part, value in answer.items())
    return answer if isinstance(answer, str) else f"{round(answer, 3):g}"
