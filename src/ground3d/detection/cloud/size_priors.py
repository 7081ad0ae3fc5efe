"""The usual size, height and distance from a wall of each kind of object, in size_priors.yaml."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
import yaml
from scipy.special import logsumexp

from ground3d.geometry.arrays import Floats, Indices, yaw_rotation
from ground3d.geometry.box import Box

UNNAMED = "object"
OFFSETS = np.array([0.08, 0.08, 0.05, 0.3, 0.2])  # metres added before the log, about what a scan blurs
_FAR_FROM_WALLS = 1.0
_TAILS = 6  # degrees of freedom of Student's t, since a scan often holds only a part of an object


@dataclass(frozen=True, eq=False)
class Kinds:
    """A row for each usual build."""

    names: list[str]
    kind: Indices
    count: Floats
    middle: Floats
    spread: Floats

    def log_densities(self, builds: Floats) -> Floats:
        """(builds, kinds): how common it is for an object to be of that kind and that build."""
        each = log_likelihoods(builds, self.middle, self.spread) + np.log(self.count / self.count.sum())
        return np.column_stack([logsumexp(each[:, self.kind == kind], axis=1) for kind in range(len(self.names))])


@cache
def known_kinds() -> Kinds:
    content = yaml.load((files(__package__) / "size_priors.yaml").read_bytes(), yaml.CSafeLoader)
    rows = [(kind, *row) for kind, usual in enumerate(content.values()) for row in usual]
    kind, count, metres, spread = map(np.array, zip(*rows, strict=True))
    return Kinds(list(content), kind, count, np.log(metres + OFFSETS), spread)


def log_likelihoods(builds: Floats, middle: Floats, spread: Floats) -> Floats:
    distances = (((builds[:, None] - middle) / spread) ** 2).sum(axis=2)
    return np.asarray(-(_TAILS + len(OFFSETS)) / 2 * np.log1p(distances / _TAILS) - np.log(spread).sum(axis=1))


def builds_of(boxes: Sequence[Box], tops: Floats, walls: Sequence[Box]) -> Floats:
    """Logs of each box's length, width and height, of its top above the floor, and of its centre's way to a wall."""
    centres, sizes = (np.reshape([getattr(box, field) for box in boxes], (-1, 3)) for field in ("center", "size"))
    gaps = np.full(len(boxes), _FAR_FROM_WALLS)
    for wall in walls:
        outside = (np.abs((centres - wall.center) @ yaw_rotation(wall.yaw)) - np.divide(wall.size, 2)).clip(0)
        gaps = np.minimum(gaps, np.hypot(outside[:, 0], outside[:, 1]))
    metres = np.column_stack([sizes[:, :2].max(axis=1), sizes[:, :2].min(axis=1), sizes[:, 2], tops.clip(0), gaps])
    return np.asarray(np.log(metres + OFFSETS))
