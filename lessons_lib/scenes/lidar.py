"""A simulated drive with a LiDAR, and a simulated detector that believes the road is flat.

Distances are in metres: x points forward, y to the left and z up. Our lane is centred on y = 0.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lessons_lib.metrics.arrays import checked_number
from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.metrics.rotated import from_above, points_inside
from lessons_lib.scenes.scanner import Part, scan

LANE_WIDTH = 3.5
_SIZES = {"car": (4.4, 1.8, 1.5), "pedestrian": (0.8, 0.7, 1.72)}  # length, width, height
ABOVE_THE_ROAD = 0.12  # the detector takes any higher point for part of an obstacle


@dataclass(frozen=True, repr=False)
class Drive:
    """Bird's-eye truth and detections, and for each sweep (an image, to the matcher) its points.

    `points[i]` has rows of x, y and z. `patches[i]` has a bird's-eye row for each patch of raised
    ground; these are no obstacles, so they are not in the truth.

    >>> lidar_drive(3)
    Drive(3 simulated sweeps)
    """

    truth: Truth
    detections: Detections
    points: tuple[np.ndarray, ...]
    patches: tuple[np.ndarray, ...]

    def __repr__(self) -> str:
        return f"Drive({len(self.points)} simulated sweeps)"


class _Thing(NamedTuple):
    kind: str  # "car", "pedestrian" or "patch"
    cuboid: np.ndarray


def lidar_drive(n_sweeps: int = 150, seed: int = 0, *, lying: float = 0.0) -> Drive:
    """Unrelated sweeps, numbered from 0, of a road with cars, pedestrians and uneven ground.

    The detector puts a noisy box on whatever has points above a flat road, and is surer the more
    points there are. It takes that box from the scene, and does not fit it to the points.
    Objects that no beam reaches are left out of the truth. `lying` is the chance that a
    pedestrian is lying down.

    >>> import lessons_lib as ll
    >>> drive = ll.scenes.lidar_drive(5)
    >>> drive.points[0].shape[1], drive.truth.solids.shape[1]
    (3, 5)
    """
    n_sweeps = checked_number("n_sweeps", n_sweeps, 1)
    lying = checked_number("lying", lying, 0.0, 1.0)
    objects, detected, sweeps, patches = [], [], [], []
    for sweep in range(n_sweeps):
        rng = np.random.default_rng([seed, sweep])
        things = _lay_out(rng, lying)
        points = scan([part for thing in things for part in _parts(thing)], rng)
        raised = points[points[:, 2] > ABOVE_THE_ROAD]
        boxes = from_above(np.reshape([thing.cuboid for thing in things], (-1, 7)))
        for thing, box in zip(things, boxes):
            n_points = len(points_inside(raised, box, margin=0.1))
            if n_points and thing.kind != "patch":
                objects.append((box, thing.kind, sweep))
            if rng.random() < 0.99 - np.exp(-n_points / 1.5):
                detected.append((*_detect(thing.kind, box, n_points, rng), sweep))
        sweeps.append(points)
        patches.append(boxes[[thing.kind == "patch" for thing in things]])

    rows, labels, ids = zip(*objects) if objects else (np.empty((0, 5)), (), ())
    truth = Truth(rows, labels, ids, box_format="bev", all_image_ids=np.arange(n_sweeps))
    rows, scores, labels, ids = zip(*detected) if detected else (np.empty((0, 5)), (), (), ())
    detections = Detections(rows, scores, labels, ids, box_format="bev")
    return Drive(truth, detections, tuple(sweeps), tuple(patches))


def _lay_out(rng: np.random.Generator, lying: float) -> list[_Thing]:
    """Things at random places. One that would touch an earlier one is left out."""
    wanted = [_car(rng) for _ in range(rng.integers(2, 7))]
    wanted += [_pedestrian(rng, lying) for _ in range(rng.integers(1, 6))]
    wanted += [_patch(rng) for _ in range(rng.integers(1, 5))]
    things: list[_Thing] = []
    for thing in wanted:
        if not any(_close(thing.cuboid, other.cuboid) for other in things):
            things.append(thing)
    return things


def _close(a: np.ndarray, b: np.ndarray) -> bool:
    return np.hypot(*(a[:2] - b[:2])) < (np.hypot(*a[3:5]) + np.hypot(*b[3:5])) / 2 + 0.3


def _car(rng: np.random.Generator) -> _Thing:
    """In our lane, in the oncoming lane, or parked at an angle beside the road."""
    y, yaw = [(0, 0), (LANE_WIDTH, np.pi), (-8, -0.8), (9.5, 2.3)][rng.integers(4)]
    length, width, height = _SIZES["car"] * rng.normal(1, 0.05, 3)
    x, y, yaw = rng.uniform(9, 42), rng.normal(y, 0.25), rng.normal(yaw, 0.06)
    return _Thing("car", np.array([x, y, height / 2, length, width, height, yaw]))


def _pedestrian(rng: np.random.Generator, lying: float) -> _Thing:
    length, width, height = _SIZES["pedestrian"] * rng.normal(1, 0.06, 3)
    pose = rng.random()
    if pose < lying:
        length, height = height, 0.35
    elif pose > 0.88:  # a child
        height *= 0.65
    x, y, yaw = rng.uniform(6, 40), rng.uniform(-8, 9), rng.uniform(-np.pi, np.pi)
    return _Thing("pedestrian", np.array([x, y, height / 2, length, width, height, yaw]))


def _patch(rng: np.random.Generator) -> _Thing:
    """A hump in the road. Its middle is at road level, so only its upper half shows."""
    length = rng.uniform(1.2, 5)
    width, rise = length * rng.uniform(0.5, 0.8), rng.uniform(0.1, 0.22) + 0.04 * length
    x, y, yaw = rng.uniform(7, 30), rng.normal(0.5, 3), rng.normal(0, 0.4)
    return _Thing("patch", np.array([x, y, 0, length, width, 2 * rise, yaw]))


def _parts(thing: _Thing) -> list[Part]:
    """What the beams hit: a car's body and cabin, a person's trunk and head, or one low dome."""

    def part(floor: float, roof: float, along: float, across: float, rounded: bool) -> Part:
        cuboid = thing.cuboid * [1, 1, floor + roof, along, across, roof - floor, 1]
        return Part(cuboid, rounded)

    if thing.kind == "car":
        return [part(0.12, 0.62, 0.96, 0.94, False), part(0.62, 1, 0.55, 0.8, False)]
    if thing.kind == "pedestrian":
        return [part(-0.1, 0.92, 0.75, 0.8, True), part(0.83, 1, 0.32, 0.36, True)]
    return [Part(thing.cuboid, rounded=True)]


def _detect(
    kind: str, box: np.ndarray, n_points: int, rng: np.random.Generator
) -> tuple[np.ndarray, float, str]:
    """A box, score and class for one cluster of points. More points give a better box."""
    logit = 0.6 * np.log(n_points) - 0.1 + rng.normal(0, 0.9)
    if kind == "patch":  # it gets the class that it is nearer to in size, and that class's box
        kind = "car" if box[2] > 2.8 else "pedestrian"
        box = np.array([*box[:2], *_SIZES[kind][:2], box[4]])
    offset = (0.8 + 1.5 / np.sqrt(n_points)) * rng.standard_normal(5)
    shift = {"car": 0.14, "pedestrian": 0.066}[kind]
    found = box + offset * [shift, shift, 0.04 * box[2], 0.04 * box[3], 0.05]
    return found, 1 / (1 + np.exp(-logit)), kind
