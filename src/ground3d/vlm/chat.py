"""Defines the `Vlm` protocol and its `Prompt` and `Reply`, and cleans the text that goes in and comes out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Protocol

from ground3d.errors import one_line, printable
from ground3d.geometry.arrays import Image

# Control tokens open with one of two brackets: <|im_end|>, <image>, </s>, [INST].
_OPENING_BRACKET = re.compile(r"[<\[](?! )")
# The pieces that Qwen2's tokenizer seldom splits further. It takes digits one at a time.
_PIECE = re.compile(r" ?[A-Za-z][a-z]{0,6}| ?[!-/:-@\[-`{-~]{1,2}|[\x00-\x7f]")
_QWEN_PATCH = 28
_CHAT_FRAME_TOKENS = 32


@dataclass(frozen=True)
class ReplyFormat:
    """Constrains a reply: by a JSON schema on a server, or by allowed prefixes for a model in process."""

    schema: dict[str, Any]  # a JSON schema, for a server
    prefixes: tuple[str, ...]  # for a model in process: its reply starts with one of these

    @classmethod
    def of(cls, properties: dict[str, Any], prefixes: Iterable[str]) -> "ReplyFormat":
        """Return the format of a JSON object that has exactly these properties."""
        schema = {"type": "object", "properties": properties, "required": [*properties], "additionalProperties": False}
        return cls(schema, tuple(prefixes))


@dataclass(frozen=True, eq=False)
class Prompt:
    system: str
    text: str
    images: tuple[Image, ...] = ()
    form: ReplyFormat | None = None
    letters: tuple[str, ...] = ()  # if any, the reply is to be one of these, in one token


@dataclass(frozen=True)
class Reply:
    text: str
    cut_short: bool = False  # it ran out of tokens
    prompt_tokens: int = 0  # 0 where a server does not say
    reply_tokens: int = 0
    # Log-probabilities, if known: of the token that the reply opens with, and then of its rivals.
    first_token: dict[str, float] = field(default_factory=dict)


class Vlm(Protocol):
    """Answers prompts. Its methods return within `seconds`, raise only Ground3dError, and are thread-safe."""

    def connect(self, seconds: float) -> int:
        """Load or contact the model, and return how many tokens a prompt and its reply may have together."""

    def model_name(self, seconds: float) -> str:
        """Return the name of the model that answers."""

    def ask(self, prompt: Prompt, seconds: float) -> Reply: ...


def escape_text(text: str) -> str:
    """Return a user's text on one line, with nothing that a tokenizer would take for a control token."""
    line = " ".join(text.encode(errors="replace").decode().split())
    return _OPENING_BRACKET.sub(r"\g<0> ", line)


def estimate_tokens(prompt: Prompt) -> int:
    """Return a little more than Qwen2-VL would count. It needs no tokenizer, which most servers don't offer."""
    text = prompt.system + prompt.text
    non_ascii_bytes = len(text.encode()) - len(text.encode("ascii", "ignore"))
    patches = sum(round(image.shape[0] / _QWEN_PATCH) * round(image.shape[1] / _QWEN_PATCH) for image in prompt.images)
    return len(_PIECE.findall(text)) + non_ascii_bytes + patches + _CHAT_FRAME_TOKENS


def without_reasoning(text: str) -> str:
    """Drop the <think> block, in which a reasoning model weighs other answers before it gives its own."""
    return text.rpartition("</think>")[2].partition("<think>")[0]


def printable_line(text: str) -> str:
    """Return `text` as one printable line. Half a surrogate pair or a NUL can't go in a ROS message."""
    return one_line(printable(text), 2000)
