"""An object table made ready for questions. Nothing in it depends on ids, row order or the map's frame."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, lru_cache
from weakref import WeakKeyDictionary

import numpy as np
from scipy.spatial import KDTree

from ground3d.geometry.box_array import Array, BoxArray, BoxPairs, Rows
from ground3d.geometry.cloud import Cloud
from ground3d.geometry.objects import ObjectTable
from ground3d.geometry.walls import Walls
from ground3d.language.label_match import LabelMatch, match_label
from ground3d.language.tokenizer import Vocabulary
from ground3d.scoring.detector_scores import Guesses, has_own_name

_TWIN_IOU = 0.5  # boxes that overlap more than this may be one object, detected twice
_NEIGHBOURS = 14
_OUTLINE_POINTS = 20_000


class SceneIndex:
    """Rows run in an order that geometry fixes. The frame is square to the furniture, with the floor at zero."""

    def __init__(self, table: ObjectTable, cloud: Cloud) -> None:
        points = cloud.xyz[:: len(cloud) // _OUTLINE_POINTS + 1].astype(np.float64)
        floor = np.percentile(np.concatenate([table.centers[:, 2] - table.sizes[:, 2] / 2, points[:, 2]]), 2)
        self._origin = complex(*table.centers[:, :2].mean(axis=0))
        self._turn = _main_direction(table)
        place = self.from_map(table.centers[:, 0] + 1j * table.centers[:, 1])
        centers = np.column_stack([place.real, place.imag, table.centers[:, 2] - floor]).round(7)
        labels, label_rows = np.unique([item.label for item in table], return_inverse=True)
        order = np.lexsort((label_rows, *table.sizes.T, *centers.T[::-1].round(4)))

        self.objects = [table[row] for row in order]
        self.labels: list[str] = labels.tolist()
        self.label_rows = label_rows[order]
        self.centers = centers[order]
        self.boxes = BoxArray.of(centers, table.sizes, table.yaws - np.angle(self._turn))[order]
        self.north = 1j / self._turn
        self.cloud = cloud
        self._points = self.from_map(points[:, 0] + 1j * points[:, 1])
        self._measures: dict[object, dict[int, Array]] = {}

    def __len__(self) -> int:
        return len(self.objects)

    def from_map(self, place: Array) -> Array:
        return np.asarray((place - self._origin) / self._turn)

    def called(self, noun: str, at_least: LabelMatch = LabelMatch.NARROWER) -> Array:
        return np.asarray(np.array([match_label(noun, label) >= at_least for label in self.labels])[self.label_rows])

    def same(self, rows: Rows, others: Rows, noisy: bool) -> Array:
        """(rows, others): whether two boxes are one object. If labels are exact, a blanket is not its bed."""
        twins = np.where(self.is_twin[rows], self.neighbours[rows], rows[:, None])
        same = (twins[:, :, None] == others).any(axis=1) | (rows[:, None] == others)
        return np.asarray(same if noisy else same & (self.label_rows[rows, None] == self.label_rows[others]))

    def clearance(self, rows: Rows) -> Array:
        """Metres to a wall along each heading, as a last axis."""
        return self.remembered(_clearance, rows)

    def remembered(self, measure: Callable[[SceneIndex, Rows], Array], rows: Rows) -> Array:
        """`measure` of these rows, taken once for each. A building has too many objects to take it of all."""
        known = self._measures.setdefault(measure, {})
        wanted = rows.ravel().tolist()
        if new := sorted(set(wanted) - known.keys()):
            known.update(zip(new, measure(self, np.array(new)), strict=True))
        values = np.array([known[row] for row in wanted])
        return values.reshape(rows.shape + values.shape[1:])

    @cached_property
    def guesses(self) -> Guesses:
        return Guesses.of(self.objects)

    @cached_property
    def has_own_name(self) -> Array:
        return np.array([has_own_name(item) for item in self.objects])

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return _vocabulary(frozenset([*self.labels, *self.guesses.labels]))

    @cached_property
    def walls(self) -> Walls:
        return Walls.around(self.boxes, self.called("wall", LabelMatch.SAME), self.called("wall fixture"), self._points)

    @cached_property
    def is_structure(self) -> Array:
        return np.asarray(self.called("wall") | self.called("floor") | self.called("ceiling"))

    @cached_property
    def is_seat(self) -> Array:
        return self.called("seat")

    @cached_property
    def is_deep(self) -> Array:
        """Things whose front is a short side."""
        return np.asarray(self.called("bed") | self.called("toilet"))

    @cached_property
    def tables(self) -> BoxArray:
        return self.boxes[self.called("table")]

    @cached_property
    def builds(self) -> Array:
        """(objects, 4): the logs of long side, short side and height, and the centre's metres above the floor."""
        sides = np.column_stack([self.boxes.long_side, self.boxes.short_side, self.boxes.height])
        return np.column_stack([np.log(sides + 0.05), self.boxes.level])

    @cached_property
    def neighbours(self) -> Rows:
        """(objects, a few): the nearest by centre, the object itself among them."""
        _, near = KDTree(self.centers).query(self.centers, k=list(range(1, min(_NEIGHBOURS, len(self)) + 1)))
        return np.asarray(near)

    @cached_property
    def shared_volumes(self) -> Array:
        """What each object has in common with each of `neighbours` but itself; 0 where their centres are far apart."""
        near, side = self.neighbours, self.boxes.long_side
        close = np.abs(self.boxes.place[near] - self.boxes.place[:, None]) < np.maximum(side[:, None], side[near]) / 2
        close &= near != np.arange(len(self))[:, None]
        shared = np.zeros(near.shape)
        shared[close] = BoxPairs(self.boxes[np.nonzero(close)[0]], self.boxes[near[close]]).shared_volume
        return shared

    @cached_property
    def has_twin(self) -> Array:
        return np.asarray(self.is_twin.any(axis=1))

    @cached_property
    def is_twin(self) -> Array:
        """Which of `neighbours` fill the same space as the object."""
        shared, volume = self.shared_volumes, self.boxes.volume
        return np.asarray(shared > _TWIN_IOU * (volume[:, None] + volume[self.neighbours] - shared))


_ROOMS: WeakKeyDictionary[ObjectTable, SceneIndex] = WeakKeyDictionary()


def index_of(table: ObjectTable, cloud: Cloud) -> SceneIndex:
    """Made once, and kept for as long as the table is."""
    room = _ROOMS.get(table)
    if room is None or room.cloud is not cloud:
        room = _ROOMS[table] = SceneIndex(table, cloud)
    return room


@lru_cache(maxsize=16)
def _vocabulary(labels: frozenset[str]) -> Vocabulary:
    """A robot's table changes many times a second, and its labels seldom."""
    return Vocabulary(labels)


def _main_direction(table: ObjectTable) -> complex:
    """Furniture mostly stands square to the walls. Four times a yaw is the same for all four sides of a box."""
    votes = np.sum(table.sizes[:, :2].max(axis=1) * np.exp(4j * table.yaws))
    return complex(np.exp(1j * np.angle(votes) / 4))


def _clearance(room: SceneIndex, rows: Rows) -> Array:
    return room.walls.clearance(room.boxes[rows])
