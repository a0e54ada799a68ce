"""From the English source and a language's catalogues to that language's edition."""

from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).parents[2]
Translate = Callable[[str], str]
English = str | tuple[str, str]  # a text, or its singular and plural


def asked_by(work: Callable[[Translate], object]) -> list[str]:
    """The texts that some work asks to have translated, in order."""
    asked: list[str] = []
    work(lambda text: asked.append(text) or text)
    return asked
