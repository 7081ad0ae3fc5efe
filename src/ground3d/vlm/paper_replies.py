"""Constrains and reads the VLM's two replies in the paper's modes: the command's nouns, and the chosen id."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import TypeGuard

from ground3d.errors import UnusableReplyError, one_line
from ground3d.language.lexicon import words
from ground3d.language.query import Query
from ground3d.vlm.chat import Prompt, Reply, ReplyFormat, escape_text, printable_line, without_reasoning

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
# Both forms are read by pattern, since the id comes first and still counts when the explanation is cut short.
_ID = re.compile(
    r"""(?: "(?:predicted_)?id" | predicted[ ]id ) [\s*"]{0,20} : [\s*"'`<\[#]{0,80} (?:(?:object|id)[ ]){0,2}
        (-?\d{1,20}) (?! \d | \.\d | [ ]?(?:,|/|or|and)[ ]?\d | [ *>]{0,3}\? )""",
    re.IGNORECASE | re.VERBOSE,
)
_ANSWER_FORM = re.compile(r'^\W*(?:json\W*)?(?:predicted[ _])?id\b|explanation[*"]*\s*:', re.IGNORECASE)
_JSON_EXPLANATION = re.compile(r'"explanation"\s*:\s*"((?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*)')
_PLAIN_EXPLANATION = re.compile(r"explanation\**:\**(.*)", re.IGNORECASE | re.DOTALL)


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


@dataclass(frozen=True)
class Choice:
    object_id: int
    explanation: str


def choice_form(offered: Collection[int]) -> ReplyFormat:
    properties = {"id": {"type": "integer", "enum": list(offered)}, "explanation": {"type": "string"}}
    return ReplyFormat.of(properties, (f'{{"id": {object_id}, "explanation": "' for object_id in offered))


def read_choice(reply: Reply, offered: Collection[int]) -> Choice:
    """Return the choice in `{"id": 3, "explanation": "..."}` or in the paper's `Predicted ID: 3`."""
    text = without_reasoning(reply.text)
    if not text.strip():
        raise UnusableReplyError("The VLM's reply was empty.")
    # A reply that breaks off before it takes the form that was asked for is still reasoning.
    if reply.cut_short and not _ANSWER_FORM.search(text):
        raise UnusableReplyError(f"The VLM's reply broke off before its answer: {one_line(text, 80)!r}.")
    # A number at the very end of a reply that was cut short may have lost digits.
    named = {int(found[1]) for found in _ID.finditer(text) if not (reply.cut_short and found.end() == len(text))}
    if len(named) != 1:
        raise UnusableReplyError(f"The VLM's reply names no single id: {one_line(text, 80)!r}.")
    (object_id,) = named
    if object_id not in offered:
        raise UnusableReplyError(f"The VLM chose id {object_id}, which was not offered.")
    return Choice(object_id, _explanation(text) or "The VLM gave no reason.")


def _explanation(text: str) -> str:
    if found := _JSON_EXPLANATION.search(text):
        text = json.loads(f'"{found[1]}"', strict=False)
    else:
        text = found[1] if (found := _PLAIN_EXPLANATION.search(text)) else ""
    return printable_line(text)
