"""One clause's share of each candidate's score: its readings are weighed, and summed."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit

from ground3d.geometry.box_array import Array
from ground3d.language.query import Clause
from ground3d.scoring.cues.context import CueContext
from ground3d.scoring.weights import Features, Weights, weighted_sum

BARRED = -30.0  # the log-probability of a reading that makes no sense, such as an object as its own anchor
_COMPARATIVES = ("nearest", "farthest", "closest", "remotest")  # the nearest chair need not be near
_TIE = 0.12  # two values of a cue that differ by less are hard to tell apart


@dataclass(frozen=True, eq=False)
class Term:
    """A reading is a choice of anchor and of the speaker's heading. Arrays are (candidates, anchors, headings)."""

    clause: Clause
    situation: CueContext
    section: str
    cues: dict[str, Array]
    anchor_prior: Array  # log-probabilities
    anchor_merit: Features
    outlook: Features  # of the headings; empty if the clause holds from all of them
    manner: Features  # of the clause as a whole, such as being doubtful
    weights: Weights
    first_pass: Term | None = None
    rivals: Array | None = None  # (candidates, candidates): the peers that also fit the other clauses

    def against(self, rivals: Array) -> Term:
        return replace(self, first_pass=self, rivals=rivals)

    @cached_property
    def score(self) -> Array:
        """Doubt is one more reading: that the speaker or our parser got this clause wrong."""
        total = np.exp(self.readings).sum(axis=(1, 2)) + np.exp(self.weights[self.section, "doubt"])
        return np.asarray(self.sign * np.exp(weighted_sum(self.manner, self.weights)) * np.log(total))

    @cached_property
    def readings(self) -> Array:
        return np.asarray(self.prior + weighted_sum(self.evidence, self.weights))

    @cached_property
    def prior(self) -> Array:
        if self.first_pass:
            return self.first_pass.prior
        merit = weighted_sum(self.outlook, self.weights) if self.outlook else np.zeros(1)
        return np.asarray(self.anchor_prior + merit - log_sum(merit, axis=-1)[..., None])

    @cached_property
    def evidence(self) -> Features:
        if not self.first_pass or self.rivals is None:
            return {(self.section, cue): self._features(cue) for cue in self.cues} | self.anchor_merit
        evidence = dict(self.first_pass.evidence)
        for cue in self.cues:
            if len(features := evidence[self.section, cue]) == 4:
                lead = self._lead(cue, self.rivals)
                among_peers = lead if self.clause.ordinal > 1 else features[2]  # "the third red chair" counts no others
                evidence[self.section, cue] = np.stack([*features[:2], among_peers, lead])
        return evidence

    @property
    def sign(self) -> int:
        return -1 if self.clause.negated else 1

    def best_anchor(self, candidate: int) -> int:
        return int(self.readings[candidate].max(axis=-1).round(6).argmax())

    def truth(self, candidate: int) -> float:
        """The probability that the clause's chief cue holds of a candidate, in the readings that suit it."""
        share = np.exp(self.readings[candidate] - log_sum(self.readings[candidate], axis=(0, 1)))
        chief = next(iter(self.cues))
        comparative = self.clause.name in _COMPARATIVES or self.clause.ordinal > 1
        others = self.rivals if self.rivals is not None and self.clause.ordinal > 1 else self.situation.peers
        truths = self._lead(chief, others) if comparative else expit(self.cues[chief])
        holds = float((share * truths[candidate]).sum())
        return 1 - holds if self.clause.negated else holds

    def _features(self, cue: str) -> Array:
        """Whether the cue holds, how badly it fails, and whether it suits this object best among peers, and rivals."""
        count = len(self.weights[self.section, cue])
        holds = expit(np.maximum(self.cues[cue], -8))
        features = [holds, np.log(holds) / 2]
        if count > 2:
            features = [np.zeros_like(holds)] * 2 if self.clause.ordinal > 1 else features  # the third need not be left
            features += [self._lead(cue, self.situation.peers)] * 2
        return np.stack(np.broadcast_arrays(*features[:count]))

    def _lead(self, cue: str, others: Array) -> Array:
        """1 where as many others are ahead as should be: none, or two for "the third"."""
        odds, counted = self.cues[cue].astype(np.float32) / (2 * _TIE), others.max(axis=0) > 0.02
        better = 1 + np.tanh(odds[None, counted] - odds[:, None])
        if self.clause.anchors:
            better = better * (self.anchor_prior[counted] > BARRED)
        if self.clause.ordinal <= 1:
            return np.asarray(1 / (1 + np.einsum("ij,ij...->i...", others[:, counted], better)))
        ahead = others[:, counted, None, None] * better / 2
        # People count from the left either through the whole room or along the object's own row.
        ways = [ahead, ahead * self.situation.in_one_row[:, counted]] if cue == "sidemost" else [ahead]
        in_its_place = np.mean([_exactly(self.clause.ordinal - 1, way) for way in ways], axis=0)
        return np.asarray(others.max(axis=0)[:, None, None] * in_its_place)


def _exactly(count: int, chances: Array) -> Array:
    """The probability that just so many events happen, of those along the second axis."""
    ways = np.zeros((count + 1, len(chances), *chances.shape[2:]))
    ways[0] = 1
    for chance in np.moveaxis(chances, 1, 0):
        ways[1:] += chance * (ways[:-1] - ways[1:])
        ways[0] *= 1 - chance
    return np.asarray(ways[count])


def log_sum(logs: Array, axis: int | tuple[int, ...]) -> Array:
    """scipy's logsumexp, at a tenth of its cost on small arrays."""
    peak = logs.max(axis=axis, keepdims=True)
    return np.asarray((peak + np.log(np.exp(logs - peak).sum(axis=axis, keepdims=True))).squeeze(axis))
