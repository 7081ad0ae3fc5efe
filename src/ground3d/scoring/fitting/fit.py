"""Fits the weights by maximum likelihood, with an L2 penalty towards the weights that the fit started from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import expit, log_expit

from ground3d.geometry.box_array import Array
from ground3d.language.parser import parse
from ground3d.scene import Scene
from ground3d.scoring.fitting.label_stats import MIN_IOU, LabelledRoom, count_label_stats, credits_of, iou_matrix
from ground3d.scoring.fitting.likelihood import Likelihood, WeightLayout
from ground3d.scoring.scene_index import index_of
from ground3d.scoring.scorer import MentionScores, Scorer
from ground3d.scoring.scores import presence_features, score_target
from ground3d.scoring.weights import Features, Name, ScorerWeights, Weights, default_calibration
from ground3d.world.objects import ObjectTable

_ROUNDS = 2  # which objects compete depends on the weights, so features are taken again once these have moved
_FOLDS = 5
_L2_PENALTY = 4.0  # one over the variance of a weight about its starting value
_ABSENT_SHARE = 0.1  # the weight of a case whose object was removed

Loss = Callable[[Array], tuple[float, Array]]


def fit_weights(rooms: Sequence[LabelledRoom], start: ScorerWeights, report: Callable[[str], object]) -> ScorerWeights:
    """Return weights, size priors and label statistics fitted to `rooms`. `report` is told of each step."""
    # A room is scored with counts from other rooms, or the counts would seem more telling than they are.
    folds = [
        count_label_stats([room for number, room in enumerate(rooms) if number % _FOLDS != fold], start)
        for fold in range(_FOLDS)
    ]
    layout, weights = WeightLayout(start.coefficients), start.coefficients
    for done in range(_ROUNDS):
        report(f"Weighing the commands, round {done + 1} of {_ROUNDS}")
        fold_weights = [replace(fold, coefficients=weights) for fold in folds]
        examples = (
            example for number, room in enumerate(rooms) for example in _examples(room, fold_weights[number % _FOLDS])
        )
        weights = _minimise(Likelihood(layout, examples).loss, layout, weights)
    report("Calibrating whether an object is there at all")
    fold_weights = [replace(fold, coefficients=weights) for fold in folds]
    cases = [case for number, room in enumerate(rooms) for case in _presence_cases(room, fold_weights[number % _FOLDS])]
    present = _minimise(_logistic_loss(cases, layout), layout, weights)
    weights = weights | {name: present[name] for features, _, _ in cases for name in features}
    calibration = start.calibration or default_calibration()
    fitted = replace(count_label_stats(rooms, start), coefficients=weights, calibration=calibration)
    return replace(fitted, calibration=fit_calibration(rooms, fitted))


def fit_calibration(rooms: Sequence[LabelledRoom], start: ScorerWeights) -> Weights:
    """Return `start.calibration`, refitted on the detected tables that have scores. Other weights stay as they are."""
    scored = [(room, scene) for room in rooms for scene in room.detected if index_of(scene).detector_scores]
    if not scored:
        return start.calibration
    weights = start.calibrated
    initial, free = weights.coefficients, list(start.calibration)
    layout = WeightLayout(initial)
    examples = (example for room, scene in scored for example in _examples(room, weights, [scene]))
    weights = replace(weights, coefficients=_minimise(Likelihood(layout, examples).loss, layout, initial, free))
    cases = [case for room, scene in scored for case in _presence_cases(room, weights, [scene])]
    present = _minimise(_logistic_loss(cases, layout), layout, initial, free)
    return {name: present[name] if name in cases[0][0] else weights.coefficients[name] for name in free}


def _examples(
    room: LabelledRoom, weights: ScorerWeights, scenes: Sequence[Scene] = ()
) -> Iterator[tuple[MentionScores, Array]]:
    """Yield each scored command with how right each candidate is, in `scenes` or else in all of the room's."""
    for scene in scenes or (room.truth, *room.detected):
        noisy, iou = scene is not room.truth, iou_matrix(scene, room.truth)
        credits = credits_of(iou) if noisy else np.eye(len(scene.objects))
        for text, object_id in room.commands:
            target = score_target(Scorer(scene, weights, noisy), parse(text, index_of(scene).vocabulary))
            if (credit := credits[target.rows, room.row_of(object_id)]).any():
                yield target, credit


def _presence_cases(
    room: LabelledRoom, weights: ScorerWeights, scenes: Sequence[Scene] = ()
) -> Iterator[tuple[Features, bool, float]]:
    """Yield (features, is present, weight) for every third command, with its object in the scene and removed."""
    label_rows = index_of(room.truth).label_rows
    for scene in scenes or (room.truth, *room.detected):
        noisy, iou = scene is not room.truth, iou_matrix(scene, room.truth)
        for number, (text, object_id) in enumerate(room.commands[::3]):
            row, query = room.row_of(object_id), parse(text, index_of(scene).vocabulary)
            target = score_target(Scorer(scene, weights, noisy), query)
            yield presence_features(target, noisy), bool((iou[target.rows, row] >= MIN_IOU).any()), 1.0
            removed = label_rows == label_rows[row] if number % 4 else [row]
            remaining = ObjectTable(
                index_of(scene).objects[kept] for kept in np.flatnonzero(iou[:, removed].max(axis=1) < MIN_IOU)
            )
            if len(remaining):
                target = score_target(Scorer(Scene(objects=remaining), weights, noisy), query)
                yield presence_features(target, noisy), False, _ABSENT_SHARE


def _logistic_loss(cases: list[tuple[Features, bool, float]], layout: WeightLayout) -> Loss:
    signed = np.zeros((len(cases), len(layout.vector)), np.float32)
    for row, (features, present, _) in enumerate(cases):
        signed[row, layout.indices(features)] = np.concatenate(list(features.values())) * (1 if present else -1)
    shares = np.array([share for _, _, share in cases])

    def loss(vector: Array) -> tuple[float, Array]:
        odds = signed @ vector.astype(np.float32)
        return float(-shares @ log_expit(odds)), (-shares * expit(-odds)).astype(np.float32) @ signed

    return loss


def _minimise(loss: Loss, layout: WeightLayout, initial: Weights, free: Sequence[Name] = ()) -> Weights:
    """Minimise the penalised loss over the entries in `free`, or over all if it names none."""

    def penalised(vector: Array) -> tuple[float, Array]:
        value, gradient = loss(vector)
        moved = vector - layout.vector
        return value + _L2_PENALTY / 2 * float(moved @ moved), gradient + _L2_PENALTY * moved

    start = WeightLayout(initial).vector
    reach = np.zeros(len(start))
    reach[layout.indices(free or initial)] = 5  # any farther, and a first step could overflow
    bounds = Bounds(layout.vector - reach, layout.vector + reach)
    return layout.weights(minimize(penalised, start, jac=True, bounds=bounds, options={"maxiter": 80}).x)
