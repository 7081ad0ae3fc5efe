"""Draws a depth map in colour."""

import numpy as np

from ground3d.drawing.highlights import WHITE
from ground3d.geometry.arrays import Floats, Image
from ground3d.rendering.render import color_ramp

_NEAR_TO_FAR = np.array([(252, 235, 150), (245, 150, 60), (200, 65, 85), (110, 35, 115), (25, 20, 65)])


def draw_depth(depth: Floats) -> Image:
    """Return an image in which near is bright, far is dark, and what is not finite is white."""
    known = np.isfinite(depth)
    image = np.full((*depth.shape, 3), WHITE, np.uint8)
    image[known] = color_ramp(depth[known], _NEAR_TO_FAR)
    return image
