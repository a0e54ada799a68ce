"""Bringing a workbook up to the book's edition.

Whatever the learner changed is copied to the folder of earlier editions before anything is
replaced, and each file is written whole. So an update can stop anywhere, and be run again.
"""

import errno
import glob
import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ..files import write_beside, write_whole
from ..language import LANGUAGE_FILE, in_language, language_of, languages
from . import folder
from .carry import with_own_cells
from .chapter import Chapter, digest

EARLIER = "earlier-editions"


@dataclass
class Changes:
    """What `copy_book` did. Paths are relative to the workbook."""

    added: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    kept: dict[str, str] = field(default_factory=dict)  # a changed file, and where its copy is
    carried: dict[str, list[str]] = field(default_factory=dict)  # a chapter, and its answers
    not_carried: dict[str, list[str]] = field(default_factory=dict)  # by the file that had them
    unreadable: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)  # a file left as it was, and why


def copy_book(workbook: Path, book: Path | None = None, language: str | None = None) -> Changes:
    """Make a workbook, or update one, with the learner's cells carried into the new chapters.

    Another `language` arrives as a new edition does. Without one, the workbook keeps its own.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as place:
    ...     first, second = copy_book(Path(place)), copy_book(Path(place))
    >>> "chapters/00_start.ipynb" in first.added, second == Changes()
    (True, True)
    """
    book = book or folder.book_folder()
    folder.refuse_the_source(workbook, book)
    own = language_of(workbook / "chapters")
    language = language or own
    with in_language(language):
        update = _Update(workbook, {x: folder.book_files(book, x) for x in languages()}, language)
        if language != own:  # This comes first, so that any later run finishes the change.
            write_whole(workbook / "chapters" / LANGUAGE_FILE, f"{language}\n".encode())
        return update.run()


class _Update:
    def __init__(self, workbook: Path, books: dict[str, dict[str, bytes]], language: str) -> None:
        book = books[language]
        self.workbook, self.book, self.books = workbook, book, books.values()
        self.given = folder.read_manifest(workbook)
        self.chapters = {name: Chapter(name, book[name]) for name in book if _is_chapter(name)}
        self.changes = Changes()
        self.used: list[tuple[str, list[str]]] = []  # each carried answer, with its code

    def run(self) -> Changes:
        (self.workbook / "chapters").mkdir(parents=True, exist_ok=True)
        dropped = [name for name in self.given if _is_chapter(name) and name not in self.book]
        outdated = {}
        for name in [*self.book, *dropped]:
            with self._trying(name):
                outdated[name] = self._keep(name)

        manifest = dict(self.given)
        for name, copies in outdated.items():
            with self._trying(name):
                self._replace(name, copies)
                if name in self.book:
                    latest = digest(self.book[name])
                    manifest[name] = [*(d for d in manifest.get(name, []) if d != latest), latest]
                else:
                    del manifest[name]
        if manifest != self.given:
            with self._trying(folder.MANIFEST):
                folder.write_manifest(self.workbook, manifest)

        for name, copies in outdated.items():
            if _is_chapter(name) and name not in self.changes.failed:
                self._list_what_was_not_carried(name, copies)
        return self.changes

    @contextmanager
    def _trying(self, name: str) -> Iterator[None]:
        """One file that cannot be read or written must not hold back the others."""
        try:
            yield
        except OSError as error:
            self.changes.failed[name] = error.strerror or str(error)

    def _keep(self, name: str) -> dict[str, bytes]:
        """The copies of a file that must go, the last saved first. Changed ones are now safe."""
        path = self.workbook / name
        # The first edition put a revised file beside the learner's, as NAME.new-1.EXT.
        beside = path.parent.glob(f"{glob.escape(path.stem)}.new-*{path.suffix}")
        paths = [each for each in beside if re.fullmatch(r".*\.new-\d+", each.stem)]
        if os.path.lexists(path) and self._is_outdated(name, path.read_bytes(), paths):
            paths.append(path)
        if any(not each.stat().st_mode & stat.S_IWUSR for each in paths):
            raise PermissionError(errno.EACCES, "It is read-only")

        paths.sort(key=lambda each: (each.stat().st_mtime, each.name), reverse=True)
        copies = {each.relative_to(self.workbook).as_posix(): each.read_bytes() for each in paths}
        for copy, content in copies.items():
            if self._is_changed(name, content):
                place = self.workbook / EARLIER / copy.removeprefix("chapters/")
                kept = write_beside(place, content, "yours")
                self.changes.kept[copy] = kept.relative_to(self.workbook).as_posix()
        return copies

    def _is_outdated(self, name: str, content: bytes, beside: list[Path]) -> bool:
        if name not in self.book:
            return True
        latest = digest(self.book[name])
        if not _is_chapter(name):
            is_revised = bool(beside) or self.given.get(name, [])[-1:] != [latest]
            return digest(content) != latest and (is_revised or not self._is_changed(name, content))

        mine, book = self._read(name, content), self.chapters[name]
        others = [self._read(name, path.read_bytes()) for path in beside]
        answers = {each for other in others for each in other.answers} & book.exercises
        added = {cell.source for other in others for cell in other.added}
        lacks = answers - mine.answers.keys() or added - {cell.source for cell in mine.cells}
        if lacks or not mine.is_readable:
            return True
        # A changed chapter is not disturbed for the sake of new stored outputs alone.
        return mine.book_digest != latest and not (mine.is_changed and mine.edition == book.digests)

    def _is_changed(self, name: str, content: bytes) -> bool:
        is_the_books = any(content == book.get(name) for book in self.books)
        if is_the_books or digest(content) in self.given.get(name, []):
            return False
        return not _is_chapter(name) or self._read(name, content).is_changed

    def _replace(self, name: str, copies: dict[str, bytes]) -> None:
        path = self.workbook / name
        if name in self.book and (name in copies or not path.exists()):
            if _is_chapter(name):
                self._write_chapter(name, copies)
            else:
                write_whole(path, self.book[name])
            (self.changes.replaced if name in copies else self.changes.added).append(name)
        for copy in copies:
            if copy not in self.book:
                (self.workbook / copy).unlink(missing_ok=True)
                self.changes.removed.append(copy)

    def _write_chapter(self, name: str, copies: dict[str, bytes]) -> None:
        kept = [copy for copy in copies if copy in self.changes.kept]
        own = [self._read(name, copies[copy]) for copy in kept]
        answered_in: dict[str, Chapter] = {}
        for exercise in sorted(self.chapters[name].exercises):
            if found := [old for old in own if exercise in old.answers]:
                answered_in[exercise] = found[0]
        if copies or name not in self.given:  # A chapter that the learner deleted comes back fresh.
            had = {e for content in copies.values() for e in self._read(name, content).exercises}
            answered_in = self._moved(self.chapters[name].exercises - had) | answered_in

        links = [self.changes.kept[copy] for copy in kept]
        own += [old for old in answered_in.values() if old.name not in self.book]
        write_whole(self.workbook / name, with_own_cells(self.book[name], own, answered_in, links))
        if answered_in:
            self.changes.carried[name] = sorted(answered_in)
        self.used += [(e, [c.source for c in old.answers[e]]) for e, old in answered_in.items()]

    def _moved(self, exercises: set[str]) -> dict[str, Chapter]:
        """Where these were answered, among the kept chapters whose new edition has lost them."""
        found: dict[str, Chapter] = {}
        paths = (self.workbook / EARLIER).glob("*.yours-*.ipynb") if exercises else []
        for path in sorted(paths, key=lambda each: (each.stat().st_mtime, each.name)):
            name = f"chapters/{path.name.partition('.')[0]}.ipynb"
            stayed = self.chapters[name].exercises if name in self.chapters else set()
            old = self._read(name, path.read_bytes())
            found |= dict.fromkeys((exercises - stayed) & old.answers.keys(), old)
        return found

    def _list_what_was_not_carried(self, name: str, copies: dict[str, bytes]) -> None:
        for copy in copies.keys() & self.changes.kept.keys():
            old = self._read(name, copies[copy])
            answers = {e: [cell.source for cell in cells] for e, cells in old.answers.items()}
            if left := [e for e, code in answers.items() if (e, code) not in self.used]:
                self.changes.not_carried[copy] = left
            if not old.is_readable:
                self.changes.unreadable.append(copy)

    def _read(self, name: str, content: bytes) -> Chapter:
        return Chapter(name, content, self.chapters.get(name))


def _is_chapter(name: str) -> bool:
    return bool(re.fullmatch(r"chapters/[\w-]+\.ipynb", name))
