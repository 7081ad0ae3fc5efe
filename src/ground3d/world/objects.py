"""Defines a labelled object, and the table of them that the paper calls the object lookup table (OLT)."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import isfinite

import numpy as np

from ground3d.errors import InputError
from ground3d.geometry.arrays import Floats, Points
from ground3d.geometry.box import Box

UNNAMED = "object"  # the label of an object that was found but not recognised


@dataclass(frozen=True, eq=False)
class Embedding:
    """Holds how an object looks to an image-text model."""

    vector: Floats  # of unit length
    label_similarity: float  # its cosine with the caption of the label that suits it best, to measure other nouns by


@dataclass(frozen=True, kw_only=True)
class SceneObject(Box):
    """Holds an upright box with its id and label."""

    id: int
    label: str
    source_id: str | None = None  # what the detector calls it
    color: tuple[int, int, int] | None = None
    scores: tuple[tuple[str, float], ...] = ()  # a detector's likely labels, best first
    second_color: tuple[int, int, int] | None = None  # of a two-tone object

    def __post_init__(self) -> None:
        if not all(map(isfinite, (*self.center, *self.size, self.yaw))):
            raise InputError(f"Object {self.id} ({self.label!r}) has NaN or infinity in its centre, size or yaw.")
        if min(self.size) < 0:
            raise InputError(f"Object {self.id} ({self.label!r}) has a negative size: {self.size}.")


class ObjectTable:
    """Holds an immutable sequence of objects with distinct ids. The arrays have a row for each, in order."""

    def __init__(self, objects: Iterable[SceneObject] = ()) -> None:
        self._rows = tuple(objects)
        self._by_id = {item.id: item for item in self._rows}
        if len(self._by_id) < len(self._rows):
            ((repeated, count),) = Counter(item.id for item in self._rows).most_common(1)
            raise InputError(f"Duplicate id: {count} objects have the id {repeated}. Give each its own.")

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[SceneObject]:
        return iter(self._rows)

    def __getitem__(self, row: int) -> SceneObject:
        return self._rows[row]

    def with_id(self, object_id: int) -> SceneObject | None:
        return self._by_id.get(object_id)

    @cached_property
    def centers(self) -> Points:
        return np.array([item.center for item in self], np.float64).reshape(-1, 3)

    @cached_property
    def sizes(self) -> Points:
        return np.array([item.size for item in self], np.float64).reshape(-1, 3)

    @cached_property
    def yaws(self) -> Floats:
        return np.array([item.yaw for item in self], np.float64)
