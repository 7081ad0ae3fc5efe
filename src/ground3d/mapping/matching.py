"""Holds the rules by which the object memory takes a sighting for an object that it knows."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from math import dist

import numpy as np
from scipy.spatial import KDTree

from ground3d.geometry.arrays import Floats, Mask, Matrix
from ground3d.mapping.pairs import MAX_JITTER, Columns, Pairs, are_same_size, one_to_one
from ground3d.mapping.track import MARGIN, State, Track
from ground3d.world.objects import Area

Rule = Callable[[Pairs], Mask]  # says which pairs may be one object

_MIN_CONTAINMENT = 0.4  # of the smaller box in the larger; a partial view gives a small box
_MIN_IOU, _MIN_GLIMPSE_IOU = 0.25, 0.5  # where labels differ
_PART_SHARE = 0.7  # of a box or its points, that lies in a larger box
_WHOLE_SHARE = 0.9  # the same, for two that one frame showed side by side
_JITTER = 0.15  # metres by which a box may be off, however small or flat it is
_MIN_SIGHTINGS = 3  # after which a box that hardly overlaps an object may still be that object
_BONUS = 0.2  # the IoU that an equal label or source id is worth
_MIN_SHIFT = 0.1  # metres; a smaller correction of the map is no more than jitter
_SEARCHED_MARGIN, _SEARCHED_SHARE = 0.05, 0.5  # metres around searched boxes; points in them
_MIN_COSINE = 0.85  # between the embeddings of one object in two places
_NUMBERED = re.compile(r"\D*(\d{1,4})")


def is_in_place(pairs: Pairs) -> Mask:
    """A box of the same label overlaps the object, or is off by no more than jitter."""
    is_jitter = pairs.same_size & (pairs.distance <= _JITTER)
    return np.asarray(pairs.same_label & ((pairs.containment >= _MIN_CONTAINMENT) | is_jitter))


def is_surveyed(pairs: Pairs) -> Mask:
    """A survey may give an object another label."""
    return np.asarray(is_in_place(pairs) | (pairs.iou >= _MIN_IOU))


def is_glimpsed(pairs: Pairs) -> Mask:
    """A glimpse of another label must fill the object's box, or a pillow would be its couch."""
    is_part = pairs.same_label & (pairs.containment >= _MIN_CONTAINMENT)
    return np.asarray(is_part | (pairs.iou >= _MIN_GLIMPSE_IOU))


class Matcher:
    """Matches the sightings of one update to tracks, one to one.

    After a correction of the map, an object either lies where it was, since the correction undid a
    drift, or has moved along with odometry. Both places are tried.
    """

    def __init__(self, seen: Sequence[Track], known: Sequence[Track], odom_to_map: Matrix | None) -> None:
        self.matches: dict[int, int] = {}  # from a row of `seen` to a row of `known`
        self.corrections: dict[int, Matrix] = {}  # by row of `known`: how the map moved it
        self.seen, self.known = seen, known
        new, old = (Columns.of([track.box for track in each]) for each in (seen, known))
        self._corrections = _corrections(known, odom_to_map)
        moved = old.moved(self._corrections)
        self.is_shifted = np.linalg.norm(moved.centers - old.centers, axis=1) > _MIN_SHIFT
        self._centers = new.centers, old.centers, moved.centers
        self._places = [Pairs(new, old), *([Pairs(new, moved)] if self.is_shifted.any() else [])]
        self._is_pinned = np.array([track.is_pinned for track in known], bool)
        self._is_drawn = self._is_pinned & np.array([t.state is State.LISTED for t in known], bool)
        row_of = {t.item.source_id: row for row, t in enumerate(known) if t.item.source_id}
        self.row_by_id = np.array([row_of.get(t.item.source_id or "", -1) for t in seen], int)

    @property
    def are_ids_reused(self) -> bool:
        """Whether a source id now names another object than before."""
        for index, row in enumerate(self.row_by_id.tolist()):
            if row >= 0 and self.matches.get(index) != row:
                label = self.known[row].item.detected_label
                if index in self.matches or label != self.seen[index].item.detected_label:
                    return True
        return False

    def match(self, rule: Rule, follows_odometry: bool) -> bool:
        """Match what is left by a rule, trying first the places that explain more sightings.

        Returns whether those are the corrected ones, or `follows_odometry` if it is a tie.
        """
        options = [pairs.where(rule(pairs), self._affinity(pairs)) for pairs in self._places]
        if len(options) == 1:
            self.matches |= one_to_one(options[0], self.matches)
            return follows_odometry
        stayed, followed = (len(one_to_one(each, self.matches)) for each in options)
        follows_odometry = follows_odometry if stayed == followed else followed > stayed
        in_place, corrected = options
        found = one_to_one(corrected + in_place if follows_odometry else in_place + corrected, self.matches)
        self.matches |= found
        new, old, moved = self._centers
        in_both = set(in_place) & set(corrected)
        for index, row in set(found.items()) & set(corrected):
            is_nearer = dist(new[index], moved[row]) < dist(new[index], old[row])
            if self.is_shifted[row] and (is_nearer or (index, row) not in in_both):
                self.corrections[row] = self._corrections[row]
        return follows_odometry

    def is_relabelled(self, pairs: Pairs) -> Mask:
        """A box of any label has the object's source id and place."""
        same_id = self.row_by_id[pairs.new] == pairs.old
        return np.asarray(same_id & (pairs.iou >= _MIN_IOU))

    def is_misreported(self, pairs: Pairs) -> Mask:
        """A box of any label has the size of a well-known object, and is near it."""
        reach = np.array([_reach(track) for track in self.known])
        return np.asarray(pairs.same_size & (pairs.distance <= reach[pairs.old]))

    def follow_ids(self) -> None:
        """Match the sightings that are left to the objects that had their source ids, however far.

        Many detectors number each message's boxes from zero. Such ids count only if most of the
        message bears them out, and never for an object that a person has edited.
        """
        by_id = [(index, row) for index, row in enumerate(self.row_by_id.tolist()) if row >= 0]
        left = one_to_one(by_id, self.matches)
        if left and self._may_be_positions():
            is_borne_out = 2 * len(self.matches.items() & by_id) > len(self.seen)
            left = {i: row for i, row in left.items() if is_borne_out and not self.known[row].is_edited}
        self.matches |= left

    def repeats(self) -> list[tuple[int, int]]:
        """Return the rows of each sighting and of the drawn or deleted box that it repeats."""
        found = []
        for pairs in self._places:
            is_part = pairs.same_label & (pairs.share_of_new >= _PART_SHARE)
            found += pairs.where(self._is_pinned[pairs.old] & (is_part | (pairs.iou >= _MIN_IOU)))
        return found

    def newcomers(self) -> list[Track]:
        """Return the sightings that match no track, and repeat no drawn or deleted box."""
        explained = {*self.matches, *(index for index, _ in self.repeats())}
        left = [track for index, track in enumerate(self.seen) if index not in explained]
        # A detector may draw an area quite differently from a person, so its label tells it.
        pinned = (self.known[row].item for row in np.flatnonzero(self._is_pinned))
        areas = {item.detected_label for item in pinned if isinstance(item, Area)}
        return [track for track in left if track.item.detected_label not in areas]

    def _affinity(self, pairs: Pairs) -> Floats:
        # Of two boxes around one object, the one that a person kept comes before the deleted one.
        overlap = pairs.iou * np.where(self._is_pinned[pairs.old], 0.5, 1)
        # A drawn box comes last, so that the detector's box that it replaced follows the object.
        overlap -= self._is_drawn[pairs.old]
        same_id = self.row_by_id[pairs.new] == pairs.old
        agreement = _BONUS * pairs.same_label + _BONUS * same_id
        return np.asarray(overlap + agreement - pairs.distance.clip(max=_JITTER))

    def _may_be_positions(self) -> bool:
        """Return whether each source id may be just its box's class, or its place in the message."""
        counts_from_zero = any(track.item.source_id == "0" for track in self.known)
        limit = len(self.seen) - counts_from_zero
        for item in (track.item for track in self.seen):
            if item.source_id and item.source_id != item.detected_label:
                number = _NUMBERED.fullmatch(item.source_id)
                if not number or int(number[1]) > limit:
                    return False
        return True


def _corrections(tracks: Sequence[Track], odom_to_map: Matrix | None) -> Floats:
    """Return how the map was corrected since each track's box was placed, as (N, 4, 4)."""
    odom_to_map = np.eye(4) if odom_to_map is None else odom_to_map
    now = np.linalg.inv(odom_to_map)
    poses = [now if track.map_to_odom is None else track.map_to_odom for track in tracks]
    return odom_to_map @ np.array(poses).reshape(-1, 4, 4)


def _reach(track: Track) -> float:
    if track.is_edited:
        return _JITTER
    return MAX_JITTER if len(track.votes) >= _MIN_SIGHTINGS and not track.keeps_id else -1.0


def glimpsed_twins(tracks: Sequence[Track]) -> Iterator[tuple[Track, Track]]:
    """Yield the pairs of tracks that overlap as two glimpses of one object do, the earlier first."""
    columns = Columns.of([track.box for track in tracks])
    pairs = Pairs(columns, columns)
    for first, second in pairs.where(is_glimpsed(pairs) & (pairs.new < pairs.old)):
        yield tracks[first], tracks[second]


def within_jitter(tracks: Sequence[Track]) -> Iterator[tuple[Track, Track]]:
    """Yield the pairs of tracks that are of one size, and within jitter of each other."""
    centers = np.array([track.box.center for track in tracks]).reshape(-1, 3)
    rows = KDTree(centers).query_pairs(MAX_JITTER, output_type="ndarray")
    sizes = np.array([tracks[row].box.size for row in rows.flat]).reshape(-1, 2, 3)
    for first, second in rows[are_same_size(sizes[:, 0], sizes[:, 1])].tolist():
        yield tracks[first], tracks[second]


def are_side_by_side(a: Track, b: Track) -> bool:
    """Return whether one frame showed both, like chairs at a table, and neither is a mere part."""
    together = {view.update for view in a.views} & {view.update for view in b.views} - {0}
    return bool(together) and max(_share_in(a, b), _share_in(b, a)) < _WHOLE_SHARE


def spans_two(glimpse: Track, tracks: Sequence[Track]) -> bool:
    """Return whether it is one box around two objects, such as chairs, that a frame told apart."""
    label = glimpse.item.detected_label
    alike = (t for t in tracks if t.state is State.LISTED and t.item.detected_label == label)
    inside = [track for track in alike if _share_in(track, glimpse) >= _PART_SHARE]
    return any(are_side_by_side(a, b) for a, b in combinations(inside, 2))


def is_among_searched(glimpse: Track, tracks: Sequence[Track]) -> bool:
    """Return whether most of a glimpse lies in the boxes that a search has listed."""
    boxes = [track.box for track in tracks if track.is_searched and not track.is_structure]
    inside = [box.contains(glimpse.points, _SEARCHED_MARGIN) for box in boxes]
    return bool(np.any(inside, axis=0).mean() >= _SEARCHED_SHARE)


def look_alike(one: Track, other: Track) -> bool:
    """Return whether tracks in two places may be one object: by label, size and appearance."""
    a, b = one.item, other.item
    if a.detected_label != b.detected_label or one.is_structure or other.is_structure:
        return False
    if abs(np.log((max(a.size) + MARGIN) / (max(b.size) + MARGIN))) >= 0.4:
        return False
    if a.embedding and b.embedding:
        return bool(a.embedding.vector @ b.embedding.vector >= _MIN_COSINE)
    return not a.color or not b.color or bool(np.abs(np.subtract(a.color, b.color)).max() < 50)


def _share_in(part: Track, whole: Track) -> float:
    return float(whole.box.contains(part.points, MARGIN).mean())
