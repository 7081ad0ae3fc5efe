"""Labels the points of the floor and the ceiling, and measures each point's height above the floor.

It fits a smooth surface to points with level normals, so it can tell that a cloud has no floor. `geometry.floor` has no
normals to go by, and follows the lowest points.
"""

from dataclasses import dataclass

import numpy as np

from ground3d.detection.cloud.surface import Surface
from ground3d.geometry.arrays import Floats, Indices, Mask, Points

MIN_LEVEL_COSINE = 0.9  # the least cosine between a level surface's normal and the vertical
_LAYER_HEIGHT = 0.1  # metres
_MIN_AREA = 0.5  # square metres
_MAX_SHARE_BELOW = 0.05  # with more of the cloud under it, a level surface is a table's top
_MAX_DIP = 0.08  # metres below the fitted floor
_MIN_CEILING_HEIGHT = 2.0


@dataclass(frozen=True, eq=False)
class FloorSegmentation:
    """Holds the direction of up and, for each point, its height and whether it is floor or ceiling."""

    up: Floats
    height: Floats  # of each point; without a floor, above the lowest points
    is_floor: Mask
    is_ceiling: Mask

    @property
    def rows(self) -> Indices:
        """Return the floor's own points. `is_floor` also covers what lies below it, such as reflections."""
        return np.flatnonzero(self.is_floor & (self.height > -_MAX_DIP))


def segment_floor(surface: Surface) -> FloorSegmentation:
    """Fit the floor as a quadratic surface, since maps drift and leave it a little tilted and bent."""
    up = _up_direction(surface)
    level = np.abs(surface.normal @ up) > MIN_LEVEL_COSINE
    height = surface.xyz @ up
    height -= np.percentile(height, 0.5)
    is_floor = _lowest_layer(height, level, surface.area)
    if is_floor.any():
        terms = _quadratic_terms(surface.xyz - surface.xyz[is_floor].mean(axis=0))
        ridge = np.diag([0, 1, 1, 30, 30, 30])  # keeps a small patch of floor from bending the whole room
        for tolerance in (0.12, 0.1, 0.08, 0.06, 0.05):
            inliers = terms[is_floor]
            bend = np.linalg.lstsq(inliers.T @ inliers + ridge, inliers.T @ height[is_floor], rcond=None)[0]
            height = height - terms @ bend
            is_floor = level & (np.abs(height) < tolerance)
        is_floor = height < np.where(level, 0.08, 0.04)
    overhead = level & (height > _MIN_CEILING_HEIGHT)
    top = np.percentile(height, 99.5)
    is_ceiling = overhead & (height > top - 0.4)
    return FloorSegmentation(up, height, is_floor, is_ceiling & (surface.area[is_ceiling].sum() > _MIN_AREA))


def _up_direction(surface: Surface) -> Floats:
    """Return the commonest normal near the z axis."""
    up = np.array([0.0, 0.0, 1.0])
    for cosine in (0.94, 0.97, 0.985, 0.985):
        along = surface.normal @ up
        weights = surface.area * np.sign(along) * (np.abs(along) > cosine)
        if np.abs(weights).sum() > _MIN_AREA:
            up = weights @ surface.normal
            up /= np.linalg.norm(up)
    return up


def _lowest_layer(height: Floats, level: Mask, area: Floats) -> Mask:
    """Return the points of the largest level layer that has next to nothing under it."""
    bottom = np.percentile(height, 100 * _MAX_SHARE_BELOW)
    layers = (
        level & (np.abs(height - middle) < _LAYER_HEIGHT) for middle in bottom + _LAYER_HEIGHT * np.arange(-3, 1.5, 0.5)
    )
    best = max(layers, key=lambda layer: area[layer].sum())
    return np.asarray(best & (area[best].sum() > _MIN_AREA))


def _quadratic_terms(points: Points) -> Floats:
    x, y = points[:, 0], points[:, 1]
    return np.column_stack([np.ones_like(x), x, y, x * x, x * y, y * y])
