"""Words the explanation of a geometric answer, in a sentence or two."""

from collections.abc import Sequence

import numpy as np

from ground3d.geometry.box_array import BoxPairs
from ground3d.language.label_match import LabelMatch
from ground3d.language.query import Query
from ground3d.scoring.scorer import MentionScores
from ground3d.scoring.terms import Term

_WORDING = {
    "nearest": "nearest to",
    "farthest": "farthest from",
    "across": "across from",
    "holds": "holding",
    "backing": "turned away from",
    "in_line": "in line with",
    "in_front": "in front of",
    "left_part": "on the left of",
    "right_part": "on the right of",
    "mid_room": "in mid-room",
    "at_wall": "at a wall",
    "on_floor": "on the floor",
    "corner": "in a corner",
    "closest": "closest to the robot",
    "remotest": "farthest from the robot",
    "your_front": "ahead of the robot",
    "your_back": "behind the robot",
    "your_left": "on the robot's left",
    "your_right": "on the robot's right",
    **{side: f"on the {side}" for side in ("left", "right")},
    **{side: f"at the {side}" for side in ("front", "back", "end")},
    **{f"{part}_of": f"at the {part} of" for part in ("middle", "end", "head", "foot", "corner")},
    "middle": "in the middle",
}
# By a word's main cue: what to measure, and what to call it.
_MEASURES = {
    **dict.fromkeys(("bulky", "slight", "long", "narrow"), ("long_side", "long")),
    **dict.fromkeys(("tall", "squat"), ("height", "tall")),
    **dict.fromkeys(("highest", "lowest", "grounded"), ("bottom", "above the floor")),
}
_DISTANCE_CUES = ("close", "distant")


def why_chosen(target: MentionScores, order: list[int]) -> str:
    """Say which clause most favours the best candidate over the runner-up. `order` is best first."""
    best, label = order[0], target.objects[order[0]].label
    min_match = min(LabelMatch.BROADER, target.label_match[best])
    runner_up = next((entry for entry in order[1:] if target.label_match[entry] >= min_match), None)
    if runner_up is None or not target.terms:
        return f"The only {label} in the room." if runner_up is None else f"The {label} fits the name best."
    deciding = max(target.terms, key=lambda term: term.score[best] - term.score[runner_up])
    return f"The {label} {_comparison(deciding, best, runner_up, target.objects[runner_up].label)}."


def why_ambiguous(query: Query, target: MentionScores, ranked: list[tuple[int, float]]) -> str:
    """Say how many objects fit, and which words geometry could not check."""
    (best, probability), label = ranked[0], target.objects[ranked[0][0]].label
    unchecked = f" Geometry can't check {', '.join(map(repr, query.target.looks))}." if query.target.looks else ""
    others = [entry for entry, other in ranked[1:] if other > probability / 8]
    if not others:
        unlike = query.target.noun and target.label_match[best] < LabelMatch.BROADER
        unlabelled = f"Nothing is labelled {query.target.noun}. " if unlike else ""
        return f"{unlabelled}One {label} may be meant, but only with a probability of {probability:.0%}.{unchecked}"
    kinds = " or ".join(dict.fromkeys(target.objects[entry].label for entry in (best, *others)))
    count = f"{len(others) + 1}{' or more' * (len(others) + 1 == len(ranked) == 10)}"
    return f"{count} objects fit ({kinds}), and the likeliest has a probability of only {probability:.0%}.{unchecked}"


def why_no_match(query: Query, false_terms: list[Term], best: int) -> str:
    """Say that no object fits the first of the clauses that are false of the best candidate."""
    wording = "".join(f" that is {_wording(term, best)}" for term in false_terms[:1])
    return f"There seems to be no {query.target.noun or 'object'}{wording}."


def missing_objects(nouns: Sequence[str]) -> str:
    return f"There is no {' and no '.join(nouns)} in the room."


def _comparison(term: Term, best: int, runner_up: int, runner_up_label: str) -> str:
    ctx, main_cue, wording = term.context, next(iter(term.cues)), _wording(term, best)
    other = f"the next {runner_up_label}"
    if main_cue in _MEASURES:
        side, unit = _MEASURES[main_cue]
        own, theirs = np.maximum(getattr(ctx.target, side).ravel()[[best, runner_up]], 0)
        return f"is {own:.2f} m {unit}; {other} is {theirs:.2f} m"
    if term.clause.anchors:
        anchor = term.best_anchors(best)[0]
        own, theirs = BoxPairs(ctx.target[[best, runner_up], 0, 0], ctx.index.boxes[[anchor]]).gap
        if main_cue in _DISTANCE_CUES and f"{own:.1f}" != f"{theirs:.1f}":
            landmark = f"the {ctx.index.objects[anchor].label}"
            if own < 0.05:
                return f"is right at {landmark}; {other} is {theirs:.1f} m away"
            return f"is {own:.1f} m from {landmark}; {other} is {theirs:.1f} m"
        if len(term.clause.anchors) == 1 and own >= 0.05:
            wording += f", {own:.1f} m from it"
    if term.probability_true(best) < 0.5 or term.clause.ordinal > 1:
        return f"fits '{_wording(term, best)}' better than {other} does"
    contrast = "less so" if term.probability_true(runner_up) >= 0.3 else "not"
    return f"is {wording}; {other} is" + ("" if term.clause.negated else f" {contrast}")


def _wording(term: Term, candidate: int) -> str:
    ctx = term.context
    anchors = [ctx.index.objects[row].label for row in term.best_anchors(candidate)]
    words = ["not"] * term.clause.negated + [f"number {term.clause.ordinal}"] * (term.clause.ordinal > 1)
    words += [_WORDING.get(ctx.word, ctx.word.replace("_", " ")), " and ".join(f"the {label}" for label in anchors)]
    return " ".join(words).strip()
