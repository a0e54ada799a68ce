"""Markdown, translated a paragraph at a time. A list or a table is one paragraph."""

import re

from lessons_lib.language import with_comments
from tools.translation import Translate

FENCED = re.compile(r"(^```.*?^```$)", re.MULTILINE | re.DOTALL)
PARAGRAPH = re.compile(r"^(#+ )?(.+(?:\n.+)*)", re.MULTILINE)
NOT_WORDS = re.compile(r"</?\w[^<>]*>|\$\$.*?\$\$|`[^`]*`", re.DOTALL)


def has_words(paragraph: str) -> bool:
    """Whether there is anything to translate, outside tags and code or in a formula's text."""
    in_formulas = re.findall(r"\\text\{([^{}]*)\}", paragraph)
    return bool(
        re.search(
            r"[a-z]{2}|\b[A-Z][a-z]\b", " ".join([NOT_WORDS.sub("", paragraph), *in_formulas])
        )
    )


def translated(markdown: str, translate: Translate) -> str:
    """The same page in another language. Of fenced code, only the comments change."""

    def paragraph(found: re.Match[str]) -> str:
        return (found[1] or "") + translate(found[2]) if has_words(found[2]) else found[0]

    return "".join(
        with_comments(piece, translate) if i % 2 else PARAGRAPH.sub(paragraph, piece)
        for i, piece in enumerate(FENCED.split(markdown))
    )
