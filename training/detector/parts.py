"""Turns a list of simple parts, such as slabs, cushions and cylinders, into points.

A point is a row of nine numbers: its position, its outward normal, and its colour. A normal of zero is unknown.
"""

import math
from random import randrange, uniform

import numpy as np

from training.detector.noise import compiled, inlined, next_random, noise

SPACING = 0.03  # metres between points
LEFT, RIGHT, BACK, FRONT, BOTTOM, TOP = (1 << face for face in range(6))
ALL_FACES = 63
ROUND = 9.0  # a radius that makes any part a cylinder or an ellipsoid


class Shape:
    """Collects the parts of an object that is `w` wide along x, `d` deep and `h` high. Its front is at y = d.

    `level` is the height at which other things rest on it, if any do.
    """

    def __init__(self, size, color, level=None):
        self.w, self.d, self.h = size
        self.color, self.level = tuple(color), level
        self._parts = []

    def box(
        self, x0, x1, y0, y1, z0, z1, color=None, *,
        soft=0.0, corner=0.0, taper=1.0, lean=0.0, spin=0.0, rim=0.0, wrinkle=0.0, folds=0.0, pattern=0.0,
        worn=0.0, faces=ALL_FACES, inward=False,
    ):  # fmt: skip
        """Add a part.

        Args:
            soft: The radius of all edges. `corner` is that of the upright ones alone.
            taper: The bottom's width over the top's.
            lean: How far the top is moved forward.
            spin: The part's own yaw.
            rim: If given, the top is open but for a rim of this width.
            wrinkle: The depth of random dents. `folds` is that of a curtain's upright folds.
            pattern: The contrast of blotches of colour.
            worn: From 0 to 1, about how much is missing, as where glass returns no depth.
            inward: Whether the faces are seen from within.
        """
        shape = soft, corner, taper, lean, spin, rim, wrinkle, folds, pattern, worn, faces, -1 if inward else 1
        self._parts.append((x0, x1, y0, y1, z0, z1, *(color or self.color), *shape))

    def whole(self, color=None, **style):
        self.box(0, self.w, 0, self.d, 0, self.h, color, **style)

    def post(self, x, y, z0, z1, width, color=None, **style):
        self.box(x - width / 2, x + width / 2, y - width / 2, y + width / 2, z0, z1, color, **style)

    def bowl(self, x0, x1, y0, y1, z0, z1, rim, depth, color=None, inner_color=None, **style):
        """Add a part that is hollowed from above."""
        rim = min(rim, (x1 - x0) / 4, (y1 - y0) / 4)
        self.box(x0, x1, y0, y1, z0, z1, color, rim=rim, **style)
        inner = style | {"taper": min(style.get("taper", 1), uniform(0.7, 1)), "faces": ALL_FACES - TOP}
        self.box(x0 + rim, x1 - rim, y0 + rim, y1 - rim, z1 - depth, z1, inner_color or color, inward=True, **inner)

    def tone(self, spread=0.3):
        """Return a lighter or darker shade of the object's colour."""
        gain = math.exp(uniform(-spread, spread))
        return tuple(gain * channel for channel in self.color)

    def points(self):
        return _sample(np.array(self._parts, np.float64), randrange(1 << 30))


def any_color():
    """Return a colour as scans have them: most are dull."""
    grey, spread = uniform(25, 210), uniform(0, 1) ** 2 * 0.7
    return tuple(grey * (1 + uniform(-spread, spread)) for _ in range(3))


def grey(low, high):
    value = uniform(low, high)
    return value, value * 0.97, value * 0.92


@compiled
def _sample(parts, state):
    counts = np.maximum((parts[:, 1:6:2] - parts[:, 0:6:2]) / SPACING + 0.7, 1).astype(np.int64)
    total = 2 * (counts[:, 0] * counts[:, 1] + counts[:, 1] * counts[:, 2] + counts[:, 0] * counts[:, 2]).sum()
    points, used = np.empty((total, 9), np.float32), 0
    place, normal = np.empty(3), np.empty(3)
    for part, count in zip(parts, counts):  # noqa: B905
        half = np.maximum(part[1:6:2] - part[0:6:2], 0.004) / 2
        state, seed = next_random(state)
        for face in range(6):
            if not int(part[19]) >> face & 1:
                continue
            axis, side = face // 2, 2 * (face % 2) - 1
            first, second = (axis + 1) % 3, (axis + 2) % 3
            for i in range(count[first]):
                for j in range(count[second]):
                    state, u = next_random(state)
                    state, v = next_random(state)
                    place[axis], normal[axis] = side * half[axis], side
                    place[first], normal[first] = half[first] * (2 * (i + u) / count[first] - 1), 0
                    place[second], normal[second] = half[second] * (2 * (j + v) / count[second] - 1), 0
                    if _round_off(part, half, place, normal, face):
                        used += _finish(part, half, place, normal, 50 * seed, points, used)
    return points[:used]


@inlined
def _round_off(part, half, place, normal, face):
    """Move a point of a box onto its rounded edges. Return whether the part has that point."""
    soft, corner, rim = part[9], part[10], part[14]
    radius, axes = (corner, 2) if corner > 0 else (soft, 3)
    if rim > 0 and face == 5:
        reach = 0.0
        for axis in range(2):
            inner = max(min(radius, half[axis]) - rim, 1e-4)
            reach += (max(abs(place[axis]) - (half[axis] - rim - inner), 0) / inner) ** 2
        if reach < 1:
            return False
    if radius <= 0:
        return True
    length = 0.0
    for axis in range(axes):
        own = min(radius, half[axis])
        length += (max(abs(place[axis]) - (half[axis] - own), 0) / own) ** 2
    if face // 2 >= axes:
        return length <= 1
    length = math.sqrt(length)
    for axis in range(axes):
        own = min(radius, half[axis])
        core = min(max(place[axis], own - half[axis]), half[axis] - own)
        normal[axis] = (place[axis] - core) / own / length
        place[axis] = core + own * normal[axis]
    return True


@inlined
def _finish(part, half, place, normal, seed, points, row):
    """Bend, colour and store a point. Return 1, or 0 if it is worn away."""
    taper, lean, spin, wrinkle, folds, pattern, worn = (
        part[11],
        part[12],
        part[13],
        part[15],
        part[16],
        part[17],
        part[18],
    )
    rise = 0.5 + place[2] / (2 * half[2])
    scale = taper + (1 - taper) * rise
    x, y, z = place[0] * scale, place[1] * scale + lean * rise, place[2]
    nx, ny, nz = normal[0] * part[20], normal[1] * part[20], normal[2] * part[20]
    if lean != 0:
        nz -= ny * lean / (2 * half[2])
    red, green, blue = part[6], part[7], part[8]
    if worn > 0 and noise(3 * x + seed, 3 * y, 3 * z - seed)[0] < 4 * worn - 2:
        return 0
    if wrinkle > 0 or pattern > 0:
        frequency = 5 + seed % 7
        dent, light, warm, cool = noise(frequency * x - seed, frequency * y + seed, frequency * z)
        x, y, z = x + wrinkle * dent * nx, y + wrinkle * dent * ny, z + wrinkle * dent * nz
        gain = math.exp(pattern * light + 4 * wrinkle * dent)
        red, green, blue = (
            red * gain * (1 + 0.25 * pattern * warm),
            green * gain,
            blue * gain * (1 + 0.25 * pattern * cool),
        )
    if folds > 0:
        fold = noise((8 + seed % 9) * x, seed, 0.5 * z)[0]
        y += folds * fold
        red, green, blue = red * (1 + 0.12 * fold), green * (1 + 0.12 * fold), blue * (1 + 0.12 * fold)
    if spin != 0:
        cos, sin = math.cos(spin), math.sin(spin)
        x, y, nx, ny = cos * x - sin * y, sin * x + cos * y, cos * nx - sin * ny, sin * nx + cos * ny
    x, y, z = x + part[0] + half[0], y + part[2] + half[1], z + part[4] + half[2]
    for column, value in enumerate((x, y, z, nx, ny, nz, red, green, blue)):
        points[row, column] = value
    return 1
