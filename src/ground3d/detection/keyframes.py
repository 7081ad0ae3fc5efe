"""Selects keyframes, the frames that show something new or not looked at for a while, and runs the models on them."""

from collections import deque
from math import cos, radians

import numpy as np

from ground3d.detection.frames.keyframe import KeyframeResult, process_keyframe
from ground3d.detection.models import Models
from ground3d.errors import InputError, ModelUnavailableError
from ground3d.geometry.arrays import Matrix
from ground3d.geometry.camera import RgbdFrame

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


def check_can_detect(models: Models) -> None:
    """Load the 2D detector or else the image-text model, and raise if there is neither."""
    if models.detector or models.image_text:
        return
    if models.settings.image_text_model == "none":
        raise InputError(
            "No objects can be found in frames while 'detector' and 'image_text_model' are both 'none'. "
            "Set one of them to 'auto', or give an object table."
        )
    raise ModelUnavailableError("The image-text model can't be loaded, and 'detector' is 'none'. Set that to 'auto'.")


def detect_in_keyframe(frame: RgbdFrame, models: Models) -> KeyframeResult:
    """Run the models on a keyframe, or raise if they could find nothing in any."""
    check_can_detect(models)
    return process_keyframe(frame, models)
