"""CSV and TSV: a header that names the columns, then a row for each box."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import islice, product
from pathlib import Path

import numpy as np

from lessons_lib.metrics.arrays import Floats
from lessons_lib.metrics.data.ids import Coded
from lessons_lib.readers.columns import parsed_table
from lessons_lib.readers.files import Encoding
from lessons_lib.readers.header import Header
from lessons_lib.readers.parsed import Coder, Parsed, clean_id, coded, error_at

TITLE_ROWS = 30  # the header is looked for this far down
BATCH = 500  # rows turned into arrays at a time
NAMING = ("image", "image_id", "frame")
TEXT = (*NAMING, "label", "class_id")
OPTIONAL = ("crowd", "difficult", "ignore", "angle", "image_width", "image_height")
FLAGS = {"": "0", "false": "0", "no": "0", "true": "1", "yes": "1"}


class CsvFile:
    """A file's header, and its rows as text."""

    def __init__(self, path: Path, encoding: Encoding) -> None:
        self.path, self.text = path, encoding.read(path)
        self.decimal_marks: set[str] = set()
        top = io.StringIO(self.text[:100_000], newline=None).readlines()[:TITLE_ROWS]
        if not self.text.strip():
            raise error_at(path, "the file is empty. Export it again; a table needs its header.")
        tries = [
            (Header(next(csv.reader([line], delimiter=sep, skipinitialspace=True))), n, sep)
            for (n, line), sep in product(enumerate(top), ",;\t|")
        ]
        self.header, self.header_line, self.delimiter = min(tries, key=lambda t: len(t[0].missing))
        where = f"{path}, line {self.header_line + 1}"
        if missing := self.header.missing:
            raise error_at(where, f"the header lacks {' and '.join(missing)}. Name the columns so.")
        if repeated := self.header.repeated:
            raise error_at(where, f"two columns are called {repeated[0]!r}. Rename or remove one.")
        self.empty_images: list[list[str]] = []
        self.line_numbers: list[int] = []

    def where(self, row: int) -> str:
        """The file and line of a row."""
        return f"{self.path}, line {self.line_numbers[row]}"

    def rows(self) -> Iterator[list[str]]:
        """The rows with a box. One with only an image says that the image has no objects."""
        columns, width = self.header.columns, len(self.header.cells)
        in_a_box = [
            i for meaning, i in columns.items() if not meaning.startswith(("image", "frame"))
        ]
        lines = io.StringIO(self.text, newline=None)
        reader = csv.reader(
            islice(lines, self.header_line + 1, None),
            delimiter=self.delimiter,
            skipinitialspace=True,
            strict=True,
        )
        try:
            for row in reader:
                line = self.header_line + 1 + reader.line_num
                if len(row) != width:
                    if "".join(row[width:]).strip():
                        raise error_at(
                            f"{self.path}, line {line}",
                            f"the row has {len(row)} cells, but the header has {width}. Put quotes "
                            "around text that holds the separator, and use a decimal point.",
                        )
                    row = (row + [""] * width)[:width]
                if row[columns["box0"]].strip() or any(row[i].strip() for i in in_a_box):
                    self.line_numbers.append(line)
                    yield row
                else:
                    self.empty_images.append(row)
        except csv.Error as error:
            line = (self.line_numbers or [self.header_line + 1])[-1] + 1
            message = f"broken CSV ({error}). Check the quotes from here on."
            raise error_at(f"{self.path}, line {line}", message) from None

    def numbers(self, cells: Sequence[str], meaning: str) -> Floats:
        """One column of the latest rows, as numbers."""
        name = self.header.cells[self.header.columns[meaning]]
        start = len(self.line_numbers) - len(cells)
        if meaning in OPTIONAL:
            cells = [FLAGS.get(cell.strip().lower(), cell) for cell in cells]
        if meaning == "score" and "" in cells:  # a truth may leave its scores blank
            cells = [cell or "nan" for cell in cells]
        if self.delimiter != ",":
            joined = "".join(cells)
            self.decimal_marks |= {mark for mark in ".," if mark in joined}
            if len(self.decimal_marks) > 1:  # one of the two may separate thousands
                rarer = min((mark for mark in ".," if mark in joined), key=joined.count)
                row = next(i for i, cell in enumerate(cells) if rarer in cell)
                message = f"{name} is {cells[row]!r}, but numbers here hold both points and commas."
                raise error_at(self.where(start + row), f"{message} Use one decimal mark only.")
            if "," in joined:
                cells = [cell.replace(",", ".") for cell in cells]
        rest = iter(cells)
        try:
            return np.fromiter(map(float, rest), np.float64, len(cells))
        except ValueError:
            row = len(cells) - len(list(rest)) - 1
            found = repr(cells[row][:40]) if cells[row].strip() else "missing"
            message = (
                f"{name} is {found}. Give a plain number, with no unit or %, or remove the row."
            )
            raise error_at(self.where(start + row), message) from None


def read(path: Path, encoding: Encoding) -> Parsed:
    """The boxes of a table."""
    table = CsvFile(path, encoding)
    header, rows = table.header, table.rows()
    columns, rivals = header.columns, [i for each in header.rivals.values() for i in each]
    as_text = [*(columns[m] for m in TEXT if m in columns), *header.videos.values(), *rivals]
    coders = {i: Coder() for i in [*as_text, *header.before_frame]}
    pieces: dict[str, list[Floats]] = {m: [np.zeros(0)] for m in columns if m not in TEXT}
    while batch := list(islice(rows, BATCH)):
        cells = list(zip(*batch))
        for i, coder in coders.items():
            coder.add(cells[i])
        for meaning, numbers in pieces.items():
            numbers.append(table.numbers(cells[columns[meaning]], meaning))
    # The images without objects come last, after the rows that have a box.
    naming = [columns[meaning] for meaning in NAMING if meaning in columns]
    empty = [row for row in table.empty_images if all(clean_id(row[i]) for i in naming)]
    for i in {
        *naming,
        *header.videos.values(),
        *header.before_frame,
        *header.rivals.get("image", []),
    }:
        coders[i].add(row[i] for row in empty)
    return parsed_table(
        path,
        table.where,
        header,
        text={i: _whole_numbers(coder.column()) for i, coder in coders.items()},
        numbers={meaning: np.concatenate(numbers) for meaning, numbers in pieces.items()},
    )


def _whole_numbers(ids: Coded) -> Coded:
    """Turn ids such as "3.0" back into "3", if all are whole numbers, and merge equal ones."""
    whole = [str(value).removesuffix(".0") for value in ids.values]
    merged = coded(whole if all(map(str.isdecimal, whole)) else ids.values)
    return Coded(merged.values, merged.index[ids.index])
