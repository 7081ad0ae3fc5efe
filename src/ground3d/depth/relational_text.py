"""Relational Depth Text: the relative depths of marked objects, as sentences."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import product

import numpy as np

from ground3d.geometry.arrays import Floats, Mask
from ground3d.geometry.objects import SceneObject
from ground3d.language.words import words
from ground3d.rendering.id_marks import Mark
from ground3d.rendering.render import View
from ground3d.settings import Settings

# Pairs grow with the square of the table. Past this many, of which no prompt holds a fraction, none is compared.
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
    """`depth_map` comes from a depth source. Only an object with something drawn at its mark is spoken of."""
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
    """With a space either side of every word, so that "near" is not found in "linear"."""
    return f" {' '.join(words(text))} "


@cache
def _spatial_phrases() -> tuple[str, ...]:
    lines = files("ground3d.depth").joinpath("spatial_words.txt").read_text("utf-8-sig").splitlines()
    return tuple(_spaced(line) for line in lines if words(line) and not line.startswith("#"))


def _comparisons(depths: Mapping[int, float], targets: Sequence[int], anchors: Sequence[int]) -> Iterator[Sentence]:
    if len(targets) * len(anchors) > MAX_COMPARISONS:
        return
    said = set()
    for target, anchor in product(targets, anchors):
        if target != anchor and (anchor, target) not in said:
            said.add((target, anchor))
            yield Sentence(_compare(target, anchor, round(depths[target] - depths[anchor], 1)), (target, anchor))


def _compare(target: int, anchor: int, gap: float) -> str:
    if gap == 0:
        return f"Object {target} is at the same depth as object {anchor}."
    relation = "closer to" if gap < 0 else "farther from"
    return f"Object {target} is {relation} the camera than object {anchor} by {abs(gap):.1f} units."


def _extremes(depths: Mapping[int, float], targets: Sequence[int]) -> Iterator[Sentence]:
    """The closest and the farthest marked object, where no other ties with it; other candidates are just visible."""
    named = []
    for pick, phrase in ((min, "closest to"), (max, "farthest from")) if len(depths) > 1 else ():
        extreme = pick(depths.values())
        holders = [object_id for object_id, depth in depths.items() if round(depth - extreme, 1) == 0]
        if len(holders) == 1:
            named += holders
            yield Sentence(f"Of the marked objects, object {holders[0]} is {phrase} the camera.", (holders[0],))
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
    """Equation 6: infinity wherever no point was drawn."""
    return np.where(alpha, depth_map, np.inf)


def normalise(clean: Floats) -> Floats:
    """Equation 7: from larger-is-nearer to 0 (nearest) .. 100 (farthest). A flat map is all 0."""
    valid = np.isfinite(clean)
    relative = np.full(clean.shape, np.inf, np.float32)
    values = clean[valid]
    if values.size:
        relative[valid] = (values.max() - values) / (np.ptp(values) or 1) * 100
    return relative


def object_depths(relative: Floats, marks: Iterable[Mark], patch: int) -> dict[int, float]:
    """Equation 8: the least depth in the patch at each mark, by id. A patch of background gives none."""
    depths = {}
    for mark in marks:
        top, left = mark.v - patch // 2, mark.u - patch // 2
        depth = relative[max(top, 0) : top + patch, max(left, 0) : left + patch].min()
        if np.isfinite(depth):
            depths[mark.object_id] = float(depth)
    return depths


def depth_neighbours(depths: Mapping[int, float], k: int) -> dict[int, tuple[int, ...]]:
    """Equation 9: for each id, the `k` others that differ least from it in depth, the most alike first."""
    order = sorted(depths, key=lambda object_id: (depths[object_id], object_id))
    neighbours = {}
    for place, object_id in enumerate(order):
        around = order[max(place - k, 0) : place] + order[place + 1 : place + 1 + k]
        gaps = sorted((abs(depths[other] - depths[object_id]), other) for other in around)
        neighbours[object_id] = tuple(other for _, other in gaps[:k])
    return neighbours
