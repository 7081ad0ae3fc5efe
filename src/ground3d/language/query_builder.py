"""Collects each mention's clauses during parsing, and then freezes them into a Query of bounded size."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ground3d.language.noun_phrases import NounPhrase
from ground3d.language.query import Clause, Mention, Query, Viewpoint

MAX_CLAUSES = 14  # in a whole query; it bounds the time that a command can take
_MAX_DEPTH = 2  # anchors of anchors, and no further


@dataclass(eq=False)
class MentionDraft:
    """Holds a mention that can still gain clauses, each with its anchors."""

    phrase: NounPhrase
    clauses: list[tuple[Clause, list[MentionDraft]]] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    unlike: list[str] = field(default_factory=list)
    denied_looks: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, phrase: NounPhrase) -> MentionDraft:
        return cls(phrase, [(trait, []) for trait in phrase.traits])

    def anchors(self) -> list[MentionDraft]:
        return [anchor for _, anchors in self.clauses for anchor in anchors]


def build_query(target: MentionDraft, viewpoint: dict[str, MentionDraft]) -> Query:
    """Return the Query, without repeated or circular clauses or those beyond the limits of number and depth."""
    budget = MAX_CLAUSES

    def mention(draft: MentionDraft, parents: tuple[MentionDraft, ...]) -> Mention:
        nonlocal budget
        clauses: list[Clause] = []
        for clause, anchors in draft.clauses:
            circular = any(anchor in (draft, *parents) for anchor in anchors)
            if clause in clauses or circular or (anchors and len(parents) >= _MAX_DEPTH):
                continue
            budget -= 1
            if budget >= 0:
                clauses.append(replace(clause, anchors=tuple(mention(anchor, (*parents, draft)) for anchor in anchors)))
        phrase = draft.phrase
        looks, aliases = tuple(dict.fromkeys(phrase.looks)), tuple(dict.fromkeys(draft.aliases))
        unlike, denied = tuple(draft.unlike[:2]), tuple(draft.denied_looks)
        kept = tuple(dict.fromkeys(clauses))
        return Mention(phrase.noun, kept, looks, phrase.count, aliases[:2], unlike, denied, phrase.object_id)

    target_mention = mention(target, ())
    stated = {role: mention(draft, (target,)) for role, draft in viewpoint.items()}
    return Query(target_mention, Viewpoint(**stated), cut_short=budget < 0)
