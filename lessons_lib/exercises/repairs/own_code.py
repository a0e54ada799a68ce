"""A private copy of a learner's function and its helpers, in which small edits can be tried."""

import ast
import builtins
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from inspect import getblock
from linecache import getline, getlines
from textwrap import dedent
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from ...language import _

# An edited copy does things that the learner never wrote, so it may only calculate.
_HARMLESS = {"numpy", "lessons_lib", "math", "itertools", "functools", "collections", "fractions"}
_HARMLESS |= {"statistics", "operator", "_operator", "copy", "bisect", "_bisect", "heapq", "typing"}
_USES_FILES = {"open", "input", "exec", "eval", "__import__", "tofile", "dump", "write_report"}
_USES_FILES |= {"save", "savez", "savez_compressed", "savetxt", "memmap"}
_DATA = (int, float, str, list, tuple, dict, set, np.ndarray, np.generic, type(None))

Change = tuple[Any, Any, Any]  # (holder, key, new): do `holder[key] = new` in a syntax tree


@dataclass
class Repair:
    """The `changes` that would undo one mistake at the node `at`. `names` fill in its `cause`.

    `control` only takes the code at fault out of action. If that is enough, the cause is false.
    """

    cause: str
    at: Any
    changes: Sequence[Change]
    names: dict[str, str] = field(default_factory=dict)
    control: Sequence[Change] = ()


class Definition:
    """The syntax tree of one function, with the place of each node in it."""

    def __init__(self, function: FunctionType) -> None:
        self.file, first = function.__code__.co_filename, function.__code__.co_firstlineno
        block = dedent("".join(getblock(getlines(self.file)[first - 1 :])))
        self.module = ast.increment_lineno(ast.parse(block), first - 1)
        match self.module.body:
            case [ast.FunctionDef(name=function.__name__, decorator_list=[]) as tree]:
                self.tree = tree
            case _:
                raise ValueError("The source of this function is not to be had.")
        self.nodes: list[Any] = [n for step in tree.body for n in ast.walk(step)]
        self.parameters = [each.arg for each in tree.args.args]
        self.names = [node for node in self.nodes if isinstance(node, ast.Name)]
        stored = [name.id for name in self.names if isinstance(name.ctx, ast.Store)]
        self.variables = list(dict.fromkeys(self.parameters + stored))
        self.parent: dict[Any, Any] = {}
        self.place: dict[Any, tuple[Any, Any]] = {}  # node: (holder, key)
        for node in ast.walk(tree):
            for part, value in ast.iter_fields(node):
                holder: Any = value if isinstance(value, list) else vars(node)
                for key in range(len(value)) if isinstance(value, list) else [part]:
                    if isinstance(holder[key], ast.AST):
                        self.parent[holder[key]], self.place[holder[key]] = node, (holder, key)

    def put(self, node: Any, source: str) -> Change:
        """The change that puts `source` in the place of an expression or a statement."""
        try:
            new: Any = ast.parse(source).body[0]
        except SyntaxError:  # The repair does not suit this place, as with `[*row]`.
            return *self.place[node], node
        return *self.place[node], new if isinstance(node, ast.stmt) else new.value

    def replace(self, node: Any, source: str, cause: str, **names: str) -> Repair:
        """The repair that puts `source` in the place of a node."""
        return Repair(cause, node, [self.put(node, source)], names)

    def around(self, node: Any) -> Iterator[Any]:
        """The nodes that hold this one, from the nearest outwards."""
        while node := self.parent.get(node):
            yield node

    def line_of(self, node: Any) -> str:
        """Where a node is, in words."""
        text = getline(self.file, node.lineno).strip()
        return _("line {n}, in `{name}`: `{code}`", n=node.lineno, name=self.tree.name, code=text)


class OwnCode:
    """The copy. Raises `ValueError` if the source is unknown, or may do more than calculate."""

    def __init__(self, function: Any) -> None:
        if not isinstance(function, FunctionType) or function.__closure__:
            raise ValueError("Only a plain function can be copied.")
        self.name = function.__name__
        self.names: dict[str, Any] = {"__name__": "__main__", "_np": np}
        self.definitions: dict[str, Definition] = {}
        self._copy(function)

    @contextmanager
    def repaired(self, where: Definition, changes: list[Change]) -> Iterator[Callable[..., Any]]:
        """The learner's function, while those changes are made in one of the definitions."""
        undo: list[Change] = [(self.names, where.tree.name, self.names[where.tree.name])]
        # An insertion moves what follows it, so insertions come last, and from the bottom up.
        ordered = sorted(changes, key=lambda c: -c[1].start if isinstance(c[1], slice) else -1e9)
        for holder, key, new in ordered:
            whole = slice(None) if isinstance(holder, list) else key
            undo.append((holder, whole, holder[whole]))
            holder[key] = new
        try:
            self._define(where)
            yield self.names[self.name]
        finally:
            for holder, key, old in reversed(undo):
                holder[key] = old

    def _define(self, definition: Definition) -> None:
        exec(compile(definition.module, definition.file, "exec"), self.names)

    def _copy(self, function: FunctionType) -> None:
        definition = self.definitions[function.__name__] = Definition(function)
        for node in ast.walk(definition.tree):
            match node:
                case ast.Name(id=name) | ast.Attribute(attr=name) if name in _USES_FILES:
                    raise ValueError(f"It uses {name}.")
                case ast.Import(names=modules):
                    for module in modules:
                        _require_harmless(module.name)
                case ast.ImportFrom(module=package):
                    _require_harmless(package)
                case ast.Name(id=name) if name not in [*definition.variables, *self.definitions]:
                    self._copy_global(name, function.__globals__)
        self._define(definition)

    def _copy_global(self, name: str, theirs: dict[str, Any]) -> None:
        if name not in theirs or name in self.names:
            return
        value = theirs[name]
        if isinstance(value, FunctionType) and value.__globals__ is theirs:
            if value.__name__ != name or value.__closure__:
                raise ValueError("Only a plain function can be copied.")
            self._copy(value)
        elif isinstance(value, _DATA):
            self.names[name] = deepcopy(value)
        else:
            if value is not getattr(builtins, name, None) and not isinstance(value, np.ufunc):
                is_module = isinstance(value, ModuleType)
                _require_harmless(value.__name__ if is_module else value.__module__)
            self.names[name] = value


def _require_harmless(module: str | None) -> None:
    if str(module).partition(".")[0] not in _HARMLESS:
        raise ValueError(f"It uses {module}.")
