"""Two sets of pixels to paint, with their Jaccard index and Dice coefficient."""

from lessons_lib.drawing.shapes import Shape, ellipse, rectangle, text
from lessons_lib.metrics.sets import dice, jaccard
from lessons_lib.tables import number
from lessons_lib.widgets.controls import Choice
from lessons_lib.widgets.handles import Click, PaintCells
from lessons_lib.widgets.view import Panel, View, Working
from lessons_lib.widgets.widget import State, Widget

COLUMNS, ROWS = 8, 6
_SIDE = 48
_GRID = (2, 2, 2 + COLUMNS * _SIDE, 2 + ROWS * _SIDE)
_SIZE = (_GRID[2] + 2, _GRID[3] + 56)
_CLEAR = (_GRID[2] - 104, _GRID[3] + 8, _GRID[2], _GRID[3] + 54)


def pixel_sets() -> Widget:
    """Paint two sets, A and B, on a grid of pixels. They start as blocks of 12 that share 6.

    >>> import lessons_lib as ll
    >>> ll.widgets.pixel_sets().at().values["Jaccard"]
    '0.333'
    """
    state = {"A": _block(range(1, 5), range(1, 4)), "B": _block(range(2, 6), range(2, 5))}
    grid = [rectangle(_cell(i), fill="panel", stroke="grid") for i in range(COLUMNS * ROWS)]

    def view(state: State) -> View:
        a, b, brush = set(state["A"]), set(state["B"]), state["brush"]
        shapes = [shape for i in sorted(a | b) for shape in _pixel(_cell(i), i in a, i in b)]
        left, top, right, bottom = _CLEAR
        middle = ((left + right) / 2, (top + bottom) / 2)
        shapes.append(text(middle, f"Clear {brush}", size=14, anchor="middle"))
        handles: list[PaintCells | Click] = [
            PaintCells(brush, f"Set {brush}", _GRID, COLUMNS, ROWS),
            Click({brush: []}, f"Clear {brush}", _CLEAR),
        ]
        description = "A grid of pixels: squares are in set A, and discs are in set B"
        panel = Panel(description, _SIZE, shapes, handles, grid + _key())
        return View([panel], _working(a, b), _sentence(a, b))

    return Widget(
        "pixel_sets",
        state | {"brush": "B"},
        view,
        [Choice("brush", "Paint", ["A", "B"], "set {}")],
        hint="Click or drag over pixels to paint them. Start on a painted one to rub out.",
    )


def _working(a: set[int], b: set[int]) -> list[Working]:
    both, either = len(a & b), len(a | b)
    return [
        Working("|A|", "", str(len(a))),
        Working("|B|", "", str(len(b))),
        Working("intersection", "|A ∩ B|", str(both)),
        Working("union", f"|A ∪ B| = {len(a)} + {len(b)} − {both}", str(either)),
        Working("Jaccard", f"{both} / {either}" if either else "", number(jaccard(a, b))),
        Working(
            "Dice", f"2 × {both} / ({len(a)} + {len(b)})" if either else "", number(dice(a, b))
        ),
    ]


def _sentence(a: set[int], b: set[int]) -> str:
    if not a and not b:
        return "Both sets are empty. 0 / 0 has no value, but the sets agree, so we call it 1."
    if a == b:
        return "The sets are the same, so the intersection is the whole union."
    if not a & b:
        return "The sets share nothing. How far apart they are makes no difference."
    if a < b or b < a:
        return "One set lies inside the other, so Jaccard is the small size over the large one."
    return f"Of the {len(a | b)} pixels in either set, the number in both is {len(a & b)}."


def _block(columns: range, rows: range) -> list[int]:
    return [row * COLUMNS + column for row in rows for column in columns]


def _cell(index: int) -> tuple[float, float, float, float]:
    row, column = divmod(index, COLUMNS)
    left, top = _GRID[0] + column * _SIDE, _GRID[1] + row * _SIDE
    return left, top, left + _SIDE, top + _SIDE


def _pixel(box: tuple[float, float, float, float], in_a: bool, in_b: bool) -> list[Shape]:
    """A square for A and a disc for B, so that the sets differ by more than colour."""
    left, top, right, bottom = box
    rim = (right - left) / 5
    square = rectangle(box, fill="blue", stroke="paper", width=2)
    disc = ellipse((left + rim, top + rim, right - rim, bottom - rim), fill="amber", stroke="black")
    return [square] * in_a + [disc] * in_b


def _key() -> list[Shape]:
    shapes, y = [rectangle(_CLEAR, fill="panel", stroke="muted")], (_CLEAR[1] + _CLEAR[3]) / 2
    for left, words in [(2, "A"), (80, "B"), (158, "A and B")]:
        shapes += _pixel((left, y - 13, left + 26, y + 13), "A" in words, "B" in words)
        shapes.append(text((left + 31, y), words, size=14))
    return shapes
