"""Pictures to drag, slide and click. In a notebook each is an ipywidget.

To write one, use `widget`, `view`, `controls`, `handles` and `chart`. `wire` shows one on any page.
"""

from lessons_lib.widgets.lessons.anchors import anchor_drag
from lessons_lib.widgets.lessons.answers import answer_board
from lessons_lib.widgets.lessons.bending import score_bender
from lessons_lib.widgets.lessons.boxes import two_boxes
from lessons_lib.widgets.lessons.browser import image_browser
from lessons_lib.widgets.lessons.explorer import error_explorer
from lessons_lib.widgets.lessons.f1 import f1_point
from lessons_lib.widgets.lessons.greedy import matching
from lessons_lib.widgets.lessons.masks import mask_painter
from lessons_lib.widgets.lessons.nms import nms_slider
from lessons_lib.widgets.lessons.pixels import pixel_sets
from lessons_lib.widgets.lessons.ranking import curve_builder
from lessons_lib.widgets.lessons.rotated import rotated_boxes
from lessons_lib.widgets.lessons.rules import rule_switch
from lessons_lib.widgets.lessons.sampling import sample_size
from lessons_lib.widgets.lessons.scores import score_slider
from lessons_lib.widgets.lessons.sweep import iou_sweep

__all__ = [
    "anchor_drag",
    "answer_board",
    "curve_builder",
    "error_explorer",
    "f1_point",
    "image_browser",
    "iou_sweep",
    "mask_painter",
    "matching",
    "nms_slider",
    "pixel_sets",
    "rotated_boxes",
    "rule_switch",
    "sample_size",
    "score_bender",
    "score_slider",
    "two_boxes",
]
