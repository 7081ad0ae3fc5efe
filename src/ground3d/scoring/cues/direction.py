"""Cues about direction. Most have a value for each way that the speaker may be looking."""

import numpy as np

from ground3d.geometry.box_array import Array, along, unit
from ground3d.geometry.walls import HEADINGS
from ground3d.scoring.cues.context import CueContext, Robot, within

_FROM_NORTH = {"north": 1, "west": 1j, "south": -1, "east": -1j}
_FROM_AHEAD = {"your_front": 1, "your_left": 1j, "your_back": -1, "your_right": -1j}


def to_the_side(s: CueContext) -> Array:
    return _towards(s, s.side)


def past_the_side(s: CueContext) -> Array:
    return _clear_of(s, s.side)


def abreast(s: CueContext) -> Array:
    """Neither nearer to the speaker than the anchor, nor farther."""
    return within(np.maximum(np.abs(along(s.pair.offset, HEADINGS)) - s.anchor.reach(HEADINGS), 0), 0.4)


def to_the_front(s: CueContext) -> Array:
    return _towards(s, -HEADINGS)


def to_the_back(s: CueContext) -> Array:
    return _towards(s, HEADINGS)


def in_file(s: CueContext) -> Array:
    """One hides the other from the speaker."""
    return within(np.maximum(np.abs(along(s.pair.offset, s.side)) - s.anchor.reach(s.side), 0), 0.25)


def sidemost(s: CueContext) -> Array:
    return s.above_peers(along(s.it.place, s.side)) / 0.25


def frontmost(s: CueContext) -> Array:
    return -backmost(s)


def backmost(s: CueContext) -> Array:
    return s.above_peers(along(s.it.place, HEADINGS)) / 0.25


def side_of_room(s: CueContext) -> Array:
    outline = s.room.walls.outline
    return np.asarray(4 * along(s.it.place - outline.place, s.side) / outline.reach(s.side))


def compass_of_anchor(s: CueContext) -> Array:
    return _towards(s, s.room.north * _FROM_NORTH[s.word.removesuffix("_of")])


def compass_of_room(s: CueContext) -> Array:
    outline, direction = s.room.walls.outline, s.room.north * _FROM_NORTH[s.word]
    return np.asarray(4 * along(s.it.place - outline.place, direction) / outline.reach(direction))


def around_robot(s: CueContext) -> Array:
    robot = _robot(s)
    return np.asarray(6 * along(unit(s.it.place - robot.place, 0.1), robot.heading * _FROM_AHEAD[s.word]) - 1.5)


def near_robot(s: CueContext) -> Array:
    return 3 * within(np.abs(s.it.place - _robot(s).place), 2.0)


def far_from_robot(s: CueContext) -> Array:
    return -near_robot(s)


def _robot(s: CueContext) -> Robot:
    assert s.robot, "Words about the robot are only weighed where its pose is known."
    return s.robot


def _towards(s: CueContext, direction: Array | complex) -> Array:
    return np.asarray(5 * along(unit(s.pair.offset, 0.15), direction) - 1.5)


def _clear_of(s: CueContext, direction: Array) -> Array:
    return np.asarray(4 * np.tanh((along(s.pair.offset, direction) - s.anchor.reach(direction)) / 0.4))
