"""Defines the cues for size, shape and colour. Sizes are relative to peers, since a large cup is large for a cup."""

import numpy as np

from ground3d.geometry.box_array import Array
from ground3d.scoring.color import lab_colors
from ground3d.scoring.cues.context import CueContext, CueTable, within

# CIELAB lightness and hue angle in degrees, of each colour as it comes out in an indoor scan.
_COLORS = {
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


cues = CueTable()


@cues.register(opposite="slight", fast=True)
def bulky(ctx: CueContext) -> Array:
    return _relative_size(ctx, ctx.target.volume) / 2


@cues.register(opposite="squat", fast=True)
def tall(ctx: CueContext) -> Array:
    return _relative_size(ctx, ctx.target.height)


@cues.register(opposite="narrow", fast=True)
def long(ctx: CueContext) -> Array:
    return _relative_size(ctx, ctx.target.long_side)


@cues.register(opposite="thin", fast=True)
def thick(ctx: CueContext) -> Array:
    return _relative_size(ctx, ctx.target.short_side)


@cues.register(opposite="elongated", fast=True)
def even_sided(ctx: CueContext) -> Array:
    """Test for a square or round outline: from above, or from the front if the object is flat like a picture."""
    flat = ctx.target.short_side < np.minimum(0.2, ctx.target.height / 3)
    return within(np.abs(np.log(ctx.target.long_side / np.where(flat, ctx.target.height, ctx.target.short_side))), 0.25)


@cues.register(fast=True)
def hue(ctx: CueContext) -> Array:
    _, chroma = lab_colors(ctx.index, ctx.rows)
    hue_error = np.angle(chroma * np.exp(-1j * np.radians(_COLORS[ctx.word][1] or 0)), deg=True)
    strength = np.abs(chroma) / (np.abs(chroma) + 8)
    too_vivid = np.maximum(np.abs(chroma) - 40, 0) / 3 * (ctx.word in _EARTHY)
    return _zero_if_unknown(strength * (12 * np.exp(-((hue_error / 40) ** 2)) - 3) - 2.5 - too_vivid)


@cues.register(fast=True)
def shade(ctx: CueContext) -> Array:
    """Test for the lightness that is usual for the word's colour."""
    lightness, _ = lab_colors(ctx.index, ctx.rows)
    return _zero_if_unknown(2.5 - np.abs(np.clip(lightness, 12, 85) - _COLORS[ctx.word][0]) / 8)


@cues.register(opposite="dim", fast=True)
def bright(ctx: CueContext) -> Array:
    lightness, _ = lab_colors(ctx.index, ctx.rows)
    return _zero_if_unknown((lightness - 45) / 8)


@cues.register(opposite="vivid", fast=True)
def neutral(ctx: CueContext) -> Array:
    _, chroma = lab_colors(ctx.index, ctx.rows)
    return _zero_if_unknown(1.5 * within(np.abs(chroma), 12, slack=4))


def _relative_size(ctx: CueContext, size: Array) -> Array:
    return ctx.minus_peer_mean(np.log(size)) / 0.1


def _zero_if_unknown(odds: Array) -> Array:
    return np.asarray(np.nan_to_num(odds))
