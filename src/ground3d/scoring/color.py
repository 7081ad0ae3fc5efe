"""Finds and names each object's one or two colours: the table's if it gives any, and else those of its points."""

from colorsys import rgb_to_hsv
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np
import yaml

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


def color_words(index: SceneIndex, row: int, *, main_only: bool = False) -> frozenset[str] | None:
    """Return the words of data/colors.yaml that are true of an object's colours, or None if those are unknown."""
    colors = index.cached(_rgb, np.array([row]))[0, : 1 if main_only else 2]
    if np.isnan(colors).any():
        return None
    shades = [rgb_to_hsv(*color / 255) for color in colors]
    return frozenset(
        word
        for word, ranges in _color_ranges().items()
        if any(_within(hsv, *each) for hsv in shades for each in ranges)
    )


@cache
def _color_ranges() -> dict[str, list[list[list[float]]]]:
    return dict(yaml.load((files(__package__) / "data" / "colors.yaml").read_bytes(), yaml.CSafeLoader))


def _within(hsv: tuple[float, float, float], hues: list[float], saturations: list[float], values: list[float]) -> bool:
    hue, saturation, value = hsv
    has_hue = (360 * hue - hues[0]) % 360 <= ((hues[1] - hues[0]) % 360 or 360)
    return has_hue and saturations[0] <= saturation <= saturations[1] and values[0] <= value <= values[1]


def _lab(index: SceneIndex, rows: Rows) -> Array:
    lab = rgb_to_lab(index.cached(_rgb, rows))
    lab[:, 1] += _TINT * (lab[:, 0] - lab[:, 1])
    return lab


def _rgb(index: SceneIndex, rows: Rows) -> Array:
    pairs = (_colors(index, row) for row in rows)
    return np.array([(main or _UNKNOWN, second or main or _UNKNOWN) for main, second in pairs], float)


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
