"""Finds each object's colour: the table's where it gives one, and else the median of the object's points."""

from functools import lru_cache

import numpy as np

from ground3d.geometry.box_array import Array, Rows
from ground3d.geometry.cloud import Cloud
from ground3d.scoring.scene_index import SceneIndex

_MAX_POINTS = 100_000
_SUPPORT_HEIGHT = 0.03  # metres at the bottom of a box, which hold the floor or the shelf that it stands on
_RGB_TO_XYZ = np.array([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0178, 0.1095, 0.8728]])  # white is 1


def lab_colors(index: SceneIndex, rows: Rows) -> tuple[Array, Array]:
    """Return the CIELAB lightness, and the chroma as a + ib. Both are NaN where the colour is unknown."""
    lightness, a, b = np.moveaxis(index.cached(_lab, rows), -1, 0)
    return lightness, a + 1j * b


def _lab(index: SceneIndex, rows: Rows) -> Array:
    encoded = np.array([index.objects[row].color or _color_of_points(index, row) for row in rows]) / 255
    xyz = np.where(encoded > 0.04045, ((encoded + 0.055) / 1.055) ** 2.4, encoded / 12.92) @ _RGB_TO_XYZ.T
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    return np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def _color_of_points(index: SceneIndex, row: int) -> Array:
    item, (xyz, rgb) = index.objects[row], _sorted_by_x(index.cloud)
    radius = np.hypot(*item.size[:2]) / 2
    slab = slice(*np.searchsorted(xyz[:, 0], (item.center[0] - radius, item.center[0] + radius)))
    inside = item.contains(xyz[slab], margin=0.005)
    if not inside.any():
        return np.full(3, np.nan)
    xyz, rgb = xyz[slab][inside], rgb[slab][inside]
    own = xyz[:, 2] > item.center[2] - item.size[2] / 2 + _SUPPORT_HEIGHT
    near = index.neighbours[row]
    near = near[np.abs(index.boxes.position[near] - index.boxes.position[row]) < radius]
    for other in near[index.boxes[near].volume < np.prod(item.size) / 2]:
        own &= ~index.objects[other].contains(xyz)  # a pillow is not the colour of its couch
    return np.asarray(np.median(rgb[own] if own.any() else rgb, axis=0))


@lru_cache(maxsize=1)
def _sorted_by_x(cloud: Cloud) -> tuple[Array, Array]:
    """Return the positions and colours of a sample of the points, sorted by x."""
    if cloud.rgb is None:
        return np.empty((0, 3)), np.empty((0, 3))
    sample = np.arange(0, len(cloud), len(cloud) // _MAX_POINTS + 1)
    sample = sample[np.argsort(cloud.xyz[sample, 0])]
    return np.asfortranarray(cloud.xyz[sample], np.float64), cloud.rgb[sample]
