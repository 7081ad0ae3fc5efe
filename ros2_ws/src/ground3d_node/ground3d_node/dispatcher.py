"""Takes commands from the topic and the action alike, and queues, refuses or cancels them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.node import Node

from ground3d.errors import InputError
from ground3d.integration.command_handler import CommandHandler
from ground3d.integration.commands import BusyError, CanceledError, CommandQueue, Outcome, Request, StoppedError
from ground3d_node.parameters import NodeSettings
from ground3d_node.scene_inputs import SceneInputs


class Dispatcher:
    """Sees that each command is published with one outcome. It runs in the executor, and only `close` waits."""

    def __init__(
        self,
        node: Node,
        settings: NodeSettings,
        handler: CommandHandler,
        inputs: SceneInputs,
        publish: Callable[[Request, Outcome], None],
    ) -> None:
        self._node, self._handler, self._inputs = node, handler, inputs
        self._publish, self._timeout = publish, settings.command_timeout
        self.queue = CommandQueue(self._finish, settings.max_queued_commands)
        self.is_active = False

    def activate(self) -> None:
        self.is_active = True

    def deactivate(self) -> None:
        self.is_active = False
        self._cancel_all("The node was deactivated.")

    def close(self, timeout: float) -> None:
        self.is_active = False
        self.queue.close(timeout)

    def submit(self, command: str, timeout: float = 0.0, **fields: Any) -> Request:
        """Start a request, with any further `fields` of it. A `timeout` of 0 means the node's 'command_timeout'."""
        received = self._node.get_clock().now().to_msg()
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
            self.queue.submit(request, lambda: partial(self._handler.answer, request, self._inputs.state_for(command)))
        return request

    def cancel(self, request: Request) -> None:
        self.queue.end(request, CanceledError("Its client canceled it."))

    def _cancel_all(self, reason: str) -> None:
        self.queue.cancel_all(reason)
        self._handler.questions.close_all()

    def _finish(self, request: Request, outcome: Outcome) -> None:
        self._handler.questions.record(request, outcome)
        self._publish(request, outcome)
