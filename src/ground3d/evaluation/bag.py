"""Reads a rosbag as an episode: each command, the scene as it stood then, and the true box that follows it."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from ground3d.errors import InputError
from ground3d.evaluation.episode import Trial
from ground3d.io.bag import Record, open_bag
from ground3d.io.bag_files import bag_files
from ground3d.io.bag_topics import MESSAGE_TYPES, Role, missing_topic_error
from ground3d.io.detections import integer_id
from ground3d.io.tables import read_table
from ground3d.mapping.bag_replay import BagReplay
from ground3d.scene import Scene
from ground3d.settings import BagSettings
from ground3d.world.objects import ObjectTable
from ground3d.world.table_checks import check_objects_in_cloud

_log = logging.getLogger(__name__)

_PARTS: tuple[Role, ...] = ("points", "objects", "command", "truth")
_NO_ID = -1  # an id that no detected object has


@dataclass(frozen=True)
class BagEpisode:
    """Replays a bag to give a trial for each of its commands."""

    path: Path
    settings: BagSettings
    table_file: Path | None
    commands: int

    @property
    def name(self) -> str:
        return self.path.resolve().stem

    @property
    def files(self) -> tuple[Path, ...]:
        return (*bag_files(self.path), *filter(None, [self.table_file]))

    def __len__(self) -> int:
        return self.commands

    def trials(self) -> Iterator[Trial]:
        with open_bag(self.path) as bag:
            replay = BagReplay(bag, self.settings, _PARTS, _optional_table(self.table_file, self.settings))
            # The last command's trial waits here, since its true box may come in a later message.
            trial = None
            warned: set[Role] = set()
            scene_of = lru_cache(1)(Scene.from_snapshot)  # so that commands in an unchanged room share one Scene
            for part, record in replay:
                if part == "truth":
                    trial = self._with_truth(trial, replay, record)
                elif part == "command":
                    for refused in sorted(replay.refusals.keys() - warned):
                        _log.warning("%s", replay.refusals[refused])
                        warned.add(refused)
                    if trial:
                        yield trial
                    trial = self._trial(scene_of(replay.scene), replay, record)
            if trial:
                yield trial

    def _with_truth(self, trial: Trial | None, replay: BagReplay, record: Record) -> Trial:
        """Attach a true box to its command. Any doubt stops the run, since a mismatch would spoil the score unseen."""
        if "truth" in replay.refusals:
            raise replay.refusals["truth"]
        boxes = replay.boxes(record)
        if trial is None or trial.targets or len(boxes) != 1:
            raise InputError(
                f"{self.path}: Can't tell whose true box {record.topic} holds at {record.time:.3f} s. "
                "A command may be followed by one message with one box, before the next command."
            )
        number = integer_id(boxes[0].source_id)
        return replace(trial, targets=(replace(boxes[0], id=_NO_ID if number is None else number),))

    def _trial(self, scene: Scene, replay: BagReplay, command: Record) -> Trial:
        """Make a command's trial. It gets no objects where the node would refuse: a misaligned table, a lost robot."""
        text = command.message.data
        try:
            check_objects_in_cloud(scene.cloud, scene.objects)
            pose = replay.robot_pose_for(command)
        except InputError as error:
            _log.warning("%s: At the command at %.3f s: %s", self.path, command.time, error)
            return Trial(scene=replace(scene, objects=ObjectTable()), command=text)
        return Trial(scene=scene, command=text, robot_pose=pose)


def bag_episode(path: Path, settings: BagSettings, table_file: Path | None = None) -> BagEpisode:
    """Open a bag as an episode. What its index shows to be missing or ambiguous is refused before a run starts."""
    with open_bag(path) as bag:
        topics = BagReplay(bag, settings, _PARTS, _optional_table(table_file, settings)).topics
        if "command" not in topics:
            raise missing_topic_error(bag, "command")
        if "objects" not in topics and table_file is None:
            raise InputError(f"{missing_topic_error(bag, 'objects')} Or give an object table.")
        commands = bag.topics(MESSAGE_TYPES["command"])[topics["command"]]
    # The paths are made absolute, since a Ray worker has another working directory.
    return BagEpisode(path.absolute(), settings, table_file and table_file.absolute(), commands)


def _optional_table(table_file: Path | None, settings: BagSettings) -> ObjectTable | None:
    return None if table_file is None else read_table(table_file, settings.max_objects)
