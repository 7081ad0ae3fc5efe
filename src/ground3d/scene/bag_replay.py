"""A bag fed to the scene builder as the node would have heard it."""

import logging
from collections import deque
from collections.abc import Collection, Iterator
from math import inf
from pathlib import Path

from ground3d.detection.detector import Detector
from ground3d.errors import FrameError, InputError
from ground3d.geometry.objects import ObjectTable, SceneObject
from ground3d.geometry.transforms import RobotPose, Transform, frame_name
from ground3d.io.bag import Bag, Record, open_bag
from ground3d.io.bag_topics import CAMERA, Part, find_topics, missing
from ground3d.io.bag_types import CLOUD
from ground3d.io.detections import decode_detections
from ground3d.io.headers import frame_of, seconds_of
from ground3d.scene.builder import SceneBuilder
from ground3d.scene.loading import search_keyframes
from ground3d.scene.robot_pose import robot_pose_for
from ground3d.scene.snapshot import Snapshot
from ground3d.settings import BagSettings

_log = logging.getLogger(__name__)

_CLOUDS: tuple[Part, ...] = ("points", "scan_points")
# The pose of a z-up frame in one whose named axis is up.
_UPRIGHT = {"y": (-1.0, 0.0, 0.0, 1.0), "-y": (1.0, 0.0, 0.0, 1.0)}


class Replay:
    """Yields each message once `scene` holds it, so at a command `scene` is the room as it stood then.

    As in the node, a message whose transform is late waits for it, and so do the messages behind it. One that can't be
    used leaves the scene as it was.
    """

    def __init__(
        self,
        bag: Bag,
        settings: BagSettings,
        parts: Collection[Part],
        table: ObjectTable | None,
        detector: Detector | None = None,
    ) -> None:
        """A `table` stands in for the bag's detections. A `detector` is run on its camera's keyframes."""
        self._bag, self._settings, self._detector = bag, settings, detector
        self.topics = find_topics(bag, settings, [part for part in parts if part != "objects" or table is None])
        self.refusals: dict[Part, InputError] = {}  # why the first unusable message of each part was not used
        self._builder = _upright_builder(settings)
        if table is not None:
            self._builder.set_objects(table)

    @property
    def scene(self) -> Snapshot:
        return self._builder.scene

    def __iter__(self) -> Iterator[tuple[Part, Record]]:
        part_of = {topic: part for part, topic in self.topics.items()}
        waiting: deque[tuple[Part, Record]] = deque()
        for record in self._bag.records(part_of):
            part = part_of[record.topic]
            if waiting and record.time > waiting[0][1].time + self._settings.transform_timeout:
                yield from self._release(waiting, record.time)  # whatever this brings comes too late
            if part in ("tf", "tf_static", "camera_info"):
                self._take(part, record, patient=False)
                yield part, record
            else:
                waiting.append((part, record))
            yield from self._release(waiting, record.time)
        yield from self._release(waiting, inf)

    def robot_pose_for(self, command: str) -> RobotPose | None:
        return robot_pose_for(command, self._builder.transforms, self._builder.map_frame, self._settings.robot_frame)

    def boxes(self, record: Record) -> list[SceneObject]:
        """The detections in a message, in the scene's frame, without adding them to it."""
        header = record.message.header
        move = self._builder.transforms.lookup(self._builder.map_frame, frame_of(header), seconds_of(header))
        return list(decode_detections(record.message, self._settings.max_objects, move))

    def _release(self, waiting: deque[tuple[Part, Record]], now: float) -> Iterator[tuple[Part, Record]]:
        while waiting and self._take(*waiting[0], patient=now <= waiting[0][1].time + self._settings.transform_timeout):
            yield waiting.popleft()

    def _take(self, part: Part, record: Record, patient: bool) -> bool:
        """False if the message should be tried again."""
        try:
            match part:
                case "points":
                    self._builder.set_map(record.message)
                case "scan_points":
                    self._builder.add_scan(record.message)
                case "color" | "depth":
                    self._builder.add_image(part, record.message)
                    search_keyframes(self._builder, self._detector)
                case "camera_info":
                    self._builder.set_camera_info(record.message)
                case "objects":
                    self._builder.add_detections(record.message)
                case "truth":
                    self.boxes(record)
                case "tf" | "tf_static":
                    self._builder.add_transforms(record.message, static=part == "tf_static")
        except InputError as error:
            if patient and isinstance(error, FrameError):
                return False
            self.refusals.setdefault(part, self._refusal(record, error))
        return True

    def _refusal(self, record: Record, error: InputError) -> InputError:
        subject = f"{self._bag.path}: Can't use {record.topic} at {record.time:.3f} s."
        source = frame_of(record.message.header) if isinstance(error, FrameError) else ""
        if not source or source in self._builder.transforms.frames:
            return type(error)(f"{subject} {error}")
        upright = " and 'up_axis' to '-y', which is upright if the camera was level" if _is_optical(source) else ""
        return FrameError(
            f"{subject} No transform from {source!r} to {self._settings.map_frame!r} is recorded by then. "
            f"Record /tf and /tf_static too, or set 'map_frame' to {source!r}{upright}."
        )


def read_bag_scene(path: Path, settings: BagSettings, table: ObjectTable | None, detector: Detector | None) -> Snapshot:
    """The room as the recording leaves it. With a `detector`, its camera gives the objects."""
    with open_bag(path) as bag:
        parts = _parts(bag, settings, detector)
        replay = Replay(bag, settings, parts, table, detector)
        if not replay.topics.keys() & set(parts):
            raise missing(bag, "points")
        deque(replay, maxlen=0)
    scene = replay.scene
    for part, refusal in replay.refusals.items():
        if part not in ("tf", "tf_static") and not (scene.objects if part == "objects" else scene.cloud):
            raise refusal
    if "depth" in replay.topics and not scene.cloud:
        raise InputError(f"{path}: No colour and depth images share a stamp and hold any depth.")
    for refusal in replay.refusals.values():
        _log.warning("%s", refusal)
    return scene


def has_camera(path: Path, settings: BagSettings) -> bool:
    with open_bag(path) as bag:
        return "depth" in find_topics(bag, settings, CAMERA)


def _parts(bag: Bag, settings: BagSettings, detector: Detector | None) -> tuple[Part, ...]:
    """Beside a map or scans, images are slow to read and of use only to the detector."""
    if detector:  # a camera's own cloud is often recorded too, and would replace the whole map with each frame
        named = [part for part in _CLOUDS if getattr(settings, f"{part}_topic") or f"/{part}" in bag.topics(CLOUD)]
        return (*named, *CAMERA)
    has_cloud = find_topics(bag, settings, _CLOUDS).keys() & set(_CLOUDS)
    return (*_CLOUDS, "objects") if has_cloud else (*CAMERA, "objects")


def _upright_builder(settings: BagSettings) -> SceneBuilder:
    frame = frame_name(settings.map_frame)
    if settings.units not in ("auto", "m"):
        raise InputError("Setting 'units' is for cloud files. A bag's messages are in metres.")
    if settings.up_axis == "z":
        if _is_optical(frame):
            raise InputError(f"In {frame!r} z points ahead, not up. If the camera was level, set 'up_axis' to '-y'.")
        return SceneBuilder(frame, settings)
    builder = SceneBuilder(f"{frame}_upright", settings)
    turn = Transform(parent=frame, child=builder.map_frame, rotation=_UPRIGHT[settings.up_axis])
    builder.transforms.add(turn, static=True)
    return builder


def _is_optical(frame: str) -> bool:
    return "optical" in frame.lower()
