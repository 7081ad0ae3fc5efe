"""Pairs a depth camera's colour and depth messages by stamp, and makes RGB-D frames with intrinsics and poses."""

from collections import deque
from typing import Any, Literal

import numpy as np

from ground3d.detection.keyframes import KeyframeSelector
from ground3d.errors import FrameError, InputError
from ground3d.geometry.camera import RgbdFrame
from ground3d.geometry.transforms import TransformBuffer
from ground3d.io.headers import frame_of, seconds_of
from ground3d.io.images import MAX_SKEW, Intrinsics, decode_camera_info, decode_color, decode_depth

Stream = Literal["color", "depth"]

_MAX_UNPAIRED = 15  # images of each stream: half a second of one that runs ahead
_MAX_CAMERAS = 16
_ALIGNED_TOLERANCE = 0.005  # metres, and about as many radians


class FrameSynchronizer:
    """Collects a camera's colour, depth and CameraInfo messages until they make a frame."""

    def __init__(self, transforms: TransformBuffer, depth_scale: float) -> None:
        self._transforms, self._depth_scale = transforms, depth_scale
        self._intrinsics: dict[str, Intrinsics] = {}  # by frame
        self._pairer = _ImagePairer()

    def set_camera_info(self, message: Any, is_raw: bool) -> None:
        known = self._intrinsics | {frame_of(message.header): decode_camera_info(message, is_raw)}
        self._intrinsics = dict(list(known.items())[-_MAX_CAMERAS:])

    def frame(self, stream: Stream, message: Any, map_frame: str, keyframes: KeyframeSelector) -> RgbdFrame | None:
        """Return the frame that this image completes, if that is a new keyframe. Only then are its images decoded."""
        if not frame_of(message.header):
            raise InputError("The image has no header.frame_id. Set it to the camera's optical frame.")
        pair = self._pairer.pair(stream, message)
        if pair is None:
            return None
        stamp = seconds_of(pair[1].header)
        names = frame_of(pair[0].header), frame_of(pair[1].header)
        color_pose, depth_pose = (self._transforms.lookup(map_frame, name, stamp) for name in names)
        color_intrinsics, depth_intrinsics = self._intrinsics_of(
            *names, aligned=np.allclose(color_pose, depth_pose, 0, _ALIGNED_TOLERANCE)
        )
        self._pairer.release(pair)
        if not keyframes.is_new(depth_pose, stamp):
            return None
        color, depth = decode_color(pair[0]), decode_depth(pair[1], self._depth_scale)
        return RgbdFrame(
            color=color,
            depth=depth,
            color_camera=color_intrinsics.camera(color, np.linalg.inv(color_pose)),
            depth_camera=depth_intrinsics.camera(depth, np.linalg.inv(depth_pose)),
            stamp=stamp,
        )

    def _intrinsics_of(self, color_frame: str, depth_frame: str, aligned: bool) -> tuple[Intrinsics, Intrinsics]:
        color, depth = self._intrinsics.get(color_frame), self._intrinsics.get(depth_frame)
        either = color or depth or self._intrinsics.get("")
        if either is None:  # like a transform, it may be on its way
            received = f" Those heard are for: {', '.join(self._intrinsics)}." if self._intrinsics else ""
            raise FrameError(f"There is no CameraInfo for {color_frame!r}. Publish it on 'camera_info'.{received}")
        if not aligned and not (color and depth):
            raise InputError(
                f"Depth is seen from {depth_frame!r} and colour from {color_frame!r}, and only one has a CameraInfo. "
                "Send depth that is aligned to the colour image."
            )
        return color or either, depth or either


class _ImagePairer:
    """Holds each image until the other stream's image with the same stamp arrives, in either order."""

    def __init__(self) -> None:
        self._waiting: dict[Stream, deque[Any]] = {"color": deque(), "depth": deque()}
        self._missed = 0

    def pair(self, stream: Stream, message: Any) -> tuple[Any, Any] | None:
        """Return (colour, depth) once both are here. Until `release`, a retry of the message gives the same pair."""
        time, others = seconds_of(message.header), self._waiting["depth" if stream == "color" else "color"]
        skew, index = min(((abs(seconds_of(o.header) - time), i) for i, o in enumerate(others)), default=(np.inf, 0))
        if skew <= MAX_SKEW:
            self._missed = 0
            return (message, others[index]) if stream == "color" else (others[index], message)
        own = self._waiting[stream]
        own.append(message)
        if len(own) > _MAX_UNPAIRED:
            own.popleft()
        self._missed += 1
        if self._missed > 10 * _MAX_UNPAIRED:
            self._missed = 0
            raise InputError(f"No colour and depth images come with stamps within {MAX_SKEW} s of each other.")
        return None

    def release(self, pair: tuple[Any, Any]) -> None:
        """Forget a used pair, so that neither image is paired again with a later one."""
        for stream, waiting in self._waiting.items():
            self._waiting[stream] = deque(message for message in waiting if not any(message is used for used in pair))
