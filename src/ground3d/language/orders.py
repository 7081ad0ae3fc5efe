"""Finds an order to go in a command: its verb, the place that is meant first, and the corrections made on the way."""

from dataclasses import dataclass

from ground3d.language.lexicon import members
from ground3d.language.word_sequence import POLITE, Match, WordSequence

VERBS = ("verb of motion", "verb of position", "verb with an object", "verb after mind")

_OPENING = (*POLITE, "preamble")
_BACK_REFERENCES = ("it", "there", "that")
_MAX_SOURCE_WORDS = 5  # between "from" and "to"


@dataclass(frozen=True)
class Order:
    """Holds an order to go somewhere. Indices count the command's words.

    Attributes:
        description: The words that describe the place.
        corrected: An earlier description that the speaker took back, or "".
        unread: The words outside the description that nothing accounts for.
        own_words: The verb, the corrections and the verbs of later steps, in which "wait" or "no" is no stop.
        later_steps: Where the first step ends.
    """

    description: str
    corrected: str
    unread: tuple[str, ...]
    own_words: frozenset[int]
    later_steps: int


@dataclass(frozen=True)
class _Verb:
    """Holds the place of a verb with its particles and its preposition, such as "go over to"."""

    start: int
    end: int
    unread: tuple[str, ...] = ()


def find_order(words: WordSequence) -> Order | None:
    """Return the order to go that opens a clause of the command, unless it is only reported or is a later step."""
    if not (found := _first_verb(words)):
        return None
    lead, verb = found
    if _is_viewpoint(words, verb):
        return None
    own = set(range(lead.stop, verb.end))
    start, corrected, unread = verb.end, "", verb.unread
    for correction in find_corrections(words, start):
        if _end_of_step(words, start) < correction.start:
            break
        corrected = f"{corrected}. {words.text(start, correction.start)}"
        new_verb = _verb_at(words, correction.end)
        start = new_verb.end if new_verb else words.skip(correction.end, "goal", "position")
        own.update(range(correction.start, start))
        unread += new_verb.unread if new_verb else ()
    later = _end_of_step(words, start)
    description = _place(words, start, later)

    if lead:
        if words.find(lead.start, lead.stop, "report"):
            return None
        said = words.text(lead.start, lead.stop)
        if description.casefold() in _BACK_REFERENCES:  # "There is a chair by the door. Go to it."
            description = f"{said}. Go to it"
        elif words.match(lead.start, "action", "selection"):
            return None
        elif words.kind(lead.start) == "view" or words[lead.start] in ("there", "when", "if", "from"):
            description = f"{said}. Go to {description}"
        else:
            unread = (said, *unread)
    own.update(range(later, words.skip(later, "sequence")))
    own.update(index for index in range(later, len(words)) if _opens_later_step(words, index))
    return Order(description, corrected, unread + _qualifiers(words, later), frozenset(own), later)


def sounds_alarmed(words: WordSequence, start: int) -> bool:
    """Return True for "no no, the tv" and "wait, the ball!", which may name a hazard and not a place to go."""
    repeats = any(words[index] == words[index + 1] == "no" for index in range(start, len(words)))
    is_shouted = any("!" in words.punctuation_before(index + 1) for index in range(start, len(words)))
    is_urgent = repeats or is_shouted or words[start] == "oops"
    return is_urgent and not words.find(start, len(words), "plain correction")


def _opens_later_step(words: WordSequence, index: int) -> bool:
    is_joined = words[index - 1] in ("and", "then") and not words.is_pause(index)
    return is_joined and bool(words.match(index, "action", *VERBS))


def _qualifiers(words: WordSequence, later: int) -> tuple[str, ...]:
    """Return the words of the later steps that may bear on the first: "on Monday", "but", "I mean"."""
    found = [words[len(words) - 1]] if words.match_before(len(words), "correction") else []
    for index in range(words.skip(later, "sequence"), len(words)):
        match = words.match(index, "sequence", "qualifies an order", "correction")
        is_bare = words.kind(index) in ("unknown", "count") and words[index - 1] in ("on", "at", "in", "by")
        if (match and match.name != "sequence" and not _opens_later_step(words, index)) or is_bare:
            found.append(words.text(index, match.end if match else index + 1))
    return tuple(found)


def _is_viewpoint(words: WordSequence, verb: _Verb) -> bool:
    """Return True for "stand at the door, it is the left one", which only says from where to look."""
    if not words.match(verb.start, "viewpoint verb"):
        return False
    later = _end_of_step(words, verb.end)
    end = words.skip_back(later, *POLITE, limit=verb.end)
    goes_on = any(map(words.is_pause, range(verb.end + 1, end))) or words.find(verb.end, end, "selection", "copula")
    return bool(goes_on or words.find(verb.end, len(words), "verb of looking"))


def find_corrections(words: WordSequence, start: int) -> list[Match]:
    """Return each run of words such as "no, sorry" that comes after `start`, and before a description or an order."""
    corrections, index = [], start + 1
    while match := words.find(index, len(words), "correction"):
        index = words.skip(match.start, "correction", *_OPENING)
        noun_phrase = words.skip(index, "goal", "position")
        is_description = words.kind(noun_phrase) == "determiner" and words[noun_phrase] not in ("other", "a", "an")
        is_description |= words.is_pause(index) and words.kind(index) in ("noun", "trait")
        is_statement = words.find(index, _end_of_clause(words, index), "copula") and not _has_relative(words, index)
        follows_copula = words.match_before(match.start, "copula") and not words.is_pause(match.start)
        dismisses = words[index - 1] in ("mind", "nevermind") and not words.is_pause(index)  # "never mind the ball"
        is_description &= not (is_statement or follows_copula or dismisses)
        if _verb_at(words, index) or (is_description and not sounds_alarmed(words, match.start)):
            corrections.append(Match(match.name, match.start, index))
    return corrections


def _has_relative(words: WordSequence, start: int) -> bool:
    return any(words[index] in ("that", "which") for index in range(start + 1, _end_of_clause(words, start)))


def _end_of_clause(words: WordSequence, start: int) -> int:
    return next(index for index in range(start + 1, len(words) + 2) if words.is_pause(index))


def _first_verb(words: WordSequence) -> tuple[range, _Verb] | None:
    """Return what was said before the first verb of an order, apart from courtesy, and that verb."""
    first = words.skip(0, "correction", *_OPENING)
    has_name = words.kind(first) == "unknown" and not words.match(first, "subject", "negation", *VERBS)
    index = 0
    while index < len(words):
        lead_end = index
        if words.is_pause(index) or words.match(index, "request") or (has_name and index == first + 1):
            while True:
                if verb := _verb_at(words, index):
                    return range(min(first, lead_end), lead_end), verb
                if not (opening := words.match(index, "correction", *_OPENING)):
                    break
                index = opening.end
        index += 1
    return None


def _verb_at(words: WordSequence, start: int) -> _Verb | None:
    """Read the words from a verb to its place: "go over to", "go and stand by", "drive from the sofa to"."""
    index, verb = start, words.match(start, *VERBS)
    if not verb or (
        verb.name == "verb after mind" and {"mind", "about"}.isdisjoint((words[start - 1], words[start - 2]))
    ):
        return None
    index = verb.end
    while index < len(words):
        moves = verb.name in ("verb of motion", "verb after mind")
        if verb.name == "verb with an object":
            return _Verb(start, index)
        if preposition := words.match(index, "position", *["goal"] * moves):
            is_place = moves or words.kind(preposition.end) in ("determiner", "noun")  # "wait at once" has none
            is_cut = words.match(start, "stop") and any(map(words.is_pause, range(start + 1, preposition.end + 1)))
            if not is_place or is_cut or preposition.end == len(words):
                return None
            is_solid = words.kind(preposition.end + 1) == "noun" and (words[preposition.end + 1],) not in members(
                "areas"
            )
            return _Verb(start, preposition.end, ("into",) * (words[index] == "into" and is_solid))
        relative = words.match(index, "relative position")
        if relative and words.kind(relative.end) == "determiner":
            return _Verb(start, relative.end, (words.text(index, relative.end),))
        if moves and words[index] == "there" and words.skip(index + 1, *POLITE) == len(words):
            return _Verb(start, index)
        if moves and (chained := words.match(index + (words[index] == "and"), *VERBS[:3], "verb after go")):
            verb, index = chained, chained.end
        elif moves and words[index] == "from" and (goal := _end_of_source(words, index + 1)):
            index = goal
        elif particle := words.match(index, "particle", "manner", "hesitation"):
            index = particle.end
        else:
            break
    return None


def _end_of_source(words: WordSequence, start: int) -> int | None:
    """Return the index of "to" in "from the sofa to", if only a plain name stands before it."""
    for index in range(start, start + _MAX_SOURCE_WORDS + 1):
        if words.match(index, "goal", "particle") and index > start:
            return index
        if words.kind(index) not in ("determiner", "trait", "noun", "proform") and words.kind(index + 1) != "noun":
            break
    return None


def _end_of_step(words: WordSequence, start: int) -> int:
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


def _place(words: WordSequence, start: int, end: int) -> str:
    """Return the words of a place without the courtesy around them. "Where the sofa is" is the sofa."""
    start = words.skip(start, "hesitation")
    end = words.skip_back(end, "closing", *POLITE, limit=start + 1)
    if words[start] == "where" and words[end - 1] in ("is", "are"):
        start, end = start + 1, end - 1
    return words.text(start, end)
