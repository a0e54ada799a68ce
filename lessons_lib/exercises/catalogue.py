"""Finding the exercises of the bank and their generators, and numbering them."""

import re
from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache, lru_cache
from importlib import import_module
from itertools import zip_longest
from pkgutil import iter_modules

from ..errors import InputError
from . import bank
from .base import Exercise
from .draw import Draw
from .functions import Function
from .typed import ordinary
from .variants import ByHand, Generator, Variant


def all_exercises() -> list[Exercise]:
    """Every exercise, in the order of the book.

    >>> import lessons_lib as ll
    >>> "iou" in [each.name for each in ll.all_exercises() if each.chapter == 2]
    True
    """
    return list(by_name().values())


def exercise(name: str) -> Exercise:
    """The exercise of that name, with its `.check(answer)`, `.hint()` and `.solution()`.

    >>> import lessons_lib as ll
    >>> ll.exercise("iou").check(lambda a, b: 0.5).passed
    False
    """
    known = by_name()
    if name not in known:
        near = get_close_matches(str(name).lower(), known, n=1)
        advice = f"Did you mean {near[0]!r}?" if near else "ll.all_exercises() lists them."
        raise InputError(f"There is no exercise called {name!r}. {advice}")
    return known[name]


@cache
def by_name() -> dict[str, Exercise]:
    """The bank, read once."""
    found: dict[str, Exercise] = {}
    so_far: Counter[int] = Counter()
    for file in sorted(module.name for module in iter_modules(bank.__path__)):
        if not (named := re.match(r"chapter_(\d\d)", file)):
            continue
        for each in import_module(f"{bank.__name__}.{file}").EXERCISES:
            if isinstance(each, Generator):
                each = ByHand(each, each.book)
            if each.name in found:
                raise InputError(f"Two exercises are called {each.name!r}; one is in {file}.py.")
            each.chapter, each.find_variant = int(named[1]), variant
            so_far[each.chapter] += 1
            each.number = f"{each.chapter}.{so_far[each.chapter]}"
            if isinstance(each, Function):
                each.earlier = [other for other in found.values() if isinstance(other, Function)]
                inherited = each.earlier[-1].allowed if each.earlier else ()
                each.allowed = sorted({*inherited, *each.allowed})
                each.may_change_arguments = True
            found[each.name] = each
    return found


def all_generators() -> dict[str, Generator]:
    """The generator of each exercise that has one, in the order of the book."""
    return {name: each.generator for name, each in by_name().items() if each.generator}


@lru_cache(maxsize=256)  # so that a second `.variant(7).hint()` gives the second hint
def variant(name: str, seed: int | str) -> Variant:
    """That exercise with numbers drawn from the seed."""
    if name not in all_generators():
        raise InputError(f"{name!r} has no variants. These have: {', '.join(all_generators())}.")
    return Variant(exercise(name), seed)


def mixed_topics(chapters: str | int | Iterable[int], draw: Draw, long: bool = False) -> list[str]:
    """Those chapters' generators by name: one from each chapter, then another from each, and so on.

    >>> sorted(mixed_topics("1", Draw("any seed")))
    ['dice', 'jaccard_by_hand', 'jaccard_from_dice']
    """
    topics: dict[int, list[str]] = {}
    for name, generator in all_generators().items():
        if long or not generator.long:
            topics.setdefault(exercise(name).chapter, []).append(name)
    wanted = read_chapters(chapters)
    if lacking := [chapter for chapter in wanted if chapter not in topics]:
        raise InputError(
            f"There are no generated questions for chapter {', '.join(map(str, lacking))}. "
            f"Choose from {', '.join(map(str, topics))}."
        )
    rounds = zip_longest(*(draw.shuffled(topics[chapter]) for chapter in draw.shuffled(wanted)))
    return [name for names in rounds for name in names if name]


def read_chapters(chapters: str | int | Iterable[int]) -> list[int]:
    """Chapter numbers in order, from a number, some numbers, or text.

    >>> read_chapters("5-6, 2"), read_chapters(4), read_chapters(range(1, 3))
    ([2, 5, 6], [4], [1, 2])
    """
    listed = (
        [chapters] if isinstance(chapters, str) or not isinstance(chapters, Iterable) else chapters
    )
    text = re.sub(r"\s*-\s*", "-", ordinary(",".join(map(str, listed))))
    found: set[int] = set()
    for piece in re.split(r"[,\s]+", text):
        ends = re.fullmatch(r"(\d\d?)(?:-(\d\d?))?", piece)
        if not ends or not (numbers := range(int(ends[1]), int(ends[2] or ends[1]) + 1)):
            raise InputError(f'Name the chapters like 4, "1-6" or "2,5-7", and not {chapters!r}.')
        found.update(numbers)
    return sorted(found)
