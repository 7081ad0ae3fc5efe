"""Finds where an order's first step ends, and what in the later steps may bear on it."""

from ground3d.language.go_verbs import VERBS
from ground3d.language.word_sequence import POLITE, WordSequence


def end_of_step(words: WordSequence, start: int) -> int:
    """Return the index at which a later step begins: "then the desk", "and open it", "to fetch the cup"."""
    for index in range(start + 1, len(words)):
        if sequence := words.match(index, "sequence"):
            following = words.skip(sequence.end, *POLITE)
            if words.match(following, "action", "goal", "particle", *VERBS) or words[following] == "the":
                return index
        is_joined = words[index] in ("and", "to")
        following = words.skip(index + is_joined, "hesitation", "manner", "request")
        if words[index] == "and" and words.match(following, *VERBS):
            return index
        if (action := words.match(following, "action")) and words[index - 1] not in ("and", "you", "can", "that"):
            has_object = words.kind(action.end) in ("determiner", "pronoun") or words[action.end] == "me"
            follows_name = words.is_pause(index) or words.kind(index - 1) in ("noun", "proform")
            is_adjective = words.kind(following) in ("trait", "view") or words[action.end] in ("to", "by")
            if (has_object and (is_joined or follows_name)) or (words[index] == "and" and not is_adjective):
                return index
    return len(words)


def opens_later_step(words: WordSequence, index: int) -> bool:
    is_joined = words[index - 1] in ("and", "then") and not words.is_pause(index)
    return is_joined and bool(words.match(index, "action", *VERBS))


def qualifying_words(words: WordSequence, later: int) -> tuple[str, ...]:
    """Return the words of the later steps that may bear on the first: "on Monday", "but", "I mean"."""
    found = [words[len(words) - 1]] if words.match_before(len(words), "correction") else []
    for index in range(words.skip(later, "sequence"), len(words)):
        match = words.match(index, "sequence", "qualifies an order", "correction")
        is_bare = words.kind(index) in ("unknown", "count") and words[index - 1] in ("on", "at", "in", "by")
        if (match and match.name != "sequence" and not opens_later_step(words, index)) or is_bare:
            found.append(words.text(index, match.end if match else index + 1))
    return tuple(found)
