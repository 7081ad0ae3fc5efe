"""Replaces the tracker's objects with those that a search of the room found. Each keeps its id and its name."""

from math import prod

import numpy as np
from scipy.spatial import KDTree

from ground3d.detection.frames.search import SearchJob, SearchResult
from ground3d.detection.track import (
    GONE_SHARE,
    Track,
    apply_correction,
    distance,
    look_alike,
    own_points,
    track_from_table,
)
from ground3d.detection.tracking import Tracker
from ground3d.geometry.arrays import Matrix, Points
from ground3d.geometry.cloud import Cloud
from ground3d.io.tables import check_object_count
from ground3d.mapping.association import carry_over_ids, match_by_label, match_by_overlap
from ground3d.world.objects import ObjectTable, SceneObject

_REACH = 0.1  # metres; a point is still there if the cloud has one this near, though its voxels may have grown


def merge_search(
    tracker: Tracker, job: SearchJob, result: SearchResult, cloud: Cloud, odom_to_map: Matrix, max_objects: int
) -> None:
    """Replace the tracks with what a search found. Those out of its view stay, and so do those that a person named.

    The tracker and the `cloud` may have changed since the job was made. `odom_to_map` is of the job's frames.
    """
    known = {track.item.id: track for track in tracker.tracks if track.is_confirmed}
    still_known = match_by_overlap(tracker.objects, job.earlier)
    departed = ObjectTable(item for row, item in enumerate(job.earlier) if row not in still_known)
    in_view = {item.id for row, item in still_known.items() if job.earlier[row].id not in result.out_of_view}

    left = match_by_overlap(departed, result.objects)
    found = [
        track_from_table(item, result.photographs.get(item.id), result.embeddings.get(item.id), cloud, True)
        for row, item in enumerate(result.objects)
        if row not in left and not _has_left(item, job.cloud, cloud)
    ]
    in_place = _match_in_place(list(known.values()), found)
    # A glimpse of an object that is mostly out of view must not replace it.
    glimpses = {new for new, old in in_place.items() if old.item.id not in in_view and not _has_grown(new, old)}
    found = [new for new in found if new not in glimpses]
    unclaimed = [old for old in known.values() if old not in in_place.values()]
    former = {new: in_place[new] for new in found if new in in_place}
    replaced = set(former.values())
    former |= _match_elsewhere(tracker, unclaimed, [new for new in found if _is_new(former.get(new))], odom_to_map)
    replaced |= set(former.values())

    others = [old for old in known.values() if old not in replaced]
    # No sweep removes a wall, and no search sees one whose points are gone, as they are after a jump of the map.
    in_view |= {old.item.id for old in others if old.is_structure and _are_gone(old.points, old.item, cloud)}
    kept = [old for old in others if old.item.id not in in_view or not old.item.is_guess]
    check_object_count(len(found) + len(kept), max_objects)
    rows = {row: former[new].item for row, new in enumerate(found) if new in former}
    for new, item in zip(found, carry_over_ids(ObjectTable(), _table(found), rows, tracker.new_ids), strict=True):
        new.item, new.odom_to_map, new.last_seen = item, odom_to_map, tracker.keyframe
        if old := former.get(new):
            new.first_seen = old.first_seen
            new.last_seen = old.last_seen if in_place.get(new) is old else new.last_seen  # old frames show it too
        else:
            new.first_seen = tracker.last_search + 1
    for earlier in (tracker.lost, tracker.missed):
        for old in replaced.intersection(earlier):
            earlier.remove(old)
    tracker.missed.extend(old for old in others if old not in kept)
    tracker.tracks, tracker.last_search = [*found, *kept], tracker.keyframe


def _has_left(item: SceneObject, searched: Cloud, cloud: Cloud) -> bool:
    """Return whether most of an object's points were seen through and removed while the search ran."""
    return cloud is not searched and _are_gone(own_points(item, searched), item, cloud)


def _are_gone(points: Points, item: SceneObject, cloud: Cloud) -> bool:
    """Return whether the cloud now lacks most of these points of an object."""
    if not len(points):
        return False
    gaps = KDTree(own_points(item, cloud)).query(points[:: 1 + len(points) // 200], distance_upper_bound=_REACH)[0]
    return bool(np.isinf(gaps).mean() > GONE_SHARE)


def _match_in_place(known: list[Track], found: list[Track]) -> dict[Track, Track]:
    """Return the known track that each found one overlaps, or else that has its label and is its part or whole."""
    by_id = {old.item.id: old for old in known}
    former: dict[Track, Track] = {}
    for match in (match_by_overlap, match_by_label):
        free, new = [old for old in known if old not in former.values()], [one for one in found if one not in former]
        former |= {new[row]: by_id[item.id] for row, item in match(_table(free), _table(new)).items()}
    return former


def _match_elsewhere(
    tracker: Tracker, unclaimed: list[Track], found: list[Track], odom_to_map: Matrix
) -> dict[Track, Track]:
    """Return the track that each found one was before the map jumped, before a search missed it, or before it moved."""
    by_id = {old.item.id: old for old in [*unclaimed, *tracker.missed]}
    places = {old.item.id: old.item for old in tracker.missed} | {
        old.item.id: apply_correction(old.item, odom_to_map @ np.linalg.inv(old.odom_to_map))
        for old in unclaimed
        if old.odom_to_map is not None and not np.array_equal(old.odom_to_map, odom_to_map)
    }
    matches = match_by_label(ObjectTable(places.values()), _table(found))
    former = {found[row]: by_id[item.id] for row, item in matches.items()}
    # Only what was seen to leave its place can be elsewhere. Otherwise a name would pass to its object's twin.
    moved = [*tracker.lost, *(old for old in unclaimed if old.has_moved)]
    pairs = [(new, old) for new in found for old in moved if look_alike(new, old)]
    for new, old in sorted(pairs, key=lambda pair: distance(*pair)):
        if new not in former and old not in former.values():
            former[new] = old
    return former


def _is_new(track: Track | None) -> bool:
    """Return whether a place held nothing, or only what the 2D detector has listed since the last search."""
    return track is None or not (track.is_searched or track.embedding or not track.item.is_guess)


def _has_grown(new: Track, old: Track) -> bool:
    """Return whether more of a wall or of the floor is known now. Most of those may be out of view for good."""
    return new.is_structure and prod(sorted(new.item.size)[1:]) > prod(sorted(old.item.size)[1:])


def _table(tracks: list[Track]) -> ObjectTable:
    return ObjectTable(track.item for track in tracks)
