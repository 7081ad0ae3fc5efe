"""Names the array shapes that recur, and applies rigid transforms to points."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Indices: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]

Vector: TypeAlias = tuple[float, float, float]
Points: TypeAlias = Floats  # (N, 3)
Pixels: TypeAlias = Floats  # (N, 2): column, row
Matrix: TypeAlias = Floats  # (3, 3) or (4, 4)
Colors: TypeAlias = NDArray[np.uint8]  # (N, 3), RGB
Image: TypeAlias = NDArray[np.uint8]  # (H, W, 3), RGB


def vector(values: Any) -> Vector:
    """Return three plain floats, which JSON and ROS messages both take as they are."""
    x, y, z = values
    return float(x), float(y), float(z)


def transform(matrix: Matrix, points: Points) -> Points:
    """Apply a (4, 4) rigid transform."""
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def yaw_rotation(yaw: float) -> Matrix:
    """Return the (3, 3) rotation about z."""
    cos, sin = np.cos(yaw), np.sin(yaw)
    return np.array([[cos, -sin, 0.0], [sin, cos, 0.0], [0.0, 0.0, 1.0]])
