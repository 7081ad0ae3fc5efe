"""Reads a serialised vision_msgs/Detection3DArray. ROS's own deserialiser is too slow to read each of a backlog."""

import struct
from types import SimpleNamespace as Fields
from typing import NamedTuple

from ground3d.errors import InputError

_PREFIX_BYTES = 4  # they give the byte order, and fields are aligned from their end
_COVARIANCE_BYTES = 36 * 8


class Hypothesis(NamedTuple):
    class_id: str
    score: float
    z: float  # of its own pose


class Detection(NamedTuple):
    """Holds what ground3d uses of a vision_msgs/Detection3D."""

    stamp: tuple[int, int]
    frame: str
    hypotheses: list[Hypothesis]
    box: tuple[float, ...]  # its centre (3), its quaternion (4) and its size (3)
    id: str


class Detections(NamedTuple):
    """Holds a whole message."""

    stamp: tuple[int, int]
    frame: str
    rows: list[Detection]

    @property
    def header(self) -> Fields:
        """Return the message's header, or else its first detection's, since some detectors fill in only those."""
        source = self if self.frame or not self.rows else self.rows[0]
        return _header(source.stamp, source.frame)

    def message(self) -> Fields:
        """Return plain objects with the ROS message's field names, for `decode_detections`."""
        return Fields(header=_header(self.stamp, self.frame), detections=[_fields(row) for row in self.rows])


def read_detections(data: bytes) -> Detections:
    """Read a message in CDR, the encoding in which ROS 2 sends it."""
    reader = _Reader(data)
    try:
        stamp, frame = reader.stamp(), reader.string()
        return Detections(stamp, frame, [reader.detection() for _ in range(reader.count())])
    except struct.error:
        raise InputError("The Detection3DArray is truncated, or is not of vision_msgs 4.") from None


class _Reader:
    def __init__(self, data: bytes) -> None:
        order = ">" if data[1:2] == b"\0" else "<"
        self._data, self._offset = data[_PREFIX_BYTES:], 0
        self._count, self._stamp, self._score_and_pose, self._box = (
            struct.Struct(order + fields) for fields in ("I", "iI", "8d", "10d")
        )

    def detection(self) -> Detection:
        stamp, frame = self.stamp(), self.string()
        hypotheses = [self._hypothesis() for _ in range(self.count())]
        return Detection(stamp, frame, hypotheses, self._doubles(self._box), self.string())

    def stamp(self) -> tuple[int, int]:
        start = self._advance(8, alignment=4)
        seconds, nanoseconds = self._stamp.unpack_from(self._data, start)
        return seconds, nanoseconds

    def count(self) -> int:
        return int(self._count.unpack_from(self._data, self._advance(4, alignment=4))[0])

    def string(self) -> str:
        length = self.count()  # with a closing NUL
        start = self._advance(length, alignment=1)
        if self._offset > len(self._data):
            raise struct.error
        return self._data[start : self._offset].rstrip(b"\0").decode(errors="replace")

    def _hypothesis(self) -> Hypothesis:
        class_id, numbers = self.string(), self._doubles(self._score_and_pose)
        self._offset += _COVARIANCE_BYTES
        return Hypothesis(class_id, score=numbers[0], z=numbers[3])

    def _doubles(self, layout: struct.Struct) -> tuple[float, ...]:
        return layout.unpack_from(self._data, self._advance(layout.size, alignment=8))

    def _advance(self, size: int, alignment: int) -> int:
        """Step over a field, and return where it starts."""
        start = self._offset + -self._offset % alignment
        self._offset = start + size
        return start


def _header(stamp: tuple[int, int], frame: str) -> Fields:
    return Fields(frame_id=frame, stamp=Fields(sec=stamp[0], nanosec=stamp[1]))


def _fields(row: Detection) -> Fields:
    x, y, z, qx, qy, qz, qw, length, width, height = row.box
    center = Fields(position=Fields(x=x, y=y, z=z), orientation=Fields(x=qx, y=qy, z=qz, w=qw))
    box = Fields(center=center, size=Fields(x=length, y=width, z=height))
    results = [Fields(hypothesis=each, pose=Fields(pose=Fields(position=Fields(z=each.z)))) for each in row.hypotheses]
    return Fields(header=_header(row.stamp, row.frame), results=results, bbox=box, id=row.id)
