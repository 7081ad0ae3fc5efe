"""Words how a mention is said to look, as phrases for an image-text model: "light blue leather chair with wheels"."""

from dataclasses import dataclass

from ground3d.language.lexicon import grammar
from ground3d.language.query import Clause, Mention

COLOR_TRAITS = frozenset(
    (
        *("black", "white", "grey", "brown", "wooden", "beige", "red", "orange", "yellow", "green", "teal", "blue"),
        *("purple", "pink", "dark", "light", "colorful"),
    )
)
STATE_TRAITS = frozenset(("open", "closed"))  # a box only hints at these


@dataclass(frozen=True)
class Description:
    """Holds words of appearance that are checked together."""

    noun: str
    adjectives: tuple[str, ...]
    parts: tuple[str, ...]
    negated: bool

    @property
    def words(self) -> tuple[str, ...]:
        return (*self.adjectives, *self.parts)

    @property
    def phrase(self) -> str:
        """Return the words with their noun, as in "leather chair with arms"."""
        return " ".join([*self.adjectives, self.noun, *self._with_parts])

    @property
    def predicate(self) -> str:
        """Return the words as they follow "the chair is"."""
        return " ".join([*self.adjectives, *self._with_parts])

    @property
    def _with_parts(self) -> list[str]:
        return [f"with {' and '.join(self.parts)}"] if self.parts else []


def descriptions(mention: Mention, with_colors: bool = True) -> list[Description]:
    """Return what a mention is said to look like and what it is said not to, leaving out either if it has no words."""
    traits = STATE_TRAITS | COLOR_TRAITS if with_colors else STATE_TRAITS
    found = []
    for negated in (False, True):
        spoken = [clause.text for clause in spoken_traits(mention, traits) if clause.negated == negated]
        looks = [look for look in mention.looks if (look in mention.denied_looks) == negated]
        parts = tuple(look for look in looks if grammar().get(tuple(look.split())) == ("look", "part"))
        adjectives = tuple(word for word in dict.fromkeys([*spoken, *looks]) if word not in parts)
        if adjectives or parts:
            found.append(Description(mention.noun or "thing", adjectives, parts, negated))
    return found


def spoken_traits(mention: Mention, names: frozenset[str]) -> list[Clause]:
    """Return the mention's clauses that have one of these names, and were surely said of it."""
    return [clause for clause in mention.clauses if clause.name in names and clause.text and not clause.doubtful]
