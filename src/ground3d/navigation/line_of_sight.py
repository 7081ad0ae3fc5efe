"""Whether a robot's camera would have a clear line to an object."""

from dataclasses import dataclass

import numpy as np

from ground3d.geometry.arrays import Floats, Mask
from ground3d.geometry.box import Box
from ground3d.geometry.occupancy import Occupancy, Places
from ground3d.navigation.cloud_occupancy import CELL, Survey

_SKIN = 0.06  # metres around a box in which what is hit is the object itself


@dataclass(frozen=True)
class Sightlines:
    target: Box
    eye_level: float
    survey: Survey | None
    grid: Occupancy | None
    furniture: list[Box]  # near the target

    def clear_share(self, places: Places) -> Floats:
        """From each place, the share of three lines that reach the target: to its centre, its top and its near side."""
        center = complex(*self.target.center[:2])
        middle, top = self.target.center[2], self.target.top_center[2]
        near = (nearest_in(self.target, places) - center) * 0.8 + center
        aims = np.stack(np.broadcast_arrays(center, center, near))[..., None]
        aim_levels = np.array([middle, top, np.clip(self.eye_level, 2 * middle - top, top)])[:, None, None]

        longest = np.hypot(np.abs(aims[..., 0] - places).max(), np.abs(aim_levels - self.eye_level).max())
        along = np.linspace(0, 1, min(int(longest / CELL * 1.5), 400) + 2)
        steps = places[:, None] + (aims - places[:, None]) * along
        z = np.broadcast_to(self.eye_level + (aim_levels - self.eye_level) * along, steps.shape)
        arrived = (distance_to(self.target, steps) <= _SKIN) & (np.abs(z - middle) <= top - middle + _SKIN)
        return np.asarray(1 - (self._opaque(steps, z) & ~arrived).any(axis=-1).mean(axis=0))

    def _opaque(self, places: Places, z: Floats) -> Mask:
        """A grid has no heights, so its obstacles are walls, unless the cloud or a box says how high they are."""
        opaque = np.zeros(places.shape, bool)
        if self.grid:
            opaque = self.grid.blocked[self.grid.raster.cells(places)]
            hits, levels = places[opaque], z[opaque]
            passes = np.zeros(hits.shape, bool)
            for box in self.furniture:
                passes |= (distance_to(box, hits) <= _SKIN + self.grid.raster.cell) & (levels > box.top_center[2])
            if self.survey:
                scanned = self.survey.occupancy
                passes |= scanned.blocked[scanned.raster.cells(hits)]
            opaque[opaque] = ~passes
        return opaque | self.survey.is_solid(places, z) if self.survey else opaque


def nearest_in(box: Box, places: Places) -> Places:
    center, axis = complex(*box.center[:2]), np.exp(1j * box.yaw)
    local = (places - center) / axis
    length, width, _ = box.size
    inside = local.real.clip(-length / 2, length / 2) + 1j * local.imag.clip(-width / 2, width / 2)
    return np.asarray(center + inside * axis)


def distance_to(box: Box, places: Places) -> Floats:
    return np.abs(places - nearest_in(box, places))
