"""A reader's own files in a notebook, where old variables and open tabs outlive a change."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any
from weakref import WeakSet

import numpy as np
from IPython import get_ipython
from IPython.display import Markdown, display

from .errors import PLACE, InputError
from .files import has_content, write_whole
from .metrics.data import Detections, Truth
from .metrics.protocol import Protocol
from .metrics.selection import select_classes
from .readers import load
from .report import write_report
from .tables import printable
from .workbook import MANIFEST

_PHOTOGRAPHS = "data/photos"
_LOADED: "WeakSet[YourFiles]" = WeakSet()


class YourFiles:
    r"""Two paths, and the boxes read from them. It says whose they are each time they are used.

    >>> import lessons_lib as ll
    >>> files = ll.YourFiles("truth.json", "detections.json")
    >>> files.boxes()
    Traceback (most recent call last):
    lessons_lib.errors.InputError: No files are loaded. Fix the cell with the two paths, and run it.
    """

    def __init__(self, truth: Path | str, detections: Path | str) -> None:
        self.truth, self.detections = truth, detections

    def load(
        self, *, classes: Any = None, protocol: Protocol | str = "coco", **options: Any
    ) -> tuple[Truth, Detections]:
        """Read the files as `ll.load` does, and keep any `classes` as `ll.select_classes` does."""
        _LOADED.discard(self)
        if shell := get_ipython():
            shell.events.register("post_run_cell", _after_a_cell)
        self._boxes = load(self.truth, self.detections, **options)
        if classes is not None:  # KITTI's vans stay, but no step may count them as missed
            truth, detections = select_classes(*self._boxes, classes, protocol=protocol)
            vans = ~np.isin(truth.labels, select_classes(*self._boxes, classes)[0].labels)
            self._boxes = truth.replace(difficult=truth.difficult | vans), detections
        _LOADED.add(self)
        return self.boxes()

    def boxes(self) -> tuple[Truth, Detections]:
        """Print the two paths, and return their boxes. After a failed load there are none."""
        if self not in _LOADED:
            raise InputError("No files are loaded. Fix the cell with the two paths, and run it.")
        if get_ipython():  # for the rest of this cell, cures speak of `files.load` and PROTOCOL
            PLACE.set("cell")
        for role, path in [("Truth:     ", self.truth), ("Detections:", self.detections)]:
            is_the_books = Path(path).resolve().parent == Path(_PHOTOGRAPHS).resolve()
            is_the_books &= Path(path).name in ("truth.json", "detections.json")
            whose = "the book's photographs, NOT your file" if is_the_books else "yours"
            print(f"{role} {printable(str(path))}  ({whose})")
        return self._boxes

    def write_report(self, **options: Any) -> Path:
        """Write report-N-NAME.html and link to it. The options are those of `ll.write_report`.

        A report is never replaced, because a tab that has it open would go on showing the old one.
        """
        with TemporaryDirectory() as scratch:
            write_report(Path(scratch, "page.html"), *self.boxes(), **options)
            page = Path(scratch, "page.html").read_bytes()
        in_workbook = Path(Path(MANIFEST).name).exists()
        path = self._report_path(Path() if in_workbook else Path(mkdtemp()), page)
        write_whole(path, page)
        if in_workbook:
            display(Markdown(f"[Open the report]({path}) on these files: `{path}`"))
        else:
            print("Outside a workbook the report goes to a temporary folder.")
        return path

    def _report_path(self, folder: Path, page: bytes) -> Path:
        """The file that already has this page, or else one with the next number."""
        detections = Path(self.detections).resolve()
        name = re.sub(r"\W+", "-", f"{detections.parent.name}-{detections.stem}")[-50:].strip("-")
        last = 0
        for path in folder.glob("report-*.html"):
            if found := re.fullmatch(r"report-(\d+)-(.*)", path.stem):
                if found[2] == name and has_content(path, page):
                    return path
                last = max(last, int(found[1]))
        return folder / f"report-{last + 1}-{name}.html"


def _after_a_cell(result: Any) -> None:
    """A mistyped path can stop its cell before the load begins. That is a failed load too."""
    PLACE.set("script")
    if result and not result.success and "YourFiles(" in result.info.raw_cell:
        _LOADED.clear()
