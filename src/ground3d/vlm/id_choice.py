"""Constrains and reads the reply in which the VLM chooses an object's id (the paper's equations 4 and 10)."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass

from ground3d.errors import UnusableReplyError, one_line
from ground3d.vlm.chat import Reply, ReplyFormat, printable_line, without_reasoning

# Both forms are read by pattern, since the id comes first and still counts when the explanation is cut short.
_ID = re.compile(
    r"""(?: "(?:predicted_)?id" | predicted[ ]id ) [\s*"]{0,20} : [\s*"'`<\[#]{0,80} (?:(?:object|id)[ ]){0,2}
        (-?\d{1,20}) (?! \d | \.\d | [ ]?(?:,|/|or|and)[ ]?\d )""",
    re.IGNORECASE | re.VERBOSE,
)
_JSON_EXPLANATION = re.compile(r'"explanation"\s*:\s*"((?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*)')
_PLAIN_EXPLANATION = re.compile(r"explanation\**:\**(.*)", re.IGNORECASE | re.DOTALL)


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
