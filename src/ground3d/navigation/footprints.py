"""Measures from positions on the floor to the footprints of boxes. A position is a complex number, x + iy."""

from collections.abc import Sequence

import numpy as np

from ground3d.geometry.arrays import Floats
from ground3d.geometry.box import Box
from ground3d.geometry.occupancy import Positions


def center_of(box: Box) -> complex:
    return complex(*box.center[:2])


def bottom_of(box: Box) -> float:
    return box.center[2] - box.size[2] / 2


def nearest_in(box: Box, positions: Positions) -> Positions:
    center, axis = center_of(box), np.exp(1j * box.yaw)
    local = (positions - center) / axis
    length, width, _ = box.size
    inside = local.real.clip(-length / 2, length / 2) + 1j * local.imag.clip(-width / 2, width / 2)
    return np.asarray(center + inside * axis)


def distance_to(box: Box, positions: Positions) -> Floats:
    """Return the distance on the floor from each position to the box, which is 0 inside it."""
    return _outside((positions - center_of(box)) * np.exp(-1j * box.yaw), box.size[0], box.size[1])


def distances_to(boxes: Sequence[Box], positions: Positions) -> Floats:
    """Return `distance_to` for each box, as (boxes, positions)."""
    x, y, length, width, yaw = footprints_of(boxes)
    return _outside((positions - (x + 1j * y)) * np.exp(-1j * yaw), length, width)


def footprints_of(boxes: Sequence[Box]) -> Floats:
    """Return the boxes' x, y, length, width and yaw, as (5, boxes, 1)."""
    rows = [(*box.center[:2], *box.size[:2], box.yaw) for box in boxes]
    return np.array(rows).reshape(-1, 5).T[..., None]


def _outside(local: Positions, length: Floats | float, width: Floats | float) -> Floats:
    along = np.maximum(np.abs(local.real) - length / 2, 0)
    across = np.maximum(np.abs(local.imag) - width / 2, 0)
    return np.asarray(np.sqrt(along * along + across * across))
