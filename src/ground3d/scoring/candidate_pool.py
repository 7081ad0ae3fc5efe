"""Which objects are weighed in full. Comparing rivals takes time by the square, so a building's are thinned first."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree
from scipy.special import log_expit

from ground3d.geometry.box_array import Array, Rows
from ground3d.language.query import Clause, Mention
from ground3d.scoring.cues.context import CueContext, Robot
from ground3d.scoring.cues.registry import CUES, QUICK_CUES
from ground3d.scoring.scene_index import SceneIndex
from ground3d.scoring.weights import ScorerWeights

_MOST_CANDIDATES = 64
_USUAL_CANDIDATES = 16  # filled up with objects that the noun fits less well
_FEWEST_CANDIDATES = 6
_MOST_ANCHORS = 24
_NAMED = 2.5  # an object whose name scores within this of the best is one of the kind


@dataclass(frozen=True)
class Pools:
    room: SceneIndex
    knowledge: ScorerWeights
    robot: Robot | None
    by_name: Callable[[Mention], Array]
    rough: dict[Mention, Array]  # the rough scores so far in this query

    def candidates(self, mention: Mention) -> tuple[Rows, bool]:
        """Also whether objects had to be left out that may fit as well as these."""
        scores = self.by_name(mention)
        of_kind, possible = _near_the_best(scores, _NAMED), _near_the_best(scores, 7)
        if of_kind <= _MOST_CANDIDATES:
            return _best(scores, max(of_kind, min(possible, _USUAL_CANDIDATES), _FEWEST_CANDIDATES)), False
        scores = self._roughly(mention)
        return _best(scores, _MOST_CANDIDATES), _near_the_best(scores, 0.7) > _MOST_CANDIDATES

    def anchors(self, mention: Mention, owners: Rows | None) -> Rows:
        scores = self.by_name(mention)
        if _near_the_best(scores, _NAMED) <= _MOST_ANCHORS:
            return _best(scores, min(_near_the_best(scores, 4), _MOST_ANCHORS))
        scores = self._roughly(mention).copy()
        if owners is not None:
            rows = np.flatnonzero(scores > scores.max() - _NAMED)
            scores[rows] += 3 / (1 + self._distance(rows, owners))
        return _best(scores, _MOST_ANCHORS)

    def _roughly(self, mention: Mention) -> Array:
        """A score for every object, from the distances to its anchors and from the cues that are quick."""
        if mention in self.rough:
            return self.rough[mention]
        scores = self.rough[mention] = self.by_name(mention).copy()
        rows = np.flatnonzero(scores > scores.max() - _NAMED)
        gain = np.zeros(len(rows))
        for clause in mention.clauses:
            gain += self._rough_term(clause, rows) * (-1 if clause.negated else 1) * (0.5 if clause.doubtful else 1)
        if self.robot:
            gain -= 0.1 * np.log1p(np.abs(self.room.boxes.place[rows] - self.robot.place))
        scores[rows] += gain - gain.min()
        return scores

    def _rough_term(self, clause: Clause, rows: Rows) -> Array | float:
        if clause.anchors:
            anchors = [np.flatnonzero(scores > scores.max() - 1.5) for scores in map(self._roughly, clause.anchors)]
            distance = sum(self._distance(rows, others) for others in anchors)
            return np.asarray(np.log1p(distance) * (3 if clause.name == "farthest" else -3))
        cue = self.knowledge.cues.get(self.knowledge.sections.get(clause.name, ""), [""])[0]
        if cue not in QUICK_CUES or ("robot" in cue and not self.robot):
            return 0.0
        at = rows[:, None, None]
        odds = CUES[cue](CueContext(clause.name, self.room, at, at, at, np.ones((1, len(rows))), self.robot)).ravel()
        return np.asarray(log_expit(odds) + odds / 4)

    def _distance(self, rows: Rows, others: Rows) -> Array:
        """To the nearest of the others that is not the object itself."""
        tree = KDTree(self.room.centers[others], balanced_tree=False, compact_nodes=False)  # quick to build
        distances = np.asarray(tree.query(self.room.centers[rows], k=[1, 2])[0])
        return np.asarray(np.minimum(np.where(np.isin(rows, others), distances[:, 1], distances[:, 0]), 1000))


def _near_the_best(scores: Array, margin: float) -> int:
    return int(np.count_nonzero(scores > scores.max() - margin))


def _best(scores: Array, count: int) -> Rows:
    scores, count = scores.round(6), min(count, len(scores))
    rows = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return np.sort(rows[np.argsort(-scores[rows], kind="stable")[:count]])
