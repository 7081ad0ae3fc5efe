"""Chooses the phrases of a query that embeddings can check, and reads their fit: open nouns, and words of looks."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from ground3d.geometry.box_array import Array
from ground3d.geometry.objects import SceneObject
from ground3d.language.label_match import LabelMatch, match_label
from ground3d.language.looks import COLOR_TRAITS, Description, descriptions, spoken_traits
from ground3d.language.query import Mention, Query
from ground3d.scene.scene import Scene
from ground3d.scoring.captions import CaptionedScene
from ground3d.scoring.color import lab_colors
from ground3d.scoring.scene_index import index_of

_MAX_PHRASES = 4  # for one command, since each takes a tenth of a second on a CPU


def phrases_to_embed(scene: Scene, query: Query) -> list[str]:
    """Return the query's open nouns and descriptions, those that matter most first. It is empty without embeddings."""
    if not scene.embeddings:
        return []
    labels = scene.known_labels.union(index_of(scene).labels)
    nouns = (mention.noun for mention in (query.target, *query.anchors()) if mention.noun)
    phrases = [noun for noun in nouns if _is_open(noun, labels)]
    phrases += [description.phrase for description in descriptions(query.target)]
    # An anchor's colour is left to its surface, which is checked for free.
    phrases += [each.phrase for anchor in query.anchors() for each in descriptions(anchor, with_colors=False)]
    return list(dict.fromkeys(phrases))[:_MAX_PHRASES]


@lru_cache(maxsize=4096)
def _is_open(noun: str, labels: frozenset[str]) -> bool:
    """Return whether no label stands for the noun, so that only the embeddings can find it."""
    return all(match_label(noun, label) < LabelMatch.NARROWER for label in labels)


def open_noun_odds(scene: Scene, noun: str | None) -> Array | None:
    """Return each row's log-odds of being the noun and not its own label, or None if the noun was not embedded.

    An object that no label suits must still suit the noun as well as a typical object suits its label. Otherwise any
    noun would find the room's least recognisable box.
    """
    if not (noun and isinstance(scene, CaptionedScene) and noun in scene.logits) or np.isnan(scene.label_logits).all():
        return None
    return np.asarray(scene.logits[noun] - np.maximum(scene.label_logits, np.nanmedian(scene.label_logits)))


def checked_descriptions(scene: Scene, mention: Mention) -> Iterator[tuple[Description, Array]]:
    """Yield each of the mention's descriptions that was embedded, with how well it fits each row, in log-odds."""
    if isinstance(scene, CaptionedScene):
        embedded = (each for with_colors in (True, False) for each in descriptions(mention, with_colors))
        fullest = {each.negated: each for each in reversed([*embedded]) if each.phrase in scene.logits}
        yield from ((each, scene.logits[each.phrase] - scene.label_logits) for each in fullest.values())


def unchecked_words(
    scene: Scene, query: Query, chosen: Sequence[SceneObject], anchors: Sequence[SceneObject]
) -> tuple[str, ...]:
    """Return the words of appearance that no embedding or colour of the chosen object or its anchors checked."""
    words = _unchecked_of(scene, query.target, chosen)
    words += [word for anchor in query.anchors() for word in _unchecked_of(scene, anchor, anchors or chosen)]
    return tuple(dict.fromkeys(words))


def _unchecked_of(scene: Scene, mention: Mention, objects: Sequence[SceneObject]) -> list[str]:
    if not (words := [word for description in descriptions(mention) for word in description.words]):
        return []
    index, ids = index_of(scene), {item.id for item in objects}
    rows = np.flatnonzero([item.id in ids for item in index.objects])
    embedded = (each for each, odds in checked_descriptions(scene, mention) if np.isfinite(odds[rows]).any())
    checked = {word for description in embedded for word in description.words}
    if (colors := spoken_traits(mention, COLOR_TRAITS)) and ids and np.isfinite(lab_colors(index, rows)[0]).any():
        checked |= {clause.text for clause in colors}
    return [word for word in words if word not in checked]
