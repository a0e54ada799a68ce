"""What runs inside an assignment's kernel. Released notebooks import this module by name."""

import json
import os
import pickle
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from IPython import get_ipython
from IPython.display import display

from ..errors import InputError
from ..exercises import exercise
from ..exercises.base import Exercise
from ..exercises.catalogue import by_name
from ..exercises.guard import guarded_call, is_empty
from ..exercises.questions import Prediction, _number, _parts
from ..exercises.values import leaves, plain
from ..exercises.verdict import Verdict
from ..language import _, sentences, set_language
from .packing import pack, pack_outcome


@dataclass
class _Grading:
    seed: int | None = None  # of the unseen cases; None in the student's own kernel
    submitted: dict[str, Any] = field(default_factory=dict)


_GRADING = _Grading()


def check_answer(name: str, answer: Any, language: str = "") -> Verdict:
    """Check an answer to one of the book's exercises."""
    _speak(language)
    if _GRADING.seed is None:
        verdict = exercise(name).check(answer)
        if "NBGRADER_EXECUTION" in os.environ and not verdict.passed:  # nbgrader's Validate
            raise AssertionError(verdict.message)
        return verdict

    verdict = exercise(name).check(answer, seed=_GRADING.seed)
    only_unseen = not verdict.passed and exercise(name).check(answer, seed=0).passed
    if only_unseen:
        first = _("It passes the notebook's own check, but not a new case.")
        verdict = replace(verdict, summary=sentences(first, verdict.summary))
    facts = vars(verdict) | {"name": name, "only_unseen": only_unseen}
    display({"text/plain": verdict.message}, raw=True, metadata={"lessons": facts})
    return verdict


def submit_answer(name: str, answer: Any, language: str = "", **shape: Any) -> None:
    """Give an answer to one of the instructor's exercises, whose solution is not here."""
    _speak(language)
    if _GRADING.seed is not None:
        _GRADING.submitted[name] = answer
        display({"text/plain": "Submitted."}, raw=True, metadata={"lessons": {"submitted": name}})
    elif _is_blank(answer):
        print(_("Not attempted, or not finished."))
    else:
        later = _("This answer will be checked when your notebook is graded.")
        print(_misfit(answer, **shape) or later)


def _speak(language: str) -> None:
    """A check sets its notebook's language. In grading, the hand-in's language holds."""
    if language and _GRADING.seed is None:
        set_language(language)


def _misfit(answer: Any, kind: str = "", parts: Sequence[str] = ()) -> str:
    """Why an answer is not of the kind that was asked for, whatever the right one is."""
    if kind == "function" and not callable(answer):
        return _("This exercise asks for a function. Hand it over without calling it.")
    if kind == "letter":  # With no wrong option, only what is not an option fails.
        blank: Any = dict.fromkeys(["name", "title", "difficulty", "prompt", "code"], "")
        verdict = Prediction(**blank, options=dict.fromkeys(parts))._judge(answer, 0)
        return "" if verdict.passed else verdict.summary
    try:
        given = _parts(answer, parts) if parts else {"answer": answer}
        for name in given if kind == "numbers" else []:
            _number(name, given[name])
    except InputError as error:
        return str(error)
    return ""


def begin(seed: int, language: str) -> None:
    """Prepare a kernel for grading, before any of the student's code runs."""
    _GRADING.seed = seed
    set_language(language)
    shell: Any = get_ipython()
    shell.ask_exit = lambda: None  # exit() would stop the kernel a few cells later.
    practise = Exercise.check

    def check(each: Exercise, answer: Any, *, seed: int | None = None) -> Verdict:
        """A check as the chapters write it counts too. One of a variant does not."""
        if seed is None and each is by_name().get(each.name):
            return check_answer(each.name, answer)
        return practise(each, answer, seed=seed)

    Exercise.check = check  # type: ignore[method-assign, assignment]


def forget(variable: str) -> None:
    """Most questions call their answer `answer`. One with none must not inherit another's."""
    shell: Any = get_ipython()
    shell.user_ns.pop(variable, None)


def _before_cell(cell: Any) -> None:
    """In the student's own kernel too, an answer's cell starts with no `answer`."""
    if _GRADING.seed is None and (cell.cell_id or "").startswith("answer-"):
        forget("answer")


def send_answer(name: str) -> None:
    """Send a submitted answer to the grader."""
    answer = _GRADING.submitted[name]
    if hasattr(answer, "_asdict"):  # A named tuple keeps its names.
        answer = answer._asdict()
    _send({"callable": callable(answer), "blank": _is_blank(answer), "value": pack(plain(answer))})


def send_call(name: str, request: bytes) -> None:
    """Call a submitted function on the grader's arguments, and send back what it did."""
    arguments, allowed = pickle.loads(request)
    outcome = guarded_call(_GRADING.submitted[name], arguments, allowed)
    _send({"outcome": pack_outcome(outcome), "arguments": pack(plain(arguments))})


def _send(reply: dict[str, Any]) -> None:
    display({"text/plain": ""}, raw=True, metadata={"lessons": {"reply": json.dumps(reply)}})


def _is_blank(answer: Any) -> bool:
    code = getattr(answer, "__code__", None)
    return is_empty(code) if code else any(leaf is ... for leaf in leaves(plain(answer)))


if _shell := get_ipython():
    _shell.events.register("pre_run_cell", _before_cell)
