"""The table of what a learner has solved, and what comes next."""

from itertools import groupby

from ..tables import Table
from .catalogue import all_exercises
from .record import FILE, is_testing, progress_file, read_solved
from .verdict import writable

NOTEBOOKS = (
    "00_start",
    "01_jaccard",
    "02_box_iou",
    "03_confusion_matrix",
    "04_precision_recall",
    "05_f1",
    "06_map",
    "07_protocols",
    "08_your_detector",
    "09_diagnosis",
    "10_comparing_models",
    "11_anchors_and_nms",
    "12_lidar_boxes",
    "13_from_loops_to_arrays",
    "14_other_metrics",
    "15_project",
)


def progress() -> Table:
    """What is solved in this workbook, chapter by chapter, and which exercise comes next.

    >>> import lessons_lib as ll
    >>> "Next: exercise 1.1" in repr(ll.progress())
    True
    """
    path, solved, notes = progress_file(), set(), []
    if path:
        try:
            solved = read_solved(path)
        except (OSError, ValueError):
            notes.append(f"{FILE} cannot be read, and is left as it is. Rename it to start afresh.")
    elif not is_testing():
        notes.append("Progress is kept only in a workbook, the folder that 'lessons open' makes.")

    exercises, rows = all_exercises(), []
    yes, no = ("●", "○") if writable("●○") == "●○" else ("#", "-")
    for chapter, group in groupby(exercises, key=lambda each: each.chapter):
        done = [each.name in solved for each in group]
        marks = " ".join(yes if each else no for each in done)
        rows.append((NOTEBOOKS[chapter], f"{sum(done)} of {len(done)}", marks))
    left = [each for each in exercises if each.name not in solved]
    if left:
        where = f"{NOTEBOOKS[left[0].chapter]}.ipynb"
        notes.insert(0, f"Next: exercise {left[0].number}, {left[0].title}, in {where}.")
    else:
        notes.insert(0, "You have solved every exercise.")
    title = f"Exercises solved: {len(exercises) - len(left)} of {len(exercises)}"
    return Table(title, ("Chapter", "Solved", f"Each exercise ({yes} solved)"), rows, notes=notes)
