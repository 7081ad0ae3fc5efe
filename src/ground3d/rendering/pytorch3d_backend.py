"""Rasterises points with PyTorch3D, as the paper does. It imports nothing of ours, so that Python 3.9 can run it.

PyTorch3D's builds are for that version.
"""

from __future__ import annotations

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from pytorch3d.renderer import PointsRasterizationSettings, PointsRasterizer
from pytorch3d.structures import Pointclouds
from pytorch3d.utils import cameras_from_opencv_projection


def rasterize(
    xyz: NDArray[Any],
    intrinsic: NDArray[Any],
    world_to_camera: NDArray[Any],
    shape: tuple[int, int],
    radius: float,
    near: float,
    device: str = "cpu",
) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """Return the depth (infinite on the background) and point index (-1 there), for discs of `radius` pixels."""

    def batch(values: Any) -> torch.Tensor:
        return torch.tensor(np.asarray(values, np.float32)[None], device=device)

    points_camera = xyz @ world_to_camera[:3, :3].T + world_to_camera[:3, 3]
    rows = np.flatnonzero(points_camera[:, 2] >= near)
    if not len(rows):
        return np.full(shape, np.inf, np.float32), np.full(shape, -1, np.int32)

    # PyTorch3D puts whole coordinates at the corners of pixels, and we at their centres.
    shifted = intrinsic + np.array([[0, 0, 0.5], [0, 0, 0.5], [0, 0, 0]])
    cameras = cameras_from_opencv_projection(batch(np.eye(3)), batch(np.zeros(3)), batch(shifted), batch(shape))
    settings = PointsRasterizationSettings(
        image_size=shape,
        radius=2 * radius / min(shape),
        points_per_pixel=1,
        # On CUDA, bins that are too small drop points, and bins that are too large are slow.
        max_points_per_bin=most_points_in_a_bin(points_camera[rows] @ intrinsic.T, shape, radius),
    )
    fragments = PointsRasterizer(cameras.to(device), settings)(Pointclouds(batch(points_camera[rows])))
    seen = fragments.idx[0, :, :, 0].cpu().numpy()
    depth = fragments.zbuf[0, :, :, 0].cpu().numpy()
    return np.where(seen < 0, np.inf, depth).astype(np.float32), np.where(seen < 0, -1, rows[seen]).astype(np.int32)


def most_points_in_a_bin(projected: NDArray[Any], shape: tuple[int, int], radius: float) -> int:
    """Return a bound on the discs that touch one of PyTorch3D's bins, given their homogeneous pixel coordinates."""
    side = 2 ** max(int(np.ceil(np.log2(max(shape)))) - 4, 4)  # PyTorch3D's default bin size
    reach = int(np.ceil(radius / side)) + 1  # in cells of that side, wherever its bins begin
    edges = [side * np.arange(-reach, size // side + reach + 2) for size in shape[::-1]]
    counts, _ = np.histogramdd(projected[:, :2] / projected[:, 2:], bins=edges)
    windows = np.lib.stride_tricks.sliding_window_view(counts, (2 * reach, 2 * reach))
    return max(int(windows.sum(axis=(2, 3)).max()), 1)
