"""What is said to a VLM and by it, wherever it runs."""

import re
from dataclasses import dataclass, field
from typing import Any, Protocol

from ground3d.geometry.arrays import Image

# Control tokens open with one of two brackets: <|im_end|>, <image>, </s>, [INST].
_OPENING_BRACKET = re.compile(r"[<\[](?! )")
# The pieces that Qwen2's tokenizer seldom splits further. It takes digits one at a time.
_PIECE = re.compile(r" ?[A-Za-z][a-z]{0,6}| ?[!-/:-@\[-`{-~]{1,2}|[\x00-\x7f]")
_QWEN_PATCH = 28
_CHAT_FRAME_TOKENS = 32


@dataclass(frozen=True)
class ReplyForm:
    """One constraint, stated in the two ways that it can be enforced."""

    schema: dict[str, Any]  # a JSON schema, for a server
    openings: tuple[str, ...]  # for a model in process: its reply starts with one of these


@dataclass(frozen=True, eq=False)
class Prompt:
    system: str
    text: str
    images: tuple[Image, ...] = ()
    form: ReplyForm | None = None
    letters: tuple[str, ...] = ()  # if any, the reply is to be one of these, in one token


@dataclass(frozen=True)
class Reply:
    text: str
    cut_short: bool = False  # it ran out of tokens
    prompt_tokens: int = 0  # 0 where a server does not say
    reply_tokens: int = 0
    first_token: dict[str, float] = field(default_factory=dict)  # log-probabilities of the likeliest, if known


class Vlm(Protocol):
    """Both methods return within `seconds`, raise only Ground3dError, and may be called from many threads."""

    def connect(self, seconds: float) -> int:
        """Get ready, and say how many tokens a prompt and its reply may have together."""

    def ask(self, question: Prompt, seconds: float) -> Reply: ...


def as_text(words: str) -> str:
    """A user's words on one line, with nothing left in them that a tokenizer would take for a control token."""
    line = " ".join(words.encode(errors="replace").decode().split())
    return _OPENING_BRACKET.sub(r"\g<0> ", line)


def estimate_tokens(question: Prompt) -> int:
    """A little more than Qwen2-VL would count. It needs no tokenizer, which most servers don't offer."""
    text = question.system + question.text
    non_ascii_bytes = len(text.encode()) - len(text.encode("ascii", "ignore"))
    patches = sum(
        round(image.shape[0] / _QWEN_PATCH) * round(image.shape[1] / _QWEN_PATCH) for image in question.images
    )
    return len(_PIECE.findall(text)) + non_ascii_bytes + patches + _CHAT_FRAME_TOKENS
