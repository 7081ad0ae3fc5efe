"""Walls: upright planes that bound the room, or that stand taller than furniture."""

from dataclasses import dataclass

import numpy as np

from ground3d.detection.cloud.floor import Ground
from ground3d.detection.cloud.surface import Surface
from ground3d.geometry.arrays import Floats, Indices, Points

_THICKNESS = 0.06  # metres to each side of the plane
_LEAST_AREA = 0.5  # square metres
_LONGEST_GAP = 1.5  # metres; a door or a window does not end a wall
_SHORTEST = 0.3
_LOWEST_TOP = 1.2
_TALL = 2.1
_MOST_BEHIND = 0.25
_MOST_PLANES = 200


@dataclass(frozen=True, eq=False)
class Wall:
    rows: Indices
    origin: Floats
    along: Floats  # level
    inward: Floats  # towards the side with more on it

    def local(self, points: Points) -> tuple[Floats, Floats]:
        """Metres along the wall, and in front of it."""
        return (points - self.origin) @ self.along, (points - self.origin) @ self.inward


def find_walls(surface: Surface, ground: Ground) -> list[Wall]:
    upright = np.flatnonzero((np.abs(surface.normal @ ground.up) < 0.3) & ~ground.is_floor)
    walls = []
    for _ in range(_MOST_PLANES):
        rows = _largest_plane(surface, upright)
        if surface.area[rows].sum() < _LEAST_AREA:
            break
        upright = np.setdiff1d(upright, rows, assume_unique=True)
        for run in _runs(surface, ground, rows):
            wall = _fitted(surface, ground, run)
            if _is_wall(wall, surface, ground):
                walls.append(wall)
    return walls


def _largest_plane(surface: Surface, rows: Indices) -> Indices:
    """RANSAC, where one point and its normal make a guess."""
    if not len(rows):
        return rows
    xyz, normals = surface.xyz[rows] - surface.xyz[rows[0]], surface.normal[rows]
    guesses, voters = np.s_[:: len(rows) // 150 + 1], np.s_[:: len(rows) // 2000 + 1]
    offsets = xyz[voters] @ normals[guesses].T - (xyz[guesses] * normals[guesses]).sum(axis=1)
    agrees = (np.abs(offsets) < _THICKNESS) & (np.abs(normals[voters] @ normals[guesses].T) > 0.9)
    best = np.argmax(surface.area[rows][voters] @ agrees)
    origin, normal = xyz[guesses][best], normals[guesses][best]
    for _ in range(4):
        inside = (np.abs((xyz - origin) @ normal) < _THICKNESS) & (np.abs(normals @ normal) > 0.85)
        if inside.sum() < 3:
            break
        origin, normal = _plane(xyz[inside])
    return np.asarray(rows[inside])


def _plane(points: Points) -> tuple[Floats, Floats]:
    origin = points.mean(axis=0)
    return origin, np.linalg.eigh((points - origin).T @ (points - origin))[1][:, 0]


def _runs(surface: Surface, ground: Ground, rows: Indices) -> list[Indices]:
    """The stretches of a plane that hold a real surface, without the odd points of what merely crosses it."""
    along = surface.xyz[rows] @ np.cross(ground.up, _plane(surface.xyz[rows])[1])
    _, strips = np.unique(along // 0.1, return_inverse=True)
    solid = np.bincount(strips, surface.area[rows])[strips] > 0.02
    order = np.argsort(along[solid])
    runs = np.split(rows[solid][order], np.flatnonzero(np.diff(along[solid][order]) > _LONGEST_GAP) + 1)
    return [run for run in runs if surface.area[run].sum() > _LEAST_AREA]


def _fitted(surface: Surface, ground: Ground, rows: Indices) -> Wall:
    origin, normal = _plane(surface.xyz[rows])
    along = np.cross(ground.up, normal)
    wall = Wall(rows, origin, along / np.linalg.norm(along), normal)
    front, behind = _sides(wall, surface)
    return wall if front >= behind else Wall(rows, origin, -wall.along, -normal)


def _sides(wall: Wall, surface: Surface) -> tuple[float, float]:
    """The area of whatever is just in front of a wall, and just behind it."""
    along, out = wall.local(surface.xyz)
    start, end = np.percentile(along[wall.rows], (10, 90))
    near = (along > start) & (along < end) & (np.abs(out) > 0.2) & (np.abs(out) < 1.2)
    return surface.area[near & (out > 0)].sum(), surface.area[near & (out < 0)].sum()


def _is_wall(wall: Wall, surface: Surface, ground: Ground) -> bool:
    bottom, top = np.percentile(ground.height[wall.rows], (2, 98))
    area = surface.area[wall.rows].sum()
    if np.ptp(wall.local(surface.xyz[wall.rows])[0]) < _SHORTEST:
        return False
    bounds_room = _sides(wall, surface)[1] < _MOST_BEHIND * area
    return bool((bounds_room and top > _LOWEST_TOP) or (top > _TALL and bottom < 0.5 and area > 2))
