"""A verdict's reasons, in a sentence or two."""

from collections.abc import Sequence

import numpy as np

from ground3d.geometry.box_array import BoxPairs
from ground3d.language.label_match import LabelMatch
from ground3d.language.query import Query
from ground3d.scoring.scene_index import SceneIndex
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
# By a word's chief cue: what to measure, and what to call it.
_MEASURES = {
    **dict.fromkeys(("bulky", "slight", "long", "narrow"), ("long_side", "long")),
    **dict.fromkeys(("tall", "squat"), ("height", "tall")),
    **dict.fromkeys(("highest", "lowest", "grounded"), ("bottom", "above the floor")),
}
_BY_DISTANCE = ("close", "distant")


def choice(resolution: MentionScores, room: SceneIndex, order: list[int]) -> str:
    best, label = order[0], _label(resolution, room, order[0])
    rival = next(
        (at for at in order[1:] if resolution.kinship[at] >= min(LabelMatch.BROADER, resolution.kinship[best])), None
    )
    if rival is None or not resolution.terms:
        return f"The only {label} in the room." if rival is None else f"The {label} fits the name best."
    deciding = max(resolution.terms, key=lambda term: term.score[best] - term.score[rival])
    return f"The {label} {_comparison(deciding, best, rival, _label(resolution, room, rival))}."


def doubt(query: Query, resolution: MentionScores, room: SceneIndex, ranked: list[tuple[int, float]]) -> str:
    (best, chance), label = ranked[0], _label(resolution, room, ranked[0][0])
    unseen = f" Geometry can't check {', '.join(map(repr, query.target.looks))}." if query.target.looks else ""
    rivals = [at for at, other in ranked[1:] if other > chance / 8]
    if not rivals:
        unlike = query.target.noun and resolution.kinship[best] < LabelMatch.BROADER
        unlabelled = f"Nothing is labelled {query.target.noun}. " if unlike else ""
        return f"{unlabelled}One {label} may be meant, but only with a probability of {chance:.0%}.{unseen}"
    kinds = " or ".join(dict.fromkeys(_label(resolution, room, at) for at in (best, *rivals)))
    count = f"{len(rivals) + 1}{' or more' * (len(rivals) + 1 == len(ranked) == 10)}"
    return f"{count} objects fit ({kinds}), and the likeliest has a probability of only {chance:.0%}.{unseen}"


def unmet(query: Query, false: list[Term], best: int) -> str:
    said = "".join(f" that is {_wording(term, best)}" for term in false[:1])
    return f"There seems to be no {query.target.noun or 'object'}{said}."


def best_guess(resolution: MentionScores, room: SceneIndex, best: int) -> str:
    return f"The best guess is the {_label(resolution, room, best)} with id {room.objects[resolution.rows[best]].id}."


def lacking(nouns: Sequence[str]) -> str:
    return f"There is no {' and no '.join(nouns)} in the room."


def nothing_named(missing: Sequence[str]) -> str:
    return lacking(missing) if missing else "The command names no object. Say which, like 'the chair left of the desk'."


def too_much(query: Query) -> str:
    if query.cut_short:
        return "The command says more than can be weighed, so this is a guess from its first part."
    return "More objects fit than can be compared. Name something that it is near."


def _comparison(term: Term, best: int, rival: int, rival_label: str) -> str:
    s, chief, said = term.situation, next(iter(term.cues)), _wording(term, best)
    other = f"the next {rival_label}"
    if chief in _MEASURES:
        side, unit = _MEASURES[chief]
        own, theirs = np.maximum(getattr(s.it, side).ravel()[[best, rival]], 0)
        return f"is {own:.2f} m {unit}; {other} is {theirs:.2f} m"
    if term.clause.anchors:
        anchor = s.anchor_rows.ravel()[term.best_anchor(best)]
        own, theirs = BoxPairs(s.it[[best, rival], 0, 0], s.room.boxes[[anchor]]).gap
        if chief in _BY_DISTANCE and f"{own:.1f}" != f"{theirs:.1f}":
            landmark = f"the {s.room.objects[anchor].label}"
            if own < 0.05:
                return f"is right at {landmark}; {other} is {theirs:.1f} m away"
            return f"is {own:.1f} m from {landmark}; {other} is {theirs:.1f} m"
        if len(term.clause.anchors) == 1 and own >= 0.05:
            said += f", {own:.1f} m from it"
    if term.truth(best) < 0.5 or term.clause.ordinal > 1:
        return f"fits '{_wording(term, best)}' better than {other} does"
    contrast = "less so" if term.truth(rival) >= 0.3 else "not"
    return f"is {said}; {other} is" + ("" if term.clause.negated else f" {contrast}")


def _wording(term: Term, candidate: int) -> str:
    s, at = term.situation, term.best_anchor(candidate)
    anchors = [
        s.room.objects[rows.ravel()[at]].label for rows in (s.anchor_rows, s.second_rows)[: len(term.clause.anchors)]
    ]
    words = ["not"] * term.clause.negated + [f"number {term.clause.ordinal}"] * (term.clause.ordinal > 1)
    words += [_WORDING.get(s.word, s.word.replace("_", " ")), " and ".join(f"the {label}" for label in anchors)]
    return " ".join(words).strip()


def _label(resolution: MentionScores, room: SceneIndex, at: int) -> str:
    return str(room.objects[resolution.rows[at]].label)
