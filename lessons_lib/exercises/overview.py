"""The table of what a learner has solved, and what comes next."""

from itertools import groupby

from ..language import N_, _
from ..tables import Table, writable
from .catalogue import all_exercises
from .record import FILE, is_testing, progress_file, read_solved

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
            words = N_("{file} cannot be read, and is left as it is. Rename it to start afresh.")
            notes.append(_(words, file=FILE))
    elif not is_testing():
        notes = [_("Progress is kept only in a workbook, the folder that 'lessons open' makes.")]

    exercises, rows = all_exercises(), []
    yes, no = ("●", "○") if writable("●○") == "●○" else ("#", "-")
    for chapter, group in groupby(exercises, key=lambda each: each.chapter):
        done = [each.name in solved for each in group]
        marks = " ".join(yes if each else no for each in done)
        rows.append((NOTEBOOKS[chapter], _("{n} of {total}", n=sum(done), total=len(done)), marks))
    left = [each for each in exercises if each.name not in solved]
    if left:
        words, first = N_("Next: exercise {number}, {title}, in {file}."), left[0]
        file = f"{NOTEBOOKS[first.chapter]}.ipynb"
        notes.insert(0, _(words, number=first.number, title=first.title, file=file))
    else:
        notes.insert(0, _("You have solved every exercise."))
    total = len(exercises)
    title = _("Exercises solved: {n} of {total}", n=total - len(left), total=total)
    header = _("Chapter"), _("Solved"), _("Each exercise ({mark} solved)", mark=yes)
    return Table(title, header, rows, notes=notes)
