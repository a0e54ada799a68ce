"""Judging an answer, which may use the cells and the earlier answers of its page."""

import re
from dataclasses import replace

import lessons_lib as ll
from lessons_lib.exercises.base import Exercise
from lessons_lib.exercises.functions import Function
from lessons_lib.exercises.questions import Prediction
from lessons_lib.exercises.typed import advice_on
from lessons_lib.exercises.verdict import Verdict
from lessons_lib.language import N_, _

from . import fields
from .running import Page, Printed, last_lines

Answers = dict[str, str]  # the source of each, by the name of its exercise


def judge(page: Page, name: str, source: str, earlier: Answers, printed: Printed) -> Verdict:
    """The verdict on an answer, after those of the `earlier` ones that it uses."""
    exercise, used = ll.exercise(name), _used(source, earlier)
    for other, code in used.items():
        try:
            page.run(_file(other), code)
        except BaseException as error:
            words = N_("The error is in your answer to exercise {number}, which this one uses.")
            return stopped(_(words, number=ll.exercise(other).number), error)
    verdict = _judge_alone(page, exercise, source, printed)
    if verdict.status == "failed":
        for other, code in used.items():
            if not _judge_alone(page, ll.exercise(other), code, Printed()).passed:
                words = N_(
                    "This uses your answer to exercise {number}, which is not right yet. "
                    "Begin there."
                )
                return replace(verdict, note=_(words, number=ll.exercise(other).number))
    return verdict


def stopped(summary: str, error: BaseException) -> Verdict:
    """What to show for code that ended in an error."""
    missing = isinstance(error, ModuleNotFoundError)
    note = _("In a browser there is only NumPy, `ll` and Python's own library.") if missing else ""
    return Verdict("failed", summary, last_lines(error), note=note)


def own_error(source: str, error: BaseException) -> Verdict:
    """The same, where the error is in the code that the reader has just run."""
    return stopped(advice_on(source, error) or _("The code stopped with an error."), error)


def _judge_alone(page: Page, exercise: Exercise, source: str, printed: Printed) -> Verdict:
    page.names.pop(exercise.variable, None)
    try:
        last = page.run(_file(exercise.name), source, printed)
        if last is not None and last is not ... and not isinstance(last, Verdict):
            print(repr(last), file=printed)
        if exercise.variable not in page.names:
            return Verdict("failed", _("Your code must define `{name}`.", name=exercise.variable))
        answer = page.names[exercise.variable]
        if not isinstance(exercise, Function):
            try:
                answer = fields.read(answer, fields.fields_of(exercise))
            except ll.InputError as error:
                return Verdict("failed", str(error))
        verdict = exercise.check(answer, seed=0)  # with a seed, it gives no advice for notebooks
    except BaseException as error:
        return own_error(source, error)
    if verdict.passed and isinstance(exercise, Prediction):
        return replace(verdict, summary=_("The Solution button shows why."))
    return verdict


def _used(source: str, earlier: Answers) -> Answers:
    """An answer uses an earlier one if it names one of its functions, and has none of that name."""
    used: Answers = {}
    wanted = _words(source) - _functions(source)
    for name, code in reversed(earlier.items()):
        if wanted & (offered := _functions(code) | {ll.exercise(name).variable}):
            used = {name: code} | used
            wanted = (wanted | _words(code)) - offered
    return used


def _words(source: str) -> set[str]:
    return set(re.findall(r"(?<![.\w])\w+", re.sub(r"#.*", "", source)))


def _functions(source: str) -> set[str]:
    return set(re.findall(r"^def +(\w+)", source, re.MULTILINE))


def _file(name: str) -> str:
    return f"exercise {ll.exercise(name).number}"
