"""Parses a command into a Query: read its intent, tokenize, chunk, rewrite, choose the target, attach modifiers."""

from dataclasses import replace

from ground3d.language.attachment import Attacher
from ground3d.language.compounds import join_compounds
from ground3d.language.intent import read_command
from ground3d.language.label_match import canonical_names, corefer
from ground3d.language.lexicon import members, stems, words
from ground3d.language.needs import Need, read_need
from ground3d.language.noun_phrases import Chunk, NounPhrase, chunk_at, chunk_tokens
from ground3d.language.places import read_place
from ground3d.language.quantifiers import quantifier_of
from ground3d.language.query import Mention, Place, Query
from ground3d.language.rewrites import rewrite, with_areas
from ground3d.language.things import is_keyword, root
from ground3d.language.tokenizer import Token, Vocabulary, tokenize
from ground3d.language.unread_words import unaccounted_words, unknown_words, without_alternative
from ground3d.language.word_sequence import WordSequence

_GOVERNORS = ("link", "view", "func:from", "func:to", "func:than", "func:without")
_MAX_STOP_TOKENS = 6  # a shorter stop describes nothing: "watch out" asks for no TV
_ROOM_SURFACES = ("wall", "floor", "ceiling")


def parse(text: str, vocabulary: Vocabulary) -> Query:
    """Return the Query of a command, which may have several sentences. Any text parses.

    For an order to go, the query describes the place that is meant first, and `unread` has every word that it leaves
    out. For any other command, `unread` has only the words that are in no vocabulary.
    """
    reading = read_command(text)
    if order := reading.order:
        query = _parse_place(order.description, vocabulary) or parse_description(
            order.description, vocabulary, order.corrected
        )
        return replace(query, intent="go", unread=order.unread + query.unread, text=order.description)
    if reading.intent in ("refer", "ask") and (place := _named_place(text, vocabulary)):
        return replace(place, intent=reading.intent)
    tokens = tokenize(reading.meant, vocabulary)
    query = _with_noun_of(reading.corrected, _parse_tokens(tokens, vocabulary), vocabulary)
    if (reading.intent != "stop" or len(tokens) > _MAX_STOP_TOKENS) and (
        need := read_need(tokens, query.target, vocabulary)
    ):
        unknown = unknown_words(tokens, Query(Mention(None)))
        unread = tuple(word for word in need.unread if word in unknown and not is_keyword(root(word)))
        return replace(_query_of(need, vocabulary), intent=reading.intent, quantifier=query.quantifier, unread=unread)
    return replace(query, intent=reading.intent, unread=unknown_words(tokens, query), text=reading.meant)


def parse_description(text: str, vocabulary: Vocabulary, corrected: str = "") -> Query:
    """Parse words that should only describe an object, and list in `unread` all that do anything else.

    `corrected` is a description that `text` takes the place of. It gives "the blue one" its noun.
    """
    tokens = without_alternative(tokenize(text, vocabulary))
    query = _parse_tokens(tokens, vocabulary)
    if need := read_need(tokens, query.target, vocabulary):
        return replace(_query_of(need, vocabulary), unread=(" ".join(need.unread),) if need.unread else ())
    guessed = [word for word in words(text) if vocabulary.is_guessed(word)]
    unread = unaccounted_words(tokens, query, lambda fewer: _parse_tokens(fewer, vocabulary))
    abandoned = [token.text for token in tokenize(corrected, vocabulary) if token.is_a("unknown")]
    return replace(_with_noun_of(corrected, query, vocabulary), unread=(*abandoned, *guessed, *unread))


def _named_place(text: str, vocabulary: Vocabulary) -> Query | None:
    """Return the query of a command that only names a place. "Left of the desk" asks for what is there instead."""
    said = WordSequence(text)
    start = said.skip(0, "verb of finding")
    opening = {said[index] for index in range(start, start + 4)}
    if opening & {"left", "right", "front", "back"} and "side" not in opening:
        return None
    place = _parse_place(said.text(start, len(said)), vocabulary)
    return place if place and not place.unread else None


def _parse_place(text: str, vocabulary: Vocabulary) -> Query | None:
    """Return a query for the landmark of a place such as "behind the armchair", or None if `text` is no place."""
    if not (place := read_place(text)):
        return None
    query = parse_description(place.landmark, vocabulary)
    if place.kind != "between":
        return replace(query, place=Place(place.kind))
    if not place.second:  # "between the armchairs"
        return replace(query, quantifier="any", place=Place("between", query.target))
    second = parse_description(place.second, vocabulary)
    return replace(query, place=Place("between", second.target), unread=query.unread + second.unread)


def _parse_tokens(tokens: list[Token], vocabulary: Vocabulary) -> Query:
    kept = [token for token in tokens if token.kind != "filler"]
    chunks = rewrite(chunk_tokens(join_compounds(kept) if vocabulary.is_open else kept))
    chunks = with_areas(chunks, vocabulary.areas) if vocabulary.areas else chunks
    unnamed = _unnamed_target(chunks)
    query = Attacher(chunks, unnamed or choose_target(chunks)).attach()
    target = replace(query.target, is_unnamed=True) if unnamed else query.target
    return replace(query, target=target, quantifier=quantifier_of(tokens, query))


def _query_of(need: Need, vocabulary: Vocabulary) -> Query:
    query = _parse_tokens(need.tokens, vocabulary)
    return replace(query, target=replace(query.target, fits=need.fits))


def _unnamed_target(chunks: list[Chunk]) -> NounPhrase | None:
    """Return the phrase of "which object is by the chairs", unless another phrase that nothing governs has a name."""
    phrases = [(index, chunk) for index, chunk in enumerate(chunks) if isinstance(chunk, NounPhrase)]
    free = [phrase for index, phrase in phrases if not _is_governed(chunks, index)]
    is_named = any(phrase.noun and not phrase.unknown_head for phrase in free)
    # In "facing the doors, the object on the left", the object is one of the doors.
    groups = (index for index, phrase in phrases if phrase.noun and phrase.count != 1)
    is_named |= any(chunk_at(chunks, index - 1).is_a("view", "link:middle_of") for index in groups)
    return None if is_named else next((phrase for phrase in free if phrase.is_stand_in), None)


def _with_noun_of(corrected: str, query: Query, vocabulary: Vocabulary) -> Query:
    """Give "the blue one" the noun of the description that it corrects."""
    if query.target.noun or not corrected:
        return query
    noun = _parse_tokens(tokenize(corrected, vocabulary), vocabulary).target.noun
    return replace(query, target=replace(query.target, noun=noun))


def choose_target(chunks: list[Chunk]) -> NounPhrase:
    """Return the first noun phrase that no preposition governs, unless a later one is requested ("choose the lamp")."""
    scores: dict[NounPhrase, float] = {}
    subjects: list[NounPhrase] = []
    for index, chunk in enumerate(chunks):
        if not isinstance(chunk, NounPhrase) or not chunk.noun:
            continue
        governed = _is_governed(chunks, index)
        # In "the one by the desk" no noun names the target. In "facing the desks, the left one" that noun does.
        if governed and chunk.count == 1 and chunk.determiner != "this" and not chunks[index - 1].is_a("view"):
            continue
        # Being governed costs nothing in "a chair is in front of this door", where the speaker points at the door.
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
