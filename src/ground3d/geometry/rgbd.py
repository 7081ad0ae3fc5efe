"""Defines an RGB-D frame: a colour image and a depth image with their cameras."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ground3d.geometry.arrays import Image, Points, transform
from ground3d.geometry.camera import Camera


@dataclass(frozen=True, eq=False, kw_only=True)
class RgbdFrame:
    """Holds both images. Each has its own camera, with intrinsics and pose, since they often differ in size."""

    color: Image
    depth: NDArray[np.float32]  # (H, W), metres along the optical axis; NaN where nothing was measured
    color_camera: Camera
    depth_camera: Camera
    stamp: float  # seconds

    def points(self) -> Points:
        """Return the (N, 3) world points of the pixels that have a depth, row by row."""
        rows, columns = np.nonzero(np.isfinite(self.depth))
        rays = np.stack([columns, rows, np.ones_like(rows)], axis=1) @ np.linalg.inv(self.depth_camera.intrinsic).T
        return transform(np.linalg.inv(self.depth_camera.world_to_camera), rays * self.depth[rows, columns, None])
