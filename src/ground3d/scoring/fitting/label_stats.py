"""What can be learnt by counting: the sizes of things, what people call them, and what detectors take them for."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ground3d.geometry.box_array import Array, BoxArray, BoxPairs
from ground3d.language.label_match import main_names
from ground3d.language.parser import parse
from ground3d.scoring.scene_index import SceneIndex
from ground3d.scoring.weights import Counts, ScorerWeights

_FEWEST_BOXES = 6  # of a kind, for its sizes to be kept
_USUAL_SPREAD = 0.35


@dataclass(frozen=True)
class LabelledRoom:
    truth: SceneIndex
    detected: Sequence[SceneIndex]  # the same room as each detector saw it
    commands: Sequence[tuple[str, int]]  # each with the id of its true object

    def row_of(self, object_id: int) -> int:
        return [item.id for item in self.truth.objects].index(object_id)


def overlaps(one: SceneIndex, other: SceneIndex) -> Array:
    """(one's rows, other's rows): IoU in the map's frame, since each room has a frame of its own."""
    return BoxPairs(_in_map(one)[:, None], _in_map(other)).iou


def count_label_stats(rooms: Sequence[LabelledRoom], base: ScorerWeights) -> ScorerWeights:
    """`base` with these rooms' counts added. Sizes are replaced for the kinds that the rooms have enough of."""
    called = _counted((pair for room in rooms for pair in _namings(room)), base.called)
    confused = _counted((pair for room in rooms for pair in _confusions(room)), base.confused)
    return replace(base, sizes=base.sizes | _sizes(rooms), called=called, confused=confused)


def _sizes(rooms: Sequence[LabelledRoom]) -> dict[str, Array]:
    builds = defaultdict(list)
    for room in rooms:
        for item, measures in zip(room.truth.objects, room.truth.builds, strict=True):
            for name in main_names(item.label):
                builds[name].append(measures)
    return {name: _mean_and_spread(np.array(rows)) for name, rows in builds.items() if len(rows) >= _FEWEST_BOXES}


def _mean_and_spread(builds: Array) -> Array:
    """A spread is drawn towards the usual one, as if four more boxes had been seen."""
    variance = (builds.var(axis=0) * len(builds) + 4 * _USUAL_SPREAD**2) / (len(builds) + 4)
    return np.concatenate([builds.mean(axis=0), np.sqrt(variance)])


def _namings(room: LabelledRoom) -> set[tuple[str, str]]:
    """Once a room, so that one much-described object is not taken for a habit of speech."""
    said = ((parse(text, room.truth.vocabulary).target.noun, object_id) for text, object_id in room.commands)
    return {(noun, room.truth.objects[room.row_of(object_id)].label) for noun, object_id in said if noun}


def _confusions(room: LabelledRoom) -> Iterable[tuple[str, str]]:
    for detected in room.detected:
        for item, iou in zip(detected.objects, overlaps(detected, room.truth), strict=True):
            yield item.label, room.truth.objects[iou.argmax()].label if iou.max() > 0.25 else "nothing"


def _counted(pairs: Iterable[tuple[str, str]], earlier: Counts) -> Counts:
    counts = defaultdict(Counter[str], {name: Counter(others) for name, others in earlier.items()})
    for one, other in pairs:
        if (names := main_names(one)) and (other_names := main_names(other)):
            counts[names[0]][other_names[0]] += 1
    return {name: dict(sorted(others.items())) for name, others in sorted(counts.items()) if others.total() > 1}


def _in_map(room: SceneIndex) -> BoxArray:
    centers, sizes, yaws = zip(*((item.center, item.size, item.yaw) for item in room.objects), strict=True)
    return BoxArray.of(np.array(centers), np.array(sizes), np.array(yaws))
