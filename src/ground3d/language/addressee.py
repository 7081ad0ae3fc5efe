"""Tells an order that is plainly said to the robot from one that people may have said to each other."""

from ground3d.language.go_verbs import OPENING, VERBS, verb_at
from ground3d.language.word_sequence import POLITE, WordSequence


def may_be_overheard(words: WordSequence) -> bool:
    """Return True for the orders "Tom, go to the door", "let's go to the sofa" and "time to go to lunch"."""
    if names_robot(words):
        return False
    verb = next(filter(None, (verb_at(words, index) for index in range(len(words)))), None)
    verb_start = verb.start if verb else 0
    includes_speaker = bool(words.find(0, verb_start, "includes the speaker"))
    is_imperative = words.skip(0, *POLITE) >= verb_start
    goes_to_event = verb is not None and not is_imperative and _is_event(words, verb.end)
    addresses_someone = _opens_with_name(words) or _ends_with_name(words) or bool(words_for_a_person(words))
    return includes_speaker or goes_to_event or addresses_someone


def words_for_a_person(words: WordSequence) -> tuple[str, ...]:
    """Return the "sweetie" or the "do you want to" of an order that does not call the robot."""
    if not words.find(0, len(words), "said to a person") or names_robot(words):
        return ()
    found, index = [], 0
    while index < len(words):
        phrase = words.match(index, "said to a person", *OPENING)  # "be a dear and" addresses nobody
        if phrase and phrase.name == "said to a person" and words.kind(phrase.end) != "noun":  # "the love seat"
            found.append(words.text(index, phrase.end))
        index = phrase.end if phrase else index + 1
    return tuple(found)


def names_robot(words: WordSequence) -> bool:
    """Return whether a command calls the robot, as "yes, robot" does and "the toy robot" does not."""
    opening_end, closing_start = words.skip(0, "agrees", *OPENING), words.skip_back(len(words), *POLITE)
    is_set_off = words.is_pause(closing_start)
    return bool(
        words.find(0, opening_end, "calls the robot")
        or (is_set_off and words.find(closing_start, len(words), "calls the robot"))
    )


def _is_event(words: WordSequence, index: int) -> bool:
    """Return True for the "lunch" of "go to lunch": it has no article, and is no known thing or name."""
    return words.kind(index) == "unknown" and not _is_capitalised(words, index)


def _opens_with_name(words: WordSequence) -> bool:
    first = words.skip(0, "correction", *POLITE)
    return words.kind(first) == "unknown" and not words.match(first, *OPENING, *VERBS)


def _ends_with_name(words: WordSequence) -> bool:
    last = words.skip_back(len(words), *POLITE) - 1
    follows_place = words.kind(last - 1) == "noun" and _is_capitalised(words, last)
    return words.kind(last) == "unknown" and (words.is_pause(last) or follows_place)


def _is_capitalised(words: WordSequence, index: int) -> bool:
    return words.text(index, index + 1).istitle()
