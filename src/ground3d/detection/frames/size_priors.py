"""Models the usual size, height and distance from a wall of each class of object, from size_priors.yaml."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
import yaml
from scipy.special import logsumexp

from ground3d.detection.cloud.segmentation import Segmentation
from ground3d.geometry.arrays import Floats, Indices, yaw_rotation
from ground3d.geometry.box import Box

OFFSETS = np.array([0.08, 0.08, 0.05, 0.3, 0.2])  # metres added before the log, about what a scan blurs
_MAX_WALL_DISTANCE = 1.0
_DEGREES_OF_FREEDOM = 6  # heavy tails, since a scan often holds only a part of an object


@dataclass(frozen=True, eq=False)
class SizePriors:
    """Holds a mixture of Student's t distributions for each class. The arrays have a row for each component."""

    names: list[str]
    class_index: Indices
    count: Floats
    mean: Floats
    scale: Floats

    def log_densities(self, sizes: Floats) -> Floats:
        """Return the joint log density of each row of size features and each class, as (rows, classes)."""
        by_component = log_likelihoods(sizes, self.mean, self.scale) + np.log(self.count / self.count.sum())
        return np.column_stack(
            [logsumexp(by_component[:, self.class_index == index], axis=1) for index in range(len(self.names))]
        )


@cache
def load_size_priors() -> SizePriors:
    content = yaml.load((files(__package__) / "size_priors.yaml").read_bytes(), yaml.CSafeLoader)
    rows = [(class_index, *row) for class_index, components in enumerate(content.values()) for row in components]
    class_index, count, metres, scale = map(np.array, zip(*rows, strict=True))
    return SizePriors(list(content), class_index, count, np.log(metres + OFFSETS), scale)


def class_log_densities(room: Segmentation, rows: list[Indices], boxes: list[Box]) -> Floats:
    """Return the log density of each proposal under each class's prior, as (proposals, classes)."""
    tops = np.array([room.floor.height[members].max() for members in rows])
    return load_size_priors().log_densities(size_features(boxes, tops, room.wall_boxes))


def log_likelihoods(sizes: Floats, mean: Floats, scale: Floats) -> Floats:
    distances = (((sizes[:, None] - mean) / scale) ** 2).sum(axis=2)
    return np.asarray(
        -(_DEGREES_OF_FREEDOM + len(OFFSETS)) / 2 * np.log1p(distances / _DEGREES_OF_FREEDOM)
        - np.log(scale).sum(axis=1)
    )


def size_features(boxes: Sequence[Box], tops: Floats, walls: Sequence[Box]) -> Floats:
    """Return the logs of each box's length, width, height, top above the floor, and centre's distance to a wall."""
    centres, sides = (np.reshape([getattr(box, field) for box in boxes], (-1, 3)) for field in ("center", "size"))
    wall_distances = np.full(len(boxes), _MAX_WALL_DISTANCE)
    for wall in walls:
        outside = (np.abs((centres - wall.center) @ yaw_rotation(wall.yaw)) - np.divide(wall.size, 2)).clip(0)
        wall_distances = np.minimum(wall_distances, np.hypot(outside[:, 0], outside[:, 1]))
    metres = np.column_stack(
        [sides[:, :2].max(axis=1), sides[:, :2].min(axis=1), sides[:, 2], tops.clip(0), wall_distances]
    )
    return np.asarray(np.log(metres + OFFSETS))
