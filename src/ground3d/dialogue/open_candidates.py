"""The objects that an ambiguous command leaves open, and how well further words fit each."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ground3d.geometry.box_array import Array, Rows
from ground3d.geometry.objects import SceneObject
from ground3d.language.parser import parse
from ground3d.language.query import Query
from ground3d.scoring.scorer import MentionScores, Scorer

PLAUSIBLE = 1 / 8  # of the likeliest object's probability
_TOLD_APART = 2.0  # times as well as words fit any other, they must fit the object that they single out
_UNTRUE = 0.2  # the lesser of two evils is not what "the red one" means


@dataclass(frozen=True, eq=False)
class OpenCandidates:
    """Arrays have an entry for each, in the order of the room's rows."""

    scorer: Scorer
    rows: Rows
    chances: Array

    @classmethod
    def of(cls, scorer: Scorer, chances: Mapping[int, float]) -> OpenCandidates:
        """`chances` are by id. Objects that have left the room are left out."""
        present = {row: chances[item.id] for row, item in enumerate(scorer.room.objects) if item.id in chances}
        return cls(scorer, np.array(list(present), np.intp), np.array(list(present.values())))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, at: int) -> SceneObject:
        return self.scorer.room.objects[int(self.rows[at])]

    @property
    def order(self) -> list[int]:
        """The likeliest first."""
        return [int(at) for at in np.argsort(-self.chances.round(6), kind="stable")]

    def read(self, text: str) -> Query:
        return parse(text, self.scorer.room.vocabulary)

    def weigh(self, query: Query) -> Fit:
        resolution = self.scorer.resolve(query, among=self.rows)
        scores = resolution.by_clauses + (resolution.by_name if query.target.noun else 0)
        return Fit(resolution, np.exp(scores - scores.max()))


@dataclass(frozen=True, eq=False)
class Fit:
    resolution: MentionScores
    odds: Array  # 1 for the rival that the words fit best

    def is_true_of(self, at: int) -> bool:
        return all(term.truth(at) >= _UNTRUE or term.clause.ordinal > 1 for term in self.resolution.terms)

    def singles_out(self, at: int) -> bool:
        return bool((np.delete(self.odds, at) * _TOLD_APART <= self.odds[at]).all()) and self.is_true_of(at)


def plausible(probabilities: Mapping[int, float]) -> dict[int, float]:
    """Keep the objects that are likely enough to ask about, and scale their probabilities to sum to 1."""
    least = max(probabilities.values()) * PLAUSIBLE
    kept = {key: probability or 1.0 for key, probability in probabilities.items() if probability >= least}
    total = sum(kept.values())
    return {key: probability / total for key, probability in kept.items()}
