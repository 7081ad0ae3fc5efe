"""Says how likely each label is for a box, from its size, its height, its neighbours, the walls and its colour.

A small network reads each of the box's nearest neighbours, pools what it finds, and classifies the box with that.
training/fit_label_prior.py trains it on ScanNet's labels (Dai et al.) and writes label_prior.npz. No feature depends on
the map's origin or yaw.
"""

from collections.abc import Sequence
from functools import cache, partial
from importlib.resources import files
from typing import TypeAlias

import numpy as np
from scipy.special import softmax

from ground3d.geometry.arrays import Floats
from ground3d.geometry.box import Box
from ground3d.geometry.box_array import Array, BoxArray, BoxPairs

Color: TypeAlias = Sequence[float] | Floats

NEIGHBOURS = 10  # the nearest ones are read
_MAX_GAP = 1.5  # metres; a neighbour or a wall further off says nothing
_SAME_BOX_IOU = 0.5
_MIN_SIDE = 0.1  # metres, as in a fitted box
_MAX_LENGTH = 8.0  # metres; the network has seen nothing longer or higher
_TAIL = 0.02  # the share of the probability that ignores the geometry, so that no label is ruled out
BATCH_SIZE = 512  # boxes, which bounds the memory of the pairs


def known_labels() -> tuple[str, ...]:
    """Return the labels, in the order of the columns of `label_log_probabilities`."""
    return tuple(_weights()["labels"].tolist())


def label_frequencies() -> Floats:
    """Return each label's share of the objects in a room. All are above zero, and they sum to 1."""
    counts = _weights()["counts"].astype(float)
    return np.asarray(counts / counts.sum())


def label_log_probabilities(
    boxes: Sequence[Box],
    neighbours: Sequence[Box],
    walls: Sequence[Box],
    floor_height: float,
    colors: Sequence[Color | None] | Floats | None = None,
) -> Floats:
    """Return log p(label | geometry), given that the box holds one object, as (boxes, labels).

    Args:
        neighbours: The room's likely objects. They may include `boxes`: one that is nearly the box itself is ignored.
        walls: A thin box for each wall that is known, if any.
        floor_height: The z of the floor.
        colors: Each box's mean RGB from 0 to 255, or None where it is unknown.
    """
    if colors is not None and len(colors) != len(boxes):
        raise ValueError(f"There are {len(colors)} colours for {len(boxes)} boxes. Give one for each, or None.")
    rgb = np.full((len(boxes), 3), np.nan)
    for row, color in enumerate(() if colors is None else colors):
        rgb[row] = np.nan if color is None else color
    subjects, others, wall_array = (above_floor(group, floor_height) for group in (boxes, neighbours, walls))
    return classify_boxes(subjects, others, wall_array, rgb)


def classify_boxes(boxes: BoxArray, neighbours: BoxArray, walls: BoxArray, rgb: Floats) -> Floats:
    """Return `label_log_probabilities` for arrays in which the floor is at zero. `rgb` is NaN where it is unknown."""
    logits = np.zeros((len(boxes), len(known_labels())))
    for start in range(0, len(boxes), BATCH_SIZE):
        rows = slice(start, start + BATCH_SIZE)
        own = box_features(boxes[rows], walls, rgb[rows])
        logits[rows] = _forward(own, neighbour_features(boxes[rows], neighbours))
    tail = np.sqrt(label_frequencies())
    return np.asarray(np.log((1 - _TAIL) * softmax(logits, axis=1) + _TAIL * tail / tail.sum()))


def above_floor(boxes: Sequence[Box], floor_height: float) -> BoxArray:
    """Return the boxes as an array in which the floor is at zero."""
    centers, sizes = (np.reshape([getattr(box, field) for box in boxes], (-1, 3)) for field in ("center", "size"))
    return BoxArray.of(centers - (0, 0, floor_height), sizes.clip(_MIN_SIDE), np.array([box.yaw for box in boxes]))


def box_features(boxes: BoxArray, walls: BoxArray, rgb: Floats) -> Array:
    """Return each box's shape, its place by the walls and its colour. `rgb` is NaN where it is unknown."""
    has_color = np.isfinite(rgb).all(axis=1, keepdims=True)
    red, green, blue = np.log(np.where(has_color, rgb, 100).clip(0, 255).T + 20)
    color = np.column_stack([2 * (red + green + blue) / 3 - 9.5, 6 * (red - green), 3 * (red + green) - 6 * blue])
    return np.column_stack([_shapes(boxes), _wall_features(boxes, walls), has_color, has_color * color.clip(-4, 4)])


def neighbour_features(boxes: BoxArray, neighbours: BoxArray) -> Array:
    """Return how each box relates to its nearest neighbours, as (boxes, at most NEIGHBOURS, features).

    The first feature is 1 for a neighbour that counts, and 0 for one that is too far off or is the box itself.
    """
    every = BoxPairs(boxes[:, None], neighbours[None])
    remoteness = np.where(every.iou > _SAME_BOX_IOU, np.inf, every.gap + 0.1 * every.distance)
    nearest = np.argsort(remoteness, axis=1, kind="stable")[:, :NEIGHBOURS]
    box, other = boxes[:, None], neighbours[nearest]
    pairs, shapes = BoxPairs(box, other), _shapes(other)
    relations = [
        (pairs.iou <= _SAME_BOX_IOU) & (pairs.gap < _MAX_GAP),
        np.log(pairs.floor_gap.clip(max=_MAX_GAP) + 0.1) + 1,
        np.log(np.abs(pairs.offset).clip(max=_MAX_LENGTH) + 0.2),
        2 * pairs.shared_footprint / box.footprint,
        2 * pairs.shared_footprint / other.footprint,
        np.tanh(4 * (box.bottom - other.top)),
        np.tanh(4 * (other.bottom - box.top)),
        np.tanh(4 * (box.top - other.top)),
        np.tanh(4 * (box.bottom - other.bottom)),
        2 * np.exp(-np.square(shapes - _shapes(box)).sum(axis=2)),
    ]
    return np.concatenate([np.stack(relations, axis=2), shapes], axis=2)


def _shapes(boxes: BoxArray) -> Array:
    """Return each box's sides and the heights of its bottom and top, on scales of about -2 to 2."""
    sides = np.stack([boxes.long_side, boxes.short_side, boxes.height], axis=-1).clip(max=_MAX_LENGTH)
    heights = np.stack([boxes.bottom, boxes.top], axis=-1).clip(-0.1, 3)
    return np.concatenate([1.5 * np.log(sides + 0.03) + 1, 2.5 * np.log(heights + 0.5) - 0.5], axis=-1)


def _wall_features(boxes: BoxArray, walls: BoxArray) -> Array:
    """Return whether a wall is near, how far the nearest one and the nearest across it are, and how the box lies."""
    if not len(walls):
        return np.zeros((len(boxes), 6))
    direction = np.where(walls.length >= walls.width, walls.axis, 1j * walls.axis)
    local = (boxes.position[:, None] - walls.position) / direction
    distances = np.hypot((np.abs(local.real) - walls.long_side / 2).clip(0), local.imag)
    distance, along = distances.min(axis=1), direction[distances.argmin(axis=1)]
    is_across = np.abs((direction / along[:, None]).imag) > 0.7
    breadth, depth = boxes.reach(along), boxes.reach(1j * along)
    to_corner = np.where(is_across, distances, np.inf).min(axis=1) - breadth
    is_near = distance - depth < _MAX_GAP
    features = [
        np.ones(len(boxes)),
        is_near,
        np.log(distance.clip(max=_MAX_GAP) + 0.1) + 1,
        np.log((distance - depth).clip(-0.1, _MAX_GAP) + 0.2) + 1,
        np.log(to_corner.clip(0, _MAX_GAP) + 0.2),
        is_near * np.log(breadth / depth).clip(-3, 3),
    ]
    return np.column_stack(features)


def _forward(own: Array, related: Array) -> Array:
    """Return the network's logits. `Network` in the training script is the same in torch."""
    layer = partial(apply_layer, _weights())
    pairs = (layer("pair", related) + layer("subject", own)[:, None]).clip(0)
    pairs = layer("relation", pairs).clip(0) * related[:, :, :1]
    pooled = np.column_stack([own, pairs.max(axis=1, initial=0), pairs.sum(axis=1) / NEIGHBOURS])
    return layer("output", layer("second", layer("first", pooled).clip(0)).clip(0))


def apply_layer(weights: dict[str, Array], name: str, values: Array) -> Array:
    """Return the output of the linear layer that torch stored under `name`."""
    return np.asarray(values.astype(np.float32) @ weights[f"{name}.weight"].T + weights[f"{name}.bias"])


def _weights() -> dict[str, Array]:
    return load_network("label_prior.npz")


@cache
def load_network(file_name: str) -> dict[str, Array]:
    """Return the arrays of a network that is stored beside this module."""
    with (files(__package__) / file_name).open("rb") as file, np.load(file) as stored:
        return {name: array.astype(np.float32) if array.dtype.kind == "f" else array for name, array in stored.items()}
