"""Chooses a pose that a robot can drive to and has room at, on an object's side of every wall and in sight of it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import hypot

import numpy as np

from ground3d.geometry.arrays import Floats, Vector
from ground3d.geometry.box import Box
from ground3d.geometry.cloud import Cloud
from ground3d.geometry.occupancy import Occupancy, Positions
from ground3d.navigation.footprints import bottom_of, center_of, distance_to
from ground3d.navigation.free_space import CELL, find_free_space
from ground3d.navigation.line_of_sight import LineOfSight
from ground3d.navigation.surroundings import Surroundings
from ground3d.navigation.walls import behind_walls
from ground3d.settings import ApproachSettings
from ground3d.world.objects import ObjectTable

_PREFERRED_GAP = 0.35  # metres between robot and object
_STOREY = (-1.0, 2.4)  # metres from the floor; a box wholly outside this range is on another storey, or out of reach
_NO_FLOOR = "There is no OccupancyGrid and no cloud to find the floor in."
_FIRST_BATCH = 48  # positions whose view is checked before the rest
_MAX_GLIMPSES = 100  # positions that are tried for an object that is mostly hidden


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
    landmarks: tuple[Box, ...] = ()  # no wall may lie before these, or without any, before the preferred point


def find_place(
    region: Region,
    cloud: Cloud,
    objects: ObjectTable,
    settings: ApproachSettings,
    robot_pose: tuple[float, float, float] | None = None,
    grid: Occupancy | None = None,
) -> Approach | NoApproach:
    """Return where to stand in `region`: on free floor that the robot can reach, near its preferred point."""
    center, radius = center_of(region.box), settings.robot_radius
    reach = max(abs(center_of(box) - center) + hypot(*box.size[:2]) / 2 for box in (region.box, *region.landmarks))
    around = Surroundings.around(center, reach + CELL, cloud, objects, settings, grid)
    if around is None:
        return NoApproach(_NO_FLOOR)
    free_space = find_free_space(around.floor, radius)
    robot = None if robot_pose is None else complex(*robot_pose[:2])
    window, cells = around.floor.raster.around(center, hypot(*region.box.size[:2]) / 2 + CELL)
    clearance, inside = free_space.clearance[window], distance_to(region.box, cells) <= CELL
    fits = inside & (clearance >= radius) & np.isin(free_space.regions[window], free_space.reachable_regions(robot))
    positions = cells[fits]
    costs = around.crowding(positions, clearance[fits]) + np.abs(positions - region.preferred)
    if np.isinf(costs).all():
        return NoApproach("That place has no free floor that the robot can reach and has room on.")

    for landmark in region.landmarks or [_heart_of(region, cells[inside & (clearance > 0)], around.ground)]:
        costs[behind_walls(landmark, positions, around)] = np.inf
    if np.isinf(costs).all():
        return NoApproach("A wall lies between that place and all the floor by it that the robot can reach.")
    position = complex(positions[costs.argmin()])
    heading = (
        position - (position - 1 if robot is None else robot) if region.facing is None else region.facing - position
    )
    return Approach((position.real, position.imag, around.floor.ground_at(position)), float(np.angle(heading)))


def _heart_of(region: Region, floor: Positions, ground: float) -> Box:
    """Return the spot of floor nearest to a region's preferred point, which may itself be inside a pillar."""
    heart = floor[np.abs(floor - region.preferred).argmin()]
    return Box(center=(heart.real, heart.imag, ground), size=(0, 0, 0))


def find_approach(
    target: Box,
    cloud: Cloud,
    objects: ObjectTable,
    settings: ApproachSettings,
    robot_pose: tuple[float, float, float] | None = None,
    grid: Occupancy | None = None,
) -> Approach | NoApproach:
    """Return where to stand for `target`: on free floor that the robot can reach, with the target in sight.

    The way there is found in `grid`, or else in the cloud. The place itself is free in both.
    """
    center, radius = center_of(target), settings.robot_radius
    reach = hypot(*target.size[:2]) / 2 + settings.max_standoff
    around = Surroundings.around(center, reach, cloud, objects, settings, grid)
    if around is None:
        return NoApproach(_NO_FLOOR)
    rise = bottom_of(target) - around.ground
    if rise > _STOREY[1] or rise + target.size[2] < _STOREY[0]:
        height = f"{rise:.1f} m above" if rise > 0 else f"{-rise - target.size[2]:.1f} m below"
        return NoApproach(f"The object is {height} the floor that is mapped, so it may be on another storey.")

    free_space = find_free_space(around.floor, radius)
    window, cells = around.floor.raster.around(center, reach)
    clearance, distances = free_space.clearance[window], distance_to(target, cells)
    fits = (clearance >= radius) & (distances <= settings.max_standoff)
    if around.is_in_the_way(target):  # a laser's map shows only the legs of a table
        fits &= distances >= radius
    positions = cells[fits]
    costs = around.crowding(positions, clearance[fits])
    if np.isinf(costs).all():
        return NoApproach(
            f"No free floor within {settings.max_standoff:g} m of the object ('max_standoff') has room for a robot "
            f"of radius {radius:g} m ('robot_radius')."
        )
    robot = None if robot_pose is None else complex(*robot_pose[:2])
    reachable = free_space.reachable_regions(robot)
    if not len(reachable):
        return NoApproach("The robot is not on or near free floor. Check that it is localised in this map.")
    costs[~np.isin(free_space.regions[window][fits], reachable)] = np.inf
    if np.isinf(costs).all():
        start = "the largest stretch of floor" if robot is None else "the robot"
        return NoApproach(f"There is free floor by the object, but no wide enough way to it from {start}.")
    is_open = np.isfinite(costs)
    is_open[is_open] = ~behind_walls(target, positions[is_open], around)
    if not is_open.any():
        return NoApproach("A wall hides the object from all the floor by it that the robot can reach.")

    positions, costs, gaps = positions[is_open], costs[is_open], distances[fits][is_open] - radius
    costs += _awkwardness(positions, gaps, center, robot)
    eye_level = around.ground + settings.robot_height
    line_of_sight = LineOfSight(target, eye_level, around.cloud_map, grid, around.furniture)
    position = _cheapest_with_a_view(positions, costs, line_of_sight.clear_share)
    if position is None:
        some = np.s_[:: len(positions) // _MAX_GLIMPSES + 1]
        position = _cheapest_with_a_view(positions[some], costs[some], line_of_sight.glimpse)
    if position is None:
        return NoApproach("Something hides the object from all the floor by it that the robot can reach.")
    z = around.floor.ground_at(position)
    return Approach((position.real, position.imag, z), float(np.angle(center - position)))


def _awkwardness(positions: Positions, gaps: Floats, center: complex, robot: complex | None) -> Floats:
    """Return costs in rough metres. They favour a handy gap, the middle of a long side, and the robot's side."""
    costs = np.abs(gaps - _PREFERRED_GAP) + 0.4 * np.abs(positions - center)
    return np.asarray(costs if robot is None else costs + 0.15 * np.abs(positions - robot))


def _cheapest_with_a_view(positions: Positions, costs: Floats, view: Callable[[Positions], Floats]) -> complex | None:
    order = np.argsort(costs, kind="stable")
    start, count = 0, _FIRST_BATCH
    while len(rows := order[start : start + count]):
        shares = view(positions[rows])
        if shares.any():
            return complex(positions[rows[np.where(shares > 0, costs[rows] - shares, np.inf).argmin()]])
        start, count = start + count, 4 * _FIRST_BATCH
    return None
