"""Runs the sparse U-Net that gives each voxel a label and the box of its object. training/detector trains it."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from scipy.special import expit, softmax

from ground3d.detection.cloud.voxels import Voxels
from ground3d.geometry.arrays import Indices

Values: TypeAlias = NDArray[np.float32]
_Pairs: TypeAlias = list[tuple[int, Indices, Indices]]  # a direction, the voxels with a neighbour there, and those

STRUCTURE = ("clutter", "wall", "floor", "ceiling")  # the first labels; they are not objects
_SHIPPED = Path(__file__).with_name("network.safetensors")
_CENTRE = 13  # of the 27 directions
_HEAD_LEVELS = 3
_BOX_MARGIN = 0.02  # metres by which training grew each box


@dataclass(frozen=True, eq=False)
class Votes:
    """Holds what each voxel says of the object that it belongs to."""

    probabilities: Values  # (voxels, labels)
    boxes: Values  # (voxels, 6): the lowest corner and the highest
    quality: Values  # the IoU that it expects its box to have with the true one


@dataclass(frozen=True, eq=False)
class Network:
    """Holds the labels, and a matrix and a bias for each layer. The layers' names give the network's depth."""

    labels: tuple[str, ...]
    tensors: dict[str, Values]

    def __call__(self, voxels: Voxels) -> Votes:
        levels = self._u_net(voxels)
        rows: Indices = np.arange(len(voxels.features))
        gathered = []
        for level in range(_HEAD_LEVELS):
            gathered.append(levels[level][rows])
            rows = voxels.slots[level][rows] // 8
        hidden = _relu(self._linear("head.1", _relu(self._linear("head.0", np.hstack(gathered)))))
        output = self._linear("output", hidden)
        distances = 0.3 * np.exp(output[:, -7:-1].clip(max=4)) - _BOX_MARGIN
        boxes = np.hstack([voxels.centroids - distances[:, :3], voxels.centroids + distances[:, 3:]])
        return Votes(softmax(output[:, :-7], axis=1), boxes, expit(output[:, -1]))

    def _u_net(self, voxels: Voxels) -> list[Values]:
        """Return each level's values, after the way down to the coarsest voxels and the way back up."""
        pairs = [_pairs(table) for table in voxels.neighbours]
        levels = [self._blocks("encoder.0", _relu(self._linear("stem", voxels.features)), pairs[0])]
        for level, slots in enumerate(voxels.slots):
            parents = voxels.neighbours[level + 1].shape[1]
            corners = np.zeros((8 * parents, levels[level].shape[1]), np.float32)
            corners[slots] = levels[level]
            values = _relu(self._linear(f"down.{level}", corners.reshape(parents, -1)))
            levels.append(self._blocks(f"encoder.{level + 1}", values, pairs[level + 1]))
        for level, slots in reversed(list(enumerate(voxels.slots))):
            corners = self._linear(f"up.{level}", levels[level + 1]).reshape(-1, levels[level].shape[1])
            levels[level] = self._blocks(f"decoder.{level}", _relu(levels[level] + corners[slots]), pairs[level])
        return levels

    def _blocks(self, name: str, values: Values, pairs: _Pairs) -> Values:
        """Apply a level's residual blocks."""
        number = 0
        while f"{name}.{number}.first.weight" in self.tensors:
            hidden = _relu(self._convolve(f"{name}.{number}.first", values, pairs))
            values = _relu(values + self._convolve(f"{name}.{number}.second", hidden, pairs))
            number += 1
        return values

    def _convolve(self, name: str, values: Values, pairs: _Pairs) -> Values:
        kernel = self.tensors[f"{name}.weight"].reshape(27, values.shape[1], -1)
        result = values @ kernel[_CENTRE] + self.tensors[f"{name}.bias"]
        for direction, rows, neighbours in pairs:
            result[rows] = result.take(rows, axis=0) + values.take(neighbours, axis=0) @ kernel[direction]
        return np.asarray(result)

    def _linear(self, name: str, values: Values) -> Values:
        return values @ self.tensors[f"{name}.weight"] + self.tensors[f"{name}.bias"]


@cache
def load_network(path: Path = _SHIPPED) -> Network:
    with safe_open(path, "numpy") as stored:
        names = stored.keys()
        tensors = {name: stored.get_tensor(name).astype(np.float32) for name in names}
        return Network(tuple(json.loads(stored.metadata()["labels"])), tensors)


def _pairs(neighbours: NDArray[np.int32]) -> _Pairs:
    rows = {direction: np.flatnonzero(row >= 0) for direction, row in enumerate(neighbours) if direction != _CENTRE}
    return [(direction, own, neighbours[direction, own].astype(np.intp)) for direction, own in rows.items()]


def _relu(values: Values) -> Values:
    return np.maximum(values, 0, out=values)
