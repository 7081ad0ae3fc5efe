"""Finds the measures in a command's words, such as "about 1.5 m tall" or "within two feet of"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import cast

from ground3d.language.lexicon import Phrase, grammar, known_nouns, phrase_table, singular
from ground3d.language.query import Comparison, Measure, Quantity

_NUMBER = re.compile(r"[0-9]{0,9}[.,]?[0-9]{1,9}")
_MAX_PHRASE_WORDS = 4
_MAX_LEAD_WORDS = 12


@dataclass(frozen=True)
class MeasureSpan:
    """Holds the measures that the words from `start` up to `end` state: two in "1 m in width and length"."""

    start: int
    end: int
    measures: tuple[Measure, ...]


def spoken_number(words: Sequence[str]) -> int | None:
    """Return the whole number that the words spell, if they spell nothing else."""
    start, value = _number_before(words, len(words), 0) or (1, 0.0)
    return int(value) if start == 0 else None


def is_unit(word: str) -> bool:
    return (word,) in _table("unit")


def find_measures(words: Sequence[str]) -> Iterator[MeasureSpan]:
    """Yield each measure with the words around it that say nothing else: "has a height of about 1 m"."""
    taken = 0
    for index, word in enumerate(words):
        if index >= taken and is_unit(word) and (span := _measure_at(words, index, taken)):
            taken = span.end
            yield span


def _measure_at(words: Sequence[str], unit: int, limit: int) -> MeasureSpan | None:
    is_area = words[unit - 1] in ("square", "sq")
    scale = float(_table("unit")[words[unit],]) ** (1 + is_area)
    is_name = (words[unit], singular(_word(words, unit + 1))) in known_nouns()  # "the two foot stools"
    if is_name or not (number := _number_before(words, unit - is_area, limit)):
        return None
    start, value = number
    low = _number_before(words, start - 1, limit) if start and words[start - 1] in ("to", "and") else None
    is_range = low is not None and low[1] < value and words[low[0]] not in ("a", "an", "one")
    start = low[0] if low and is_range else start
    end, extra = _remainder(words, unit + 1, scale)
    if value <= 0 or (words[start] in ("a", "an") and words[end : end + 1] == ["of"] and words[start - 1] != "within"):
        return None  # "a foot of the bed"

    start, comparison, before = _lead(words, start, max(limit, start - _MAX_LEAD_WORDS))
    end, after = _tail(words, end)
    quantities = ["area"] if is_area else after or before
    leads_on = _kind(words, end) == "link" or _word(words, end) in ("from", "of", "to")
    if (
        not {"elevation", "area"} & set(quantities)
        and leads_on
        and not set(after) - {"distance"}
        and not _names_size(words, start, unit)
    ):
        quantities = ["distance"]
    if not quantities and words[unit] == "feet" and _word(words, start) in ("with", "has", "have"):
        return None  # "a table with four feet"
    bounds = (low[1] * scale, value * scale) if low and is_range else (value * scale + extra,) * 2
    measures = (Measure(cast(Quantity, name), *bounds, comparison) for name in dict.fromkeys(quantities or ["size"]))
    return MeasureSpan(start, end, tuple(measures))


def _number_before(words: Sequence[str], end: int, limit: int) -> tuple[int, float] | None:
    """Return the start and the value of the number that ends at `end`: "1.5", "twenty five", "two and a half"."""
    if end > limit and _NUMBER.fullmatch(words[end - 1]):
        return end - 1, float(words[end - 1].replace(",", "."))
    if not (last := _phrase_before(words, end, "number", limit)):
        return None
    start, value = last[0], float(last[1])
    joiner = _word(words, start - 1)
    earlier = _number_before(words, start - (joiner in ("and", "point")), limit)
    if earlier and joiner == "point" and value < 10:
        return earlier[0], earlier[1] + value / 10
    if earlier and words[earlier[0]] not in ("a", "an"):
        adds = value < 1 if joiner == "and" else earlier[1] >= 20 and earlier[1] % 10 == 0 and earlier[1] > value
        return (earlier[0], earlier[1] + value) if adds else (start, value)
    return start, value


def _remainder(words: Sequence[str], start: int, scale: float) -> tuple[int, float]:
    """Read the rest of "a metre and a half" or "5 feet 6 inches". Return where it ends, and its metres."""
    if list(words[start : start + 3]) == ["and", "a", "half"]:
        return start + 3, scale / 2
    smaller = float(_table("unit").get((_word(words, start + 1),), scale))
    if smaller < scale and (number := _number_before(words, start + 1, start)):
        return start + 2, number[1] * smaller
    return start, 0.0


def _lead(words: Sequence[str], start: int, limit: int) -> tuple[int, Comparison, list[str]]:
    """Read back from a number. Return where its measure begins, its comparison and the quantities that it names."""
    comparison, quantities = "", list[str]()
    while True:
        compared = None if quantities else _phrase_before(words, start, "comparison", limit)
        named = _phrase_before(words, start, "quantity", limit)
        if not (found := compared or named or _phrase_before(words, start, "linking", limit)):
            break
        comparison = comparison or (compared[1] if compared else "")
        is_verb = words[start - 1] in ("stands", "standing", "rises", "reaches")
        quantities += [named[1]] if named and not (is_verb and quantities) else []
        start = found[0]
    return start, cast(Comparison, comparison or "about"), quantities


def _tail(words: Sequence[str], end: int) -> tuple[int, list[str]]:
    """Read on from a unit. Return where its measure ends, and the quantities that it names."""
    quantities: list[str] = []
    while True:
        start = (
            end + 2 * (list(words[end : end + 2]) == ["in", "both"]) + bool(quantities and _word(words, end) == "and")
        )
        phrases = (tuple(words[start : start + length]) for length in range(_MAX_PHRASE_WORDS, 0, -1))
        phrase = next((each for each in phrases if each in _table("quantity") and each[-1] != "than"), None)
        if not phrase or phrase[0] in ("stands", "standing") or (quantities and _kind(words, start + 1) == "func"):
            return end, quantities
        quantities.append(_table("quantity")[phrase])
        end = start + len(phrase)


def _names_size(words: Sequence[str], start: int, end: int) -> bool:
    """Return True for "a height of 1 m near the door", and False for "stands 1 m from the door"."""
    return not {"height", "length", "width", "depth", "diameter", "taller", "longer", "wider"}.isdisjoint(
        words[start:end]
    )


def _phrase_before(words: Sequence[str], end: int, section: str, limit: int) -> tuple[int, str] | None:
    """Return the start and the meaning of a section's longest phrase that ends at `end`."""
    table = _table(section)
    starts = range(max(limit, end - _MAX_PHRASE_WORDS), end)
    return next(((start, table[tuple(words[start:end])]) for start in starts if tuple(words[start:end]) in table), None)


def _word(words: Sequence[str], index: int) -> str:
    return words[index] if 0 <= index < len(words) else ""


def _kind(words: Sequence[str], index: int) -> str:
    return grammar().get((_word(words, index),), ("",))[0]


@cache
def _table(section: str) -> dict[Phrase, str]:
    return phrase_table("measures.yaml", section)
