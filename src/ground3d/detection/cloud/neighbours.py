"""Holds the compiled loops over each voxel's 27 neighbours."""

import numpy as np
from numpy.typing import NDArray

from ground3d.geometry.compiling import compiled


@compiled
def find_neighbours(keys: NDArray[np.int64], bits: int) -> NDArray[np.int32]:
    """Find each voxel's neighbours. Keys have `bits` for each axis, and are sorted, so one pass serves a direction."""
    table = np.full((27, len(keys)), -1, np.int32)
    for direction in range(14):
        step = (direction // 9 - 1 << 2 * bits) + (direction // 3 % 3 - 1 << bits) + direction % 3 - 1
        other = 0
        for row in range(len(keys)):
            while keys[other] < keys[row] + step:
                other += 1
            if keys[other] == keys[row] + step:
                table[direction, row] = other
                table[26 - direction, other] = row
    return table


@compiled
def neighbourhood_sums(values: NDArray[np.float32], neighbours: NDArray[np.int32]) -> NDArray[np.float32]:
    """Sum over each voxel's neighbours: 1, the six values' differences, and the products of the first three."""
    sums = np.zeros((len(values), 13), np.float32)
    for row in range(len(values)):
        for direction in range(27):
            other = neighbours[direction, row]
            if other < 0:
                continue
            sums[row, 0] += 1
            for column in range(6):
                sums[row, 1 + column] += values[other, column] - values[row, column]
            x = values[other, 0] - values[row, 0]
            y = values[other, 1] - values[row, 1]
            z = values[other, 2] - values[row, 2]
            for column, product in enumerate((x * x, y * y, z * z, x * y, x * z, y * z)):
                sums[row, 7 + column] += product
    return sums
