"""Small pieces of surface, each smooth and of one colour, so that few of them span two objects."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import minimum_spanning_tree

from ground3d.detection.cloud.surface import Surface, sums
from ground3d.geometry.arrays import Floats, Indices, Mask

_GAP = 0.1  # metres; points further apart don't touch
_COLOR_WEIGHT = 1.0
_TOLERANCE = 0.002  # how readily small patches grow, in square metres times a unit of difference
_SMALLEST = 0.015  # square metres


@dataclass(frozen=True, eq=False)
class Patches:
    of_point: Indices
    share: Floats  # each point's, of its patch's area
    area: Floats
    shade: Floats
    pairs: Indices  # (N, 2): the patches that touch
    seams: Floats  # (N, 3): the metres along which they do, and those times their bend and their contrast there

    def __len__(self) -> int:
        return len(self.area)

    def means(self, values: Floats | Mask) -> Floats:
        """From a row for each point to a row for each patch."""
        return sums(values * self.share[:, None], self.of_point)


def shades(rgb: Floats) -> Floats:
    """Colours as brightness and two hues. Light and shadow change the first, so it counts for less."""
    red, green, blue = np.log(rgb.T + 20)
    return np.column_stack([(red + green + blue) / 6, 1.5 * (red - green), (red + green) / 2 - blue])


def find_patches(surface: Surface, loose: Mask) -> Patches:
    """No patch spans both `loose` points and others, and only loose ones have seams."""
    a = np.repeat(np.arange(len(surface)), surface.neighbours.shape[1])
    b = surface.neighbours.ravel()
    near = np.linalg.norm(surface.xyz[a] - surface.xyz[b], axis=1) < np.maximum(_GAP, 2 * np.sqrt(surface.area[a]))
    linked = near & loose[a] & loose[b]
    a, b = a[linked], b[linked]
    shade = shades(surface.rgb)
    bend = np.sqrt((1 - np.abs(np.einsum("ij,ij->i", surface.normal[a], surface.normal[b]))).clip(0))
    contrast = np.linalg.norm(shade[a] - shade[b], axis=1)
    segments = _segments(surface, a, b, bend + _COLOR_WEIGHT * contrast + 1e-6)
    _, patch = np.unique(np.where(loose, segments, -1), return_inverse=True)
    area = np.bincount(patch, surface.area).astype(float)

    length = np.sqrt(surface.area[a]) / surface.neighbours.shape[1]
    links = np.column_stack([length, length * bend, length * contrast])
    pairs, seams = summed_by_pair(np.column_stack([patch[a], patch[b]]), links)
    share = surface.area / area[patch]
    return Patches(patch, share, area, sums(shade * share[:, None], patch), pairs, seams)


def summed_by_pair(pairs: Indices, values: Floats) -> tuple[Indices, Floats]:
    """Each pair of different numbers once, in whichever order it came, with the sum of its rows of `values`."""
    differ = pairs[:, 0] != pairs[:, 1]
    one, other = pairs[differ].astype(np.int64).T
    keys, pair = np.unique(np.minimum(one, other) << 32 | np.maximum(one, other), return_inverse=True)
    return np.column_stack(np.divmod(keys, 1 << 32)), sums(values[differ], pair)


def _segments(surface: Surface, a: Indices, b: Indices, difference: Floats) -> list[int]:
    """Felzenszwalb and Huttenlocher's graph segmentation, over the links from `a` to `b`."""
    # Only links of the spanning tree can ever join two patches, which leaves a tenth of the work for Python.
    tree = minimum_spanning_tree(coo_array((difference, (a, b)), shape=(len(surface),) * 2)).tocoo()
    order = np.argsort(tree.data, kind="stable")
    steps = list(zip(tree.row[order].tolist(), tree.col[order].tolist(), tree.data[order].tolist(), strict=True))
    parent, area, limit = list(range(len(surface))), surface.area.tolist(), (_TOLERANCE / surface.area).tolist()

    def root(point: int) -> int:
        while parent[point] != point:
            parent[point] = parent[parent[point]]
            point = parent[point]
        return point

    for absorbing in (False, True):
        for start, end, step in steps:
            one, other = root(start), root(end)
            joins = min(area[one], area[other]) < _SMALLEST if absorbing else step <= min(limit[one], limit[other])
            if joins and one != other:
                parent[other] = one
                area[one] += area[other]
                limit[one] = step + _TOLERANCE / area[one]
    return [root(point) for point in range(len(surface))]
