"""Printable papers and their key: one street to evaluate, or questions on chosen chapters."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from math import ceil
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...exercises.catalogue import all_generators, exercise, mixed_topics, read_chapters
from ...exercises.draw import Draw
from ...exercises.practising.form import label, where_taught
from ...exercises.variants import written
from ...files import has_content, write_beside, write_whole
from ...language import ENGLISH, in_language
from ..pages import render
from .street_sheet import street_sheet

STREET = "mean_average_precision"  # the generator whose question fills a page of its own
MINUTES_A_POINT = 1.2
_EXAM = tomllib.loads(Path(__file__).with_name("exam.toml").read_text(encoding="utf-8"))
CLAIMS: dict[str, dict[str, Any]] = _EXAM["claims"]


@dataclass(frozen=True)
class Written:
    """The files of one run, and how many pages each student gets."""

    files: dict[str, Path]  # by what they hold
    pages: int
    kept: list[Path]  # copies of the files that were there, and differed


def write_worksheets(
    folder: Path,
    copies: int,
    seed: int,
    chapters: str | None = None,
    questions: int | None = None,
    exercises: Sequence[str] = (),
    language: str = ENGLISH,
) -> Written:
    """Write a file with a paper for each student, and one with the key. An exam has workings too.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     write_worksheets(Path(folder), copies=2, seed=1).files["Answer key"].name
    'answer-key-seed-1.html'
    """
    is_exam = chapters is not None or bool(exercises)
    topics = _topics(chapters, questions, exercises, seed) if is_exam else [STREET]
    options = f"--seed {seed}" + f" --exercises {','.join(topics)}" * is_exam
    # This pairs papers with their key. The seed would let a student write the key.
    code = sha256(options.encode()).hexdigest()[:6].upper()
    name = code if is_exam else f"seed-{seed}"
    if language != ENGLISH:  # The code is the same: so are the numbers.
        name, options = f"{name}-{language}", f"{options} --lang {language}"
    kinds = ["Worksheets", "Answer key", "Workings"][: 2 + is_exam]
    paths = {kind: folder / f"{kind.lower().replace(' ', '-')}-{name}.html" for kind in kinds}

    with in_language(language):
        papers = [_pages(topics, f"{seed}/{copy}") for copy in range(1, copies + 1)]
    total = sum(map(_points, topics)) * is_exam
    values = {"papers": papers, "code": code, "name": name, "options": options, "total": total}
    values["minutes"] = 5 * ceil(total * MINUTES_A_POINT / 5)
    kept = []
    for kind, path in paths.items():
        template = "key.html" if is_exam and kind == "Answer key" else "worksheets.html"
        with in_language(language):
            page = render(template, key=kind != "Worksheets", **values).encode()
        if path.exists() and not has_content(path, page):
            kept.append(write_beside(path, path.read_bytes(), "earlier"))
        write_whole(path, page)
    return Written(paths, len(papers[0]), kept)


def _topics(chapters: str | None, count: int | None, named: Sequence[str], seed: int) -> list[str]:
    """What every student is asked, in the order of the book, with claims and the street last."""
    known = sorted([*all_generators(), *CLAIMS], key=STREET.__eq__)
    if unknown := [name for name in named if name not in known]:
        raise InputError(f"{unknown[0]!r} cannot be set on paper. These can: {', '.join(known)}.")
    usual, others = [], []
    if chapters is not None:
        draw, wanted = Draw(f"topics/{seed}"), read_chapters(chapters)
        others = mixed_topics(chapters, draw, long=True)
        one_each = {CLAIMS[name]["chapter"]: name for name in draw.shuffled(list(CLAIMS))}
        claims = [one_each[chapter] for chapter in draw.shuffled(wanted) if chapter in one_each]
        usual = [name for name in others if name in _EXAM["main_skills"]]
        usual += claims[: max(1, len(wanted) // 3)]
    topics, least = list(dict.fromkeys([*named, *usual, *others])), len(set(named))
    if count and not least <= count <= len(topics):
        raise InputError(f"Here --questions can be from {least or 1} to {len(topics)}.")
    return sorted(topics[: count or len({*named, *usual})], key=known.index)


def _points(topic: str) -> int:
    return len(CLAIMS[topic]["guide"]) if topic in CLAIMS else 12 if topic == STREET else 4


def _pages(topics: list[str], seed: str) -> list[dict[str, Any]]:
    """One student's pages: two questions on each, or the street, or room to work."""
    short = [_question(number, name, seed) for number, name in enumerate(topics, 1)]
    long = [short.pop()] if STREET in topics else []
    pages: list[dict[str, Any]] = [{"questions": short[i : i + 2]} for i in range(0, len(short), 2)]
    pages += [{"street": street_sheet(each["variant"].values), "long": long} for each in long]
    if len(pages) > 1 and len(pages) % 2:  # Printed on both sides, no two students share a leaf.
        pages.append({})
    return pages


def _question(number: int, topic: str, seed: str) -> dict[str, Any]:
    question = {"number": number, "points": _points(topic), "answers": {}}
    if topic in CLAIMS:
        return question | CLAIMS[topic]
    variant = exercise(topic).variant(seed)
    return question | {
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
