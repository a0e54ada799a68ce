"""Shapes other than upright boxes: polygons, boxes with keypoints, and rotated boxes.

A long YOLO line does not say which it is. `numbers` are such lines, without their class.
"""

import numpy as np

from lessons_lib.errors import option
from lessons_lib.metrics.arrays import Floats
from lessons_lib.readers.parsed import ROTATED


def polygon_or_pose(role: str) -> str:
    """The refusal of lines that may be either."""
    segment, pose = (option(f"{role}_format", name) for name in ("yolo-segment", "yolo-pose"))
    return (
        f"these lines may be polygons, or boxes with keypoints. Say which with {segment} or {pose}."
    )


def quarter_turned(corners: list[float], degrees: float) -> list[float]:
    """A box turned about its centre, as in CVAT. Raises ValueError unless it ends up upright.

    >>> quarter_turned([0, 10, 40, 20], 90)
    [15.0, -5.0, 25.0, 35.0]
    """
    if not abs((degrees + 45) % 90 - 45) < 0.01:
        raise ValueError(
            f"its rotation is {degrees:g} degrees, so the boxes are rotated. {ROTATED}"
        )
    if round(degrees / 90) % 2 == 0:
        return corners
    x1, y1, x2, y2 = corners
    change = ((x2 - x1) - (y2 - y1)) / 2
    return [x1 + change, y1 - change, x2 - change, y2 + change]


def share_of_poses(numbers: Floats, per_point: int, predicted: bool = False) -> float:
    """The share of rows that are a box in the image, and then keypoints in or near that box.

    >>> share_of_poses(np.array([[0.5, 0.5, 0.2, 0.2, 0.45, 0.55, 2]]), per_point=3)
    1.0
    """
    centre, size = numbers[:, None, :2], numbers[:, None, 2:4]
    points = numbers[:, 4:].reshape(len(numbers), -1, per_point)
    unseen = (points[:, :, :2] <= 0).all(axis=2) | (points[:, :, 2:] < 0.5).any(axis=2)
    near = (abs(points[:, :, :2] - centre) <= 0.75 * size).all(axis=2) | unseen
    in_image = (abs(centre - 0.5) + size / 2 <= 0.55).all(axis=(1, 2))
    flagged = predicted | np.isin(points[:, :, 2:], (0, 1, 2)).all(axis=(1, 2))  # as seen or not
    return float((in_image & flagged & ~_is_traced(numbers) & (near.mean(axis=1) >= 0.9)).mean())


def _is_traced(numbers: Floats) -> np.ndarray:
    """Which rows go in short steps from their first point on, as a mask's outline does."""
    points = numbers[:, : numbers.shape[1] // 2 * 2].reshape(len(numbers), -1, 2)
    steps = abs(np.diff(points, axis=1)).max(axis=2)
    longest = np.maximum(steps[:, :2].max(axis=1), np.median(steps, axis=1))
    return longest <= np.ptp(points, axis=1).max(axis=1) / 8


def share_of_polygons(numbers: Floats) -> float:
    """The share of rows whose points run round an outline.

    Read as a polygon, a pose has its (w, h) for a second point, which is mostly far from the rest.

    >>> share_of_polygons(np.array([[0.8, 0.8, 0.1, 0.1, 0.78, 0.82, 0.83, 0.81]]))
    0.0
    """
    import shapely

    points = numbers.reshape(len(numbers), -1, 2)
    others = np.delete(points, 1, axis=1)
    extent = np.ptp(others, axis=1).max(axis=1)
    steps = abs(points[:, [0, 2]] - points[:, [1]]).max(axis=2)  # to the second point, and from it
    simple = shapely.is_simple(shapely.linearrings(points)) & (steps.min(axis=1) <= 2 * extent)
    in_image = (abs(points - 0.5) <= 1).all(axis=(1, 2))
    return float((in_image & (simple | _is_traced(numbers))).mean())  # a mask may touch itself


def is_parallelogram(numbers: Floats) -> np.ndarray:
    """Which rows of four points have equal opposite sides, as a box has even when stretched."""
    a, b, c, d = numbers.reshape(-1, 4, 2).transpose(1, 0, 2)
    diagonal = np.hypot(*(a - c).T)
    return np.hypot(*(a + c - b - d).T) <= 0.1 * diagonal


def is_tilted(numbers: Floats) -> np.ndarray:
    """Which rows of four points leave part of the upright box around them empty.

    >>> is_tilted(np.array([[0, 0, 2, 0, 2, 1, 0, 1], [1, 0, 2, 1, 1, 2, 0, 1]]))
    array([False,  True])
    """
    points = numbers.reshape(-1, 4, 2)
    (x1, y1), (x2, y2) = (points[:, 2] - points[:, 0]).T, (points[:, 3] - points[:, 1]).T
    return abs(x1 * y2 - x2 * y1) / 2 < 0.98 * np.ptp(points, axis=1).prod(axis=1)
