"""A cloud as solid surface: discs as large as the gaps between its points, made tile by tile as views need them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from ground3d.geometry.arrays import Colors, Indices, Mask, Points
from ground3d.geometry.cloud import Cloud
from ground3d.rendering.render import by_height

_TILE = 2.0  # metres
_MOST_IN_A_TILE = 50_000  # about a point to a square centimetre, which is finer than the views
_GRAIN = 0.008  # metres; one point of each such cube is drawn
_NEIGHBOUR = 6
_REACH = 0.85  # of the distance to that neighbour
_RADII = 0.003, 0.06
_SKETCH_RADIUS = 0.065


@dataclass(frozen=True, eq=False)
class Discs:
    xyz: NDArray[np.float32]
    rgb: Colors
    radii: NDArray[np.float32]  # metres
    rows: NDArray[np.int32]  # in the cloud
    in_sketch: Mask  # an even sample, for trying out cameras

    @classmethod
    def joined(cls, parts: Sequence[Discs]) -> Discs:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def __getitem__(self, at: Indices) -> Discs:
        return Discs(*(getattr(self, field.name).take(at, axis=0) for field in fields(self)))


class Surface:
    """Only sorting the points into tiles takes longer in a larger cloud."""

    def __init__(self, cloud: Cloud) -> None:
        self._xyz, self._rgb = cloud.xyz, by_height(cloud) if cloud.rgb is None else cloud.rgb
        keys = _key(*np.floor(cloud.xyz[:, :2].T / _TILE))
        self._order = np.argsort(keys, kind="stable")  # a radix sort, since they have 16 bits
        self._starts = np.concatenate([[0], np.cumsum(np.bincount(keys, minlength=1 << 16))])
        self._tiles: dict[tuple[int, int], Discs] = {}

    def tile(self, place: tuple[int, int]) -> Discs:
        if place not in self._tiles:
            key = int(_key(*np.array(place)[:, None])[0])
            rows = self._order[self._starts[key] : self._starts[key + 1]]
            rows = rows[(np.floor(self._xyz[rows, :2] / _TILE) == place).all(axis=1)]
            self._tiles[place] = self._discs(rows)
        return self._tiles[place]

    def _discs(self, rows: Indices) -> Discs:
        random = np.random.default_rng(0)
        rows = _at_most(3 * _MOST_IN_A_TILE, rows, random)
        # Where scans overlap, points come in clumps, and the gaps inside a clump say nothing of those between.
        grains = np.floor(self._xyz[rows] / _GRAIN).astype(np.int64) @ (1 << 40, 1 << 20, 1)
        rows = _at_most(_MOST_IN_A_TILE, rows[np.unique(grains, return_index=True)[1]], random)
        xyz = self._xyz[rows]
        gaps, _ = KDTree(xyz, balanced_tree=False).query(xyz, k=[_NEIGHBOUR + 1])
        radii = np.clip(_REACH * np.ravel(gaps), *_RADII).astype(np.float32)
        in_sketch = random.random(len(rows)) < (radii / _SKETCH_RADIUS) ** 2
        return Discs(xyz, self._rgb[rows], radii, rows.astype(np.int32), in_sketch)


_SURFACES: WeakKeyDictionary[Cloud, Surface] = WeakKeyDictionary()


def surface_of(cloud: Cloud) -> Surface:
    """Made once, and kept for as long as the cloud is."""
    if cloud not in _SURFACES:
        _SURFACES[cloud] = Surface(cloud)
    return _SURFACES[cloud]


def tiles_around(corners: Points, margin: float) -> set[tuple[int, int]]:
    (left, near), (right, far) = (
        np.floor((pick(corners[:, :2], axis=0) + side * margin) / _TILE).astype(int).tolist()
        for pick, side in ((np.min, -1), (np.max, 1))
    )
    return {(x, y) for x in range(left, right + 1) for y in range(near, far + 1)}


def sketch_radii(discs: Discs) -> NDArray[np.float32]:
    """What the discs of a sketch need in order to close its gaps."""
    return np.maximum(discs.radii, np.float32(_SKETCH_RADIUS))


def _at_most(count: int, rows: Indices, random: np.random.Generator) -> Indices:
    return rows if len(rows) <= count else rows[np.sort(random.choice(len(rows), count, replace=False))]


def _key(x: NDArray[np.generic], y: NDArray[np.generic]) -> NDArray[np.uint16]:
    """Tiles that are 512 m apart share a key."""
    with np.errstate(invalid="ignore"):
        return np.asarray((x.astype(np.int64) & 255) << 8 | y.astype(np.int64) & 255, np.uint16)
