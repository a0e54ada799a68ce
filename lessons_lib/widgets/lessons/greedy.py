"""Greedy matching, one detection at a time, and the confusion matrix that it fills."""

from string import ascii_uppercase as LETTERS

import numpy as np

from lessons_lib.drawing.boxes import Mark
from lessons_lib.drawing.confusion import confusion_cells, grid_shapes
from lessons_lib.drawing.shapes import rectangle, text
from lessons_lib.language import N_, _
from lessons_lib.metrics.boxes import box_iou
from lessons_lib.metrics.confusion import ConfusionMatrix
from lessons_lib.metrics.matches import Matches, match
from lessons_lib.scenes.examples import crossing_scene
from lessons_lib.scenes.scenery import street_shapes
from lessons_lib.tables import number
from lessons_lib.widgets.controls import Slider, Stepper, steps
from lessons_lib.widgets.handles import DragBox
from lessons_lib.widgets.lessons.parts import ROW, Verdict, listing, marks_panel
from lessons_lib.widgets.view import Panel, View, Working
from lessons_lib.widgets.widget import State, Widget

_COLUMNS = {N_("score"): 6.0, N_("class"): 52, "IoU": 138, N_("with"): 184, N_("verdict"): 220}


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
    boxes = {f"box{row}": box for row, box in enumerate(detections.boxes.tolist())}

    def view(state: State) -> View:
        step, threshold = state["step"], state["iou_threshold"]
        moved = detections.replace(boxes=[state[key] for key in boxes])
        judged, finished = order[:step], step > n
        lowest = detections.scores[judged].min(initial=np.inf)
        matches = match(truth, moved, lowest, iou_threshold=threshold)
        ious = box_iou(moved.boxes, truth.boxes)
        reasons = [_reason(matches, row, names[row], ious[row], threshold) for row in judged]

        rows: list[list[str | Verdict]] = [[scores[i], str(detections.labels[i])] for i in order]
        for cells, row, (iou, letter, verdict, _story) in zip(rows, judged, reasons):
            cells += [iou, letter, (verdict, str(matches.detection_outcomes[row]))]
        if finished:
            sentence = _("Every detection has had its turn. Each object left unclaimed is an FN.")
        elif step == 0:
            sentence = _("No object is claimed yet. Press Next: the highest score goes first.")
        else:
            sentence = reasons[-1][-1]

        current = moved.boxes[order[step - 1 : step]]  # none before the first step or at the last
        tint = [rectangle(box, fill="detection", opacity=0.3) for box in current]
        description = _("A crossing, with its objects and detections")
        labels = [_("Detection {box}", box=name) for name in names]
        handles = [DragBox(f"box{row}", labels[row], "detection", 2) for row in order]
        marks = _marks(matches, finished)
        street = marks_panel(description, marks, scenery, under=tint, handles=handles)
        table, size = listing(_COLUMNS, rows, step - 1, 350), (350, ROW * (n + 1) + 2)
        panels = [
            street,
            _matrix(ConfusionMatrix(matches), finished),
            Panel(_("The detections by falling score"), size, table, tab=_("List")),
        ]
        counts = {"TP": matches.tp, "FP": matches.fp, "FN" if finished else N_("free"): matches.fn}
        return View(panels, [Working(name, "", str(n)) for name, n in counts.items()], sentence)

    return Widget(
        "matching",
        boxes | {"step": step, "iou_threshold": iou_threshold},
        view,
        [
            Stepper("step", N_("Step"), range(n + 2), f"{{}} / {n + 1}"),
            Slider("iou_threshold", N_("IoU threshold"), steps(0.05, 0.95, 0.05), "{:.2f}"),
        ],
        hint=N_("Press Next to follow the matching. Drag a detection to change it."),
    )


def _reason(matches: Matches, row: int, box: str, ious: np.ndarray, needed: float) -> list[str]:
    """Why the matcher gave a detection its verdict: three cells of the list, and a sentence."""
    truth, detections = matches.truth, matches.detections
    is_same = truth.names == detections.labels[row]
    same, other = (ious * is_same).argmax(), (ious * ~is_same).argmax()

    def explained(i: int, verdict: str, story: str, **more: str) -> list[str]:
        iou, it = _iou_text(ious[i], needed), f"{truth.names[i]} {LETTERS[i]}"
        test = f"{iou} {'≥' if ious[i] >= needed else '<'} {number(needed, 2)}"
        return [iou, LETTERS[i], verdict, _(story, box=box, it=it, test=test, **more)]

    if matches.is_tp[row]:
        story = N_("The {box} claims {it}, its best free object of that class: {test}. A TP.")
        return explained(matches.matched_truth[row], "TP", story)
    if is_same[same] and ious[same] >= needed:
        winner = number(detections.scores[matches.matched_detection[same]], 2)
        story = N_("The {box} fits {it} ({test}), but the {winner} box claimed it first. An FP.")
        return explained(same, _("FP, duplicate"), story, winner=winner)
    if not is_same[other] and ious[other] >= needed:
        story = N_("The {box} fits {it} ({test}), but it names the wrong class. An FP.")
        return explained(other, _("FP, wrong class"), story)
    if is_same[same] and ious[same] > 0:
        story = N_("The {box} overlaps {it}, but too little: {test}. An FP, and it claims nothing.")
        return explained(same, _("FP, too loose"), story)
    story = _("The {box} overlaps no object of its class. An FP.", box=box)
    return ["0", "–", _("FP, no object"), story]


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


def _matrix(matrix: ConfusionMatrix, finished: bool) -> Panel:
    """Until the last step nobody knows which objects are missed, so that column shows "?"."""
    cells = confusion_cells(matrix)
    if not finished:
        for row in range(len(cells.labels) - 1):
            cells.words[row][-1], cells.strengths[row, -1] = "?", 0
    shapes = grid_shapes(cells, (104, 54, 328, 198), big=True)
    shapes.append(text((216, 10), _("predicted"), "muted", anchor="middle"))
    description = _("The confusion matrix: rows are truth, columns are predictions")
    # Most drags change no count, and a background travels only when it changes.
    return Panel(description, (350, 200), [], background=shapes, tab=_("Matrix"))
