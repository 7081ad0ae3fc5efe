"""Makes the data for the evaluation report's top-down pictures: boxes as rows, and a cloud as a small JPEG."""

import base64
import io
from typing import Any

import numpy as np
import PIL.Image
from scipy import ndimage

from ground3d.evaluation.result import Thing
from ground3d.geometry.cloud import Cloud
from ground3d.geometry.floor import floor_level
from ground3d.geometry.objects import SceneObject

_MAX_PIXELS = 480  # along a side
_MAX_POINTS = 500_000
_MAX_HEIGHT = 2.0  # metres; what is higher would hide the room


def footprint(item: SceneObject | Thing) -> list[Any]:
    """Return [id, label, x, y, length, width, yaw]."""
    return [item.id, item.label, *(round(number, 3) for number in (*item.center[:2], *item.size[:2], item.yaw))]


def photograph(cloud: Cloud) -> dict[str, Any]:
    """Return a JPEG of the highest points below head height, and the rectangle that it covers in metres."""
    step = len(cloud) // _MAX_POINTS + 1
    xyz = cloud.xyz[::step]
    height = xyz[:, 2] - floor_level(xyz[:, 2])
    shade = np.repeat((215 - 70 * height.clip(0, _MAX_HEIGHT))[:, None], 3, axis=1)
    rgb = shade.astype(np.uint8) if cloud.rgb is None else cloud.rgb[::step]
    upwards = np.argsort(height)[: np.count_nonzero(height < _MAX_HEIGHT)]
    xy = xyz[upwards, :2].astype(np.float64)
    low, extent = xy.min(axis=0), np.ptp(xy, axis=0)
    cell = max(extent.max() / _MAX_PIXELS, np.sqrt(extent.prod() / len(xy)), 0.005)
    columns, rows = ((xy - low) / cell).astype(int).T
    highest = np.full((rows.max() + 3, columns.max() + 3), -1)
    np.maximum.at(highest, (rows + 1, columns + 1), np.arange(len(xy)))
    squares = ndimage.maximum_filter(highest, (3, 3))  # as dots, the floor would show through a table
    top = np.where(squares < 0, ndimage.grey_closing(squares, (7, 7)), squares)
    pixels = np.where(top[..., None] < 0, 255, rgb[upwards][top]).astype(np.uint8)
    jpeg = io.BytesIO()
    PIL.Image.fromarray(pixels[::-1]).save(jpeg, "JPEG", quality=70)
    return {
        "url": f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}",
        "covers": [*(low - cell).tolist(), top.shape[1] * float(cell), top.shape[0] * float(cell)],
    }
