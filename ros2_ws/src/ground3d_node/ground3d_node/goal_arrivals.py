"""Dates the action's goals, which rclpy hands over without the time at which they were sent."""

from contextlib import suppress
from time import monotonic, time
from typing import Any

from rclpy.action import ActionServer

from ground3d.integration.commands import STALL_SECONDS
from ground3d_node.subscription import BURST


class GoalArrivals:
    """Keeps the last time at which no goal was waiting. A goal that is taken later can't have been sent before it."""

    def __init__(self) -> None:
        self.none_waiting_at = time()
        self._checked_at = self._trusted_from = monotonic()

    def record(self, is_goal_waiting: bool) -> None:
        """Record what the executor found. Just after a stall it may find nothing, while goals are still in a socket."""
        now = monotonic()
        if now - self._checked_at > STALL_SECONDS:
            self._trusted_from = now + STALL_SECONDS
        self._checked_at = now
        if not is_goal_waiting and now >= self._trusted_from:
            self.none_waiting_at = time()


class WatchedActionServer(ActionServer):  # type: ignore[misc]
    """Tells `arrivals` in each round of the executor whether a goal was waiting."""

    def __init__(self, arrivals: GoalArrivals, *arguments: Any, **keywords: Any) -> None:
        self._arrivals = arrivals
        super().__init__(*arguments, **keywords)

    def is_ready(self, wait_set: Any) -> bool:
        if not (is_ready := bool(super().is_ready(wait_set))):
            self._arrivals.record(is_goal_waiting=False)
        return is_ready

    def take_data(self) -> Any:
        taken = super().take_data()
        self._arrivals.record(is_goal_waiting="goal" in taken)
        return taken

    def drain(self) -> None:
        """Accept all the goals that have arrived now. The executor takes only one in each round."""
        for _ in range(BURST):
            self._is_goal_request_ready = True  # rclpy takes a request only while this is set
            taken = self.take_data()
            with suppress(StopIteration):
                self.execute(taken).send(None)  # a coroutine, which ends in one step since no callback of ours awaits
            if "goal" not in taken:
                return
