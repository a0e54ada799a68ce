"""The texts that only the web edition and its decks have."""

from collections.abc import Iterator
from functools import partial

from docs.site.builder import book, slides
from tools.translation import English, asked_by, markdown, pages


def by_catalogue() -> Iterator[tuple[str, list[English]]]:
    """The site's own pages and the chapters' paragraphs as it words them, and then each deck."""
    texts: list[English] = []
    for page in book.own_pages().values():
        texts += asked_by(partial(markdown.translated, page))
    for path in (path for path in pages.NOTEBOOKS if path.stem in book.WORDING):
        texts += asked_by(partial(book.translated_text, book.reworded(path)))
    yield "book/web", texts
    for path in sorted(slides.SOURCES.glob("*.md")):
        name = path.stem.replace("-", "_")
        yield f"book/slides_{name}", asked_by(partial(slides.translated_deck, path))
