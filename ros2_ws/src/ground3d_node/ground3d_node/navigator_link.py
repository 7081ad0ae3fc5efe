"""Holds the grounding node's end of the topics that it shares with the navigator."""

from collections.abc import Callable
from concurrent.futures import wait
from time import monotonic
from typing import NamedTuple

from ground3d_msgs.msg import Grounding
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from std_msgs.msg import Bool, Header, String

from ground3d.integration.commands import Outcome, Request, StoppedError
from ground3d_node.messages import result_message
from ground3d_node.subscription import BURST, AdaptiveSubscription

_STOP_SECONDS = 3.0  # that a stop's result waits for the trip to end
_POLL_SECONDS = 0.1


class _Stop(NamedTuple):
    request: Request
    deadline: float  # on the monotonic clock
    finish: Callable[[bool], None]


class NavigatorLink:
    """Learns whether a trip is under way, halts it, and answers the navigator's request for a route's next step."""

    def __init__(self, node: Node, map_frame: str, on_step_due: Callable[[str], object]) -> None:
        self._node, self._map_frame = node, map_frame
        self._is_closed = False
        self._is_driving = False  # as the navigator last reported, even if it has died since
        self._stops: list[_Stop] = []
        self._halt = node.create_publisher(Grounding, "~/trip/halt", BURST)
        self._next_step = node.create_publisher(Grounding, "~/trip/next_step", BURST)
        self._step_due = node.create_subscription(String, "~/trip/step_due", lambda due: on_step_due(due.data), BURST)
        self._driving = AdaptiveSubscription(node, Bool, "~/trip/driving", self._on_driving, depth=BURST)
        self._timer = node.create_timer(_POLL_SECONDS, self._poll, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def halt(self, stop: Request, finish: Callable[[bool], None]) -> None:
        """End the trip, if there is one. `finish` is told whether it has ended, once it has or time is up."""
        if self._is_closed:
            finish(not self._is_driving)
            return
        self._driving.drain()
        if self._is_driving:
            self._halt.publish(self._message(stop, StoppedError("Stopping.")))
        self._stops.append(_Stop(stop, monotonic() + min(_STOP_SECONDS, stop.watch.seconds_left), finish))
        self._finish_stops(monotonic())

    def wait_for_stops(self) -> None:
        """Wait, in another thread, for each stop's result. Published after an order's, it would halt that order."""
        wait([stop.request.result for stop in list(self._stops)])

    def give_up_stops(self) -> None:
        self._finish_stops(float("inf"))

    def publish_step(self, request: Request, outcome: Outcome) -> None:
        try:
            self._next_step.publish(self._message(request, outcome))
        except Exception as error:  # the answer holds something that a message can't
            self._next_step.publish(self._message(request, error))
        request.result.set_result(None)

    def close(self) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        self._node.destroy_timer(self._timer)
        self._driving.close()
        self._node.destroy_subscription(self._step_due)
        self._node.destroy_publisher(self._halt)
        self._node.destroy_publisher(self._next_step)

    def _message(self, request: Request, outcome: Outcome) -> Grounding:
        header = Header(stamp=self._node.get_clock().now().to_msg(), frame_id=self._map_frame)
        return result_message(header, request, outcome)

    def _on_driving(self, is_driving: Bool) -> None:
        self._is_driving = is_driving.data
        self._finish_stops(monotonic())

    def _poll(self) -> None:
        self._driving.match_publishers()
        self._finish_stops(monotonic())

    def _finish_stops(self, now: float) -> None:
        for stop in [each for each in self._stops if not self._is_driving or now >= each.deadline]:
            stop.finish(not self._is_driving)
            self._stops.remove(stop)
