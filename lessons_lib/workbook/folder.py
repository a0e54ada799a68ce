"""Where the book and the workbook are, and the record of what the workbook was given."""

import json
import os
import sys
from pathlib import Path

from ..errors import InputError
from ..files import write_whole
from ..language import ENGLISH, N_

MANIFEST = "chapters/.lessons-book.json"
LAB_LOCALE = N_("en_US")  # as JupyterLab's language packs name the language
_VERSION = 1
_PACKAGE = Path(__file__).resolve().parents[1]
_BOOK = ["chapters/**/*", "figures/*.png", "docs/cheat-sheet.md", "docs/glossary.md"]

# For each file of the book, the digest of every edition that the workbook was given, in order.
Manifest = dict[str, list[str]]


def book_folder() -> Path:
    """The folder that holds chapters/ and figures/: inside a wheel, or the top of a checkout."""
    packaged = _PACKAGE / "book"
    return packaged if packaged.is_dir() else _PACKAGE.parent


def book_files(book: Path, language: str = ENGLISH) -> dict[str, bytes]:
    """The files that a workbook is given, by their paths within it. English fills any gap."""
    tops = book, book / "translations" / language
    paths = {path.relative_to(top): path for top in tops for at in _BOOK for path in top.glob(at)}
    return {
        name.as_posix(): path.read_bytes()
        for name, path in sorted(paths.items())
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in name.parts)
    }


def enclosing_workbook(folder: Path) -> Path | None:
    """The workbook that `folder` is, or is somewhere inside."""
    folder = folder.resolve()
    return next((up for up in [folder, *folder.parents] if os.path.isfile(up / MANIFEST)), None)


def refuse_the_source(workbook: Path, book: Path) -> None:
    """Stop unless `workbook` is apart from the book's own files."""
    chapters = (workbook / "chapters").resolve()
    is_checkout = (workbook / "lessons_lib" / "__init__.py").is_file()
    sources = [(book / name).resolve() for name in ("chapters", "translations")]
    if is_checkout or any(map(chapters.is_relative_to, sources)):
        raise InputError(
            f"{workbook.resolve()} belongs to the book's own source, and your answers would get "
            "mixed into it. Name another folder for your workbook."
        )


def read_manifest(workbook: Path) -> Manifest:
    """A lost or broken manifest counts as empty: the files themselves say what is there."""
    try:
        manifest = json.loads((workbook / MANIFEST).read_bytes())
        is_newer = manifest["version"] > _VERSION
        files = {} if is_newer else {k: [*v] for k, v in manifest["files"].items()}
    except (FileNotFoundError, ValueError, TypeError, KeyError, AttributeError):
        return {}
    if is_newer:
        raise InputError(
            f"{workbook / MANIFEST} was written by a newer edition of the book. "
            "Update this one, or name another folder for your workbook."
        )
    return files


def write_manifest(workbook: Path, files: Manifest) -> None:
    """Record what the workbook was given."""
    manifest = {"version": _VERSION, "files": files}
    write_whole(workbook / MANIFEST, json.dumps(manifest, indent=1).encode())


def own_kernel_first() -> dict[str, str]:
    """The environment variable that makes Jupyter's "python3" kernel this Python's.

    Another kernel of that name, installed for the user, would not have `lessons_lib`.
    """
    folders = [str(Path(sys.prefix, "share", "jupyter")), os.environ.get("JUPYTER_PATH")]
    return {"JUPYTER_PATH": os.pathsep.join(filter(None, folders))}
