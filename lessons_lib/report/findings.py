"""What the numbers say, in sentences. Each finding is left out when it has nothing to say."""

import math

from lessons_lib.metrics.checks.notices import about_coverage
from lessons_lib.metrics.data.ids import counted, some
from lessons_lib.report.analysis import Analysis
from lessons_lib.tables import number

_ERRORS = {
    "localisation": "loose boxes",
    "classification": "good boxes with the wrong class",
    "both": "loose boxes with the wrong class",
    "duplicate": "duplicate boxes",
    "background": "boxes on the background",
    "missed": "missed objects",
}
_VISIBLE = 0.0005  # a smaller change does not show in three decimals


def findings(analysis: Analysis) -> list[str]:
    """The report's opening sentences, the most important first.

    >>> import lessons_lib as ll
    >>> findings(Analysis(*ll.pedestrian_scene()))[3].split(":")[0]
    'The costliest errors are missed objects'
    """
    if not analysis.matches.n_truth.any():
        return ["The truth has no objects that count, so there is nothing to evaluate."]
    if not len(analysis.detections):
        return [_headline(analysis), "There are no detections, so every object is missed."]
    finders = _counts, _headline, _coverage, _costliest, _never_found
    return [sentence for finder in finders if (sentence := finder(analysis))]


def _headline(analysis: Analysis) -> str:
    summary, metric = analysis.result.summary, "m" + analysis.metric
    sentence = f"{metric} is {number(summary[metric])} {analysis.result.protocol.summary}."
    loose, tight = summary.get("mAP50", math.nan), summary.get("mAP75", math.nan)
    if not math.isnan(loose + tight):
        sentence += f" It is {loose:.3f} at IoU 0.5 alone, and {tight:.3f} at IoU 0.75."
    return sentence


def _counts(analysis: Analysis) -> str:
    at, where = analysis.chosen, "As you deploy it" if analysis.deployment else "At its best F1"
    if at.min_score is None:
        return f"No detection finds an object {_at_iou(analysis)}, so no score threshold can help."
    return (
        f"{where}, {analysis.kept}, it finds {at.tp:,} of "
        f"{counted(at.tp + at.fn, 'object')} {_at_iou(analysis)}. It gives "
        f"{counted(at.fp, 'false positive')}, or {number(at.fp / len(at.images))} per image. So "
        f"precision is {number(at.precision)}, recall {number(at.recall)} and F1 {number(at.f1)}."
    )


def _coverage(analysis: Analysis) -> str:
    return about_coverage(analysis.result._data)


def _costliest(analysis: Analysis) -> str:
    diagnosis = analysis.diagnosis
    costs = {kind: cost for kind, cost in diagnosis.costs.items() if cost >= _VISIBLE}
    if not costs:
        return "" if any(diagnosis.counts.values()) else f"There is no error {_at_iou(analysis)}."
    first, *others = sorted(costs, key=lambda kind: -costs[kind])
    sentence = (
        f"The costliest errors are {_ERRORS[first]}: fixing only those would lift mAP "
        f"{_at_iou(analysis)} from {diagnosis.mAP:.3f} to {diagnosis.mAP + costs[first]:.3f}."
    )
    if analysis.kitti:
        sentence += " These differ from KITTI's mAP, as they count even the hardest objects."
    if others:
        sentence += f" Next come {_ERRORS[others[0]]}, which cost {costs[others[0]]:.3f}."
    if "missed" in [first, *others[:1]]:
        sentence += " A class whose objects are all missed leaves the mean with them."
    return sentence


def _never_found(analysis: Analysis) -> str:
    names = [name for name, counts in analysis.chosen.per_class.items() if counts.recall == 0]
    if not names or not analysis.chosen.tp:
        return ""
    classes = counted(len(names), "class", "classes")
    return f"{analysis.kept.capitalize()}, no object is found in {classes}: {some(names, 5)}."


def _at_iou(analysis: Analysis) -> str:
    """The IoU thresholds behind the findings on single boxes."""
    thresholds = analysis.matches.protocol.iou_thresholds
    words = f"at IoU {thresholds[0]:g}" if isinstance(thresholds, tuple) else "at each class's IoU"
    return f"{words} (by plain matching)" if analysis.kitti else words
