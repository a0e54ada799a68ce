"""The ROC curve of a classifier. A detector has none, since it has no list of negatives."""

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.metrics.arrays import Floats, as_floats, divide
from lessons_lib.metrics.curves import pr_curve


def roc_curve(positive: ArrayLike, scores: ArrayLike) -> tuple[Floats, Floats]:
    """The false positive rate and the recall at each score threshold, starting from (0, 0).

    `positive` has a flag for every example, and `scores` a score. Equal scores enter together.

    >>> import lessons_lib as ll
    >>> ll.roc_curve([True, False, True], [0.9, 0.8, 0.7])
    (array([0., 0., 1., 1.]), array([0. , 0.5, 0.5, 1. ]))
    """
    positives = np.count_nonzero(as_floats(positive, "positive"))
    curve = pr_curve(positive, int(positives), as_floats(scores, "scores"))
    negatives = len(curve.hits) - positives
    last_of_its_score = np.diff(np.asarray(curve.scores), append=-np.inf) != 0
    fp, tp = np.append(0, curve.fp[last_of_its_score]), np.append(0, curve.tp[last_of_its_score])
    return divide(fp, negatives), divide(tp, positives)


def roc_auc(positive: ArrayLike, scores: ArrayLike) -> float:
    """The area under the ROC curve; nan unless there are both positives and negatives.

    It is the chance that a random positive outscores a random negative. A tie counts half.

    >>> import lessons_lib as ll
    >>> ll.roc_auc([True, False, True, False], [0.9, 0.8, 0.7, 0.1])
    0.75
    """
    false_positive_rate, recall = roc_curve(positive, scores)
    return float(np.trapezoid(recall, false_positive_rate)) if len(recall) > 1 else float("nan")
