"""Repairs of whole statements: what is returned, and what stands inside which loop."""

import ast
from ast import unparse
from collections.abc import Iterator
from functools import partial
from typing import Any

from ...language import N_
from .own_code import Change, Definition, Repair

_LOOPS = (ast.For, ast.While)
_EARLY_RETURN = N_(
    "A `return` inside your loop ends the whole function, before the loop has seen every item. "
    "When should the function return?"
)


def returns(code: Definition) -> Iterator[Repair]:
    """A result that is returned too early, printed, or not returned at all."""
    for node in code.nodes:
        match node:
            case ast.Return():
                for loop in _loops_around(code, node):
                    block, index = code.place[loop]
                    yield Repair(_EARLY_RETURN, node, _move(code, node, block, index + 1))
            case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=[*_, _] as printed)):
                cause = N_(
                    "You print the result. `print` shows a value, but only `return` hands it on."
                )
                values = [each for each in printed if not _is_text(each)] or printed
                source = f"return {', '.join(map(unparse, values))}"
                yield code.replace(node, source, cause)
    last, cause = code.tree.body[-1], N_("You work out the right result, but never `return` it.")
    if isinstance(last, ast.Expr):
        yield code.replace(last, f"return {unparse(last)}", cause)
    if not isinstance(last, ast.Return):
        for name in reversed(code.variables):
            yield Repair(cause, last, [_append(code.tree.body, f"return {name}")])


def lost_results(code: Definition) -> Iterator[Repair]:
    """Methods that return None, results that are not kept, and `=` in place of `+=`."""
    for node in code.nodes:
        match node:
            case ast.Call(func=ast.Attribute(attr="sort" | "reverse" | "append" | "add") as method):
                if not isinstance(code.parent[node], ast.Expr):
                    cause = N_("`.{name}()` changes its object in place, and returns None.")
                    source = f"{unparse(node)} or {unparse(method.value)}"
                    yield code.replace(node, source, cause, name=method.attr)
            case ast.Assign(targets=[ast.Name() | ast.Subscript() as target], value=value):
                if _loops_around(code, node) and not _reads(value, target):
                    cause = N_("Each turn of your loop replaces a value that it should add to.")
                    source = f"{unparse(target)} += {unparse(value)}"
                    yield code.replace(node, source, cause)
            case ast.Expr(value=ast.Compare(left=target, ops=[ast.Eq()], comparators=[value])):
                if isinstance(target, ast.Name | ast.Subscript):
                    source = f"{unparse(target)} = {unparse(value)}"
                    cause = N_("`==` only compares. It stores nothing.")
                    yield code.replace(node, source, cause)
        if isinstance(node, ast.Expr) and not _is_text(node.value):
            used = [each.id for each in ast.walk(node) if isinstance(each, ast.Name)]
            for name in [name for name in used if name in code.variables][:1]:
                cause = N_(
                    "This makes a new value and leaves the old one as it was. Keep the result."
                )
                yield code.replace(node, f"{name} = {unparse(node)}", cause)


def starting_values(code: Definition) -> Iterator[Repair]:
    """A collection made outside the function, which one call leaves filled for the next."""
    for node in code.nodes:
        match node:
            case ast.Attribute(value=ast.Name(id=name), attr="add" | "append" as method):
                if name not in code.variables:
                    cause = N_(
                        "`{name}` is made outside your function, so it remembers earlier calls."
                    )
                    empty = ast.parse(f"{name} = {'set()' if method == 'add' else '[]'}").body
                    yield Repair(cause, node, [_insert(code.tree.body, 0, empty)], {"name": name})


def indentation(code: Definition) -> Iterator[Repair]:
    """A statement on the wrong side of a loop or an `if`."""
    for node in code.nodes:
        if not isinstance(node, ast.stmt) or isinstance(node, ast.Return):
            continue
        (block, index), parent = code.place[node], code.parent[node]
        if _is_start(node):
            for loop in _loops_around(code, node):
                cause = N_("You start this value again on every turn of the loop, so it forgets.")
                yield Repair(cause, node, _move(code, node, *code.place[loop]))
            for loop in (each for later in block[index + 1 :] for each in ast.walk(later)):
                if isinstance(loop, _LOOPS):
                    cause = N_(
                        "You start this value only once, so each turn of the loop goes on with "
                        "what the turn before left in it."
                    )
                    yield Repair(cause, node, [_insert(loop.body, 0, [node])])
        move = partial(Repair, at=node, control=[code.put(node, "pass")])
        if isinstance(parent, (*_LOOPS, ast.If)) and node is block[-1]:
            outer, place = code.place[parent]
            cause = N_("This line is indented too far: it runs inside the `{word}`.")
            yield move(cause, changes=_move(code, node, outer, place + 1), names=_word(parent))
        above = block[index - 1] if index else None
        if isinstance(node, ast.If) and isinstance(above, ast.If):
            cause = N_("This `if` is tested even after the one above it held. Should both run?")
            yield move(cause, changes=_move(code, node, above.orelse, len(above.orelse)))
        if isinstance(above, (*_LOOPS, ast.If)):
            cause = N_("This line is not indented enough: it runs outside the `{word}`.")
            changes = _move(code, node, above.body, len(above.body))
            yield move(cause, changes=changes, names=_word(above))


def loops(code: Definition) -> Iterator[Repair]:
    """Loops that stop too soon or too late, run over the wrong thing, or forget their best."""
    for node in code.nodes:
        match node:
            case ast.Break():
                cause = N_(
                    "`break` ends the whole loop, but the items after this one still matter."
                )
                yield code.replace(node, "continue", cause)
                yield code.replace(node, "pass", cause)
            case ast.Return(value=ast.expr() as value) if _loops_around(code, node):
                if isinstance(last := code.tree.body[-1], ast.Return) and last.value:
                    cause = N_(
                        "You return the first result that qualifies. A later one may be better."
                    )
                    keep = code.put(node, f"_found.append({unparse(value)})")
                    start = _insert(code.tree.body, 0, ast.parse("_found = []").body)
                    end = code.put(last, f"return max(_found, default={unparse(last.value)})")
                    yield Repair(cause, node, [keep, start, end])
            case ast.For(iter=items) | ast.comprehension(iter=items):
                cause = N_("Your loop runs over the values, and you use them as positions.")
                yield code.replace(items, f"range(len({unparse(items)}))", cause)
            case ast.BinOp(left=now, op=ast.Sub(), right=ast.Name(id=before)):
                for loop in _loops_around(code, node)[:1]:
                    if not _stores(loop, before):
                        cause = N_("`{name}` should follow the loop, but keeps its first value.")
                        change = _append(loop.body, f"{before} = {unparse(now)}")
                        yield Repair(cause, node, [change], {"name": before})
            case ast.If(test=test) if _loops_around(code, node):
                cause = N_("Your loop goes on after it has found what it was looking for.")
                yield Repair(cause, node, [_append(node.body, "break")])
                for each in ast.walk(test):
                    if isinstance(each, ast.Compare):
                        sides = each.left, each.comparators[0]
                        for best, new in sides, sides[::-1]:
                            if isinstance(best, ast.Name) and not _stores(node, best.id):
                                cause = N_("You compare with the best so far, but never update it.")
                                source = f"{best.id} = {unparse(new)}"
                                yield Repair(cause, node, [_append(node.body, source)])


def _loops_around(code: Definition, node: Any) -> list[Any]:
    return [each for each in code.around(node) if isinstance(each, _LOOPS)]


def _reads(value: Any, target: Any) -> bool:
    return any(unparse(each) == unparse(target) for each in ast.walk(value))


def _stores(node: Any, name: str) -> bool:
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return any(each.id == name and isinstance(each.ctx, ast.Store) for each in names)


def _is_start(node: Any) -> bool:
    """Whether it gives a starting value, as in `total = 0` or `taken = set()`."""
    if not isinstance(node, ast.Assign):
        return False
    used = {each.id for each in ast.walk(node.value) if isinstance(each, ast.Name)}
    return used <= {"set", "list", "dict", "float", "np"} or bool(used & {"len"})


def _is_text(node: Any) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _word(node: Any) -> dict[str, str]:
    return {"word": type(node).__name__.lower()}


def _insert(block: list[Any], index: int, new: list[Any]) -> Change:
    return block, slice(index, index), new


def _append(block: list[Any], source: str) -> Change:
    return _insert(block, len(block), ast.parse(source).body)


def _move(code: Definition, node: Any, block: list[Any], index: int) -> list[Change]:
    return [code.put(node, "pass"), _insert(block, index, [node])]
