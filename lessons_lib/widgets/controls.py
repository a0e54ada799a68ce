"""Sliders, choices and step buttons. Each sets `state[key]` to one of its `values`, exactly."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lessons_lib.language import _


@dataclass(frozen=True)
class Control:
    """What all controls share.

    `wording` is the format in which a value is shown, or a function that words it, or a list
    with the words for each. The `label` and a format are translated when they are shown.
    Using the control also puts the entries of `resets` into the state.
    """

    key: str
    label: str
    values: Sequence[Any]
    wording: str | Callable[[Any], str] | Sequence[str] = "{}"
    resets: Mapping[str, Any] = field(default_factory=dict)

    @property
    def words(self) -> list[str]:
        """Each value as the reader sees it."""
        wording = _(self.wording).format if isinstance(self.wording, str) else self.wording
        return list(map(wording, self.values) if callable(wording) else wording)

    def words_for(self, state: Mapping[str, Any]) -> str:
        """What the control shows in a state: its first value, if the state's is not among them."""
        value = state[self.key]
        return self.words[self.values.index(value) if value in self.values else 0]


class Slider(Control):
    """A slider with one stop for each value. The values need not be evenly spaced.

    >>> Slider("min_score", "Score threshold", steps(0, 1, 0.5), "{:.2f}").words
    ['0.00', '0.50', '1.00']
    """


class Choice(Control):
    """Radio buttons, or a drop-down list when there are more than five values."""


class Menu(Choice):
    """A drop-down list, which takes less room than radio buttons."""


class Stepper(Control):
    """First, Back, Next and Last buttons that walk through the values."""


def steps(low: float, high: float, step: float) -> list[float]:
    """Evenly spaced values, both ends included, each equal to the number as one would type it.

    >>> steps(0.5, 0.7, 0.05)
    [0.5, 0.55, 0.6, 0.65, 0.7]
    """
    return np.linspace(low, high, round((high - low) / step) + 1).round(10).tolist()
