"""Holds a command as a sequence of words, and finds the phrases of commands.yaml and replies.yaml in it."""

import re
from functools import cache
from typing import NamedTuple
from unicodedata import normalize

from ground3d.language.lexicon import WORD, Phrase, grammar, known_nouns, singular, without_stray_pauses, word_list

POLITE = ("courtesy", "hesitation", "manner", "request")  # the lists whose phrases add nothing to an order

_PAUSE = re.compile(r"[.!?;,:()\n\N{EM DASH}\N{EN DASH}]| -")
_SENTENCE_END = re.compile(r"[.!?;\n]")
_REPEATED_LETTER = re.compile(r"([a-z])\1+")


class Match(NamedTuple):
    """Names the word list that has a phrase, and gives the phrase's place in the sequence."""

    name: str
    start: int
    end: int


class WordSequence:
    """Holds the lower-case words of a text. Phrases match across punctuation, which Whisper may put anywhere."""

    def __init__(self, text: str) -> None:
        self._text = without_stray_pauses(normalize("NFKC", text))
        self._spans = list(WORD.finditer(self._text))
        self._words = tuple(_without_drawl(span[0].casefold()) for span in self._spans)

    def __len__(self) -> int:
        return len(self._words)

    def __getitem__(self, index: int) -> str:
        """Return a word, or "" beyond either end."""
        return self._words[index] if 0 <= index < len(self) else ""

    def text(self, start: int, end: int) -> str:
        """Return the words from `start` up to `end` as they were written."""
        return self._text[self._spans[start].start() : self._spans[end - 1].end()] if start < end else ""

    def text_from(self, start: int) -> str:
        """Return the rest of the text, with its closing punctuation."""
        return self._text[self._spans[start].start() :] if start < len(self) else ""

    def punctuation_before(self, index: int) -> str:
        start = self._spans[index - 1].end() if index else 0
        return self._text[start : self._spans[index].start() if index < len(self) else None]

    def is_pause(self, index: int) -> bool:
        """Return whether a clause ends just before this word. One does at either end of the text."""
        return not 0 < index < len(self) or bool(_PAUSE.search(self.punctuation_before(index)))

    def sentences(self) -> list[range]:
        starts = [i for i in range(len(self)) if not i or _SENTENCE_END.search(self.punctuation_before(i))]
        return list(map(range, starts, [*starts[1:], len(self)]))

    def match(self, start: int, *names: str, limit: int | None = None) -> Match | None:
        """Return the longest phrase of the named lists that begins at `start` and ends by `limit`."""
        for phrase, name in _by_first_word(names).get(self[start], ()):
            end = start + len(phrase)
            if self._words[start:end] == phrase and (limit is None or end <= limit):
                return Match(name, start, end)
        return None

    def match_before(self, end: int, *names: str, limit: int = 0) -> Match | None:
        """Return the longest phrase of the named lists that ends at `end` and begins no earlier than `limit`."""
        matches = (self.match(start, *names, limit=end) for start in range(max(limit, end - 8), end))
        return next((match for match in matches if match and match.end == end), None)

    def skip(self, start: int, *names: str) -> int:
        """Return the index after any phrases of the named lists that begin at `start`."""
        while match := self.match(start, *names):
            start = match.end
        return start

    def skip_back(self, end: int, *names: str, limit: int = 0) -> int:
        """Return the index before any phrases of the named lists that end at `end`."""
        while match := self.match_before(end, *names, limit=limit):
            end = match.start
        return end

    def find(self, start: int, end: int, *names: str) -> Match | None:
        """Return the first phrase of the named lists that begins in a stretch of words."""
        return next(filter(None, (self.match(index, *names) for index in range(start, end))), None)

    def kind(self, index: int) -> str:
        """Return the kind that the tokenizer gives a single word: a section of grammar.yaml, "noun" or "unknown"."""
        word = self[index]
        return grammar().get((word,), ("noun" if (singular(word),) in known_nouns() else "unknown",))[0]


def _without_drawl(word: str) -> str:
    """Return "stop" for "stooop". Only words of alarm are drawn out so."""
    shortened = _REPEATED_LETTER.sub(r"\1", word)
    return word if shortened == word else _alarms_by_spelling().get(shortened, word)


@cache
def _alarms_by_spelling() -> dict[str, str]:
    alarms = (
        phrase[0] for name in ("stop", "stop if alone", "refusal") for phrase in word_list(name) if len(phrase) == 1
    )
    return {_REPEATED_LETTER.sub(r"\1", word): word for word in sorted(alarms, reverse=True)}


@cache
def _by_first_word(names: tuple[str, ...]) -> dict[str, list[tuple[Phrase, str]]]:
    """Return the lists' phrases, longest first. Of two lists that share a phrase, the one named first has it."""
    table: dict[str, list[tuple[Phrase, str]]] = {}
    listed = [(phrase, name) for name in names for phrase in word_list(name)]
    for phrase, name in sorted(listed, key=lambda entry: -len(entry[0])):
        table.setdefault(phrase[0], []).append((phrase, name))
    return table
