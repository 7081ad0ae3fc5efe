"""The scorer's log-likelihood over many commands, with its gradient.

This is `terms.Term.score` again, for all commands at once. Terms with the same features are stacked into a block.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from ground3d.geometry.box_array import Array, Rows
from ground3d.scoring.scorer import MentionScores
from ground3d.scoring.terms import Term
from ground3d.scoring.weights import Features, Name, Weights

_CANDIDATES = 12  # the likeliest wrong ones are all that a command teaches by
_ANCHORS = 3


class Layout:
    """All the weights in one vector."""

    def __init__(self, weights: Weights) -> None:
        self.vector = np.concatenate(list(weights.values())).astype(float)
        ends = np.cumsum([len(values) for values in weights.values()])
        self._places = dict(zip(weights, np.split(np.arange(len(self.vector)), ends[:-1]), strict=True))

    def places(self, names: Iterable[Name]) -> Rows:
        return np.concatenate([np.zeros(0, np.intp), *(self._places[name] for name in names)])

    def weights(self, vector: Array) -> Weights:
        return {name: vector[at] for name, at in self._places.items()}


class Likelihood:
    def __init__(self, layout: Layout, lessons: Iterable[tuple[MentionScores, Array]]) -> None:
        """A lesson is a resolved command, and how right each of its candidates is, from 0 to 1."""
        namings: dict[tuple[Name, ...], list[tuple[Rows, Array]]] = defaultdict(list)
        terms: dict[tuple[tuple[Name, ...], ...], list[list[Array]]] = defaultdict(list)
        manners = tuple(name for name in layout.weights(layout.vector) if name[0] == "manner")
        credits, count = [], 0
        for resolution, credit in lessons:
            kept = np.sort(np.argsort(-(resolution.log_probabilities + 99 * credit))[:_CANDIDATES])
            slots = count + np.arange(len(kept))
            namings[tuple(resolution.naming)].append((slots, np.concatenate(list(resolution.naming.values())).T[kept]))
            for term in resolution.terms:
                names = tuple(term.evidence), tuple(term.outlook), manners, ((term.section, "doubt"),)
                terms[names].append(_flattened(term, kept, slots, manners))
            credits.append(credit[kept])
            count += len(kept)
        self.commands = len(credits)
        self._credit = np.concatenate(credits)
        self._command = np.repeat(np.arange(len(credits)), [len(credit) for credit in credits])
        self._namings = [(layout.places(names), *_joined(rows)) for names, rows in namings.items()]
        self._blocks = [_Block(*map(layout.places, names), *_joined(terms.pop(names))) for names in list(terms)]

    def loss(self, vector: Array) -> tuple[float, Array]:
        scores = np.zeros(len(self._credit))
        for at, slots, features in self._namings:
            scores[slots] += features @ vector[at]
        backwards = [block.add_scores(vector, scores) for block in self._blocks]
        odds = np.exp(np.clip(scores, -200, 200))
        total, right = np.bincount(self._command, odds), np.bincount(self._command, odds * self._credit)
        slope = odds * (1 / total[self._command] - self._credit / right[self._command])
        gradient = np.zeros_like(vector)
        for at, slots, features in self._namings:
            gradient[at] += slope[slots] @ features
        for backward in backwards:
            backward(slope, gradient)
        return float(np.log(total / right).sum()), gradient


@dataclass(frozen=True)
class _Block:
    """A row is one term of one candidate. It has one or more pairs, each with an anchor and all the headings."""

    evidence_at: Rows
    outlook_at: Rows
    manner_at: Rows
    doubt_at: Rows
    slots: Rows  # (rows,): the candidates
    signs: Array
    manner: Array  # (rows, features)
    pair_counts: Rows
    prior: Array  # (pairs,)
    evidence: Array  # (pairs, headings, features)
    outlook: Array

    def add_scores(self, vector: Array, scores: Array) -> Callable[[Array, Array], None]:
        """Returns what takes the loss's slope by each score, and adds to the gradient."""
        row = np.repeat(np.arange(len(self.slots)), self.pair_counts)
        turn = np.exp(_times(self.outlook, vector[self.outlook_at]))
        turn /= turn.sum(axis=1, keepdims=True)
        readings = turn * np.exp(self.prior[:, None] + _times(self.evidence, vector[self.evidence_at]))
        doubt = np.exp(vector[self.doubt_at])
        total = np.bincount(row, readings.sum(axis=1)) + doubt
        factor = self.signs * np.exp(self.manner @ vector[self.manner_at])
        scores += np.bincount(self.slots, factor * np.log(total), len(scores))

        def backward(slope: Array, gradient: Array) -> None:
            by_log = slope[self.slots] * factor
            gradient[self.manner_at] += (by_log * np.log(total)) @ self.manner
            gradient[self.doubt_at] += (by_log / total).sum() * doubt
            by_reading = readings * (by_log / total)[row, None]
            gradient[self.evidence_at] += np.tensordot(by_reading.astype(np.float32), self.evidence)
            by_merit = by_reading - turn * by_reading.sum(axis=1, keepdims=True)
            gradient[self.outlook_at] += np.tensordot(by_merit.astype(np.float32), self.outlook)

        return backward


def _flattened(term: Term, kept: Rows, slots: Rows, manners: tuple[Name, ...]) -> list[Array]:
    """A term's share of a block, with the likeliest anchors of each candidate."""
    merit = term.readings[kept].max(axis=-1)
    order = np.argsort(-merit, axis=1)[:, :_ANCHORS]
    likely = np.take_along_axis(merit, order, axis=1) > merit.max(axis=1, keepdims=True) - 5
    pairs = kept[np.nonzero(likely)[0]], order[likely]
    manner = [term.manner.get(name, [0])[0] for name in manners]
    return [
        slots,
        np.full(len(kept), term.sign),
        np.tile(manner, (len(kept), 1)),
        likely.sum(axis=1),
        term.anchor_prior[(*pairs, 0)],
        *(_of_pairs(features, term.readings.shape, pairs) for features in (term.evidence, term.outlook)),
    ]


def _of_pairs(features: Features, shape: tuple[int, ...], pairs: tuple[Rows, Rows]) -> Array:
    whole = [np.broadcast_to(values, (len(values), *shape))[:, pairs[0], pairs[1]] for values in features.values()]
    return np.moveaxis(np.concatenate([np.zeros((0, len(pairs[0]), shape[-1])), *whole]), 0, -1).astype(np.float32, "C")


def _joined(rows: Iterable[Iterable[Array]]) -> list[Array]:
    return [np.concatenate(column) for column in zip(*rows, strict=True)]


def _times(features: Array, weights: Array) -> Array:
    return np.tensordot(features, weights.astype(np.float32), 1).astype(float)
