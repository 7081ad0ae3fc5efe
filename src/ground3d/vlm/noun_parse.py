"""Asks the VLM for a command's target and anchor nouns, and reads its reply (the paper's equation 2)."""

import json
import re
from dataclasses import dataclass
from typing import TypeGuard

from ground3d.errors import UnusableReplyError, one_line
from ground3d.language.query import Query
from ground3d.language.words import words
from ground3d.vlm.chat import Prompt, Reply, ReplyFormat, escape_text, without_reasoning

_SYSTEM = "You read descriptions of objects in a room and name the kinds of object that they mention."
_INSTRUCTION = """\
A description singles out one object, the target. It may locate it by other objects, the anchors.
Name the kind of each with a short singular noun, without colours, sizes or positions. Reply in JSON alone.

Description: the red mug between the two laptops, under a shelf
{"target": "mug", "anchors": ["laptop", "shelf"]}

Description: facing the sink, pick the taller trash can
{"target": "trash can", "anchors": ["sink"]}

Description: the smallest pillow
{"target": "pillow", "anchors": []}

Description: """
_PROPERTIES = {"target": {"type": "string"}, "anchors": {"type": "array", "items": {"type": "string"}}}
_FORM = ReplyFormat.of(_PROPERTIES, ['{"target": "'])
_FLAT_OBJECT = re.compile(r"\{[^{}]*\}")


@dataclass(frozen=True)
class NounParse:
    """Holds the nouns by which a command names its target and its anchors."""

    target: str | None
    anchors: tuple[str, ...] = ()

    @classmethod
    def of(cls, query: Query) -> "NounParse":
        """Take the nouns from a query of our own parser."""
        return cls(query.target.noun, tuple(dict.fromkeys(anchor.noun for anchor in query.anchors() if anchor.noun)))


def parse_prompt(command: str, constrained: bool) -> Prompt:
    return Prompt(_SYSTEM, _INSTRUCTION + escape_text(command), form=_FORM if constrained else None)


def read_parse(reply: Reply) -> NounParse:
    """Read the first JSON object that names a target. An unconstrained model wraps it in prose or a code fence."""
    for json_object in _FLAT_OBJECT.findall(without_reasoning(reply.text)):
        try:
            fields = {key.lower(): value for key, value in json.loads(json_object).items()}
        except (ValueError, RecursionError):
            continue
        target, anchors = fields.get("target"), fields.get("anchors", fields.get("anchor"))
        if _is_name(target):
            return NounParse(target, tuple(filter(_is_name, anchors if isinstance(anchors, list) else [anchors])))
    raise UnusableReplyError(f"The VLM's parse names no target: {one_line(reply.text, 80)!r}.")


def _is_name(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and bool(words(value))
