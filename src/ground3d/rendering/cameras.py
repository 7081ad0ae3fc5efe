"""Cameras chosen for a question: from the speaker's place, from above, and close up."""

from collections.abc import Sequence
from math import cos, pi, radians, sin, tan

import numpy as np

from ground3d.errors import NoSceneError
from ground3d.geometry.arrays import Floats, Points, transform
from ground3d.geometry.camera import Camera, look_at
from ground3d.geometry.cloud import Cloud
from ground3d.geometry.objects import SceneObject
from ground3d.rendering.view_renderer import ViewRenderer

PATCH = 28  # pixels; Qwen2-VL would resize a picture whose sides are not multiples of this
ROOM_SIZE = 20 * PATCH, 14 * PATCH
PLAN_PIXELS, CLOSE_PIXELS = 170 * PATCH**2, 56 * PATCH**2

_EYE_HEIGHT = 1.75
_DIP = 0.06  # radians below the subjects, since a room has more to see low down
_WIDEST, _NARROWEST = tan(radians(50)), tan(radians(32))  # half the horizontal field of view
_PLACES_TRIED, _PLACES_APART = 12, 0.55
_MOST_PLACES = 400
_GLIMPSE = 1 / 8  # of a picture's side
_AROUND = np.exp(2j * pi * np.arange(24) / 24)


def speaker_camera(stage: ViewRenderer, weights: Floats, headings: Sequence[tuple[complex, float]]) -> Camera:
    """At eye level in the room, showing the subjects by their `weights`, and facing one of the likely `headings`."""
    centers = np.array([item.center for item in stage.subjects])
    spots = centers[:, 0] + 1j * centers[:, 1]
    places = stage.site.places
    places = places[np.argsort(np.abs(places[:, None] - spots).min(axis=1), kind="stable")[:_MOST_PLACES]]
    # By bearings alone, for each place and each direction: (places, directions, subjects).
    offsets = (spots - places[:, None])[:, None] / _AROUND[:, None]
    halves = np.array([max(item.size[:2]) / 2 for item in stage.subjects])
    ahead = np.maximum(offsets.real, 1e-3)
    edge = (np.abs(offsets.imag) + halves) / ahead
    framed = np.clip((1.25 * _WIDEST - edge) / (0.5 * _WIDEST), 0, 1) * np.clip(ahead - 0.4, 0, 1)
    promise = (framed * (1 - 0.04 * np.minimum(np.abs(offsets), 15))) @ weights + _accord(_AROUND, headings)

    outlines = [_outline(stage, subject)[:60] for subject in range(len(weights))]
    cameras: list[Camera] = []
    left = promise.max(axis=1)
    while len(cameras) < _PLACES_TRIED and np.isfinite(left.max()):
        at = int(left.argmax())
        turn = int(promise[at].argmax())
        left[np.abs(places - places[at]) < _PLACES_APART] = -np.inf
        eye = np.array([places[at].real, places[at].imag, stage.site.floor + _EYE_HEIGHT])
        held = np.flatnonzero(framed[at, turn] > 0.1).tolist() or [int(weights.argmax())]
        cameras.append(_aimed(eye, np.concatenate([outlines[subject] for subject in held])))

    def merit(camera: Camera) -> float:
        shares, empty = stage.glimpse(_scaled(camera, _GLIMPSE))
        whole = np.array([_share_in_frame(camera, outline) for outline in outlines])
        shown = np.log1p(np.minimum(shares, 0.06) / 0.0005) / 5 * (0.4 + 0.6 * whole)
        return float(shown @ weights + _accord(np.array([heading_of(camera)]), headings)[0] - 0.15 * empty)

    return max(cameras, key=merit)


def plan_camera(stage: ViewRenderer, heading: complex) -> Camera:
    """From above, with `heading` upwards. The eye is low enough to see what hangs on the walls."""
    corners = np.concatenate([item.corners for item in stage.subjects])
    low, high = (complex(*pick(corners[:, :2], axis=0)) for pick in (np.min, np.max))
    middle, span = (low + high) / 2, abs(high - low)
    # Towards the room's open floor, or the walls would be seen from behind.
    nearby = stage.site.places[np.abs(stage.site.places - middle) < span / 2 + 2.5]
    over = (middle + nearby.mean()) / 2 if len(nearby) else middle
    eye = np.array([over.real, over.imag, corners[:, 2].max() + max(0.6 * span, 2.5)])
    return _cropped(_pointed(eye, heading, -pi / 2), corners, 0.4, PLAN_PIXELS)


def close_camera(stage: ViewRenderer, subject: int, speaker: Camera) -> Camera:
    """On one subject, from a side that is open and shows much of it: its front, or else the speaker's side."""
    points = _outline(stage, subject)
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    size = max(float(np.linalg.norm(np.ptp(points, axis=0))), 0.05)
    distance = max(1.1 * size, 0.8)
    tilt = -float(np.clip((stage.site.floor + _EYE_HEIGHT - middle[2]) / 2.2, -0.2, 0.55))
    favoured = 0.2 * np.exp(1j * np.angle(complex(*(middle - speaker.eye)[:2]))) + 0.5 * _backwards(points)
    places = stage.site.places - complex(*middle[:2])

    def trial(heading: complex) -> Camera:
        ahead = np.array([heading.real * cos(tilt), heading.imag * cos(tilt), sin(tilt)])
        return _pointed(middle - distance * ahead, heading, tilt, (24, 24), 22 * distance / size)

    def merit(heading: complex) -> float:
        indoors = np.abs(places + heading * min(distance, 1.0)).min() < 0.5
        shown = float(stage.glimpse(trial(heading))[0][subject]) + 1e-3
        return float(shown * (1 + (favoured / heading).real) * (1 if indoors else 0.4))

    best = max((_AROUND[::3] * np.exp(1j * stage.subjects[subject].yaw)).tolist(), key=merit)
    return _cropped(trial(best), points, 0.03 + 0.05 * size, CLOSE_PIXELS)


def enlarged(camera: Camera, factor: float) -> Camera:
    """The same view with about `factor` times the pixels."""
    width, height = (PATCH * int(np.ceil(side * factor**0.5 / PATCH)) for side in (camera.width, camera.height))
    return _resized(camera, min(width / camera.width, height / camera.height), width, height)


def heading_of(camera: Camera) -> complex:
    """The direction on the floor that has the picture's right on its right."""
    return complex(*camera.world_to_camera[0, :2]) * 1j


def size_for(aspect: float, pixels: int) -> tuple[int, int]:
    """A width and a height in whole patches."""
    aspect = float(np.clip(aspect, 1 / 4, 4))
    width = max(round((pixels * aspect) ** 0.5 / PATCH), 1)
    return width * PATCH, max(round(pixels / PATCH**2 / width), 1) * PATCH


def _accord(directions: Floats, headings: Sequence[tuple[complex, float]]) -> Floats:
    """0 along the likeliest heading. Left and right begin to change places some 45 degrees from it."""
    if not headings:
        return np.zeros(len(directions))
    likelihood = sum(chance * np.exp(5 * ((directions / heading).real - 1)) for heading, chance in headings)
    return np.asarray(0.25 * np.log(likelihood / max(chance for _, chance in headings) + 1e-4))


def _outline(stage: ViewRenderer, subject: int) -> Points:
    return stage.points[subject] if len(stage.points[subject]) >= 8 else stage.subjects[subject].corners


def _backwards(points: Points) -> complex:
    """From front to back, up to 1 long. A seat, a bed or a toilet is highest at its back."""
    flat, heights = points[:, 0] + 1j * points[:, 1], points[:, 2]
    lean = flat[heights >= heights.max() - np.ptp(heights) / 4].mean() - flat.mean()
    return complex(lean / (abs(lean) + 0.3 * flat.std() + 1e-9))


def _pointed(eye: Floats, heading: complex, tilt: float, size: tuple[int, int] = (1, 1), focal: float = 1) -> Camera:
    """An unrolled camera, tilted upwards by `tilt`. Unlike `look_at`, it keeps its heading looking straight down."""
    x, y, level, rise = heading.real, heading.imag, cos(tilt), sin(tilt)
    world_to_camera = np.array(
        [[y, -x, 0, 0], [x * rise, y * rise, -level, 0], [x * level, y * level, rise, 0], [0, 0, 0, 1]]
    )
    world_to_camera[:3, 3] = -world_to_camera[:3, :3] @ eye
    width, height = size
    return Camera(
        np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]]), world_to_camera, *size
    )


def _aimed(eye: Floats, points: Points) -> Camera:
    """Turned to the middle of the points, and zoomed until they fit with some room around them."""
    offsets = points - eye
    flat = offsets[:, 0] + 1j * offsets[:, 1]
    mean = np.angle(np.sum(flat / (np.abs(flat) + 1e-9)))
    turns, tilts = np.angle(flat * np.exp(-1j * mean)), np.arctan2(offsets[:, 2], np.abs(flat))
    heading = complex(np.exp(1j * (mean + (turns.min() + turns.max()) / 2)))
    tilt = min(max((tilts.min() + tilts.max()) / 2 - _DIP, -0.8), 0.2)
    half = 1.15 * np.max(np.abs(_rays(_pointed(eye, heading, tilt), points)) * (1, ROOM_SIZE[0] / ROOM_SIZE[1]))
    return _pointed(eye, heading, tilt, ROOM_SIZE, ROOM_SIZE[0] / 2 / min(max(half, _NARROWEST), _WIDEST))


def _cropped(camera: Camera, points: Points, margin: float, pixels: int) -> Camera:
    """With the shape of the points, and filled by them but for `margin` metres."""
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


def _scaled(camera: Camera, factor: float) -> Camera:
    return _resized(camera, factor, round(camera.width * factor), round(camera.height * factor))


def _resized(camera: Camera, zoom: float, width: int, height: int) -> Camera:
    intrinsic = camera.intrinsic * [[zoom], [zoom], [1]]
    intrinsic[:2, 2] += (np.array([width, height]) - 1 - zoom * (np.array([camera.width, camera.height]) - 1)) / 2
    return Camera(intrinsic, camera.world_to_camera, width, height)


_RAISE = (0.0, 0.0, 1.5)
_FIELD_OF_VIEW = radians(90)
_RADIUS_NDC = 0.01


def paper_camera(cloud: Cloud, anchors: Sequence[SceneObject], resolution: int) -> Camera:
    """Look at the anchors from their mirror image in a point above the room's middle; with none, straight down."""
    if not len(cloud):
        raise NoSceneError("There is no cloud to draw a view from. Give one, or use 'geometric' mode.")
    gaze = np.mean([anchor.center for anchor in anchors], axis=0) if anchors else cloud.mean
    eye = 2 * (cloud.mean + _RAISE) - gaze
    return look_at(eye, gaze, resolution, resolution, _FIELD_OF_VIEW)


def paper_radius(resolution: int) -> float:
    """SeeGround's discs, in pixels. Normalised device coordinates span 2 across the image."""
    return _RADIUS_NDC * resolution / 2
