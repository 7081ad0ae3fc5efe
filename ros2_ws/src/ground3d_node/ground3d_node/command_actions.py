"""Serves the actions ~/ground and ~/interpret, without blocking the executor."""

from time import time
from typing import Any

from ground3d_msgs.action import Ground, Interpret
from ground3d_msgs.msg import Grounding
from rclpy.action import CancelResponse
from rclpy.node import Node
from rclpy.qos import QoSProfile

from ground3d.integration.commands import Request
from ground3d_node.dispatcher import Dispatcher
from ground3d_node.futures import awaitable
from ground3d_node.goal_arrivals import GoalArrivals, WatchedActionServer
from ground3d_node.subscription import BURST

_SUCCESSFUL_OUTCOMES = (Grounding.FOUND, Grounding.AMBIGUOUS, Grounding.NOT_FOUND, Grounding.STOPPED)
# How long a finished goal is kept. Every status message lists all of them, so ROS's default of 15
# minutes makes a busy node slow.
_RESULT_SECONDS = 30


class CommandActionServer:
    """Treats a goal of Ground or Interpret as a command like any other, whose client gets its stages and its result."""

    def __init__(self, node: Node, dispatcher: Dispatcher, action: Any) -> None:
        self._node, self._dispatcher, self._action = node, dispatcher, action
        self.arrivals = GoalArrivals()
        self._requests: dict[str, Request] = {}
        self._server = WatchedActionServer(
            self.arrivals,
            node,
            action,
            f"~/{action.__name__.lower()}",
            self._execute,
            handle_accepted_callback=self._accept,
            cancel_callback=self._cancel,
            # By default only ten requests are kept, and the rest of a burst would get no response.
            goal_service_qos_profile=QoSProfile(depth=BURST),
            result_service_qos_profile=QoSProfile(depth=BURST),
            cancel_service_qos_profile=QoSProfile(depth=BURST),
            result_timeout=_RESULT_SECONDS,
        )

    @property
    def is_idle(self) -> bool:
        return not self._requests

    def drain(self) -> None:
        self._server.drain()

    def close(self) -> None:
        self._server.destroy()

    def _accept(self, goal: Any) -> None:
        timeout = goal.request.timeout
        self._requests[_goal_id(goal)] = self._dispatcher.submit(
            goal.request.command,
            (self.arrivals.none_waiting_at, time()),
            timeout.sec + timeout.nanosec / 1e9,
            id=_goal_id(goal),
            reply_to=goal.request.reply_to,
            on_stage=lambda stage: goal.publish_feedback(self._action.Feedback(stage=stage)),
        )
        goal.execute()

    def _cancel(self, goal: Any) -> Any:
        if request := self._requests.get(_goal_id(goal)):
            self._dispatcher.cancel(request)
        return CancelResponse.ACCEPT

    async def _execute(self, goal: Any) -> Any:
        result, steps = await awaitable(self._node, self._requests[_goal_id(goal)].result)
        del self._requests[_goal_id(goal)]
        if result.outcome in _SUCCESSFUL_OUTCOMES:
            goal.succeed()
        elif goal.is_cancel_requested:
            goal.canceled()
        else:
            goal.abort()
        return (
            Ground.Result(grounding=result)
            if self._action is Ground
            else Interpret.Result(grounding=result, steps=steps)
        )


def _goal_id(goal: Any) -> str:
    return bytes(goal.goal_id.uuid).hex()
