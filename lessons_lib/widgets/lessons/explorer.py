"""Click an error type or a cell of the confusion matrix, and page through its cases."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from lessons_lib.drawing.boxes import Mark
from lessons_lib.drawing.cases import case_image, case_marks
from lessons_lib.drawing.matches import rows_in
from lessons_lib.drawing.shapes import rectangle, text
from lessons_lib.drawing.tags import shorten
from lessons_lib.errors import InputError
from lessons_lib.language import N_, _, sentences
from lessons_lib.metrics.boxes import box_iou
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.matches import Matches, match
from lessons_lib.metrics.protocol import Protocol, Thresholds
from lessons_lib.scenes.scenery import street_shapes
from lessons_lib.scenes.suspects import night_streets, nightfall, three_suspects
from lessons_lib.tables import number
from lessons_lib.widgets.controls import Choice, Menu, Stepper
from lessons_lib.widgets.lessons.explorer_panels import ErrorPanels
from lessons_lib.widgets.lessons.parts import (
    STREET_SIZE,
    encoded_photograph,
    image_panel,
    marks_panel,
    truth_and_detections,
)
from lessons_lib.widgets.view import Panel, View, Working
from lessons_lib.widgets.widget import State, Widget

_MOST_CASES = 1000  # the step buttons carry a label for each
_AT_NIGHT: dict[str | None, str] = {"sky": "night", "window": "lamp"}
_cached_photograph = lru_cache(maxsize=32)(encoded_photograph)

Source = Detections | str | Path


def error_explorer(
    truth: Truth | str | Path | None = None,
    detections: Source | Mapping[str, Source] | None = None,
    *,
    min_score: float | None = 0.5,
    protocol: Protocol | str = "coco",
    iou_threshold: Thresholds | None = None,
) -> Widget:
    """Look at the cases behind each error type and each cell of the confusion matrix.

    Give nothing for the three simulated suspects of chapter 9. Or give your own `Truth` and
    `Detections`, or their paths; several detectors go in as `{name: detections}`. The error types
    cover every detection, and the matrix those from `min_score` up.

    >>> import lessons_lib as ll
    >>> ll.widgets.error_explorer(*ll.pedestrian_scene()).at(pile="missed").values["cases"]
    '4'
    """
    simulated = truth is None and detections is None
    if simulated:
        truth, detections = three_suspects()
    named = detections if isinstance(detections, Mapping) else {"yours": detections}
    if not named:
        raise InputError("There are no detectors: give at least one, as {name: detections}.")
    by_detector = {
        str(name): ErrorPanels(
            match(
                *truth_and_detections(truth, one), protocol=protocol, iou_threshold=iou_threshold
            ),
            min_score,
        )
        for name, one in named.items()
    }
    costs = [list(errors.diagnosis.costs.values()) for errors in by_detector.values()]
    longest = np.nan_to_num(costs).max(initial=0.01)  # one scale for all the detectors

    def view(state: State) -> View:
        errors = by_detector[state["detector"]]
        pile = errors.pile(state["pile"])
        panels = [
            errors.errors_panel(state["pile"], longest),
            errors.matrix_panel(state["pile"]),
        ]
        n, rules = len(pile.truth_rows), errors.diagnosis.protocol
        iou = dict(rules.rules())["iou_thresholds"]
        mean = _("mean AP at IoU {iou}, protocol {name}", iou=iou, name=rules.name)
        working = [
            Working("mAP", mean, errors.diagnosis.mAP),
            Working(N_("cases"), "", f"{n:,}"),
        ]
        places = range(1, max(min(n, _MOST_CASES), 1) + 1)
        stepper = Stepper("case", N_("Case"), places, f"{{}} / {n:,}" if n else "–")
        controls = [*errors.cell_menus(state["pile"]), stepper]
        if not n:
            return View([*panels, _no_case()], working, pile.title, controls)
        # The buttons show the first case when the state is out of range. Do the same.
        index = state["case"] - 1 if state["case"] in places else 0
        case = int(pile.truth_rows[index]), int(pile.detection_rows[index])
        picture, where = (_on_street if simulated else _on_image)(pile.matches, *case)
        more = _("The buttons reach the first {n:,} cases.", n=_MOST_CASES) * (n > _MOST_CASES)
        working += _case_numbers(pile.matches, *case)
        return View([*panels, picture], working, sentences(pile.title, where, more), controls)

    label = N_("Suspect") if simulated else N_("Detector")
    names = [shorten(name) for name in by_detector]
    # Radio buttons, if they fit on one line of a phone and no other lists need that line.
    is_tight = len("".join(names)) > 16 or any(each.is_pooled for each in by_detector.values())
    kind = Menu if is_tight else Choice
    choice = kind("detector", label, list(by_detector), names, resets={"case": 1})
    return Widget(
        "error_explorer",
        {"detector": next(iter(by_detector)), "pile": "background", "case": 1},
        view,
        [choice] if len(by_detector) > 1 else [],
        hint=N_("Click an error type or a cell. Its cases come highest score first."),
    )


def _on_street(matches: Matches, truth_row: int, detection_row: int) -> tuple[Panel, str]:
    street = case_image(matches, truth_row, detection_row)
    night = street in night_streets()
    scenery = street_shapes(matches.truth, street)
    if night:
        scenery = [replace(it, fill=_AT_NIGHT.get(it.fill, it.fill)) for it in scenery]
        scenery += nightfall()
    marks = case_marks(matches, truth_row, detection_row)
    panel = marks_panel(_("The case on street {n}", n=street), marks, scenery, halo=night)
    if night:
        return panel, _("Simulated street {n}, at night.", n=street)
    return panel, _("Simulated street {n}, by day.", n=street)


def _on_image(matches: Matches, truth_row: int, detection_row: int) -> tuple[Panel, str]:
    """The case over its photograph or a blank, among the image's other objects."""
    truth, image = matches.truth, case_image(matches, truth_row, detection_row)
    photo = _cached_photograph(truth.image_paths.get(image))
    marks = case_marks(matches, truth_row, detection_row)
    marks += [Mark(truth.boxes[row], "truth") for row in rows_in(truth, image) if row != truth_row]
    where = _("Image {image}.", image=shorten(str(image)))
    panel, left_out = image_panel(where, truth, image, marks, photo)
    return panel, sentences(where, _(photo.remark), left_out)


def _no_case() -> Panel:
    words = text(np.divide(STREET_SIZE, 2), _("No cases"), "muted", size=16, anchor="middle")
    return Panel(words.text, STREET_SIZE, [rectangle((0, 0, *STREET_SIZE), fill="panel"), words])


def _case_numbers(matches: Matches, truth_row: int, detection_row: int) -> list[Working]:
    """The score, the object's size and the IoU, where the case has them."""
    facts, rules = [], matches.protocol
    if detection_row >= 0:
        facts.append(Working(N_("score"), "", number(matches.detections.scores[detection_row], 2)))
    if truth_row >= 0 and rules.overlap == "upright":
        box = matches.truth.boxes[truth_row]
        w, h = box[2:] - box[:2]
        facts.append(Working.in_words(N_("object"), N_("{w:.4g} wide, {h:.4g} tall"), w=w, h=h))
        if detection_row >= 0:
            detection = matches.detections.boxes[detection_row]
            iou = box_iou([box], [detection], inclusive=rules.inclusive_pixels).item()
            facts.append(Working("IoU", "", iou))
        else:
            facts.append(_best_box(matches, truth_row))
    return facts


def _best_box(matches: Matches, truth_row: int) -> Working:
    """The detection of its class that fits an object best, at any score."""
    detections = matches.detections
    rows = np.flatnonzero(
        (matches.detection_image == matches.truth_image[truth_row])
        & (matches.detection_class == matches.truth_class[truth_row])
    )
    box = matches.truth.boxes[truth_row]
    ious = box_iou([box], detections.boxes[rows], inclusive=matches.protocol.inclusive_pixels)[0]
    if not ious.any():
        return Working.in_words(N_("best box"), N_("none touches it"))
    iou, score = number(ious.max()), number(detections.scores[rows[ious.argmax()]], 2)
    return Working.in_words(N_("best box"), N_("IoU {iou}, score {score}"), iou=iou, score=score)
