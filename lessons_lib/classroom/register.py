"""Every student who has handed anything in, a copy of each file, and which one counts."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

from ..files import write_whole
from .chapters import checked_in, join_chapters
from .course import RESERVED_ON_WINDOWS, Course, digest
from .downloads import PARTICIPANT, HandIn
from .notebooks import Cell, places_in, read_cells, work_in, worked_in


@dataclass
class File:
    """A handed-in file. Of two, the one with the greater `when` is the later."""

    name: str
    copy: str  # its name in handed-in/ASSIGNMENT/STUDENT/
    when: list[float]  # the order that the LMS gives, then the download, then the file's time
    late: bool
    fault: str  # why it cannot be graded, if it cannot
    found_at: str = ""  # its path in the download
    may_be_back: bool = False  # seen after a later file, and nothing shows whether it was resent
    scores: dict[str, float] = field(default_factory=dict)  # its automatic points, if it was run
    scored: str = ""  # the digest of the settings under which it was run
    is_chapter: bool = False  # a chapter of the book, with some of the questions in it
    parts: list[str] = field(default_factory=list)  # the copies that were joined to make this one


@dataclass
class Student:
    """One row of the grades. `folder` is the student's id in nbgrader."""

    folder: str
    name: str
    lms_id: str = ""
    files: list[File] = field(default_factory=list)
    submitted: str = ""  # the copy that was last put in submitted/
    marked: str = ""  # the digest of all that the last grading depended on
    failure: str = ""  # why nbgrader could not grade it
    on_time: str = ""  # the copy that counted before a late one

    @property
    def latest(self) -> File | None:
        """The file that counts: the one that was submitted, or failing that the latest."""
        return max(self.files, key=lambda f: (f.copy == self.submitted, f.when), default=None)


def count_shared_cells(released: NotebookNode, content: bytes) -> tuple[int, int]:
    """How many of an assignment's graded cells a file holds: as given, and as in a chapter."""
    cells = read_cells(content) or []
    named = [Cell(name, True, "") for cell in cells for name in checked_in(cell)]
    graded = {i for i, cell in enumerate(released.cells) if is_grade(cell) or is_solution(cell)}
    return len(graded & {*places_in(released, cells)}), len(graded & {*places_in(released, named)})


class Register:
    """The students of one assignment, by the key that their downloads give them."""

    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment = course, assignment
        self.released = nbformat.read(course.release(assignment), as_version=4)
        self.hand_outs = course.hand_outs(assignment)
        self.students = {
            key: Student(**entry | {"files": [File(**file) for file in entry["files"]]})
            for key, entry in course.read_record(assignment).items()
        }
        for key, student in self.students.items():  # Editions 0.1 and 0.2 kept the bare number.
            if student.lms_id and key == f"Moodle {student.lms_id}":
                student.lms_id = PARTICIPANT + student.lms_id

    def save(self) -> None:
        """Write the register to the course."""
        entries = {key: asdict(student) for key, student in self.students.items()}
        self.course.save_record(self.assignment, entries)

    def collect(self, hand_ins: list[HandIn]) -> None:
        """Keep a copy of each file, and put the one that counts where nbgrader looks for it."""
        known = [file for student in self.students.values() for file in student.files]
        download = 1 + max((file.when[1] for file in known), default=0)
        with_work = {(one.key, one.order) for one in hand_ins if not one.is_receipt}
        arrived: dict[str, list[File]] = defaultdict(list)
        for one in hand_ins:
            if not (one.is_receipt and (one.key, one.order) in with_work):
                key = self._enrol(one)
                arrived[key].append(self._keep_copy(self.students[key], one, download))
        for key, files in arrived.items():
            student = self.students[key]
            joined = {file.copy: file for file in student.files if file.parts}
            student.files = [file for file in student.files if not file.parts]
            _add_files(student, files)
            made = {file.copy: file for file in self._join(student)}
            student.files += [joined.get(copy, file) for copy, file in made.items()]

        for student in self.students.values():
            if len(files := self.candidates(student)) == 1:
                self.submit(student, files[0])

        # A notebook may also have been put there by hand, or by nbgrader's own commands.
        folders = {student.folder for student in self.students.values()}
        for path in self.course.root.glob(f"submitted/*/{self.assignment}/{self.assignment}.ipynb"):
            if (folder := path.parts[-3]) not in folders:
                self.students.setdefault(folder, Student(folder, folder))
        self.save()

    def candidates(self, student: Student, on_time: bool = False) -> list[File]:
        """The file that counts, or several if the evidence leaves it open which was meant."""
        files = [file for file in student.files if not file.fault and not (on_time and file.late)]
        if joined := [file for file in files if file.parts]:
            return joined[-1:]
        files = [file for file in files if not file.is_chapter]
        if len(files) < 2:
            return files
        work = {file.copy: self.work_in(student, file) for file in files}
        files = [file for file in files if work[file.copy]] or files
        files.sort(key=lambda file: file.when, reverse=True)
        latest = files[0]

        def is_rival(file: File) -> bool:
            came_together = file.when[1] == latest.when[1] and file.late == latest.late
            has_more = len(work[file.copy]) > len(work[latest.copy])
            is_as_recent = file.when[0] == latest.when[0]
            return file.may_be_back or came_together and (is_as_recent or has_more)

        distinct: dict[tuple[Cell, ...], File] = {}
        for file in filter(is_rival, files):
            distinct.setdefault(tuple(self._cells(student, file)), file)
        return list(distinct.values())

    def work_in(self, student: Student, file: File) -> set[str]:
        """The cells that the student wrote or changed in this file."""
        cells = self._cells(student, file)
        return work_in(worked_in(self.hand_outs, cells), cells)

    def hand_out_of(self, student: Student) -> NotebookNode:
        """The assignment in the language of the student's notebook that counts."""
        path = self.course.of_student("submitted", student.folder, self.assignment)
        return worked_in(self.hand_outs, path.exists() and read_cells(path.read_bytes()) or [])

    def submit(self, student: Student, file: File) -> None:
        """Put the file that counts where nbgrader looks for it."""
        path = self.course.of_student("submitted", student.folder, self.assignment)
        if file.copy != student.submitted or not path.exists():
            self.course.write(path, _notebook_of(self._cells(student, file)))
        student.submitted = file.copy

    def copy_of(self, student: Student, file: File) -> Path:
        """Where the course keeps a file as it came."""
        return self.course.root / "handed-in" / self.assignment / student.folder / file.copy

    def _cells(self, student: Student, file: File) -> list[Cell]:
        path = self.copy_of(student, file)
        return read_cells(path.read_bytes() if path.exists() else b"") or []

    def _join(self, student: Student) -> list[File]:
        """One notebook of the chapters and the assignment that came on time, and one of all."""
        joined = []
        for on_time in [True, False]:
            files = [f for f in student.files if f.is_chapter and not (on_time and f.late)]
            files.sort(key=lambda file: (file.when[:2], file.name))
            if not files:
                continue
            filled_in = self.candidates(student, on_time)[::-1]
            chapters = [self._cells(student, file) for file in files]
            cells = [cell for file in filled_in for cell in self._cells(student, file)]
            given = worked_in(self.hand_outs, cells or chapters[-1])
            content = _notebook_of(join_chapters(given, chapters, cells))
            files += filled_in
            name, parts = " + ".join(file.name for file in files), [file.copy for file in files]
            when, late = max(file.when for file in files), any(file.late for file in files)
            copy = f"{digest(content, name.encode())[:12]}-joined.ipynb"
            joined.append(File(name, copy, when, late, fault="", parts=parts))
            write_whole(self.copy_of(student, joined[-1]), content)
        return joined

    def _enrol(self, one: HandIn) -> str:
        key = one.as_named if one.as_named in self.students else one.key  # A row keeps its grades.
        if key not in self.students:
            name = _valid_unicode(one.name)
            self.students[key] = Student(self._new_folder(one), name, one.lms_id)
            for old, student in list(self.students.items()):  # An earlier edition misread the name.
                if one.order and one.path.name in {file.name for file in student.files}:
                    self.students[key] = replace(
                        self.students.pop(old), name=name, lms_id=one.lms_id
                    )
        return key

    def _keep_copy(self, student: Student, one: HandIn, download: float) -> File:
        in_assignment = in_chapter = 0
        try:
            content, time = one.path.read_bytes(), one.path.stat().st_mtime
        except OSError as error:
            content, time, fault = b"", 0, f"cannot be read: {error.strerror}"
        else:
            given = worked_in(self.hand_outs, read_cells(content) or [])
            in_assignment, in_chapter = count_shared_cells(given, content)
            fault = "" if in_assignment or in_chapter else "is not this assignment"
            fault = "is not a notebook" if read_cells(content) is None else fault
        stem = re.sub(r"\W+", "-", one.path.stem).strip("-")[:50] or "unnamed"
        copy = f"{digest(content)[:12]}-{stem}{one.path.suffix[:10]}"
        when, path = [one.order, download, time], _valid_unicode(str(one.path.resolve()))
        file = File(_valid_unicode(one.path.name), copy, when, one.late, fault, path)
        file.is_chapter = bool(in_chapter and not in_assignment)
        write_whole(self.copy_of(student, file), content)
        return file

    def _new_folder(self, one: HandIn) -> str:
        name, number = _safe_name(one.name), one.lms_id.removeprefix(PARTICIPANT)
        name += f"_{_safe_name(number)}" * (number not in ("", one.name))
        name += "_" * bool(RESERVED_ON_WINDOWS.fullmatch(name))
        taken = {student.folder.casefold() for student in self.students.values()}
        names = (f"{name}-{number}" if number > 1 else name for number in count(1))
        return next(name for name in names if name.casefold() not in taken)


def _add_files(student: Student, arrived: list[File]) -> None:
    """Add one download's files. A known one was either handed in again, or is an old download's."""
    files = {file.copy: file for file in student.files}
    absent = [file for file in student.files if file.copy not in {each.copy for each in arrived}]
    for file in arrived:
        known = files.setdefault(file.copy, file)
        later = [other for other in absent if other.when[1] > known.when[1] and not other.fault]
        known.fault, known.is_chapter = file.fault, file.is_chapter
        if file.when[0]:  # The LMS gives the order.
            is_again = file.when[0] > known.when[0]
        else:
            is_again = bool(later) and all(file.when[2] > each.when[2] for each in [known, *later])
            is_untouched = known.found_at in ("", file.found_at)
            is_untouched &= all(other.found_at != file.found_at for other in later)
            known.may_be_back |= bool(later) and not is_again and not is_untouched
        if is_again:
            known.name, known.when, known.found_at = file.name, file.when, file.found_at
            known.late, known.may_be_back = file.late, False
        if (is_again or known is file) and not file.fault:
            for other in absent:
                other.may_be_back = False
    student.files = list(files.values())


def _safe_name(name: str) -> str:
    """A name that any file system takes, and that means nothing to nbgrader's patterns."""
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" or c == "_" else " " for c in name)
    return "-".join(kept.split())[:50] or "unnamed"


def _valid_unicode(name: str) -> str:
    return name.encode(errors="replace").decode()


def _notebook_of(cells: list[Cell]) -> bytes:
    """The cells alone, as a notebook that nbgrader can read whatever else was wrong with it."""
    notebook = nbformat.v4.new_notebook()
    for number, cell in enumerate(cells):
        make = nbformat.v4.new_code_cell if cell.is_code else nbformat.v4.new_markdown_cell
        metadata = {"nbgrader": {"grade_id": cell.name}}
        notebook.cells.append(make(cell.source, id=f"cell-{number}", metadata=metadata))
    return nbformat.writes(notebook).encode()
