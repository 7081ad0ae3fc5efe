"""Revises `label_prior`'s probabilities by what the other objects seem to be: a small box by a toilet is its paper.

training/fit_label_context.py trains the network on ScanNet's labels (Dai et al.) and writes label_context.npz.
"""

import numpy as np
from scipy.special import log_softmax

from ground3d.detection.label_prior import BATCH_SIZE, apply_layer, load_network
from ground3d.geometry.arrays import Floats
from ground3d.geometry.box_array import BoxArray, BoxPairs

PRIOR_WEIGHT = 0.9  # on the log-probabilities that are revised
_RANGES = (0.3, 3.0)  # metres over which a neighbour's say fades: what touches the box, and what shares its room
_SAME_OBJECT_IOU = 0.25
_FILE = "label_context.npz"


def revise_by_context(
    log_probabilities: Floats, boxes: BoxArray, neighbours: BoxArray, neighbour_probabilities: Floats
) -> Floats:
    """Return the boxes' revised log-probabilities, as (boxes, labels).

    Args:
        neighbours: The room's likely objects. One that overlaps a box much is taken for the box itself, and ignored.
        neighbour_probabilities: (neighbours, labels). A row sums to the probability that it is an object at all.
    """
    weights, logits = load_network(_FILE), PRIOR_WEIGHT * log_probabilities
    for start in range(0, len(boxes), BATCH_SIZE):
        rows = slice(start, start + BATCH_SIZE)
        hidden = apply_layer(weights, "hidden", context_features(boxes[rows], neighbours, neighbour_probabilities))
        logits[rows] += apply_layer(weights, "output", hidden.clip(0))
    return np.asarray(log_softmax(logits, axis=1))


def context_features(boxes: BoxArray, neighbours: BoxArray, neighbour_probabilities: Floats) -> Floats:
    """Return how much of each label there is around each box, at each range."""
    pairs = BoxPairs(boxes[:, None], neighbours[None])
    gaps = np.where(pairs.iou < _SAME_OBJECT_IOU, pairs.gap, np.inf)
    return np.asarray(np.sqrt(np.hstack([np.exp(-gaps / reach) @ neighbour_probabilities for reach in _RANGES])))


def distinctive_labels() -> frozenset[str]:
    """Return the labels that geometry alone often gets right, of things large enough to stand out in a scan."""
    return frozenset(load_network(_FILE)["distinctive"].tolist())
