"""Fuses the VLM's vote with geometry's probabilities into `hybrid`'s decision."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from ground3d.grounding.answer import Candidate, Decision, Status
from ground3d.grounding.modes.hybrid.shortlist import Shortlist
from ground3d.scoring.naming import describe
from ground3d.vlm.multiple_choice import LETTERS, NONE_LETTER, Vote
from ground3d.world.objects import SceneObject

_MAX_ABSENCE = 0.65  # a higher probability that the object is not in the room is `not_found`
_UNNAMED_PRESENCE = 0.5  # that no label fits says nothing against an object which has none


def vote_of(shortlist: Shortlist, log_probabilities: Mapping[str, float]) -> Vote:
    """Pair the VLM's log-probability for each letter with geometry's probability for that letter's object."""
    objects = shortlist.candidates.values()
    priors = np.array([probability for _, probability in shortlist.scores.ranking[: len(objects)]])
    unnamed = np.array([shortlist.is_unnamed(item) for item in objects])
    if shortlist.geometric.status == "not_found" and unnamed.any():
        spare = _UNNAMED_PRESENCE * (1 - priors.sum())
        priors += spare * (shares := unnamed * (priors + 1e-12)) / shares.sum()
    letters = "".join(shortlist.candidates) + NONE_LETTER
    return Vote(
        ids=tuple(item.id for item in objects),
        letters=letters,
        priors=(*priors.tolist(), max(1 - float(priors.sum()), 1e-6)),
        votes=tuple(log_probabilities[letter] for letter in letters),
    )


def fuse(shortlist: Shortlist, vote: Vote, weight: float, reason: str) -> Decision:
    """Revise geometry's decision by the vote. What was left off the shortlist rises and falls with "none of these"."""
    scores, settings = shortlist.scores, shortlist.context.settings
    biases = settings.letter_bias.split(",") if settings.letter_bias else []
    bias = dict(zip(LETTERS, map(float, biases), strict=False))  # a log-probability for each letter
    *probabilities, none = vote.posterior(weight, bias).tolist()
    objects, scale = [item for item, _ in scores.ranking], none / vote.priors[-1]
    probabilities += [scale * probability for _, probability in scores.ranking[len(probabilities) :]]
    order = sorted(range(len(objects)), key=lambda rank: -round(probabilities[rank], 9))
    best, absence = order[0], min(scale * (1 - scores.presence), none)
    choice = int(vote.unbiased(bias).argmax())
    chosen = objects[choice] if choice < len(vote.ids) else None
    vlm_agrees = weight > 0 and chosen is objects[best]
    status = _status(shortlist, best, probabilities[best] >= settings.threshold, vlm_agrees, absence)
    evidence = shortlist.context.trace.evidence
    return Decision(
        status=status,
        candidates=tuple(Candidate.of(objects[rank], probabilities[rank]) for rank in order),
        anchors=tuple(scores.anchors_of(best)),
        decided_by="vlm",
        only_improbable=status == "ambiguous" and _status(shortlist, best, True, vlm_agrees, absence) == "found",
        seen_by_vlm=vlm_agrees and bool(evidence and evidence.question.images),
        explanation=f"{_explanation(shortlist, chosen, objects[best], probabilities[best], status)} {reason}".strip(),
    )


def _status(shortlist: Shortlist, best: int, is_likely: bool, vlm_agrees: bool, absence: float) -> Status:
    """Return the status after the vote, which never makes up for a missing anchor or for objects left unscored."""
    scores, before = shortlist.scores, shortlist.geometric.status
    if absence > _MAX_ABSENCE:
        return "not_found"
    if scores.missing_anchors or scores.is_partial:
        return before
    if before == "not_found":
        # Against a label that is trusted, a vote is worth a question to the speaker, but no more.
        item, row = scores.ranking[best][0], scores.target.rows[scores.order[best]]
        is_from_person = scores.scorer.index.is_named_by_person[row]
        label_is_doubted = (scores.scorer.noisy and not is_from_person) or shortlist.is_unnamed(item)
        return "not_found" if not vlm_agrees else "found" if is_likely and label_is_doubted else "ambiguous"
    return "found" if is_likely and (vlm_agrees or (before == "found" and best == 0)) else "ambiguous"


def _explanation(
    shortlist: Shortlist, chosen: SceneObject | None, best: SceneObject, probability: float, status: Status
) -> str:
    name = partial(describe, with_id=True)
    scores, before = shortlist.scores, shortlist.geometric
    vote = f"The VLM chose {name(chosen)}." if chosen else "The VLM chose none of the objects that it was shown."
    if scores.missing_anchors or scores.is_partial or status == before.status == "not_found":
        return f"{before.explanation} {vote}"
    subject = "it" if best is chosen else name(best)
    return f"{vote} Weighed with geometry, {subject} has a probability of {probability:.0%}."
