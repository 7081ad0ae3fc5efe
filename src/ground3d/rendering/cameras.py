"""Chooses the cameras: `hybrid`'s speaker view, plan and close-ups, and the paper's view of the anchors."""

from __future__ import annotations

from collections.abc import Sequence
from math import cos, pi, radians, sin, tan
from typing import TYPE_CHECKING

import numpy as np

from ground3d.errors import NoSceneError
from ground3d.geometry.arrays import Floats, Points, transform
from ground3d.geometry.camera import Camera, camera_at, look_at
from ground3d.geometry.cloud import Cloud
from ground3d.world.objects import SceneObject

if TYPE_CHECKING:  # numba is slow to import
    from ground3d.rendering.view_renderer import ViewRenderer

PATCH = 28  # pixels; Qwen2-VL would resize a picture whose sides are not multiples of this
ROOM_SIZE = 20 * PATCH, 14 * PATCH
PLAN_PIXELS, CLOSE_UP_PIXELS = 170 * PATCH**2, 56 * PATCH**2

_EYE_HEIGHT = 1.75
_DOWNWARD_TILT = 0.06  # radians below the subjects, since a room has more to see low down
_MAX_HALF_VIEW, _MIN_HALF_VIEW = tan(radians(50)), tan(radians(32))  # tangents of half the horizontal field of view
_MAX_PREVIEWS = 12
_MIN_PREVIEW_SPACING = 0.55  # metres
_MAX_POSITIONS = 400
_PREVIEW_SCALE = 1 / 8  # of a picture's side
_PREVIEW_SIZE = round(ROOM_SIZE[0] * _PREVIEW_SCALE), round(ROOM_SIZE[1] * _PREVIEW_SCALE)
_DIRECTIONS = np.exp(2j * pi * np.arange(24) / 24)

_PAPER_OFFSET = (0.0, 0.0, 1.5)
_PAPER_FIELD_OF_VIEW = radians(90)
_PAPER_RADIUS_NDC = 0.01


def speaker_camera(renderer: ViewRenderer, weights: Floats, headings: Sequence[tuple[complex, float]]) -> Camera:
    """Return a camera at eye level that shows the subjects by their `weights` and faces a likely heading.

    `headings` pairs directions on the floor, as unit complex numbers, with their probabilities.
    """
    centers = np.array([item.center for item in renderer.subjects])
    targets = centers[:, 0] + 1j * centers[:, 1]
    positions = renderer.local_map.positions
    positions = positions[np.argsort(np.abs(positions[:, None] - targets).min(axis=1), kind="stable")[:_MAX_POSITIONS]]
    # First estimate how well each camera frames the subjects, ignoring what may hide them. The axes are
    # (positions, directions, subjects).
    offsets = (targets - positions[:, None])[:, None] / _DIRECTIONS[:, None]
    half_sizes = np.array([max(item.size[:2]) / 2 for item in renderer.subjects])
    ahead = np.maximum(offsets.real, 1e-3)
    edge = (np.abs(offsets.imag) + half_sizes) / ahead
    framed = np.clip((1.25 * _MAX_HALF_VIEW - edge) / (0.5 * _MAX_HALF_VIEW), 0, 1) * np.clip(ahead - 0.4, 0, 1)
    estimates = (framed * (1 - 0.04 * np.minimum(np.abs(offsets), 15))) @ weights
    estimates += _heading_score(_DIRECTIONS, headings)

    samples = [_subject_points(renderer, subject)[:60] for subject in range(len(weights))]
    cameras: list[Camera] = []
    remaining = estimates.max(axis=1)
    while len(cameras) < _MAX_PREVIEWS and np.isfinite(remaining.max()):
        index = int(remaining.argmax())
        direction = int(estimates[index].argmax())
        remaining[np.abs(positions - positions[index]) < _MIN_PREVIEW_SPACING] = -np.inf
        eye = np.array([positions[index].real, positions[index].imag, renderer.local_map.floor + _EYE_HEIGHT])
        in_frame = np.flatnonzero(framed[index, direction] > 0.1).tolist() or [int(weights.argmax())]
        cameras.append(_camera_framing(eye, np.concatenate([samples[subject] for subject in in_frame])))

    def score(camera: Camera) -> float:
        shares, empty = renderer.preview(_resized(camera, _PREVIEW_SCALE, *_PREVIEW_SIZE))
        whole = np.array([_share_in_frame(camera, sample) for sample in samples])
        shown = np.log1p(np.minimum(shares, 0.06) / 0.0005) / 5 * (0.4 + 0.6 * whole)
        return float(shown @ weights + _heading_score(np.array([heading_of(camera)]), headings)[0] - 0.15 * empty)

    return max(cameras, key=score)


def plan_camera(renderer: ViewRenderer, heading: complex) -> Camera:
    """Return a camera that looks down with `heading` upwards. It is low enough to see what hangs on the walls."""
    corners = np.concatenate([item.corners for item in renderer.subjects])
    low, high = (complex(*pick(corners[:, :2], axis=0)) for pick in (np.min, np.max))
    middle, span = (low + high) / 2, abs(high - low)
    # Shift the camera towards the open floor, so that it sees the walls from inside the room.
    nearby = renderer.local_map.positions[np.abs(renderer.local_map.positions - middle) < span / 2 + 2.5]
    over = (middle + nearby.mean()) / 2 if len(nearby) else middle
    eye = np.array([over.real, over.imag, corners[:, 2].max() + max(0.6 * span, 2.5)])
    return _cropped(_camera_facing(eye, heading, -pi / 2), corners, 0.4, PLAN_PIXELS)


def close_up_camera(renderer: ViewRenderer, subject: int, speaker: Camera) -> Camera:
    """Return a camera on one subject, from an open side that shows much of it: its front, or the speaker's side."""
    points = _subject_points(renderer, subject)
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    size = max(float(np.linalg.norm(np.ptp(points, axis=0))), 0.05)
    distance = max(1.1 * size, 0.8)
    tilt = -float(np.clip((renderer.local_map.floor + _EYE_HEIGHT - middle[2]) / 2.2, -0.2, 0.55))
    favoured = 0.2 * np.exp(1j * np.angle(complex(*(middle - speaker.eye)[:2]))) + 0.5 * _back_direction(points)
    positions = renderer.local_map.positions - complex(*middle[:2])

    def trial(heading: complex) -> Camera:
        ahead = np.array([heading.real * cos(tilt), heading.imag * cos(tilt), sin(tilt)])
        return _camera_facing(middle - distance * ahead, heading, tilt, (24, 24), 22 * distance / size)

    def score(heading: complex) -> float:
        indoors = np.abs(positions + heading * min(distance, 1.0)).min() < 0.5
        shown = float(renderer.preview(trial(heading))[0][subject]) + 1e-3
        return float(shown * (1 + (favoured / heading).real) * (1 if indoors else 0.4))

    best = max((_DIRECTIONS[::3] * np.exp(1j * renderer.subjects[subject].yaw)).tolist(), key=score)
    return _cropped(trial(best), points, 0.03 + 0.05 * size, CLOSE_UP_PIXELS)


def enlarged(camera: Camera, factor: float) -> Camera:
    """Return the same view with about `factor` times the pixels."""
    width, height = (PATCH * int(np.ceil(side * factor**0.5 / PATCH)) for side in (camera.width, camera.height))
    return _resized(camera, min(width / camera.width, height / camera.height), width, height)


def heading_of(camera: Camera) -> complex:
    """Return the direction on the floor that the camera faces, even if it looks straight down."""
    return complex(*camera.world_to_camera[0, :2]) * 1j


def size_for(aspect: float, pixels: int) -> tuple[int, int]:
    """Return a width and a height in whole patches, with about this aspect ratio and number of pixels."""
    aspect = float(np.clip(aspect, 1 / 4, 4))
    width = max(round((pixels * aspect) ** 0.5 / PATCH), 1)
    return width * PATCH, max(round(pixels / PATCH**2 / width), 1) * PATCH


def _heading_score(directions: Floats, headings: Sequence[tuple[complex, float]]) -> Floats:
    """Score directions, with 0 along the likeliest heading. Left and right begin to swap some 45 degrees from it."""
    if not headings:
        return np.zeros(len(directions))
    likelihood = sum(probability * np.exp(5 * ((directions / heading).real - 1)) for heading, probability in headings)
    return np.asarray(0.25 * np.log(likelihood / max(probability for _, probability in headings) + 1e-4))


def _subject_points(renderer: ViewRenderer, subject: int) -> Points:
    return renderer.points[subject] if len(renderer.points[subject]) >= 8 else renderer.subjects[subject].corners


def _back_direction(points: Points) -> complex:
    """Return the direction from front to back, up to 1 long. A seat, a bed or a toilet is highest at its back."""
    flat, heights = points[:, 0] + 1j * points[:, 1], points[:, 2]
    lean = flat[heights >= heights.max() - np.ptp(heights) / 4].mean() - flat.mean()
    return complex(lean / (abs(lean) + 0.3 * flat.std() + 1e-9))


def _camera_facing(
    eye: Floats, heading: complex, tilt: float, size: tuple[int, int] = (1, 1), focal: float = 1
) -> Camera:
    """Return a camera tilted upwards by `tilt`. Unlike `look_at`, it has a heading even when it looks down."""
    x, y, level, rise = heading.real, heading.imag, cos(tilt), sin(tilt)
    return camera_at(eye, [[y, -x, 0], [x * rise, y * rise, -level], [x * level, y * level, rise]], *size, focal)


def _camera_framing(eye: Floats, points: Points) -> Camera:
    """Return a camera turned to the middle of the points, and zoomed until they fit with a margin."""
    offsets = points - eye
    flat = offsets[:, 0] + 1j * offsets[:, 1]
    mean = np.angle(np.sum(flat / (np.abs(flat) + 1e-9)))
    turns, tilts = np.angle(flat * np.exp(-1j * mean)), np.arctan2(offsets[:, 2], np.abs(flat))
    heading = complex(np.exp(1j * (mean + (turns.min() + turns.max()) / 2)))
    tilt = min(max((tilts.min() + tilts.max()) / 2 - _DOWNWARD_TILT, -0.8), 0.2)
    half = 1.15 * np.max(np.abs(_rays(_camera_facing(eye, heading, tilt), points)) * (1, ROOM_SIZE[0] / ROOM_SIZE[1]))
    focal = ROOM_SIZE[0] / 2 / np.clip(half, _MIN_HALF_VIEW, _MAX_HALF_VIEW)
    return _camera_facing(eye, heading, tilt, ROOM_SIZE, focal)


def _cropped(camera: Camera, points: Points, margin: float, pixels: int) -> Camera:
    """Return the camera with its image cut to the shape of the points, plus `margin` metres."""
    rays = _rays(camera, points)
    extent = np.ptp(rays, axis=0) + 2 * margin / np.linalg.norm(points.mean(axis=0) - camera.eye)
    size = size_for(extent[0] / extent[1], pixels)
    focal = np.min(size / extent)
    u, v = (np.array(size) - 1 - focal * (rays.min(axis=0) + rays.max(axis=0))) / 2
    return Camera(np.array([[focal, 0, u], [0, focal, v], [0, 0, 1]]), camera.world_to_camera, *size)


def _rays(camera: Camera, points: Points) -> Floats:
    points_camera = transform(camera.world_to_camera, points)
    return np.asarray(points_camera[:, :2] / np.maximum(points_camera[:, 2:], 0.05))


def _share_in_frame(camera: Camera, points: Points) -> float:
    pixels = np.abs(_rays(camera, points)) * camera.intrinsic[0, 0]
    return float(np.mean((pixels[:, 0] < camera.width / 2) & (pixels[:, 1] < camera.height / 2)))


def _resized(camera: Camera, zoom: float, width: int, height: int) -> Camera:
    intrinsic = camera.intrinsic * [[zoom], [zoom], [1]]
    intrinsic[:2, 2] += (np.array([width, height]) - 1 - zoom * (np.array([camera.width, camera.height]) - 1)) / 2
    return Camera(intrinsic, camera.world_to_camera, width, height)


def paper_camera(cloud: Cloud, anchors: Sequence[SceneObject], resolution: int) -> Camera:
    """Return SeeGround's camera, which looks at the anchors, or straight down if there are none.

    Its eye is the anchors' mirror image in a point above the middle of the room.
    """
    if not len(cloud):
        raise NoSceneError("There is no cloud to draw a view from. Give one, or use 'geometric' mode.")
    gaze = np.mean([anchor.center for anchor in anchors], axis=0) if anchors else cloud.mean
    eye = 2 * (cloud.mean + _PAPER_OFFSET) - gaze
    return look_at(eye, gaze, resolution, resolution, _PAPER_FIELD_OF_VIEW)


def paper_radius(resolution: int) -> float:
    """Return the radius of SeeGround's discs in pixels. Normalised device coordinates span 2 across the image."""
    return _PAPER_RADIUS_NDC * resolution / 2
