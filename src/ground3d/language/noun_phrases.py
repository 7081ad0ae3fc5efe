"""Step two of parsing: gather tokens into noun phrases, and turn "the left of ..." into a link."""

from __future__ import annotations

from dataclasses import dataclass, field

from ground3d.language.lexicon import is_portion, sense
from ground3d.language.query import Clause
from ground3d.language.tokenizer import STOP, Token
from ground3d.language.words import singular

_MODIFIERS = ("side", "trait", "look", "ordinal", "count", "unknown")


@dataclass(eq=False)
class NounPhrase:
    """Such as "the two red chairs", "the left side", "it" or just "red"."""

    article: str | None = None
    noun: str | None = None
    stand_in: str | None = None  # in place of a noun: "it", "one", "room", "speaker", "group"...
    sides: list[str] = field(default_factory=list)
    clauses: list[Clause] = field(default_factory=list)
    looks: list[str] = field(default_factory=list)
    ordinal: int | None = None
    count: int = 1
    beside: str | None = None  # the desk in "the desk lamp", where the room has desks and lamps
    guessed: bool = False  # the noun is no known word, only placed like one

    @property
    def headless(self) -> bool:
        return not self.noun and not self.stand_in

    @property
    def traits(self) -> list[Clause]:
        return [*self.clauses, *(Clause(side) for side in self.sides if side not in ("side", "head", "foot"))]

    def among(self, *names: str) -> bool:
        return "phrase" in names or f"phrase:{self.stand_in}" in names

    def absorb(self, other: NounPhrase) -> None:
        self.sides += other.sides
        self.clauses += other.clauses
        self.looks += other.looks
        self.ordinal = self.ordinal or other.ordinal


Part = Token | NounPhrase


def part_at(parts: list[Part], at: int) -> Part:
    return parts[at] if 0 <= at < len(parts) else STOP


def gather(tokens: list[Token]) -> list[Part]:
    return _fold_of(_noun_phrases(tokens))


def _noun_phrases(tokens: list[Token]) -> list[Part]:
    parts: list[Part] = []
    at = 0
    while at < len(tokens):
        end = _phrase_end(tokens, at)
        if end == at:
            parts.append(tokens[at])
        elif phrase := _read_phrase(tokens[at:end], parts[-1] if parts else STOP):
            parts.append(phrase)
        at = max(end, at + 1)
    return parts


def _phrase_end(tokens: list[Token], start: int) -> int:
    """Articles, then modifiers, then nouns. The tokens end with a stop, so the scan does too."""
    if tokens[start].among("pronoun", "one:speaker"):
        return start + 1
    at = start
    while tokens[at].among("article"):
        at += 1
    while _modifies(tokens, at, start):
        at += 1
    while tokens[at].among("noun", "one") and not tokens[at].among("one:speaker"):
        at += 1
        if tokens[at].among("look", "trait", "unknown") and tokens[at + 1].among("noun"):
            at += 1  # "the kitchen glass door"
    return at


def _modifies(tokens: list[Token], at: int, start: int) -> bool:
    token = tokens[at]
    if token.among(*_MODIFIERS) or (at > start and token.among("article:other", "article:this")):
        return True
    if at == len(tokens) - 1:
        return False
    before, after = tokens[at - 1], tokens[at + 1]
    if token.among("joint:and", "joint:comma"):  # "a black and white cat"
        return at > start and before.among("trait", "look") and after.among("trait", "look")
    takes_no_object = token.text in ("closest", "nearest", "farthest", "furthest", "closer", "nearer", "further")
    return (
        takes_no_object
        and before.among("article", "ordinal", "joint:stop", "joint:request")
        and after.among("noun", "one:one", "trait")
    )


def _read_phrase(tokens: list[Token], before: Part) -> NounPhrase | None:
    phrase = NounPhrase()
    nouns, unknown = [], []
    for token in tokens:
        match token.kind:
            case "article":
                phrase.article = token.meaning
            case "noun":
                nouns.append(token.meaning)
                phrase.count = phrase.count if phrase.count > 1 else int(not _is_plural(token))
            case "one" | "pronoun":
                phrase.stand_in = phrase.stand_in or token.meaning
            case "side":
                phrase.sides += token.meaning.split()
            case "trait":
                phrase.clauses.append(Clause(token.meaning))
            case "link":
                phrase.clauses.append(Clause(sense("alone", token.meaning) or token.meaning))
            case "ordinal":
                phrase.ordinal = int(token.meaning)
            case "count":
                phrase.count = int(token.meaning)
            case "look":
                phrase.looks.append(token.text)
            case "unknown":
                unknown.append(token.text)
    introduced = phrase.article is not None or before.among("joint:request") or before is STOP
    if nouns:
        phrase.noun, phrase.stand_in = " ".join(nouns), None
        if (len(nouns) > 1 or "seater" in phrase.looks) and not _is_plural(tokens[-1]):
            phrase.count = 1  # "a two door cabinet"
        if len(nouns) == 2 and all(token.is_label for token in tokens if token.among("noun")):
            phrase.beside, phrase.noun = nouns
    elif tokens[-1].among("unknown") and introduced and not phrase.sides:
        phrase.noun, phrase.guessed = unknown.pop(), True
    elif len(unknown) == len(tokens):
        return None
    phrase.looks += unknown if introduced else []
    return phrase


def _is_plural(noun: Token) -> bool:
    return any(singular(word) != word for word in noun.text.split())


def _fold_of(parts: list[Part]) -> list[Part]:
    """Work from the right, so that "the left of the row of chairs" has its chairs by the time "left" is read."""
    folded: list[Part] = []  # in reverse
    remaining = list(parts)
    while remaining:
        part = remaining.pop()
        whole = folded[-2] if len(folded) > 1 and folded[-1].among("joint:of", "joint:from", "joint:to") else None
        if isinstance(part, NounPhrase) and isinstance(whole, NounPhrase):
            linked = bool(remaining) and remaining[-1].among("link", "joint:to", "joint:from", "view")
            if joined := _join(part, folded[-1], whole, linked):
                folded[-2:] = reversed(joined)
                continue
        folded.append(part)
    return folded[::-1]


def _join(part: NounPhrase, joint: Part, whole: NounPhrase, linked: bool) -> list[Part] | None:
    """What "`part` of `whole`" amounts to, or None where the two are best left as they are."""
    is_side = bool(part.sides) and not part.noun and part.stand_in in (None, "set")
    if is_side and whole.stand_in == "room":
        part.sides = ["mid_room" if side == "middle" else side for side in part.sides]
        return [part]
    if is_side and whole.stand_in == "speaker":
        part.article = "your"
        return [part]
    picks_from_group = whole.count != 1 and not linked and part.article is not None
    if is_side and not picks_from_group and (whole.noun or whole.stand_in in ("it", "them", "one")):
        return [*_links(part), whole]
    if not joint.among("joint:of"):
        return None
    if part.noun and whole.noun and part.noun != whole.noun and not (part.guessed or is_portion(part.noun)):
        return [part, Token("link", "with", "of"), whole]
    # "A set of doors", "the taller of the two", "the end of the row": one thing, described in two halves.
    if part.stand_in == "group":
        part.clauses.append(Clause("grouped"))
    part.absorb(whole)
    if whole.noun:
        part.noun, part.stand_in, part.guessed = whole.noun, None, whole.guessed
    if part.stand_in != "one":
        part.count = whole.count
    return [part]


def _links(part: NounPhrase) -> list[Part]:
    """The link that a side makes. In "the top left of the shelf" it is "left", and "top" stays a trait."""
    named = [side for side in part.sides if side != "side"] or ["side"]
    main = next((side for side in named if side.startswith(("left", "right"))), named[0])
    name = sense("of", main) or "near"
    if name in ("left_of", "right_of") and len(part.sides) > 1:
        name = name.replace("_of", "_part")
    part.sides = [side for side in named if side != main or side == "low"]
    return [part, Token("link", name, "of")]
