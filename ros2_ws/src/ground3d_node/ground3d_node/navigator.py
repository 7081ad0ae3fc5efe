"""Runs the navigator node, which sends the robot where "go to ..." means. No other node of ground3d moves a robot."""

import json
from time import monotonic

import rclpy
from ground3d_msgs.msg import Grounding
from pydantic import Field
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String

from ground3d.integration.commands import read_intent
from ground3d.settings import Declaration
from ground3d_node.auxiliary_node import run
from ground3d_node.motion_gate import MotionGate, to_seconds
from ground3d_node.nav2_client import Nav2Client
from ground3d_node.parameters import declare
from ground3d_node.subscription import BURST, AdaptiveSubscription

_CLOSE_TIMEOUT_SECONDS = 2.0


class NavigatorSettings(Declaration):
    action: str = Field(
        "navigate_to_pose", pattern=r"^/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*$", description="Nav2's NavigateToPose action."
    )
    max_age: float = Field(10.0, gt=0, le=3600, description="A command of more seconds ago does not move the robot.")


class Navigator:
    """Passes to Nav2 each result that the motion gate allows, and cancels on "stop" or a negated command."""

    def __init__(self, node: Node) -> None:
        self._node, settings = node, declare(node, NavigatorSettings)
        # Latched, since a goal may end before the client that ordered it has discovered this node.
        latched = QoSProfile(depth=BURST, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self._status = node.create_publisher(String, "~/status", latched)
        self._gate, self._closing = MotionGate(settings.max_age), False
        self._nav2 = Nav2Client(node, settings.action, self._report)
        # It hears commands itself, so that a stop does not wait for the grounding node, or need it.
        self._commands = AdaptiveSubscription(node, String, "command", self._on_command, depth=BURST, history=False)
        self._results = AdaptiveSubscription(
            node, Grounding, "ground3d/result", self._on_result, depth=BURST, history=False
        )
        node.get_logger().info("Ready. Once ROS has found ground3d and Nav2, 'go to the chair' moves the robot.")

    def poll(self) -> bool:
        self._commands.match_publishers()
        self._results.match_publishers()
        self._nav2.check_server()
        return True

    def close(self) -> None:
        """Stop the robot, since nothing would hear a stop once this node is gone."""
        self._closing = True
        self._nav2.cancel()
        deadline = monotonic() + _CLOSE_TIMEOUT_SECONDS
        while self._nav2.has_active_goal and monotonic() < deadline:
            rclpy.spin_once(self._node, timeout_sec=0.05)
        self._status.wait_for_all_acked(Duration(seconds=0.5))

    def _now(self) -> float:
        return to_seconds(self._node.get_clock().now().to_msg())

    def _on_command(self, command: String) -> None:
        if read_intent(command.data) in ("stop", "negated"):
            self._nav2.cancel()
            self._gate.record_stop(self._now())
            self._gate.revoke_unanswered()
        else:
            self._gate.record_command(command.data)

    def _on_result(self, result: Grounding) -> None:
        self._commands.drain()  # a stop that has arrived goes first
        if result.intent in (Grounding.INTENT_STOP, Grounding.INTENT_NEGATED):  # it may have come by the action
            self._nav2.cancel()
            self._gate.record_stop(min(to_seconds(result.received), self._now()))
        elif result.intent == Grounding.INTENT_GO and not self._closing:
            if reason := self._gate.refusal_reason(result, self._now()):
                self._report(result, "refused", reason)
            else:
                self._nav2.send_goal(result)
        self._gate.record_answer(result.command)

    def _report(self, result: Grounding, state: str, detail: str) -> None:
        status = {"state": state, "request_id": result.request_id, "command": result.command, "detail": detail}
        self._status.publish(String(data=json.dumps(status)))
        self._node.get_logger().info(f"{result.command!r}: {state}. {detail}".strip())


def main() -> int:
    return run("ground3d_navigator", Navigator)
