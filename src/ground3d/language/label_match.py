"""Grades how well a noun matches an object's label: the same, a synonym, broader, narrower and so on."""

from enum import IntEnum
from functools import lru_cache

from ground3d.language import lexicon
from ground3d.language.lexicon import Phrase, stems

_MAX_WORDS = 12  # at the end of a name, where its head noun is; comparing more takes quadratic time


class LabelMatch(IntEnum):
    """Ranks matches from the weakest to the strongest. The examples are "noun: label"."""

    NONE = 0
    SHARED_WORD = 1  # shower: shower head
    ALIKE = 2  # desk: table
    SIBLING = 3  # end table: coffee table
    BROADER = 4  # office chair: chair
    NARROWER = 5  # chair: armchair
    SYNONYM = 6  # sofa: couch
    SAME = 7


@lru_cache(maxsize=65536)
def match_label(noun: str, label: str) -> LabelMatch:
    noun_words, label_words = stems(noun)[-_MAX_WORDS:], stems(label)[-_MAX_WORDS:]
    if not noun_words or not label_words:
        return LabelMatch.NONE
    if "".join(noun_words) == "".join(label_words):
        return LabelMatch.SAME
    noun_names, label_names = _hypernyms(noun_words), _hypernyms(label_words)
    if noun_names[0] == label_names[0]:
        return LabelMatch.SYNONYM
    if noun_names[0] in label_names or _is_member(label_names, noun_names[0]):
        return LabelMatch.NARROWER
    if label_names[0] in noun_names or _is_member(noun_names, label_names[0]):
        return LabelMatch.BROADER
    if set(noun_names) & set(label_names) or any(_is_member(label_names, name) for name in noun_names):
        return LabelMatch.SIBLING
    if any(lexicon.lookalikes().get(name, frozenset()).intersection(label_names) for name in noun_names):
        return LabelMatch.ALIKE
    if any(_hypernyms(noun_words[:end])[0] == label_names[0] for end in range(1, len(noun_words))):
        return LabelMatch.ALIKE  # a "sink bowl" may well be the sink
    return LabelMatch.SHARED_WORD if set(noun_words) & set(label_words) else LabelMatch.NONE


def canonical_names(noun: str) -> list[str]:
    """Return a noun's names, specific to general: "red sofa beds" gives "red sofa bed", "sofa bed", "bed"."""
    return [" ".join(name) for name in _hypernyms(stems(noun)[-_MAX_WORDS:])]


def corefer(one: str | None, other: str | None) -> bool:
    """Return whether two nouns can name the same object."""
    return bool(one and other and match_label(one, other) >= LabelMatch.BROADER)


@lru_cache(maxsize=65536)
def _hypernyms(name: Phrase) -> tuple[Phrase, ...]:
    """Return a name and its head nouns, each as its canonical synonym."""
    endings = [name[start:] for start in range(len(name))]
    named = [lexicon.synonyms().get(ending, ending) for ending in endings]
    heads = [ending[-1:] for ending in named]
    return tuple(dict.fromkeys([*named, *heads]))


def _is_member(names: tuple[Phrase, ...], group: Phrase) -> bool:
    return any(lexicon.members(section).get(group, frozenset()).intersection(names) for section in ("kinds", "areas"))
