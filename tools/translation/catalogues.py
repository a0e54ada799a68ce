"""A language's `.po` files: reading them, following the English, and compiling them."""

from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from lessons_lib.language import LOCALES
from tools.translation import English, Translate

NO_DATE = datetime(2027, 1, 1, tzinfo=UTC)  # so that an unchanged catalogue gives the same bytes


def path_of(language: str, name: str) -> Path:
    """The file of one catalogue, such as "book/01_jaccard"."""
    return LOCALES / language / f"{name}.po"


def stored(language: str) -> dict[str, Catalog]:
    """A language's catalogues as they stand, by name."""
    return {
        f"{path.parent.name}/{path.stem}": read_po(BytesIO(path.read_bytes()), abort_invalid=True)
        for path in sorted(LOCALES.glob(f"{language}/*/*.po"))
    }


def forms(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    """A text's singular and plurals, or the text alone."""
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)


def translations(catalogues: dict[str, Catalog]) -> dict[English, Message]:
    """The entries that are translated and not marked fuzzy, by their English."""
    return {
        forms(entry.id) if entry.pluralizable else entry.id: entry
        for catalogue in catalogues.values()
        for entry in catalogue
        if entry.id and all(forms(entry.string)) and not entry.fuzzy
    }


def translator(language: str) -> Translate:
    """What translates a page's texts. One without an entry stays English, and fails the tests."""
    known = translations(stored(language))
    return lambda text: known[text].string if text in known else text


def following(language: str, texts: list[English], known: dict[English, Message]) -> Catalog:
    """A catalogue of exactly these texts, with the translations that are known."""
    catalogue = Catalog(
        language,
        header_comment="# Change only msgstr. tools/translate.py keeps the rest up to date.",
        project="From Jaccard to mAP",
        creation_date=NO_DATE,
        revision_date=NO_DATE,
        version="",
        msgid_bugs_address="",
        last_translator="A language model",
        language_team="none",
        fuzzy=False,
    )
    for text in texts:
        entry = catalogue.add(text, known[text].string if text in known else None)
        entry.flags.clear()  # Babel takes "70% of" for a placeholder
    return catalogue


def keep_outdated(new: Catalog, old: Catalog, in_use: set[English]) -> None:
    """While entries are missing, keep those whose English has changed, to copy from."""
    if len(translations({"": new})) < len(new):
        entries = translations({"": old}) | old.obsolete
        new.obsolete = {text: entry for text, entry in entries.items() if text not in in_use}


def compiled(catalogue: Catalog) -> bytes:
    """The `.mo` file, which the standard library reads."""
    file = BytesIO()
    write_mo(file, catalogue)
    return file.getvalue()


def write(language: str, name: str, catalogue: Catalog) -> None:
    """Store a catalogue, and beside one of the library's its `.mo` file."""
    path = path_of(language, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    for entry in catalogue:
        entry.flags.clear()
    with path.open("wb") as file:
        write_po(file, catalogue, width=None)
    if name.startswith("library/"):
        path.with_suffix(".mo").write_bytes(compiled(catalogue))
