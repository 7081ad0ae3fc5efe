"""Where commands come in, from the topic and from the action alike."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

from rclpy.node import Node

from ground3d.errors import InputError
from ground3d.language.intent import intent_of
from ground3d.timing import Stopwatch
from ground3d_node.answerer import Answerer
from ground3d_node.command_queue import CommandQueue
from ground3d_node.parameters import NodeSettings
from ground3d_node.questions import OpenQuestions
from ground3d_node.request import BusyError, CanceledError, Outcome, Request, StoppedError
from ground3d_node.scene_feed import Moment

_LONGEST_READ = 2000  # characters; this thread also serves "stop" and cancel, so it must never be long about it


class Desk:
    """Its methods run in the executor, and none of them waits."""

    def __init__(
        self,
        node: Node,
        settings: NodeSettings,
        answerer: Answerer,
        questions: OpenQuestions,
        moment: Callable[[str], Future[Moment]],
        publish: Callable[[Request, Outcome], None],
    ) -> None:
        self._node, self._answerer, self._questions = node, answerer, questions
        self._moment, self._publish, self._timeout = moment, publish, settings.command_timeout
        self.queue = CommandQueue(self._finish, settings.max_queued_commands)
        self.is_active = False

    def activate(self) -> None:
        self.is_active = True

    def deactivate(self) -> None:
        self.is_active = False
        self._call_off("The node was deactivated.")

    def close(self, patience: float) -> None:
        self.is_active = False
        self.queue.close(patience)

    def take(self, command: str, timeout: float = 0.0, **fields: Any) -> Request:
        """A `timeout` of 0 is the node's. The fields are further ones of the request."""
        request = Request(
            command=command,
            intent=intent_of(command[:_LONGEST_READ]),
            received=self._node.get_clock().now().to_msg(),
            watch=Stopwatch(timeout if timeout > 0 else self._timeout),
            **fields,
        )
        if request.intent == "stop":
            self._call_off("A later command said to stop.")
            self._finish(request, StoppedError("Stopped. No earlier command is left to be answered."))
        elif timeout < 0:
            self._finish(request, InputError(f"A timeout can't be {timeout:g} s. Give 0 for the node's own."))
        elif not self.is_active:
            self._finish(request, BusyError("The node is not active. Send the command again once it is."))
        else:
            request.on_stage("queue")
            self.queue.submit(request, lambda: partial(self._answerer.answer, request, self._moment(command)))
        return request

    def cancel(self, request: Request) -> None:
        self.queue.end(request, CanceledError("Its client canceled it."))

    def _call_off(self, why: str) -> None:
        self.queue.cancel_all(why)
        self._questions.close_all()

    def _finish(self, request: Request, outcome: Outcome) -> None:
        self._questions.note(request, outcome)
        self._publish(request, outcome)
