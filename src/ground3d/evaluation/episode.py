"""What a run iterates over."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ground3d.geometry.objects import SceneObject
from ground3d.geometry.transforms import RobotPose
from ground3d.scene.scene import Scene
from ground3d.vlm.noun_parse import NounParse


@dataclass(frozen=True, kw_only=True)
class Trial:
    """One command, and the scene as it stood then. Trials in an unchanged room share one `Scene` object."""

    scene: Scene
    command: str
    truth: SceneObject | None = None  # in the scene's frame
    subsets: tuple[str, ...] = ()  # such as "easy"
    parse: NounParse | None = None  # as stored beside the command
    robot_pose: RobotPose | None = None


class Episode(Protocol):
    """A benchmark's room or a robot's recording. It holds paths, not data, so it can be sent to another machine."""

    @property
    def name(self) -> str: ...

    @property
    def files(self) -> tuple[Path, ...]:
        """All that `trials` reads. A run records their hashes."""

    def __len__(self) -> int:
        """The number of trials."""

    def trials(self) -> Iterator[Trial]:
        """Read as they are asked for, and always in the same order."""
