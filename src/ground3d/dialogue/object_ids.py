"""Reads the number of an object, as in "lamp 18". Questions, markers and pictures show these numbers."""

import re

from ground3d.answer import Candidate, Decision
from ground3d.dialogue.turn import Turn
from ground3d.language.label_match import corefer
from ground3d.language.lexicon import words
from ground3d.language.parser import parse
from ground3d.scene.scene import Scene
from ground3d.scoring.naming import describe
from ground3d.scoring.scores import vocabulary_of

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


def order_by_id(command: str, scene: Scene) -> Turn | None:
    """Return the turn of an order such as "go to lamp 18", or None if it gives no object's name and number."""
    if not (match := re.search(rf"(\w+) {_NUMBER}(?=\W*(?:please)?\W*$)", command, re.IGNORECASE)):
        return None
    item = next((item for item in scene.objects if item.id == int(match[2])), None)
    query = parse(command[: match.end(1)] + command[match.end() :], vocabulary_of(scene))
    if not item or query.anchors() or not corefer(query.target.noun, item.label) or query.intent != "go":
        return None
    if id_chosen(f"{match[1]} {item.id}", scene) is None:
        return None
    explanation = f"The command names {describe(item, with_id=True)}."
    decision = Decision(status="found", candidates=(Candidate.of(item, 1.0),), explanation=explanation)
    return Turn("go", query, decision)
