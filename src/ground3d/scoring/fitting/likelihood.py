"""Computes the scorer's negative log-likelihood over many commands, with its gradient.

This is `terms.Term.score` again, for all commands at once. Terms with the same features are stacked into a block.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from ground3d.errors import InputError
from ground3d.geometry.box_array import Array, Rows
from ground3d.scoring.scorer import MentionScores
from ground3d.scoring.terms import Term
from ground3d.scoring.weights import Features, Name, Weights

_MAX_CANDIDATES = 12  # for each command: the right ones, and the likeliest wrong ones
_MAX_ANCHORS = 3


class WeightLayout:
    """Packs the named weights into one vector, and unpacks them."""

    def __init__(self, weights: Weights) -> None:
        self.vector = np.concatenate(list(weights.values())).astype(float)
        ends = np.cumsum([len(values) for values in weights.values()])
        self._indices = dict(zip(weights, np.split(np.arange(len(self.vector)), ends[:-1]), strict=True))

    def indices(self, names: Iterable[Name]) -> Rows:
        return np.concatenate([np.zeros(0, np.intp), *(self._indices[name] for name in names)])

    def weights(self, vector: Array) -> Weights:
        return {name: vector[indices] for name, indices in self._indices.items()}


class Likelihood:
    """Holds the features of many examples: each a scored command, and how right its candidates are, from 0 to 1."""

    def __init__(self, layout: WeightLayout, examples: Iterable[tuple[MentionScores, Array]]) -> None:
        noun_blocks: dict[tuple[Name, ...], list[tuple[Rows, Array]]] = defaultdict(list)
        terms: dict[tuple[tuple[Name, ...], ...], list[list[Array]]] = defaultdict(list)
        clause_names = tuple(name for name in layout.weights(layout.vector) if name[0] == "manner")
        credits, count = [], 0
        for target, credit in examples:
            kept = np.sort(np.argsort(-(target.log_probabilities + 99 * credit))[:_MAX_CANDIDATES])
            slots = count + np.arange(len(kept))
            noun_features = np.concatenate(list(target.noun_features.values())).T[kept]
            noun_blocks[tuple(target.noun_features)].append((slots, noun_features))
            for term in target.terms:
                names = tuple(term.features), tuple(term.heading_features), clause_names, ((term.section, "doubt"),)
                terms[names].append(_block_rows(term, kept, slots, clause_names))
            credits.append(credit[kept])
            count += len(kept)
        if not credits:
            raise InputError(
                "No command has its object among its candidates, so there is nothing to fit. Check the ids."
            )
        self.commands = len(credits)
        self._credit = np.concatenate(credits)
        self._command = np.repeat(np.arange(len(credits)), [len(credit) for credit in credits])
        self._noun_blocks = [
            (layout.indices(names), *_concatenate_columns(rows)) for names, rows in noun_blocks.items()
        ]
        self._blocks = [
            _Block(*map(layout.indices, names), *_concatenate_columns(terms.pop(names))) for names in list(terms)
        ]

    def loss(self, vector: Array) -> tuple[float, Array]:
        """Return the negative log-likelihood and its gradient at these weights."""
        scores = np.zeros(len(self._credit))
        for indices, slots, features in self._noun_blocks:
            scores[slots] += features @ vector[indices]
        backwards = [block.add_scores(vector, scores) for block in self._blocks]
        odds = np.exp(np.clip(scores, -200, 200))
        total, right = np.bincount(self._command, odds), np.bincount(self._command, odds * self._credit)
        slope = odds * (1 / total[self._command] - self._credit / right[self._command])
        gradient = np.zeros_like(vector)
        for indices, slots, features in self._noun_blocks:
            gradient[indices] += slope[slots] @ features
        for backward in backwards:
            backward(slope, gradient)
        return float(np.log(total / right).sum()), gradient


@dataclass(frozen=True)
class _Block:
    """Stacks terms. A row is one term of one candidate, and has a pair for each anchor, with all the headings."""

    feature_indices: Rows
    heading_indices: Rows
    clause_indices: Rows
    doubt_index: Rows
    slots: Rows  # (rows,): the candidates
    signs: Array
    clause_features: Array  # (rows, features)
    pair_counts: Rows
    prior: Array  # (pairs,)
    features: Array  # (pairs, headings, features)
    heading_features: Array

    def add_scores(self, vector: Array, scores: Array) -> Callable[[Array, Array], None]:
        """Add the terms to `scores`, and return the backward pass, which adds to the gradient."""
        row = np.repeat(np.arange(len(self.slots)), self.pair_counts)
        heading_prior = np.exp(_dot(self.heading_features, vector[self.heading_indices]))
        heading_prior /= heading_prior.sum(axis=1, keepdims=True)
        cue_scores = _dot(self.features, vector[self.feature_indices])
        hypothesis_scores = heading_prior * np.exp(self.prior[:, None] + cue_scores)
        doubt = np.exp(vector[self.doubt_index])
        total = np.bincount(row, hypothesis_scores.sum(axis=1)) + doubt
        factor = self.signs * np.exp(self.clause_features @ vector[self.clause_indices])
        scores += np.bincount(self.slots, factor * np.log(total), len(scores))

        def backward(slope: Array, gradient: Array) -> None:
            by_log = slope[self.slots] * factor
            gradient[self.clause_indices] += (by_log * np.log(total)) @ self.clause_features
            gradient[self.doubt_index] += (by_log / total).sum() * doubt
            by_hypothesis = hypothesis_scores * (by_log / total)[row, None]
            gradient[self.feature_indices] += np.tensordot(by_hypothesis.astype(np.float32), self.features)
            by_heading = by_hypothesis - heading_prior * by_hypothesis.sum(axis=1, keepdims=True)
            gradient[self.heading_indices] += np.tensordot(by_heading.astype(np.float32), self.heading_features)

        return backward


def _block_rows(term: Term, kept: Rows, slots: Rows, clause_names: tuple[Name, ...]) -> list[Array]:
    """Return a term's rows of a block, with the likeliest anchors of each candidate."""
    best_scores = term.hypothesis_scores[kept].max(axis=-1)
    order = np.argsort(-best_scores, axis=1)[:, :_MAX_ANCHORS]
    likely = np.take_along_axis(best_scores, order, axis=1) > best_scores.max(axis=1, keepdims=True) - 5
    pairs = kept[np.nonzero(likely)[0]], order[likely]
    clause_features = [term.clause_features.get(name, [0])[0] for name in clause_names]
    return [
        slots,
        np.full(len(kept), term.sign),
        np.tile(clause_features, (len(kept), 1)),
        likely.sum(axis=1),
        term.anchor_prior[(*pairs, 0)],
        _of_pairs(term.features, term.hypothesis_scores.shape, pairs),
        _of_pairs(term.heading_features, term.hypothesis_scores.shape, pairs),
    ]


def _of_pairs(features: Features, shape: tuple[int, ...], pairs: tuple[Rows, Rows]) -> Array:
    whole = [np.broadcast_to(values, (len(values), *shape))[:, pairs[0], pairs[1]] for values in features.values()]
    return np.moveaxis(np.concatenate([np.zeros((0, len(pairs[0]), shape[-1])), *whole]), 0, -1).astype(np.float32, "C")


def _concatenate_columns(rows: Iterable[Iterable[Array]]) -> list[Array]:
    return [np.concatenate(column) for column in zip(*rows, strict=True)]


def _dot(features: Array, weights: Array) -> Array:
    return np.tensordot(features, weights.astype(np.float32), 1).astype(float)
