"""The formulas of the nuScenes benchmark (Caesar et al., CVPR 2020). They are no full protocol."""

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.errors import InputError
from lessons_lib.metrics.arrays import Floats, as_floats
from lessons_lib.metrics.curves import RECALL_LEVELS, pr_curve


def centre_distance(a: ArrayLike, b: ArrayLike) -> Floats:
    """Distances on the ground between centres: (N, 2) and (M, 2) rows of x and y give (N, M).

    >>> import lessons_lib as ll
    >>> ll.centre_distance([[10, 0]], [[10, 0.5], [13, 4]])
    array([[0.5, 5. ]])
    """
    a, b = as_floats(a, "a", width=2), as_floats(b, "b", width=2)
    return np.hypot(a[:, None, 0] - b[:, 0], a[:, None, 1] - b[:, 1])


def nuscenes_ap(hits: ArrayLike, n_truth: int) -> float:
    """AP without an envelope, and without recall or precision up to 0.1; nan without objects.

    `hits` has a flag for each detection, best score first.

    >>> import lessons_lib as ll
    >>> round(ll.nuscenes_ap([True] * 6, n_truth=10), 4)
    0.5556
    """
    curve = pr_curve(hits, n_truth)
    if not curve.hits.any():
        return 0.0 if n_truth else float("nan")
    levels = RECALL_LEVELS["101-point"][11:]  # 0.11 to 1
    precision = np.interp(levels, curve.recall, curve.precision, right=0)
    return float(np.mean(np.maximum(precision - 0.1, 0) / 0.9))


def nds(mean_ap: float, errors: ArrayLike) -> float:
    """The nuScenes detection score: half is mAP, and half comes from five errors of the hits.

    `errors` holds mATE, mASE, mAOE, mAVE and mAAE. An error of 1 or more earns nothing.

    >>> import lessons_lib as ll
    >>> ll.nds(0.5, [0.25, 0.25, 0.5, 1.5, 0.25])
    0.525
    """
    errors = as_floats(errors, "errors")
    if len(errors) != 5 or (errors < 0).any():
        raise InputError(
            "errors must be five numbers of 0 or more: translation, scale, orientation, velocity "
            f"and attribute. You gave {errors.tolist()}."
        )
    if not 0 <= mean_ap <= 1:
        raise InputError(f"mean_ap is a fraction from 0 to 1, not {mean_ap}. Is it a percentage?")
    return float((5 * mean_ap + np.maximum(1 - errors, 0).sum()) / 10)
