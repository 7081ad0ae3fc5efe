"""A question that tells rivals apart. Each option is checked by the scorer, so that it holds of its object alone."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ground3d.answer import Option, Question
from ground3d.context import Context
from ground3d.decision import Decision
from ground3d.dialogue.open_candidates import OpenCandidates, plausible
from ground3d.geometry.box_array import Array, BoxPairs
from ground3d.scoring.color import lab_colors
from ground3d.scoring.scores import MAX_CANDIDATES, Scores, scorer_for

_MOST_OPTIONS = 3
_MOST_DESCRIBED = 6  # rivals; with the next, this bounds the time that a question takes
_MOST_TRIED = 4  # phrases for one rival
_BY = 1.0  # metres from a landmark
_CLEARLY = 0.3  # metres by which one rival must be nearer or higher than the rest
_HUES = {"red": 30, "yellow": 95, "green": 145, "blue": 275}  # degrees in CIELAB


def question_for(context: Context, scores: Scores, decision: Decision) -> Question:
    """Word the question that tells the candidates of an ambiguous decision apart."""
    probabilities = decision.still_open
    if not probabilities:
        probabilities = plausible({item.id: item.probability or 0.0 for item in decision.candidates})
        if len(probabilities) >= MAX_CANDIDATES:  # the decision lists only some of them
            probabilities = plausible(scores.probabilities_by_id())
    return ask(OpenCandidates.of(scorer_for(context.scene, context.settings, context.robot_pose), probabilities))


def ask(rivals: OpenCandidates) -> Question:
    order = rivals.order
    chances = {rivals[at].id: float(rivals.chances[at]) for at in order}
    gaps = _landmark_gaps(rivals)
    if len(rivals) == 1:
        near = min(gaps, key=lambda label: gaps[label][0], default=None)
        phrase = f"the {rivals[0].label}" + (f" by the {near}" if near and gaps[near][0] < _BY else "")
        return Question(f"Do you mean {phrase}?", (Option(phrase, rivals[0].id),), chances)

    described = (option for at in order[:_MOST_DESCRIBED] if (option := _option(rivals, at, gaps)))
    options = tuple(islice(described, _MOST_OPTIONS))
    labels = {rivals[at].label for at in order}
    which = f"Which {labels.pop() if len(labels) == 1 else 'one'} do you mean"
    if not options:
        return Question(f"{which}? Say where it is, or what it is next to.", options, chances)
    *firsts, last = [option.phrase for option in options] + ["another"] * (len(options) < len(rivals))
    return Question(f"{which}: {', '.join(firsts)}, or {last}?", options, chances)


def _option(rivals: OpenCandidates, at: int, gaps: dict[str, Array]) -> Option | None:
    for phrase in islice(_phrases(rivals, at, gaps), _MOST_TRIED):
        if rivals.weigh(rivals.read(phrase)).singles_out(at):
            return Option(phrase, rivals[at].id)
    # Markers and pictures show this number.
    return Option(f"{rivals[at].label} {rivals[at].id}", rivals[at].id) if len(rivals) <= _MOST_OPTIONS else None


def _phrases(rivals: OpenCandidates, at: int, gaps: dict[str, Array]) -> Iterator[str]:
    """What may set one rival apart, the plainest first."""
    room, robot = rivals.scorer.room, rivals.scorer.robot
    boxes = room.boxes[rivals.rows]

    def lead(values: Array) -> float:
        return float(np.delete(values, at).min() - values[at])

    if room.label_rows[rivals.rows].tolist().count(room.label_rows[rivals.rows[at]]) == 1:
        yield f"the {rivals[at].label}"
    if color := _own_color(rivals, at):
        yield f"the {color} one"
    nearer = sorted((label for label in gaps if lead(gaps[label]) > _CLEARLY), key=lambda label: gaps[label][at])
    beside = [label for label in nearer if gaps[label][at] < _BY and lead(gaps[label]) > gaps[label][at]]
    for label in sorted(beside, key=lambda label: gaps[label][at] - _prominence(rivals, label))[:2]:
        yield f"the one {_link(rivals, at, label)} the {label}"
    bulk = np.log(boxes.volume) / 3
    measures = {"higher": -boxes.level, "lower": boxes.level, "larger": -bulk, "smaller": bulk}
    yield from (f"the {word} one" for word, values in measures.items() if lead(values) > _CLEARLY)
    if robot:
        distances = np.abs(boxes.place - robot.place)
        measures = {"closest to": distances, "farthest from": -distances}
        yield from (f"the one {link} me" for link, values in measures.items() if lead(values) > _CLEARLY)
    if nearer:
        yield f"the one closest to the {nearer[0]}"
    if farther := max(gaps, key=lambda label: lead(-gaps[label]) - gaps[label].min() / 4, default=None):
        yield f"the one farthest from the {farther}"
    if len(rivals) == 3:
        yield "the middle one"


def _landmark_gaps(rivals: OpenCandidates) -> dict[str, Array]:
    """By label, the metres from each rival to the nearest such object. Walls and more of their own kind say nothing."""
    room = rivals.scorer.room
    unfit = room.is_structure | np.isin(room.label_rows, room.label_rows[rivals.rows]) | room.called("object")
    reach = np.abs(room.boxes.place[rivals.rows, None] - room.boxes.place).min(axis=0)
    rows = np.array([row for row in np.argsort(reach, kind="stable")[:200] if not unfit[row]], np.intp)
    gaps = BoxPairs(room.boxes[rivals.rows[:, None]], room.boxes[rows]).gap
    labels = room.label_rows[rows]
    return {room.labels[label]: gaps[:, labels == label].min(axis=1) for label in np.unique(labels)}


def _prominence(rivals: OpenCandidates, label: str) -> float:
    """People find a door sooner than a cup."""
    room = rivals.scorer.room
    boxes = room.boxes[room.label_rows == room.labels.index(label)]
    return float(np.minimum(np.maximum(boxes.long_side, boxes.height), 1.5).mean() / 2)


def _link(rivals: OpenCandidates, at: int, label: str) -> str:
    room = rivals.scorer.room
    it, landmarks = room.boxes[rivals.rows[[at]]], room.boxes[room.label_rows == room.labels.index(label)]
    over = landmarks[BoxPairs(it, landmarks).shared_footprint > 0.8 * it.footprint]
    if (np.abs(it.bottom - over.top) < 0.1).any():
        return "on"
    return "under" if (it.top < over.top).any() and (it.bottom < over.bottom + 0.1).any() else "by"


def _own_color(rivals: OpenCandidates, at: int) -> str | None:
    """The name of a rival's colour, if it is a plain one and no other's is anything like it."""
    lightness, tint = lab_colors(rivals.scorer.room, rivals.rows)
    differences = np.hypot(lightness - lightness[at], np.abs(tint - tint[at]))
    if not np.delete(differences, at).min() > 30:  # false too where a colour is unknown
        return None
    if abs(tint[at]) < 12:
        return "black" if lightness[at] < 25 else "white" if lightness[at] > 75 else None
    errors = {name: abs(np.angle(tint[at] / np.exp(1j * np.radians(hue)), deg=True)) for name, hue in _HUES.items()}
    return next((name for name, error in errors.items() if error < 20 and abs(tint[at]) > 25), None)
