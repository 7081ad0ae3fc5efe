"""Defines `Snapshot`, recognises a saved one, and refuses to save over a file of another kind."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from zipfile import BadZipFile, ZipFile

from ground3d.detection.image_text import Embedding
from ground3d.errors import InputError
from ground3d.geometry.arrays import Image
from ground3d.geometry.cloud import Cloud
from ground3d.geometry.objects import ObjectTable

ObjectSource = Literal["none", "table", "detections", "frames", "cloud"]

MANIFEST = "scene.json"
_FIRST_NAME_OFFSET = 30  # in a zip file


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
    """Recognise a saved scene by its manifest, so that it may have any name. That comes first, even in a cut file."""
    with suppress(OSError, BadZipFile):
        if path.is_file():
            with path.open("rb") as file:
                start = file.read(_FIRST_NAME_OFFSET + len(MANIFEST))
                is_zip = start.startswith(b"PK\3\4")
                return is_zip and (start.endswith(MANIFEST.encode()) or MANIFEST in ZipFile(file).namelist())
    return False


def check_replaceable(path: Path) -> None:
    """Refuse to save over anything but a saved scene, so that a mistyped name can't destroy a cloud or a table."""
    if path.is_dir() or (path.is_file() and path.stat().st_size and not is_saved_scene(path)):
        raise InputError(f"{path}: This is not a saved scene, and is left as it is. Name another file.")
