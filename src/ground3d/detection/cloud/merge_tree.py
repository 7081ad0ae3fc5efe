"""Patches joined into ever larger parts, the likeliest pairs first. Some parts of that tree are whole objects."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ground3d.detection.cloud.features import Cues, join_cues, whole_cues
from ground3d.detection.cloud.segments import Parts
from ground3d.detection.cloud.superpoints import summed_by_pair
from ground3d.geometry.arrays import Floats, Indices

_HOPELESS, _CERTAIN = -4.0, 4.0  # log odds
_CRUMB = 0.25  # of the area of the part that it joins
_AT_ONCE = 0.5  # pairs this near the likeliest are joined with it

# The log odds that each pair of parts belongs together, from its cues. Fitting also looks at the pairs.
Affinity = Callable[[Cues, Indices], Floats]


@dataclass(frozen=True, eq=False)
class Tree:
    """The first parts are the patches, and each later one is the union of two earlier ones."""

    parts: Parts
    halves: Indices  # (joins, 2), the smaller first
    cues: Cues  # for each part being a whole object

    @cached_property
    def spans(self) -> Indices:
        """(parts, 2): with the patches in a suitable order, each part is those from a start to an end."""
        patches, halves = len(self.parts) - len(self.halves), self.halves.tolist()
        counts = [1] * patches
        for one, other in halves:
            counts.append(counts[one] + counts[other])
        starts, used = [-1] * len(counts), 0
        for part in reversed(range(len(counts))):
            if starts[part] < 0:
                starts[part], used = used, used + counts[part]
            if part >= patches:
                one, other = halves[part - patches]
                starts[one], starts[other] = starts[part], starts[part] + counts[one]
        return np.column_stack([starts, np.add(starts, counts)])


def grow(patches: Parts, pairs: Indices, seams: Floats, affinity: Affinity) -> Tree:
    """`pairs` are the patches that touch and may be joined, and `seams` say how they touch."""
    count = len(patches)
    parts = patches[np.arange(2 * count) % count]
    formed = np.full(len(parts), _CERTAIN)
    seam = np.bincount(pairs.ravel(), seams[:, 0].repeat(2), len(parts)).astype(float)
    halves = [np.empty((0, 2), int)]
    while len(pairs):
        pairs = np.where((np.diff(parts.area[pairs]) < 0), pairs[:, ::-1], pairs)
        odds = affinity(join_cues(parts[pairs[:, 0]], parts[pairs[:, 1]], seams), pairs)
        if odds.max() < _HOPELESS:
            break
        chosen = _apart(pairs, odds)
        joined, new = pairs[chosen], count + np.arange(len(chosen))
        parts[new] = parts[joined[:, 0]].joined(parts[joined[:, 1]])
        formed[new] = odds[chosen]
        seam[new] = (seam[joined].sum(axis=1) - 2 * seams[chosen, 0]).clip(0)
        successor = np.arange(len(parts))
        successor[joined] = new[:, None]
        pairs, seams = summed_by_pair(successor[pairs], seams)
        halves.append(joined)
        count += len(new)
    parts, joins = parts[np.arange(count)], np.concatenate(halves)
    return Tree(parts, joins, whole_cues(parts, *_turning_points(parts.area, joins, formed[:count]), seam[:count]))


def _turning_points(area: Floats, halves: Indices, odds: Floats) -> tuple[Floats, Floats]:
    """For each part, the odds of the join that made it and of the one that ends it. Gaining a crumb is neither."""
    formed, absorbed = odds.copy(), np.full(len(area), _HOPELESS)
    joins = list(enumerate(halves.tolist(), start=len(area) - len(halves)))
    for part, (small, large) in joins:
        if area[small] < _CRUMB * area[large]:
            formed[part] = formed[large]
    for part, (small, large) in reversed(joins):
        absorbed[small] = odds[part]
        absorbed[large] = absorbed[part] if area[small] < _CRUMB * area[large] else odds[part]
    return formed, absorbed


def _apart(pairs: Indices, odds: Floats) -> Indices:
    """Of the likeliest pairs, those that are the best for both of their parts."""
    best = np.flatnonzero(odds >= min(odds.max() - _AT_ONCE, _CERTAIN))
    best = best[np.argsort(-odds[best], kind="stable")]
    firsts = np.unique(pairs[best].ravel(), return_index=True)[1] // 2
    return np.asarray(best[np.bincount(firsts, minlength=len(best)) == 2])
