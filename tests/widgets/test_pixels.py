import pytest

import lessons_lib as ll


@pytest.mark.parametrize(
    ("a", "b", "jaccard", "dice", "words"),
    [
        ([], [], "1.000", "1.000", "Both sets are empty"),
        ([], [3], "0.000", "0.000", "share nothing"),
        ([1, 2], [1, 2], "1.000", "1.000", "set: 2. In both: 2"),
        ([1], [1, 2, 3, 4], "0.250", "0.400", "set: 4. In both: 1"),
        ([1, 2, 3], [2, 3, 4], "0.500", "0.667", "set: 4. In both: 2"),
    ],
)
def test_pixel_sets(a, b, jaccard, dice, words):
    view = ll.widgets.pixel_sets().at(A=a, B=b)
    assert (view.values["Jaccard"], view.values["Dice"]) == (jaccard, dice)
    assert words in view.sentence
