"""Recognises a warning that has no word of stopping in it: "that's a step", "the baby", "hey"."""

from ground3d.language.lexicon import singular, word_list
from ground3d.language.word_sequence import POLITE, WordSequence

_MAX_NAME_WORDS = 3


def points_at_something(words: WordSequence) -> bool:
    """Return True for "that's a wall", "this is my bag" and "there's a box ahead", which warn a robot that drives."""
    start = words.skip(0, *POLITE, "refusal", "correction")
    if words.match(start, "there is"):
        return bool(words.match_before(words.skip_back(len(words), *POLITE), "ahead"))
    pointer = words.match(start, "points at", "presents")
    if not pointer or words.skip(start, "closing", *POLITE) == len(words):  # "that's a good robot"
        return False
    article = words.skip(pointer.end, "emphasis")
    noun = article + (words[article] == "the")
    is_bare_noun = words.kind(noun) in ("noun", "look") and noun + 1 == _end(words)  # "that's the wall", "that's glass"
    has_owner = words[article + 1] == "s"  # "that's Anna's bag"
    if not (words.match(article, "a or my") or has_owner or (is_bare_noun and pointer.name == "points at")):
        return False
    # Descriptions open with "this is a" too, and then go on.
    return pointer.name == "points at" or _end(words) - article <= _MAX_NAME_WORDS


def names_a_hazard(words: WordSequence) -> bool:
    """Return True for "the baby", "those are stairs" and "there's a cat on the floor"."""
    start = words.skip(0, *POLITE)
    pointer = words.match(start, "points at", "presents", "there is")
    first = words.skip(pointer.end if pointer else start, "emphasis", "a or my")
    first += words[first] in ("the", "some")
    for index in range(first, first + (_MAX_NAME_WORDS if pointer else 1)):
        if (singular(words[index]),) in word_list("hazard"):
            is_last = words.skip(index + 1, "in the way", *POLITE) == len(words)
            is_head = words.kind(index + 1) not in ("noun", "unknown") or words[index + 1].endswith("ing")
            return is_last or bool(pointer and is_head)
        if words.kind(index) not in ("trait", "look", "unknown"):
            break
    return False


def is_only_a_call(words: WordSequence) -> bool:
    return len(words) == 1 and words[0] in ("hey", "oi")


def _end(words: WordSequence) -> int:
    return words.skip_back(len(words), "in the way", *POLITE)
