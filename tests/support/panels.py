"""Builds scenes whose order in depth is known: upright coloured panels, seen from the origin along +y."""

from math import radians

import numpy as np

from ground3d.geometry.camera import look_at
from ground3d.geometry.cloud import Cloud
from ground3d.world.objects import SceneObject

CAMERA = look_at((0, 0, 0), (0, 1, 0), 200, 200, radians(90))


def panel(object_id, x, y, z=0.0):
    return SceneObject(id=object_id, detected_label="panel", center=(x, y, z), size=(0.4, 0.0, 0.4))


def cloud_of(panels):
    """Return the panels' points, each with its panel's id as its red value."""
    side = np.linspace(-0.2, 0.2, 21)
    face = np.array([(x, 0, z) for x in side for z in side])
    xyz = np.concatenate([face + item.center for item in panels])
    return Cloud.from_finite(xyz, np.repeat(np.uint8([(item.id, 0, 0) for item in panels]), len(face), axis=0))
