"""Defines an upright 3D bounding box."""

from dataclasses import dataclass
from itertools import product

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
