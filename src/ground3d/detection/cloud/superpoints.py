"""Oversegments a surface into superpoints: small smooth patches of one colour, few of which span two objects."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import minimum_spanning_tree

from ground3d.detection.cloud.surface import Surface, sum_by_group
from ground3d.geometry.arrays import Floats, Indices, Mask

_MAX_EDGE_LENGTH = 0.1  # metres; points further apart don't touch
_COLOR_WEIGHT = 1.0
TOLERANCE = 0.002
MIN_AREA = 0.015


@dataclass(frozen=True, eq=False)
class Superpoints:
    """Holds each point's superpoint, each superpoint's area and colour, and the boundaries between them."""

    of_point: Indices
    share: Floats  # each point's, of its superpoint's area
    area: Floats
    color: Floats
    pairs: Indices  # (N, 2): the superpoints that touch
    boundaries: Floats  # (N, 3): each boundary's length, and that times its curvature and its colour contrast

    def __len__(self) -> int:
        return len(self.area)

    def means(self, values: Floats | Mask) -> Floats:
        """Return each superpoint's area-weighted mean of `values`, which has a row for each point."""
        return sum_by_group(values * self.share[:, None], self.of_point)


def log_opponent_colors(rgb: Floats) -> Floats:
    """Convert RGB to brightness and two hues. Light and shadow change the brightness, so it is scaled down."""
    red, green, blue = np.log(rgb.T + 20)
    return np.column_stack([(red + green + blue) / 6, 1.5 * (red - green), (red + green) / 2 - blue])


def find_superpoints(
    surface: Surface, is_included: Mask, tolerance: float = TOLERANCE, min_area: float = MIN_AREA
) -> Superpoints:
    """Oversegment the included points. All the others form one superpoint, which has no boundaries.

    Args:
        tolerance: How readily small superpoints grow, in square metres times a unit of difference.
        min_area: The square metres under which a superpoint joins a neighbour, however unlike they are.
    """
    a = np.repeat(np.arange(len(surface)), surface.neighbours.shape[1])
    b = surface.neighbours.ravel()
    near = np.linalg.norm(surface.xyz[a] - surface.xyz[b], axis=1) < np.maximum(
        _MAX_EDGE_LENGTH, 2 * np.sqrt(surface.area[a])
    )
    linked = near & is_included[a] & is_included[b]
    a, b = a[linked], b[linked]
    colors = log_opponent_colors(surface.rgb)
    curvature = np.sqrt((1 - np.abs(np.einsum("ij,ij->i", surface.normal[a], surface.normal[b]))).clip(0))
    contrast = np.linalg.norm(colors[a] - colors[b], axis=1)
    roots = _felzenszwalb(surface, a, b, curvature + _COLOR_WEIGHT * contrast + 1e-6, tolerance, min_area)
    _, superpoint = np.unique(np.where(is_included, roots, -1), return_inverse=True)
    area = np.bincount(superpoint, surface.area).astype(float)

    length = np.sqrt(surface.area[a]) / surface.neighbours.shape[1]
    edges = np.column_stack([length, length * curvature, length * contrast])
    pairs, boundaries = sum_by_pair(np.column_stack([superpoint[a], superpoint[b]]), edges)
    share = surface.area / area[superpoint]
    return Superpoints(superpoint, share, area, sum_by_group(colors * share[:, None], superpoint), pairs, boundaries)


def sum_by_pair(pairs: Indices, values: Floats) -> tuple[Indices, Floats]:
    """Return each unordered pair of different numbers once, with the sum of its rows of `values`."""
    differ = pairs[:, 0] != pairs[:, 1]
    one, other = pairs[differ].astype(np.int64).T
    keys, pair = np.unique(np.minimum(one, other) << 32 | np.maximum(one, other), return_inverse=True)
    return np.column_stack(np.divmod(keys, 1 << 32)), sum_by_group(values[differ], pair)


def _felzenszwalb(
    surface: Surface, a: Indices, b: Indices, weights: Floats, tolerance: float, min_area: float
) -> list[int]:
    """Return each point's component in Felzenszwalb and Huttenlocher's segmentation of the edges from `a` to `b`."""
    ends = a.astype(np.int32), b.astype(np.int32)  # the only kind that scipy for Python 3.10 takes here
    # Only edges of the spanning tree can ever merge two components, which leaves a tenth of the work for Python.
    tree = minimum_spanning_tree(coo_array((weights, ends), shape=(len(surface),) * 2)).tocoo()
    order = np.argsort(tree.data, kind="stable")
    edges = list(zip(tree.row[order].tolist(), tree.col[order].tolist(), tree.data[order].tolist(), strict=True))
    parent, area, limit = list(range(len(surface))), surface.area.tolist(), (tolerance / surface.area).tolist()

    def root(point: int) -> int:
        while parent[point] != point:
            parent[point] = parent[parent[point]]
            point = parent[point]
        return point

    for absorbing in (False, True):
        for start, end, weight in edges:
            one, other = root(start), root(end)
            joins = min(area[one], area[other]) < min_area if absorbing else weight <= min(limit[one], limit[other])
            if joins and one != other:
                parent[other] = one
                area[one] += area[other]
                limit[one] = weight + tolerance / area[one]
    return [root(point) for point in range(len(surface))]
