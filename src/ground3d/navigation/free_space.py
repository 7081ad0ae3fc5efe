"""Finds the cells of an occupancy grid in which a round robot fits, and which of them it can drive between."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import ndimage

from ground3d.geometry.arrays import Floats, Indices, Mask
from ground3d.geometry.occupancy import Occupancy

_BLIND_RADIUS = 1.5  # metres around a robot in which its own camera may never have seen the floor
_EIGHT_CONNECTED = np.ones((3, 3))


@dataclass(frozen=True, eq=False)
class FreeSpace:
    """Holds each cell's clearance and connected region, for a robot of one radius."""

    occupancy: Occupancy
    radius: float
    clearance: Floats  # from each cell's centre, the least metres to anything but free floor
    regions: Indices  # one number for cells that the robot can drive between; 0 where it does not fit

    def reachable_regions(self, robot: complex | None) -> Indices:
        """Return the regions that `robot` can reach, or without one the largest. It may cross a little unseen floor."""
        if robot is None:
            sizes = np.bincount(self.regions.ravel())[1:]
            return np.argsort(-sizes)[:1] + 1
        occupancy, cell = self.occupancy, self.occupancy.raster.cell
        window, positions = occupancy.raster.around(robot, _BLIND_RADIUS + self.radius)
        if not positions.size:
            return np.empty(0, int)
        distances, free, regions = np.abs(positions - robot), occupancy.free[window], self.regions[window]
        leeway = self.radius + 2 * cell  # it may stand closer to something than it should
        nearest = np.where(regions > 0, distances, np.inf).argmin()
        if free.flat[distances.argmin()] and regions.flat[nearest] and distances.flat[nearest] <= self.radius:
            return np.array([regions.flat[nearest]])
        # What lies under the robot is the robot itself, scanned.
        passable = _passable(
            _clearance(~occupancy.blocked[window] | (distances < self.radius), cell), self.radius, cell
        )
        parts, _ = ndimage.label(passable & (distances <= _BLIND_RADIUS), _EIGHT_CONNECTED)
        start = np.where(passable, distances, np.inf).argmin()
        if not parts.flat[start] or distances.flat[start] > leeway:
            return np.empty(0, int)
        return np.setdiff1d(regions[parts == parts.flat[start]], 0)


@lru_cache(maxsize=1)
def find_free_space(occupancy: Occupancy, radius: float) -> FreeSpace:
    clearance = _clearance(np.pad(occupancy.free, 1), occupancy.raster.cell)[1:-1, 1:-1]
    regions, _ = ndimage.label(_passable(clearance, radius, occupancy.raster.cell), _EIGHT_CONNECTED)
    return FreeSpace(occupancy, radius, clearance, regions)


def _passable(clearance: Floats, radius: float, cell: float) -> Mask:
    """Return where the robot can pass, give or take half a cell: a passage's middle seldom meets cells' centres."""
    return np.asarray(clearance > max(radius - 0.501 * cell, 0))


def _clearance(free: Mask, cell: float) -> Floats:
    """Return the distance to the nearest edge of a cell that is not free, since an obstacle may lie anywhere in it."""
    if free.all():
        return np.full(free.shape, np.inf)
    nearest = ndimage.distance_transform_edt(free, return_distances=False, return_indices=True)
    offsets = np.abs(nearest - np.indices(free.shape, np.int32)).astype(np.float32)
    rows, columns = (offsets - 0.5).clip(0)
    return np.asarray(np.sqrt(rows * rows + columns * columns) * cell)
