"""Keeps a builder's objects and photographs up to date, and decides which source of objects has priority."""

from collections.abc import Mapping

import numpy as np

from ground3d.detection.lifting import Observation
from ground3d.detection.tracking import Tracker, apply_correction
from ground3d.detection.user_labels import has_user_label
from ground3d.detection.visibility import Sweep
from ground3d.geometry.arrays import Image, Matrix
from ground3d.geometry.cloud import Cloud
from ground3d.geometry.objects import ObjectTable
from ground3d.io.tables import check_object_count
from ground3d.scene.association import carry_over_ids, merge_detections, photographs_for
from ground3d.scene.snapshot import ObjectSource, Snapshot
from ground3d.settings import SceneSettings


class ObjectStore:
    """Holds a builder's objects and photographs. It uses `odom_to_map` so that a map correction doubles none."""

    def __init__(self, scene: Snapshot, settings: SceneSettings) -> None:
        self.objects, self._settings = scene.objects, settings
        self.source: ObjectSource = "table" if scene.objects and scene.objects_from == "none" else scene.objects_from
        self._photographs: Mapping[int, Image] = scene.photographs
        self._odom_poses: dict[int, Matrix] = {}  # `odom_to_map` when each id was last detected
        self._tracker: Tracker | None = None

    def accepts(self, source: ObjectSource) -> bool:
        """Return whether to detect from "frames" or the "cloud". Tables and detections outrank both."""
        return self.source in ("none", "cloud", source)

    def snapshot(self, cloud: Cloud, version: int) -> Snapshot:
        self._photographs = {key: photo for key, photo in self._photographs.items() if self.objects.with_id(key)}
        return Snapshot(cloud, self.objects, version, self._photographs, self.source)

    def set_table(self, table: ObjectTable) -> None:
        check_object_count(len(table), self._settings.max_objects)
        self._photographs = photographs_for(table, self.objects, self._photographs)
        self.objects, self.source, self._odom_poses, self._tracker = table, "table", {}, None

    def add_detections(self, seen: ObjectTable, odom_to_map: Matrix) -> None:
        stale = {object_id: old for object_id, old in self._odom_poses.items() if not np.array_equal(old, odom_to_map)}
        displaced = ObjectTable(
            apply_correction(item, odom_to_map @ np.linalg.inv(stale[item.id]))
            for item in self.objects
            if item.id in stale
        )
        is_ours = self.source in ("frames", "cloud")  # those are replaced, except for the ones that a person named
        objects = merge_detections(
            ObjectTable(filter(has_user_label, self.objects)) if is_ours else self.objects, seen, displaced
        )
        check_object_count(len(objects), self._settings.max_objects)
        if is_ours:
            self._photographs = photographs_for(objects, self.objects, self._photographs)
        centers = {item.center for item in seen}
        self._odom_poses |= {item.id: odom_to_map for item in objects if item.center in centers}
        # A person's table stays one, so that no scan removes its rows.
        self.objects, self.source, self._tracker = objects, "table" if self.source == "table" else "detections", None

    def add_observations(self, observations: list[Observation], odom_to_map: Matrix, cloud: Cloud) -> None:
        self._tracker = self._tracker or Tracker(self.objects, self._photographs, cloud, self._settings)
        self._tracker.see(observations, odom_to_map)
        self.objects, self._photographs, self.source = self._tracker.objects, self._tracker.photographs, "frames"

    def set_cloud_objects(self, found: ObjectTable) -> None:
        """Replace the objects with all those detected in the cloud, keeping earlier ids and names."""
        objects = carry_over_ids(self.objects, found)
        check_object_count(len(objects), self._settings.max_objects)
        self.objects, self.source = objects, "cloud"

    def remove_vacated(self, sweep: Sweep, cloud: Cloud) -> None:
        """Remove the objects whose boxes the sweep saw to be empty. The `cloud` is from before the sweep."""
        if self.source == "frames":  # a saved scene's objects may have moved since it was saved
            self._tracker = self._tracker or Tracker(self.objects, self._photographs, cloud, self._settings)
        if self._tracker:
            if self._tracker.clear(sweep):
                self.objects, self._photographs = self._tracker.objects, self._tracker.photographs
        elif self.source != "table" and (empty := sweep.empty_boxes(self.objects)):
            self.objects = ObjectTable(item for item in self.objects if item.id not in empty)
            self._odom_poses = {key: pose for key, pose in self._odom_poses.items() if key not in empty}
