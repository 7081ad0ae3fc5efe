"""Step three of parsing: put turns of phrase into their plainest form."""

from ground3d.language.lexicon import sense
from ground3d.language.noun_phrases import NounPhrase, Part, part_at
from ground3d.language.tokenizer import STOP, Token

_CONTACT = ("link:on", "link:at", "link:in", "link:beside")
_OPENERS = ("joint:stop", "joint:comma", "joint:and", "joint:but")
_PLACING = ("link", "joint:to", "joint:from", "joint:of")


def rewrite(parts: list[Part]) -> list[Part]:
    for step in (_corrected, _without_errands, _owners_last, _superlatives_joined, _walls_named, _views_settled):
        parts = step(parts)
    return _subjects_first(parts)


def _corrected(parts: list[Part]) -> list[Part]:
    """Turn "the sofa, no wait, the desk" into "the desk"."""
    for at in reversed(range(len(parts))):
        phrases_after = (part for part in parts[at:] if part.among("phrase"))
        if parts[at].among("joint:correction") and _is_named(next(phrases_after, STOP)):
            return parts[at + 1 :]
    return parts


def _without_errands(parts: list[Part]) -> list[Part]:
    """In "fetch the cup and put it on the desk", the desk says nothing of where the cup is."""
    kept, on_errand = [], False
    for part in parts:
        on_errand = part.among("joint:errand") or (on_errand and not part.among("joint:stop"))
        kept += [] if on_errand else [part]
    return kept


def _owners_last(parts: list[Part]) -> list[Part]:
    """Turn "the desk's lamp" into "the lamp of the desk"."""
    parts = list(parts)
    for at, part in enumerate(parts):
        owner, owned = part_at(parts, at - 1), part_at(parts, at + 1)
        is_bare = isinstance(owned, NounPhrase) and not owned.article
        if isinstance(part, Token) and part.text == "s" and is_bare and _is_named(owner) and _is_named(owned):
            parts[at - 1 : at + 2] = owned, Token("link", "with", "of"), owner
    return parts


def _superlatives_joined(parts: list[Part]) -> list[Part]:
    """Turn "the closest chair to the door" into "the chair closest to the door"."""
    parts = list(parts)
    for at, part in enumerate(parts):
        other = part_at(parts, at + 2)
        if not isinstance(part, NounPhrase) or not isinstance(other, NounPhrase) or other.headless:
            continue
        for clause in part.clauses:
            if (link := sense("with an object", clause.name)) and parts[at + 1].among("joint:to", "joint:from"):
                part.clauses = [kept for kept in part.clauses if kept is not clause]
                parts[at + 1] = Token("link", link)
    return parts


def _walls_named(parts: list[Part]) -> list[Part]:
    """A wall is known by what is on it: "on the wall with the clock" is "in line with the clock"."""
    kept: list[Part] = []
    for at, part in enumerate(parts):
        wall, link, thing = part_at(kept, len(kept) - 1), part_at(kept, len(kept) - 2), part_at(parts, at + 1)
        is_wall = isinstance(wall, NounPhrase) and wall.noun == "wall" and link.among("link", "view")
        if not (is_wall and part.among("link:with") and _is_named(thing)):
            kept.append(part)
        elif link.among(*_CONTACT):
            kept[-2:] = [Token("link", "in_line")]
        else:
            kept.pop()
    return kept


def _views_settled(parts: list[Part]) -> list[Part]:
    """The speaker faces the bed in "facing the bed, the lamp", and the object does in "the chair facing the bed"."""
    parts = list(parts)
    of_speaker = True
    for at, part in enumerate(parts):
        before = part_at(parts, at - 1)
        if part.among("joint:stop", "joint:when", "phrase:speaker") or before.among("joint:comma"):
            new_subject = isinstance(part, NounPhrase) and part.stand_in != "speaker"
            of_speaker = not new_subject and not part.among("joint:is", "joint:that")
        elif isinstance(part, NounPhrase) and not before.among("view", *_PLACING):
            of_speaker &= part.headless
        if isinstance(part, Token) and part.among("view") and not of_speaker:
            if part.meaning == "standing":
                parts[at] = Token("joint", "that")
            elif part.meaning != "entering" and not part.text.startswith(("look", "view")):
                parts[at] = Token("link", "facing" if part.meaning == "facing" else "backing", part.text)
        elif part.among("link") and before.among("joint:is") and part_at(parts, at - 2).among("phrase:speaker"):
            parts[at - 1] = Token("view", "standing", "standing")  # "if you are in the kitchen"
    return parts


def _subjects_first(parts: list[Part]) -> list[Part]:
    """Turn "below it is a copier" into "there is a copier below it"."""
    kept: list[Part] = []
    start: int | None = 0  # of the places that open this clause; None once it has a subject
    for at, part in enumerate(parts):
        before = part_at(parts, at - 1)
        is_late_subject = _is_named(part) and before.among("joint:is")
        if start is not None and is_late_subject and any(place.among("link", "joint:to") for place in kept[start:]):
            places = [place for place in kept[start:] if not place.among("joint:is", "joint:there", "joint:comma")]
            kept[start:] = [Token("joint", "there"), Token("joint", "is"), part, *places]
            start = None
            continue
        kept.append(part)
        if part.among("joint:stop") or (start is None and part.among(*_OPENERS)):
            start = len(kept)
        elif part.among("view") or (part.among("phrase") and not before.among(*_PLACING) and not _is_bare(part)):
            start = None
    return kept


def _is_named(part: Part) -> bool:
    return isinstance(part, NounPhrase) and bool(part.noun)


def _is_bare(part: Part) -> bool:
    return isinstance(part, NounPhrase) and part.headless and not part.clauses
