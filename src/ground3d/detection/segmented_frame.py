"""Defines what is kept of a keyframe for the searches of the room."""

from dataclasses import dataclass
from io import BytesIO

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from ground3d.detection.segmenter import MASK_SIDE
from ground3d.geometry.arrays import Floats, Image, Mask, Points, transform
from ground3d.geometry.camera import Camera


@dataclass(frozen=True, eq=False, kw_only=True)
class SegmentedFrame:
    """Holds a keyframe's picture, and its depth and masks on a square grid of cells over that picture."""

    camera: Camera
    stamp: float
    jpeg: bytes
    depth: NDArray[np.float16]  # (side, side), in metres; NaN where nothing was measured
    packed_masks: NDArray[np.uint8]  # (masks, side * side / 8)
    detected_labels: tuple[tuple[tuple[str, float], ...], ...]  # the detector's scores for each of the first masks

    def picture(self) -> Image:
        return np.asarray(PIL.Image.open(BytesIO(self.jpeg)))

    def masks(self) -> Mask:
        """Return the masks as (masks, cells)."""
        return np.unpackbits(self.packed_masks, axis=1).astype(bool)

    def points(self) -> Points:
        """Return the point that each cell shows, in the map, or NaN."""
        rows, columns = np.indices(self.depth.shape).reshape(2, -1)
        pixels = (np.column_stack([columns, rows]) + 0.5) * cell_size(self.camera) - 0.5
        rays = np.column_stack([pixels, np.ones(len(pixels))]) @ np.linalg.inv(self.camera.intrinsic).T
        return transform(np.linalg.inv(self.camera.world_to_camera), rays * self.depth.reshape(-1, 1))


def cell_size(camera: Camera) -> Floats:
    """Return a cell's width and height in pixels."""
    return np.divide([camera.width, camera.height], MASK_SIDE)
