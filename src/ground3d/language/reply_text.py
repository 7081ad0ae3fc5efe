"""Separates a reply's description of an object from its yes, its no and its courtesy."""

from dataclasses import dataclass

from ground3d.language.corrections import sounds_alarmed
from ground3d.language.lexicon import grammar, words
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
    rest: str

    @property
    def agrees(self) -> bool:
        return "agrees" in self.meanings and not self.meanings & {
            "declines",
            "correction",
            "other",
            "any",
            "trails off",
        }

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
        named = [word for word in words(self.rest) if word not in ("the", "one", "option")]
        is_adverb = words(self.rest) == ["first"] and "courtesy" in self.meanings  # "well, first"
        return _POSITIONS.get(named[0]) if len(named) == 1 and not is_adverb else None

    @property
    def noun_phrase(self) -> str:
        """Return the rest, with a fragment such as "by the door" made "the one by the door"."""
        said = tuple(words(self.rest))
        starts = (said[:length] for length in range(1, _MAX_PREPOSITION_WORDS + 1))
        kinds = {grammar()[start][0] for start in starts if start in grammar()}
        is_fragment = "link" in kinds or said[:2] == ("to", "the") or ("side" in kinds and "of" in said)
        return "the one " * is_fragment + self.rest


def read_reply(text: str) -> ReplyText:
    """Split a reply into its set phrases and the rest."""
    said = WordSequence(text)
    start, end, meanings = 0, len(said), {"correction"} if "instead" in words(text)[-2:] else set[str]()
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
    return ReplyText(frozenset(meanings), said.text(start, end))


def _is_part_of_description(said: WordSequence, index: int) -> bool:
    """Return True for the first word of "no arms", "first one", "next to the door" and "pick up the cup"."""
    is_determiner = said[index] == "no" and said.kind(index + 1) in ("noun", "look", "trait")
    is_determiner &= not said.find(index, len(said), "plain correction")  # "no, red one"
    return is_determiner or said[index] == "first" or (said[index], said[index + 1]) in (("next", "to"), ("pick", "up"))
