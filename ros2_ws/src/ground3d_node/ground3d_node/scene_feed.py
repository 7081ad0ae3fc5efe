"""Keeps the scene up to date from the node's topics, and hands each command the room as it stood then."""

from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any

from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, PointCloud2
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import Detection3DArray

from ground3d.errors import FrameError, InputError, NoSceneError
from ground3d.geometry.occupancy import Occupancy, decode_occupancy
from ground3d.geometry.transforms import RobotPose
from ground3d.io.headers import frame_of
from ground3d.scene.builder import SceneBuilder
from ground3d.scene.live_detection import LiveDetection
from ground3d.scene.robot_pose import robot_pose_for
from ground3d.scene.scene import Scene
from ground3d.scene.snapshot import check_objects_in_cloud
from ground3d_node.inlet import Inlet
from ground3d_node.lane import Lane, Refusals
from ground3d_node.parameters import Parameters

_SENSOR_REST = 1.0


@dataclass(frozen=True)
class Moment:
    scene: Scene
    robot_pose: RobotPose | None


class SceneFeed:
    """A command waits for the maps and detections that came before it. It never waits for a sensor's stream."""

    def __init__(self, node: Node, builder: SceneBuilder, refusals: Refusals, parameters: Parameters) -> None:
        self.builder, self.refusals, self._robot_frame = builder, refusals, parameters.node.robot_frame
        self.grid: Occupancy | None = None
        warn, patience = node.get_logger().warning, parameters.node.transform_timeout
        self.detection = LiveDetection(builder, parameters.scene, warn) if parameters.node.detect else None
        self._ordered = Lane("scene", refusals, patience)
        self._scans = Lane("scans", refusals, patience, _SENSOR_REST)
        self._camera = Lane("camera", refusals, patience, _SENSOR_REST)

        def at_once(kind: type, topic: str, apply: Any, depth: int) -> Inlet:
            """In the executor, since a lane may be waiting for this very message."""
            return Inlet(node, kind, topic, refusals.of(topic)(apply), depth)

        def through(lane: Lane, kind: type, topic: str, apply: Any, depth: int, **options: Any) -> Inlet:
            return Inlet(node, kind, topic, lane.entrance(topic, apply, depth), depth, **options)

        self._before_commands = (
            at_once(TFMessage, "/tf_static", partial(builder.add_transforms, static=True), 100),
            at_once(TFMessage, "/tf", partial(builder.add_transforms, static=False), 100),
            through(self._ordered, PointCloud2, "points", builder.set_map, 4),
            through(self._ordered, Detection3DArray, "objects", builder.add_detections, 100),
            through(self._ordered, OccupancyGrid, "map", self._set_grid, 1),
        )
        self.inlets = (
            *self._before_commands,
            through(self._scans, PointCloud2, "scan_points", builder.add_scan, 1),
            at_once(CameraInfo, "camera_info", builder.set_camera_info, 4),
            through(self._camera, Image, "color", partial(builder.add_image, "color"), 8, or_kind=CompressedImage),
            through(self._camera, Image, "depth", partial(builder.add_image, "depth"), 8, or_kind=CompressedImage),
        )

    def moment(self, command: str) -> Future[Moment]:
        self._drain()
        return self._ordered.thread.submit(self._moment, command)

    def settled(self) -> Future[None]:
        """Done once every map and detection that has arrived is in the scene, or has been refused."""
        self._drain()
        return self._ordered.thread.submit(lambda: None)

    def clear(self) -> Future[None]:
        self._drain()
        return self._ordered.thread.submit(self.builder.clear)

    def usable_scene(self) -> Scene:
        scene = Scene.from_snapshot(self.builder.scene, occupancy=self.grid)
        if not len(scene.objects):
            raise self._why_no_objects(scene)
        try:
            check_objects_in_cloud(scene.cloud, scene.objects)
        except InputError as error:  # the fault is the scene's, not the command's
            raise NoSceneError(str(error)) from None
        return scene

    def close(self) -> None:
        for part in (*self.inlets, self._ordered, self._scans, self._camera, self.detection):
            if part:
                part.close()

    def _drain(self) -> None:
        for inlet in self._before_commands:
            inlet.drain()

    def _moment(self, command: str) -> Moment:
        scene, builder = self.usable_scene(), self.builder
        return Moment(scene, robot_pose_for(command, builder.transforms, builder.map_frame, self._robot_frame))

    def _set_grid(self, message: Any) -> None:
        if not (frame := frame_of(message.header)):
            raise InputError("The OccupancyGrid has no header.frame_id. Set it to the frame that the grid is in.")
        # At the latest time, not its own: a map server stamps its grid once, and may have done so hours ago.
        self.grid = decode_occupancy(message, self.builder.transforms.lookup(self.builder.map_frame, frame))

    def _why_no_objects(self, scene: Scene) -> InputError:
        sources = ["objects", "objects_file", *([] if scene.cloud else ["points", "scan_points", "color", "depth"])]
        for source in sources:
            if refusal := self.refusals.last.get(source):
                kind = FrameError if isinstance(refusal, FrameError) else NoSceneError
                return kind(f"There are no objects, since the input from '{source}' was ignored. {refusal}")
        advice = "Publish them on 'objects', or set the parameter 'objects_file'."
        if self.detection and scene.cloud:
            state = f"failed: {self.detection.fault}" if self.detection.fault else "has found none so far."
            return NoSceneError(f"There are no objects yet. The built-in detection {state} {advice}")
        return NoSceneError(f"There are no objects yet. {advice}")
