"""A room taken apart by geometry alone: its floor, its walls, and the rest in small patches."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ground3d.detection.cloud.boxes import fit_box, heading
from ground3d.detection.cloud.floor import Ground, find_ground
from ground3d.detection.cloud.segments import Parts, parts_of
from ground3d.detection.cloud.superpoints import Patches, find_patches
from ground3d.detection.cloud.surface import Surface
from ground3d.detection.cloud.wall_fixtures import wall_patches
from ground3d.detection.cloud.wall_planes import Wall, find_walls
from ground3d.geometry.arrays import Floats, Indices, Mask, yaw_rotation
from ground3d.geometry.box import Box

_LONGEST_LEGS = 0.5  # scans miss thin legs, so what ends this near the floor stands on it


@dataclass(frozen=True, eq=False)
class Segmentation:
    surface: Surface
    ground: Ground
    yaw: float
    walls: list[Wall]
    patches: Patches
    pieces: Parts  # one for each patch
    is_loose: Mask  # for each patch: it is no floor, ceiling or bare wall

    @property
    def links(self) -> tuple[Indices, Floats]:
        """The pairs of loose patches that touch, and their seams."""
        loose = self.is_loose[self.patches.pairs].all(axis=1)
        return self.patches.pairs[loose], self.patches.seams[loose]

    @cached_property
    def wall_boxes(self) -> list[Box]:
        return [fit_box(self.surface.xyz[wall.rows], self.yaw) for wall in self.walls]

    def box(self, rows: Indices) -> Box:
        """Around an object's points, and down to the floor if they nearly reach it."""
        bottom, top = self.ground.height[rows].min(), self.ground.height[rows].max()
        on_legs = self.ground.is_floor.any() and 0 < bottom < min(_LONGEST_LEGS, 0.7 * top)
        return fit_box(self.surface.xyz[rows], self.yaw, drop=bottom if on_legs else 0.0)


def segment_cloud(surface: Surface) -> Segmentation:
    ground = find_ground(surface)
    walls = find_walls(surface, ground)
    level = ground.is_floor | ground.is_ceiling
    patches = find_patches(surface, ~level)
    uprightness = np.abs(surface.normal @ ground.up)
    yaw = heading(surface.normal[uprightness < 0.3], surface.area[uprightness < 0.3])
    contrast, bare = np.zeros(len(patches)), np.zeros(len(patches), bool)
    for wall in walls:
        stands_out = wall_patches(wall, surface, patches)
        contrast, bare = np.maximum(contrast, stands_out), bare | ((stands_out > 0) & (stands_out < 1))
    # Level and square to the room, so that the map's frame has no say in what is joined.
    places = (surface.xyz - np.outer(ground.height, ground.up)) @ yaw_rotation(yaw)
    places[:, 2] = ground.height
    is_loose = ~bare & (patches.means(level[:, None])[:, 0] < 0.5)
    return Segmentation(
        surface, ground, yaw, walls, patches, parts_of(patches, places, uprightness, contrast, bare), is_loose
    )
