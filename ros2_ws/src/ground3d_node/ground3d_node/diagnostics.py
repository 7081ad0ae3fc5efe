"""/diagnostics: how the scene, the commands and the models are, and how to mend what is wrong."""

from collections import Counter, deque
from concurrent.futures import Future, ThreadPoolExecutor
from time import monotonic

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from ground3d_msgs.msg import Grounding
from rclpy.node import Node
from std_msgs.msg import Header

from ground3d.errors import Ground3dError
from ground3d.settings import Settings
from ground3d.vlm.session import is_served, open_vlm
from ground3d_node.desk import Desk
from ground3d_node.health import ERROR, OK, WARN, Health, status_message
from ground3d_node.input_health import tf_health, topics_health
from ground3d_node.parameters import Parameters
from ground3d_node.scene_feed import SceneFeed
from ground3d_node.waiting import steady_timer

_PERIOD_SECONDS = 1.0
_PROBE_SECONDS = 2.0  # between two probes of a VLM server, and for each to be answered in
_RECENT_SECONDS = 30.0
_UNANSWERED = {Grounding.TIMED_OUT: "timed out", Grounding.BUSY: "busy", Grounding.FAILED: "failed"}


class Diagnostics:
    def __init__(self, node: Node, parameters: Parameters, feed: SceneFeed, desk: Desk) -> None:
        self._node, self._parameters, self._feed, self._desk = node, parameters, feed, desk
        self._latencies: deque[float] = deque(maxlen=100)
        self._outcomes: Counter[int] = Counter()
        self._unanswered = self._fallback = "", 0.0  # the latest explanation of each kind, and until when it is news
        self._version, self._changed = feed.builder.scene.version, monotonic()
        self._prober = ThreadPoolExecutor(1, "probe")
        self._probe: Future[None] | None = None
        self._probed, self._server = 0.0, Health(WARN, "The VLM server has not been asked yet.")
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._timer = steady_timer(node, _PERIOD_SECONDS, self._publish)

    def note(self, result: Grounding) -> None:
        self._outcomes[result.outcome] += 1
        if result.decided_by:
            self._latencies.extend(timing.seconds for timing in result.timings if timing.stage == "total")
        if result.outcome in _UNANSWERED:
            self._unanswered = result.explanation, monotonic() + _RECENT_SECONDS
        if result.fallback or result.decided_by == "vlm":
            self._fallback = result.fallback, monotonic() + _RECENT_SECONDS

    def close(self) -> None:
        self._prober.shutdown(wait=False)
        self._node.destroy_timer(self._timer)
        self._node.destroy_publisher(self._publisher)

    def _publish(self) -> None:
        now = self._node.get_clock().now()
        parts = {
            "scene": self._scene(),
            "commands": self._commands(),
            "vlm": self._vlm(self._parameters.grounding),
            "detection": self._detection(),
            "topics": topics_health(self._node, self._feed),
            "tf": tf_health(self._feed.builder, self._parameters.node.robot_frame, now.nanoseconds / 1e9),
        }
        statuses = [status_message(self._node, part, health) for part, health in parts.items()]
        self._publisher.publish(DiagnosticArray(header=Header(stamp=now.to_msg()), status=statuses))

    def _scene(self) -> Health:
        scene = self._feed.builder.scene
        if scene.version != self._version:
            self._version, self._changed = scene.version, monotonic()
        values: dict[str, object] = {
            "objects": len(scene.objects),
            "points": len(scene.cloud),
            "version": scene.version,
            "age (s)": round(monotonic() - self._changed),
            "has grid": self._feed.grid is not None,
        }
        try:
            self._feed.usable_scene()
        except Ground3dError as error:
            return Health(WARN, str(error), values)
        return Health(OK, f"{len(scene.objects):,} objects and {len(scene.cloud):,} points.", values)

    def _commands(self) -> Health:
        values: dict[str, object] = {"results": sum(self._outcomes.copy().values()), "queued": len(self._desk.queue)}
        values |= {name: self._outcomes[outcome] for outcome, name in _UNANSWERED.items()}
        if latencies := self._latencies.copy():
            median, high = 1000 * np.percentile(latencies, (50, 95))
            values |= {"median latency (ms)": round(median), "95 % latency (ms)": round(high)}
        if not self._desk.is_active:
            return Health(WARN, "The node is not active, so every command is BUSY. Activate it.", values)
        if why := _if_recent(*self._unanswered):
            return Health(WARN, f"A recent command got no answer. {why}", values)
        return Health(OK, "Taking commands.", values)

    def _vlm(self, settings: Settings) -> Health:
        if settings.chosen_mode == "geometric":
            return Health(OK, "None is used, in geometric mode.")
        if is_served(settings):
            if (not self._probe or self._probe.done()) and monotonic() > self._probed + _PROBE_SECONDS:
                self._probe, self._probed = self._prober.submit(self._probe_server, settings), monotonic()
            if self._server.level != OK:
                return self._server
        if why := _if_recent(*self._fallback):
            return Health(WARN, f"The last command that needed it fell back. {why}")
        return self._server if is_served(settings) else Health(OK, "It runs in this process.")

    def _probe_server(self, settings: Settings) -> None:
        try:
            open_vlm(settings).connect(_PROBE_SECONDS)  # a new client, since one that has connected remembers it
            self._server = Health(OK, "The VLM server answers.")
        except Ground3dError as error:
            self._server = Health(WARN if settings.fallback else ERROR, str(error))

    def _detection(self) -> Health:
        detection = self._feed.detection
        if detection is None:
            return Health(OK, "Off: 'detect' is false.")
        values: dict[str, object] = {"pid": detection.worker.pid or "", "busy": detection.is_busy}
        if detection.fault:
            return Health(WARN, str(detection.fault), values)
        return Health(OK, "Running." if detection.worker.pid else "Not needed so far.", values)


def _if_recent(explanation: str, until: float) -> str:
    return explanation if monotonic() < until else ""
