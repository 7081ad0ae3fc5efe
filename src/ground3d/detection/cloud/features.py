"""Computes the features that say whether two segments are one object, and whether a segment is a whole object.

A segment is a superpoint or a union of them. Two logistic regressions, in weights.json, weigh the features.
"""

from __future__ import annotations

import json
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from ground3d.detection.cloud.floor_segmentation import MIN_LEVEL_COSINE
from ground3d.detection.cloud.superpoints import Superpoints
from ground3d.geometry.arrays import Floats, Indices, Mask, Points

Features: TypeAlias = dict[str, NDArray[Any]]
Weights: TypeAlias = dict[str, float]

_MIN_SUPPORT_AREA = 0.25  # square metres of level surface, for things to rest on
_CONTACT_TOLERANCE = 0.08  # metres
_PADDING = 0.025  # metres, so that a flat segment has a volume
_PLAN_CELL, _PLAN_RADIUS = 0.15, 5  # metres, and cells


@dataclass(frozen=True, eq=False)
class Segments:
    """Holds a row of statistics for each segment. Positions are aligned with the room, with the floor at zero."""

    area: Floats
    low: Points
    high: Points
    top: Floats  # the area and the height of its largest level superpoint
    centre: Points
    covariance: Floats  # of its points
    color: Floats
    color_variance: Floats  # among its superpoints
    level: Floats  # this and the next are shares of its area
    in_wall: Floats
    saliency: Floats  # how much it differs from the wall that it lies in
    coverage: Floats  # about a half at the edge of what was scanned, and 1 in the middle
    wall_boundary: Floats  # metres along which it touches bare wall

    def __len__(self) -> int:
        return len(self.area)

    def __getitem__(self, rows: Indices) -> Segments:
        return Segments(*(getattr(self, field.name).take(rows, axis=0) for field in fields(self)))

    def __setitem__(self, rows: Indices, segments: Segments) -> None:
        for field in fields(self):
            getattr(self, field.name)[rows] = getattr(segments, field.name)

    def union(self, other: Segments) -> Segments:
        """Return the statistics of each segment merged with the same row of `other`."""
        share = self.area / (self.area + other.area)

        def mean(mine: Floats, theirs: Floats) -> Floats:
            return np.asarray((share * mine.T + (1 - share) * theirs.T).T)

        offset, variance_weight = self.centre - other.centre, share * (1 - share)
        return Segments(
            area=self.area + other.area,
            low=np.minimum(self.low, other.low),
            high=np.maximum(self.high, other.high),
            top=np.where(self.top[:, :1] > other.top[:, :1], self.top, other.top),
            centre=mean(self.centre, other.centre),
            covariance=mean(self.covariance, other.covariance)
            + np.einsum("n,ni,nj->nij", variance_weight, offset, offset),
            color=mean(self.color, other.color),
            color_variance=mean(self.color_variance, other.color_variance)
            + variance_weight * ((self.color - other.color) ** 2).sum(axis=1),
            level=mean(self.level, other.level),
            in_wall=mean(self.in_wall, other.in_wall),
            saliency=mean(self.saliency, other.saliency),
            coverage=mean(self.coverage, other.coverage),
            wall_boundary=self.wall_boundary + other.wall_boundary,
        )

    @property
    def footprint(self) -> Floats:
        return np.asarray((self.high - self.low)[:, :2].prod(axis=1))

    @property
    def length_and_width(self) -> tuple[Floats, Floats]:
        """Return the sides of a uniform slab with the same covariance, whichever way it is turned."""
        xx, xy, yy = self.covariance[:, 0, 0], self.covariance[:, 0, 1], self.covariance[:, 1, 1]
        middle, anisotropy = (xx + yy) / 2 + _PADDING**2 / 3, np.hypot((xx - yy) / 2, xy)
        return np.sqrt(12 * (middle + anisotropy)), np.sqrt(12 * (middle - anisotropy))


def leaf_segments(
    superpoints: Superpoints, positions: Points, vertical_cosine: Floats, saliency: Floats, is_bare_wall: Mask
) -> Segments:
    """Return a segment for each superpoint.

    `positions` and `vertical_cosine` have a row for each point, `saliency` and `is_bare_wall` for each superpoint.
    """
    low, high = np.full((len(superpoints), 3), np.inf), np.full((len(superpoints), 3), -np.inf)
    np.minimum.at(low, superpoints.of_point, positions - _PADDING)
    np.maximum.at(high, superpoints.of_point, positions + _PADDING)
    centre = superpoints.means(positions)
    offsets = positions - centre[superpoints.of_point]
    level, coverage = superpoints.means(
        np.column_stack([vertical_cosine > MIN_LEVEL_COSINE, _scan_coverage(positions)])
    ).T
    against_wall = is_bare_wall[superpoints.pairs[:, ::-1]] * superpoints.boundaries[:, :1]
    return Segments(
        area=superpoints.area,
        low=low,
        high=high,
        top=np.column_stack([superpoints.area * (level > 0.7), centre[:, 2]]),
        centre=centre,
        covariance=superpoints.means((offsets[:, :, None] * offsets[:, None]).reshape(-1, 9)).reshape(-1, 3, 3),
        color=superpoints.color,
        color_variance=np.zeros(len(superpoints)),
        level=level,
        in_wall=1.0 * (saliency > 0),
        saliency=np.log(saliency.clip(1, 6)),
        coverage=coverage,
        wall_boundary=np.bincount(superpoints.pairs.ravel(), against_wall.ravel(), len(superpoints)).astype(float),
    )


def _scan_coverage(positions: Points) -> Floats:
    """Return, for each point, the share of the floor plan around it that was scanned."""
    cells = (positions[:, :2] // _PLAN_CELL).astype(int)
    # Gaps are shortened, so that a far-off speck does not make the plan huge.
    for column in cells.T:
        lines, line = np.unique(column, return_inverse=True)
        column[:] = np.cumsum(np.diff(lines, prepend=lines[0]).clip(max=2 * _PLAN_RADIUS))[line]
    plan = np.zeros(cells.max(axis=0) + 1, np.float32)
    plan[tuple(cells.T)] = 1
    return np.asarray(ndimage.uniform_filter(plan, 2 * _PLAN_RADIUS - 1, mode="constant")[tuple(cells.T)])


@cache
def load_weights() -> dict[str, Weights]:
    """Return the "merge" and "objectness" weights, which scripts/fit_cloud_weights.py writes."""
    return dict(json.loads((files(__package__) / "weights.json").read_bytes()))


def log_odds(features: Features, weights: Weights) -> Floats:
    return np.asarray(sum(weight * features[name] for name, weight in weights.items()))


def merge_features(small: Segments, large: Segments, boundaries: Floats) -> Features:
    """Return the features of each pair of touching segments. `boundaries` is as in `Superpoints`."""
    both = small.union(large)
    length, curvature, contrast = (
        boundaries[:, 0],
        boundaries[:, 1] / boundaries[:, 0],
        boundaries[:, 2] / boundaries[:, 0],
    )
    shared = (np.minimum(small.high, large.high) - np.maximum(small.low, large.low)).clip(0)
    heights = [(segment.high - segment.low)[:, 2] for segment in (small, large, both)]
    return {
        "bias": np.ones(len(both)),
        "boundary": np.log(length / np.sqrt(small.area)),
        "curvature": curvature,
        "contrast": np.sqrt(contrast),
        "colour": np.sqrt(np.linalg.norm(small.color - large.color, axis=1)),
        "footprint growth": np.log(both.footprint / np.maximum(small.footprint, large.footprint)),
        "height growth": np.log(heights[2] / np.maximum(heights[0], heights[1])),
        "horizontal overlap": shared[:, 0] * shared[:, 1] / np.minimum(small.footprint, large.footprint),
        "vertical overlap": shared[:, 2] / heights[2],
        "resting": _rests_on(small, large) | _rests_on(large, small),
        "under a top": _hangs_under(small, large) | _hangs_under(large, small),
        "smaller": np.log(small.area),
        "larger": np.log(large.area),
        "long": np.log(both.length_and_width[0]).clip(0),
        "tall": (heights[2] - 1).clip(0),
        "standing": _stands_on_floor(small) & _stands_on_floor(large),
        "off wall": np.abs(small.in_wall - large.in_wall),
        "in wall": small.in_wall * large.in_wall,
    }


def objectness_features(segments: Segments, birth: Floats, death: Floats, boundary: Floats) -> Features:
    """Return each segment's features. `birth` and `death` are the log odds of the merges that made and ended it."""
    size, (length, width) = np.log(segments.area), np.log(segments.length_and_width)
    bottom, top = segments.low[:, 2], segments.high[:, 2]
    height, free = np.log(top - bottom), 1 - segments.in_wall
    return {
        "bias": np.ones(len(segments)),
        "birth": birth.clip(-3, 2),
        "death": death.clip(-3, 2),
        "size": size,
        "size squared": size**2,
        "length": length,
        "long": length.clip(0),
        "width": np.minimum(width, -0.7) * free,
        "height": np.minimum(height, -0.7),
        "tall": height.clip(0),
        "upright in wall": np.minimum(height, 0.7) * segments.in_wall,
        "broad in wall": np.minimum(length, -0.3) * segments.in_wall,
        "filled": size - np.logaddexp(length + height, length + width),
        "standing": _stands_on_floor(segments),
        "overhead": (bottom - 1.2).clip(0, 1),
        "level": np.sqrt(segments.level),
        "colour variance": np.sqrt(segments.color_variance),
        "in wall": segments.in_wall,
        "saliency": segments.saliency,
        "coverage": segments.coverage,
        "attached": np.log1p(5 * boundary / np.sqrt(segments.area)),
        "against wall": np.log1p(5 * segments.wall_boundary / np.sqrt(segments.area)),
    }


def _stands_on_floor(segments: Segments) -> Mask:
    return (segments.low[:, 2] < 0.2) & (segments.high[:, 2] > 0.4)


def _rests_on(upper: Segments, lower: Segments) -> Mask:
    area, height = lower.top.T
    on_it = (upper.low[:, 2] > height - _CONTACT_TOLERANCE) & (upper.high[:, 2] > height + _CONTACT_TOLERANCE)
    return np.asarray((area > _MIN_SUPPORT_AREA) & on_it)


def _hangs_under(lower: Segments, upper: Segments) -> Mask:
    area, height = upper.top.T
    return np.asarray((area > _MIN_SUPPORT_AREA / 2) & (np.abs(lower.high[:, 2] - height) < _CONTACT_TOLERANCE))
