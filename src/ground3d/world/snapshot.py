"""Defines `Snapshot`, recognises a saved one, and refuses to save over a file of another kind."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Literal
from zipfile import BadZipFile, ZipFile

from ground3d.errors import InputError
from ground3d.geometry.arrays import Image
from ground3d.geometry.cloud import Cloud
from ground3d.world.objects import Embedding, ObjectTable, SceneObject

ObjectSource = Literal["none", "table", "detections", "frames", "cloud"]

MANIFEST = "scene.json"
_FIRST_NAME_OFFSET = 30  # in a zip file


@dataclass(frozen=True)
class Corrections:
    """Records what a person changed in a scene's objects, so that no later detection undoes it."""

    renamed: frozenset[int] = frozenset()  # the ids whose labels stay
    drawn: frozenset[int] = frozenset()  # the ids whose whole rows stay: those that were added, moved or merged
    deleted: tuple[SceneObject, ...] = ()  # boxes that are not to be listed again

    def __bool__(self) -> bool:
        return bool(self.renamed or self.drawn or self.deleted)

    def within(self, table: ObjectTable) -> Corrections:
        """Return the corrections without the ids that `table` lacks."""
        renamed, drawn = (frozenset(filter(table.with_id, ids)) for ids in (self.renamed, self.drawn))
        return Corrections(renamed, drawn, self.deleted)

    @property
    def reserved_ids(self) -> set[int]:
        """Return the ids that a detector must not give to a new object."""
        return {*self.drawn, *(item.id for item in self.deleted)}

    def new_ids(self, objects: Iterable[SceneObject]) -> Iterator[int]:
        """Count up from the first id that is past those of the `objects` and the reserved ones."""
        return count(max([-1, *self.reserved_ids, *(item.id for item in objects)]) + 1)


class CorrectedTable(ObjectTable):
    """Holds a scene's objects with their corrections, so that a scene that is made of them has those too."""

    def __init__(self, objects: Iterable[SceneObject], corrections: Corrections) -> None:
        super().__init__(objects)
        self.corrections = corrections


def corrections_in(objects: object) -> Corrections:
    return objects.corrections if isinstance(objects, CorrectedTable) else Corrections()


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
    corrections: Corrections = Corrections()

    def __post_init__(self) -> None:
        if corrections_in(self.objects) != self.corrections:
            object.__setattr__(self, "objects", CorrectedTable(self.objects, self.corrections))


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
