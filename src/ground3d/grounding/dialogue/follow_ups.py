"""Interprets what refers back to the object of an earlier answer: "no, the blue one", "the other one", "go to it"."""

from dataclasses import replace

import numpy as np

from ground3d.grounding.answer import Answer, Candidate, Decision
from ground3d.grounding.context import Context
from ground3d.grounding.dialogue.choice import Choice, choose_by_description
from ground3d.grounding.dialogue.open_candidates import OpenCandidates
from ground3d.grounding.dialogue.turn import Turn
from ground3d.language.label_match import canonical_names, corefer
from ground3d.language.looks import COLOR_TRAITS
from ground3d.language.query import NO_DESCRIPTION, Mention, Query
from ground3d.language.reply_text import ReplyText
from ground3d.scoring.naming import describe
from ground3d.scoring.scores import scorer_for

_BACK_REFERENCES = {"it", "there", "that"}


def refers_back(reply: ReplyText, query: Query) -> bool:
    """Return whether a command means the last object itself, as "go back to it" does."""
    is_bare = query.target == Mention(None) and not reply.corrects and not query.place
    is_bare &= "one" not in reply.rest.texts  # "the one behind it" is another
    points_back = reply.agrees or not _BACK_REFERENCES.isdisjoint(reply.rest.texts)  # "go there" also agrees
    return is_bare and query.intent == "go" and points_back


def means_same_kind(reply: ReplyText, query: Query) -> bool:
    """Return whether a command describes another of the last object's kind. "No, to the left" only steers."""
    target = query.target
    if "other" in reply.meanings:
        return True
    if target.noun or not (target.clauses or target.looks):
        return False
    locates = all(clause.anchors or clause.name in COLOR_TRAITS for clause in target.clauses)
    return "one" in reply.rest.texts or (reply.corrects and locates)


def return_to(context: Context, query: Query, earlier: Answer) -> Turn:
    """Send the robot to the object of an earlier answer. If that was a best guess, its words must be proved now."""
    last = earlier.candidates[0]
    item = last if earlier.place and earlier.place.kind == "middle" else context.scene.objects.with_id(last.id)
    if item is None:
        return Turn("go", query, Decision(status="not_found", candidates=(), explanation="It is no longer there."))
    said = NO_DESCRIPTION if earlier.intent == "go" else earlier.description
    explanation = f"We last spoke of {describe(item, with_id=True)}."
    decision = Decision(
        status="found",
        candidates=(replace(item, probability=1.0) if isinstance(item, Candidate) else Candidate.of(item, 1.0),),
        explanation=explanation,
    )
    return Turn("go", replace(said, unread=said.unread + query.unread), decision)


def choose_of_same_kind(context: Context, reply: ReplyText, query: Query, earlier: Answer) -> Choice:
    """Choose among the objects of the kind that `earlier` was about."""
    last = earlier.candidates[0]
    noun = earlier.description.target.noun
    kind = noun if noun and corefer(noun, last.category) else next(reversed(canonical_names(last.category)), "")
    candidates = OpenCandidates.around(scorer_for(context.scene, context.settings, context.robot_pose), last, kind)
    if not candidates:
        return Choice(candidates, False, "There is no longer one of that kind.")
    if "other" in reply.meanings:
        others = np.array([item.id != last.id for item in candidates.objects], float)
        why = {0: "I know of no other.", 1: "It is the only other one."}.get(int(others.sum()), "There are several.")
        return Choice.of(candidates, others, others.sum() == 1, why)
    choice = choose_by_description(context, candidates, query)
    only_denies = all(clause.negated for clause in query.target.clauses) and not query.target.looks
    if choice.settled and only_denies:  # "no, not the red one" does not ask for whichever is left
        return replace(choice, settled=False, explanation="The reply says only which one is not meant.")
    return choice
