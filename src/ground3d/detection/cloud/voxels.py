"""Turns points into the network's input: voxels at five scales, their neighbours, and the finest ones' features."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ground3d.geometry.arrays import Floats, Indices, Points

VOXEL_SIZE = 0.05  # metres
_LEVELS = 5
_BITS = 14  # for each axis in a key, so points must lie within 400 m of the origin
_ORIGIN = 1 << (_BITS - 1)


@dataclass(frozen=True, eq=False)
class Voxels:
    """Holds the voxels that have points in them. Each level's voxels are twice as wide as the last's."""

    centroids: NDArray[np.float32]
    features: NDArray[np.float32]
    of_point: Indices
    neighbours: list[NDArray[np.int32]]  # for each level, (27, voxels); -1 where there is none
    slots: list[Indices]  # for each level but the last: 8 times a voxel's parent, plus its corner of that


def voxelise(xyz: Points, rgb: Floats, has_color: Floats | bool, room: Indices | int = 0) -> Voxels:
    """Return the voxels of points that have the floor at zero. In training, `room` keeps a batch's clouds apart."""
    from ground3d.detection.cloud.neighbours import find_neighbours  # numba is slow to import

    cells = np.floor(xyz / VOXEL_SIZE).astype(np.int64) + _ORIGIN
    keys, of_point = np.unique(_keys(cells, room), return_inverse=True)
    columns = *xyz.T, *rgb.T, np.broadcast_to(has_color, len(xyz))
    means = np.column_stack([np.bincount(of_point, column) for column in columns]) / np.bincount(of_point)[:, None]
    centroids = means[:, :3].astype(np.float32)
    neighbours = [find_neighbours(keys, _BITS)]
    slots: list[Indices] = []
    features = _features(centroids, _cells(keys), means[:, 3:6], means[:, 6], neighbours[0])
    for _ in range(_LEVELS - 1):
        cells = _cells(keys)
        keys, parent = np.unique(_keys(cells >> 1, keys >> 3 * _BITS), return_inverse=True)
        slots.append(8 * parent + (cells & 1) @ (4, 2, 1))
        neighbours.append(find_neighbours(keys, _BITS))
    return Voxels(centroids, features, of_point, neighbours, slots)


def _keys(cells: NDArray[np.int64], room: Indices | int) -> NDArray[np.int64]:
    return np.asarray(room << 3 * _BITS | cells[:, 0] << 2 * _BITS | cells[:, 1] << _BITS | cells[:, 2])


def _cells(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.asarray(keys[:, None] >> np.array([2 * _BITS, _BITS, 0]) & (1 << _BITS) - 1)


def _features(
    centroids: NDArray[np.float32],
    cells: NDArray[np.int64],
    rgb: Floats,
    has_color: Floats,
    neighbours: NDArray[np.int32],
) -> NDArray[np.float32]:
    """Describe each voxel by its centroid, its colour, its height and the surface around it."""
    from ground3d.detection.cloud.neighbours import neighbourhood_sums

    positions = centroids / VOXEL_SIZE
    red, green, blue = np.log(rgb.T + 20)
    shades = has_color * [(red + green + blue) / 2 - 7, 5 * (red - green), 2.5 * (red + green) - 5 * blue]
    sums = neighbourhood_sums(np.vstack([positions.T, shades]).T.astype(np.float32, order="C"), neighbours).T
    count, means = sums[0], sums[1:] / sums[0]
    drift, contrast = means[:3], -3 * means[3:6]
    xx, yy, zz, xy, xz, yz = spread = means[6:] - drift[[0, 1, 2, 0, 0, 1]] * drift[[0, 1, 2, 1, 2, 2]]
    # On a surface, the adjugate of the spread is a multiple of the normal's outer product with itself.
    diagonal = [yy * zz - yz * yz, xx * zz - xz * xz, xx * yy - xy * xy]
    adjugate = np.array([*diagonal, xz * yz - xy * zz, xy * yz - xz * yy, xy * xz - xx * yz])
    normal = 2 * adjugate / (sum(diagonal) + 0.01)
    z = centroids[:, 2].clip(-0.5, 3.5)
    height = [z - 1, np.exp(-10 * np.abs(z)), np.sin(4 * z), np.cos(4 * z), np.sin(9 * z), np.cos(9 * z)]
    offset = 2 * (positions - (cells - _ORIGIN)).T - 1
    rows = [offset, shades, has_color, drift, contrast, spread, normal, *height, count / 9 - 1]
    return np.ascontiguousarray(np.vstack(rows, dtype=np.float32).T)
