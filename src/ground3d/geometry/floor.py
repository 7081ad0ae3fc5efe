"""The height of the ground. Scanned floors tilt and warp, and much of them lies under furniture."""

import numpy as np
from scipy import ndimage

from ground3d.geometry.arrays import Floats

TILE = 5  # cells to a side of a patch whose lowest point stands for it

_MOST_TILT = np.tan(np.radians(20))
_ON_PLANE = 0.07  # metres
_WARP = 0.3  # metres by which the ground may leave its plane
_SLOPE = 0.1  # ground that leaves it faster is the side of something
_TRIALS = 200
_VOTERS = 1000


def floor_level(heights: Floats) -> float:
    """Return one height for the whole floor: that of the lowest points, less a few strays."""
    return float(np.percentile(heights, 2))


def ground_under(lowest: Floats, cell: float) -> Floats:
    """From each cell's lowest z, or infinity: the highest gentle surface near a plane that stays under them."""
    plane = _plane(_tiles(lowest), TILE * cell, lowest.shape)
    tiles = _tiles(lowest - plane)
    tiles[np.abs(tiles) > _WARP] = _WARP
    # A stray point pulls down a lone tile, so it takes three to make a dip.
    tiles = np.maximum(tiles, ndimage.rank_filter(tiles, rank=2, size=3).clip(None, 0))
    cone = -_SLOPE * TILE * cell * np.hypot(*np.ogrid[-4:5, -4:5])
    warp = ndimage.grey_erosion(tiles, structure=cone)  # type: ignore[arg-type]  # its stubs take only integers
    return np.asarray(plane + warp.repeat(TILE, axis=0).repeat(TILE, axis=1), np.float32)


def _tiles(cells: Floats) -> Floats:
    return np.asarray(cells.reshape(len(cells) // TILE, TILE, -1, TILE).min(axis=(1, 3)))


def _plane(tiles: Floats, tile: float, shape: tuple[int, ...]) -> Floats:
    """Its z in each cell. Of planes through random tiles, it has the most tiles on it and the fewest beneath."""
    random = np.random.default_rng(0)
    rows, columns = random.permutation(np.argwhere(np.isfinite(tiles)))[:_VOTERS].T
    places, z = np.column_stack([rows * tile, columns * tile, np.ones(len(rows))]), tiles[rows, columns]
    trios = random.integers(len(z), size=(_TRIALS, 3))
    tilted = (np.linalg.pinv(places[trios]) @ z[trios, None])[..., 0]
    level = np.outer(np.percentile(z, np.arange(0, 100, 2), method="nearest"), (0, 0, 1))
    planes = np.concatenate([level, tilted[np.hypot(tilted[:, 0], tilted[:, 1]) < _MOST_TILT]])
    rise = z - planes @ places.T
    votes = (1 - np.abs(rise) / _ON_PLANE).clip(0).sum(axis=1) - (rise < -2 * _ON_PLANE).sum(axis=1)
    per_row, per_column, offset = planes[votes.argmax()]
    cell_rows, cell_columns = ((axis - TILE // 2) * tile / TILE for axis in np.ogrid[: shape[0], : shape[1]])
    return np.asarray(per_row * cell_rows + per_column * cell_columns + offset, np.float32)
