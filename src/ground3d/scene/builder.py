"""Turns a stream of messages into scenes. Live topics and bags feed this same builder."""

from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import RLock
from typing import Any

import numpy as np

from ground3d.detection.keyframes import Keyframes
from ground3d.detection.lifting import Observation
from ground3d.detection.tracking import has_left
from ground3d.detection.visibility import Panorama, Sweep
from ground3d.errors import FrameError, InputError, NoSceneError
from ground3d.geometry.arrays import Matrix
from ground3d.geometry.cloud import Cloud
from ground3d.geometry.objects import ObjectTable
from ground3d.geometry.rgbd import RgbdFrame
from ground3d.geometry.transforms import TransformBuffer, frame_name
from ground3d.geometry.voxels import Voxels
from ground3d.io.camera import Stream
from ground3d.io.detections import decode_detections
from ground3d.io.headers import decode_transform, frame_of, seconds_of
from ground3d.io.point_cloud2 import decode_cloud
from ground3d.scene.archive import read_scene, write_scene
from ground3d.scene.frame_sync import CameraFeed
from ground3d.scene.object_store import Inventory
from ground3d.scene.snapshot import Snapshot
from ground3d.settings import SceneSettings

_WAITING_KEYFRAMES = 48  # if the detector falls further behind, the oldest go


@dataclass(frozen=True, eq=False)
class Keyframe:
    frame: RgbdFrame
    panorama: Panorama
    anchor: Matrix
    epoch: int


class SceneBuilder:
    """Any thread may call any method. A message that raises leaves the scene as it was.

    FrameError means that the message's transform is not here yet, so it is worth trying again shortly. Any other
    InputError means that the message is malformed. A map and its objects arrive apart and in either order, so whether
    they agree is for `check_objects_in_cloud` to say when the scene is used.

    The builder runs no model. `LiveDetection` takes its keyframes or its cloud, and hands back what they show.
    """

    def __init__(self, map_frame: str, settings: SceneSettings) -> None:
        self.transforms = TransformBuffer()
        self.epoch = 0  # counts restarts, so that what was detected before one is not added after it
        self._map_frame = frame_name(map_frame)
        self._settings = settings
        self._scene = Snapshot()
        self._camera = CameraFeed(self.transforms)
        self._voxels: Voxels | None = None  # made from the cloud when a scan is first added to it
        # Points are slow work. They have their own lock, taken first, so that detections never wait for a scan.
        self._cloud_lock, self._lock = RLock(), RLock()
        self._start_from(self._scene)

    @property
    def scene(self) -> Snapshot:
        return self._scene

    @property
    def map_frame(self) -> str:
        """The frame of the scene. If it was given as "", that of the first cloud or detections taken."""
        return self._map_frame

    @property
    def wants_cloud_searched(self) -> bool:
        """There is no other source of objects: no table, no detections and no camera."""
        return self._inventory.takes("cloud") and not self._has_camera

    def add_transforms(self, message: Any, static: bool) -> None:
        """From a tf2_msgs/TFMessage. One bad transform is reported without costing the others."""
        faults = []
        for stamped in message.transforms:
            try:
                self.transforms.add(decode_transform(stamped), static)
            except InputError as fault:
                faults.append(fault)
        if faults:
            raise faults[0]

    def set_map(self, message: Any) -> None:
        """Replace the cloud with a sensor_msgs/PointCloud2."""
        with self._cloud_lock:
            frame, move = self._locate(message.header, "PointCloud2")
            cloud = decode_cloud(message, self._settings.max_points)
            if not cloud:
                raise InputError("The PointCloud2 is empty: it has no points with finite coordinates.")
            self._voxels = None
            self._publish(frame, cloud if np.array_equal(move, np.eye(4)) else cloud.moved(move))

    def add_scan(self, message: Any) -> None:
        """Add a sensor's sensor_msgs/PointCloud2 to the cloud, and clear the space that it saw through."""
        with self._cloud_lock:
            frame, move = self._locate(message.header, "PointCloud2")
            if scan := decode_cloud(message, self._settings.max_points).moved(move.astype(np.float32)):
                # A scan in a fixed frame does not say where its sensor was, so it shows no space to be empty.
                is_fixed = frame_of(message.header) == frame or _is_odometry(frame_of(message.header))
                self._accumulate(frame, scan, None if is_fixed else Sweep(scan, move[:3, 3]))

    def set_camera_info(self, message: Any) -> None:
        """From a sensor_msgs/CameraInfo."""
        self._camera.set_camera_info(message)

    def add_image(self, stream: Stream, message: Any) -> None:
        """A sensor_msgs/Image or CompressedImage of "color" or "depth". It counts once the other one has come."""
        with self._cloud_lock:
            if frame := self._camera.frame(stream, message, self._map_frame, self._for_cloud):
                self.add_frame(frame)

    def add_frame(self, frame: RgbdFrame) -> None:
        """Its poses are in the map frame. One that repeats a recent frame is passed over."""
        pose = np.linalg.inv(frame.depth_camera.world_to_camera)
        with self._cloud_lock:
            if not self._for_cloud.is_new(pose, frame.stamp) or not (sweep := Sweep.of_frame(frame)).cloud:
                return
            self._has_camera = True
            self._for_cloud.choose(pose, frame.stamp)
            self._accumulate(self._map_frame, sweep.cloud, sweep)
            with self._lock:
                if self._inventory.takes("frames") and self._for_detector.choose(pose, frame.stamp):
                    self._keyframes.append(Keyframe(frame, sweep.panorama, self._anchor(frame.stamp), self.epoch))

    def add_detections(self, message: Any) -> None:
        """Update the objects from a vision_msgs/Detection3DArray. Those that it leaves out stay."""
        if not len(message.detections):
            return
        header = message.header if frame_of(message.header) else message.detections[0].header
        with self._lock if self._map_frame else self._cloud_lock, self._lock:  # only one message may choose the frame
            frame, move = self._locate(header, "Detection3DArray")
            seen = decode_detections(message, self._settings.max_objects, move)
            self._inventory.add_detections(seen, self._anchor(seconds_of(header)))
            self._publish(frame)

    def set_objects(self, table: ObjectTable) -> None:
        """Replace the objects with a table that is already in the map frame."""
        with self._lock:
            self._inventory.set_table(table)
            self._publish(self._map_frame)

    def next_keyframe(self) -> Keyframe | None:
        """The oldest that waits for the detector."""
        with self._lock:
            return self._keyframes.popleft() if self._keyframes and self._inventory.takes("frames") else None

    def put_back(self, keyframe: Keyframe) -> None:
        """Behind the others, in case it is this one that the detector can't take."""
        with self._lock:
            if keyframe.epoch == self.epoch:
                self._keyframes.append(keyframe)

    def add_sightings(self, keyframe: Keyframe, sightings: list[Observation]) -> None:
        """The detector may be minutes behind the camera, so what a later frame shows to have left is not added."""
        with self._lock:
            if keyframe.epoch == self.epoch and self._inventory.takes("frames"):
                later = [other.panorama for other in self._keyframes if other.frame.stamp > keyframe.frame.stamp]
                present = [sighting for sighting in sightings if not has_left(sighting, later)]
                self._inventory.add_sightings(present, keyframe.anchor, self._scene.cloud)
                self._publish(self._map_frame)

    def set_found(self, objects: ObjectTable, epoch: int) -> None:
        """What a search of the whole cloud found."""
        with self._lock:
            if epoch == self.epoch and self._inventory.takes("cloud"):
                self._inventory.set_found(objects)
                self._publish(self._map_frame)

    def save(self, path: Path) -> Snapshot:
        """Returns what was saved. Messages go on meanwhile."""
        scene = self._scene
        if not scene.cloud and not scene.objects:
            raise NoSceneError(f"There is no scene to save yet, so {path} is left as it is.")
        write_scene(path, scene, self._map_frame)
        return scene

    def load(self, path: Path) -> None:
        """Carry on from a saved scene."""
        self.restore(read_scene(path, self._settings, self._map_frame))

    def clear(self) -> None:
        """Forget the cloud and the objects. Transforms and intrinsics stay."""
        self.restore(Snapshot())

    def restore(self, scene: Snapshot) -> None:
        with self._cloud_lock, self._lock:
            self.epoch += 1
            self._start_from(scene)
            self._publish(self._map_frame, scene.cloud)

    def _start_from(self, scene: Snapshot) -> None:
        self._inventory = Inventory(scene, self._settings)
        self._voxels = None
        self._for_cloud = Keyframes(metres=0.1, degrees=5, seconds=0.5)
        self._for_detector = Keyframes(metres=0.2, degrees=10, seconds=5)
        self._keyframes: deque[Keyframe] = deque(maxlen=_WAITING_KEYFRAMES)
        self._has_camera = False

    def _accumulate(self, map_frame: str, scan: Cloud, sweep: Sweep | None) -> None:
        voxels = self._voxels or Voxels(self._settings.voxel_size, self._settings.max_voxels).adding(self._scene.cloud)
        if sweep:
            voxels = voxels.without(sweep.panorama.sees_through(voxels.cloud.xyz))
        self._voxels = voxels.adding(scan)
        with self._lock:
            if sweep:
                self._inventory.clear(sweep, self._scene.cloud)
            self._publish(map_frame, self._voxels.cloud)

    def _anchor(self, stamp: float) -> Matrix:
        """Odometry's pose in the map, which jumps when the robot corrects its place."""
        for frame in filter(_is_odometry, self.transforms.frames):
            for time in (stamp, 0.0):
                with suppress(FrameError):
                    return self.transforms.lookup(self._map_frame, frame, time)
        return np.eye(4)

    def _locate(self, header: Any, kind: str) -> tuple[str, Matrix]:
        """The map frame, and the transform into it at the header's stamp."""
        source = frame_of(header)
        if not source:
            raise InputError(f"The {kind} has no header.frame_id. Set it to the frame that its coordinates are in.")
        target = self._map_frame or source
        return target, self.transforms.lookup(target, source, seconds_of(header))

    def _publish(self, map_frame: str, cloud: Cloud | None = None) -> None:
        with self._lock:
            self._map_frame = map_frame
            cloud = self._scene.cloud if cloud is None else cloud
            self._scene = self._inventory.into(Snapshot(cloud, version=self._scene.version + 1))


def _is_odometry(frame: str) -> bool:
    return "odom" in frame.lower()
