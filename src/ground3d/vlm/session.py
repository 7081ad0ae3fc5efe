"""The VLM calls of one command."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from ground3d.errors import PromptOverflowError, UnusableReplyError
from ground3d.settings import Settings
from ground3d.timing import Stopwatch
from ground3d.vlm.chat import Prompt, Reply, Vlm

_Read = TypeVar("_Read")


def is_served(settings: Settings) -> bool:
    return settings.vlm.strip().lower().startswith(("http://", "https://"))


def open_vlm(settings: Settings) -> Vlm:
    """Nothing is loaded or contacted yet."""
    if is_served(settings):
        from ground3d.vlm.server import ServerVlm  # openai is slow to import

        return ServerVlm(settings)
    from ground3d.vlm.in_process import InProcessVlm

    return InProcessVlm(settings)


@dataclass
class Usage:
    """The number of VLM calls that one command made, and their tokens."""

    calls: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0


@dataclass(frozen=True)
class VlmSession:
    """Every call passes through `ask`, and gets the sooner of its own deadline and the command's."""

    vlm: Vlm
    settings: Settings
    watch: Stopwatch
    usage: Usage = field(default_factory=Usage)

    def context_tokens(self) -> int:
        with self.watch.stage("connect"):
            return min(self.vlm.connect(self.watch.seconds_left), self.settings.context_tokens)

    def ask(self, stage: str, question: Prompt, read: Callable[[Reply], _Read]) -> _Read:
        self.usage.calls += 1
        with self.watch.stage(stage):
            reply = self.vlm.ask(question, min(self.watch.seconds_left, self.settings.vlm_timeout))
        self.usage.prompt_tokens += reply.prompt_tokens
        self.usage.reply_tokens += reply.reply_tokens
        try:
            return read(reply)
        except UnusableReplyError as error:
            if not reply.cut_short:
                raise
            if reply.reply_tokens < self.settings.reply_tokens:  # so it was the context that ran out
                raise PromptOverflowError("The prompt left the VLM too few tokens for its reply.") from None
            raise UnusableReplyError(f"{error} It used up all {reply.reply_tokens} of 'reply_tokens'.") from None
