"""Defines a pinhole camera in the ROS optical frame (x right, y down, z ahead), and the RGB-D frame that it takes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ground3d.geometry.arrays import Floats, Image, Matrix, Pixels, Points, transform

_EPSILON = 1e-9


@dataclass(frozen=True, eq=False)
class Camera:
    """Holds a pose and intrinsics. As in ROS and OpenCV, whole pixel coordinates lie at the centres of pixels."""

    intrinsic: Matrix
    world_to_camera: Matrix
    width: int
    height: int

    @property
    def eye(self) -> Floats:
        return -self.world_to_camera[:3, :3].T @ self.world_to_camera[:3, 3]

    @property
    def projection(self) -> Matrix:
        """The (3, 4) matrix from the world to homogeneous pixel coordinates."""
        return self.intrinsic @ self.world_to_camera[:3]


def look_at(eye: ArrayLike, gaze: ArrayLike, width: int, height: int, field_of_view: float) -> Camera:
    """Return a camera with no roll. `field_of_view` is horizontal. Looking straight down, +y is up in the image."""
    position = np.asarray(eye, np.float64)
    ahead = _unit(np.asarray(gaze, np.float64) - position, otherwise=(0.0, 0.0, -1.0))
    right = _unit(np.cross(ahead, (0.0, 0.0, 1.0)), otherwise=(1.0, 0.0, 0.0))
    focal = width / 2 / np.tan(field_of_view / 2)
    return camera_at(position, [right, np.cross(ahead, right), ahead], width, height, focal)


def camera_at(eye: Floats, axes: ArrayLike, width: int, height: int, focal: float) -> Camera:
    """Return a camera whose right, down and ahead are the rows of `axes`."""
    world_to_camera = np.eye(4)
    world_to_camera[:3, :3] = axes
    world_to_camera[:3, 3] = -world_to_camera[:3, :3] @ eye
    intrinsic = np.array([[focal, 0.0, (width - 1) / 2], [0.0, focal, (height - 1) / 2], [0.0, 0.0, 1.0]])
    return Camera(intrinsic, world_to_camera, width, height)


def project(camera: Camera, points_world: Points) -> tuple[Pixels, Floats]:
    """Return the pixels and depths of points. Those behind the camera get a negative depth, for callers to mask."""
    points_camera = transform(camera.world_to_camera, points_world)
    depths = points_camera[:, 2]
    divisors = np.where(np.abs(depths) < _EPSILON, _EPSILON, depths)
    return (points_camera @ camera.intrinsic[:2].T) / divisors[:, None], depths


def _unit(direction: Floats, otherwise: ArrayLike) -> Floats:
    length = np.linalg.norm(direction)
    return np.asarray(direction / length if length > _EPSILON else otherwise, np.float64)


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
