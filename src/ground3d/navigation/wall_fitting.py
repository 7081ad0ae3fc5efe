"""Fits straight walls to points on the floor, across the gaps between them. Lengths are in metres."""

from dataclasses import dataclass

import numpy as np

from ground3d.geometry.arrays import Floats, Mask
from ground3d.geometry.occupancy import Positions
from ground3d.navigation.free_space import CELL

MAX_THICKNESS = 0.25

_MIN_LENGTH = 0.7
_RUN_STEP = 0.1
_MAX_WALLS = 5
_DIRECTIONS = np.exp(1j * np.pi * np.arange(60) / 60)


@dataclass(frozen=True)
class Wall:
    """Holds a straight wall. In its own frame, the real axis runs along its middle from -length / 2 to length / 2."""

    center: complex
    axis: complex
    length: float
    thickness: float
    may_have_doorways: bool

    @property
    def footprint(self) -> Positions:
        """Return points all over it."""
        along, across = (
            np.linspace(-side / 2, side / 2, int(side / CELL) + 2) for side in (self.length, self.thickness)
        )
        return np.asarray(self.center + self.axis * np.add.outer(along, 1j * across).ravel())

    def local(self, positions: Positions | complex) -> Positions:
        return np.asarray((positions - self.center) / self.axis)


def fit_walls(points: Positions) -> list[Wall]:
    """Return the longest straight walls through the points, by the Hough transform."""
    walls: list[Wall] = []
    for _ in range(_MAX_WALLS):
        on_line = _fullest_line(points)
        if on_line.sum() < _MIN_LENGTH / CELL:
            break
        origin = points[on_line].mean()
        axis = np.exp(0.5j * np.angle(((points[on_line] - origin) ** 2).sum()))  # their principal axis
        local = (points - origin) / axis
        is_near = np.abs(local.imag) < MAX_THICKNESS
        runs = _long_runs(local.real[np.abs(local.imag) < CELL])
        if len(runs) * _RUN_STEP < _MIN_LENGTH:
            points = points[~on_line]
            continue
        low, high = _faces(local.imag[is_near])
        center = origin + axis * complex(runs[0] + runs[-1], low + high) / 2
        walls.append(Wall(center, axis, runs[-1] - runs[0] + _RUN_STEP, high - low, may_have_doorways=True))
        points = points[~is_near]
    return walls


def _fullest_line(points: Positions) -> Mask:
    """Return the points in the straight strip, two cells wide, that holds the most."""
    if not len(points):
        return np.empty(0, bool)
    offsets = ((points - points[0]) * _DIRECTIONS[:, None]).imag
    bins = ((offsets - offsets.min()) / CELL).astype(int)
    width = bins.max() + 2
    votes = np.bincount((bins + width * np.arange(len(bins))[:, None]).ravel(), minlength=width * len(bins))
    direction, first = divmod(int((votes[:-1] + votes[1:]).argmax()), width)
    return np.asarray((bins[direction] == first) | (bins[direction] == first + 1))


def _long_runs(along: Floats) -> Floats:
    """Return the steps of a line that lie in unbroken runs of points. A line through scattered things has none."""
    steps = np.unique(np.floor(along / _RUN_STEP))
    middles = steps[1:-1][steps[2:] - steps[:-2] == 2]
    return np.asarray((np.unique([middles - 1, middles, middles + 1]) + 0.5) * _RUN_STEP)


def _faces(offsets: Floats) -> tuple[float, float]:
    """Return where a wall's two faces are, given its points' offsets across it. They are one if only one was seen."""
    offsets = np.sort(offsets)
    starts, stops = (np.searchsorted(offsets, offsets + side * CELL / 2) for side in (-1, 1))
    crowded = np.flatnonzero(stops - starts >= 0.4 * (stops - starts).max())
    low, high = (float(offsets[(starts[row] + stops[row]) // 2]) for row in crowded[[0, -1]])
    return low, high
