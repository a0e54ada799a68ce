"""One assignment in each of the book's languages."""

from copy import deepcopy

from nbformat import NotebookNode

from ..exercises.base import Exercise
from ..exercises.catalogue import by_name
from ..language import ENGLISH, in_language, languages
from .assignment import CHECK_CALL, passages


def language_of(notebook: NotebookNode) -> str:
    """The language of an assignment's notebook. Editions 0.1 and 0.2 had only English."""
    return notebook.metadata.get("lessons_language", ENGLISH)


def in_each_language(
    released: NotebookNode, name: str, own: dict[str, Exercise]
) -> dict[str, NotebookNode]:
    """The released notebook, and then its translations. A passage that was edited stays."""
    asked = [call["name"] for cell in released.cells for call in CHECK_CALL.finditer(cell.source)]
    book, yours = ([known[each] for each in asked if each in known] for known in (by_name(), own))
    with in_language(language_of(released)):
        written = passages(name, book, yours)
    notebooks = {language_of(released): released}
    for language in [each for each in languages() if each not in notebooks]:
        with in_language(language):
            translated = passages(name, book, yours)
        notebooks[language] = notebook = deepcopy(released)
        notebook.metadata.lessons_language = language
        for cell in notebook.cells:
            for old, new in zip(
                written.get(cell.get("id"), []), translated.get(cell.get("id"), [])
            ):
                cell.source = cell.source.replace(old, new, 1)
    return notebooks
