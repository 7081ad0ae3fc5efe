"""Builds a small office whose cloud fills its boxes."""

import numpy as np

from ground3d import Scene
from ground3d.geometry.cloud import Cloud
from ground3d.world.objects import ObjectTable, SceneObject


def thing(object_id, label, x=0.0, y=0.0, size=(0.6, 0.6, 0.8)):
    return SceneObject(id=object_id, detected_label=label, center=(x, y, size[2] / 2), size=size)


def office(*more):
    """Chair 2 stands by desk 1 and chair 13 far from it. `more` objects are in the table only."""
    objects = [
        thing(0, "floor", size=(6.0, 6.0, 0.02)),
        thing(1, "desk", 2.0, 0.0),
        thing(2, "chair", 1.2, 0.3),
        thing(13, "chair", -0.5, 1.5),
        thing(4, "sofa", 0.0, -2.0),
    ]
    offsets = np.random.default_rng(0).uniform(-0.5, 0.5, (8000, 3))
    xyz = np.concatenate([offsets * item.size + item.center for item in objects])
    return Scene(Cloud.from_finite(xyz, np.full(xyz.shape, 120, np.uint8)), ObjectTable([*objects, *more]), version=7)
