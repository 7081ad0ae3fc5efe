"""Decodes a vision_msgs/Detection3DArray into objects. It reads by field name, so rclpy's and rosbags' both work."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite
from operator import attrgetter, itemgetter
from typing import Any

import numpy as np

from ground3d.errors import InputError
from ground3d.geometry.arrays import Floats, Matrix, transform, vector
from ground3d.geometry.box import Box
from ground3d.geometry.transforms import frame_words
from ground3d.io.headers import frame_of, vector_of
from ground3d.io.rows import Kind, implied_kind, kind_of, object_from_row
from ground3d.io.tables import Warn, check_box, check_label_lengths, check_object_count, normalize_label
from ground3d.world.objects import UNNAMED, ObjectTable, SceneObject

# A detection has no field for a colour, so it is sent as one more hypothesis, with a score of 0.
_COLOR = re.compile(r"color:#([0-9a-f]{6})")
_CATEGORY = "kind:"  # starts another such hypothesis, which says what an object that has a name is
_KINDS: dict[str, Kind] = {"is:object": "object", "is:area": "area"}  # sent where label and box would mislead
_MAX_SIDE = 100.0  # metres
_MAX_HYPOTHESES = 2000  # of one detection
_LABEL = attrgetter("detected_label")
_BOX_NUMBERS = attrgetter(
    *(f"center.position.{axis}" for axis in "xyz"),
    *(f"center.orientation.{axis}" for axis in "xyzw"),
    *(f"size.{axis}" for axis in "xyz"),
)


@dataclass
class _Hypotheses:
    """Holds what one detection's hypotheses say."""

    scores: dict[str, float]
    category: str = ""
    kind: Kind | None = None
    color: tuple[int, int, int] | None = None


def decode_detections(
    message: Any,
    max_objects: int,
    map_from_message: Matrix | None = None,
    class_names: str = "",
    warn: Warn | None = None,
    stamp: float | None = None,
) -> ObjectTable:
    """Return upright boxes in the map frame. Each id is an index in the message; `source_id` is the detector's.

    A detection that can't be used refuses the message, unless `warn` is given and some other one can be used.
    """
    check_object_count(len(message.detections), max_objects)
    to_map = np.eye(4) if map_from_message is None else map_from_message
    names = {str(number): normalize_label(name) for number, name in enumerate(class_names.split(",")) if name.strip()}
    sent = [_BOX_NUMBERS(detection.bbox) for detection in message.detections]
    rows = zip(message.detections, sent, _upright_boxes(sent, to_map), _source_ids(message), strict=True)
    objects, faults = [], []
    for index, (detection, numbers, fields, source_id) in enumerate(rows):
        try:
            _check_numbers(numbers)
            if numbers[-1] == 0:  # it has no height
                _check_not_in_pixels(detection, frame_of(message.header) or frame_of(detection.header))
            fields.update(id=index, source_id=source_id, last_seen=stamp)
            objects.append(_object_of(detection, names, fields))
        except InputError as error:
            faults.append(f"Detection {index} (id {detection.id!r:.40}) {error}")
    if faults and not (warn and objects):
        raise InputError(faults[0])
    if warn and faults:
        warn(f"{faults[0]} It is left out.")
    if warn and (number := next(filter(str.isdecimal, map(_LABEL, objects)), None)):
        warn(f"The class_id {number!r} is a number, which no noun matches. List the classes' names in 'class_names'.")
    return ObjectTable(objects)


def _object_of(detection: Any, names: dict[str, str], fields: dict[str, Any]) -> SceneObject:
    said = _read_hypotheses(detection.results, names)
    scores = tuple(sorted(said.scores.items(), key=itemgetter(1), reverse=True))
    label = scores[0][0] if scores else UNNAMED
    # A lone score of 1, or one left at 0, is how a known label is sent; it measures no doubt.
    if len(scores) == 1 and scores[0][1] in (0, 1):
        scores = ((said.category, 1.0),) if said.category else ()
    try:
        item = object_from_row(label, scores, said.kind, color=said.color, **fields)
        check_box(item)
        check_label_lengths(item)
    except InputError as error:
        raise InputError(f"can't be used. {error}") from None
    if max(item.size) > _MAX_SIDE:
        raise InputError(
            f"is {max(item.size):.0f} long, which is absurd in metres. It may be in pixels or millimetres."
        )
    return item


def _check_not_in_pixels(detection: Any, frame: str) -> None:
    """Refuse a flat box at z = 0 in a camera's frame, or one whose hypothesis says that it is somewhere else."""
    center, (width, height, depth) = vector_of(detection.bbox.center.position), vector_of(detection.bbox.size)
    if center[2] == depth == 0 and min(width, height) >= 1:
        is_elsewhere = any(result.pose.pose.position.z for result in detection.results)
        if "optical" in frame_words(frame) or is_elsewhere:
            raise InputError(f"has a box of {width:g} x {height:g} that seems to be in pixels. Send it in metres.")


def integer_id(source_id: str | None) -> int | None:
    """Return the number that a source id spells, if it can be an object's id."""
    return int(source_id) if source_id and re.fullmatch(r"0|[1-9][0-9]{0,8}", source_id) else None


def color_class(color: tuple[int, int, int]) -> str:
    """Return the class id that carries an object's colour in a detection."""
    return f"color:#{bytes(color).hex()}"


def class_scores(item: SceneObject) -> list[tuple[str, float]]:
    """Return the (class_id, score) pairs of an object's vision_msgs/Detection3D: its labels, then its colour."""
    pairs = list(item.scores) if item.is_guess else [(item.label, 1.0)]
    if item.label != item.category:
        pairs.append((_CATEGORY + item.category, 0.0))
    if kind_of(item) != implied_kind(item):
        pairs.append((f"is:{kind_of(item)}", 0.0))
    return [*pairs, (color_class(item.color), 0.0)] if item.color else pairs


def _source_ids(message: Any) -> list[str | None]:
    """Return each detection's id, or None for text that repeats, such as a class name or an untracked box's "-1"."""
    ids = [detection.id.strip() for detection in message.detections]
    counts = Counter(ids)
    for name, count in counts.items():
        if count > 1 and integer_id(name) is not None:
            raise InputError(f"Duplicate id: {count} detections have the id {name}. Give each its own, or none.")
    return [name if name and counts[name] == 1 else None for name in ids]


def _read_hypotheses(results: Any, names: dict[str, str]) -> _Hypotheses:
    if len(results) > _MAX_HYPOTHESES:
        raise InputError(f"has {len(results):,} hypotheses, over the limit of {_MAX_HYPOTHESES:,}.")
    said = _Hypotheses({})
    for result in results:
        text, score = normalize_label(str(result.hypothesis.class_id)), float(result.hypothesis.score)
        text = names.get(text, text)
        if not isfinite(score):
            raise InputError(f"has NaN or infinity as its score for {text!r}.")
        if match := _COLOR.fullmatch(text):
            red, green, blue = bytes.fromhex(match[1])
            said.color = said.color or (red, green, blue)
        elif text.startswith(_CATEGORY):
            said.category = said.category or text.removeprefix(_CATEGORY).strip()
        elif text in _KINDS:
            said.kind = said.kind or _KINDS[text]
        elif text:
            said.scores[text] = max(score, said.scores.get(text, score))
    return said


def upright_box(bbox: Any, to_map: Matrix) -> Box:
    """Return the same box if one of its axes is vertical, and otherwise the upright box around it."""
    numbers = _BOX_NUMBERS(bbox)
    _check_numbers(numbers)
    return Box(**_upright_boxes([numbers], to_map)[0])


def _check_numbers(numbers: Sequence[float]) -> None:
    if not isfinite(sum(numbers)):
        raise InputError("has NaN or infinity in its centre, size or orientation.")
    if min(size := numbers[7:]) < 0:
        raise InputError(f"has a negative size: {vector(size)}.")


@np.errstate(all="ignore")  # a box whose numbers are bad is refused afterwards
def _upright_boxes(sent: Sequence[Sequence[float]], to_map: Matrix) -> list[dict[str, Any]]:
    """Return the fields of each `upright_box`. All at once is many times quicker than one by one."""
    if not sent:
        return []
    centers, quaternions, sizes = np.split(np.array(sent, float), [3, 7], axis=1)
    axes = to_map[:3, :3] @ _rotations(quaternions)  # each box's three axes, as columns
    stands_on_end = np.abs(axes[:, 2]).argmax(axis=1) == 0
    headings = np.where(stands_on_end[:, None], axes[:, :, 1], axes[:, :, 0])
    yaws = np.arctan2(headings[:, 1], headings[:, 0])
    cos, sin = np.cos(yaws)[:, None], np.sin(yaws)[:, None]
    x, y, z = axes.transpose(1, 0, 2)
    unturned = np.stack([cos * x + sin * y, cos * y - sin * x, z], axis=1)
    sizes = (np.abs(unturned) * sizes[:, None]).sum(axis=2)
    rows = zip(transform(to_map, centers).tolist(), sizes.tolist(), yaws.tolist(), strict=True)
    return [{"center": tuple(center), "size": tuple(size), "yaw": yaw} for center, size, yaw in rows]


def _rotations(quaternions: Floats) -> Floats:
    """Return (N, 3, 3) rotations. Detectors of axis-aligned boxes often leave the quaternion at zero."""
    from scipy.spatial.transform import Rotation  # slow to import, and files don't need it

    scaled = quaternions / np.abs(quaternions).max(axis=1, keepdims=True)
    is_set = np.isfinite(scaled).all(axis=1, keepdims=True)
    return np.asarray(Rotation.from_quat(np.where(is_set, scaled, (0, 0, 0, 1))).as_matrix())
