"""Counts, in labelled rooms, the sizes of things, what people call them, and what detectors mistake them for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ground3d.geometry.box_array import Array, BoxArray, BoxPairs
from ground3d.language.label_match import canonical_names
from ground3d.language.parser import parse
from ground3d.scene import Scene
from ground3d.scoring.scene_index import index_of
from ground3d.scoring.weights import Counts, ScorerWeights

MIN_IOU = 0.25  # at which a detected box is a true object
_MIN_BOXES = 6  # of a kind, for its sizes to be kept
_PRIOR_STD = 0.35


@dataclass(frozen=True)
class LabelledRoom:
    """Holds one room's training data."""

    truth: Scene
    detected: Sequence[Scene]  # the same room as each detector saw it
    commands: Sequence[tuple[str, int]]  # each with the id of its true object
    name: str = ""

    def row_of(self, object_id: int) -> int:
        """Return the row of a true object in the true scene's index."""
        return [item.id for item in index_of(self.truth).objects].index(object_id)


def iou_matrix(first: Scene, second: Scene) -> Array:
    """Return the IoU of each row of one index with each of the other's. It is taken in the map's frame."""
    return BoxPairs(_in_map(first)[:, None], _in_map(second)).iou


def credits_of(iou: Array) -> Array:
    """Return how right a box is as an answer: half for each of ScanRefer's two thresholds that it reaches."""
    return np.asarray((1.0 * (iou >= MIN_IOU) + (iou >= 0.5)) / 2)


def count_label_stats(rooms: Sequence[LabelledRoom], base: ScorerWeights) -> ScorerWeights:
    """Return `base` with these rooms' counts added, and new sizes for the labels that have enough boxes."""
    called = _count_pairs((pair for room in rooms for pair in _noun_label_pairs(room)), base.called)
    confused = _count_pairs((pair for room in rooms for pair in _confusions(room)), base.confused)
    return replace(base, sizes=base.sizes | _sizes(rooms), called=called, confused=confused)


def _sizes(rooms: Sequence[LabelledRoom]) -> dict[str, Array]:
    samples = defaultdict(list)
    for room in rooms:
        truth = index_of(room.truth)
        for item, measures in zip(truth.objects, truth.size_features, strict=True):
            for name in canonical_names(item.label):
                samples[name].append(measures)
    return {name: _mean_and_std(np.array(rows)) for name, rows in samples.items() if len(rows) >= _MIN_BOXES}


def _mean_and_std(size_features: Array) -> Array:
    """Return the means, then standard deviations that are drawn towards the prior as if by four more boxes."""
    variance = (size_features.var(axis=0) * len(size_features) + 4 * _PRIOR_STD**2) / (len(size_features) + 4)
    return np.concatenate([size_features.mean(axis=0), np.sqrt(variance)])


def _noun_label_pairs(room: LabelledRoom) -> set[tuple[str, str]]:
    """Return each (noun, true label) once, so that one much-described object is not taken for a habit of speech."""
    truth = index_of(room.truth)
    said = ((parse(text, truth.vocabulary).target.noun, object_id) for text, object_id in room.commands)
    return {(noun, truth.objects[room.row_of(object_id)].label) for noun, object_id in said if noun}


def _confusions(room: LabelledRoom) -> Iterable[tuple[str, str]]:
    truth = index_of(room.truth)
    for detected in room.detected:
        for item, iou in zip(index_of(detected).objects, iou_matrix(detected, room.truth), strict=True):
            yield item.label, truth.objects[iou.argmax()].label if iou.max() > MIN_IOU else "nothing"


def _count_pairs(pairs: Iterable[tuple[str, str]], earlier: Counts) -> Counts:
    counts = defaultdict(Counter[str], {name: Counter(others) for name, others in earlier.items()})
    for one, other in pairs:
        if (names := canonical_names(one)) and (other_names := canonical_names(other)):
            counts[names[0]][other_names[0]] += 1
    return {name: dict(sorted(others.items())) for name, others in sorted(counts.items()) if others.total() > 1}


def _in_map(scene: Scene) -> BoxArray:
    centers, sizes, yaws = zip(*((item.center, item.size, item.yaw) for item in index_of(scene).objects), strict=True)
    return BoxArray.of(np.array(centers), np.array(sizes), np.array(yaws))
