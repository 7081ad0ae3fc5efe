"""Finds where a speaker takes back what they said, as in "the desk, sorry, the door"."""

from ground3d.language.go_verbs import OPENING, verb_at
from ground3d.language.word_sequence import POLITE, Match, WordSequence

_MAX_REJECTION_WORDS = 8  # a longer command with "not the" or "the other" is a description


def find_corrections(words: WordSequence, start: int) -> list[Match]:
    """Return each run of words such as "no, sorry" that comes after `start`, and before a description or an order."""
    corrections, index = [], start + 1
    while match := words.find(index, len(words), "correction"):
        index = words.skip(match.start, "correction", *OPENING)
        noun_phrase = words.skip(index, "goal", "position")
        is_description = words.kind(noun_phrase) == "determiner" and words[noun_phrase] not in ("other", "a", "an")
        is_description |= words.is_pause(index) and words.kind(index) in ("noun", "trait")
        is_statement = words.find(index, _end_of_clause(words, index), "copula") and not _has_relative(words, index)
        follows_copula = words.match_before(match.start, "copula") and not words.is_pause(match.start)
        is_description &= not (is_statement or follows_copula)
        if verb_at(words, index) or (is_description and not sounds_alarmed(words, match.start)):
            corrections.append(Match(match.name, match.start, index))
    return corrections


def contrasts(words: WordSequence) -> bool:
    """Return True for "the desk, not the sofa", but not for "the chair that is not the red one"."""
    if not (contrast := words.find(1, len(words), "contrast")):
        return False
    first, end = words.skip(0, *POLITE), words.skip_back(len(words), *POLITE)
    names_both = first < contrast.start and words.kind(words.skip(contrast.end, "goal")) in ("determiner", "noun")
    is_statement = words.find(first, contrast.start, "copula", "selection", "looks for")
    return names_both and end - first <= _MAX_REJECTION_WORDS and not is_statement


def has_second_thoughts(words: WordSequence) -> bool:
    """Return True for "the other one" and "I asked for the desk", which reject the object that was last chosen."""
    return len(words) <= _MAX_REJECTION_WORDS and bool(words.match(words.skip(0, *POLITE), "second thoughts"))


def may_dismiss(words: WordSequence, correction: Match) -> bool:
    """Return True for "never mind the ball", which may rule the ball out rather than ask for it."""
    runs_on = not words.is_pause(correction.end) and not verb_at(words, correction.end)
    return runs_on and words[correction.end - 1] in ("mind", "nevermind")


def sounds_alarmed(words: WordSequence, start: int) -> bool:
    """Return True for "no no, the tv" and "wait, the ball", which may name a hazard and not a place to go.

    Only the words count, since a recogniser invents the punctuation.
    """
    repeats = any(words[index] == words[index + 1] == "no" for index in range(start, len(words)))
    is_urgent = repeats or words[start] in ("oops", "wait")
    nouns_before = {words[index] for index in range(start) if words.kind(index) == "noun"}
    is_same_kind = words[words.skip_back(len(words), *POLITE) - 1] in nouns_before  # "the blue cup, wait, the red cup"
    return is_urgent and not is_same_kind and not words.find(start, len(words), "plain correction")


def _has_relative(words: WordSequence, start: int) -> bool:
    return any(words[index] in ("that", "which") for index in range(start + 1, _end_of_clause(words, start)))


def _end_of_clause(words: WordSequence, start: int) -> int:
    return next(index for index in range(start + 1, len(words) + 2) if words.is_pause(index))
