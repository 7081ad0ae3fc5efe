"""A depth camera's messages, made into frames with poses."""

from typing import Any

import numpy as np

from ground3d.detection.keyframes import Keyframes
from ground3d.errors import FrameError, InputError
from ground3d.geometry.rgbd import RgbdFrame
from ground3d.geometry.transforms import TransformBuffer
from ground3d.io.camera import Lens, Pairing, Stream, decode_lens
from ground3d.io.headers import frame_of, seconds_of
from ground3d.io.images import decode_color, decode_depth

_MAX_LENSES = 16
_SAME_PLACE = 0.005  # metres, and about as many radians


class CameraFeed:
    def __init__(self, transforms: TransformBuffer) -> None:
        self._transforms = transforms
        self._lenses: dict[str, Lens] = {}  # by frame
        self._pairing = Pairing()

    def set_camera_info(self, message: Any) -> None:
        lenses = self._lenses | {frame_of(message.header): decode_lens(message)}
        self._lenses = dict(list(lenses.items())[-_MAX_LENSES:])

    def frame(self, stream: Stream, message: Any, map_frame: str, wanted: Keyframes) -> RgbdFrame | None:
        """The frame that this picture completes, if it does and the frame is wanted. Only then is it decoded."""
        if not frame_of(message.header):
            raise InputError("The image has no header.frame_id. Set it to the camera's optical frame.")
        pair = self._pairing.pair(stream, message)
        if pair is None:
            return None
        stamp = seconds_of(pair[1].header)
        names = frame_of(pair[0].header), frame_of(pair[1].header)
        color_pose, depth_pose = (self._transforms.lookup(map_frame, name, stamp) for name in names)
        color_lens, depth_lens = self._lenses_of(*names, aligned=np.allclose(color_pose, depth_pose, 0, _SAME_PLACE))
        self._pairing.release(pair)
        if not wanted.is_new(depth_pose, stamp):
            return None
        color, depth = decode_color(pair[0]), decode_depth(pair[1])
        return RgbdFrame(
            color=color,
            depth=depth,
            color_camera=color_lens.camera(color, np.linalg.inv(color_pose)),
            depth_camera=depth_lens.camera(depth, np.linalg.inv(depth_pose)),
            stamp=stamp,
        )

    def _lenses_of(self, color_frame: str, depth_frame: str, aligned: bool) -> tuple[Lens, Lens]:
        color, depth = self._lenses.get(color_frame), self._lenses.get(depth_frame)
        either = color or depth or self._lenses.get("")
        if either is None:  # like a transform, it may be on its way
            heard = f" Those heard are for: {', '.join(self._lenses)}." if self._lenses else ""
            raise FrameError(f"There is no CameraInfo for {color_frame!r}. Publish it on 'camera_info'.{heard}")
        if not aligned and not (color and depth):
            raise InputError(
                f"Depth is seen from {depth_frame!r} and colour from {color_frame!r}, and only one has a CameraInfo. "
                "Send depth that is aligned to the colour image."
            )
        return color or either, depth or either
