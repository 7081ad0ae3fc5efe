"""Matches nouns against a detector's scored labels, runners-up included, and spots objects that a person renamed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ground3d.detection.user_labels import detected_label, has_user_label
from ground3d.geometry.box_array import Array, Rows
from ground3d.geometry.objects import SceneObject
from ground3d.language.label_match import LabelMatch, canonical_names, match_label
from ground3d.language.lexicon import known_nouns, stems

_POSSESSIVE = re.compile(r"^(my|our|your|his|her|their) |\w['\N{RIGHT SINGLE QUOTATION MARK}]s ", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class DetectorScores:
    """Holds every (object, label, score) of a table as parallel arrays. `best` has one entry per object."""

    labels: list[str]
    label_rows: Rows
    rows: Rows  # of the objects
    scores: Array
    best: Array

    @classmethod
    def of(cls, objects: Sequence[SceneObject]) -> DetectorScores:
        listed = [
            (row, *scored) for row, item in enumerate(objects) if item.scores for scored in _effective_scores(item)
        ]
        label_index = {label: number for number, label in enumerate(dict.fromkeys(label for _, label, _ in listed))}
        label_rows = np.array([label_index[label] for _, label, _ in listed], np.intp)
        rows, scores = np.array([row for row, _, _ in listed], np.intp), np.array([score for _, _, score in listed])
        best = np.full(len(objects), 0.05)
        np.maximum.at(best, rows, scores)
        return cls(list(label_index), label_rows, rows, scores, best)

    def __len__(self) -> int:
        return len(self.rows)

    def match(self, noun: str) -> tuple[Array, Array]:
        """Return each object's best `LabelMatch` with the noun, and a log-confidence in the matching labels."""
        matches = np.array([match_label(noun, label) for label in self.labels], float)[self.label_rows]
        fitting, closest = matches >= LabelMatch.BROADER, np.zeros(len(self.best))
        np.maximum.at(closest, self.rows[fitting], matches[fitting])
        share = np.bincount(self.rows[fitting], self.scores[fitting], len(self.best)) / self.best
        return closest, (np.log(np.clip(share, 0.005, 1)) + np.log(np.minimum(self.best, 1)) / 2) * (closest > 0)


def has_own_name(item: SceneObject) -> bool:
    """Return whether the label names one object, as "my desk" or "Bertha" does and "office chair" does not."""
    is_renamed = item.label != detected_label(item)
    return _is_possessive(item.label) or (is_renamed and stems(item.label) not in known_nouns())


def _effective_scores(item: SceneObject) -> tuple[tuple[str, float], ...]:
    """Return the scores that count. A corrected label replaces the detector's; a name like "Bertha" doesn't."""
    is_corrected = has_user_label(item) and any(stems(name) in known_nouns() for name in canonical_names(item.label))
    return ((item.label, 1.0),) if is_corrected else item.scores


@lru_cache(maxsize=4096)
def _is_possessive(label: str) -> bool:
    return bool(_POSSESSIVE.search(label))
