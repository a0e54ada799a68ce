"""Try the code cells of each notebook on standard input as a browser would run them.

This is a program of its own, because it makes every package but NumPy impossible to import.
"""

import json
import os
import sys

import bridge

from lessons_lib import InputError, set_language

IN_A_BROWSER = sys.stdlib_module_names | {"numpy", "lessons_lib"}


class OnlyNumPy:
    """An import hook that refuses whatever the browser does not have."""

    def find_spec(self, name: str, *_: object) -> None:
        if name.partition(".")[0] not in IN_A_BROWSER:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def widget(source: str, _above: list[str]) -> str | None:
    """A widget's first view. None if it needs another cell, another package or a file."""
    try:
        return bridge.first_view(source)
    except (ModuleNotFoundError, NameError, InputError, FileNotFoundError):
        return None


def text(source: str, above: list[str]) -> str | None:
    """What the cell shows, or None if it cannot run."""
    shown = json.loads(bridge.run_cell(source, json.dumps([[each] for each in above])))
    return None if "error" in shown else shown["printed"] + shown.get("text", "")


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    set_language(sys.argv[2])
    sys.meta_path.insert(0, OnlyNumPy())
    tries = {"widget": widget, "text": text}
    print(json.dumps([tries[kind](source, above) for kind, source, above in json.load(sys.stdin)]))
