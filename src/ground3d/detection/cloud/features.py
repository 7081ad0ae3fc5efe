"""Weighs named features, as a logistic regression does."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ground3d.geometry.arrays import Floats

Features: TypeAlias = dict[str, NDArray[Any]]
Weights: TypeAlias = dict[str, float]


def log_odds(features: Features, weights: Weights) -> Floats:
    return np.asarray(sum(weight * features[name] for name, weight in weights.items()))
