"""Each exercise that asks for an example with boxes can be answered on its board."""

import math

import ipywidgets  # noqa: F401 (with it, a widget refuses a state that no drag could reach)
import pytest

import lessons_lib as ll
from lessons_lib.widgets.lessons.answers import BOARDS
from tests.support.widget_states import extremes

DRAGGED = {
    "inside_but_poor": {"box": [12, 9, 18, 21]},
    "greedy_is_not_best": {
        "a": [2, 0, 14, 20],
        "b": [6, 0, 18, 20],
        "first": [3, 0, 15, 20],
        "second": [0, 0, 12, 20],
    },
    "survives_misreading": {"box": [20, 20, 220, 220]},
    "looser_nms_keeps_fewer": {
        "box0": [0, 0, 20, 7],
        "box1": [0, 0, 20, 20],
        "box2": [0, 0, 12, 20],
        "box3": [8, 0, 20, 20],
    },
    "bounds_agree_boxes_do_not": {"vehicle": [0, 0, 18, 2.5, math.pi / 4]},
}


def status(name, view):
    exec(view.code, names := {})
    return ll.exercise(name).check(names["answer"]).status


@pytest.mark.parametrize("name", BOARDS)
def test_a_board_starts_wrong_and_can_be_dragged_to_code_that_passes(name):
    board = ll.widgets.answer_board(name)
    assert status(name, board.at()) == "failed"
    assert all(board.view(state).sentence for state in extremes(board))
    board.state = DRAGGED[name]
    assert status(name, board.at()) == "passed"


def test_an_exercise_without_boxes_has_no_board():
    with pytest.raises(ll.InputError, match="Choose from inside_but_poor"):
        ll.widgets.answer_board("both_rise")
