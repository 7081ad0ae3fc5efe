"""Sends goals to Nav2's NavigateToPose action, and reports on each until it ends."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from action_msgs.msg import GoalStatus
from ground3d_msgs.msg import Grounding
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionClient
from rclpy.node import Node

Report = Callable[[Grounding, str, str], None]  # the result that gave the goal, its state, and a detail for people


@dataclass(eq=False)
class _Goal:
    grounding: Grounding
    handle: Any = None  # once Nav2 has accepted it
    cancel_requested: bool = False
    replaced: bool = False  # by a later goal
    lost: bool = False  # Nav2 went away before it ended


class Nav2Client:
    """Reports each goal as "driving", "arrived", "canceled" or "failed"."""

    def __init__(self, node: Node, action: str, report: Report) -> None:
        self._client = ActionClient(node, NavigateToPose, action)
        self._action, self._report = action, report
        self._goals: list[_Goal] = []

    @property
    def has_active_goal(self) -> bool:
        return any(not goal.lost for goal in self._goals)

    def send_goal(self, grounding: Grounding) -> None:
        if not self._client.server_is_ready():  # a goal that waited for Nav2 would move the robot when nobody expects
            self._report(grounding, "failed", f"Nothing serves the action '{self._action}'. Is Nav2 running?")
            return
        for earlier in self._goals:
            earlier.replaced = True
        goal = _Goal(grounding)
        self._goals.append(goal)
        future = self._client.send_goal_async(NavigateToPose.Goal(pose=grounding.approach_pose))
        future.add_done_callback(partial(self._on_goal_response, goal))

    def cancel(self) -> None:
        for goal in self._goals:
            goal.cancel_requested = True
            if goal.handle:
                self._cancel(goal)

    def check_server(self) -> None:
        """Fail the goals if Nav2 has gone, and cancel them on its return, since the robot may still be driving."""
        if not self._goals:
            return
        lost = not self._client.server_is_ready()
        for goal in self._goals:
            if lost and not goal.lost:
                goal.lost = True
                self._report(goal.grounding, "failed", "Nav2 has gone away.")
            elif goal.lost and not lost and goal.handle:
                self._goals.remove(goal)
                goal.handle.cancel_goal_async()
                return

    def _cancel(self, goal: _Goal) -> None:
        goal.handle.cancel_goal_async().add_done_callback(partial(self._on_cancel_response, goal))

    def _on_goal_response(self, goal: _Goal, future: Any) -> None:
        if not future.result().accepted:
            self._end(goal, "failed", "Nav2 rejected the goal.")
            return
        goal.handle = future.result()
        if goal.cancel_requested:
            self._cancel(goal)
        self._report(goal.grounding, "driving", "")
        goal.handle.get_result_async().add_done_callback(partial(self._on_result, goal))

    def _on_cancel_response(self, goal: _Goal, future: Any) -> None:
        response = future.result()
        # An rclpy server refuses by leaving the goal out, with no error.
        still_active = response.return_code in (response.ERROR_NONE, response.ERROR_REJECTED)
        if still_active and not response.goals_canceling and goal in self._goals:
            self._report(goal.grounding, "driving", "Nav2 refused to cancel the goal.")

    def _on_result(self, goal: _Goal, future: Any) -> None:
        status, result = future.result().status, future.result().result
        if status == GoalStatus.STATUS_SUCCEEDED:
            self._end(goal, "arrived", "")
        elif status == GoalStatus.STATUS_CANCELED:
            self._end(goal, "canceled", "")
        elif goal.replaced:  # Nav2 aborts a goal when it takes the next
            self._end(goal, "canceled", "A newer command took its place.")
        else:
            self._end(goal, "failed", f"Nav2 gave up, with error code {result.error_code}. {result.error_msg}".strip())

    def _end(self, goal: _Goal, state: str, detail: str) -> None:
        if goal in self._goals:
            self._goals.remove(goal)
        if not goal.lost:
            self._report(goal.grounding, state, detail)
