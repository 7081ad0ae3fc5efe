"""Merges detection messages that have queued up, so that each object is applied once, as it was last seen."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from ground3d.errors import InputError
from ground3d.geometry.arrays import Floats, Indices, Mask, Matrix, Points, transform
from ground3d.io.detections_cdr import Detection, Detections, read_detections
from ground3d.io.headers import frame_of, seconds_of
from ground3d.mapping.builder import SceneBuilder

__all__ = ["Detections", "merge_backlog", "read_detections"]

_JITTER = 0.15  # metres that an object of one label may seem to move between two messages, however small it is
_MAX_SHIFT = 0.4  # of a box's shortest side
_MAX_SIZE_RATIO = 1.5  # of two boxes with different labels
_NEIGHBOURS = 4
_SCORE = attrgetter("score")


class _Boxes(NamedTuple):
    centers: Points  # in the map frame
    sides: Floats  # (N, 3), shortest first
    labels: Indices  # the hash of each one's best class

    def where(self, mask: Mask) -> "_Boxes":
        return _Boxes(self.centers[mask], self.sides[mask], self.labels[mask])

    def joined(self, other: "_Boxes") -> "_Boxes":
        return _Boxes(
            np.concatenate([self.centers, other.centers]),
            np.concatenate([self.sides, other.sides]),
            np.concatenate([self.labels, other.labels]),
        )


def merge_backlog(messages: Sequence[Detections], builder: SceneBuilder) -> list[Detections]:
    """Return each message, oldest first, without the detections that a later one repeats.

    An object that only one message has stays in it. So does all that can't be used or placed yet, for the builder to
    wait for or to report.
    """
    if len(messages) < 2:
        return list(messages)
    merged: list[Detections] = []
    later: _Boxes | None = None
    for message in reversed(messages):
        rows, boxes = _usable_boxes(message, builder)
        is_repeated = _are_repeated(boxes, later)
        left_out = set(rows[is_repeated].tolist())
        merged.append(message._replace(rows=[row for index, row in enumerate(message.rows) if index not in left_out]))
        kept = boxes.where(~is_repeated)
        later = later.joined(kept) if later else kept
    return merged[::-1]


def _usable_boxes(message: Detections, builder: SceneBuilder) -> tuple[Indices, _Boxes]:
    """Return which rows of a message have a sound box, and those boxes."""
    numbers = np.array([row.box for row in message.rows], float).reshape(-1, 10)
    is_usable = np.isfinite(numbers).all(axis=1) & (numbers[:, 7:] >= 0).all(axis=1)
    header = message.header
    to_map: Matrix = np.eye(4)
    try:
        to_map = builder.transforms.lookup(builder.map_frame, frame_of(header), seconds_of(header))
    except InputError:
        is_usable[:] = False
    numbers, labels = numbers[is_usable], np.array([_label_hash(row) for row in message.rows], np.int64)
    boxes = _Boxes(transform(to_map, numbers[:, :3]), np.sort(numbers[:, 7:], axis=1), labels[is_usable])
    return np.flatnonzero(is_usable), boxes


def _label_hash(row: Detection) -> int:
    return hash(max(row.hypotheses, key=_SCORE).class_id) if row.hypotheses else 0


def _are_repeated(boxes: _Boxes, later: _Boxes | None) -> Mask:
    """Return which boxes a later one stands for. Each later box stands for one at most, which is the nearest."""
    is_repeated = np.zeros(len(boxes.centers), bool)
    if later is None or not len(later.centers) or not len(boxes.centers):
        return is_repeated
    ranks = range(1, min(_NEIGHBOURS, len(later.centers)) + 1)
    distances, neighbours = map(np.asarray, KDTree(later.centers).query(boxes.centers, list(ranks)))
    # KDTree gives an index past the end for a box that is too far away to have a neighbour.
    neighbours = neighbours.clip(max=len(later.centers) - 1)

    is_in_place = distances <= _MAX_SHIFT * boxes.sides[:, :1]
    has_same_label = later.labels[neighbours] == boxes.labels[:, None]
    ratios = (later.sides[neighbours] + 0.05) / (boxes.sides[:, None] + 0.05)
    has_same_size = ((ratios < _MAX_SIZE_RATIO) & (ratios > 1 / _MAX_SIZE_RATIO)).all(axis=2)
    fits = (has_same_label & (is_in_place | (distances <= _JITTER))) | (has_same_size & is_in_place)

    rows, columns = np.nonzero(fits)
    order = np.lexsort((distances[rows, columns], ~has_same_label[rows, columns]))
    used: set[int] = set()
    for row, other in zip(rows[order].tolist(), neighbours[rows, columns][order].tolist(), strict=True):
        if not is_repeated[row] and other not in used:
            is_repeated[row] = True
            used.add(other)
    return is_repeated
