"""Subscribes to the topics that make up the scene, and gives each command the scene as it stood on its arrival."""

from concurrent.futures import Future
from functools import partial
from typing import Any

from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, PointCloud2
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import Detection3DArray

from ground3d.integration.live_scene import LiveScene, SceneState
from ground3d_node.ingest_worker import IngestWorker, InputErrorLog
from ground3d_node.subscription import AdaptiveSubscription

_SENSOR_IDLE_RATIO = 1.0


class SceneInputs:
    """Feeds a `LiveScene`. A command waits for the maps and detections before it, but never for a sensor's stream."""

    def __init__(self, node: Node, live: LiveScene, errors: InputErrorLog, transform_timeout: float) -> None:
        self.live, self.errors, builder = live, errors, live.builder
        self._ordered = IngestWorker("scene", errors, transform_timeout)
        self._scans = IngestWorker("scans", errors, transform_timeout, _SENSOR_IDLE_RATIO)
        self._camera = IngestWorker("camera", errors, transform_timeout, _SENSOR_IDLE_RATIO)

        def direct(message_type: type, topic: str, apply: Any, depth: int) -> AdaptiveSubscription:
            """Apply messages in the executor, since a worker may be waiting for this very message."""
            return AdaptiveSubscription(node, message_type, topic, errors.catching(topic)(apply), depth)

        def queued(
            worker: IngestWorker, message_type: type, topic: str, apply: Any, depth: int, other_type: type | None = None
        ) -> AdaptiveSubscription:
            callback = worker.callback_for(topic, apply, depth)
            return AdaptiveSubscription(node, message_type, topic, callback, depth, other_type=other_type)

        self._before_commands = (
            direct(TFMessage, "/tf_static", partial(builder.add_transforms, static=True), 100),
            direct(TFMessage, "/tf", partial(builder.add_transforms, static=False), 100),
            queued(self._ordered, PointCloud2, "points", builder.set_map, 4),
            queued(self._ordered, Detection3DArray, "objects", builder.add_detections, 100),
            queued(self._ordered, OccupancyGrid, "map", live.set_grid, 1),
        )
        color_topic = node.resolve_topic_name("color")
        self.subscriptions = (
            *self._before_commands,
            queued(self._scans, PointCloud2, "scan_points", builder.add_scan, 1),
            direct(CameraInfo, "camera_info", partial(builder.set_camera_info, color_topic=color_topic), 4),
            queued(self._camera, Image, "color", partial(builder.add_image, "color"), 8, CompressedImage),
            queued(self._camera, Image, "depth", partial(builder.add_image, "depth"), 8, CompressedImage),
        )

    def state_for(self, command: str) -> Future[SceneState]:
        """Return the scene and the robot's pose, once every map and detection that has arrived is applied."""
        self._drain()
        return self._ordered.thread.submit(self.live.state_for, command)

    def flush(self) -> Future[None]:
        """Return a future that is done once every map and detection that has arrived is applied or refused."""
        self._drain()
        return self._ordered.thread.submit(lambda: None)

    def clear(self) -> Future[None]:
        self._drain()
        return self._ordered.thread.submit(self.live.builder.clear)

    def close(self) -> None:
        for part in (*self.subscriptions, self._ordered, self._scans, self._camera):
            part.close()

    def _drain(self) -> None:
        for subscription in self._before_commands:
            subscription.drain()
