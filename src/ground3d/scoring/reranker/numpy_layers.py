"""Implements the network's layers with numpy, for all the networks of an ensemble at once.

The arrays are small, so most of the time goes into calling numpy. One pass for the whole ensemble
shares that cost.
"""

from collections.abc import Sequence

import numpy as np

from ground3d.geometry.box_array import Array
from ground3d.scoring.reranker.batch import Batch
from ground3d.scoring.reranker.network import WIDTH, run_network

_AVERAGING = np.full((WIDTH, 1), 1 / WIDTH, np.float32)  # a product is faster than `mean`


class NumpyLayers:
    """Implements `Layers` for inference. An input's first axis has the queries once for each network."""

    def __init__(self, networks: Sequence[dict[str, Array]]) -> None:
        self._count = len(networks)
        self._parameters = {name: _stacked(name, networks) for name in networks[0]}

    def mean_logits(self, batch: Batch) -> Array:
        """Return the networks' mean logits, as (queries, objects)."""
        repeated = Batch(*(np.concatenate([field] * self._count) for field in batch))
        logits, _ = run_network(self, repeated)
        return np.asarray(logits.reshape(self._count, *batch.object_mask.shape).mean(axis=0))

    def embedding(self, name: str, rows: Array) -> Array:
        networks = np.arange(self._count)[:, None]
        vectors = self._parameters[name][networks, rows.reshape(self._count, -1)]
        return np.asarray(vectors.reshape(*rows.shape, -1))

    def linear(self, name: str, x: Array, size: int) -> Array:
        result: Array = x.reshape(self._count, -1, x.shape[-1]) @ self._parameters[f"{name}.weight"]
        result += self._parameters[f"{name}.bias"]
        return result.reshape(*x.shape[:-1], size)

    def norm(self, name: str, x: Array) -> Array:
        result = x.reshape(self._count, -1, WIDTH)
        result = result - result @ _AVERAGING
        result /= np.sqrt((result * result) @ _AVERAGING + 1e-5)
        result *= self._parameters[f"{name}.weight"]
        result += self._parameters[f"{name}.bias"]
        return result.reshape(x.shape)

    def relu(self, x: Array) -> Array:
        return np.asarray(np.maximum(x, 0))

    def softmax(self, x: Array) -> Array:
        # numpy reduces along the first axis much faster than along a short last one.
        columns = x.reshape(-1, x.shape[-1]).T.copy()
        columns -= columns.max(axis=0)
        np.exp(columns, out=columns)
        columns /= columns.sum(axis=0)
        return np.ascontiguousarray(columns.T).reshape(x.shape)

    def dropout(self, x: Array) -> Array:
        return x

    def concatenate(self, parts: Sequence[Array]) -> Array:
        return np.concatenate(parts, axis=-1)


def _stacked(name: str, networks: Sequence[dict[str, Array]]) -> Array:
    """Stack one parameter of each network, in the shape that its layer multiplies by or adds."""
    values = np.stack([np.atleast_2d(network[name]) for network in networks])
    is_matrix = name.endswith(".weight") and networks[0][name].ndim == 2
    return np.ascontiguousarray(values.swapaxes(1, 2)) if is_matrix else values
