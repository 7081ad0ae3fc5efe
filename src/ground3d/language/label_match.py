"""How a spoken noun is related to a label."""

from enum import IntEnum
from functools import lru_cache

from ground3d.language import lexicon
from ground3d.language.lexicon import Phrase


class LabelMatch(IntEnum):
    """From the weakest to the strongest. Examples are "noun: label"."""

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
    said, written = lexicon.noun_key(noun), lexicon.noun_key(label)
    if not said or not written:
        return LabelMatch.NONE
    if "".join(said) == "".join(written):
        return LabelMatch.SAME
    said_as, written_as = _ancestry(said), _ancestry(written)
    if said_as[0] == written_as[0]:
        return LabelMatch.SYNONYM
    if said_as[0] in written_as or _is_member(written_as, said_as[0]):
        return LabelMatch.NARROWER
    if written_as[0] in said_as or _is_member(said_as, written_as[0]):
        return LabelMatch.BROADER
    if set(said_as) & set(written_as) or any(_is_member(written_as, name) for name in said_as):
        return LabelMatch.SIBLING
    if any(lexicon.lookalikes().get(name, frozenset()).intersection(written_as) for name in said_as):
        return LabelMatch.ALIKE
    if any(_ancestry(said[:end])[0] == written_as[0] for end in range(1, len(said))):
        return LabelMatch.ALIKE  # a "sink bowl" may well be the sink
    return LabelMatch.SHARED_WORD if set(said) & set(written) else LabelMatch.NONE


def main_names(noun: str) -> list[str]:
    """What a noun is, from the exact to the general: "red sofa beds" gives "red sofa bed", "sofa bed", "bed"."""
    return [" ".join(name) for name in _ancestry(lexicon.noun_key(noun))]


def corefer(one: str | None, other: str | None) -> bool:
    """Whether two nouns can name the same object."""
    return bool(one and other and match_label(one, other) >= LabelMatch.BROADER)


def is_area(noun: str) -> bool:
    return lexicon.noun_key(noun) in lexicon.members("areas")


@lru_cache(maxsize=65536)
def _ancestry(name: Phrase) -> tuple[Phrase, ...]:
    """A name and its head nouns, each under its main synonym."""
    endings = [name[start:] for start in range(len(name))]
    named = [lexicon.synonyms().get(ending, ending) for ending in endings]
    heads = [ending[-1:] for ending in named]
    return tuple(dict.fromkeys([*named, *heads]))


def _is_member(names: tuple[Phrase, ...], group: Phrase) -> bool:
    return any(lexicon.members(section).get(group, frozenset()).intersection(names) for section in ("kinds", "areas"))
