"""Pictures of a room that pass for photographs, from where a person could stand."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from ground3d.detection.cloud.segmentation import Segmentation
from ground3d.detection.cloud.surfels import Surfels, surfels_of
from ground3d.detection.detector import Detection, Detector
from ground3d.geometry.arrays import Floats, Image, Indices, Mask, Pixels, Points
from ground3d.geometry.camera import Camera, look_at, project
from ground3d.geometry.cloud import Cloud
from ground3d.rendering.splat import splat

_SIDE = 480  # pixels; OWLv2 takes twice this
_DRAFT_SIDE = 64
_FIELD_OF_VIEW = np.radians(60)
_EYE_HEIGHT = 1.5  # metres
_DIRECTIONS = 8
_CLEARANCE = 0.4  # metres before a subject; whatever is nearer to the eye is cut away, as walls must be in a small room
_MOST_SUBJECTS = 250
_SAMPLE = 60  # points of each subject, to try poses on
_DRAFT_RADIUS = 0.06
_VIEWS_PER_THING, _FEWEST_VIEWS, _MOST_VIEWS = 0.75, 8, 120
_POOR = 0.1
_WORTH_CUT_AWAY = 0.4  # of a view from behind a wall
_WORTH_AGAIN = 0.35  # of a second view of a thing, against the first
_OUTLINE = np.array([-3, -3, 3, 3])  # discs reach past their points
_HOLES = 7, 21, 63, 189  # pixels across


@dataclass(frozen=True, eq=False)
class Picture:
    image: Image
    pixels: Pixels  # where each point of the surface falls
    seen: Mask  # and whether it shows there

    def outline(self, rows: Indices) -> Floats:
        """Left, top, right and bottom of those points that show."""
        return np.asarray(np.percentile(self.pixels[rows[self.seen[rows]]], (1, 99), axis=0).ravel() + _OUTLINE)


@dataclass(frozen=True, eq=False)
class _Pose:
    eye: Floats
    gaze: Floats
    near: float

    def camera(self, side: int) -> Camera:
        return look_at(self.eye, self.gaze, side, side, _FIELD_OF_VIEW)


def sightings(
    cloud: Cloud, room: Segmentation, things: list[Indices], detector: Detector
) -> Iterator[tuple[Picture, list[Detection]]]:
    """Views that together show most things whole and large, and what the detector finds in each.

    It gets four at once, which costs what one would, and shrinks a scan's blemishes.
    """
    poses = _best_poses(room, things[:_MOST_SUBJECTS])
    surfels = surfels_of(cloud, room.surface)
    corners = [(0, 0), (_SIDE, 0), (0, _SIDE), (_SIDE, _SIDE)]
    for first in range(0, len(poses), 4):
        with ThreadPoolExecutor(4) as pool:
            pictures = list(pool.map(lambda pose: _picture(surfels, room, pose), poses[first : first + 4]))
        sheet = np.zeros((2 * _SIDE, 2 * _SIDE, 3), np.uint8)
        for picture, (left, top) in zip(pictures, corners, strict=True):
            sheet[top : top + _SIDE, left : left + _SIDE] = picture.image
        detections = detector(sheet)
        for picture, corner in zip(pictures, corners, strict=True):
            yield picture, [replace(found, box=tuple(np.subtract(found.box, 2 * corner))) for found in detections]


def _picture(surfels: Surfels, room: Segmentation, pose: _Pose) -> Picture:
    camera = pose.camera(_SIDE)
    colors, depth = surfels.seen_by(camera, pose.near)
    return Picture(_mended(colors, np.isfinite(depth)), *_sighted(room.surface.xyz, camera, pose.near, depth, 0.08))


def _mended(colors: Floats, drawn: Mask) -> Image:
    """Holes take the colours around them: a blank's ragged edge would look like an object."""
    image, left = colors.copy(), ~drawn
    for across in _HOLES:
        if not left.any():
            break
        weight = ndimage.uniform_filter(drawn.astype(np.float32), across)
        mended = left & (weight > 0.25)
        image[mended] = ndimage.uniform_filter(colors, (across, across, 0))[mended] / weight[mended, None]
        left &= ~mended
    image[left] = colors.sum(axis=(0, 1)) / max(drawn.sum(), 1)
    return image.clip(0, 255).astype(np.uint8)


def _sighted(points: Points, camera: Camera, near: float, depth: Floats, slack: float) -> tuple[Pixels, Mask]:
    pixels, depths = project(camera, points)
    seen = (depths > near) & ((pixels >= 0) & (pixels <= camera.width - 1)).all(axis=1)
    columns, lines = pixels[seen].round().astype(int).T
    seen[seen] = depths[seen] < depth[lines, columns] + slack
    return pixels, seen


def _best_poses(room: Segmentation, things: list[Indices]) -> list[_Pose]:
    surface, random = room.surface, np.random.default_rng(0)
    samples = np.concatenate([surface.xyz[random.choice(rows, _SAMPLE)] for rows in things])
    draft = surface.xyz[random.random(len(surface)) < surface.area / _DRAFT_RADIUS**2].astype(np.float32)
    poses = [pose for rows in things for pose in _ring(room, rows)]
    merits = np.array([_merits(pose, draft, samples) for pose in poses])
    merits[_behind_walls(room, poses)] *= _WORTH_CUT_AWAY
    # Each against its own best view: a solid thing never shows more than half of itself.
    merits /= merits.max(axis=0).clip(_POOR)
    wanted = np.ones(len(things))
    chosen: list[int] = []
    for _ in range(np.clip(4 * round(_VIEWS_PER_THING * len(things) / 4), _FEWEST_VIEWS, _MOST_VIEWS)):
        gains = merits**2 @ wanted
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        wanted *= 1 - (1 - _WORTH_AGAIN) * merits[chosen[-1]] ** 2
    return [poses[row] for row in chosen]


def _behind_walls(room: Segmentation, poses: list[_Pose]) -> Mask:
    eyes, gazes = np.array([(pose.eye, pose.gaze) for pose in poses]).transpose(1, 0, 2)
    lines = np.linspace(eyes, 0.15 * eyes + 0.85 * gazes, 16).reshape(-1, 3)
    met = np.zeros(len(lines), bool)
    for wall in room.wall_boxes:
        met |= wall.contains(lines, margin=0.08)
    return np.asarray(met.reshape(-1, len(poses)).any(axis=0))


def _ring(room: Segmentation, rows: Indices) -> Iterator[_Pose]:
    points = room.surface.xyz[rows]
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    radius = float(np.linalg.norm(points - centre, axis=1).max())
    distance = float(np.clip(3.2 * radius, 1.2, 4.0))
    rise = np.clip(_EYE_HEIGHT - room.ground.height[rows].mean(), 0, 0.6 * distance)
    for turn in room.yaw + (np.arange(_DIRECTIONS) + 0.4) * 2 * np.pi / _DIRECTIONS:
        eye = centre + np.array([distance * np.cos(turn), distance * np.sin(turn), rise])
        nearest = ((points - eye) @ (centre - eye)).min() / np.hypot(distance, rise)
        yield _Pose(eye, centre, max(float(nearest) - _CLEARANCE, _CLEARANCE))


def _merits(pose: _Pose, draft: Points, samples: Points) -> Floats:
    """For each thing, from 0 to 1: how much of it shows, how large, and against how full a background."""
    camera = pose.camera(_DRAFT_SIDE)
    matrix, reach = camera.intrinsic @ camera.world_to_camera[:3], _DRAFT_RADIUS * camera.intrinsic[0, 0]
    depth = splat(draft, matrix, (_DRAFT_SIDE, _DRAFT_SIDE), 0.5, reach, pose.near)[0]
    pixels, seen = _sighted(samples, camera, pose.near, depth, slack=0.15)
    pixels = pixels.reshape(-1, _SAMPLE, 2) / _DRAFT_SIDE
    framed = ((pixels > 0) & (pixels < 1)).all(axis=2).mean(axis=1)
    size = np.sqrt(np.ptp(pixels, axis=1).prod(axis=1))
    shown = seen.reshape(-1, _SAMPLE).mean(axis=1) * framed**2
    return np.asarray(shown * np.minimum(size / 0.35, 1) ** 2 * np.isfinite(depth).mean())
