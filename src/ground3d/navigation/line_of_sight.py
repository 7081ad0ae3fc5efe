"""Checks from where a robot's camera has a clear line to an object."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ground3d.geometry.arrays import Floats, Mask
from ground3d.geometry.box import EDGES, Box
from ground3d.geometry.occupancy import Occupancy, Positions
from ground3d.navigation.footprints import bottom_of, center_of, distance_to, nearest_in
from ground3d.navigation.free_space import CELL, CloudMap

_BOX_MARGIN = 0.06  # metres around a box in which what is hit is the object itself


@dataclass(frozen=True)
class LineOfSight:
    """Casts rays from eye level to one target, through the cloud and the occupancy grid."""

    target: Box
    eye_level: float
    cloud_map: CloudMap | None
    grid: Occupancy | None
    furniture: Sequence[Box]  # near the target

    def clear_share(self, positions: Positions) -> Floats:
        """Return for each position the share of three rays that reach the target's centre, top and near side."""
        center = center_of(self.target)
        bottom, middle, top = bottom_of(self.target), self.target.center[2], self.target.top_center[2]
        near = (nearest_in(self.target, positions) - center) * 0.8 + center
        aims = np.array([np.full_like(near, center)] * 2 + [near])
        return self._share(positions, aims, np.array([middle, top, min(max(self.eye_level, bottom), top)]))

    def glimpse(self, positions: Positions) -> Floats:
        """Return for each position the share of rays that reach the target's edges, for one that is mostly hidden."""
        corners = self.target.corners
        edges = np.concatenate([corners, corners[np.array(EDGES)].mean(axis=1)])
        x, y, z = ((edges - self.target.center) * 0.9 + self.target.center).T
        shares = self._share(positions, (x + 1j * y)[:, None], z)
        return np.where(shares > 1.5 / len(edges), shares, 0)  # one ray may have slipped through a hole in the scan

    def _share(self, positions: Positions, aims: Positions, aim_heights: Floats) -> Floats:
        aims, aim_heights = aims[..., None], aim_heights[:, None, None]
        middle, top = self.target.center[2], self.target.top_center[2]
        longest = np.hypot(np.abs(aims[..., 0] - positions).max(), np.abs(aim_heights - self.eye_level).max())
        along = np.linspace(0, 1, min(int(longest / CELL * 1.5), 400) + 2)
        steps = positions[:, None] + (aims - positions[:, None]) * along
        z = self.eye_level + (aim_heights - self.eye_level) * along
        arrived = (distance_to(self.target, steps) <= _BOX_MARGIN) & (np.abs(z - middle) <= top - middle + _BOX_MARGIN)
        return np.asarray(1 - (self._opaque(steps, z) & ~arrived).any(axis=-1).mean(axis=0))

    def _opaque(self, positions: Positions, z: Floats) -> Mask:
        """Return which points block a ray. A grid's obstacles are walls, unless the cloud or a box gives a height."""
        opaque = np.zeros(positions.shape, bool)
        if self.grid:
            opaque = self.grid.blocked[self.grid.raster.cells(positions)]
            hits, heights = positions[opaque], np.broadcast_to(z, opaque.shape)[opaque]
            passes = np.zeros(hits.shape, bool)
            for box in self.furniture:
                is_over_box = distance_to(box, hits) <= _BOX_MARGIN + self.grid.raster.cell
                passes |= is_over_box & (heights > box.top_center[2])
            if self.cloud_map:
                scanned = self.cloud_map.occupancy
                passes |= scanned.blocked[scanned.raster.cells(hits)]
            opaque[opaque] = ~passes
        return opaque | self.cloud_map.is_solid(positions, z) if self.cloud_map else opaque
