"""The weight that a VLM's votes have earned in a run of `hybrid`, and its liking for each letter."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar

from ground3d.evaluation.result import Result
from ground3d.evaluation.tally import percent
from ground3d.geometry.arrays import Floats
from ground3d.vlm.multiple_choice import LETTERS, Vote

Lesson = tuple[Vote, int]  # and the place in it of the right choice

_MOST_WEIGHT = 10
_CAUTION = 20  # votes without any bias that are taken to have come before


def lesson_of(result: Result) -> Lesson | None:
    if not result.poll or not result.score:
        return None
    ids, rank = result.poll.ids, result.score.rank
    right = result.candidates[rank - 1].id if rank else None
    return result.poll, ids.index(right) if right in ids else len(ids)


def fit_votes(lessons: Sequence[Lesson]) -> dict[str, Any]:
    """By greatest likelihood. The polls hold the votes unweighed, so the run's own settings make no difference."""
    bias = _letter_bias([poll for poll, _ in lessons])
    listed = [(poll, right) for poll, right in lessons if right < len(poll.ids)]

    def surprise(weight: float) -> float:
        # One vote in a thousand is allowed to be anything, or a single wild one would decide the fit.
        misses = -sum(np.log(_among_listed(poll, weight, bias)[right] + 1e-3) for poll, right in listed)
        return float(misses + weight**2 / 20)

    # That allowance flattens the curve far from its lowest point, so the search starts from a grid.
    grid = np.concatenate([[0], np.geomspace(0.02, _MOST_WEIGHT, 12)])
    at = int(np.argmin([surprise(weight) for weight in grid]))
    weight = round(float(minimize_scalar(surprise, bounds=(grid[max(at - 1, 0)], grid[min(at + 1, 12)])).x), 2)

    def share_right(weight: float) -> float | None:
        hits = sum(int(poll.posterior(weight, bias)[:-1].argmax()) == right for poll, right in lessons)
        return percent(hits, len(lessons))

    return {
        "votes": len(lessons),
        "vlm_weight": weight,
        "letter_bias": ",".join(f"{bias[letter]:.2f}" for letter in LETTERS),
        "right_without_votes": share_right(0),
        "right_with_votes": share_right(weight),
    }


def _among_listed(poll: Vote, weight: float, bias: dict[str, float]) -> Floats:
    """A benchmark's target is always in the room, so a model would earn weight just by never saying "none of these"."""
    chances = poll.posterior(weight, bias)[:-1] + 1e-300
    return np.asarray(chances / chances.sum())


def _letter_bias(polls: Sequence[Vote]) -> dict[str, float]:
    """Letters are dealt at random, so whatever one gains over its rivals on average is the model's bias."""
    offered, leads = np.zeros((len(LETTERS), len(LETTERS))), np.zeros(len(LETTERS))
    for poll in polls:
        rows, votes = [LETTERS.index(letter) for letter in poll.letters[:-1]], np.array(poll.votes[:-1])
        offered[np.ix_(rows, rows)] += np.eye(len(rows)) - 1 / len(rows)
        leads[rows] += votes - votes.mean()
    bias = np.linalg.solve(offered + _CAUTION / len(LETTERS) * np.eye(len(LETTERS)), leads)
    return dict(zip(LETTERS, bias.round(2).tolist(), strict=True))
