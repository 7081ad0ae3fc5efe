"""Tracks objects across frames: merges observations into objects that keep their ids while the room changes."""

from collections import Counter, deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations, count
from math import dist, hypot
from operator import itemgetter
from statistics import median

import numpy as np
from scipy.spatial.distance import pdist

from ground3d.detection.box_fit import fit_box
from ground3d.detection.lifting import Observation, detail
from ground3d.detection.user_labels import detected_label, has_user_label, keep_user_label
from ground3d.detection.visibility import Panorama, Sweep, points_in
from ground3d.geometry.arrays import Image, Matrix, Points, transform
from ground3d.geometry.box import Box
from ground3d.geometry.cloud import Cloud
from ground3d.geometry.objects import UNNAMED, ObjectTable, SceneObject
from ground3d.settings import SceneSettings

_MAX_VIEWS = 12  # of an object, which give it its box and its label
_MAX_TENTATIVE, _MAX_LOST = 200, 50
_MARGIN = 0.02  # metres around a box
_MIN_OVERLAP_SAME_LABEL, _MIN_OVERLAP = 0.4, 0.7  # share of points in the other's box: of either, and of both
_MIN_OVERLAP_AS_PART = 0.9  # the same share, of two that were seen together
_GONE_SHARE, _MOVED_SHARE = 0.5, 0.25  # share of its points that were seen through
_MAX_LABELS = 5


@dataclass(frozen=True, eq=False)
class _View:
    """Holds what a track keeps of one observation."""

    points: Points
    scores: tuple[tuple[str, float], ...]
    color: tuple[float, ...] | None
    keyframe: int = 0  # counted from 1


@dataclass(eq=False)
class _Track:
    """Holds one object and the views that give it its box and its label."""

    item: SceneObject
    is_confirmed: bool  # a tentative track has no id yet
    odom_to_map: Matrix | None = None  # odometry's pose in the map when it was last seen
    first_seen: int = 0  # the number of a keyframe
    last_seen: int = 0
    views: list[_View] = field(default_factory=list)  # none for a table's object with no points, like a pane
    photograph: Image | None = None
    quality: float = 0.0
    intact: float = 1.0  # the share of its points not seen through since it was last seen

    @property
    def points(self) -> Points:
        return np.concatenate([view.points for view in self.views]) if self.views else self.item.corners


class Tracker:
    """Associates observations with tracks. It starts from `objects`, whose points are in `cloud`.

    Their ids, names and photographs stay. A new track is tentative until its views are confident enough.
    """

    def __init__(
        self, objects: ObjectTable, photographs: Mapping[int, Image], cloud: Cloud, settings: SceneSettings
    ) -> None:
        self._tracks = [_track_from_table(item, photographs.get(item.id), cloud) for item in objects]
        self._lost: deque[_Track] = deque(maxlen=_MAX_LOST)
        self._ids = count(max((item.id for item in objects), default=-1) + 1)
        self._keyframe, self._settings = 0, settings

    @property
    def objects(self) -> ObjectTable:
        return ObjectTable(track.item for track in self._tracks if track.is_confirmed)

    @property
    def photographs(self) -> dict[int, Image]:
        return {t.item.id: t.photograph for t in self._tracks if t.is_confirmed and t.photograph is not None}

    def see(self, observations: list[Observation], odom_to_map: Matrix) -> None:
        """Add the observations of one keyframe. `odom_to_map` is odometry's pose in the map at that time."""
        self._keyframe += 1
        for resumed in (track for track in self._tracks if track.odom_to_map is None):
            resumed.odom_to_map = odom_to_map
        in_frame: list[_Track] = []
        for observation in observations:
            view = _View(observation.points, observation.scores, observation.color, self._keyframe)
            new = _Track(_object_from_views([view]), False, odom_to_map, self._keyframe, self._keyframe, [view])
            new.photograph, new.quality = observation.photograph, observation.quality
            if any(_match_score(new.item, new.points, other) > 0 for other in in_frame):
                continue  # a second, less confident box around it
            if self._spans_two(new):
                continue
            in_frame.append(replace(new))
            if track := self._best_match(new) or self._match_after_correction(new, odom_to_map):
                _merge_into(track, new)
                duplicate = self._best_match(track)  # it may have grown into what seemed another object
                if duplicate and not (has_user_label(track.item) and has_user_label(duplicate.item)):
                    track, duplicate = sorted((track, duplicate), key=_merge_priority)
                    _merge_into(track, duplicate)
                    self._tracks.remove(duplicate)
            else:
                self._tracks.append(track := new)
            if not track.is_confirmed and _is_confident(track, self._settings.min_score) and self._has_capacity():
                self._confirm(track)
        for track in sorted((t for t in self._tracks if not t.is_confirmed), key=lambda t: t.last_seen)[
            :-_MAX_TENTATIVE
        ]:
            self._tracks.remove(track)

    def clear(self, sweep: Sweep) -> bool:
        """Drop the tracks that the sweep saw through, and return whether a confirmed one was among them."""
        empty = sweep.empty_boxes(ObjectTable(track.item for track in self._tracks if not track.views))
        gone = [
            t
            for t in self._tracks
            if (_remove_seen_through(t, sweep) < 1 - _GONE_SHARE if t.views else t.item.id in empty)
        ]
        self._tracks = [track for track in self._tracks if track not in gone]
        for track in (track for track in gone if track.is_confirmed):
            # Its new position may have been seen before its old one.
            successors = (
                t
                for t in self._tracks
                if t.is_confirmed and t.first_seen > track.last_seen and _look_alike(t.item, track.item)
            )
            if successor := min(successors, key=lambda t: _distance(t, track), default=None):
                _take_identity(successor, track)
            else:
                self._lost.append(track)
        return any(track.is_confirmed for track in gone)

    def _has_capacity(self) -> bool:
        return sum(track.is_confirmed for track in self._tracks) < self._settings.max_objects

    def _confirm(self, track: _Track) -> None:
        track.is_confirmed = True
        alike = (other for other in self._lost if _look_alike(track.item, other.item))
        if former := min(alike, key=lambda other: _distance(track, other), default=None):
            self._lost.remove(former)
            _take_identity(track, former)
        else:
            track.item = replace(track.item, id=next(self._ids))

    def _spans_two(self, new: _Track) -> bool:
        """Return whether it is one box around two objects, such as chairs, that another frame told apart."""
        same_label = (t for t in self._tracks if t.is_confirmed and detected_label(t.item) == new.item.label)
        contained = (
            t for t in same_label if _may_match(new, t) and new.item.contains(t.points, _MARGIN).mean() >= _MIN_OVERLAP
        )
        return any(_seen_together(a, b) for a, b in combinations(contained, 2))

    def _best_match(self, track: _Track) -> _Track | None:
        points = track.points
        near = (other for other in self._tracks if other is not track and _may_match(track, other))
        score, best = max(
            ((_match_score(track.item, points, other), other) for other in near), key=itemgetter(0), default=(0, None)
        )
        return best if score > 0 else None

    def _match_after_correction(self, new: _Track, odom_to_map: Matrix) -> _Track | None:
        """Return the track that matches once the map's latest correction is applied to it, and apply that."""
        for track in self._tracks:
            former = odom_to_map if track.odom_to_map is None else track.odom_to_map
            if (
                detected_label(track.item) == new.item.label
                and track.last_seen != new.last_seen
                and not np.array_equal(former, odom_to_map)
            ):
                correction = odom_to_map @ np.linalg.inv(former)
                if _match_score(new.item, transform(np.linalg.inv(correction), new.points), track, correction) > 0:
                    track.views = [replace(view, points=transform(correction, view.points)) for view in track.views]
                    track.item = apply_correction(track.item, correction)
                    return track
        return None


def is_seen_through(observation: Observation, later: list[Panorama]) -> bool:
    """Return whether a later panorama saw through most of the observation's points."""
    return any(panorama.sees_through(observation.points).mean() > _GONE_SHARE for panorama in later)


def apply_correction(item: SceneObject, correction: Matrix) -> SceneObject:
    """Return the object moved by a correction of the map."""
    x, y, z = transform(correction, np.array(item.center)).tolist()
    return replace(item, center=(x, y, z), yaw=item.yaw + float(np.arctan2(correction[1, 0], correction[0, 0])))


def _match_score(item: SceneObject, points: Points, other: _Track, correction: Matrix | None = None) -> float:
    """Return how well a detected object overlaps a track, or 0 if they are different objects.

    With the same label, a partial view need only lie inside the whole. With two labels, each must fill the other.
    """
    ours = other.item.contains(points, _MARGIN).mean()
    theirs = item.contains(other.points if correction is None else transform(correction, other.points), _MARGIN).mean()
    if detected_label(item) == detected_label(other.item):
        return float(ours + theirs + 1) if max(ours, theirs) >= _MIN_OVERLAP_SAME_LABEL else 0.0
    return (
        float(ours + theirs)
        if min(ours, theirs if other.views else _size_ratio(item, other.item)) >= _MIN_OVERLAP
        else 0.0
    )


def _size_ratio(part: Box, whole: Box) -> float:
    return max(part.size) / max(*whole.size, _MARGIN)


def _merge_into(track: _Track, other: _Track) -> None:
    # Of an object that was pushed aside, some old points lie hidden inside or behind it. They would stretch its box.
    has_moved = track.intact < 1 - _MOVED_SHARE
    views = _most_diverse([*([] if has_moved else track.views), *other.views] or track.views)
    described = replace(_object_from_views(views), id=track.item.id, source_id=track.item.source_id)
    track.item, track.views = keep_user_label(described, track.item), views
    track.odom_to_map, track.last_seen, track.intact = other.odom_to_map, max(track.last_seen, other.last_seen), 1.0
    if other.quality >= track.quality and other.photograph is not None:
        track.photograph, track.quality = other.photograph, other.quality


def _most_diverse(views: list[_View]) -> list[_View]:
    """Drop the older of the two most similar views until few enough remain.

    So a long look at a couch's corner does not shrink the couch.
    """
    while len(views) > _MAX_VIEWS:
        bounds = np.array([[*view.points.min(axis=0), *view.points.max(axis=0)] for view in views])
        older = np.triu_indices(len(views), 1)[0][pdist(bounds).argmin()]
        views = views[:older] + views[older + 1 :]
    return views


def _track_from_table(item: SceneObject, photograph: Image | None, cloud: Cloud) -> _Track:
    """Start a track whose points count as three views, so that one glimpse of a part does not shrink its box."""
    points = points_in(item, cloud)
    points = points[points[:, 2] > item.center[2] - 0.45 * item.size[2]]  # not what it stands on
    scores = () if detected_label(item) == UNNAMED else item.scores
    views = [_View(points[:: 1 + len(points) // 500].copy(), scores, item.color)] * 3 if len(points) else []
    return _Track(
        item, True, views=views, photograph=photograph, quality=0 if photograph is None else detail(photograph)
    )


def _object_from_views(views: list[_View]) -> SceneObject:
    box = fit_box(np.concatenate([view.points for view in views]), margin=_MARGIN, trim_percent=1)
    totals: Counter[str] = Counter()
    for view in views:
        totals.update(dict(view.scores))
    scored = sum(bool(view.scores) for view in views)
    scores = tuple((label, round(total / scored, 3)) for label, total in totals.most_common(_MAX_LABELS))
    red, green, blue = np.rint(np.mean([view.color for view in views if view.color], axis=0)).astype(int).tolist()
    return SceneObject(id=-1, label=scores[0][0], scores=scores, color=(red, green, blue), **vars(box))


def _is_confident(track: _Track, min_score: float) -> bool:
    """Return whether the median score, which a few poor views don't spoil, reaches `min_score`.

    A single view must be ten times less uncertain than that.
    """
    uncertainty = 1 - median(dict(view.scores).get(track.item.label, 0) for view in track.views)
    return uncertainty <= (1 - min_score) * (1 if len(track.views) > 1 else 0.1)


def _remove_seen_through(track: _Track, sweep: Sweep) -> float:
    """Remove the track's points that the sweep saw through, and return the share that is still intact."""
    through = sweep.panorama.sees_through(track.points)
    if through.any() and not through.all():
        parts = np.split(through, np.cumsum([len(view.points) for view in track.views])[:-1])
        remaining = (replace(view, points=view.points[~part]) for view, part in zip(track.views, parts, strict=True))
        track.views = [view for view in remaining if len(view.points)]
    track.intact *= 1 - float(through.mean())
    return track.intact


def _take_identity(track: _Track, former: _Track) -> None:
    track.item, track.first_seen = (
        keep_user_label(replace(track.item, id=former.item.id), former.item),
        former.first_seen,
    )


def _look_alike(a: SceneObject, b: SceneObject) -> bool:
    same_size = abs(np.log((max(a.size) + _MARGIN) / (max(b.size) + _MARGIN))) < 0.4
    same_color = not a.color or not b.color or np.abs(np.subtract(a.color, b.color)).max() < 50
    return bool(detected_label(a) == detected_label(b) and same_size and same_color)


def _distance(a: _Track, b: _Track) -> float:
    return dist(a.item.center, b.item.center)


def _may_match(a: _Track, b: _Track) -> bool:
    """Return whether two tracks are near enough to be one object.

    Two that one frame showed side by side, like chairs around a table, match only if one is a part of the other.
    """
    if _distance(a, b) > (hypot(*a.item.size) + hypot(*b.item.size)) / 2 + _MARGIN:
        return False
    shares = (whole.item.contains(part.points, _MARGIN).mean() for part, whole in ((a, b), (b, a)))
    return not _seen_together(a, b) or max(shares) >= _MIN_OVERLAP_AS_PART


def _seen_together(a: _Track, b: _Track) -> bool:
    return bool({view.keyframe for view in a.views} & {view.keyframe for view in b.views} - {0})


def _merge_priority(track: _Track) -> tuple[bool, bool, int]:
    return not has_user_label(track.item), not track.is_confirmed, track.first_seen
