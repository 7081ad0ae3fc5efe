"""Splits text into words, and reduces plurals to the singular."""

import re

_WORD = re.compile(r"[^\W_]+")
_PLURALS = (
    ("lves", "lf"),
    ("knives", "knife"),
    ("ies", "y"),
    ("xes", "x"),
    ("ches", "ch"),
    ("shes", "sh"),
    ("sses", "ss"),
)


def words(text: str) -> list[str]:
    """Return the lower-case words of `text`, so that `Dining_Table` and "dining table" are the same."""
    return _WORD.findall(text.casefold())


def stems(text: str) -> tuple[str, ...]:
    """Return the singular, lower-case words of `text`, so that `Dining_Tables` and "dining table" are equal."""
    return tuple(map(singular, words(text)))


def singular(word: str) -> str:
    """Undo a plural and nothing else: a stemmer would also turn "seated" into a seat."""
    if len(word) < 3 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    for plural, ending in _PLURALS:
        if word.endswith(plural):
            return word.removesuffix(plural) + ending
    return word[:-1]
