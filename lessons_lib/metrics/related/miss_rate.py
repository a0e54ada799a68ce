"""Miss rate against false positives per image (FPPI), as pedestrian benchmarks report it."""

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.errors import InputError
from lessons_lib.metrics.arrays import Floats, as_floats, checked_number, divide
from lessons_lib.metrics.curves import Curve

FPPI_LEVELS = np.logspace(-2, 0, 9).round(12)  # rounded, so that 0.01 and 0.1 are exact


def miss_rates(curve: Curve, n_images: int, fppi: ArrayLike | None = None) -> Floats:
    """The share of objects missed at the last point of the curve that is within each `fppi`.

    `n_images` counts every image, empty ones too. The default is nine levels from 0.01 to 1.

    >>> import lessons_lib as ll
    >>> curve = ll.pr_curve([True, False, True, False, True], n_truth=4)
    >>> ll.miss_rates(curve, n_images=10, fppi=[0.01, 0.1, 1])
    array([0.75, 0.5 , 0.25])
    """
    if not isinstance(curve, Curve):
        raise InputError("Give a curve, from ll.match(...).curve() or ll.pr_curve(hits, n_truth).")
    n_images = checked_number("n_images", n_images, 1)
    levels = FPPI_LEVELS if fppi is None else as_floats(fppi, "fppi")
    if (levels < 0).any():
        raise InputError(f"fppi cannot be negative, but it holds {levels.min():g}.")

    kept = np.searchsorted(curve.fp / n_images, levels, side="right")  # detections, at each level
    found = np.append(0, curve.tp)[kept]
    return divide(curve.n_truth - found, curve.n_truth)


def log_average_miss_rate(curve: Curve, n_images: int) -> float:
    """The geometric mean of the nine `miss_rates`. Lower is better; nan without objects.

    >>> import lessons_lib as ll
    >>> round(ll.log_average_miss_rate(ll.pr_curve([True, False], n_truth=4), n_images=10), 3)
    0.75
    """
    rates = miss_rates(curve, n_images)
    return float(rates.prod() ** (1 / len(rates)))
