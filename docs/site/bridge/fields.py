"""An answer that is typed into fields. The solution's shape says which fields there are."""

import re
from typing import Any

from lessons_lib import InputError
from lessons_lib.exercises.base import Exercise
from lessons_lib.exercises.questions import Prediction
from lessons_lib.exercises.typed import as_number, ordinary
from lessons_lib.exercises.values import plain
from lessons_lib.language import N_, _
from lessons_lib.widgets.lessons.answers import BOARDS

HITS = dict.fromkeys(["true", "t", "1", "hit", "tp"], True)
HITS |= dict.fromkeys(["false", "f", "0", "fp"], False)


def fields_of(exercise: Exercise) -> Any:
    """The answer's dicts and lists, with the kind of a field in place of each value."""
    if isinstance(exercise, Prediction):
        return "choice"
    return _kinds(plain(exercise._run(exercise.code)), boxes=exercise.name in BOARDS)


def _kinds(value: Any, boxes: bool) -> Any:
    match value:
        case dict():
            return {name: _kinds(part, boxes) for name, part in value.items()}
        case list() if boxes or isinstance(value[0], list):
            return [_kinds(part, boxes=True) for part in value]
        case [bool(), *_rest]:
            return "hits"
        case list() | set():
            return "list"
        case str():
            return "text"
    return "number"


def read(typed: Any, kind: Any, name: str = "answer") -> Any:
    """The answer with its texts turned into values. An empty field is `...`, as in a notebook."""
    if isinstance(typed, dict) and isinstance(kind, dict):
        parts = {key: read(part, kind.get(key), key) for key, part in typed.items()}
        empty = [f"`{key}`" for key, part in parts.items() if part is ...]
        if 0 < len(empty) < len(parts):
            raise InputError(_("Fill in these too: {names}.", names=_(", ").join(empty)))
        return parts
    if isinstance(typed, list) and isinstance(kind, list):
        items = [read(part, kind[0], name) for part in typed]
        return ... if any(item is ... for item in items) else items
    if not isinstance(typed, str):
        return typed
    if not typed.strip():
        return ...
    if kind == "number":
        if isinstance(number := as_number(typed), str):
            words = N_("Type one number for `{name}`, such as 12, 0.43 or 3/7.")
            raise InputError(_(words, name=name))
        return number
    if kind == "list":
        return [as_number(item) for item in _items(typed)]
    if kind == "hits":
        return [HITS.get(ordinary(item).lower(), item) for item in _items(typed)]
    return typed


def _items(text: str) -> list[str]:
    """What stands between the commas. Spaces separate items too, but not the terms of a sum."""
    text = re.sub(r"^[(（]([^()（）]*)[)）]$", r"\1", text.strip())
    parts = re.findall(r"[^,;，；、\[\]{}［］｛｝]+", text)
    return [
        item
        for part in parts
        for item in (part.split() if isinstance(as_number(part), str) else [part.strip()])
    ]
