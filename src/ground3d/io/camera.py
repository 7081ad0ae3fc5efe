"""A depth camera's three streams, brought together: colour, depth and sensor_msgs/CameraInfo."""

from collections import deque
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ground3d.errors import InputError
from ground3d.geometry.arrays import Matrix
from ground3d.geometry.camera import Camera
from ground3d.io.headers import seconds_of

Stream = Literal["color", "depth"]

_MAX_SKEW = 0.04  # seconds between the two pictures of one moment
_UNPAIRED = 15  # of each stream: half a second of one that runs ahead


@dataclass(frozen=True, eq=False)
class Lens:
    """Intrinsics, and the size of picture that they are for. A size of 0 is any."""

    intrinsic: Matrix
    width: int = 0
    height: int = 0

    def __post_init__(self) -> None:
        if not np.isfinite(self.intrinsic).all() or min(self.intrinsic[0, 0], self.intrinsic[1, 1]) <= 0:
            raise InputError("The camera is not calibrated: its focal lengths must be above 0, and its matrix finite.")

    def camera(self, picture: NDArray[Any], world_to_camera: Matrix) -> Camera:
        """For a picture of the same view at any size."""
        height, width = picture.shape[:2]
        scale = np.array([width / (self.width or width), height / (self.height or height)])
        intrinsic = np.diag([*(self.intrinsic.diagonal()[:2] * scale), 1.0])
        intrinsic[:2, 2] = (self.intrinsic[:2, 2] + 0.5) * scale - 0.5  # the picture's corner stays where it is
        return Camera(intrinsic, world_to_camera, width, height)


def decode_lens(message: Any) -> Lens:
    return Lens(np.array(message.k, np.float64).reshape(3, 3), int(message.width), int(message.height))


class Pairing:
    """Holds each picture until the other stream's picture of that moment comes, in whichever order."""

    def __init__(self) -> None:
        self._waiting: dict[Stream, deque[Any]] = {"color": deque(), "depth": deque()}
        self._missed = 0

    def pair(self, stream: Stream, message: Any) -> tuple[Any, Any] | None:
        """Colour, then depth. Offering a message again gives its pair again, so that it can wait for a transform."""
        time, others = seconds_of(message.header), self._waiting["depth" if stream == "color" else "color"]
        skew, index = min(((abs(seconds_of(o.header) - time), i) for i, o in enumerate(others)), default=(np.inf, 0))
        if skew <= _MAX_SKEW:
            self._missed = 0
            return (message, others[index]) if stream == "color" else (others[index], message)
        own = self._waiting[stream]
        own.append(message)
        if len(own) > _UNPAIRED:
            own.popleft()
        self._missed += 1
        if self._missed > 10 * _UNPAIRED:
            self._missed = 0
            raise InputError(f"No colour and depth images come with stamps within {_MAX_SKEW} s of each other.")
        return None

    def release(self, pair: tuple[Any, Any]) -> None:
        """Once it is used, so that neither picture is paired again with a later one."""
        for stream, waiting in self._waiting.items():
            self._waiting[stream] = deque(message for message in waiting if not any(message is used for used in pair))
