"""Reads a reply that gives the number of an object. Questions, markers and pictures show these numbers."""

import re

from ground3d.language.label_match import corefer
from ground3d.language.lexicon import words
from ground3d.scene import Scene

_NUMBER = r"(?:(?:with )?(?:number|id) |#)?([0-9]{1,18})"


def id_chosen(text: str, scene: Scene) -> int | None:
    """Return the id in "13", "number 13" or "chair 13". Any other word, as in "not 13" or "at 5", makes it None."""
    if not (match := re.fullmatch(rf"(?:the )?(.*?) ?\b{_NUMBER}", " ".join(words(text)))):
        return None
    name, number = match[1], int(match[2])
    labels = [item.label for item in scene.objects if item.id == number]
    names = [*labels, *(label for item in scene.objects if item.id == number for label, _ in item.scores)]
    is_its_name = all(any(word in words(each) or corefer(word, each) for each in names) for word in words(name))
    return number if is_its_name or not labels else None
