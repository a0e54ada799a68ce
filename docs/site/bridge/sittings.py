"""Practice and the self-test. The page keeps every press, so a new Python can take a sitting up."""

import json
from types import SimpleNamespace
from typing import Any

import lessons_lib as ll

_SITTINGS: dict[str, tuple[Any, int]] = {}  # by seed: the sitting, and how many presses it has had


def practise(call: str, seed: str, history: str, requests: str, site: str) -> str:
    """The form's `html` after all the `requests`, and the `answers` and `tests` that are new."""
    before, presses = json.loads(history), json.loads(requests)
    try:
        sitting, done = _SITTINGS.get(seed) or (_start(call, seed, before), 0)
    except ll.InputError as error:
        return json.dumps({"error": str(error)})
    sitting.site = site
    reply = [json.loads(sitting.step(request)) for request in presses[done:]][-1]
    _SITTINGS[seed] = sitting, len(presses)
    answers = reply["history"]["answers"][len(before["answers"]) :]
    tests = reply["history"].get("tests", {}).items()
    changed = {key: test for key, test in tests if test != before.get("tests", {}).get(key)}
    return json.dumps({"html": reply["html"], "answers": answers, "tests": changed})


def _start(call: str, seed: str, history: Any) -> Any:
    """Run a cell's `ll.practice(...)` or `ll.self_test(...)` with this browser's history."""

    def here(start: Any) -> Any:
        def begin(*args: Any, **options: Any) -> Any:
            kept = start(*args, **options | {"history": history})  # a self-test, if it has results
            return (
                kept
                if kept.results
                else start(*args, **{"seed": seed, **options, "history": history})
            )

        return begin

    library = SimpleNamespace(practice=here(ll.practice), self_test=here(ll.self_test))
    return eval(call, {"ll": library})
