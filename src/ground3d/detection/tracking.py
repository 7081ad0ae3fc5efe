"""Sightings from many frames, merged into objects that keep their ids while the room changes."""

from collections import Counter, deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations, count
from math import dist, hypot
from operator import itemgetter
from statistics import median

import numpy as np
from scipy.spatial.distance import pdist

from ground3d.detection.cloud.detect import UNNAMED
from ground3d.detection.lifting import Observation, detail
from ground3d.detection.user_labels import detected_label, has_user_label, keeping_name
from ground3d.detection.visibility import Panorama, Sweep, points_in
from ground3d.geometry.arrays import Floats, Image, Matrix, Points, transform, vector, yaw_rotation
from ground3d.geometry.box import Box
from ground3d.geometry.cloud import Cloud
from ground3d.geometry.objects import ObjectTable, SceneObject
from ground3d.settings import SceneSettings

_VIEWS = 12  # of an object, which give it its box and its label
_MAX_DOUBTFUL, _MAX_DEPARTED = 200, 50
_MARGIN = 0.02  # metres around a box
_SAME_LABEL, _ANY_LABEL = 0.4, 0.7  # share of points in the other's box: of either, and of both
_PART = 0.9  # the same share, of two that were seen together
_GONE, _MOVED = 0.5, 0.25  # share of its points that were seen through
_MAX_LABELS = 5
_TURNS, _CLEARLY_TIGHTER, _THINNEST = np.radians(np.arange(-45, 45, 2.5)), 0.85, 0.1


@dataclass(frozen=True, eq=False)
class _View:
    points: Points
    scores: tuple[tuple[str, float], ...]
    color: tuple[float, ...] | None
    keyframe: int = 0  # counted from 1


@dataclass(eq=False)
class _Track:
    item: SceneObject
    is_listed: bool  # or still doubtful, and then its id means nothing
    anchor: Matrix | None = None  # odometry's pose in the map when it was last seen
    born: int = 0  # keyframes counted
    seen: int = 0
    views: list[_View] = field(default_factory=list)  # none for a table's object with no points, like a pane
    photograph: Image | None = None
    quality: float = 0.0
    intact: float = 1.0  # the share of its points not seen through since it was last seen

    @property
    def points(self) -> Points:
        return np.concatenate([view.points for view in self.views]) if self.views else self.item.corners


class Tracker:
    """It carries on from `objects`, whose ids, names and photographs stay, and whose points are in `cloud`."""

    def __init__(
        self, objects: ObjectTable, photographs: Mapping[int, Image], cloud: Cloud, settings: SceneSettings
    ) -> None:
        self._tracks = [_resumed(item, photographs.get(item.id), cloud) for item in objects]
        self._departed: deque[_Track] = deque(maxlen=_MAX_DEPARTED)
        self._ids = count(max((item.id for item in objects), default=-1) + 1)
        self._keyframe, self._settings = 0, settings

    @property
    def objects(self) -> ObjectTable:
        return ObjectTable(track.item for track in self._tracks if track.is_listed)

    @property
    def photographs(self) -> dict[int, Image]:
        return {t.item.id: t.photograph for t in self._tracks if t.is_listed and t.photograph is not None}

    def see(self, sightings: list[Observation], anchor: Matrix) -> None:
        """One keyframe's."""
        self._keyframe += 1
        for resumed in (track for track in self._tracks if track.anchor is None):
            resumed.anchor = anchor
        in_frame: list[_Track] = []
        for sighting in sightings:
            view = _View(sighting.points, sighting.scores, sighting.color, self._keyframe)
            fresh = _Track(_described([view]), False, anchor, self._keyframe, self._keyframe, [view])
            fresh.photograph, fresh.quality = sighting.photograph, sighting.quality
            if any(_merit(fresh.item, fresh.points, other) > 0 for other in in_frame):
                continue  # a second, less sure box around it
            if self._spans_two(fresh):
                continue
            in_frame.append(replace(fresh))
            if track := self._same_as(fresh) or self._displaced(fresh, anchor):
                _absorb(track, fresh)
                twin = self._same_as(track)  # it may have grown into what seemed another object
                if twin and not (has_user_label(track.item) and has_user_label(twin.item)):
                    track, twin = sorted((track, twin), key=_seniority)
                    _absorb(track, twin)
                    self._tracks.remove(twin)
            else:
                self._tracks.append(track := fresh)
            if not track.is_listed and _is_convincing(track, self._settings.min_score) and self._has_room():
                self._list(track)
        for track in sorted((t for t in self._tracks if not t.is_listed), key=lambda t: t.seen)[:-_MAX_DOUBTFUL]:
            self._tracks.remove(track)

    def clear(self, sweep: Sweep) -> bool:
        """Drop what the sweep saw through. True if a listed object went."""
        empty = sweep.empty_boxes(ObjectTable(track.item for track in self._tracks if not track.views))
        gone = [t for t in self._tracks if (_wear(t, sweep) < 1 - _GONE if t.views else t.item.id in empty)]
        self._tracks = [track for track in self._tracks if track not in gone]
        for track in (track for track in gone if track.is_listed):
            # Its new place may have been seen before its old one.
            heirs = (t for t in self._tracks if t.is_listed and t.born > track.seen and _alike(t.item, track.item))
            if heir := min(heirs, key=lambda t: _distance(t, track), default=None):
                _inherit(heir, track)
            else:
                self._departed.append(track)
        return any(track.is_listed for track in gone)

    def _has_room(self) -> bool:
        return sum(track.is_listed for track in self._tracks) < self._settings.max_objects

    def _list(self, track: _Track) -> None:
        track.is_listed = True
        alike = (other for other in self._departed if _alike(track.item, other.item))
        if former := min(alike, key=lambda other: _distance(track, other), default=None):
            self._departed.remove(former)
            _inherit(track, former)
        else:
            track.item = replace(track.item, id=next(self._ids))

    def _spans_two(self, fresh: _Track) -> bool:
        """One box around two chairs that another frame told apart."""
        kin = (t for t in self._tracks if t.is_listed and detected_label(t.item) == fresh.item.label)
        held = (t for t in kin if _may_be_one(fresh, t) and fresh.item.contains(t.points, _MARGIN).mean() >= _ANY_LABEL)
        return any(_seen_together(a, b) for a, b in combinations(held, 2))

    def _same_as(self, track: _Track) -> _Track | None:
        points = track.points
        near = (other for other in self._tracks if other is not track and _may_be_one(track, other))
        merit, best = max(
            ((_merit(track.item, points, other), other) for other in near), key=itemgetter(0), default=(0, None)
        )
        return best if merit > 0 else None

    def _displaced(self, fresh: _Track, anchor: Matrix) -> _Track | None:
        """The track that lies there once it is carried along with a correction of the map. It is moved there."""
        for track in self._tracks:
            former = anchor if track.anchor is None else track.anchor
            if (
                detected_label(track.item) == fresh.item.label
                and track.seen != fresh.seen
                and not np.array_equal(former, anchor)
            ):
                correction = anchor @ np.linalg.inv(former)
                if _merit(fresh.item, transform(np.linalg.inv(correction), fresh.points), track, correction) > 0:
                    track.views = [replace(view, points=transform(correction, view.points)) for view in track.views]
                    track.item = carried(track.item, correction)
                    return track
        return None


def has_left(sighting: Observation, later: list[Panorama]) -> bool:
    return any(panorama.sees_through(sighting.points).mean() > _GONE for panorama in later)


def carried(item: SceneObject, correction: Matrix) -> SceneObject:
    x, y, z = transform(correction, np.array(item.center)).tolist()
    return replace(item, center=(x, y, z), yaw=item.yaw + float(np.arctan2(correction[1, 0], correction[0, 0])))


def _merit(item: SceneObject, points: Points, other: _Track, correction: Matrix | None = None) -> float:
    """Above 0 if they are one object. A part view lies in the whole; things of two labels must fill each other."""
    ours = other.item.contains(points, _MARGIN).mean()
    theirs = item.contains(other.points if correction is None else transform(correction, other.points), _MARGIN).mean()
    if detected_label(item) == detected_label(other.item):
        return float(ours + theirs + 1) if max(ours, theirs) >= _SAME_LABEL else 0.0
    return float(ours + theirs) if min(ours, theirs if other.views else _fill(item, other.item)) >= _ANY_LABEL else 0.0


def _fill(part: Box, whole: Box) -> float:
    return max(part.size) / max(*whole.size, _MARGIN)


def _absorb(track: _Track, other: _Track) -> None:
    # Of an object that was pushed aside, some old points lie hidden inside or behind it. They would stretch its box.
    has_moved = track.intact < 1 - _MOVED
    views = _varied([*([] if has_moved else track.views), *other.views] or track.views)
    described = replace(_described(views), id=track.item.id, source_id=track.item.source_id)
    track.item, track.views = keeping_name(described, track.item), views
    track.anchor, track.seen, track.intact = other.anchor, max(track.seen, other.seen), 1.0
    if other.quality >= track.quality and other.photograph is not None:
        track.photograph, track.quality = other.photograph, other.quality


def _varied(views: list[_View]) -> list[_View]:
    """Of the two most alike the older goes, so that a long look at a couch's corner does not shrink the couch."""
    while len(views) > _VIEWS:
        bounds = np.array([[*view.points.min(axis=0), *view.points.max(axis=0)] for view in views])
        older = np.triu_indices(len(views), 1)[0][pdist(bounds).argmin()]
        views = views[:older] + views[older + 1 :]
    return views


def _resumed(item: SceneObject, photograph: Image | None, cloud: Cloud) -> _Track:
    """Its points count as three views, so that one glimpse does not shrink its box to the part that it shows."""
    points = points_in(item, cloud)
    points = points[points[:, 2] > item.center[2] - 0.45 * item.size[2]]  # not what it stands on
    scores = () if detected_label(item) == UNNAMED else item.scores
    views = [_View(points[:: 1 + len(points) // 500].copy(), scores, item.color)] * 3 if len(points) else []
    return _Track(
        item, True, views=views, photograph=photograph, quality=0 if photograph is None else detail(photograph)
    )


def _described(views: list[_View]) -> SceneObject:
    box = _box_around(np.concatenate([view.points for view in views]))
    totals: Counter[str] = Counter()
    for view in views:
        totals.update(dict(view.scores))
    scored = sum(bool(view.scores) for view in views)
    scores = tuple((label, round(total / scored, 3)) for label, total in totals.most_common(_MAX_LABELS))
    red, green, blue = np.rint(np.mean([view.color for view in views if view.color], axis=0)).astype(int).tolist()
    return SceneObject(id=-1, label=scores[0][0], scores=scores, color=(red, green, blue), **vars(box))


def _box_around(points: Points) -> Box:
    """Without the few strays at each side. It is square to the map, unless another yaw fits clearly better."""
    turned = (points[:, 0] + 1j * points[:, 1])[:: len(points) // 500 + 1] * np.exp(-1j * _TURNS[:, None])
    footprints = np.prod([np.subtract(*_trimmed(along)) - _THINNEST for along in (turned.real, turned.imag)], axis=0)
    is_turned = footprints.min() < _CLEARLY_TIGHTER * footprints[len(_TURNS) // 2]
    yaw = float(_TURNS[footprints.argmin()]) if is_turned else 0.0
    low, high = _trimmed((points @ yaw_rotation(yaw)).T)
    size = np.maximum(high - low + _MARGIN, _THINNEST)
    return Box(center=vector(yaw_rotation(yaw) @ (low + high) / 2), size=vector(size), yaw=yaw)


def _trimmed(rows: Floats) -> tuple[Floats, Floats]:
    ordered, strays = np.sort(rows), rows.shape[1] // 100
    return ordered[:, strays], ordered[:, -1 - strays]


def _is_convincing(track: _Track, min_score: float) -> bool:
    """By the median, which a few poor views don't spoil. A single view must leave a tenth of the doubt."""
    doubt = 1 - median(dict(view.scores).get(track.item.label, 0) for view in track.views)
    return doubt <= (1 - min_score) * (1 if len(track.views) > 1 else 0.1)


def _wear(track: _Track, sweep: Sweep) -> float:
    through = sweep.panorama.sees_through(track.points)
    if through.any() and not through.all():
        parts = np.split(through, np.cumsum([len(view.points) for view in track.views])[:-1])
        worn = (replace(view, points=view.points[~part]) for view, part in zip(track.views, parts, strict=True))
        track.views = [view for view in worn if len(view.points)]
    track.intact *= 1 - float(through.mean())
    return track.intact


def _inherit(track: _Track, former: _Track) -> None:
    track.item, track.born = keeping_name(replace(track.item, id=former.item.id), former.item), former.born


def _alike(a: SceneObject, b: SceneObject) -> bool:
    same_size = abs(np.log((max(a.size) + _MARGIN) / (max(b.size) + _MARGIN))) < 0.4
    same_color = not a.color or not b.color or np.abs(np.subtract(a.color, b.color)).max() < 50
    return bool(detected_label(a) == detected_label(b) and same_size and same_color)


def _distance(a: _Track, b: _Track) -> float:
    return dist(a.item.center, b.item.center)


def _may_be_one(a: _Track, b: _Track) -> bool:
    """Two that one frame showed side by side are two, like chairs around a table, unless one is a part of the other."""
    if _distance(a, b) > (hypot(*a.item.size) + hypot(*b.item.size)) / 2 + _MARGIN:
        return False
    shares = (whole.item.contains(part.points, _MARGIN).mean() for part, whole in ((a, b), (b, a)))
    return not _seen_together(a, b) or max(shares) >= _PART


def _seen_together(a: _Track, b: _Track) -> bool:
    return bool({view.keyframe for view in a.views} & {view.keyframe for view in b.views} - {0})


def _seniority(track: _Track) -> tuple[bool, bool, int]:
    return not has_user_label(track.item), not track.is_listed, track.born
