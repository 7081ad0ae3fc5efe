"""Renders a cloud to colour and depth images (the paper's equation 3), with the splat renderer or PyTorch3D."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ground3d.errors import Ground3dError, one_line
from ground3d.geometry.arrays import Colors, Floats, Image, Indices, Mask
from ground3d.geometry.camera import Camera
from ground3d.geometry.cloud import Cloud
from ground3d.torch_support import pick_device

NEAR = 0.05  # metres; a nearer point is not drawn
_WHITE = np.full((1, 3), 255, np.uint8)

# Floor to ceiling, with no white (the background) and no red (the marks).
_HEIGHT_COLORS = np.array([(55, 45, 105), (45, 115, 175), (50, 175, 135), (170, 205, 80), (235, 205, 90)])


@dataclass(frozen=True, eq=False)
class View:
    """Holds a rendered image, and the depth and the point seen at each of its pixels."""

    image: Image
    alpha: Mask  # (H, W): true where a point is seen
    depth: NDArray[np.float32]  # (H, W): metres along the optical axis, infinite on the background
    point_index: NDArray[np.int32]  # (H, W): the cloud's row seen there, or -1
    camera: Camera


@dataclass(frozen=True, eq=False)
class SegmentedView:
    """Holds a view of some objects, its subjects, and which of them each pixel shows."""

    view: View  # without marks
    owner: Indices  # (H, W): the subject seen there, or -1
    areas: Indices  # pixels of each subject


def render(
    cloud: Cloud,
    camera: Camera,
    radius: float,
    backend: Literal["splat", "pytorch3d"] = "splat",
    device: str = "auto",
    *,
    world_radius: float = 0.0,
) -> View:
    """Draw each point as a disc of `radius` pixels, or of `world_radius` metres where that looks larger."""
    from ground3d.rendering.splat import colors_at, splat  # numba is slow to import

    shape = camera.height, camera.width
    if backend == "splat":
        radius_at_1m = world_radius * camera.intrinsic[0, 0]
        depth, point_index = splat(cloud.xyz, camera.projection, shape, radius, radius_at_1m, NEAR)
    elif world_radius:
        raise ValueError("Only the splat renderer sizes discs in metres.")
    else:
        depth, point_index = _rasterize_with_pytorch3d(cloud, camera, radius, device)
    image = colors_at(point_index, np.concatenate([point_colors(cloud), _WHITE]))  # the background's index is -1
    return View(image, point_index >= 0, depth, point_index, camera)


def _rasterize_with_pytorch3d(
    cloud: Cloud, camera: Camera, radius: float, device: str
) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    try:
        from ground3d.rendering.pytorch3d_backend import rasterize
    except ImportError as error:
        raise Ground3dError(
            f"The 'pytorch3d' renderer can't be imported ({one_line(error)}). "
            "Install PyTorch3D, or set 'renderer' to 'splat'."
        ) from error
    shape = camera.height, camera.width
    return rasterize(cloud.xyz, camera.intrinsic, camera.world_to_camera, shape, radius, NEAR, pick_device(device))


def point_colors(cloud: Cloud) -> Colors:
    """Return the cloud's colours, or colours that show height if it has none."""
    return color_ramp(cloud.xyz[:, 2], _HEIGHT_COLORS) if cloud.rgb is None else cloud.rgb


def color_ramp(values: Floats, palette: Indices) -> Colors:
    """Map values, low to high, onto the rows of `palette`. Percentiles keep a few strays from flattening the range."""
    if not len(values):
        return np.empty((0, 3), np.uint8)
    low, high = np.percentile(values, (1, 99))
    stops = np.linspace(low, high + 1e-6, len(palette))
    return np.stack([np.interp(values, stops, channel) for channel in palette.T], axis=1).astype(np.uint8)
