"""Two sets of pixels to paint, with their Jaccard index and Dice coefficient."""

from lessons_lib.drawing.masks import mask_shapes
from lessons_lib.language import N_, _
from lessons_lib.metrics.sets import dice, jaccard
from lessons_lib.widgets.controls import Choice
from lessons_lib.widgets.handles import PaintCells
from lessons_lib.widgets.lessons.parts import PAINT, as_mask, painting_panel
from lessons_lib.widgets.view import View, Working
from lessons_lib.widgets.widget import State, Widget

COLUMNS, ROWS = 8, 6
_SIDE = 48
_GRID = (0, 0, COLUMNS * _SIDE, ROWS * _SIDE)


def pixel_sets() -> Widget:
    """Paint two sets, A and B, on a grid of pixels. They start as blocks of 12 that share 6.

    >>> import lessons_lib as ll
    >>> ll.widgets.pixel_sets().at().values["Jaccard"]
    '0.333'
    """
    state = {"A": _block(range(1, 5), range(1, 4)), "B": _block(range(2, 6), range(2, 5))}

    def view(state: State) -> View:
        a, b, chosen = set(state["A"]), set(state["B"]), state["brush"]
        squares, discs = (as_mask(state[key], (ROWS, COLUMNS)) for key in "AB")
        shapes = mask_shapes(squares, discs, _SIDE)
        brush = PaintCells(chosen, _set_name(chosen), _GRID, COLUMNS, ROWS)
        description = _("A grid of pixels: squares are in set A, and discs are in set B")
        names, clear = (_set_name("A"), _set_name("B")), _("Clear {letter}", letter=chosen)
        panel = painting_panel(description, brush, shapes, names, clear)
        return View([panel], _working(a, b), _sentence(a, b))

    controls = [Choice("brush", N_("Paint"), ["A", "B"], _set_name)]
    return Widget("pixel_sets", state | {"brush": "B"}, view, controls, PAINT)


def _set_name(letter: str) -> str:
    return _("set {letter}", letter=letter)


def _working(a: set[int], b: set[int]) -> list[Working]:
    both, either = len(a & b), len(a | b)
    return [
        Working("|A|", "", str(len(a))),
        Working("|B|", "", str(len(b))),
        Working(N_("intersection"), "|A ∩ B|", str(both)),
        Working(N_("union"), f"|A ∪ B| = {len(a)} + {len(b)} − {both}", str(either)),
        Working(N_("Jaccard"), f"{both} / {either}" if either else "", jaccard(a, b)),
        Working(N_("Dice"), f"2 × {both} / ({len(a)} + {len(b)})" if either else "", dice(a, b)),
    ]


def _sentence(a: set[int], b: set[int]) -> str:
    if not a and not b:
        return _("Both sets are empty. 0 / 0 has no value, but the sets agree, so we call it 1.")
    if not a & b:
        return _("The sets share nothing. How far apart they are makes no difference.")
    return _("Pixels in either set: {either}. In both: {both}.", either=len(a | b), both=len(a & b))


def _block(columns: range, rows: range) -> list[int]:
    return [row * COLUMNS + column for row in rows for column in columns]
