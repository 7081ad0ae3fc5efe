"""How well a noun fits each object: by its label, by what a detector makes of such things, and by its size."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ground3d.geometry.box_array import Array
from ground3d.language.label_match import LabelMatch, main_names, match_label
from ground3d.language.query import Mention
from ground3d.language.words import singular, words
from ground3d.scoring.scene_index import SceneIndex
from ground3d.scoring.weights import Features, ScorerWeights, weighted_sum

_UNNAMED = ("object", "unknown", "other", "furniture", "otherfurniture")
_KINSHIPS = np.arange(1, len(LabelMatch))[:, None]


@dataclass(frozen=True)
class Naming:
    """An entry for every object in the room."""

    features: Features
    kinship: Array
    scores: Array


def name(mention: Mention, room: SceneIndex, knowledge: ScorerWeights, noisy: bool) -> Naming:
    noun = mention.noun or ""
    by_label = np.array([_label_fit(noun, label, knowledge) for label in room.labels])[room.label_rows]
    kin, called, confused, unnamed, plural = by_label.T
    confidence = np.zeros(len(room))
    if noisy and room.guesses:
        guessed, confidence = room.guesses.fit(noun)
        kin = np.maximum(kin, guessed)
    if (bears_it := room.has_own_name & (by_label[:, 0] == LabelMatch.SAME)).any():
        kin = np.where(bears_it, kin, LabelMatch.NONE)
    named, agrees = kin >= LabelMatch.BROADER, kin >= LabelMatch.SYNONYM
    fit = _size_fit(noun, room, knowledge)
    features = {
        "kinship": kin == _KINSHIPS,
        "alias": [_any_of(mention.aliases, room)],
        "ruled out": [_any_of(mention.unlike, room)],
        "anchor": [_any_of([anchor.noun for anchor in mention.anchors() if anchor.noun], room) & ~named],
        "plural": [plural * named * (mention.count == 0), plural * named * (mention.count == 1)],
        "called": [called],
        "size": [fit * ~agrees, fit * agrees * noisy],
        "unnamed": [unnamed],
        "structure": [room.is_structure & ~agrees],
    }
    if noisy:
        features |= {"overlaps": _overlaps(room, named), "confused": [confused], "score": [confidence]}
    section = "noisy labels" if noisy else "exact labels"
    weighed = {(section, entry): np.array(values, float) for entry, values in features.items()}
    return Naming(weighed, kin, weighted_sum(weighed, knowledge.weights))


def _overlaps(room: SceneIndex, named: Array) -> list[Array]:
    """A detector boxes a thing twice when it is unsure, and sometimes boxes a part of one, or two as one."""
    rows, volume = np.flatnonzero(named | room.has_twin), room.boxes.volume
    near, is_twin = room.neighbours[rows], room.is_twin[rows]
    agreeing = (is_twin & named[near]).sum(axis=1)
    disagreeing = is_twin.sum(axis=1) - agreeing
    shared = room.shared_volumes[rows] * (named[near] & ~is_twin)
    is_part, holds_parts = (shared / volume[rows, None]).max(axis=1), (shared / volume[near]).sum(axis=1)
    of_named = np.stack([np.log1p(agreeing), np.log1p(disagreeing), is_part, np.log1p(holds_parts)]) * named[rows]
    features = np.zeros((5, len(room)))
    features[:, rows] = *of_named, ~named[rows] & (agreeing > 0)
    return list(features)


def _any_of(nouns: Sequence[str], room: SceneIndex) -> Array:
    return np.asarray(np.any([np.zeros(len(room), bool), *map(room.called, nouns)], axis=0))


@lru_cache(maxsize=32768)
def _label_fit(noun: str, label: str, knowledge: ScorerWeights) -> tuple[float, ...]:
    said, written = (next(iter(main_names(text)), "") for text in (noun, label))
    uses, truths = knowledge.called.get(said, {}), knowledge.confused.get(written, {})
    fitting = sum(count for truth, count in truths.items() if match_label(noun, truth) >= LabelMatch.BROADER)
    return (
        match_label(noun, label),
        _evidence(uses.get(written, 0), sum(uses.values())),
        _evidence(fitting, sum(truths.values())),
        written in _UNNAMED,
        any(singular(word) != word for word in words(label)[-1:]),
    )


def _evidence(count: int, total: int) -> float:
    """0 for never, and about 1 for always."""
    return float(np.log1p(50 * count / (total + 3)) / 4)


def _size_fit(noun: str, room: SceneIndex, knowledge: ScorerWeights) -> Array:
    """From 1 for a box with the usual build of such a thing, down to -3."""
    known = next((known for known in main_names(noun) if known in knowledge.sizes), None)
    if known is None:
        return np.zeros(len(room))
    mean, spread = knowledge.sizes[known].reshape(2, -1)
    # Student's t, since a scan often holds only a part of an object.
    surprise = 2.5 * np.log1p(((room.builds - mean) / np.maximum(spread, 0.05)) ** 2 / 4).sum(axis=1)
    return np.asarray(1 - np.minimum(surprise, 12) / 3)
