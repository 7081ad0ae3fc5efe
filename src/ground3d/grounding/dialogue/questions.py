"""Words a question that tells candidates apart. The scorer checks that each option holds of its object alone."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from ground3d.geometry.box_array import Array, BoxPairs
from ground3d.grounding.answer import Answer, Decision, Option, Question
from ground3d.grounding.context import Context
from ground3d.grounding.dialogue.open_candidates import OpenCandidates, keep_plausible
from ground3d.grounding.dialogue.turn import Turn
from ground3d.scoring.clause_check import holds
from ground3d.scoring.color import color_words, lab_colors
from ground3d.scoring.naming import extent_of, is_placeholder, name_of
from ground3d.scoring.scores import MAX_CANDIDATES, Scores, scorer_for

_MAX_OPTIONS = 3
_MAX_DESCRIBED = 6  # candidates; with the next, this bounds the time that a question takes
_MAX_PHRASES = 4  # phrases for one candidate
_NEAR_DISTANCE = 1.0  # metres from a landmark
_MIN_MARGIN = 0.3  # metres by which one candidate must be nearer or higher than the rest
_PLAIN_COLORS = ("red", "yellow", "blue", "green", "black", "white", "grey")  # people agree best on these


def question_for(context: Context, scores: Scores, turn: Turn, decision: Decision, earlier: Answer | None) -> Question:
    """Word the question that tells the candidates of an ambiguous decision apart."""
    probabilities = decision.still_open
    if not probabilities:
        probabilities = keep_plausible({item.id: item.probability or 0.0 for item in decision.candidates})
        if len(probabilities) >= MAX_CANDIDATES:  # the decision lists only some of them
            probabilities = keep_plausible(scores.probabilities_by_id())
    scorer = scorer_for(context.scene, context.settings, context.robot_pose)
    asked_for = None if decision.still_open else scores.query.target.noun  # a reply's noun may be a landmark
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
    if len(candidates) == 1:
        only = _only_option(candidates, asked_for)
        return Question(f"Do you mean {only.phrase}?", (only,), probabilities)

    gaps = _landmark_gaps(candidates)
    described = (option for entry in order[:_MAX_DESCRIBED] if (option := _option(candidates, entry, gaps, asked_for)))
    options = tuple(islice(described, _MAX_OPTIONS))
    names = {name_of(item, asked_for) or "one" for item in candidates.objects}
    which = f"Which {names.pop() if len(names) == 1 else 'one'} do you mean"
    if not options:
        return Question(f"{which}? Say where it is, or what it is next to.", options, probabilities)
    *firsts, last = [option.phrase for option in options] + ["another"] * (len(options) < len(candidates))
    return Question(f"{which}: {', '.join(firsts)}, or {last}?", options, probabilities)


def _only_option(only: OpenCandidates, asked_for: str | None) -> Option:
    """Describe a lone candidate by what sets it apart from others with its label, or by its landmark or its size."""
    item = only.objects[0]
    name = name_of(item, asked_for) or "one"
    if is_placeholder(item.label):
        gaps = {label: gap[0] for label, gap in _landmark_gaps(only).items() if gap[0] < _NEAR_DISTANCE}
        near = min(gaps, key=gaps.__getitem__, default=None)
        return Option(f"the {name} by the {near}" if near else f"the {name} that is {extent_of(item)}", item.id)
    alike = OpenCandidates.around(only.scorer, item, "")
    if len(alike) == 1 or item not in alike.objects:
        return Option(f"the {name}", item.id)
    phrase = _distinct_phrase(alike, alike.objects.index(item), _landmark_gaps(alike))
    return Option(re.sub(r"\bone\b", lambda _: name, phrase, count=1) if phrase else f"{name} {item.id}", item.id)


def _option(candidates: OpenCandidates, entry: int, gaps: dict[str, Array], asked_for: str | None) -> Option | None:
    item = candidates.objects[entry]
    if phrase := _distinct_phrase(candidates, entry, gaps):
        return Option(phrase, item.id)
    name = name_of(item, asked_for)
    # Markers and pictures show this number.
    return Option(f"{name} {item.id}", item.id) if name and len(candidates) <= _MAX_OPTIONS else None


def _distinct_phrase(candidates: OpenCandidates, entry: int, gaps: dict[str, Array]) -> str | None:
    """Return a phrase that is true of one candidate and singles it out, if there is one."""
    for phrase in islice(_phrases(candidates, entry, gaps), _MAX_PHRASES):
        match = candidates.match(candidates.parse(phrase))
        if match.singles_out(entry) and all(holds(term, entry) for term in match.scores.terms):
            return phrase
    return None


def _phrases(candidates: OpenCandidates, entry: int, gaps: dict[str, Array]) -> Iterator[str]:
    """Yield phrases that may set one candidate apart, the plainest first."""
    index, robot = candidates.scorer.index, candidates.scorer.robot
    boxes = index.boxes[candidates.rows]

    def margin(values: Array) -> float:
        return float(np.delete(values, entry).min() - values[entry])

    name = name_of(candidates.objects[entry])
    if name and [item.label for item in candidates.objects].count(name) == 1:
        yield f"the {name}"
    if color := _distinct_color(candidates, entry):
        yield f"the {color} one"
    own = {label: gaps[label][entry] for label in gaps}
    nearer = sorted((label for label in gaps if margin(gaps[label]) > _MIN_MARGIN), key=lambda label: own[label])
    beside = [label for label in nearer if own[label] < _NEAR_DISTANCE and margin(gaps[label]) > own[label]]
    for label in sorted(beside, key=lambda label: own[label] - _prominence(candidates, label))[:2]:
        yield f"the one {_preposition(candidates, entry, label)} the {label}"
    log_size = np.log(boxes.volume) / 3
    measures = {"higher": -boxes.level, "lower": boxes.level, "larger": -log_size, "smaller": log_size}
    yield from (f"the {word} one" for word, values in measures.items() if margin(values) > _MIN_MARGIN)
    if robot:
        distances = np.abs(boxes.position - robot.position)
        measures = {"closest to": distances, "farthest from": -distances}
        yield from (f"the one {words} me" for words, values in measures.items() if margin(values) > _MIN_MARGIN)
    if nearer:
        yield f"the one closest to the {nearer[0]}"
    if farther := max(gaps, key=lambda label: margin(-gaps[label]) - gaps[label].min() / 4, default=None):
        yield f"the one farthest from the {farther}"
    if len(candidates) == 3:
        yield "the middle one"


def _landmark_gaps(candidates: OpenCandidates) -> dict[str, Array]:
    """Return, by label, each candidate's gap to the nearest such object. Walls and their own kind are left out."""
    index = candidates.scorer.index
    same_kind = np.isin(index.label_rows, index.label_rows[candidates.rows])
    is_unnamed = np.array([is_placeholder(label) for label in index.labels])[index.label_rows]
    excluded = index.is_structure | same_kind | is_unnamed
    distances = np.abs(index.boxes.position[candidates.rows, None] - index.boxes.position).min(axis=0)
    rows = np.array([row for row in np.argsort(distances, kind="stable")[:200] if not excluded[row]], np.intp)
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
    if not np.delete(differences, entry).min() > 30:  # false too where a colour is unknown
        return None
    names = color_words(candidates.scorer.index, int(candidates.rows[entry]), main_only=True) or frozenset()
    plain = [name for name in _PLAIN_COLORS if name in names]
    return plain[0] if len(plain) == 1 and names.isdisjoint(("brown", "beige")) else None
