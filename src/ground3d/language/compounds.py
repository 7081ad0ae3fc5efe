"""Joins the words of a name that no vocabulary has, such as "lawn mower", for scenes in which any noun can be found."""

from dataclasses import replace

from ground3d.language.lexicon import singular
from ground3d.language.tokenizer import Token

_VERB_OR_ADJECTIVE_ENDINGS = ("ed", "ing", "ly", "ish", "ful", "less", "ous", "ble", "ive", "est")
_MAX_WORDS = 3


def join_compounds(tokens: list[Token]) -> list[Token]:
    """Return the tokens with each unknown word joined to the noun or the unknown word that it names a thing with."""
    joined: list[Token] = []
    in_phrase = True  # whether a noun phrase has been opened, and no word has ended it
    for index, token in enumerate(tokens):
        if in_phrase and joined and _is_compound(joined[-1], token, tokens[min(index + 1, len(tokens) - 1)]):
            first = joined.pop()
            kind = "unknown" if first.kind == token.kind else "noun"
            token = Token(kind, f"{first.meaning} {token.meaning}", f"{first.text} {token.text}")
        elif token.is_a("unknown") and _names_after_side(joined, token, tokens[index + 1]):
            token = replace(token, kind="noun")
        joined.append(token)
        if not token.is_a("noun", "unknown", "trait", "look", "side", "ordinal", "count"):
            in_phrase = token.is_a("determiner", "func:request", "func:period")
    return joined


def _is_compound(first: Token, second: Token, after: Token) -> bool:
    if len(first.text.split()) >= _MAX_WORDS or singular(first.text) != first.text:
        return False
    if _may_be_a_noun(first):
        return second.is_a("noun") or (_may_be_a_noun(second) and not after.is_a("determiner"))
    # In "the chair matches the desk" and "the door swings in", the unknown word is a verb.
    ends_the_phrase = after.is_a("func:period", "func:comma", "func:is", "func:that")
    is_singular = singular(second.text) == second.text
    return first.is_a("noun") and _may_be_a_noun(second) and (ends_the_phrase or (is_singular and after.is_a("link")))


def _names_after_side(before: list[Token], token: Token, after: Token) -> bool:
    """Return True for the last word of "the left ukulele"."""
    follows_side = len(before) > 1 and before[-2].is_a("determiner") and before[-1].is_a("side")
    return follows_side and _may_be_a_noun(token) and after.is_a("func:period")


def _may_be_a_noun(token: Token) -> bool:
    return token.is_a("unknown") and len(token.text) > 2 and not token.text.endswith(_VERB_OR_ADJECTIVE_ENDINGS)
