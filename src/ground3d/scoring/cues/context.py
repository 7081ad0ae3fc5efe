"""What a cue is asked about."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit

from ground3d.geometry.box_array import Array, BoxArray, BoxPairs, Rows, along
from ground3d.geometry.walls import HEADINGS
from ground3d.scoring.scene_index import SceneIndex


@dataclass(frozen=True)
class Robot:
    place: complex
    heading: complex


@dataclass(frozen=True)
class CueContext:
    """Every reading of one clause at once. Arrays broadcast to (candidates, anchors, the speaker's headings)."""

    word: str
    room: SceneIndex
    rows: Rows  # (candidates, 1, 1)
    anchor_rows: Rows  # (1, anchors, 1)
    second_rows: Rows  # the other anchor of "between"
    peers: Array  # (candidates, candidates): how far the second is another object of the kind that was named
    robot: Robot | None = None

    @cached_property
    def it(self) -> BoxArray:
        return self.room.boxes[self.rows]

    @cached_property
    def anchor(self) -> BoxArray:
        return self.room.boxes[self.anchor_rows]

    @cached_property
    def second(self) -> BoxArray:
        return self.room.boxes[self.second_rows]

    @cached_property
    def pair(self) -> BoxPairs:
        return BoxPairs(self.it, self.anchor)

    @cached_property
    def swapped(self) -> CueContext:
        return replace(self, rows=self.anchor_rows, anchor_rows=self.rows)

    @cached_property
    def among_peers(self) -> BoxPairs:
        """(candidates, candidates)"""
        return BoxPairs(self.it[:, :, 0], self.it[None, :, 0, 0])

    @property
    def in_one_row(self) -> Array:
        """(candidates, candidates, 1, headings): how surely two are equally far from the speaker."""
        depth = np.abs(along(self.among_peers.offset[..., None, None], HEADINGS))
        return np.asarray(expit((0.6 - depth) / 0.15))

    @property
    def side(self) -> Array:
        """The speaker's left for each heading, or their right if the word is about that."""
        return np.asarray(HEADINGS * (-1j if "right" in self.word else 1j))

    def above_peers(self, values: Array) -> Array:
        """How far each candidate's value is above the mean of its kind."""
        flat = values.reshape(len(values), -1)
        mean = (self.peers @ flat + flat) / (self.peers.sum(axis=1, keepdims=True) + 1)
        return np.asarray((flat - mean).reshape(values.shape))


def within(distance: Array, limit: float, slack: float = 0.1) -> Array:
    """Log-odds that a distance is under a limit. People judge distances by ratio, down to about `slack`."""
    return np.asarray(2 * np.log((limit + slack) / (distance + slack)))


def mostly(share: Array) -> Array:
    """Log-odds that a share, from 0 to 1, is a large one."""
    return np.asarray(8 * np.sqrt(np.clip(share, 0, 1)) - 4)
