"""The scene as topics. A message is made only if its part has changed and someone listens."""

from collections.abc import Callable
from threading import Event, Thread
from time import monotonic

from rclpy.node import Node
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import Header
from vision_msgs.msg import Detection3DArray
from visualization_msgs.msg import MarkerArray

from ground3d.errors import one_line
from ground3d.geometry.objects import ObjectTable
from ground3d.scene.snapshot import Snapshot
from ground3d_node.markers import scene_marker_message
from ground3d_node.messages import cloud_message, detections_message, object_message
from ground3d_node.outlets import LATCHED

_PERIOD_SECONDS = 0.25
_REST = 10  # times as long as the messages took, so that a large scene leaves the commands their time


def _markers(header: Header, objects: ObjectTable) -> MarkerArray:
    return scene_marker_message(header, [object_message(item) for item in objects])


_TOPICS = (
    ("~/detections", Detection3DArray, "objects", detections_message),
    ("~/scene_markers", MarkerArray, "objects", _markers),
    ("~/scene_cloud", PointCloud2, "cloud", cloud_message),
)


class SceneOutlets:
    def __init__(self, node: Node, map_frame: str, scene: Callable[[], Snapshot]) -> None:
        self._node, self._map_frame, self._scene = node, map_frame, scene
        self._publishers = {topic: node.create_publisher(kind, topic, LATCHED) for topic, kind, _, _ in _TOPICS}
        self._published: dict[str, object] = {}
        self._closing = Event()
        self._thread = Thread(target=self._run, name="scene outlets", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        for publisher in self._publishers.values():
            self._node.destroy_publisher(publisher)

    def _run(self) -> None:
        took = 0.0
        while not self._closing.wait(max(_PERIOD_SECONDS, _REST * took)):
            start = monotonic()
            self._publish(self._scene())
            took = monotonic() - start

    def _publish(self, scene: Snapshot) -> None:
        for topic, _, name, message_of in _TOPICS:
            part, publisher = getattr(scene, name), self._publishers[topic]
            if scene.version and part is not self._published.get(topic) and publisher.get_subscription_count():
                self._published[topic] = part
                header = Header(stamp=self._node.get_clock().now().to_msg(), frame_id=self._map_frame)
                try:
                    publisher.publish(message_of(header, part))
                except Exception as error:  # such as an id that no message can hold
                    self._node.get_logger().error(f"Can't publish {topic}: {one_line(error)}")
