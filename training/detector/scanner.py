"""Simulates a scan: what is hidden from every viewpoint is lost, and the rest is lit, bent and blurred."""

import math
from random import choice, randrange, uniform

import numpy as np

from training.detector.noise import compiled, next_random, noise

_COLUMNS, _ROWS = 160, 96  # of a viewpoint's panorama
_MIN_RANGE = 0.35  # metres


def scan(points: np.ndarray, eyes: np.ndarray) -> np.ndarray:
    """Return the rows that a scanner sees from `eyes`, (N, 3)."""
    views = [(*eye, uniform(2.8, 5), uniform(-0.97, -0.75), uniform(0.1, 0.55)) for eye in eyes.tolist()]
    columns = np.ascontiguousarray(points[:, :6].T)
    return np.flatnonzero(_seen(columns, np.array(views, np.float32)))


def degrade(points: np.ndarray) -> np.ndarray:
    """Light and bend the points in place, and return which survive the holes that scans have."""
    lamp = np.array([uniform(-0.5, 0.5), uniform(-0.5, 0.5), uniform(0, 1)]) * uniform(0, 0.35)
    bend, ripple = uniform(0.003, 0.022), uniform(0.001, 0.007)
    hole_level, highest = choice([3, uniform(1.5, 2.6)]), choice([9, uniform(1.7, 2.8)])
    return _degrade(
        points, lamp, bend, ripple, uniform(0.04, 0.2), uniform(0.02, 0.1), hole_level, highest, randrange(1 << 30)
    )


@compiled
def _seen(columns, views):
    count = columns.shape[1]
    xs, ys, zs, nx, ny, nz = columns[0], columns[1], columns[2], columns[3], columns[4], columns[5]
    seen, pixels, ranges = np.zeros(count, np.bool_), np.empty(count, np.int32), np.empty(count, np.float32)
    is_facing = np.empty(count, np.bool_)
    one, tiny = np.float32(1), np.float32(1e-6)
    for view in views:
        eye_x, eye_y, eye_z, reach, lowest, highest = view[0], view[1], view[2], view[3], view[4], view[5]
        for i in range(count):
            x, y, z = xs[i] - eye_x, ys[i] - eye_y, zs[i] - eye_z
            distance = np.sqrt(x * x + y * y + z * z) + tiny
            turn = x / (abs(x) + abs(y) + tiny)  # it grows with the angle, and needs no arctangent
            turn = one - turn if y > 0 else np.float32(3) + turn
            rise = z / distance
            column, row = (
                np.int32(turn * np.float32(_COLUMNS / 4.001)),
                np.int32((rise + one) * np.float32(_ROWS / 2.001)),
            )
            pixels[i], ranges[i] = (row + 1) * _COLUMNS + column, distance
            is_square_on = nx[i] * x + ny[i] * y + nz[i] * z <= np.float32(-0.1) * distance
            is_unknown = abs(nx[i]) + abs(ny[i]) + abs(nz[i]) == 0
            is_facing[i] = (is_square_on | is_unknown) & (rise > lowest) & (rise < highest) & (distance < reach)
        nearest = np.full((_ROWS + 3) * _COLUMNS, np.float32(99))
        for i in range(count):
            pixel, distance = pixels[i], ranges[i]
            if distance > _MIN_RANGE:
                nearest[pixel] = min(nearest[pixel], distance)
                if distance < 1.4:  # near points lie further apart than pixels
                    for other in (pixel - 1, pixel + 1, pixel - _COLUMNS, pixel + _COLUMNS):
                        nearest[other] = min(nearest[other], distance + np.float32(0.05))
        for i in range(count):
            seen[i] |= is_facing[i] & (ranges[i] < nearest[pixels[i]] * np.float32(1.06) + np.float32(0.05))
    return seen


@compiled
def _degrade(points, lamp, bend, ripple, shade, stain, hole_level, highest, state):
    state, seed = next_random(state)
    seed *= 100
    kept = np.empty(len(points), np.bool_)
    for row, point in enumerate(points):
        x, y, z = point[0], point[1], point[2]
        wide_x, wide_y, wide_z, light = noise(1.1 * x + seed, 1.1 * y, 1.1 * z - seed)
        fine_x, fine_y, fine_z, blotch = noise(6 * x, 6 * y + seed, 6 * z + seed)
        point[0] += bend * wide_x + ripple * fine_x
        point[1] += bend * wide_y + ripple * fine_y
        point[2] += 0.5 * bend * wide_z + ripple * fine_z
        lit = point[3] * lamp[0] + point[4] * lamp[1] + point[5] * lamp[2]
        gain = math.exp(shade * light + stain * blotch + lit - 0.3 * lamp[2])
        point[6] *= gain * (1 + 0.12 * shade * wide_y)
        point[7] *= gain
        point[8] *= gain * (1 + 0.2 * shade * wide_x)
        kept[row] = 0.9 * wide_z + 0.4 * fine_y < hole_level and z + 0.15 * wide_x + 0.03 * fine_x < highest
    return kept
