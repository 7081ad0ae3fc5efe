"""Runs the detector in the background on a builder's keyframes or cloud, while messages and commands go on."""

from collections.abc import Callable
from threading import Event, Thread
from weakref import WeakSet

import numpy as np

from ground3d.detection.cloud.detect import objects_in_cloud
from ground3d.detection.detector import Detector
from ground3d.detection.lifting import observe
from ground3d.detection.worker import DetectionWorker
from ground3d.errors import Ground3dError, InputError, MissingExtraError, ModelError, ModelUnavailableError, one_line
from ground3d.geometry.cloud import Cloud
from ground3d.geometry.objects import ObjectTable
from ground3d.scene.builder import Keyframe, SceneBuilder
from ground3d.settings import DetectorSettings

_POLL_SECONDS = 0.05
_GRACE_SECONDS = 2.0  # for a cloud's own objects to arrive, before we look for them
_RETRY_SECONDS, _RELOAD_SECONDS = 0.5, 60.0
_PERSISTENT_ERRORS = (InputError, MissingExtraError, ModelUnavailableError)


class LiveDetection:
    """Detects from construction until `close`. It starts no process while objects come from elsewhere."""

    def __init__(self, builder: SceneBuilder, settings: DetectorSettings, warn: Callable[[str], object]) -> None:
        self.worker = DetectionWorker(settings)
        self.fault: Ground3dError | None = None  # why the last job failed, until one succeeds
        self.is_busy = False
        self._builder, self._warn = builder, warn
        self._last_cloud = builder.scene.cloud if builder.scene.objects else Cloud()
        self._failed: WeakSet[Keyframe] = WeakSet()
        self._closing = Event()
        self._thread = Thread(target=self._run, name="detection", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self.worker.close()
        self._thread.join()

    def _run(self) -> None:
        pause = _POLL_SECONDS
        while not self._closing.wait(pause):
            pause = _POLL_SECONDS
            try:
                self._step()
            except Exception as error:  # whatever it is, this thread must outlive it
                fault = (
                    error if isinstance(error, Ground3dError) else ModelError(f"Detection failed: {one_line(error)}")
                )
                if str(fault) != str(self.fault) and not self._closing.is_set():
                    self._warn(str(fault))
                self.fault, pause = fault, _RELOAD_SECONDS if isinstance(fault, _PERSISTENT_ERRORS) else _RETRY_SECONDS
            finally:
                self.is_busy = False

    def _step(self) -> None:
        builder = self._builder
        if keyframe := builder.next_keyframe():
            self.is_busy = True
            try:
                builder.add_observations(keyframe, self.worker.run(observe, keyframe.frame))
            except Ground3dError as fault:
                if (
                    isinstance(fault, _PERSISTENT_ERRORS) or keyframe not in self._failed
                ):  # else the frame itself is the cause
                    builder.requeue(keyframe)
                self._failed.add(keyframe)
                raise
            self.fault = None
        elif self._has_new_cloud() and not self._closing.wait(_GRACE_SECONDS) and self._has_new_cloud():
            self.is_busy = True
            epoch, cloud = builder.epoch, builder.scene.cloud
            builder.set_cloud_objects(self.worker.run(_objects_in_cloud, cloud), epoch)
            self._last_cloud, self.fault = cloud, None

    def _has_new_cloud(self) -> bool:
        cloud = self._builder.scene.cloud
        if not self._builder.needs_cloud_detection or not cloud:
            return False
        if (
            self._builder.scene.objects
            and cloud is not self._last_cloud
            and np.array_equal(cloud.xyz, self._last_cloud.xyz)
        ):
            self._last_cloud = cloud  # a map server repeats its map
        return cloud is not self._last_cloud


def _objects_in_cloud(cloud: Cloud, _: Detector) -> ObjectTable:
    return objects_in_cloud(cloud)
