"""Finds each object's one or two colours: the table's where it gives any, and else those of the object's points."""

from functools import lru_cache

import numpy as np

from ground3d.geometry.box_array import Array, Rows
from ground3d.geometry.cloud import Cloud
from ground3d.geometry.color import Color, dominant_colors, rgb_to_lab
from ground3d.scoring.scene_index import SceneIndex

_UNKNOWN = (np.nan, np.nan, np.nan)
_MAX_POINTS = 100_000
_SUPPORT_HEIGHT = 0.03  # metres at the bottom of a box, which hold the floor or the shelf that it stands on
_TINT = 0.15  # a second colour is moved this far towards the first, so that an all-black chair is the blacker one


def lab_colors(index: SceneIndex, rows: Rows) -> tuple[Array, Array]:
    """Return the CIELAB lightness of each main colour, and its chroma as a + ib. Both are NaN where it is unknown."""
    lightness, chroma = both_lab_colors(index, rows)
    return lightness[0], chroma[0]


def both_lab_colors(index: SceneIndex, rows: Rows) -> tuple[Array, Array]:
    """Return `lab_colors` with a first axis for the main and the second colour. A plain object has its own twice."""
    lightness, a, b = np.moveaxis(index.cached(_lab, rows), (-1, -2), (0, 1))
    return lightness, a + 1j * b


def _lab(index: SceneIndex, rows: Rows) -> Array:
    pairs = (_colors(index, row) for row in rows)
    lab = rgb_to_lab([(main or _UNKNOWN, second or main or _UNKNOWN) for main, second in pairs])
    lab[:, 1] += _TINT * (lab[:, 0] - lab[:, 1])
    return lab


def _colors(index: SceneIndex, row: int) -> tuple[Color | None, Color | None]:
    item = index.objects[row]
    return (item.color, item.second_color) if item.color else _colors_of_points(index, row)


def _colors_of_points(index: SceneIndex, row: int) -> tuple[Color | None, Color | None]:
    item, (xyz, rgb) = index.objects[row], _sorted_by_x(index.cloud)
    radius = np.hypot(*item.size[:2]) / 2
    slab = slice(*np.searchsorted(xyz[:, 0], (item.center[0] - radius, item.center[0] + radius)))
    inside = item.contains(xyz[slab], margin=0.005)
    if not inside.any():
        return None, None
    xyz, rgb = xyz[slab][inside], rgb[slab][inside]
    own = xyz[:, 2] > item.center[2] - item.size[2] / 2 + _SUPPORT_HEIGHT
    near = index.neighbours[row]
    near = near[np.abs(index.boxes.position[near] - index.boxes.position[row]) < radius]
    for other in near[index.boxes[near].volume < np.prod(item.size) / 2]:
        own &= ~index.objects[other].contains(xyz)  # a pillow is not the colour of its couch
    return dominant_colors(rgb[own] if own.any() else rgb)


@lru_cache(maxsize=1)
def _sorted_by_x(cloud: Cloud) -> tuple[Array, Array]:
    """Return the positions and colours of a sample of the points, sorted by x."""
    if cloud.rgb is None:
        return np.empty((0, 3)), np.empty((0, 3))
    sample = np.arange(0, len(cloud), len(cloud) // _MAX_POINTS + 1)
    sample = sample[np.argsort(cloud.xyz[sample, 0])]
    return np.asfortranarray(cloud.xyz[sample], np.float64), cloud.rgb[sample]
