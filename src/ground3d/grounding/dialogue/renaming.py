"""Finds the object that a command renames, and says what becomes of it."""

from dataclasses import replace

from ground3d.grounding.answer import Answer, Candidate, Decision
from ground3d.grounding.dialogue.turn import NO_DESCRIPTION, Turn
from ground3d.language.intent import intent_of
from ground3d.language.parser import parse_description
from ground3d.language.query import Intent, Query
from ground3d.language.renaming import read_renaming
from ground3d.language.warnings import points_at_something
from ground3d.language.word_sequence import WordSequence
from ground3d.scene import Scene
from ground3d.scoring.naming import describe
from ground3d.scoring.scores import vocabulary_of
from ground3d.world.objects import SceneObject

WARNING = replace(NO_DESCRIPTION, intent="stop")  # it names neither a place to go nor a label

_NO_OBJECT = "I don't know which object you mean. Describe it, like 'call the red chair Bertha'."


def renaming_query(scene: Scene, text: str, earlier: Answer | None) -> Query | None:
    """Return the query for the object that a command renames, or None if it is no such command."""
    vocabulary = vocabulary_of(scene)
    if not (renaming := read_renaming(text, vocabulary, _last_object(scene, earlier) is not None)):
        return None
    query = parse_description(renaming.description, vocabulary) if renaming.description else NO_DESCRIPTION
    if query.quantifier != "one":
        return None
    intent: Intent = "negated" if intent_of(text) == "negated" else "refer"
    return replace(query, intent=intent, new_label=renaming.label, may_not_rename=not renaming.is_unmistakable)


def is_warning(text: str, earlier: Answer | None) -> bool:
    """Return True for "that's a box" after an order to go, since the robot may be driving at that box."""
    is_driving = isinstance(earlier, Answer) and earlier.intent == "go" and earlier.status == "found"
    return is_driving and points_at_something(WordSequence(text))


def renaming_turn(scene: Scene, query: Query, earlier: Answer | None) -> Turn:
    """Settle "it" and "that" from the earlier answer. An object that is described is left for the mode to find."""
    if query != NO_DESCRIPTION or query.unread:
        return Turn(query.intent, query)
    if item := _last_object(scene, earlier):
        decision = Decision(status="found", candidates=(Candidate.of(item, 1.0),), explanation="")
    else:
        decision = Decision(status="not_found", candidates=(), explanation=_NO_OBJECT)
    return Turn(query.intent, query, decision)


def renaming_sentence(item: SceneObject, label: str, *, is_done: bool) -> str:
    subject = describe(item, with_id=True)
    return f"{subject[0].upper()}{subject[1:]} is {'now' if is_done else 'to be'} called '{label}'."


def _last_object(scene: Scene, earlier: Answer | None) -> SceneObject | None:
    if not isinstance(earlier, Answer) or earlier.status != "found" or (earlier.count or 1) > 1:
        return None
    return scene.objects.with_id(earlier.candidates[0].id)
