"""Spells a command's words as the grammar lists them: "don't" as "dont", and "1.5m" as "1.5" and "m"."""

import re

from ground3d.language.word_sequence import WordSequence

PUNCTUATION = dict.fromkeys(".!?;", "period") | dict.fromkeys(",:()", "comma")

_APOSTROPHES = ("'", "\N{RIGHT SINGLE QUOTATION MARK}")
_NUMBER_WITH_UNIT = re.compile(r"(.*[0-9])(m|cm|mm|ft|yd|sqm|m2|in)")
_INCH_MARK = re.compile(r"\s*(\"|''|\N{PRIME}\N{PRIME})")
_FOOT_MARKS = ("'", "\N{PRIME}")
_LEADING_POINT = re.compile(r"(?<!\.)\.$")
_AFTER_INCHES = ("tall", "high", "wide", "long", "deep", "away", "from")
_PARTICIPLES = ("based", "like", "style", "themed")


def spell(words: WordSequence, start: int, end: int) -> list[str]:
    """Return the words from `start` up to `end`, with each punctuation mark around them as a word of its own."""
    spelt: list[str] = []
    for index in range(start, end):
        gap, parts = words.punctuation_before(index), _parts(words, index)
        last = spelt[-1] if spelt else ""
        if _is_fraction(words, index, last, parts[0]):
            whole = spelt.pop() if last.isdigit() and gap.rstrip() in ".," else ""
            parts[0] = f"{whole}.{parts[0]}" if gap != "," else f"{whole},{parts[0]}"
        elif gap in _APOSTROPHES and parts == ["t"] and last.endswith("n"):
            parts = [spelt.pop() + "t"]
        elif gap in _APOSTROPHES and parts == ["s"] and _is_misspelt_its(words, index):
            parts = [spelt.pop() + "s"]
        elif gap == "-" and parts[0] in _PARTICIPLES and last.isalpha():
            spelt.pop()  # "kitchen-based" names no kitchen
        elif gap != " ":
            spelt += _marks(words, index)
        spelt += parts
    return spelt + _marks(words, end)


def _parts(words: WordSequence, index: int) -> list[str]:
    """Return a word, or its number and its unit."""
    word = words[index]
    joined = None if word.isalpha() else _NUMBER_WITH_UNIT.fullmatch(word)
    *number, last = joined.groups() if joined else (word,)
    if last in ("m2", "sqm"):
        return [*number, "square", "m"]
    if last != "in":
        return [*number, last]
    follows_number = bool(number) or (words[index - 1][-1:].isdigit() and words.punctuation_before(index) == " ")
    return [*number, "inches"] if follows_number and words[index + 1] in _AFTER_INCHES else [word]


def _is_fraction(words: WordSequence, index: int, last: str, digits: str) -> bool:
    """Return True for the 5 of "1.5", "1,5" and ".5", and of "6. 5 feet", as a recogniser may write it."""
    if not (digits.isascii() and digits.isdigit()):
        return False
    gap = words.punctuation_before(index)
    if gap == ",":
        return last.isdigit() and len(digits) <= 2
    if gap == ". ":
        unit = words[index + 1]
        return last.isdigit() and (unit == "m" or unit.startswith(("feet", "ft", "inch", "met")))
    if gap == ".":
        return last.isdigit() or index == 0
    return bool(_LEADING_POINT.search(gap))


def _is_misspelt_its(words: WordSequence, index: int) -> bool:
    """Return True for the "s" of "to it's left"."""
    return words[index - 1] == "it" and words[index - 2] in ("to", "on", "at", "by", "with")


def _marks(words: WordSequence, index: int) -> list[str]:
    """Return the punctuation before a word. After a number, a quotation mark is a unit."""
    gap = words.punctuation_before(index)
    marks = [mark for mark in gap if mark in PUNCTUATION]
    if not words[index - 1][-1:].isdigit():
        return marks
    if _INCH_MARK.match(gap):
        return ["inches", *marks]
    is_possessive = len(gap) == 1 and words[index].startswith("s")
    return ["feet", *marks] if gap.startswith(_FOOT_MARKS) and not is_possessive else marks
