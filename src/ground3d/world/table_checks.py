"""Checks that an object table and a cloud are of one room, in one frame and one unit."""

import logging

import numpy as np

from ground3d.errors import InputError
from ground3d.geometry.arrays import Points
from ground3d.geometry.cloud import Cloud
from ground3d.world.objects import ObjectTable, SceneObject

_log = logging.getLogger(__name__)

_SAMPLED_BOXES, _SAMPLED_POINTS = 40, 500_000
_MIN_POINTS = 1000  # in fewer, a box may well hold none
_MARGIN = 0.1  # metres


def check_objects_in_cloud(cloud: Cloud, objects: ObjectTable) -> None:
    """Refuse a table none of whose boxes reaches the cloud's bounds. Some may lie outside: maps are often partial."""
    if not cloud or not objects:
        return
    low, high = _aligned_bounds(objects)
    cloud_low, cloud_high = cloud.bounds
    margin = 0.05  # a box may rest on a cloud that shows only the floor
    if not ((low <= cloud_high + margin) & (high >= cloud_low - margin)).all(axis=1).any():
        raise InputError(
            f"The objects lie wholly outside the cloud: they span {_span(low.min(axis=0), high.max(axis=0))} and it "
            f"spans {_span(cloud_low, cloud_high)}. Both must be of one room, in one frame and in metres."
        )


def warn_of_empty_boxes(cloud: Cloud, objects: ObjectTable) -> bool:
    """Warn, and return True, if most boxes hold no point, as when the cloud is in feet or from a later mapping run."""
    if len(cloud) < _MIN_POINTS or not objects:
        return False
    points = np.asfortranarray(cloud.xyz[:: len(cloud) // _SAMPLED_POINTS + 1])
    sampled = [objects[row] for row in range(0, len(objects), len(objects) // _SAMPLED_BOXES + 1)]
    if (share := np.mean([_is_empty(item, points) for item in sampled])) > 0.5:
        _log.warning(
            "The table may not fit the cloud: %.0f %% of its boxes hold no point. Both must be of one room, in one "
            "frame and in metres. For a cloud in feet, set 'units' to 'ft'.",
            100 * share,
        )
    return bool(share > 0.5)


def _is_empty(item: SceneObject, points: Points) -> bool:
    """Return whether a box holds nothing but the floor that it stands on."""
    near = points[np.abs(points[:, 0] - item.center[0]) < np.hypot(*item.size[:2]) / 2 + _MARGIN]
    if item.size[2] > 3 * _MARGIN:
        near = near[near[:, 2] > item.center[2] - item.size[2] / 2 + _MARGIN]
    return not item.contains(near, _MARGIN).any()


def _aligned_bounds(objects: ObjectTable) -> tuple[Points, Points]:
    """Return the lowest and the highest corner of the axis-aligned box around each object."""
    cos, sin = np.abs(np.cos(objects.yaws)), np.abs(np.sin(objects.yaws))
    length, width, height = objects.sizes.T
    half = np.stack([cos * length + sin * width, sin * length + cos * width, height], axis=1) / 2
    return objects.centers - half, objects.centers + half


def _span(low: Points, high: Points) -> str:
    return " to ".join("({:.1f}, {:.1f}, {:.1f})".format(*corner) for corner in (low, high))
