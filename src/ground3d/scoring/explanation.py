"""Words the explanation of a geometric answer, in a sentence or two."""

from collections.abc import Sequence

import numpy as np

from ground3d.geometry.box_array import BoxPairs
from ground3d.language.label_match import LabelMatch, corefer
from ground3d.language.query import Query
from ground3d.scoring.appearance import open_noun_odds
from ground3d.scoring.naming import describe, is_placeholder, name_of
from ground3d.scoring.scorer import MentionScores, Scorer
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


def why_chosen(scorer: Scorer, target: MentionScores, order: list[int]) -> str:
    """Say which clause most favours the best candidate over the runner-up. `order` is best first."""
    best, noun = order[0], target.mention.noun
    label, min_match = target.objects[best].label, min(LabelMatch.BROADER, target.label_match[best])
    subject = f"The {name_of(target.objects[best], noun) or 'best match'}"
    runner_up = next((entry for entry in order[1:] if target.label_match[entry] >= min_match), None)
    if runner_up is not None and target.terms:
        deciding = max(target.terms, key=lambda term: term.score[best] - term.score[runner_up])
        other = f"the next {name_of(target.objects[runner_up]) or 'one'}"
        return f"{subject} {_comparison(deciding, best, runner_up, other)}."
    if is_placeholder(label) or (noun and scorer.noisy and not corefer(noun, label)):
        return f"It is the likeliest {noun or 'match'} of all that I have seen."
    if runner_up is not None:
        return f"{subject} fits the name best."
    return f"The only {label} in the room." if _is_complete(scorer) else f"The only {label} that I have seen."


def why_ambiguous(query: Query, target: MentionScores, ranked: list[tuple[int, float]]) -> str:
    """Say how many objects fit, and which words geometry could not check."""
    best, probability = ranked[0]
    is_checked = any(term.clause.name == "appearance" for term in target.terms)
    looks = () if is_checked else query.target.looks
    unchecked = f" Geometry can't check {', '.join(map(repr, looks))}." if looks else ""
    others = [entry for entry, other in ranked[1:] if other > probability / 8]
    if not others:
        unlike = query.target.noun and target.label_match[best] < LabelMatch.BROADER
        unlabelled = f"Nothing is labelled {query.target.noun}. " if unlike else ""
        name = name_of(target.objects[best])
        subject = f"One {name}" if name else describe(target.objects[best]).capitalize()
        return f"{unlabelled}{subject} may be meant, but only with a probability of {probability:.0%}.{unchecked}"
    names = dict.fromkeys(name_of(target.objects[entry]) or "not named" for entry in (best, *others))
    count = f"{len(others) + 1}{' or more' * (len(others) + 1 == len(ranked) == 10)}"
    fitting = f"{count} objects fit ({' or '.join(names)})"
    return f"{fitting}, and the likeliest has a probability of only {probability:.0%}.{unchecked}"


def why_no_match(scorer: Scorer, target: MentionScores, false_terms: list[Term], best: int) -> str:
    """Say that no object fits the first of the clauses that are false of the best candidate, or else the noun."""
    noun = target.mention.noun
    nothing = f"no {noun}" if noun else "nothing"
    wording = "".join(f" that is {_wording(term, best)}" for term in false_terms[:1])
    if _is_complete(scorer):
        return f"There seems to be {nothing}{wording or ('' if noun else ' that fits')}."
    if noun and not wording and not any(corefer(noun, item.label) for item in target.objects):
        return missing_objects(scorer, [noun])
    return f"I have seen {nothing}{wording or ' that clearly fits'}."


def missing_objects(scorer: Scorer, nouns: Sequence[str]) -> str:
    """Say that the room lacks these things if its table is complete, and otherwise why they may still be there."""
    if _is_complete(scorer):
        return f"There is no {' and no '.join(nouns)} in the room."
    unseen = " and no ".join(noun for noun in nouns if _could_recognise(scorer, noun))
    unknown = " or ".join(noun for noun in nouns if not _could_recognise(scorer, noun))
    sentences = (
        unseen and f"I have seen no {unseen}, but I may not have looked everywhere.",
        unknown and f"I can't recognise any kind of {unknown}, so I can't tell whether there is one.",
    )
    return " ".join(filter(None, sentences))


def _is_complete(scorer: Scorer) -> bool:
    """Return whether the table is trusted to list everything in the room, as no detector's is."""
    scene = scorer.scene
    is_detected = scorer.index.detector_scores or scene.known_labels or scene.objects_from in ("frames", "cloud")
    return not scorer.noisy and not is_detected


def _could_recognise(scorer: Scorer, noun: str) -> bool:
    """Return whether the detector could have named such a thing. One whose labels are not known may have."""
    labels = scorer.scene.known_labels
    was_embedded = open_noun_odds(scorer.scene, noun) is not None
    return was_embedded or not labels or any(corefer(noun, label) for label in labels)


def _comparison(term: Term, best: int, runner_up: int, other: str) -> str:
    ctx, main_cue, wording = term.context, next(iter(term.cues)), _wording(term, best)
    if main_cue in _MEASURES:
        side, unit = _MEASURES[main_cue]
        own, theirs = np.maximum(getattr(ctx.target, side).ravel()[[best, runner_up]], 0)
        return f"is {own:.2f} m {unit}; {other} is {theirs:.2f} m"
    if term.clause.anchors:
        anchor = term.best_anchors(best)[0]
        own, theirs = BoxPairs(ctx.target[[best, runner_up], 0, 0], ctx.index.boxes[[anchor]]).gap
        if main_cue in _DISTANCE_CUES and f"{own:.1f}" != f"{theirs:.1f}":
            landmark = describe(ctx.index.objects[anchor])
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
    anchors = [describe(ctx.index.objects[row]) for row in term.best_anchors(candidate)]
    words = ["not"] * term.clause.negated + [f"number {term.clause.ordinal}"] * (term.clause.ordinal > 1)
    name = term.clause.text if ctx.word == "appearance" else _WORDING.get(ctx.word, ctx.word.replace("_", " "))
    words += [name, " and ".join(anchors)]
    return " ".join(words).strip()
