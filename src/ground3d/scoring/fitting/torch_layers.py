"""Implements the re-ranker's layers with torch, and the optimiser that trains them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from ground3d.geometry.box_array import Array
from ground3d.scoring.reranker.batch import CLAUSE_POSITION
from ground3d.scoring.reranker.network import WIDTH
from ground3d.scoring.reranker.tokens import PADDING

_DROPOUT = 0.1
_MASK_SIZE = 4_000_000
_OUTPUT_LAYERS = ("score", "clause_weights", "true_label")
_ADAM_RATE, _MUON_RATE, _WEIGHT_DECAY = 2e-3, 1e-2, 0.05


class TorchLayers:
    """Implements `Layers` for training. A parameter that `parameters` lacks is made at random on first use."""

    def __init__(self, parameters: dict[str, Array], seed: int) -> None:
        self.parameters = {name: torch.tensor(values, requires_grad=True) for name, values in parameters.items()}
        self.random = np.random.default_rng(seed)
        # Drawing a new mask each time would take a fifth of the training, so each is a slice of this one.
        self._mask = torch.from_numpy((self.random.random(_MASK_SIZE) > _DROPOUT) / (1 - _DROPOUT)).float()

    def embedding(self, name: str, rows: torch.Tensor) -> torch.Tensor:
        table = self._parameter(name, lambda: self.random.normal(0, 0.3, (CLAUSE_POSITION + 1, WIDTH)))
        return functional.embedding(rows, table, padding_idx=PADDING if name == "tokens" else None)

    def linear(self, name: str, x: torch.Tensor, size: int) -> torch.Tensor:
        spread = (0.06 if name in _OUTPUT_LAYERS else 0.6) / x.shape[-1] ** 0.5
        weight = self._parameter(f"{name}.weight", lambda: self.random.normal(0, spread, (size, x.shape[-1])))
        return functional.linear(x, weight, self._parameter(f"{name}.bias", lambda: np.zeros(size)))

    def norm(self, name: str, x: torch.Tensor) -> torch.Tensor:
        weight = self._parameter(f"{name}.weight", lambda: np.ones(WIDTH))
        return functional.layer_norm(x, [WIDTH], weight, self._parameter(f"{name}.bias", lambda: np.zeros(WIDTH)))

    def relu(self, x: torch.Tensor) -> torch.Tensor:
        return x.relu()

    def softmax(self, x: torch.Tensor) -> torch.Tensor:
        return x.softmax(-1)

    def dropout(self, x: torch.Tensor) -> torch.Tensor:
        start = int(self.random.integers(_MASK_SIZE - x.numel()))
        return x * self._mask[start : start + x.numel()].view(x.shape)

    def concatenate(self, parts: Sequence[torch.Tensor]) -> torch.Tensor:
        return torch.cat(list(parts), -1)

    def _parameter(self, name: str, initial: Callable[[], Array]) -> torch.Tensor:
        if name not in self.parameters:
            self.parameters[name] = torch.tensor(initial(), dtype=torch.float32, requires_grad=True)
        return self.parameters[name]


class Optimiser:
    """Updates the hidden layers' matrices with Muon, which orthogonalises their momentum, and the rest with AdamW."""

    def __init__(self, parameters: dict[str, torch.Tensor]) -> None:
        self._parameters = parameters
        self._momenta = {
            name: torch.zeros_like(values)
            for name, values in parameters.items()
            if values.ndim == 2 and name.endswith(".weight") and not name.startswith(_OUTPUT_LAYERS)
        }
        others = [values for name, values in parameters.items() if name not in self._momenta]
        groups = [
            {"params": [values for values in others if values.ndim == ndim], "weight_decay": decay}
            for ndim, decay in ((1, 0.0), (2, _WEIGHT_DECAY))
        ]
        self._adam = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)

    def step(self, pace: float) -> None:
        """Use up the gradients. `pace` is the share of the full learning rates."""
        torch.nn.utils.clip_grad_norm_(self._parameters.values(), 1.0, foreach=True)
        for group in self._adam.param_groups:
            group["lr"] = pace * _ADAM_RATE
        self._adam.step()
        for name, momentum in self._momenta.items():
            matrix, rate = self._parameters[name], pace * _MUON_RATE
            assert matrix.grad is not None
            update = _orthogonalised(matrix.grad.lerp(momentum.lerp_(matrix.grad, 0.05), 0.95).numpy())
            scale = max(1, matrix.shape[0] / matrix.shape[1]) ** 0.5
            matrix.data.mul_(1 - rate * _WEIGHT_DECAY).sub_(torch.from_numpy(update), alpha=rate * scale)
        for values in self._parameters.values():
            values.grad = None

    def state(self) -> dict[str, Any]:
        return {"parameters": self._parameters, "momenta": self._momenta, "adam": self._adam.state_dict()}

    def restore(self, state: dict[str, Any]) -> None:
        for name, values in state["parameters"].items():
            self._parameters[name].data.copy_(values)
        self._momenta = state["momenta"]
        self._adam.load_state_dict(state["adam"])


def _orthogonalised(matrix: Array) -> Array:
    """Bring the singular values near 1, by five Newton-Schulz steps."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    matrix = matrix / (np.linalg.norm(matrix) + np.float32(1e-7))
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return np.asarray(matrix)
