"""Builds synthetic scans of rooms from slabs sampled with a little noise. Each piece knows its true box."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from ground3d.geometry.box import Box, iou
from ground3d.geometry.cloud import Cloud

HALF_X, HALF_Y, HEIGHT = 2.5, 2.0, 2.5
PLASTER, BOARDS = (205, 200, 190), (150, 120, 90)


@dataclass(frozen=True)
class Piece:
    slabs: list  # pairs of opposite corners
    color: tuple

    @property
    def box(self):
        corners = np.reshape(self.slabs, (-1, 3))
        low, high = corners.min(axis=0), corners.max(axis=0)
        return Box(center=tuple((low + high) / 2), size=tuple(np.maximum(high - low, 0.1)))


def block(low, high, color):
    return Piece([(low, high)], color)


def _on_legs(x, y, half_x, half_y, top):
    legs = [(x + i * (half_x - 0.02), y + j * (half_y - 0.02)) for i, j in product((-1, 1), repeat=2)]
    slabs = [((u - 0.02, v - 0.02, 0), (u + 0.02, v + 0.02, top)) for u, v in legs]
    return [*slabs, ((x - half_x, y - half_y, top - 0.04), (x + half_x, y + half_y, top))]


def chair(x, y, color=(190, 40, 40)):
    back = (x - 0.27, y - 0.27, 0.45), (x + 0.27, y - 0.23, 0.85)
    return Piece([*_on_legs(x, y, 0.27, 0.27, 0.45), back], color)


def table(x, y, color=(90, 60, 30)):
    return Piece(_on_legs(x, y, 0.8, 0.45, 0.73), color)


def _faces(low, high, random, spacing):
    low, high = np.array(low, float), np.array(high, float)
    for axis in range(3):
        for side in {low[axis], high[axis]} - ({low[2]} if axis == 2 and high[2] > low[2] else set()):
            points = random.uniform(low, high, (int(np.delete(high - low, axis).prod() / spacing**2), 3))
            points[:, axis] = side
            yield points


def shell(floor=True, walls=True, ceiling=False):
    x, y = HALF_X, HALF_Y
    pieces = [block((-x, -y, 0), (x, y, 0), BOARDS)] * floor + [
        block((-x, -y, HEIGHT), (x, y, HEIGHT), PLASTER)
    ] * ceiling
    for side in (-1, 1) if walls else ():
        pieces.append(block((side * x, -y, 0), (side * x, y, HEIGHT), PLASTER))
        pieces.append(block((-x, side * y, 0), (x, side * y, HEIGHT), PLASTER))
    return pieces


def scan(things, holes=(), spacing=0.035, seed=0, **parts):
    """Return a cloud of the room and `things`. The shell has no points in `holes`, nor behind a thing."""
    random = np.random.default_rng(seed)
    xyz, rgb = [], []
    for piece in [*shell(**parts), *things]:
        points = np.concatenate([face for slab in piece.slabs for face in _faces(*slab, random, spacing)])
        for low, high in (slab for other in [*holes, *things] if piece not in things for slab in other.slabs):
            points = points[~((points > np.subtract(low, 0.01)) & (points < np.add(high, 0.01))).all(axis=1)]
        xyz.append(points + random.normal(0, 0.003, points.shape))
        rgb.append((piece.color + random.normal(0, 3, points.shape)).clip(0, 255))
    return Cloud(np.concatenate(xyz).astype(np.float32), np.concatenate(rgb).astype(np.uint8))


def things_of(objects):
    return [item for item in objects if item.label not in ("wall", "floor")]


def nearest_to(box, objects):
    """Return the object, other than a wall or the floor, that overlaps the box most, and their IoU."""
    return max(((item, iou(item, box)) for item in things_of(objects)), key=lambda pair: pair[1], default=(None, 0))
