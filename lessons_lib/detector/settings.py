"""Every choice that goes into chapter 15's detector, as one frozen value."""

import dataclasses
from dataclasses import dataclass
from typing import Any

import numpy as np

from lessons_lib.errors import InputError, check_known
from lessons_lib.metrics.arrays import checked_number

MOST_SHAPES = 12  # of anchors in one cell

# The lowest and highest value of each number. Whole numbers here ask for whole numbers.
_LIMITS: dict[str, tuple[float, float]] = {
    "stride": (2, 32),
    "scales": (4.0, 100.0),
    "aspect_ratios": (0.1, 10.0),
    "assignment_iou": (0.2, 1.0),
    "blur": (0, 5),
    "negatives": (1, 200),
    "mining_rounds": (0, 4),
    "weight_decay": (0.001, 10_000.0),
    "nms_iou": (0.0, 1.0),
    "min_score": (0.01, 1.0),
}


@dataclass(frozen=True)
class Settings:
    """How to build, train and run the detector. The defaults are the chapter's poor baseline.

    >>> import lessons_lib as ll
    >>> ll.project.Settings().replace(stride=4).stride
    4
    """

    stride: int = 6  # pixels between anchors
    scales: tuple[float, ...] = (16, 24, 36)  # the square root of an anchor's area
    aspect_ratios: tuple[float, ...] = (0.4,)  # an anchor's width over its height
    assignment_iou: float = 0.5  # an anchor above this IoU with an object is positive
    blur: int = 0  # how many times the image is smoothed first
    normalise: bool = False  # divide each anchor's features by their mean, to undo darkness
    negatives: int = 40  # background anchors taken from each training image, in each round
    mining_rounds: int = 0  # how often to train again, with the worst false alarms added
    weight_decay: float = 10.0  # how strongly training holds the weights near 0
    refine_boxes: bool = False  # learn to move each anchor onto its object
    nms_iou: float = 0.5  # the NMS threshold
    min_score: float = 0.01  # the score threshold

    def __post_init__(self) -> None:
        for name in ("normalise", "refine_boxes"):
            if not isinstance(value := getattr(self, name), bool | np.bool_):
                raise InputError(f"{name} must be True or False, not {value!r}.")
            object.__setattr__(self, name, bool(value))
        for name, limits in _LIMITS.items():
            read = _numbers if name in ("scales", "aspect_ratios") else checked_number
            object.__setattr__(self, name, read(name, getattr(self, name), *limits))
        if (shapes := len(self.scales) * len(self.aspect_ratios)) > MOST_SHAPES:
            raise InputError(
                f"Each scale comes in each aspect ratio, which makes {shapes} anchors in a cell. "
                f"The limit is {MOST_SHAPES}."
            )

    def replace(self, **changes: Any) -> "Settings":
        """A copy with some settings changed."""
        check_known("setting", vars(self), *changes)
        return dataclasses.replace(self, **changes)


def _numbers(name: str, values: Any, low: float, high: float) -> tuple[float, ...]:
    """One number or several, in rising order and without repeats."""
    several = values if np.iterable(values) and not isinstance(values, str) else [values]
    if not (numbers := {checked_number(name, value, low, high) for value in several}):
        raise InputError(f"{name} needs at least one number.")
    return tuple(sorted(numbers))
