"""Fit the weights by maximum likelihood, held towards those that the fit started from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import expit, log_expit

from ground3d.geometry.box_array import Array
from ground3d.geometry.cloud import Cloud
from ground3d.geometry.objects import ObjectTable
from ground3d.language.parser import parse
from ground3d.scoring.fitting.label_stats import LabelledRoom, count_label_stats, overlaps
from ground3d.scoring.fitting.likelihood import Layout, Likelihood
from ground3d.scoring.scene_index import SceneIndex
from ground3d.scoring.scorer import MentionScores, Scorer
from ground3d.scoring.scores import presence_features
from ground3d.scoring.weights import Features, ScorerWeights, Weights

_ROUNDS = 2  # who counts as a rival depends on the weights, so features are taken again once these have moved
_FOLDS = 5
_STIFFNESS = 4.0  # one over the variance of a weight about its starting value
_ABSENT_SHARE = 0.1  # of commands, those taken to ask for what is not there

Loss = Callable[[Array], tuple[float, Array]]


def fit_weights(rooms: Sequence[LabelledRoom], start: ScorerWeights, report: Callable[[str], object]) -> ScorerWeights:
    # A room is scored with counts from other rooms, or the counts would seem more telling than they are.
    folds = [
        count_label_stats([room for at, room in enumerate(rooms) if at % _FOLDS != fold], start)
        for fold in range(_FOLDS)
    ]
    layout, weights = Layout(start.weights), start.weights
    for done in range(_ROUNDS):
        report(f"Weighing the commands, round {done + 1} of {_ROUNDS}")
        known = [replace(fold, weights=weights) for fold in folds]
        lessons = (lesson for at, room in enumerate(rooms) for lesson in _lessons(room, known[at % _FOLDS]))
        weights = _minimised(Likelihood(layout, lessons).loss, layout, weights)
    report("Calibrating whether an object is there at all")
    known = [replace(fold, weights=weights) for fold in folds]
    cases = [case for at, room in enumerate(rooms) for case in _presence_cases(room, known[at % _FOLDS])]
    present = _minimised(_logistic_loss(cases, layout), layout, weights)
    weights = weights | {name: present[name] for features, _, _ in cases for name in features}
    return replace(count_label_stats(rooms, start), weights=weights)


def _lessons(room: LabelledRoom, knowledge: ScorerWeights) -> Iterator[tuple[MentionScores, Array]]:
    for seen in (room.truth, *room.detected):
        noisy, iou = seen is not room.truth, overlaps(seen, room.truth)
        credits = (1.0 * (iou >= 0.25) + (iou >= 0.5)) / 2 if noisy else np.eye(len(seen))
        for text, object_id in room.commands:
            resolution = Scorer(seen, knowledge, noisy).resolve(parse(text, seen.vocabulary))
            if (credit := credits[resolution.rows, room.row_of(object_id)]).any():
                yield resolution, credit


def _presence_cases(room: LabelledRoom, knowledge: ScorerWeights) -> Iterator[tuple[Features, bool, float]]:
    """Every third command: as it is, and in a room that has lost its object or every object of that label."""
    for seen in (room.truth, *room.detected):
        noisy, iou = seen is not room.truth, overlaps(seen, room.truth)
        for number, (text, object_id) in enumerate(room.commands[::3]):
            row, query = room.row_of(object_id), parse(text, seen.vocabulary)
            resolution = Scorer(seen, knowledge, noisy).resolve(query)
            yield presence_features(resolution, noisy), bool((iou[resolution.rows, row] >= 0.25).any()), 1.0
            lost = room.truth.label_rows == room.truth.label_rows[row] if number % 4 else [row]
            left = ObjectTable(seen.objects[at] for at in np.flatnonzero(iou[:, lost].max(axis=1) < 0.25))
            if len(left):
                resolution = Scorer(SceneIndex(left, Cloud()), knowledge, noisy).resolve(query)
                yield presence_features(resolution, noisy), False, _ABSENT_SHARE


def _logistic_loss(cases: list[tuple[Features, bool, float]], layout: Layout) -> Loss:
    signed = np.zeros((len(cases), len(layout.vector)), np.float32)
    for row, (features, present, _) in enumerate(cases):
        signed[row, layout.places(features)] = np.concatenate(list(features.values())) * (1 if present else -1)
    shares = np.array([share for _, _, share in cases])

    def loss(vector: Array) -> tuple[float, Array]:
        odds = signed @ vector.astype(np.float32)
        return float(-shares @ log_expit(odds)), (-shares * expit(-odds)).astype(np.float32) @ signed

    return loss


def _minimised(loss: Loss, layout: Layout, guess: Weights) -> Weights:
    def held(vector: Array) -> tuple[float, Array]:
        value, gradient = loss(vector)
        moved = vector - layout.vector
        return value + _STIFFNESS / 2 * float(moved @ moved), gradient + _STIFFNESS * moved

    start = Layout(guess).vector
    bounds = Bounds(layout.vector - 5, layout.vector + 5)  # or a first step could overflow
    return layout.weights(minimize(held, start, jac=True, bounds=bounds, options={"maxiter": 80}).x)
