"""The book's source as one zip, for a reader who has only the site."""

import shutil
import subprocess
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from click import ClickException

from lessons_lib.language import N_, _

from . import write_text

NAME = "from-jaccard-to-map"
LISTING = ".download-files"  # in the zip, where it stands in for Git
# A course folder may lie beside these, and its owner may even have committed it.
THE_BOOKS_OWN = {
    ".ci", ".gitattributes", ".gitignore", "CHANGELOG.md", "LICENSE", "README.md", "README.zh.md",
    "benchmarks", "chapters", "conftest.py", "docs", "environment.yml", "figures", "lessons_lib",
    "pyproject.toml", "tests", "tools", "translations", "uv.lock",
}  # fmt: skip
OFFER = N_(
    '<a href="{name}.zip" download><b>Download the book</b></a> ({megabytes} MB), unzip it, and '
    "open a terminal in its folder. That folder is the clone of which this page speaks."
)


def offer_download(source: Path, archive: Path) -> None:
    """Put the zip, if there is one, among the site's files, and a link under the README's title."""
    if archive.exists():
        (source / "_extra").mkdir(exist_ok=True)
        shutil.copy(archive, source / "_extra")
        offer = _(OFFER, name=NAME, megabytes=round(archive.stat().st_size / 1e6))
        title, rest = (source / "README.md").read_text(encoding="utf-8").split("\n", 1)
        write_text(source / "README.md", f"{title}\n\n{offer}\n{rest}")


def write_zip(root: Path, archive: Path) -> bool:
    """Pack the book's files. Returns False, and packs nothing, if no list says which they are."""
    names = [
        name
        for name in listed(root)
        if name.partition("/")[0] in THE_BOOKS_OWN
        and (root / name).is_file()
        and (root / name).resolve() == root.resolve() / name  # a link could lead anywhere
    ]
    if not names:
        return False
    archive.parent.mkdir(parents=True, exist_ok=True)
    with ZipFile(archive, "w", ZIP_DEFLATED, strict_timestamps=False) as packed:
        for name in names:
            packed.write(root / name, f"{NAME}/{name}")
        packed.writestr(f"{NAME}/{LISTING}", "\n".join(names))
    return True


def listed(root: Path) -> list[str]:
    """The files that Git tracks, or else those with which the zip came."""
    if (root / ".git").exists():
        try:
            done = subprocess.run(["git", "ls-files", "-z"], cwd=root, capture_output=True)
        except FileNotFoundError:
            raise ClickException("The build needs Git, to list the book's files.") from None
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip()
            raise ClickException(f"Git could not list the book's files:\n{said}")
        return sorted(set(done.stdout.decode().split("\0")))
    if (root / LISTING).is_file():
        return (root / LISTING).read_text(encoding="utf-8").splitlines()
    return []
