"""Two steps in nbgrader's grading of a notebook: restoring the questions, and running it."""

import json
import re
import time
from collections import defaultdict
from copy import deepcopy
from pathlib import Path
from typing import Any

import nbformat
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_output
from nbgrader.preprocessors import Execute, NbGraderPreprocessor
from nbgrader.utils import is_grade, is_solution

from ..exercises.functions import Bug
from ..exercises.verdict import Verdict
from ..language import N_, _, current_language, in_language
from .assignment import CHECK_CALL
from .course import Course
from .hand_outs import in_each_language, language_of
from .inert import error_output, make_inert
from .notebooks import is_plain_check, merge_answers, read_cells, worked_in
from .own_exercises import judge
from .sandbox import Sandbox

Step = tuple[NotebookNode, dict[str, Any]]
_CHECKER_SECONDS = 15  # on top of the limit: the checker stops an endless answer by itself
_NOT_RUN = {"SyntaxError", "IndentationError", "TabError", "NameError"}  # no misconceptions
_MOST_OUTPUT = 1_000_000  # characters from one cell
_HUNG = N_("This cell was still running after {seconds} s, so it was left out.")
_STOPPED = N_("This cell stopped Python, or took more than {mb} MB, so it was left out.")


class RestoreAssignment(NbGraderPreprocessor):
    """Keeps the student's cells in their order, and puts the questions and checks back."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        names, course = resources["nbgrader"], Course(Path(self.config.CourseDirectory.root))
        path = course.release(names["assignment"]).with_name(f"{names['notebook']}.ipynb")
        hand_outs = in_each_language(nbformat.read(path, 4), path.stem, course.own_exercises())
        cells = read_cells(nbformat.v4.writes(nb).encode(errors="replace")) or []
        released = worked_in(hand_outs, cells)
        merged = merge_answers(released, cells)
        make_inert(merged, released)
        return merged, resources


class RunIsolated(Execute):
    """Runs a notebook in the sandbox, and again without any cell that hangs or kills it."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.interrupt_on_timeout = False  # A loop can swallow an interrupt.
        self.shutdown_kernel = "immediate"
        self.record_timing = self.store_widget_state = False
        self.timeout_func = lambda cell: max(1, min(self._seconds_for(cell), self._seconds_left))

    def preprocess(self, nb: NotebookNode, resources: Any = None, km: Any = None) -> Step:
        with in_language(language_of(nb)):
            return self._run_notebook(nb, resources)

    def _run_notebook(self, nb: NotebookNode, resources: Any) -> Step:
        course, sandbox = Course(Path(self.config.CourseDirectory.root)), Sandbox(parent=self)
        sandbox.require()
        assignment = resources["nbgrader"]["assignment"]
        self._seed, self._own = course.seed(assignment), course.own_exercises()
        self._deadline = time.monotonic() + sandbox.seconds
        self._left_out: dict[int, str] = {}
        checks = (CHECK_CALL.finditer(cell.source) for cell in nb.cells if is_grade(cell))
        self._variables = {call["name"]: call["variable"] for calls in checks for call in calls}
        beside = course.release(assignment).parent.iterdir()  # Students were given these too.
        files = [path for path in beside if path.suffix != ".ipynb"]
        while True:
            run, self._running, self._question = deepcopy(nb), -1, ""
            self._verdicts: dict[str, list[NotebookNode]] = defaultdict(list)
            self._raised: dict[str, list[NotebookNode]] = defaultdict(list)  # before a check
            self._submitted: list[str] = []
            self._is_checked = False  # whether the check of `_question` has run
            self._answer = ""  # the source of the last answer cell
            try:
                with sandbox.kernel(files) as self._kernel:
                    super().preprocess(run, resources)
                break
            except (CellTimeoutError, DeadKernelError) as error:
                if self._seconds_left <= 0:
                    raise TimeoutError(f"It ran for more than {sandbox.seconds} s.") from None
                if self._running < 0:
                    raise
                reason = _HUNG if isinstance(error, CellTimeoutError) else _STOPPED
                seconds = f"{self._seconds_for(nb.cells[self._running]):g}"
                self._left_out[self._running] = _(reason, seconds=seconds, mb=sandbox.memory_mb)
        for cell in run.cells:
            if checks := cell.metadata.pop("checks", None):
                self._apply_verdicts(cell, **checks)
        make_inert(run, nb)
        return run, resources

    def create_kernel_manager(self) -> Any:
        self.km = self._kernel
        return self.km

    def output(self, outs: list[NotebookNode], msg: Any, display_id: Any, cell_index: int) -> Any:
        """A flood of output is dropped as it comes. An error still counts."""
        self._characters += len(str(msg["content"]))
        if self._characters < _MOST_OUTPUT:
            return super().output(outs, msg, None, cell_index)
        return None  # nbgrader's `on_cell_executed` adds the cell's error, if it has one.

    def handle_comm_msg(self, outs: list[NotebookNode], msg: Any, cell_index: int) -> None:
        """Widgets are not kept. nbclient would fail on an `Output` whose state it lacks."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Step:
        if index == 0 and (errors := _errors(self._call("begin", self._seed, current_language()))):
            raise RuntimeError(f"The kernel cannot run the checker: {errors[0].evalue}")
        if (question := cell.metadata.get("question")) and question != self._question:
            self._question, variable = question, self._variables.get(question)
            self._is_checked = False
            if [*self._variables.values()].count(variable) > 1:
                self._call("forget", variable)
        if cell.cell_type != "code":
            return cell, resources
        if index in self._left_out:
            cell.outputs = [error_output("LeftOut", self._left_out[index])]
        elif cell.source.strip():
            self._running = index
            if is_grade(cell) and not is_solution(cell):
                self._run_check(cell, index)
            else:
                self._run(cell, index)
                if is_solution(cell) or not (cell.metadata.get("background") or self._is_checked):
                    self._raised[self._question] += _errors(cell.outputs)
        if is_solution(cell):
            self._answer = cell.source.strip()
        return cell, resources

    def _run(self, cell: NotebookNode, index: int) -> list[str]:
        """Run a cell, and note each check in it. Returns the names of their questions."""
        if self._seconds_left <= 0:
            raise CellTimeoutError("The notebook's time is up.")
        self._characters, names = 0, []
        self.execute_cell(cell, index)
        for output in list(cell.outputs):
            match output.get("metadata", {}).get("lessons"):
                case {"submitted": str(name)}:
                    self._submitted.append(name)
                case {"name": str(name), "status": str()} if name not in self._own:
                    self._verdicts[name].append(output)
                case _:
                    continue
            names.append(name)
            cell.outputs.remove(output)
        return names

    def _run_check(self, cell: NotebookNode, index: int) -> None:
        """Give a graded cell the outputs from which nbgrader reads its points."""
        names = [call["name"] for call in CHECK_CALL.finditer(cell.source)]
        is_plain = is_plain_check(cell.source)
        if not (is_plain and cell.metadata.get("edited") and names[0] in self._submitted):
            names += self._run(cell, index)
        if not names:  # a test that the instructor wrote for nbgrader
            return

        for name in dict.fromkeys(names):
            if name in self._submitted and name in self._own:
                self._verdicts[name] = [self._judge(name, cell)]
        self._is_checked = True
        cell.metadata["checks"] = {"names": list(dict.fromkeys(names)), "is_plain": is_plain}
        cell.outputs = _errors(cell.outputs)

    def _apply_verdicts(self, cell: NotebookNode, names: list[str], is_plain: bool) -> None:
        """A question is right if any check of it passed, wherever the student put that check."""
        errors, cell.outputs, notes = cell.outputs, [], cell.metadata.get("notes", [])
        cell.metadata["notes"] = notes
        for name in names:
            if not (verdicts := self._verdicts[name]):
                cell.outputs += errors or [error_output("NoVerdict", _("The check did not run."))]
                return _note_error(cell, name, self._raised[name] + errors, {})
            statuses = ["passed", "failed"]
            by_status = [[v for v in verdicts if v.metadata.lessons.status == s] for s in statuses]
            passed, failed = by_status
            cell.outputs.append(verdict := (passed or failed or verdicts)[-1])
            if not passed:
                cell.outputs.append(error_output("NoMarks", _("No points.")))
                _note_error(cell, name, self._raised[name], verdict.metadata.lessons)
            if verdict.metadata.lessons.get("only_unseen"):
                notes.append(f"{name} passes the notebook's check, but fails a new case.")
            if self._submitted.count(name) > 1:
                notes.append(
                    f"{name} was submitted more than once. The last check's answer counts."
                )
        cell.outputs += [] if is_plain else errors

    def _judge(self, name: str, cell: NotebookNode) -> NotebookNode:
        try:
            verdict = judge(self._own[name], self._seed, self._ask)
        except (CellTimeoutError, DeadKernelError):
            raise
        except Exception as error:  # The fault may be the exercise's, so the instructor is told.
            verdict = Verdict("failed", _("This answer could not be checked."))
            cell.metadata["notes"] = [f"Grade {name} by hand: its check raised {error!r:.200}."]
        if isinstance(self._own[name], Bug) and self._answer == self._own[name].stub:
            verdict = verdict if verdict.passed else Verdict("not attempted")
        facts = vars(verdict) | {"mistakes": list(verdict.mistakes)}
        return new_output(
            "display_data", {"text/plain": verdict.message}, metadata={"lessons": facts}
        )

    def _ask(self, function: str, *arguments: Any) -> dict[str, Any]:
        return json.loads(self._call(function, *arguments)[-1].metadata.lessons.reply)

    def _call(self, function: str, *arguments: Any) -> list[NotebookNode]:
        """Call a function of marking.py in the kernel, from a cell that is not kept."""
        if self._seconds_left <= 0:
            raise CellTimeoutError("The notebook's time is up.")
        module = f"__import__('importlib').import_module('{__package__}.marking')"
        cell = new_code_cell(f"{module}.{function}(*{arguments!r})", id="grader")
        self._characters = 0
        self.nb.cells.append(cell)
        self.execute_cell(cell, len(self.nb.cells) - 1, store_history=False)
        return self.nb.cells.pop().outputs

    @property
    def _seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def _seconds_for(self, cell: NotebookNode) -> float:
        is_slow = (
            is_grade(cell)
            or cell.get("id") == "grader"
            or re.search(r"check(_answer)?\(", cell.source)
        )
        has_limit = self.timeout is not None and self.timeout > 0
        return self.timeout + _CHECKER_SECONDS * bool(is_slow) if has_limit else float("inf")


def _note_error(cell: NotebookNode, name: str, errors: list[NotebookNode], facts: Any) -> None:
    """Tell the instructor of a 0 for code that did not run, since the work may be right."""
    found = [each.ename for each in errors] + [facts.get("error")]
    if error := next((each for each in found if each in _NOT_RUN), None):
        cell.metadata.notes.append(
            f"{name} gets 0, and its code raised {error}. Is the work right?"
        )
        cell.metadata["not_run"] = facts.get("status") != "failed" or found[-1] in _NOT_RUN


def _errors(outputs: list[NotebookNode]) -> list[NotebookNode]:
    return [output for output in outputs if output.output_type == "error"]
