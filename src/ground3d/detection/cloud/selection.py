"""Chooses the objects among a cloud's candidates, by how well each fits a label and how it compares with its rivals."""

import json
from functools import cache
from importlib.resources import files

import numpy as np
from scipy.special import expit, logsumexp, softmax

from ground3d.detection.cloud.candidates import Candidates
from ground3d.detection.cloud.classification import SHAPE_GROUPS, Scores, group_members, label_logits, likely_labels
from ground3d.detection.cloud.features import Features, Weights, log_odds
from ground3d.detection.cloud.overlaps import rival_features, suppress
from ground3d.detection.cloud.proposals import Proposal
from ground3d.detection.label_prior import known_labels
from ground3d.language.label_match import corefer

_MIN_OBJECTNESS = 0.13
_CERTAINTY_POWER, _FIRST_SCORE_POWER = 0.5, 0.5


@cache
def load_selection_weights() -> dict[str, Weights]:
    """Return the weights for labels and for objects, which scripts/fit_cloud_selection.py writes."""
    return dict(json.loads((files(__package__) / "selection_weights.json").read_bytes()))


def select_objects(candidates: Candidates, weights: dict[str, Weights]) -> list[tuple[Proposal, Scores]]:
    """Return the candidates to list, with their labels. Of two that overlap, one with a clear label is preferred."""
    probabilities, overlaps = softmax(label_logits(candidates, weights), axis=1), candidates.overlaps
    objectness = expit(log_odds(object_features(candidates, weights), weights["object"]))
    columns, kinds = np.unique(probabilities.argmax(axis=1), return_inverse=True)
    labels = [known_labels()[column] for column in columns]
    corefers = np.array([[corefer(one, other) for other in labels] for one in labels])
    is_same_kind = corefers[kinds[overlaps.first], kinds[overlaps.second]]
    first = expit([one.objectness for one in candidates.proposals])  # this tells near copies apart
    priority = probabilities.max(axis=1) ** _CERTAINTY_POWER * first**_FIRST_SCORE_POWER
    kept = suppress(overlaps, objectness, priority, is_same_kind, _MIN_OBJECTNESS)
    return [(candidates.proposals[row], likely_labels(probabilities[row], left)) for row, left in kept.items()]


def object_features(candidates: Candidates, weights: dict[str, Weights]) -> Features:
    """Return the features that say whether each candidate is a whole object. Only the labels' weights are read."""
    logits, volume = label_logits(candidates, weights), np.log(candidates.boxes.volume)
    probabilities, first = softmax(logits, axis=1), np.array([one.objectness for one in candidates.proposals])
    return {
        **candidates.shape,
        "first score": first,
        "wall panel": np.array([one.is_panel for one in candidates.proposals]),
        "volume": volume,
        "volume squared": volume**2,
        "certainty": np.log(probabilities.max(axis=1)),
        "shape fits box": logsumexp(logits, axis=1)
        - logsumexp(weights["label"]["prior"] * candidates.label_prior, axis=1),
        **dict(zip(SHAPE_GROUPS, group_members() @ probabilities.T, strict=True)),
        **rival_features(candidates.overlaps, expit(first)),
    }
