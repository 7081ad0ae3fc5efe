"""Where each object is, in metres, from its own pixels in all the views that see it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ground3d.geometry.arrays import Floats, Indices, Mask, Points
from ground3d.rendering.render import SegmentedView, View

_FEWEST_PIXELS = 12
_MOST_PIXELS = 1500  # of an object in a view, and of a view for its alignment
_PARTIAL = 0.08  # metres by which even true depth misses an object's middle, since a view sees one side


@dataclass(frozen=True, eq=False)
class MetricDepth:
    metres: Floats  # (H, W)
    error: float = 0.0  # its usual distance from the truth, in metres


def aligned(depth_map: Floats, view: View) -> MetricDepth:
    """A depth source's map, scaled and shifted to fit the z-buffer. It may hold inverse depth, or negated depth."""
    at = _thinned(np.flatnonzero(view.alpha))
    if len(at) < _FEWEST_PIXELS:
        return MetricDepth(view.depth)
    guessed, true = depth_map.ravel()[at].astype(np.float64), view.depth.ravel()[at].astype(np.float64)
    near, far = true.min() / 2, true.max() * 2
    finite = np.where(view.alpha, depth_map, 0)
    direct = np.clip(np.polyval(_line(guessed, true), finite), near, far)
    inverse = 1 / np.clip(np.polyval(_line(guessed, 1 / true), finite), 1 / far, 1 / near)
    fits = (MetricDepth(metres, float(np.mean(np.abs(metres.ravel()[at] - true)))) for metres in (direct, inverse))
    return min(fits, key=lambda fit: fit.error)


def locate(shots: Sequence[SegmentedView], depths: Sequence[MetricDepth]) -> Points:
    """The middle of each subject in the map's frame; NaN for one that no view sees."""
    places = np.full((len(shots[0].areas), 3), np.nan)
    sightings = [_sightings(shot, depth) for shot, depth in zip(shots, depths, strict=True)]
    for subject in range(len(places)):
        if seen := [each[subject] for each in sightings if subject in each]:
            middles, weights = zip(*seen, strict=True)
            places[subject] = _consensus(np.array(middles), np.array(weights))
    return places


def _sightings(shot: SegmentedView, depth: MetricDepth) -> dict[int, tuple[Floats, float]]:
    """A view counts by how many of the subject's points it sees, and by how good its depth is."""
    camera, owned = shot.view.camera, np.flatnonzero(shot.owner >= 0)
    owners = shot.owner.ravel()[owned]
    pixel_to_ray = np.linalg.inv(camera.intrinsic).T @ camera.world_to_camera[:3, :3]
    found = {}
    for subject in np.flatnonzero(shot.areas >= _FEWEST_PIXELS).tolist():
        at = _thinned(owned[owners == subject])
        rows, columns = np.divmod(at, camera.width)
        rays = np.column_stack([columns, rows, np.ones(len(at))]) @ pixel_to_ray
        points = np.sort(camera.eye + rays * depth.metres.ravel()[at, None], axis=0)
        stray = len(at) // (10 if depth.error else 40)
        seen = len(np.unique(shot.view.point_index.ravel()[at]))
        found[subject] = (points[stray] + points[-1 - stray]) / 2, seen / (_PARTIAL**2 + depth.error**2)
    return found


def _consensus(middles: Points, weights: Floats) -> Floats:
    """A weighted mean in which a view counts less, the farther it is from the others (Huber's)."""
    middle = np.average(middles, axis=0, weights=weights)
    for _ in range(5):
        trust = weights / np.maximum(np.linalg.norm(middles - middle, axis=1), _PARTIAL)
        middle = trust @ middles / trust.sum()
    return np.asarray(middle)


def _line(x: Floats, y: Floats) -> tuple[float, float]:
    """Slope and intercept by least squares, fitted again without the worst fifth."""
    kept: Mask = np.ones(len(x), bool)
    for _ in range(3):
        across = x[kept] - x[kept].mean()
        slope = across @ y[kept] / (across @ across or 1)
        intercept = y[kept].mean() - slope * x[kept].mean()
        misses = np.abs(slope * x + intercept - y)
        kept = misses <= np.quantile(misses, 0.8)
    return float(slope), float(intercept)


def _thinned(at: Indices) -> Indices:
    return at[:: len(at) // _MOST_PIXELS + 1]
