"""Grading a download from start to finish."""

import warnings
from collections.abc import Callable
from pathlib import Path

import nbformat
from nbgrader.converters import Autograde
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import OverwriteCells
from nbgrader.utils import determine_grade, is_grade

from ..errors import InputError
from .course import Course, digest
from .downloads import find_hand_ins
from .notebooks import merge_answers, read_cells, worked_in
from .register import File, Register, Student, count_shared_cells
from .results import write_results
from .roster import read_roster
from .sandbox import Sandbox
from .steps import RunIsolated


def grade(
    course: Course,
    download: Path,
    assignment: str | None = None,
    *,
    again: bool = False,
    isolate: bool = True,
    roster: Path | None = None,
    report: Callable[[str], object] = print,
) -> Path:
    """Grade what is new or changed, or with `again` everything. Returns the path of the CSV."""
    # SQLAlchemy remarks on how nbgrader adds a submission. It is saved all the same.
    warnings.filterwarnings("ignore", "Object of type .* not in session", module="nbgrader")
    assignment = _choose_assignment(course, download, assignment)
    course.update_release(assignment)
    settings = _settings(course, assignment)
    register = Register(course, assignment)
    hand_ins = find_hand_ins(download, assignment)
    hand_ins = [one for one in hand_ins if not (roster and one.path.resolve() == roster.resolve())]
    saved_roster = course.root / "roster.csv"
    enrolled = read_roster(roster or saved_roster) if roster or saved_roster.exists() else []
    if not hand_ins and not register.students and not enrolled:
        raise InputError(f"There are no files in {download}.")
    if [one.path for one in hand_ins] == [*download.glob("*.zip")] and len(hand_ins) == 1:
        raise InputError(f"{download} holds only {hand_ins[0].path.name}. Unzip it first.")
    private = [*course.config().Sandbox.private, str(course.root), str(download.resolve())]
    course.overrides.Sandbox.update({"private": private} | ({} if isolate else {"isolate": False}))
    Sandbox(config=course.config()).require()
    if roster:
        course.write(saved_roster, roster.read_bytes())

    _remember_scores(register, settings)
    register.collect(hand_ins)

    def best(student: Student, files: list[File]) -> File:
        for file in files:
            if again or file.scored != digest(*settings):
                report(f"Trying one of the notebooks of {student.folder}: {file.name}")
                scores = _try_out(register, register.copy_of(student, file))
                file.scores, file.scored = scores, digest(*settings) if scores else ""
        return max(files, key=lambda file: (sum(file.scores.values()), file.when))

    for number, student in enumerate(register.students.values(), 1):
        if len(files := register.candidates(student)) > 1:
            register.submit(student, best(student, files))
        is_late = student.latest and student.latest.late
        on_time = register.candidates(student, on_time=True) if is_late else []
        student.on_time = best(student, on_time).copy if on_time else ""
        state = _inputs_digest(register, student, settings)
        is_graded = course.of_student("autograded", student.folder, assignment).exists()
        if state and (again or student.failure or state != student.marked or not is_graded):
            report(f"Grading {number} of {len(register.students)}: {student.folder}")
            student.failure = course.run(Autograde, assignment, student.folder)
            student.marked = state
            register.save()
    _remember_scores(register, settings)
    register.save()
    return write_results(register, enrolled, report)


def _settings(course: Course, assignment: str) -> list[bytes]:
    """All that a grade depends on, apart from the student's notebook."""
    paths = [course.source(assignment), course.root / "nbgrader_config.py"]
    paths += [course.root / "exercises.py"] if course.own_questions(assignment) else []
    course.config()  # Writes nbgrader_config.py if it is missing.
    return [*(path.read_bytes() for path in paths), str(course.seed(assignment)).encode()]


def _inputs_digest(register: Register, student: Student, settings: list[bytes]) -> str:
    path = register.course.of_student("submitted", student.folder, register.assignment)
    return digest(path.read_bytes(), *settings) if path.exists() else ""


def _remember_scores(register: Register, settings: list[bytes]) -> None:
    """Note each graded file's points, since the gradebook forgets them at the next hand-in."""
    with register.course.gradebook() as gradebook:
        for student in register.students.values():
            state = _inputs_digest(register, student, settings)
            if student.latest and state and state == student.marked and not student.failure:
                name = register.assignment
                grades = gradebook.find_submission_notebook(name, name, student.folder).grades
                student.latest.scores = {grade.name: grade.auto_score or 0 for grade in grades}
                student.latest.scored = digest(*settings)


def _try_out(register: Register, path: Path) -> dict[str, float]:
    """The points that a file would get, leaving the gradebook as it is. Empty if it cannot run."""
    config, name = register.course.config(), register.assignment
    cells = read_cells(path.read_bytes()) or []
    notebook = merge_answers(worked_in(register.hand_outs, cells), cells)
    names = {"assignment": name, "notebook": name, "db_url": CourseDirectory(config=config).db_url}
    try:
        for step in [OverwriteCells, RunIsolated]:
            notebook, _ = step(config=config).preprocess(notebook, {"nbgrader": names})
    except Exception:  # As in nbgrader, one notebook's failure must not stop the class.
        return {}
    graded = filter(is_grade, notebook.cells)
    return {cell.metadata.nbgrader.grade_id: determine_grade(cell)[0] or 0 for cell in graded}


def _choose_assignment(course: Course, download: Path, wanted: str | None) -> str:
    """The assignment that was asked for, or else the one that the notebooks are most like."""
    names = course.assignments()
    if not names:
        raise InputError(f"{course.root} has no assignments. Write one with `lessons assign`.")
    if course.root.is_relative_to(download.resolve()):
        raise InputError(f"{download} holds the course. Give the download a folder of its own.")
    if wanted in names or (wanted is None and len(names) == 1):
        return wanted or names[0]
    if wanted is None:
        files = [one.path for one in find_hand_ins(download) if one.path.suffix == ".ipynb"]
        contents = [path.read_bytes() for path in files if path.is_file()]
        likeness = {}
        for name in filter(lambda name: course.release(name).exists(), names):
            released = nbformat.read(course.release(name), as_version=4)
            shared = sum(sum(count_shared_cells(released, content)) for content in contents)
            likeness[name] = shared, -len(released.cells)  # Of two that fit, the shorter.
        if likeness and max(likeness.values())[0]:
            return max(likeness, key=likeness.__getitem__)
    raise InputError(
        f"Choose one of the course's assignments with --assignment: {', '.join(names)}"
    )
