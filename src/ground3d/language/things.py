"""Rates how well the words of a description, such as "keeps food cold", suit each label, by data/things.yaml."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from math import log

from ground3d.language.label_match import canonical_names
from ground3d.language.lexicon import read_data, singular, stems

_LESSER_WEIGHT = 0.5
_IRREGULAR = {"sat": "sit", "kept": "keep", "slept": "sleep", "lying": "lie", "worn": "wear", "hung": "hang"}
_IRREGULAR |= {"thrown": "throw", "written": "write", "held": "hold", "dried": "dry", "disposal": "dispose"}


@lru_cache(maxsize=16384)
def root(word: str) -> str:
    """Return a word without its ending, so that "store", "stores" and "storing" are equal. It need not be a word."""
    word = singular(_IRREGULAR.get(word, word))
    for ending in ("ing", "ed"):
        if word.endswith(ending) and len(word) > len(ending) + 2:
            word = word.removesuffix(ending)
    word = word.removesuffix("e") if len(word) > 3 else word
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


def keywords_in(words: Sequence[str]) -> list[str]:
    """Return the roots of the words, and of each two that stand together or around one other: "throw it away"."""
    roots = list(map(root, words))
    return [*roots, *map("_".join, pairwise(roots)), *map("_".join, zip(roots, roots[2:], strict=False))]


def is_keyword(keyword: str) -> bool:
    """Return whether anything has this keyword, which is a root or two joined by "_"."""
    return keyword in _rarity()


def rate(keywords: Mapping[str, float], labels: Iterable[str]) -> dict[str, float]:
    """Return the fit of each label that any keyword suits. A keyword counts by its weight, and more if it is rare."""
    rarity = _rarity()
    fits = {
        label: sum(weight * rarity[word] * entry[word] for word, weight in keywords.items() if word in entry)
        for label in labels
        if (entry := entry_of(label))
    }
    return {label: fit for label, fit in fits.items() if fit}


@lru_cache(maxsize=4096)
def entry_of(label: str) -> dict[str, float]:
    """Return the weight of each keyword of a label. It is empty if the file knows no such thing."""
    written = stems(label)
    endings = [" ".join(written[start:]) for start in range(len(written))]
    names = (name for ending in endings for name in (ending, *canonical_names(ending)[:1]))
    # The head noun of "case of water bottles" comes first.
    beginnings = (" ".join(written[:end]) for end in range(len(written) - 1, 0, -1))
    return next((entries()[name] for name in (*names, *beginnings) if name in entries()), {})


@cache
def entries() -> dict[str, dict[str, float]]:
    table: dict[str, dict[str, float]] = {}
    for names, listed in read_data("things.yaml").items():
        telling, _, lesser = listed.partition(";")
        weights = dict.fromkeys(lesser.split(), _LESSER_WEIGHT) | dict.fromkeys(telling.split(), 1.0)
        entry = {"_".join(map(root, word.split("_"))): weight for word, weight in weights.items()}
        table |= {" ".join(stems(name)): entry for name in names.split(",")}
    return table


@cache
def _rarity() -> dict[str, float]:
    distinct = {id(entry): entry for entry in entries().values()}.values()
    counts = Counter(word for entry in distinct for word in entry)
    return {word: log(1 + len(distinct) / count) for word, count in counts.items()}
