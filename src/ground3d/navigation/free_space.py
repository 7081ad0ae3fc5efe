"""Where a round robot fits, and which of those places it can drive between."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import ndimage

from ground3d.geometry.arrays import Floats, Indices, Mask
from ground3d.geometry.occupancy import Occupancy

_BLIND = 1.5  # metres around a robot in which its own camera may never have seen the floor
_EIGHT_WAYS = np.ones((3, 3))


@dataclass(frozen=True, eq=False)
class Floor:
    occupancy: Occupancy
    radius: float
    clearance: Floats  # from each cell's centre, the least metres to anything but free floor
    regions: Indices  # one number for cells that the robot can drive between; 0 where it does not fit

    def regions_open_to(self, robot: complex | None) -> Indices:
        """Without a robot, the largest. A robot that stands on unseen floor may cross some of it to join them."""
        if robot is None:
            sizes = np.bincount(self.regions.ravel())[1:]
            return np.argsort(-sizes)[:1] + 1
        occupancy, cell = self.occupancy, self.occupancy.raster.cell
        window, places = occupancy.raster.around(robot, _BLIND + self.radius)
        if not places.size:
            return np.empty(0, int)
        distances, free, regions = np.abs(places - robot), occupancy.free[window], self.regions[window]
        leeway = self.radius + 2 * cell  # it may stand closer to something than it should
        nearest = np.where(regions > 0, distances, np.inf).argmin()
        if free.flat[distances.argmin()] and regions.flat[nearest] and distances.flat[nearest] <= self.radius:
            return np.array([regions.flat[nearest]])
        # What lies under the robot is the robot itself, scanned.
        passable = _passable(
            _clearance(~occupancy.blocked[window] | (distances < self.radius), cell), self.radius, cell
        )
        parts, _ = ndimage.label(passable & (distances <= _BLIND), _EIGHT_WAYS)
        start = np.where(passable, distances, np.inf).argmin()
        if not parts.flat[start] or distances.flat[start] > leeway:
            return np.empty(0, int)
        return np.setdiff1d(regions[parts == parts.flat[start]], 0)


@lru_cache(maxsize=1)
def floor_of(occupancy: Occupancy, radius: float) -> Floor:
    clearance = _clearance(np.pad(occupancy.free, 1), occupancy.raster.cell)[1:-1, 1:-1]
    regions, _ = ndimage.label(_passable(clearance, radius, occupancy.raster.cell), _EIGHT_WAYS)
    return Floor(occupancy, radius, clearance, regions)


def _passable(clearance: Floats, radius: float, cell: float) -> Mask:
    """Half a cell is forgiven, since the middle of a passage seldom runs through the centres of cells."""
    return np.asarray(clearance > max(radius - 0.501 * cell, 0))


def _clearance(free: Mask, cell: float) -> Floats:
    """To the nearest edge or corner of a cell that is not free, since what blocks it may lie anywhere in it."""
    if free.all():
        return np.full(free.shape, np.inf)
    nearest = ndimage.distance_transform_edt(free, return_distances=False, return_indices=True)
    offsets = np.abs(nearest - np.indices(free.shape, np.int32)).astype(np.float32)
    rows, columns = (offsets - 0.5).clip(0)
    return np.asarray(np.sqrt(rows * rows + columns * columns) * cell)
