"""Names for a room's things, from their build."""

from collections.abc import Container
from typing import TypeAlias

from ground3d.detection.cloud.size_priors import UNNAMED, known_kinds
from ground3d.geometry.arrays import Floats
from ground3d.language.label_match import LabelMatch, main_names, match_label

Scores: TypeAlias = tuple[tuple[str, float], ...]

_LEAST_SCORE = 0.45
_MOST_LABELS = 5
_LEAST_RUNNER_UP = 0.02


def kind_of(label: str, kinds: Container[str]) -> str | None:
    """The nearest of `kinds`: "dining table" is a "table"."""
    return next((name for name in main_names(label) if name in kinds), None)


def likely_labels(by_build: Floats, is_whole: float) -> Scores:
    """Best first, which is "object" unless a name is likely enough. `by_build` has a chance for each known kind."""
    priors = dict(zip(known_kinds().names, by_build.tolist(), strict=True))
    odds = {kind: prior * is_whole for kind, prior in priors.items()}
    odds[UNNAMED] += 1 - is_whole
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
