"""Computes the exact intersection over union of two upright boxes (the paper's equation 11)."""

from math import cos, dist, hypot, prod, sin

from ground3d.geometry.box import Box

_Corner = tuple[float, float]

# ScanNet has flat and point-sized boxes, whose overlap even with themselves would be 0 / 0.
_MIN_SIDE = 0.001


def iou(a: Box, b: Box) -> float:
    """Return the exact IoU at any yaws. For many pairs, `BoxPairs.iou` gives a vectorised upper bound."""
    size_a, size_b = ([max(side, _MIN_SIDE) for side in box.size] for box in (a, b))
    height = min(size_a[2], size_b[2], (size_a[2] + size_b[2]) / 2 - abs(a.center[2] - b.center[2]))
    if height <= 0 or 2 * dist(a.center[:2], b.center[:2]) >= hypot(*size_a[:2]) + hypot(*size_b[:2]):
        return 0.0
    polygon = _footprint_in_frame(b, a, size_a[0], size_a[1])
    for side in (0, 1, 0, 1):
        polygon = [(y, -x) for x, y in _clip(polygon, size_b[side] / 2)]  # a quarter turn brings up the next side
    area = abs(sum(x * next_y - next_x * y for (x, y), (next_x, next_y) in _edges(polygon))) / 2
    return min(area * height / (prod(size_a) + prod(size_b) - area * height), 1.0)


def _footprint_in_frame(frame: Box, box: Box, length: float, width: float) -> list[_Corner]:
    x, y = _rotate(box.center[0] - frame.center[0], box.center[1] - frame.center[1], -frame.yaw)
    corners = ((length, width), (-length, width), (-length, -width), (length, -width))
    return [(x + u / 2, y + v / 2) for u, v in (_rotate(*corner, box.yaw - frame.yaw) for corner in corners)]


def _rotate(x: float, y: float, angle: float) -> _Corner:
    return x * cos(angle) - y * sin(angle), x * sin(angle) + y * cos(angle)


def _clip(polygon: list[_Corner], limit: float) -> list[_Corner]:
    """Return the part of a convex polygon where x is at most `limit`."""
    kept = []
    for (x, y), (next_x, next_y) in _edges(polygon):
        if x <= limit:
            kept.append((x, y))
        if (x <= limit) != (next_x <= limit):
            kept.append((limit, y + (next_y - y) * (limit - x) / (next_x - x)))
    return kept


def _edges(polygon: list[_Corner]) -> list[tuple[_Corner, _Corner]]:
    return list(zip(polygon, polygon[1:] + polygon[:1], strict=True))
