"""Text files with a box on each line, as YOLO, KITTI and the VOC devkit write them."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lessons_lib.metrics.arrays import Floats, Ints
from lessons_lib.metrics.data.ids import Coded, Id
from lessons_lib.readers.files import Encoding, files_in, stem
from lessons_lib.readers.parsed import clean_id, error_at

NUMBER = re.compile(r"(?<![^\s,;])[-+]?\.?\d[\d.e+-]*(?![^\s,;])")


def holds_labels(lines: list[str]) -> bool:
    """Whether some line is mostly numbers, unlike those of a list of classes or images, or notes.

    >>> holds_labels(["0 cat", "1 dog"]), holds_labels(["0 0.5 0.5 0.1 0.1"])
    (False, True)
    """
    return any(len(NUMBER.findall(line)) >= max(2, len(line.split()) / 2) for line in lines)


def label_files(path: Path) -> list[str]:
    """The .txt files of a folder, except a list of classes or a README; or the file given."""
    files = files_in(path, ".txt")
    return [file for file in files if stem(file).lower().split(".")[0] not in ("classes", "readme")]


def is_number(text: str) -> bool:
    """Whether this is a number as programs write them.

    >>> is_number("-1e3"), is_number("1,5")
    (True, False)
    """
    try:
        float(text)
    except ValueError:
        return False
    return text.isascii() and "_" not in text


class Lines:
    """The lines of some files that are not blank, as the rows of one table."""

    def __init__(self, path: Path, encoding: Encoding) -> None:
        self.encoding = encoding
        self.path, files, counts = path, label_files(path), []
        self.files: list[str] = []
        self.skipped: list[str] = []
        self.text: list[str] = []
        for file in files:
            lines = list(filter(None, map(str.strip, encoding.read(file).splitlines())))
            if lines and len(files) > 1 and not holds_labels(lines):
                self.skipped.append(file)
                continue
            self.files.append(file)
            self.text += lines
            counts.append(len(lines))
        if files and not self.files:
            raise error_at(files[0], "no line here is a label. Give the folder of label files.")
        self.stems: list[Id] = [clean_id(stem(file)) for file in self.files]
        self.file_index: Ints = np.repeat(np.arange(len(counts)), counts)

    def per_file(self, values: list[Id]) -> Coded:
        """A column that gives each row the value of its file."""
        used, index = np.unique(self.file_index, return_inverse=True)
        return Coded([values[i] for i in used], index)

    def where(self, row: int) -> str:
        """The file and line of a row."""
        file = self.files[self.file_index[row]]
        lines = [
            n for n, line in enumerate(self.encoding.read(file).splitlines(), 1) if line.strip()
        ]
        return f"{file}, line {lines[row - np.searchsorted(self.file_index, self.file_index[row])]}"

    def field_counts(self) -> Ints:
        """How many fields each row has."""
        return np.fromiter(map(len, map(str.split, self.text)), np.int64, len(self.text))

    def numbers(self, rows: Sequence[int] | Ints, count: int, layout: str) -> Floats:
        """The last `count` fields of these rows. `layout` says what a line should hold."""
        if not len(rows):
            return np.zeros((0, count))
        text = self.text if len(rows) == len(self.text) else [self.text[row] for row in rows]
        try:
            return np.loadtxt(text, usecols=range(-count, 0), comments=None, ndmin=2)
        except ValueError as error:
            for row, line in zip(rows, text):
                for field in line.split()[-count:]:
                    if not is_number(field):
                        message = f"{field[:40]!r} is not a number. {layout}"
                        raise error_at(self.where(row), message) from None
            raise error_at(self.files[0], f"{error} {layout}") from None

    def all_or_no_scores(self, scored: np.ndarray, layout: str) -> bool:
        """Whether the rows have scores. Raises if only some of them do."""
        usual = bool(2 * scored.sum() >= max(len(scored), 1))
        if (different := scored != usual).any():
            fault = "has no score, or lacks a number" if usual else "has a number too many"
            where = self.where(int(different.argmax()))
            raise error_at(where, f"unlike the other lines, this one {fault}. {layout}")
        return usual
