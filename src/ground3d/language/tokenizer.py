"""Splits a command into tokens, corrects their spelling and tags each with its kind and meaning."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ground3d.language import lexicon
from ground3d.language.lexicon import singular, stems

_PIECE = re.compile(r"[^\W_]+|[.!?;:,()]")
_MISSPELT_ITS = re.compile(r"\b(to|on|at|by|with) it's\b")
_PUNCTUATION = dict.fromkeys(".!?;", "period") | dict.fromkeys(",:()", "comma")
_VOWELS = set("aeiouy")
_VOWEL = re.compile("[aeiouy]")


@dataclass(frozen=True)
class Token:
    kind: str  # "noun", "unknown", or a section of grammar.yaml
    meaning: str
    text: str = ""
    is_label: bool = False  # a noun that is a label in this room

    def is_a(self, *tags: str) -> bool:
        """Return whether any tag is this token's kind, or its "kind:meaning"."""
        return self.kind in tags or f"{self.kind}:{self.meaning}" in tags


SENTENCE_END = Token("func", "period")


class Vocabulary:
    """Holds the built-in words together with one room's labels.

    `is_open` says that the room can be searched for any noun, so that an unknown word is less likely to be a typo.
    """

    def __init__(self, labels: Iterable[str] = (), is_open: bool = False) -> None:
        self.is_open = is_open
        self.labels = frozenset(filter(None, map(stems, labels)))
        self.nouns = lexicon.known_nouns() | self.labels
        grammar = lexicon.grammar()
        self.words = {word for phrase in (*self.nouns, *grammar) for word in phrase}
        self.max_length = {singular(phrase[0]): len(phrase) for phrase in sorted((*self.nouns, *grammar), key=len)}
        content_words = [phrase for phrase, (kind, _) in grammar.items() if kind in ("link", "side", "trait", "view")]
        # Labels come first, so that of two equally near spellings the one in the room wins.
        phrases = [*sorted(self.labels), *sorted(lexicon.known_nouns()), *content_words]
        self._spellings = list(dict.fromkeys(word for phrase in phrases for word in phrase if len(word) > 3))

    def correct_spelling(self, word: str) -> list[str]:
        """Return the known word or words that `word` most likely stands for, or else `word` itself."""
        if len(word) < 4 or word in self.words or singular(word) in self.words:
            return [word]
        for written in (word, singular(word)):
            max_edits = 2 if len(written) > 7 else 1
            for near, _, _ in process.extract(written, self._spellings, scorer=OSA.distance, score_cutoff=max_edits):
                if _is_typo(written, near) and (not self.is_open or _is_slip(written, near)):
                    return [near + "s" * (written != word)]
        for cut in range(3, len(word) - 1):
            first, second = word[:cut], word[cut:]
            if len(second) > 3 and first in self.words and (singular(second),) in self.nouns:
                return [first, second]
            if cut > 3 and (first,) in self.nouns and (second,) in lexicon.grammar() and len(second) > 1:
                return [first, second]
        return [word]

    def is_guessed(self, word: str) -> bool:
        """Return whether `word` is read as a known word, though it may well be another: "planet" as "plant"."""
        corrected = "".join(self.correct_spelling(word))
        return corrected != word and not _is_slip(singular(word), singular(corrected))


def tokenize(text: str, vocabulary: Vocabulary) -> list[Token]:
    """Return the tokens of `text`. The last is always `SENTENCE_END`."""
    plain = text.casefold().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").replace("n't", "nt")
    plain = _MISSPELT_ITS.sub(r"\1 its", plain)
    pieces = [word for piece in _PIECE.findall(plain) for word in vocabulary.correct_spelling(piece)]
    tokens = [SENTENCE_END, *_longest_phrases(pieces, vocabulary), SENTENCE_END]
    for index in range(1, len(tokens) - 1):
        tokens[index] = _disambiguate(tokens[index - 1], tokens[index], tokens[index + 1], vocabulary)
    return tokens[1:]


def _is_typo(written: str, known: str) -> bool:
    """Return whether `written` is a likely typo of `known`. One changed consonant in a short word is not: "chain"."""
    if written[0] != known[0] and sorted(written) != sorted(known):
        return False
    if written.endswith(("ed", "ing", "ly")) and not known.endswith(("ed", "ing", "ly")):
        return False
    if len(known) > 5 or len(written) > 5:
        return True
    return len(written) < len(known) or set(written) - _VOWELS == set(known) - _VOWELS


def _is_slip(written: str, known: str) -> bool:
    """Return whether letters were only swapped, dropped or doubled. Other typos may be words: "hammer", "hamper"."""
    is_dropped = len(written) + 1 == len(known) and OSA.distance(written, known) == 1
    has_other_vowel = len(known) > 6 and _VOWEL.sub("a", written) == _VOWEL.sub("a", known)
    return is_dropped or has_other_vowel or set(written) == set(known) or len(known) > 8


def _longest_phrases(pieces: list[str], vocabulary: Vocabulary) -> Iterator[Token]:
    """Yield a token for the longest known phrase at each position."""
    grammar, singulars = lexicon.grammar(), [singular(piece) for piece in pieces]
    start = 0
    while start < len(pieces):
        for end in range(min(start + vocabulary.max_length.get(singulars[start], 1), len(pieces)), start, -1):
            phrase = tuple(pieces[start:end])
            if phrase in grammar:
                kind, meaning = grammar[phrase]
                break
            if tuple(singulars[start:end]) in vocabulary.nouns:
                kind, meaning = "noun", " ".join(singulars[start:end])
                break
        else:
            word = pieces[start]
            kind, meaning = ("func", _PUNCTUATION[word]) if word in _PUNCTUATION else ("unknown", word)
        yield Token(kind, meaning, " ".join(pieces[start:end]), tuple(singulars[start:end]) in vocabulary.labels)
        start = end


def _disambiguate(before: Token, token: Token, after: Token, vocabulary: Vocabulary) -> Token:
    """Return `token`, retagged if it has two uses and its neighbours call for the other."""
    ends_a_phrase = not after.is_a("noun", "trait", "look", "proform:one") and after.text not in ("colored", "coloured")
    modified = before.is_a("determiner", "trait", "noun", "count", "look", "side", "ordinal")
    modified |= vocabulary.is_open and before.is_a("unknown")  # "the music stand"
    key = stems(token.text)
    opens_a_clause = before.is_a("func:period", "func:but", "func:request", "filler") or before.text == "to"
    could_be_a_verb = token.is_a("noun", "unknown", "look") or token.text in ("open", "clean", "empty", "light")
    if opens_a_clause and could_be_a_verb and after.text in ("the", "my", "a", "an") and " " not in token.text:
        return Token("func", "request", token.text)  # "water the plant"
    if token.is_a("trait", "look", "view", "filler") and key in vocabulary.nouns and modified and ends_a_phrase:
        return Token("noun", " ".join(key), token.text)  # "the light", "an orange", "a tv stand"
    if token.text == "can" and not modified:
        return Token("filler", "filler", token.text)
    if token.text == "right" and after.is_a("link") and not before.is_a("determiner", "func:to", "link:on", "side"):
        return Token("filler", "filler", token.text)  # "right next to"
    if token.text == "its" and after.is_a("determiner", "link", "filler", "func", "view"):
        return Token("pronoun", "it", token.text)  # for "it's"
    if token.text == "that" and after.is_a("noun", "proform") and not before.is_a("noun", "proform"):
        return Token("determiner", "the")
    if token.text == "that" and after.is_a("trait", "look") and before.is_a("func:period", "func:request", "func:to"):
        return Token("determiner", "the", token.text)
    if token.is_a("determiner:this") and (after.is_a("func:is") or (before.is_a("link") and after.is_a("func"))):
        return Token("pronoun", "it", token.text)
    if token.text in ("what", "whatever") and after.is_a("func:is"):
        return Token("proform", "one")  # "what is on the desk" does not ask for the desk
    if token.text == "looking" and before.is_a("unknown", "trait", "look") and after.is_a("noun", "trait", "look"):
        return Token("filler", "filler", token.text)  # "an old looking chair"
    if token.text in ("farthest", "furthest") and after.is_a("side") and before.is_a("determiner"):
        return Token("filler", "filler", token.text)  # "the farthest northern one"
    return token
