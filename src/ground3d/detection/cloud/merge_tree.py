"""Clusters superpoints bottom-up into a tree of segments, merging the likeliest pairs first."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ground3d.detection.cloud.features import Features, Segments, merge_features, objectness_features
from ground3d.detection.cloud.superpoints import sum_by_pair
from ground3d.geometry.arrays import Floats, Indices

_MIN_LOG_ODDS, _MAX_LOG_ODDS = -4.0, 4.0
_MINOR_SHARE = 0.25  # a segment with less of its partner's area hardly changes the partner
_BATCH_MARGIN = 0.5  # log odds; pairs this near the likeliest are merged in the same round

# Returns the log odds that each pair of segments is one object, from its features. Training also needs the pairs.
Affinity = Callable[[Features, Indices], Floats]


@dataclass(frozen=True, eq=False)
class MergeTree:
    """Holds the segments: the superpoints first, and then unions of two earlier segments each."""

    segments: Segments
    children: Indices  # (merges, 2), the smaller first
    features: Features  # for each segment's objectness

    @cached_property
    def spans(self) -> Indices:
        """Return each segment's start and end, as (segments, 2), in an order of the leaves that keeps it contiguous."""
        leaves, children = len(self.segments) - len(self.children), self.children.tolist()
        counts = [1] * leaves
        for one, other in children:
            counts.append(counts[one] + counts[other])
        starts, used = [-1] * len(counts), 0
        for segment in reversed(range(len(counts))):
            if starts[segment] < 0:
                starts[segment], used = used, used + counts[segment]
            if segment >= leaves:
                one, other = children[segment - leaves]
                starts[one], starts[other] = starts[segment], starts[segment] + counts[one]
        return np.column_stack([starts, np.add(starts, counts)])


def build_merge_tree(leaves: Segments, pairs: Indices, boundaries: Floats, affinity: Affinity) -> MergeTree:
    """Merge until no pair is likely. `pairs` are the leaves that touch, and `boundaries` describe how they touch."""
    count = len(leaves)
    segments = leaves[np.arange(2 * count) % count]
    birth = np.full(len(segments), _MAX_LOG_ODDS)
    boundary = np.bincount(pairs.ravel(), boundaries[:, 0].repeat(2), len(segments)).astype(float)
    children = [np.empty((0, 2), int)]
    while len(pairs):
        pairs = np.where((np.diff(segments.area[pairs]) < 0), pairs[:, ::-1], pairs)
        odds = affinity(merge_features(segments[pairs[:, 0]], segments[pairs[:, 1]], boundaries), pairs)
        if odds.max() < _MIN_LOG_ODDS:
            break
        chosen = _mutual_best(pairs, odds)
        merged, new = pairs[chosen], count + np.arange(len(chosen))
        segments[new] = segments[merged[:, 0]].union(segments[merged[:, 1]])
        birth[new] = odds[chosen]
        boundary[new] = (boundary[merged].sum(axis=1) - 2 * boundaries[chosen, 0]).clip(0)
        successor = np.arange(len(segments))
        successor[merged] = new[:, None]
        pairs, boundaries = sum_by_pair(successor[pairs], boundaries)
        children.append(merged)
        count += len(new)
    segments, merges = segments[np.arange(count)], np.concatenate(children)
    birth, death = _birth_and_death_odds(segments.area, merges, birth[:count])
    return MergeTree(segments, merges, objectness_features(segments, birth, death, boundary[:count]))


def _birth_and_death_odds(area: Floats, children: Indices, odds: Floats) -> tuple[Floats, Floats]:
    """Return the log odds of the merge that made each segment, and of the merge that ends it.

    A merge with a much smaller segment counts as neither, since the larger one stays much the same.
    """
    birth, death = odds.copy(), np.full(len(area), _MIN_LOG_ODDS)
    merges = list(enumerate(children.tolist(), start=len(area) - len(children)))
    for segment, (small, large) in merges:
        if area[small] < _MINOR_SHARE * area[large]:
            birth[segment] = birth[large]
    for segment, (small, large) in reversed(merges):
        death[small] = odds[segment]
        death[large] = death[segment] if area[small] < _MINOR_SHARE * area[large] else odds[segment]
    return birth, death


def _mutual_best(pairs: Indices, odds: Floats) -> Indices:
    """Return those of the likeliest pairs that are the best pair for both of their segments."""
    best = np.flatnonzero(odds >= min(odds.max() - _BATCH_MARGIN, _MAX_LOG_ODDS))
    best = best[np.argsort(-odds[best], kind="stable")]
    firsts = np.unique(pairs[best].ravel(), return_index=True)[1] // 2
    return np.asarray(best[np.bincount(firsts, minlength=len(best)) == 2])
