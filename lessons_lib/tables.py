"""Tables that show as text in a terminal and as HTML in a notebook."""

import html
import math
import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_FLOOR, ROUND_HALF_UP, Decimal, localcontext


def number(value: float, digits: int = 3) -> str:
    """A number as the book prints it. An exact half is rounded up, as by hand.

    >>> number(2 / 3), number(20 / 32, digits=2), number(float("nan"))
    ('0.667', '0.63', 'undefined')
    """
    if math.isnan(value):
        return "undefined"
    return _rounded(round(float(value), digits + 9), digits, ROUND_HALF_UP)  # less float error


def _rounded(value: float, digits: int, rounding: str) -> str:
    if math.isinf(value):
        return str(value)
    with localcontext(rounding=rounding):
        return f"{Decimal(str(value)):.{digits}f}"


class Threshold(float):
    """A score threshold, which a table prints with all the digits that it has."""

    def __str__(self) -> str:
        return number(self) if float(number(self)) == self else repr(self)


def short_threshold(score: float, next_score: float, digits: int = 3) -> Threshold:
    """A threshold that keeps `score` and drops `next_score`, with few digits: safe to type back.

    Rounding 0.7719 up to 0.772 would drop the very detection that it stands for.

    >>> short_threshold(0.7719, next_score=0.6), short_threshold(0.77194, next_score=0.7712)
    (0.771, 0.7719)
    """
    shorter = (float(_rounded(float(score), n, ROUND_FLOOR)) for n in range(digits, 17))
    return Threshold(next((short for short in shorter if short > next_score), score))


def printable(text: str) -> str:
    r"""The text with control characters spelled out, so that a terminal only prints it.

    >>> print(printable("a\nb"))
    a\nb
    """
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) == "Cc" else c for c in text)


def writable(text: str) -> str:
    """The text, with escapes for what standard output cannot encode, as in a file on Windows."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)


def _text(cell: object) -> str:
    if isinstance(cell, float) and not isinstance(cell, Threshold):
        return number(cell)
    return printable(str(cell))


def text_columns(text: str) -> int:
    """Columns taken in a terminal, where a Chinese character takes two."""
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


@dataclass(frozen=True, repr=False)
class Table:
    """A titled table. Floats are rounded for show, and columns of numbers line up on the right.

    >>> import lessons_lib as ll
    >>> ll.Table("Recall", ["class", "found"], [["car", 0.75], ["cyclist", 0.5]])
    Recall
    class    found
    car      0.750
    cyclist  0.500
    """

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    notes: Sequence[str] = ()

    def _cells(self) -> list[list[str]]:
        return [[_text(cell) for cell in row] for row in [self.header, *self.rows]]

    def _left_aligned(self) -> list[bool]:
        columns = range(len(self.header))
        return [all(isinstance(row[i], str) for row in self.rows) for i in columns]

    def __repr__(self) -> str:
        cells, left = self._cells(), self._left_aligned()
        widths = [max(map(text_columns, column)) for column in zip(*cells)]

        def padded(i: int, text: str) -> str:
            gap = " " * (widths[i] - text_columns(text))
            return text + gap if left[i] else gap + text

        lines = ["  ".join(padded(i, text) for i, text in enumerate(row)).rstrip() for row in cells]
        lines = [printable(self.title), *lines, *map(printable, self.notes)]
        return writable("\n".join(filter(None, lines)))

    def _repr_html_(self) -> str:
        sides = ["left" if left else "right" for left in self._left_aligned()]

        def line(tag: str, row: list[str]) -> str:
            cells = (
                f'<{tag} style="text-align:{side}">{_html(text)}</{tag}>'
                for side, text in zip(sides, row)
            )
            return f"<tr>{''.join(cells)}</tr>"

        header, *rows = self._cells()
        title = f"<p><b>{_html(self.title)}</b></p>" if self.title else ""
        body = "".join(line("td", row) for row in rows)
        notes = "".join(f"<p>{_html(note)}</p>" for note in self.notes)
        return (
            f'<div class="lessons-table">{title}<table style="margin-left:0;table-layout:auto">'
            f"<thead>{line('th', header)}</thead><tbody>{body}</tbody></table>{notes}</div>"
        )


def _html(text: str) -> str:
    """Escaped text. Each $ stands in an element of its own, or a notebook would typeset it."""
    return html.escape(text).replace("$", '<span class="mathjax_ignore tex2jax_ignore">$</span>')


class ShownAsTables:
    """A result that shows itself through its `tables()`."""

    def tables(self) -> list[Table]:
        """The tables that sum this result up."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self.tables()))

    def _repr_html_(self) -> str:
        return "".join(table._repr_html_() for table in self.tables())


def as_notes(notices: Sequence[str]) -> list[str]:
    """Notices as lines to print under a table."""
    return [f"Notice: {notice}" for notice in notices]
