"""The CSV of grades, each student's feedback page and the class page, from nbgrader's gradebook."""

import csv
import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from ..files import write_whole
from ..language import N_
from .class_page import Result, class_page
from .downloads import without_copy_suffix
from .feedback import feedback_page, role_of
from .inert import make_inert
from .register import File, Register, Student
from .roster import Enrolled, find_on_roster, is_named

_FAULTS = {
    "is not a notebook": N_("The file is not a notebook."),
    "is not this assignment": N_("The file is not this assignment."),
}


def as_text(value: str) -> str:
    """A value that a spreadsheet will not run as a formula, or change by reading it as a number.

    >>> [as_text(value) for value in ["=1+1", "007", "4021", "学生"]]
    ["'=1+1", "'007", '4021', '学生']
    """
    is_safe = not value or value[0].isalpha() or re.fullmatch(r"[1-9][0-9]{0,10}", value)
    return value if is_safe else f"'{value}"


def write_results(
    register: Register, roster: list[Enrolled], report: Callable[[str], object] = print
) -> Path:
    """Write a feedback page and a row for every student. A manual grade replaces the checker's."""
    course, assignment = register.course, register.assignment
    roles = [role for role in map(role_of, register.released.cells) if "points" in role]
    points = {r["grade_id"]: r["points"] for r in roles if r.get("grade") or r.get("task")}
    students = sorted(register.students.values(), key=lambda one: one.folder.casefold())
    matches = {student.folder: find_on_roster(student, roster) for student in students}
    rows, results = [], []
    with course.gradebook() as gradebook:
        for student in students:
            row, result = _one_student(register, gradebook, student)
            doubts = _identity_notes(student, students, matches if roster else {})
            row["id"] = _id_of(student, roster, matches)
            rows.append(row | {"notes": " ".join([*row["notes"], *doubts])})
            if result.cells:
                results.append(result)
            else:
                report(f"Not graded: {student.name}: {row['notes'][0]}")
    absent = _absent_rows(roster, matches, points)

    header = ["student", "id", "total", "out of", *points, "status", "notes", "file", "feedback"]
    text = io.StringIO()
    writer = csv.DictWriter(text, [*header, "on time"], quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow({name: as_text(name) for name in writer.fieldnames})
    writer.writerows({name: _csv_cell(row[name]) for name in row} for row in rows + absent)
    path = course.root / "marks" / f"{assignment}.csv"
    course.write(path, text.getvalue().encode("utf-8-sig"))  # Excel needs the byte-order mark.
    page = class_page(register, points, results, rows + absent)
    course.write(path.with_suffix(".html"), page.encode())
    report(
        f"Graded: {len(results)}. Not graded: {len(rows) - len(results)}. "
        + f"No hand-in: {len(absent)}. " * bool(roster)
        + f"With notes to read: {sum(bool(row['notes']) for row in rows)}."
    )
    return path


def _one_student(
    register: Register, gradebook: Any, student: Student
) -> tuple[dict[str, Any], Result]:
    """Write the student's feedback page. Returns their row, and their part of the class page."""
    course, assignment, latest = register.course, register.assignment, student.latest
    gradebook.update_or_create_student(student.folder)
    submission = gradebook.update_or_create_submission(assignment, student.folder)
    entry = gradebook.find_submission_notebook(assignment, assignment, student.folder)
    cells, given = _graded_cells(register, student), register.hand_out_of(student)
    if not cells:  # Do not keep the points of an earlier hand-in.
        for grade in entry.grades:
            grade.auto_score = 0
        gradebook.db.commit()

    problem = "" if cells else _problem(student)
    penalty = submission.late_submission_penalty or 0
    total = max(0, sum(grade.score for grade in entry.grades) - penalty)
    is_late = bool(latest and latest.late) or submission.total_seconds_late > 0
    earlier = [_total(file, entry) for file in student.files if file.copy == student.on_time]
    on_time = earlier[0] if earlier else None
    page = course.of_student("feedback", student.folder, assignment).with_suffix(".html")
    values = {"name": student.name, "assignment": assignment, "problem": problem, "total": total}
    values |= {"penalty": penalty, "on_time": on_time}
    course.write(page, feedback_page(cells, entry, given, **values))

    notes = [f"{problem} {student.failure}".strip()] if problem else []
    notes += ["Late."] if is_late else []
    notes += [f"On time they had {on_time:g}."] if on_time is not None else []
    notes += [f"Late penalty of {penalty:g}."] if penalty else []
    notes += _file_notes(register, student, entry) + _grade_notes(entry, cells)
    scores = {grade.name: grade.score for grade in entry.grades}
    row = scores | {"student": student.name, "total": total}
    row |= {"out of": entry.max_score, "status": "not marked" if problem else "marked"}
    row |= {"notes": notes, "file": latest.name if latest else ""}
    row |= {"feedback": page.relative_to(course.root).as_posix()}
    row |= {"on time": on_time if is_late else total}
    waiting = {g.name for g in entry.grades if g.auto_score is None and g.manual_score is None}
    return row, Result(student.name, total, scores, waiting, cells)


def _graded_cells(register: Register, student: Student) -> list[NotebookNode]:
    """The cells as they ran. What an earlier edition graded is brought up to date here."""
    path = register.course.of_student("autograded", student.folder, register.assignment)
    if not path.exists():
        return []
    notebook = nbformat.read(path, as_version=4)
    before = nbformat.v4.writes(notebook)
    make_inert(notebook, register.released)
    if (after := nbformat.v4.writes(notebook)) != before:
        write_whole(path, after.encode(errors="replace"))
    return notebook.cells


def _total(file: File, entry: Any) -> float | None:
    """The total that a file gets. A manual grade holds for each of a student's files."""
    if not file.scores:
        return None
    return sum(
        file.scores.get(grade.name, 0) + (grade.extra_credit or 0)
        if grade.manual_score is None
        else grade.score
        for grade in entry.grades
    )


def _csv_cell(value: str | float | None) -> str | float:
    if value is None or isinstance(value, str):
        return as_text(value or "")
    return int(value) if value == int(value) else round(value, 4)


def _problem(student: Student) -> str:
    """Why there is no grade, in English. The feedback page translates it."""
    if student.latest and student.latest.fault:
        return _FAULTS.get(student.latest.fault, f"The file {student.latest.fault}.")
    return N_("The notebook could not be run.") if student.failure else N_("There is no notebook.")


def _file_notes(register: Register, student: Student, entry: Any) -> list[str]:
    notes = []
    if student.latest and not (student.latest.fault or register.work_in(student, student.latest)):
        notes.append("The notebook has no answers. Was it the right file?")
    if len(register.candidates(student)) > 1:
        notes.append("Cannot tell which notebook was meant, so the best one counts.")
    for file in student.files:
        total = _total(file, entry)
        fault = file.fault or ("" if register.work_in(student, file) else "has no answers")
        about = fault or (f"gets {total:g}" if total is not None else "")
        if file is not student.latest and not (
            student.latest and file.copy in student.latest.parts
        ):
            notes.append(f"Also handed in: {file.name}{about and f', which {about}'}.")
    return notes


def _grade_notes(entry: Any, cells: list[NotebookNode]) -> list[str]:
    notes = [note for cell in cells for note in cell.metadata.get("notes", [])]
    errors = [o for cell in cells for o in cell.get("outputs", []) if o.output_type == "error"]
    if left_out := sum(error.ename == "LeftOut" for error in errors):
        notes.append(f"Cells left out because they hung or stopped Python: {left_out}.")
    for grade in entry.grades:
        if grade.manual_score is not None:
            notes.append(f"Manual grade for {grade.name} (automatic: {grade.auto_score or 0:g}).")
        elif grade.auto_score is None:
            notes.append(f"Needs a manual grade for {grade.name}.")
    return notes


def _id_of(student: Student, roster: list[Enrolled], matches: dict[str, list[Enrolled]]) -> str:
    """The roster's id if the match is sure, or else the LMS's, unless that is another's there."""
    found = matches[student.folder]
    is_sure = len(found) == 1 and list(matches.values()).count(found) == 1
    if is_sure and found[0].id:
        return found[0].id
    is_taken = any(student.lms_id in one.ids and [one] != found for one in roster)
    return "" if is_taken else student.lms_id


def _identity_notes(
    student: Student, students: list[Student], matches: dict[str, list[Enrolled]]
) -> list[str]:
    """Where the files' names leave it open who a student is."""
    found, notes = matches.get(student.folder, []), []
    if len(found) > 1:
        fitting = " and ".join(f"{one.name} {one.id}".strip() for one in found)
        notes.append(f"Fits {len(found)} students on the roster: {fitting}.")
    elif found and not is_named(student, found[0]):
        notes.append(f"Only the id shows that this is {found[0].name}.")
    elif matches and not found:
        notes.append("Not on the roster.")
    name = without_copy_suffix(student.name).casefold()
    for other in students:
        is_alike = without_copy_suffix(other.name).casefold() == name
        is_alike |= len(found) == 1 and matches[other.folder] == found
        if is_alike and other is not student and not (student.lms_id and other.lms_id):
            notes.append(f"Cannot tell whether this is the same student as {other.name}.")
    return notes


def _absent_rows(
    roster: list[Enrolled], matches: dict[str, list[Enrolled]], points: dict[str, float]
) -> list[dict[str, Any]]:
    """A row for each student on the roster to whom no hand-in surely belongs."""
    unknown = sum(not found for found in matches.values())
    doubt = f"Check the rows that are not on the roster: {unknown}." if unknown else ""
    rows = []
    for one in roster:
        if [one] in matches.values():
            continue
        row = {"student": one.name, "id": one.id, "out of": sum(points.values())}
        if possible := [folder for folder, found in matches.items() if one in found]:
            notes = f"Cannot tell whether this student handed in {' or '.join(possible)}."
            rows.append(row | {"status": "unclear", "notes": notes})
        else:
            zeros = dict.fromkeys(["total", *points], 0)
            rows.append(row | zeros | {"status": "nothing handed in", "notes": doubt})
    return rows
