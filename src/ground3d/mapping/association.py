"""Matches new detections to known objects, so that an object seen twice keeps its id and is listed once."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import TypeVar

import numpy as np
from scipy.spatial import KDTree

from ground3d.detection.user_labels import as_detected, keep_user_label
from ground3d.geometry.arrays import Floats, Indices
from ground3d.geometry.box_array import BoxArray, BoxPairs
from ground3d.io.detections import integer_id
from ground3d.world.objects import ObjectTable, SceneObject
from ground3d.world.snapshot import Snapshot

_Scene = TypeVar("_Scene", bound=Snapshot)

_PADDING = 0.03  # metres around each box, so that flat and tiny ones overlap despite jitter
_MIN_CONTAINMENT = 0.4  # of the smaller box that must lie in the larger; a partial view gives a small box
_ID_BONUS = 0.2  # IoU that a matching source id is worth, among boxes that overlap
_MIN_IOU = 0.25  # where labels may differ
_MIN_SHARE_AS_PART = 0.7  # of a box, that lies in a larger one of its label
_MAX_NEIGHBOURS = 8


def match_detections(known: ObjectTable, seen: ObjectTable, displaced: ObjectTable) -> dict[int, int]:
    """Return the row of `known` for each row of `seen` that has one.

    `displaced` has known objects where they would lie if they had moved along with a correction of the map.
    """
    row_of = _match(known, seen)
    if displaced and len(row_of) < len(seen):
        matched = set(row_of.values())
        moved = ObjectTable(
            item if row in matched else displaced.with_id(item.id) or item for row, item in enumerate(known)
        )
        row_of = {index: row for index, row in _match(moved, seen).items() if row not in matched} | row_of
    return row_of


def merge_detections(
    known: ObjectTable, seen: ObjectTable, row_of: Mapping[int, int], reserved_ids: Collection[int] = ()
) -> ObjectTable:
    """Return `known` with the `seen` objects updated or added. Known objects keep their ids and their order."""
    # A source id names one object: the last that was seen with it.
    claimed = {item.source_id for item in seen if item.source_id}
    rows = [replace(item, source_id=None) if item.source_id in claimed else item for item in known]
    for index, row in row_of.items():
        old, new = rows[row], seen[index]
        new = keep_user_label(new, old) if old.is_renamed else new
        rows[row] = replace(
            new,
            id=old.id,
            color=new.color or old.color,
            source_id=new.source_id or old.source_id,
            photograph=old.photograph,
            embedding=old.embedding,
        )

    added = [item for index, item in enumerate(seen) if index not in row_of]
    taken = {*reserved_ids, *(item.id for item in known)}
    wanted = [integer_id(item.source_id) for item in added]
    new_ids = count(max([-1, *taken, *(number for number in wanted if number is not None)]) + 1)
    for item, number in zip(added, wanted, strict=True):
        rows.append(replace(item, id=next(new_ids) if number is None or number in taken else number))
    return ObjectTable(rows)


def carry_over_ids(
    earlier: ObjectTable,
    found: ObjectTable,
    former: Mapping[int, SceneObject] | None = None,
    new_ids: Iterator[int] | None = None,
) -> ObjectTable:
    """Give the objects `found` by a new detection of the whole room the ids and names that they had `earlier`.

    They come first, in their order. An object that a person named stays even if the detection missed it. `former` says
    which object each row of `found` was, by default the one that it overlaps. The other rows take `new_ids`.
    """
    rows = [as_detected(item) for item in found]
    former = match_by_overlap(earlier, ObjectTable(rows)) if former is None else former
    new_ids = new_ids or count(max((item.id for item in earlier), default=-1) + 1)
    for index, item in enumerate(rows):
        old = former.get(index)
        rows[index] = keep_user_label(replace(item, id=old.id), old) if old else replace(item, id=next(new_ids))
    kept = {old.id for old in former.values()}
    return ObjectTable([*rows, *(item for item in earlier if not item.is_guess and item.id not in kept)])


def with_objects(scene: _Scene, table: ObjectTable) -> _Scene:
    """Replace a scene's objects. Each new one takes the photograph and the embedding of the one that it overlaps."""
    former = match_by_overlap(scene.objects, table) if scene.photographs or scene.embeddings else {}

    rows = list(table)
    for index, old in former.items():
        rows[index] = replace(rows[index], photograph=old.photograph, embedding=old.embedding)
    return replace(scene, objects=ObjectTable(rows, table.deleted))


def match_by_overlap(known: ObjectTable, seen: ObjectTable) -> dict[int, SceneObject]:
    """Return the known object that each row of `seen` overlaps, one to one and whatever their labels."""
    if not known or not seen:
        return {}
    pairs = _neighbours(known, seen, list(range(len(seen))), list(range(len(known))))
    iou = _overlap(known, seen, pairs)[1]
    agree = np.array([seen[index].detected_label == known[row].detected_label for index, row in pairs.tolist()])
    affinity = (iou + _ID_BONUS * agree) * (iou >= _MIN_IOU)
    return {index: known[row] for index, row in _greedy_matches(pairs, affinity).items()}


def match_by_label(known: ObjectTable, seen: ObjectTable) -> dict[int, SceneObject]:
    """Return the known object of the same label that each row of `seen` is, or is a part or the whole of."""
    return {index: known[row] for index, row in _match(known, seen).items()} if known and seen else {}


def repeated_ids(seen: ObjectTable, boxes: Sequence[SceneObject]) -> set[int]:
    """Return the ids in `seen` that overlap one of the `boxes` well, or are a part of one that has their label."""
    if not seen or not boxes:
        return set()
    known = ObjectTable(replace(item, id=number) for number, item in enumerate(boxes))
    pairs = _neighbours(known, seen, list(range(len(seen))), list(range(len(known))))
    overlap = BoxPairs(_padded(seen)[pairs[:, 0]], _padded(known)[pairs[:, 1]])
    agree = np.array([seen[index].detected_label == known[row].detected_label for index, row in pairs.tolist()])
    is_part = agree & (overlap.shared_volume >= _MIN_SHARE_AS_PART * overlap.first.volume)
    return {seen[index].id for index in pairs[is_part | (overlap.iou >= _MIN_IOU), 0].tolist()}


def _greedy_matches(pairs: Indices, affinity: Floats) -> dict[int, int]:
    """Match one to one, highest affinity first. A pair of affinity 0 never matches."""
    matches: dict[int, int] = {}
    used: set[int] = set()
    for index, row in pairs[np.argsort(-affinity, kind="stable")[: np.count_nonzero(affinity)]].tolist():
        if index not in matches and row not in used:
            matches[index] = row
            used.add(row)
    return matches


def _match(known: ObjectTable, seen: ObjectTable) -> dict[int, int]:
    """Return the row of `known` for each row of `seen` that has one, one to one.

    Overlap and label come before source ids, because many detectors number each frame's boxes from zero. Ids then match
    the objects that moved or were relabelled, unless this message shows that ids are reused.
    """
    row_of_source = {item.source_id: row for row, item in enumerate(known) if item.source_id}
    by_id = {index: row_of_source[item.source_id] for index, item in enumerate(seen) if item.source_id in row_of_source}

    pairs = _neighbours_of_one_label(known, seen)
    containment, iou = _overlap(known, seen, pairs)
    affinity = iou + _ID_BONUS * np.array([by_id.get(index) == row for index, row in pairs.tolist()])
    matches = _greedy_matches(pairs, affinity * (containment >= _MIN_CONTAINMENT))
    used = set(matches.values())

    unmatched = [(index, row) for index, row in by_id.items() if index not in matches and row not in used]
    overlapping = _overlap(known, seen, np.array(unmatched, int).reshape(-1, 2))[0] >= _MIN_CONTAINMENT
    renumbered = any(matches.get(index, row) != row for index, row in by_id.items())
    for (index, row), stayed in zip(unmatched, overlapping, strict=True):
        if not renumbered and (stayed or seen[index].label == known[row].detected_label):
            matches[index] = row
    return matches


def _neighbours_of_one_label(known: ObjectTable, seen: ObjectTable) -> Indices:
    """Return (N, 2) pairs of a row of `seen` and a nearby row of `known` with the same label."""
    groups: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, table in enumerate((seen, known)):
        for row, item in enumerate(table):
            groups[item.detected_label][side].append(row)
    pairs = [_neighbours(known, seen, indices, rows) for indices, rows in groups.values() if indices and rows]
    return np.concatenate([np.empty((0, 2), int), *pairs])


def _neighbours(known: ObjectTable, seen: ObjectTable, indices: list[int], rows: list[int]) -> Indices:
    nearest = min(_MAX_NEIGHBOURS, len(rows))
    found = np.ravel(KDTree(known.centers[rows]).query(seen.centers[indices], nearest)[1])
    return np.stack([np.repeat(indices, nearest), np.take(rows, found, mode="clip")], axis=1)


def _overlap(known: ObjectTable, seen: ObjectTable, pairs: Indices) -> tuple[Floats, Floats]:
    """Return each pair's shared volume as a fraction of its smaller box, and its IoU."""
    boxes = BoxPairs(_padded(seen)[pairs[:, 0]], _padded(known)[pairs[:, 1]])
    return boxes.shared_volume / np.minimum(boxes.first.volume, boxes.second.volume), boxes.iou


def _padded(table: ObjectTable) -> BoxArray:
    return BoxArray.of(table.centers, table.sizes + 2 * _PADDING, table.yaws)
