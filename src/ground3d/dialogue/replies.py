"""What a reply makes of the objects that a question left open."""

from dataclasses import dataclass, replace

import numpy as np

from ground3d.answer import Answer, Candidate, Question
from ground3d.context import Context
from ground3d.decision import Decision
from ground3d.dialogue.open_candidates import OpenCandidates, plausible
from ground3d.errors import InputError
from ground3d.geometry.box_array import Array
from ground3d.language import replies
from ground3d.language.intent import intent_of
from ground3d.language.label_match import LabelMatch, corefer, match_label
from ground3d.language.parser import parse
from ground3d.language.query import Clause, Mention, Query
from ground3d.language.replies import agrees, completed, declines, number_chosen
from ground3d.scene.scene import Scene
from ground3d.scoring import explanation as explain
from ground3d.scoring.scores import MAX_CANDIDATES, scorer_for, vocabulary_of


@dataclass(frozen=True, eq=False)
class Ruling:
    chances: Array  # of each rival; all zero if the reply rules them all out
    settled: bool
    explanation: str


def settle(reply: str, question: Question, rivals: OpenCandidates, threshold: float) -> Ruling | None:
    """None if the reply is about some other object, and so is a command of its own."""
    ids = np.array([rivals[at].id for at in range(len(rivals))])
    query = rivals.read(replies.completed(reply))
    if (chosen := _option_chosen(reply, query, question, rivals)) is not None:
        if chosen not in ids:
            return Ruling(np.zeros(len(ids)), False, "The object that the reply picks is no longer there.")
        return Ruling(1.0 * (ids == chosen), True, "The reply picks it.")
    if replies.place_chosen(reply) is not None or replies.agrees(reply):
        return Ruling(rivals.chances, False, "The reply picks none of those that were offered.")
    if replies.declines(reply):
        left = rivals.chances * ~np.isin(ids, [option.object_id for option in question.options])
        if not left.any():
            return Ruling(left, False, "The reply rules out every object that fits.")
        return Ruling(left / left.sum(), False, "The reply rules out those that were offered.")

    noun = query.target.noun
    if noun and not _names_a_rival(noun, rivals):
        is_landmark = any(corefer(noun, landmark) for landmark in _landmarks(question, rivals))
        if not is_landmark or query.target.clauses or intent_of(reply) != "refer":
            return None
        query = Query(Mention(None, (Clause("near", (query.target,)),)))  # "the door", for "the one by the door"
    rivals.scorer.absent.clear()
    fit = rivals.weigh(query)
    if missing := [anchor.noun for anchor in rivals.scorer.absent if anchor.noun]:
        return Ruling(rivals.chances, False, explain.lacking(missing))
    chances = rivals.chances * fit.odds / (rivals.chances @ fit.odds)
    best = int(chances.argmax())
    if not fit.is_true_of(best):
        return Ruling(rivals.chances, False, "The reply fits none of them.")
    if chances[best] < threshold or not fit.singles_out(best) or not (noun or fit.resolution.terms):
        return Ruling(chances, False, "The reply does not tell them apart.")
    order = replace(rivals, chances=chances).order
    return Ruling(chances, True, explain.choice(fit.resolution, rivals.scorer.room, order))


def _option_chosen(reply: str, query: Query, question: Question, rivals: OpenCandidates) -> int | None:
    """The id of the object that the reply picks by the question's own words, by their place, or by its number."""
    options, place, number = question.options, replies.place_chosen(reply), replies.number_chosen(reply)
    if number in question.probabilities:
        return number
    if place is not None and -len(options) <= place < len(options):
        return options[place].object_id
    if replies.agrees(reply):
        return options[0].object_id if len(options) == 1 else None
    worded = (option for option in options if replies.number_chosen(option.phrase) is None)
    return next((option.object_id for option in worded if rivals.read(option.phrase) == query), None)


def _names_a_rival(noun: str, rivals: OpenCandidates) -> bool:
    return any(match_label(noun, rivals[at].label) >= LabelMatch.BROADER for at in range(len(rivals)))


def _landmarks(question: Question, rivals: OpenCandidates) -> list[str | None]:
    clauses = [clause for option in question.options for clause in rivals.read(option.phrase).target.clauses]
    return [anchor.noun for clause in clauses if clause.name != "farthest" for anchor in clause.anchors]


def decide_reply(context: Context, earlier: Answer) -> Decision | None:
    """Decide among the objects that `earlier` left open, or return None if the command names some other object."""
    if not isinstance(earlier, Answer) or not (question := earlier.open_question):
        raise InputError("'reply_to' must be an ambiguous answer: only those have a question to reply to.")
    with context.watch.stage("reply"):
        rivals = OpenCandidates.of(
            scorer_for(context.scene, context.settings, context.robot_pose), question.probabilities
        )
        ruling = settle(context.command, question, rivals, context.settings.threshold) if rivals else None
    if ruling is None:
        return None
    order = [at for at in replace(rivals, chances=ruling.chances).order if ruling.chances[at]]
    candidates = [Candidate.of(rivals[at], float(ruling.chances[at])) for at in order]
    is_open = bool(candidates) and not ruling.settled
    return Decision(
        status="found" if ruling.settled else "ambiguous" if is_open else "not_found",
        candidates=tuple(candidates[:MAX_CANDIDATES]),
        explanation=ruling.explanation,
        inherited_intent=earlier.intent,
        still_open=plausible({item.id: item.probability or 0.0 for item in candidates}) if is_open else {},
    )


def reads_as_reply(scene: Scene, text: str, earlier: Answer) -> bool:
    """For where nothing but the words says whether they reply to the last question.

    They do if they name no kind of object ("the one by the door", "chair 13"), or only say where an order was to go.
    """
    target = parse(completed(text), vocabulary_of(scene)).target
    in_question = earlier.open_question.probabilities if earlier.open_question else {}
    if not target.noun or number_chosen(text) in in_question or agrees(text) or declines(text):
        return True
    of_their_kind = any(corefer(target.noun, item.label) for item in earlier.candidates if item.id in in_question)
    a_landmark = not target.clauses and f"the {target.noun}" in (earlier.question or "")
    return earlier.intent == "go" and intent_of(text) == "refer" and (of_their_kind or a_landmark)
