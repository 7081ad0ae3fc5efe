"""Looks up the robot's pose for a command, in the transforms of live topics or of a bag."""

from functools import cache
from math import atan2

from ground3d.errors import FrameError
from ground3d.geometry.transforms import RobotPose, TransformBuffer
from ground3d.language.lexicon import sense
from ground3d.language.parser import parse
from ground3d.language.tokenizer import Vocabulary

_MAX_PARSED_LENGTH = 2000  # characters


def locate_robot(transforms: TransformBuffer, map_frame: str, robot_frame: str) -> RobotPose | None:
    """Return the latest known pose, or None if `robot_frame` is empty or no transform has come at all."""
    if not robot_frame or not transforms.frames:
        return None
    try:
        robot_to_map = transforms.lookup(map_frame, robot_frame)
    except FrameError as error:
        advice = "If the robot's frame has another name, set 'robot_frame'."
        raise FrameError(f"The robot's pose is unknown. {error} {advice}") from None
    return float(robot_to_map[0, 3]), float(robot_to_map[1, 3]), atan2(robot_to_map[1, 0], robot_to_map[0, 0])


def robot_pose_for(command: str, transforms: TransformBuffer, map_frame: str, robot_frame: str) -> RobotPose | None:
    """Return the pose. An unknown one is an error only if the command needs it: "behind you", "the nearest chair"."""
    try:
        return locate_robot(transforms, map_frame, robot_frame)
    except FrameError:
        if speaks_of_the_robot(command):
            raise
        return None


def speaks_of_the_robot(command: str) -> bool:
    query = parse(command[:_MAX_PARSED_LENGTH], _plain_vocabulary())
    clauses = (clause for mention in (query.target, *query.anchors()) for clause in mention.clauses)
    return any(sense("without a robot", clause.name) for clause in clauses)


_plain_vocabulary = cache(Vocabulary)
