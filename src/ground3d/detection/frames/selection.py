"""Chooses, among overlapping named proposals, those that go in the table."""

from collections.abc import Sequence

import numpy as np

from ground3d.detection.frames.naming import Naming
from ground3d.detection.frames.proposals import Proposals, set_iou
from ground3d.geometry.arrays import Floats, Indices, Mask
from ground3d.geometry.box import Box
from ground3d.geometry.box_array import BoxArray, BoxPairs

OBJECT_IOU = 0.35  # above which two boxes are of one object

_MIN_PROBABILITY = 0.22  # that a proposal is a whole object
_PART_VOLUME, _PART_SURFACE = 0.5, 0.25  # the shares of the smaller of two, past which it is a part of the other
_SMALLER = 0.77  # the largest ratio of a part's surface to its whole's


def select(
    proposals: Proposals, naming: Naming, objectness: Floats, area: Floats, kept_earlier: Sequence[Box]
) -> dict[int, Floats]:
    """Return the proposals to list, the likeliest first, each with its probability of being an object of each label.

    A part of a likelier object is no second object of that kind. It is dropped if that is its best label, and loses its
    score for that label if not, as a cushion that might be a couch does when it lies on one.
    """
    boxes, surfaces = _box_array(proposals.boxes), proposals.members @ area
    pairs = BoxPairs(boxes[:, None], boxes)
    is_nested = pairs.shared_volume > _PART_VOLUME * np.minimum(boxes.volume[:, None], boxes.volume)
    is_nested |= (proposals.members * area) @ proposals.members.T > _PART_SURFACE * np.minimum.outer(surfaces, surfaces)
    is_known = BoxPairs(boxes[:, None], _box_array(kept_earlier)).iou.max(axis=1, initial=0) > OBJECT_IOU
    listed: dict[int, Floats] = {}
    for row in np.argsort(-objectness, kind="stable").tolist():
        wholes = [other for other in listed if is_nested[row, other]]
        is_taken = np.asarray(naming.can_corefer[naming.best[wholes]].any(axis=0))
        scores = objectness[row] * naming.probabilities[row] * ~is_taken
        is_duplicate = is_known[row] or is_taken[naming.best[row]] or (pairs.iou[row, list(listed)] > OBJECT_IOU).any()
        if scores.sum() > _MIN_PROBABILITY and not is_duplicate:
            listed[row] = scores
    return listed


def support_from_parts(proposals: Proposals, naming: Naming, probabilities: Floats, area: Floats) -> Floats:
    """Return how far each proposal holds a smaller, likely one of its own label. A bench's leg looks like a bench."""
    surfaces = proposals.members @ area
    share_held = (proposals.members * area) @ proposals.members.T / surfaces
    same_label = naming.probabilities @ naming.can_corefer @ naming.probabilities.T
    return np.asarray((share_held * (surfaces < _SMALLER * surfaces[:, None]) * same_label * probabilities).max(axis=1))


def suppress(order: Indices, is_duplicate: Mask) -> list[int]:
    """Return the rows that survive non-maximum suppression in this order."""
    kept: list[int] = []
    for row in order.tolist():
        if not is_duplicate[row, kept].any():
            kept.append(row)
    return kept


def overlaps(proposals: Proposals, area: Floats) -> Floats:
    """Return the IoU of each pair of proposals: of their boxes or of their surfaces, whichever is larger."""
    boxes = _box_array(proposals.boxes)
    return np.asarray(
        np.maximum(BoxPairs(boxes[:, None], boxes).iou, set_iou(proposals.members, proposals.members, area))
    )


def _box_array(boxes: Sequence[Box]) -> BoxArray:
    centers, sizes = (np.reshape([getattr(box, part) for box in boxes], (-1, 3)) for part in ("center", "size"))
    return BoxArray.of(centers, sizes, np.array([box.yaw for box in boxes]))
