"""Numbers as people type them."""

import numpy as np
import pytest

from lessons_lib.exercises.typed import as_number


def test_a_typed_number_may_be_a_sum():
    sums = ["12 / (36 + 36 − 24)", "2^-2", "0.5 ** 2", "０．５×0.5", "1 - .75", "01/(2*02)"]
    assert [as_number(text) for text in sums] == [0.25] * len(sums)
    assert {as_number(text) for text in ["pi/4", "np.pi / 4", "math.pi/4", "π÷4"]} == {np.pi / 4}


@pytest.mark.parametrize(
    "text",
    [
        *("9**9**9**9", "9^300 * 9^300", "1/(1-1)", "(-1)^0.5", "1+" * 101 + "1", "1e999999999"),
        *("7//2", "()", "...", "1 2", "(1,2)", "1/2pi", "2²", "1½", "np.e", "print(1)", "1.2.3"),
    ],
)
def test_a_text_that_is_not_plainly_one_number_is_left_as_it_is(text):
    assert as_number(text) == text
