"""Interprets the reply to a question, to choose among the objects that the question left open."""

import re
from dataclasses import dataclass, replace

import numpy as np

from ground3d.answer import Answer, Candidate, Decision, Question
from ground3d.context import Context
from ground3d.dialogue.open_candidates import OpenCandidates, keep_plausible
from ground3d.errors import InputError
from ground3d.geometry.box_array import Array
from ground3d.geometry.objects import SceneObject
from ground3d.language.intent import intent_of
from ground3d.language.label_match import corefer
from ground3d.language.lexicon import grammar, words
from ground3d.language.parser import parse
from ground3d.language.query import Clause, Mention, Query
from ground3d.scene.scene import Scene
from ground3d.scoring.explanation import missing_objects, why_chosen
from ground3d.scoring.naming import is_placeholder
from ground3d.scoring.scores import MAX_CANDIDATES, scorer_for, vocabulary_of

_FILLERS = r"(?:(?:um|uh|oh|ok|okay|please|i mean|i meant|go to|it s|it is|thanks|thank you) )*"
_ORDINALS = {"first": 0, "1st": 0, "former": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2, "last": -1, "latter": -1}
_YES = r"(?:(?:yes|yeah|yep|sure|correct|exactly|ok|okay|that one|that s it|that s right|i do) ?)+"
_NO = r"(?:(?:no|nope|neither|none|of them|of those|not that one|(?:the |an)other(?: one)?|a different one) ?)+"


@dataclass(frozen=True, eq=False)
class _Outcome:
    """Holds the candidates' probabilities after a reply, and whether it settles the question."""

    probabilities: Array  # all zero if the reply rules them all out
    settled: bool
    explanation: str


def _interpret(reply: str, question: Question, candidates: OpenCandidates, threshold: float) -> _Outcome | None:
    """Apply a reply to the candidates, or return None if it is about another object, and so a command of its own."""
    ids = np.array([item.id for item in candidates.objects])
    query = candidates.parse(_completed(reply))
    if (chosen := _option_chosen(reply, query, question, candidates)) is not None:
        if chosen not in ids:
            return _Outcome(np.zeros(len(ids)), False, "The one that the reply picks is no longer there.")
        return _Outcome(1.0 * (ids == chosen), True, "The reply picks it.")
    if _ordinal_chosen(reply) is not None or _agrees(reply):
        return _Outcome(candidates.probabilities, False, "The reply picks none of those that were offered.")
    if _declines(reply):
        remaining = candidates.probabilities * ~np.isin(ids, [option.object_id for option in question.options])
        if not remaining.any():
            return _Outcome(remaining, False, "The reply rules out every object that fits.")
        return _Outcome(remaining / remaining.sum(), False, "The reply rules out those that were offered.")

    noun = query.target.noun
    if noun and not any(_may_be(noun, item, question) for item in candidates.objects):
        is_landmark = any(corefer(noun, landmark) for landmark in _landmarks(question, candidates))
        if not is_landmark or query.target.clauses or intent_of(reply) != "refer":
            return None
        query = Query(Mention(None, (Clause("near", (query.target,)),)))  # "the door", for "the one by the door"
    candidates.scorer.missing_anchors.clear()
    match = candidates.match(query)
    if missing := [anchor.noun for anchor in candidates.scorer.missing_anchors if anchor.noun]:
        return _Outcome(candidates.probabilities, False, missing_objects(candidates.scorer, missing))
    probabilities = candidates.probabilities * match.odds / (candidates.probabilities @ match.odds)
    best = int(probabilities.argmax())
    if not match.is_true_of(best):
        return _Outcome(candidates.probabilities, False, "The reply fits none of them.")
    if probabilities[best] < threshold or not match.singles_out(best) or not (noun or match.scores.terms):
        return _Outcome(probabilities, False, "The reply does not tell them apart.")
    order = replace(candidates, probabilities=probabilities).order
    return _Outcome(probabilities, True, why_chosen(candidates.scorer, match.scores, order))


def _option_chosen(reply: str, query: Query, question: Question, candidates: OpenCandidates) -> int | None:
    """Return the id that the reply picks by an option's words, by its position ("the first") or by its number."""
    options, position, number = question.options, _ordinal_chosen(reply), _id_chosen(reply)
    if number in question.probabilities:
        return number
    if position is not None and -len(options) <= position < len(options):
        return options[position].object_id
    if _agrees(reply):
        return options[0].object_id if len(options) == 1 else None
    worded = (option for option in options if _id_chosen(option.phrase) is None)
    return next((option.object_id for option in worded if candidates.parse(option.phrase) == query), None)


def _may_be(noun: str, item: SceneObject, question: Question | None) -> bool:
    """Return whether a noun names a candidate: by its label, or by what the question called it for want of one."""
    if question and is_placeholder(item.label):
        return question.text.startswith((f"Which {noun} do ", f"Do you mean the {noun} "))
    return corefer(noun, item.label)


def _landmarks(question: Question, candidates: OpenCandidates) -> list[str | None]:
    clauses = [clause for option in question.options for clause in candidates.parse(option.phrase).target.clauses]
    return [anchor.noun for clause in clauses if clause.name != "farthest" for anchor in clause.anchors]


def decide_reply(context: Context, earlier: Answer) -> Decision | None:
    """Decide among the objects that `earlier` left open, or return None if the command names some other object."""
    if not isinstance(earlier, Answer) or not (question := earlier.open_question):
        raise InputError("'reply_to' must be an ambiguous answer: only those have a question to reply to.")
    with context.watch.stage("reply"):
        scorer = scorer_for(context.scene, context.settings, context.robot_pose)
        candidates = OpenCandidates.of(scorer, question.probabilities)
        outcome = _interpret(context.command, question, candidates, context.settings.threshold) if candidates else None
    if outcome is None:
        return None
    updated = replace(candidates, probabilities=outcome.probabilities)
    order = [entry for entry in updated.order if updated.probabilities[entry]]
    ranked = [Candidate.of(updated.objects[entry], float(updated.probabilities[entry])) for entry in order]
    is_open = bool(ranked) and not outcome.settled
    return Decision(
        status="found" if outcome.settled else "ambiguous" if is_open else "not_found",
        candidates=tuple(ranked[:MAX_CANDIDATES]),
        explanation=outcome.explanation,
        inherited_intent=earlier.intent,
        still_open=keep_plausible({item.id: item.probability or 0.0 for item in ranked}) if is_open else {},
    )


def reads_as_reply(scene: Scene, text: str, earlier: Answer) -> bool:
    """Return whether `text` replies to the last question, for callers that have only the words to go by.

    It does if it names no kind of object ("the one by the door", "chair 13"), or only says where an order was to go.
    """
    target = parse(_completed(text), vocabulary_of(scene)).target
    in_question = earlier.open_question.probabilities if earlier.open_question else {}
    if not target.noun or _id_chosen(text) in in_question or _agrees(text) or _declines(text):
        return True
    offered = [item for item in earlier.candidates if item.id in in_question]
    of_their_kind = any(_may_be(target.noun, item, earlier.open_question) for item in offered)
    a_landmark = not target.clauses and f"the {target.noun}" in (earlier.question or "")
    return earlier.intent == "go" and intent_of(text) == "refer" and (of_their_kind or a_landmark)


def _strip_fillers(reply: str) -> str:
    """Return the reply's words, less those of courtesy and hesitation at either end."""
    padded = "".join(f"{word} " for word in words(reply))
    return re.sub(f"{_FILLERS}$", "", re.sub(f"^{_FILLERS}", "", padded)).strip() or padded.strip()


def _completed(reply: str) -> str:
    """Expand a fragment such as "by the door" to "the one by the door". As a command it would mean the door."""
    reply_words = tuple(words(_strip_fillers(reply)))
    kinds = [grammar()[reply_words[:end]][0] for end in range(1, 5) if reply_words[:end] in grammar()]
    is_fragment = "link" in kinds or "side" in kinds or reply_words[:2] == ("to", "the")
    return "the one " * is_fragment + _strip_fillers(reply)


def _ordinal_chosen(reply: str) -> int | None:
    """Return the index of the option that a reply such as "the second one" picks, if any."""
    return _ORDINALS.get(re.sub(r"^the | (?:one|option)$", "", _strip_fillers(reply)))


def _id_chosen(reply: str) -> int | None:
    """Return the id in "13", "number 13" or "chair 13", if any."""
    match = re.fullmatch(r"(?:[^\d ]+ ){0,3}([0-9]{1,18})", _strip_fillers(reply))
    return int(match[1]) if match else None


def _agrees(reply: str) -> bool:
    return bool(re.fullmatch(_YES, _strip_fillers(reply)))


def _declines(reply: str) -> bool:
    return bool(re.fullmatch(_NO, _strip_fillers(reply)))
