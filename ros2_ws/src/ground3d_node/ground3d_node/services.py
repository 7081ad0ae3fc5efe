"""Serves the actions ~/ground and ~/interpret and the scene's services, without blocking the executor."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from time import time
from typing import Any

import rclpy.task
from ground3d_msgs.action import Ground, Interpret
from ground3d_msgs.msg import Grounding
from rclpy.action import CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.qos import QoSProfile
from std_srvs.srv import Trigger

from ground3d.errors import one_line
from ground3d.integration.command_handler import CommandHandler
from ground3d.integration.commands import Request
from ground3d_node.dispatcher import Dispatcher
from ground3d_node.goal_arrivals import GoalArrivals, WatchedActionServer
from ground3d_node.scene_inputs import SceneInputs
from ground3d_node.subscription import BURST

_SUCCESSFUL_OUTCOMES = (Grounding.FOUND, Grounding.AMBIGUOUS, Grounding.NOT_FOUND, Grounding.STOPPED)
_RESULT_SECONDS = 30  # each change of status lists every goal that is kept, so the default of 15 minutes grows slow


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
        result, steps = await _awaitable(self._node, self._requests[_goal_id(goal)].result)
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


class SceneServices:
    """Saves and clears the scene, each after the maps and detections that arrived before the request."""

    def __init__(self, node: Node, inputs: SceneInputs, handler: CommandHandler, path: Path | None) -> None:
        self._node, self._inputs, self._handler, self._path = node, inputs, handler, path
        self._disk = ThreadPoolExecutor(1, "disk")
        group = ReentrantCallbackGroup()  # in the node's own, a waiting service would hold up every other callback
        self._services = (
            node.create_service(Trigger, "~/save_scene", self._on_save, callback_group=group),
            node.create_service(Trigger, "~/clear_scene", self._on_clear, callback_group=group),
        )

    def close(self) -> None:
        """Remove the services, once a save that has begun is finished."""
        self._disk.shutdown()
        for service in self._services:
            self._node.destroy_service(service)

    async def _on_save(self, *_: object) -> Any:
        return await _awaitable(self._node, self._disk.submit(self._save, self._inputs.flush()))

    async def _on_clear(self, *_: object) -> Any:
        self._handler.questions.close_all()  # the ids that they offer will belong to other objects
        await _awaitable(self._node, self._inputs.clear())
        return Trigger.Response(success=True, message="The cloud and the objects are forgotten. No file was changed.")

    def _save(self, flushed: Future[None]) -> Any:
        if self._path is None:
            return Trigger.Response(message="There is no file to save to. Start the node with 'scene_file' set.")
        try:
            flushed.result()
            scene = self._inputs.live.builder.save(self._path)
        except Exception as error:
            return Trigger.Response(message=one_line(error, limit=1000))
        saved = f"Saved {len(scene.cloud):,} points and {len(scene.objects):,} objects to {self._path}."
        return Trigger.Response(success=True, message=saved)


def _goal_id(goal: Any) -> str:
    return bytes(goal.goal_id.uuid).hex()


def _awaitable(node: Node, work: Future[Any]) -> Any:
    """Wrap another thread's work so that a coroutine can await it. The work must not raise."""
    executor = node.executor
    outcome = rclpy.task.Future(executor=executor)

    def on_done(_: object) -> None:
        outcome.set_result(work.result())
        executor.wake()

    work.add_done_callback(on_done)
    return outcome
