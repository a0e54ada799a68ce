"""What a translation must keep of its English: placeholders, code, links, formulas and numbers."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt

from tools.translation import ROOT

CODE = re.compile(r"`([^`]+)`")
FORMULA = re.compile(r"\$\$.+?\$\$|\$[^$]+\$", re.DOTALL)
PLACEHOLDER = re.compile(r"\{\w[^{}\s]*\}|\{\}|%\(\w+\)[sd]")
LINK = re.compile(r"\]\(([^)\s]+)\)")
TAG = re.compile(r"</?(?:a|b|br|code|details|div|em|i|kbd|li|p|span|strong|summary|ul)\b")
DIGITS = re.compile(r"(\d+(?:,\d{3}(?!\d))*(?:\.\d+)?) ?(万|亿|thousand|million|billion)?")
UNITS = {"hundred": 100, "thousand": 10**3, "万": 10**4, "million": 10**6, "亿": 10**8}
UNITS |= {"billion": 10**9}
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_SMALL += " fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_PLACES = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
WORDS = {
    **{word: n for n, word in enumerate(_SMALL.split())},
    **{word: 10 * n for n, word in enumerate(_TENS.split(), start=2)},
    **{word: n for n, word in enumerate(_PLACES.split(), start=1)},
    **{"a": 1, "an": 1, "once": 1, "twice": 2, "double": 2, "quarter": 4, "dozen": 12},
}


def faults(english: str, translation: str) -> Iterator[str]:
    """Each way in which a translation differs from its English where it may not."""
    for what, find in [
        ("placeholders", lambda text: set(PLACEHOLDER.findall(_prose(text, keep_code=True)))),
        ("links", lambda text: sorted(LINK.findall(text))),
        ("tags", lambda text: sorted(TAG.findall(text))),
        ("formulas", _formulas),
        ("cells in each row", lambda text: [row.count("|") for row in _rows(text)]),
    ]:
        if find(english) != find(translation):
            yield f"its {what} are {find(translation)}, not {find(english)}"
    spans, own_spans = set(CODE.findall(english)), set(CODE.findall(translation))
    # A translation may also name a key or a label that the English says in a plain word.
    if differing := spans - own_spans | {span for span in own_spans - spans if not _in_code(span)}:
        yield f"these code spans differ: {sorted(differing)}"
    numbers, own_numbers = _in_digits(english), _in_digits(translation)
    if differing := numbers - own_numbers | own_numbers - numbers - _in_words(english):
        yield f"these numbers differ: {[f'{number:g}' for number in sorted(differing)]}"
    if _stars_left(translation) > _stars_left(english):
        yield "Markdown leaves its ** standing"


def _prose(text: str, keep_code: bool = False) -> str:
    return FORMULA.sub(" ", text if keep_code else CODE.sub(" ", text))


def _formulas(text: str) -> set[str]:
    found = FORMULA.findall(CODE.sub(" ", text))
    return {re.sub(r"\\text\{[^{}]*\}|\s|[.,](?=\$)", "", formula) for formula in found}


def _rows(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.startswith("|")]


def _in_code(span: str) -> bool:
    return span in _all_english()


@cache
def _all_english() -> str:
    paths = [*ROOT.glob("lessons_lib/**/*.py"), *ROOT.glob("chapters/*.ipynb")]
    return "\n".join(path.read_text("utf-8") for path in paths)


def _in_digits(text: str) -> set[float]:
    """The numbers that are written in digits, but for those in names such as F1 and 3D."""
    words = re.sub(r"[A-Za-z_]+\d+|\dD", " ", PLACEHOLDER.sub(" ", LINK.sub(" ", _prose(text))))
    return {float(n.replace(",", "")) * UNITS.get(unit, 1) for n, unit in DIGITS.findall(words)}


def _in_words(english: str) -> set[float]:
    """The numbers that an English text spells out, and their parts: "two hundred and five"."""
    found: set[float] = set()
    number = 0.0
    for word in re.findall(r"[a-z]+|[^a-z\s-]", english.lower()):
        word = word if word in WORDS else word.removesuffix("s")
        if word in UNITS:
            number = (number or 1) * UNITS[word]
        elif word == "half":
            number = 0.5
        elif word in WORDS and (word, number) != ("a", 0.5):
            number = WORDS[word] + (number if number >= 20 and number % 10 == 0 else 0)
            found.add(WORDS[word])
        elif word != "and" and not (word == "a" and number == 0.5):
            number = 0
        found |= {number} - {0}
    return found


def _stars_left(text: str) -> int:
    blocks = MarkdownIt().parse(text)
    inlines = (inline for block in blocks for inline in block.children or ())
    return sum(inline.content.count("**") for inline in inlines if inline.type == "text")
