"""Repairs inside one line. Each stands for something that learners misunderstand."""

import ast
import builtins
from ast import unparse
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from ...language import N_
from .own_code import Definition, Repair

_ZERO_IS_FALSE = N_(
    "You test whether a value is true, but in Python 0 is false, just as None is. So index 0 is "
    "taken for 'nothing'."
)
_BRACKETS = N_("Python does not group this formula as you mean it. Where do the brackets belong?")
_STRICTNESS = {ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Lt: ast.LtE, ast.LtE: ast.Lt}
_PAIRS = [("max", "min"), ("maximum", "minimum"), ("argmax", "argmin"), ("all", "any")]
_OPPOSITES = dict(_PAIRS) | {b: a for a, b in _PAIRS}


def python_traps(code: Definition) -> Iterator[Repair]:
    """Python that means something other than it seems to."""
    for node in code.nodes:
        for cause, source in _traps(node, code.parent[node]):
            yield code.replace(node, source, cause)
        match node:
            case ast.Tuple(elts=[a, b, c, d], ctx=ast.Store()):
                cause = N_(
                    "You unpack these four values in an order other than the one they come in."
                )
                yield Repair(cause, node, [(vars(node), "elts", [a, c, b, d])])
            case ast.BinOp(op=ast.FloorDiv()) | ast.AugAssign(op=ast.FloorDiv()):
                cause = N_("`//` rounds down to a whole number, and the fraction is lost.")
                yield Repair(cause, node, [(vars(node), "op", ast.Div())])
            case ast.Return() | ast.Assign() if "^" in unparse(node):
                # `^` also groups differently from `**`, so the line has to be read again.
                cause = N_("In Python a power is written `**`. `^` means something else.")
                yield code.replace(node, unparse(node).replace("^", "**"), cause)


def _traps(node: Any, parent: Any) -> Iterator[tuple[str, str]]:
    match node:
        case ast.BinOp(left=ast.List(elts=[row]), op=ast.Mult(), right=count):
            cause = N_(
                "`[row] * n` repeats one and the same row, so a change to it shows in them all."
            )
            yield cause, f"[{unparse(row)} for _ in range({unparse(count)})]"
        case ast.Subscript(value=ast.Subscript(value=table, slice=ast.Slice() as rows), slice=k):
            cause = N_(
                "`table[:][k]` is row `k`, not column `k`, since `table[:]` is the whole table."
            )
            if unparse(rows) == ":":
                yield cause, f"_np.array({unparse(table)})[:, {unparse(k)}]"
        case ast.Dict(keys=[]):
            yield N_("`{}` is an empty dict, not an empty set."), "set()"
        case ast.Call(func=ast.Name(id="int" | "round"), args=[value, *_]):
            yield N_("Rounding drops digits that the result needs."), unparse(value)
        case ast.Call(func=ast.Attribute(attr="zeros" | "ones" | "empty") as make, args=[a, b]):
            cause = N_("NumPy takes a shape as one argument, in brackets of its own.")
            yield cause, f"{unparse(make)}(({unparse(a)}, {unparse(b)}))"
        case ast.Call(func=ast.Attribute(attr="zeros" | "full" | "zeros_like" | "array" | "copy")):
            cause = N_(
                "This array holds whole numbers, so a fraction stored in it is rounded down."
            )
            yield cause, f"{unparse(node)}.astype(float)"
        case ast.Call(func=ast.Attribute(attr="max" | "min" as name), args=[a, b]):
            cause = N_(
                "The second argument of `np.max` or `np.min` is an axis, not a second value."
            )
            yield cause, f"_np.{name}imum({unparse(a)}, {unparse(b)})"
        case ast.Subscript(value=items, slice=ast.Name() | ast.UnaryOp() as index, ctx=ast.Load()):
            cause = N_("This index picks one item, where you need several. A slice has a `:`.")
            yield cause, f"{unparse(items)}[{unparse(index)}:]"
            yield cause, f"{unparse(items)}[:{unparse(index)}]"
        case ast.Attribute(attr="sum" | "max" | "min" | "mean" | "copy" | "any" | "argmax"):
            if not isinstance(parent, ast.Call) or parent.func is not node:
                yield N_("Without `()`, a method is named but never called."), f"{unparse(node)}()"
        case ast.Compare(left=a, ops=[first, last], comparators=[ast.BinOp() as both, b]):
            if isinstance(both.op, ast.BitAnd | ast.BitOr):
                cause = N_(
                    "`&` and `|` are worked out before a comparison. Put each test in brackets."
                )
                tests = ast.Compare(a, [first], [both.left]), ast.Compare(both.right, [last], [b])
                yield cause, unparse(ast.BinOp(tests[0], both.op, tests[1]))
        case ast.BoolOp(op=op, values=[a, b]):
            word, sign = ("and", "&") if isinstance(op, ast.And) else ("or", "|")
            if isinstance(b, ast.Compare):
                cause = N_("Each side of an `and` or an `or` needs a comparison of its own.")
                yield cause, f"{unparse(ast.Compare(a, b.ops, b.comparators))} {word} {unparse(b)}"
            cause = N_(
                "`and` and `or` pick one of their two sides. They do not combine sets or arrays."
            )
            yield cause, f"({unparse(a)}) {sign} ({unparse(b)})"
            if word == "or" and isinstance(a, ast.Name):
                yield _ZERO_IS_FALSE, f"({unparse(b)}) if {a.id} is None else {a.id}"


def truth_tests(code: Definition) -> Iterator[Repair]:
    """An index that is tested as if it were True or False."""
    for node in code.nodes:
        parent = code.parent[node]
        tested = getattr(parent, "test", None) is node or isinstance(parent, ast.BoolOp)
        negated = isinstance(getattr(parent, "op", None), ast.Not)
        if isinstance(node, ast.Name | ast.Subscript) and (tested or negated):
            minus_one = N_(
                "You test whether an index is true, but in Python -1 is true and 0 is false."
            )
            for cause, test in (_ZERO_IS_FALSE, "is not None"), (minus_one, ">= 0"):
                change = code.put(node, f"{unparse(node)} {test}")
                yield Repair(cause, node, [change], control=[code.put(node, "True")])


def formulas(code: Definition) -> Iterator[Repair]:
    """Brackets and squares."""
    for node in code.nodes:
        for cause, source in _formulas(node, code):
            yield code.replace(node, source, cause)


def _formulas(node: Any, code: Definition) -> Iterator[tuple[str, str]]:
    match node:
        case ast.BinOp(left=ast.Name(id=name), op=ast.Mult(), right=ast.Constant(value=2)):
            if name in code.parameters:
                yield N_("`* 2` doubles a number. It does not square it."), f"{name} ** 2"
    if not isinstance(node, ast.BinOp):
        return
    left, op, right = node.left, node.op, node.right
    if isinstance(left, ast.BinOp):
        yield _BRACKETS, unparse(ast.BinOp(left.left, left.op, ast.BinOp(left.right, op, right)))
        if isinstance(first := left.left, ast.BinOp):  # a / b + c - d is a / (b + c - d)
            rest = ast.BinOp(ast.BinOp(first.right, left.op, left.right), op, right)
            yield _BRACKETS, unparse(ast.BinOp(first.left, first.op, rest))
    if isinstance(right, ast.BinOp):
        yield _BRACKETS, unparse(ast.BinOp(ast.BinOp(left, op, right.left), right.op, right.right))


def comparisons(code: Definition) -> Iterator[Repair]:
    """A test that is too strict or too lax, and the larger value taken for the smaller."""
    for node in code.nodes:
        match node:
            case ast.Compare(ops=ops):
                cause = N_("This comparison goes wrong when its two sides are equal.")
                ends = [i for i, op in enumerate(ops) if type(op) in _STRICTNESS]
                for chosen in [*combinations(ends, 1), *combinations(ends, 2)]:
                    changes = [(ops, i, _STRICTNESS[type(ops[i])]()) for i in chosen]
                    yield Repair(cause, node, changes)
            case ast.BoolOp(op=op):
                cause = N_(
                    "You mix up `and` and `or`. Must both conditions hold, or is one enough?"
                )
                new = ast.Or() if isinstance(op, ast.And) else ast.And()
                yield Repair(cause, node, [(vars(node), "op", new)])
            case ast.Name(id=name) | ast.Attribute(attr=name) if name in _OPPOSITES:
                names = dict(zip(["one", "other"], sorted([name, _OPPOSITES[name]])))
                change = (
                    vars(node),
                    "id" if isinstance(node, ast.Name) else "attr",
                    _OPPOSITES[name],
                )
                yield Repair(N_("You mix up `{one}` and `{other}`."), node, [change], names)


def ends(code: Definition) -> Iterator[Repair]:
    """A range or a slice that starts or ends one item too soon or too late."""
    for node in code.nodes:
        parts: list[Any] = []
        match node:
            case ast.Call(func=ast.Name(id="range") | ast.Attribute(attr="arange"), args=parts):
                cause = N_("This range is off by one. It includes its start, but not its end.")
                for last in ["{} + 1", "{}"] if len(parts) == 1 else []:
                    source = f"{unparse(node.func)}(1, {last.format(unparse(parts[0]))})"
                    yield code.replace(node, source, cause)
            case ast.Slice(lower=lower, upper=upper):
                cause = N_("This slice is off by one. It includes its start, but not its end.")
                parts = [lower, upper]
        for part in filter(None, parts):
            for step in "+ 1", "- 1":
                yield Repair(cause, node, [code.put(part, f"({unparse(part)}) {step}")])


def outside_names(code: Definition) -> Iterator[Repair]:
    """A variable of the notebook, used in place of one of the function's own."""
    known = {*code.variables, *dir(builtins), "np", "ll"}
    values = [name for name in code.names if getattr(code.parent[name], "func", None) is not name]
    for wrong in sorted({name.id for name in values} - known):
        places = [name for name in values if name.id == wrong]
        for other in code.variables:
            cause = N_("`{name}` is not a variable of your function. Which one do you mean?")
            changes = [(vars(name), "id", other) for name in places]
            yield Repair(cause, places[0], changes, {"name": wrong})
