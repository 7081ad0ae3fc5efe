"""Segments a room's surface into its floor, ceiling and walls, and the rest into superpoints."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from ground3d.detection.cloud.floor_segmentation import MIN_LEVEL_COSINE
from ground3d.detection.cloud.room import Room, find_room
from ground3d.detection.cloud.superpoints import MIN_AREA, TOLERANCE, Superpoints, find_superpoints
from ground3d.detection.cloud.surface import Surface
from ground3d.detection.cloud.wall_planes import wall_saliency
from ground3d.geometry.arrays import Indices, Mask
from ground3d.geometry.box import Box

_MAX_LEG_LENGTH = 0.5  # metres; scans miss thin legs, so what ends this near the floor stands on it
_MAX_TABLE_LEG_LENGTH, _MAX_TABLE_HEIGHT = 0.72, 1.2  # metres
_MIN_TABLE_FOOTPRINT = 0.7  # square metres
_CONTACT_HEIGHT, _CONTACT_MARGIN = 0.1, 0.12  # metres from a box's bottom and sides, within which a surface holds it
_MIN_SUPPORT_SHARE = 0.35  # of a box's footprint


@dataclass(frozen=True, eq=False)
class Segmentation(Room):
    """Holds a room with its superpoints, onto which the masks of frames are lifted."""

    superpoints: Superpoints
    is_foreground: Mask  # for each superpoint: it is no floor, ceiling or bare wall

    def object_box(self, rows: Indices) -> Box:
        """Return the box around an object's points, taken down to the floor if it seems to stand on unseen legs."""
        box, bottom, top = self.box_around(rows), self.floor.height[rows].min(), self.floor.height[rows].max()
        is_table_top = box.size[0] * box.size[1] > _MIN_TABLE_FOOTPRINT and top < _MAX_TABLE_HEIGHT
        longest_leg = _MAX_TABLE_LEG_LENGTH if is_table_top else min(_MAX_LEG_LENGTH, 0.7 * top)
        if not 0 < bottom < longest_leg or not self.floor.is_floor.any() or self._is_supported(rows, box, bottom):
            return box
        return self.box_around(rows, drop=bottom)

    def _is_supported(self, rows: Indices, box: Box, bottom: float) -> bool:
        """Return whether the points rest on a level surface of something else, as a pillow does on a seat."""
        level_rows, tree = self._level_points
        near = level_rows[tree.query_ball_point(box.center, np.linalg.norm(box.size) / 2 + 2 * _CONTACT_MARGIN)]
        near = near[np.abs(self.floor.height[near] - bottom) < _CONTACT_HEIGHT]
        support = np.setdiff1d(near[box.contains(self.surface.xyz[near], _CONTACT_MARGIN)], rows)
        return bool(self.surface.area[support].sum() > _MIN_SUPPORT_SHARE * box.size[0] * box.size[1])

    @cached_property
    def _level_points(self) -> tuple[Indices, KDTree]:
        """Return the rows of the level surfaces that are off the floor and low enough to hold a box, and their tree."""
        is_level = np.abs(self.surface.normal @ self.floor.up) > MIN_LEVEL_COSINE
        is_low = (self.floor.height > _CONTACT_HEIGHT) & (self.floor.height < _MAX_TABLE_LEG_LENGTH + _CONTACT_HEIGHT)
        rows = np.flatnonzero(is_level & is_low)
        return rows, KDTree(self.surface.xyz[rows])


def segment_cloud(surface: Surface, tolerance: float = TOLERANCE, min_area: float = MIN_AREA) -> Segmentation:
    """Return the room's segmentation. A lower `tolerance` or `min_area` gives finer superpoints."""
    room = find_room(surface)
    level = room.floor.is_floor | room.floor.is_ceiling
    superpoints = find_superpoints(surface, ~level, tolerance, min_area)
    is_bare_wall = np.zeros(len(superpoints), bool)
    for wall in room.walls:
        saliency = wall_saliency(wall, surface, superpoints)
        is_bare_wall |= (saliency > 0) & (saliency < 1)
    is_foreground = ~is_bare_wall & (superpoints.means(level[:, None])[:, 0] < 0.5)
    return Segmentation(surface, room.floor, room.yaw, room.walls, superpoints, is_foreground)
