"""The public `Scene`: a room that can be loaded, saved, and searched for objects."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import Any

from ground3d.detection.detector import open_detector
from ground3d.errors import MissingExtraError, NoSceneError
from ground3d.geometry.occupancy import Occupancy
from ground3d.scene.archive import write_scene
from ground3d.scene.loading import detect_scene, load_scene
from ground3d.scene.snapshot import Snapshot
from ground3d.settings import BagSettings

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Scene(Snapshot):
    """A cloud and its objects. It never changes, so an answer never mixes two versions of the room."""

    occupancy: Occupancy | None = field(default=None, repr=False)  # a map server's grid; without one, the cloud serves
    _search: Callable[[], Scene] | None = field(default=None, repr=False)

    @classmethod
    def from_snapshot(cls, snapshot: Snapshot, **more: Any) -> Scene:
        """Make a scene of what a reader or a `SceneBuilder` gave."""
        return cls(**{part.name: getattr(snapshot, part.name) for part in fields(Snapshot)}, **more)

    @classmethod
    def load(
        cls, cloud: str | PathLike[str] | None = None, objects: str | PathLike[str] | None = None, **settings: Any
    ) -> Scene:
        """Read a PLY or PCD cloud and a JSON object table; either may be left out. No model is run.

        Either may also be a ScanNet scan's folder. The cloud may be RGB-D frames, a bag or a saved scene, whose own
        objects serve where none are given. The settings are the fields of `BagSettings`, such as `units`.
        """
        cloud_path, objects_path = (None if path is None else Path(path) for path in (cloud, objects))
        checked = BagSettings.of(**settings)
        snapshot = load_scene(cloud_path, objects_path, checked)
        if cloud_path and objects is None and not snapshot.objects:
            return cls.from_snapshot(snapshot, _search=_Search(cloud_path, snapshot, checked))
        return cls.from_snapshot(snapshot)

    def detected(self) -> Scene:
        """Return the scene with the objects that the detector finds, if it was loaded without any. It runs once."""
        return self._search() if self._search and not self.objects else self

    def save(self, path: str | PathLike[str]) -> None:
        """Write the cloud, the table and the photographs as one file, which `load` reads."""
        write_scene(Path(path), self)


class _Search:
    """Detects a file's objects once. Threads that ask at the same time wait for that one run."""

    def __init__(self, path: Path, loaded: Snapshot, settings: BagSettings) -> None:
        self._path, self._loaded, self._settings = path.absolute(), loaded, settings
        self._found: Scene | None = None
        self._lock = Lock()

    def __call__(self) -> Scene:
        with self._lock:
            if self._found is None:
                self._found = Scene.from_snapshot(self._run())
        if not self._found.objects:
            raise NoSceneError(f"{self._path}: The detector found no objects. Give an object table.")
        return self._found

    def _run(self) -> Snapshot:
        try:
            detector = open_detector(self._settings)
        except MissingExtraError as error:
            raise MissingExtraError("No object table was given, and detecting the objects", "models") from error
        _log.warning("Detecting objects, which takes minutes on a CPU. 'ground3d detect --save' keeps them.")
        return detect_scene(self._path, self._settings, detector, self._loaded)
