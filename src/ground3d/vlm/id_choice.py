"""The reply to the VLM's second call (equations 4 and 10): which object is it?"""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass

from ground3d.errors import UnusableReplyError, one_line
from ground3d.vlm.chat import Reply, ReplyForm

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


def choice_form(offered: Collection[int]) -> ReplyForm:
    return ReplyForm(
        schema={
            "type": "object",
            "properties": {"id": {"type": "integer", "enum": list(offered)}, "explanation": {"type": "string"}},
            "required": ["id", "explanation"],
            "additionalProperties": False,
        },
        openings=tuple(f'{{"id": {object_id}, "explanation": "' for object_id in offered),
    )


def read_choice(reply: Reply, offered: Collection[int]) -> Choice:
    """Accepts `{"id": 3, "explanation": "..."}` and the paper's `Predicted ID: 3`."""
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


def without_reasoning(text: str) -> str:
    """A reasoning model weighs other answers before it gives its own."""
    return text.rpartition("</think>")[2].partition("<think>")[0]


def _explanation(text: str) -> str:
    if found := _JSON_EXPLANATION.search(text):
        text = json.loads(f'"{found[1]}"', strict=False)
    else:
        text = found[1] if (found := _PLAIN_EXPLANATION.search(text)) else ""
    return printable_line(text)


def printable_line(text: str) -> str:
    """Half a surrogate pair or a NUL can't be printed or put in a ROS message."""
    return one_line("".join(letter if letter.isprintable() else " " for letter in text), 2000)
