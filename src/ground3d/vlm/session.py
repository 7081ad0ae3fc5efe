"""Opens the VLM that the settings name, and times and counts the calls that one command makes to it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from ground3d.errors import PromptOverflowError, UnusableReplyError
from ground3d.settings import Settings
from ground3d.timing import Stopwatch
from ground3d.vlm.chat import Prompt, Reply, Vlm
from ground3d.vlm.in_process import InProcessVlm

_Result = TypeVar("_Result")


def is_served(settings: Settings) -> bool:
    """Return whether the 'vlm' setting is a server's URL."""
    return settings.vlm.strip().lower().startswith(("http://", "https://"))


def open_vlm(settings: Settings) -> Vlm:
    """Return the VLM that the settings name. Nothing is loaded or contacted yet."""
    if is_served(settings):
        from ground3d.vlm.server import ServerVlm  # openai is slow to import

        return ServerVlm(settings)
    return InProcessVlm(settings)


@dataclass
class Usage:
    """Counts the VLM calls that one command made, and their tokens."""

    calls: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0


@dataclass(frozen=True)
class VlmSession:
    """Makes one command's VLM calls. Each gets the sooner of its own deadline and the command's."""

    vlm: Vlm
    settings: Settings
    watch: Stopwatch
    usage: Usage = field(default_factory=Usage)

    def context_tokens(self) -> int:
        with self.watch.stage("connect"):
            return min(self.vlm.connect(self.watch.seconds_left), self.settings.context_tokens)

    def ask(self, stage: str, prompt: Prompt, read: Callable[[Reply], _Result]) -> _Result:
        self.usage.calls += 1
        with self.watch.stage(stage):
            reply = self.vlm.ask(prompt, min(self.watch.seconds_left, self.settings.vlm_timeout))
        self.usage.prompt_tokens += reply.prompt_tokens
        self.usage.reply_tokens += reply.reply_tokens
        try:
            return read(reply)
        except UnusableReplyError as error:
            if prompt.letters or not reply.cut_short:  # a vote is given few tokens on purpose
                raise
            # The reply was cut short before its own limit, so the context was full.
            if reply.reply_tokens < self.settings.reply_tokens:
                raise PromptOverflowError("The prompt left the VLM too few tokens for its reply.") from None
            raise UnusableReplyError(f"{error} It used up all {reply.reply_tokens} of 'reply_tokens'.") from None
