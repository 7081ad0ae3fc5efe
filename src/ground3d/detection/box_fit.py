"""Fits an upright box, with a yaw, around points."""

import numpy as np

from ground3d.geometry.arrays import Floats, Points, vector, yaw_rotation
from ground3d.geometry.box import Box

_MIN_SIDE = 0.1  # metres
_YAW_OFFSETS = np.radians(np.arange(-45, 45, 2.5))
_CLEARLY_TIGHTER = 0.85  # the ratio of footprints under which a box is turned


def fit_box(points: Points, base_yaw: float = 0.0, *, margin: float, trim_percent: int = 0, drop: float = 0.0) -> Box:
    """Return a box around the points that has the yaw `base_yaw`, unless another fits clearly better.

    Args:
        margin: Metres added to each side's length.
        trim_percent: The percentage of points that is left out at each face, as outliers.
        drop: Metres by which the box reaches below the lowest point.
    """
    sample = (points[:, 0] + 1j * points[:, 1])[:: len(points) // 500 + 1]
    rotated = sample[:, None] * np.exp(-1j * (base_yaw + _YAW_OFFSETS))
    bounds = (_bounds(axis, trim_percent) for axis in (rotated.real, rotated.imag))
    footprints = np.prod([high - low + _MIN_SIDE for low, high in bounds], axis=0)
    is_turned = footprints.min() < _CLEARLY_TIGHTER * footprints[len(_YAW_OFFSETS) // 2]
    yaw = base_yaw + float(_YAW_OFFSETS[footprints.argmin()]) if is_turned else base_yaw
    low, high = _bounds(points @ yaw_rotation(yaw), trim_percent)
    low = low - (0, 0, drop)
    size = np.maximum(high - low + margin, _MIN_SIDE)
    return Box(center=vector(yaw_rotation(yaw) @ (low + high) / 2), size=vector(size), yaw=yaw)


def _bounds(values: Floats, trim_percent: int) -> tuple[Floats, Floats]:
    """Return the lowest and the highest value of each column, without `trim_percent` at each end."""
    outliers = len(values) * trim_percent // 100
    if not outliers:
        return values.min(axis=0), values.max(axis=0)
    ordered = np.sort(values, axis=0)
    return ordered[outliers], ordered[-1 - outliers]
