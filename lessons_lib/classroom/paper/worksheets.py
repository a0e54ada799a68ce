"""Printable papers and their key: one street to evaluate, or questions on chosen chapters."""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...exercises.catalogue import all_generators, exercise, mixed_topics, read_chapters
from ...exercises.draw import Draw
from ...exercises.practising.form import label, where_taught
from ...exercises.variants import Variant, written
from ...files import write_beside, write_whole
from ..pages import render
from .street_sheet import street_sheet

STREET = "mean_average_precision"  # the generator whose question fills a page of its own


@dataclass(frozen=True)
class Written:
    """The files of one run, and how many pages each student gets."""

    papers: Path
    key: Path
    pages: int
    kept: list[Path]  # copies of earlier files that held other sheets


def write_worksheets(
    folder: Path, copies: int, seed: int, chapters: str | None = None, questions: int | None = None
) -> Written:
    """Write a file with a paper for each student, and a file with the key.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     write_worksheets(Path(folder), copies=2, seed=1).key.name
    'answer-key-seed-1.html'
    """
    topics, options = [STREET], f"--seed {seed}"
    if chapters is not None:
        topics = _topics(chapters, questions, seed)
        listed = ",".join(map(str, read_chapters(chapters)))
        options += f" --chapters {listed} --questions {len(topics)}"
    # This pairs papers with their key. The seed would let a student write the key.
    code = sha256(options.encode()).hexdigest()[:6].upper()
    name = f"seed-{seed}" if chapters is None else code
    paths = folder / f"worksheets-{name}.html", folder / f"answer-key-{name}.html"
    for path in paths:
        if path.exists() and not _is_unchanged(path):
            raise InputError(
                f"{path} was edited, or is not a worksheet, so nothing was written. "
                "Move it, or name another folder."
            )

    papers = [_pages(topics, f"{seed}/{copy}") for copy in range(1, copies + 1)]
    kept = []
    for path, key in zip(paths, [False, True]):
        content = render("worksheets.html", papers=papers, code=code, options=options, key=key)
        page = content.encode()
        if path.exists() and not page.startswith(path.read_bytes().rpartition(b"</body>")[0]):
            kept.append(write_beside(path, path.read_bytes(), "earlier"))
        write_whole(path, page + _checksum_line(page))
    return Written(*paths, len(papers[0]), kept)


def _topics(chapters: str, questions: int | None, seed: int) -> list[str]:
    """The topics that every student gets, in the order of the book, with the street last."""
    topics = mixed_topics(chapters, Draw(f"topics/{seed}"), long=True)
    if questions and questions > len(topics):
        raise InputError(f"On those chapters --questions can be at most {len(topics)}.")
    chosen = topics[: questions or 2 * len(read_chapters(chapters))]
    return sorted((name for name in all_generators() if name in chosen), key=STREET.__eq__)


def _pages(topics: list[str], seed: str) -> list[dict[str, Any]]:
    """One student's pages: two questions on each, or the street, or room to work."""
    variants = [exercise(name).variant(seed) for name in topics]
    short = [_question(n, each) for n, each in enumerate(variants, 1) if each.name != STREET]
    pages: list[dict[str, Any]] = [{"questions": short[i : i + 2]} for i in range(0, len(short), 2)]
    if STREET in topics:
        pages.append({"street": street_sheet(variants[-1].values), "before": len(short)})
    if len(pages) > 1 and len(pages) % 2:  # Printed on both sides, no two students share a leaf.
        pages.append({})
    return pages


def _question(number: int, variant: Variant) -> dict[str, Any]:
    return {
        "number": number,
        "variant": variant,
        "answers": {label(part): _answer(value) for part, value in variant.by_part.items()},
        "taught": where_taught(variant),
        "wrong": {
            cause: written([round(value, 4) for value in answer.values()], ",")
            for cause, answer in variant.wrong_answers.items()
        },
    }


def _answer(value: float) -> str:
    result = written(value, "=")
    return f"{written(value)} {result}" if result.startswith("≈") else written(value)


def _checksum_line(page: bytes) -> bytes:
    """A last line by which an unedited page can be recognised."""
    return f"\n<!-- {sha256(page).hexdigest()} -->\n".encode()


def _is_unchanged(path: Path) -> bool:
    content = path.read_bytes()
    return content.endswith(_checksum_line(content[: -len(_checksum_line(b""))]))
