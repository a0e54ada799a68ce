"""Values as JSON, to pass from a student's kernel to the grader. Unpacking runs no code."""

import builtins
from contextlib import suppress
from typing import Any

from ..exercises.guard import Outcome
from ..exercises.values import plain


def pack(value: Any) -> list[Any]:
    """A plain value as [kind, content]. Of any other object, only the name of its type is kept.

    >>> unpack(pack({(1, 2): [float("inf"), {3}, None, True, ...]}))
    {(1, 2): [inf, {3}, None, True, Ellipsis]}
    """
    if value is None or isinstance(value, int | float | str):
        return ["same", value]
    if value is ...:
        return ["blank", None]
    if isinstance(value, dict):
        return ["dict", [[pack(plain(key)), pack(item)] for key, item in value.items()]]
    if isinstance(value, set):
        return ["set", [pack(plain(item)) for item in value]]
    if isinstance(value, list):
        return ["list", [pack(item) for item in value]]
    return ["other", type(value).__name__]


def unpack(packed: list[Any]) -> Any:
    """The value that was packed."""
    match packed:
        case ["same", None | int() | float() | str() as value]:
            return value
        case ["blank", _]:
            return ...
        case ["dict", pairs]:
            return {_hashable(unpack(key)): unpack(item) for key, item in pairs}
        case ["set", items]:
            return {_hashable(unpack(item)) for item in items}
        case ["list", items]:
            return [unpack(item) for item in items]
    return type(packed[1], (), {"__repr__": lambda _: f"<{packed[1]}>"})()


def pack_outcome(outcome: Outcome) -> list[Any]:
    """What one call did, with its error as a name and a message."""
    error = outcome.error
    described = None if error is None else [type(error).__name__, str(error)]
    return pack(vars(outcome) | {"error": described})


def unpack_outcome(packed: list[Any]) -> Outcome:
    """The outcome that was packed.

    >>> unpack_outcome(pack_outcome(Outcome(error=IndexError("too far")))).error
    IndexError('too far')
    """
    fields = unpack(packed)
    return Outcome(**fields | {"error": fields["error"] and _error(*fields["error"])})


def _error(name: str, message: str) -> BaseException:
    kind = getattr(builtins, name, None)
    if isinstance(kind, type) and issubclass(kind, BaseException):
        with suppress(TypeError):  # A few errors cannot be made from a message alone.
            return kind(message)
    return type(name, (Exception,), {"__module__": "builtins"})(message)


def _hashable(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_hashable, value))
    return frozenset(value) if isinstance(value, set) else value
