"""A sentence, or several, in; a Query out."""

from ground3d.language.attachment import Reader
from ground3d.language.label_match import corefer, is_area, main_names
from ground3d.language.noun_phrases import NounPhrase, Part, gather, part_at
from ground3d.language.query import Query
from ground3d.language.rewrites import rewrite
from ground3d.language.tokenizer import Vocabulary, tokenize


def parse(text: str, vocabulary: Vocabulary) -> Query:
    tokens = tokenize(text, vocabulary)
    parts = rewrite(gather(tokens))
    return Reader(parts, choose_target(parts)).read()


_GOVERNORS = ("link", "view", "joint:from", "joint:to", "joint:than", "joint:without")
_SURROUNDINGS = ("wall", "floor", "ceiling")


def choose_target(parts: list[Part]) -> NounPhrase:
    """The first free-standing noun, unless a later one is asked for outright ("... choose the lamp")."""
    merits: dict[NounPhrase, float] = {}
    subjects: list[NounPhrase] = []
    for at, part in enumerate(parts):
        if not isinstance(part, NounPhrase) or not part.noun:
            continue
        governed = _is_governed(parts, at)
        # In "the one by the desk" no noun names the target. In "facing the desks, the left one" that noun does.
        if governed and part.count == 1 and part.article != "this" and not parts[at - 1].among("view"):
            continue
        merits[part] = _merit(part, parts, at) - 0.7 * min(len(merits), 3) - _cost_of_anchor(part) * governed
        subjects += [] if governed or part.count > 1 else [part]
    for phrase in merits:
        merits[phrase] += 0.7 * any(other is not phrase and corefer(other.noun, phrase.noun) for other in subjects[:12])
    if recent := _asked_for_again(parts, subjects):
        merits[recent] += 3.0
    best = max(merits, key=merits.__getitem__, default=None) or _destination(parts)
    return next((first for first in subjects if first.noun == best.noun), best)


def _asked_for_again(parts: list[Part], subjects: list[NounPhrase]) -> NounPhrase | None:
    """After an earlier request, a last one names what is wanted. If it says "the one", that is the latest noun."""
    requests = [at for at, part in enumerate(parts) if part.among("joint:request")]
    if len(requests) < 2 or not isinstance(asked := part_at(parts, requests[-1] + 1), NounPhrase):
        return None
    earlier = (
        part for part in reversed(parts[: requests[-1] + 2]) if part in subjects and isinstance(part, NounPhrase)
    )
    return next(earlier, None) if asked in subjects or asked.stand_in == "one" else None


def _destination(parts: list[Part]) -> NounPhrase:
    """In "wait by the door" and "sit in the armchair" nothing else is spoken of."""
    first = next((part for part in parts if isinstance(part, NounPhrase) and not part.headless), NounPhrase())
    return (
        first if first.noun and not any(part.among("link:nearest", "link:farthest") for part in parts) else NounPhrase()
    )


def _is_governed(parts: list[Part], at: int) -> bool:
    before, earlier = part_at(parts, at - 1), part_at(parts, at - 2)
    return before.among(*_GOVERNORS) or (before.among("joint:and") and earlier.among("phrase"))


def _merit(phrase: NounPhrase, parts: list[Part], at: int) -> float:
    before, earlier = part_at(parts, at - 1), part_at(parts, at - 2)
    noun = phrase.noun or ""
    return (
        1.5 * before.among("joint:request")
        + 0.5 * (phrase.article == "this")
        + 0.5 * (phrase.article != "a" and not earlier.among("joint:there"))
        + 1.0 * (before.among("joint:is") and earlier.among("phrase:it", "phrase:one"))
        - 1.0 * (phrase.count > 1)
        - 2.0 * before.among("joint:not")
        - 2.5 * phrase.guessed
        - 4.0 * (main_names(noun)[0] in _SURROUNDINGS or is_area(noun))
    )


def _cost_of_anchor(phrase: NounPhrase) -> float:
    """Little in "a chair is in front of this door", where the speaker points at the door."""
    return 0.0 if phrase.article == "this" and phrase.count == 1 else 6.0
