"""Compares what a command calls an object with the name that a person gave it. A name must match exactly."""

import re
from collections.abc import Iterator

from rapidfuzz import process

from ground3d.language.label_match import corefer
from ground3d.language.lexicon import known_nouns, singular, stems, words

_OWNERS = ("my", "our", "your", "his", "her", "their")
_POSSESSIVE = re.compile(r"\w['\N{RIGHT SINGLE QUOTATION MARK}]s? ")
_MAX_MODIFIERS = 2  # words that may stand between an owner and its noun: "my big old desk"
_ENDS_A_PHRASE = ("the", "a", "an", "left", "right", "way")  # "on your left" says nothing of an owner


def words_unlike_name(command: str, noun: str, name: str) -> Iterator[str]:
    """Yield the words by which a command differs from an own name that its `noun` was matched with.

    The noun is in the singular and has had its spelling corrected, so "Williams" and "Wiliam" both gave "william".
    """
    said, written = words(command), words(name)
    if stems(name) not in known_nouns():
        for word in written:
            is_kind = (singular(word),) in known_nouns() and len(written) > 1 and word == written[-1]
            if singular(word) in stems(noun) and word not in said and not is_kind:
                yield process.extract(word, said, limit=1)[0][0]
    if _POSSESSIVE.search(name) or (written and written[0] in _OWNERS):
        yield from (owner for owner in _owners_of(noun, said) if owner != written[0])


def _owners_of(noun: str, said: list[str]) -> Iterator[str]:
    """Yield the "my" of "my desk"."""
    for index, word in enumerate(said):
        if word in _OWNERS:
            for following in said[index + 1 : index + 2 + _MAX_MODIFIERS]:
                if following in _ENDS_A_PHRASE:
                    break
                if singular(following) in stems(noun) or corefer(following, noun):
                    yield word
