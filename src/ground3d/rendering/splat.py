"""The compiled point renderer: each point is a flat disc, and the nearest disc takes the pixel."""

import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from ground3d.geometry.arrays import Colors, Image, Mask, Matrix
from ground3d.rendering.lanes import DOUBLES, Lanes, instructions

# A pixel holds a key: its depth's bits above its point's row. Positive floats order as their bits do, so the whole
# depth test is one minimum, and of two points at one depth the earlier row wins.
_NOTHING = 0x7F800000_FFFFFFFF  # infinity, row -1
_LANES = 12  # pixels tested at once; the paper's discs are 11 across
_SMALLEST_DISC = math.sqrt(0.5)  # a smaller one could fall between pixels, so it takes the nearest pixel instead

_Function = TypeVar("_Function", bound=Callable[..., object])


def compiled(function: _Function) -> _Function:
    try:
        return cast(_Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
    except RuntimeError:  # a read-only install with no writable home: compile at each start
        return cast(_Function, numba.njit(nogil=True, error_model="numpy")(function))


def _inlined(function: _Function) -> _Function:
    return cast(_Function, numba.njit(inline="always")(function))


def splat(
    xyz: NDArray[np.float32], projection: Matrix, shape: tuple[int, int], radius: float, reach: float, near: float
) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """Depth and point index. A disc's radius in pixels is the larger of `radius` and `reach` over its depth."""
    keys = _blank(shape)
    points, matrix = np.ascontiguousarray(xyz, np.float32), np.ascontiguousarray(projection, np.float64)
    _draw(points, matrix, *shape, float(radius), float(reach), float(near), keys)
    return _unpacked(keys, shape)


def nearest(spots: NDArray[np.float32], shape: tuple[int, int]) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """The same for discs that are already in the picture, as rows of (column, row, depth, radius)."""
    keys = _blank(shape)
    _draw_spots(spots, *shape, keys)
    return _unpacked(keys, shape)


def _blank(shape: tuple[int, int]) -> NDArray[np.int64]:
    return np.full(shape[0] * shape[1] + _LANES, _NOTHING, np.int64)  # `_cover` runs past the last pixel


def _unpacked(keys: NDArray[np.int64], shape: tuple[int, int]) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    halves = keys[:-_LANES].view(np.int32).reshape(*shape, 2)  # little-endian, so the row comes first
    return halves[..., 1].view(np.float32), halves[..., 0]


def paint(point_index: NDArray[np.int32], colors: Colors) -> tuple[Image, Mask]:
    """The picture, on white, and where it shows a point."""
    image = np.empty((*point_index.shape, 3), np.uint8)
    _paint(point_index.reshape(-1), np.ascontiguousarray(colors, np.uint8).ravel(), image.ravel())
    return image, point_index >= 0


@compiled
def _draw(
    xyz: NDArray[np.float32],
    m: Matrix,
    height: int,
    width: int,
    radius: float,
    reach: float,
    near: float,
    keys: NDArray[np.int64],
) -> None:
    for row in range(len(xyz)):
        x, y, z = xyz[row, 0], xyz[row, 1], xyz[row, 2]
        depth = m[2, 0] * x + m[2, 1] * y + m[2, 2] * z + m[2, 3]
        if not depth >= near:
            continue
        u = (m[0, 0] * x + m[0, 1] * y + m[0, 2] * z + m[0, 3]) / depth
        v = (m[1, 0] * x + m[1, 1] * y + m[1, 2] * z + m[1, 3]) / depth
        r = max(radius, reach / depth)
        if r < _SMALLEST_DISC:
            u, v, r = np.floor(u + 0.5), np.floor(v + 0.5), 0.0
        if -r <= u < width + r and -r <= v < height + r:
            _stamp(keys, height, width, u, v, r, depth, row)


@compiled
def _draw_spots(spots: NDArray[np.float32], height: int, width: int, keys: NDArray[np.int64]) -> None:
    for row in range(len(spots)):
        u, v, r = float(spots[row, 0]), float(spots[row, 1]), float(spots[row, 3])
        _stamp(keys, height, width, u, v, r, spots[row, 2], row)


@_inlined
def _stamp(
    keys: NDArray[np.int64], height: int, width: int, u: float, v: float, r: float, depth: float, row: int
) -> None:
    left, right = math.ceil(max(u - r, 0.0)), math.floor(min(u + r, width - 1.0))
    top, bottom = math.ceil(max(v - r, 0.0)), math.floor(min(v + r, height - 1.0))
    key = np.int64(np.float32(depth).view(np.int32)) << 32 | row
    for column in range(left, right + 1, _LANES):
        for line in range(top, bottom + 1):
            _cover(keys, line * width + column, key, width - column, column - u, r * r - (line - v) ** 2)


@instructions
def _cover(_: Any, keys: Any, at: Any, key: Any, count: Any, offset: Any, room: Any) -> Any:
    """This loop as vector instructions, which numba does not find by itself for runs so short:

    for lane in range(min(count, _LANES)):
        if (offset + lane) ** 2 <= room:
            keys[at + lane] = min(keys[at + lane], key)
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        # Keys are taken as doubles too: AVX2 has no minimum of 64-bit integers.
        scalars = *values[2:], context.get_constant(numba.int64, _NOTHING)
        key, count, offset, room, nothing = (Lanes.spread(builder, DOUBLES, scalar) for scalar in scalars)
        start = builder.gep(context.make_array(signature.args[0])(context, builder, values[0]).data, [values[1]])
        for first in range(0, _LANES, DOUBLES.count):
            lanes = offset.numbers(first)
            across = offset + lanes
            new = (room < across * across).choose(nothing, (lanes < count).choose(key, nothing))
            address = builder.gep(start, [context.get_constant(numba.intp, first)])
            Lanes.load(builder, DOUBLES, address).minimum(new).store(address)

    return numba.void(keys, numba.intp, numba.int64, numba.float64, numba.float64, numba.float64), generate


@compiled
def _paint(point_index: NDArray[np.int32], colors: NDArray[np.uint8], image: NDArray[np.uint8]) -> None:
    for pixel in range(len(point_index)):
        row = point_index[pixel]
        for channel in range(3):
            image[3 * pixel + channel] = 255 if row < 0 else colors[np.uint64(3 * row + channel)]
