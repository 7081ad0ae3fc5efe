"""Tracks the objects of a detector that has no tracker, so that its jitter and its wrong labels leave no duplicates."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.spatial import KDTree

from ground3d.world.objects import ObjectTable, SceneObject

_VOTES = 9  # the latest sightings, which vote on an object's label
_MIN_SIGHTINGS = 3  # after which a box of another label, or one that hardly overlaps, may be the same object
_MAX_JITTER = 0.3  # metres
_MAX_SIZE_RATIO = 1.5
_MIN_MEETINGS = 3  # times that two boxes are seen at once, after which they are two objects for good
_MAX_TURNS = 4  # times that one of two boxes in one place is seen without the other, before they count as one


@dataclass
class _History:
    labels: deque[str]
    is_detected: bool  # it came from a message, and not from a table
    count: int = 1
    keeps_id: bool = False  # its last two sightings had one source id, so the detector tracks it
    turns: Counter[int] = field(default_factory=Counter)  # by id: how often that object was seen in its place
    meetings: Counter[int] = field(default_factory=Counter)  # by id: how often that object was seen beside it


class Sightings:
    """Remembers how each object was seen. Only objects whose source id keeps changing, or is missing, are affected."""

    def __init__(self) -> None:
        self._histories: dict[int, _History] = {}

    def more_matches(self, known: ObjectTable, seen: ObjectTable, row_of: Mapping[int, int]) -> dict[int, int]:
        """Match the boxes that `row_of` leaves over to often-seen objects of their size nearby, whatever the labels."""
        taken = set(row_of.values())
        free = [row for row, item in enumerate(known) if row not in taken and self._is_untracked(item, _MIN_SIGHTINGS)]
        matches: dict[int, int] = {}
        for index, row in _alike_pairs(seen, [index for index in range(len(seen)) if index not in row_of], known, free):
            if index not in matches and row not in taken:
                matches[index] = row
                taken.add(row)
        return matches

    def voted(self, known: ObjectTable, seen: ObjectTable, row_of: Mapping[int, int]) -> ObjectTable:
        """Record the matches, and return `seen`, in which a label that recent sightings outvote is set right."""
        rows = list(seen)
        for index, row in row_of.items():
            old, new = known[row], seen[index]
            history = self._histories.setdefault(old.id, _History(deque([old.detected_label], _VOTES), False))
            history.count += 1
            history.keeps_id = new.source_id is not None and new.source_id == old.source_id
            history.labels.append(new.label)
            if not history.keeps_id and history.labels.count(new.label) < history.labels.count(old.detected_label):
                rows[index] = replace(new, detected_label=old.detected_label, scores=old.scores)
        return ObjectTable(rows)

    def without_duplicates(self, objects: ObjectTable, known_count: int, row_of: Mapping[int, int]) -> ObjectTable:
        """Record the new objects, which follow the known ones, and drop each that only takes turns with another."""
        added = range(known_count, len(objects))
        self._histories = {item.id: self._histories[item.id] for item in objects if item.id in self._histories}
        self._histories |= {objects[row].id: _History(deque([objects[row].label], _VOTES), True) for row in added}
        present = {*row_of.values(), *added}
        untracked = [row for row, item in enumerate(objects) if self._is_untracked(item, 1)]
        duplicates = set()
        for row, other in _alike_pairs(objects, sorted(present.intersection(untracked)), objects, untracked):
            rarer, commoner = sorted((objects[row], objects[other]), key=self._seniority)
            history = self._histories[rarer.id]
            history.turns[commoner.id] = 0 if other in present else history.turns[commoner.id] + 1
            history.meetings[commoner.id] += other in present and row < other
            is_named = rarer.is_renamed
            is_apart = is_named or not history.is_detected or history.meetings[commoner.id] >= _MIN_MEETINGS
            if history.turns[commoner.id] >= _MAX_TURNS and not is_apart:
                duplicates.add(rarer.id)
        return ObjectTable(item for item in objects if item.id not in duplicates) if duplicates else objects

    def _is_untracked(self, item: SceneObject, min_count: int) -> bool:
        history = self._histories.get(item.id)
        return history is not None and not history.keeps_id and history.count >= min_count

    def _seniority(self, item: SceneObject) -> tuple[int, int]:
        return self._histories[item.id].count, -item.id


def _alike_pairs(
    table: ObjectTable, rows: list[int], others: ObjectTable, other_rows: list[int]
) -> Iterator[tuple[int, int]]:
    """Yield the pairs of a row and another row whose boxes are of one size and within jitter, nearest first."""
    if not rows or not other_rows:
        return
    tree = KDTree(others.centers[other_rows])
    distances, nearest = map(np.asarray, tree.query(table.centers[rows], [1, 2, 3], distance_upper_bound=_MAX_JITTER))
    for flat in np.argsort(distances, axis=None)[: np.isfinite(distances).sum()]:
        row, other = rows[flat // 3], other_rows[nearest.flat[flat]]
        ratio = (np.sort(table.sizes[row]) + 0.05) / (np.sort(others.sizes[other]) + 0.05)
        if np.abs(np.log(ratio)).max() < np.log(_MAX_SIZE_RATIO):
            yield row, other
