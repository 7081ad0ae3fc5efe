"""Tests whether a clause is true of an object. A score can't tell that: the most purple chair may be blue."""

from ground3d.language.looks import COLOR_TRAITS, STATE_TRAITS
from ground3d.scoring.color import color_words
from ground3d.scoring.terms import Term

_LIKELY = 0.5
_NOT_UNLIKELY = 0.3  # enough for a near tie in a ranking, or for a size that is also true in metres
_CLEARLY = 0.6  # for a comparison with peers, in which equals have 0.5
_NEAR = 0.25  # of the cue `close`; it is a gap of 1.3 m
_IN_REACH = 0.08  # of the cue `close`; it is a gap of 2.6 m
_LOOSE_RELATIONS = ("near", "beside", "among", "with")
# The cues that must hold besides the main one, which is true of half the room or from some viewpoint.
_ALSO_NEEDED = {
    "to_the_front": {"in_file": 0.2, "close": 0.2},
    "to_the_back": {"in_file": 0.2, "close": 0.2},
    "to_the_side": {"close": _IN_REACH},
    "flanked": {"on_the_way": _NEAR},
    "at_middle": {"close": _NEAR},
    "resting": {"stacked": 0.1},
    "bearing": {"stacked": 0.1},
}
# For the cues that compare an object with its peers: the cue that is true without any, or None if there is none.
_WITHOUT_PEERS = {
    "sidemost": "side_of_room",
    "amid_peers": "mid_room",
    "highest": "raised",
    "lowest": "sunken",
    "frontmost": None,
    "backmost": None,
    "outermost": None,
}
# For the cues of size: the side that is measured, and the range in metres within which the word needs no comparison.
_SIZES = {
    "bulky": ("longest", 0.7, float("inf")),
    "long": ("long_side", 0.8, float("inf")),
    "tall": ("height", 0.7, float("inf")),
    "slight": ("longest", 0.0, 1.2),
    "narrow": ("short_side", 0.0, 0.5),
    "squat": ("height", 0.0, 0.6),
}
_SHADES = ("dark", "light")


def holds(term: Term, candidate: int) -> bool:
    """Return whether the clause was checked and is true of a candidate. What can't be checked does not hold."""
    is_true = _is_true(term, candidate)
    return is_true is not None and is_true != term.clause.negated


def fails(term: Term, candidate: int) -> bool:
    """Return whether the clause is plainly false of a candidate, and not merely in doubt."""
    if _is_true(term, candidate) != term.clause.negated:
        return False
    is_color = term.context.word in COLOR_TRAITS
    return term.probability_true(candidate) < (_LIKELY if is_color else _NEAR)


def _is_true(term: Term, candidate: int) -> bool | None:
    """Return whether the clause is true if its negation is left aside, or None if it can't be checked."""
    word, cue = term.context.word, term.main_cue
    has_peers, has_rivals = (others[candidate].sum() >= _LIKELY for others in (term.context.peers, term.rivals))
    if word in STATE_TRAITS:
        return None
    if int(term.context.rows[candidate, 0, 0]) in term.best_anchors(candidate):  # nothing is its own landmark
        return False
    if word != term.clause.name:  # it is about the robot, whose pose is unknown
        return True if term.is_comparative and not has_peers else None
    if term.is_comparative:
        is_far_enough = cue != "distant" or has_rivals or term.cue_probability(candidate, cue) >= _NEAR
        return is_far_enough and term.rank_probability(candidate) >= _NOT_UNLIKELY
    leads = has_rivals and term.rank_probability(candidate) >= _CLEARLY
    if word in COLOR_TRAITS:
        colors = color_words(term.context.index, int(term.context.rows[candidate, 0, 0]))
        return None if colors is None else word in colors or (word in _SHADES and leads)
    probability = term.cue_probability(candidate, cue)
    if cue in _SIZES:
        return leads or probability >= _CLEARLY or (probability >= _NOT_UNLIKELY and _has_size(term, candidate))
    if cue in _WITHOUT_PEERS:
        absolute = _WITHOUT_PEERS[cue]
        if absolute in term.cues and (not has_peers or cue == "amid_peers"):
            probability = max(probability * has_peers, term.cue_probability(candidate, absolute or cue))
        elif not has_peers:
            return None
        return leads or probability >= _LIKELY
    needed = {cue: _NEAR if word in _LOOSE_RELATIONS and not term.clause.negated else _LIKELY}
    needed |= {other: least for other, least in _ALSO_NEEDED.get(cue, {}).items() if other in term.cues}
    return all(term.cue_probability(candidate, each) >= least for each, least in needed.items())


def _has_size(term: Term, candidate: int) -> bool:
    side, least, most = _SIZES[term.main_cue]
    box = term.context.target[candidate, 0, 0]
    return bool(least <= (max(box.long_side, box.height) if side == "longest" else getattr(box, side)) <= most)
