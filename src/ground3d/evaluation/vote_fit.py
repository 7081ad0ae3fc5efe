"""Fits the settings `vlm_weight` and `letter_bias` to the VLM's votes in a run of `hybrid`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar

from ground3d.evaluation.percent import percent
from ground3d.evaluation.result import Result
from ground3d.geometry.arrays import Floats
from ground3d.vlm.multiple_choice import LETTERS, Vote

LabelledVote = tuple[Vote, int]  # and the index in it of the right choice

_MAX_WEIGHT = 10
# The fit starts from this many imaginary unbiased votes, so that a few real ones can't give a large
# bias.
_PRIOR_VOTES = 20


def labelled_vote(result: Result) -> LabelledVote | None:
    """Return a result's vote with the index of the right choice, or None if it lacks a vote or a true box."""
    if not result.vote or not result.score:
        return None
    ids, rank = result.vote.ids, result.score.rank
    right = result.candidates[rank - 1].id if rank else None
    return result.vote, ids.index(right) if right in ids else len(ids)


def fit_votes(labelled: Sequence[LabelledVote]) -> dict[str, Any]:
    """Fit both settings by maximum likelihood. Votes are stored unweighted, so the run's settings do not matter."""
    bias = _letter_bias([vote for vote, _ in labelled])
    listed = [(vote, right) for vote, right in labelled if right < len(vote.ids)]

    def loss(weight: float) -> float:
        # Adding 0.001 to each probability keeps a single very wrong vote from deciding the fit.
        total = -sum(np.log(_among_listed(vote, weight, bias)[right] + 1e-3) for vote, right in listed)
        return float(total + weight**2 / 20)

    # That 0.001 makes the loss flat far from its minimum, so the search starts from a grid.
    grid = np.concatenate([[0], np.geomspace(0.02, _MAX_WEIGHT, 12)])
    best = int(np.argmin([loss(weight) for weight in grid]))
    weight = round(float(minimize_scalar(loss, bounds=(grid[max(best - 1, 0)], grid[min(best + 1, 12)])).x), 2)

    def share_right(weight: float) -> float | None:
        hits = sum(int(vote.posterior(weight, bias)[:-1].argmax()) == right for vote, right in labelled)
        return percent(hits, len(labelled))

    return {
        "votes": len(labelled),
        "vlm_weight": weight,
        "letter_bias": ",".join(f"{bias[letter]:.2f}" for letter in LETTERS),
        "right_without_votes": share_right(0),
        "right_with_votes": share_right(weight),
    }


def _among_listed(vote: Vote, weight: float, bias: dict[str, float]) -> Floats:
    """Return the posterior over the listed objects, without "none of these".

    A benchmark's target is always in the room, so a model would earn weight just by never choosing that.
    """
    probabilities = vote.posterior(weight, bias)[:-1] + 1e-300
    return np.asarray(probabilities / probabilities.sum())


def _letter_bias(votes: Sequence[Vote]) -> dict[str, float]:
    """Estimate each letter's bias as its mean lead over the others, which works as letters are assigned at random."""
    offered, leads = np.zeros((len(LETTERS), len(LETTERS))), np.zeros(len(LETTERS))
    for vote in votes:
        rows, scores = [LETTERS.index(letter) for letter in vote.letters[:-1]], np.array(vote.votes[:-1])
        offered[np.ix_(rows, rows)] += np.eye(len(rows)) - 1 / len(rows)
        leads[rows] += scores - scores.mean()
    bias = np.linalg.solve(offered + _PRIOR_VOTES / len(LETTERS) * np.eye(len(LETTERS)), leads)
    return dict(zip(LETTERS, bias.round(2).tolist(), strict=True))
