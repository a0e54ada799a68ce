"""Repairs of a list where an array is needed, and of an array where a list is."""

import ast
from ast import unparse
from collections.abc import Collection, Iterator

from ...language import N_
from .own_code import Definition, Repair

_RETURNS_A_LIST = N_(
    "Your `{name}` returns a list, and you use it as an array. `np.array(...)` makes it one."
)
_RETURNS_AN_ARRAY = N_(
    "Your `{name}` returns an array, and you use it as a list. On an array, `+` adds numbers and "
    "does not join. `.tolist()` makes a list of it."
)
_NEEDS_ARRAYS = N_("Your `{name}` needs arrays, and you hand it a list. `np.array(...)` makes one.")
_IS_A_LIST = N_("`{name}` is a list, and you use it as an array. `np.array(...)` makes it one.")


def between_functions(code: Definition, own: Collection[str]) -> Iterator[Repair]:
    """What is handed to one of the learner's `own` functions, and what comes back from it."""
    for node in code.nodes:
        match node:
            case ast.Call(func=ast.Name(id=name), args=arguments) if name in own:
                yield code.replace(node, _as_array(node), _RETURNS_A_LIST, name=name)
                yield code.replace(node, f"{unparse(node)}.tolist()", _RETURNS_AN_ARRAY, name=name)
                changes = [code.put(each, _as_array(each)) for each in arguments]
                yield Repair(_NEEDS_ARRAYS, node, changes, {"name": name})


def own_lists(code: Definition) -> Iterator[Repair]:
    """A list that the function builds, and then calculates with or indexes like an array."""
    for node in code.nodes:
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                if unparse(value).startswith("["):  # [a, b], [a] * n, or a comprehension
                    yield code.replace(value, _as_array(value), _IS_A_LIST, name=name)


def _as_array(node: ast.expr) -> str:
    """Source that converts a list, and leaves any other value as it is."""
    return f"(lambda x: _np.array(x) if isinstance(x, list) else x)({unparse(node)})"
