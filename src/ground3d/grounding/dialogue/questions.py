"""Words a question that tells candidates apart. The scorer checks that each option holds of its object alone."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from ground3d.geometry.box_array import Array, BoxPairs
from ground3d.grounding.answer import Answer, Decision, Option, Question
from ground3d.grounding.context import Context
from ground3d.grounding.dialogue.open_candidates import OpenCandidates, keep_plausible
from ground3d.grounding.dialogue.turn import Turn
from ground3d.language.lexicon import stems, words
from ground3d.language.query import Clause, Mention, Query
from ground3d.scoring.clause_check import holds
from ground3d.scoring.color import color_words, lab_colors
from ground3d.scoring.naming import extent_of, is_placeholder, name_of
from ground3d.scoring.scores import MAX_CANDIDATES, Scores, scorer_for

_MAX_OPTIONS = 3
_MAX_DESCRIBED = 6  # candidates that are tried as options; with `_MAX_PHRASES`, this bounds a question's time
_MAX_PHRASES = 4  # that are tried for one candidate
_MAX_LANDMARKS = 200
_NEAR_DISTANCE = 1.0  # metres from a landmark
_MIN_MARGIN = 0.3  # metres by which one candidate must be nearer or higher than the rest
_PLAIN_COLORS = ("red", "yellow", "blue", "green", "black", "white", "grey")  # people agree best on these
_RELATIONS = {"by": "near", "on": "on", "under": "under", "closest to": "nearest", "farthest from": "farthest"}


class _Phrase(NamedTuple):
    """Holds a way to describe a candidate: the words before and after its noun, and the clauses that they state."""

    before: str = ""
    after: str = ""
    clauses: tuple[Clause, ...] = ()
    name: str | None = None  # "one" is said if there is none

    def option(self, object_id: int) -> Option:
        said = " ".join(filter(None, ["the", self.before, self.name or "one", self.after]))
        return Option(said, object_id, self.description)

    @property
    def description(self) -> Query:
        return Query(replace(_mention_of(self.name), clauses=self.clauses))


def _mention_of(label: str | None) -> Mention:
    """Return what the parser makes of a label, so that a reply which repeats an option is equal to it."""
    if label is None:
        return Mention(None)
    is_plural = stems(label) != tuple(words(label))
    return Mention(" ".join(stems(label)), count=0 if is_plural else 1)


def _with_adjective(word: str, trait: str) -> _Phrase:
    return _Phrase(before=word, clauses=(Clause(trait, text=word),))


def _with_landmark(preposition: str, label: str) -> _Phrase:
    clause = Clause(_RELATIONS[preposition], (_mention_of(label),))
    return _Phrase(after=f"{preposition} the {label}", clauses=(clause,))


def question_for(context: Context, scores: Scores, turn: Turn, decision: Decision, earlier: Answer | None) -> Question:
    """Word the question that tells the candidates of an ambiguous decision apart."""
    probabilities = decision.still_open
    if not probabilities:
        probabilities = keep_plausible({item.id: item.probability or 0.0 for item in decision.candidates})
        if len(probabilities) >= MAX_CANDIDATES:  # the decision lists only some of them
            probabilities = keep_plausible(scores.probabilities_by_id())
    scorer = scorer_for(context.scene, context.settings, context.robot_pose)
    asked_for = None if decision.still_open else scores.query.target.noun  # after a reply, that may name a landmark
    question = _build_question(OpenCandidates.of(scorer, probabilities), asked_for)
    text = _with_new_label(question, turn.new_label) if turn.new_label else question.text
    continued = earlier.open_question if earlier and turn.decision else None
    return replace(
        question,
        text=f"{text} {decision.doubts.sentences}".strip(),
        unread=decision.doubts.unread,
        descriptions=(*(continued.descriptions if continued else ()), (context.command, turn.query)),
    )


def _with_new_label(question: Question, label: str) -> str:
    """Word a question so that whoever answers it knows that this renames the object."""
    if len(question.probabilities) == 1:
        return f"Shall I call {question.options[0].phrase} '{label}'?"
    return f"{question.text} I will call it '{label}'."


def _build_question(candidates: OpenCandidates, asked_for: str | None) -> Question:
    order = candidates.order
    probabilities = {candidates.objects[entry].id: float(candidates.probabilities[entry]) for entry in order}
    names = {name_of(item, asked_for) for item in candidates.objects}
    name = names.pop() if len(names) == 1 else None
    if len(candidates) == 1:
        only = _only_option(candidates, name)
        return Question(f"Do you mean {only.phrase}?", (only,), probabilities, noun=name)

    gaps = _landmark_gaps(candidates)
    described = (option for entry in order[:_MAX_DESCRIBED] if (option := _option(candidates, entry, gaps, asked_for)))
    options = tuple(islice(described, _MAX_OPTIONS))
    which = f"Which {name or 'one'} do you mean"
    if not options:
        return Question(f"{which}? Say where it is, or what it is next to.", options, probabilities, noun=name)
    *firsts, last = [option.phrase for option in options] + ["another"] * (len(options) < len(candidates))
    return Question(f"{which}: {', '.join(firsts)}, or {last}?", options, probabilities, noun=name)


def _only_option(only: OpenCandidates, name: str | None) -> Option:
    """Describe a lone candidate by what sets it apart from others with its label, or by its landmark or its size."""
    item = only.objects[0]
    if is_placeholder(item.label):
        gaps = {label: gap[0] for label, gap in _landmark_gaps(only).items() if gap[0] < _NEAR_DISTANCE}
        if near := min(gaps, key=gaps.__getitem__, default=None):
            return _with_landmark("by", near)._replace(name=name).option(item.id)
        return Option(f"the {name or 'one'} that is {extent_of(item)}", item.id)
    alike = OpenCandidates.around(only.scorer, item, "")
    if len(alike) == 1 or item not in alike.objects:
        return _Phrase(name=name).option(item.id)
    phrase = _distinct_phrase(alike, alike.objects.index(item), _landmark_gaps(alike))
    return phrase._replace(name=name).option(item.id) if phrase else Option(f"{name} {item.id}", item.id)


def _option(candidates: OpenCandidates, entry: int, gaps: dict[str, Array], asked_for: str | None) -> Option | None:
    item = candidates.objects[entry]
    if phrase := _distinct_phrase(candidates, entry, gaps):
        return phrase.option(item.id)
    name = name_of(item, asked_for)
    # The listener can look this id up, since markers and pictures show it.
    return Option(f"{name} {item.id}", item.id) if name and len(candidates) <= _MAX_OPTIONS else None


def _distinct_phrase(candidates: OpenCandidates, entry: int, gaps: dict[str, Array]) -> _Phrase | None:
    """Return a phrase that is true of one candidate and singles it out, if there is one."""
    for phrase in islice(_phrases(candidates, entry, gaps), _MAX_PHRASES):
        match = candidates.match(phrase.description)
        if match.singles_out(entry) and all(holds(term, entry) for term in match.scores.terms):
            return phrase
    return None


def _phrases(candidates: OpenCandidates, entry: int, gaps: dict[str, Array]) -> Iterator[_Phrase]:
    """Yield phrases that may set one candidate apart, the plainest first."""
    index, robot = candidates.scorer.index, candidates.scorer.robot
    others = np.arange(len(candidates)) != entry

    def margin(values: Array) -> Array:
        """Return how far this candidate's value lies below every other's. Candidates are on the last axis."""
        return np.asarray(values[..., others].min(axis=-1) - values[..., entry])

    name = name_of(candidates.objects[entry])
    if name and [item.label for item in candidates.objects].count(name) == 1:
        yield _Phrase(name=name)
    if color := _distinct_color(candidates, entry):
        yield _with_adjective(color, color)
    table = np.array(list(gaps.values())).reshape(len(gaps), len(candidates))
    own, lead = (dict(zip(gaps, values.tolist(), strict=True)) for values in (table[:, entry], margin(table)))
    nearer = sorted((label for label in gaps if lead[label] > _MIN_MARGIN), key=own.__getitem__)
    beside = [label for label in nearer if own[label] < min(_NEAR_DISTANCE, lead[label])]
    for label in sorted(beside, key=lambda label: own[label] - _prominence(candidates, label))[:2]:
        yield _with_landmark(_preposition(candidates, entry, label), label)
    boxes = index.boxes[candidates.rows]
    log_size = np.log(boxes.volume) / 3
    for word, trait, values in (
        ("higher", "high", -boxes.level),
        ("lower", "low", boxes.level),
        ("larger", "larger", -log_size),
        ("smaller", "smaller", log_size),
    ):
        if margin(values) > _MIN_MARGIN:
            yield _with_adjective(word, trait)
    if robot:
        distances = np.abs(boxes.position - robot.position)
        if margin(distances) > _MIN_MARGIN:
            yield _Phrase(after="closest to me", clauses=(Clause("closest"),))
        if margin(-distances) > _MIN_MARGIN:
            yield _Phrase(after="farthest from me", clauses=(Clause("remotest"),))
    if nearer:
        yield _with_landmark("closest to", nearer[0])
    if gaps:
        remoteness = margin(-table) - table.min(axis=1) / 4
        yield _with_landmark("farthest from", list(gaps)[remoteness.argmax()])
    if len(candidates) == 3:
        yield _with_adjective("middle", "middle")


def _landmark_gaps(candidates: OpenCandidates) -> dict[str, Array]:
    """Return, by label, each candidate's gap to the nearest such object. Walls and their own kind are left out."""
    index = candidates.scorer.index
    same_kind = np.isin(index.label_rows, index.label_rows[candidates.rows])
    is_unnamed = np.array([is_placeholder(label) for label in index.labels])[index.label_rows]
    excluded = index.is_structure | same_kind | is_unnamed
    distances = np.abs(index.boxes.position[candidates.rows, None] - index.boxes.position).min(axis=0)
    nearest = np.argsort(distances, kind="stable")[:_MAX_LANDMARKS]
    rows = nearest[~excluded[nearest]]
    gaps = BoxPairs(index.boxes[candidates.rows[:, None]], index.boxes[rows]).gap
    labels = index.label_rows[rows]
    return {index.labels[label]: gaps[:, labels == label].min(axis=1) for label in np.unique(labels)}


def _prominence(candidates: OpenCandidates, label: str) -> float:
    """Return a bonus for large landmarks, since people find a door sooner than a cup."""
    index = candidates.scorer.index
    boxes = index.boxes[index.label_rows == index.labels.index(label)]
    return float(np.minimum(np.maximum(boxes.long_side, boxes.height), 1.5).mean() / 2)


def _preposition(candidates: OpenCandidates, entry: int, label: str) -> str:
    index = candidates.scorer.index
    target = index.boxes[candidates.rows[[entry]]]
    landmarks = index.boxes[index.label_rows == index.labels.index(label)]
    over = landmarks[BoxPairs(target, landmarks).shared_footprint > 0.8 * target.footprint]
    if (np.abs(target.bottom - over.top) < 0.1).any():
        return "on"
    return "under" if (target.top < over.top).any() and (target.bottom < over.bottom + 0.1).any() else "by"


def _distinct_color(candidates: OpenCandidates, entry: int) -> str | None:
    """Return the name of a candidate's colour, if it is a plain one and far from every other's."""
    lightness, chroma = lab_colors(candidates.scorer.index, candidates.rows)
    differences = np.hypot(lightness - lightness[entry], np.abs(chroma - chroma[entry]))
    if not np.delete(differences, entry).min() > 30:  # an unknown colour is NaN, and fails this too
        return None
    names = color_words(candidates.scorer.index, int(candidates.rows[entry]), main_only=True) or frozenset()
    plain = [name for name in _PLAIN_COLORS if name in names]
    return plain[0] if len(plain) == 1 and names.isdisjoint(("brown", "beige")) else None
