"""Selects keyframes: the frames that show something new, or something not looked at for a while."""

from collections import deque
from math import cos, radians

import numpy as np

from ground3d.geometry.arrays import Matrix

_MAX_HISTORY = 64


class KeyframeSelector:
    """Skips a frame if an earlier keyframe lies within all of `metres`, `degrees` and `seconds` of it."""

    def __init__(self, metres: float, degrees: float, seconds: float) -> None:
        self._metres, self._cosine, self._seconds = metres, cos(radians(degrees)), seconds
        self._history: deque[tuple[Matrix, float]] = deque(maxlen=_MAX_HISTORY)

    def is_new(self, camera_to_world: Matrix, stamp: float) -> bool:
        return not any(
            abs(stamp - time) < self._seconds  # either way, since a bag that loops sets the clock back
            and np.linalg.norm(pose[:3, 3] - camera_to_world[:3, 3]) < self._metres
            and pose[:3, 2] @ camera_to_world[:3, 2] > self._cosine
            for pose, time in self._history
        )

    def choose(self, camera_to_world: Matrix, stamp: float) -> bool:
        """Return whether the frame is a keyframe, and remember it if it is."""
        if is_new := self.is_new(camera_to_world, stamp):
            self._history.append((camera_to_world, stamp))
        return is_new
