"""Calling a learner's function so that nothing it does can crash, hang or flood the notebook.

Python calls a trace function before each line that it runs. Ours counts the lines, and raises
an exception when they are too many. It also sees each call, and so notices calls to the library.
"""

import gc
import io
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from dis import get_instructions, opmap
from functools import lru_cache, partial
from itertools import islice
from linecache import getline
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import numpy as np

from ..language import _
from .base import SOLUTION_FILE
from .values import plain

MAX_LINES = 100_000  # for one call, on a case of a few dozen numbers
MAX_BUSY_SECONDS = 0.25  # of the processor's time, for loops whose lines are slow
MAX_SECONDS = 5.0  # by the clock, for loops that wait

_LIBRARY = (str(Path(__file__).parents[1] / "_")[:-1], SOLUTION_FILE)
_OTHER_PACKAGES = sys.stdlib_module_names | {"numpy", "IPython", "ipykernel"}


@dataclass
class Outcome:
    """The result of one call: a plain `value`, or an `error` and the line `where` it arose."""

    value: Any = None
    error: BaseException | None = None
    where: str = ""
    endless: bool = False
    forbidden_call: str = ""  # a library function that it called and that is not allowed
    empty_function: str = ""  # a function that it called whose body is still empty
    printed: str = ""
    lines: int = 0  # how many it ran before an error


def guarded_call(
    function: Callable[..., Any], arguments: Sequence[Any], allowed: Collection[str] = ()
) -> Outcome:
    """Call `function(*arguments)`, which may use the library functions named in `allowed`.

    >>> def spin():
    ...     while True:
    ...         pass
    >>> guarded_call(spin, []).endless
    True
    """
    with silenced() as printed:
        outcome = traced_call(function, arguments, allowed)
    outcome.printed = printed.getvalue()
    return outcome


@contextmanager
def silenced() -> Iterator[io.StringIO]:
    """Keep what is printed, warned of or displayed out of the notebook."""
    printed = io.StringIO()
    capture = sys.modules.get("IPython.utils.capture")  # for display() in a notebook
    with (
        redirect_stdout(printed),
        redirect_stderr(printed),
        np.errstate(all="ignore"),
        warnings.catch_warnings(action="ignore"),
        capture.capture_output(stdout=False, stderr=False) if capture else nullcontext(),
    ):
        yield printed


def traced_call(
    function: Callable[..., Any],
    arguments: Sequence[Any],
    allowed: Collection[str],
    max_lines: int = MAX_LINES,
) -> Outcome:
    """`guarded_call`, for a caller that has already `silenced` the output."""
    outcome = Outcome()
    watch, earlier = _TraceState(outcome, allowed, max_lines), sys.gettrace()
    was_collecting = gc.isenabled()
    try:
        gc.disable()  # Clearing old garbage may run library code, and the answer would be blamed.
        sys.settrace(watch.on_call)
        try:
            value = function(*arguments)
            if isinstance(value, Iterator):  # such as reversed(...), whose work is still to do
                value = list(islice(value, max_lines))
        finally:
            watch.active = False
            sys.settrace(earlier)
            if was_collecting:
                gc.enable()
        outcome.value = plain(value)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        outcome.error, outcome.where, outcome.lines = error, _learners_line(error), watch.lines
    return outcome


def is_empty(code: CodeType) -> bool:
    """Whether a function's body is only `...`, `pass` or a docstring.

    >>> def later(a, b): ...
    >>> is_empty(later.__code__), is_empty((lambda: 0).__code__)
    (True, False)
    """
    if len(code.co_code) > 16:
        return False
    steps = [step for step in get_instructions(code) if step.opname not in ("RESUME", "NOP")]
    return all(
        step.opname in ("LOAD_CONST", "RETURN_CONST", "RETURN_VALUE") and step.argval is None
        for step in steps
    )


@lru_cache
def _has_one_line_loop(code: CodeType) -> bool:
    """Whether it has a loop like `while True: pass`, which never starts a new line."""
    if not any(bytes([opmap["JUMP_BACKWARD"], back]) in code.co_code for back in (1, 2)):
        return False  # The quick answer: listing the instructions is slow.
    steps = get_instructions(code)
    return any(step.opname == "JUMP_BACKWARD" and step.argval == step.offset for step in steps)


class _OutOfTime(BaseException):
    """Not an `Exception`, so that `except Exception` lets it through."""


class _Tracer(partial):
    """The trace function of one frame, which puts itself back when Python drops it.

    Python stops tracing once a trace function raises. A loop with a bare `except:` would then
    run for ever, so we start again at once, and raise at every line until the call has ended.
    """

    def __del__(self) -> None:
        self.func.__self__.resume()  # type: ignore[attr-defined]


class _TraceState:
    """The state of the trace functions during one call."""

    def __init__(self, outcome: Outcome, allowed: Collection[str], max_lines: int) -> None:
        self.outcome, self.allowed, self.max_lines = outcome, allowed, max_lines
        self.active, self.paused, self.lines = True, False, 0
        self.stopped: FrameType | None = None
        self.start_clocks()

    def start_clocks(self) -> None:
        self.deadline = time.monotonic() + MAX_SECONDS
        self.busy_deadline = time.process_time() + MAX_BUSY_SECONDS

    def on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        if self.paused:
            return None
        code, module = frame.f_code, str(frame.f_globals.get("__name__"))
        if code.co_filename.startswith(_LIBRARY):
            name = code.co_qualname.split(".")[0]
            if name not in self.allowed and not code.co_name.startswith("__"):
                self.outcome.forbidden_call = self.outcome.forbidden_call or name
        elif code.co_name != "_find_and_load":  # an import, which is not timed
            if module.split(".")[0] in _OTHER_PACKAGES:
                return None
            if is_empty(code):
                self.outcome.empty_function = code.co_name
            frame.f_trace_opcodes = _has_one_line_loop(code)
            return _Tracer(self.on_line)
        self.paused, frame.f_trace_lines = True, False
        return self.on_return

    def on_return(self, frame: FrameType, event: str, arg: Any) -> None:
        if event == "return":
            self.paused = False
            if frame.f_code.co_name == "_find_and_load" and arg is not None:
                self.start_clocks()

    def on_line(self, frame: FrameType, event: str, arg: Any) -> None:
        if event not in ("line", "opcode") or not self.active:
            return
        self.lines += 1
        # A short call is never "busy", so one slow line cannot fail a right answer.
        busy = self.lines > 3000 and time.process_time() > self.busy_deadline
        if (
            busy
            or self.outcome.endless
            or self.lines > self.max_lines
            or time.monotonic() > self.deadline
        ):
            self.outcome.endless, self.stopped = True, frame
            raise _OutOfTime

    def resume(self) -> None:
        frame, self.stopped = self.stopped, None
        if self.active and frame is not None:
            sys.settrace(self.on_call)
            frame.f_trace = _Tracer(self.on_line)


def _learners_line(error: BaseException) -> str:
    """The last line of the learner's own that was running, or nothing if none was."""
    where = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        code, module = frame.f_code, str(frame.f_globals.get("__name__")).split(".")[0]
        if not code.co_filename.startswith(_LIBRARY) and module not in _OTHER_PACKAGES:
            line = line or code.co_firstlineno
            source = getline(code.co_filename, line).strip()
            where = _("line {n}, in {name}", n=line, name=code.co_name) + (source and f": {source}")
    return where
