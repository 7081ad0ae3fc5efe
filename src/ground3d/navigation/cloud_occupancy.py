"""A cloud as a robot meets it: floor to drive on, things in the way, and things that block the view."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import ndimage

from ground3d.geometry.arrays import Floats, Indices, Mask
from ground3d.geometry.cloud import Cloud
from ground3d.geometry.floor import TILE, ground_under
from ground3d.geometry.occupancy import Occupancy, Places, Raster

CELL = 0.05
_STEP = 0.1  # metres off the ground at which a point is in the way; scanned floors are rough
_GAP = 7  # cells across the smallest hole in a scan that counts as unseen
_LAYERS = 64
_DRAPE = 3  # layers that a point makes solid, from its own down: holes in a wall close, and a desk grows no higher
_WIDEST = 70.0  # metres
_SAMPLE = 10_000


@dataclass(frozen=True, eq=False)
class Survey:
    occupancy: Occupancy
    filled: Mask  # (rows, columns, layers): cubes that hold a point, from the ground up

    def is_solid(self, places: Places, z: Floats) -> Mask:
        rows, columns = self.occupancy.raster.cells(places)
        rise = z - self.occupancy.ground[rows, columns]
        return np.asarray(np.any([self.filled[rows, columns, _layers(rise + up * CELL)] for up in range(_DRAPE)], 0))


@lru_cache(maxsize=1)
def survey(cloud: Cloud, robot_height: float) -> Survey:
    raster = _raster_over(cloud)
    cells, z = _cells(cloud, raster), cloud.xyz[:, 2].copy()
    lowest = np.full(raster.shape, np.inf, np.float32)
    np.minimum.at(lowest.ravel(), cells, z)
    ground = ground_under(lowest, CELL)
    rise = z - ground.ravel()[cells]
    # For each cell, whether it has points: below the ground, on it, in the robot's way, and overhead.
    kinds = np.zeros((*raster.shape, 4), bool)
    kinds.ravel()[cells * 4 + (rise > -_STEP) + (rise > _STEP) + (rise > robot_height)] = True
    # Points below seen floor are reflections. Without floor over them they are a drop.
    blocked = kinds[..., 2] | (kinds[..., 0] & ~kinds[..., 1])
    free = _without_gaps(kinds[..., 1], blocked)
    filled = np.zeros((*raster.shape, _LAYERS), bool)
    filled.ravel()[cells * _LAYERS + _layers(rise)] = True
    filled[..., [0, -1]] = False  # they gather all that lies beyond
    return Survey(Occupancy(raster, free, blocked, ground), filled)


def _raster_over(cloud: Cloud) -> Raster:
    """Stray far points are left to the cells at the edge. Cells keep their places as the cloud grows."""
    sample = cloud.xyz[:: len(cloud) // _SAMPLE + 1, :2].astype(np.float64)
    low, middle, high = np.percentile(sample, (0.1, 50, 99.9), axis=0)
    tile = TILE * CELL
    first = np.floor(np.maximum(low - 1, middle - _WIDEST / 2) / tile)
    columns, rows = (np.minimum(high + 1 - first * tile, _WIDEST) // tile + 1).astype(int) * TILE
    return Raster(complex(*first * tile), complex(CELL), (rows, columns))


def _cells(cloud: Cloud, raster: Raster) -> Indices:
    """`Raster.cells` of every point, flat. On an unturned raster, real arithmetic does it several times as fast."""
    rows, columns = raster.shape
    row = _bins(cloud.xyz[:, 1], raster.corner.imag, rows)
    return (row * columns + _bins(cloud.xyz[:, 0], raster.corner.real, columns)).astype(np.intp)


def _layers(rise: Floats) -> Indices:
    return _bins(rise, -_STEP, _LAYERS)


def _bins(values: Floats, start: float, count: int) -> Indices:
    offsets = values - start
    offsets.clip(0, (count - 0.5) * CELL, out=offsets)
    offsets /= CELL
    return offsets.astype(np.int32)


def _without_gaps(floor: Mask, blocked: Mask) -> Mask:
    """The floor, with the gaps between its points and up to obstacles filled."""
    near_floor = ndimage.maximum_filter(floor, _GAP)
    closed = ndimage.minimum_filter(near_floor | ndimage.maximum_filter(blocked, _GAP), _GAP)
    free = closed & near_floor & ~blocked
    free[[0, -1]] = free[:, [0, -1]] = False
    return np.asarray(free)
