"""Decodes a vision_msgs/Detection3DArray into objects. It reads by field name, so rclpy's and rosbags' both work."""

import re
from collections import Counter
from math import atan2, hypot, isfinite
from typing import Any

import numpy as np

from ground3d.errors import InputError
from ground3d.geometry.arrays import Matrix, transform, vector, yaw_rotation
from ground3d.geometry.box import Box
from ground3d.geometry.objects import UNNAMED, ObjectTable, SceneObject
from ground3d.geometry.transforms import rotation_matrix
from ground3d.io.headers import quaternion_of, vector_of
from ground3d.io.tables import check_object_count, normalize_label

# A detection has no field for a colour, so it is sent as one more hypothesis, with a score of 0.
_COLOR = re.compile(r"color:#([0-9a-f]{6})")


def decode_detections(message: Any, max_objects: int, map_from_message: Matrix | None = None) -> ObjectTable:
    """Return upright boxes in the map frame. Each id is an index in the message; `source_id` is the detector's."""
    check_object_count(len(message.detections), max_objects)
    to_map = np.eye(4) if map_from_message is None else map_from_message
    objects = []
    for index, (detection, source_id) in enumerate(zip(message.detections, _source_ids(message), strict=True)):
        try:
            box, scores = _upright_box(detection.bbox, to_map), _scores(detection.results)
        except InputError as error:
            raise InputError(f"Detection {index} (id {detection.id!r}) {error}") from None
        # A lone score of 1, or one left at 0, is how a known label is sent; it measures no doubt.
        is_certain = len(scores) == 1 and scores[0][1] in (0, 1)
        objects.append(
            SceneObject(
                id=index,
                label=scores[0][0] if scores else UNNAMED,
                center=box.center,
                size=box.size,
                yaw=box.yaw,
                color=_color(detection.results),
                scores=() if is_certain else scores,
                source_id=source_id,
            )
        )
    return ObjectTable(objects)


def integer_id(source_id: str | None) -> int | None:
    """Return the number that a source id spells, if it can be an object's id."""
    return int(source_id) if source_id and re.fullmatch(r"0|[1-9][0-9]{0,8}", source_id) else None


def color_class(color: tuple[int, int, int]) -> str:
    """Return the class id that carries an object's colour in a detection."""
    return f"color:#{bytes(color).hex()}"


def _color(results: Any) -> tuple[int, int, int] | None:
    for result in results:
        if match := _COLOR.fullmatch(str(result.hypothesis.class_id)):
            red, green, blue = bytes.fromhex(match[1])
            return red, green, blue
    return None


def _source_ids(message: Any) -> list[str | None]:
    """Return each detection's id, or None for text that repeats, such as a class name or an untracked box's "-1"."""
    ids = [detection.id.strip() for detection in message.detections]
    counts = Counter(ids)
    for name, count in counts.items():
        if count > 1 and integer_id(name) is not None:
            raise InputError(f"Duplicate id: {count} detections have the id {name}. Give each its own, or none.")
    return [name if name and counts[name] == 1 else None for name in ids]


def _scores(results: Any) -> tuple[tuple[str, float], ...]:
    best: dict[str, float] = {}
    for result in results:
        label, score = normalize_label(str(result.hypothesis.class_id)), float(result.hypothesis.score)
        if not isfinite(score):
            raise InputError(f"has NaN or infinity as its score for {label!r}.")
        if label and not _COLOR.fullmatch(label):
            best[label] = max(score, best.get(label, score))
    return tuple(sorted(best.items(), key=lambda score: -score[1]))


def _upright_box(bbox: Any, to_map: Matrix) -> Box:
    """Return the same box if one of its axes is vertical, and otherwise the upright box around it."""
    center, size = vector_of(bbox.center.position), vector_of(bbox.size)
    quaternion = quaternion_of(bbox.center.orientation)
    if not isfinite(hypot(*center, *size, *quaternion)):
        raise InputError("has NaN or infinity in its centre, size or orientation.")
    if min(size) < 0:
        raise InputError(f"has a negative size: {size}.")
    # Detectors of axis-aligned boxes often leave the quaternion at zero.
    axes = to_map[:3, :3] @ rotation_matrix(quaternion) if any(quaternion) else to_map[:3, :3]
    heading = axes[:, 1] if np.abs(axes[2]).argmax() == 0 else axes[:, 0]
    yaw = atan2(heading[1], heading[0])
    return Box(
        center=vector(transform(to_map, np.array(center))),
        size=vector(np.abs(yaw_rotation(yaw).T @ axes) @ size),
        yaw=yaw,
    )
