"""What a check answers, and how that looks in a terminal and in a notebook."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape
from textwrap import indent
from typing import Literal, Self

from ..language import N_, _, sentences
from ..tables import writable

_LOOKS = {
    "passed": ("✓ ", N_("Correct."), "#0a84c8"),
    "failed": ("✗ ", N_("Not yet."), "#d55e00"),
    "not attempted": ("", N_("Not attempted."), "#8a939c"),
}


class Cause(str):
    """A mistake in the reader's language. Its `id` is the English template, without the names.

    >>> cause = Cause("`{name}` is a list.", name="kept")
    >>> cause, cause.id
    ('`kept` is a list.', '`{name}` is a list.')
    """

    id: str

    def __new__(cls, template: str, **names: str) -> Self:
        cause = super().__new__(cls, _(template, **names))
        cause.id = template
        return cause


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of a check. `.message` is all of it as plain text; `.picture` is SVG.

    >>> Verdict("failed", "That is too large.", cause="The overlap is counted twice.")
    Not yet. That is too large.
    Likely cause: The overlap is counted twice.
    """

    status: Literal["passed", "failed", "not attempted"]
    summary: str = ""
    evidence: str = ""  # the failing case, laid out in lines
    cause: str = ""  # the misunderstanding, if it was recognised
    picture: str = ""
    note: str = ""
    where: str = ""  # the learner's own line in which the cause lies, if that is known
    mistakes: tuple[str, ...] = ()  # the ids of the mistakes behind `cause`, in any language
    error: str = ""  # the name of the exception that a function raised on the failing case

    def because(self, causes: Sequence[Cause], where: str = "") -> Self:
        """The same verdict, with the mistakes that lie behind it."""
        another = _("There is another mistake too.")
        words = sentences(*[text for each in dict.fromkeys(causes) for text in (another, each)][1:])
        mistakes = tuple(dict.fromkeys(each.id for each in causes))
        return replace(self, cause=words, where=where, mistakes=mistakes)

    @property
    def passed(self) -> bool:
        """Whether the answer is right."""
        return self.status == "passed"

    @property
    def message(self) -> str:
        """The whole verdict in plain text."""
        heading = sentences(_(_LOOKS[self.status][1]), self.summary)
        cause = self.cause and sentences(_("Likely cause:"), self._cause_and_place)
        return "\n".join(filter(None, [heading, indent(self.evidence, "    "), cause, self.note]))

    @property
    def _cause_and_place(self) -> str:
        return sentences(self.cause, self.where and _("Look at {place}", place=self.where))

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return writable(self.message)

    def _repr_html_(self) -> str:
        sign, heading, colour = _LOOKS[self.status]
        parts = [_paragraph(sign + _(heading), self.summary)]
        if self.evidence:
            style = "margin:0.5em 0;padding:0.5em;background:#8882;white-space:pre-wrap"
            parts.append(f'<pre style="{style}">{escape(self.evidence)}</pre>')
        if self.cause:
            parts.append(_paragraph(_("Likely cause:"), self._cause_and_place))
        if self.picture:
            parts.append(f'<div style="max-width:360px;margin:0.5em 0">{self.picture}</div>')
        if self.note:
            parts.append(_paragraph("", self.note))
        style = f"border-left:4px solid {colour};padding:0.1em 0.8em;max-width:52em"
        return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{"".join(parts)}</div>'


class Markdown(str):
    """Text that a notebook renders, maths and code included.

    >>> Markdown("Try $a^2$.")
    Try $a^2$.
    """

    def __repr__(self) -> str:
        return writable(self)

    def _repr_markdown_(self) -> str:
        return str(self)


def inline_html(words: str) -> str:
    """Plain text as HTML, with what stands between backticks shown as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(words))


def _paragraph(heading: str, words: str) -> str:
    rest = sentences(heading, words).removeprefix(heading)
    return f'<p style="margin:0.4em 0"><b>{heading}</b>{inline_html(rest)}</p>'
