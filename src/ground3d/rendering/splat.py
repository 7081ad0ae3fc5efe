"""The CPU point renderer, compiled with numba. Each point is drawn as a flat disc that faces the camera.

`project_discs` puts the discs in the image, and `z_buffer` finds the nearest one at each pixel. For smooth surfaces,
`blend` then averages the colours of the discs near that depth.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ground3d.geometry.arrays import Colors, Floats, Image, Indices, Matrix
from ground3d.geometry.compiling import compiled

DepthMap = NDArray[np.float32]  # (H, W): metres, infinite on the background
IndexMap = NDArray[np.int32]  # (H, W): -1 on the background

# The z-buffer holds one key a pixel: the depth's bits above the disc's index. Positive floats order as their bits do,
# so the depth test is one minimum, and of two discs at one depth the earlier wins.
_EMPTY_KEY = 0x7F800000_FFFFFFFF  # infinity, index -1
_MIN_COVERING_RADIUS = math.sqrt(0.5)  # a smaller disc could fall between pixels, so it takes the nearest one instead
_SURFACE_THICKNESS = 2.0  # in disc radii
_BLEND_BACKGROUND = 176, 196, 222  # on white, a white table would have no edge
_RED, _GREEN, _BLUE, _TOTAL_WEIGHT, _MAX_WEIGHT = range(5)


def splat(
    xyz: Floats, projection: Matrix, shape: tuple[int, int], min_radius: float, radius_at_1m: float, near: float
) -> tuple[DepthMap, IndexMap]:
    """Return the depth and the index of the nearest point at each pixel, for points that all have one size."""
    points, matrix = np.ascontiguousarray(xyz, np.float32), np.ascontiguousarray(projection, np.float64)
    radii = np.full(len(points), float(radius_at_1m))
    discs, point_index = project_discs(points, matrix, shape, float(min_radius), radii, float(near))
    return z_buffer(discs, shape, point_index)


@compiled
def project_discs(
    xyz: Floats, projection: Matrix, shape: tuple[int, int], min_radius: float, radii_at_1m: Floats, near: float
) -> tuple[Floats, NDArray[np.int32]]:
    """Project points to discs, and leave out those that miss the image.

    Args:
        xyz: Points in the world, (N, 3).
        projection: World to homogeneous pixel coordinates, (3, 4).
        shape: The image's height and width.
        min_radius: The radius in pixels below which no disc shrinks.
        radii_at_1m: Each disc's radius in pixels at a depth of one metre, (N,).
        near: The depth in metres before which nothing is drawn.

    Returns:
        Rows of (column, row, depth, radius in pixels), (M, 4), and the index in `xyz` of each, (M,).
    """
    height, width = shape
    discs, point_index, count = np.empty((len(xyz), 4)), np.empty(len(xyz), np.int32), 0
    for index in range(len(xyz)):
        x, y, z = xyz[index, 0], xyz[index, 1], xyz[index, 2]
        depth = projection[2, 0] * x + projection[2, 1] * y + projection[2, 2] * z + projection[2, 3]
        if not depth >= near:
            continue
        u = (projection[0, 0] * x + projection[0, 1] * y + projection[0, 2] * z + projection[0, 3]) / depth
        v = (projection[1, 0] * x + projection[1, 1] * y + projection[1, 2] * z + projection[1, 3]) / depth
        radius = max(min_radius, radii_at_1m[index] / depth)
        if radius < _MIN_COVERING_RADIUS:
            u, v, radius = np.floor(u + 0.5), np.floor(v + 0.5), 0.0
        if -radius <= u < width + radius and -radius <= v < height + radius:
            discs[count, 0], discs[count, 1], discs[count, 2], discs[count, 3] = u, v, depth, radius
            point_index[count] = index
            count += 1
    return discs[:count], point_index[:count]


def z_buffer(
    discs: Floats, shape: tuple[int, int], indices: NDArray[np.int32] | None = None
) -> tuple[DepthMap, IndexMap]:
    """Return the depth of the nearest of `discs` at each pixel, and its row or else its entry in `indices`."""
    keys = np.full(shape, _EMPTY_KEY, np.int64)
    top_down = np.argsort(discs[:, 1].clip(0, shape[0]).astype(np.uint16), kind="stable")  # keeps `keys` in the cache
    numbers = top_down if indices is None else indices.take(top_down).astype(np.intp)
    _rasterize(np.asarray(discs.take(top_down, axis=0), np.float64), numbers, keys)
    halves = keys.view(np.int32).reshape(*shape, 2)  # little-endian, so the index comes first
    return halves[..., 1].view(np.float32), halves[..., 0]


@compiled
def _rasterize(discs: Floats, indices: Indices, keys: NDArray[np.int64]) -> None:
    height, width = keys.shape
    for disc in range(len(discs)):
        u, v, depth, radius = discs[disc, 0], discs[disc, 1], discs[disc, 2], discs[disc, 3]
        key = np.int64(np.float32(depth).view(np.int32)) << 32 | indices[disc]
        columns = _pixels_within(u, radius, width)
        for row in _pixels_within(v, radius, height):
            slack = radius * radius - (row - v) ** 2
            for column in columns:
                keys[row, column] = min(keys[row, column], key if (column - u) ** 2 <= slack else _EMPTY_KEY)


@compiled
def _pixels_within(center: float, radius: float, size: int) -> range:
    """Return the rows or columns that a disc spans. They are unsigned, which spares numba a check at each index."""
    first, end = math.ceil(max(center - radius, 0.0)), math.floor(min(center + radius, size - 1.0)) + 1
    return range(np.uint32(first), np.uint32(max(end, 0)))


@compiled
def colors_at(index_map: IndexMap, colors: Colors) -> Image:
    """Return `colors[index_map]`, without the copy of the map that numpy would make first."""
    height, width = index_map.shape
    image = np.empty((height, width, 3), np.uint8)
    for row in range(height):
        for column in range(width):
            for channel in range(3):
                image[row, column, channel] = colors[index_map[row, column], channel]
    return image


@compiled
def blend(discs: Floats, colors: Colors, front: DepthMap, nearest: IndexMap, focal: float) -> tuple[Image, IndexMap]:
    """Return the image in which the discs of one surface are blended, and the disc that weighs most at each pixel.

    `front` and `nearest` come from `z_buffer`. A disc's weight falls towards its rim, and with depth behind `front`.
    """
    height, width = front.shape
    is_nearest = np.zeros(len(discs) + 1, np.bool_)  # the last entry takes the background's -1
    for winner in nearest.flat:
        is_nearest[winner] = True
    sums, heaviest = np.zeros((height, width, 5), np.float32), np.full((height, width), -1, np.int32)
    one, rim_weight = np.float32(1), np.float32(1e-3)
    for index in range(len(discs)):
        u, v, depth, radius = discs[index, 0], discs[index, 1], discs[index, 2], discs[index, 3]
        thickness = np.float32(_SURFACE_THICKNESS * radius * depth / focal)
        min_front = depth - thickness
        center_front = front[min(max(int(v), 0), height - 1), min(max(int(u), 0), width - 1)]
        if not is_nearest[index] and min_front > center_front:
            continue
        red, green, blue = np.float32(colors[index, 0]), np.float32(colors[index, 1]), np.float32(colors[index, 2])
        radial_scale, depth_scale = one / (radius * radius), one / thickness
        for row in _pixels_within(v, radius, height):
            slack = one - (np.float32(row) - v) ** 2 * radial_scale
            for column in _pixels_within(u, radius, width):
                falloff = slack - (np.float32(column) - u) ** 2 * radial_scale
                weight = (falloff * falloff + rim_weight) * (front[row, column] - min_front) * depth_scale
                # Rounding can put a pixel at a disc's rim inside it here but not in the depth pass. Its
                # weight is then infinite, and it is skipped.
                if falloff >= 0 and 0 < weight < math.inf:
                    sums[row, column, _RED] += weight * red
                    sums[row, column, _GREEN] += weight * green
                    sums[row, column, _BLUE] += weight * blue
                    sums[row, column, _TOTAL_WEIGHT] += weight
                    if weight > sums[row, column, _MAX_WEIGHT]:
                        sums[row, column, _MAX_WEIGHT], heaviest[row, column] = weight, index
    return _mean_colors(sums), heaviest


@compiled
def _mean_colors(sums: NDArray[np.float32]) -> Image:
    height, width, _ = sums.shape
    image = np.empty((height, width, 3), np.uint8)
    for row in range(height):
        for column in range(width):
            total = sums[row, column, _TOTAL_WEIGHT]
            scale = np.float32(1) / total
            for channel in range(3):
                mean = sums[row, column, channel] * scale + np.float32(0.5)
                image[row, column, channel] = mean if total > 0 else _BLEND_BACKGROUND[channel]
    return image
