"""Grounds each step of an order, and lets the room tell a step's object from its destination."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ground3d.errors import InputError
from ground3d.geometry.transforms import RobotPose
from ground3d.grounding.answer import Answer, Option, Question
from ground3d.grounding.context import Context
from ground3d.language.label_match import LabelMatch
from ground3d.language.lexicon import words
from ground3d.language.parser import parse
from ground3d.language.places import read_place
from ground3d.language.quantifiers import conjuncts
from ground3d.language.steps import MAX_STEPS, Action, Split, StepText, split_steps
from ground3d.language.tokenizer import tokenize
from ground3d.scoring.scene_index import index_of
from ground3d.scoring.scores import scorer_for, vocabulary_of
from ground3d.scoring.sets import strictly_fitting

_Ground = Callable[[str, RobotPose | None, Answer | None], Answer]


@dataclass(frozen=True)
class Step:
    """One step of an order.

    Attributes:
        action: "go", "find", "take", "carry" or "other". "Take" ends with the robot holding the object.
        object: The answer for what it acts on, which for "go" is the place. None if it names nothing.
        destination: The answer for where a "carry" takes it. None for any other action, and for "bring me".
    """

    action: Action
    object: Answer | None
    destination: Answer | None = None


def ground_steps(context: Context, ground: _Ground, reply_to: Answer | None, first: Answer | None = None) -> list[Step]:
    """Ground the steps in turn. "It" means the last object, and the robot is taken to be where a step left it.

    `first` is the answer to the whole command, if that is known. It is the first step's too.
    """
    texts = split_steps(context.command)
    if len(texts) > MAX_STEPS:
        raise InputError(f"The command has more than {MAX_STEPS} steps. Send them in parts.")
    steps, pose, earlier = list[Step](), context.robot_pose, reply_to
    for text in texts:
        split, *rivals = likely_splits(replace(context, robot_pose=pose), text)
        if earlier and split.object != text.text:  # what is taken or carried is no new place for an earlier order
            earlier = replace(earlier, intent="refer")
        destination = earlier if split.destination == "there" else _destination(ground, pose, split, rivals)
        for part in conjuncts(split.object) if text.action in ("take", "carry") else [split.object]:
            if first and not steps:
                answer = first
            elif earlier and _is_pronoun(part):
                answer = replace(earlier, command=part)
            else:
                answer = ground(part, pose, earlier if not steps or "it" in words(part) else None)
            steps.append(_step(context, text, answer, destination))
        pose = (destination or answer).approach or pose
        earlier = steps[-1].object or earlier
    return steps


def _step(context: Context, text: StepText, answer: Answer, destination: Answer | None) -> Step:
    """Make a step whose action is "go" just if its answer's intent is, since a reply may carry on an order."""
    if answer.intent == "go" or text.action not in ("go", "other"):
        return Step("go" if answer.intent == "go" else text.action, answer, destination)
    is_unnamed = answer.intent == "stop" or not _has_known_noun(context, text.text)
    return Step("other", None if is_unnamed and answer.status == "not_found" else answer)


def _destination(ground: _Ground, pose: RobotPose | None, split: Split, rivals: list[Split]) -> Answer | None:
    if not split.destination:
        return None
    answer = ground(_destination_text(split), pose, None)
    return (
        _in_question(answer, ground(_destination_text(rivals[0]), pose, None), split, rivals[0]) if rivals else answer
    )


def first_object(context: Context) -> str:
    """Return the words for the first step's object: "the cup" of "put the cup on the desk". Others stay whole."""
    first, *later = split_steps(context.command)
    if first.action in ("take", "carry") and (later or first.splits[0].destination):
        return conjuncts(likely_splits(context, first)[0].object)[0]
    is_sequence = first.action != "go" and any(step.action in ("go", "carry") for step in later)
    return first.text if is_sequence else context.command


def likely_splits(context: Context, step: StepText) -> list[Split]:
    """Return the splits that the room allows: the object and the destination exist, and it is not there already.

    If it allows none, return the first whose destination exists, or else the first.
    """
    if len(step.splits) == 1:
        return list(step.splits)

    def ids(text: str) -> set[int]:
        query = parse(text, vocabulary_of(context.scene))
        return {
            item.id
            for item, _ in strictly_fitting(scorer_for(context.scene, context.settings, context.robot_pose), query)
        }

    def is_allowed(split: Split) -> bool:
        if not split.destination:
            return bool(ids(split.object))
        if words(split.object)[0] in ("it", "them") and not _is_pronoun(split.object):
            return False
        moved = ids(split.object) - ids(f"{split.object} and {split.preposition} {split.destination}")
        return bool((moved or _is_pronoun(split.object)) and ids(split.destination))

    allowed = [split for split in step.splits if is_allowed(split)]
    if allowed and not allowed[-1].destination:  # "bring the cup on the desk", and one is there
        return allowed[-1:]
    existing = (split for split in step.splits if split.destination and _is_in_room(context, split.destination))
    return allowed or [next(existing, step.splits[-1] if not step.splits[-1].destination else step.splits[0])]


def _destination_text(split: Split) -> str:
    whole = f"{split.preposition} {split.destination}"
    return whole if read_place(whole) and not read_place(split.destination) else split.destination


def _is_pronoun(text: str) -> bool:
    return words(text) in (["it"], ["them"])


def _has_known_noun(context: Context, text: str) -> bool:
    return any(token.is_a("noun") for token in tokenize(text, vocabulary_of(context.scene)))


def _is_in_room(context: Context, text: str) -> bool:
    noun = parse(text, vocabulary_of(context.scene)).target.noun
    return bool(noun and index_of(context.scene).has_label(noun, LabelMatch.BROADER).any())


def _in_question(answer: Answer, rival: Answer, split: Split, other: Split) -> Answer:
    """Make a question of a destination, where the room allows another reading with another one."""
    if answer.status == "not_found" or rival.status == "not_found" or answer.candidates[0].id == rival.candidates[0].id:
        return answer
    options = Option(split.destination, answer.candidates[0].id), Option(other.destination, rival.candidates[0].id)
    text = f"Where should it go: {split.preposition} {split.destination}, or {other.preposition} {other.destination}?"
    return replace(
        answer,
        status="ambiguous",
        candidates=tuple(replace(each.candidates[0], probability=0.5) for each in (answer, rival)),
        approach=None,
        explanation="The words can be divided in two ways, and the room allows both.",
        open_question=Question(text, options, {option.object_id: 0.5 for option in options}),
    )
