"""Where the robot is when a command comes. Live topics and bags both ask here."""

from functools import cache
from math import atan2

from ground3d.errors import FrameError
from ground3d.geometry.transforms import RobotPose, TransformBuffer
from ground3d.language.lexicon import sense
from ground3d.language.parser import parse
from ground3d.language.tokenizer import Vocabulary

_LONGEST_READ = 2000  # characters


def locate_robot(transforms: TransformBuffer, map_frame: str, robot_frame: str) -> RobotPose | None:
    """The latest known pose. There is no robot if it has no frame, or if no transform has come at all."""
    if not robot_frame or not transforms.frames:
        return None
    try:
        move = transforms.lookup(map_frame, robot_frame)
    except FrameError as error:
        advice = "If the robot's frame has another name, set 'robot_frame'."
        raise FrameError(f"The robot's pose is unknown. {error} {advice}") from None
    return float(move[0, 3]), float(move[1, 3]), atan2(move[1, 0], move[0, 0])


def robot_pose_for(command: str, transforms: TransformBuffer, map_frame: str, robot_frame: str) -> RobotPose | None:
    """A lost robot is an error only for a command that speaks of it: "behind you", "the nearest chair"."""
    try:
        return locate_robot(transforms, map_frame, robot_frame)
    except FrameError:
        if speaks_of_the_robot(command):
            raise
        return None


def speaks_of_the_robot(command: str) -> bool:
    query = parse(command[:_LONGEST_READ], _plain_vocabulary())
    clauses = (clause for mention in (query.target, *query.anchors()) for clause in mention.clauses)
    return any(sense("without a robot", clause.name) for clause in clauses)


_plain_vocabulary = cache(Vocabulary)
