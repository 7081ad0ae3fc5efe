"""Chooses the pose from which a robot can see an object and that it can drive to, or says why there is none."""

from dataclasses import dataclass
from math import hypot

import numpy as np

from ground3d.geometry.arrays import Floats, Vector
from ground3d.geometry.box import Box
from ground3d.geometry.cloud import Cloud
from ground3d.geometry.objects import ObjectTable
from ground3d.geometry.occupancy import Occupancy, Positions
from ground3d.navigation.cloud_occupancy import map_cloud
from ground3d.navigation.free_space import find_free_space
from ground3d.navigation.line_of_sight import LineOfSight, distance_to
from ground3d.settings import ApproachSettings

_PREFERRED_GAP = 0.35  # metres between robot and object
_SAFETY_MARGIN = 0.2  # metres to spare, so that a planner's tolerance does not end in an obstacle
_MAX_FLAT_HEIGHT = 0.1  # a box no higher than this, such as a rug, can be stood on
_FIRST_BATCH = 48  # positions whose view is checked before the rest


@dataclass(frozen=True)
class Approach:
    """Holds the pose at which the robot should stand."""

    position: Vector  # on the floor
    yaw: float  # towards the object's centre


@dataclass(frozen=True)
class NoApproach:
    """Says why there is nowhere to stand."""

    reason: str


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
        return NoApproach("There is no OccupancyGrid and no cloud to find the floor in.")
    free_space = find_free_space(occupancy, settings.robot_radius)
    center = complex(*target.center[:2])
    ground = (cloud_map.occupancy if cloud_map else occupancy).ground_at(center)
    robot = None if robot_pose is None else complex(*robot_pose[:2])

    def in_the_way(box: Box) -> bool:
        return (
            box.top_center[2] > ground + _MAX_FLAT_HEIGHT
            and box.center[2] - box.size[2] / 2 < ground + settings.robot_height
        )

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
    position = _cheapest_with_a_view(
        positions, costs, LineOfSight(target, ground + settings.robot_height, cloud_map, grid, nearby)
    )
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
