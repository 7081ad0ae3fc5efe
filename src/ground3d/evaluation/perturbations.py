"""Changes to an episode that put the grounder to a test."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from math import radians
from pathlib import Path

import numpy as np

from ground3d.errors import InputError
from ground3d.evaluation.episode import Episode, Trial
from ground3d.geometry.arrays import vector, yaw_rotation
from ground3d.geometry.objects import ObjectTable, SceneObject
from ground3d.geometry.overlap import iou
from ground3d.language.words import stems
from ground3d.scene.scene import Scene


@dataclass(frozen=True)
class Altered:
    episode: Episode
    turn: float  # degrees about z, for scene and truth alike
    without_target: bool

    @property
    def name(self) -> str:
        return self.episode.name

    @property
    def files(self) -> tuple[Path, ...]:
        return self.episode.files

    def __len__(self) -> int:
        return len(self.episode)

    def trials(self) -> Iterator[Trial]:
        # The grounder keeps what it works out for each table, so trials that can share one do.
        turned_scene, without = lru_cache(1)(_turned_scene), lru_cache(8)(_without)
        angle = radians(self.turn)
        for trial in self.episode.trials():
            scene, truth = trial.scene, trial.truth
            if angle:
                scene, truth = turned_scene(scene, angle), truth and _turned(truth, angle)
            if self.without_target:
                scene = without(scene, _namesakes(scene.objects, truth))
            yield replace(trial, scene=scene, truth=truth)


def _turned(item: SceneObject, angle: float) -> SceneObject:
    return replace(item, center=vector(yaw_rotation(angle) @ item.center), yaw=item.yaw + angle)


def _turned_scene(scene: Scene, angle: float) -> Scene:
    matrix = np.eye(4)
    matrix[:3, :3] = yaw_rotation(angle)
    objects = ObjectTable(_turned(item, angle) for item in scene.objects)
    return replace(scene, cloud=scene.cloud.moved(matrix), objects=objects)


def _namesakes(objects: ObjectTable, truth: SceneObject | None) -> frozenset[int]:
    """All with the target's label, and the target itself under whatever label a detector gave it."""
    if truth is None:
        raise InputError("--without-target needs a true box for every command.")
    label = stems(truth.label)
    return frozenset(item.id for item in objects if stems(item.label) == label or iou(item, truth) > 0.5)


def _without(scene: Scene, ids: frozenset[int]) -> Scene:
    return replace(scene, objects=ObjectTable(item for item in scene.objects if item.id not in ids))
