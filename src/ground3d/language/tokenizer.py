"""Splits a command into tokens, corrects their spelling and tags each with its kind and meaning."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ground3d.language import lexicon
from ground3d.language.lexicon import singular, stems
from ground3d.language.measures import find_measures, spell_out_units, spoken_number
from ground3d.language.places import spoken_names
from ground3d.language.query import Measure
from ground3d.language.things import is_keyword, root

_PIECE = re.compile(r"(?<![\w.])[0-9]*[.][0-9]+\b|\b[0-9]+,[0-9]{1,2}\b|[^\W_]+|[.!?;:,()]")
_MISSPELT_ITS = re.compile(r"\b(to|on|at|by|with) it's\b")
_NOUN_BEFORE_PARTICIPLE = re.compile(r"\b[a-z]+-(?=(?:based|like|style|themed)\b)")  # "kitchen-based" names no kitchen
_SPOKEN_ID = re.compile(r"\b([a-z]+) (ten|eleven|twelve|[a-z]+teen|[a-z]+ty(?:[ -][a-z]+)?)(?=\W*(?:please)?\W*$)")
_PUNCTUATION = dict.fromkeys(".!?;", "period") | dict.fromkeys(",:()", "comma")
_VOWELS = set("aeiouy")
_VOWEL = re.compile("[aeiouy]")


@dataclass(frozen=True)
class Token:
    kind: str  # "noun", "unknown", "measure", "id", or a section of grammar.yaml
    meaning: str
    text: str = ""
    is_label: bool = False  # a noun that is a label in this room
    measure: Measure | None = None

    def is_a(self, *tags: str) -> bool:
        """Return whether any tag is this token's kind, or its "kind:meaning"."""
        return self.kind in tags or f"{self.kind}:{self.meaning}" in tags


SENTENCE_END = Token("func", "period")


class Vocabulary:
    """Holds the built-in words together with one room's labels.

    `is_open` says that the room can be searched for any noun, so that an unknown word is less likely to be a typo.
    `areas` are the labels of its areas.
    """

    def __init__(self, labels: Iterable[str] = (), is_open: bool = False, areas: Iterable[str] = ()) -> None:
        self.is_open = is_open
        self.names = sorted(labels)
        self.labels = frozenset(filter(None, map(stems, self.names)))
        self.areas = frozenset(stems(name) for label in areas for name in spoken_names(label))
        self.nouns = lexicon.known_nouns() | self.labels
        grammar = lexicon.grammar()
        self.words = {word for phrase in (*self.nouns, *grammar) for word in phrase}
        self._own_words = self.words - {word for phrase in (*lexicon.known_nouns(), *grammar) for word in phrase}
        self.max_length = {singular(phrase[0]): len(phrase) for phrase in sorted((*self.nouns, *grammar), key=len)}
        content_words = [phrase for phrase, (kind, _) in grammar.items() if kind in ("link", "side", "trait", "view")]
        # Labels come first, so that of two equally near spellings the one in the room wins.
        phrases = [*sorted(self.labels), *sorted(lexicon.known_nouns()), *content_words]
        self._spellings = list(dict.fromkeys(word for phrase in phrases for word in phrase if len(word) > 3))

    def correct_spelling(self, word: str) -> list[str]:
        """Return the known word or words that `word` most likely stands for, or else `word` itself."""
        if len(word) < 4 or word in self.words or singular(word) in self.words or _is_word_of_use(word):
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
        """Return whether `word` is read as a known word, though it may well be another: "planet" as "plant".

        A word that only this room's labels have may be a name, and "Paul" is no slip for "Paula".
        """
        parts = self.correct_spelling(word)
        if parts == [word]:
            return False
        may_be_a_name = any(singular(part) in self._own_words for part in parts)
        return may_be_a_name or not _is_slip(singular(word), singular("".join(parts)))


def tokenize(text: str, vocabulary: Vocabulary) -> list[Token]:
    """Return the tokens of `text`. The last is always `SENTENCE_END`."""
    plain = lexicon.without_stray_pauses(text).casefold()
    plain = plain.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").replace("n't", "nt")
    plain = _NOUN_BEFORE_PARTICIPLE.sub("", _MISSPELT_ITS.sub(r"\1 its", plain))
    plain = _SPOKEN_ID.sub(lambda match: _with_digits(match, vocabulary), plain)
    has_digits = any(map(str.isdigit, plain))
    tokens = [SENTENCE_END, *_tokens_of(_PIECE.findall(spell_out_units(plain) if has_digits else plain), vocabulary)]
    tokens = [*(_with_ids(tokens) if has_digits else tokens), SENTENCE_END]
    is_of_many = any(token.text in ("all", "any", "every", "everything", "many") for token in tokens[:5])
    for index in range(1, len(tokens) - 1):
        tokens[index] = _disambiguate(tokens[index - 1], tokens[index], tokens[index + 1], vocabulary, is_of_many)
    return tokens[1:]


def _tokens_of(pieces: list[str], vocabulary: Vocabulary) -> Iterator[Token]:
    """Yield a token for each measure, and for the longest known phrases between them."""
    start = 0
    for span in find_measures(pieces):
        yield from _longest_phrases(pieces[start : span.start], vocabulary)
        text, start = " ".join(pieces[span.start : span.end]), span.end
        following = next(_longest_phrases(pieces[start : start + 3], vocabulary), SENTENCE_END)
        is_adjective = following.is_a("noun") and span.measures[0].quantity != "distance"  # "the 2 m long table"
        if is_adjective:
            yield Token("determiner", "the", "the")
        yield from (
            Token("trait" if is_adjective else "measure", "measures", text, measure=each) for each in span.measures
        )
    yield from _longest_phrases(pieces[start:], vocabulary)


def _with_digits(match: re.Match[str], vocabulary: Vocabulary) -> str:
    """Turn "lamp eighteen" into "lamp 18", as speech needs. Small numbers stay: "go to channel five"."""
    number = spoken_number(lexicon.words(match[2]))
    return f"{match[1]} {number}" if number and (match[1],) in vocabulary.nouns else match[0]


def _with_ids(tokens: list[Token]) -> list[Token]:
    """Tag the id in "lamp 18", "lamp number 18" and "the lamp with id 18", but not "the chair 2 from the end"."""
    kept: list[Token] = []
    for token, after in zip(tokens, [*tokens[1:], SENTENCE_END], strict=True):
        texts = [each.text for each in kept[-2:]]
        lead = 2 if texts == ["with", "id"] else int(texts[-1:] in (["id"], ["number"]))
        noun = kept[-1 - lead] if len(kept) > lead else SENTENCE_END
        is_number = token.text.isascii() and token.text.isdigit() and len(token.text) < 19
        is_count = (
            after.is_a("noun", "unknown", "trait", "look", "side", "func:from", "func:of") or "away" in after.text
        )
        if is_number and noun.is_a("noun") and (noun.is_label or noun.text == singular(noun.text)) and not is_count:
            kept[len(kept) - lead :] = [Token("id", token.text, token.text)]
        else:
            kept.append(token)
    return kept


def _is_word_of_use(word: str) -> bool:
    """Return whether things.yaml has a word. "Dinning" is a slip, though it has the root of "dine"."""
    return is_keyword(root(word)) and word != "dinning"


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


def _longest_phrases(written: list[str], vocabulary: Vocabulary) -> Iterator[Token]:
    """Yield a token for the longest known phrase at each position, once the spelling is corrected."""
    pieces = [word for piece in written for word in vocabulary.correct_spelling(piece)]
    grammar, singulars = lexicon.grammar(), [singular(piece) for piece in pieces]
    start = 0
    while start < len(pieces):
        for end in range(min(start + vocabulary.max_length.get(singulars[start], 1), len(pieces)), start, -1):
            phrase = tuple(pieces[start:end])
            is_noun = (
                start and pieces[start - 1] in ("the", "a") and phrase[:1] == ("switch",)
            )  # "the switch on the wall"
            if phrase in grammar and phrase not in vocabulary.areas and not is_noun:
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


def _disambiguate(before: Token, token: Token, after: Token, vocabulary: Vocabulary, is_of_many: bool) -> Token:
    """Return `token`, retagged if it has two uses and its neighbours call for the other."""
    ends_a_phrase = not after.is_a("noun", "trait", "look", "proform:one") and after.text not in ("colored", "coloured")
    modified = before.is_a("determiner", "trait", "noun", "count", "look", "side", "ordinal")
    modified |= vocabulary.is_open and before.is_a("unknown")  # "the music stand"
    key = stems(token.text)
    opens_a_clause = before.is_a("func:period", "func:but", "func:request", "filler") or before.text == "to"
    could_be_a_verb = token.is_a("noun", "unknown", "look") or token.text in ("open", "clean", "empty", "light")
    if (
        opens_a_clause
        and could_be_a_verb
        and after.text in ("the", "my", "a", "an", *("all", "both", "every") * token.is_a("unknown"))
        and " " not in token.text
    ):
        return Token("func", "request", token.text)  # "water the plant"
    if token.is_a("noun") and before.text in ("i", "we", "they"):
        return Token("unknown", token.text, token.text)  # a verb: "the desk where I work"
    if token.is_a("trait", "look", "view", "filler") and key in vocabulary.nouns and modified and ends_a_phrase:
        return Token("noun", " ".join(key), token.text)  # "the light", "an orange", "a tv stand"
    if token.is_a("filler") and token.text in ("for", "outside") and before.is_a("noun") and after.is_a("noun"):
        return Token("link", "with" if token.text == "for" else "near", token.text)  # or the two nouns would be joined
    if token.text == "but" and after.is_a("determiner:the") and before.is_a("noun", "proform") and is_of_many:
        return Token("func", "not", "except")  # "all the lamps but the green one"
    if token.text in ("things", "objects", "items") and is_of_many and before.is_a("determiner"):
        return Token("proform", "one", token.text)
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
    if token.text in ("what", "whatever", "whats") and (after.is_a("func:is") or after.is_a("link")):
        return Token("proform", "one", token.text)  # "what is on the desk" does not ask for the desk
    if token.text == "looking" and before.is_a("unknown", "trait", "look") and after.is_a("noun", "trait", "look"):
        return Token("filler", "filler", token.text)  # "an old looking chair"
    if token.text in ("farthest", "furthest") and after.is_a("side") and before.is_a("determiner"):
        return Token("filler", "filler", token.text)  # "the farthest northern one"
    return token
