"""Finds the pairs of nearby boxes in two lists, and measures how alike the two of each pair are."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.spatial import KDTree

from ground3d.geometry.arrays import Floats, Indices, Mask, Points
from ground3d.geometry.box_array import BoxArray, BoxPairs
from ground3d.world.objects import Area, SceneObject

MAX_JITTER = 0.3  # metres by which a detector may misplace an object
_PADDING = 0.03  # metres around each box, so that flat and tiny ones overlap despite jitter
_NEIGHBOURS = 8
_MAX_SIZE_RATIO = 1.5
_LABEL_GAP = 1e6  # metres; as a fourth coordinate, it puts boxes of other labels out of reach


@dataclass(frozen=True, eq=False)
class Columns:
    """Holds objects as arrays, with a row for each."""

    centers: Points
    sizes: Points
    yaws: Floats
    labels: Indices  # a hash of each detected label
    is_area: Mask

    @classmethod
    def of(cls, objects: Sequence[SceneObject]) -> Columns:
        boxes = chain.from_iterable((*item.center, *item.size, item.yaw) for item in objects)
        numbers = np.fromiter(boxes, float).reshape(-1, 7)
        labels = np.array([hash(item.detected_label) for item in objects], np.int64)
        is_area = np.array([isinstance(item, Area) for item in objects], bool)
        return cls(numbers[:, :3], numbers[:, 3:6], numbers[:, 6], labels, is_area)

    def moved(self, corrections: Floats) -> Columns:
        """Return the boxes, each moved by its own (4, 4) transform."""
        turned = np.einsum("nij,nj->ni", corrections[:, :3, :3], self.centers)
        yaws = self.yaws + np.arctan2(corrections[:, 1, 0], corrections[:, 0, 0])
        return Columns(turned + corrections[:, :3, 3], self.sizes, yaws, self.labels, self.is_area)

    def padded(self, rows: Indices) -> BoxArray:
        return BoxArray.of(self.centers[rows], self.sizes[rows] + 2 * _PADDING, self.yaws[rows])


class Pairs:
    """Measures the pairs of a new and an old box that may be one object. Arrays have a row a pair."""

    def __init__(self, new: Columns, old: Columns) -> None:
        first, second = _neighbours(new, old)
        distance = np.linalg.norm(new.centers[first] - old.centers[second], axis=1)
        diagonals = np.linalg.norm(new.sizes[first], axis=1) + np.linalg.norm(old.sizes[second], axis=1)
        is_near = distance <= diagonals / 2 + MAX_JITTER
        # An area may fill the same box as an object, but is not that object under another label.
        is_near &= (new.is_area[first] == old.is_area[second]) | (new.labels[first] == old.labels[second])
        self.new, self.old, self.distance = first[is_near], second[is_near], distance[is_near]

        boxes = BoxPairs(new.padded(self.new), old.padded(self.old))
        shared = boxes.shared_volume
        self.iou = boxes.iou
        self.share_of_new = shared / boxes.first.volume
        self.containment = np.maximum(self.share_of_new, shared / boxes.second.volume)
        self.same_label = new.labels[self.new] == old.labels[self.old]
        self.same_size = are_same_size(new.sizes[self.new], old.sizes[self.old])

    def where(self, mask: Mask, affinity: Floats | None = None) -> list[tuple[int, int]]:
        """Return the rows of the pairs in `mask`: best first by `affinity`, or else nearest first."""
        cost = self.distance if affinity is None else -affinity
        order = np.flatnonzero(mask)[np.argsort(cost[mask], kind="stable")]
        return list(zip(self.new[order].tolist(), self.old[order].tolist(), strict=True))


def are_same_size(first: Points, second: Points) -> Mask:
    ratios = (np.sort(first) + 0.05) / (np.sort(second) + 0.05)
    return np.asarray((np.abs(np.log(ratios)) < np.log(_MAX_SIZE_RATIO)).all(axis=1))


def one_to_one(pairs: Sequence[tuple[int, int]], taken: dict[int, int]) -> dict[int, int]:
    """Go through the pairs in order, and return those whose two rows are still free."""
    matches: dict[int, int] = {}
    used = set(taken.values())
    for new, old in pairs:
        if new not in matches and new not in taken and old not in used:
            matches[new] = old
            used.add(old)
    return matches


def _neighbours(new: Columns, old: Columns) -> tuple[Indices, Indices]:
    """Pair each new box with the nearest old ones, and with the nearest that have its label."""
    count = len(old.labels)
    if not count or not len(new.labels):
        return np.empty(0, int), np.empty(0, int)
    diagonals = (np.linalg.norm(each.sizes, axis=1).max() for each in (new, old))
    reach = sum(diagonals) / 2 + MAX_JITTER

    def nearest(points: Floats) -> Indices:
        """Return the rows of old boxes, filled up with `count` where too few are within reach."""
        tree = KDTree(points[:count], balanced_tree=False)
        return np.asarray(tree.query(points[count:], _NEIGHBOURS, distance_upper_bound=reach)[1])

    centers = np.concatenate([old.centers, new.centers])
    rows = nearest(centers)
    if (rows[:, -1] < count).any():  # boxes of other labels may have crowded out the right one
        codes = np.unique(np.concatenate([old.labels, new.labels]), return_inverse=True)[1]
        rows = np.hstack([rows, nearest(np.column_stack([centers, _LABEL_GAP * codes]))])
    rows = np.sort(rows, axis=1)
    is_first = (np.diff(rows, axis=1, prepend=-1) > 0) & (rows < count)
    return np.nonzero(is_first)[0], rows[is_first]
