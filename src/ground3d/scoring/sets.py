"""Gives each object its own probability of fitting a description, so that several may fit, or none."""

from dataclasses import replace
from functools import cache
from importlib.resources import files

import numpy as np
import yaml
from scipy.special import expit, logit

from ground3d.geometry.box_array import Array
from ground3d.language.label_match import LabelMatch
from ground3d.language.looks import COLOR_TRAITS
from ground3d.language.query import Query
from ground3d.scoring.clause_check import fails, holds
from ground3d.scoring.scorer import MentionScores, Scorer
from ground3d.scoring.scores import Scores
from ground3d.world.objects import SceneObject

_MIN_PROBABILITY = 0.35  # a set gains more by a likely member than it loses by a doubtful one
_CHUNK = 64  # objects that are scored at once
_SUPERLATIVES = ("left", "right", "leftmost", "rightmost", "larger", "smaller")


def members(scores: Scores) -> list[tuple[SceneObject, float]]:
    """Return the objects that fit the query, each with its probability, likeliest first.

    A plural, or a word such as "all", asks for those of which every word holds. Any other description may be a loose
    one, so the objects that fit about as well as the best count.
    """
    target = scores.query.target
    if target.count > 1 and any(term.is_comparative for term in scores.target.terms):  # "the two nearest chairs"
        named = [entry for entry in scores.order if scores.target.label_match[entry] >= LabelMatch.NARROWER]
        return [(scores.target.objects[entry], scores.presence) for entry in named[: target.count]]
    if target.count != 1 or scores.query.quantifier != "one" or scores.scorer.truncated:
        fitting = strictly_fitting(scores.scorer, scores.query)
        if fitting or scores.query.quantifier != "one" or scores.scorer.truncated:
            return fitting
    features = loose_features(scores)
    weights = np.array([_fitted_weights()[name] for name in features])
    probabilities = expit(weights @ np.stack(list(features.values())))
    entries = [entry for entry, _ in scores.target.ranked() if probabilities[entry] >= _MIN_PROBABILITY]
    return [(scores.target.objects[entry], float(probabilities[entry])) for entry in entries]


def strictly_fitting(scorer: Scorer, query: Query) -> list[tuple[SceneObject, float]]:
    """Return every object of the kind of which each clause holds. "The red and blue chairs" may be of either colour."""
    fitting = _fitting(scorer, query)
    colors = [clause for clause in query.target.clauses if clause.name in COLOR_TRAITS and not clause.negated]
    if not fitting and len(colors) > 1 and query.target.count != 1:
        others = tuple(clause for clause in query.target.clauses if clause not in colors)
        each = (replace(query, target=replace(query.target, clauses=(*others, color))) for color in colors)
        fitting = {item: probability for one in each for item, probability in _fitting(scorer, one).items()}
    return sorted(fitting.items(), key=lambda member: -round(member[1], 6))


def _fitting(scorer: Scorer, query: Query) -> dict[SceneObject, float]:
    scored = scorer.score(query)
    if scorer.missing_anchors or not (query.target.noun or scored.terms):
        return {}
    chunks = [scored]
    if (scorer.truncated or not query.target.noun) and not any(term.is_comparative for term in scored.terms):
        rows = scorer.rows_of_kind(query.target)
        chunks = [scorer.score(query, among=rows[start : start + _CHUNK]) for start in range(0, len(rows), _CHUNK)]
    return {
        chunk.objects[entry]: probability
        for chunk in chunks
        for entry, _ in chunk.ranked()  # which counts two boxes of one object once
        if (probability := _strict_probability(scorer, chunk, entry)) >= _MIN_PROBABILITY
    }


def _strict_probability(scorer: Scorer, scores: MentionScores, entry: int) -> float:
    """Return the probability that the label and the clauses are right, or 0 if one of them does not hold."""
    noun, row, detected = scores.mention.noun, scores.rows[entry], scorer.index.detector_scores
    is_of_kind = scores.label_match[entry] >= LabelMatch.NARROWER if noun else not scorer.index.is_structure[row]
    stated = scores.stated_terms
    if not is_of_kind or not all(holds(term, entry) for term in stated):
        return 0.0
    by_label = detected.probability(noun)[row] if noun and scorer.noisy and detected and not scores.mention.fits else 1
    return float(by_label * min((max(term.probability_true(entry), 0.5) for term in stated), default=1))


def loose_features(scores: Scores) -> dict[str, Array]:
    """Return what tells whether each candidate fits a description of one object."""
    target, best = scores.target, scores.order[0]
    stated = target.stated_terms
    is_other = np.arange(len(target.rows)) != best
    is_superlative = any(term.is_comparative or term.clause.name in _SUPERLATIVES for term in stated)
    features = {
        "bias": 1,
        "noun, against the best": np.maximum(target.noun_scores - target.noun_scores[best], -8),
        "clauses, against the best": np.maximum(target.clause_scores - target.clause_scores[best], -8),
        "share of the probability": np.maximum(target.log_probabilities, -8) * bool(stated),
        "label is not quite it": target.label_match < LabelMatch.BROADER,
        "an anchor is missing": bool(scores.missing_anchors),
        "presence": logit(np.clip(scores.presence, 0.02, 0.98)),
        "false clauses": np.array([sum(fails(term, entry) for term in stated) for entry in range(len(is_other))]),
        "runner-up, with no clause": is_other * (not stated),
        "runner-up, by clauses said": is_other * np.log1p(len(target.terms)),
        "label is a broader word": target.label_match == LabelMatch.BROADER,
        "runner-up to a superlative": is_other * is_superlative,
        "runner-up of the same label": is_other * [item.label == target.objects[best].label for item in target.objects],
    }
    return {name: np.broadcast_to(value, is_other.shape).astype(float) for name, value in features.items()}


@cache
def _fitted_weights() -> dict[str, float]:
    """Return the weight of each of `loose_features`. training/fit_sets.py writes them."""
    return dict(yaml.safe_load((files(__package__) / "data/sets.yaml").read_bytes())["weights"])
