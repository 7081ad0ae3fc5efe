"""Square cells laid over the floor. Places on it are complex numbers, x + iy in the map's frame."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from ground3d.errors import InputError
from ground3d.geometry.arrays import Floats, Indices, Mask, Matrix

Places: TypeAlias = NDArray[np.complexfloating[Any, Any]]


@dataclass(frozen=True)
class Raster:
    corner: complex  # the outer corner of cell (0, 0)
    step: complex  # from one column to the next; rows follow at a quarter turn to the left
    shape: tuple[int, int]

    @property
    def cell(self) -> float:
        return abs(self.step)

    def centers(self, rows: Indices, columns: Indices) -> Places:
        return np.asarray(self.corner + (columns + 0.5 + 1j * (rows + 0.5)) * self.step)

    def cells(self, places: Places) -> tuple[Indices, Indices]:
        """Rows and columns. A place outside gets the nearest cell at the edge."""
        local = (places - self.corner) / self.step
        return local.imag.clip(0, self.shape[0] - 1).astype(int), local.real.clip(0, self.shape[1] - 1).astype(int)

    def around(self, place: complex, reach: float) -> tuple[tuple[slice, slice], Places]:
        """The window of cells within `reach` of a place, which may be empty, and their centres."""
        local = (place - self.corner) / self.step
        ends = np.array([-1, 1]) * reach / self.cell + [0, 1]
        rows = slice(*np.clip(local.imag + ends, 0, self.shape[0]).astype(int))
        columns = slice(*np.clip(local.real + ends, 0, self.shape[1]).astype(int))
        return (rows, columns), self.centers(*np.ogrid[rows, columns])


_BLOCKED_FROM = 50  # percent
_FINEST_CELL = 0.005
_LEAST_UPRIGHT = np.cos(np.radians(5))


@dataclass(frozen=True, eq=False)
class Occupancy:
    """A cell that is neither free nor blocked has not been seen."""

    raster: Raster
    free: Mask
    blocked: Mask
    ground: Floats  # the floor's z in each cell

    def level_at(self, place: complex) -> float:
        return float(self.ground[self.raster.cells(np.array(place))])


def decode_occupancy(message: Any, move: Matrix) -> Occupancy:
    """From a nav_msgs/OccupancyGrid. `move` takes its frame into the map's."""
    info, values = message.info, np.asarray(message.data).astype(np.int8)
    if not 0 < values.size == info.width * info.height:
        raise InputError(f"The OccupancyGrid is {info.width} by {info.height} cells, and holds {values.size} values.")
    position, turn = info.origin.position, info.origin.orientation
    origin, quaternion = (position.x, position.y, position.z), (turn.x, turn.y, turn.z, turn.w)
    if not np.isfinite([*origin, *quaternion, info.resolution]).all() or info.resolution < _FINEST_CELL:
        raise InputError(f"The OccupancyGrid needs a finite origin and a resolution of {_FINEST_CELL} m or more.")
    # Some publishers leave the quaternion all zero.
    unturned = np.linalg.norm(quaternion) < 1e-6
    axes = move[:3, :3] @ (np.eye(3) if unturned else Rotation.from_quat(quaternion).as_matrix())
    if axes[2, 2] < _LEAST_UPRIGHT:
        raise InputError("The OccupancyGrid is not level in the map frame. Check its frame and its origin.")
    x, y, z = move[:3, :3] @ origin + move[:3, 3]
    step = info.resolution * np.exp(1j * np.arctan2(axes[1, 0], axes[0, 0]))
    values = values.reshape(info.height, info.width)
    blocked = values >= _BLOCKED_FROM
    raster = Raster(complex(x, y), complex(step), (info.height, info.width))
    return Occupancy(raster, (values >= 0) & ~blocked, blocked, np.broadcast_to(z, raster.shape))
