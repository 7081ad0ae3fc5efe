"""The questions that the node has asked lately, and which of them a command replies to."""

from dataclasses import replace
from threading import Lock
from time import monotonic

from ground3d import Scene
from ground3d.answer import Answer
from ground3d.dialogue.replies import reads_as_reply
from ground3d.errors import InputError
from ground3d_node.request import Finding, Outcome, Request

_MOST_OPEN = 100


class OpenQuestions:
    """A question closes once it is replied to, on "stop", and after `lifetime` seconds, so no old order comes back."""

    def __init__(self, lifetime: float) -> None:
        self._lifetime = lifetime
        self._open: dict[str, tuple[Answer, float]] = {}  # by request id, oldest first, with the time it closes
        self._last_on_topic = ""
        self._lock = Lock()

    def note(self, request: Request, outcome: Outcome) -> None:
        if not isinstance(outcome, Finding):
            return
        with self._lock:
            self._open.pop(outcome.reply_to, None)
            if request.reply_to is None:
                self._last_on_topic = request.id
            if outcome.answer.question:
                self._open[request.id] = replace(outcome.answer, evidence=None), monotonic() + self._lifetime
            if len(self._open) > _MOST_OPEN:
                del self._open[next(iter(self._open))]

    def close_all(self) -> None:
        with self._lock:
            self._open.clear()

    def replied_to(self, request: Request, scene: Scene) -> tuple[str, Answer | None]:
        """The request id and the answer whose question `request` replies to, if there is one."""
        with self._lock:
            key = self._last_on_topic if request.reply_to is None else request.reply_to
            answer, closes = self._open.get(key, (None, 0.0))
        if answer and monotonic() < closes and (request.reply_to or reads_as_reply(scene, request.command, answer)):
            return key, answer
        if request.reply_to:
            raise InputError(
                f"'reply_to' names no open question: {request.reply_to!r:.40}. A question closes once it is replied "
                f"to, or after {self._lifetime:g} s ('reply_timeout'). Send the whole command again."
            )
        return "", None
