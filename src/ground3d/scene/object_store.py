"""A scene's objects while they change, whichever source they come from."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ground3d.detection.lifting import Observation
from ground3d.detection.tracking import Tracker, carried
from ground3d.detection.user_labels import has_user_label
from ground3d.detection.visibility import Sweep
from ground3d.geometry.arrays import Image, Matrix
from ground3d.geometry.cloud import Cloud
from ground3d.geometry.objects import ObjectTable
from ground3d.io.tables import check_object_count
from ground3d.scene.association import carry_over_ids, merge_detections, photographs_for
from ground3d.scene.snapshot import Snapshot, Source
from ground3d.settings import SceneSettings


class Inventory:
    """An `anchor` is odometry's pose in the map, which jumps when the robot corrects its map."""

    def __init__(self, scene: Snapshot, settings: SceneSettings) -> None:
        self.objects, self._settings = scene.objects, settings
        self.source: Source = "table" if scene.objects and scene.objects_from == "none" else scene.objects_from
        self._photographs: Mapping[int, Image] = scene.photographs
        self._anchors: dict[int, Matrix] = {}  # by id, when another program last detected the object
        self._tracker: Tracker | None = None

    def takes(self, source: Source) -> bool:
        """Whether our own detection from "frames" or the "cloud" is wanted. It gives way to any better source."""
        return self.source in ("none", "cloud", source)

    def into(self, scene: Snapshot) -> Snapshot:
        photographs = {number: photo for number, photo in self._photographs.items() if self.objects.with_id(number)}
        self._photographs = photographs
        return replace(scene, objects=self.objects, photographs=photographs, objects_from=self.source)

    def set_table(self, table: ObjectTable) -> None:
        check_object_count(len(table), self._settings.max_objects)
        self._photographs = photographs_for(table, self.objects, self._photographs)
        self.objects, self.source, self._anchors, self._tracker = table, "table", {}, None

    def add_detections(self, seen: ObjectTable, anchor: Matrix) -> None:
        stale = {number: old for number, old in self._anchors.items() if not np.array_equal(old, anchor)}
        displaced = ObjectTable(carried(o, anchor @ np.linalg.inv(stale[o.id])) for o in self.objects if o.id in stale)
        is_ours = self.source in ("frames", "cloud")  # and gives way, but for what a person named
        objects = merge_detections(
            ObjectTable(filter(has_user_label, self.objects)) if is_ours else self.objects, seen, displaced
        )
        check_object_count(len(objects), self._settings.max_objects)
        if is_ours:
            self._photographs = photographs_for(objects, self.objects, self._photographs)
        places = {item.center for item in seen}
        self._anchors |= {item.id: anchor for item in objects if item.center in places}
        # A person's table stays one, so that no scan removes its rows.
        self.objects, self.source, self._tracker = objects, "table" if self.source == "table" else "detections", None

    def add_sightings(self, sightings: list[Observation], anchor: Matrix, cloud: Cloud) -> None:
        self._tracker = self._tracker or Tracker(self.objects, self._photographs, cloud, self._settings)
        self._tracker.see(sightings, anchor)
        self.objects, self._photographs, self.source = self._tracker.objects, self._tracker.photographs, "frames"

    def set_found(self, found: ObjectTable) -> None:
        """All that the cloud holds."""
        objects = carry_over_ids(self.objects, found)
        check_object_count(len(objects), self._settings.max_objects)
        self.objects, self.source = objects, "cloud"

    def clear(self, sweep: Sweep, cloud: Cloud) -> None:
        """Drop the objects whose place was seen empty. The `cloud` is from before the sweep."""
        if self.source == "frames":  # a saved scene's objects may have moved while it lay on the disk
            self._tracker = self._tracker or Tracker(self.objects, self._photographs, cloud, self._settings)
        if self._tracker:
            if self._tracker.clear(sweep):
                self.objects, self._photographs = self._tracker.objects, self._tracker.photographs
        elif self.source != "table" and (empty := sweep.empty_boxes(self.objects)):
            self.objects = ObjectTable(item for item in self.objects if item.id not in empty)
            self._anchors = {number: anchor for number, anchor in self._anchors.items() if number not in empty}
