"""A crowd with two thresholds: one chooses the boxes, and the other evaluates them."""

from lessons_lib.detector.suppression import suppress
from lessons_lib.drawing.matches import match_marks
from lessons_lib.drawing.shapes import rectangle
from lessons_lib.language import N_, _
from lessons_lib.metrics.matches import match
from lessons_lib.scenes.crowd import crowd_scene
from lessons_lib.scenes.scenery import street_shapes
from lessons_lib.widgets.controls import Slider, steps
from lessons_lib.widgets.lessons.parts import cache_by_language, marks_panel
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

    @cache_by_language
    def view(nms: float, evaluation: float) -> View:
        kept = suppress(raw, nms)
        m = match(truth, kept, iou_threshold=evaluation)
        description = _("Pedestrians in close pairs, with the boxes that survive suppression")
        panel = marks_panel(description, match_marks(m), background)
        working = [
            Working(N_("boxes kept"), f"{len(raw)} − {len(raw) - len(kept)}", str(len(kept))),
            Working(N_("precision"), f"{m.tp} / ({m.tp} + {m.fp})", m.precision),
            Working(N_("recall"), f"{m.tp} / ({m.tp} + {m.fn})", m.recall),
        ]
        sentence = _("Kept: {tp} TP and {fp} FP. The faint boxes are gone.", tp=m.tp, fp=m.fp)
        return View([panel], working, sentence)

    controls = [
        Slider("nms", N_("NMS threshold"), steps(0, 1, 0.05), "{:.2f}"),
        Slider("evaluation", N_("Evaluation threshold"), steps(0.3, 0.95, 0.05), "{:.2f}"),
    ]
    hint = N_("Move one slider at a time, and watch the number of boxes kept.")
    state = {"nms": 0.3, "evaluation": 0.5}
    return Widget("nms_slider", state, lambda s: view(s["nms"], s["evaluation"]), controls, hint)
