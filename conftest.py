"""Set-up for the tests and the docstring examples alike."""

import sys
from collections.abc import Iterator

import pytest


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    """Under `-n`, keep each file on one worker: a notebook's cells depend on each other."""
    if config.getoption("dist", "no") == "load":
        config.option.dist = "loadfile"
    config.option.nbval_sanitize_with = str(config.rootpath / "tests/book/pictures.cfg")


@pytest.fixture(autouse=True)
def _no_language_is_left_set(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("lessons_lib.language._chosen", None)


@pytest.fixture(autouse=True)
def _close_figures() -> Iterator[None]:
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
