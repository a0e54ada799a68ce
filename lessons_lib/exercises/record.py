"""The file in a learner's workbook that lists the exercises they have solved."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..files import write_whole
from ..language import _

WORKBOOK_MANIFEST = ".lessons-book.json"
FILE = ".lessons-progress.json"
VERSION = 1
STALE_SECONDS = 2.0  # a lock as old as this was left by a kernel that died


def is_testing() -> bool:
    """Whether the book is being run by its tests, or to store the outputs that they compare."""
    return "PYTEST_VERSION" in os.environ or "PYTEST_CURRENT_TEST" in os.environ


def progress_file() -> Path | None:
    """Where progress is kept: in the current folder if that is a workbook, and never in tests."""
    return Path(FILE).absolute() if not is_testing() and os.path.isfile(WORKBOOK_MANIFEST) else None


def read_solved(path: Path) -> set[str]:
    """The names in a progress file. Raises `OSError` or `ValueError` if it cannot be read."""
    try:
        content = json.loads(path.read_text(encoding="utf-8"))
    except FileNotFoundError:
        return set()
    match content:
        case {"version": version, "solved": list(names)} if version == VERSION:
            if all(isinstance(name, str) for name in names):
                return set(names)
    raise ValueError(f"it is not a progress file of version {VERSION}")


def record_solved(name: str) -> str:
    """Add a name to the workbook's file. Returns what the learner should be told, if anything."""
    path = progress_file()
    if path is None:
        return ""
    try:
        with locked(path):
            solved = read_solved(path)
            if name not in solved:
                content = {"version": VERSION, "solved": sorted(solved | {name})}
                write_whole(path, json.dumps(content, indent=1).encode("utf-8"))
    except OSError as error:
        return _("Your progress was not saved in `{file}`: {why}.", file=FILE, why=error.strerror)
    except ValueError:
        return _(
            "Your progress was not saved: `{file}` is damaged, or from a newer edition. "
            "It has been left as it is. Rename it to start a new one.",
            file=FILE,
        )
    return ""


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other kernels out. Making a folder either succeeds or fails, on every system."""
    lock = path.with_suffix(".lock")
    while True:
        try:
            lock.mkdir()
            break
        except FileExistsError:
            with suppress(FileNotFoundError):
                if abs(time.time() - lock.stat().st_mtime) > STALE_SECONDS:
                    lock.rmdir()
            time.sleep(0.005)
    try:
        yield
    finally:
        with suppress(FileNotFoundError):
            lock.rmdir()
