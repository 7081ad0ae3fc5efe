"""Chunks tokens into noun phrases, and resolves "X of Y": "the left of the desk" becomes a relation."""

from __future__ import annotations

from dataclasses import dataclass, field

from ground3d.language.lexicon import is_portion, sense, singular, stems, word_list
from ground3d.language.query import Clause
from ground3d.language.tokenizer import SENTENCE_END, Token

_MODIFIERS = ("side", "trait", "look", "ordinal", "count", "unknown")


@dataclass(eq=False)
class NounPhrase:
    """Holds a head noun and its modifiers: "the two red chairs", "the left side", "it" or just "red"."""

    determiner: str | None = None
    noun: str | None = None
    proform: str | None = None  # in place of a noun: "it", "one", "room", "speaker", "group"...
    sides: list[str] = field(default_factory=list)
    clauses: list[Clause] = field(default_factory=list)
    looks: list[str] = field(default_factory=list)
    ordinal: int | None = None
    count: int = 1
    noun_modifier: str | None = None  # the desk in "the desk lamp", where the room has desks and lamps
    object_id: int | None = None
    is_stand_in: bool = False  # its head is "object", "thing" or the like, and not "one"
    unknown_head: bool = False  # the head is an unknown word in a noun's position

    @property
    def headless(self) -> bool:
        return not self.noun and not self.proform

    @property
    def traits(self) -> list[Clause]:
        return [*self.clauses, *(Clause(side) for side in self.sides if side not in ("side", "head", "foot"))]

    def is_a(self, *tags: str) -> bool:
        """Return whether any tag is "phrase" or "phrase:<proform>", as `Token.is_a` does for a token."""
        return "phrase" in tags or f"phrase:{self.proform}" in tags

    def add_modifiers(self, other: NounPhrase) -> None:
        self.sides += other.sides
        self.clauses += other.clauses
        self.looks += other.looks
        self.ordinal = self.ordinal or other.ordinal


Chunk = Token | NounPhrase  # a constituent of the sentence


def chunk_at(chunks: list[Chunk], index: int) -> Chunk:
    """Return the chunk at `index`, or `SENTENCE_END` beyond either end."""
    return chunks[index] if 0 <= index < len(chunks) else SENTENCE_END


def chunk_tokens(tokens: list[Token]) -> list[Chunk]:
    """Return the tokens with each noun phrase grouped into one chunk."""
    chunks: list[Chunk] = []
    index = 0
    while index < len(tokens):
        end = _phrase_end(tokens, index)
        if end == index:
            chunks.append(tokens[index])
        elif phrase := _read_phrase(tokens[index:end], chunks[-1] if chunks else SENTENCE_END):
            chunks.append(phrase)
        index = max(end, index + 1)
    return _resolve_of_phrases(chunks)


def _phrase_end(tokens: list[Token], start: int) -> int:
    """Return the index after a run of determiners, modifiers and nouns. `SENTENCE_END` always stops the scan."""
    if tokens[start].is_a("pronoun", "proform:speaker"):
        return start + 1
    index = start
    while tokens[index].is_a("determiner"):
        index += 1
    while _modifies(tokens, index, start):
        index += 1
    while tokens[index].is_a("noun", "proform") and not tokens[index].is_a("proform:speaker"):
        index += 1
        if tokens[index].is_a("look", "trait", "unknown") and tokens[index + 1].is_a("noun"):
            index += 1  # "the kitchen glass door"
    return index + (index > start and tokens[index].is_a("id"))


def _modifies(tokens: list[Token], index: int, start: int) -> bool:
    token = tokens[index]
    if token.is_a(*_MODIFIERS) or (index > start and token.is_a("determiner:other", "determiner:this")):
        return True
    if index == len(tokens) - 1:
        return False
    before, after = tokens[index - 1], tokens[index + 1]
    if token.is_a("func:and", "func:comma"):  # "a black and white cat"
        is_opened = tokens[start].is_a("determiner") and _leads_to_noun(tokens, index + 1)  # "a sleek, grey bin"
        adjectives = ("trait", "look", "unknown") if is_opened else ("trait", "look")
        return index > start and before.is_a(*adjectives) and after.is_a(*adjectives)
    takes_no_object = token.text in ("closest", "nearest", "farthest", "furthest", "closer", "nearer", "further")
    return (
        takes_no_object
        and before.is_a("determiner", "ordinal", "func:period", "func:request")
        and after.is_a("noun", "proform:one", "trait")
    )


def _leads_to_noun(tokens: list[Token], start: int) -> bool:
    return next(each for each in tokens[start:] if not each.is_a("trait", "look", "unknown")).is_a("noun")


def _read_phrase(tokens: list[Token], before: Chunk) -> NounPhrase | None:
    phrase = NounPhrase()
    nouns, unknown = [], []
    for token in tokens:
        match token.kind:
            case "determiner":
                phrase.determiner = token.meaning
            case "noun":
                nouns.append(token.meaning)
                phrase.count = phrase.count if phrase.count > 1 else int(not _is_plural(token))
            case "proform" | "pronoun":
                phrase.proform = phrase.proform or token.meaning
                phrase.is_stand_in |= stems(token.text) in word_list("stand-in")
            case "side":
                phrase.sides += token.meaning.split()
            case "trait":
                phrase.clauses.append(Clause(token.meaning, text=token.text, measure=token.measure))
            case "link":
                phrase.clauses.append(Clause(sense("alone", token.meaning) or token.meaning))
            case "ordinal":
                phrase.ordinal = int(token.meaning)
            case "count":
                phrase.count = int(token.meaning)
            case "id":
                phrase.object_id = int(token.meaning)
            case "look":
                phrase.looks.append(token.text)
            case "unknown":
                unknown.append(token.text)
    introduced = phrase.determiner is not None or before.is_a("func:request") or before is SENTENCE_END
    if nouns:
        phrase.noun, phrase.proform = " ".join(nouns), None
        if (len(nouns) > 1 or "seater" in phrase.looks) and not _is_plural(tokens[-1]):
            phrase.count = 1  # "a two door cabinet"
        if len(nouns) == 2 and all(token.is_label for token in tokens if token.is_a("noun")):
            phrase.noun_modifier, phrase.noun = nouns
    elif tokens[-1].is_a("unknown") and introduced and not phrase.sides:
        phrase.noun, phrase.unknown_head = unknown.pop(), True
    elif len(unknown) == len(tokens):
        return None
    phrase.looks += unknown if introduced else []
    return phrase


def _is_plural(noun: Token) -> bool:
    return any(singular(word) != word for word in noun.text.split())


def _resolve_of_phrases(chunks: list[Chunk]) -> list[Chunk]:
    """Resolve each "X of Y" from the right, so that in "the left of the row of chairs" the row is read first."""
    folded: list[Chunk] = []  # in reverse
    remaining = list(chunks)
    while remaining:
        chunk = remaining.pop()
        complement = folded[-2] if len(folded) > 1 and folded[-1].is_a("func:of", "func:from", "func:to") else None
        if isinstance(chunk, NounPhrase) and isinstance(complement, NounPhrase):
            governed = bool(remaining) and remaining[-1].is_a("link", "func:to", "func:from", "view")
            if resolved := _resolve_of(chunk, folded[-1], complement, governed):
                folded[-2:] = reversed(resolved)
                continue
        folded.append(chunk)
    return folded[::-1]


def _resolve_of(head: NounPhrase, preposition: Chunk, complement: NounPhrase, governed: bool) -> list[Chunk] | None:
    """Return what "`head` of `complement`" amounts to, or None where the two are best left as they are."""
    is_side = bool(head.sides) and not head.noun and head.proform in (None, "set")
    if is_side and complement.proform == "room":
        head.sides = ["mid_room" if side == "middle" else side for side in head.sides]
        return [head]
    if is_side and complement.proform == "speaker":
        head.determiner = "your"
        return [head]
    picks_from_group = complement.count != 1 and not governed and head.determiner is not None
    if is_side and not picks_from_group and (complement.noun or complement.proform in ("it", "them", "one")):
        return [*_side_to_relation(head), complement]
    if not preposition.is_a("func:of"):
        return None
    if (
        head.noun
        and complement.noun
        and head.noun != complement.noun
        and not (head.unknown_head or is_portion(head.noun))
    ):
        return [head, Token("link", "with", "of"), complement]
    # "A set of doors", "the taller of the two", "the end of the row": one thing, described in two halves.
    if head.proform == "group":
        head.clauses.append(Clause("grouped"))
    head.add_modifiers(complement)
    if complement.noun:
        head.noun, head.proform, head.unknown_head = complement.noun, None, complement.unknown_head
    if head.proform != "one":
        head.count = complement.count
    return [head]


def _side_to_relation(head: NounPhrase) -> list[Chunk]:
    """Turn a side into a relation. In "the top left of the shelf" that is "left", and "top" stays a trait."""
    named = [side for side in head.sides if side != "side"] or ["side"]
    main = next((side for side in named if side.startswith(("left", "right"))), named[0])
    name = sense("of", main) or "near"
    if name in ("left_of", "right_of") and len(head.sides) > 1:
        name = name.replace("_of", "_part")
    head.sides = [side for side in named if side != main or side == "low"]
    return [head, Token("link", name, "of")]
