"""Candidates for objects: patches, and unions of them, each summed up in a few numbers."""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np
from scipy import ndimage

from ground3d.detection.cloud.floor import LEVEL
from ground3d.detection.cloud.superpoints import Patches
from ground3d.geometry.arrays import Floats, Indices, Mask, Points

_PADDING = 0.025  # metres, so that a flat part has a volume
_PLAN_CELL, _PLAN_REACH = 0.15, 5  # metres, and cells


@dataclass(frozen=True, eq=False)
class Parts:
    """A row for each part. Places are square to the room, with the floor at zero."""

    area: Floats
    low: Points
    high: Points
    top: Floats  # the area and the height of its largest level patch
    centre: Points
    spread: Floats  # the covariance of its points
    shade: Floats
    mottling: Floats  # the variance of its patches' shades
    level: Floats  # this and the next are shares of its area
    in_wall: Floats
    stands_out: Floats  # from the wall that it lies in
    indoors: Floats  # about a half at the edge of what was scanned, and 1 in the middle
    wall_seam: Floats  # metres along which it touches bare wall

    def __len__(self) -> int:
        return len(self.area)

    def __getitem__(self, rows: Indices) -> Parts:
        return Parts(*(getattr(self, field.name).take(rows, axis=0) for field in fields(self)))

    def __setitem__(self, rows: Indices, parts: Parts) -> None:
        for field in fields(self):
            getattr(self, field.name)[rows] = getattr(parts, field.name)

    def joined(self, other: Parts) -> Parts:
        share = self.area / (self.area + other.area)

        def mean(mine: Floats, theirs: Floats) -> Floats:
            return np.asarray((share * mine.T + (1 - share) * theirs.T).T)

        apart, both = self.centre - other.centre, share * (1 - share)
        return Parts(
            area=self.area + other.area,
            low=np.minimum(self.low, other.low),
            high=np.maximum(self.high, other.high),
            top=np.where(self.top[:, :1] > other.top[:, :1], self.top, other.top),
            centre=mean(self.centre, other.centre),
            spread=mean(self.spread, other.spread) + np.einsum("n,ni,nj->nij", both, apart, apart),
            shade=mean(self.shade, other.shade),
            mottling=mean(self.mottling, other.mottling) + both * ((self.shade - other.shade) ** 2).sum(axis=1),
            level=mean(self.level, other.level),
            in_wall=mean(self.in_wall, other.in_wall),
            stands_out=mean(self.stands_out, other.stands_out),
            indoors=mean(self.indoors, other.indoors),
            wall_seam=self.wall_seam + other.wall_seam,
        )

    @property
    def footprint(self) -> Floats:
        return np.asarray((self.high - self.low)[:, :2].prod(axis=1))

    @property
    def breadths(self) -> tuple[Floats, Floats]:
        """The length and the width of an even slab with the same spread, whichever way it is turned."""
        xx, xy, yy = self.spread[:, 0, 0], self.spread[:, 0, 1], self.spread[:, 1, 1]
        middle, lean = (xx + yy) / 2 + _PADDING**2 / 3, np.hypot((xx - yy) / 2, xy)
        return np.sqrt(12 * (middle + lean)), np.sqrt(12 * (middle - lean))


def parts_of(patches: Patches, places: Points, uprightness: Floats, contrast: Floats, bare: Mask) -> Parts:
    """One for each patch. `contrast` and `bare` are said of patches, the others of points."""
    low, high = np.full((len(patches), 3), np.inf), np.full((len(patches), 3), -np.inf)
    np.minimum.at(low, patches.of_point, places - _PADDING)
    np.maximum.at(high, patches.of_point, places + _PADDING)
    centre = patches.means(places)
    offsets = places - centre[patches.of_point]
    level, indoors = patches.means(np.column_stack([uprightness > LEVEL, _indoors(places)])).T
    against_wall = bare[patches.pairs[:, ::-1]] * patches.seams[:, :1]
    return Parts(
        area=patches.area,
        low=low,
        high=high,
        top=np.column_stack([patches.area * (level > 0.7), centre[:, 2]]),
        centre=centre,
        spread=patches.means((offsets[:, :, None] * offsets[:, None]).reshape(-1, 9)).reshape(-1, 3, 3),
        shade=patches.shade,
        mottling=np.zeros(len(patches)),
        level=level,
        in_wall=1.0 * (contrast > 0),
        stands_out=np.log(contrast.clip(1, 6)),
        indoors=indoors,
        wall_seam=np.bincount(patches.pairs.ravel(), against_wall.ravel(), len(patches)).astype(float),
    )


def _indoors(places: Points) -> Floats:
    """For each point, how much of the plan around it was scanned."""
    cells = (places[:, :2] // _PLAN_CELL).astype(int)
    # Gaps are shortened, so that a far-off speck does not make the plan huge.
    for column in cells.T:
        lines, line = np.unique(column, return_inverse=True)
        column[:] = np.cumsum(np.diff(lines, prepend=lines[0]).clip(max=2 * _PLAN_REACH))[line]
    plan = np.zeros(cells.max(axis=0) + 1, np.float32)
    plan[tuple(cells.T)] = 1
    return np.asarray(ndimage.uniform_filter(plan, 2 * _PLAN_REACH - 1, mode="constant")[tuple(cells.T)])
