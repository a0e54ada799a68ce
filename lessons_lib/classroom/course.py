"""An nbgrader course on disk: its settings, its secret, and what was last written to it."""

import hmac
import json
import logging
import os
import re
import secrets
import sysconfig
from collections.abc import Sequence
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from unittest.mock import patch

import nbformat
from traitlets.config import Config, PyFileConfigLoader

from ..errors import InputError
from ..exercises import all_exercises
from ..exercises.base import Exercise
from ..files import has_content, write_beside, write_whole
from ..language import ENGLISH, in_language, languages
from ..workbook import own_kernel_first
from .assignment import CHECK_CALL, assignment_notebook, chapters_title
from .hand_outs import in_each_language, language_of
from .own_exercises import read_own_exercises

RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", re.IGNORECASE)
_CONFIG = '''\
"""nbgrader reads this file, and so do `lessons assign` and `lessons grade`."""

from pathlib import Path

from lessons_lib.classroom.course import settings

c = get_config()  # noqa: F821
c.merge(settings(Path(__file__).parent))

# Your own settings go below.
c.Execute.timeout = 10  # seconds for each of a student's cells
c.Sandbox.seconds = 300  # for a whole notebook
c.Sandbox.memory_mb = 2048
'''


def settings(root: Path) -> Config:
    """nbgrader's settings for a course in this folder."""
    steps, built_in = f"{__package__}.steps.", "nbgrader.preprocessors."
    config = Config()
    config.CourseDirectory.root = str(root.resolve())
    config.CourseDirectory.course_id = "jaccard-to-map"
    config.ClearSolutions.code_stub = {"python": ""}  # Each exercise has its own stub.
    config.Execute.timeout = 10
    config.Sandbox.private = [str(root.resolve())]
    config.Exporter.optimistic_validation = True
    config.Autograde.sanitize_preprocessors = [
        steps + "RestoreAssignment",
        built_in + "OverwriteCells",
    ]
    config.Autograde.autograde_preprocessors = [
        steps + "RunIsolated",
        built_in + "LimitOutput",
        built_in + "SaveAutoGrades",
        built_in + "AssignLatePenalties",
    ]
    return config


def digest(*contents: bytes) -> str:
    """A fingerprint, by which a change can be noticed."""
    return sha256(b"\0".join(contents)).hexdigest()


class Course:
    """The folder that `lessons assign` writes and `lessons grade` adds to."""

    def __init__(self, root: Path) -> None:
        if find_spec("nbgrader") is None:
            raise InputError(
                "Assignments need nbgrader, which comes with the `instructor` extra. In the "
                "book's folder, put `uv run --extra instructor` before `lessons`, or run "
                '`pip install ".[instructor]"`.'
            )
        self.root = root.resolve()
        if set("*?[") & set(str(self.root)):
            raise InputError(f"nbgrader cannot work in {self.root}: the path holds *, ? or [.")
        self.messages: list[str] = []
        self.overrides = Config()  # from the command line

    def source(self, assignment: str) -> Path:
        """The instructor's notebook, with the solutions."""
        return self.root / "source" / assignment / f"{assignment}.ipynb"

    def release(self, assignment: str) -> Path:
        """The notebook to hand out."""
        return self.root / "release" / assignment / f"{assignment}.ipynb"

    def hand_outs(self, assignment: str) -> dict[str, nbformat.NotebookNode]:
        """The students' notebook, by language."""
        released = nbformat.read(self.release(assignment), as_version=4)
        return in_each_language(released, assignment, self.own_exercises())

    def hand_out(self, assignment: str, language: str | None) -> Path:
        """The file to hand out in a language. It is written if the source is in another."""
        if not language or language == language_of(nbformat.read(self.release(assignment), 4)):
            return self.release(assignment)
        path = self._translation(assignment, language)
        self.write(path, nbformat.writes(self.hand_outs(assignment)[language]).encode())
        return path

    def of_student(self, step: str, student: str, assignment: str) -> Path:
        """A student's notebook in one of nbgrader's folders, such as "submitted"."""
        return self.root / step / student / assignment / f"{assignment}.ipynb"

    def assignments(self) -> list[str]:
        """The names of the assignments that have been written."""
        names = sorted(path.name for path in self.root.glob("source/*"))
        return [name for name in names if self.source(name).is_file()]

    def own_exercises(self) -> dict[str, Exercise]:
        """The instructor's exercises, by name."""
        return read_own_exercises(self.root / "exercises.py")

    def own_questions(self, assignment: str) -> list[Exercise]:
        """The instructor's exercises that an assignment asks."""
        cells, own = nbformat.read(self.release(assignment), 4).cells, self.own_exercises()
        calls = [call for cell in cells for call in CHECK_CALL.finditer(cell.source)]
        names = [call["name"] for call in calls if call[1] == "submit"]
        if missing := [name for name in names if name not in own]:
            raise InputError(f"{assignment} asks {missing[0]!r}, which is not in exercises.py.")
        return [own[name] for name in names]

    def seed(self, assignment: str) -> int:
        """The seed of the unseen cases. One assignment's says nothing about another's."""
        path = self.root / "marking-secret.txt"
        if not path.exists():
            write_whole(path, secrets.token_hex(16).encode())
            path.chmod(0o600)
        return int.from_bytes(hmac.digest(path.read_bytes(), assignment.encode(), "sha256")[:8])

    def config(self) -> Config:
        """The default settings, overridden by the instructor's nbgrader_config.py."""
        config, path = settings(self.root), self.root / "nbgrader_config.py"
        if not path.exists():
            write_whole(path, _CONFIG.encode())
        try:
            config.merge(PyFileConfigLoader(str(path)).load_config())
        except Exception as error:
            raise InputError(f"Cannot read {path}: {error}") from error
        config.merge(self.overrides)
        return config

    def gradebook(self) -> Any:
        """nbgrader's gradebook, to be used in a `with`."""
        from nbgrader.api import Gradebook
        from nbgrader.coursedir import CourseDirectory

        directory = CourseDirectory(config=self.config())
        return Gradebook(directory.db_url, directory.course_id)

    def run(self, converter: Any, assignment: str, student: str = "*") -> str:
        """Run one of nbgrader's converters on one notebook. Returns the failure, if any."""
        from nbgrader.converters import NbGraderException
        from nbgrader.coursedir import CourseDirectory

        config, log = self.config(), _FailureLog("nbgrader")
        chosen = {"assignment_id": assignment, "notebook_id": assignment, "student_id": student}
        config.CourseDirectory.update(chosen)
        # nbgrader calls `alembic` by name, and this environment may not have been activated.
        path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
        try:
            with patch.dict(os.environ, own_kernel_first(), PATH=path):
                directory = CourseDirectory(config=config)
                converter(directory, config=config, log=log, force=True).start()
        except NbGraderException as error:
            return log.cause or str(error)
        return ""

    def assign(
        self,
        chapters: list[int],
        names: Sequence[str] = (),
        name: str = "",
        language: str = ENGLISH,
    ) -> str:
        """Write an assignment of chapters and single exercises, unless it is there already."""
        possible = sorted({each.chapter for each in all_exercises()})
        if missing := set(chapters) - set(possible):
            raise InputError(
                f"Chapter {min(missing)} has no exercises. Choose from {chapters_title(possible)}."
            )
        known = self.own_exercises()
        if unknown := set(names) - {*known, *(each.name for each in all_exercises())}:
            raise InputError(
                f"There is no exercise {min(unknown)!r} in the book or in "
                f"{self.root / 'exercises.py'}, which has: {', '.join(known) or 'none'}."
            )
        own = [known[each] for each in dict.fromkeys(names) if each in known]
        book = [each for each in all_exercises() if each.chapter in chapters or each.name in names]
        title = ", ".join([chapters_title(chapters)] * bool(chapters) + [*names[:1]])
        name = name or title.replace(", ", "_").replace(" ", "-")
        is_taken = name == "written" or RESERVED_ON_WINDOWS.fullmatch(name)
        if is_taken or not re.fullmatch(r"\w[\w-]{0,79}", name):
            raise InputError(f"{name!r} cannot name an assignment. Try one like week-1.")

        if self.source(name).exists():
            text = self.source(name).read_text(encoding="utf-8", errors="replace")
            if lacking := [each for each in names if f'"{each}"' not in text]:
                raise InputError(f"{name} is there, without {lacking[0]}. Choose a new --name.")
            self.messages.append(f"{self.source(name)} is there already, and was left as it is.")
        else:
            with in_language(language):
                notebook = assignment_notebook(name, book, own)
            write_whole(self.source(name), nbformat.writes(notebook).encode())
        self.seed(name)
        self.update_release(name)
        return name

    def update_release(self, assignment: str) -> None:
        """Make the students' copy and the gradebook follow the source, if that has changed."""
        from nbgrader.converters import GenerateAssignment

        source, release = self.source(assignment), self.release(assignment)
        is_complete = release.exists() and (self.root / "gradebook.db").exists()
        if is_complete and self._is_unchanged(source):
            return
        before = release.read_bytes() if release.exists() else None
        self._keep_edits(release)
        if problem := self.run(GenerateAssignment, assignment):
            if before is not None:
                write_whole(release, before)
            if "Cannot add or remove cells" in problem:
                problem += ". Undo that edit. To withdraw a question, set its points to 0."
            raise InputError(f"nbgrader cannot use {source}. {problem}")
        self._record_digest(source)
        self._record_digest(release)
        for language in languages():
            if self._translation(assignment, language).exists():
                self.hand_out(assignment, language)

    def write(self, path: Path, content: bytes) -> None:
        """Write a file. If someone has edited it, their version is kept under edited/."""
        if not has_content(path, content):
            self._keep_edits(path)
            write_whole(path, content)
        self._record_digest(path)

    def read_record(self, name: str) -> dict[str, Any]:
        """One of the course's own records, empty at first."""
        path = self.root / "records" / f"{name}.json"
        try:
            record = json.loads(path.read_bytes())
            if record["version"] == 1:
                return dict(record["entries"])
        except FileNotFoundError:
            return {}
        except (ValueError, TypeError, KeyError):
            pass
        raise InputError(
            f"{path} is damaged, or from a newer edition. Restore it, or move it away and grade "
            "every download again."
        )

    def save_record(self, name: str, entries: dict[str, Any]) -> None:
        """Replace one of the course's own records."""
        text = json.dumps({"version": 1, "entries": entries}, indent=1)
        write_whole(self.root / "records" / f"{name}.json", text.encode())

    def _translation(self, assignment: str, language: str) -> Path:
        return self.root / "release" / f"{assignment}-{language}.ipynb"

    def _is_unchanged(self, path: Path) -> bool:
        return self.read_record("written").get(self._name(path)) == digest(path.read_bytes())

    def _record_digest(self, path: Path) -> None:
        entry = {self._name(path): digest(path.read_bytes())}
        self.save_record("written", self.read_record("written") | entry)

    def _keep_edits(self, path: Path) -> None:
        if path.exists() and not self._is_unchanged(path):
            kept = write_beside(self.root / "edited" / self._name(path), path.read_bytes(), "yours")
            self.messages.append(f"{path} had been edited. That version is kept as {kept}")

    def _name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()


class _FailureLog(logging.Logger):
    """nbgrader logs a failure's traceback and raises something vaguer. This keeps its last line."""

    cause = ""

    def handle(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.ERROR and record.getMessage().startswith("Traceback"):
            self.cause = self.cause or record.getMessage().strip().splitlines()[-1]
