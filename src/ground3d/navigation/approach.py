"""The place to stand for an object, or the reason that there is none."""

from dataclasses import dataclass
from math import hypot

import numpy as np

from ground3d.geometry.arrays import Floats, Vector
from ground3d.geometry.box import Box
from ground3d.geometry.cloud import Cloud
from ground3d.geometry.objects import ObjectTable
from ground3d.geometry.occupancy import Occupancy, Places
from ground3d.navigation.cloud_occupancy import survey
from ground3d.navigation.free_space import floor_of
from ground3d.navigation.line_of_sight import Sightlines, distance_to
from ground3d.settings import ApproachSettings

_BEST_GAP = 0.35  # metres between robot and object
_ELBOW_ROOM = 0.2  # metres to spare, so that a planner's tolerance does not end in an obstacle
_FLAT = 0.1  # a box no higher than this, such as a rug, can be stood on
_FIRST_LOOK = 48  # places whose view is checked before the rest


@dataclass(frozen=True)
class Approach:
    position: Vector  # on the floor
    yaw: float  # towards the object's centre


@dataclass(frozen=True)
class NoApproach:
    reason: str


def find_approach(
    target: Box,
    cloud: Cloud,
    objects: ObjectTable,
    settings: ApproachSettings,
    robot_pose: tuple[float, float, float] | None = None,
    grid: Occupancy | None = None,
) -> Approach | NoApproach:
    """The floor is `grid`, or else the cloud's. What is made of either is kept until another one is given."""
    scanned = survey(cloud, settings.robot_height) if cloud else None
    occupancy = grid or (scanned.occupancy if scanned else None)
    if occupancy is None:
        return NoApproach("There is no OccupancyGrid and no cloud to find the floor in.")
    floor = floor_of(occupancy, settings.robot_radius)
    center = complex(*target.center[:2])
    level = (scanned.occupancy if scanned else occupancy).level_at(center)
    robot = None if robot_pose is None else complex(*robot_pose[:2])

    def in_the_way(box: Box) -> bool:
        return box.top_center[2] > level + _FLAT and box.center[2] - box.size[2] / 2 < level + settings.robot_height

    reach = hypot(*target.size[:2]) / 2 + settings.max_standoff
    window, places = occupancy.raster.around(center, reach)
    gaps = distance_to(target, places) - settings.robot_radius
    spare = floor.clearance[window] - settings.robot_radius
    fits = (spare >= 0) & (gaps <= settings.max_standoff - settings.robot_radius)
    if in_the_way(target):  # a laser's map shows only the legs of a table
        fits &= gaps >= 0
    if not fits.any():
        return NoApproach(
            f"No free floor within {settings.max_standoff:g} m of the object ('max_standoff') has room for a robot "
            f"of radius {settings.robot_radius:g} m ('robot_radius')."
        )
    open_regions = floor.regions_open_to(robot)
    if not len(open_regions):
        return NoApproach("The robot is not on or near free floor. Check that it is localised in this map.")
    fits &= np.isin(floor.regions[window], open_regions)
    if not fits.any():
        start = "the largest stretch of floor" if robot is None else "the robot"
        return NoApproach(f"There is free floor by the object, but no wide enough way to it from {start}.")

    places, nearby = places[fits], _near(objects, center, reach + settings.robot_radius)
    costs = _costs(places, gaps[fits], spare[fits], center, robot)
    # Only a cost, since the box of a corner sofa or of a slanting wall covers good floor.
    for box in filter(in_the_way, nearby):
        costs += distance_to(box, places) < settings.robot_radius
    place = _best_with_a_view(places, costs, Sightlines(target, level + settings.robot_height, scanned, grid, nearby))
    if place is None:
        return NoApproach("Something hides the object from all the floor by it that the robot can reach.")
    return Approach((place.real, place.imag, occupancy.level_at(place)), float(np.angle(center - place)))


def _near(objects: ObjectTable, place: complex, reach: float) -> list[Box]:
    distances = np.hypot(objects.centers[:, 0] - place.real, objects.centers[:, 1] - place.imag)
    return [objects[row] for row in np.flatnonzero(distances - np.hypot(*objects.sizes.T[:2]) / 2 < reach).tolist()]


def _costs(places: Places, gaps: Floats, spare: Floats, center: complex, robot: complex | None) -> Floats:
    """In metres, roughly: a handy distance, room to spare, the middle of a long side, and the robot's side."""
    costs = np.abs(gaps - _BEST_GAP) + 2 * (_ELBOW_ROOM - spare).clip(0) + 0.4 * np.abs(places - center)
    return np.asarray(costs if robot is None else costs + 0.15 * np.abs(places - robot))


def _best_with_a_view(places: Places, costs: Floats, sightlines: Sightlines) -> complex | None:
    order = np.argsort(costs, kind="stable")
    start, count = 0, _FIRST_LOOK
    while len(rows := order[start : start + count]):
        shares = sightlines.clear_share(places[rows])
        if shares.any():
            return complex(places[rows[np.where(shares > 0, costs[rows] - shares, np.inf).argmin()]])
        start, count = start + count, 4 * _FIRST_LOOK
    return None
