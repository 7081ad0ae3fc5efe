"""Finds a room's floor, its walls, and the yaw to which it is square."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ground3d.detection.box_fit import fit_box
from ground3d.detection.cloud.floor_segmentation import FloorSegmentation, segment_floor
from ground3d.detection.cloud.surface import Surface
from ground3d.detection.cloud.wall_planes import Wall, find_walls
from ground3d.geometry.arrays import Floats, Indices, Points, yaw_rotation
from ground3d.geometry.box import Box

BOX_MARGIN = 0.03  # metres; a voxel's centroid lies inside the surface's edge


@dataclass(frozen=True, eq=False)
class Room:
    surface: Surface
    floor: FloorSegmentation
    yaw: float
    walls: list[Wall]

    @cached_property
    def wall_boxes(self) -> list[Box]:
        return [self.box_around(wall.rows) for wall in self.walls]

    def box_around(self, rows: Indices, drop: float = 0.0) -> Box:
        return fit_box(self.surface.xyz[rows], self.yaw, margin=BOX_MARGIN, drop=drop)

    def square_positions(self) -> Points:
        """Return the points about their middle, square to the walls and with the floor flat at zero."""
        positions = (self.surface.xyz - np.outer(self.floor.height, self.floor.up)) @ yaw_rotation(self.yaw)
        positions -= np.median(positions, axis=0)
        positions[:, 2] = self.floor.height
        return np.asarray(positions)


def find_room(surface: Surface) -> Room:
    floor = segment_floor(surface)
    is_upright = np.abs(surface.normal @ floor.up) < 0.3
    yaw = _dominant_yaw(surface.normal[is_upright], surface.area[is_upright])
    return Room(surface, floor, yaw, find_walls(surface, floor))


def _dominant_yaw(normals: Points, weights: Floats) -> float:
    """Return the yaw, within 45 degrees of zero, to which most upright surfaces are square."""
    directions = (normals[:, 0] + 1j * normals[:, 1]) ** 4
    yaw = np.angle(weights @ directions) / 4
    for _ in range(3):  # without the surfaces that stand askew
        yaw = np.angle((weights * (np.abs(np.angle(directions * np.exp(-4j * yaw))) < 0.6)) @ directions) / 4
    return float(yaw)
