"""Decides whether a result whose intent is "go" may move the robot."""

from collections import deque
from math import inf

from builtin_interfaces.msg import Time
from ground3d_msgs.msg import Grounding

from ground3d_node.subscription import BURST


class MotionGate:
    """Refuses a result that has no goal, is too old, or came before a stop. Times are seconds on the ROS clock."""

    def __init__(self, max_age: float) -> None:
        self._max_age = max_age
        self._stopped_at = -inf
        # A busy grounding node stamps a command late, maybe later than the "stop" that followed it. So the order
        # in which commands came here counts too.
        self._unanswered: deque[str] = deque(maxlen=BURST)
        self._revoked: deque[str] = deque(maxlen=BURST)

    def record_command(self, command: str) -> None:
        self._unanswered.append(command)
        while command in self._revoked:  # a command that is repeated after a stop counts again
            self._revoked.remove(command)

    def record_stop(self, when: float) -> None:
        self._stopped_at = max(self._stopped_at, when)

    def revoke_unanswered(self) -> None:
        """Mark every command that has no result yet as coming before a stop."""
        self._revoked.extend(self._unanswered)
        self._unanswered.clear()

    def record_answer(self, command: str) -> None:
        for commands in (self._revoked, self._unanswered):
            if command in commands:
                commands.remove(command)
                return

    def refusal_reason(self, result: Grounding, now: float) -> str:
        """Return why the result must not move the robot, or "" if it may."""
        if now < self._stopped_at - self._max_age:  # a simulation or a bag has started over
            self._stopped_at = -inf
        received = to_seconds(result.received)
        if result.outcome != Grounding.FOUND:
            return result.question or result.explanation or "The object was not found."
        if not result.has_approach_pose:
            return result.no_approach_reason or "There is no place to stand."
        if abs(now - received) > self._max_age:
            return (
                f"The command is {now - received:.1f} s old, and 'max_age' is {self._max_age:g}. "
                "If it is new, check that both nodes have the same clock and 'use_sim_time'."
            )
        if received <= self._stopped_at or result.command in self._revoked:
            return "A stop came after the command."
        return ""


def to_seconds(time: Time) -> float:
    return float(time.sec + time.nanosec / 1e9)
