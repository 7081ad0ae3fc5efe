"""Cues about size, shape and colour. A large cup is large for a cup, so sizes are measured against the kind."""

import numpy as np

from ground3d.geometry.box_array import Array
from ground3d.scoring.color import lab_colors
from ground3d.scoring.cues.context import CueContext, within

# CIELAB lightness and hue angle in degrees, of each colour as it comes out in an indoor scan.
_COLOURS = {
    "black": (12, None),
    "grey": (50, None),
    "white": (85, None),
    "red": (35, 25),
    "orange": (52, 55),
    "brown": (33, 58),
    "wooden": (45, 65),
    "beige": (62, 78),
    "yellow": (68, 90),
    "green": (42, 135),
    "teal": (48, 200),
    "blue": (38, 265),
    "purple": (35, 315),
    "pink": (58, 5),
}
_EARTHY = ("brown", "wooden", "beige")  # dull forms of red, orange and yellow
COLOUR_WORDS = frozenset([*_COLOURS, "dark", "light", "colorful"])


def bulky(s: CueContext) -> Array:
    return _for_its_kind(s, s.it.volume) / 2


def slight(s: CueContext) -> Array:
    return -bulky(s)


def tall(s: CueContext) -> Array:
    return _for_its_kind(s, s.it.height)


def squat(s: CueContext) -> Array:
    return -tall(s)


def long(s: CueContext) -> Array:
    return _for_its_kind(s, s.it.long_side)


def narrow(s: CueContext) -> Array:
    return -long(s)


def thick(s: CueContext) -> Array:
    return _for_its_kind(s, s.it.short_side)


def thin(s: CueContext) -> Array:
    return -thick(s)


def even_sided(s: CueContext) -> Array:
    """Square or round: seen from above, or from the front if it is flat like a picture."""
    flat = s.it.short_side < np.minimum(0.2, s.it.height / 3)
    return within(np.abs(np.log(s.it.long_side / np.where(flat, s.it.height, s.it.short_side))), 0.25)


def elongated(s: CueContext) -> Array:
    return -even_sided(s)


def hue(s: CueContext) -> Array:
    _, tint = lab_colors(s.room, s.rows)
    off = np.angle(tint * np.exp(-1j * np.radians(_COLOURS[s.word][1] or 0)), deg=True)
    strength = np.abs(tint) / (np.abs(tint) + 8)
    too_vivid = np.maximum(np.abs(tint) - 40, 0) / 3 * (s.word in _EARTHY)
    return _where_known(strength * (12 * np.exp(-((off / 40) ** 2)) - 3) - 2.5 - too_vivid)


def shade(s: CueContext) -> Array:
    lightness, _ = lab_colors(s.room, s.rows)
    return _where_known(2.5 - np.abs(np.clip(lightness, 12, 85) - _COLOURS[s.word][0]) / 8)


def bright(s: CueContext) -> Array:
    lightness, _ = lab_colors(s.room, s.rows)
    return _where_known((lightness - 45) / 8)


def dim(s: CueContext) -> Array:
    return -bright(s)


def neutral(s: CueContext) -> Array:
    _, tint = lab_colors(s.room, s.rows)
    return _where_known(1.5 * within(np.abs(tint), 12, slack=4))


def vivid(s: CueContext) -> Array:
    return -neutral(s)


def _for_its_kind(s: CueContext, size: Array) -> Array:
    return s.above_peers(np.log(size)) / 0.1


def _where_known(odds: Array) -> Array:
    return np.asarray(np.nan_to_num(odds))
