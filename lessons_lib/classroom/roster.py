"""The list of a class, and which hand-in belongs to whom on it."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from .downloads import PARTICIPANT
from .register import Student

_WHOLE_NAME = re.compile(r"(student|full)name|(学生|学员)?姓名")
_NAME = re.compile(
    rf"(first|given|last|family|sur)?name|student|名字|姓氏?|名|{_WHOLE_NAME.pattern}"
)
_ID = re.compile(
    r"(student|user|sisuser|sislogin|login)?id|(id|student)(number|no)|username|identifier"
    r"|(学生|学员)?(学号|工号|学工号|学籍号)|学生编号"
)
# How the rows begin that Canvas and spreadsheets add to a list of students.
_NO_STUDENT = re.compile(
    r"pointspossible|((grand)?total|合计|总计|总人数|共(?=\d))\d*(students\d*|人)?"
)


@dataclass(frozen=True)
class Enrolled:
    """One student on the roster. An LMS's export can give them several ids."""

    name: str
    ids: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        """The first id that lasts from one assignment to the next."""
        return next((each for each in self.ids if not each.startswith(PARTICIPANT)), "")


def read_roster(path: Path) -> list[Enrolled]:
    """The students of a table with a column of names or ids, such as an LMS exports."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    try:
        tables = {sign: list(csv.reader(io.StringIO(text), delimiter=sign)) for sign in ",;\t"}
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV file: {error}") from None
    # The header is the row with the most known columns, under the separator that shows them.
    headers = [
        (len(_columns(row, _NAME) + _columns(row, _ID)), sign, number)
        for sign, table in tables.items()
        for number, row in enumerate(table[:20])
    ]
    known, sign, start = max(headers, key=lambda header: header[0], default=(0, "", 0))
    if not known:
        raise InputError(f"{path} needs a header with a column called name, or id, or both.")
    header, *rows = tables[sign][start:]
    names = _columns(header, _WHOLE_NAME)[:1] or _columns(header, _NAME)
    roster: list[Enrolled] = []
    for number, row in enumerate(rows, start + 2):
        if any("\n" in cell and cell.count(sign) >= len(header) - 1 > 0 for cell in row):
            raise InputError(f"In row {number} of {path}, a quotation mark takes in the next rows.")
        ids = tuple(each.removesuffix(".0") for each in _cells(row, _columns(header, _ID)))
        name = " ".join(_cells(row, names)) or "".join(ids[:1]) or f"Row {number} of the roster"
        first = next((cell for cell in row if cell.strip()), "")
        is_student = first and not _NO_STUDENT.fullmatch(_squeezed(first)) and row != header
        is_twice = ids and "+" not in ids[0] and Enrolled(name, ids) in roster  # 2E+09 is no id.
        if is_student and not is_twice:
            roster.append(Enrolled(name, ids))
    if not roster:
        raise InputError(f"{path} lists no students.")
    return roster


def find_on_roster(student: Student, roster: list[Enrolled]) -> list[Enrolled]:
    """Everyone who could have handed this in. An id and a name that disagree are no match.

    >>> roster = [Enrolled("Élève, Anna"), Enrolled("Other", ("4021",))]
    >>> [find_on_roster(Student("", name), roster)[0].name for name in ["annaeleve", "4021_x"]]
    ['Élève, Anna', 'Other']
    """
    words = _words(student.name)
    typed = "" if student.lms_id else " ".join(words)  # A student's own name for a file.
    numbers = set(re.findall(r"[a-z]*\d{3,}|^\d+", typed))
    ids = {_squeezed(student.lms_id), "".join(words), *numbers, *re.findall(r"\d{3,}", typed)} - {
        ""
    }
    ids |= {word for word in typed.split() if re.search(r"\d{3}", word)}
    by_id = [one for one in roster if ids & set(map(_squeezed, one.ids))]
    names = {"".join(words), re.sub(r"\d", "", "".join(words))}
    names |= {"".join(words).replace(number, "") for number in numbers}
    by_name = [one for one in roster if names & _either_way_round(one.name)]
    if by_id and by_name:
        return [one for one in by_id if one in by_name] or by_id + by_name
    if agreeing := [one for one in by_id if is_named(student, one)]:
        return agreeing
    if by_id:  # An LMS gives a name. What stands beside an id in a file's name may be any words.
        return [] if student.lms_id else by_id + [one for one in roster if _is_in(student, one)]
    lengths = set(map(len, numbers))  # A number as long as somebody's id is somebody else's id.
    return [one for one in by_name if not lengths & set(map(len, one.ids))]


def is_named(student: Student, one: Enrolled) -> bool:
    """Whether a hand-in's name agrees with the roster's. So it does if either is only an id."""
    rest = _squeezed(student.name)
    for word in sorted([*_words(one.name), *map(_squeezed, one.ids)], key=len, reverse=True):
        rest = rest.replace(word, "", 1)
    return not rest or one.name in one.ids or _is_in(student, one)


def _is_in(student: Student, one: Enrolled) -> bool:
    return any(name in _squeezed(student.name) for name in _either_way_round(one.name))


def _columns(row: list[str], pattern: re.Pattern[str]) -> list[int]:
    """Where a heading fits, be it one of two with a slash between, or with a remark after it."""
    headings = [re.split("[/／]", re.split("[(（]", text)[0]) for text in row]
    return [
        n for n, parts in enumerate(headings) if any(map(pattern.fullmatch, map(_squeezed, parts)))
    ]


def _cells(row: list[str], columns: list[int]) -> list[str]:
    return [" ".join(text.split()) for n, text in enumerate(row) if n in columns and text.strip()]


def _words(text: str) -> list[str]:
    """The words in lower case and without accents. The vowel signs of Hindi or Thai stay."""
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in letters).split()


def _squeezed(text: str) -> str:
    return "".join(_words(text))


def _either_way_round(name: str) -> set[str]:
    words = _words(name)
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}
