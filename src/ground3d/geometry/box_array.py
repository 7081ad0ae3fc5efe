"""Arrays of upright boxes, and measures between them. Everything broadcasts, as numpy does."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Rows = NDArray[np.intp]

THINNEST = 0.02  # metres; a picture or a sheet of paper may come with no thickness at all


@dataclass(frozen=True, eq=False)
class BoxArray:
    """Places and directions on the floor are complex numbers, so that turning one is a multiplication."""

    place: Array
    axis: Array  # the unit direction of `length`
    length: Array
    width: Array
    bottom: Array
    top: Array

    @classmethod
    def of(cls, centers: Array, sizes: Array, yaws: Array) -> BoxArray:
        length, width, height = np.maximum(sizes, THINNEST).T
        x, y, z = centers.T
        return cls(x + 1j * y, np.exp(1j * yaws), length, width, z - height / 2, z + height / 2)

    def __len__(self) -> int:
        return len(self.place)

    def __getitem__(self, at: Any) -> BoxArray:
        return BoxArray(self.place[at], self.axis[at], self.length[at], self.width[at], self.bottom[at], self.top[at])

    @property
    def height(self) -> Array:
        return np.asarray(self.top - self.bottom)

    @property
    def level(self) -> Array:
        return np.asarray((self.top + self.bottom) / 2)

    @property
    def long_side(self) -> Array:
        return np.asarray(np.maximum(self.length, self.width))

    @property
    def short_side(self) -> Array:
        return np.asarray(np.minimum(self.length, self.width))

    @property
    def footprint(self) -> Array:
        return np.asarray(self.length * self.width)

    @property
    def volume(self) -> Array:
        return np.asarray(self.footprint * self.height)

    def reach(self, direction: Array | complex) -> Array:
        """How far each box extends from its centre along a unit direction."""
        own = direction / self.axis
        return np.asarray((np.abs(own.real) * self.length + np.abs(own.imag) * self.width) / 2)


def along(offset: Array, direction: Array | complex) -> Array:
    return np.asarray((offset * np.conj(direction)).real)


def unit(offset: Array, soft: float = 1e-9) -> Array:
    """The direction of an offset; shorter than 1 where the offset is not much longer than `soft`."""
    return np.asarray(offset / np.hypot(np.abs(offset), soft))


@dataclass(frozen=True, eq=False)
class BoxPairs:
    """Gaps and overlaps are exact for boxes that are square to each other, and a close bound otherwise."""

    one: BoxArray
    other: BoxArray

    @cached_property
    def offset(self) -> Array:
        return np.asarray(self.one.place - self.other.place)

    @cached_property
    def floor_gap(self) -> Array:
        gaps = [np.hypot(np.minimum(x, 0), np.minimum(y, 0)) for x, y in self._shared_spans]
        return np.asarray(np.maximum(*gaps))

    @cached_property
    def gap(self) -> Array:
        return np.asarray(np.hypot(self.floor_gap, np.minimum(self.shared_height, 0)))

    @cached_property
    def distance(self) -> Array:
        return np.asarray(np.hypot(np.abs(self.offset), self.one.level - self.other.level))

    @cached_property
    def shared_footprint(self) -> Array:
        areas = [np.maximum(x, 0) * np.maximum(y, 0) for x, y in self._shared_spans]
        return np.asarray(np.minimum(*areas))

    @cached_property
    def shared_height(self) -> Array:
        """Negative where one box is wholly above the other."""
        return np.asarray(np.minimum(self.one.top, self.other.top) - np.maximum(self.one.bottom, self.other.bottom))

    @property
    def shared_volume(self) -> Array:
        return np.asarray(self.shared_footprint * np.maximum(self.shared_height, 0))

    @property
    def iou(self) -> Array:
        shared = self.shared_volume
        return np.asarray(shared / (self.one.volume + self.other.volume - shared))

    @cached_property
    def _shared_spans(self) -> list[tuple[Array, Array]]:
        """What the footprints share along the two axes of each box; negative for a gap."""
        spans = []
        for frame, box in ((self.one, self.other), (self.other, self.one)):
            offset = self.offset / frame.axis
            x = _shared(offset.real, frame.length / 2, box.reach(frame.axis))
            spans.append((x, _shared(offset.imag, frame.width / 2, box.reach(frame.axis * 1j))))
        return spans


def _shared(offset: Array, reach: Array, other_reach: Array) -> Array:
    return np.asarray(np.minimum(reach + other_reach - np.abs(offset), 2 * np.minimum(reach, other_reach)))
