"""Tracks objects across frames: merges observations into objects that keep their ids while the room changes."""

from collections import deque
from collections.abc import Collection
from dataclasses import replace
from itertools import combinations, count
from operator import itemgetter

import numpy as np

from ground3d.detection.lifting import Observation
from ground3d.detection.track import (
    GONE_SHARE,
    MARGIN,
    MIN_OVERLAP,
    Track,
    View,
    apply_correction,
    distance,
    is_confident,
    is_shown,
    look_alike,
    match_score,
    may_match,
    merge_into,
    merge_priority,
    object_from_views,
    remove_seen_through,
    seen_together,
    take_identity,
    track_from_table,
)
from ground3d.detection.visibility import Panorama, Sweep
from ground3d.geometry.arrays import Matrix, transform
from ground3d.geometry.cloud import Cloud
from ground3d.settings import SceneSettings
from ground3d.world.objects import ObjectTable

_MAX_TENTATIVE, _MAX_LOST, _MAX_MISSED = 200, 50, 200
_SEARCHED_MARGIN, _SEARCHED_SHARE = 0.05, 0.5  # metres around searched boxes, and the share of a view's points in them


class Tracker:
    """Associates observations with tracks. It starts from `objects`, whose points are in `cloud`.

    Their ids, names, photographs and embeddings stay. A new track is tentative until its views are confident enough.
    A track that a search of the room gave goes when its place is seen empty, but no view changes its box or its label.
    """

    def __init__(
        self,
        objects: ObjectTable,
        cloud: Cloud,
        settings: SceneSettings,
        are_searched: bool,
        reserved_ids: Collection[int] = (),
    ) -> None:
        self.tracks = [track_from_table(item, item.photograph, item.embedding, cloud, are_searched) for item in objects]
        self.lost: deque[Track] = deque(maxlen=_MAX_LOST)  # those that were seen to leave
        self.missed: deque[Track] = deque(maxlen=_MAX_MISSED)  # those that a search did not find again
        self.new_ids = count(max([-1, *reserved_ids, *(item.id for item in objects)]) + 1)
        self.keyframe = 0  # the number of the latest one
        self.last_search = 0  # the number of the latest keyframe that a search has taken in
        self._settings = settings

    @property
    def objects(self) -> ObjectTable:
        confirmed = (track for track in self.tracks if track.is_confirmed)
        return ObjectTable(replace(t.item, photograph=t.photograph, embedding=t.embedding) for t in confirmed)

    def see(self, observations: list[Observation], odom_to_map: Matrix) -> None:
        """Add the observations of one keyframe. `odom_to_map` is odometry's pose in the map at that time."""
        self.keyframe += 1
        for resumed in (track for track in self.tracks if track.odom_to_map is None):
            resumed.odom_to_map = odom_to_map
        in_frame: list[Track] = []
        for observation in observations:
            view = View(observation.points, observation.scores, observation.color, self.keyframe)
            new = Track(object_from_views([view]), False, odom_to_map, self.keyframe, self.keyframe, [view])
            new.photograph, new.quality = observation.photograph, observation.quality
            if any(match_score(new.item, new.points, other) > 0 for other in in_frame):
                continue  # a second, less confident box around it
            if self._shows_searched(new) or self._spans_two(new):
                continue
            in_frame.append(replace(new))
            if track := self._best_match(new) or self._match_after_correction(new, odom_to_map):
                if track.is_searched:  # it has moved with the map, and is otherwise as it was
                    track.odom_to_map, track.last_seen = odom_to_map, self.keyframe
                    continue
                merge_into(track, new)
                duplicate = self._best_match(track)  # it may have grown into what seemed another object
                if duplicate and not (not track.item.is_guess and not duplicate.item.is_guess):
                    track, duplicate = sorted((track, duplicate), key=merge_priority)
                    merge_into(track, duplicate)
                    self.tracks.remove(duplicate)
            else:
                self.tracks.append(track := new)
            if not track.is_confirmed and is_confident(track, self._settings.min_score) and self._has_capacity():
                self._confirm(track)
        for track in sorted((t for t in self.tracks if not t.is_confirmed), key=lambda t: t.last_seen)[
            :-_MAX_TENTATIVE
        ]:
            self.tracks.remove(track)

    def clear(self, sweep: Sweep) -> bool:
        """Drop the tracks that the sweep saw through, and return whether a confirmed one was among them."""
        movable = [track for track in self.tracks if not track.is_structure]
        empty = sweep.empty_boxes(ObjectTable(track.item for track in movable if not track.views))
        gone = [
            t for t in movable if (remove_seen_through(t, sweep) < 1 - GONE_SHARE if t.views else t.item.id in empty)
        ]
        self.tracks = [track for track in self.tracks if track not in gone]
        for track in movable:  # the 2D detector may not know its class, and would then never report it
            if track.is_searched and not track.has_moved and is_shown(track, sweep):
                track.last_seen = self.keyframe
        for track in (track for track in gone if track.is_confirmed):
            # Its new position may have been seen before its old one.
            successors = (
                t for t in self.tracks if t.is_confirmed and t.first_seen > track.last_seen and look_alike(t, track)
            )
            if successor := min(successors, key=lambda t: distance(t, track), default=None):
                take_identity(successor, track)
            else:
                self.lost.append(track)
        return any(track.is_confirmed for track in gone)

    def _has_capacity(self) -> bool:
        return sum(track.is_confirmed for track in self.tracks) < self._settings.max_objects

    def _confirm(self, track: Track) -> None:
        track.is_confirmed = True
        in_its_place = [other for other in self.missed if match_score(track.item, track.points, other) > 0]
        alike = [other for other in self.lost if look_alike(track, other)]
        if former := min(in_its_place or alike, key=lambda other: distance(track, other), default=None):
            (self.missed if in_its_place else self.lost).remove(former)
            take_identity(track, former)
        else:
            track.item = replace(track.item, id=next(self.new_ids))

    def _shows_searched(self, new: Track) -> bool:
        """Return whether a view is of objects that a search has listed, and note that those it matches were seen."""
        near = [track for track in self.tracks if track.is_searched and may_match(new, track)]
        matched = [track for track in near if match_score(new.item, new.points, track) > 0]
        for track in matched:
            track.odom_to_map, track.last_seen = new.odom_to_map, new.last_seen
        inside = [track.item.contains(new.points, _SEARCHED_MARGIN) for track in near if not track.is_structure]
        return bool(matched) or bool(np.any(inside, axis=0).mean() >= _SEARCHED_SHARE)

    def _spans_two(self, new: Track) -> bool:
        """Return whether it is one box around two objects, such as chairs, that another frame told apart."""
        same_label = (t for t in self.tracks if t.is_confirmed and t.item.detected_label == new.item.label)
        contained = (
            t for t in same_label if may_match(new, t) and new.item.contains(t.points, MARGIN).mean() >= MIN_OVERLAP
        )
        return any(seen_together(a, b) for a, b in combinations(contained, 2))

    def _best_match(self, track: Track) -> Track | None:
        points = track.points
        near = (
            other for other in self.tracks if other is not track and not other.is_searched and may_match(track, other)
        )
        score, best = max(
            ((match_score(track.item, points, other), other) for other in near), key=itemgetter(0), default=(0, None)
        )
        return best if score > 0 else None

    def _match_after_correction(self, new: Track, odom_to_map: Matrix) -> Track | None:
        """Return the track that matches once the map's latest correction is applied to it, and apply that."""
        for track in self.tracks:
            former = odom_to_map if track.odom_to_map is None else track.odom_to_map
            if (
                track.item.detected_label == new.item.label
                and track.last_seen != new.last_seen
                and not np.array_equal(former, odom_to_map)
            ):
                correction = odom_to_map @ np.linalg.inv(former)
                if match_score(new.item, transform(np.linalg.inv(correction), new.points), track, correction) > 0:
                    track.views = [replace(view, points=transform(correction, view.points)) for view in track.views]
                    track.item = apply_correction(track.item, correction)
                    return track
        return None


def is_seen_through(observation: Observation, later: list[Panorama]) -> bool:
    """Return whether a later panorama saw through most of the observation's points."""
    return any(panorama.sees_through(observation.points).mean() > GONE_SHARE for panorama in later)
