"""Looks for the signs of a camera that is set up wrongly, from which a wrong room would be built without an error."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ground3d.detection.visibility import MAX_DEPTH
from ground3d.geometry.camera import Camera, RgbdFrame
from ground3d.geometry.cloud import Cloud

_MIN_DEPTH = 0.1  # metres; no depth camera measures nearer
_MAX_EYE_HEIGHT, _MAX_ROOM_HEIGHT = 3.0, 6.0
_MAX_OFF_CENTRE = 0.1  # of the image's side, for the principal point
_MAX_ASPECT_ERROR = 0.1  # between the two focal lengths
_MIN_UPRIGHTNESS = 0.2  # the share of the image's "down" that is down in the map; this is a pitch of 78 degrees
_UNITS = (
    "Integer depth is taken to be in millimetres and float depth in metres. For integers in another unit, set "
    "'depth_scale' to the units in a metre."
)
_BODY_FRAME = (
    "The camera seems to look at the ceiling. Its pose may be that of its body frame (x ahead), where the optical "
    "frame (z ahead, y down) is needed. Give the images the optical frame's name; in Gazebo, set <optical_frame_id>."
)
_NOT_UPRIGHT = (
    "The camera seems to be on its side, upside down, or looking straight down. If it is not, its poses' world is not "
    "z-up (set 'up_axis' for files and bags), or they are not of the optical frame (z ahead, y down)."
)


class CameraChecks:
    """Counts the frames that show each fault. One that most frames so far have shown is worth a warning."""

    def __init__(self) -> None:
        self._frames, self._faults = 0, Counter[str]()

    def warnings(self, frame: RgbdFrame, points: Cloud) -> list[str]:
        """Check a frame, and the points in the map that were made of it."""
        faults = dict(_faults(frame, points))
        self._frames += 1
        self._faults.update(faults.keys())
        return [warning for kind, warning in faults.items() if 2 * self._faults[kind] > self._frames]


def _faults(frame: RgbdFrame, points: Cloud) -> Iterator[tuple[str, str]]:
    for stream, camera in (("depth", frame.depth_camera), ("colour", frame.color_camera)):
        if misfit := _intrinsics_misfit(camera):
            advice = "Check that the CameraInfo, or the intrinsics file, is for this size of image."
            yield "intrinsics", f"The intrinsics don't fit the {stream} image: {misfit}. {advice}"
    _, down, ahead = frame.depth_camera.world_to_camera[:3, 2]
    if down > -_MIN_UPRIGHTNESS:
        yield "pose", _BODY_FRAME if ahead > 0.5 and abs(down) < _MIN_UPRIGHTNESS else _NOT_UPRIGHT
    depths = frame.depth[::4, ::4]
    if len(measured := depths[np.isfinite(depths)]) and not _MIN_DEPTH < (median := np.median(measured)) < MAX_DEPTH:
        limits = f"{_MIN_DEPTH:g} to {MAX_DEPTH:g} m"
        yield "depth", f"Most depth is outside the range of {limits}: its median is {median:.3g} m. {_UNITS}"
    elif points and down <= -_MIN_UPRIGHTNESS:
        low, high = np.percentile(points.xyz[::8, 2], (2, 98))
        if (drop := frame.depth_camera.eye[2] - low) > _MAX_EYE_HEIGHT or high - low > _MAX_ROOM_HEIGHT:
            size = f"{high - low:.1f} m high, and reaches {drop:.1f} m below the camera"
            yield "depth", f"The room comes out {size}, so depth may be at the wrong scale. {_UNITS}"


def _intrinsics_misfit(camera: Camera) -> str:
    (fx, _, cx), (_, fy, cy), _ = camera.intrinsic
    if max(abs(cx / camera.width - 0.5), abs(cy / camera.height - 0.5)) > _MAX_OFF_CENTRE:
        return f"the principal point is ({cx:.0f}, {cy:.0f}), in {camera.width} x {camera.height} pixels"
    if abs(np.log(fx / fy)) > _MAX_ASPECT_ERROR:
        return f"the focal lengths come to {fx:.0f} and {fy:.0f}, in {camera.width} x {camera.height} pixels"
    return ""
