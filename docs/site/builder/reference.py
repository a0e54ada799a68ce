"""The library's reference, as Markdown pages written from its signatures and docstrings."""

import inspect
import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from pathlib import Path
from textwrap import dedent
from typing import Any

import lessons_lib as ll
from lessons_lib.exercises.base import Exercise
from lessons_lib.exercises.verdict import Verdict
from lessons_lib.widgets.view import View
from lessons_lib.widgets.widget import Widget

from . import write_text

# Each page of `ll`, and the modules whose public names it holds. The last takes any that are left.
TOPICS = {
    "Sets and boxes": "sets boxes giou rotated",
    "Truth and detections": "truth detections from_images selection loading your_files examples",
    "Matching and counting": "matches rates confusion",
    "Curves and thresholds": "curves thresholds",
    "Evaluation and protocols": "evaluation protocol",
    "Diagnosis and comparison": "diagnosis sizes comparison explanation page",
    "Anchors and NMS": "anchors suppression",
    "Other metrics": "masks roc miss_rate nuscenes calibration",
    "Exercises": "catalogue overview sitting base verdict",
    "Tables and errors": "tables answers errors",
}
PACKAGES = {"Plots": ll.plots, "Scenes": ll.scenes, "Widgets": ll.widgets, "Project": ll.project}
Entries = dict[str, Any]  # by name as it is typed, such as "ll.plots.street"


def write_reference(folder: Path) -> None:
    """Write a page for each topic, and an index of every name."""
    index = "# Every function and class\n\n" + _docstring(ll)
    files = []
    for title, entries in _pages().items():
        files.append(title.lower().replace(" ", "-"))
        about = _docstring(PACKAGES[title]) if title in PACKAGES else ""
        body = "\n".join(_entry(name, value) for name, value in entries.items())
        write_text(folder / f"{files[-1]}.md", f"# {title}\n\n{about}\n\n{body}")
        rows = [f"| {{py:obj}}`{name}` | {_summary(value)} |" for name, value in entries.items()]
        index += f"\n\n## {title}\n\n| Name | What it is |\n|:--|:--|\n" + "\n".join(rows)
    listing = "\n".join(files)
    write_text(folder / "index.md", f"{index}\n\n```{{toctree}}\n:hidden:\n\n{listing}\n```\n")


def _pages() -> dict[str, Entries]:
    names = [*ll.__all__, *(name for name in dir(ll) if name not in ll.__all__)]
    left = {f"ll.{name}": getattr(ll, name) for name in names}
    left = {name: value for name, value in left.items() if not inspect.ismodule(value)}
    left |= _results(left) | {"Exercise": Exercise, "Verdict": Verdict}
    pages: dict[str, Entries] = {}
    for title, modules in TOPICS.items():
        pages[title] = {
            name: left.pop(name)
            for module in modules.split()
            for name in list(left)
            if left[name].__module__.endswith(f".{module}")
        }
    pages[title] |= left
    for title, package in PACKAGES.items():
        prefix = package.__name__.replace("lessons_lib", "ll")
        pages[title] = {f"{prefix}.{name}": getattr(package, name) for name in package.__all__}
    pages["Scenes"] |= _results(pages["Scenes"])
    pages["Widgets"] |= {"Widget": Widget, "View": View}
    return pages


def _results(entries: Entries) -> Entries:
    """The library's classes that these functions return, and that have no name in `ll`."""
    returned = [f.__annotations__.get("return") for f in entries.values() if inspect.isfunction(f)]
    return {
        kind.__name__: kind
        for kind in returned
        if inspect.isclass(kind)
        and kind.__module__.startswith("lessons_lib")
        and kind.__name__ not in dir(ll)
    }


def _entry(full_name: str, value: Any) -> str:
    module, _, name = full_name.rpartition(".")
    option = f":module: {module}\n" if module else ""
    if isinstance(value, ll.Protocol):
        rules = "\n".join(f"| {rule} | {words} |" for rule, words in value.rules())
        return _directive("data", name, option, f"| Rule | Value |\n|:--|:--|\n{rules}")
    if isinstance(value, dict):
        items = "\n".join(f"- `{key!r}`: `{each!r}`" for key, each in value.items())
        return _directive("data", name, option, items)
    if inspect.isclass(value):
        body = [_docstring(value), *_members(value), _source(value)]
        made_by_hand = module and not issubclass(value, Exception)
        signature = _signature(value) if made_by_hand else _fields(value)
        return _directive("class", name + signature, option, "\n\n".join(body))
    body = [_docstring(value), _source(value)]
    return _directive("function", name + _signature(value), option, "\n\n".join(body))


def _fields(kind: type) -> str:
    return f"({', '.join(kind._fields)})" if hasattr(kind, "_fields") else ""


def _members(kind: type) -> Iterator[str]:
    """Methods and properties, its own first and then those inherited within the library."""
    members: Entries = {}
    for base in kind.__mro__:
        if base.__module__.startswith("lessons_lib"):
            members |= {name: each for name, each in vars(base).items() if name not in members}
    for name, member in members.items():
        if name.startswith("_"):
            continue
        if isinstance(member, property | cached_property):
            yield _directive("property", name, "", _docstring(member), depth=4)
        elif inspect.isfunction(member):
            signature = name + re.sub(r"^\(self(, )?", "(", _signature(member))
            yield _directive("method", signature, "", _docstring(getattr(kind, name)), depth=4)


def _directive(kind: str, signature: str, options: str, body: str, depth: int = 5) -> str:
    fence = ":" * depth
    return f"{fence}{{py:{kind}}} {signature}\n{options}\n{body}\n{fence}\n"


def _signature(function: Callable[..., Any]) -> str:
    """Names and defaults. The types are in the source, which is shown below each entry."""
    signature = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    text = str(inspect.Signature(bare))
    result = signature.return_annotation
    if inspect.isclass(result) and result is not signature.empty:
        text += f" -> {result.__name__}"
    return re.sub(r"<[^<>]+>", "...", text)


def _docstring(value: Any) -> str:
    """A docstring is Markdown already, but for its examples."""
    example = re.compile(r"^>>> .*(?:\n.+)*", re.MULTILINE)
    module = inspect.getmodule(getattr(value, "fget", None) or getattr(value, "func", value))
    return example.sub(
        lambda found: f"```pycon\n{_as_a_reader_types_it(found[0], vars(module))}\n```",
        inspect.getdoc(value) or "",
    )


def _as_a_reader_types_it(example: str, known: Entries) -> str:
    """A doctest can use the bare names of its module. A reader needs `ll.` before them."""

    def in_full(name: re.Match[str]) -> str:
        return _public_names().get(id(known.get(name[0])), name[0])

    call_or_constant = re.compile(r"(?<![\w.\"'])(\w+(?=\()|[A-Z][A-Z0-9]+\b)")
    typed = re.compile(r"^(>>>|\.\.\.) .*", re.MULTILINE)
    return typed.sub(lambda line: call_or_constant.sub(in_full, line[0]), example)


@cache
def _public_names() -> dict[int, str]:
    entries = [entry for page in _pages().values() for entry in page.items()]
    return {id(value): name for name, value in entries if name.startswith("ll.")}


def _summary(value: Any) -> str:
    if isinstance(value, ll.Protocol):
        return f"The rules of the `{value.name}` protocol."
    if isinstance(value, dict):
        return f"By name: {', '.join(value)}."
    return _docstring(value).partition("\n\n")[0].replace("\n", " ").replace("|", r"\|")


def _source(value: Any) -> str:
    place = value.__module__.replace(".", "/")
    return (
        f'<details class="web-source"><summary>Source, from {place}.py</summary>\n\n'
        f"`````{{code-block}} python\n:class: no-search\n\n{dedent(inspect.getsource(value))}`````"
        "\n\n</details>"
    )
