"""Who handed in which file, going by the names that learning management systems give them."""

import os
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ..workbook.folder import book_folder

PARTICIPANT = "Participant "  # Moodle's word for its number, which is new for each assignment
# NAME_PARTICIPANT_assignsubmission_file_, as a folder or in front of the file's name.
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_")
# ASSIGNMENT_USER_attempt_TIME_FILE, with a receipt that ends in TIME.txt.
_BLACKBOARD = re.compile(r"(?P<who>.+?)_attempt_(?P<time>\d{4}(-\d\d){5})(?P<rest>.*)")
# NAME[_LATE]_USER_UPLOAD_FILE, or [LATE_]anon_CODE_UPLOAD_FILE when grading is anonymous.
_UPLOAD = r"_(?:(?P<upload>\d+)_.|(?:text|link)\.html$)"
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[a-zA-Z0-9]+)" + _UPLOAD)
# Of three numbers in a row, a first of up to two digits before two longer ones ends a group's name.
_GROUP = r"(?:_\d\d?(?=_\d{3,}_(?:\d{3,}_|text\.|link\.)))?"
_LETTER = r"[\w\u0300-\U0001ffff]"  # \w alone lacks the vowel signs of Hindi or Thai.
_CANVAS = re.compile(rf"(?P<name>{_LETTER}*?{_GROUP})(?P<late>_LATE)?_(?P<id>\d+){_UPLOAD}")
# What browsers, file managers and Jupyter add to the name of a second copy.
_COPY = re.compile(r"(\s*[(（]\d{1,2}[)）]|( - | |-)(copy ?\d*|副本|的副本))+$", re.IGNORECASE)
_STUDENT_ID = re.compile(r"\d{3}|^[a-zA-Z]?\d+[-_ ]\D")


@dataclass(frozen=True)
class HandIn:
    """One file. `key` is the same for all of a student's files, and `order` rises with time."""

    path: Path
    key: str
    name: str
    lms_id: str = ""
    order: int = 0
    late: bool = False
    is_receipt: bool = False
    as_named: str = ""  # the key before a copy's suffix was taken off


def find_hand_ins(folder: Path, assignment: str = "") -> list[HandIn]:
    """Every file in an unzipped download, with its student.

    Without an LMS's pattern, the student is the name of the file's folder, or of the file.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     Path(folder, "studenta_LATE_4021_88310_work.ipynb").touch()
    ...     [(one.name, one.lms_id, one.late) for one in find_hand_ins(Path(folder))]
    [('studenta', '4021', True)]
    """
    found = (path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir())
    paths = sorted(path for path in found if not any(map(_is_system_file, path.parts)))
    if _is_wrapped(paths, assignment):
        return find_hand_ins(folder / paths[0].parts[0], assignment)
    parts = [[unicodedata.normalize("NFC", part) for part in path.parts] for path in paths]
    # Both halves of Blackboard's ASSIGNMENT_USER may hold underscores; all files share the first.
    prefixes = [match["who"] for *_, last in parts if (match := _BLACKBOARD.match(last))]
    title_length = os.path.commonprefix(prefixes).rfind("_") + 1
    not_canvas = _false_canvas_names({names[-1] for names in parts})

    hand_ins = []
    for path, names in zip(paths, parts):
        one = _moodle(folder / path, names) or _blackboard(folder / path, names[-1], title_length)
        if not one and names[-1] not in not_canvas:
            one = _canvas(folder / path, names[-1])
        hand_ins.append(one or _plain(folder / path, names, assignment))
    return hand_ins


def without_copy_suffix(name: str) -> str:
    """The name of the file that this one is named as a copy of.

    >>> [without_copy_suffix(name) for name in ["a (1)", "a - Copy (2)", "a-Copy1", "a_1"]]
    ['a', 'a', 'a', 'a_1']
    """
    return _COPY.sub("", name)


def _is_system_file(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def _is_wrapped(paths: list[Path], assignment: str) -> bool:
    """Whether unzipping put the whole class into one more folder."""
    tops = {path.parts[0] for path in paths}
    several = sum(path.suffix.lower() == ".ipynb" for path in paths) > 1
    given = {(f"{title}.ipynb",) for title in _titles(assignment)}
    is_a_students = any(path.parts[1:] in given for path in paths)
    return len(tops) == 1 and several and not is_a_students and not _MOODLE.match(tops.pop())


def _titles(assignment: str) -> list[str]:
    """The names under which students were given their notebooks."""
    return [assignment, *(path.stem for path in book_folder().glob("chapters/*.ipynb"))]


def _moodle(path: Path, parts: list[str]) -> HandIn | None:
    match = next(filter(None, map(_MOODLE.match, parts)), None)
    if not match:
        return None
    return HandIn(path, f"Moodle {match['id']}", match["name"], PARTICIPANT + match["id"])


def _blackboard(path: Path, name: str, title_length: int) -> HandIn | None:
    if not (match := _BLACKBOARD.match(name)):
        return None
    who, time = match["who"], int(match["time"].replace("-", ""))
    user, is_receipt = who[title_length:], match["rest"] == ".txt"
    return HandIn(path, f"Blackboard {who}", user, user, time, is_receipt=is_receipt)


def _false_canvas_names(names: set[str]) -> set[str]:
    """Names that look like Canvas's but repeat an upload or user number, as Canvas never does."""
    matches = [match for match in map(_CANVAS.match, names) if match]
    uploads = Counter(match["upload"] for match in matches if match["upload"])
    users = Counter(user for user, _ in {(match["id"], match["name"]) for match in matches})
    return {m.string for m in matches if uploads[m["upload"]] > 1 or users[m["id"]] > 1}


def _canvas(path: Path, name: str) -> HandIn | None:
    match = _CANVAS_ANONYMOUS.match(name) or _CANVAS.match(name)
    if not match:
        return None
    upload, late = int(match["upload"] or 0), bool(match["late"])
    return HandIn(path, f"Canvas {match['id']}", match["name"], match["id"], upload, late)


def _plain(path: Path, parts: list[str], assignment: str) -> HandIn:
    name = parts[0] if len(parts) > 1 else Path(parts[0]).stem
    title = "|".join(map(re.escape, _titles(assignment)))
    as_named, original = (
        re.sub(rf"[-_ ]({title})$|^({title})[-_ ]", "", each)
        for each in [name, without_copy_suffix(name)]
    )
    # Only an id shows that NAME(1) is the same student as NAME, and not another of that name.
    name = original if _STUDENT_ID.search(original) and original != assignment else as_named
    return HandIn(path, name, name, as_named=as_named)
