"""A crowd with two thresholds: one chooses the boxes, and the other evaluates them."""

from functools import cache

from lessons_lib.detector.suppression import suppress
from lessons_lib.drawing.matches import match_marks
from lessons_lib.drawing.shapes import rectangle
from lessons_lib.metrics.matches import match
from lessons_lib.scenes.crowd import crowd_scene
from lessons_lib.scenes.scenery import street_shapes
from lessons_lib.widgets.controls import Slider, steps
from lessons_lib.widgets.lessons.parts import marks_panel
from lessons_lib.widgets.view import View, Working
from lessons_lib.widgets.widget import Widget


def nms_slider(seed: int = 0) -> Widget:
    """Suppress the raw boxes of `crowd_scene(seed=seed)`, then evaluate those that are left.

    >>> import lessons_lib as ll
    >>> ll.widgets.nms_slider().at(nms=1).values["boxes kept"]
    '40'
    """
    truth, raw = crowd_scene(seed=seed)
    faint = [rectangle(box, stroke="muted", width=0.6, opacity=0.3) for box in raw.boxes]
    background = street_shapes(truth) + faint

    @cache
    def view(nms: float, evaluation: float) -> View:
        kept = suppress(raw, nms)
        m = match(truth, kept, iou_threshold=evaluation)
        description = "Pedestrians in close pairs, with the boxes that survive suppression"
        panel = marks_panel(description, match_marks(m), background)
        working = [
            Working("boxes kept", f"{len(raw)} − {len(raw) - len(kept)}", str(len(kept))),
            Working("precision", f"{m.tp} / ({m.tp} + {m.fp})", m.precision),
            Working("recall", f"{m.tp} / ({m.tp} + {m.fn})", m.recall),
        ]
        sentence = (
            f"NMS at {nms:g} keeps {len(kept)} boxes; the faint ones are gone. "
            f"Evaluating them at {evaluation:g} gives {m.tp} TP, {m.fp} FP and {m.fn} FN."
        )
        return View([panel], working, sentence)

    controls = [
        Slider("nms", "NMS threshold", steps(0, 1, 0.05), "{:.2f}"),
        Slider("evaluation", "Evaluation threshold", steps(0.3, 0.95, 0.05), "{:.2f}"),
    ]
    hint = "Move one slider at a time, and watch the number of boxes kept."
    state = {"nms": 0.3, "evaluation": 0.5}
    return Widget("nms_slider", state, lambda state: view(**state), controls, hint)
