"""Estimates each object's 3D position by fusing the depth of its pixels over all the views that see it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ground3d.geometry.arrays import Floats, Indices, Mask, Points
from ground3d.rendering.render import SegmentedView, View

_MIN_PIXELS = 12
_MAX_PIXELS = 1500  # of an object in a view, and of a view for its alignment
_CENTER_ERROR = 0.08  # metres by which even true depth misses an object's centre, since a view sees one side


@dataclass(frozen=True, eq=False)
class MetricDepth:
    metres: Floats  # (H, W)
    error: float = 0.0  # the mean absolute error against the z-buffer, in metres


def align_depth(depth_map: Floats, view: View) -> MetricDepth:
    """Scale and shift a depth source's map, which may be inverse or negated depth, to fit the view's z-buffer."""
    pixels = _subsample(np.flatnonzero(view.alpha))
    if len(pixels) < _MIN_PIXELS:
        return MetricDepth(view.depth)
    predicted, true = depth_map.ravel()[pixels].astype(np.float64), view.depth.ravel()[pixels].astype(np.float64)
    near, far = true.min() / 2, true.max() * 2
    finite = np.where(view.alpha, depth_map, 0)
    direct = np.clip(np.polyval(_fit_line(predicted, true), finite), near, far)
    inverse = 1 / np.clip(np.polyval(_fit_line(predicted, 1 / true), finite), 1 / far, 1 / near)
    fits = (MetricDepth(metres, float(np.mean(np.abs(metres.ravel()[pixels] - true)))) for metres in (direct, inverse))
    return min(fits, key=lambda fit: fit.error)


def locate_objects(views: Sequence[SegmentedView], depths: Sequence[MetricDepth]) -> Points:
    """Return each object's centre in the map's frame, or NaN for one that no view sees."""
    positions = np.full((len(views[0].areas), 3), np.nan)
    observations = [_observations(segmented, depth) for segmented, depth in zip(views, depths, strict=True)]
    for index in range(len(positions)):
        if seen := [each[index] for each in observations if index in each]:
            centers, weights = zip(*seen, strict=True)
            positions[index] = _robust_mean(np.array(centers), np.array(weights))
    return positions


def _observations(segmented: SegmentedView, depth: MetricDepth) -> dict[int, tuple[Floats, float]]:
    """Return each object's centre in one view, and a weight that grows with its points and the depth's accuracy."""
    camera, owned = segmented.view.camera, np.flatnonzero(segmented.owner >= 0)
    owners = segmented.owner.ravel()[owned]
    pixel_to_ray = np.linalg.inv(camera.intrinsic).T @ camera.world_to_camera[:3, :3]
    observations = {}
    for index in np.flatnonzero(segmented.areas >= _MIN_PIXELS).tolist():
        pixels = _subsample(owned[owners == index])
        rows, columns = np.divmod(pixels, camera.width)
        rays = np.column_stack([columns, rows, np.ones(len(pixels))]) @ pixel_to_ray
        points = np.sort(camera.eye + rays * depth.metres.ravel()[pixels, None], axis=0)
        trim = len(pixels) // (10 if depth.error else 40)
        seen = len(np.unique(segmented.view.point_index.ravel()[pixels]))
        observations[index] = (points[trim] + points[-1 - trim]) / 2, seen / (_CENTER_ERROR**2 + depth.error**2)
    return observations


def _robust_mean(centers: Points, weights: Floats) -> Floats:
    """Return a weighted mean in which a view counts less, the farther it is from the others (Huber's estimator)."""
    center = np.average(centers, axis=0, weights=weights)
    for _ in range(5):
        robust_weights = weights / np.maximum(np.linalg.norm(centers - center, axis=1), _CENTER_ERROR)
        center = robust_weights @ centers / robust_weights.sum()
    return np.asarray(center)


def _fit_line(x: Floats, y: Floats) -> tuple[float, float]:
    """Return the least-squares slope and intercept, refitted without the worst fifth of the points."""
    inliers: Mask = np.ones(len(x), bool)
    for _ in range(3):
        centered = x[inliers] - x[inliers].mean()
        slope = centered @ y[inliers] / (centered @ centered or 1)
        intercept = y[inliers].mean() - slope * x[inliers].mean()
        residuals = np.abs(slope * x + intercept - y)
        inliers = residuals <= np.quantile(residuals, 0.8)
    return float(slope), float(intercept)


def _subsample(pixels: Indices) -> Indices:
    return pixels[:: len(pixels) // _MAX_PIXELS + 1]
