"""Builds small scenes of labelled boxes."""

from dataclasses import replace

import numpy as np

from ground3d import Scene
from ground3d.geometry.cloud import Cloud
from ground3d.io.rows import object_from_row
from ground3d.world.objects import ObjectTable

SIZES = {
    "chair": (0.5, 0.5, 0.9),
    "desk": (1.4, 0.7, 0.75),
    "table": (1.2, 0.8, 0.75),
    "cup": (0.08, 0.08, 0.1),
    "lamp": (0.3, 0.3, 0.5),
    "door": (0.9, 0.1, 2.0),
    "window": (1.2, 0.1, 1.2),
    "couch": (2.0, 0.9, 0.8),
    "box": (0.4, 0.4, 0.3),
    "trash can": (0.3, 0.3, 0.4),
    "plant": (0.4, 0.4, 0.9),
}


def thing(label, x, y, bottom=0.0, size=None, **fields):
    size = size or SIZES[label]
    return {"label": label, "center": (x, y, bottom + size[2] / 2), "size": size, **fields}


def walls(half=3.0):
    sides = [((0, offset), (2 * half, 0.1, 2.5)) for offset in (-half, half)]
    sides += [((offset, 0), (0.1, 2 * half, 2.5)) for offset in (-half, half)]
    return [thing("wall", *position, size=size) for position, size in sides]


def scene_of(*things, cloud=None):
    """Return a scene in which each object's id is its index among the arguments."""
    return Scene(
        cloud or Cloud(), ObjectTable(object_from_row(id=index, **fields) for index, fields in enumerate(things))
    )


def with_field(scene, name, values):
    """Return the scene with one field of some objects replaced. `values` are by id."""
    rows = (replace(item, **{name: values[item.id]}) if item.id in values else item for item in scene.objects)
    return replace(scene, objects=ObjectTable(rows, scene.objects.deleted))


def scattered(count, seed=0):
    """Return a scene of coloured furniture, placed at random at an office's density."""
    rng, labels, side = np.random.default_rng(seed), list(SIZES), 0.6 * np.sqrt(count)
    kinds = [labels[index % len(labels)] for index in range(count)]
    return scene_of(
        *(
            thing(
                label,
                *rng.uniform(-side, side, 2).tolist(),
                bottom=0.75 * (label in ("cup", "lamp", "window")),
                size=tuple((SIZES[label] * rng.uniform(0.8, 1.2, 3)).tolist()),
                color=tuple(rng.integers(256, size=3).tolist()),
            )
            for label in kinds
        )
    )
