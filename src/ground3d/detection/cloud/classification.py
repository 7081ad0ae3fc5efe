"""Labels proposals with no picture: by the classifier of size and neighbours, corrected by their points' shape."""

from functools import cache
from typing import TypeAlias

import numpy as np

from ground3d.detection.cloud.candidates import Candidates
from ground3d.detection.cloud.features import Weights, log_odds
from ground3d.detection.label_context import distinctive_labels
from ground3d.detection.label_prior import known_labels
from ground3d.geometry.arrays import Floats
from ground3d.language.label_match import LabelMatch, match_label
from ground3d.world.objects import UNNAMED

Scores: TypeAlias = tuple[tuple[str, float], ...]

# There are too few scans to learn each label's shape, so labels of one build share their weights.
SHAPE_GROUPS = {
    "seat": ("armchair", "chair", "couch", "office chair", "toilet"),
    "table": (
        *("bathroom counter", "bed", "bench", "coffee table", "counter", "desk", "dining table", "end table"),
        *("kitchen counter", "nightstand", "ottoman", "piano bench", "stool", "table"),
    ),
    "panel": (
        *("bathroom stall door", "blackboard", "blinds", "board", "bulletin board", "closet door", "door", "doorframe"),
        *("mirror", "monitor", "picture", "shower door", "shower wall", "sign", "tv", "whiteboard", "window"),
    ),
    "case": (
        *("bathroom cabinet", "bathroom vanity", "box", "cabinet", "copier", "dishwasher", "dresser", "file cabinet"),
        *("kitchen cabinet", "microwave", "oven", "printer", "refrigerator", "stove", "tv stand", "wardrobe"),
        "washing machine",
    ),
    "soft": (
        *("backpack", "bag", "blanket", "cloth", "clothes", "jacket", "pillow", "plant", "purse", "shoe"),
        *("stuffed animal", "towel"),
    ),
}
_MIN_SCORE = 0.2
_MAX_LABELS = 8
_MIN_RUNNER_UP = 0.01


def recognisable_labels() -> frozenset[str]:
    """Return the labels that a search of a bare cloud has a fair chance of giving to such a thing."""
    return distinctive_labels() | {"wall", "floor"}


@cache
def group_members() -> Floats:
    """Return (groups, labels): 1 where the label is in that one of `SHAPE_GROUPS`."""
    return np.array([np.isin(known_labels(), members) for members in SHAPE_GROUPS.values()], float)


def label_logits(candidates: Candidates, weights: dict[str, Weights]) -> Floats:
    """Return (candidates, labels): the log of each label's probability if it is an object, up to a constant."""
    by_group = np.column_stack([log_odds(candidates.shape, weights[group]) for group in SHAPE_GROUPS])
    return np.asarray(weights["label"]["prior"] * candidates.label_prior + by_group @ group_members())


def likely_labels(probabilities: Floats, objectness: float) -> Scores:
    """Return labels with their scores, best first. The first is "object" unless a label is likely enough."""
    best_first = np.argsort(-probabilities, kind="stable")[:_MAX_LABELS]
    likely = [best_first[0], *best_first[1:][probabilities[best_first[1:]] >= _MIN_RUNNER_UP]]
    scores = {known_labels()[index]: objectness * float(probabilities[index]) for index in likely}
    if max(scores.values()) < _MIN_SCORE:
        # What is either a desk or a coffee table is at least a table.
        broad = {
            label: sum(score for other, score in scores.items() if match_label(label, other) >= LabelMatch.NARROWER)
            for label in scores
        }
        best = max(broad, key=broad.__getitem__)
        scores |= {best: broad[best]} if broad[best] >= _MIN_SCORE else {UNNAMED: 1 - broad[best]}
    return tuple((label, round(score, 3)) for label, score in sorted(scores.items(), key=lambda pair: -pair[1]))
