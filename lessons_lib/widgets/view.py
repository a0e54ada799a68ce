"""What a widget's view function returns: pictures, and the arithmetic written out."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nan
from typing import NamedTuple

from lessons_lib.drawing.shapes import Shape, Size
from lessons_lib.language import _
from lessons_lib.tables import number
from lessons_lib.widgets.controls import Control
from lessons_lib.widgets.handles import Handle


@dataclass(frozen=True)
class Panel:
    """One picture. Panels sit side by side, and wrap on a narrow screen.

    A unit is about a screen pixel, so make a street 640 wide and a chart about 320.
    From back to front a panel has its `image` (a `data:` URI, stretched to fill it), its
    `background`, its `shapes` and its `handles`. The first two travel to the browser only when
    they change: put scenery and axes there. `description` is read to those who cannot see.

    On a narrow screen, panels with a `tab` take turns in one place, under buttons of those names.
    Text is never shown under 10 pixels, so leave it room to grow. `small_shapes` take the place of
    `shapes` when the panel is shown at less than two thirds of its size.
    """

    description: str
    size: Size
    shapes: Sequence[Shape]
    handles: Sequence[Handle] = ()
    background: Sequence[Shape] = ()
    image: str | None = None
    tab: str = ""
    small_shapes: Sequence[Shape] | None = None


class Working(NamedTuple):
    """One line of arithmetic, shown as "name = steps = value". `steps` may be empty.

    `name` is the line's key in `values` and `results`. It is shown translated, or `label` is.
    `value` is text, or a float, which is shown to three places and may be nan.
    Programs get it in English. Where that would not do for the reader, `words` are shown.

    >>> print(Working("recall", "6 / (6 + 4)", 0.6))
    recall = 6 / (6 + 4) = 0.600
    """

    name: str
    steps: str
    value: str | float
    label: str = ""
    words: str = ""

    @classmethod
    def in_words(cls, name: str, template: str, **numbers: object) -> "Working":
        """A line whose value is an English `template` with numbers in it."""
        return cls(name, "", template.format(**numbers), words=_(template, **numbers))

    @property
    def result(self) -> str:
        """The value as text, which is the same in every language."""
        return self.value if isinstance(self.value, str) else number(self.value)

    @property
    def shown(self) -> tuple[str, str, str]:
        """The three parts, as the reader sees them."""
        value = _("undefined") if self.result == number(nan) else self.words or self.result
        return self.label or _(self.name), self.steps, value

    def __str__(self) -> str:
        return " = ".join(filter(None, self.shown))


@dataclass(frozen=True)
class View:
    """Panels, then a sentence on what they show, then the arithmetic.

    `controls` are for those whose range depends on the state; they follow the widget's own. The
    browser may send a value from their earlier range, so clamp it.

    >>> View([], [Working("IoU", "1 / 4", "0.25")]).values
    {'IoU': '0.25'}
    """

    panels: Sequence[Panel]
    working: Sequence[Working] = ()
    sentence: str = ""
    controls: Sequence[Control] = ()
    code: str = ""  # a line of Python, shown with a Copy button

    @property
    def values(self) -> dict[str, str]:
        """The result of each line of arithmetic, by name."""
        return {line.name: line.result for line in self.working}
