"""Cues about an object and its anchor that hold from every viewpoint."""

import numpy as np

from ground3d.geometry.box_array import Array, BoxPairs, along, unit
from ground3d.scoring.cues.context import CueContext, mostly, within
from ground3d.scoring.viewpoint import seated_heading


def close(s: CueContext) -> Array:
    return within(s.pair.gap, 0.7)


def touching(s: CueContext) -> Array:
    return within(s.pair.floor_gap, 0.2, slack=0.05)


def centres_close(s: CueContext) -> Array:
    return 1.5 * within(s.pair.distance, 1.5)


def distant(s: CueContext) -> Array:
    return -1.5 * within(s.pair.gap, 1.5, slack=0.3)


def centres_distant(s: CueContext) -> Array:
    return -2 * within(s.pair.distance, 2.5, slack=0.3)


def level(s: CueContext) -> Array:
    return mostly(s.pair.shared_height / np.minimum(s.it.height, s.anchor.height))


def stacked(s: CueContext) -> Array:
    """Seen from above, the smaller lies within the larger."""
    return mostly(s.pair.shared_footprint / np.minimum(s.it.footprint, s.anchor.footprint))


def higher(s: CueContext) -> Array:
    return np.asarray(4 * np.tanh((s.it.level - s.anchor.level) / 0.4))


def lower(s: CueContext) -> Array:
    return higher(s.swapped)


def over(s: CueContext) -> Array:
    return np.asarray(np.minimum(within(s.pair.floor_gap, 0.3, slack=0.05), higher(s)))


def under(s: CueContext) -> Array:
    return over(s.swapped)


def resting(s: CueContext) -> Array:
    """The top of a couch's or a shelf's box is not its surface, so anywhere above its foot will do."""
    afloat = np.maximum(s.it.bottom - s.anchor.top, 0)
    raised = (s.it.bottom - s.anchor.bottom - np.minimum(0.12, s.anchor.height - 0.1)) / 0.04
    return np.asarray(np.minimum(within(np.hypot(s.pair.floor_gap, afloat), 0.2, slack=0.04), np.maximum(raised, -5)))


def bearing(s: CueContext) -> Array:
    return resting(s.swapped)


def inside(s: CueContext) -> Array:
    return mostly(s.pair.shared_volume / s.it.volume)


def enclosing(s: CueContext) -> Array:
    return inside(s.swapped)


def in_line(s: CueContext) -> Array:
    """One lies straight ahead of the other, along the anchor's axes."""
    offset = s.pair.offset / s.anchor.axis
    return within(np.minimum(np.abs(offset.real), np.abs(offset.imag)), 0.5)


def turned_to(s: CueContext) -> Array:
    """A seat is turned to its table, and anything else away from its wall."""
    free = np.exp(-s.room.clearance(s.rows) / 0.4)
    from_wall = free[..., 4] - free[..., 0] + 1j * (free[..., 6] - free[..., 2])
    front = unit(2 * seated_heading(s.room, s.rows.ravel()).reshape(s.rows.shape) + from_wall, 0.3)
    return -4 * along(unit(s.pair.offset), front)


def turned_from(s: CueContext) -> Array:
    return -turned_to(s)


def same_wall(s: CueContext) -> Array:
    own, anchors = s.room.clearance(s.rows)[..., ::2], s.room.clearance(s.anchor_rows)[..., ::2]
    return within((own + anchors).min(axis=-1), 0.6)


def opposite_wall(s: CueContext) -> Array:
    own, anchors = s.room.clearance(s.rows)[..., ::2], s.room.clearance(s.anchor_rows)[..., ::2]
    return within((own + np.roll(anchors, 2, axis=-1)).min(axis=-1), 0.9)


def at_middle(s: CueContext) -> Array:
    lengthwise, _ = _on_anchor(s)
    return within(lengthwise, 0.35)


def at_end(s: CueContext) -> Array:
    lengthwise, crosswise = _on_anchor(s)
    return np.asarray(3 * np.tanh(2 * (lengthwise - crosswise)))


def at_corner(s: CueContext) -> Array:
    lengthwise, crosswise = _on_anchor(s)
    return within(np.hypot(lengthwise - 1, crosswise - 1), 0.6)


def at_wall_end(s: CueContext) -> Array:
    """At the end of the anchor that is nearer a wall, as the head of a bed is."""
    lengthwise = np.where(s.anchor.length > s.anchor.width, s.anchor.axis, s.anchor.axis * 1j)
    free = s.room.clearance(s.anchor_rows)
    outwards = free[..., 4] - free[..., 0] + 1j * (free[..., 6] - free[..., 2])
    return np.asarray(4 * np.tanh(along(s.pair.offset, lengthwise) * np.sign(along(outwards, lengthwise))))


def at_free_end(s: CueContext) -> Array:
    return -at_wall_end(s)


def flanked(s: CueContext) -> Array:
    """The two anchors lie in opposite directions."""
    return -4 * along(unit(s.anchor.place - s.it.place, 0.1), unit(s.second.place - s.it.place, 0.1))


def on_the_way(s: CueContext) -> Array:
    """Near the straight line from one anchor to the other."""
    span = s.second.place - s.anchor.place
    share = np.clip(along(s.pair.offset, span) / (np.abs(span) ** 2 + 1e-9), 0.1, 0.9)
    return within(np.abs(s.pair.offset - share * span), 0.6)


def close_to_both(s: CueContext) -> Array:
    return within(np.maximum(s.pair.gap, BoxPairs(s.it, s.second).gap), 0.9)


def _on_anchor(s: CueContext) -> tuple[Array, Array]:
    """How far out along the anchor's long and short sides the object is: 0 at its centre, 1 at its edge."""
    offset = s.pair.offset / s.anchor.axis
    x, y = np.abs(offset.real) / (s.anchor.length / 2 + 0.1), np.abs(offset.imag) / (s.anchor.width / 2 + 0.1)
    lengthwise = s.anchor.length > s.anchor.width
    return np.where(lengthwise, x, y), np.where(lengthwise, y, x)
