"""Defines the point cloud."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ground3d.geometry.arrays import Colors, Matrix, Points, transform


@dataclass(frozen=True, eq=False)
class Cloud:
    """Holds finite points, with a colour each or with none. A scene without a cloud holds an empty one."""

    xyz: NDArray[np.float32] = field(default_factory=lambda: np.empty((0, 3), np.float32))
    rgb: Colors | None = None

    @classmethod
    def of_finite(cls, xyz: Points, rgb: Colors | None = None) -> Cloud:
        """Make a cloud of the finite rows. Sensors write NaN or infinity where they saw nothing."""
        with np.errstate(over="ignore", invalid="ignore"):
            points = np.asarray(xyz, np.float32)
        x, y, z = np.isfinite(points).T  # by column, and then `compress`: five times as fast as the plain way
        finite = x & y & z
        return cls(points.compress(finite, axis=0), None if rgb is None else rgb.compress(finite, axis=0))

    def __len__(self) -> int:
        return len(self.xyz)

    @cached_property
    def bounds(self) -> Points:
        """The lowest and the highest corner, (2, 3)."""
        axes = self.xyz.T  # one at a time, which is several times as fast as along axis 0
        return np.array([[axis.min() for axis in axes], [axis.max() for axis in axes]], np.float64)

    @cached_property
    def mean(self) -> NDArray[np.float64]:
        return np.asarray(self.xyz.mean(axis=0, dtype=np.float64))

    def moved(self, matrix: Matrix) -> Cloud:
        """Return the cloud under a (4, 4) rigid transform."""
        return Cloud.of_finite(transform(matrix, self.xyz), self.rgb)
