"""Sentences on how several objects lie. Two objects are put in order only where no fair reading would swap them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from ground3d.geometry.arrays import Floats, Mask, Points, transform
from ground3d.geometry.box_array import BoxArray, BoxPairs
from ground3d.geometry.camera import Camera
from ground3d.geometry.objects import ObjectTable, SceneObject

_DOUBT, _DOUBT_OF_SIZE = 0.03, 0.12  # a middle may be off by these metres, and by this share of the object's extent


@dataclass(frozen=True, eq=False)
class Layout:
    """The candidates come first in each sequence, and the landmarks after them."""

    objects: Sequence[SceneObject]
    names: Sequence[str]  # "A" or "landmark 1"
    candidates: int
    places: Points  # as measured in the views

    @cached_property
    def boxes(self) -> BoxArray:
        table = ObjectTable(self.objects)
        return BoxArray.of(table.centers, table.sizes, table.yaws)

    def doubt_along(self, direction: Floats) -> Floats:
        """Where views see only a part of an object, its place is as doubtful as it is far from its box's centre."""
        extents = np.array([np.ptp(item.corners @ direction) for item in self.objects])
        astray = np.abs((self.places - [item.center for item in self.objects]) @ direction)
        return np.asarray(_DOUBT + np.fmax(_DOUBT_OF_SIZE * extents, astray))

    def listed(self, rows: Iterable[int]) -> str:
        """By name, since the order of the rows would give geometry's favourite away."""
        return _together(sorted(self.names[row] for row in rows))


def in_picture(layout: Layout, camera: Camera, seen: Mask, number: int, *, from_above: bool) -> Iterator[str]:
    """The order across one picture and into it, and the side of each landmark that each candidate is on."""
    x, y, z = transform(camera.world_to_camera, layout.places).T
    seen, z = seen & (z > 0), np.maximum(z, 1e-6)
    across, down, into = (layout.doubt_along(axis) for axis in camera.world_to_camera[:3, :3])
    rows, where = np.flatnonzero(seen[: layout.candidates]).tolist(), f"in picture {number}"
    leftwards = _before(x / z, np.hypot(across, into * x / z) / z)
    yield from _row(layout, f"From left to right {where}", rows, x / z, leftwards)
    if from_above:
        upwards = _before(y / z, np.hypot(down, into * y / z) / z)
        yield from _row(layout, f"From top to bottom {where}", rows, y / z, upwards)
        return
    # At the edge of a wide picture, the object that is less deep can be the more distant.
    nearer = _before(z, into) & _before(np.sqrt(x * x + y * y + z * z), into / 2)
    yield from _row(layout, f"From near to far {where}", rows, z, nearer, figures=True)
    for landmark in np.flatnonzero(seen).tolist()[len(rows) :]:
        name = layout.names[landmark]
        for before, first, second in ((leftwards, "Left of", "Right of"), (nearer, "Nearer than", "Farther than")):
            sides = ((first, before[rows, landmark]), (second, before[landmark, rows]))
            if said := [
                f"{side} {name} {where}: {layout.listed(np.array(rows)[on])}." for side, on in sides if on.any()
            ]:
                yield " ".join(said)


def by_distance(layout: Layout, landmark: int) -> Iterator[str]:
    pairs, rows = BoxPairs(layout.boxes, layout.boxes[[landmark]]), list(range(layout.candidates))
    nearer = _before(pairs.gap, 0.05) & _before(pairs.distance, 0.0)
    yield from _row(layout, f"By their gap to {layout.names[landmark]}", rows, pairs.gap, nearer, figures=True)


def by_height(layout: Layout) -> Iterator[str]:
    boxes = layout.boxes
    lower = _before(boxes.level, 0.08) & _before(boxes.bottom, 0.05)
    yield from _row(layout, "From low to high", list(range(layout.candidates)), boxes.level, lower)


def by_bulk(layout: Layout) -> Iterator[str]:
    bulk = np.log(layout.boxes.volume)
    yield from _row(layout, "From small to large", list(range(layout.candidates)), bulk, _before(bulk, 0.05))


def between(layout: Layout, one: int, other: int) -> Iterator[str]:
    """On the floor plan. Of a candidate that is neither well between them nor well outside, nothing is said."""
    place = layout.boxes.place
    if abs(span := place[other] - place[one]) < 0.2:
        return
    share = (place[: layout.candidates] - place[one]) / span
    off_middle, off_line = np.abs(share.real - 0.5), np.abs(share.imag)
    inside, outside = (off_middle < 0.42) & (off_line < 0.25), (off_middle > 0.6) | (off_line > 0.7)
    if inside.any():
        others = f" Not between them: {layout.listed(np.flatnonzero(outside).tolist())}." * bool(outside.any())
        yield f"Between {layout.listed([one, other])}: {layout.listed(np.flatnonzero(inside).tolist())}.{others}"


def from_robot(layout: Layout, pose: tuple[float, float, float]) -> Iterator[str]:
    offsets = (layout.boxes.place[: layout.candidates] - complex(*pose[:2])) * np.exp(-1j * pose[2])
    for name, offset in sorted(zip(layout.names, offsets.tolist(), strict=False)):
        ahead, side = "ahead of" if offset.real >= 0 else "behind", "left" if offset.imag >= 0 else "right"
        yield f"{name} is {abs(offset.real):.1f} m {ahead} the robot and {abs(offset.imag):.1f} m to its {side}."


def _before(values: Floats, doubt: Floats | float) -> Mask:
    """[a, b] is whether a's value is surely the lower."""
    return np.asarray((values + doubt)[:, None] < values - doubt)


def _row(
    layout: Layout, opening: str, rows: list[int], values: Floats, before: Mask, figures: bool = False
) -> Iterator[str]:
    """Objects whose order is in doubt stand together: "A; then B and C". A single group says nothing."""
    order = sorted(rows, key=lambda row: values[row])
    cuts = [at for at in range(1, len(order)) if before[np.ix_(order[:at], order[at:])].all()]
    if cuts:
        said = [layout.names[row] + f" ({values[row]:.1f} m)" * figures for row in order]
        groups = (_together(said[start:end]) for start, end in pairwise([0, *cuts, len(order)]))
        yield f"{opening}: {'; then '.join(groups)}."


def _together(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
