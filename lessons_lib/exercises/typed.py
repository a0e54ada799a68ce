"""Reading answers as people type them: as text, as percentages, or on another keyboard."""

import math
import re
from contextlib import suppress
from fractions import Fraction
from typing import Any
from unicodedata import normalize

from ..language import N_, _, sentences
from .verdict import Markdown, Verdict

UNKNOWN_FUNCTION = N_(
    "Python does not know `{name}`. Run the cell above that holds `def {name}`, and then this one. "
    "If there is none, the name is misspelt, or belongs to another chapter's notebook."
)
UNKNOWN_NAME = N_(
    "Python does not know `{name}`. Run the cell above that sets or imports it, and then this one. "
    "If there is none, the name is misspelt, or belongs to another chapter's notebook."
)
_SIGNS = str.maketrans("⁄∕÷−–。×", "///--.*")
_PUNCTUATION = str.maketrans("“”‘’、【】《》", "\"\"'',[]<>")


def ordinary(text: str) -> str:
    """The text with ordinary characters in place of full-width ones and typeset signs.

    >>> ordinary(" （ｃ） ")
    '(c)'
    """
    return normalize("NFKC", text).translate(_SIGNS).strip()


def as_number(value: Any) -> Any:
    """The number that a text stands for, which may be a sum. Anything else is returned as it is.

    >>> [as_number(text) for text in ("1/4", "２５％", "0,25", "1,250", "3 / (8 + 4)", "pi/4")]
    [0.25, 0.25, 0.25, '1,250', 0.25, 0.7853981633974483]
    """
    # In ordinary characters, 2² would be 22 and 1½ would be 11/2.
    if not isinstance(value, str) or len(value) > 200 or re.search(r"[¹²³⁰-⁹]|\d[¼-¾⅐-⅞]", value):
        return value
    text = re.sub(r"\s*([/%])\s*", r"\1", ordinary(value))
    # A comma is a decimal point only where it cannot be a separator of thousands.
    single = re.sub(r"^(-?0),|,(?!\d{3}\b)", r"\1.", text)
    with suppress(ValueError, ArithmeticError):
        if text.startswith("0b"):
            return int(text, 2)
        if not re.search(r"[eE][-+]?\d{3}|_", text):  # a huge exponent would take minutes
            return float(Fraction(single.removesuffix("%")) / (100 if text.endswith("%") else 1))
    text = re.sub(r"(np\.|math\.)?pi|π", f"({math.pi})", text).replace("^", "**")
    if re.fullmatch(r"[0-9.+\-*/() ]+", text) and not re.search(r"//|\( *\)", text):
        # Only floats are left to work with, and no sum of floats takes long.
        text = re.sub(r"[\d.]+", r"float('\g<0>')", text)
        with suppress(SyntaxError, TypeError, ValueError, ArithmeticError):
            number = float(eval(text))
            return number if math.isfinite(number) else value
    return value


def advice_on(source: str, error: BaseException | None) -> str:
    """What to say when the way that an answer is typed stops its cell before the check.

    >>> advice_on("answer = c", NameError(name="c"))
    'Put the letter in quotes: `answer = "c"`. Without quotes, Python looks for a variable.'
    """
    if not isinstance(error, NameError | SyntaxError):
        return ""
    line = (error.text or "") if isinstance(error, SyntaxError) else source
    bare = re.search(r"^answer *= *\(?([a-hA-H])[.) ]*(#.*)?$", ordinary(line), re.MULTILINE)
    if bare and (isinstance(error, SyntaxError) or error.name == bare[1]):
        fix = _('Put the letter in quotes: `answer = "{letter}"`.', letter=bare[1])
        return sentences(fix, _("Without quotes, Python looks for a variable."))
    is_answer = re.search(r"^answer\b|\.exercise\(", source, re.MULTILINE)
    if isinstance(error, NameError):
        advice = UNKNOWN_FUNCTION if f"{error.name}(" in source else UNKNOWN_NAME
        return _(advice, name=error.name) if is_answer and error.name else ""
    if code := re.search(r"U\+(\w+)", error.msg):
        return _advice_on_character(chr(int(code[1], 16)))
    if "decimal literal" in error.msg and (after := re.search(r"[0-9.]([^\0-\x7f])", line)):
        return _advice_on_character(after[1])  # Python 3.11.2 blames the number before it.
    if is_answer and re.search(r"\d *% *(,|}|$)", line):
        return _(
            'Python has no percentages. Write a share, such as `0.25`, or use quotes: `"25%"`.'
        )
    return ""


def _advice_on_character(typed: str) -> str:
    if typed.isspace() or not typed.isprintable():
        return _(
            "This line holds a wide or invisible space (U+{code:04X}), which Python cannot read. "
            "Delete it, and type plain spaces with an English keyboard.",
            code=ord(typed),
        )
    meant = ordinary(typed).translate(_PUNCTUATION)
    advice = _("Python cannot read `{typed}` outside quotes.", typed=typed)
    fix = _("Switch to an English keyboard, and type `{meant}`.", meant=meant)
    return sentences(advice, fix) if meant.isascii() else advice


def advise_after_cell(result: Any) -> None:
    """Show that advice under the error of a notebook's cell. IPython calls this after each cell."""
    if result is None or result.success:
        return
    if advice := advice_on(result.info.raw_cell, result.error_before_exec or result.error_in_exec):
        from IPython.display import display

        is_check = ".check(" in result.info.raw_cell
        display(Verdict("failed", advice) if is_check else Markdown(advice))
