"""Loads the word lists from data/, and puts labels and listed phrases into one form, so that they can be compared."""

import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import yaml

Phrase = tuple[str, ...]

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


@lru_cache(maxsize=16384)
def stems(text: str) -> Phrase:
    """Return the singular, lower-case words of `text`, so that `Dining_Tables` and "dining table" are equal."""
    return tuple(map(singular, words(text)))


@lru_cache(maxsize=16384)
def singular(word: str) -> str:
    """Undo a plural and nothing else: a stemmer would also turn "seated" into a seat."""
    if len(word) < 3 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    for plural, ending in _PLURALS:
        if word.endswith(plural):
            return word.removesuffix(plural) + ending
    return word[:-1]


@cache
def read_data(name: str) -> Any:
    """Return the contents of a file in data/."""
    # The base loader keeps "on" and "no" as words rather than booleans.
    return yaml.load((files(__package__) / "data" / name).read_text("utf-8"), yaml.CBaseLoader)


def _nouns(listed: str) -> list[Phrase]:
    return [stems(name) for name in listed.split(",")]


@cache
def grammar() -> dict[Phrase, tuple[str, str]]:
    """Return the kind and the meaning of each phrase in grammar.yaml."""
    kinds = read_data("grammar.yaml")
    return {phrase: (kind, meaning) for kind in kinds for phrase, meaning in phrase_table("grammar.yaml", kind).items()}


def phrase_table(file: str, section: str) -> dict[Phrase, str]:
    """Return the meaning of each phrase in one section of a file that has the form of grammar.yaml."""
    return {
        tuple(words(phrase)): meaning
        for meaning, listed in read_data(file)[section].items()
        for phrase in listed.split(",")
    }


@cache
def word_list(name: str) -> frozenset[Phrase]:
    """Return the phrases of a list in commands.yaml or replies.yaml, each with and without its apostrophes."""
    listed = (read_data("commands.yaml") | read_data("replies.yaml"))[name].split(",")
    return frozenset(tuple(words(spelling)) for phrase in listed for spelling in (phrase, phrase.replace("'", "")))


def sense(context: str, name: str) -> str | None:
    """Return what a relation means in a context that senses.yaml lists, or None if it has no special sense there."""
    meanings: dict[str, str] = read_data("senses.yaml")[context]
    return meanings.get(name)


@cache
def synonyms() -> dict[Phrase, Phrase]:
    """Return a map from each name of a thing to its canonical name."""
    listed = read_data("nouns.yaml")["synonyms"]
    return {other: stems(name) for name, others in listed.items() for other in _nouns(f"{name}, {others}")}


@cache
def members(section: str) -> dict[Phrase, frozenset[Phrase]]:
    """Return the nouns listed under each name in the "kinds" or the "areas" section."""
    return {stems(name): frozenset(_nouns(listed)) for name, listed in read_data("nouns.yaml")[section].items()}


@cache
def lookalikes() -> dict[Phrase, frozenset[Phrase]]:
    """Return, for each noun, the nouns that people and detectors confuse with it."""
    groups = [_nouns(listed) for listed in read_data("nouns.yaml")["alike"]]
    names = {name for group in groups for name in group}
    return {name: frozenset(other for group in groups if name in group for other in group) for name in names}


@lru_cache(maxsize=4096)
def is_portion(noun: str) -> bool:
    """Return whether "a `noun` of X" is an X, as "a roll of toilet paper" is."""
    return stems(noun) in _nouns(read_data("nouns.yaml")["portions"])


@cache
def known_nouns() -> frozenset[Phrase]:
    grouped = {**members("kinds"), **members("areas")}
    listed = (member for group in grouped.values() for member in group)
    return frozenset([*synonyms(), *grouped, *listed, *lookalikes(), *_nouns(read_data("nouns.yaml")["others"])])
