"""The reader's language. English is the source, and catalogues in `locales/` hold the others."""

import gettext
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from textwrap import indent

from lessons_lib.errors import InputError

ENGLISH = "en"
LOCALES = Path(__file__).with_name("locales")
LANGUAGE_FILE = ".lessons-language"  # beside a workbook's notebooks
# Comment lines that follow each other, or one comment at the end of a line of code.
COMMENT = re.compile(r"^( *)# .*(?:\n\1# .*)*|(?<=\S  )# .*", re.MULTILINE)
WIDE = r"[\u3000-\u9fff\uff00-\uffef]"  # Chinese and Japanese, which put no space between words

_chosen: str | None = None


def languages() -> list[str]:
    """The codes of the languages in which the book can be read."""
    return [ENGLISH, *sorted(folder.parent.name for folder in LOCALES.glob("*/library"))]


def set_language(language: str) -> None:
    """Give exercises, practice and widgets in this language from now on: "en" or "zh".

    Without this, they come in the language of the workbook in which the notebook runs.

    >>> import lessons_lib as ll
    >>> ll.set_language("en")
    """
    global _chosen
    if language not in languages():
        raise InputError(f"The book's languages are {', '.join(languages())}, not {language!r}.")
    _chosen = language


def current_language() -> str:
    """The language that was set, or else that of the current folder."""
    return _chosen or _read_once(os.getcwd())


@contextmanager
def in_language(language: str) -> Iterator[None]:
    """Use a language for a while."""
    global _chosen
    before = _chosen
    set_language(language)
    try:
        yield
    finally:
        _chosen = before


def language_of(folder: str | Path) -> str:
    """The language of a workbook, or of its folder of chapters."""
    inside = Path(folder, "chapters", LANGUAGE_FILE)
    file = inside if os.path.isfile(inside) else Path(folder, LANGUAGE_FILE)
    named = file.read_text("utf-8-sig", "replace").strip() if os.path.isfile(file) else ENGLISH
    return named if named in languages() else ENGLISH


_read_once = cache(language_of)


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    catalogue = gettext.NullTranslations()
    for path in sorted(LOCALES.glob(f"{language}/library/*.mo")):
        with path.open("rb") as file:
            catalogue.add_fallback(gettext.GNUTranslations(file))
    return catalogue


def _(text: str, /, **values: object) -> str:
    """An English text in the reader's language, with its `{placeholders}` filled in.

    >>> _("Hint {number} of {last}.", number=1, last=3)
    'Hint 1 of 3.'
    """
    translated = text and _catalogue(current_language()).gettext(text)
    return _filled(translated, values) if values else translated


def ngettext(one: str, many: str, n: int, /, **values: object) -> str:
    """The same for a text that changes with the count `n`.

    >>> ngettext("{n} box is left.", "{n} boxes are left.", 2)
    '2 boxes are left.'
    """
    return _filled(_catalogue(current_language()).ngettext(one, many, n), {"n": n} | values)


def _filled(template: str, values: dict[str, object]) -> str:
    """A space beside a placeholder suits a number. It goes if the value is Chinese as well."""
    marked = re.sub(rf"(?<={WIDE}) (?={{)|(?<=}}) (?={WIDE})", "\0", template)
    return closed_up(marked.format_map(values), "\0").replace("\0", " ")


def closed_up(text: str, space: str = " ") -> str:
    """The text without the spaces that stand between two Chinese characters.

    >>> closed_up("汽车 和 行人 的 IoU")
    '汽车和行人的 IoU'
    """
    return re.sub(f"(?<={WIDE}){space}(?={WIDE})", "", text)


def N_(text: str) -> str:
    """Mark a text for the catalogues, and leave it in English until `_` is called on it."""
    return text


def sentences(*texts: str) -> str:
    """Whole sentences one after another. A full-width stop has its own space."""
    kept = [text for text in texts if text]
    return "".join(text + " " * (text[-1] not in "。？：”）") for text in kept).rstrip(" ")


def listed(items: Iterable[object]) -> str:
    """One or more items as a sentence lists them.

    >>> listed(["TP", "FP", "FN"])
    'TP, FP and FN'
    """
    *others, last = map(str, items)
    return _("{others} and {last}", others=_(", ").join(others), last=last) if others else last


def unwrapped(text: str) -> str:
    r"""Markdown with a line for each paragraph and each row of a table, as in a catalogue.

    >>> unwrapped("One\n    paragraph.\n\n    | a |\n    | b |")
    'One paragraph.\n\n| a |\n| b |'
    """
    paragraphs = (" ".join(each.split()) for each in text.strip().split("\n\n"))
    return "\n\n".join(paragraphs).replace("| |", "|\n|")


def with_comments(code: str, translate: Callable[[str], str] = _) -> str:
    """Python with its comments translated, and nothing else changed."""

    def translated(comment: re.Match[str]) -> str:
        text = "\n".join(line.lstrip()[2:] for line in comment[0].splitlines())
        return indent(translate(text), f"{comment[1] or ''}# ")

    return COMMENT.sub(translated, code)
