"""The library behind *From Jaccard to mAP*: how object detectors are evaluated.

>>> import lessons_lib as ll
>>> truth, detections = ll.pedestrian_scene()
>>> matches = ll.match(truth, detections)
>>> matches.precision, matches.recall
(0.75, 0.6)
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from lessons_lib.answers import reveal
from lessons_lib.detector.anchors import anchor_coverage, anchor_grid, assign_anchors
from lessons_lib.detector.suppression import nms, suppress
from lessons_lib.errors import InputError
from lessons_lib.language import set_language
from lessons_lib.metrics.analysis.comparison import Comparison, compare
from lessons_lib.metrics.analysis.diagnosis import Diagnosis, diagnose
from lessons_lib.metrics.analysis.explanation import Explanation, explain
from lessons_lib.metrics.analysis.sizes import recall_by_size
from lessons_lib.metrics.boxes import (
    box_area,
    box_intersection,
    box_iou,
    box_union,
    convert_boxes,
)
from lessons_lib.metrics.confusion import ConfusionMatrix, confusion_matrix
from lessons_lib.metrics.curves import Curve, average_precision, pr_curve
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.evaluation import Evaluation, evaluate
from lessons_lib.metrics.from_images import from_images
from lessons_lib.metrics.giou import box_giou
from lessons_lib.metrics.matches import Matches, match
from lessons_lib.metrics.protocol import (
    BEV,
    COCO,
    CUBOID,
    KITTI,
    ULTRALYTICS,
    ULTRALYTICS_8_3,
    VOC07,
    VOC12,
    Protocol,
)
from lessons_lib.metrics.rates import Counts, f1, f_beta, precision, recall
from lessons_lib.metrics.related.calibration import Calibration, calibration
from lessons_lib.metrics.related.masks import class_iou, mask_boxes, mask_iou, mean_iou
from lessons_lib.metrics.related.miss_rate import log_average_miss_rate, miss_rates
from lessons_lib.metrics.related.nuscenes import centre_distance, nds, nuscenes_ap
from lessons_lib.metrics.related.roc import roc_auc, roc_curve
from lessons_lib.metrics.rotated import bev_iou, cuboid_iou, points_inside
from lessons_lib.metrics.selection import select_classes
from lessons_lib.metrics.sets import dice, jaccard
from lessons_lib.metrics.thresholds import (
    OperatingPoint,
    best_f1_threshold,
    cheapest_threshold,
    threshold_for_false_alarms,
    threshold_for_precision,
    threshold_for_recall,
)
from lessons_lib.tables import Table

__all__ = [
    "jaccard", "dice",
    "box_area", "box_intersection", "box_union", "box_iou", "convert_boxes",
    "precision", "recall", "f1", "f_beta", "Counts",
    "Truth", "Detections", "from_images", "select_classes", "InputError",
    "Protocol", "COCO", "VOC07", "VOC12", "KITTI", "ULTRALYTICS", "ULTRALYTICS_8_3",
    "BEV", "CUBOID",
    "match", "Matches", "confusion_matrix", "ConfusionMatrix",
    "pr_curve", "Curve", "average_precision",
    "best_f1_threshold", "cheapest_threshold", "threshold_for_recall", "OperatingPoint",
    "threshold_for_precision", "threshold_for_false_alarms",
    "evaluate", "Evaluation", "diagnose", "Diagnosis", "recall_by_size", "compare", "Comparison",
    "explain", "Explanation",
    "anchor_grid", "assign_anchors", "anchor_coverage", "nms", "suppress", "box_giou",
    "bev_iou", "cuboid_iou", "points_inside",
    "mask_iou", "mask_boxes", "class_iou", "mean_iou", "roc_curve", "roc_auc",
    "miss_rates", "log_average_miss_rate", "centre_distance", "nuscenes_ap", "nds",
    "calibration", "Calibration",
    "load", "write_report", "YourFiles",
    "pedestrian_scene", "exercise", "all_exercises", "progress", "practice", "self_test",
    "set_language", "Table", "reveal", "plots", "project", "scenes", "widgets",
]  # fmt: skip

# The rest loads on first use, so that importing the library is quick and needs only NumPy.
if TYPE_CHECKING:
    from lessons_lib import plots, project, scenes, widgets
    from lessons_lib.exercises import all_exercises, exercise, practice, progress, self_test
    from lessons_lib.readers import load
    from lessons_lib.report import write_report
    from lessons_lib.scenes import pedestrian_scene
    from lessons_lib.your_files import YourFiles
else:
    _PACKAGE_OF = {"load": "readers", "write_report": "report", "pedestrian_scene": "scenes"}
    _PACKAGE_OF |= dict.fromkeys(["exercise", "all_exercises", "progress"], "exercises")
    _PACKAGE_OF |= dict.fromkeys(["practice", "self_test"], "exercises")
    _PACKAGE_OF["YourFiles"] = "your_files"

    def __getattr__(name: str) -> Any:
        if name in _PACKAGE_OF:
            return getattr(import_module(f"{__name__}.{_PACKAGE_OF[name]}"), name)
        if name in __all__:
            return import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


# `answer = c` stops a cell before its check can run, so only the notebook can explain the error.
if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    from lessons_lib.exercises.typed import advise_after_cell as _advise

    _shell.events.register("post_run_cell", _advise)
