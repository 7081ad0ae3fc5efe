"""Measures how proposals overlap, in their boxes and in their surfaces, and suppresses those that repeat another."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from ground3d.detection.cloud.features import Features
from ground3d.detection.cloud.proposals import Proposal
from ground3d.detection.cloud.segmentation import Segmentation
from ground3d.geometry.arrays import Floats, Indices, Mask
from ground3d.geometry.box_array import BoxArray, BoxPairs

_DUPLICATE_IOU, _NEAR_COPY_IOU = 0.3, 0.5
_PART_SHARE = 0.6  # of a part's surface, that lies in the whole
_DECAY = 0.8  # the most that a proposal's score loses to one that shares its surface


@dataclass(frozen=True, eq=False)
class Overlaps:
    """Holds each pair of proposals that overlap, both ways round and sorted by `first`. Each is paired with itself."""

    first: Indices
    second: Indices
    iou: Floats  # of their boxes
    volume_ratio: Floats  # the smaller box's to the larger's
    first_share: Floats  # of the first's surface, that the second has too
    second_share: Floats

    @property
    def starts(self) -> Indices:
        """Return where each proposal's pairs start."""
        return np.flatnonzero(np.diff(self.first, prepend=-1))


def find_overlaps(room: Segmentation, proposals: list[Proposal], boxes: BoxArray) -> Overlaps:
    """Return the overlaps of the proposals of which one has its centre within the sphere around the other's box."""
    count, superpoints = len(proposals), room.superpoints
    centers = np.array([one.box.center for one in proposals])
    near = KDTree(centers).query_ball_point(centers, [np.linalg.norm(one.box.size) / 2 for one in proposals])
    one, other = np.repeat(np.arange(count), [len(each) for each in near]), np.concatenate(list(near))
    first, second = np.divmod(np.union1d(one * count + other, other * count + one), count)

    points = np.concatenate([proposal.rows for proposal in proposals])
    owners = np.repeat(np.arange(count), [len(proposal.rows) for proposal in proposals])
    members = csr_array((superpoints.share[points], (owners, superpoints.of_point[points])), (count, len(superpoints)))
    shared, area = (csr_array(members * superpoints.area) @ members.T)[first, second], members @ superpoints.area
    ratio = boxes.volume[first] / boxes.volume[second]
    iou = BoxPairs(boxes[first], boxes[second]).iou
    return Overlaps(first, second, iou, np.minimum(ratio, 1 / ratio), shared / area[first], shared / area[second])


def rival_features(overlaps: Overlaps, objectness: Floats) -> Features:
    """Return how likely each proposal's best whole, part and near copy are, by the probabilities in `objectness`."""
    other, starts = objectness[overlaps.second], overlaps.starts
    is_whole, is_part = (
        (share > _PART_SHARE) & (overlaps.iou < _DUPLICATE_IOU)
        for share in (overlaps.first_share, overlaps.second_share)
    )
    is_copy = overlaps.iou > _NEAR_COPY_IOU
    return {
        "best whole": np.maximum.reduceat(other * is_whole, starts),
        "best part": np.maximum.reduceat(other * is_part, starts),
        "best large part": np.maximum.reduceat(other * is_part * np.sqrt(overlaps.first_share), starts),
        "best copy": np.maximum.reduceat(other * is_copy, starts),
        "copies": np.log(np.add.reduceat(1.0 * is_copy, starts)),
    }


def suppress(
    overlaps: Overlaps, objectness: Floats, priority: Floats, is_same_kind: Mask, least: float
) -> dict[int, float]:
    """Return the proposals that soft non-maximum suppression keeps, the best first, with the objectness left to each.

    A proposal goes if a kept one has much the same box, or is of its kind and is its part or its whole. Otherwise it
    only loses objectness for the surface that they share, so a couch and its pillow may both stay.

    Args:
        priority: A factor on each proposal's objectness, for the order in which they are kept.
        is_same_kind: For each pair in `overlaps`.
        least: The objectness under which a proposal goes.
    """
    share = np.maximum(overlaps.first_share, overlaps.second_share).clip(max=1)
    is_duplicate = (overlaps.iou > _DUPLICATE_IOU) | (is_same_kind & (share > _PART_SHARE))
    factors = np.where(is_duplicate, 0, 1 - _DECAY * np.sqrt(share * np.sqrt(overlaps.volume_ratio)))
    bounds, left, kept = np.append(overlaps.starts, len(factors)), objectness.copy(), {}
    while (left > least).any():
        best = int(np.argmax((left > least) * left * priority))
        kept[best], pairs = float(left[best]), slice(bounds[best], bounds[best + 1])
        left[overlaps.second[pairs]] *= factors[pairs]  # it is its own duplicate, so it is not chosen again
    return kept
