"""Finds the odometry frame and its pose in the map, which jumps when localisation corrects the robot's position.

The frame is the setting `odom_frame`, or by default any whose name has the word "odom" or "odometry", such as
"robot1/odom" or "odom_combined". The TF tree can't tell: map -> odom and map -> base_link are both one moving edge.
"""

import logging

import numpy as np

from ground3d.geometry.arrays import Matrix
from ground3d.geometry.transforms import TransformBuffer, frame_name, frame_words

_log = logging.getLogger(__name__)

_ODOMETRY_WORDS = {"odom", "odometry"}


class Odometry:
    """Answers questions about the odometry frame of one TF tree."""

    def __init__(self, transforms: TransformBuffer, odom_frame: str) -> None:
        self._transforms, self._frame = transforms, frame_name(odom_frame)
        self._has_warned = False

    def is_odom_frame(self, frame: str) -> bool:
        return frame == self._frame if self._frame else bool(frame_words(frame) & _ODOMETRY_WORDS)

    def odom_to_map(self, map_frame: str, stamp: float) -> Matrix:
        """Return the (4, 4) pose at `stamp`, or else the latest. Without odometry it is the identity."""
        frames = self._transforms.frames
        for frame in filter(self.is_odom_frame, frames):
            for time in (stamp, 0.0):
                if self._transforms.can_transform(map_frame, frame, time):
                    return self._transforms.lookup(map_frame, frame, time)
        if self._frame and frames and not self._has_warned:
            self._has_warned = True
            _log.warning("No transform joins %r to %r yet. Check the setting 'odom_frame'.", self._frame, map_frame)
        return np.eye(4)
