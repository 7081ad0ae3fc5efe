"""Reads a serialised vision_msgs/Detection3DArray. ROS's own deserialiser is too slow to read each of a backlog."""

import struct
from types import SimpleNamespace as Fields
from typing import NamedTuple

from ground3d.errors import InputError

# A message's first bytes give its byte order. Alignment is counted from the byte after them.
_PREFIX_BYTES = 4
_HYPOTHESIS_BYTES = 8 * (1 + 7 + 36)  # its score, pose and covariance
_BOX_BYTES = 8 * 10


class Hypothesis(NamedTuple):
    class_id: str
    score: float
    z: float  # the height in the hypothesis's pose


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
    try:
        return _read(data[_PREFIX_BYTES:], order=">" if data[1:2] == b"\0" else "<")
    except struct.error:
        raise InputError("The Detection3DArray is truncated, or is not of vision_msgs 4.") from None


def _read(data: bytes, order: str) -> Detections:
    """Read the fields in turn. Each number starts at a multiple of its size, and each list or text with its length."""
    length_at, stamp_at, score_and_z_at, box_at = (
        struct.Struct(order + layout).unpack_from for layout in ("I", "iI", "d16xd", "10d")
    )

    def text_at(offset: int) -> tuple[str, int]:
        """Return a text without its closing NUL, and where it ends."""
        start = offset + 4
        end = start + length_at(data, offset)[0]
        if end > len(data):
            raise struct.error
        return data[start : end - 1].decode("utf-8", "replace"), end

    message_frame, offset = text_at(8)
    offset += -offset % 4
    (count,) = length_at(data, offset)
    offset += 4
    rows = []
    for _ in range(count):
        offset += -offset % 4
        stamp = stamp_at(data, offset)
        frame, offset = text_at(offset + 8)
        offset += -offset % 4
        (hypothesis_count,) = length_at(data, offset)
        offset += 4
        hypotheses = []
        for _ in range(hypothesis_count):
            class_id, offset = text_at(offset)
            offset += -offset % 8
            hypotheses.append(Hypothesis(class_id, *score_and_z_at(data, offset)))
            offset += _HYPOTHESIS_BYTES
        offset += -offset % 8
        box = box_at(data, offset)
        source_id, offset = text_at(offset + _BOX_BYTES)
        rows.append(Detection(stamp, frame, hypotheses, box, source_id))
    return Detections(stamp_at(data, 0), message_frame, rows)


def _header(stamp: tuple[int, int], frame: str) -> Fields:
    return Fields(frame_id=frame, stamp=Fields(sec=stamp[0], nanosec=stamp[1]))


def _fields(row: Detection) -> Fields:
    x, y, z, qx, qy, qz, qw, length, width, height = row.box
    center = Fields(position=Fields(x=x, y=y, z=z), orientation=Fields(x=qx, y=qy, z=qz, w=qw))
    box = Fields(center=center, size=Fields(x=length, y=width, z=height))
    results = [Fields(hypothesis=each, pose=Fields(pose=Fields(position=Fields(z=each.z)))) for each in row.hypotheses]
    return Fields(header=_header(row.stamp, row.frame), results=results, bbox=box, id=row.id)
