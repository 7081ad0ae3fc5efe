"""Keeps a builder's objects up to date, and decides which source of objects has priority."""

from dataclasses import fields, replace
from itertools import count

import numpy as np

from ground3d.detection.cloud.classification import recognisable_labels
from ground3d.detection.frames.search import SearchJob, SearchResult
from ground3d.detection.lifting import Observation
from ground3d.detection.track import apply_correction
from ground3d.detection.tracking import Tracker
from ground3d.detection.visibility import Sweep
from ground3d.geometry.arrays import Matrix
from ground3d.geometry.cloud import Cloud
from ground3d.io.tables import check_object_count
from ground3d.mapping.association import carry_over_ids, match_detections, merge_detections, with_objects
from ground3d.mapping.corrections import corrected, undrawn_objects, with_corrections_of
from ground3d.mapping.search_merge import merge_search
from ground3d.mapping.sightings import Sightings
from ground3d.settings import SceneSettings
from ground3d.world.objects import ObjectTable
from ground3d.world.snapshot import ObjectSource, Snapshot


class ObjectStore:
    """Holds a builder's objects and how they look. It uses `odom_to_map` so that a map correction doubles none."""

    def __init__(self, scene: Snapshot, settings: SceneSettings) -> None:
        self._settings = settings
        self.start_from(scene)

    def start_from(self, scene: Snapshot) -> None:
        """Take a scene's objects, and forget how the earlier ones were seen."""
        objects = undrawn_objects(scene)
        source = "table" if objects and scene.objects_from == "none" else scene.objects_from
        parts = {part.name: getattr(scene, part.name) for part in fields(Snapshot)}
        self._shown = replace(Snapshot(**parts), cloud=Cloud(), objects_from=source)  # the cloud is the builder's
        # Detectors work on this one, which has no box that a person drew, and may have some that a person deleted.
        self._state = self._last_state = replace(self._shown, objects=objects)
        self._odom_poses: dict[int, Matrix] = {}  # `odom_to_map` when each id was last detected
        self._tracker: Tracker | None = None
        self._sightings = Sightings()

    @property
    def _reserved_ids(self) -> set[int]:
        shown = self._shown.objects
        return {item.id for item in shown if item.is_drawn} | {item.id for item in shown.deleted}

    def accepts(self, source: ObjectSource) -> bool:
        """Return whether to detect from "frames" or the "cloud". Tables and detections outrank both."""
        return self._state.objects_from in ("none", "cloud", source)

    def snapshot(self, cloud: Cloud, version: int) -> Snapshot:
        """Return the objects as users see them, which is with their corrections."""
        if (state := self._state) is not self._last_state:
            self._last_state = state
            self._shown = corrected(self._state, self._shown)
        return replace(self._shown, cloud=cloud, version=version)

    def set_table(self, table: ObjectTable) -> None:
        check_object_count(len(table), self._settings.max_objects)
        given = replace(with_objects(self._state, table), objects_from="table", known_labels=frozenset())
        self.start_from(with_corrections_of(self._shown, given))

    def add_detections(self, seen: ObjectTable, odom_to_map: Matrix) -> None:
        known, source = self._state.objects, self._state.objects_from
        stale = {object_id: old for object_id, old in self._odom_poses.items() if not np.array_equal(old, odom_to_map)}
        displaced = ObjectTable(
            apply_correction(item, odom_to_map @ np.linalg.inv(stale[item.id])) for item in known if item.id in stale
        )
        is_ours = source in ("frames", "cloud")  # those are replaced, except for the ones that a person named
        known = ObjectTable(item for item in known if not item.is_guess) if is_ours else known
        row_of = match_detections(known, seen, displaced)
        row_of |= self._sightings.more_matches(known, seen, row_of)
        check_object_count(len(known) + len(seen) - len(row_of), self._settings.max_objects)
        voted = self._sightings.voted(known, seen, row_of)
        objects = merge_detections(known, voted, row_of, self._reserved_ids)
        objects = self._sightings.without_duplicates(objects, len(known), row_of)
        centers = {item.center for item in seen}
        self._odom_poses = {key: pose for key, pose in self._odom_poses.items() if objects.with_id(key)}
        self._odom_poses |= {item.id: odom_to_map for item in objects if item.center in centers}
        self._state = replace(
            with_objects(self._state, objects) if is_ours else self._state,
            objects=objects,
            objects_from="table" if source == "table" else "detections",  # so that no scan removes a person's rows
            known_labels=frozenset(),
        )
        self._tracker = None

    def add_observations(
        self, observations: list[Observation], known_labels: frozenset[str], odom_to_map: Matrix, cloud: Cloud
    ) -> None:
        tracker = self._started_tracker(cloud)
        tracker.see(observations, odom_to_map)
        self._take_tracks(tracker)
        if not self._state.embedding_model:  # a search knows more labels than the 2D detector
            self._state = replace(self._state, known_labels=known_labels)

    def add_search_result(self, job: SearchJob, result: SearchResult, odom_to_map: Matrix, cloud: Cloud) -> None:
        """Replace the objects with those that a search found. The `cloud` is the present one, not the job's."""
        tracker = self._started_tracker(cloud)
        if result.embedding_model != self._state.embedding_model:  # two models' embeddings can't be compared
            for track in (*tracker.tracks, *tracker.lost, *tracker.missed):
                track.embedding = None
        merge_search(tracker, job, result, cloud, odom_to_map, self._settings.max_objects)
        self._take_tracks(tracker)
        known_labels = result.known_labels or self._state.known_labels  # a search that named nothing gives none
        self._state = replace(self._state, embedding_model=result.embedding_model, known_labels=known_labels)

    def set_cloud_objects(self, found: ObjectTable) -> None:
        """Replace the objects with all those detected in the cloud, keeping earlier ids and names."""
        new_ids = count(max([-1, *self._reserved_ids, *(item.id for item in self._state.objects)]) + 1)
        objects = carry_over_ids(self._state.objects, found, new_ids=new_ids)
        check_object_count(len(objects), self._settings.max_objects)
        self._state = replace(self._state, objects=objects, objects_from="cloud", known_labels=recognisable_labels())

    def remove_vacated(self, sweep: Sweep, cloud: Cloud) -> None:
        """Remove the objects whose boxes the sweep saw to be empty. The `cloud` is from before the sweep."""
        state = self._state
        if state.objects_from == "frames":
            tracker = self._started_tracker(cloud)  # a saved scene's objects may have moved since it was saved
            if tracker.clear(sweep):
                self._take_tracks(tracker)
        elif state.objects_from != "table" and (empty := sweep.empty_boxes(state.objects)):
            self._state = replace(state, objects=ObjectTable(item for item in state.objects if item.id not in empty))
            self._odom_poses = {key: pose for key, pose in self._odom_poses.items() if key not in empty}

    def _started_tracker(self, cloud: Cloud) -> Tracker:
        state = self._state
        self._tracker = self._tracker or Tracker(
            state.objects,
            cloud,
            self._settings,
            bool(state.embedding_model),
            self._reserved_ids,
        )
        return self._tracker

    def _take_tracks(self, tracker: Tracker) -> None:
        self._state = replace(
            self._state,
            objects=tracker.objects,
            objects_from="frames",
        )
