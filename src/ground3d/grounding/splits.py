"""Lets the room choose where a step's object ends and its destination begins: "put the cup on the desk by the door"."""

from collections.abc import Iterator
from dataclasses import replace

from ground3d.grounding.context import Context
from ground3d.language.command import Command
from ground3d.language.label_match import LabelMatch
from ground3d.language.parser import Parser
from ground3d.language.query import Query
from ground3d.language.steps import Split, StepText
from ground3d.language.word_sequence import WordSequence
from ground3d.scoring.scene_index import index_of
from ground3d.scoring.scores import scorer_for
from ground3d.scoring.sets import strictly_fitting


def likely_splits(context: Context, parser: Parser, step: StepText) -> Iterator[Split]:
    """Yield the splits that the room allows: the object and the destination exist, and it is not there already.

    If it allows none, yield the first whose destination is of a kind that the room has, or else a default.
    """
    first, last = step.splits[0], step.splits[-1]
    room = _Room(context, parser)
    # "Bring the cup on the desk" has no destination if a cup is there.
    if first is last or (not last.destination and room.ids(room.query(last.object))):
        yield last
        return
    divided = [split for split in step.splits if split.destination]
    is_any_allowed = False
    for split in filter(room.allows, divided):
        is_any_allowed = True
        yield split
    if not is_any_allowed:
        existing = (split for split in divided if room.has_kind(room.query(split.destination)))
        yield next(existing, first if last.destination else last)


def is_pronoun(words: WordSequence) -> bool:
    return words.texts in (("it",), ("them",))


class _Room:
    """Says which objects fit a part of a command."""

    def __init__(self, context: Context, parser: Parser) -> None:
        self._context, self._parser = context, parser

    def query(self, words: WordSequence) -> Query:
        return self._parser.query(Command.of(words))

    def ids(self, query: Query) -> set[int]:
        scorer = scorer_for(self._context.scene, self._context.settings, self._context.robot_pose)
        return {item.id for item, _ in strictly_fitting(scorer, query)}

    def has_kind(self, query: Query) -> bool:
        noun = query.target.noun
        return bool(noun and index_of(self._context.scene).has_label(noun, LabelMatch.BROADER).any())

    def allows(self, split: Split) -> bool:
        if split.object[0] in ("it", "them"):
            return is_pronoun(split.object) and bool(self.ids(self.query(split.destination)))
        if not self.ids(self.query(split.destination)):
            return False
        moved = self.query(split.object)
        location = self._parser.location(split.whereto).target.clauses
        already_there = replace(moved, target=replace(moved.target, clauses=moved.target.clauses + location))
        return bool((fitting := self.ids(moved)) and fitting - self.ids(already_there))
