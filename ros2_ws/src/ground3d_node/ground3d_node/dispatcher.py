"""Takes commands from the topic and the action alike, and queues, refuses or cancels them."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from math import inf
from time import time
from typing import Any

from rclpy.node import Node

from ground3d.errors import InputError
from ground3d.integration.command_handler import CommandHandler, with_renaming_done
from ground3d.integration.commands import (
    STALL_SECONDS,
    BusyError,
    CanceledError,
    CommandQueue,
    Outcome,
    Request,
    Response,
    StoppedError,
    read_halt,
)
from ground3d.integration.live_scene import SceneState
from ground3d_node.parameters import NodeSettings
from ground3d_node.scene_inputs import SceneInputs


class Dispatcher:
    """Sees that each command is published with one outcome, and no order after a halt that was sent later.

    It runs in the executor, and only `close` waits. `catch_up` waits until all commands that have arrived are read.
    """

    def __init__(
        self,
        node: Node,
        settings: NodeSettings,
        handler: CommandHandler,
        inputs: SceneInputs,
        publish: Callable[[Request, Outcome], None],
        catch_up: Callable[[], None],
    ) -> None:
        self._node, self._handler, self._inputs = node, handler, inputs
        self._publish, self._timeout = publish, settings.command_timeout
        self.queue = CommandQueue(self._finish, settings.max_queued_commands)
        self.is_active = False
        self._catch_up, self._epoch, self._halted_at = catch_up, 0, -inf

    def activate(self) -> None:
        self.is_active = True

    def deactivate(self) -> None:
        self.is_active = False
        self._cancel_all("The node was deactivated.")

    def close(self, timeout: float) -> None:
        self.is_active = False
        self.queue.close(timeout)

    def submit(self, command: str, sent: tuple[float, float], timeout: float = 0.0, **fields: Any) -> Request:
        """Start a request, with any further `fields` of it. A `timeout` of 0 means the node's 'command_timeout'.

        `sent` holds the earliest and the latest time on the wall clock at which the command may have been sent. An
        order counts from the first and a halt from the second, so that in doubt the halt wins.
        """
        received, now = self._node.get_clock().now().to_msg(), time()
        earliest, latest = sent
        is_overtaken = earliest < self._halted_at <= now  # if the clock was set back, the two can't be compared
        fields |= {"follows_epoch": self._epoch, "delivery": (now - earliest) * (now - earliest > STALL_SECONDS)}
        if read_halt(command):
            self._epoch, self._halted_at = self._epoch + 1, min(max(self._halted_at, latest), now)
        fields["epoch"] = None if is_overtaken else self._epoch
        request = Request.start(command, timeout if timeout > 0 else self._timeout, received=received, **fields)
        if request.intent == "stop":
            self._cancel_all("A later command said to stop.")
            self._finish(request, StoppedError("Stopped. No earlier command is left to be answered."))
        elif timeout < 0:
            self._finish(request, InputError(f"A timeout can't be {timeout:g} s. Give 0 for the node's own."))
        elif not self.is_active:
            self._finish(request, BusyError("The node is not active. Send the command again once it is."))
        else:
            request.on_stage("queue")
            self.queue.submit(request, lambda: partial(self._answer, request, self._inputs.state_for(command)))
        return request

    def cancel(self, request: Request) -> None:
        self.queue.end(request, CanceledError("Its client canceled it."))

    def _answer(self, request: Request, state: Future[SceneState]) -> Response:
        """Answer a request in the queue's thread. A stop may still be unread, so an order waits for the executor."""
        response = self._handler.answer(request, state)
        if _moves(response):
            self._catch_up()
        return response if request.result.done() else with_renaming_done(response, self._inputs.live)

    def _cancel_all(self, reason: str) -> None:
        self.queue.cancel_all(reason)
        self._handler.questions.close_all()

    def _finish(self, request: Request, outcome: Outcome) -> None:
        self._handler.questions.record(request, outcome)
        if _moves(outcome) and request.epoch != self._epoch:
            outcome = CanceledError("A stop came after the command.")
        self._publish(request, outcome)


def _moves(outcome: Outcome) -> bool:
    return isinstance(outcome, Response) and (outcome.answer.intent, outcome.answer.status) == ("go", "found")
