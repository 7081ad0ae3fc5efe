"""The part of a cloud around some objects: its discs, its floor, its walls, and where a person could stand."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ground3d.geometry.arrays import Floats, Indices, Mask, Points
from ground3d.geometry.box import Box
from ground3d.geometry.cloud import Cloud
from ground3d.rendering.discs import Discs, surface_of, tiles_around

_SURROUNDINGS = 5.0  # metres around each object
_WIDEST = 10.0  # of a larger box, only this much around its centre is drawn
_CELL = 0.1
_EYE_LEVEL = 1.4, 2.0  # what stands here, above the floor, is a wall or as good as one
_STRIDE = 3  # cells between places to stand
_FEWEST_POINTS = 8
_BORDER = 1000  # cells, so that none has a negative index


@dataclass(frozen=True, eq=False)
class LocalMap:
    discs: Discs
    floor: float
    is_wall: Mask  # of each disc
    places: NDArray[np.complex128]  # as x + iy: inside the room, and clear of its walls


_LAST: WeakKeyDictionary[Cloud, tuple[list[tuple[int, int]], LocalMap]] = WeakKeyDictionary()


def local_map_around(cloud: Cloud, boxes: Sequence[Box]) -> LocalMap | None:
    """None if the cloud has nothing there. In a single room, most commands get the site of the command before."""
    surface = surface_of(cloud)
    reaches = (np.clip(box.corners, np.subtract(box.center, _WIDEST), np.add(box.center, _WIDEST)) for box in boxes)
    near = set().union(*(tiles_around(corners, _SURROUNDINGS) for corners in reaches))
    tiles = [place for place in sorted(near) if len(surface.tile(place).rows)]
    if (last := _LAST.get(cloud)) and last[0] == tiles:
        return last[1]
    if sum(len(surface.tile(place).rows) for place in tiles) < _FEWEST_POINTS:
        return None
    site = _surveyed(Discs.joined([surface.tile(place) for place in tiles]))
    _LAST[cloud] = tiles, site
    return site


def _surveyed(discs: Discs) -> LocalMap:
    sample = discs.xyz[discs.in_sketch] if discs.in_sketch.sum() >= _FEWEST_POINTS else discs.xyz
    floor = float(np.percentile(sample[:, 2], 2))
    origin = sample[:, :2].min(axis=0).astype(np.float64)
    height = sample[:, 2] - floor
    at_eye_level = _cells(sample[(height > _EYE_LEVEL[0]) & (height < _EYE_LEVEL[1])], origin)
    walls = _grown(at_eye_level, 1)
    is_wall = np.isin(_cells(discs.xyz, origin), walls) & (discs.xyz[:, 2] > floor + 0.1)
    # A place is inside where something low was scanned, and no wall is within arm's length.
    scanned = np.unique(_cells(sample[height < _EYE_LEVEL[0]], origin, _STRIDE))
    free = np.setdiff1d(scanned, _grown(at_eye_level, 2))
    cells = free if len(free) else scanned
    places = origin + (np.column_stack([cells >> 32, cells & 0xFFFFFFFF]) - _BORDER + 0.5) * _CELL
    inside = (places < sample[:, :2].max(axis=0)).all(axis=1)
    x, y = (places[inside] if inside.any() else sample[:, :2].mean(axis=0, dtype=np.float64)[None]).T
    return LocalMap(discs, floor, is_wall, x + 1j * y)


def _cells(xyz: Points, origin: Floats, stride: int = 1) -> Indices:
    """A number for each point's cell, or for the middle cell of its block. A grid would grow with a building."""
    x, y = (np.floor((xyz[:, axis] - origin[axis]) / (_CELL * stride)).astype(np.int64) for axis in (0, 1))
    return np.asarray((x * stride + stride // 2 + _BORDER) << 32 | (y * stride + stride // 2 + _BORDER))


def _grown(cells: Indices, reach: int) -> Indices:
    steps = np.arange(-reach, reach + 1)
    return np.unique(np.unique(cells)[:, None] + ((steps[:, None] << 32) + steps).ravel())
