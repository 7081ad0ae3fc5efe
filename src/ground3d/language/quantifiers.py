"""Reads how many of the objects that fit are wanted: one, all of them, or any."""

from itertools import takewhile

from ground3d.language.query import Quantifier, Query
from ground3d.language.tokenizer import Token
from ground3d.language.word_sequence import WordSequence

_ALL = ("all", "every", "each", "both", "everything", "many", "count", "list")
_ANY = ("any", "either")
_BEFORE_A_HEAD = ("determiner", "trait", "look", "side", "count", "filler", "unknown", "func:of", "func:and")


def quantifier_of(tokens: list[Token], query: Query) -> Quantifier:
    """Return "all" for "both pillows", "how many cups" and "what is on the desk", and "any" for "either cup"."""
    head = next((index for index, token in enumerate(tokens) if token.is_a("noun", "proform:one")), None)
    if head is None or _singles_out(tokens, head):
        return "one"
    asks_what = tokens[head].text in ("what", "whats", "whatever") and not query.target.noun
    if asks_what and query.target.clauses and not any(token.measure for token in tokens):
        return "all"
    return "all" if _opens_with(tokens, head, _ALL) else "any" if _opens_with(tokens, head, _ANY) else "one"


def conjuncts(said: WordSequence) -> list[WordSequence]:
    """Split "the cups and the lamps" in two. After a preposition, "and" joins its landmarks instead."""
    first_link = next((index for index in range(len(said)) if said.kind(index) == "link"), len(said))
    joints = [
        i for i in range(first_link) if said[i] == "and" and said.kind(i - 1) == "noun" and _opens_name(said, i + 1)
    ]
    if not joints:
        return [said]
    starts = [0, *(joint + 1 for joint in joints)]
    return list(map(said.part, starts, [*joints, len(said)]))


def _opens_name(said: WordSequence, index: int) -> bool:
    return said.kind(index) == "noun" or said[index] in ("the", "all", "both", "every")


def _opens_with(tokens: list[Token], head: int, words: tuple[str, ...]) -> bool:
    """Return whether the first phrase has one of these words, and no preposition governs it."""
    start = head
    while start and tokens[start - 1].is_a(*_BEFORE_A_HEAD):
        start -= 1
    texts = [token.text for token in tokens[max(start - 1, 0) : head + 1]]
    is_governed = tokens[start].is_a("func:of") or (start and tokens[start - 1].is_a("link", "view", "func:is"))
    return not is_governed and any(text in words and (text != "many" or "how" in texts) for text in texts)


def _singles_out(tokens: list[Token], head: int) -> bool:
    """Return True for "both doors are brown, pick the left one"."""
    rest = list(takewhile(lambda token: not token.is_a("func:not"), tokens[head + 1 :]))[1:]
    return any(token.text == "one" for token in rest) or any(
        each.is_a("func:request", "func:period") for each in rest[:-2]
    )
