"""Reads a command that gives an object a label: "call the red chair Bertha", or "that is a trash can"."""

from typing import NamedTuple

from ground3d.language.lexicon import Phrase, known_nouns, stems
from ground3d.language.word_sequence import NO_WORDS, POLITE, WordSequence

_MAX_NAME_WORDS = 4
_ARTICLES, _OWNERS = ("a", "an", "the"), ("my", "our")
_OPENING_QUOTES = '"\N{LEFT DOUBLE QUOTATION MARK}\N{LEFT SINGLE QUOTATION MARK}'


class Renaming(NamedTuple):
    """Holds the words for an object, and its new label. There are no words if it is the one last spoken of."""

    description: WordSequence
    label: str
    is_unmistakable: bool  # "call the desk clerk" and "that is a box" may well be meant otherwise
    stated_noun: Phrase = ()  # "that is a box" renames only if the room or the word lists know this noun


def read_renaming(words: WordSequence) -> Renaming | None:
    """Return what a command renames, if it does nothing else."""
    start = words.skip(0, *POLITE, "around a naming", "refusal", "correction")
    end = words.skip_back(len(words), "hesitation", "courtesy", "around a naming", limit=start)
    if verb := words.match(start, "verb of naming"):
        renaming = _after_verb(words, verb.end, end, takes_to=words[start].startswith("re"))
    elif copula := words.find(start + 1, end, "is called"):
        renaming = _renaming(words, start, copula.start, copula.end, end, is_unmistakable=True)
    else:
        renaming = _statement(words, start, end)
    is_question = "?" in words.punctuation_before(len(words)) and not words.find(0, start, "request")
    return None if is_question else renaming


def _after_verb(words: WordSequence, start: int, end: int, takes_to: bool) -> Renaming | None:
    """Find where the object's words end and the name begins, trying the surest signs first."""
    later = range(start + 1, end)
    links = [index for index in later if words[index] == "as" or (takes_to and words[index] == "to")]
    if links and words[links[-1] - 1] not in ("next", "close", "closest"):
        return _renaming(words, start, links[-1], links[-1] + 1, end, is_unmistakable=True)
    pronoun = words.match(start, "last object")
    if pronoun and (words[start] == "it" or words.kind(pronoun.end) not in ("noun", "trait", "look", "link")):
        # "Call that guy" may not be a renaming at all.
        is_sure = words[start] == "it" or _is_plainly_a_name(words, pronoun.end, end)
        is_sure &= not (words[start - 1] == "call" and _may_be_an_opinion(words, pronoun.end, end))
        return _renaming(words, start, pronoun.end, pronoun.end, end, is_unmistakable=is_sure)
    possible = [index for index in later if words.kind(index - 1) not in ("determiner", "link")]
    possible = [index for index in possible if words[index - 1] not in ("of", "to", "from", *_OWNERS)]
    quoted = [index for index in possible if _is_quoted(words, index)]
    determined = [index for index in possible[::-1] if words[index] in (*_ARTICLES, *_OWNERS)]
    capitalised = [index for index in possible if _has_own_capital(words, index)]
    unknown = [index for index in possible[-1:] if index == end - 1 and words.kind(index) == "unknown"]
    for split in (*quoted, *determined, *capitalised, *unknown):
        is_sure = takes_to or _is_plainly_a_name(words, split, end)
        if renaming := _renaming(words, start, split, split, end, is_unmistakable=is_sure):
            return renaming
    return None


def _is_plainly_a_name(words: WordSequence, start: int, end: int) -> bool:
    """Return True for the end of "call the desk Bertha" or "call the desk my desk", and not of "call the desk clerk".

    A capital is no sign after a pause, where it may address someone: "call the desk, Bertha".
    """
    if words.find(start, end, "whom to call") or words.is_pause(start):
        return False
    return _is_quoted(words, start) or _has_own_capital(words, start) or words[start] in ("a", "an", *_OWNERS)


def _may_be_an_opinion(words: WordSequence, start: int, end: int) -> bool:
    """Return True for the end of "call it a bad idea" or "I call it lazy", and not of "call it a theremin"."""
    is_name = _is_quoted(words, start) or any(_has_own_capital(words, index) for index in range(start, end))
    is_one_noun = words[start] in ("a", "an") and end - start == 2
    is_known_thing = any(stems(words.text(index, end)) in known_nouns() for index in range(start, end))
    return not (is_name or is_one_noun or is_known_thing)


def _is_quoted(words: WordSequence, index: int) -> bool:
    return words.punctuation_before(index).endswith((*_OPENING_QUOTES, " '"))


def _has_own_capital(words: WordSequence, index: int) -> bool:
    return words.text(index, index + 1).istitle() and not words.text(index - 1, index).istitle()


def _statement(words: WordSequence, start: int, end: int) -> Renaming | None:
    """Read "that is a trash can"."""
    if denial := words.match(start, "objection"):  # "that's not a chair, it's a trash can"
        start = next(index for index in range(denial.end, len(words) + 1) if words.is_pause(index))
    subject = words.match(start, "last object")
    verb = subject and words.match(subject.end, "is a")
    if not subject or not verb or words[verb.end] not in ("a", "an", *_OWNERS):
        return None
    renaming = _renaming(words, start, subject.end, verb.end, end, is_unmistakable=False)
    noun = stems(words.text(verb.end + 1, end))
    return renaming._replace(stated_noun=noun) if renaming and noun else None


def _renaming(
    words: WordSequence, start: int, object_end: int, name_start: int, end: int, *, is_unmistakable: bool
) -> Renaming | None:
    """Return the renaming that two stretches of words make, unless they are no object or no name."""
    first = name_start + (words[name_start] in _ARTICLES)
    name = range(first, end)
    is_idiom = words.match(name_start, "no name") or words.match(start, "recipient")
    runs_on = any(words.kind(index) == "link" or words[index] in ("and", "then") for index in name)
    runs_on |= bool(words.find(name_start, end, "postpones", "condition"))
    if not 0 < len(name) <= _MAX_NAME_WORDS or is_idiom or runs_on or len(words.sentences()) > 2:
        return None
    label = words.text(first, end)
    if words[name_start] in ("a", "an"):
        label = label.lower()
    elif first == name_start and words[first] not in _OWNERS:
        label = label[0].upper() + label[1:]  # a word without an article is a name, and is written as one
    is_last_object = words.match(start, "last object", limit=object_end) == ("last object", start, object_end)
    return Renaming(NO_WORDS if is_last_object else words.part(start, object_end), label, is_unmistakable)
