"""Runs the detector on an RGB-D frame, and gives each detection its object's 3D points and a photograph."""

from dataclasses import dataclass

import numpy as np
import PIL.Image
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ground3d.detection.detector import Detection
from ground3d.detection.visibility import point_grid
from ground3d.geometry.arrays import Floats, Image, Indices, Mask, Points, Vector, vector
from ground3d.geometry.camera import RgbdFrame, project

_MIN_SCORE = 0.5
_SURROUND = 0.25  # of a box's sides: the band around it that shows what the background is
_GRID_SIDE = 60  # samples along a box, about
_MIN_POINTS, _MAX_POINTS = 12, 400
_PLANES, _PLANE_TRIALS, _PLANE_SHARE = 3, 40, 0.12
PHOTOGRAPH_SIDE = 336


@dataclass(frozen=True, eq=False, kw_only=True)
class Glimpse:
    """Holds one object as one frame shows it."""

    points: Points
    scores: tuple[tuple[str, float], ...]
    color: Vector
    photograph: Image
    quality: float  # of the photograph; more is better


def lift(frame: RgbdFrame, detections: list[Detection]) -> list[Glimpse]:
    """Return the observations that a frame's detections give, in their order."""
    grid = point_grid(frame, stride=max(frame.depth.shape[1] // 640, 1))
    pixels = project(frame.color_camera, grid.reshape(-1, 3))[0].reshape(*grid.shape[:2], 2)
    found = (
        _lift_detection(frame, grid, pixels, detection) for detection in detections if detection.score >= _MIN_SCORE
    )
    return [observation for observation in found if observation]


def _lift_detection(frame: RgbdFrame, grid: Floats, pixels: Floats, detection: Detection) -> Glimpse | None:
    low, high = np.reshape(detection.box, (2, 2))
    across, down = (np.abs(pixels[..., axis] * 2 - low[axis] - high[axis]) / (high - low)[axis] for axis in (0, 1))
    offset = np.maximum(across, down)  # 0 at the box's centre, and 1 on its edge
    near = offset <= 1 + 2 * _SURROUND
    rows, columns = np.flatnonzero(near.any(axis=1)), np.flatnonzero(near.any(axis=0))
    if not len(rows):
        return None
    stride = max(round(np.sqrt(len(rows) * len(columns)) / (1 + 2 * _SURROUND) / _GRID_SIDE), 1)
    window = np.s_[rows[0] : rows[-1] + 1 : stride, columns[0] : columns[-1] + 1 : stride]
    chosen = _foreground(grid[window], offset[window], frame.depth_camera.eye)
    if chosen.sum() < _MIN_POINTS:
        return None

    height, width = frame.color.shape[:2]
    column, row = np.rint(pixels[window][chosen]).clip(0, (width - 1, height - 1)).astype(int).T
    is_whole = bool((low > 0.01 * width).all() and (high < np.array([width, height]) - 0.01 * width).all())
    photograph = _crop(frame.color, low, high)
    return Glimpse(
        points=np.random.default_rng(0).permutation(grid[window][chosen])[:_MAX_POINTS].copy(),
        scores=detection.scores,
        color=vector(frame.color[row, column].mean(axis=0)),
        photograph=photograph,
        quality=detection.score * detail(photograph) * (1.0 if is_whole else 0.3),
    )


def _foreground(points: Floats, offset: Floats, eye: Floats) -> Mask:
    """Return the connected surface that best fills the box and stops at its edge."""
    measured, inside = np.isfinite(offset), offset <= 1
    if min(offset.shape) < 3 or (inside & measured).sum() < _MIN_POINTS:
        return np.zeros_like(inside)
    distance = float(np.median(np.linalg.norm(points[inside] - eye, axis=1)))
    solid = measured & ~_background_planes(points, offset > 1.1, tolerance=0.006 + 0.006 * distance)
    if (solid & (offset < 0.7)).sum() < 0.15 * (offset < 0.7).sum():  # a flat thing: a picture, or a sheet of paper
        solid = inside
    components = _connected_components(points, solid, distance)
    central = np.bincount(components[solid & inside], (1.1 - offset[solid & inside] ** 2), components.size)
    within = np.bincount(components[solid & inside], minlength=components.size)
    enclosed = within / np.maximum(np.bincount(components[solid], minlength=components.size), 1)
    body = solid & inside & (components == (central * enclosed**2).argmax())
    if not body.any():
        return np.zeros_like(inside)
    # Legs and arms are too thin to stay joined to it, but they too end inside the box, and stand in its footprint.
    low, high = points[body, :2].min(axis=0), points[body, :2].max(axis=0)
    in_footprint = ((points[..., :2] >= low) & (points[..., :2] <= high)).all(axis=-1)
    return np.asarray(body | (solid & inside & in_footprint & (enclosed[components] > 0.9)))


def _background_planes(points: Floats, around: Mask, tolerance: float) -> Mask:
    """Return the points on a floor, wall or table top that continues around the box."""
    normals = np.cross(np.gradient(points, axis=0), np.gradient(points, axis=1))
    normals /= np.maximum(np.linalg.norm(normals, axis=-1, keepdims=True), 1e-12)
    usable = around & np.isfinite(normals[..., 0])
    on_planes = np.zeros_like(around)
    random = np.random.default_rng(0)
    for _ in range(_PLANES):
        remaining, remaining_normals = points[usable & ~on_planes], normals[usable & ~on_planes]
        if len(remaining) < _MIN_POINTS:
            break
        seeds = random.integers(len(remaining), size=_PLANE_TRIALS)
        heights = remaining @ remaining_normals[seeds].T - (remaining[seeds] * remaining_normals[seeds]).sum(axis=1)
        is_inlier = (np.abs(heights) < 2 * tolerance) & (remaining_normals @ remaining_normals[seeds].T > 0.8)
        inliers = remaining[is_inlier[:, is_inlier.sum(axis=0).argmax()]]
        if len(inliers) < max(_PLANE_SHARE * usable.sum(), 3):
            break
        normal = np.linalg.eigh(np.cov(inliers.T))[1][:, 0]
        # Where the plane only cuts through the object, the surface faces another way and stays.
        on_planes |= (np.abs((points - inliers.mean(axis=0)) @ normal) < tolerance) & ~(np.abs(normals @ normal) < 0.4)
    return on_planes


def _connected_components(points: Floats, solid: Mask, distance: float) -> Indices:
    """Return a label for each sample, shared by samples that are connected without a jump in depth."""
    index = np.arange(solid.size).reshape(solid.shape)
    spacing = np.linalg.norm(np.diff(points, axis=1), axis=-1)
    reach = 0.01 * distance + 4 * np.median(spacing[np.isfinite(spacing)]) if np.isfinite(spacing).any() else 0.0
    links = []
    for gap in (1, 2):  # across a hole of one sample too
        for a, b in ((np.s_[gap:], np.s_[:-gap]), (np.s_[:, gap:], np.s_[:, :-gap])):
            joined = solid[a] & solid[b] & (np.linalg.norm(points[a] - points[b], axis=-1) < reach)
            links.append([index[a][joined], index[b][joined]])
    first, second = np.hstack(links)
    graph = coo_array((np.ones(len(first)), (first, second)), (solid.size, solid.size))
    return np.asarray(connected_components(graph, directed=False)[1]).reshape(solid.shape)


def _crop(color: Image, low: Floats, high: Floats) -> Image:
    margin = 0.15 * (high - low).max()
    left, top = np.maximum(low - margin, 0).astype(int)
    right, bottom = np.ceil(high + margin).astype(int)
    picture = PIL.Image.fromarray(color[top:bottom, left:right])
    picture.thumbnail((PHOTOGRAPH_SIDE, PHOTOGRAPH_SIDE))
    return np.asarray(picture)


def detail(photograph: Image) -> float:
    """Return a measure of a photograph's detail, which grows with both its size and its sharpness."""
    grey = photograph.mean(axis=2)
    return float(np.sqrt(sum((np.diff(grey, axis=axis) ** 2).sum() for axis in (0, 1))))
