"""Detects the objects in a recording, in the caller's thread: in each keyframe as it is read, then in the room."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from ground3d.detection.detectors import detector_for
from ground3d.detection.frames.keyframe import KeyframeResult
from ground3d.detection.keyframes import detect_in_keyframe
from ground3d.detection.models import Models
from ground3d.geometry.camera import RgbdFrame
from ground3d.mapping.builder import SceneBuilder
from ground3d.mapping.keyframe_cache import KeyframeCache

_FRAMES, _NAMING = "Frames", "Naming photographs"


def _ignore_progress(stage: str, done: int, total: int) -> None:
    """Report nothing."""


@dataclass(frozen=True)
class OfflineDetection:
    """Holds the models, a cache that lets an interrupted run resume, and whom to tell of each stage's progress."""

    models: Models
    cache: KeyframeCache | None = None
    progress: Callable[[str, int, int], object] = _ignore_progress

    def run(self, builder: SceneBuilder, steps: Iterable[object], total: int) -> None:
        """Give the builder its objects. Each of the `steps` adds a frame to it, and there are at most `total`."""
        for done, _ in enumerate(steps):
            self.progress(_FRAMES, done, total)
            self.process_keyframes(builder)
        self.process_keyframes(builder)
        self.progress(_FRAMES, total, total)
        while search := builder.next_search():  # one, and another for each jump of the map
            job = replace(search.job, progress=partial(self.progress, _NAMING))
            builder.add_search_result(search, detector_for(job)(job, self.models))

    def process_keyframes(self, builder: SceneBuilder) -> None:
        """Run the models on all of the builder's queued keyframes."""
        while keyframe := builder.next_keyframe():
            frame = keyframe.frame
            result = self.cache.result(frame, self.models, self._detect) if self.cache else self._detect(frame)
            builder.add_keyframe_result(keyframe, result)

    def _detect(self, frame: RgbdFrame) -> KeyframeResult:
        result = detect_in_keyframe(frame, self.models)
        # No one sees the 2D detector's objects before the search would replace them, so they are left out.
        return replace(result, observations=[]) if result.segmented else result
