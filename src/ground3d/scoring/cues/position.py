"""Cues about where an object is in the room, or among the others of its kind."""

import numpy as np

from ground3d.geometry.box_array import Array, BoxPairs, along, unit
from ground3d.scoring.cues.context import CueContext, mostly, within


def by_wall(s: CueContext) -> Array:
    return within(s.room.clearance(s.rows)[..., ::2].min(axis=-1), 0.3)


def off_walls(s: CueContext) -> Array:
    return -within(s.room.clearance(s.rows)[..., ::2].min(axis=-1), 0.6)


def by_two_walls(s: CueContext) -> Array:
    free = s.room.clearance(s.rows)[..., ::2]
    return within(np.hypot(free, np.roll(free, 1, axis=-1)).min(axis=-1), 0.7)


def in_room_corner(s: CueContext) -> Array:
    outline = s.room.walls.outline
    offset = s.it.place - outline.place
    return within(np.hypot(outline.length / 2 - np.abs(offset.real), outline.width / 2 - np.abs(offset.imag)), 1.3)


def mid_room(s: CueContext) -> Array:
    outline = s.room.walls.outline
    offset = s.it.place - outline.place
    return 1.5 * within(2 * np.hypot(offset.real / outline.length, offset.imag / outline.width), 0.45)


def grounded(s: CueContext) -> Array:
    return within(np.maximum(s.it.bottom, 0), 0.25)


def raised(s: CueContext) -> Array:
    return np.asarray((s.it.level - 1.0) / 0.3)


def sunken(s: CueContext) -> Array:
    return -raised(s)


def highest(s: CueContext) -> Array:
    return s.above_peers(s.it.level) / 0.1


def lowest(s: CueContext) -> Array:
    return -highest(s)


def amid_peers(s: CueContext) -> Array:
    """It has one of its kind on each side, or above and below."""
    pairs = s.among_peers
    ways = np.stack([pairs.offset.real, pairs.offset.imag, pairs.one.level - pairs.other.level], axis=-1)
    ways /= pairs.distance[..., None] + 0.02
    nearby = s.peers * np.exp(-pairs.gap / 3)
    opposed = -(ways @ ways.transpose(0, 2, 1)) * np.minimum(nearby[:, :, None], nearby[:, None, :])
    return _each(9 * opposed.max(axis=(1, 2)) - 4)


def outermost(s: CueContext) -> Array:
    return -amid_peers(s)


def central(s: CueContext) -> Array:
    return within(np.hypot(np.abs(s.above_peers(s.it.place)), s.above_peers(s.it.level)), 0.6)


def from_row_end(s: CueContext) -> Array:
    """Its place along the line that its kind stands in, counted from the end that is nearer a wall."""
    offset = s.above_peers(s.it.place)
    line = np.sqrt(unit(np.sum(offset**2 * s.peers.max(axis=0)[:, None, None])))
    outwards = np.mean(s.it.place) - s.room.walls.outline.place
    return np.asarray(along(offset, line) * np.sign(along(outwards, line)) / 0.25)


def in_company(s: CueContext) -> Array:
    return within(_each((s.among_peers.gap + 4 * (1 - s.peers) ** 2).min(axis=1)), 0.5)


def on_its_own(s: CueContext) -> Array:
    return -in_company(s)


def at_table(s: CueContext) -> Array:
    pairs = BoxPairs(s.it[:, :, 0], s.room.tables)
    return within(_each(pairs.floor_gap.min(axis=1, initial=3)), 0.3)


def off_table(s: CueContext) -> Array:
    return -at_table(s)


def tucked_in(s: CueContext) -> Array:
    pairs = BoxPairs(s.it[:, :, 0], s.room.tables)
    return mostly(_each((pairs.shared_footprint / pairs.one.footprint).max(axis=1, initial=0)))


def pulled_out(s: CueContext) -> Array:
    return -tucked_in(s)


def laden(s: CueContext) -> Array:
    """Smaller things stand on it or in it."""
    pairs = BoxPairs(s.it[:, :, 0], s.room.boxes[~s.room.is_structure])
    carried = (pairs.shared_footprint > pairs.other.footprint / 2) & (pairs.other.footprint < pairs.one.footprint / 2)
    carried &= (pairs.other.bottom > pairs.one.bottom + 0.15) & (pairs.other.bottom < pairs.one.top + 0.2)
    return -within(_each(carried.sum(axis=1)), 0.7, slack=0.3)


def bare(s: CueContext) -> Array:
    return -laden(s)


def _each(values: Array) -> Array:
    return values[:, None, None]
