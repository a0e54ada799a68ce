"""The texts of the exercise bank. Exercises are data, so none of them is marked."""

import ast
from collections.abc import Iterator
from functools import partial

from lessons_lib.errors import InputError
from lessons_lib.exercises import all_exercises
from lessons_lib.exercises.base import Exercise
from lessons_lib.exercises.practising.form import AFTER_A_LABEL, label
from lessons_lib.exercises.questions import Construction, Prediction
from lessons_lib.exercises.variants import ByHand, Generator
from lessons_lib.language import ENGLISH, in_language, unwrapped, with_comments
from tools.translation import ROOT, English, asked_by
from tools.translation.markdown import has_words

BANK = ROOT / "lessons_lib/exercises/bank"


def by_chapter() -> dict[int, list[English]]:
    """Each chapter's texts, exercise by exercise."""
    found: dict[int, list[str]] = {}
    with in_language(ENGLISH):
        for each in all_exercises():
            texts = found.setdefault(each.chapter, [])
            if not isinstance(each, ByHand):
                texts += _of_exercise(each)
            if each.generator:
                texts += _of_generator(each.generator)
    return {
        chapter: [text for text in (*texts, *_in_functions(chapter)) if _is_words(text)]
        for chapter, texts in found.items()
    }


def labels() -> list[English]:
    """The names of the boxes in which answers are typed."""
    parts: list[str] = []
    for each in all_exercises():
        parts += each.variant(0).by_part if each.generator else []
        parts += each.parts if isinstance(each, Construction) else []
    with in_language(ENGLISH):
        return [label(part) + AFTER_A_LABEL for part in parts if has_words(label(part))]


def _is_words(text: str) -> bool:
    return has_words(text) or "{" in text  # A template's punctuation changes too.


def _of_exercise(each: Exercise) -> Iterator[str]:
    prose = [each.title, each.wording]
    if isinstance(each, Prediction):
        prose += each.options
    if isinstance(each, Construction):
        prose += [each.report, *_wanted_by(each)]
    yield from map(unwrapped, [*prose, *each.hints, each.explanation])
    yield from _comments(each.stub) + _comments(each.code)
    yield from (mistake.cause for mistake in each.mistakes)


def _of_generator(each: Generator) -> Iterator[str]:
    prose = [each.title, each.section, each.prompt, each.instruction, *each.terms.values()]
    yield from map(unwrapped, [*prose, *each.hints, *each.working, each.remark])
    yield from _comments(each.code_for({}))
    yield from each.mistakes


def _comments(code: str) -> list[str]:
    return asked_by(partial(with_comments, code))


def _wanted_by(construction: Construction) -> Iterator[str]:
    """What each part should be. Its reader says so when it is given something else."""
    for read in construction.parts.values():
        try:
            read(None)
        except InputError as wanted:
            yield str(wanted)


def _in_functions(chapter: int) -> Iterator[str]:
    """What a chapter's functions raise, and the tags and descriptions of their pictures."""
    for path in sorted(BANK.glob(f"chapter_{chapter:02}*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.Call(ast.Name("InputError" | "card"), [*_, ast.Constant(str(text))]):
                    yield text
                case ast.Call(ast.Name("boxes_picture")):
                    tagged = (each for each in ast.walk(node) if isinstance(each, ast.Dict))
                    tags = (key for each in tagged for key in each.keys)
                    yield from (tag.value for tag in tags if isinstance(tag, ast.Constant))
