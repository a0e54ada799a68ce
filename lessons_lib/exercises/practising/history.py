"""What a learner got right and wrong, and which topic that makes next."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...files import write_whole
from ..record import locked, progress_file

FILE = ".lessons-practice.json"  # not the progress file: older editions rewrite that one whole
VERSION = 1
Answers = list[tuple[str, bool]]  # the topic, and whether the first try was right; oldest first
# A history may also hold "tests": the latest self-test on each choice of chapters, as its "seed"
# and its "results", which are the topic, whether it was right, and its mistakes' ids, in lines.
History = dict[str, Any]


def checked(data: Any) -> History:
    """The data, if they are a history as JSON values. Raises `ValueError` if not."""
    match data:
        case {"version": version, "answers": list(answers)} if version == VERSION:
            if _are_rows(answers, str, bool) and isinstance(data.get("tests", {}), dict):
                return data
    raise ValueError(f"it is not a practice history of version {VERSION}")


def extended(history: History, answer: tuple[str, bool], tests: dict[str, Any]) -> History:
    """The history with one more answer, and with these tests in place of earlier ones."""
    longer = history | {"answers": [*history["answers"], list(answer)]}
    return longer | {"tests": history.get("tests", {}) | tests} if tests else longer


def kept_test(history: History, chapters: str) -> tuple[Any, list[Any]]:
    """The seed and the results of the latest self-test on those chapters."""
    match history.get("tests", {}).get(chapters):
        case {"seed": seed, "results": list(results)} if _are_rows(results, str, bool, str):
            return seed, results
    return None, []


def history_file() -> Path | None:
    """Where the workbook keeps the history, if this is a workbook."""
    progress = progress_file()
    return progress and progress.with_name(FILE)


def read(path: Path | None) -> History:
    """The history in a file, if there is one. Raises `OSError` or `ValueError` if unreadable."""
    if path and path.exists():
        return checked(json.loads(path.read_text(encoding="utf-8")))
    return {"version": VERSION, "answers": []}


def add(path: Path, answer: tuple[str, bool], tests: dict[str, Any]) -> None:
    """Extend the history in the file, keeping what other kernels have added."""
    with locked(path):
        write_whole(path, json.dumps(extended(read(path), answer, tests)).encode())


def next_topic(topics: Sequence[str], answers: Answers, asked: Sequence[str]) -> str:
    """The topic to ask next. `asked` lists those of this sitting, and ties go to the first topic.

    A topic that went wrong opens the next sitting, and returns after two other questions. Such
    repeats take turns with the rest, where each right answer in a row doubles a topic's wait.

    >>> next_topic(["a", "b", "c"], [("a", True), ("c", False)], asked=[])
    'c'
    """
    age, streak = {}, dict.fromkeys(topics, 0)
    for turn, (name, right) in enumerate(answers):
        age[name] = len(answers) - turn
        streak[name] = streak.get(name, 0) + 1 if right else 0
    rested = [name for name in topics if name not in asked[-2:]]
    rested = rested or [name for name in topics if name != asked[-1]] or list(topics)
    wrong = [name for name in rested if name in age and not streak[name]]
    others = [name for name in rested if name not in wrong]
    before = [right for name, right in answers[:-1] if asked and name == asked[-1]]
    just_repeated = before[-1:] == [False]
    if wrong and not (just_repeated and others):
        return max(wrong, key=lambda name: age[name])
    new = [name for name in others if name not in age]
    if new:
        return new[0]
    return max(others, key=lambda name: age[name] / 2 ** min(streak[name], 5))


def _are_rows(rows: list[Any], *types: type) -> bool:
    return all(type(row) is list and tuple(map(type, row)) == types for row in rows)
