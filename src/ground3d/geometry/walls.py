"""Where a room ends: its outline, its inner walls, and the free distance to them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ground3d.geometry.box_array import Array, BoxArray, along

HEADINGS: Array = np.exp(1j * np.pi / 4 * np.arange(8))  # the even ones are square to the walls
_THICKEST_WALL = 0.7  # a thicker box that is labelled "wall" holds a corner or a whole room
_NEAREST_PIECES = 24
_WALL_PAST_FIXTURE = 0.5  # metres of wall taken to lie on each side of a window or a picture


@dataclass(frozen=True)
class Walls:
    outline: BoxArray  # one box around everything
    pieces: BoxArray

    @classmethod
    def around(cls, boxes: BoxArray, is_wall: Array, is_fixture: Array, points: Array) -> Walls:
        """Without walls in the table, they are wherever something hangs, and at the edge of the cloud's `points`."""
        reach = boxes.reach(1) + 1j * boxes.reach(1j)
        extremes = [boxes.place - reach, boxes.place + reach]
        thin = boxes.short_side < _THICKEST_WALL
        if is_wall.any():
            pieces = boxes[is_wall & thin]
        else:
            pieces = _lengthened(boxes[is_fixture & thin])
            if len(points):
                extremes.append(np.percentile(points.real, (1, 99)) + 1j * np.percentile(points.imag, (1, 99)))
        places = np.concatenate(extremes)
        low, high = np.array([[pick(places.real), pick(places.imag), 0] for pick in (np.min, np.max)])
        return cls(BoxArray.of((low + high)[None] / 2, (high - low)[None], np.zeros(1)), pieces)

    def clearance(self, boxes: BoxArray) -> Array:
        """(boxes, headings): metres from the side of each box to the first wall in that direction."""
        boxes = boxes[:, None]
        _, free = _crossing(boxes.place, HEADINGS, self.outline)
        if len(self.pieces):
            distance = np.abs(boxes.place - self.pieces.place) - self.pieces.long_side / 2
            pieces = self.pieces[
                np.argpartition(distance, min(_NEAREST_PIECES, len(self.pieces)) - 1)[:, None, :_NEAREST_PIECES]
            ]
            place, heading = boxes.place[..., None], HEADINGS[:, None]
            enters, leaves = _crossing(place, heading, pieces)
            # A window's centre is inside its wall. That wall is only in the way going through it, outwards.
            through = pieces.reach(heading) < 0.6 * pieces.long_side / 2
            outwards = along(pieces.place - self.outline.place, heading) > 0
            hit = (enters < leaves) & (leaves > 0) & ((enters > 0.1) | (through & outwards))
            free = np.minimum(free, np.where(hit, enters, np.inf).min(axis=-1))
        return np.asarray(np.maximum(free - boxes.reach(HEADINGS), 0))


def _lengthened(fixtures: BoxArray) -> BoxArray:
    lengthwise = fixtures.length > fixtures.width
    length = fixtures.length + 2 * _WALL_PAST_FIXTURE * lengthwise
    width = fixtures.width + 2 * _WALL_PAST_FIXTURE * ~lengthwise
    return BoxArray(fixtures.place, fixtures.axis, length, width, fixtures.bottom, fixtures.top)


def _crossing(start: Array, heading: Array, boxes: BoxArray) -> tuple[Array, Array]:
    """The distances at which a ray enters and leaves a footprint. It misses where it leaves first."""
    start, heading = (start - boxes.place) / boxes.axis, heading / boxes.axis
    slabs = []
    for at, speed, side in ((start.real, heading.real, boxes.length), (start.imag, heading.imag, boxes.width)):
        speed = np.where(np.abs(speed) < 1e-6, 1e-6, speed)
        middle, half = -at / speed, side / 2 / np.abs(speed)
        slabs.append((middle - half, middle + half))
    return np.maximum(slabs[0][0], slabs[1][0]), np.minimum(slabs[0][1], slabs[1][1])
