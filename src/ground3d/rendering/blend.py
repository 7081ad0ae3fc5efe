"""The compiled renderer of solid views. Where the discs of one surface overlap, their colours are blended."""

import math
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from ground3d.geometry.arrays import Colors, Floats, Image, Mask, Matrix
from ground3d.rendering.lanes import SINGLES, Lanes, instructions
from ground3d.rendering.splat import compiled

_NEAR = 0.15  # metres; a nearer disc would fill the picture
_SMALLEST_DISC = 0.75  # pixels
_THICKNESS = 2.0  # of a surface, in the radii of its discs
_LANES = SINGLES.count
_BACKGROUND = 176, 196, 222  # on white, a white table would have no edge

# What is kept of each pixel: the nearest depth, the weighted sums, and the greatest weight with its disc's row.
_FRONT, _RED, _GREEN, _BLUE, _TOTAL, _GREATEST, _ROW = range(_PLANES := 7)

Singles = NDArray[np.float32]
Integers = NDArray[np.int32]


@compiled
def owners(xyz: Singles, boxes: Floats) -> Integers:
    """The first box that holds each point, or -1. A row is a centre, half a size, and the yaw's cosine and sine."""
    found = np.full(len(xyz), -1, np.int32)
    for box in range(len(boxes) - 1, -1, -1):
        cx, cy, cz, half_x, half_y, half_z, cos, sin = boxes[box]
        for row in range(len(xyz)):
            x, y, z = xyz[row, 0] - cx, xyz[row, 1] - cy, xyz[row, 2] - cz
            inside = (abs(x * cos + y * sin) <= half_x) & (abs(y * cos - x * sin) <= half_y) & (abs(z) <= half_z)
            found[row] = box if inside else found[row]
    return found


@compiled
def flatten(
    xyz: Singles,
    radii: Singles,
    m: Matrix,
    focal: float,
    shape: tuple[int, int],
    removable: Mask,
    windows: Floats,
) -> tuple[Singles, Integers]:
    """The discs in the picture, as (column, row, depth, radius in pixels), and which they are.

    A window is (left, top, right, bottom, depth). A removable disc before one is left out, as is one with no radius.
    """
    height, width = shape
    spots, kept, count = np.empty((len(xyz), 4), np.float32), np.empty(len(xyz), np.int32), 0
    for row in range(len(xyz)):
        x, y, z = xyz[row, 0], xyz[row, 1], xyz[row, 2]
        depth = m[2, 0] * x + m[2, 1] * y + m[2, 2] * z + m[2, 3]
        if not depth >= _NEAR or radii[row] == 0:
            continue
        scale = 1 / depth
        u = (m[0, 0] * x + m[0, 1] * y + m[0, 2] * z + m[0, 3]) * scale
        v = (m[1, 0] * x + m[1, 1] * y + m[1, 2] * z + m[1, 3]) * scale
        r = max(radii[row] * focal * scale, _SMALLEST_DISC)
        shown = -r <= u < width + r and -r <= v < height + r
        for at in range(len(windows) if shown and removable[row] else 0):
            across = windows[at, 0] - r < u < windows[at, 2] + r and windows[at, 1] - r < v < windows[at, 3] + r
            shown = shown and not (across and depth < windows[at, 4])
        if shown:
            spots[count, 0], spots[count, 1], spots[count, 2], spots[count, 3] = u, v, depth, r
            kept[count] = row
            count += 1
    return spots[:count], kept[:count]


@compiled
def blend(spots: Singles, colors: Colors, front: Singles, winner: Integers, focal: float) -> tuple[Image, Integers]:
    """The picture, and the row in `spots` that weighs most at each pixel.

    `front` and `winner` are the depth and the row of the nearest disc there.
    """
    height, width = front.shape
    wins = np.zeros(len(spots) + 1, np.bool_)
    for won in winner.flat:
        wins[won] = True
    sums = np.zeros((height, (width + _LANES - 1) // _LANES, _PLANES, _LANES), np.float32)
    for y in range(height):
        for x in range(width):
            sums[y, x // _LANES, _FRONT, x % _LANES] = front[y, x]
    for row in range(len(spots)):
        u, v, depth, r = spots[row, 0], spots[row, 1], spots[row, 2], spots[row, 3]
        thickness = np.float32(_THICKNESS * r * depth / focal)
        reaches = depth - thickness
        if not wins[row] and reaches > front[min(max(int(v), 0), height - 1), min(max(int(u), 0), width - 1)]:
            continue
        red, green, blue = colors[row, 0], colors[row, 1], colors[row, 2]
        inverse, fading = np.float32(1) / (r * r), np.float32(1) / thickness
        for run in range(max(math.ceil(u - r), 0) // _LANES, min(math.floor(u + r), width - 1) // _LANES + 1):
            for line in range(max(math.ceil(v - r), 0), min(math.floor(v + r) + 1, height)):
                room = np.float32(1) - (np.float32(line) - v) ** 2 * inverse
                at = (line * sums.shape[1] + run) * _PLANES * _LANES
                _mix(sums, at, row, run * _LANES, u, room, inverse, reaches, fading, red, green, blue)
    return _developed(sums, width)


@instructions
def _mix(
    _: Any,
    sums: Any,
    at: Any,
    row: Any,
    left: Any,
    u: Any,
    room: Any,
    inverse: Any,
    reaches: Any,
    fading: Any,
    red: Any,
    green: Any,
    blue: Any,
) -> Any:
    """Adds a disc to one run of pixels. It weighs less towards its edge, and the farther it is behind the front."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        start = builder.gep(context.make_array(signature.args[0])(context, builder, values[0]).data, [values[1]])
        planes = [builder.gep(start, [context.get_constant(numba.intp, plane * _LANES)]) for plane in range(_PLANES)]
        old = [Lanes.load(builder, SINGLES, plane) for plane in planes]
        spread = (Lanes.spread(builder, SINGLES, value) for value in values[2:])
        row, left, u, room, inverse, reaches, fading, *color = spread

        across = left + left.numbers() - u
        inside = room - across * across * inverse
        weight = (inside * inside + 1e-3) * (old[_FRONT] - reaches) * fading
        # The front is infinite where the two passes round a disc's edge apart.
        weight = ((inside >= 0) & (weight >= 0) & (weight < math.inf)).choose(weight, 0)
        for plane, level in zip((_RED, _GREEN, _BLUE), color, strict=True):
            (old[plane] + weight * level).store(planes[plane])
        (old[_TOTAL] + weight).store(planes[_TOTAL])
        for plane, new in ((_GREATEST, weight), (_ROW, row)):
            (old[_GREATEST] < weight).choose(new, old[plane]).store(planes[plane])

    return numba.void(sums, numba.intp, numba.int32, *[numba.float32] * 9), generate


@compiled
def _developed(sums: Singles, width: int) -> tuple[Image, Integers]:
    image, seen = np.empty((len(sums), width, 3), np.uint8), np.full((len(sums), width), -1, np.int32)
    rows = sums.view(np.int32)
    for y in range(len(sums)):
        for x in range(width):
            run, lane = x // _LANES, x % _LANES
            if sums[y, run, _TOTAL, lane] > 0:
                seen[y, x] = rows[y, run, _ROW, lane]
                scale = np.float32(1) / sums[y, run, _TOTAL, lane]
                for channel in range(3):
                    image[y, x, channel] = sums[y, run, _RED + channel, lane] * scale + np.float32(0.5)
            else:
                image[y, x, 0], image[y, x, 1], image[y, x, 2] = _BACKGROUND
    return image, seen
