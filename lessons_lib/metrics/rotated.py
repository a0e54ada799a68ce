"""IoU for boxes that can turn: rectangles seen from above, and upright cuboids.

Seen from above, x points forward and y to the left; z points up. Yaw is in radians,
anticlockwise from the x axis. Length runs along the heading, and width across it.

    bird's-eye ("bev")   centre x, centre y,           length, width,         yaw
    cuboid               centre x, centre y, centre z, length, width, height, yaw
"""

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.errors import InputError
from lessons_lib.metrics.arrays import Floats, as_floats
from lessons_lib.metrics.boxes import box_intersection, iou_of, side

_CORNERS = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]]) / 2  # front left, then anticlockwise
_BLOCK = 50_000  # pairs in hand at a time, since Shapely makes an object of every polygon


def bev_iou(a: ArrayLike, b: ArrayLike) -> Floats:
    """The IoU of every rotated rectangle in `a` with every one in `b`, shape (N, M).

    Rows are centre x, centre y, length, width and yaw (radians, anticlockwise from the x axis).
    A box without area has IoU 0 with everything.

    >>> import numpy as np
    >>> import lessons_lib as ll
    >>> square, diamond = [0, 0, 2, 2, 0], [0, 0, 2, 2, np.pi / 4]
    >>> ll.bev_iou([square], [square, diamond]).round(4)
    array([[1.    , 0.7071]])
    """
    return _all_pairs(_checked(a, "a", 5), _checked(b, "b", 5))


def cuboid_iou(a: ArrayLike, b: ArrayLike) -> Floats:
    """Shared volume over joint volume, for every cuboid in `a` with every one in `b`: (N, M).

    Rows are centre x, y and z, length, width, height and yaw. Cuboids turn about z only.

    >>> import lessons_lib as ll
    >>> ll.cuboid_iou([[0, 0, 1, 4, 2, 2, 0.3]], [[0, 0, 2, 4, 2, 2, 0.3]]).round(4)
    array([[0.3333]])
    """
    return _all_pairs(_checked(a, "a", 7), _checked(b, "b", 7))


def paired_iou(a: ArrayLike, b: ArrayLike) -> Floats:
    """The IoU of each row of `a` with the same row of `b`: by area for 5 columns, volume for 7.

    >>> paired_iou([[0, 0, 4, 2, 0]], [[0, 0, 4, 2, np.pi / 2]]).round(4)
    array([0.3333])
    """
    a, b = _checked(a, "a"), _checked(b, "b")
    if a.shape != b.shape:
        raise InputError(f"a and b must have the same shape, not {a.shape} and {b.shape}.")
    shared = np.zeros(len(a))
    for start in range(0, len(a), _BLOCK):
        rows = slice(start, start + _BLOCK)
        shared[rows] = _shared_area(from_above(a[rows]), from_above(b[rows]))
    if a.shape[1] == 7:
        shared *= _shared_height(a, b)
    size_a, size_b = _sides(a).prod(axis=1), _sides(b).prod(axis=1)
    shared = np.minimum(shared, np.minimum(size_a, size_b))  # rounding must not lift IoU past 1
    return iou_of(shared, size_a, size_b)


def from_above(solids: Floats) -> Floats:
    """Bird's-eye rows for either format: a cuboid loses its centre z and its height.

    >>> from_above(np.array([[10, 2, 1, 4, 2, 3, 0]]))
    array([[10,  2,  4,  2,  0]])
    """
    return solids[:, [0, 1, 3, 4, 6]] if solids.shape[1] == 7 else solids


def footprints(solids: ArrayLike) -> Floats:
    """Each box's corners on the ground, shape (N, 4, 2): front left first, then anticlockwise.

    >>> footprints([[10, 0, 4, 2, 0]]).tolist()
    [[[12.0, 1.0], [8.0, 1.0], [8.0, -1.0], [12.0, -1.0]]]
    """
    rows = from_above(_rows(solids))[:, None]
    return rows[..., :2] + turn(_CORNERS * rows[..., 2:4], rows[..., 4])


def upright_bounds(solids: ArrayLike) -> Floats:
    """The smallest corner box around each footprint, shape (N, 4).

    >>> upright_bounds([[10, 0, 4, 2, np.pi / 2]]).round(6)
    array([[ 9., -2., 11.,  2.]])
    """
    corners = footprints(solids)
    return np.hstack([corners.min(axis=1), corners.max(axis=1)])


def turn(points: ArrayLike, yaw: ArrayLike) -> Floats:
    """Points (..., 2), turned anticlockwise about the origin by `yaw` radians.

    >>> turn([2, 0], np.pi / 2).round(6)
    array([0., 2.])
    """
    points, cos, sin = np.asarray(points), np.cos(yaw), np.sin(yaw)
    x, y = points[..., 0], points[..., 1]
    return np.stack([x * cos - y * sin, x * sin + y * cos], axis=-1)


def points_inside(points: ArrayLike, solid: ArrayLike, margin: float = 0.0) -> Floats:
    """The points (x, y, ...) that lie over one box's footprint, grown by `margin` on each side.

    >>> import numpy as np
    >>> import lessons_lib as ll
    >>> ll.points_inside([[0, 1.5, 0.2], [1.5, 0, 0.9]], [0, 0, 4, 2, np.pi / 2])
    array([[0. , 1.5, 0.2]])
    """
    points, (box,) = np.asarray(points), from_above(_checked(solid, "the box"))
    if points.ndim != 2 or points.shape[1] < 2:
        raise InputError(f"points must be rows that start with x and y, not shape {points.shape}.")
    half = box[2:4] / 2 + margin
    near = points[abs(points[:, 0] - box[0]) <= np.hypot(*half)]  # drops most points quickly
    return near[(abs(turn(near[:, :2] - box[:2], -box[4])) <= half).all(axis=1)]


def _rows(solids: ArrayLike, what: str = "boxes", width: int | None = None) -> Floats:
    """Finite rows of `width` numbers; by default, 7 for cuboids and otherwise 5."""
    if width is None:
        width = 7 if np.shape(solids)[-1:] == (7,) else 5
    return as_floats(solids, what, width)


def _checked(solids: ArrayLike, what: str, width: int | None = None) -> Floats:
    rows = _rows(solids, what, width)
    negative = (_sides(rows) < 0).any(axis=1)
    if negative.any():
        row = int(negative.argmax())
        rule = "A row holds the centre, then the sides, then the yaw."
        raise InputError.in_row(row, what, f"has a negative side: {rows[row].tolist()}. {rule}")
    return rows


def _sides(solids: Floats) -> Floats:
    return solids[:, 3:6] if solids.shape[1] == 7 else solids[:, 2:4]


def _all_pairs(a: Floats, b: Floats) -> Floats:
    """An (N, M) table of IoUs. Only pairs whose upright bounds overlap need polygons."""
    ious = box_intersection(upright_bounds(a), upright_bounds(b))
    rows, columns = np.nonzero(ious)
    ious[rows, columns] = paired_iou(a[rows], b[columns])
    return ious


def _shared_area(a: Floats, b: Floats) -> Floats:
    """Row against row. Seen from its own centre and heading, `a` is an ordinary upright box.

    That view keeps map coordinates, which run to millions of metres, from costing precision.
    """
    import shapely

    centres = turn(b[:, :2] - a[:, :2], -a[:, 4])
    others = footprints(np.column_stack([centres, b[:, 2:4], b[:, 4] - a[:, 4]]))
    uprights = _CORNERS * a[:, None, 2:4]
    real = (a[:, 2:4] > 0).all(axis=1) & (b[:, 2:4] > 0).all(axis=1)
    overlaps = shapely.intersection(
        shapely.polygons(uprights[real]), shapely.polygons(others[real])
    )
    areas = np.zeros(len(a))
    areas[real] = shapely.area(overlaps)
    return areas


def _shared_height(a: Floats, b: Floats) -> Floats:
    """The lower roof minus the higher floor, clamped at 0. Heights are taken from a's centre."""
    lift, half_a, half_b = b[:, 2] - a[:, 2], a[:, 5] / 2, b[:, 5] / 2
    return side(np.maximum(-half_a, lift - half_b), np.minimum(half_a, lift + half_b))
