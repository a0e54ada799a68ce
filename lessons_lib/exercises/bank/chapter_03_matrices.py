"""Chapter 3, continued: the confusion matrix."""

from typing import Any

import numpy as np

from ..base import Mistake
from ..draw import Draw
from ..functions import Bug, Function
from ..variants import Generator


def _random_matrix(rng: np.random.Generator) -> tuple[Any, ...]:
    classes = int(rng.integers(2, 4))
    matrix = rng.integers(0, 6, (classes + 1, classes + 1)) + 10 * np.eye(classes + 1, dtype=int)
    matrix[-1, -1] = 0
    return matrix, int(rng.integers(classes))


def _random_pairs(rng: np.random.Generator) -> tuple[Any, ...]:
    classes = int(rng.integers(1, 4))
    names = [*range(classes), None]
    cells = rng.integers(len(names) ** 2 - 1, size=rng.integers(3, 9))  # never (None, None)
    return [(names[cell // len(names)], names[cell % len(names)]) for cell in cells], classes


def _confusions(draw: Draw) -> dict[str, Any]:
    matrix = [draw.wholes(1, 9, 4) for _ in range(4)]
    for i in range(3):
        matrix[i][i] = draw.whole(12, 60)
    matrix[3][3] = 0
    return {"matrix": matrix, "name": draw.one("car", "cyclist", "pedestrian")}


READ = Generator(
    name="read_the_matrix",
    title="Read the matrix",
    section="A matrix for many classes",
    book={
        "matrix": [[52, 1, 0, 4], [2, 17, 6, 5], [0, 3, 31, 9], [7, 4, 8, 0]],
        "name": "cyclist",
    },
    numbers=_confusions,
    terms={"car": "car", "cyclist": "cyclist", "pedestrian": "pedestrian"},
    prompt="""Here is a simulated detector's confusion matrix for a day's driving. Rows are the
        truth and columns are what the detector said. Give TP, FP and FN for **{name}**.

        | Truth ↓ Detected → | car | cyclist | pedestrian | background |
        | **car** | {matrix[0]:|} |
        | **cyclist** | {matrix[1]:|} |
        | **pedestrian** | {matrix[2]:|} |
        | **background** | {matrix[3][0]} | {matrix[3][1]} | {matrix[3][2]} | undefined |""",
    code="""
        asked = ["car", "cyclist", "pedestrian"].index(name)
        column = [matrix[i][asked] for i in range(4) if i != asked]
        row = [matrix[asked][i] for i in range(4) if i != asked]
        answer = {"tp": matrix[asked][asked], "fp": sum(column), "fn": sum(row)}""",
    hints=[
        "The {name} row holds every real {name}. The {name} column holds every box that said so.",
        "The cell where they cross is TP. Everything else in that row or column is a mistake.",
    ],
    working=[
        "TP is on the diagonal: {answer[tp]}.",
        "The rest of the column is boxes that said “{name}” and were wrong: "
        "FP = {column:+} = {answer[fp]}.",
        "The rest of the row is each real {name} that was not reported as one: "
        "FN = {row:+} = {answer[fn]}.",
    ],
    mistakes={
        "You have rows and columns the wrong way round. Which of them lists the real objects?": {
            'sum(column), "fn": sum(row)': 'sum(row), "fn": sum(column)'
        },
        "You count only the background cells. Was an object that got the wrong class found as "
        "what it is?": {"range(4)": "[3]"},
        "Your FP is only the background cell. Where are the other objects that were given this "
        "class?": {"sum(column)": "column[-1]"},
        "Your FN is only the background cell. Where are the objects of this class that were "
        "called something else?": {"sum(row)": "row[-1]"},
        "You leave out the background, which is where plain misses and false alarms are kept.": {
            "range(4)": "range(3)"
        },
        "Your sums include the hits on the diagonal.": {" if i != asked": ""},
    },
    places=None,
)

COUNTS = Bug(
    name="class_counts",
    title="The counts that do not add up",
    difficulty="medium",
    prompt="""
        This function should return `[tp, fp, fn]` for class number `k` of a confusion matrix. Rows
        are the truth, columns are detections, and background is last. It works with one class.
        With more, TP + FN comes to less than the number of real objects. Fix it.
    """,
    hints=[
        "Which cells of row `k` does the function never read? What happened to those objects?",
        "A whole row sums to TP + FN, and a whole column to TP + FP.",
    ],
    code="""
        def class_counts(matrix, k):
            matrix = np.asarray(matrix)
            tp = matrix[k, k]
            fp = matrix[:, k].sum() - tp
            fn = matrix[k, :].sum() - tp
            return [tp, fp, fn]
    """,
    explanation="""
        The function read only the background cells, and so lost every mix-up between two classes.
        Each such cell is an FN for its row's class and an FP for its column's.
    """,
    cases=[([[5, 2], [1, 0]], 0), ([[7, 2, 1], [3, 9, 4], [5, 6, 0]], 0)],
    random=_random_matrix,
    mistakes=[
        Mistake(
            "You read only the background cells. Where are the objects given the wrong class?",
            {"[:, k].sum() - tp": "[-1, k]", "[k, :].sum() - tp": "[k, -1]"},
        ),
        Mistake(
            "FN is right now. But a box of this class on an object of another is an error too.",
            {"[:, k].sum() - tp": "[-1, k]"},
        ),
        Mistake(
            "FP is right now. But an object that was given another class is missed too.",
            {"[k, :].sum() - tp": "[k, -1]"},
        ),
        Mistake(
            "Your sums leave out the background, where plain misses and false alarms are kept.",
            {"[:, k]": "[:-1, k]", "[k, :]": "[k, :-1]"},
        ),
        Mistake("FP and FN are swapped. Which lists the real objects?", {"fp, fn]": "fn, fp]"}),
        Mistake("Your sums include the hits on the diagonal.", {" - tp": ""}),
    ],
)

BUILD = Function(
    name="tally_matrix",
    title="Build the matrix",
    difficulty="medium",
    prompt="""
        Matching has left a list of pairs, (true class, detected class). Classes are numbered from
        0. A missed object is (class, `None`), and a box on nothing is (`None`, class).

        Write `tally_matrix(pairs, n_classes)`, which counts them in a confusion matrix. Rows are
        the truth, columns are detections, and background is last. Leave 0 in the background corner.
    """,
    hints=[
        "Start with zeros. With background, there are `n_classes + 1` rows and as many columns.",
        "Turn `None` into the index `n_classes`. Test for it with `is None`, as class 0 "
        "is false too.",
    ],
    code="""
        def tally_matrix(pairs, n_classes):
            matrix = np.zeros((n_classes + 1, n_classes + 1), dtype=int)
            for true, detected in pairs:
                row = n_classes if true is None else true
                column = n_classes if detected is None else detected
                matrix[row, column] += 1
            return matrix
    """,
    explanation="""
        Background is one more class, standing for "nothing". No pair is `(None, None)`, since
        nobody lists the places where there is no object and no box. That corner would be TN.
    """,
    cases=[
        ([(0, None)], 1),
        ([(0, 0), (0, 0)], 1),
        ([(0, 1), (None, 1)], 2),
        ([], 2),
    ],
    random=_random_pairs,
    arrays=False,
    mistakes=[
        Mistake(
            "Your matrix is transposed. The truth chooses the row.",
            {"row, column]": "column, row]"},
        ),
        Mistake(
            "Class 0 is counted as background. In Python, 0 is false just as None is.",
            {"true is None": "not true", "detected is None": "not detected"},
        ),
        Mistake("A cell never goes above 1. Each pair should add to it.", {"+= 1": "= 1"}),
        Mistake(
            "There is no row or column for background, so misses and false alarms are lost.",
            {"return matrix": "return matrix[:-1, :-1]"},
        ),
        Mistake(
            "Your matrix has no row or column for background, so the last class stands in for it.",
            {"n_classes + 1": "n_classes", "= n_classes if": "= -1 if"},
        ),
        Mistake(
            "You skip the pairs that hold a None, so the background's row and column stay empty.",
            {"+= 1": "+= None not in (true, detected)"},
        ),
        Mistake(
            "Background comes first in your matrix. It should come last.",
            {"return matrix": "return np.roll(matrix, 1, axis=(0, 1))"},
        ),
        Mistake(
            "Every row is the same. `[row] * n` repeats one list, so a change shows in them all. "
            "Make each row afresh, or use `np.zeros`.",
            {"return matrix": "return [matrix.sum(axis=0)] * len(matrix)"},
        ),
        Mistake(
            "You use `None` as an index. NumPy reads that as a new axis, and adds to a whole row. "
            "Which index does background have?",
            {"matrix[row, column]": "matrix[true, detected]"},
        ),
    ],
)

EXERCISES = [READ, COUNTS, BUILD]
