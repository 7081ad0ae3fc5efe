"""Defines `Snapshot`, checks that its objects lie in its cloud, and refuses to save over a file of another kind."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np

from ground3d.detection.image_text import Embedding
from ground3d.errors import InputError
from ground3d.geometry.arrays import Image, Points
from ground3d.geometry.cloud import Cloud
from ground3d.geometry.objects import ObjectTable

ObjectSource = Literal["none", "table", "detections", "frames", "cloud"]


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Holds a cloud and its objects, as readers and `SceneBuilder` make them. `Scene` adds the public methods."""

    cloud: Cloud = field(default_factory=Cloud)
    objects: ObjectTable = field(default_factory=ObjectTable)
    version: int = 0
    photographs: Mapping[int, Image] = field(default_factory=dict)  # by object id, where a camera saw it
    objects_from: ObjectSource = "none"
    embeddings: Mapping[int, Embedding] = field(default_factory=dict)  # by object id, of its photographs
    embedding_model: str = ""  # the checkpoint that made them
    known_labels: frozenset[str] = frozenset()  # what our own detection could have named; empty for others' objects


def is_saved_scene(path: Path) -> bool:
    """Recognise a saved scene by its first bytes, so that it may have any name."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(4) == b"PK\3\4"
    return False


def check_replaceable(path: Path) -> None:
    """Refuse to save over anything but a saved scene, so that a mistyped name can't destroy a cloud or a table."""
    if path.is_dir() or (path.is_file() and path.stat().st_size and not is_saved_scene(path)):
        raise InputError(f"{path}: This is not a saved scene, and is left as it is. Name another file.")


def _aligned_bounds(objects: ObjectTable) -> tuple[Points, Points]:
    """Return the lowest and the highest corner of the axis-aligned box around each object."""
    cos, sin = np.abs(np.cos(objects.yaws)), np.abs(np.sin(objects.yaws))
    length, width, height = objects.sizes.T
    half = np.stack([cos * length + sin * width, sin * length + cos * width, height], axis=1) / 2
    return objects.centers - half, objects.centers + half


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


def _span(low: Points, high: Points) -> str:
    return " to ".join("({:.1f}, {:.1f}, {:.1f})".format(*corner) for corner in (low, high))
