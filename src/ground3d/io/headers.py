"""Reads headers, vectors and transforms from rclpy's or rosbags' messages."""

from typing import Any

from ground3d.geometry.arrays import Vector, vector
from ground3d.geometry.transforms import Quaternion, Transform, frame_name


def frame_of(header: Any) -> str:
    return frame_name(header.frame_id)


def seconds_of(header: Any) -> float:
    return float(header.stamp.sec + header.stamp.nanosec / 1e9)


def vector_of(message: Any) -> Vector:
    return vector((message.x, message.y, message.z))


def quaternion_of(message: Any) -> Quaternion:
    return float(message.x), float(message.y), float(message.z), float(message.w)


def decode_transform(message: Any) -> Transform:
    """Decode a geometry_msgs/TransformStamped."""
    return Transform(
        parent=message.header.frame_id,
        child=message.child_frame_id,
        time=seconds_of(message.header),
        translation=vector_of(message.transform.translation),
        rotation=quaternion_of(message.transform.rotation),
    )
