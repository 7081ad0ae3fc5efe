"""What a detector takes each object for, runners-up included, and the names that people gave objects since."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ground3d.geometry.box_array import Array, Rows
from ground3d.geometry.objects import SceneObject
from ground3d.language.label_match import LabelMatch, main_names, match_label
from ground3d.language.lexicon import known_nouns, noun_key

_OWNED = re.compile(r"^(my|our|your|his|her|their) |\w['\N{RIGHT SINGLE QUOTATION MARK}]s ", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Guesses:
    """Arrays have an entry for each guess of each object, but `best` has one for each object."""

    labels: list[str]
    label_rows: Rows
    rows: Rows  # of the objects
    scores: Array
    best: Array

    @classmethod
    def of(cls, objects: Sequence[SceneObject]) -> Guesses:
        listed = [(row, *guess) for row, item in enumerate(objects) if item.scores for guess in _standing(item)]
        places = {label: at for at, label in enumerate(dict.fromkeys(label for _, label, _ in listed))}
        label_rows = np.array([places[label] for _, label, _ in listed], np.intp)
        rows, scores = np.array([row for row, _, _ in listed], np.intp), np.array([score for _, _, score in listed])
        best = np.full(len(objects), 0.05)
        np.maximum.at(best, rows, scores)
        return cls(list(places), label_rows, rows, scores, best)

    def __len__(self) -> int:
        return len(self.rows)

    def fit(self, noun: str) -> tuple[Array, Array]:
        """For each object: the kinship of the guesses that fit the noun, and the log of their share of its best."""
        kin = np.array([match_label(noun, label) for label in self.labels], float)[self.label_rows]
        fitting, closest = kin >= LabelMatch.BROADER, np.zeros(len(self.best))
        np.maximum.at(closest, self.rows[fitting], kin[fitting])
        share = np.bincount(self.rows[fitting], self.scores[fitting], len(self.best)) / self.best
        return closest, (np.log(np.clip(share, 0.005, 1)) + np.log(np.minimum(self.best, 1)) / 2) * (closest > 0)


def has_own_name(item: SceneObject) -> bool:
    """The name "my desk" or "Bertha" is one object, where "office chair" may be any chair."""
    return _is_owned(item.label) or (_is_renamed(item) and noun_key(item.label) not in known_nouns())


def _standing(item: SceneObject) -> tuple[tuple[str, float], ...]:
    """A label that a person corrected ends the detector's say. A pet name leaves it: "Bertha" is still a chair."""
    is_corrected = _is_renamed(item) and any(noun_key(name) in known_nouns() for name in main_names(item.label))
    return ((item.label, 1.0),) if is_corrected else item.scores


def _is_renamed(item: SceneObject) -> bool:
    return bool(item.scores) and item.label != item.scores[0][0]


@lru_cache(maxsize=4096)
def _is_owned(label: str) -> bool:
    return bool(_OWNED.search(label))
