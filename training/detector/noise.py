"""Gives smooth random fields, which bend, stain and wear holes in made-up surfaces."""

import numba
import numpy as np

compiled = numba.njit(cache=True, fastmath=True, error_model="numpy")
inlined = numba.njit(fastmath=True, error_model="numpy", forceinline=True)

_SIDE = 16
_LATTICE = np.random.default_rng(0).normal(0, 1.7, (_SIDE, _SIDE, _SIDE, 4)).astype(np.float32)


@inlined
def noise(x, y, z):
    """Return four smooth values, each with a spread of about 1, that change over a distance of 1."""
    x, y, z = x + 4096, y + 4096, z + 4096
    i, j, k = int(x), int(y), int(z)
    u, v, w = np.float32(x - i), np.float32(y - j), np.float32(z - k)
    one = np.float32(1)
    a = b = c = d = np.float32(0)
    for corner in range(8):
        di, dj, dk = corner & 1, corner >> 1 & 1, corner >> 2
        weight = (u if di else one - u) * (v if dj else one - v) * (w if dk else one - w)
        ci, cj, ck = (i + di) & (_SIDE - 1), (j + dj) & (_SIDE - 1), (k + dk) & (_SIDE - 1)
        a += weight * _LATTICE[ci, cj, ck, 0]
        b += weight * _LATTICE[ci, cj, ck, 1]
        c += weight * _LATTICE[ci, cj, ck, 2]
        d += weight * _LATTICE[ci, cj, ck, 3]
    return a, b, c, d


@inlined
def next_random(state):
    """Return a generator's next state, and a number from 0 to 1. It is many times as fast as numpy's."""
    state = (state * 1103515245 + 12345) & 0x7FFFFFFF
    return state, (state >> 8) / 8388608


@compiled
def warp(points, amplitude, wavelength, seed):
    """Move the points, in place, by a smooth field."""
    for point in points:
        a, b, c, _ = noise(point[0] / wavelength + seed, point[1] / wavelength + 3 * seed, point[2] / wavelength)
        point[0] += amplitude * a
        point[1] += amplitude * b
        point[2] += amplitude * c
