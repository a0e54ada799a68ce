"""Greedy matching, one detection at a time, and the confusion matrix that it fills."""

from string import ascii_uppercase as LETTERS

import numpy as np

from lessons_lib.drawing.boxes import Mark
from lessons_lib.drawing.confusion import confusion_cells, grid_shapes
from lessons_lib.drawing.shapes import rectangle, text
from lessons_lib.metrics.boxes import box_iou
from lessons_lib.metrics.confusion import ConfusionMatrix
from lessons_lib.metrics.matches import Matches, match
from lessons_lib.scenes.examples import crossing_scene
from lessons_lib.scenes.scenery import street_shapes
from lessons_lib.tables import number
from lessons_lib.widgets.controls import Slider, Stepper, steps
from lessons_lib.widgets.handles import DragBox
from lessons_lib.widgets.lessons.parts import ROW, Verdict, listing, marks_panel, with_shapes
from lessons_lib.widgets.view import Panel, View, Working
from lessons_lib.widgets.widget import State, Widget

_COLUMNS = {"score": 6.0, "class": 50.0, "IoU": 138.0, "with": 184.0, "verdict": 220.0}


def matching(step: int = 8, iou_threshold: float = 0.5) -> Widget:
    """Drag seven detections over a simulated crossing, and follow the matching.

    Steps 1 to 7 each judge a detection, highest score first. Step 8 counts the missed objects.

    >>> import lessons_lib as ll
    >>> ll.widgets.matching().at().values
    {'TP': '3', 'FP': '4', 'FN': '3'}
    """
    truth, detections = crossing_scene()
    scenery, n = street_shapes(truth), len(detections)
    order = match(truth, detections).order
    scores = [number(score, 2) for score in detections.scores]
    names = [f"{score} {label}" for score, label in zip(scores, detections.labels)]
    handles = [DragBox(f"box{row}", f"Detection {names[row]}", "detection", 2) for row in order]
    boxes = {f"box{row}": box for row, box in enumerate(detections.boxes.tolist())}

    def view(state: State) -> View:
        step, threshold = state["step"], state["iou_threshold"]
        moved = detections.replace(boxes=[state[key] for key in boxes])
        judged, finished = order[:step], step > n
        lowest = detections.scores[judged].min(initial=np.inf)
        matches = match(truth, moved, lowest, iou_threshold=threshold)
        ious = box_iou(moved.boxes, truth.boxes)
        reasons = [_reason(matches, row, ious[row], threshold) for row in judged]

        rows: list[list[str | Verdict]] = [[scores[i], str(detections.labels[i])] for i in order]
        for cells, row, ((iou, letter, verdict), _) in zip(rows, judged, reasons):
            cells += [iou, letter, (verdict, str(matches.detection_outcomes[row]))]
        if finished:
            sentence = "Every detection has had its turn. Each object left unclaimed is an FN."
        elif step == 0:
            sentence = "No object is claimed yet. Press Next: the highest score goes first."
        else:
            sentence = f"The {names[judged[-1]]} {reasons[-1][1]}"

        current = moved.boxes[order[step - 1 : step]]  # none before the first step or at the last
        tint = [rectangle(box, fill="detection", opacity=0.3) for box in current]
        description = "A crossing, with its objects and detections"
        street = marks_panel(description, _marks(matches, finished), scenery, handles=handles)
        table = listing(_COLUMNS, rows, step - 1, 350)
        panels = [
            with_shapes(street, under=tint),
            _matrix(ConfusionMatrix(matches), finished),
            Panel("The detections by falling score", (350, ROW * (n + 1) + 2), table, tab="List"),
        ]
        return View(panels, _working(matches, finished), sentence)

    return Widget(
        "matching",
        boxes | {"step": step, "iou_threshold": iou_threshold},
        view,
        [
            Stepper("step", "Step", range(n + 2), f"{{}} of {n + 1}"),
            Slider("iou_threshold", "IoU threshold", steps(0.05, 0.95, 0.05), "{:.2f}"),
        ],
        hint="Press Next to follow the matching. Drag a detection to change it.",
    )


def _reason(matches: Matches, row: int, ious: np.ndarray, needed: float) -> tuple[list[str], str]:
    """Why the matcher gave a detection its verdict: three cells of the list, and a sentence."""
    truth, detections = matches.truth, matches.detections
    is_same = truth.names == detections.labels[row]
    same, other = (ious * is_same).argmax(), (ious * ~is_same).argmax()

    def explained(i: int, verdict: str, story: str) -> tuple[list[str], str]:
        iou = _iou_text(ious[i], needed)
        story = story.format(it=f"{truth.names[i]} {LETTERS[i]}", iou=iou, needed=number(needed, 2))
        return [iou, LETTERS[i], verdict], story

    if matches.is_tp[row]:
        story = (
            "claims {it}, the free object of its class that it fits best: {iou} ≥ {needed}. A TP."
        )
        return explained(matches.matched_truth[row], "TP", story)
    if is_same[same] and ious[same] >= needed:
        winner = number(detections.scores[matches.matched_detection[same]], 2)
        story = "fits {it} ({iou} ≥ {needed}), but the " + winner + " box claimed it first. An FP."
        return explained(same, "FP, duplicate", story)
    if not is_same[other] and ious[other] >= needed:
        story = "fits {it} ({iou} ≥ {needed}), but it names the wrong class. An FP."
        return explained(other, "FP, wrong class", story)
    if is_same[same] and ious[same] > 0:
        story = "overlaps {it}, but too little: {iou} < {needed}. An FP, and it claims nothing."
        return explained(same, "FP, too loose", story)
    return ["0", "–", "FP, no object"], "overlaps no object of its class. An FP."


def _iou_text(iou: float, threshold: float) -> str:
    """An IoU with enough digits to show which side of the threshold it is on."""
    digits = next((d for d in range(2, 6) if round(iou, d) != threshold), 2)
    return number(iou, digits)


def _marks(matches: Matches, finished: bool) -> list[Mark]:
    detections = []
    for row in matches.order:
        outcome, score = matches.detection_outcomes[row], number(matches.detections.scores[row], 2)
        style, tag = ("detection", score) if outcome == "cut" else (outcome, f"{outcome} {score}")
        detections.append(Mark(matches.detections.boxes[row], style, tag))
    objects = [
        Mark(box, "FN", f"FN {letter}") if missed and finished else Mark(box, "truth", letter)
        for box, letter, missed in zip(matches.truth.boxes, LETTERS, matches.is_fn)
    ]
    return detections + objects


def _working(matches: Matches, finished: bool) -> list[Working]:
    scores, order = matches.detections.scores, matches.order

    def boxes(flags: np.ndarray) -> str:
        listed = ", ".join(number(scores[row], 2) for row in order[flags[order]])
        return listed and f"count of boxes {listed}"

    free = ", ".join(LETTERS[row] for row in np.flatnonzero(matches.is_fn))
    return [
        Working("TP", boxes(matches.is_tp), str(matches.tp)),
        Working("FP", boxes(matches.is_fp), str(matches.fp)),
        Working("FN" if finished else "free", free and f"count of objects {free}", str(matches.fn)),
    ]


def _matrix(matrix: ConfusionMatrix, finished: bool) -> Panel:
    """Until the last step nobody knows which objects are missed, so that column shows "?"."""
    cells = confusion_cells(matrix)
    if not finished:
        for row in range(len(cells.labels) - 1):
            cells.words[row][-1], cells.strengths[row, -1] = "?", 0
    shapes = grid_shapes(cells, (104, 54, 328, 198), big=True)
    shapes.append(text((216, 10), "predicted", "muted", anchor="middle"))
    description = "The confusion matrix: rows are truth, columns are predictions"
    # Most drags change no count, and a background travels only when it changes.
    return Panel(description, (350, 200), [], background=shapes, tab="Matrix")
