"""Chooses which of a command's noun phrases names its target. The others name landmarks."""

from ground3d.language.label_match import canonical_names, corefer
from ground3d.language.lexicon import members, stems
from ground3d.language.noun_phrases import Chunk, NounPhrase, chunk_at

_GOVERNORS = ("link", "view", "func:from", "func:to", "func:than", "func:without")
_ROOM_SURFACES = ("wall", "floor", "ceiling")


def opening_one(chunks: list[Chunk]) -> NounPhrase | None:
    """Return the first phrase of "the one under the windows", where every noun is a landmark, even a plural one."""
    phrases = [(index, chunk) for index, chunk in enumerate(chunks) if isinstance(chunk, NounPhrase)]
    if not phrases or phrases[0][1].proform != "one":
        return None
    (first, one), *others = phrases
    has_view = any(chunk.is_a("view", "func:from") for chunk in chunks[: first + 2])
    is_named = any(phrase.noun and not _is_governed(chunks, index) for index, phrase in others)
    has_plural = any(phrase.noun and phrase.count != 1 for _, phrase in others)
    return one if has_plural and not is_named and not has_view else None


def unnamed_target(chunks: list[Chunk]) -> NounPhrase | None:
    """Return the phrase of "which object is by the chairs", unless a noun with no preposition names the target."""
    phrases = [(index, chunk) for index, chunk in enumerate(chunks) if isinstance(chunk, NounPhrase)]
    free = [phrase for index, phrase in phrases if not _is_governed(chunks, index)]
    is_named = any(phrase.noun and not phrase.unknown_head for phrase in free)
    # In "facing the doors, the object on the left", the object is one of the doors.
    groups = (index for index, phrase in phrases if phrase.noun and phrase.count != 1)
    is_named |= any(chunk_at(chunks, index - 1).is_a("view", "link:middle_of") for index in groups)
    return None if is_named else next((phrase for phrase in free if phrase.is_stand_in), None)


def choose_target(chunks: list[Chunk]) -> NounPhrase:
    """Return the first noun phrase that no preposition governs, unless a later one is requested ("choose the lamp")."""
    scores: dict[NounPhrase, float] = {}
    subjects: list[NounPhrase] = []
    for index, chunk in enumerate(chunks):
        if not isinstance(chunk, NounPhrase) or not chunk.noun:
            continue
        governed = _is_governed(chunks, index)
        # A noun after a preposition is a landmark, unless the target is one of it: "facing the desks, the left one".
        if governed and chunk.count == 1 and chunk.determiner != "this" and not chunks[index - 1].is_a("view"):
            continue
        # In "a chair is in front of this door", the speaker points at the door, so its preposition is no penalty.
        penalty = 6.0 * (governed and not (chunk.determiner == "this" and chunk.count == 1))
        scores[chunk] = _salience(chunk, chunks, index) - 0.7 * min(len(scores), 3) - penalty
        subjects += [] if governed or chunk.count > 1 else [chunk]
    for phrase in scores:
        scores[phrase] += 0.7 * any(other is not phrase and corefer(other.noun, phrase.noun) for other in subjects[:12])
    if recent := _last_requested(chunks, subjects):
        scores[recent] += 3.0
    best = max(scores, key=scores.__getitem__, default=None) or _destination(chunks)
    return next((first for first in subjects if first.noun == best.noun), best)


def _last_requested(chunks: list[Chunk], subjects: list[NounPhrase]) -> NounPhrase | None:
    """Return the phrase that the last of several requests asks for. "The one" there means the latest noun."""
    requests = [index for index, chunk in enumerate(chunks) if chunk.is_a("func:request")]
    if len(requests) < 2 or not isinstance(asked := chunk_at(chunks, requests[-1] + 1), NounPhrase):
        return None
    earlier = (
        chunk for chunk in reversed(chunks[: requests[-1] + 2]) if chunk in subjects and isinstance(chunk, NounPhrase)
    )
    return next(earlier, None) if asked in subjects or asked.proform == "one" else None


def _destination(chunks: list[Chunk]) -> NounPhrase:
    """Return the only object spoken of in "wait by the door" or "sit in the armchair", or else an empty phrase."""
    first = next((chunk for chunk in chunks if isinstance(chunk, NounPhrase) and not chunk.headless), NounPhrase())
    has_superlative = any(chunk.is_a("link:nearest", "link:farthest") for chunk in chunks)
    return first if first.noun and not has_superlative else NounPhrase()


def _is_governed(chunks: list[Chunk], index: int) -> bool:
    """Return whether the phrase at `index` is the object of a preposition, or a later conjunct."""
    before, earlier = chunk_at(chunks, index - 1), chunk_at(chunks, index - 2)
    return before.is_a(*_GOVERNORS) or (before.is_a("func:and") and earlier.is_a("phrase"))


def _salience(phrase: NounPhrase, chunks: list[Chunk], index: int) -> float:
    before, earlier = chunk_at(chunks, index - 1), chunk_at(chunks, index - 2)
    noun = phrase.noun or ""
    return (
        1.5 * before.is_a("func:request")
        + 0.5 * (phrase.determiner == "this")
        + 0.5 * (phrase.determiner != "a" and not earlier.is_a("func:there"))
        + 1.0 * (before.is_a("func:is") and earlier.is_a("phrase:it", "phrase:one"))
        - 1.0 * (phrase.count > 1)
        - 2.0 * before.is_a("func:not")
        - 2.5 * phrase.unknown_head
        - 4.0 * (canonical_names(noun)[0] in _ROOM_SURFACES or stems(noun) in members("areas"))
    )
