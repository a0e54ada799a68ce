"""Repairs of sorting: its direction, and positions in a ranking used on unsorted data."""

import ast
import re
from ast import unparse
from collections.abc import Iterator

from ...language import N_
from .own_code import Change, Definition, Repair

_DIRECTION = N_("Your sort runs in the wrong direction. Which item should come first?")
_BACKWARDS = N_("You go through these values in the wrong direction.")
_SHRINKS = N_(
    "You remove items from `{name}` while your loop runs over it. The rest move up, so the loop "
    "skips some."
)
_MIXED_UP = N_(
    "You use a position in the sorted order as a position in the list as it was given. After "
    "sorting, the same number means another item."
)


def directions(code: Definition) -> Iterator[Repair]:
    """Sorting or looping the wrong way."""
    for node in code.nodes:
        match node:
            case ast.Call(func=ast.Name(id="sorted") | ast.Attribute(attr="argsort")):
                yield code.replace(node, f"{unparse(node)}[::-1]", _DIRECTION)
            case ast.Expr(value=ast.Call(func=ast.Attribute(attr="sort", value=items))):
                source = f"{unparse(node)}, {unparse(items)}.reverse()"
                yield code.replace(node, source, _DIRECTION)
            case ast.For(iter=items):
                # Such a loop works backwards too, so its direction would get the blame.
                names = [each.id for each in ast.walk(items) if isinstance(each, ast.Name)]
                copy, body = f"list(({unparse(items)}))", unparse(node)
                shrunk = [x for x in names if re.search(rf"\b({x}\.(remove|pop)|del {x})\b", body)]
                for name in shrunk:
                    yield code.replace(items, copy, _SHRINKS, name=name)
                    yield code.replace(items, f"{copy}[::-1]", _SHRINKS, name=name)
                if not shrunk:
                    yield code.replace(items, f"{copy}[::-1]", _BACKWARDS)


def positions(code: Definition) -> Iterator[Repair]:
    """Losing track of which order a list is in, in a function that is given `scores`."""
    if "scores" not in code.parameters:
        return
    sorts = [
        node
        for node in code.nodes
        if isinstance(node, ast.Call) and unparse(node.func).endswith(("sort", "sorted"))
    ]
    ranked = "[{0}[i] for i in _order] if isinstance({0}, list) else {0}[_order]"
    others = [name for name in code.parameters if name != "scores"]
    for name in others:
        one = f"{name} = {ranked.format(name)}"
        if sorts:
            cause = N_(
                "You sort the scores, but `{name}` stays in its old order, so they part ways."
            )
            yield Repair(cause, sorts[0], [_first(code, one)], {"name": name})
        else:
            cause = N_(
                "Your code needs the detections in order of score, and they come in any order."
            )
            yield Repair(
                cause, code.tree, [_first(code, one, f"scores = {ranked.format('scores')}")]
            )
    if not sorts:
        return

    for node in code.nodes:
        match node:
            case (
                ast.Subscript(slice=index)
                | ast.Call(func=ast.Attribute(attr="append" | "add"), args=[index])
            ) if not isinstance(index, ast.Slice | ast.Tuple | ast.Constant | ast.Starred):
                change = code.put(index, f"_order[{unparse(index)}]")
                yield Repair(_MIXED_UP, node, [change, _first(code)])
            case ast.Return(value=ast.expr() as value):
                change = code.put(value, f"_order[_np.array(({unparse(value)}), dtype=int)]")
                yield Repair(_MIXED_UP, node, [change, _first(code)])


def _first(code: Definition, *lines: str) -> Change:
    """The change that starts the function with `_order`, the ranking, and then these lines."""
    start = ast.parse("\n".join(["_order = _np.argsort(scores)[::-1]", *lines])).body
    # A block that always runs, so that the function's own list of statements can still be changed.
    rest = ast.parse("if True: pass").body[0]
    vars(rest)["body"] = code.tree.body
    return vars(code.tree), "body", [*start, rest]
