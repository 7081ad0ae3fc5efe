"""Labels object proposals by their size and their shape, with no picture and no neural network."""

from typing import TypeAlias

import numpy as np
from scipy.special import expit, softmax

from ground3d.detection.cloud.floor_segmentation import MIN_LEVEL_COSINE
from ground3d.detection.cloud.proposals import Proposal
from ground3d.detection.cloud.segmentation import Segmentation
from ground3d.detection.cloud.size_priors import class_log_densities, load_size_priors
from ground3d.geometry.arrays import Floats
from ground3d.geometry.objects import UNNAMED
from ground3d.language.label_match import LabelMatch, match_label

Scores: TypeAlias = tuple[tuple[str, float], ...]

_NEARLY_WHOLE = 0.5  # log odds; a box that is too loose to count as the object may still deserve its label
_MIN_SCORE = 0.45
_MAX_LABELS = 5
_MIN_RUNNER_UP = 0.02
_WITH_TOP = {"bed", "coffee table", "counter", "desk", "nightstand", "ottoman", "stool", "table"}
_WITH_BACKREST = {"armchair", "chair", "couch", "office chair", "toilet"}
_FLAT = {"curtain", "door", "mirror", "monitor", "picture", "shower curtain", "tv", "whiteboard", "window"}
_LAYER = 0.06  # metres to each side
_MISMATCH = 0.1


def classify(room: Segmentation, proposals: list[Proposal]) -> list[Scores]:
    """Return the likely labels of each proposal, best first."""
    densities = class_log_densities(room, [one.rows for one in proposals], [one.box for one in proposals])
    labels = []
    for by_size, proposal in zip(densities, proposals, strict=True):
        class_probabilities = softmax(by_size + np.log(_shape_likelihoods(room, proposal)))
        labels.append(likely_labels(class_probabilities, float(expit(proposal.objectness + _NEARLY_WHOLE))))
    return labels


def likely_labels(class_probabilities: Floats, objectness: float) -> Scores:
    """Return labels with their probabilities, best first. The first is "object" unless a class is likely enough."""
    priors = dict(zip(load_size_priors().names, class_probabilities.tolist(), strict=True))
    odds = {name: prior * objectness for name, prior in priors.items()}
    odds[UNNAMED] += 1 - objectness
    total = sum(odds.values())
    probabilities = {label: value / total for label, value in odds.items() if label != UNNAMED}

    # What is either a desk or a coffee table is at least a table.
    best = max(probabilities, key=probabilities.__getitem__)
    if probabilities[best] < _MIN_SCORE:
        likely = [label for label, probability in probabilities.items() if probability > _MIN_RUNNER_UP]
        broad = {
            label: sum(probabilities[other] for other in likely if match_label(label, other) >= LabelMatch.NARROWER)
            for label in probabilities
        }
        best = max(broad, key=lambda label: (broad[label], probabilities[label]))
        probabilities[best] = max(probabilities[best], broad[best])
    if probabilities[best] < _MIN_SCORE:
        probabilities[UNNAMED] = 1 - probabilities[best]
    ranked = sorted(probabilities.items(), key=lambda pair: -pair[1])[:_MAX_LABELS]
    return tuple((label, round(probability, 3)) for label, probability in ranked if probability >= _MIN_RUNNER_UP)


def _shape_likelihoods(room: Segmentation, proposal: Proposal) -> Floats:
    """Return, for each class, 1 if the proposal's level surfaces suit it, and less if they don't.

    This tells what a box does not: a table has a top, a chair has a seat below its back, and a door has neither.
    """
    area, height = room.surface.area[proposal.rows], room.floor.height[proposal.rows]
    level = area * (np.abs(room.surface.normal[proposal.rows] @ room.floor.up) > MIN_LEVEL_COSINE)
    heights = np.arange(height.min(), height.max() + _LAYER, _LAYER / 2)
    layers = (np.abs(height - heights[:, None]) < _LAYER) @ level
    cover = layers.max() / (proposal.box.size[0] * proposal.box.size[1])  # of its footprint, by its largest level layer
    above = area[height > heights[layers.argmax()] + 1.5 * _LAYER].sum() / max(layers.max(), 1e-6)
    top = np.interp(cover, (0.15, 0.45), (_MISMATCH, 1)) * np.interp(above, (0.4, 1), (1, 0.3))
    backrest = np.interp(cover, (0.05, 0.25), (0.3, 1)) * np.interp(above, (0.1, 0.4), (_MISMATCH, 1))
    flat = np.interp(level.sum() / area.sum(), (0.08, 0.25), (1, _MISMATCH))
    fits = dict.fromkeys(_WITH_TOP, top) | dict.fromkeys(_WITH_BACKREST, backrest) | dict.fromkeys(_FLAT, flat)
    return np.array([fits.get(name, 1.0) for name in load_size_priors().names])
