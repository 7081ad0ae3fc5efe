"""Defines the track of one object, and how two tracks are compared and merged."""

from collections import Counter
from dataclasses import dataclass, field, replace
from math import dist, hypot
from statistics import median

import numpy as np
from scipy.spatial.distance import pdist

from ground3d.detection.box_fit import fit_box
from ground3d.detection.lifting import detail
from ground3d.detection.user_labels import keep_user_label
from ground3d.detection.visibility import Sweep, points_in
from ground3d.geometry.arrays import Image, Matrix, Points, transform
from ground3d.geometry.box import Box
from ground3d.geometry.cloud import Cloud
from ground3d.world.objects import UNNAMED, Embedding, SceneObject

_MAX_VIEWS = 12  # of an object, which give it its box and its label
MARGIN = 0.02  # metres around a box
_MIN_OVERLAP_SAME_LABEL, MIN_OVERLAP = 0.4, 0.7  # share of points in the other's box: of either, and of both
_MIN_OVERLAP_AS_PART = 0.9  # the same share, of two that were seen together
GONE_SHARE, _MOVED_SHARE = 0.5, 0.25  # share of its points that were seen through
_MAX_LABELS = 5
_MIN_COSINE = 0.85  # between the embeddings of one object in two places
_SURFACE_REACH = 0.25  # metres; a ray that gets this near a point has reached its object
_STRUCTURE = ("wall", "floor")


@dataclass(frozen=True, eq=False)
class View:
    """Holds what a track keeps of one observation."""

    points: Points
    scores: tuple[tuple[str, float], ...]
    color: tuple[float, ...] | None
    keyframe: int = 0  # counted from 1


@dataclass(eq=False)
class Track:
    """Holds one object and the views that give it its box and its label."""

    item: SceneObject
    is_confirmed: bool  # a tentative track has no id yet
    odom_to_map: Matrix | None = None  # odometry's pose in the map when it was last seen
    first_seen: int = 0  # the number of a keyframe
    last_seen: int = 0
    views: list[View] = field(default_factory=list)  # none for a table's object with no points, like a pane
    photograph: Image | None = None
    quality: float = 0.0
    intact: float = 1.0  # the share of its points not seen through since it was last seen
    embedding: Embedding | None = None
    is_searched: bool = False  # a search of the room gave its box and its label, which no single view may change

    @property
    def is_structure(self) -> bool:
        """Return whether it is a wall or the floor that a search found. Only another search removes those."""
        return self.is_searched and self.item.detected_label in _STRUCTURE

    @property
    def has_moved(self) -> bool:
        return self.intact < 1 - _MOVED_SHARE

    @property
    def points(self) -> Points:
        return np.concatenate([view.points for view in self.views]) if self.views else self.item.corners


def apply_correction(item: SceneObject, correction: Matrix) -> SceneObject:
    """Return the object moved by a correction of the map."""
    x, y, z = transform(correction, np.array(item.center)).tolist()
    return replace(item, center=(x, y, z), yaw=item.yaw + float(np.arctan2(correction[1, 0], correction[0, 0])))


def match_score(item: SceneObject, points: Points, other: Track, correction: Matrix | None = None) -> float:
    """Return how well a detected object overlaps a track, or 0 if they are different objects.

    With the same label, a partial view need only lie inside the whole. With two labels, each must fill the other.
    """
    ours = other.item.contains(points, MARGIN).mean()
    theirs = item.contains(other.points if correction is None else transform(correction, other.points), MARGIN).mean()
    if item.detected_label == other.item.detected_label:
        return float(ours + theirs + 1) if max(ours, theirs) >= _MIN_OVERLAP_SAME_LABEL else 0.0
    return (
        float(ours + theirs)
        if min(ours, theirs if other.views else _size_ratio(item, other.item)) >= MIN_OVERLAP
        else 0.0
    )


def _size_ratio(part: Box, whole: Box) -> float:
    return max(part.size) / max(*whole.size, MARGIN)


def merge_into(track: Track, other: Track) -> None:
    # Of an object that was pushed aside, some old points lie hidden inside or behind it. They would stretch its box.
    views = _most_diverse([*([] if track.has_moved else track.views), *other.views] or track.views)
    described = replace(object_from_views(views), id=track.item.id, source_id=track.item.source_id)
    track.item, track.views = keep_user_label(described, track.item), views
    track.odom_to_map, track.last_seen, track.intact = other.odom_to_map, max(track.last_seen, other.last_seen), 1.0
    if other.quality >= track.quality and other.photograph is not None:
        track.photograph, track.quality = other.photograph, other.quality


def _most_diverse(views: list[View]) -> list[View]:
    """Drop the older of the two most similar views until few enough remain.

    So a long look at a couch's corner does not shrink the couch.
    """
    while len(views) > _MAX_VIEWS:
        bounds = np.array([[*view.points.min(axis=0), *view.points.max(axis=0)] for view in views])
        older = np.triu_indices(len(views), 1)[0][pdist(bounds).argmin()]
        views = views[:older] + views[older + 1 :]
    return views


def track_from_table(
    item: SceneObject, photograph: Image | None, embedding: Embedding | None, cloud: Cloud, is_searched: bool
) -> Track:
    """Start a track whose points count as three views, so that one glimpse of a part does not shrink its box."""
    points = own_points(item, cloud)
    scores = () if item.detected_label == UNNAMED else item.scores
    views = [View(points[:: 1 + len(points) // 500].copy(), scores, item.color)] * 3 if len(points) else []
    quality = 0 if photograph is None else detail(photograph)
    return Track(
        item, True, views=views, photograph=photograph, quality=quality, embedding=embedding, is_searched=is_searched
    )


def own_points(box: Box, cloud: Cloud) -> Points:
    """Return the cloud's points in a box, without those of what it stands on."""
    points = points_in(box, cloud)
    return points[points[:, 2] > box.center[2] - 0.45 * box.size[2]]


def object_from_views(views: list[View]) -> SceneObject:
    box = fit_box(np.concatenate([view.points for view in views]), margin=MARGIN, trim_percent=1)
    totals: Counter[str] = Counter()
    for view in views:
        totals.update(dict(view.scores))
    scored = sum(bool(view.scores) for view in views)
    scores = tuple((label, round(total / scored, 3)) for label, total in totals.most_common(_MAX_LABELS))
    red, green, blue = np.rint(np.mean([view.color for view in views if view.color], axis=0)).astype(int).tolist()
    return SceneObject(id=-1, detected_label=scores[0][0], scores=scores, color=(red, green, blue), **vars(box))


def is_confident(track: Track, min_score: float) -> bool:
    """Return whether the median score, which a few poor views don't spoil, reaches `min_score`.

    A single view must be ten times less uncertain than that.
    """
    uncertainty = 1 - median(dict(view.scores).get(track.item.label, 0) for view in track.views)
    return uncertainty <= (1 - min_score) * (1 if len(track.views) > 1 else 0.1)


def remove_seen_through(track: Track, sweep: Sweep) -> float:
    """Remove the track's points that the sweep saw through, and return the share that is still intact."""
    through = sweep.panorama.sees_through(track.points)
    if through.any() and not through.all():
        parts = np.split(through, np.cumsum([len(view.points) for view in track.views])[:-1])
        remaining = (replace(view, points=view.points[~part]) for view, part in zip(track.views, parts, strict=True))
        track.views = [view for view in remaining if len(view.points)]
    track.intact *= 1 - float(through.mean())
    return track.intact


def is_shown(track: Track, sweep: Sweep) -> bool:
    """Return whether the sweep's rays ended on the track, rather than before it or behind it."""
    points = track.points
    rays = points - sweep.eye
    before = points - _SURFACE_REACH * rays / np.linalg.norm(rays, axis=1, keepdims=True).clip(_SURFACE_REACH)
    return bool((sweep.panorama.sees_through(before) & ~sweep.panorama.sees_through(points)).mean() > _MOVED_SHARE)


def take_identity(track: Track, former: Track) -> None:
    track.embedding = track.embedding or former.embedding
    track.item, track.first_seen = (
        keep_user_label(replace(track.item, id=former.item.id), former.item),
        former.first_seen,
    )


def look_alike(one: Track, other: Track) -> bool:
    """Return whether two tracks in different places may be one object: by label, size, and embedding or colour."""
    a, b = one.item, other.item
    if a.detected_label != b.detected_label or one.is_structure or other.is_structure:
        return False
    same_size = abs(np.log((max(a.size) + MARGIN) / (max(b.size) + MARGIN))) < 0.4
    if one.embedding and other.embedding:
        return bool(same_size and one.embedding.vector @ other.embedding.vector >= _MIN_COSINE)
    same_color = not a.color or not b.color or np.abs(np.subtract(a.color, b.color)).max() < 50
    return bool(same_size and same_color)


def distance(a: Track, b: Track) -> float:
    return dist(a.item.center, b.item.center)


def may_match(a: Track, b: Track) -> bool:
    """Return whether two tracks are near enough to be one object.

    Two that one frame showed side by side, like chairs around a table, match only if one is a part of the other.
    """
    if distance(a, b) > (hypot(*a.item.size) + hypot(*b.item.size)) / 2 + MARGIN:
        return False
    shares = (whole.item.contains(part.points, MARGIN).mean() for part, whole in ((a, b), (b, a)))
    return not seen_together(a, b) or max(shares) >= _MIN_OVERLAP_AS_PART


def seen_together(a: Track, b: Track) -> bool:
    return bool({view.keyframe for view in a.views} & {view.keyframe for view in b.views} - {0})


def merge_priority(track: Track) -> tuple[bool, bool, int]:
    return track.item.is_guess, not track.is_confirmed, track.first_seen
