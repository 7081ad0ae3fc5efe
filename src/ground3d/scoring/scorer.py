"""A mention and a room in, a probability for each object out.

An object's score is how well the noun fits it, plus a term for each clause. Anchors are mentions too, and are resolved
in the same way.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from math import log

import numpy as np

from ground3d.geometry.box_array import Array, Rows
from ground3d.language.label_match import LabelMatch
from ground3d.language.lexicon import sense
from ground3d.language.query import Clause, Mention, Query
from ground3d.scoring.candidate_pool import Pools
from ground3d.scoring.cues.context import CueContext, Robot
from ground3d.scoring.cues.registry import CUES
from ground3d.scoring.noun_match import Naming, name
from ground3d.scoring.scene_index import SceneIndex
from ground3d.scoring.terms import BARRED, Term, log_sum
from ground3d.scoring.viewpoint import Stated, outlook
from ground3d.scoring.weights import Features, ScorerWeights, weighted_sum

_MOST_READINGS = 12  # anchors that a clause is weighed against; three times as many pairs for "between"


@dataclass(frozen=True, eq=False)
class MentionScores:
    """The objects that a mention may mean. Arrays have an entry for each."""

    mention: Mention
    rows: Rows
    naming: Features
    kinship: Array
    by_name: Array  # the score from the noun alone
    same: Array  # (rows, rows): whether two boxes are one object
    terms: list[Term]

    @cached_property
    def by_clauses(self) -> Array:
        return np.asarray(sum((term.score for term in self.terms), np.zeros(len(self.rows))))

    @cached_property
    def log_probabilities(self) -> Array:
        scores = self.by_name + self.by_clauses
        return np.asarray(scores - log_sum(scores, axis=0))

    def ranked(self) -> list[tuple[int, float]]:
        """Best first. An object that was detected twice appears once, with the probability of both its boxes."""
        chances, pooled = np.exp(self.log_probabilities).tolist(), dict[int, float]()
        same = (self.same | self.same.T).tolist()
        for at in np.argsort(-self.log_probabilities.round(5), kind="stable").tolist():
            first = next((earlier for earlier in pooled if same[earlier][at]), at)
            pooled[first] = pooled.get(first, 0.0) + chances[at]
        return sorted(pooled.items(), key=lambda entry: -round(log(entry[1] + 1e-300), 5))

    def anchors_of(self, candidate: int) -> list[int]:
        """The rows of the objects that the clauses locate a candidate by."""
        rows = [
            int(choices.ravel()[term.best_anchor(candidate)])
            for term in self.terms
            for choices in (term.situation.anchor_rows, term.situation.second_rows)[: len(term.clause.anchors)]
        ]
        return [row for row in dict.fromkeys(rows) if row != self.rows[candidate]]


class Scorer:
    """Serves one query."""

    def __init__(self, room: SceneIndex, knowledge: ScorerWeights, noisy: bool, robot: Robot | None = None) -> None:
        self.room, self.knowledge, self.noisy, self.robot = room, knowledge, noisy, robot
        self.absent: list[Mention] = []  # anchors that no label in the room fits
        self.crowded = False  # more objects fit than could be weighed
        self._stated: Stated = {}
        self._namings: dict[Mention, Naming] = {}
        self._rough: dict[Mention, Array] = {}
        self._anchors: dict[Mention, MentionScores | None] = {}

    def resolve(self, query: Query, among: Rows | None = None) -> MentionScores:
        """`among` are the only rows that the target may be, in rising order."""
        for role, mention in query.viewpoint.stated().items():
            if place := self._anchor(mention, None):
                self._stated = self._stated | {role: (place.rows, np.exp(place.log_probabilities))}
        rows, self.crowded = self._pools.candidates(query.target) if among is None else (among, False)
        return self._weigh(query.target, rows)

    @property
    def _pools(self) -> Pools:
        return Pools(self.room, self.knowledge, self.robot, lambda mention: self._naming(mention).scores, self._rough)

    def _naming(self, mention: Mention) -> Naming:
        if mention not in self._namings:
            self._namings[mention] = name(mention, self.room, self.knowledge, self.noisy)
        return self._namings[mention]

    def _anchor(self, mention: Mention, owners: Rows | None) -> MentionScores | None:
        """An anchor that no label fits may still be there under another, if labels are noisy."""
        if mention not in self._anchors:
            absent = not mention.noun or self._naming(mention).kinship.max() < LabelMatch.ALIKE
            self.absent += [mention] if absent and mention.noun else []
            hopeless = absent and mention.noun and not self.noisy
            self._anchors[mention] = None if hopeless else self._weigh(mention, self._pools.anchors(mention, owners))
        return self._anchors[mention]

    def _weigh(self, mention: Mention, rows: Rows) -> MentionScores:
        naming = self._naming(mention)
        features = {entry: values[:, rows] for entry, values in naming.features.items()}
        by_name = weighted_sum(features, self.knowledge.weights)
        same = self.room.same(rows, rows, self.noisy)
        peers = _others(by_name, same)
        terms = [term for clause in mention.clauses if (term := self._term(clause, rows, peers, len(mention.clauses)))]
        if len(terms) > 1:
            # In "the left one of the chairs at the desk", only the chairs at the desk compete for "left".
            total = by_name + sum(term.score for term in terms)
            terms = [term.against(_others(total - term.score, same)) for term in terms]
        return MentionScores(mention, rows, features, naming.kinship[rows], by_name, same, terms)

    def _term(self, clause: Clause, rows: Rows, peers: Array, clause_count: int) -> Term | None:
        anchors = [anchor for mention in clause.anchors if (anchor := self._anchor(mention, rows))]
        word = clause.name if self.robot else sense("without a robot", clause.name) or clause.name
        section = self.knowledge.sections.get(word)
        if section is None or len(anchors) < len(clause.anchors):
            return None
        first, second, prior = self._readings(rows, anchors)
        s = CueContext(word, self.room, rows[:, None, None], first, second, peers, self.robot)
        cues = {cue: CUES[cue](s) for cue in self.knowledge.cues[section]}
        viewed = any(odds.shape[-1] > 1 for odds in cues.values())
        kin = min((anchor.kinship.max() for anchor in anchors), default=LabelMatch.SAME)
        manner = {
            "negated": clause.negated,
            "doubtful relation": clause.doubtful and bool(anchors),
            "doubtful trait": clause.doubtful and not anchors,
            "ordinal": clause.ordinal > 1,
            "noisy labels": self.noisy and bool(anchors),
            "anchor is only alike": LabelMatch.ALIKE <= kin < LabelMatch.BROADER,
            "anchor is absent": kin < LabelMatch.ALIKE,
            "one of many": np.log(clause_count),
            "viewpoint is stated": viewed and bool(self._stated),
        }
        return Term(
            clause=clause,
            situation=s,
            section=section,
            cues=cues,
            anchor_prior=prior,
            anchor_merit=_anchor_merit(anchors[0], s) if len(anchors) == 1 else {},
            outlook=outlook(s, bool(anchors), self._stated) if viewed else {},
            manner={("manner", entry): np.array([value], float) for entry, value in manner.items() if value},
            weights=self.knowledge.weights,
        )

    def _readings(self, rows: Rows, anchors: list[MentionScores]) -> tuple[Rows, Rows, Array]:
        """The likeliest anchors, or pairs of them, and their log-probabilities for each candidate."""
        if not anchors:
            nothing = np.zeros((1, 1, 1), np.intp)
            return nothing, nothing, np.zeros((len(rows), 1, 1))
        first, second, prior = anchors[0].rows, anchors[0].rows, anchors[0].log_probabilities
        if len(anchors) == 2:
            twice = self.room.same(first, anchors[1].rows, self.noisy)
            prior = (prior[:, None] + anchors[1].log_probabilities + BARRED * twice).ravel()
            first, second = (grid.ravel() for grid in np.meshgrid(first, anchors[1].rows, indexing="ij"))
        # Of many equal anchors, those near some candidate are the ones that can matter.
        place = self.room.boxes.place
        span = (np.abs(place[rows, None] - place[first]) + np.abs(place[rows, None] - place[second])).min(axis=0)
        count = max(_MOST_READINGS, np.sum(prior > prior.max() - 1)) if len(anchors) == 1 else 4 * _MOST_READINGS
        kept = np.argsort((0.2 * np.log1p(span) - prior).round(6), kind="stable")[:count]
        kept = kept[prior[kept] > prior[kept].max() - 6]
        first, second = first[kept], second[kept]
        itself = self.room.same(rows, first, self.noisy) | self.room.same(rows, second, self.noisy)
        prior = prior[kept] + 2 * BARRED * itself
        prior = np.where(itself, BARRED, prior - log_sum(prior, axis=1)[:, None])
        return first[None, :, None], second[None, :, None], prior[..., None]


def _anchor_merit(anchor: MentionScores, s: CueContext) -> Features:
    """Corrections to an anchor's own score, since people choose anchors that are plain to see and easy to name."""
    at = np.searchsorted(anchor.rows, s.anchor_rows)
    measures = np.stack([anchor.by_name, anchor.by_clauses, np.log(s.room.boxes.volume[anchor.rows]) / 3])
    return {("anchor", "merit"): (measures - (measures @ np.exp(anchor.log_probabilities))[:, None])[:, at]}


def _others(scores: Array, same: Array) -> Array:
    """How far each other object competes, from 0 to 1. The boxes of an object that was detected twice count once."""
    standing = np.minimum(np.exp(scores - scores.max() + 0.7), 1)
    return np.asarray(~same * standing / np.maximum(same @ standing, 1))
