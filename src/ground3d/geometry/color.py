"""Converts colours to CIELAB, and finds the one or two colours of a surface."""

import numpy as np
from numpy.typing import ArrayLike

from ground3d.errors import InputError
from ground3d.geometry.arrays import Floats

Color = tuple[int, int, int]

_RGB_TO_XYZ = np.array([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0178, 0.1095, 0.8728]])  # white is 1
_LAB_WEIGHTS = np.array([0.5, 1.0, 1.0])  # shade changes the lightness of a surface that has one colour
_MIN_DISTANCE = 22.0  # between two colours, in weighted CIELAB units
_MIN_SHARE = 0.25  # of the surface, for the second colour
_MAX_SAMPLES = 1000
_ITERATIONS = 4


def rgb_to_lab(rgb: ArrayLike) -> Floats:
    """Convert (..., 3) sRGB colours from 0 to 255 into CIELAB."""
    encoded = np.asarray(rgb, np.float64) / 255
    xyz = np.where(encoded > 0.04045, ((encoded + 0.055) / 1.055) ** 2.4, encoded / 12.92) @ _RGB_TO_XYZ.T
    x, y, z = np.moveaxis(np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


def dominant_colors(rgb: ArrayLike) -> tuple[Color, Color | None]:
    """Return the main colour of a surface's (N, 3) points or pixels, from 0 to 255, and its second colour or None.

    There is a second colour only if it is distinct from the first and covers a fair share of the surface.
    """
    colors = np.asarray(rgb)
    if colors.ndim != 2 or colors.shape[1] != 3 or not len(colors):
        raise InputError(f"Colours must have the shape (N, 3) with N at least 1, not {colors.shape}.")
    sample = colors[:: len(colors) // _MAX_SAMPLES + 1]
    lab = rgb_to_lab(sample) * _LAB_WEIGHTS
    minor = _smaller_cluster(lab)
    if minor.mean() < _MIN_SHARE:
        return _median(colors), None
    first, second = _median(sample[~minor]), _median(sample[minor])
    distance = np.linalg.norm((rgb_to_lab(first) - rgb_to_lab(second)) * _LAB_WEIGHTS)
    return (first, second) if distance >= _MIN_DISTANCE else (_median(colors), None)


def _smaller_cluster(lab: Floats) -> np.ndarray:
    """Return which colours are in the smaller cluster of two-means, started by a cut across their principal axis."""
    centered = lab - lab.mean(axis=0)
    side = centered @ np.linalg.eigh(centered.T @ centered)[1][:, -1] > 0
    for _ in range(_ITERATIONS):
        if side.all() or not side.any():
            break
        one, other = lab[side].mean(axis=0), lab[~side].mean(axis=0)
        side = (lab - (one + other) / 2) @ (one - other) > 0
    return np.asarray(side if side.mean() <= 0.5 else ~side)


def _median(colors: np.ndarray) -> Color:
    red, green, blue = np.median(colors, axis=0)
    return round(red), round(green), round(blue)
