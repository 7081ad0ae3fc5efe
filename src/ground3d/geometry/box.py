"""Defines an upright 3D box, and the exact intersection over union of two (the paper's equation 11)."""

from dataclasses import dataclass
from itertools import product
from math import cos, dist, hypot, prod, sin

import numpy as np

from ground3d.geometry.arrays import Mask, Points, Vector, yaw_rotation

_UNIT_CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))

# Pairs of rows of `Box.corners`; two corners share an edge when their indices differ in one bit.
EDGES = tuple((a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit)


@dataclass(frozen=True, kw_only=True)
class Box:
    """Holds a box whose `size` runs along its own axes, which are the world's turned by `yaw` about z."""

    center: Vector
    size: Vector
    yaw: float = 0.0

    @property
    def corners(self) -> Points:
        return np.asarray((_UNIT_CORNERS * self.size) @ yaw_rotation(self.yaw).T + self.center)

    @property
    def top_center(self) -> Vector:
        x, y, z = self.center
        return x, y, z + self.size[2] / 2

    def contains(self, points: Points, margin: float = 0.0) -> Mask:
        """Return which points lie in the box, grown by `margin` metres on each side."""
        points_box = (points - np.array(self.center)) @ yaw_rotation(self.yaw)
        return np.asarray((np.abs(points_box) <= np.array(self.size) / 2 + margin).all(axis=1))


_Corner = tuple[float, float]

# ScanNet has flat and point-sized boxes, whose overlap even with themselves would be 0 / 0.
_MIN_SIDE = 0.001


def iou(a: Box, b: Box) -> float:
    """Return the exact IoU at any yaws. For many pairs, `BoxPairs.iou` gives a vectorised upper bound."""
    size_a, size_b = ([max(side, _MIN_SIDE) for side in box.size] for box in (a, b))
    height = min(size_a[2], size_b[2], (size_a[2] + size_b[2]) / 2 - abs(a.center[2] - b.center[2]))
    if height <= 0 or 2 * dist(a.center[:2], b.center[:2]) >= hypot(*size_a[:2]) + hypot(*size_b[:2]):
        return 0.0
    polygon = _footprint_in_frame(b, a, size_a[0], size_a[1])
    for side in (0, 1, 0, 1):
        polygon = [(y, -x) for x, y in _clip(polygon, size_b[side] / 2)]  # a quarter turn brings up the next side
    area = abs(sum(x * next_y - next_x * y for (x, y), (next_x, next_y) in _edges(polygon))) / 2
    return min(area * height / (prod(size_a) + prod(size_b) - area * height), 1.0)


def _footprint_in_frame(frame: Box, box: Box, length: float, width: float) -> list[_Corner]:
    x, y = _rotate(box.center[0] - frame.center[0], box.center[1] - frame.center[1], -frame.yaw)
    corners = ((length, width), (-length, width), (-length, -width), (length, -width))
    return [(x + u / 2, y + v / 2) for u, v in (_rotate(*corner, box.yaw - frame.yaw) for corner in corners)]


def _rotate(x: float, y: float, angle: float) -> _Corner:
    return x * cos(angle) - y * sin(angle), x * sin(angle) + y * cos(angle)


def _clip(polygon: list[_Corner], limit: float) -> list[_Corner]:
    """Return the part of a convex polygon where x is at most `limit`."""
    kept = []
    for (x, y), (next_x, next_y) in _edges(polygon):
        if x <= limit:
            kept.append((x, y))
        if (x <= limit) != (next_x <= limit):
            kept.append((limit, y + (next_y - y) * (limit - x) / (next_x - x)))
    return kept


def _edges(polygon: list[_Corner]) -> list[tuple[_Corner, _Corner]]:
    return list(zip(polygon, polygon[1:] + polygon[:1], strict=True))
