"""Names for a room's things, from what a 2D detector sees in pictures of them and from their build."""

from collections import defaultdict
from collections.abc import Container, Iterable
from typing import TypeAlias

import numpy as np

from ground3d.detection.cloud.size_priors import UNNAMED, known_kinds
from ground3d.detection.cloud.views import Picture
from ground3d.detection.detector import Detection
from ground3d.geometry.arrays import Floats, Indices
from ground3d.language.label_match import LabelMatch, main_names, match_label

Votes: TypeAlias = dict[str, float]
Scores: TypeAlias = tuple[tuple[str, float], ...]

_LEAST_SHOWN = 0.2  # of a thing's points, for a view to say anything of it
_LEAST_OVERLAP = 0.5  # IoU of a detection with a thing's outline
_SURE_VOTE = 30.0  # how much likelier a label becomes when the detector is sure of it
_RARE = 0.08  # the chance of a label whose builds are not known
_LEAST_SCORE = 0.45
_MOST_LABELS = 5
_LEAST_RUNNER_UP = 0.02
# What DETR sees in a scan's lumpy surfaces. A room's scan holds few of these, and none that it could make out.
_MIRAGES = frozenset(
    "person, car, motorcycle, airplane, bus, train, truck, boat, traffic light, fire hydrant, stop sign, "  # noqa: SIM905
    "parking meter, bird, cat, dog, horse, sheep, cow, elephant, bear, zebra, giraffe, umbrella, tie, frisbee, skis, "
    "snowboard, kite, baseball bat, baseball glove, skateboard, surfboard, tennis racket, wine glass, fork, knife, "
    "spoon, banana, apple, sandwich, orange, broccoli, carrot, hot dog, pizza, donut, cake, cell phone, scissors, "
    "teddy bear, hair drier, toothbrush, vase, bowl, remote, mouse".split(", ")
)


def kind_of(label: str, kinds: Container[str]) -> str | None:
    """The nearest of `kinds`: "dining table" is a "table"."""
    return next((name for name in main_names(label) if name in kinds), None)


def tally(things: list[Indices], sightings: Iterable[tuple[Picture, list[Detection]]]) -> list[Votes]:
    """For each thing and label, the mean of its scores in the two best views, since one alone is often fooled."""
    given: list[dict[str, list[float]]] = [defaultdict(list) for _ in things]
    views = np.zeros(len(things), int)
    for picture, detections in sightings:
        shown = [at for at, rows in enumerate(things) if picture.seen[rows].mean() >= _LEAST_SHOWN]
        views[shown] += 1
        outlines = np.array([picture.outline(things[at]) for at in shown])
        here: dict[tuple[int, str], float] = defaultdict(float)
        for found in detections if shown else ():
            overlaps = _overlaps(outlines, np.array(found.box))
            for label, score in found.scores if overlaps.max() >= _LEAST_OVERLAP else ():
                key = shown[int(overlaps.argmax())], label
                here[key] = max(here[key], score)
        for (at, label), score in here.items():
            given[at][label].append(score)
    return [
        {label: sum(sorted(scores)[-2:]) / min(count, 2) for label, scores in votes.items()}
        for votes, count in zip(given, views.tolist(), strict=True)
    ]


def _overlaps(outlines: Floats, box: Floats) -> Floats:
    shared = (np.minimum(outlines[:, 2:], box[2:]) - np.maximum(outlines[:, :2], box[:2])).clip(0).prod(axis=1)
    return np.asarray(shared / ((outlines[:, 2:] - outlines[:, :2]).prod(axis=1) + (box[2:] - box[:2]).prod() - shared))


def likely_labels(by_build: Floats, is_whole: float, votes: Votes) -> Scores:
    """Best first, which is "object" unless a name is likely enough. `by_build` has a chance for each known kind."""
    priors = dict(zip(known_kinds().names, by_build.tolist(), strict=True))
    odds = {kind: prior * is_whole for kind, prior in priors.items()}
    odds[UNNAMED] += 1 - is_whole
    for label, vote in votes.items():
        if label not in _MIRAGES:
            kind = kind_of(label, priors) or label
            odds[kind] = odds.get(kind, 0) + priors.get(kind, _RARE) * _SURE_VOTE * vote**2
    total = sum(odds.values())
    chances = {label: value / total for label, value in odds.items() if label != UNNAMED}

    # What is either a desk or a coffee table is at least a table.
    best = max(chances, key=chances.__getitem__)
    if chances[best] < _LEAST_SCORE:
        likely = [label for label, chance in chances.items() if chance > _LEAST_RUNNER_UP]
        broad = {
            label: sum(chances[other] for other in likely if match_label(label, other) >= LabelMatch.NARROWER)
            for label in chances
        }
        best = max(broad, key=lambda label: (broad[label], chances[label]))
        chances[best] = max(chances[best], broad[best])
    if chances[best] < _LEAST_SCORE:
        chances[UNNAMED] = 1 - chances[best]
    ranked = sorted(chances.items(), key=lambda pair: -pair[1])[:_MOST_LABELS]
    return tuple((label, round(chance, 3)) for label, chance in ranked if chance >= _LEAST_RUNNER_UP)
