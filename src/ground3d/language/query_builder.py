"""Mentions while a sentence is still being read, and how they become a Query."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ground3d.language.noun_phrases import NounPhrase
from ground3d.language.query import Clause, Mention, Query, Viewpoint

MAX_CLAUSES = 14  # in a whole query; it bounds the time that a command can take
_MAX_DEPTH = 2  # anchors of anchors, and no further


@dataclass(eq=False)
class Draft:
    phrase: NounPhrase
    said: list[tuple[Clause, list[Draft]]] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    unlike: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, phrase: NounPhrase) -> Draft:
        return cls(phrase, [(trait, []) for trait in phrase.traits])

    def anchors(self) -> list[Draft]:
        return [anchor for _, anchors in self.said for anchor in anchors]


def finish(target: Draft, viewpoint: dict[str, Draft]) -> Query:
    budget = MAX_CLAUSES

    def mention(draft: Draft, within: tuple[Draft, ...]) -> Mention:
        nonlocal budget
        clauses: list[Clause] = []
        for clause, anchors in draft.said:
            circular = any(anchor in (draft, *within) for anchor in anchors)
            if clause in clauses or circular or (anchors and len(within) >= _MAX_DEPTH):
                continue
            budget -= 1
            if budget >= 0:
                clauses.append(replace(clause, anchors=tuple(mention(anchor, (*within, draft)) for anchor in anchors)))
        phrase = draft.phrase
        looks, aliases = tuple(dict.fromkeys(phrase.looks)), tuple(dict.fromkeys(draft.aliases))
        return Mention(
            phrase.noun, tuple(dict.fromkeys(clauses)), looks, phrase.count, aliases[:2], tuple(draft.unlike[:2])
        )

    wanted = mention(target, ())
    stated = {role: mention(place, (target,)) for role, place in viewpoint.items()}
    return Query(wanted, Viewpoint(**stated), cut_short=budget < 0)
