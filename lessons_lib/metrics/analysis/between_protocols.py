"""From one protocol to another, one rule at a time."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lessons_lib.metrics.analysis.reported_number import Inputs
from lessons_lib.metrics.arrays import mean_of_defined
from lessons_lib.metrics.evaluation import Evaluation, evaluate
from lessons_lib.metrics.protocol import Protocol

# The rules that can move mAP, in the order of the walk, each with its name in a sentence.
RULES = {
    "classes": "the classes in the mean",
    "iou_thresholds": "the IoU threshold",
    "inclusive_pixels": "the +1 in a box's sides",
    "matching": "the matching",
    "crowds": "the rule for crowds",
    "difficult": "the rule for difficult objects",
    "max_detections": "the cap",
    "interpolation": "the way to measure the area",
}


class Stop(NamedTuple):
    """A place on the walk: the rule that was changed last, its new value in words, the results."""

    rule: str
    becomes: str
    mAP: float
    mAP50: float


def walk(inputs: Inputs, start: Evaluation, end: Evaluation) -> list[Stop]:
    """The start, then a stop for each rule that differs. Each change stays made."""
    if end.protocol.has_outcomes and not start.protocol.has_outcomes:
        # KITTI's matching needs KITTI's other rules, so it is the last to come, the first to go.
        stops = walk(inputs, end, start)
        back = [
            Stop(stop.rule, _in_words(end.protocol, stop.rule), before.mAP, before.mAP50)
            for before, stop in pairwise(stops)
        ]
        return [_stop(start.protocol.name, "", start), *reversed(back)]

    protocol = start.protocol.replace(size_ranges=False, precision_recall=False)
    target = end.protocol
    stops, classes = [_stop(start.protocol.name, "", start)], None
    rules = [rule for rule in RULES if vars(protocol).get(rule) != vars(target).get(rule)]
    if protocol.has_outcomes and not target.has_outcomes:
        classes = end.class_names
        rules.sort(key=lambda rule: rule == "matching")
        if start.n_truth.sum() > start.n_truth[np.isin(start.class_names, classes)].sum():
            stops.append(_stop("classes", _in_words(target, "classes"), start, classes))
    for rule in rules:
        value = getattr(target, rule)
        if isinstance(value, Mapping):  # the classes that it lacks are out of the mean
            value = dict.fromkeys(start.class_names, 0.5) | dict(value)
        protocol = protocol.replace(**{rule: value})
        result = end if rule == rules[-1] else evaluate(*inputs(protocol), protocol=protocol)
        stops.append(_stop(rule, _in_words(target, rule), result, classes))
    return stops


def _stop(rule: str, becomes: str, result: Evaluation, classes: list[str] | None = None) -> Stop:
    """mAP and mAP50, over some classes or all. Under KITTI's rules, mAP is the moderate one."""
    if not result.protocol.has_outcomes:
        return Stop(rule, becomes, result.summary["mAP_moderate"], np.nan)
    chosen = [name for name in result.class_names if classes is None or name in classes]
    mean = mean_of_defined(np.array([result.per_class[name]["AP"] for name in chosen]))
    thresholds, at_half = result.iou_thresholds, np.nan
    if isinstance(thresholds, tuple) and 0.5 in thresholds:
        rows = np.isin(result.class_names, chosen)
        at_half = mean_of_defined(result.ap[rows, thresholds.index(0.5)])
    return Stop(rule, becomes, mean, at_half)


def _in_words(protocol: Protocol, rule: str) -> str:
    classes = "all that have objects" if protocol.has_outcomes else "Car, Pedestrian and Cyclist"
    return dict(protocol.rules(), classes=classes)[rule]
