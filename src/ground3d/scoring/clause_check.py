"""Says whether a clause holds of an object. Decisions, proofs, questions and sets all ask `truth_of`.

A score can't say so, since it only compares objects: the most purple chair may be blue.
"""

from enum import IntEnum

from ground3d.language.looks import COLOR_TRAITS, STATE_TRAITS
from ground3d.scoring.color import color_words
from ground3d.scoring.terms import Term

# These are all probabilities that a cue holds.
_FALSE_BELOW = 0.1
_UNLIKELY_BELOW = 0.2
_DOUBTFUL_BELOW = 0.25
_LIKELY = 0.5
_NEAR_TIE = 0.3  # enough for a rank, or for a size that is also true in metres
_CLEARLY = 0.6  # for a comparison with peers, in which equals have 0.5
_NEAR = 0.25  # for the cue `close`, a gap of 1.3 m
_IN_REACH = 0.08  # for the cue `close`, a gap of 2.6 m

_LOOSE_RELATIONS = ("near", "beside", "among", "with")
# Some main cues prove little alone: half the room is to the left of a desk. These must hold as well.
_ALSO_NEEDED = {
    "to_the_front": {"in_file": 0.2, "close": 0.2},
    "to_the_back": {"in_file": 0.2, "close": 0.2},
    "to_the_side": {"close": _IN_REACH},
    "flanked": {"on_the_way": _NEAR},
    "at_middle": {"close": _NEAR},
    "resting": {"stacked": 0.1},
    "bearing": {"stacked": 0.1},
}
# These cues compare an object with others of its kind. A lone object is judged by the second cue, if any.
_WITHOUT_PEERS = {
    "sidemost": "side_of_room",
    "amid_peers": "mid_room",
    "highest": "raised",
    "lowest": "sunken",
    "frontmost": None,
    "backmost": None,
    "outermost": None,
}
# The side that each cue of size measures, and the range in metres in which the word suits any object.
_SIZES = {
    "bulky": ("longest", 0.7, float("inf")),
    "long": ("long_side", 0.8, float("inf")),
    "tall": ("height", 0.7, float("inf")),
    "slight": ("longest", 0.0, 1.2),
    "narrow": ("short_side", 0.0, 0.5),
    "squat": ("height", 0.0, 0.6),
}
_SHADES = ("dark", "light")


class Truth(IntEnum):
    """Grades a clause from false to true."""

    FALSE = 0
    UNLIKELY = 1
    DOUBTFUL = 2  # it just fails, which counts against a member of a set, but is no reason to ask
    UNCONFIRMED = 3  # it is a borderline case, or can't be checked
    TRUE = 4


def truth_of(term: Term, candidate: int) -> Truth:
    """Return whether a clause is true of a candidate, and if not, how far it is from true."""
    passes = _passes(term, candidate)
    if passes is None:
        return Truth.UNCONFIRMED
    if passes != term.clause.negated:
        return Truth.TRUE
    probability = term.probability_true(candidate)
    if probability < _FALSE_BELOW:
        return Truth.FALSE
    is_color = term.context.word in COLOR_TRAITS
    if probability < (_LIKELY if is_color else _UNLIKELY_BELOW):
        return Truth.UNLIKELY
    return Truth.DOUBTFUL if probability < _DOUBTFUL_BELOW else Truth.UNCONFIRMED


def holds(term: Term, candidate: int) -> bool:
    return truth_of(term, candidate) == Truth.TRUE


def fails(term: Term, candidate: int) -> bool:
    return truth_of(term, candidate) <= Truth.DOUBTFUL


def _passes(term: Term, candidate: int) -> bool | None:
    """Test the clause without its negation. Return None if it can't be checked."""
    word, cue = term.context.word, term.main_cue
    row = int(term.context.rows[candidate, 0, 0])
    if word in STATE_TRAITS:
        return None
    if row in term.best_anchors(candidate):  # nothing is its own landmark
        return False
    if word != term.clause.name:  # it is about the robot, whose pose is unknown
        return True if term.is_comparative and not _has_peers(term, candidate) else None
    if term.is_comparative:
        if cue == "distant" and not _has_rivals(term, candidate) and term.cue_probability(candidate, cue) < _NEAR:
            return False  # a lone chair right at the door is not "the chair farthest from the door"
        return term.rank_probability(candidate) >= _NEAR_TIE
    if word in COLOR_TRAITS:
        colors = color_words(term.context.index, row)
        return None if colors is None else word in colors or (word in _SHADES and _leads(term, candidate))
    if cue in _SIZES:
        least = _NEAR_TIE if _has_size(term, candidate) else _CLEARLY
        return term.cue_probability(candidate, cue) >= least or _leads(term, candidate)
    if cue in _WITHOUT_PEERS:
        return _has_position(term, candidate)
    needed = {cue: _NEAR if word in _LOOSE_RELATIONS and not term.clause.negated else _LIKELY}
    needed |= {other: least for other, least in _ALSO_NEEDED.get(cue, {}).items() if other in term.cues}
    return all(term.cue_probability(candidate, each) >= least for each, least in needed.items())


def _has_position(term: Term, candidate: int) -> bool | None:
    """Test a word such as "left" among the object's peers, or in the room if it has none."""
    cue, in_room = term.main_cue, _WITHOUT_PEERS[term.main_cue]
    cues = [cue] if _has_peers(term, candidate) else []
    if in_room and in_room in term.cues and (not cues or cue == "amid_peers"):  # "middle" may mean either
        cues.append(in_room)
    if not cues:
        return None
    if any(term.cue_probability(candidate, each) >= _LIKELY for each in cues):
        return True
    # Leading is not enough where the word fits none: neither of two curtains is "the middle one".
    return _leads(term, candidate) and term.cue_probability(candidate, cue) >= _FALSE_BELOW


def _has_peers(term: Term, candidate: int) -> bool:
    return bool(term.context.peers[candidate].sum() >= _LIKELY)


def _has_rivals(term: Term, candidate: int) -> bool:
    return bool(term.rivals[candidate].sum() >= _LIKELY)


def _leads(term: Term, candidate: int) -> bool:
    return _has_rivals(term, candidate) and term.rank_probability(candidate) >= _CLEARLY


def _has_size(term: Term, candidate: int) -> bool:
    side, least, most = _SIZES[term.main_cue]
    box = term.context.target[candidate, 0, 0]
    return bool(least <= (max(box.long_side, box.height) if side == "longest" else getattr(box, side)) <= most)
