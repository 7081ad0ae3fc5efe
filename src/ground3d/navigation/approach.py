"""Chooses a pose that a robot can drive to, and from which its camera has a clear line to an object."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from math import hypot

import numpy as np

from ground3d.geometry.arrays import Floats, Mask, Vector
from ground3d.geometry.box import Box
from ground3d.geometry.cloud import Cloud
from ground3d.geometry.objects import ObjectTable
from ground3d.geometry.occupancy import Occupancy, Positions
from ground3d.navigation.free_space import CELL, CloudMap, find_free_space, map_cloud
from ground3d.settings import ApproachSettings

_PREFERRED_GAP = 0.35  # metres between robot and object
_SAFETY_MARGIN = 0.2  # metres to spare, so that a planner's tolerance does not end in an obstacle
_MAX_FLAT_HEIGHT = 0.1  # a box no higher than this, such as a rug, can be stood on
_STOREY = (-1.0, 2.4)  # metres from the floor; a box wholly outside this range is on another storey, or out of reach
_NO_FLOOR = "There is no OccupancyGrid and no cloud to find the floor in."
_FIRST_BATCH = 48  # positions whose view is checked before the rest
_BOX_MARGIN = 0.06  # metres around a box in which what is hit is the object itself


@dataclass(frozen=True)
class Approach:
    """Holds the pose at which the robot should stand."""

    position: Vector  # on the floor
    yaw: float  # towards the object's centre


@dataclass(frozen=True)
class NoApproach:
    """Says why there is nowhere to stand."""

    reason: str


@dataclass(frozen=True)
class Region:
    """Holds a stretch of floor to stand in. Points on the floor are complex numbers, x + iy."""

    box: Box
    preferred: complex
    facing: complex | None  # what to look at; None is straight on from where the robot is


def find_place(
    region: Region,
    cloud: Cloud,
    objects: ObjectTable,
    settings: ApproachSettings,
    robot_pose: tuple[float, float, float] | None = None,
    grid: Occupancy | None = None,
) -> Approach | NoApproach:
    """Return where to stand in `region`: on free floor that the robot can reach, near its preferred point."""
    occupancy = grid or (map_cloud(cloud, settings.robot_height).occupancy if cloud else None)
    if occupancy is None:
        return NoApproach(_NO_FLOOR)
    free_space, center = find_free_space(occupancy, settings.robot_radius), complex(*region.box.center[:2])
    robot, reach = None if robot_pose is None else complex(*robot_pose[:2]), hypot(*region.box.size[:2]) / 2
    window, positions = occupancy.raster.around(center, reach + CELL)
    spare = free_space.clearance[window] - settings.robot_radius
    fits = (spare >= 0) & (distance_to(region.box, positions) <= CELL)
    fits &= np.isin(free_space.regions[window], free_space.reachable_regions(robot))
    if not fits.any():
        return NoApproach("That place has no free floor that the robot can reach and has room on.")
    positions, ground = positions[fits], occupancy.ground_at(center)
    costs = np.abs(positions - region.preferred) + 2 * (_SAFETY_MARGIN - spare[fits]).clip(0)
    for box in _objects_near(objects, center, reach + settings.robot_radius):
        costs += _is_in_the_way(box, ground, settings) * (distance_to(box, positions) < settings.robot_radius)
    position = complex(positions[costs.argmin()])
    heading = (
        position - (position - 1 if robot is None else robot) if region.facing is None else region.facing - position
    )
    return Approach((position.real, position.imag, occupancy.ground_at(position)), float(np.angle(heading)))


def _is_in_the_way(box: Box, ground: float, settings: ApproachSettings) -> bool:
    bottom, top = box.center[2] - box.size[2] / 2, box.top_center[2]
    return top > ground + _MAX_FLAT_HEIGHT and bottom < ground + settings.robot_height


def find_approach(
    target: Box,
    cloud: Cloud,
    objects: ObjectTable,
    settings: ApproachSettings,
    robot_pose: tuple[float, float, float] | None = None,
    grid: Occupancy | None = None,
) -> Approach | NoApproach:
    """Return where to stand for `target`: on free floor that the robot can reach, with the target in sight.

    Free floor comes from `grid`, or else from the cloud. What is computed from either is cached until another is given.
    """
    cloud_map = map_cloud(cloud, settings.robot_height) if cloud else None
    occupancy = grid or (cloud_map.occupancy if cloud_map else None)
    if occupancy is None:
        return NoApproach(_NO_FLOOR)
    free_space = find_free_space(occupancy, settings.robot_radius)
    center = complex(*target.center[:2])
    ground = (cloud_map.occupancy if cloud_map else occupancy).ground_at(center)
    robot = None if robot_pose is None else complex(*robot_pose[:2])
    rise = target.center[2] - target.size[2] / 2 - ground
    if rise > _STOREY[1] or rise + target.size[2] < _STOREY[0]:
        height = f"{rise:.1f} m above" if rise > 0 else f"{-rise - target.size[2]:.1f} m below"
        return NoApproach(f"The object is {height} the floor that is mapped, so it may be on another storey.")

    in_the_way = partial(_is_in_the_way, ground=ground, settings=settings)
    reach = hypot(*target.size[:2]) / 2 + settings.max_standoff
    window, positions = occupancy.raster.around(center, reach)
    gaps = distance_to(target, positions) - settings.robot_radius
    spare = free_space.clearance[window] - settings.robot_radius
    fits = (spare >= 0) & (gaps <= settings.max_standoff - settings.robot_radius)
    if in_the_way(target):  # a laser's map shows only the legs of a table
        fits &= gaps >= 0
    if not fits.any():
        return NoApproach(
            f"No free floor within {settings.max_standoff:g} m of the object ('max_standoff') has room for a robot "
            f"of radius {settings.robot_radius:g} m ('robot_radius')."
        )
    reachable = free_space.reachable_regions(robot)
    if not len(reachable):
        return NoApproach("The robot is not on or near free floor. Check that it is localised in this map.")
    fits &= np.isin(free_space.regions[window], reachable)
    if not fits.any():
        start = "the largest stretch of floor" if robot is None else "the robot"
        return NoApproach(f"There is free floor by the object, but no wide enough way to it from {start}.")

    positions, nearby = positions[fits], _objects_near(objects, center, reach + settings.robot_radius)
    costs = _costs(positions, gaps[fits], spare[fits], center, robot)
    # Only a cost, since the box of a corner sofa or of a slanting wall covers good floor.
    for box in filter(in_the_way, nearby):
        costs += distance_to(box, positions) < settings.robot_radius
    line_of_sight = LineOfSight(target, ground + settings.robot_height, cloud_map, grid, nearby)
    position = _cheapest_with_a_view(positions, costs, line_of_sight)
    if position is None:
        return NoApproach("Something hides the object from all the floor by it that the robot can reach.")
    return Approach((position.real, position.imag, occupancy.ground_at(position)), float(np.angle(center - position)))


def _objects_near(objects: ObjectTable, position: complex, reach: float) -> list[Box]:
    distances = np.hypot(objects.centers[:, 0] - position.real, objects.centers[:, 1] - position.imag)
    return [objects[row] for row in np.flatnonzero(distances - np.hypot(*objects.sizes.T[:2]) / 2 < reach).tolist()]


def _costs(positions: Positions, gaps: Floats, spare: Floats, center: complex, robot: complex | None) -> Floats:
    """Return costs in rough metres. They favour a handy gap, clearance, the middle of a long side, the robot's side."""
    costs = np.abs(gaps - _PREFERRED_GAP) + 2 * (_SAFETY_MARGIN - spare).clip(0) + 0.4 * np.abs(positions - center)
    return np.asarray(costs if robot is None else costs + 0.15 * np.abs(positions - robot))


def _cheapest_with_a_view(positions: Positions, costs: Floats, line_of_sight: LineOfSight) -> complex | None:
    order = np.argsort(costs, kind="stable")
    start, count = 0, _FIRST_BATCH
    while len(rows := order[start : start + count]):
        shares = line_of_sight.clear_share(positions[rows])
        if shares.any():
            return complex(positions[rows[np.where(shares > 0, costs[rows] - shares, np.inf).argmin()]])
        start, count = start + count, 4 * _FIRST_BATCH
    return None


@dataclass(frozen=True)
class LineOfSight:
    """Casts rays from eye level to one target, through the cloud and the occupancy grid."""

    target: Box
    eye_level: float
    cloud_map: CloudMap | None
    grid: Occupancy | None
    furniture: list[Box]  # near the target

    def clear_share(self, positions: Positions) -> Floats:
        """Return for each position the share of three rays that reach the target's centre, top and near side."""
        center = complex(*self.target.center[:2])
        middle, top = self.target.center[2], self.target.top_center[2]
        near = (_nearest_in(self.target, positions) - center) * 0.8 + center
        aims = np.stack(np.broadcast_arrays(center, center, near))[..., None]
        aim_heights = np.array([middle, top, np.clip(self.eye_level, 2 * middle - top, top)])[:, None, None]

        longest = np.hypot(np.abs(aims[..., 0] - positions).max(), np.abs(aim_heights - self.eye_level).max())
        along = np.linspace(0, 1, min(int(longest / CELL * 1.5), 400) + 2)
        steps = positions[:, None] + (aims - positions[:, None]) * along
        z = np.broadcast_to(self.eye_level + (aim_heights - self.eye_level) * along, steps.shape)
        arrived = (distance_to(self.target, steps) <= _BOX_MARGIN) & (np.abs(z - middle) <= top - middle + _BOX_MARGIN)
        return np.asarray(1 - (self._opaque(steps, z) & ~arrived).any(axis=-1).mean(axis=0))

    def _opaque(self, positions: Positions, z: Floats) -> Mask:
        """Return which points block a ray. A grid's obstacles are walls, unless the cloud or a box gives a height."""
        opaque = np.zeros(positions.shape, bool)
        if self.grid:
            opaque = self.grid.blocked[self.grid.raster.cells(positions)]
            hits, heights = positions[opaque], z[opaque]
            passes = np.zeros(hits.shape, bool)
            for box in self.furniture:
                is_over_box = distance_to(box, hits) <= _BOX_MARGIN + self.grid.raster.cell
                passes |= is_over_box & (heights > box.top_center[2])
            if self.cloud_map:
                scanned = self.cloud_map.occupancy
                passes |= scanned.blocked[scanned.raster.cells(hits)]
            opaque[opaque] = ~passes
        return opaque | self.cloud_map.is_solid(positions, z) if self.cloud_map else opaque


def _nearest_in(box: Box, positions: Positions) -> Positions:
    center, axis = complex(*box.center[:2]), np.exp(1j * box.yaw)
    local = (positions - center) / axis
    length, width, _ = box.size
    inside = local.real.clip(-length / 2, length / 2) + 1j * local.imag.clip(-width / 2, width / 2)
    return np.asarray(center + inside * axis)


def distance_to(box: Box, positions: Positions) -> Floats:
    """Return the distance on the floor from each position to the box, which is 0 inside it."""
    return np.abs(positions - _nearest_in(box, positions))
