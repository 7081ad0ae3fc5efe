"""Separates a reply's description of an object from its yes, its no and its courtesy."""

from dataclasses import dataclass

from ground3d.language.addressee import names_robot
from ground3d.language.corrections import contrasts, sounds_alarmed
from ground3d.language.lexicon import Phrase, grammar
from ground3d.language.references import as_id
from ground3d.language.word_sequence import POLITE, WordSequence

_WHOLE = ("only agrees", "only declines", "only other", "only any")
_OPENING = ("agrees", "declines", "correction", "chooses", *POLITE)
_CLOSING = ("accepts", *POLITE)
_POSITIONS = {"first": 0, "1st": 0, "former": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2, "last": -1, "latter": -1}
_MAX_PREPOSITION_WORDS = 4


@dataclass(frozen=True)
class ReplyText:
    """Holds what the words of a reply do.

    Attributes:
        meanings: The names of the word lists that have its set phrases, such as "agrees".
        rest: What is left without them: "the blue one" of "no, the blue one, please". It may be empty.
    """

    meanings: frozenset[str]
    rest: WordSequence

    @property
    def agrees(self) -> bool:
        doubts = {"declines", "correction", "other", "any", "trails off"}
        return "agrees" in self.meanings and self.meanings.isdisjoint(doubts)

    @property
    def corrects(self) -> bool:
        """Return whether the reply takes back what was said, as "no" and "I meant" do."""
        return bool(self.meanings & {"declines", "correction"})

    @property
    def redirects(self) -> bool:
        """Return whether the reply sends the robot elsewhere. "No no, the tv!" may be a warning."""
        return (self.corrects or "other" in self.meanings) and "alarm" not in self.meanings

    @property
    def position(self) -> int | None:
        """Return the index of the option that a reply such as "the second one" picks, if any."""
        named = [word for word in self.rest if word not in ("the", "one", "option")]
        is_adverb = self.rest.texts == ("first",) and "courtesy" in self.meanings  # "well, first"
        return _POSITIONS.get(named[0]) if len(named) == 1 and not is_adverb else None

    @property
    def numbered(self) -> tuple[Phrase, int] | None:
        """Return the name and the id in "13", "number 13" or "the chair with id 13". The name may be empty."""
        end = len(self.rest) - 1
        if (number := as_id(self.rest[end])) is None:
            return None
        end = self.rest.skip_back(end, "before an id", "joins an id")
        return self.rest.texts[int(self.rest[0] == "the") : end], number


def is_fragment(words: WordSequence) -> bool:
    """Return True for "by the door" and "left of the desk", which say where an object is without naming it."""
    starts = (words.texts[:length] for length in range(1, _MAX_PREPOSITION_WORDS + 1))
    kinds = {grammar()[start][0] for start in starts if start in grammar()}
    return "link" in kinds or words.texts[:2] == ("to", "the") or ("side" in kinds and "of" in words.texts)


def read_reply(said: WordSequence) -> ReplyText:
    """Split a reply into its set phrases and the rest."""
    start, end = 0, len(said)
    meanings = {"correction"} if "instead" in said.texts[-2:] or contrasts(said) else set[str]()
    meanings |= {"small talk"} if _is_small_talk(said) else set()
    meanings |= {"alarm"} if sounds_alarmed(said, 0) else set()
    meanings |= (
        {"trails off"} if said.match_before(end, "trails off") and not said.match_before(end, "agrees") else set()
    )
    while start < end:
        if (whole := said.match(start, *_WHOLE, limit=end)) and whole.end == end:
            meanings.add(whole.name.removeprefix("only "))
            start = end
        elif (opening := said.match(start, *_OPENING, limit=end)) and not _is_part_of_description(said, start):
            meanings.add(opening.name)
            start = opening.end
        elif said[end - 1] != "first" and (closing := said.match_before(end, *_CLOSING, limit=start + 1)):
            end = closing.start
        else:
            break
    return ReplyText(frozenset(meanings), said.part(start, end))


def _is_small_talk(said: WordSequence) -> bool:
    """Return True for "yeah hi", "yes dear" and "fine, thank you". "Yes, thank you" is a yes."""
    if said.find(0, len(said), "greeting", "said to a person") and not names_robot(said):
        return True
    only_acknowledges = said.skip(0, "acknowledges", "pleasantry", "hesitation", "calls the robot") == len(said)
    return only_acknowledges and bool(said.find(0, len(said), "pleasantry"))


def _is_part_of_description(said: WordSequence, index: int) -> bool:
    """Return True for the first word of "no arms", "first one", "next to the door" and "pick up the cup"."""
    is_determiner = said[index] == "no" and said.kind(index + 1) in ("noun", "look", "trait")
    is_determiner &= not said.find(index, len(said), "plain correction")  # "no, red one"
    return is_determiner or said[index] == "first" or (said[index], said[index + 1]) in (("next", "to"), ("pick", "up"))
