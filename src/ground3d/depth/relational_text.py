"""Writes the paper's Relational Depth Text: sentences that compare the depths of the marked objects."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import product

import numpy as np

from ground3d.geometry.arrays import Floats, Mask
from ground3d.language.lexicon import words
from ground3d.rendering.marks import Mark
from ground3d.rendering.render import View
from ground3d.settings import Settings
from ground3d.world.objects import SceneObject

# With more pairs than this, none is compared. That would take long, and few would fit in a prompt.
MAX_COMPARISONS = 20_000


@dataclass(frozen=True)
class Sentence:
    text: str
    object_ids: tuple[int, ...]  # the subject first


@dataclass(frozen=True, eq=False)
class DepthText:
    sentences: tuple[Sentence, ...]
    relative: Floats  # (H, W): 0 (nearest) .. 100 (farthest), infinite on the background


def describe_depth(
    depth_map: Floats,
    view: View,
    marks: Sequence[Mark],
    targets: Sequence[SceneObject],
    anchors: Sequence[SceneObject],
    command: str,
    settings: Settings,
) -> DepthText:
    """Return the sentences for a depth source's map. An object with nothing drawn at its mark is left out."""
    relative = normalise(mask_background(depth_map, view.alpha))
    depths = object_depths(relative, marks, settings.patch)
    target_ids = [item.id for item in targets if item.id in depths]
    anchor_ids = [item.id for item in anchors if item.id in depths]

    sentences: list[Sentence] = []
    if settings.keyword_sentences and has_spatial_word(command):
        sentences += _comparisons(depths, target_ids, anchor_ids)
    if settings.fallback_sentences and not sentences:
        sentences += _extremes(depths, target_ids)
    if settings.neighbour_sentences:
        sentences += _neighbourhoods(depths, target_ids, settings.neighbours)
    return DepthText(tuple(sentences), relative)


def has_spatial_word(command: str) -> bool:
    spaced = _spaced(command)
    return any(phrase in spaced for phrase in _spatial_phrases())


def _spaced(text: str) -> str:
    """Return the words with a space on either side, so that "near" is not found in "linear"."""
    return f" {' '.join(words(text))} "


@cache
def _spatial_phrases() -> tuple[str, ...]:
    lines = files("ground3d.depth").joinpath("spatial_words.txt").read_text("utf-8-sig").splitlines()
    return tuple(_spaced(line) for line in lines if words(line) and not line.startswith("#"))


def _comparisons(depths: Mapping[int, float], targets: Sequence[int], anchors: Sequence[int]) -> Iterator[Sentence]:
    if len(targets) * len(anchors) > MAX_COMPARISONS:
        return
    compared = set()
    for target, anchor in product(targets, anchors):
        if target != anchor and (anchor, target) not in compared:
            compared.add((target, anchor))
            yield Sentence(_compare(target, anchor, round(depths[target] - depths[anchor], 1)), (target, anchor))


def _compare(target: int, anchor: int, gap: float) -> str:
    if gap == 0:
        return f"Object {target} is at the same depth as object {anchor}."
    relation = "closer to" if gap < 0 else "farther from"
    return f"Object {target} is {relation} the camera than object {anchor} by {abs(gap):.1f} units."


def _extremes(depths: Mapping[int, float], targets: Sequence[int]) -> Iterator[Sentence]:
    """Name the closest and the farthest marked object, unless tied, and call the other candidates visible."""
    named = []
    for pick, phrase in ((min, "closest to"), (max, "farthest from")) if len(depths) > 1 else ():
        extreme = pick(depths.values())
        tied = [object_id for object_id, depth in depths.items() if round(depth - extreme, 1) == 0]
        if len(tied) == 1:
            named += tied
            yield Sentence(f"Of the marked objects, object {tied[0]} is {phrase} the camera.", (tied[0],))
    for target in targets:
        if target not in named:
            yield Sentence(f"Object {target} is visible.", (target,))


def _neighbourhoods(depths: Mapping[int, float], targets: Sequence[int], k: int) -> Iterator[Sentence]:
    neighbours = depth_neighbours(depths, k)
    for target in targets:
        if others := neighbours[target]:
            listed = ", then ".join(f"object {other}" for other in others)
            yield Sentence(f"Object {target} is most alike in depth to {listed}.", (target, *others))


def mask_background(depth_map: Floats, alpha: Mask) -> Floats:
    """Set the depth to infinity wherever no point was drawn (equation 6)."""
    return np.where(alpha, depth_map, np.inf)


def normalise(clean: Floats) -> Floats:
    """Rescale from larger-is-nearer to 0 (nearest) .. 100 (farthest) (equation 7). A flat map is all 0."""
    valid = np.isfinite(clean)
    relative = np.full(clean.shape, np.inf, np.float32)
    values = clean[valid]
    if values.size:
        relative[valid] = (values.max() - values) / (np.ptp(values) or 1) * 100
    return relative


def object_depths(relative: Floats, marks: Iterable[Mark], patch: int) -> dict[int, float]:
    """Return the least depth in the patch at each mark, by id (equation 8). A patch of background gives none."""
    depths = {}
    for mark in marks:
        top, left = mark.v - patch // 2, mark.u - patch // 2
        depth = relative[max(top, 0) : top + patch, max(left, 0) : left + patch].min()
        if np.isfinite(depth):
            depths[mark.object_id] = float(depth)
    return depths


def depth_neighbours(depths: Mapping[int, float], k: int) -> dict[int, tuple[int, ...]]:
    """Return for each id the `k` others that differ least from it in depth, the most alike first (equation 9)."""
    order = sorted(depths, key=lambda object_id: (depths[object_id], object_id))
    neighbours = {}
    for index, object_id in enumerate(order):
        around = order[max(index - k, 0) : index] + order[index + 1 : index + 1 + k]
        gaps = sorted((abs(depths[other] - depths[object_id]), other) for other in around)
        neighbours[object_id] = tuple(other for _, other in gaps[:k])
    return neighbours
